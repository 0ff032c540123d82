"""Do the rows scatter more in some places than in others?

Breusch–Pagan says whether they do. But a few large squares can sway it, and it does not say
where. So the sizes of the residuals must also go with one predictor, or with the fitted values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import copysign, fsum, sqrt
from statistics import median
from typing import NamedTuple

from ..engine.distributions import f_p_value
from .bends import clear_bend_in
from .classical import breusch_pagan
from .doubt import HINT, Doubt, Remedy, roughly
from .quick import inner, is_costly
from .rewriting import is_positive, with_logarithms
from .strays import can_be_robust
from .trial import Trial

_CLEAR = 0.009  # Shared among the directions.
_MATTERS = 0.025  # Of the variation in the sizes. Two halves whose spreads are 4 to 5 give 2%.
_SMALLEST_GROUP = 5


class Fan(NamedTuple):
    along: str  # A predictor, or "" for the fitted values.
    share: float  # Of the variation in the sizes of the residuals, beyond chance.
    p_value: float
    wide: str  # Where, in words.
    narrow: str
    ratio: float  # Of the spreads there.
    is_clear: bool = False


def fan_in(fit: Trial) -> Fan | None:
    fans = list(_fans(fit))
    strong = [fan for fan in fans if fan.share >= _MATTERS and fan.p_value < HINT / len(fans)]
    if not strong:
        return None
    fan = min(strong, key=lambda each: (each.p_value, -each.share))
    is_clear = fan.p_value < _CLEAR / len(fans)
    if is_clear and not is_costly(fit.solution):  # Among many columns it would miss any one.
        is_clear = breusch_pagan(fit).p_value < HINT
    return fan._replace(is_clear=is_clear)


def _fans(fit: Trial) -> Iterator[Fan]:
    for text, column in fit.numbers.items():
        yield from _along(text, column.integers, fit.residuals)
    for text, labels in fit.labels.items():
        yield from _between_levels(fit.design.factors[text].node.text, labels, fit.residuals)
    if fit.numbers and fit.solution.df_model > 1:
        fitted = fit.solution.fitted(fit.design.matrix(fit.frame))
        yield from _along("", fitted.integers, fit.residuals)


def _sizes(residuals: list[float]) -> list[float]:
    """|e|, tilted so that an error in the fit does not move them if the residuals are lopsided."""
    tilt = fsum(copysign(1, e) for e in residuals) / len(residuals)
    return [abs(e) - tilt * e for e in residuals]


def _along(text: str, values: Sequence[int], residuals: list[float]) -> Iterator[Fan]:
    """The line of the sizes on the ranks of the values, in which no far value has much say."""
    ranks, centered = _centered_ranks(values), _centered(_sizes(residuals))
    slope, whole = inner(ranks, centered), inner(ranks, ranks) * inner(centered, centered)
    if whole < 1e-9:
        return
    ordered, third = sorted(ranks), len(ranks) // 3
    low, high = min(ordered[third], -0.5), max(ordered[-1 - third], 0.5)
    spreads = {
        "low": _spread([e for e, r in zip(residuals, ranks) if r <= low]),
        "high": _spread([e for e, r in zip(residuals, ranks) if r >= high]),
    }
    narrow, wide = sorted(spreads, key=spreads.__getitem__)
    share, p = _tested(slope**2 / whole, 1, len(ranks) - 2)
    name = text or "the fitted value"
    yield Fan(text, share, p, f"where {name} is {wide}", f"where it is {narrow}", _ratio(spreads))


def _between_levels(name: str, labels: Sequence[str], residuals: list[float]) -> Iterator[Fan]:
    """Brown and Forsythe's test: do the distances from each level's median differ by level?"""
    by_level = defaultdict(list)
    for label, residual in zip(labels, residuals):
        by_level[label].append(residual)
    groups = {level: e for level, e in by_level.items() if len(e) >= _SMALLEST_GROUP}
    if len(groups) < 2:
        return
    distances = list(map(_distances_from_median, groups.values()))
    overall = _centered([distance for group in distances for distance in group])
    within = [value for group in distances for value in _centered(group)]
    if (whole := inner(overall, overall)) < 1e-9:
        return
    r_squared = 1 - inner(within, within) / whole
    share, p = _tested(r_squared, len(groups) - 1, len(within) - len(groups))
    spreads = {level: _spread(e) for level, e in groups.items()}
    narrow, *_, wide = sorted(spreads, key=spreads.__getitem__)
    yield Fan(name, share, p, f"where {name} is {wide}", f"where it is {narrow}", _ratio(spreads))


def _tested(r_squared: float, df: int, df_residual: int) -> tuple[float, float]:
    """The adjusted R², and the p-value of F."""
    rest = max(1 - r_squared, 1e-12) / df_residual
    return 1 - rest * (df + df_residual), f_p_value(max(r_squared, 0) / df / rest, df, df_residual)


def _centered_ranks(values: Sequence[int]) -> list[float]:
    """Equal values share the middle of their ranks."""
    ordered = sorted(values)
    last = dict(zip(ordered, range(len(ordered))))
    from_the_top = dict(zip(reversed(ordered), range(len(ordered))))
    return [(last[value] - from_the_top[value]) / 2 for value in values]


def _centered(values: list[float]) -> list[float]:
    mean = fsum(values) / len(values)
    return [value - mean for value in values]


def _distances_from_median(values: list[float]) -> list[float]:
    middle = median(values)
    return [abs(value - middle) for value in values]


def _spread(residuals: list[float]) -> float:
    return sqrt(inner(residuals, residuals) / len(residuals))


def _ratio(spreads: dict[str, float]) -> float:
    return max(spreads.values()) / max(min(spreads.values()), 1e-12)


class Mending(NamedTuple):
    fit: Trial
    remedy: Remedy
    step: str


def spread(fit: Trial, fan: Fan) -> tuple[Doubt, Trial]:
    """The doubt, and the best fit that is free of it, if there is one."""
    times = "over 1000" if fan.ratio > 1000 else roughly(fan.ratio)
    scatter = f"The rows scatter {times} times as widely {fan.wide}"
    headline, seen = f"{scatter}.", f"{scatter} as {fan.narrow}."
    if fit.source.is_robust:
        message = f"{seen} The robust standard errors allow for that."
        return Doubt("spread", headline, message, is_allowed_for=True), fit
    spoils = (
        "The coefficients are still fair, but their standard errors and p-values take the spread "
        "as equal, and prediction intervals are too narrow in one place and too wide in the other."
    )
    best = _best_mending(fit, fan)
    return Doubt("spread", headline, f"{seen} {spoils} {best.step}", best.remedy), best.fit


def _best_mending(fit: Trial, fan: Fan) -> Mending:
    for mending in sorted(_mendings(fit, fan), key=lambda each: each.fit.misfit):
        if _is_even(mending.fit, fit):
            return mending
    if can_be_robust(fit):
        return Mending(fit, Remedy(robust=True), "Use robust standard errors, which allow for it.")
    return Mending(fit, Remedy(plot="spread"), "Look at where the spread changes.")


def _mendings(fit: Trial, fan: Fan) -> Iterator[Mending]:
    if fit.frame.weights or is_costly(fit.solution):
        return
    for logged in fit.with_each(with_logarithms(fit)):
        step = f"Fit {logged.design.response.text}, whose spread is even."
        yield Mending(logged, Remedy(logged.design.formula), step)
    if (x := fit.design.expressions.get(fan.along)) and is_positive(fit, x):
        for weights in (f"1/{x.text}", f"1/{x.text}^2"):
            step = "Use weights, so that the rows that scatter more count for less."
            yield Mending(fit.with_weights(weights), Remedy(weights=weights), step)


def is_better_weighted(fit: Trial, curved: Trial) -> bool:
    """Whether weights do more than a curve. A few wild rows at one end can look like a bend."""
    fan = fan_in(fit)
    if not fan or not fan.is_clear:
        return False
    weighted = (each.fit for each in _mendings(fit, fan) if each.remedy.weights)
    return any(other.misfit < curved.misfit and _is_even(other, fit) for other in weighted)


def _is_even(other: Trial, fit: Trial) -> bool:
    """Whether a change leaves no hint of unequal spread, and does no harm in another way."""
    if other.solution.is_perfect:
        return True
    return other.misfit < fit.misfit and not fan_in(other) and not clear_bend_in(other)
