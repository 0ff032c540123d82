"""The data that a function is tried on, from the everyday to the peculiar, and always the same.

Data drawn at random would almost never have a constant y, a thousand rows or a tiny x, and those
are where code goes wrong. So each such kind is made on purpose.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from random import Random

from .rows import (
    Rows,
    as_typed,
    columns_of,
    from_columns,
    plus,
    rescaled,
    times,
    with_each_column,
    with_each_x,
    with_first_x,
    with_y,
    y_of,
)
from .tasks import FitTask, Task

Kinds = dict[str, Iterable[Rows]]  # Samples, under the words that describe them to the user.

EVERYDAY, FEW_ROWS, MANY_ROWS = "everyday numbers", "a few rows", "many rows"
TINY_X = "a tiny x"

Y_UNITS = (1e-20, 1e-9, 1e-3, 1e3, 1e15, 1e-50)
# Those of x go by the degree. Much beyond them, honest solvers take a whole term for rounding.
X_UNITS = {1: (1e-5, 1e-3, 1e2, 1e4), 2: (1e-3, 1e-2, 1e2)}
_TINY_UNITS = {1: (1e-7, 1e-9, 1e-11, 1e-13, 1e-14), 2: (1e-5, 1e-6, 1e-7)}
_HUGE_UNITS = {1: 1e12, 2: 1e6}
_LENGTHS = (35, 110, 330, 1100, 3300, 10_100)
_FAR_PLACES = ((2000, 1), (10**6, 1), (1_700_000_000, 60))  # Years, meter readings, timestamps.


def scattered(random: Random, length: int, width: int, decimals: int = 1) -> Rows:
    """Rows of numbers from −9 to 9 that have nothing to do with each other."""
    steps: int = 10**decimals

    def value() -> float:
        # Not a choice from a range: on a 32-bit Python, such as a browser's, it could be too long.
        return (int(random.random() * (18 * steps + 1)) - 9 * steps) / steps

    return from_columns([value() for _ in range(length)] for _ in range(width + 1))


def first_sample(task: Task) -> Rows:
    """It has nothing special about it, so no two slips agree on it."""
    width = task.widths[0]
    return scattered(Random(1), 2 * width + 5, width)


def everyday(task: Task) -> Kinds:
    """Small numbers on both sides of 0, which even a search with a fixed step can fit."""
    rows, random = first_sample(task), Random(5)
    x, y = columns_of(rows)[0], y_of(rows)
    longer = [scattered(random, 12 + 3 * width, width, decimals=3) for width in task.widths]
    whole = with_each_column(rows, lambda column: [float(round(value)) for value in column])
    whole_x = with_each_x(whole, lambda column: map(int, column))
    return {
        EVERYDAY: [
            rows,
            with_y(rows, reversed(y)),  # Nearly the same again, for code that remembers a call.
            with_each_x(rows, reversed),
            with_y(rows, (as_typed(u + v / 10) for u, v in zip(x, y))),
            longer[0],
        ],
        "other numbers of predictors (predictors= fixes their number)": longer[1:],
        "sorted rows": [tuple(sorted(rows)), tuple(sorted(rows, reverse=True))],
        "repeated values": [
            rows + rows[:2],
            rows + with_y(rows[:2], [1.5, 2.5]),
            rows + with_first_x(rows[:2], [1.5, 2.5]),
        ],
        "zeros": [with_y(rows, [0.0, *y[1:]]), with_first_x(rows, [0.0, *x[1:]])],
        "whole numbers": [whole],
        "whole numbers of type int": [
            with_y(whole_x, map(int, y_of(whole))),
            with_y(whole_x, y),
            with_y(rows, map(int, y_of(whole))),
        ],
    }


def peculiar(task: Task) -> Kinds:
    """Data that every correct formula gets right, and that a guard or a shortcut may not."""
    rows, random = first_sample(task), Random(3)
    x, zeros = columns_of(rows)[0], (0.0,) * len(rows[0])
    mirrored = rows + with_each_x(rows, _negated)
    kinds: Kinds = {
        FEW_ROWS: _of_each_size(task),
        "rows of zeros": [(zeros, *rows, zeros)],
        "an outlier": [(*rows * 4, (*rows[0][:-1], -999.0)), (*rows * 4, (99.0, *rows[0][1:]))],
        "data on one side of 0": [
            with_each_column(rows, lambda column: plus(column, 10)),
            with_each_column(rows, lambda column: plus(column, -10)),
            *(with_first_x(rows, plus(x, offset)) for offset in (20, 200)),
        ],
        "a mean of exactly 0": [
            with_each_column(rows, lambda column: [*column, *_negated(column)]),
            with_each_column(mirrored, lambda column: [float(round(value)) for value in column]),
        ],
        "data in a pattern": [  # From an indicator to 0, 1, 2, 3, …
            *(with_first_x(rows, (float(i % k) for i in range(len(x)))) for k in (2, 3, len(x))),
            with_each_column(rows, sorted),
        ],
        **(_special_fits(task, rows) if isinstance(task, FitTask) else _special_predictions(rows)),
    }
    for kind, samples in kinds.items():
        kinds[kind] = (rows for rows in samples if task.has_answer(rows) and task.is_fair(rows))
    kinds[MANY_ROWS] = (scattered(random, length, task.widths[0]) for length in _LENGTHS)
    return kinds


def extreme(task: FitTask) -> Kinds:
    """A huge x, and an ever smaller one, down past the thresholds that people guard with."""
    rows = first_sample(task)
    # Beside a huge x, a solver may take the lower terms for rounding. So this y needs none.
    highest_term = with_y(rows, (as_typed(task.terms(row[:-1])[-1]) for row in rows))
    # Around 0, a solver too could give a flat fit, as a guard does.
    aside = with_first_x(rows, plus(columns_of(rows)[0], 20))
    return {
        "a huge x": [rescaled(highest_term, _HUGE_UNITS[task.degree], 1)],
        TINY_X: [rescaled(aside, unit, 1) for unit in _TINY_UNITS[task.degree]],
    }


def far(task: Task) -> Iterator[Rows]:
    """The hard level: x so far from 0 that sums of its raw powers lose their digits."""
    random = Random(4)
    # Predictions move with what they predict.
    change = with_each_x if isinstance(task, FitTask) else with_each_column
    for offset, step in _FAR_PLACES:
        for width in task.widths:
            for length in (7, 12, 30):
                rows = rescaled(scattered(random, length + 2 * width, width), step, step)
                yield change(rows, partial(plus, offset=offset))


def _of_each_size(task: Task) -> Iterator[Rows]:
    random = Random(2)
    for width in task.widths:
        fewest = width + task.degree
        # Some honest methods are very slow with many predictors, so those get few turns.
        lengths = range(fewest, 25) if width <= 2 else (fewest, fewest + 1, 3 * fewest)
        for length in lengths:
            yield scattered(random, length, width, decimals=0)
            yield scattered(random, length, width, decimals=random.choice([1, 2, 12]))


def _negated(column: list[float]) -> list[float]:
    return [0 - value for value in column]  # -value would make -0.0 of a 0.


def _special_fits(task: FitTask, rows: Rows) -> Kinds:
    x, y = columns_of(rows)[0], y_of(rows)
    lines = [x, times(x, -2), plus(times(x, 3), 1)]
    curve = [as_typed(sum(task.terms(row[:-1]))) for row in rows]
    near_lines = [[as_typed(value + v / 10**4) for value, v in zip(line, y)] for line in lines]
    return {
        "a constant y": [with_y(rows, [level] * len(rows)) for level in (3.0, 0.0, -0.1)],
        "a nearly constant y": [with_y(rows, plus(y, 5 * 10**6))],
        "a perfect fit": [with_y(rows, values) for values in [*lines, curve]],
        "a nearly perfect fit": [with_y(rows, values) for values in near_lines],
        "x in small or large units": [
            *(rescaled(rows, unit, 1) for unit in X_UNITS[task.degree]),
            *(rescaled(rows, unit, unit) for unit in X_UNITS[task.degree]),
            *(with_first_x(rows, times(x, unit)) for unit in (1e-3, 1e2)),
        ],
        "y in small or large units": [rescaled(rows, 1, unit) for unit in Y_UNITS],
    }


def _special_predictions(rows: Rows) -> Kinds:
    measured, misses = columns_of(rows)
    predictions = [
        *([as_typed(m + k * miss) for m, miss in zip(measured, misses)] for k in (0, 0.001, 100)),
        plus(measured, 1),
        times(measured, -1),
        [0.0] * len(rows),
    ]
    return {
        "predictions from perfect to useless": [with_y(rows, values) for values in predictions],
        "the mean as the prediction": [((1.0, 2.0), (3.0, 2.0))],
        "small or large units": [rescaled(rows, unit, unit) for unit in Y_UNITS],
    }
