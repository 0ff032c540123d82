"""The second lesson: any least-squares fit is the solution of XᵀX·b = Xᵀy.

X has a column for each coefficient: 1, x and x² for a quadratic. In floats this is the least
accurate way to fit, because XᵀX squares whatever is delicate about the data. In integers nothing
is ever lost, so every model in the package is made by `cross_products` and `sweep`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral
from operator import mul

from .arithmetic.conversion import Numbers, as_list, complete_column, paired_columns
from .arithmetic.exact import dot
from .errors import RegressionError
from .limits import MAX_POWER

Matrix = list[list[int]]


def normal_equations(
    x: Numbers, y: Numbers, degree: int = 1
) -> tuple[list[list[Fraction]], list[Fraction]]:
    """XᵀX and Xᵀy for the polynomial y = a + b·x + c·x² + …

    The entry in row i and column j is Σxⁱxʲ, and the right-hand side is Σxⁱy.

    >>> matrix, rhs = normal_equations([1, 2, 3], [2, 3.9, 6.1])
    >>> for row, total in zip(matrix, rhs):
    ...     print(*row, "|", total)
    3 6 | 12
    6 14 | 281/10
    """
    xs, ys = paired_columns(x, y)
    columns = [xs**power for power in range(1, checked_degree(degree) + 1)] + [ys]
    sums = cross_products([column.integers for column in columns])
    scales = [1] + [column.denominator for column in columns]
    rows = [
        [Fraction(total, scales[i] * scales[j]) for j, total in enumerate(row)]
        for i, row in enumerate(sums[:-1])
    ]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def cross_products(
    columns: Sequence[Sequence[int]], weights: Sequence[int] | None = None
) -> Matrix:
    """Σw·u·v for every pair u, v among a column of ones and the given columns.

    With y as the last column, this one table holds XᵀX, Xᵀy and yᵀy.

    >>> cross_products([[1, 2, 3], [2, 4, 7]])
    [[3, 6, 13], [6, 14, 31], [13, 31, 69]]
    """
    weighted = [list(map(mul, weights, u)) for u in columns] if weights else columns
    table = [[sum(weights) if weights else len(columns[0]), *map(sum, weighted)]]
    for i, u in enumerate(weighted):
        known = [row[i + 1] for row in table]  # Σuv = Σvu, so half the table is a mirror image.
        table.append(known + [dot(u, v) for v in columns[i:]])
    return table


def solve(matrix: Iterable[Numbers], rhs: Numbers) -> list[Fraction]:
    """The exact b for which matrix·b = rhs.

    >>> solve([[3, 6], [6, 14]], [12, 28.1])
    [Fraction(-1, 10), Fraction(41, 20)]
    """
    rows, divisor = _in_integers(matrix, rhs), 1
    for k in range(len(rows)):
        usable = next((i for i in range(k, len(rows)) if rows[i][k]), None)
        if usable is None:
            raise RegressionError(
                f"The matrix is singular: column {k} (from 0) follows from those before it, so "
                "there is no single solution. Lower the degree, or add points at other x."
            )
        rows[k], rows[usable] = rows[usable], rows[k]
        divisor = sweep(rows, k, divisor)
    return [Fraction(row[-1], divisor) for row in rows]


def sweep(rows: Matrix, k: int, divisor: int) -> int:
    """Eliminate unknown k from every other equation, in place, and return the new divisor.

    This is Gauss–Jordan elimination, with every entry standing for entry / divisor. Each new
    entry is a determinant of the original integers, so the division leaves no remainder (Bareiss).

    Column k would be all zeros afterwards. It is put to better use: once every unknown is swept,
    the left-hand side is minus the inverse of the matrix, which gives the standard errors.

    >>> rows = [[3, 6, 13], [6, 14, 31]]
    >>> divisor = sweep(rows, 1, sweep(rows, 0, 1))
    >>> rows, divisor
    ([[-14, 6, -4], [6, -3, 15]], 6)
    """
    equation = rows[k]
    pivot = equation[k]
    for i, row in enumerate(rows):
        if i != k:
            factor = row[k]
            rows[i] = [(pivot * a - factor * b) // divisor for a, b in zip(row, equation)]
            rows[i][k] = factor
    equation[k] = -divisor
    return pivot


def checked_degree(degree: int) -> int:
    """The degree of a polynomial, if it is one that can be fitted."""
    if not (isinstance(degree, (int, Integral)) and 0 <= degree <= MAX_POWER):
        raise RegressionError(
            f"The degree must be a whole number from 0 to {MAX_POWER}, not {degree!r}."
        )
    return int(degree)


def _in_integers(matrix: Iterable[Numbers], rhs: Numbers) -> Matrix:
    """The equations with their right-hand sides, each multiplied through by its denominator."""
    totals = complete_column(rhs, "rhs")
    rows = [complete_column(row, "matrix") for row in as_list(matrix, "matrix")]
    if {len(rows), *map(len, rows)} != {len(totals)}:
        raise RegressionError(
            f"rhs has {len(totals)} values, so the matrix must have that many rows and columns."
        )
    return [
        [value * totals.denominator for value in row.integers] + [total * row.denominator]
        for row, total in zip(rows, totals.integers)
    ]
