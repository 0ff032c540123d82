"""What each row does to the fit: its residual e, its leverage h, and what follows from the two.

Leaving a row out needs no new fit. Its error would be e / (1 − h), and the residual sum of squares
would fall by w·e² / (1 − h). With leverage h = 1 the fit follows the row wherever it goes, and
all of this is undefined.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from math import hypot, nan, sqrt

from ..core import Column
from . import exact
from .exact import close_root, floats, over, ratios, with_sign
from .least_squares import LeastSquares
from .matrix import ModelMatrix


class Influence:
    """Some of the rows that were fitted, with the exact columns that the diagnostics share."""

    def __init__(
        self,
        fit: LeastSquares,
        x: ModelMatrix,
        y: Column,
        w: Column | None,
        knows_errors: bool,
    ) -> None:
        """If the errors are known, the weights are 1/s², and σ is 1 whatever the scatter."""
        self.fit, self.x, self.y, self.w, self.knows_errors = fit, x, y, w, knows_errors

    @cached_property
    def fitted(self) -> Column:
        return self.fit.fitted(self.x)

    @cached_property
    def e(self) -> Column:
        return self.y - self.fitted

    @cached_property
    def h(self) -> Column:
        return self.fit.leverage(self.x, self.w)

    @cached_property
    def slack(self) -> Column:
        """1 − h"""
        one = self.h.denominator
        return Column([one - h for h in self.h.integers], one)

    @cached_property
    def rounded_slack(self) -> list[float]:
        return floats(self.slack)

    @cached_property
    def rounded_h(self) -> list[float]:
        return floats(self.h)

    @cached_property
    def standardized(self) -> list[float]:
        """r = e·√w / (σ·√(1 − h))."""
        if self.fit.is_perfect and not self.knows_errors:
            return [nan] * len(self.y)
        variance = Fraction(1) if self.knows_errors else self.fit.sse / self.fit.df_residual
        if self.w:
            squares = ratios(self.e * self.e * self.w, self.slack * variance)
            return [-sqrt(r2) if e < 0 else sqrt(r2) for r2, e in zip(squares, self.e.integers)]
        in_sigmas = over(self.e, close_root(variance))
        return [e / sqrt(rest) if rest else nan for e, rest in zip(in_sigmas, self.rounded_slack)]


def fitted(rows: Influence) -> list[float]:
    """ŷ = X·b"""
    return floats(rows.fitted)


def residuals(rows: Influence) -> list[float]:
    """e = y − ŷ"""
    return floats(rows.e)


def leverage(rows: Influence) -> list[float]:
    """h = w·xᵀ(XᵀX)⁻¹x"""
    return rows.rounded_h


def leave_one_out_residuals(rows: Influence) -> list[float]:
    """e / (1 − h): the error in predicting each row from all the others."""
    return ratios(rows.e, rows.slack)


def standardized_residuals(rows: Influence) -> list[float]:
    """r = e·√w / (σ·√(1 − h))"""
    return rows.standardized


def studentized_residuals(rows: Influence) -> list[float]:
    """The same with σ from the other rows: r·√((df − 1) / (df − r²))."""
    df = rows.fit.df_residual
    if rows.knows_errors:
        return rows.standardized
    if df < 2:
        return [nan] * len(rows.y)
    return [
        _dominant(rows, row) if r * r > df / 4 else r * sqrt((df - 1) / (df - r * r))
        for row, r in enumerate(rows.standardized)
    ]


def _dominant(rows: Influence, row: int) -> float:
    """Where one row has much of the SSE, df − r² would cancel in floats, so this is exact."""
    fit, e = rows.fit, rows.e[row]
    own = e**2 * (rows.w[row] if rows.w else 1) / rows.slack[row]
    rest = fit.sse - own
    if rest <= fit.sse_from_rounding:  # The other rows fit perfectly.
        return nan
    return with_sign(exact.sqrt(own / rest * (fit.df_residual - 1)), of=e)


def cooks_distance(rows: Influence) -> list[float]:
    """r²·h / (p·(1 − h)): how far all the fitted values move without the row."""
    p, each = len(rows.fit.kept), zip(rows.standardized, rows.rounded_h, rows.rounded_slack)
    return [r * r * h / (p * rest) if rest else nan for r, h, rest in each]


def root_mean_square(errors: list[float], weights: Column | None) -> float:
    """√(Σw·e² / n), on the same scale as σ."""
    if weights:
        errors = [error * sqrt(weight) for error, weight in zip(errors, floats(weights))]
    return hypot(*errors) / sqrt(len(errors))
