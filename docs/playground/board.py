"""The plot whose points can be dragged, as SVG. Its colours are in the style sheet."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape

from work import Analysis, Point

import pureregress as pr
from pureregress.plotting.toolkit import Axis
from pureregress_renderers.axes import Scale, scale_of
from pureregress_renderers.picture import COLUMN, ticks_for, typeset

HANDLES = {"left": 0.2, "right": 0.8}  # How far across the plot each is.
_MARGIN = 0.2  # Around the data, so that there is room to make an outlier.
_CROWD = 150  # points
_ticks_for = lru_cache(ticks_for)  # They are the same all through a drag.


def window_for(points: Sequence[Point]) -> list[float]:
    """The two ends of x and then of y."""
    ends: list[float] = []
    for values in zip(*(points or [(1, 1), (9, 9)])):
        scale = scale_of(Axis("", "linear", min(values), max(values)), _MARGIN)
        is_near_zero = min(values) > 0 and scale.low < (scale.high - scale.low) / 5
        ends += [0 if is_near_zero else scale.low, scale.high]
    return ends


class Board:
    """Goes between the data's units and pixels, and draws."""

    def __init__(self, analysis: Analysis, size: Sequence[int]) -> None:
        self.analysis, self.work, self.points = analysis, analysis.work, analysis.points or {}
        ends = list(map(float, self.work["window"].split()))
        self.x, self.y = (
            Scale(Axis(name, "linear", low, high), low, high)
            for name, low, high in zip(analysis.plotted, ends[::2], ends[1::2])
        )
        self.width, self.height = size
        self.top, self.bottom, self.right = 8, self.height - 44, self.width - 12
        self.y_ticks = _ticks_for(self.y, self.bottom - self.top, upright=True)
        self.left = 34 + round(COLUMN * max(map(len, self.y_ticks.labels), default=0))
        self.x_ticks = _ticks_for(self.x, self.right - self.left, upright=False)

    def pixel(self, point: Point) -> Point:
        a = (point[0] - self.x.low) / (self.x.high - self.x.low)
        b = (point[1] - self.y.low) / (self.y.high - self.y.low)
        return self.left + a * (self.right - self.left), self.bottom - b * (self.bottom - self.top)

    def point(self, pixel: Sequence[float]) -> Point:
        """The point at a pixel, kept inside the plot, with no more digits than a pixel has."""

        def value(scale: Scale, offset: float, length: float) -> float:
            inside = min(max(offset / length, 0.005), 0.995)
            return round(scale.value(inside), _digits(scale, length / 3)) + 0.0  # Never −0.

        x = value(self.x, pixel[0] - self.left, self.right - self.left)
        return x, value(self.y, self.bottom - pixel[1], self.bottom - self.top)

    def handles(self) -> dict[str, Point]:
        """The two points that the guessed line goes through. At first it is level."""
        level = round(self.y.value(0.4), _digits(self.y, 20))
        return {
            name: (self.x.value(share), float(self.work[name] or level))
            for name, share in HANDLES.items()
        }

    def guess(self) -> tuple[float, float]:
        """The slope and the intercept of the guessed line."""
        xs, ys = zip(*self.handles().values())
        return pr.slope(xs, ys), pr.intercept(xs, ys)

    def guessed_misses(self) -> list[tuple[Point, float]]:
        slope, intercept = self.guess()
        kept = (self.points[row] for row in self.analysis.kept if row in self.points)
        return [((x, y), y - (intercept + slope * x)) for x, y in kept]

    def svg(self, prediction: Sequence[float] = ()) -> str:
        """`prediction` is a new x, its ŷ, and the ends of its interval."""
        area = (
            f'x="{self.left}" y="{self.top}" '
            f'width="{self.right - self.left}" height="{self.bottom - self.top}"'
        )
        lines = [*self._fit(), *self._guess(), *self._prediction(prediction)]
        return "".join(
            [
                f'<svg class="board" viewBox="0 0 {self.width} {self.height}" aria-hidden="true">',
                f'<clipPath id="area"><rect {area}/></clipPath><rect class="area" {area}/>',
                *self._axes(),
                f'<g clip-path="url(#area)">{"".join(lines)}</g>',
                *self._grips(),
                "</svg>",
            ]
        )

    def _path(self, kind: str, pieces: Iterable[Iterable[Point]]) -> str:
        moves = []
        for piece in pieces:
            pen = "M"
            for a, b in map(self.pixel, piece):
                if math.isnan(b):  # A curve has a gap where it is undefined.
                    pen = "M"
                else:
                    moves.append(f"{pen}{a:.1f},{b:.1f}")
                    pen = "L"
        return f'<path class="{kind}" d="{"".join(moves)}"/>'

    def _axes(self) -> Iterator[str]:
        x, y = self.x, self.y
        uprights = {at: [(at, y.low), (at, y.high)] for at in self.x_ticks.values}
        levels = {at: [(x.low, at), (x.high, at)] for at in self.y_ticks.values}
        yield self._path("grid", [*uprights.values(), *levels.values()])
        yield self._path("axis", [[(x.low, y.high), (x.low, y.low), (x.high, y.low)]])
        for at, label in zip(uprights, typeset(self.x_ticks, x)):
            a = min(self.pixel((at, y.low))[0], self.width - COLUMN * len(label) / 2)
            yield _text("tick", a, self.bottom + 18, label)
        for at, label in zip(levels, typeset(self.y_ticks, y)):
            yield _text("tick y", self.left - 7, self.pixel((x.low, at))[1] + 4, label)
        yield _text("name", (self.left + self.right) / 2, self.height - 6, self.x_ticks.title(x))
        yield _text("name y", -(self.top + self.bottom) / 2, 15, self.y_ticks.title(y))

    def _curve(self, kind: str, model: pr.Model) -> Iterator[str]:
        """The package's own curve, which is dashed beyond the data."""
        for layer in model.plot("fit", xlim=(self.x.low, self.x.high)).layers:
            if isinstance(layer, pr.Line):
                yield self._path(kind + " beyond" * layer.dashed, [zip(layer.x, layer.y)])

    def _misses(self, kind: str, misses: list[tuple[Point, float]], squares: bool) -> Iterator[str]:
        for (x, y), miss in misses if squares else ():
            (a, b), (_, end) = self.pixel((x, y)), self.pixel((x, y - miss))
            side = abs(end - b)
            left = a - side if a + side > self.right else a
            place = f'x="{left:.1f}" y="{min(b, end):.1f}" width="{side:.1f}" height="{side:.1f}"'
            yield f'<rect class="{kind} square" {place}/>'
        yield self._path(f"{kind} misses", [[(x, y), (x, y - miss)] for (x, y), miss in misses])

    def _fit(self) -> Iterator[str]:
        analysis = self.analysis
        if analysis.is_hidden:
            return
        with suppress(pr.RegressionError):  # The page says why there is no line.
            if analysis.aside:
                yield from self._curve("old line", analysis.fit(analysis.table))
            model = analysis.model
            if not analysis.is_guessing:
                fitted = (self.points[analysis.kept[row]] for row in model.rows)
                misses = list(zip(fitted, model.residuals))
                yield from self._misses("best", misses, bool(self.work["squares"]))
            yield from self._curve("best line", model)

    def _guess(self) -> Iterator[str]:
        if self.analysis.is_guessing:
            slope, intercept = self.guess()
            yield from self._misses("guess", self.guessed_misses(), squares=True)
            ends = [(x, intercept + slope * x) for x in (self.x.low, self.x.high)]
            yield self._path("guess line", [ends])

    def _prediction(self, prediction: Sequence[float]) -> Iterator[str]:
        if prediction:
            x, y, lower, upper = prediction
            yield self._path("new interval", [[(x, lower), (x, upper)]])
            yield self._path("new lead", [[(x, self.y.low), (x, y), (self.x.low, y)]])
            a, b = self.pixel((x, y))
            yield f'<path class="new mark" d="M{a:.1f},{b - 9:.1f}l9,9 -9,9 -9,-9z"/>'

    def _grips(self) -> Iterator[str]:
        """The points and the handles. The pointer takes hold of what has a `data-grip`."""
        is_guessing, aside = self.analysis.is_guessing, self.analysis.aside
        is_crowd = len(self.points) > _CROWD
        radius = 3.5 if is_crowd else 8 if len(self.points) <= 25 else 6

        def circle(kind: str, point: Point, radius: float, grip: str) -> str:
            a, b = self.pixel(point)
            kind += " chosen" if grip and grip == self.work["chosen"] else ""
            held = f' data-grip="{grip}"' if grip else ""
            return f'<circle class="{kind}" cx="{a:.1f}" cy="{b:.1f}" r="{radius}"{held}/>'

        for row, point in self.points.items():
            kind = "point aside" if row in aside else "point" + " crowd" * is_crowd
            yield circle(kind, point, radius, "" if is_guessing else str(row))
        for name, point in self.handles().items() if is_guessing else ():
            a, b = self.pixel(point)
            yield circle("handle", point, 14, name)
            yield f'<path class="arrows" d="M{a - 5:.1f},{b - 2:.1f}h10l-5,-7zm0,4h10l-5,7z"/>'


def _digits(scale: Scale, steps: float) -> int:
    """The decimals that it takes to cross an axis in at least so many steps."""
    return -math.floor(math.log10(scale.high / steps - scale.low / steps))


def _text(kind: str, a: float, b: float, words: str) -> str:
    return f'<text class="{kind}" x="{a:.1f}" y="{b:.1f}">{escape(words)}</text>'
