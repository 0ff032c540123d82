"""Do higher powers of a predictor explain what the fit misses, by more than chance could?

The plain F test says yes too often if the spread is unequal, or if neighbouring rows are alike.
Either can mimic a bend, so the test here allows for both.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import ceil, hypot, sqrt
from operator import mul

from ..engine.distributions import f_p_value
from .dependence import correlation_of_neighbours, is_sorted_by_y
from .quick import inner, standardized
from .trial import Trial

HIGHEST_DEGREE = 8
_NEXT_TO_NOTHING = 0.04


def orthogonal_powers(fit: Trial, text: str) -> Iterator[list[float]]:
    """x, x², … Each is x times the last one, less its parts along the last two, at length 1."""
    x = standardized(fit.numbers[text])
    before, last = [0.0] * fit.n, [w / sqrt(fit.n) for w in fit.root_weights]
    for _ in range(HIGHEST_DEGREE):
        raised = list(map(mul, x, last))
        a, b = inner(raised, last), inner(raised, before)
        rest = [value - a * u - b * v for value, u, v in zip(raised, last, before)]
        if (length := hypot(*rest)) < 1e-9:  # x has no more values than that.
            return
        before, last = last, [value / length for value in rest]
        yield last


def glimpse(fit: Trial, text: str) -> list[float]:
    """How far the residuals go along each of the next two powers. This takes no new fit."""
    powers = islice(orthogonal_powers(fit, text), fit.degrees[text], fit.degrees[text] + 2)
    return [inner(power, fit.residuals) for power in powers]


def share_removed(fit: Trial, curved: Trial) -> float:
    return max(0.0, float(1 - curved.solution.sse / fit.solution.sse))


def p_value_of_terms(fit: Trial, curved: Trial, text: str | None) -> float:
    """For the terms that the second fit adds: powers of this predictor, or any others."""
    share, more = share_removed(fit, curved), fit.df - curved.df
    if curved.solution.is_perfect or share == 1:
        return 0.0
    f = (share / more) / ((1 - share) / curved.df)
    ratio = float(curved.sigma / fit.sigma)
    bend = [before - ratio * after for before, after in zip(fit.residuals, curved.residuals)]

    # How many times the variance of the bend is what F takes it to be.
    parts = [(along * e) ** 2 for along, e in zip(bend, curved.residuals)]
    for_spread = max(1.0, sum(parts) / (inner(bend, bend) or 1))
    r = _dependence_beyond(curved, text, 1 - share) * max(0, correlation_of_neighbours(bend))
    for_dependence = (1 + r) / (1 - r)

    df = ceil(curved.df / for_dependence)  # Rows that are alike count as fewer,
    if for_spread > 1.5:  # and so do rows of which a few have most of the scatter.
        df = min(df, ceil(2 * sum(parts) ** 2 / inner(parts, parts)))
    return f_p_value(f / for_spread / for_dependence, more, df)


def _dependence_beyond(curved: Trial, text: str | None, left: float) -> float:
    """The correlation of neighbours, unless it comes only from a curve that is still too stiff.

    Then a freer curve leaves no correlation, or next to nothing of what the first fit missed.
    `left` is the share of that which this curve leaves.
    """
    rest, n = curved.residuals, curved.n
    r = correlation_of_neighbours(rest)
    if r < 1 / sqrt(n) or is_sorted_by_y(curved):
        return 0.0
    powers = list(islice(orthogonal_powers(curved, text), n // 4)) if text else []
    for power in powers:
        along = inner(power, rest)
        rest = [residual - along * value for residual, value in zip(rest, power)]
    # Each power that is fitted takes about 2/n off the correlation, so that is put back.
    is_independent = correlation_of_neighbours(rest) + 2 * len(powers) / n < 2.5 / sqrt(n)
    if (is_independent and n >= 50) or left * inner(rest, rest) / curved.df < _NEXT_TO_NOTHING:
        return 0.0
    return min(r + 2 * 4 / n, 1 - 1 / n)
