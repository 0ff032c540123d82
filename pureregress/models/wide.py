"""Elimination for wide models, where the exact integers would grow to thousands of digits.

The exact sums are swept in `Decimal`, and again at twice the precision, until two passes agree
to 20 digits. The later pass is then right to far more digits than a float has. No fixed precision
would do, since the digits that are lost depend on the data.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from itertools import repeat
from math import lcm
from operator import mul, sub
from typing import Any

from ..normal_equations import Matrix
from .elimination import Elimination, RankRule, Step, left_to_right

_AGREEING_DIGITS = 20
_SPARE_DIGITS = 30
_LONG_RUN = 10


class _Unsettled(Exception):
    """A column may or may not be redundant: this precision cannot tell."""


def eliminate_in_decimals(
    matrix: Matrix, columns: Sequence[int], is_negligible: RankRule, exact_bits: int
) -> Elimination | None:
    """The settled elimination, or None once exact integers would be the quicker."""
    sizes = [Decimal(row[k]).adjusted() for k, row in enumerate(matrix)]
    digits, coarse = _SPARE_DIGITS + max(sizes[-1], 8), None
    most = max(2 * digits, exact_bits // 6) if digits < exact_bits else 0
    while digits <= most:
        with localcontext(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
            fine = _attempt(matrix, columns, is_negligible, digits)
            noise = Decimal(10) ** -(digits // 2)
            if coarse and fine and _agree(coarse, fine, matrix, noise):
                return _in_integers(fine, matrix, noise, 10 ** (digits + max(sizes)))
        digits, coarse = 2 * digits, fine
    return None


def sparse_first(matrix: Matrix, columns: Sequence[int]) -> list[int]:
    """The columns, with a long run of a factor's levels moved to the front.

    No row has two levels, so their cross-products are 0 and sweeping them is next to no work. That
    lasts only until a column such as the intercept is swept, which fills the zeros in.
    """
    longest, start = range(0), 0
    for end, k in enumerate(columns):
        if any(matrix[k][columns[start] : k]):
            start = end
        longest = max(longest, range(start, end + 1), key=len)
    if len(longest) < _LONG_RUN:
        return list(columns)
    return [
        *columns[longest.start : longest.stop],
        *columns[: longest.start],
        *columns[longest.stop :],
    ]


def _sweep(rows: list[list[Any]], k: int, divisor: int) -> int:
    """`sweep`, dividing as it goes, and on the upper triangle alone: a quarter of the work."""
    column = [row[k] for row in rows[:k]] + rows[k][k:]
    pivot = column[k]
    for i, row in enumerate(rows):
        if i != k and column[i]:
            factor = column[i] / pivot
            row[i:] = map(sub, row[i:], map(mul, column[i:], repeat(factor)))
            rows[min(i, k)][max(i, k)] = factor
    rows[k][k] = -1 / pivot
    return divisor


def _attempt(
    matrix: Matrix, columns: Sequence[int], is_negligible: RankRule, digits: int
) -> Elimination | None:
    rows: list[list[Any]] = [
        [0] * k + list(map(getcontext().create_decimal, row[k:])) for k, row in enumerate(matrix)
    ]
    sizes = [row[k] for k, row in enumerate(rows)]

    def is_surely_negligible(residual: list[Any], remainder: Any) -> bool:
        size = sum([c * c * own for c, own in zip(residual, sizes) if c])
        doubt = size * Decimal(10) ** (10 - digits)
        # The rule is a sum that cancels heavily, so it is given integers.
        unit = Decimal(10) ** (digits + max(0, (max(sizes) / (size or 1)).adjusted()))
        whole = [int(c * unit) if c else 0 for c in residual]
        if is_negligible(whole, int(max(remainder, doubt) * unit * unit)):
            return True
        if remainder > doubt or _is_exact_relation(matrix, residual, digits):
            return bool(remainder <= doubt)
        raise _Unsettled

    try:
        return left_to_right(rows, columns, is_surely_negligible, _sweep)
    except _Unsettled:
        return None


def _is_exact_relation(matrix: Matrix, residual: list[Any], digits: int) -> bool:
    """Whether the simple fractions nearest to the coefficients leave exactly nothing."""
    limit = 10 ** (digits // 3)
    near = {
        j: Fraction(c).limit_denominator(limit)
        for j, c in enumerate(residual)
        if abs(c) * limit > 1
    }
    common = lcm(*[c.denominator for c in near.values()])
    whole = [(j, int(c * common)) for j, c in near.items()]
    return sum(a * b * matrix[i][j] for i, a in whole for j, b in whole) == 0


def _results(done: Elimination, matrix: Matrix) -> list[tuple[Any, Any]]:
    """Each number that is reported, with the scale against which it may turn out to be zero."""
    rows, total = done.swept, Decimal(matrix[-1][-1])
    return [
        *[(rows[k][-1], (abs(rows[k][k]) * total).sqrt()) for k in done.kept],
        *[(rows[k][k], 0) for k in done.kept],
        *[(done.steps[k].remainder, 0) for k in done.kept],
        *[(step.unexplained, total) for step in done.steps.values()],
    ]


def _agree(coarse: Elimination, fine: Elimination, matrix: Matrix, noise: Decimal) -> bool:
    return coarse.kept == fine.kept and all(
        abs(rough - value) * 10**_AGREEING_DIGITS <= abs(value) or abs(value) <= noise * scale
        for (rough, _), (value, scale) in zip(_results(coarse, matrix), _results(fine, matrix))
    )


def _in_integers(done: Elimination, matrix: Matrix, noise: Decimal, divisor: int) -> Elimination:
    """The results over one divisor, as the exact elimination has them, and with noise as 0."""
    unit = Decimal(divisor)

    def whole(value: Any, scale: Any = 0) -> int:
        return 0 if abs(value) <= noise * scale else int(value * unit)

    swept = [[0] * i + [int(v * unit) for v in row[i:]] for i, row in enumerate(done.swept)]
    for k, (coefficient, scale) in zip(done.kept, _results(done, matrix)):
        swept[k][-1] = whole(coefficient, scale)
    steps = {
        k: Step(
            [int(c * unit) if c else 0 for c in step.residual],
            max(0, whole(step.remainder, 0 if k in done.kept else matrix[k][k])),
            whole(step.unexplained, matrix[-1][-1]),
            divisor,
        )
        for k, step in done.steps.items()
    }
    y = len(swept) - 1
    swept[y][y] = steps[y].remainder
    for k in done.kept:
        steps[y].residual[k] = -swept[k][y]
    return Elimination(swept, divisor, done.kept, steps, Fraction(noise))
