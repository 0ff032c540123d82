"""The core's functions as the package offers them.

They take any kind of list, say where a bad value is, and know a constant through its rounding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import nan
from typing import TypeVar

from .. import core
from ..core import Column, Equations
from ..errors import BeyondFloats, RegressionError, warn
from .conversion import Numbers, as_list, checked_degree, complete_column, paired_columns
from .exact import floats, possible_rounding, to_float
from .rank import LAST_DIGITS, is_constant, varies_in_last_digits

Answer = TypeVar("Answer")


def mean(values: Numbers) -> float:
    """The average, x̄ = Σx / n.

    >>> mean([0.1, 0.2, 0.3])
    0.2
    """
    return _ask(core.mean, complete_column(values, "values"))


def center(values: Numbers) -> list[float]:
    """Each value's distance from the mean, x − x̄.

    >>> center([2, 3.9, 6.1])
    [-2.0, -0.1, 2.1]
    """
    return floats(complete_column(values, "values").centered())


def slope(x: Numbers, y: Numbers) -> float:
    """How much y changes, on the best line, when x grows by one.

    >>> slope([1, 2, 3], [2, 3.9, 6.1])
    2.05
    """
    return _ask(core.slope, *_points_of_a_line(x, y))


def intercept(x: Numbers, y: Numbers) -> float:
    """The height of the best line at x = 0.

    >>> intercept([1, 2, 3], [2, 3.9, 6.1])
    -0.1
    """
    return _ask(core.intercept, *_points_of_a_line(x, y))


def _points_of_a_line(x: Numbers, y: Numbers) -> tuple[Column, Column]:
    xs, ys = paired_columns(x, y)
    if _is_constant(xs, "x"):
        raise RegressionError(
            f"x is constant{' up to rounding' if len(set(xs.integers)) > 1 else ''}, so there is "
            "no slope. Give at least two rows with different values of x."
        )
    return xs, ys


def covariance(x: Numbers, y: Numbers) -> float:
    """How x and y vary together, in the units of both.

    With both variables centered, cov(x, y) = Σxy / (n − 1). The slope is cov(x, y) / cov(x, x).

    >>> covariance([1, 2, 3], [2, 3.9, 6.1])
    2.05
    """
    xs, ys = paired_columns(x, y)
    if len(xs) < 2:
        raise RegressionError("One row has no covariance. Give at least two.")
    return to_float(xs.centered().dot(ys.centered()) / (len(xs) - 1))


def correlation(x: Numbers, y: Numbers) -> float:
    """How closely the points follow a line, from −1 to 1.

    >>> correlation([1, 2, 3], [3, 1, 2])
    -0.5
    """
    xs, ys = paired_columns(x, y)
    for name, column in [("x", xs), ("y", ys)]:
        if _is_constant(column, name):
            return _undefined("The correlation", name)
    return core.correlation(xs, ys)


def r_squared(measured: Numbers, predicted: Numbers) -> float:
    """The share of the variation in the measurements that the predictions account for.

    >>> r_squared([1, 2, 3], [1.1, 1.8, 3.1])
    0.97
    """
    m, p = paired_columns(measured, predicted, "measured predicted")
    if _is_constant(m, "measured"):
        return _undefined("R²", "measured")
    return _ask(core.r_squared, m, p)


def describe(values: Numbers) -> dict[str, float]:
    """The count, the mean, the standard deviation and the quartiles.

    >>> describe([1, 2, 3])["25%"]
    1.5
    """
    return describe_column(complete_column(values, "values"))


def describe_column(x: Column) -> dict[str, float]:
    return _ask(core.describe, x)


def normal_equations(x: Numbers, y: Numbers, degree: int = 1) -> Equations:
    """XᵀX and Xᵀy for the polynomial y = a + b·x + c·x² + …

    >>> matrix, rhs = normal_equations([1, 2, 3], [2, 3.9, 6.1])
    >>> for row, total in zip(matrix, rhs):
    ...     print(*row, "|", total)
    3 6 | 12
    6 14 | 281/10
    """
    xs, ys = paired_columns(x, y)
    return core.normal_equations(xs, ys, checked_degree(degree))


def solve(matrix: Iterable[Numbers], rhs: Numbers) -> list[Fraction]:
    """The exact b for which matrix·b = rhs.

    >>> solve([[3, 6], [6, 14]], [12, 28.1])
    [Fraction(-1, 10), Fraction(41, 20)]
    """
    totals = complete_column(rhs, "rhs")
    rows = [complete_column(row, "matrix") for row in as_list(matrix, "matrix")]
    return _ask(core.solve, rows, totals)


def _ask(function: Callable[..., Answer], *columns: object) -> Answer:
    """The core's answer, or its refusal as one of the package's errors."""
    try:
        return function(*columns)
    except ValueError as error:
        raise RegressionError(str(error)) from None
    except OverflowError:
        raise BeyondFloats(
            "A result is beyond the range of a float. Rescale the data, for instance by changing "
            "its units."
        ) from None


def _is_constant(x: Column, name: str) -> bool:
    """Whether the spread, Σ(x − x̄)², is no more than rounding. One not far above it is named."""
    squares, rounding = x.dot(x), possible_rounding(x)
    spread = squares - len(x) * x.mean() ** 2
    if is_constant(spread, squares, rounding):
        return True
    if varies_in_last_digits(spread / squares, rounding, x):
        warn(LAST_DIGITS.format(name=name))
    return False


def _undefined(statistic: str, constant: str) -> float:
    warn(f"{statistic} is undefined, because {constant} is constant.")
    return nan
