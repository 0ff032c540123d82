"""Hypothesis strategies, for properties of your own. Each draws the arguments of one check.

With `hard`, x may lie far from 0, where sums of raw powers lose their digits. With `any_size`,
the data may have hundreds of rows, and be in tiny or huge units.
"""

from __future__ import annotations

from functools import cache
from random import Random

from hypothesis import strategies as st

from .rows import Rows, columns_of, from_columns, plus, rescaled, with_each_x
from .samples import X_UNITS, Y_UNITS, scattered
from .tasks import MultipleTask

TwoLists = tuple[list[float], list[float]]

_OFFSETS = (0, 2000, 10**6, 1_700_000_000)  # Years, meter readings and timestamps.


def values() -> st.SearchStrategy[float]:
    """Numbers as people type them: one decimal, from −100 to 100."""
    return st.one_of(st.integers(-9, 9).map(float), st.integers(-1000, 1000).map(lambda n: n / 10))


@st.composite
def points(
    draw: st.DrawFn, degree: int = 1, hard: bool = False, any_size: bool = False
) -> TwoLists:
    """Lists x and y that determine a polynomial of this degree, with y not constant."""
    places, distinct = _places(max(5, degree)), max(2, degree + 1)
    x = draw(st.lists(places, min_size=distinct, max_size=distinct, unique=True))
    x += draw(st.lists(places, max_size=15))
    rows = from_columns([x, draw(_varied(len(x)))])
    x, y = columns_of(draw(_stretched(rows, degree, hard, any_size)))
    return x, y


@st.composite
def tables(
    draw: st.DrawFn, predictors: int | None = None, hard: bool = False, any_size: bool = False
) -> tuple[list[list[float]], list[float]]:
    """Rows of predictors that determine a multiple regression, and a y that is not constant."""
    task = MultipleTask(predictors)
    width = draw(st.sampled_from(task.widths))
    any_row = st.lists(_places(5), min_size=width, max_size=width)
    # One row, and a step from it along each predictor, leave no predictor to follow from others.
    start, steps = draw(any_row), st.sampled_from([1, -1, 2, -3, 5])
    x = [start, *([*start[:k], start[k] + draw(steps), *start[k + 1 :]] for k in range(width))]
    x = draw(st.permutations(x + draw(st.lists(any_row, max_size=10))))
    rows = task.rows_from(x, draw(_varied(len(x))))
    x, y = task.arguments(draw(_stretched(rows, 1, hard, any_size)))
    return x, y


@st.composite
def predictions(draw: st.DrawFn, hard: bool = False, any_size: bool = False) -> TwoLists:
    """Lists of measured values, not all the same, and of predictions for them."""
    measured, misses = draw(points(1, hard))
    rows = from_columns([measured, [m + round(miss * 2) / 2 for m, miss in zip(measured, misses)]])
    if any_size:
        unit = draw(st.sampled_from([1, *Y_UNITS]))
        rows = rescaled(rows * draw(st.integers(1, 30)), unit, unit)
    measured, predicted = columns_of(rows)
    return measured, predicted


@cache  # Making a strategy takes longer than drawing from it.
def _places(reach: int) -> st.SearchStrategy[float]:
    halves = st.integers(-2 * reach, 2 * reach).map(lambda n: n / 2)
    return st.integers(-reach, reach).map(float) | halves


@cache
def _varied(length: int) -> st.SearchStrategy[list[float]]:
    return st.lists(values(), min_size=length, max_size=length).filter(lambda y: len(set(y)) > 1)


@st.composite
def _stretched(draw: st.DrawFn, rows: Rows, degree: int, hard: bool, any_size: bool) -> Rows:
    if any_size:
        # From a seed, because Hypothesis is slow to draw hundreds of values one by one.
        random = Random(draw(st.integers(0, 1000)))
        rows += scattered(random, draw(st.integers(0, 300)), len(rows[0]) - 1)
    if hard:
        offset = draw(st.sampled_from(_OFFSETS))
        rows = with_each_x(rows, lambda x: plus(x, offset))
    if any_size:
        x_unit = draw(st.sampled_from([1, *X_UNITS.get(degree, ())]))
        rows = rescaled(rows, x_unit, draw(st.sampled_from([1, *Y_UNITS])))
    return rows
