"""How each layer of a figure looks in characters, in the plot and in its legend."""

from __future__ import annotations

from string import ascii_uppercase
from typing import Any, TypeVar

from pureregress.plotting.toolkit import (
    Band,
    Figure,
    Label,
    Layer,
    Line,
    Panels,
    Points,
    Reference,
    width,
)

from .glyphs import DOTS, GREY, Span, Style

AnyLayer = TypeVar("AnyLayer", bound=Layer)

_FEW = 25  # A layer of so few points keeps its marks among a crowd.


_MOST_GROUPS = 12
_LONGEST_TITLE = 22  # A longer name stays in the legend, where it can run over several lines.


def of_type(kind: type[AnyLayer], figure: Figure) -> list[AnyLayer]:
    return [layer for layer in figure.layers if isinstance(layer, kind)]


def letters(figure: Figure) -> dict[int | None, str]:
    """Without colour all curves look alike, so each of several ends in a letter."""
    named = [line for line in of_type(Line, figure) if line.label and line.style == "curve"]
    groups = list(dict.fromkeys(line.group for line in named if not line.dashed))
    return dict(zip(groups, ascii_uppercase)) if len(groups) > 1 else {}


class Look:
    """The choices that the plot and its legend must agree on."""

    def __init__(self, figure: Figure, style: Style, is_crowded: bool) -> None:
        self.glyphs, self.is_crowded = style.glyphs, is_crowded
        self.letters = letters(figure)
        self._bands = [id(band) for band in of_type(Band, figure)]
        curves = [line for line in of_type(Line, figure) if line.style == "curve"]
        self._curves = list(dict.fromkeys(line.group for line in curves))
        self._most_points = max((len(points.x) for points in of_type(Points, figure)), default=0)
        self.pen = self.reference_pen = self.glyphs.medium if is_crowded else self.glyphs.fine
        self._has_one_cloud = sum(map(self.is_cloud, of_type(Points, figure))) == 1
        if self._has_one_cloud:  # The bold curves of several groups would bury their clouds.
            self.pen = self.glyphs.bold

    def is_cloud(self, points: Points) -> bool:
        is_few = len(points.x) <= min(_FEW, self._most_points / 4)
        return self.is_crowded and points.marker == "dot" and not is_few

    def cloud(self, dots: int, group: int | None) -> Span:
        """Fine dots are faint in any colour, so they have one only to tell groups apart."""
        return self.glyphs.cloud(dots), None if self._has_one_cloud else group

    @property
    def shades_band(self) -> bool:
        """Shading would be noise among dots, and one shaded band would hide another."""
        return not self.is_crowded and len(self._bands) == 1

    def edge(self, band: Band) -> Span:
        edges = self.pen.edges
        return edges[self._bands.index(id(band)) % len(edges)], band.group

    def nth(self, line: Line) -> int:
        """Which of the figure's curves this is, from 0."""
        return self._curves.index(line.group)

    def sample(self, layer: Layer) -> Span:
        """A piece of the layer, for the legend."""
        glyphs, flat = self.glyphs, sum(DOTS[2])
        if isinstance(layer, Points):
            if self.is_cloud(layer):
                return self.cloud(DOTS[1][0] | DOTS[2][1], layer.group)
            return glyphs.ramp(layer)[0], layer.group
        if isinstance(layer, Band):
            glyph, group = (glyphs.shade, GREY) if self.shades_band else self.edge(layer)
            return glyph * 2, group
        if isinstance(layer, Line):
            if layer.style != "curve":
                return glyphs.stroke if layer.style == "strokes" else glyphs.bar[-1], layer.group
            if layer.dashed:
                return self.pen.dashed * 2, layer.group
            piece = self.pen.curve(flat, self.nth(layer)) * 2
            return piece + self.letters.get(layer.group, ""), layer.group
        if isinstance(layer, Reference) and layer.slope is None:
            return glyphs.upright if layer.y is None else glyphs.level * 2, GREY
        return self.reference_pen.curve(flat, 0) * 2, GREY


# A panel for each group of a figure, for when nothing else could tell the groups apart.


def by_group(figure: Figure) -> Panels | None:
    """None unless the points are in several groups, each with a name."""
    data = [points for points in of_type(Points, figure) if points.marker == "dot"]
    names = {points.group: points.label for points in data}
    if not 1 < len(names) <= _MOST_GROUPS or not all(names.values()):
        return None
    panels = []
    for group, name in names.items():
        layers = _without(figure, set(names) - {group})
        title = name if width(name) <= _LONGEST_TITLE else ""
        layers = [_unnamed(layer, title) for layer in layers]
        panels.append(Figure(*layers, title=title, **_axes_of(figure)))
    notes = figure.notes + figure.omissions
    return Panels(*panels, sharex=True, sharey=True, title=figure.title, notes=notes)


def _without(figure: Figure, groups: set[int | None]) -> list[Layer]:
    """The layers of no such group. A label goes with the star that it stands beside."""
    stars = [points for points in of_type(Points, figure) if points.marker == "star"]
    gone = {
        place for points in stars if points.group in groups for place in zip(points.x, points.y)
    }

    def stays(layer: Layer) -> bool:
        if isinstance(layer, Label):
            return (layer.x, layer.y) not in gone
        return isinstance(layer, Reference) or layer.group not in groups

    return list(filter(stays, figure.layers))


def _unnamed(layer: Layer, title: str) -> Layer:
    """What the title says, the legend need not."""
    if isinstance(layer, (Points, Line, Band)) and layer.label == title:
        return layer._replace(label="")
    return layer


def _axes_of(figure: Figure) -> dict[str, Any]:
    settings: dict[str, Any] = {"xlevels": figure.x.levels}
    for name, axis in (("x", figure.x), ("y", figure.y)):
        settings[f"{name}label"] = axis.label
        settings[f"{name}lim"] = axis.limits
        settings[f"{name}log"] = axis.scale == "log"
        settings[f"{name}dates"] = axis.scale == "date"
    return settings
