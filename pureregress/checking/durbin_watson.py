"""Durbin and Watson's d = Σ(eₜ − eₜ₋₁)² / Σe²: about 2, and less if neighbours are alike.

With A the matrix for which eᵀAe is the top line, and M the one that turns y into e, the chances
of d follow from the eigenvalues of MAM, and so depend on X. As in R's lmtest, the p-value is
one-sided, and exact below 100 rows.
"""

from __future__ import annotations

import cmath
from collections.abc import Callable, Sequence
from itertools import count
from math import copysign, cosh, dist, hypot, lcm, pi, sinh, sqrt
from operator import sub

from ..core import Matrix, cross_products, dot, numerators
from ..engine.conversion import from_binary
from .classical import Outcome, normal_tail
from .trial import Trial, inner

Vector = list[float]
_MOST_ROWS = 20_000  # Beyond these, what X takes is judged from a sample.
_MOST_PRODUCTS = 10**7  # Rows times columns squared.
_STEP = 0.1


def durbin_watson(fit: Trial, most_for_exact: int = 99) -> Outcome:
    e = fit.residuals
    d = dist(e[1:], e[:-1]) ** 2 / fit.df  # In units of σ, Σe² is df.
    return Outcome(d, _exact_p(fit, d) if fit.n <= most_for_exact else _normal_p(fit, d))


def _exact_p(fit: Trial, d: float) -> float:
    """The ratio is below d just when Σ(λ − d)·Z² is negative."""
    x, inverse, unit = _in_integers(fit)
    rows = list(zip(*x))
    m = []  # M = I − X·(XᵀX)⁻¹·Xᵀ
    for i, row in enumerate(rows):
        half = [dot(row, each) for each in inverse]
        m.append([(i == j) - dot(half, other) / unit for j, other in enumerate(rows)])
    steps = [list(map(sub, row[1:], row)) for row in m]
    mam = [[inner(first, second) for second in steps] for first in steps]
    return _chance_of_negative_sum([each - d for each in _eigenvalues(mam, 0, 4)[-fit.df :]])


def _normal_p(fit: Trial, d: float) -> float:
    """From the mean and the variance of d, which need only Σλ and Σλ²."""
    lost, lost_squares = _taken_by_x(fit if fit.n <= _MOST_ROWS else fit.sample())
    total, squares = 2 * (fit.n - 1) - lost, 2 * (3 * fit.n - 4) - lost_squares
    mean = total / fit.df
    variance = 2 * (squares - total * mean) / (fit.df * (fit.df + 2))
    return normal_tail((mean - d) / sqrt(variance)) if variance > 0 else 1.0


def knows_its_columns(fit: Trial) -> bool:
    """Whether the p-value allows for the order of X, which is too slow for a very wide one."""
    return fit.n * len(fit.solution.kept) ** 2 <= _MOST_PRODUCTS


def _taken_by_x(fit: Trial) -> tuple[float, float]:
    """How much smaller Σλ and Σλ² are for MAM than for A."""
    if not knows_its_columns(fit):
        return 2.0 * fit.solution.df_model, 8.0 * fit.solution.df_model  # As if in random order.
    x, inverse, unit = _in_integers(fit)
    steps = [list(map(sub, column[1:], column)) for column in x]
    xax = cross_products(steps)
    xaax = cross_products([list(map(sub, [0, *each], [*each, 0])) for each in steps])
    # With S = (XᵀX)⁻¹, they are the traces of S·XᵀAX, and of 2·S·XᵀA²X − (S·XᵀAX)².
    sxax = [[dot(row, other) for other in xax] for row in inverse]
    of_square = sum(map(dot, sxax, zip(*sxax))) / unit**2
    return sum(map(dot, inverse, xax)) / unit, 2 * sum(map(dot, inverse, xaax)) / unit - of_square


def _in_integers(fit: Trial) -> tuple[Matrix, Matrix, int]:
    """The columns of √w·X, the rows of (XᵀX)⁻¹, and the denominator of X·(XᵀX)⁻¹·Xᵀ."""
    kept, inverse = fit.solution.kept, fit.solution.inverse_rows
    x = list(map(fit.design.matrix(fit.frame).column, kept))
    if fit.frame.weights:
        roots = from_binary(fit.root_weights)
        x = [column * roots for column in x]
    common = lcm(*[column.denominator for column in x])
    columns = [list(numerators(column, common)) for column in x]
    rows = [[inverse[i].integers[j] for j in kept] for i in kept]
    return columns, rows, inverse[0].denominator * common**2


# The exact chance, from the eigenvalues


def _chance_of_negative_sum(weights: Sequence[float]) -> float:
    """P(Q < 0) for Q = Σ weight·Z², with independent standard normal Z.

    The mean of e^(−s·Q) is Π(1 + 2·s·weight)^(−½). The chance is the integral of that, over
    2πi·s, up any vertical line that has no pole to its left but 0. Through the saddle point nothing
    cancels, so even a tiny chance keeps its digits.

    >>> round(_chance_of_negative_sum([1, 1, -3, -3]), 12)
    0.75
    """
    if min(weights) >= 0 or max(weights) <= 0:
        return float(min(weights) < 0)

    def rates(s: float) -> list[float]:
        return [weight / (1 + 2 * s * weight) for weight in weights]

    def integrand(s: complex) -> complex:
        return cmath.exp(-sum(cmath.log(1 + 2 * s * weight) for weight in weights) / 2) / s

    saddle = _bisected(lambda s: sum(rates(s)) + 1 / s < 0, 0, -1 / (2 * min(weights)))
    width = 1 / sqrt(2 * sum(rate**2 for rate in rates(saddle)) + 1 / saddle**2)
    # The trapezoid rule, with steps that lengthen as the integrand flattens.
    total = integrand(saddle).real / 2
    for u in count(_STEP, _STEP):
        term = integrand(complex(saddle, width * sinh(u))) * cosh(u)
        total += term.real
        if abs(term) <= 1e-14 * abs(total):
            break
    return min(1.0, total * width * _STEP / pi)


def _bisected(is_past: Callable[[float], bool], low: float, high: float) -> float:
    """The point at which a condition starts to hold."""
    for _ in range(48):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return (low + high) / 2


def _eigenvalues(matrix: list[Vector], low: float, high: float) -> Vector:
    """Those of a symmetric matrix, in order, given bounds on them.

    >>> [round(value, 9) for value in _eigenvalues([[2, 1, 1], [1, 2, 1], [1, 1, 2]], 0, 5)]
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
        return _bisected(lambda x: count_below(x) > others, low, high)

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
            v = [rest[0] + copysign(beside, rest[0]), *rest[1:]]
            length = hypot(*v)
            v = [value / length for value in v]
            image = [2 * inner(row, v) for row in matrix]
            along = inner(image, v)
            w = [a - along * b for a, b in zip(image, v)]
            matrix = [
                [entry - vi * wj - wi * vj for entry, vj, wj in zip(row, v, w)]
                for row, vi, wi in zip(matrix, v, w)
            ]
    return bands
