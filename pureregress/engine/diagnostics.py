"""What each row does to the fit: its residual e, its leverage h, and what follows from the two.

Leaving a row out needs no new fit. Its error would be e / (1 − h), and the residual sum of squares
would fall by w·e² / (1 − h). With leverage h = 1 the fit follows the row wherever it goes, and
all of this is undefined.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import hypot, nan, sqrt

from ..core import Column
from .exact import floats, ratios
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
        knows_errors: bool = False,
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
    def squares(self) -> Column:
        """w·e²"""
        return self.e * self.e * self.w if self.w else self.e * self.e

    @cached_property
    def standardized_squares(self) -> list[float]:
        """r² = w·e² / (σ²·(1 − h))"""
        if self.knows_errors:
            return ratios(self.squares, self.slack)
        if self.fit.is_perfect:
            return [nan] * len(self.y)
        variance = self.fit.sse / self.fit.df_residual
        return ratios(self.squares, self.slack * variance)


def fitted(rows: Influence) -> list[float]:
    """ŷ = X·b"""
    return floats(rows.fitted)


def residuals(rows: Influence) -> list[float]:
    """e = y − ŷ"""
    return floats(rows.e)


def leverage(rows: Influence) -> list[float]:
    """h = w·xᵀ(XᵀX)⁻¹x"""
    return floats(rows.h)


def leave_one_out_residuals(rows: Influence) -> list[float]:
    """e / (1 − h): the error in predicting each row from all the others."""
    return ratios(rows.e, rows.slack)


def standardized_residuals(rows: Influence) -> list[float]:
    """r = e·√w / (σ·√(1 − h))"""
    return _signed_roots(rows.standardized_squares, rows.e)


def studentized_residuals(rows: Influence) -> list[float]:
    """The same with σ from the other rows, which is undefined if those fit perfectly."""
    if rows.knows_errors:
        return standardized_residuals(rows)
    fit, df = rows.fit, rows.fit.df_residual - 1
    if fit.is_perfect or not df:
        return [nan] * len(rows.y)
    whole = rows.slack * fit.sse
    # The shares of SSE that go with each row, and that stay with the others.
    shares = zip(ratios(rows.squares, whole), ratios(whole - rows.squares, whole))
    least = float(fit.sse_from_rounding / fit.sse)
    return _signed_roots((df * own / rest if rest > least else nan for own, rest in shares), rows.e)


def cooks_distance(rows: Influence) -> list[float]:
    """r²·h / (p·(1 − h)): how far all the fitted values move without the row."""
    pulls = ratios(rows.h, rows.slack * len(rows.fit.kept))
    return [square * pull for square, pull in zip(rows.standardized_squares, pulls)]


def _signed_roots(squares: Iterable[float], signs: Column) -> list[float]:
    return [-sqrt(s) if sign < 0 else sqrt(s) for s, sign in zip(squares, signs.integers)]


def root_mean_square(errors: list[float], weights: Column | None) -> float:
    """√(Σw·e² / n), on the same scale as σ."""
    if weights:
        errors = [error * sqrt(weight) for error, weight in zip(errors, floats(weights))]
    return hypot(*errors) / sqrt(len(errors))
