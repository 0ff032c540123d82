"""The data that a function is tried on, from the everyday to the peculiar, and always the same.

Data drawn at random would almost never have a constant y, a thousand rows or a tiny x, and those
are where code goes wrong. So each such kind is made on purpose.
"""

from __future__ import annotations

from collections.abc import Iterator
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
    with_y,
    y_of,
)
from .tasks import FitTask, Task, has_answer

LENGTHS = (35, 110, 330, 1100, 3300, 10_100)
Y_UNITS = (1e-20, 1e-9, 1e-3, 1e3, 1e15, 1e-50)
# Those of x go by the degree. Much beyond them, honest solvers take a whole term for rounding.
X_UNITS = {1: (1e-5, 1e-3, 1e2, 1e4), 2: (1e-3, 1e-2, 1e2)}
_TINY_UNITS = {1: (1e-7, 1e-9, 1e-11, 1e-13, 1e-14), 2: (1e-5, 1e-6, 1e-7)}
_HUGE_UNITS = {1: 1e12, 2: 1e6}
_FAR_PLACES = ((2000, 1), (10**6, 1), (1_700_000_000, 60))  # Years, meter readings, timestamps.


def scattered(random: Random, length: int, width: int, decimals: int = 1) -> Rows:
    """Rows of numbers from −9 to 9 that have nothing to do with each other."""
    steps = 10**decimals

    def value() -> float:
        # Not a choice from a range: on a 32-bit Python, such as a browser's, it could be too long.
        return (int(random.random() * (18 * steps + 1)) - 9 * steps) / steps

    return from_columns([value() for _ in range(length)] for _ in range(width + 1))


def everyday(task: Task) -> Rows:
    """The first sample. It has nothing special about it, so no two slips agree on it."""
    width = task.widths[0]
    return scattered(Random(1), 2 * width + 5, width)


def short_samples(task: Task) -> Iterator[Rows]:
    random, first = Random(2), everyday(task)
    if isinstance(task, FitTask):
        kinds = [_special_fits(task, first), _other_units(task, first)]
    else:
        kinds = [_special_predictions(first)]
    for kind in [_rearranged(first), _of_each_size(task, random), _awkward(first), *kinds]:
        yield from (rows for rows in kind if has_answer(task, rows) and task.is_fair(rows))


def long_samples(task: Task) -> Iterator[Rows]:
    random = Random(3)
    return (scattered(random, length, task.widths[0]) for length in LENGTHS)


def far_samples(task: Task) -> Iterator[Rows]:
    """The hard level: x so far from 0 that sums of its raw powers lose their digits."""
    random = Random(4)
    for offset, step in _FAR_PLACES:
        for width in task.widths:
            for length in (7, 12, 30):
                rows = rescaled(scattered(random, length + 2 * width, width), step, step)
                yield moved(task, rows, offset)


def moved(task: Task, rows: Rows, offset: float) -> Rows:
    """The rows with x further along. Predictions move with what they predict."""
    change = with_each_x if isinstance(task, FitTask) else with_each_column
    return change(rows, lambda column: plus(column, offset))


def tiny_x_samples(task: Task) -> Iterator[Rows]:
    """Rows with an ever smaller x, down past the thresholds that people guard a division with."""
    x, *others = columns_of(everyday(task))
    rows = from_columns([plus(x, 20), *others])  # Around 0, a solver too could give a flat fit.
    return (rescaled(rows, unit, 1) for unit in _TINY_UNITS[task.degree])


def huge_x_sample(task: FitTask) -> Rows:
    """Beside a huge x, a solver may take the lower terms for rounding. So this y needs none."""
    rows = everyday(task)
    highest_term = (as_typed(task.terms(row[:-1])[-1]) for row in rows)
    return rescaled(with_y(rows, highest_term), _HUGE_UNITS[task.degree], 1)


def _rearranged(rows: Rows) -> Iterator[Rows]:
    """Nearly the same data again, which shows up code that remembers its last call."""
    yield rows
    yield with_y(rows, reversed(y_of(rows)))
    yield with_each_x(rows, reversed)
    yield tuple(sorted(rows))
    yield tuple(sorted(rows, reverse=True))
    yield with_each_column(rows, sorted)


def _of_each_size(task: Task, random: Random) -> Iterator[Rows]:
    for width in task.widths:
        fewest = width + task.degree
        # Some honest methods are very slow with many predictors, so those get few turns.
        lengths = range(fewest, 25) if width <= 2 else (fewest, fewest + 1, 3 * fewest)
        for length in lengths:
            yield scattered(random, length, width, decimals=0)
            yield scattered(random, length, width, decimals=random.choice([1, 2, 12]))


def _awkward(rows: Rows) -> Iterator[Rows]:
    """Repeats, zeros, outliers, data on one side of 0, and means of exactly 0."""
    x, *others = columns_of(rows)
    zeros, outlier = (0.0,) * len(rows[0]), (*rows[0][:-1], -999.0)
    yield rows + rows[:2]
    yield rows + with_y(rows[:2], [1.0, 2.0])
    yield (zeros, *rows, zeros)
    yield (*rows * 4, outlier)
    yield (*rows * 4, (99.0, *rows[0][1:]))
    yield with_each_column(rows, lambda column: plus(column, 10))
    yield with_each_column(rows, lambda column: plus(column, -10))
    yield with_each_column(rows, lambda column: [*column, *_negated(column)])
    for offset in (20, 200):
        yield from_columns([plus(x, offset), *others])
    for period in (2, 3, len(rows)):  # From an indicator to 0, 1, 2, 3, …
        yield from_columns([[float(i % period) for i in range(len(rows))], *others])
    mirrored = with_each_x(rows, _negated)
    yield with_each_column(rows + mirrored, lambda column: (float(round(v)) for v in column))


def _negated(column: list[float]) -> list[float]:
    return [0 - value for value in column]  # -value would make -0.0 of a 0.


def _special_fits(task: FitTask, rows: Rows) -> Iterator[Rows]:
    """Fits that are flat, perfect or nearly perfect, where a shortcut may divide by 0."""
    x, y = columns_of(rows)[0], y_of(rows)
    for level in (3.0, 0.0, -0.1):
        yield with_y(rows, [level] * len(rows))
    for line in (x, times(x, -2), plus(times(x, 3), 1)):
        yield with_y(rows, line)
        yield with_y(rows, (as_typed(value + miss / 10**4) for value, miss in zip(line, y)))
    yield with_y(rows, (as_typed(sum(task.terms(row[:-1]))) for row in rows))
    yield with_y(rows, plus(y, 5 * 10**6))


def _other_units(task: FitTask, rows: Rows) -> Iterator[Rows]:
    for x_unit in X_UNITS[task.degree]:
        yield rescaled(rows, x_unit, 1)
        yield rescaled(rows, x_unit, x_unit)
    for y_unit in Y_UNITS:
        yield rescaled(rows, 1, y_unit)
    x, *others = columns_of(rows)
    for unit in (1e-3, 1e2):  # One predictor in other units than the rest.
        yield from_columns([times(x, unit), *others])


def _special_predictions(rows: Rows) -> Iterator[Rows]:
    """Predictions from perfect to useless, in every unit."""
    measured, misses = columns_of(rows)
    for share in (0, 0.001, 0.1, 100):
        yield with_y(rows, (as_typed(m + share * miss) for m, miss in zip(measured, misses)))
    yield with_y(rows, plus(measured, 1))
    yield with_y(rows, times(measured, -1))
    yield with_y(rows, [0.0] * len(rows))
    yield ((1.0, 2.0), (3.0, 2.0))  # The mean, for which R² is 0.
    for unit in Y_UNITS:
        yield rescaled(rows, unit, unit)
