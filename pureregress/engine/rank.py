"""The rank rule: when is what remains of a column no more than rounding error?

Fahrenheit computed from Celsius in floats is not exactly a line, and an exact solver would fit
the rounding with coefficients of 1e15. So we ask how far rounding could have moved each column.
If x is off by a share ε of itself, then xᵏ is off by k·ε·xᵏ. Those errors are columns too, and
have their own table of sums. What remains of a column counts as nothing if

    its sum of squares ≤ the sum of squares of its errors.

All the powers of x move together, so their errors cancel just where the powers do. That is why
a quartic in timestamps is kept.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import Column
from .exact import PARTS, extent

if TYPE_CHECKING:
    from .sums import Sums

_PARTS_SQUARED = PARTS**2

# How far a variable may be off, in `PARTS`, and its power in each column that it is in.
Rounded = tuple[int, Mapping[int, int]]
Combination = dict[int, Any]  # The amount of each column that takes part, as an int or a Decimal.


class Remainder(NamedTuple):
    """A multiple of a column, less its fit on the columns that were kept before it."""

    residual: Combination
    squares: int  # The sum of squares of that, which the multiple divides.


def rounding_errors(
    sums: Sums, variables: Iterable[Rounded], logarithms: Iterable[tuple[int, int]] = ()
) -> Sums:
    """The sums of products of the errors that rounding may have left in the columns.

    If x is off by a share ε, log(x) is off by ε itself, however small it is. `logarithms` gives
    that ε for each column that is one.
    """
    table = [[0] * len(row) for row in sums.table]
    for parts, powers in variables:
        for i, power in powers.items():
            for j, other in powers.items():
                table[i][j] += parts**2 * power * other * sums.table[i][j]
    for parts, k in logarithms:
        table[k][k] += (parts * sums.scales[k]) ** 2 * sums.table[0][0]
    return sums._replace(table=table, weight_scale=sums.weight_scale * PARTS**2)


class RankRule:
    """With no errors, a column is left out only if it follows from the others exactly.

    `errors` has the sums of products of the columns' errors, where they are not 0, and `limits`
    the most that can pass for rounding in each column. Both are in its integers, times `PARTS`².
    """

    def __init__(self, errors: Mapping[int, Combination], limits: Mapping[int, int]) -> None:
        self.errors, self.limits = errors, limits

    @classmethod
    def of(cls, sums: Sums, errors: Sums, has_intercept: bool) -> RankRule:
        """A variable that is itself little more than rounding could excuse anything.

        So what remains of a column must also be within its own errors, or be under 1/10,000 of
        its variation.
        """
        table, limits = sums.table, {}
        for k, row in enumerate(table):
            variation = row[k] * table[0][0] - (row[0] ** 2 if has_intercept else 0)
            limits[k] = max(errors.table[k][k], variation * _PARTS_SQUARED // (table[0][0] * 10**4))
        return cls(nonzero_entries(errors.table), limits)

    def adds_nothing(self, k: int, residual: Combination, squares: Any) -> bool:
        """`residual` is what the earlier columns leave of column k, and has these `squares`."""
        size = squares * _PARTS_SQUARED
        if k in self.limits and size > self.limits[k] * residual[k] ** 2:
            return False
        return bool(size <= self.error_in(residual))

    def error_in(self, combination: Combination) -> Any:
        """cᵀ·E·c: the sum of squares of the errors in a combination c of the columns."""
        total = 0
        for i in combination.keys() & self.errors.keys():
            for j, product in self.errors[i].items():
                if j in combination:
                    total += combination[i] * combination[j] * product
        return total

    def take(self, columns: Sequence[int]) -> RankRule:
        """The rule for only these columns, which are numbered afresh."""
        places = {k: place for place, k in enumerate(columns)}
        errors = {
            places[i]: {places[j]: product for j, product in row.items() if j in places}
            for i, row in self.errors.items()
            if i in places
        }
        return RankRule(errors, {places[k]: self.limits[k] for k in places if k in self.limits})


NO_ROUNDING = RankRule({}, {})


def nonzero_entries(table: Iterable[Sequence[int]]) -> dict[int, Combination]:
    return {i: dict(compress(enumerate(row), row)) for i, row in enumerate(table)}


def is_constant(spread: Fraction, squares: Fraction, rounding: int) -> bool:
    """The same rule for one variable against its mean, given Σ(x − x̄)² and Σx²."""
    return spread * PARTS**2 <= squares * rounding**2


def varies_in_last_digits(share: Fraction | float, rounding: int, x: Column | None) -> bool:
    """Whether a variable is constant in the first three quarters of the digits that it has.

    `share` is Σ(x − x̄)² / Σx². Differences of floats are often like this, because the rounding
    was done on the larger numbers that they came from. If those were very large, few digits are
    left, and only the values themselves can show it.
    """
    if 0 < math.sqrt(share) < (rounding / PARTS) ** 0.75:
        return True
    return bool(x and rounding and 0 < share < 1e-8 and _spans_few_steps(x))


def _spans_few_steps(x: Column) -> bool:
    """Floats near 1e6 come in steps of 2⁻³³, and so do their differences, however small.

    Real values are not just a few such steps apart, unless a step is as plain as 1/4 or 1/1024.
    """
    ends = Column.of([Fraction(float(end)) for end in extent(x)])
    return ends.denominator > 1024 and ends.integers[1] - ends.integers[0] <= 4


LAST_DIGITS = (
    "{name} varies only in its last digits. If that is rounding error, {name} is constant and "
    "this result means nothing. If it is real, subtract a round number from the values."
)
