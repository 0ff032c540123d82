"""A bend in words, and the formula that follows it best."""

from __future__ import annotations

from math import prod

from ..document.wording import listed
from ..formulas.syntax import spelled
from .bends import MOST_CELLS, Bend, bend_in, clear_bend_in
from .doubt import Doubt, Remedy, percent
from .rewriting import with_every_cell, with_logarithms, with_roots
from .trial import Trial

_MOST_STEPS = 6
_ODDITY = 10  # In BIC. A root or a reciprocal is less familiar, and has to earn its place.


def curvature(fit: Trial, bend: Bend) -> tuple[Doubt, Trial]:
    """The doubt, and the best fit that is free of it."""
    y = fit.design.response.text
    if bend.predictor:
        seen = headline = f"{y} bends with {bend.predictor}, and the fit does not follow."
    elif bend.pair:
        headline = f"How {y} goes with {bend.pair[0]} depends on {bend.pair[1]}."
        seen = f"{headline[:-1]}, and the fit does not allow for that."
    else:
        names = listed(list(map(spelled, fit.design.predictor_names)))
        headline = f"The fit has the wrong shape for how {y} goes with {names}."
        seen = f"Rows with the same {names} agree with each other better than with the fit."
    if bend.direction:
        ends, middle = ("above", "below") if bend.direction > 0 else ("below", "above")
        seen = (
            f"{y} bends with {bend.predictor}: the rows lie {ends} the fit where "
            f"{bend.predictor} is low or high, and {middle} it in between."
        )
    spoils = (
        f"That is {percent(bend.share)} of what the fit misses, so its predictions are too high "
        "in some places and too low in others, and its coefficients and p-values describe the "
        "wrong shape."
    )
    best, step = _best_shape(fit, bend)
    remedy = Remedy(plot="residuals") if best is fit else Remedy(best.design.formula)
    return Doubt("curvature", headline, f"{seen} {spoils} {step}", remedy), best


def _best_shape(fit: Trial, bend: Bend) -> tuple[Trial, str]:
    """Of more powers, other scales, and a mean for each group: the closest that leaves no bend.

    A curve with many more terms is credited with only half of what it gains.
    """
    if bend.pair and bend.curved and (further := clear_bend_in(bend.curved)):
        return _best_shape(bend.curved, further)[0], "Let them interact, and mend what is left."
    curved, left = _raised(fit, bend)
    step = "Let the two interact." if bend.pair else "Fit a curve, which follows the data."
    steps = {} if left else {curved: step}
    for other in fit.with_each(with_logarithms(fit, bend.predictor)):
        steps[other] = "Take logarithms, which straighten it."
    roots = list(fit.with_each(with_roots(fit, bend.predictor)))
    steps.update(dict.fromkeys(roots, f"Put {bend.predictor} on a scale that straightens it."))
    cells = prod(len(set(values)) for values in fit.predictor_values)
    if left and not left.predictor and cells <= MOST_CELLS:
        for other in fit.with_each([with_every_cell(fit.design)]):
            steps[other] = "Give each group of like rows a mean of its own."

    is_simple = fit.df - curved.df <= 2

    def cost(other: Trial) -> float:
        if other is curved and not is_simple:
            return (curved.misfit + fit.misfit) / 2
        return other.misfit + _ODDITY if other in roots else other.misfit

    # Beside a simple curve, another scale must leave not even a hint of a bend.
    is_bent = bend_in if is_simple else clear_bend_in
    for other in sorted(steps, key=cost):
        if other is curved or (other.misfit < fit.misfit and not is_bent(other)):
            return other, steps[other]
    best = min([fit, curved, *steps], key=lambda each: each.misfit)
    if best is fit:
        return fit, "No simple change removes it, so look at the residuals."
    return best, "This formula takes a part of the bend away."


def _raised(fit: Trial, bend: Bend | None) -> tuple[Trial, Bend | None]:
    """The fit with more terms, for as long as a bend asks for them; and any bend that is left."""
    for _ in range(_MOST_STEPS):
        if bend and bend.curved:
            fit, bend = bend.curved, clear_bend_in(bend.curved)
    return fit, bend
