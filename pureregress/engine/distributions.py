"""Tail areas and quantiles of F and Student's t, to 12 digits.

t² is F with one degree of freedom above, and a tail of F is the incomplete beta function

    Iₓ(a, b) = xᵃ(1 − x)ᵇ / B(a, b) / (a continued fraction),

where a = df₂/2, b = df₁/2 and x = df₂ / (df₂ + df₁·F). The statistic comes in as an exact ratio
and the area goes out as a logarithm, so neither overflows on the way.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import exp, inf, isfinite, lgamma, log, log1p, nan, pi
from numbers import Real
from typing import Any

from ..errors import RegressionError
from .exact import log_of_ratio

_AS_GOOD_AS_INFINITE = 10**20  # Degrees of freedom.
_MOST_ON_BOTH_SIDES = 10**9  # The work grows with the smaller of the two.


def f_p_value(f: float | Fraction, df1: float, df2: float) -> float:
    """P(F > f)

    >>> round(f_p_value(3, 2, 2), 12)
    0.25
    """
    f, (df1, df2) = _number(f, "f"), _freedoms(df1, df2)
    if isinstance(f, float) and not isfinite(f):
        return {inf: 0.0, -inf: 1.0}.get(f, nan)
    numerator, denominator = f.as_integer_ratio()
    return exp(_log_tail(numerator, denominator, df1, df2)[0]) if numerator > 0 else 1.0


def t_p_value(t: float, df: float) -> float:
    """P(|T| > |t|), the two-sided p-value."""
    value = _number(t, "t")
    return f_p_value(Fraction(value) ** 2 if -inf < value < inf else value * value, 1, df)


def f_quantile(p: float, df1: float, df2: float) -> float:
    """The f for which P(F > f) = p."""
    root = _checked_root(p, df1, df2)
    return root * root


def t_quantile(p: float, df: float) -> float:
    """The t for which P(|T| > t) = p: with p = 0.05, the factor of a 95% interval.

    >>> round(t_quantile(0.05, 10), 6)
    2.228139
    """
    return _checked_root(p, 1, df)


def _number(value: Any, name: str) -> float | Fraction:
    if isinstance(value, (int, Fraction)):
        return value
    if isinstance(value, (Real, Decimal)):
        return float(value)
    raise RegressionError(f"{name} must be one number, not {value!r}.")


def _freedoms(*given: Any) -> list[float]:
    """They need not be whole numbers, and one may be infinite."""
    found = [_number(df, "The degrees of freedom") for df in given]
    for df in found:
        if not df >= 1:
            raise RegressionError(f"The degrees of freedom must be 1 or more, not {df}.")
    if min(found) > _MOST_ON_BOTH_SIDES:
        raise RegressionError(f"Only one of df1 and df2 may be above {_MOST_ON_BOTH_SIDES:,}.")
    return [float(min(df, _AS_GOOD_AS_INFINITE)) for df in found]


def _checked_root(p: float, df1: float, df2: float) -> float:
    area, (df1, df2) = _number(p, "p"), _freedoms(df1, df2)
    if area < 0 or area > 1:
        raise RegressionError(f"p is the area of a tail, from 0 to 1, such as 0.05. It is not {p}.")
    if 0 < float(area) < 1:
        return _root_of_quantile(float(area), df1, df2)
    return {0.0: inf, 1.0: 0.0}.get(float(area), nan)


@lru_cache(maxsize=64)
def _root_of_quantile(p: float, df1: float, df2: float) -> float:
    """√f, by Newton's method on log P against log f: a concave curve, so any start will do."""
    if p > 0.5:  # The smaller tail has the more digits, and 1/F is F with its df swapped.
        return 1 / _root_of_quantile(1 - p, df2, df1)
    root = 1.0
    while True:
        numerator, denominator = root.as_integer_ratio()
        log_p, log_density = _log_tail(numerator**2, denominator**2, df1, df2)
        step = (log_p - log(p)) * exp(log_p - log_density) / 2
        root *= exp(min(step, 5))
        if abs(step) < 1e-11 or root == inf:  # What a step leaves is about its square.
            return root


def _log_tail(numerator: int, denominator: int, df1: float, df2: float) -> tuple[float, float]:
    """For f = numerator / denominator: the logarithms of P(F > f) and of the density of log f."""
    a, b = df2 / 2, df1 / 2
    (above, under1), (below, under2) = df1.as_integer_ratio(), df2.as_integer_ratio()
    above, below = above * under2, below * under1  # Whole numbers in the ratio df1 : df2.
    whole = below * denominator + above * numerator
    x, y = below * denominator / whole, above * numerator / whole
    # a − (a + b)·x, which would cancel if it were taken in floats.
    gap = above * below * (numerator - denominator) / (2 * whole * under1 * under2)
    log_density = (
        _log_peak(a, b)
        + _log_falloff(a, -gap, (above + below) * denominator, whole)
        + _log_falloff(b, gap, (above + below) * numerator, whole)
    )
    # The fraction is quick on one side of the peak. On the other, Iₓ(a, b) = 1 − I₁₋ₓ(b, a).
    if gap > (a - b) / (a + b + 2):  # That is x < (a + 1) / (a + b + 2).
        return log_density - log(_continued_fraction(a, b, x, gap)), log_density
    return log1p(-exp(log_density) / _continued_fraction(b, a, y, -gap)), log_density


@lru_cache(maxsize=64)
def _log_peak(a: float, b: float) -> float:
    """log(xᵃ(1 − x)ᵇ / B(a, b)) at its peak. Stirling's formula cancels the large parts."""
    errors = _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return log(a * b / (2 * pi * (a + b))) / 2 + errors


def _stirling_error(z: float) -> float:
    """What Stirling's formula for log Γ(z) leaves out."""
    if z < 20:
        return lgamma(z) - ((z - 0.5) * log(z) - z + log(2 * pi) / 2)
    return 1 / (12 * z) - 1 / (360 * z**3) + 1 / (1260 * z**5) - 1 / (1680 * z**7)


def _log_falloff(a: float, gap: float, numerator: int, denominator: int) -> float:
    """a·log(1 + u) − a·u, where u = gap / a and 1 + u = numerator / denominator."""
    u = gap / a
    if abs(u) > 0.5:
        return a * log_of_ratio(numerator, denominator) - gap
    if abs(gap) < 30:
        return a * log1p(u) - gap
    # The two parts are large and nearly equal, so sum the series of their difference.
    v = u / (2 + u)
    return 2 * a * sum(v**k / k for k in range(39, 1, -2)) - gap * v


def _continued_fraction(a: float, b: float, x: float, gap: float) -> float:
    """DiDonato and Morris's fraction, evaluated from the front by Lentz's method."""
    value = above = a * (gap + 1) / (a + 1)
    below = 0.0
    width, rise = a - 1, 2 - x
    for m in count(1.0):
        width += 2.0
        ratio = x / width
        shared, grown = m * (b - m) * ratio, a + m
        top = shared * (grown - 1.0) * (grown + b - 1.0) * ratio
        bottom = m + shared + grown * (gap + 1.0 + m * rise) / (width + 2.0)
        above = bottom + top / above
        below = 1.0 / (bottom + top * below)
        change = above * below
        value *= change
        if -1e-15 < change - 1.0 < 1e-15:
            break
    return value
