"""A figure says what to show, and leaves the drawing to a renderer."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Literal, overload

from ..data import saving
from ..errors import RegressionError, warn
from . import framing, plugins
from .coordinates import Coordinates, as_text
from .layers import Axis, Band, Label, Layer, Line, Points, Reference

__all__ = ["Axis", "Band", "Figure", "Label", "Layer", "Line", "Points", "Reference"]

SETTINGS: dict[str, Any] = {
    "title": "", "xlabel": "", "ylabel": "", "xlim": None, "ylim": None, "xlog": False,
    "ylog": False, "xdates": False, "ydates": False, "xlevels": (), "notes": (),
}  # fmt: skip


class Figure:
    """Layers on a pair of axes, with any of the `SETTINGS`.

    >>> figure = Figure(Points([1, 2, 3], [2, 3.9, 6.1]), Reference(slope=2), ylim=(0, 5))
    >>> figure.y.low, figure.y.high, figure.omissions
    (0.0, 5.0, ('1 point not shown: outside the limits',))

    Renderers read `layers`, `title`, the axes `x` and `y`, `notes` and `omissions`. They find
    lists of floats, text without control characters, and only the points that can be shown.
    """

    def __init__(self, *layers: Layer, **settings: Any) -> None:
        for name in settings.keys() - SETTINGS:
            raise RegressionError(
                f"A figure has no setting {name!r}. It has {', '.join(SETTINGS)}."
            )
        reader = Coordinates()
        self._given = _grouped([reader.layer(layer) for layer in layers])
        self._settings = settings = {**SETTINGS, **settings}
        levels = _texts(settings["xlevels"])
        x, y = _window("x", settings, reader, levels), _window("y", settings, reader)
        shown, hidden = framing.frame(self._given, x, y)
        xs, ys = framing.extremes(shown, x, y)

        self.layers = tuple(shown)
        self.title = as_text(settings["title"])
        self.x = x.axis(as_text(settings["xlabel"]), xs, levels)
        self.y = y.axis(as_text(settings["ylabel"]), ys)
        self.notes = _texts(settings["notes"])
        self.omissions = tuple(framing.report(*pair) for pair in hidden.items())
        if framing.NOT_POSITIVE in hidden:
            warn(framing.report(framing.NOT_POSITIVE, hidden[framing.NOT_POSITIVE]) + ".")

    def add(self, *layers: Layer, **settings: Any) -> Figure:
        """A new figure with more layers, or with other settings."""
        return Figure(*self._given, *layers, **{**self._settings, **settings})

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
        return self.add(*(_regrouped(layer, moved) for layer in added), **settings)

    def _has(self, layer: Layer) -> bool:
        return any(type(own) is type(layer) and own == layer for own in self._given)

    @overload
    def render(self, renderer: Literal["text", "svg"] = "text", **options: Any) -> str: ...
    @overload
    def render(self, renderer: str | plugins.Renderer, **options: Any) -> str | bytes: ...
    def render(self, renderer: str | plugins.Renderer = "text", **options: Any) -> str | bytes:
        """Draw with "text", "svg", "matplotlib", an installed plugin, or any callable."""
        return plugins.run(renderer, self, options)

    def save(
        self,
        path: str | os.PathLike[str],
        renderer: str | plugins.Renderer | None = None,
        *,
        inputs: Iterable[str] = (),
        **options: Any,
    ) -> None:
        """Write a .txt, .svg, .png or .pdf file, or whatever the given renderer makes."""
        renderer, defaults = plugins.for_file(path, renderer)
        drawing = self.render(renderer, **{**defaults, **options})
        if isinstance(drawing, str):
            drawing = (drawing.removesuffix("\n") + "\n").encode(errors="backslashreplace")
        saving.save(path, drawing, inputs)

    def show(self, renderer: str | plugins.Renderer = "text", **options: Any) -> None:
        """Print the figure, or with "matplotlib" open it in a window."""
        if renderer == "matplotlib":
            self.render(renderer, **{"window": True, **options})
            return
        drawing = self.render(renderer, **options)
        if isinstance(drawing, bytes):
            raise RegressionError("This renderer makes a file, not text. Save the figure instead.")
        print(drawing)

    def __str__(self) -> str:
        return self.render("text")

    __repr__ = __str__  # So that a figure shows itself at the prompt.

    def _repr_svg_(self) -> str:
        return self.render("svg")


def _window(
    name: str, settings: dict[str, Any], reader: Coordinates, levels: Sequence[str] = ()
) -> framing.Window:
    """The scale and limits of an axis. Dates become floats, so the settings remember them."""
    low, high = reader.limits(settings[f"{name}lim"], name)
    settings[f"{name}lim"] = None if settings[f"{name}lim"] is None else (low, high)
    settings[f"{name}dates"] = settings[f"{name}dates"] or name in reader.dated
    scale = "category" if levels else "date" if settings[f"{name}dates"] else "linear"
    if settings[f"{name}log"] and scale != "linear":
        raise RegressionError(f"{name} is a {scale} axis, which has no log. Leave out {name}log.")
    return framing.Window(name, "log" if settings[f"{name}log"] else scale, low, high)


def _texts(values: object) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(as_text, values))
    return (as_text(values),) if values else ()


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
