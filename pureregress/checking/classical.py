"""Breusch–Pagan, lack of fit and Shapiro–Wilk as R has them, and the small tests of the steps.

The report's fourth is in `durbin_watson`. With weights, each is of the weighted residuals √w·e.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import partial
from itertools import repeat
from math import asin, erfc, exp, fsum, inf, log, nan, pi, sqrt, trunc
from operator import mul
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from ..core import Column
from ..engine.distributions import f_p_value
from ..errors import RegressionError
from ..models.refitting import refit
from .trial import Trial, inner

MOST_FOR_SHAPIRO_WILK = 5000
_UNIT = 2.0**40  # A squared residual is about 1, and is rounded to so many parts.

Key = TypeVar("Key")


class Outcome(NamedTuple):
    """A test's result, or the reason why it has none."""

    statistic: float = nan
    p_value: float = nan
    skipped: str = ""


def breusch_pagan(fit: Trial) -> Outcome:
    """Koenker's form: n·R² for the fit of the squared residuals on X is χ²."""
    squares = Column([trunc(e * e * _UNIT + 0.5) for e in fit.residuals])
    formula = fit.design._replace(has_intercept=True).formula_with(fit.design.terms)
    try:
        of_squares = refit(fit.result, formula, y=squares, weighted=False).solution
    except RegressionError:
        return Outcome(skipped="the squared residuals cannot be fitted on these predictors")
    if not of_squares.df_model:
        return Outcome(skipped="there is no predictor")
    if of_squares.sst < 4 * fit.n:  # No more than the rounding leaves.
        return Outcome(skipped="all the residuals are of one size")
    statistic, df = float(fit.n * of_squares.ssr / of_squares.sst), of_squares.df_model
    return Outcome(statistic, f_p_value(statistic / df, df, inf))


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
    return Outcome(f, f_p_value(f, df_lack, df_pure))


def _totals_by_cell(fit: Trial) -> Collection[complex]:
    """Σw·e + i·Σw for each group of like rows. A complex number adds up both in one pass."""
    totals: dict[Hashable, complex] = defaultdict(complex)
    values: Iterable[complex] = map(complex, fit.residuals, repeat(1.0))
    if fit.frame.weights:
        values = map(mul, map(complex, fit.residuals, fit.root_weights), fit.root_weights)
    labels, numbers = fit.frame.labels, fit.frame.numbers
    columns: list[Sequence[Hashable]] = [
        labels[name] if name in labels else numbers[name].integers
        for name in fit.design.predictor_names
    ] or [[0] * fit.n]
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


def normal_tail(z: float) -> float:
    """P(Z > z)"""
    return erfc(z / sqrt(2)) / 2


def skewness_and_excess(values: Sequence[float]) -> tuple[float, float]:
    """Both are 0 for the normal. The excess kurtosis grows with the length of the tails."""
    mean = fsum(values) / len(values)
    centered = [value - mean for value in values]
    squares = list(map(mul, centered, centered))
    second, third, fourth = fsum(squares), inner(squares, centered), inner(squares, squares)
    return sqrt(len(values)) * third / second**1.5, len(values) * fourth / second**2 - 3


def grouped(keys: Iterable[Key], values: Iterable[float]) -> dict[Key, list[float]]:
    groups = defaultdict(list)
    for key, value in zip(keys, values):
        groups[key].append(value)
    return groups


def between_groups(groups: Sequence[Sequence[float]]) -> float:
    """The p-value of a one-way analysis of variance."""
    n, df = sum(map(len, groups)), len(groups) - 1
    of_the_mean = fsum(map(fsum, groups)) ** 2 / n
    whole = fsum(inner(group, group) for group in groups) - of_the_mean
    if whole < 1e-9 or not 0 < df < n - 1:
        return 1.0
    between = max(0.0, fsum(fsum(group) ** 2 / len(group) for group in groups) - of_the_mean)
    within = max(whole - between, 1e-12) / (n - 1 - df)
    return f_p_value(between / df / within, df, n - 1 - df)


def bins_of(values: Sequence[int], count: int) -> list[int]:
    """Which of so many equal parts of the sorted values each is in. Equal values stay together.

    >>> bins_of([50, 10, 20, 20, 90, 70], 3)
    [1, 0, 1, 1, 2, 2]
    """
    ordered = sorted(values)
    cuts = []
    for place in (k * len(values) / count for k in range(1, count)):
        value = ordered[int(place)]
        middle = (bisect_left(ordered, value) + bisect_right(ordered, value)) / 2
        cuts.append(value if middle >= place else value + 1)
    return list(map(partial(bisect_right, cuts), values))
