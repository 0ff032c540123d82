"""The way back from y to x, along a line or any curve that only rises or only falls.

The interval is that of a prediction at the x that was found, divided by the slope there.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral
from operator import gt, lt
from typing import Any

from ..core import Column
from ..document.wording import significant
from ..engine.conversion import complete_column, from_binary, is_single
from ..engine.exact import floats, ratios
from ..engine.matrix import ModelMatrix
from ..errors import RegressionError, warn
from ..formulas.expressions import is_condition
from ..formulas.frame import Frame
from ..formulas.syntax import names_in
from ..tables.dataset import Dataset
from ..tables.fields import DATE
from ..tables.python_data import ValueField
from .prediction import Prediction
from .result import Interval, Result

_GRID = 512  # Steps across the data.
_MOST_STEPS_OUT = 400
_LARGEST_JUMP = 1e-6  # Between neighbouring floats, as a share of the size of y.


def inverse_predict(
    result: Result, y: Any, level: float, weights: Any, replicates: int
) -> list[Interval]:
    if not (isinstance(replicates, Integral) and 1 <= replicates <= 10**9):
        raise RegressionError(f"replicates is a number of readings, 1 or more, not {replicates!r}.")
    way_out = "Use the usual errors, and describe the spread with weights."
    result.refuse_if_robust("The interval for a value that is read back", way_out)
    curve, measured = _Curve(result), complete_column([y] if is_single(y) else y, "y")
    x = curve.reaching(_on_the_scale_of_the_fit(result, measured))
    # y is in the table for the sake of weights such as 1/y^2.
    names = [curve.name, _measured_name(result)]
    table = Dataset(names, [ValueField.of_column(x), ValueField.of_column(measured)])
    prediction = Prediction(result, table, "prediction", weights)
    reaches = prediction.spread(prediction.reaches(level, replicates)[1], math.nan)
    slopes = curve.sure_slopes(x, result.inference.critical_t(level))
    prediction.announce()
    _warn_if_moving_away(curve, x, measured)
    if 0 in slopes:
        where = "" if curve.is_straight else f" at {curve.name} = {curve.shown(x[slopes.index(0)])}"
        warn(
            f"The slope{where} is not significant at the {100 * float(level):.10g}% level, so the "
            f"data puts no bounds on {curve.name}. Add points, or spread them more widely."
        )
    widths = [reach / abs(slope) if slope else math.inf for reach, slope in zip(reaches, slopes)]
    return [(center, center - width, center + width) for center, width in zip(floats(x), widths)]


def _warn_if_moving_away(curve: _Curve, x: Column, measured: Column) -> None:
    """Along time, an answer before the data means that the value is not still to come."""
    result = curve.result
    is_time = result.predictors[curve.name] == DATE or curve.name == "row"
    if not (is_time and curve.name in result.ranges):
        return
    first, last = result.ranges[curve.name]
    for row in (row for row in range(len(x)) if x[row] < first):
        start, end = curve.at([first, last])
        warn(
            f"The trend moves away from {significant(measured[row])}: it "
            f"{'rises' if end > start else 'falls'}, and had that value before the data began. "
            "At this rate it will never reach it."
        )


def _measured_name(result: Result) -> str:
    """The column that y is a value of; or none, where y is of an expression such as log(y)."""
    response = result.design.response
    return names_in(response)[0] if response.kind == "name" or result.curve else ""


def _on_the_scale_of_the_fit(result: Result, measured: Column) -> Column:
    if not result.undoes_log:
        return measured
    if min(measured.integers) <= 0:
        raise RegressionError(f"The {result.curve} curve stays above 0. Give a y above 0.")
    return from_binary(list(map(math.log, floats(measured))))


def _middles(below: list[float], above: list[float], rows: Sequence[int]) -> dict[int, float]:
    """For each of these rows that still has a float between its two ends, the one halfway."""
    middles = {row: below[row] / 2 + above[row] / 2 for row in rows}
    return {row: x for row, x in middles.items() if x not in (below[row], above[row])}


class _Curve:
    """The fit as a function of its one predictor."""

    def __init__(self, result: Result) -> None:
        design, solution = result.design, result.solution
        if len(design.predictor_names) != 1 or design.factors or not design.numeric_names:
            raise RegressionError(
                "Reading x back from y needs a straight line or a curve in one predictor, and "
                f"{design.formula} is neither. Fit y ~ x."
            )
        if solution.is_constant or not any(solution.b[1:]):
            raise RegressionError(
                "The fit is flat, so y says nothing about x. Check the calibration."
            )
        self.result, (self.name,) = result, design.predictor_names
        self._parts = [part for node in design.expressions.values() for part in node.walk()]
        self.is_straight = result.line is not None and result.line.name == self.name

    def shown(self, x: float | Fraction) -> str:
        return self.result.shown(self.name, [x])[0]

    def _matrix(self, x: Column) -> ModelMatrix:
        design = self.result.design
        return design.matrix(Frame({self.name: x}, range(len(x)), scalings=design.scalings))

    def at(self, xs: list[float]) -> list[float]:
        return floats(self.result.solution.fitted(self._matrix(from_binary(xs))))

    def reaching(self, y: Column) -> Column:
        """The x at which the fit is each y: for a line (y − b) / a, and else by bisection."""
        if self.is_straight and (line := self.result.line):
            return (y - line.intercept) * (1 / line.slope)
        targets = floats(y)
        xs, ys = self._rising_grid(min(targets), max(targets))
        steps = [bisect_left(ys, target) for target in targets]
        below, above = [xs[max(0, k - 1)] for k in steps], [xs[k] for k in steps]
        rows: Sequence[int] = range(len(targets))
        while middles := _middles(below, above, rows):
            rows = list(middles)
            for row, value in zip(rows, self.at(list(middles.values()))):
                if value <= targets[row]:
                    below[row] = middles[row]
                if value >= targets[row]:
                    above[row] = middles[row]
        self._refuse_jumps(below, above, max(abs(ys[0]), abs(ys[-1])))
        return from_binary(above)

    def _refuse_jumps(self, below: list[float], above: list[float], size: float) -> None:
        """A condition in the formula can make the curve pass a value without ever having it."""
        if not any(map(is_condition, self._parts)):
            return
        for x, before, after in zip(above, self.at(below), self.at(above)):
            if after - before > _LARGEST_JUMP * size:
                raise RegressionError(
                    f"The fit jumps from {significant(before)} to {significant(after)} at "
                    f"{self.name} = {self.shown(x)}, and has no value between. Give another y."
                )

    def _rising_grid(self, lowest: float, highest: float) -> tuple[list[float], list[float]]:
        """Points of the curve in the order of their y, far enough out to take in these two."""
        low, high = self.result.ranges[self.name]
        xs = sorted({low * (1 - k / _GRID) + high * (k / _GRID) for k in range(_GRID + 1)})
        ys = self.at(xs)
        if ys[0] > ys[-1]:
            xs, ys = xs[::-1], ys[::-1]
        if turn := next((k for k in range(1, len(xs)) if ys[k] < ys[k - 1]), 0):
            near = xs[turn - 1] if turn > 1 else xs[ys.index(min(ys))]
            raise RegressionError(
                f"The curve turns within the data, near {self.name} = {self.shown(near)}, so one "
                "y can have two answers. Fit only the rows on one side of that, with where."
            )
        down, up = self._onward(xs[1], xs[0], lowest), self._onward(xs[-2], xs[-1], highest)
        xs = [*reversed(down), *xs, *up]
        return xs, self.at(xs)

    def _onward(self, before: float, x: float, target: float) -> list[float]:
        """Steps beyond the data until the curve passes the target. They shrink where it ends."""
        step, points = x - before, list[float]()
        inner, y = self.at([before, x])
        is_beyond = gt if y > inner or (y == inner and target > y) else lt
        for _ in range(_MOST_STEPS_OUT):
            if not is_beyond(target, y):
                return points
            try:  # The step must not pass a turn, so the curve has to be still going on after it.
                there, after = self.at([x + step, x + step * 1.01])
            except (RegressionError, ArithmeticError, ValueError):
                there = after = y
            if is_beyond(there, y) and is_beyond(after, there):
                x, y, step = x + step, there, 2 * step
                points.append(x)
            else:
                step /= 2
        wanted, reached = map(significant, self.result.in_own_units([target, y]))
        raise RegressionError(
            f"The curve does not reach {wanted}: beyond the data it gets only as far as {reached}. "
            "Give a value within the range of the calibration."
        )

    def sure_slopes(self, x: Column, t: float) -> list[float]:
        """The slope at each x, or 0 where it is within t standard errors of 0."""
        if self.is_straight:
            return self._sure_slopes(Column([0]), Column([1]), t) * len(x)
        low, high = self.result.ranges[self.name]
        step = from_binary([min(high - low, abs(v) or math.inf) / 2**20 for v in floats(x)])
        return self._sure_slopes(x - step, x + step, t)

    def _sure_slopes(self, left: Column, right: Column, t: float) -> list[float]:
        solution, start, end = self.result.solution, self._matrix(left), self._matrix(right)
        rises = solution.fitted(end) - solution.fitted(start)
        slopes = ratios(rises, right - left)
        if not solution.df_residual:
            return slopes
        # The rise is the difference of two rows of X, times b. The ones cancel in it.
        changes = [end.column(k) - start.column(k) for k in range(1, solution.y)]
        first, *others = self.result.inference.covariance_rows()
        covariance = [first * 0, *(Column([0, *v.integers[1:]], v.denominator) for v in others)]
        margins = (
            rises**2 - ModelMatrix(changes, len(left)).quadratic(covariance) * Fraction(t) ** 2
        )
        return [slope if margin > 0 else 0.0 for slope, margin in zip(slopes, margins.integers)]
