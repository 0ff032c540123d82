"""New rows that the data says little about, or nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt

from ..core import Column
from ..document.wording import counted, listed, significant
from ..engine.exact import DOUBLE, PARTS, floats, without
from ..errors import RegressionError
from ..formulas.frame import Frame
from ..formulas.rounding import rounded_variables
from .aliasing import alias_of, looseness
from .result import Result


def extrapolations(result: Result, new: Frame, leverages: Sequence[float] = ()) -> list[str]:
    """A sentence for each way in which the rows leave the data. Their `leverages` may be known."""
    messages, outside = [], set()
    for name, (least, most) in new.ranges(result.ranges).items() if new.size else ():
        low, high = result.ranges[name]
        if least < low or most > high:
            values = floats(new.numbers[name])
            rows = [row for row, value in enumerate(values) if not low <= value <= high]
            shown = result.shown(name, [values[rows[0]], low, high])
            messages.append(
                f"{name} = {shown[0]}{_and_more(rows, 'value')} is outside the range of the data, "
                f"{shown[1]} to {shown[2]}. That is extrapolation: the prediction is not to be "
                "trusted."
            )
            outside.update(rows)
    if len(result.predictors) > 1 and result.has_rows and len(outside) < new.size:
        inside = without(outside, new.size)
        known = [leverages[row] for row in inside] if leverages else []
        messages += _hidden(result, new.take(inside) if outside else new, known)
    return messages


def _hidden(result: Result, new: Frame, known: list[float]) -> Iterator[str]:
    """A point can be within every range and yet far from every row. Its leverage shows that."""

    def leverages(frame: Frame) -> Iterator[list[float]]:
        for rows in frame.blocks("Measuring leverage"):
            yield floats(result.solution.variance_factors(result.design.matrix(rows)))

    own = known or [h for block in leverages(new) for h in block]
    farthest, reach = max(own), 0.0
    for block in leverages(result.frame):
        reach = max(reach, *block)
        if reach >= farthest:  # For most points the first few rows settle it.
            return
    rows = [row for row, h in enumerate(own) if h > reach]
    yield (
        f"The point with {point_named(result, new, rows[0])}{_and_more(rows, 'point')} is far from "
        "all the data: its values occur, but not together, and its leverage is "
        f"{significant(own[rows[0]] / reach, 3)} times that of any fitted row. That is hidden "
        "extrapolation: the prediction is not to be trusted."
    )


def _and_more(rows: Sequence[int], noun: str) -> str:
    return f" (and {counted(len(rows) - 1, f'more {noun}')})" if len(rows) > 1 else ""


def point_named(result: Result, frame: Frame, row: int) -> str:
    """area = 40 and district = west"""
    values = [
        f"{name} = {frame.labels[name][row]}"
        if name in frame.labels
        else f"{name} = {result.shown(name, [frame.numbers[name][row]])[0]}"
        for name in result.predictors
    ]
    return listed(values)


def refuse_inestimable(result: Result, rows: Frame) -> None:
    """A left-out column was tied to others in the data, and a new row must keep that tie."""
    design, solution = result.design, result.solution
    if not solution.left_out:
        return
    x = design.plain_matrix(rows)
    # A new value may be a computed float, even where the data had only whole numbers.
    rounding = {name: max(DOUBLE, parts) for name, parts in result.record.rounding.items()}
    variables, _ = rounded_variables(design, rounding)
    for k in solution.left_out:
        tie = alias_of(design, solution, k)
        gaps = x.times(Column.of(tie))
        # Allow for the looseness of the tie in the data, and for rounding in the new row.
        mean_square = looseness(design, solution, k) / solution.sums.product(0, 0)
        allowed = [_slack(mean_square, gaps.denominator)] * rows.size
        if max(map(abs, gaps.integers)) <= allowed[0]:
            continue
        for parts, powers in variables:
            shifts = x.times(Column.of([c * powers.get(j, 0) for j, c in enumerate(tie)]))
            above, below = 100 * parts * gaps.denominator, PARTS * shifts.denominator
            allowed = [a + abs(s) * above // below for a, s in zip(allowed, shifts.integers)]
        for row, (gap, limit) in enumerate(zip(gaps.integers, allowed)):
            if abs(gap) > limit:
                raise RegressionError(
                    f"{rows.place(row)}: the data cannot estimate this combination of values, as "
                    f"it needs the coefficient of {design.names[k]}, which was left out. Add rows "
                    "like it to the data, or drop that term from the formula."
                )


def _slack(mean_square: Fraction, denominator: int) -> int:
    """A thousand times the typical gap, as a numerator."""
    return isqrt(int(10**6 * mean_square * denominator**2))
