"""What each row does to the fit: its residual, its leverage, and what follows from the two.

Leaving a row out needs no new fit. Its error would be e / (1 − h), and the residual sum of squares
would fall by w·e² / (1 − h). With leverage h = 1 the fit follows the row wherever it goes, and
all of this is undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from math import gcd, hypot, isqrt, nan, sqrt

from ..arithmetic.column import Column
from ..arithmetic.exact import divide
from ..formulas.frame import Frame
from ..normal_equations import Matrix
from .rows import Rows
from .solution import Solution


class Evaluation:
    """The solution, ready to be applied to rows: its own, or new ones."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        *residual, divisor = solution.in_plain_units(solution.steps[solution.y].residual)
        shared = gcd(divisor, *residual)
        self.coefficients, self.divisor = [-c // shared for c in residual], divisor // shared

    @cached_property
    def _inverse(self) -> Matrix:
        return self.solution.plain_inverse()

    def fitted(self, rows: Rows) -> Column:
        """ŷ = x·b"""
        return self.denoised(rows.linear(self.coefficients, self.divisor))

    def denoised(self, column: Column, is_in_units_of_y: bool = True) -> Column:
        """With 0 for what is below the precision of a wide model's elimination."""
        exact = self.solution
        if not exact.noise:
            return column
        square = exact.cross_product(exact.y, exact.y) / exact.cross_product(0, 0)
        floor = isqrt(
            int((exact.noise * column.denominator) ** 2 * (square if is_in_units_of_y else 1))
        )
        return Column([v if abs(v) > floor else 0 for v in column.integers], column.denominator)

    def variance_factors(self, rows: Rows) -> Column:
        """xᵀ(XᵀX)⁻¹x, which times σ² is the variance of ŷ."""
        return rows.quadratic(self._inverse, self.solution.divisor)


class Influence:
    """The diagnostics of one block of the rows that were fitted."""

    def __init__(self, evaluation: Evaluation, block: Frame) -> None:
        self.evaluation, self.block, self.solution = evaluation, block, evaluation.solution
        self.rows = Rows(self.solution.design, block)

    def fitted(self) -> list[float]:
        return self.evaluation.fitted(self.rows).floats()

    @cached_property
    def _errors(self) -> Column:
        (y,) = self.block.evaluate([self.solution.design.plan.formula.response])
        return self.evaluation.denoised(y - self.evaluation.fitted(self.rows))

    def residuals(self) -> list[float]:
        return self._errors.floats()

    @cached_property
    def _slack(self) -> Column:
        """1 − h"""
        leverage = self._leverage
        rest = [leverage.denominator - h for h in leverage.integers]
        return self.evaluation.denoised(Column(rest, leverage.denominator), is_in_units_of_y=False)

    @cached_property
    def _leverage(self) -> Column:
        return self._weighted(self.evaluation.variance_factors(self.rows))

    def leverage(self) -> list[float]:
        """h = w·xᵀ(XᵀX)⁻¹x: how far the fitted value follows the row's own y."""
        return self._leverage.floats()

    def _weighted(self, column: Column) -> Column:
        return column * self.block.weights if self.block.weights else column

    def leave_one_out_residuals(self) -> list[float]:
        """e / (1 − h): the error in predicting each row from all the others."""
        e, slack = self._errors, self._slack
        return [
            divide(error * slack.denominator, rest * e.denominator) if rest else nan
            for error, rest in zip(e.integers, slack.integers)
        ]

    def _from_shares(self, statistic: Callable[[int, int], float]) -> list[float]:
        """A statistic of the share of SSE that goes with each row, given as a part and a whole."""
        if self.solution.is_perfect:
            return [nan] * len(self.block)
        squares, slack = self._weighted(self._errors**2), self._slack
        unit = (
            Fraction(slack.denominator, squares.denominator) / self.solution.residual_sum_of_squares
        )
        above, below = unit.as_integer_ratio()
        return [
            statistic(square * above, rest * below) if rest else nan
            for square, rest in zip(squares.integers, slack.integers)
        ]

    def _signed(self, sizes: Iterable[float]) -> list[float]:
        return [-size if e < 0 else size for size, e in zip(sizes, self._errors.integers)]

    def standardized_residuals(self) -> list[float]:
        """r = e·√w / (σ·√(1 − h))"""
        df = self.solution.df_residual
        return self._signed(self._from_shares(lambda part, whole: sqrt(df * part / whole)))

    def studentized_residuals(self) -> list[float]:
        """The same with σ from the other rows, which is undefined if those fit perfectly."""
        df, least = self.solution.df_residual - 1, self.solution.share_within_rounding()

        def studentized(part: int, whole: int) -> float:
            others = (whole - part) / whole
            return sqrt(df * (part / whole) / others) if df and others > least else nan

        return self._signed(self._from_shares(studentized))

    def cooks_distance(self) -> list[float]:
        """r²·h / (p·(1 − h)): how far all the fitted values move without the row."""
        df, p = self.solution.df_residual, len(self.solution.kept)
        squares = self._from_shares(lambda part, whole: df * part / whole)
        rows = zip(squares, self._leverage.integers, self._slack.integers)
        return [square * divide(h, p * rest) if rest else nan for square, h, rest in rows]


def root_mean_square(errors: list[float], weights: Column | None) -> float:
    """√(Σw·e² / n), on the same scale as σ."""
    if weights:
        errors = [error * sqrt(weight) for error, weight in zip(errors, weights.floats())]
    return hypot(*errors) / sqrt(len(errors))
