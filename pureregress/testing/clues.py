"""When a function makes none of the usual slips, experiments on it show where to look.

Each experiment changes one thing about the data, and its clue is given only if that one thing
makes the difference between right and wrong.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable
from math import inf
from random import Random

from ..document.wording import counted
from .attempts import Candidate
from .rows import (
    Rows,
    columns_of,
    plus,
    reach,
    rescaled,
    span,
    times,
    unit_of,
    with_each_column,
    with_y,
    y_of,
)
from .samples import everyday, moved, scattered
from .tasks import TOLERANCE, FitTask, has_answer

_ROUGHLY = 0.01  # A miss below this share of the scale still has some digits right.


def clue(candidate: Candidate, example: Rows) -> str:
    """What the first experiment to show anything has shown."""
    experiments = [
        _rounded_results,
        _single_precision,
        _distance_from_zero,
        _constant_y,
        _nearly_constant_y,
        _units,
        _number_of_predictors,
        _repeats,
        _order_of_rows,
        _zeros_and_signs,
        _number_of_rows,
        _near_miss,
    ]
    findings = (experiment(candidate, example) for experiment in experiments)
    return next(filter(None, findings), "")


def _rounded_results(candidate: Candidate, example: Rows) -> str:
    first = everyday(candidate.task)
    # Two sizes of result tell a number of decimals from a number of significant digits.
    samples = [first, rescaled(first, 1, 0.0013)]
    results = [candidate.call(rows).numbers for rows in samples]
    answers = [candidate.task.answer(rows) for rows in samples]
    for got, right in zip(zip(*results), zip(*answers)):  # Such as the two slopes.
        if not any(got) or not set(got).isdisjoint(right):
            continue
        for digits in range(1, 14):
            for unit, style in (("decimal", "f"), ("significant digit", "g")):
                if got == tuple(float(f"{value:.{digits}{style}}") for value in right):
                    places = counted(digits, unit)
                    return f"A result is rounded to {places}. Round only when you print."
    return ""


def _single_precision(candidate: Candidate, example: Rows) -> str:
    attempt = candidate.judge(everyday(candidate.task))
    if attempt.miss < _ROUGHLY and list(array("f", attempt.numbers)) == attempt.numbers:
        return "The results are float32, which holds only 7 digits. Use float64."
    return ""


def _distance_from_zero(candidate: Candidate, example: Rows) -> str:
    if candidate.task.is_fair(example):
        return ""
    # Centered code loses a digit when x gains one. Raw sums lose two or more, but bit by bit.
    for offset in (10**power for power in range(2, 10)):
        miss = _miss(candidate, moved(candidate.task, everyday(candidate.task), offset))
        if 100 * offset * sys.float_info.epsilon < miss < _ROUGHLY:
            return "It is right near 0, so rounding is the cause. Center the data before summing."
    return (
        "It is right near 0, and fails all at once when the data is far from it. Look for a limit "
        "or a threshold, in your code or in a solver that it calls."
    )


def _constant_y(candidate: Candidate, example: Rows) -> str:
    def varied(rows: Rows) -> Rows:
        return with_y(rows, (row[-1] + i**3 for i, row in enumerate(rows)))

    is_fit = isinstance(candidate.task, FitTask)
    if is_fit and not span(y_of(example)) and _cures(varied, candidate, example):
        return "Here y is constant. That has a fit like any other: a flat one, at the height of y."
    return ""


def _nearly_constant_y(candidate: Candidate, example: Rows) -> str:
    def lowered(rows: Rows) -> Rows:
        y = y_of(rows)
        return with_y(rows, plus(y, -y[0]))

    y, is_fit = y_of(example), isinstance(candidate.task, FitTask)
    if is_fit and 0 < span(y) < reach(y) / 10**4 and _cures(lowered, candidate, example):
        return (
            "Here y varies by only a small share of its size. Look for a test such as allclose "
            "that takes it for constant."
        )
    return ""


def _units(candidate: Candidate, example: Rows) -> str:
    def near_one(rows: Rows) -> Rows:
        return with_each_column(rows, lambda column: times(column, 1 / unit_of(column)))

    def enlarged(rows: Rows) -> Rows:
        return with_each_column(rows, lambda column: times(column, 10**6))

    change = near_one
    if _fails(candidate, rescaled(everyday(candidate.task), 0.01, 0.01)):
        change = enlarged  # Its guard is so large that numbers near 1 feel it too.
    elif all(0.01 < unit_of(column) < 100 for column in columns_of(example)):
        return ""
    if _cures(change, candidate, example):
        return (
            "It is right for the same data in other units. Look for a fixed threshold or guard, "
            "such as + 1e-9 or < 1e-6, or for rounding along the way. Data comes in any size."
        )
    return ""


def _repeats(candidate: Candidate, example: Rows) -> str:
    rows = everyday(candidate.task)
    new = tuple(plus(rows[0], 0.25))
    same_x, same_y = (*rows[0][:-1], new[-1]), (*new[:-1], rows[0][-1])
    with_new, with_same_x, with_same_y = (
        _fails(candidate, (*rows[:3], row, *rows[3:])) for row in (new, same_x, same_y)
    )
    if (with_same_x or with_same_y) and not with_new:
        return "It goes wrong when a value comes twice. Every row must count, each on its own."
    return ""


def _order_of_rows(candidate: Candidate, example: Rows) -> str:
    backwards = tuple(sorted(everyday(candidate.task), reverse=True))
    if _fails(candidate, backwards) and _cures(lambda r: tuple(sorted(r)), candidate, example):
        return "It is right when these rows are sorted. Their order should not matter."
    return ""


def _number_of_rows(candidate: Candidate, example: Rows) -> str:
    length, width = len(example), len(example[0]) - 1
    as_many, fewer, more = (
        _fails(candidate, scattered(Random(0), rows, width, decimals=3))
        for rows in (length, length - 1, length + 1)
    )
    if as_many and not fewer:
        return f"It is right for {length - 1:,} rows, but not for {length:,}."
    if as_many and not more:
        return f"It is right for {length + 1:,} rows, but {length:,} rows have a fit too."
    return ""


def _number_of_predictors(candidate: Candidate, example: Rows) -> str:
    usual, width = candidate.task.widths[0], len(example[0]) - 1
    if width != usual:
        return f"It is right for {usual} predictors, but not for {width}."
    return ""


def _zeros_and_signs(candidate: Candidate, example: Rows) -> str:
    def positive(rows: Rows) -> Rows:
        return with_each_column(rows, lambda column: plus(column, 1 + reach(column)))

    if min(map(min, example)) <= 0 and _cures(positive, candidate, example):
        return "It is right when the data is moved above 0. Look at zeros and negative numbers."
    return ""


def _near_miss(candidate: Candidate, example: Rows) -> str:
    if TOLERANCE / 100 < _miss(candidate, everyday(candidate.task)) < _ROUGHLY / 10:
        return "It is close. Look for rounding along the way, or a search that stops too soon."
    return ""


def _cures(change: Callable[[Rows], Rows], candidate: Candidate, example: Rows) -> bool:
    """Simple data can come out right by luck, so the change must work on everyday data too."""
    changed = [change(example), change(everyday(candidate.task))]
    return not any(_fails(candidate, rows) for rows in changed)


def _fails(candidate: Candidate, rows: Rows) -> bool:
    return _miss(candidate, rows) > TOLERANCE


def _miss(candidate: Candidate, rows: Rows) -> float:
    return candidate.judge(rows).miss if has_answer(candidate.task, rows) else inf
