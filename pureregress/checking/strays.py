"""Rows that do not belong with the others: far from their fit, or far from them all in x.

The worst row is taken out, and the rest are fitted again, since one stray can hide another.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, sqrt
from typing import NamedTuple

from ..engine.diagnostics import standardized_residuals
from ..engine.distributions import t_p_value
from ..engine.exact import floats
from ..engine.inference import Inference
from ..limits import MAX_MODEL_COLUMNS
from .doubt import HINT
from .quick import is_costly, large_residuals, suspects
from .trial import Trial

_CLEAR = 0.012  # Shared among the rows.
_WORTH_A_LOOK = 0.2  # Others may be hiding a row that comes this close.
_MOST_STRAYS = 6
_MATTERS = 0.01  # Of the residual sum of squares.
GROSS = 10  # A t that is worth a word in any number of rows.
APART = 3  # The ratio of two residuals that makes a gap.
_FEWEST_IN_A_CROWD = 4
_FAR = 25  # Standard deviations of the other rows.


class Stray(NamedTuple):
    row: int  # Its position in the data.
    t: float  # The size of its studentized residual.
    leverage: float = 0.0
    cooks_distance: float = 0.0
    p_value: float = 0.0  # After Bonferroni's correction.
    far_in: str = ""  # A predictor whose slope rests on this row alone.


def strays_in(fit: Trial) -> list[Stray]:
    """The worst first."""
    large = large_residuals(fit.residuals)
    few = fit.looking_at(fit.frame.take(suspects(fit.design, fit.frame, large)))
    crowd, singles = _crowd(fit, large), _far_from_the_fit(few)
    return max(singles, crowd, key=len) or list(_lone_supports(few))[:1]


def _crowd(fit: Trial, large: list[int]) -> list[Stray]:
    """Many wild rows hide each other. But then a wide gap parts them from all the rest."""
    e = fit.residuals
    if len(large) < _FEWEST_IN_A_CROWD:
        return []
    least = abs(e[large[-1]])
    if any(least / APART < abs(residual) < least for residual in e):
        return []
    rest = fit.looking_at(fit.frame.take(sorted(large))).without([fit.frame.rows[i] for i in large])
    if rest.solution.is_perfect:  # y is nearly always the same, as a rare event is.
        return []
    return [Stray(fit.frame.rows[i], abs(e[i]) * float(fit.sigma / rest.sigma)) for i in large]


def _far_from_the_fit(fit: Trial) -> list[Stray]:
    taken: list[Stray] = []
    most = min(_MOST_STRAYS, 1 + fit.df // 8)
    worth_a_look = _CLEAR if is_costly(fit.solution) else _WORTH_A_LOOK
    while len(taken) < most and fit.df > 2 and not fit.solution.is_perfect:
        worst = min(_measured(fit), key=lambda each: (each.p_value, -each.t), default=None)
        if not worst or worst.p_value > worth_a_look or not _matters(worst, fit):
            break
        taken.append(worst)
        fit = fit.without([worst.row])
    while taken and taken[-1].p_value > _CLEAR:
        taken.pop()
    return taken


def _matters(stray: Stray, fit: Trial) -> bool:
    return stray.t**2 > _MATTERS * fit.df or stray.t > GROSS or stray.cooks_distance > 0.5


def _measured(fit: Trial) -> Iterator[Stray]:
    """The row with the largest residual, and the one that moves the fit the most."""
    rows, influence, size = fit.frame.rows, fit.influence, len(fit.solution.kept)
    measures = [
        (row, r * r, h)
        for row, r, h in zip(rows, standardized_residuals(influence), floats(influence.h))
        if h < 1
    ]
    if not measures:
        return
    largest = max(measures, key=lambda each: each[1])
    strongest = max(measures, key=lambda each: each[1] * each[2] / (1 - each[2]))
    for row, square, h in (largest, strongest):
        left = fit.df - square
        t = sqrt(square * (fit.df - 1) / left) if left > 1e-12 * fit.df else inf
        # Half of the risk of a false alarm is shared equally, and half by leverage.
        allotted = (1 / fit.n + h / size) / 2
        p = t_p_value(t, fit.df - 1) / allotted if t < inf else 0.0
        yield Stray(row, t, h, square * h / (1 - h) / size, p)


def _lone_supports(fit: Trial) -> Iterator[Stray]:
    """Rows so far out in one predictor that the others cannot confirm its slope."""
    for text in fit.degrees:
        k = fit.column_of(text)
        if k and k in fit.solution.kept and (row := _far_row(fit, k, text)) is not None:
            rest = fit.without([row])
            if k not in rest.solution.kept or (_has_slope(fit, k) and not _has_slope(rest, k)):
                (h,) = floats(fit.looking_at(fit.some([row])).influence.h)
                yield Stray(row, 0.0, h, inf, 0.0, text)


def _far_row(fit: Trial, k: int, text: str) -> int | None:
    """The row, if any, that is `_FAR` from the others, and has most of Σw·(x − x̄)² to itself."""
    x, whole = fit.numbers[text], fit.sums.centered_product(k, k)
    for end in (min(x.integers), max(x.integers)):
        i = x.integers.index(end)
        weight, total = fit.frame.weights[i] if fit.frame.weights else 1, fit.sums.product(0, 0)
        gap = (x[i] - fit.sums.mean(k)) * total / (total - weight)  # From the mean of the others.
        own = gap**2 * weight * (total - weight) / total
        if own > whole / 2 and gap**2 > _FAR**2 * (whole - own) / (total - weight):
            return fit.frame.rows[i]
    return None


def _has_slope(fit: Trial, k: int) -> bool:
    if fit.solution.is_perfect:
        return True
    t_squared = fit.solution.b[k] ** 2 / Inference(fit.solution, fit.design.names).covariance(k, k)
    return t_p_value(sqrt(t_squared), fit.df) < HINT


def rows_of_leverage_one(fit: Trial) -> list[int]:
    """The fit passes through such a row whatever its y, so only residuals of 0 need be tried."""
    if not (hit := [i for i, e in enumerate(fit.residuals) if abs(e) < 1e-9]):
        return []
    few = fit.looking_at(fit.frame.take(hit[:MAX_MODEL_COLUMNS]))
    return [row for row, h in zip(few.frame.rows, floats(few.influence.h)) if h == 1]


def can_be_robust(fit: Trial) -> bool:
    """Not if a row has leverage 1: among all the user's rows, or under a formula that is new."""
    if fit.design is not fit.source.design and rows_of_leverage_one(fit.looking_at(fit.frame)):
        return False
    return not rows_of_leverage_one(Trial.of(fit.source))
