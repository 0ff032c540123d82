"""The linear algebra behind the p-value of Durbin–Watson: orthonormal columns, and eigenvalues."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, Context, localcontext
from fractions import Fraction
from math import copysign, hypot
from operator import mul

from ..core import Column
from ..engine.exact import floats
from ..engine.large.residuals import Residuals, sparse_first
from .quick import inner
from .tails import bisected
from .trial import Trial

Vector = list[float]


def orthonormal_columns(fit: Trial) -> list[Vector]:
    """Columns of length 1, at right angles, that make the same fits as those of √w·X.

    They are found from the exact sums, with digits to spare, and only then become floats.
    """
    sums, kept = fit.solution.sums, fit.solution.kept
    digits = 40 + max(sums.table[k][k].bit_length() for k in kept) // 3
    x, columns = fit.design.matrix(fit.frame), []
    with localcontext(Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)) as context:
        steps = Residuals(sums.table, context.create_decimal, lambda squares: 1 / squares)
        for k in sparse_first(sums.table, kept):
            combination, squares = steps.next(k)
            steps.keep(k, combination, squares)
            size = (squares / sums.table[0][0]).sqrt()
            amounts = [Fraction(combination.get(j, 0) / size) for j in range(fit.solution.y)]
            values = floats(x.times(Column.of(list(map(mul, amounts, sums.scales)))))
            columns.append(_of_length_one(list(map(mul, values, fit.root_weights))))
    return columns


def _of_length_one(vector: Vector) -> Vector:
    length = hypot(*vector)
    return [value / length for value in vector]


def eigenvalues(matrix: list[Vector], low: float, high: float) -> Vector:
    """Those of a symmetric matrix, in order, given bounds on them.

    >>> [round(value, 9) for value in eigenvalues([[2, 1, 1], [1, 2, 1], [1, 1, 2]], 0, 5)]
    [1.0, 1.0, 4.0]
    """
    bands = _tridiagonal(matrix)

    def count_below(x: float) -> int:
        """As many as the negative pivots of the matrix less x (Sylvester's law of inertia)."""
        pivot, negatives = 1.0, 0
        for diagonal, square_beside in bands:
            pivot = diagonal - x - square_beside / pivot or 1e-100
            if pivot < 0:
                negatives += 1
        return negatives

    def after(others: int) -> float:
        return bisected(lambda x: count_below(x) > others, low, high)

    return list(map(after, range(len(matrix))))


def _tridiagonal(matrix: list[Vector]) -> list[tuple[float, float]]:
    """Householder's reflections clear all but three diagonals, and keep the eigenvalues.

    For each row that leaves its diagonal entry, and the square of the entry before it.
    """
    bands, beside = [], 0.0
    while matrix:
        (diagonal, *rest), *below = matrix
        bands.append((diagonal, beside**2))
        matrix, beside = [row[1:] for row in below], hypot(*rest)
        if beside:
            v = _of_length_one([rest[0] + copysign(beside, rest[0]), *rest[1:]])
            image = [2 * inner(row, v) for row in matrix]
            along = inner(image, v)
            w = [a - along * b for a, b in zip(image, v)]
            matrix = [
                [entry - vi * wj - wi * vj for entry, vj, wj in zip(row, v, w)]
                for row, vi, wi in zip(matrix, v, w)
            ]
    return bands
