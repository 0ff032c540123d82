"""Three tests as R has them: Breusch–Pagan, lack of fit, and Shapiro–Wilk.

The fourth is in `durbin_watson`. With weights, each is of the weighted residuals √w·e.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import repeat
from math import asin, exp, fsum, log, nan, pi, sqrt, trunc
from operator import mul
from statistics import NormalDist
from typing import NamedTuple

from ..core import Column
from ..engine.distributions import f_p_value
from ..formulas.rounding import solve_design
from ..formulas.syntax import name_node
from .quick import inner
from .tails import chi_square_tail, normal_tail
from .trial import Trial

MOST_FOR_SHAPIRO_WILK = 5000
_UNIT = 2.0**40  # A squared residual is about 1, and is rounded to so many parts.


class Outcome(NamedTuple):
    """A test's result, or the reason why it has none."""

    statistic: float = nan
    p_value: float = nan
    df: tuple[int, ...] = ()
    skipped: str = ""


def breusch_pagan(fit: Trial) -> Outcome:
    """Koenker's form: n·R² for the fit of the squared residuals on X is χ²."""
    design = fit.design._replace(has_intercept=True)
    squares = Column([trunc(e * e * _UNIT + 0.5) for e in fit.residuals])
    frame = fit.frame._replace(weights=None, numbers={**fit.frame.numbers, "": squares})
    sums = design._replace(response=name_node("")).sums(frame)
    of_squares = solve_design(design, sums, fit.source.record.rounding)
    if not of_squares.df_model:
        return Outcome(skipped="there is no predictor")
    if of_squares.sst < 4 * fit.n:  # No more than the rounding leaves.
        return Outcome(skipped="all the residuals are of one size")
    statistic, df = float(fit.n * of_squares.ssr / of_squares.sst), of_squares.df_model
    return Outcome(statistic, chi_square_tail(statistic, df), (df,))


def lack_of_fit(fit: Trial) -> Outcome:
    """Rows with the same predictors differ by pure error. Does the fit miss more than that?"""
    totals = _totals_by_cell(fit)
    df_lack, df_pure = len(totals) - len(fit.solution.kept), fit.n - len(totals)
    if not df_pure:
        return Outcome(skipped="no two rows have the same predictors")
    if df_lack <= 0:
        return Outcome(skipped="the model has a coefficient for each group of like rows")
    lack = fsum([total.real**2 / total.imag for total in totals])  # Σ (Σw·e)² / Σw
    pure = fit.df - lack  # The residuals are in units of σ, so their squares add up to df.
    if pure < 1e-9 * fit.df:
        return Outcome(skipped="rows with the same predictors have the same response")
    f = (lack / df_lack) / (pure / df_pure)
    return Outcome(f, f_p_value(f, df_lack, df_pure), (df_lack, df_pure))


def _totals_by_cell(fit: Trial) -> Collection[complex]:
    """Σw·e + i·Σw for each group of like rows. A complex number adds up both in one pass."""
    totals: dict[Hashable, complex] = defaultdict(complex)
    values: Iterable[complex] = map(complex, fit.residuals, repeat(1.0))
    if fit.frame.weights:
        values = map(mul, map(complex, fit.residuals, fit.root_weights), fit.root_weights)
    columns = fit.predictor_values or [[0] * fit.n]
    for cell, value in zip(columns[0] if len(columns) == 1 else zip(*columns), values):
        totals[cell] += value
    return totals.values()


def shapiro_wilk(values: Sequence[float]) -> Outcome:
    """W is the squared correlation of the sorted values with what a normal sample would give.

    Those scores and the p-value are Royston's approximations (1995), as they are in R.
    """
    n = len(values)
    if not 3 <= n <= MOST_FOR_SHAPIRO_WILK:
        return Outcome(skipped=f"it is for 3 to {MOST_FOR_SHAPIRO_WILK:,} rows")
    mean = fsum(values) / n
    centered = sorted(value - mean for value in values)
    if centered[-1] - centered[0] < 1e-9:
        return Outcome(skipped="all the residuals are the same")
    w = min(1.0, inner(_scores(n), centered) ** 2 / inner(centered, centered))
    return Outcome(w, _p_value_of_w(w, n))


# Royston's corrections to the largest score and the next, as polynomials in 1/√n.
_CORRECTIONS = [
    [0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
    [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
]


def _scores(n: int) -> list[float]:
    """In order, and scaled to length 1."""
    if n == 3:
        return [-sqrt(0.5), 0, sqrt(0.5)]
    quantile = NormalDist().inv_cdf
    scores = [quantile((rank - 0.375) / (n + 0.25)) for rank in range(1, n + 1)]
    length, corrections = sqrt(inner(scores, scores)), _CORRECTIONS[: 2 if n > 5 else 1]
    ends = [z / length + _polynomial(c, 1 / sqrt(n)) for z, c in zip(scores[::-1], corrections)]
    middle = scores[len(ends) : -len(ends)]
    scale = sqrt((1 - 2 * inner(ends, ends)) / inner(middle, middle))
    return [*(-z for z in ends), *(scale * z for z in middle), *reversed(ends)]


def _p_value_of_w(w: float, n: int) -> float:
    """A transformation of W is close to normal. For three values the chance is exact."""
    if w == 1:
        return 1.0
    if n == 3:
        return max(0.0, 6 / pi * (asin(sqrt(w)) - pi / 3))
    if n <= 11:
        value = -log(max(0.459 * n - 2.273 - log(1 - w), 1e-99))
        mean = _polynomial([0.5440, -0.39978, 0.025054, -0.0006714], n)
        log_deviation = _polynomial([1.3822, -0.77857, 0.062767, -0.0020322], n)
    else:
        value = log(1 - w)
        mean = _polynomial([-1.5861, -0.31082, -0.083751, 0.0038915], log(n))
        log_deviation = _polynomial([-0.4803, -0.082676, 0.0030302], log(n))
    return normal_tail((value - mean) / exp(log_deviation))


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
