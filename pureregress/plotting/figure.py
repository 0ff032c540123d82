"""A figure says what to show, and leaves the drawing to a renderer."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import count
from typing import Any, Literal, overload

from ..errors import RegressionError, warn
from ..tables import saving
from . import framing, plugins
from .layers import (
    Axis,
    Band,
    Coordinates,
    Label,
    Layer,
    Line,
    Points,
    Reference,
    as_text,
    as_texts,
)
from .plugins import Renderer

__all__ = ["Axis", "Band", "Figure", "Label", "Layer", "Line", "Points", "Reference"]

SETTINGS: dict[str, Any] = {
    "title": "", "xlabel": "", "ylabel": "", "xlim": None, "ylim": None, "xlog": False,
    "ylog": False, "xdates": False, "ydates": False, "xwhole": False, "ywhole": False,
    "xlevels": (), "notes": (), "sources": (),
}  # fmt: skip


class Drawable(ABC):
    """A `Figure` or `Panels`."""

    sources: tuple[str, ...] = ()  # The files that the data came from. `save` never replaces one.

    @abstractmethod
    def _drawn_by(
        self, renderer: plugins.Plugin, options: dict[str, Any], ending: str = ""
    ) -> str | bytes:
        """The drawing, which is for a file with this ending if there is one."""

    @abstractmethod
    def reworded(self, change: Callable[[str], str]) -> Drawable:
        """The same plot, with a change to its words."""

    @overload
    def render(self, renderer: Literal["text", "svg"] = "text", **options: Any) -> str: ...
    @overload
    def render(self, renderer: str | Renderer, **options: Any) -> str | bytes: ...
    def render(self, renderer: str | Renderer = "text", **options: Any) -> str | bytes:
        """Draw with a built-in renderer, an installed plugin, or any callable."""
        return self._drawn_by(plugins.find(renderer), options)

    def save(
        self,
        path: str | os.PathLike[str],
        renderer: str | Renderer | None = None,
        *,
        inputs: Iterable[str] = (),
        **options: Any,
    ) -> None:
        """Write a .txt, .svg, .png or .pdf file, or whatever the given renderer makes."""
        plugin = plugins.writer_of(path) if renderer is None else plugins.find(renderer)
        if plugin.abilities.formats:
            options.setdefault("format", plugin.format_for(path))
        drawing = self._drawn_by(plugin, options, plugins.ending_of(path))
        if isinstance(drawing, str):
            drawing = (drawing.removesuffix("\n") + "\n").encode(errors="backslashreplace")
        saving.save(path, drawing, [*inputs, *self.sources])

    def show(self, renderer: str | Renderer = "text", **options: Any) -> None:
        """Print the plot, or open it in a window if the renderer has one."""
        plugin = plugins.find(renderer)
        if plugin.abilities.window:
            self._drawn_by(plugin, {"window": True, **options})
            return
        drawing = self._drawn_by(plugin, options)
        if isinstance(drawing, bytes):
            raise RegressionError("This renderer makes a file, not text. Save the figure instead.")
        print(drawing)

    def __str__(self) -> str:
        return self.render("text") if plugins.has_built_in() else plugins.NO_RENDERERS

    __repr__ = __str__  # So that a plot shows itself at the prompt.

    def _repr_svg_(self) -> str | None:
        return self.render("svg") if plugins.has_built_in() else None


class Figure(Drawable):
    """Layers on a pair of axes, with any of the `SETTINGS`.

    >>> figure = Figure(Points([1, 2, 3], [2, 3.9, 6.1]), Reference(slope=2), ylim=(0, 5))
    >>> figure.y.low, figure.y.high, figure.omissions
    (0.0, 5.0, ('1 point not shown: outside the limits',))

    Renderers read `layers`, `title`, the axes `x` and `y`, `notes` and `omissions`. They find
    lists of floats, text without control characters, and only the points that can be shown.
    """

    def __init__(self, *layers: Layer, **settings: Any) -> None:
        if unknown := sorted(settings.keys() - SETTINGS):
            raise RegressionError(
                f"A figure has no setting {unknown[0]!r}. It has {', '.join(SETTINGS)}."
            )
        reader = Coordinates()
        self._given = _grouped([reader.layer(layer) for layer in layers])
        self._settings = settings = {**SETTINGS, **settings}
        levels = as_texts(settings["xlevels"])
        x, y = _window("x", settings, reader, levels), _window("y", settings, reader)
        shown, hidden = framing.frame(self._given, x, y)
        xs, ys = framing.extremes(shown, x, y)

        self.layers = tuple(shown)
        self.title = as_text(settings["title"])
        self.x = x.axis(as_text(settings["xlabel"]), xs, bool(settings["xwhole"]), levels)
        self.y = y.axis(as_text(settings["ylabel"]), ys, bool(settings["ywhole"]))
        self.notes = as_texts(settings["notes"])
        self.omissions = tuple(framing.report(*pair) for pair in hidden.items())
        sources = settings["sources"]
        self.sources = tuple(sources) if isinstance(sources, (list, tuple, set)) else (sources,)
        if framing.NOT_POSITIVE in hidden:
            warn(framing.report(framing.NOT_POSITIVE, hidden[framing.NOT_POSITIVE]) + ".")

    def add(self, *layers: Layer, **settings: Any) -> Figure:
        """A new figure with more layers, or with other settings."""
        return Figure(*self._given, *layers, **{**self._settings, **settings})

    def reworded(self, change: Callable[[str], str]) -> Figure:
        """The same figure, with a change to its labels, its legend and its notes."""
        new = copy(self)
        new._given = [_reworded(layer, change) for layer in self._given]
        new.layers = tuple(_reworded(layer, change) for layer in self.layers)
        new.x, new.y = (axis._replace(label=change(axis.label)) for axis in (self.x, self.y))
        new.notes = tuple(map(change, self.notes))
        labels = {"xlabel": new.x.label, "ylabel": new.y.label, "notes": new.notes}
        new._settings = {**self._settings, **labels}
        return new

    def __add__(self, other: Figure) -> Figure:
        """Both figures on this one's axes. The same points are drawn once."""
        if not isinstance(other, Figure):
            return NotImplemented
        if self.x.levels != other.x.levels:
            raise RegressionError("The figures have different categories on x. Draw them apart.")
        added = [layer for layer in other._given if not self._has(layer)]
        free = (group for group in count() if group not in _groups(self._given))
        moved = dict(zip(sorted(_groups(added)), free))
        settings = {name: value or other._settings[name] for name, value in self._settings.items()}
        settings["notes"] = list(dict.fromkeys(self.notes + other.notes))
        settings["sources"] = self.sources + other.sources
        return self.add(*(_regrouped(layer, moved) for layer in added), **settings)

    def _has(self, layer: Layer) -> bool:
        return any(type(own) is type(layer) and own == layer for own in self._given)

    def _drawn_by(
        self, renderer: plugins.Plugin, options: dict[str, Any], ending: str = ""
    ) -> str | bytes:
        return renderer.run(self, options)


def _window(
    name: str, settings: dict[str, Any], reader: Coordinates, levels: Sequence[str] = ()
) -> framing.Window:
    """The scale and limits of an axis. Dates become floats, so the settings remember them."""
    low, high = reader.limits(settings[f"{name}lim"], name)
    settings[f"{name}lim"] = None if settings[f"{name}lim"] is None else (low, high)
    settings[f"{name}dates"] = settings[f"{name}dates"] or name in reader.dated
    scale = "date" if settings[f"{name}dates"] else "linear"
    if levels:
        scale = "category"
    if settings[f"{name}log"] and scale != "linear":
        raise RegressionError(f"{name} is a {scale} axis, which has no log. Leave out {name}log.")
    return framing.Window(name, "log" if settings[f"{name}log"] else scale, low, high)


def _groups(layers: Iterable[Layer]) -> set[int]:
    grouped = (layer for layer in layers if isinstance(layer, (Points, Line, Band)))
    return {layer.group for layer in grouped if layer.group is not None}


def _regrouped(layer: Layer, moved: dict[int, int]) -> Layer:
    if isinstance(layer, (Points, Line, Band)) and layer.group is not None:
        return layer._replace(group=moved[layer.group])
    return layer


def _grouped(layers: list[Layer]) -> list[Layer]:
    """Give each layer that names no group the next free one."""
    taken = _groups(layers)
    free = (group for group in count() if group not in taken)
    return [
        layer._replace(group=next(free))
        if isinstance(layer, (Points, Line, Band)) and layer.group is None
        else layer
        for layer in layers
    ]


def _reworded(layer: Layer, change: Callable[[str], str]) -> Layer:
    if isinstance(layer, Line):
        layer = layer._replace(note=change(layer.note))
    return layer if isinstance(layer, Label) else layer._replace(label=change(layer.label))
