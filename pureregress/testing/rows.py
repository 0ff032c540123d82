"""The data of a check is a tuple of rows, each with its predictors first and its y last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

Row = tuple[float, ...]
Rows = tuple[Row, ...]
Change = Callable[[list[float]], Iterable[float]]  # From one column to another.


def columns_of(rows: Rows) -> list[list[float]]:
    return [list(column) for column in zip(*rows)]


def from_columns(columns: Iterable[Iterable[float]]) -> Rows:
    return tuple(zip(*columns))


def y_of(rows: Rows) -> list[float]:
    return [row[-1] for row in rows]


def with_y(rows: Rows, y: Iterable[float]) -> Rows:
    return tuple((*row[:-1], value) for row, value in zip(rows, y))


def with_first_x(rows: Rows, x: Iterable[float]) -> Rows:
    return tuple((value, *row[1:]) for row, value in zip(rows, x))


def with_each_x(rows: Rows, change: Change) -> Rows:
    *predictors, y = columns_of(rows)
    return from_columns([*map(change, predictors), y])


def with_each_column(rows: Rows, change: Change) -> Rows:
    return from_columns(map(change, columns_of(rows)))


def rescaled(rows: Rows, x_unit: float, y_unit: float) -> Rows:
    *predictors, y = columns_of(rows)
    return from_columns([*(times(x, x_unit) for x in predictors), times(y, y_unit)])


def centered(column: Sequence[float]) -> list[float]:
    """Not `core.center`, which would round Fractions to floats."""
    middle = sum(column) / len(column)
    return [value - middle for value in column]


def times(column: Iterable[float], factor: float) -> list[float]:
    return [as_typed(value * factor) for value in column]


def plus(column: Iterable[float], offset: float) -> list[float]:
    return [as_typed(value + offset) for value in column]


def as_typed(value: float) -> float:
    """The number as a person would type it, so that an example is easy to read.

    >>> as_typed(0.1 + 0.2)
    0.3
    """
    return float(f"{value:.14g}")


def reach(column: Iterable[float]) -> float:
    """How far the values go from 0."""
    return max(map(abs, column))


def span(column: Sequence[float]) -> float:
    """How far the values go from each other."""
    return max(column) - min(column)


def remoteness(column: Sequence[float]) -> float:
    """1 for values on both sides of 0, and large for values that huddle far from it.

    >>> remoteness([-3, 3]), remoteness([2018, 2020])
    (1.0, 2020.0)
    """
    return 2 * reach(column) / span(column)
