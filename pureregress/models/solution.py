"""The solved normal equations: exact results, in the units of the data."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

from ..arithmetic.exact import TRUSTED_SQUARES, beyond_floats, sqrt, with_sign
from ..display.text import quoted
from ..errors import RegressionError
from ..formulas.design import Design
from ..normal_equations import Matrix
from .elimination import Elimination, RankRule, Step, eliminate, eliminate_among
from .orthogonal import Bases, Mixing
from .rank import Rounding
from .sums import Sums


class Solution:
    """Reads the swept matrix, which is in the columns' integers, and restores their scales.

    A column is known by its position among the design's products.
    """

    def __init__(
        self,
        design: Design,
        sums: Sums,
        bases: Bases,
        method: Callable[[Matrix, Sequence[int], RankRule], Elimination] = eliminate,
    ) -> None:
        self.design, self.sums, self.bases = design, sums, bases
        self.scales = [sums.scales[product.monomial] for product in design.products]
        self.plain_matrix = sums.matrix(design)
        self.mixing = Mixing(design, bases, self.scales)
        self.matrix = self.mixing.mixed(self.plain_matrix)
        self.rounding = Rounding(design, self.plain_matrix, sums)
        self.swept, self.divisor, self.kept, self.steps, self.noise = method(
            self.matrix, design.columns, self.is_negligible
        )
        self.y = len(self.matrix) - 1
        is_full = len(self.kept) == len(design.columns)
        self.aliased = [] if is_full else sorted({*design.columns}.difference(self.kept))
        self.df_residual = sums.n - len(self.kept)
        self.df_model = len(self.kept) - design.has_intercept

        self.is_perfect = self._leaves_nothing(self.steps[self.y])
        self.is_constant = self.is_perfect and self._leaves_nothing(self._before_predictors())
        self._y_unit = self.scales[self.y] ** 2 * sums.weight_scale

    def is_negligible(self, residual: list[int], sum_of_squares: int) -> bool:
        return self.rounding.explains(self.mixing.plain(residual), sum_of_squares)

    def _leaves_nothing(self, step: Step) -> bool:
        return self.is_negligible(step.residual, step.remainder * step.divisor)

    def share_within_rounding(self) -> float:
        """The share of the residual sum of squares that could be rounding error alone."""
        residual, remainder, _, divisor = self.steps[self.y]
        sensitivity = self.rounding.sensitivity(self.mixing.plain(residual))
        whole = max(sensitivity, TRUSTED_SQUARES * remainder * divisor, 1)
        return max(sensitivity / whole, float(self.noise))

    def _before_predictors(self) -> Step:
        """y around its mean, or without an intercept y itself."""
        count, total = (
            (self.matrix[0][0], self.matrix[0][-1]) if self.design.has_intercept else (1, 0)
        )
        remainder = count * self.matrix[-1][-1] - total**2
        return Step([-total, *[0] * (self.y - 1), count], remainder, remainder, count)

    def _unexplained(self, step: Step) -> Fraction:
        return Fraction(step.unexplained, step.divisor * self._y_unit)

    @cached_property
    def residual_sum_of_squares(self) -> Fraction:
        return self._unexplained(self.steps[self.y])

    @cached_property
    def total_sum_of_squares(self) -> Fraction:
        return self._unexplained(self._before_predictors())

    @cached_property
    def model_sum_of_squares(self) -> Fraction:
        return self.beyond_noise(self.total_sum_of_squares - self.residual_sum_of_squares)

    @property
    def is_in_order(self) -> bool:
        """Whether the columns had their turns from left to right."""
        return list(self.steps) == sorted(self.steps)

    def unexplained_before(self, k: int) -> Fraction:
        """The residual sum of squares with only the columns to the left of k."""
        if self.is_in_order or k > self.kept[-1]:
            return self._unexplained(self.steps.get(k, self.steps[self.y]))
        return self._unexplained(eliminate_among(self.matrix, [j for j in self.kept if j < k])[-1])

    def beyond_noise(self, sum_of_squares: Fraction) -> Fraction:
        if self.noise and sum_of_squares <= self.noise * self.cross_product(self.y, self.y):
            return Fraction(0)
        return sum_of_squares

    def cross_product(self, i: int, j: int) -> Fraction:
        """Σw·u·v for two plain products."""
        scale = self.scales[i] * self.scales[j] * self.sums.weight_scale
        return Fraction(self.plain_matrix[i][j], scale)

    def coefficient(self, k: int) -> Fraction:
        """Exactly. For a column of poly(), it is yet to be multiplied by the root of its norm."""
        return Fraction(self.swept[k][-1] * self.mixing.scales[k], self.divisor * self.scales[-1])

    def estimate(self, k: int) -> float:
        """A coefficient as it is reported."""
        top, bottom = self.swept[k][-1] * self.mixing.scales[k], self.divisor * self.scales[-1]
        try:
            if k in self.mixing.norms:
                estimate = with_sign(sqrt(Fraction(top, bottom) ** 2 * self.mixing.norms[k]), top)
            else:
                estimate = top / bottom
            if estimate or k in self.mixing.norms or not self._matters(k):
                return estimate
        except (OverflowError, RegressionError):
            pass
        raise beyond_floats(f"The coefficient of {quoted(self.design.names[k])}", top, bottom)

    def _matters(self, k: int) -> bool:
        """Whether a term moves the fitted values by an amount that floats can show."""
        effect = self.coefficient(k) ** 2 * self.cross_product(k, k)
        floor = self.cross_product(0, 0) * Fraction(sys.float_info.min) ** 2
        return effect > max(floor, self.cross_product(self.y, self.y) / TRUSTED_SQUARES)

    def inverse_diagonal(self, k: int) -> Fraction:
        """The diagonal of (XᵀX)⁻¹."""
        scale = self.mixing.scales[k] ** 2 * self.sums.weight_scale
        entry = Fraction(-self.swept[k][k] * scale, self.divisor)
        return entry * self.mixing.norms[k] if k in self.mixing.norms else entry

    # A fit asks for the next two for every coefficient. They skip `Fraction`, which would spend
    # most of the time of a small fit on reducing ratios that are about to be rounded.

    def variance(self, k: int) -> tuple[int, int]:
        """σ²·(XᵀX)⁻¹ₖₖ, the square of a standard error, as a numerator and a denominator."""
        norm = self.mixing.norms.get(k, 1)
        top = self.swept[-1][-1] * -self.swept[k][k] * self.mixing.scales[k] ** 2 * norm.numerator
        return top, (self.divisor * self.scales[-1]) ** 2 * self.df_residual * norm.denominator

    def t_squared(self, k: int) -> tuple[int, int]:
        """b² over that, in which the scales cancel."""
        rows = self.swept
        return rows[k][-1] ** 2 * self.df_residual, rows[-1][-1] * -rows[k][k]

    def spread(self, k: int) -> Fraction:
        """A column's sum of squares around its mean, in its integers."""
        return self.matrix[k][k] - Fraction(self.matrix[0][k] ** 2, self.matrix[0][0])

    def inflation(self, k: int) -> Fraction:
        """The VIF, 1 / (1 − R²) of a column on the others. With no intercept, R² is uncentered."""
        spread = self.spread(k) if self.design.has_intercept else self.matrix[k][k]
        return spread * Fraction(-self.swept[k][k], self.divisor)

    def in_plain_units(self, combination: list[int]) -> list[int]:
        """A combination of the columns' integers, as one of the values of the plain products."""
        return [c * scale for c, scale in zip(self.mixing.plain(combination), self.scales)]

    def relation(self, k: int) -> list[Fraction]:
        """The fit of column k on those kept before it: for y, the model in plain powers."""
        residual = self.in_plain_units(self.steps[k].residual)
        return [Fraction(0 if j == k else -c, residual[k]) for j, c in enumerate(residual)]

    def plain_inverse(self) -> Matrix:
        """(XᵀX)⁻¹ for the plain products, over `divisor`."""
        inverse = [[0] * len(self.matrix) for _ in self.matrix]
        for i in self.kept:
            for j in self.kept:
                inverse[i][j] = -self.swept[min(i, j)][max(i, j)] * self.sums.weight_scale
        half = zip(*map(self.in_plain_units, inverse))
        return [self.in_plain_units(list(row)) for row in half]
