"""A figure as a standalone SVG image.

It uses no ids and no style sheet, so that several can share a notebook's page.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from html import escape

from pureregress.display.text import shorten, width
from pureregress.plotting.figure import Band, Figure, Layer, Line, Points, Reference

from . import geometry, legend, options, picture
from .axes import scale_of
from .geometry import Place
from .picture import COLUMN, FONT_SIZE, GREY, GRID, INK

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_LEGEND_ROW = 19
_SAMPLE = 4  # Characters' worth of room for a sample in the legend.

# Regular polygons as corners, the angle of the first, and a size that matches the circle's.
_POLYGONS = {
    "triangle": (3, 90, 1.35), "wedge": (3, 270, 1.35), "square": (4, 45, 1.25),
    "diamond": (4, 90, 1.3), "pentagon": (5, 90, 1.15), "star": (10, 90, 1.5),
}  # fmt: skip


def render(figure: Figure, width: int = 720, height: int = 480) -> str:
    """The image, `width` by `height` pixels with its labels and legend."""
    image = _Image(figure, *options.picture_size(width, height))
    return "\n".join(filter(None, image.elements()))


class _Image:
    def __init__(self, figure: Figure, across: int, down: int) -> None:
        self.figure, self.across, self.down = figure, across, down
        self.x, self.y = scale_of(figure.x, picture.MARGIN), scale_of(figure.y, picture.MARGIN)
        self.legend = legend.arrange(
            legend.entries(figure),
            int((across - 90) / COLUMN),
            down // 3 // _LEGEND_ROW,
            lambda layers: _SAMPLE if layers else 0,
        )
        self.top = 44 if figure.title else 18
        self.bottom = down - 58 - _LEGEND_ROW * len(self.legend)
        self.y_ticks = picture.ticks_for(self.y, self.bottom - self.top, upright=True)
        self.left = 40 + round(COLUMN * max(map(width, self.y_ticks.labels), default=0))
        self.right = across - 24
        self.x_ticks = picture.ticks_for(self.x, self.right - self.left, upright=False)

    def pixel(self, place: Place) -> Place:
        a, b = place
        return self.left + a * (self.right - self.left), self.bottom - b * (self.bottom - self.top)

    def elements(self) -> Iterator[str]:
        figure = self.figure
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.across}" height="{self.down}" '
            f'viewBox="0 0 {self.across} {self.down}" role="img" font-family="{_FONTS}" '
            f'font-size="{FONT_SIZE}" fill="{INK}">'
        )
        labels = " against ".join(filter(None, (figure.y.label, figure.x.label)))
        yield f"<title>{escape(figure.title or labels or 'Plot', quote=False)}</title>"
        yield f'<rect width="{self.across}" height="{self.down}" fill="white"/>'
        yield from self._axes()
        for kind in (Band, Reference, Line, Points):
            for layer in figure.layers:
                if isinstance(layer, kind):
                    yield from self._layer(layer)
        area = self.right - self.left, self.bottom - self.top
        for label, dx, dy in picture.label_offsets(figure, self.x, self.y, *area):
            a, b = self.pixel((self.x.positions([label.x])[0], self.y.positions([label.y])[0]))
            yield _text(a + dx, b - dy + 4, label.text, 'text-anchor="middle" font-size="12"')
        yield from self._legend()
        yield "</svg>"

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
        middle = 'text-anchor="middle"'
        for a, label in zip(xs, picture.typeset(self.x_ticks, self.x)):
            half = COLUMN * width(label) / 2
            yield _text(min(max(a, half), self.across - half), bottom + 20, label, middle)
        for b, label in zip(ys, picture.typeset(self.y_ticks, self.y)):
            yield _text(left - 9, b + 4.5, label, 'text-anchor="end"')

        room = int((right - left) / COLUMN)
        yield _text(
            (left + right) / 2, bottom + 41, shorten(self.x_ticks.title(self.x), room), middle
        )
        y_title = shorten(self.y_ticks.title(self.y), int((bottom + top) / COLUMN))
        yield _text(-(top + bottom) / 2, 21, y_title, f'{middle} transform="rotate(-90)"')
        title = shorten(self.figure.title, room * 4 // 5)
        yield _text(left, 28, title, 'font-size="16" font-weight="bold"')

    def _layer(self, layer: Layer) -> Iterator[str]:
        if isinstance(layer, Band):
            outlines = [
                [(a, lower) for a, lower, _ in cuts] + [(a, upper) for a, _, upper in cuts[::-1]]
                for cuts in geometry.slices(layer, self.x, self.y, 400)
            ]
            yield _area(layer, [map(self.pixel, outline) for outline in outlines])
        elif isinstance(layer, (Line, Reference)):
            paths = geometry.paths(layer, self.x, self.y)
            yield _stroke(layer, [map(self.pixel, path) for path in paths])
        elif isinstance(layer, Points):
            for marks in picture.marks(layer, self.x, self.y):
                places = zip(self.x.positions(marks.x), self.y.positions(marks.y))
                yield _marks(layer, map(self.pixel, places), marks.radius, marks.opacity)

    def _legend(self) -> Iterator[str]:
        for index, row in enumerate(self.legend):
            b = self.bottom + 62 + index * _LEGEND_ROW
            for column, layers, text in row:
                a = min(self.left, 80) + column * COLUMN
                for layer in layers[:4]:
                    if isinstance(layer, Band):
                        box = [(a, b - 6), (a + 22, b - 6), (a + 22, b + 6), (a, b + 6)]
                        yield _area(layer, [box])
                    elif isinstance(layer, (Line, Reference)):
                        yield _stroke(layer, [[(a, b), (a + 22, b)]])
                    elif isinstance(layer, Points):
                        yield _marks(layer, [(a + 11, b)], 3.8, 0.9)
                yield _text(a + (_SAMPLE * COLUMN if layers else 0), b + 4.5, text)


def _text(a: float, b: float, text: str, attributes: str = "") -> str:
    opening = f'<text x="{a:.1f}" y="{b:.1f}" {attributes}'.rstrip()
    return f"{opening}>{escape(text, quote=False)}</text>" if text else ""


def _path(paths: Iterable[Iterable[Place]]) -> str:
    return "".join("M" + " ".join(f"{a:.1f},{b:.1f}" for a, b in path) for path in paths)


def _area(band: Band, outlines: Iterable[Iterable[Place]]) -> str:
    paint = f'fill="{picture.color(band.group)}" fill-opacity="{picture.BAND_OPACITY}"'
    return f'<path d="{_path(outlines)}" {paint}/>'


def _stroke(line: Line | Reference, paths: Iterable[Iterable[Place]]) -> str:
    paint = f'stroke="{GREY}"'
    if isinstance(line, Line):
        paint = f'stroke="{picture.color(line.group)}" stroke-width="2"'
        paint += ' stroke-dasharray="5 4"' if line.dashed else ""
    return f'<path d="{_path(paths)}" fill="none" stroke-linejoin="round" {paint}/>'


def _marks(points: Points, places: Iterable[Place], radius: float, opacity: float) -> str:
    shape, color = picture.shape(points), picture.color(points.group)
    paint = f'fill="{color}" fill-opacity="{opacity:.2f}"'
    if shape == "circle":
        marks = [f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius}"/>' for a, b in places]
    else:
        outline = _outline(shape, radius)
        marks = [f'<path d="M{a:.1f},{b:.1f}{outline}"/>' for a, b in places]
    if shape == "cross":
        paint = f'stroke="{color}" stroke-width="1.5" stroke-opacity="{opacity:.2f}"'
    return f"<g {paint}>{''.join(marks)}</g>"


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
