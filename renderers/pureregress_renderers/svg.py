"""A figure or panels as a standalone SVG image.

It uses no ids and no style sheet, so that several can share a page, and it shrinks to fit one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from pureregress.plotting.toolkit import (
    Band,
    Figure,
    Layer,
    Line,
    Panels,
    Points,
    Reference,
    declare,
    shorten,
    width,
)

from . import geometry, legend, picture
from . import render_options as options
from .axes import scale_of
from .geometry import Place
from .picture import COLUMN, FONT_SIZE, GREY, GRID, INK

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_MIDDLE = 'text-anchor="middle"'
_SAMPLE = 4  # Characters' worth of room for a sample in the legend.
_MOST_OWN_ROWS = 4  # Of the legend under one panel.
# Pixels: down for a row of the legend, a title, tick labels and an axis label; and at the sides.
_ROW, _TITLE, _TICKS, _LABEL, _MARGIN, _GAP = 19, 26, 30, 22, 18, 16
_LEAST_HEIGHT = 40  # Inside the axes.

Rows = list[list[legend.Placed]]

# Regular polygons as corners, the angle of the first, and a size that matches the circle's.
_POLYGONS = {
    "triangle": (3, 90, 1.35), "wedge": (3, 270, 1.35), "square": (4, 45, 1.25),
    "diamond": (4, 90, 1.3), "pentagon": (5, 90, 1.15), "star": (10, 90, 1.5),
}  # fmt: skip


@declare(formats=["svg"], panels=True)
def render(
    plot: Figure | Panels, width: int | None = None, height: int | None = None, format: str = "svg"
) -> str:
    """The image, `width` by `height` pixels with its labels and legend.

    A figure is 720 by 480 unless told otherwise, and panels are as large as they need.
    """
    options.choice("format", format, ["svg"])
    across, down = options.picture_size(width, height, picture.usual_width(plot))
    if isinstance(plot, Panels):
        sheet = _Sheet(picture.panel_grid(plot, across), plot.title, plot.notes, across, height)
    else:
        sheet = _Sheet([[plot]], plot.title, (), across, down)
    return "\n".join(filter(None, sheet.elements()))


class _Sheet:
    """A title, a grid of charts that are all of one size inside their axes, and the legend."""

    def __init__(
        self,
        grid: Sequence[Sequence[Figure | None]],
        title: str,
        notes: Sequence[str],
        across: int,
        down: int | None,
    ) -> None:
        self.slots, self.title, self.across = legend.slots(grid), title, across
        self.columns = len(grid[0])
        cell = across // self.columns
        common, own = legend.divided([legend.entries(slot.figure) for slot in self.slots])
        most = (down or 480) // 3 // _ROW
        self.legend = _arranged(legend.with_notes(common, notes), across - 90, most)
        self.own_legends = [_arranged(entries, cell - 30, _MOST_OWN_ROWS) for entries in own]

        rows = range(len(grid))
        self.above, self.below = list(map(self._above, rows)), list(map(self._below, rows))
        self.top = _MARGIN + (_TITLE if title else 0)
        around = self.top + sum(self.above) + sum(self.below) + _ROW * len(self.legend)
        self.inner_height = min(round(0.62 * cell), 340)
        if down:
            self.inner_height = max((down - around) // len(grid), _LEAST_HEIGHT)
        self.down = max(around + self.inner_height * len(grid), down or 0)

    def _own_title(self, figure: Figure) -> str:
        return figure.title if figure.title != self.title else ""

    def _above(self, row: int) -> int:
        titles = [self._own_title(slot.figure) for slot in self.slots if slot.row == row]
        return _ROW if any(titles) else 0

    def _below(self, row: int) -> int:
        """The pixels that a row of charts needs beneath its axes."""
        needs = [_TICKS]
        for slot, own in zip(self.slots, self.own_legends):
            if slot.row == row:
                gap = 14 if own else 6
                needs.append(_under_axis(slot) + _ROW * len(own) + gap)
        return max(needs)

    def _charts(self) -> list[_Chart]:
        charts = [_Chart(slot, self.inner_height) for slot in self.slots]
        gutters = [0] * self.columns
        for chart in charts:
            gutters[chart.slot.column] = max(gutters[chart.slot.column], chart.gutter)
        inner = max((self.across - 8 - sum(gutters)) // self.columns - _GAP, 20)
        for chart in charts:
            row, column = chart.slot.row, chart.slot.column
            left = sum(gutters[: column + 1]) + column * (inner + _GAP)
            top = self.top + sum(self.above[: row + 1]) + sum(self.below[:row])
            chart.place(left, top + row * self.inner_height, inner, gutters[column])
        return charts

    def elements(self) -> Iterator[str]:
        charts, first = self._charts(), self.slots[0].figure
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.across}" height="{self.down}" '
            f'viewBox="0 0 {self.across} {self.down}" style="max-width:100%;height:auto" '
            f'role="img" font-family="{_FONTS}" font-size="{FONT_SIZE}" fill="{INK}">'
        )
        labels = " against ".join(filter(None, (first.y.label, first.x.label)))
        name = f"{len(charts)} plots" if len(charts) > 1 else labels or "Plot"
        yield f"<title>{escape(self.title or name, quote=False)}</title>"
        yield f'<rect width="{self.across}" height="{self.down}" fill="white"/>'
        left = min(charts[0].left, 80)
        title = shorten(self.title, int((self.across - left) / COLUMN * 0.78))
        yield _words(left, 28, title, 'font-size="16" font-weight="bold"')
        for chart, own in zip(charts, self.own_legends):
            yield from chart.elements(self._own_title(chart.slot.figure))
            below = _under_axis(chart.slot)
            yield from _legend(own, chart.left - min(chart.margin, 40), chart.bottom + below + 10)
        yield from _legend(self.legend, left, self.down - _ROW * len(self.legend) + 4)
        yield "</svg>"


class _Chart:
    """One figure's axes and layers."""

    def __init__(self, slot: legend.Slot, height: int) -> None:
        self.slot, self.height = slot, height
        self.x, self.y = (scale_of(axis, picture.MARGIN) for axis in (slot.figure.x, slot.figure.y))
        self.y_ticks = picture.ticks_for(self.y, height, upright=True)
        longest = max(map(width, self.y_ticks.labels), default=0)
        self.gutter = 40 + round(COLUMN * longest) if slot.labels_y else 0

    def place(self, left: int, top: int, across: int, margin: int) -> None:
        """Put the area inside the axes here, with a margin to its left for the labels."""
        self.left, self.right, self.top, self.bottom = left, left + across, top, top + self.height
        self.size, self.margin = (across, self.height), margin
        self.x_ticks = picture.ticks_for(self.x, across, upright=False)

    def pixel(self, place: Place) -> Place:
        a, b = place
        return self.left + a * (self.right - self.left), self.bottom - b * self.height

    def elements(self, title: str) -> Iterator[str]:
        figure = self.slot.figure
        title = shorten(title, int(self.size[0] / COLUMN))
        yield _words(self.left, self.top - 7, title, 'font-weight="bold"')
        yield from self._axes()
        for layer in sorted(figure.layers, key=picture.depth):
            yield from self._layer(layer)
        for label, dx, dy in picture.label_offsets(figure, self.x, self.y, *self.size):
            a, b = self.pixel((self.x.positions([label.x])[0], self.y.positions([label.y])[0]))
            yield _words(a + dx, b - dy + 4, label.text, f'{_MIDDLE} font-size="12"')

    def _axes(self) -> Iterator[str]:
        left, right, top, bottom = self.left, self.right, self.top, self.bottom
        xs = [self.pixel((place, 0))[0] for place in self.x.positions(self.x_ticks.values)]
        ys = [self.pixel((0, place))[1] for place in self.y.positions(self.y_ticks.values)]
        grid = [[(a, top), (a, bottom)] for a in xs] + [[(left, b), (right, b)] for b in ys]
        frame: list[list[Place]] = [[(left, top), (left, bottom), (right, bottom)]]
        frame += [[(a, bottom), (a, bottom + 5)] for a in xs]
        frame += [[(left - 5, b), (left, b)] for b in ys]
        yield f'<path d="{_path(grid)}" stroke="{GRID}"/>'
        yield f'<path d="{_path(frame)}" stroke="{INK}" fill="none"/>'

        for a, label in zip(xs, picture.typeset(self.x_ticks, self.x)):
            half = COLUMN * width(label) / 2
            a = min(max(a, left - self.margin - 4 + half), right + _GAP - 6 - half)
            yield _words(a, bottom + 20, label, _MIDDLE)
        if self.slot.labels_x:
            title = shorten(self.x_ticks.title(self.x), int((right - left + _GAP) / COLUMN))
            yield _words((left + right) / 2, bottom + 41, title, _MIDDLE)
        if self.slot.labels_y:
            for b, label in zip(ys, picture.typeset(self.y_ticks, self.y)):
                yield _words(left - 9, b + 4.5, label, 'text-anchor="end"')
            title = shorten(self.y_ticks.title(self.y), int((self.height + 40) / COLUMN))
            turned = f'{_MIDDLE} transform="rotate(-90)"'
            yield _words(-(top + bottom) / 2, left - self.margin + 21, title, turned)

    def _layer(self, layer: Layer) -> Iterator[str]:
        x, y = self.x, self.y
        if isinstance(layer, Band):
            outlines = [
                [(a, lower) for a, lower, _ in cuts] + [(a, upper) for a, _, upper in cuts[::-1]]
                for cuts in geometry.slices(layer, x, y, 400)
            ]
            yield _area(layer, self._in_pixels(outlines))
        elif isinstance(layer, Line) and layer.style == "bars":
            bars = [_corners(*box) for box in geometry.boxes(layer, x, y)]
            yield _area(layer, self._in_pixels(bars))
        elif isinstance(layer, Line) and layer.style == "strokes":
            strokes = geometry.uprights(layer, x, y, picture.STRIPS)
            yield _stroke(layer, self._in_pixels(strokes))
        elif isinstance(layer, (Line, Reference)):
            yield _stroke(layer, self._in_pixels(geometry.paths(layer, x, y)))
        elif isinstance(layer, Points):
            for marks in picture.marks(layer, x, y, self.size):
                places = zip(x.positions(marks.x), y.positions(marks.y))
                yield _marks(layer, map(self.pixel, places), marks.radius, marks.opacity)

    def _in_pixels(self, paths: list[list[Place]]) -> list[list[Place]]:
        return [list(map(self.pixel, path)) for path in paths]


def _under_axis(slot: legend.Slot) -> int:
    return _TICKS + _LABEL if slot.labels_x else _TICKS


def _corners(left: float, right: float, bottom: float, top: float) -> list[Place]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _arranged(entries: list[legend.Entry], pixels: int, most: int) -> Rows:
    columns = max(int(pixels / COLUMN), 2 * _SAMPLE)
    return legend.arrange(entries, columns, most, lambda layers: _SAMPLE if layers else 0)


def _legend(rows: Rows, left: float, top: float) -> Iterator[str]:
    for index, row in enumerate(rows):
        b = top + index * _ROW
        for column, layers, text in row:
            a = left + column * COLUMN
            yield from (_sample(layer, a, b) for layer in layers[:4])
            yield _words(a + (_SAMPLE * COLUMN if layers else 0), b + 4.5, text)


def _sample(layer: Layer, a: float, b: float) -> str:
    if isinstance(layer, Band) or (isinstance(layer, Line) and layer.style == "bars"):
        return _area(layer, [_corners(a, a + 22, b - 6, b + 6)])
    if isinstance(layer, Line) and layer.style == "strokes":
        return _stroke(layer._replace(x=[]), [[(a + 11, b - 7), (a + 11, b + 7)]])
    if isinstance(layer, (Line, Reference)):
        return _stroke(layer, [[(a, b), (a + 22, b)]])
    return _marks(layer, [(a + 11, b)], 3.8, 0.9) if isinstance(layer, Points) else ""


# The elements of an SVG image, at places given in pixels from its top left corner.


def _words(a: float, b: float, words: str, attributes: str = "") -> str:
    opening = f'<text x="{a:.1f}" y="{b:.1f}" {attributes}'.rstrip()
    return f"{opening}>{escape(words, quote=False)}</text>" if words else ""


def _path(paths: Iterable[Iterable[Place]]) -> str:
    return "".join("M" + " ".join(f"{a:.1f},{b:.1f}" for a, b in corners) for corners in paths)


def _area(layer: Band | Line, outlines: Iterable[Iterable[Place]]) -> str:
    """A band, or bars."""
    paint = f'fill-opacity="{picture.BAND_OPACITY}"'
    if isinstance(layer, Line):
        paint = f'fill-opacity="{picture.BAR_OPACITY}" stroke="white" stroke-width="0.7"'
    return f'<path d="{_path(outlines)}" fill="{picture.color(layer.group)}" {paint}/>'


def _stroke(line: Line | Reference, paths: Iterable[Iterable[Place]]) -> str:
    paint = f'stroke="{GREY}"'
    if isinstance(line, Line):
        paint = f'stroke="{picture.color(line.group)}" stroke-width="{picture.thickness(line)}"'
        if line.dashed:
            paint += ' stroke-dasharray="5 4"'
    return f'<path d="{_path(paths)}" fill="none" stroke-linejoin="round" {paint}/>'


def _marks(points: Points, places: Iterable[Place], radius: float, opacity: float) -> str:
    shape, color = picture.shape(points), picture.color(points.group)
    paint = f'fill="{color}" fill-opacity="{opacity:.2f}"'
    if shape == "circle":
        shapes = [f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius}"/>' for a, b in places]
    else:
        outline = _outline(shape, radius)
        shapes = [f'<path d="M{a:.1f},{b:.1f}{outline}"/>' for a, b in places]
    if shape == "cross":
        paint = f'stroke="{color}" stroke-width="1.5" stroke-opacity="{opacity:.2f}"'
    return f"<g {paint}>{''.join(shapes)}</g>"


def _outline(shape: str, radius: float) -> str:
    """A shape as moves that start from its middle."""
    if shape == "cross":
        side = 2 * radius
        return f"m-{radius},-{radius}l{side},{side}m0,-{side}l-{side},{side}"
    count, first, size = _POLYGONS[shape]
    corners = [(0.0, 0.0)]
    for corner in range(count):
        reach = radius * size * (0.42 if shape == "star" and corner % 2 else 1)
        angle = math.radians(first + 360 * corner / count)
        corners.append((round(reach * math.cos(angle), 1), round(-reach * math.sin(angle), 1)))
    moves = (f"{c - a:.1f},{d - b:.1f}" for (a, b), (c, d) in zip(corners, corners[1:]))
    return f"m{' '.join(moves)}z"
