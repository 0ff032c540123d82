"""Several figures that belong together, side by side or in a grid."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from math import ceil
from typing import Any

from ..errors import RegressionError
from . import plugins
from .figure import Drawable, Figure
from .layers import Axis, as_text, as_texts

MOST_PANELS = 144


class Panels(Drawable):
    """Figures in rows of `columns`, from left to right. A None leaves its place empty.

    Axes with the same label get the same range, so that the panels can be compared.
    `sharex` or `sharey` extends that to all the x or y axes if True, and to none if False.

    >>> from pureregress.plotting.figure import Points
    >>> low, high = (Figure(Points([1, 2], y), ylabel="rent") for y in ([3, 4], [8, 9]))
    >>> [(figure.y.low, figure.y.high) for figure in Panels(low, high).figures]
    [(3.0, 9.0), (3.0, 9.0)]

    Renderers read `figures`, `title`, `notes`, and `rows()` for the grid.
    """

    def __init__(
        self,
        *figures: Figure | None,
        columns: int | None = None,
        sharex: bool | None = None,
        sharey: bool | None = None,
        title: str = "",
        notes: str | Iterable[str] = (),
    ) -> None:
        _check(figures, columns, sharex, sharey)
        self._places = [copy(figure) for figure in figures]
        self.figures = tuple(filter(None, self._places))
        xs = _shared([figure.x for figure in self.figures], sharex)
        ys = _shared([figure.y for figure in self.figures], sharey)
        for figure, x, y in zip(self.figures, xs, ys):
            figure.x, figure.y = x, y
        self.columns = columns
        self.title, self.notes = as_text(title), as_texts(notes)
        self.sources = tuple({source for figure in self.figures for source in figure.sources})

    def rows(self, most: int) -> list[list[Figure | None]]:
        """The grid on a page that has room for `most` panels across."""
        places: Sequence[Figure | None] = self._places
        across = min(self.columns or _columns_for(len(places), most), len(places))
        if across > most:  # The grid wraps, and its empty places would no longer mean anything.
            places = self.figures
            across = _columns_for(len(places), most)
        empty_places = -len(places) % across
        padded = [*places, *[None] * empty_places]
        return [padded[start : start + across] for start in range(0, len(padded), across)]

    def reworded(self, change: Callable[[str], str]) -> Panels:
        new = copy(self)
        new._places = [figure and figure.reworded(change) for figure in self._places]
        new.figures, new.notes = tuple(filter(None, new._places)), tuple(map(change, self.notes))
        return new

    def _drawn_by(
        self, renderer: plugins.Plugin, options: dict[str, Any], ending: str = ""
    ) -> str | bytes:
        if renderer.abilities.panels:
            return renderer.run(self, options)
        # A renderer of single figures draws each in turn. Text can be joined, but pictures cannot.
        drawings = [renderer.run(self._captioned(figure), options) for figure in self.figures]
        if len(drawings) == 1 or options.get("window"):
            return drawings[0]
        texts = [drawing for drawing in drawings if isinstance(drawing, str)]
        is_picture = ending != "txt" and ending in plugins.usual_formats()
        if is_picture or len(texts) < len(drawings):
            raise RegressionError(
                f'The renderer "{renderer.name}" makes a picture of one figure, and this plot has '
                f"{len(drawings)}. Draw each of its .figures by itself, or use another renderer."
            )
        return "\n\n".join(texts)

    def _captioned(self, figure: Figure) -> Figure:
        """A figure that is drawn by itself carries what was said of them all."""
        alone = copy(figure)
        alone.title = ": ".join(filter(None, (self.title, figure.title)))
        alone.notes = figure.notes + self.notes
        return alone


def split_settings(settings: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A plot's settings as those for the panels together, and those for each of their figures."""
    together = {name: value for name, value in settings.items() if name in ("title", "notes")}
    return together, {name: value for name, value in settings.items() if name not in together}


def _columns_for(count: int, most: int) -> int:
    """As few rows as there is room for, evenly filled.

    >>> _columns_for(3, most=3), _columns_for(4, most=3), _columns_for(6, most=4)
    (3, 2, 3)
    """
    rows = ceil(count / max(most, 1))
    return ceil(count / rows)


def _shared(axes: list[Axis], share: bool | None) -> list[Axis]:
    """Each axis, widened to cover those that it is shared with."""
    families: dict[object, list[Axis]] = defaultdict(list)
    members = []
    for position, axis in enumerate(axes):
        if share:
            name: object = "all"
        elif share is None and axis.label:
            name = axis.label
        else:
            name = position
        # Limits that were asked for stay, since the points beyond them are gone.
        family = families[name, axis.scale, axis.levels, axis.limits]
        family.append(axis)
        members.append(family)
    return [
        axis._replace(low=min(one.low for one in family), high=max(one.high for one in family))
        for axis, family in zip(axes, members)
    ]


def _check(figures: Sequence[object], columns: object, sharex: object, sharey: object) -> None:
    for figure in figures:
        if figure is not None and not isinstance(figure, Figure):
            raise RegressionError(
                f"Panels cannot hold a {type(figure).__name__}. Pass each figure by itself, "
                "as in Panels(first, second) or Panels(*figures)."
            )
    if not any(figures) or len(figures) > MOST_PANELS:
        count = len(figures) if any(figures) else 0
        raise RegressionError(f"Panels were given {count} figures. Give 1 to {MOST_PANELS}.")
    if columns is not None and not (isinstance(columns, int) and columns > 0):
        raise RegressionError(f"columns is {columns!r}. Give a whole number from 1 up.")
    for name, value in (("sharex", sharex), ("sharey", sharey)):
        if value not in (True, False, None):
            raise RegressionError(f"{name} is {value!r}. Give True, False or None.")
