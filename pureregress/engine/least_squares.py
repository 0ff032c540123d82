"""Solve the normal equations: sums in; b, (XᵀX)⁻¹ and the sums of squares out.

The columns take their turns from left to right. One that adds nothing to those before it is left
out. Every result is a fraction, in the units of the data.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..core import Column
from .elimination import Eliminate, elimination_for
from .exact import PARTS
from .matrix import ModelMatrix
from .rank import NO_ROUNDING, RankRule, Remainder
from .sums import Sums


class Relation(NamedTuple):
    """One column as a combination b of the others, and the sum of squares that this misses."""

    b: list[Fraction]
    sse: Fraction


class LeastSquares:
    """The best fit of y on the other columns, which are known by their positions.

    >>> line = LeastSquares(Sums.of([Column([1, 2, 3]), Column([20, 39, 61], 10)]))
    >>> line.b, line.sse
    ([Fraction(-1, 10), Fraction(41, 20)], Fraction(3, 200))
    """

    def __init__(
        self,
        sums: Sums,
        has_intercept: bool = True,
        rule: RankRule = NO_ROUNDING,
        eliminate: Eliminate | None = None,
    ) -> None:
        self.sums, self.has_intercept, self._rule = sums, has_intercept, rule
        self.y = len(sums.table) - 1
        self._eliminate = eliminate or elimination_for(sums.table)
        self._done = self._eliminate(sums.table, range(0 if has_intercept else 1, self.y), rule)
        self.kept = self._done.kept
        self.left_out = {k: self._relation(k, rest) for k, rest in self._done.remainders.items()}
        self.b, self.sse = self.left_out.pop(self.y)
        self.is_perfect = rule.adds_nothing(self.y, *self._done.remainders[self.y])
        self.df_residual = sums.n - len(self.kept)
        self.df_model = len(self.kept) - has_intercept

    # The elimination works on the columns' integers. These three give its results their units.

    def _relation(self, k: int, remainder: Remainder) -> Relation:
        residual, squares = remainder
        scales, b = self.sums.scales, [Fraction(0)] * self.y
        for j in residual.keys() - {k}:
            b[j] = Fraction(-residual[j] * scales[j], residual[k] * scales[k])
        return Relation(b, self._squares(k, squares // residual[k], residual[k]))

    def _squares(self, k: int, total: int, divisor: int) -> Fraction:
        return Fraction(total, divisor * self.sums.scales[k] ** 2 * self.sums.weight_scale)

    def _inverse(self, i: int, j: int) -> int:
        units = self.sums.scales[i] * self.sums.scales[j] * self.sums.weight_scale
        return self._done.inverse(i, j) * units

    # (XᵀX)⁻¹

    def inverse(self, i: int, j: int) -> Fraction:
        """An entry of (XᵀX)⁻¹, for two columns that were kept."""
        return Fraction(self._inverse(i, j), self._done.divisor)

    @cached_property
    def inverse_rows(self) -> list[Column]:
        """All of (XᵀX)⁻¹, with zeros for the columns that were left out."""
        rows = [[0] * self.y for _ in range(self.y)]
        for turn, i in enumerate(self.kept):
            for j in self.kept[turn:]:
                rows[i][j] = rows[j][i] = self._inverse(i, j)
        return [Column(row, self._done.divisor) for row in rows]

    def inflation(self, k: int) -> Fraction:
        """The VIF: how many times the other columns inflate the variance of a coefficient."""
        return self.variation(k) * self.inverse(k, k)

    # Sums of squares

    def variation(self, k: int) -> Fraction:
        """A column's sum of squares around its mean, or without an intercept around 0."""
        return self.sums.centered_product(k, k) if self.has_intercept else self.sums.product(k, k)

    @cached_property
    def sst(self) -> Fraction:
        """The total sum of squares: what there is to explain."""
        return self.variation(self.y)

    @cached_property
    def ssr(self) -> Fraction:
        """The part of it that the fit explains."""
        return self.gain_over(self.sst)

    def gain_over(self, sse: Fraction) -> Fraction:
        """How much less this fit misses than a smaller one, which missed `sse`."""
        return self._beyond_doubt(sse - self.sse)

    def gains_in_turn(self, starts: Sequence[int]) -> list[Fraction]:
        """What each run of columns explains beyond those to its left, given where each starts."""
        each = self._done.missed_before(starts)
        missed = [*(self._squares(self.y, *sse.as_integer_ratio()) for sse in each), self.sse]
        return [self._beyond_doubt(before - after) for before, after in zip(missed, missed[1:])]

    # Smaller fits

    def only(self, columns: Iterable[int], with_ones: bool = False) -> LeastSquares:
        """The fit on some of the columns, which are numbered afresh from 1."""
        chosen = [0, *filter(None, columns), self.y]
        sums, rule = self.sums.take(chosen), self._rule.take(chosen)
        return LeastSquares(sums, self.has_intercept or with_ones, rule, self._eliminate)

    def fit_of(self, k: int) -> Relation:
        """That of a column which was kept, on those to its left."""
        return self._relation(k, self._done.turn_of(k))

    @cached_property
    def is_constant(self) -> bool:
        """Whether y needs no predictor at all."""
        return self.is_perfect and self.only([]).is_perfect

    # Rows

    def fitted(self, x: ModelMatrix) -> Column:
        """ŷ = X·b"""
        return _rounded(x.times(self._b_column), self._done.grain * self.sums.scales[self.y])

    @cached_property
    def _b_column(self) -> Column:
        return Column.of(self.b)

    def variance_factors(self, x: ModelMatrix) -> Column:
        """xᵀ(XᵀX)⁻¹x for each row x, which times σ² is the variance of its ŷ."""
        return x.quadratic(self.inverse_rows)

    def leverage(self, x: ModelMatrix, weights: Column | None) -> Column:
        """h = w·xᵀ(XᵀX)⁻¹x: how far the fitted value of a row follows the row's own y."""
        factors = self.variance_factors(x)
        h = factors * weights if weights else factors
        return _rounded(h, self.doubt.denominator) if self.doubt else h

    # What is too small to mean anything

    @property
    def doubt(self) -> Fraction:
        """The share by which a result may be off: 0, unless the model is too wide to be exact."""
        return self._done.doubt

    def _beyond_doubt(self, squares: Fraction) -> Fraction:
        is_lost = self.doubt and squares <= self.doubt * self.sums.product(self.y, self.y)
        return Fraction(0) if is_lost else squares

    @cached_property
    def sse_from_rounding(self) -> Fraction:
        """How large an SSE could be nothing but rounding."""
        residual, _ = self._done.remainders[self.y]
        error = self._squares(
            self.y, self._rule.error_in(residual), (residual[self.y] * PARTS) ** 2
        )
        return max(error, self.doubt * self.sse)

    def looseness(self, k: int) -> Fraction:
        """The sum of squares by which a left-out column differs from its `Relation`."""
        return self.left_out[k].sse + self.doubt**2 * self.sums.product(k, k)


def _rounded(column: Column, denominator: int) -> Column:
    """Without its doubtful digits, so that a residual can be just 0 and a leverage just 1."""
    if not denominator:
        return column
    old = column.denominator
    return Column([(2 * v * denominator + old) // (2 * old) for v in column.integers], denominator)
