"""Which values a figure can show, and how far its axes must reach.

This is settled before any renderer sees the figure, so all of them show the same thing, and
none can drop a point in silence.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress, filterfalse
from typing import NamedTuple

from ..document.wording import counted
from ..errors import RegressionError
from .layers import Axis, Band, Label, Layer, Line, Points, Reference

MISSING, NOT_POSITIVE, OUTSIDE = "missing", "≤ 0 on a log axis", "outside the limits"


class Window(NamedTuple):
    """What was asked of an axis. A limit that was left to the data is nan."""

    name: str
    scale: str
    low: float
    high: float

    @property
    def is_limited(self) -> bool:
        return not (math.isnan(self.low) and math.isnan(self.high))

    def holds(self, value: float) -> bool:
        return not self.reason_to_hide(value)

    def reason_to_hide(self, value: float) -> str:
        if math.isnan(value):
            return MISSING
        if self.scale == "log" and value <= 0:
            return NOT_POSITIVE
        return OUTSIDE if value < self.low or value > self.high else ""

    def holds_all(self, values: Sequence[float]) -> bool:
        if math.isnan(sum(values)):
            return False
        return not values or (self.holds(min(values)) and self.holds(max(values)))

    def ends(self, values: Sequence[float]) -> list[float]:
        """The least and the greatest of the values that can be shown, if any can."""
        shown = list(filterfalse(math.isnan, values))
        if not self.holds_all(shown):
            shown = list(filter(self.holds, shown))
        return [min(shown), max(shown)] if shown else []

    def axis(
        self, label: str, values: list[float], whole: bool, levels: tuple[str, ...] = ()
    ) -> Axis:
        """The axis that reaches its limits, and otherwise just covers the values."""
        if self.scale == "log" and (self.low <= 0 or self.high <= 0):
            raise RegressionError(f"{self.name}lim reaches 0 on a log axis. Use positive limits.")
        fixed = not math.isnan(self.low), not math.isnan(self.high)
        ends = [-0.5, len(levels) - 0.5] if levels else []
        shown = [*filter(self.holds, values + ends), *compress((self.low, self.high), fixed)]
        low, high = min(shown, default=1.0), max(shown, default=1.0)
        return Axis(label, self.scale, low, high, fixed, levels, whole and high - low >= 1)


def frame(layers: Sequence[Layer], x: Window, y: Window) -> tuple[list[Layer], Counter[str]]:
    """The layers without what cannot be shown, and how many values went for each reason."""
    hidden: Counter[str] = Counter()
    kept: list[Layer] = []
    for layer in layers:
        if isinstance(layer, Points):
            kept.append(_visible_points(layer, x, y, hidden))
        elif isinstance(layer, Line):
            kept.append(_broken_line(layer, x, y, hidden))
        elif isinstance(layer, Band):
            kept.append(_ordered_band(layer, x))
        elif isinstance(layer, Label):
            if x.holds(layer.x) and y.holds(layer.y):
                kept.append(layer)
        elif _is_in_sight(layer, x, y):
            kept.append(layer)
    return kept, hidden


def _is_in_sight(line: Reference, x: Window, y: Window) -> bool:
    """One with a slope may be, whatever the limits."""
    if line.slope is not None:
        return True
    return (line.x is None or x.holds(line.x)) and (line.y is None or y.holds(line.y))


def _visible_points(points: Points, x: Window, y: Window, hidden: Counter[str]) -> Points:
    if x.holds_all(points.x) and y.holds_all(points.y):
        return points
    reasons = [x.reason_to_hide(a) or y.reason_to_hide(b) for a, b in zip(points.x, points.y)]
    hidden.update(filter(None, reasons))
    keep = [not reason for reason in reasons]
    return points._replace(x=list(compress(points.x, keep)), y=list(compress(points.y, keep)))


def _broken_line(line: Line, x: Window, y: Window, hidden: Counter[str]) -> Line:
    """A line may leave the limits and come back, but has no place at all where a log fails."""
    if "log" not in (x.scale, y.scale):
        return line
    fails = [
        NOT_POSITIVE in (x.reason_to_hide(a), y.reason_to_hide(b)) for a, b in zip(line.x, line.y)
    ]
    if any(fails):
        hidden["line"] += 1
    return line._replace(y=[math.nan if failed else b for b, failed in zip(line.y, fails)])


def _ordered_band(band: Band, x: Window) -> Band:
    rows = sorted(
        (a, *sorted(edges))
        for a, *edges in zip(band.x, band.lower, band.upper)
        if x.reason_to_hide(a) in ("", OUTSIDE)
    )
    xs, lower, upper = ([row[field] for row in rows] for field in range(3))
    return band._replace(x=xs, lower=lower, upper=upper)


def extremes(layers: Sequence[Layer], x: Window, y: Window) -> tuple[list[float], list[float]]:
    """Values that the two axes should cover, where their limits allow it."""
    xs: list[float] = []
    ys: list[float] = []
    for layer in layers:
        across, heights = _corners(layer)
        xs += x.ends(across)
        if x.is_limited:
            heights = [b for a, b in zip(across, heights) if x.reason_to_hide(a) != OUTSIDE]
        if y.scale == "log" and not _is_upright(layer) and not all(b > 0 for b in heights):
            # A curve on its way through zero would take the axis down with it.
            heights = [max((b for b in heights if b > 0), default=math.nan)]
        ys += y.ends(heights)
    return xs, ys


def _is_upright(layer: Layer) -> bool:
    return isinstance(layer, Line) and layer.style != "curve"


def _corners(layer: Layer) -> tuple[Sequence[float], Sequence[float]]:
    if isinstance(layer, Points) and layer.x:
        return (min(layer.x), max(layer.x)), (min(layer.y), max(layer.y))
    if isinstance(layer, Line):
        return layer.x, layer.y
    if isinstance(layer, Band):
        return [*layer.x, *layer.x], [*layer.lower, *layer.upper]
    if isinstance(layer, Label):
        return [layer.x], [layer.y]
    if isinstance(layer, Reference) and layer.slope is None:
        x = math.nan if layer.x is None else layer.x
        y = math.nan if layer.y is None else layer.y
        return [x], [y]
    return [], []


def report(reason: str, count: int) -> str:
    """What the legend says about hidden values.

    >>> report(OUTSIDE, 2)
    '2 points not shown: outside the limits'
    """
    if reason == "line":
        return f"part of a line not shown: {NOT_POSITIVE}"
    return f"{counted(count, 'point')} not shown: {reason}"
