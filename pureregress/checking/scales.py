"""Is the fit better on another scale: the log or the root of y, or the log of a skewed x?

As Box and Cox showed, fits of y on different scales can be compared by their likelihood, once that
allows for how much each scale stretches y.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import fsum, inf, log

from ..document.wording import listed
from ..engine.exact import log_of_ratio
from ..formulas.syntax import Node
from .assumptions import is_series, normality, unequal_spread, variance_inflation
from .classical import skewness_and_excess
from .curvature import Bend, bend_in
from .remedies import HINT, Fault, Remedy
from .trial import Trial

# Gains in deviance, which is −2 times the log-likelihood. Chance gives over 10 once in 600 times.
_CLEAR, _HINT = 10, 4
_MATTERS, _DECISIVE = 0.05, 1.5  # For each row: like taking 5% and 78% off the squared misses.
_SLIGHT_BEND = 0.12  # Of the squared misses.
_SKEWED = 0.75
# Over a smaller ratio of its ends, a log is all but a straight line, and a root all but a log.
_RANGE_FOR_A_LOG, _RANGE_FOR_A_ROOT = 2, 10
_MOST_TO_LOG = 8
_FEW_ROWS = 20


def better_scale(fit: Trial, bend: Bend | None) -> Fault | None:
    """A scale that is clearly more likely, and that mends a fault without bringing another."""
    is_few = fit.n < _FEW_ROWS  # Then a fault seldom shows by itself, so every scale is tried.
    suspects = fit.design.expressions if is_few else [bend.predictor] if bend else []
    responses, predictors = _responses(fit), _to_log(fit, also=suspects)
    if not responses and not predictors:
        return None
    sign = None if fit.source.is_robust else unequal_spread(fit, HINT) or normality(fit, HINT)
    best = _likeliest(fit, responses if bend or sign or is_few else [], predictors)
    if bend and bend.predictor not in best.design.expressions and bend.curved.df == fit.df - 1:
        # Where a square will do, a log of x that would still need powers is a detour.
        skewed = _to_log(fit)
        if bend.predictor in set(predictors).difference(skewed) and bend_in(best):
            best = _likeliest(fit, responses, skewed)
    if not _gains_clearly(fit, best, is_bent=bend is not None):
        return None

    gain, bend_left = _deviance(fit) - _deviance(best), bend_in(best)
    logged = [text for text in predictors if text not in best.design.expressions]
    if bend:
        # A scale that straightens is safer at the ends than a polynomial, and need do only half.
        part = 1 if bend_left and not logged else 1 / 2
        if gain < part * (_deviance(fit) - _deviance(bend.curved)):
            return None
    elif gain < _DECISIVE * fit.n:
        is_bent_now = bend_left and (not logged or bend_left.share > _SLIGHT_BEND)
        if is_bent_now or (unequal_spread(best) and not unequal_spread(fit, HINT)):
            return None
        return _worded(fit, best, logged, None, sign)
    # The finding is named after what the new scale mends. A slight bend that stays is not that.
    is_beside_the_point = bend and bend_left and bend.share < _SLIGHT_BEND
    is_spread = not bend and sign and sign.kind == "spread"
    return _worded(fit, best, logged, bend, sign if is_beside_the_point or is_spread else None)


def _worded(
    fit: Trial, best: Trial, logged: list[str], bend: Bend | None, sign: Fault | None
) -> Fault:
    """As the sign in the residuals, if a new scale of y mends that, and else as curvature."""
    y = best.design.response.text
    has_new_y = y != fit.design.response.text
    changes = [y] * has_new_y + [f"log({text})" for text in logged]
    if sign and has_new_y:
        kind, headline, seen = sign.kind, sign.headline, sign.headline
    elif bend:
        kind, headline, seen = "curvature", bend.headline, bend.seen
    else:
        kind, headline = (
            "curvature",
            f"The formula fits better with {listed(changes, 2)}.",
        )
        seen = "The formula has the wrong shape for these rows."
    if skewed := [text for text in _to_log(fit) if text in logged]:
        seen += f" The few rows with the largest {listed(skewed)} have too much say in the fit."
    step = f"That is a matter of scale: the same rows fit clearly better with {listed(changes)}."
    if has_new_y:
        step += f" The coefficients and predictions are then those of {y}."
    return Fault(kind, headline, f"{seen} {step}", Remedy(best.design.formula))


def rescalings(fit: Trial) -> Iterator[str]:
    """The formula on each other scale of y, with and without the logs of the skewed predictors."""
    skewed = _to_log(fit)
    for response in ["", *_responses(fit)]:
        if response:
            yield _rescaled(fit, response, [])
        if skewed:
            yield _rescaled(fit, response, skewed)


def _likeliest(fit: Trial, responses: list[str], predictors: list[str]) -> Trial:
    """First the scale of y, with all of the logs or none. Then each log in turn has to pay."""

    def cost(choice: tuple[str, frozenset[str]]) -> float:
        response, logged = choice
        other = fit.tried(_rescaled(fit, response, logged)) if response or logged else fit
        # Each change has to earn its place, and a root is harder to interpret than a logarithm.
        changes = len(logged) + bool(response) / 2 + response.startswith("sqrt(")
        return _deviance(other) + _HINT * changes if other else inf

    choices = [(y, frozenset(logged)) for y in ["", *responses] for logged in ([], predictors)]
    response, logged = min(choices, key=cost)
    for text in predictors:
        response, logged = min((response, logged), (response, logged ^ {text}), key=cost)
    return (fit.tried(_rescaled(fit, response, logged)) if response or logged else None) or fit


def _gains_clearly(fit: Trial, other: Trial, is_bent: bool) -> bool:
    """Also without the worst row, since a logarithm is no way to deal with one slip."""

    def gain(before: Trial, after: Trial) -> float:
        """Rows count for less if they are few, or if each mostly repeats its neighbour."""
        whole = (_deviance(before) - _deviance(after)) * before.df / before.n
        is_sure = is_bent or whole > _DECISIVE * before.n or not is_series(before)
        return whole if is_sure else whole / variance_inflation(after)

    if other is fit or not gain(fit, other) > max(_CLEAR, _MATTERS * fit.n):
        return False
    before, after = fit.tried(dropping=fit.worst_row), other.tried(dropping=fit.worst_row)
    return bool(before and after and gain(before, after) > _HINT)


def _deviance(fit: Trial) -> float:
    """n·log SSE − 2·Σ log g′(y), where g is the scale of the response. Lower is more likely."""
    if fit.solution.is_perfect:
        return -inf
    deviance = fit.n * log_of_ratio(*fit.solution.sse.as_integer_ratio())
    response = fit.design.response
    if response.text == fit.source.design.response.text:
        return deviance
    y = fit.source.design.y(fit.frame)
    # A root is infinitely steep at 0, so a 0 gets its mean slope up to the next value.
    at_zero = log(min(filter(None, y.integers), default=1)) - log(4)
    logs = fsum(log(v) if v else at_zero for v in y.integers) - fit.n * log(y.denominator)
    return deviance + (2 * logs if response.value == "log" else logs + fit.n * log(4))


def _responses(fit: Trial) -> list[str]:
    """Not through the origin, and not with weights, which were meant for y as it is."""
    y = fit.design.response
    if not fit.design.has_intercept or fit.frame.weights or (least := _least(fit, y)) < 0:
        return []
    values = fit.frame.numbers[y.value].integers
    root = [f"sqrt({y.text})"] if max(values) > _RANGE_FOR_A_ROOT * min(values) else []
    return [f"log({y.text})", *root] if least else root


def _to_log(fit: Trial, also: Collection[str] = ()) -> list[str]:
    """Positive predictors that are skewed, or are among `also`, and stand bare wherever used."""
    design, chosen = fit.design, []
    for text, node in design.expressions.items() if design.has_intercept else ():
        terms = [term for term in design.terms.values() if node.value in term.names]
        x = fit.numbers[text].integers
        top = max(x)
        if top > _RANGE_FOR_A_LOG * min(x) > 0 and len(set(x)) > 2:
            is_apt = text in also or skewness_and_excess([value / top for value in x])[0] > _SKEWED
            if is_apt and all(text in term.variables for term in terms) and _least(fit, node) > 0:
                chosen.append(text)
    return chosen[: 1 if fit.is_wide else _MOST_TO_LOG]


def _least(fit: Trial, node: Node) -> int:
    """The sign of a plain column's least value, in all the rows that the user fitted. Else −1."""
    if node.kind != "name" or node.value in fit.source.record.dates:
        return -1
    return min(1, min(fit.source.frame.numbers[node.value].integers))


def _rescaled(fit: Trial, response: str, logged: Collection[str]) -> str:
    terms = [
        ":".join(f"log({text})" if text in logged else text for text in term.variables)
        for term in fit.design.terms.values()
    ]
    return fit.design.formula_with(terms, response)
