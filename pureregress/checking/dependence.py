"""Do rows that stand together miss together? That matters only if their order means something."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from math import ceil, log, sqrt
from operator import eq, gt, lt, mul
from typing import NamedTuple

from ..document.wording import significant
from ..errors import RegressionError
from .doubt import HINT, Doubt, Remedy
from .durbin_watson import durbin_watson, knows_its_columns
from .quick import inner
from .trial import Trial

_CLEAR = 0.004
_CLEAR_IF_NEGATIVE = 0.001
_MATTERS = 0.2  # A correlation that makes the standard errors a fifth too small.
_SORTED = 0.95  # The share of the steps that go one way.
_FEWEST_ROWS_TO_KEEP = 8
_MOST_FOR_EXACT = 30  # With more rows, the approximate p-value decides as well, and far sooner.


class Echo(NamedTuple):
    correlation: float  # Of each residual with the one before.
    is_clear: bool


def correlation_of_neighbours(values: Sequence[float]) -> float:
    return inner(values, values[1:]) / (inner(values, values) or 1)


def echo_in(fit: Trial) -> Echo | None:
    e = fit.residuals
    r = correlation_of_neighbours(e)
    if abs(r) < _MATTERS or not _is_widespread(e) or is_sorted_by_y(fit):
        return None
    p = durbin_watson(fit, _MOST_FOR_EXACT).p_value
    if r > 0:
        return Echo(r, p < _CLEAR) if p < HINT else None
    return Echo(r, True) if 1 - p < _CLEAR_IF_NEGATIVE and knows_its_columns(fit) else None


def _is_widespread(e: list[float]) -> bool:
    """Where the spread is unequal, a few large neighbours can move d by chance."""
    products = list(map(mul, e, e[1:]))
    return sum(products) ** 2 > 5 * inner(products, products)


def is_sorted_by_y(fit: Trial) -> bool:
    """All through, or within groups. A rising series is not, as its predictor is in order too."""
    y = fit.design.y(fit.frame).integers
    numbers = [column.integers for column in fit.numbers.values()]
    for group in [[0] * fit.n, *fit.labels.values(), *numbers]:
        is_within = list(map(eq, group, group[1:]))
        steps = sum(is_within)
        if steps >= fit.n / 4:
            ups, downs = _ups_and_downs(y, is_within)
            order = max(ups, downs) / (ups + downs or 1)
            others = (max(_ups_and_downs(x, is_within)) / steps for x in numbers)
            if order >= _SORTED and all(other < order for other in others):
                return True
    return False


def _ups_and_downs(values: Sequence[int], counts: list[bool]) -> tuple[int, int]:
    ups, downs = (sum(compress(map(order, values, values[1:]), counts)) for order in (lt, gt))
    return ups, downs


def dependence(fit: Trial, echo: Echo) -> tuple[Doubt, Trial]:
    """The doubt, and the fit with only what is new in each residual."""
    e, r = fit.residuals, echo.correlation
    if r > 0:
        seen, wrong = "tend to miss on the same side", "small, and the intervals too narrow"
    else:
        seen, wrong = "tend to miss on opposite sides", "large, and the intervals too wide"
    remedy = _thinning(fit, abs(r))
    if remedy.every > 1:
        step = f"Add what is lacking if you can, or else keep one row in {remedy.every}."
    else:
        step = "Look at the residuals in order, for what changes along the table."
    doubt = Doubt(
        "dependence",
        f"Neighbouring rows {seen} (correlation {significant(r, 2)}).",
        f"Neighbouring rows {seen}: each residual has a correlation of {significant(r, 2)} with "
        "the one before, as in a series in time, or a table sorted by something that the model "
        f"lacks. The standard errors and p-values take the rows as independent, so they are "
        f"likely too {wrong}. {step}",
        remedy,
    )
    news = [e[0] * sqrt(1 - r * r), *(now - r * before for before, now in zip(e, e[1:]))]
    return doubt, fit.with_residuals(news)


def _thinning(fit: Trial, r: float) -> Remedy:
    """Keep every kth row, for a k at which the correlation has faded, if enough rows remain."""
    widest = fit.n // max(_FEWEST_ROWS_TO_KEEP, len(fit.solution.kept) + 4)
    every = max(2, min(widest, ceil(log(_MATTERS) / log(r))))
    while every <= widest:
        with suppress(RegressionError):
            thinned = fit.thinned(every)
            is_usable = not (thinned.has_lost_a_column or thinned.solution.is_perfect)
            if is_usable and not echo_in(thinned):
                return Remedy(every=every)
        every += ceil(every / 4)
    return Remedy(plot="residuals", against="order")
