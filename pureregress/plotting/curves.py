"""A model's curve along one predictor: solid over the data, and dashed beyond it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import Any, NamedTuple

from ..errors import RegressionError
from ..models.prediction import Prediction
from ..models.result import Result
from .layers import Band, Layer, Line

Estimate = tuple[float, float, float]  # ŷ, and the ends of its interval.
Trace = dict[float, Estimate]  # For each x.
NOWHERE = math.nan, math.nan, math.nan

# In heights of the data: how far a curve may stray before it counts as running away, where it is
# then cut off, and the largest jump that is drawn without a look at what lies between.
_RUNAWAY, _OVERSHOOT, _JUMP = 3, 0.15, 0.05
_MOST_HALVINGS = 16


class Estimator(NamedTuple):
    """A model with any level held `fixed`, and which band to draw around it."""

    result: Result
    fixed: dict[str, str]
    band: str | None = None
    level: float = 0.95
    weights: Any = None

    def at(self, name: str, xs: Sequence[Any]) -> list[Estimate]:
        prediction = Prediction(self.result, {name: xs, **self.fixed}, self.band, self.weights)
        if self.band:
            return prediction.intervals(self.level)
        return [(fit, fit, fit) for fit in prediction.values()]

    def along(self, name: str, xs: list[float]) -> Trace:
        """Estimates with gaps where there is none, as for log(x) at 0."""
        with suppress(RegressionError):
            return dict(zip(xs, self.at(name, xs)))
        trace = dict.fromkeys(xs, NOWHERE)
        for x in xs:
            with suppress(RegressionError):
                (trace[x],) = self.at(name, [x])
        return trace

    def shade(self, trace: Trace, group: int | None) -> list[Layer]:
        if not self.band:
            return []
        lower, upper = ([estimate[end] for estimate in trace.values()] for end in (1, 2))
        label = f"{100 * float(self.level):.10g}% {self.band} band"
        return [Band(list(trace), lower, upper, label, group)]


class Extent(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Extent:
        present = list(filterfalse(math.isnan, values))
        return cls(min(present), max(present))

    def widened(self, share: float) -> Extent:
        """With this share of its size more at each end. A single value has no size to go by."""
        margin = share * (self.high - self.low) or math.inf
        return Extent(self.low - margin, self.high + margin)

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    def nearest(self, value: float) -> float:
        return min(max(value, self.low), self.high) if self.excludes(value) else value


class Stretch(NamedTuple):
    xs: list[float]
    is_extrapolated: bool


def stretches(data: Extent, reach: Extent, is_log: bool, steps: int) -> list[Stretch]:
    """Where to work out a curve that runs over `reach`: before, within and after the data."""
    (low, high), (start, end) = data, reach
    found = []
    if start < min(low, end):
        found.append(Stretch(_between(start, min(low, end), is_log, steps), True))
    if max(low, start) <= min(high, end):
        found.append(Stretch(_between(max(low, start), min(high, end), is_log, steps), False))
    if max(high, start) < end:
        found.append(Stretch(_between(max(high, start), end, is_log, steps), True))
    return [stretch for stretch in found if stretch.xs]


def _between(low: float, high: float, is_log: bool, steps: int) -> list[float]:
    shares = [step / steps for step in range(1, steps)]
    xs = {low, high, *(low * (1 - share) + high * share for share in shares)}
    if low > 0 and (is_log or high > 20 * low):  # log(x) and 1/x bend most near zero.
        xs.update(low ** (1 - share) * high**share for share in shares)
    return sorted(x for x in xs if low <= x <= high and (x > 0 or not is_log))


def curve(
    estimator: Estimator, name: str, parts: list[Stretch], heights: Extent, style: Line
) -> list[Layer]:
    """The lines, labelled like `style`, and the band. `heights` must be in sight in any case."""
    traces = [estimator.along(name, part.xs) for part in parts]
    ends = [trace[part.xs[end]] for part, trace in zip(parts, traces) for end in (0, -1)]
    view = Extent.of([*heights, *(fit for fit, _, _ in ends)])
    band_view = Extent.of([*view, *(bound for estimate in ends for bound in estimate)])

    layers: list[Layer] = []
    whole: Trace = {}
    for part, trace in zip(parts, traces):
        trace = _cut_off(_refined(estimator, name, trace, view), view, band_view)
        line = style._replace(x=list(trace), y=[fit for fit, _, _ in trace.values()])
        if part.is_extrapolated:
            line = line._replace(label="extrapolated", note="", dashed=True)
        layers.append(line)
        whole.update(trace)
    if all(part.is_extrapolated for part in parts):
        layers.append(style)  # It draws nothing, but keeps the equation in the legend.
    return layers + estimator.shade(whole, style.group)


def _refined(estimator: Estimator, name: str, trace: Trace, view: Extent) -> Trace:
    """The trace with more places where it jumps, so that a pole shows as one."""
    jump, limits = _JUMP * (view.high - view.low) or math.inf, view.widened(_RUNAWAY)
    for _ in range(_MOST_HALVINGS):
        fits = [(x, fit) for x, (fit, _, _) in trace.items()]
        middles = [
            a / 2 + b / 2
            for (a, left), (b, right) in zip(fits, fits[1:])
            if abs(right - left) > jump and not (limits.excludes(left) and limits.excludes(right))
        ]
        if not middles:
            break
        trace = dict(sorted({**trace, **estimator.along(name, middles)}.items()))
    return trace


def _cut_off(trace: Trace, view: Extent, band_view: Extent) -> Trace:
    """A curve or a band that runs away is cut off, since the axis would follow it."""
    fit_limits = _limits([fit for fit, _, _ in trace.values()], view)
    band_limits = _limits([bound for estimate in trace.values() for bound in estimate], band_view)
    kept = dict.fromkeys(trace, NOWHERE)
    for x, (fit, lower, upper) in trace.items():
        if not fit_limits.excludes(fit):
            kept[x] = fit, band_limits.nearest(lower), band_limits.nearest(upper)
    return kept


def _limits(values: list[float], view: Extent) -> Extent:
    limits = view.widened(_RUNAWAY)
    return view.widened(_OVERSHOOT) if any(map(limits.excludes, values)) else limits
