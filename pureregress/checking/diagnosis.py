"""The check as one pass. One fault trips several tests, so the likeliest causes come first.

1. The response has only two values.
2. A gross slip: a row that stands out on every scale (`outliers`).
3. A category that the formula leaves out (`omitted`).
4. A better scale: a logarithm or a root (`scales`).
5. One bend, or one interaction (`curvature`).
6. `outliers`, and then autocorrelation, spread, normality and collinearity (`assumptions`).

Any of the first five changes all the residuals, so the pass ends there, and the rest is left to a
check of the mended fit. So all that a finding says is said of the fit that the user made.
"""

from __future__ import annotations

from collections.abc import Iterator

from .assumptions import autocorrelation, beyond_the_errors, collinearity, normality, unequal_spread
from .curvature import Bend, bend_in
from .omitted import omitted_category
from .outliers import CLEAR, GROSS, about_rows, lone_support, outliers_in, standing_apart
from .remedies import HINT, MOST_ROWS_TO_DROP, Fault, Remedy, rows_dropped
from .scales import better_scale, rescalings
from .trial import Trial
from .unusual_rows import named

FEWEST_DEGREES_OF_FREEDOM = 3
_MOST_TO_RETRY = 50  # More outliers than this would swamp a sample.


def diagnose(fit: Trial) -> list[Fault]:
    """The faults of a fit, the most important first."""
    if fit.solution.is_perfect or fit.df < FEWEST_DEGREES_OF_FREEDOM:
        return []
    sample = fit.sample()
    suspected = standing_apart(fit, outliers_in(fit, HINT))
    cause = _two_values(fit, sample) or _gross_slip(fit, suspected) or _wrong_formula(sample)
    faults = [cause] if cause else list(filter(None, _other_faults(fit, sample, suspected)))
    if all(fault.is_allowed_for for fault in faults) and (too_wide := beyond_the_errors(fit)):
        faults.insert(0, too_wide)
    if fit.source.is_robust:
        return [_kept_robust(fit, fault) for fault in faults]
    return faults


def _two_values(fit: Trial, sample: Trial) -> Fault | None:
    if any(len(set(fit.design.y(each.frame).integers)) != 2 for each in (sample, fit)):
        return None
    headline = f"{fit.design.response.text} has two values, which calls for logistic regression."
    message = (
        f"{headline} pureregress does not do that; R does, with glm(). Least squares gives only a "
        "rough chance of the higher value: it can predict beyond the two, and its prediction "
        "intervals mean nothing."
    )
    return Fault("response", headline, message, Remedy(plot="residuals"))


def _gross_slip(fit: Trial, rows: list[int]) -> Fault | None:
    """Rows that no other scale brings in, and no formula that the other rows ask for."""
    if not rows:
        return None
    if len(rows) > _MOST_TO_RETRY:
        return about_rows(fit, rows)
    sample = fit.sample(including=rows)
    rest = fit.sample_without(rows)
    wrong = _wrong_formula(rest) if rest and not rest.solution.is_perfect else None
    # A bend can hide how gross a slip is, so that is judged with the bend mended.
    mended = sample.tried(wrong.remedy.formula) if wrong and wrong.remedy.formula else fit
    rows = [row for row in outliers_in(mended or fit, GROSS) if row in rows]
    for other in sample.with_each(rescalings(sample) if rows else ()):
        rows = [row for row in outliers_in(other, HINT) if row in rows]
    return about_rows(fit, rows) if rows else None


def _wrong_formula(fit: Trial) -> Fault | None:
    if omitted := omitted_category(fit):
        return omitted
    bend = bend_in(fit)
    return better_scale(fit, bend) or (_bend_or_rows(fit, bend) if bend else None)


def _bend_or_rows(fit: Trial, bend: Bend) -> Fault:
    """If only a few wild rows show the bend, the data cannot tell a curve from special cases."""
    rows = sorted(outliers_in(fit, GROSS))
    rest = fit.sample_without(rows) if 0 < len(rows) <= MOST_ROWS_TO_DROP else None
    if not rest or bend_in(rest):
        return bend.fault()
    step = (
        f"{named(fit.result, rows)} may be the whole cause, as the other rows show no clear bend. "
        "Look for a slip or a special case before you fit a curve."
    )
    fault = bend._replace(step=step, remedy=Remedy(plot="residuals")).fault()
    return fault._replace(rows=rows)


def _other_faults(fit: Trial, sample: Trial, rows: list[int]) -> Iterator[Fault | None]:
    if rows:  # Each row that has gone makes the next look worse, so the next must be glaring.
        rows = standing_apart(fit, outliers_in(fit, GROSS if rows_dropped(fit.source) else CLEAR))
    yield about_rows(fit, rows) if rows else lone_support(fit)
    # Each of these also looks like the ones after it, and an outlier can look like any of them.
    rest = fit.sample_without(rows) if rows else sample
    for look in (autocorrelation, unequal_spread, normality):
        if rest and (fault := look(sample)) and (rest is sample or look(rest)):
            yield fault
            break
    yield collinearity(fit)


def _kept_robust(fit: Trial, fault: Fault) -> Fault:
    """A robust fit stays robust, unless the remedy leaves it a row of leverage 1."""
    remedy = fault.remedy
    before = fit.sample() if remedy.formula else fit
    after = (
        before.tried(remedy.formula, remedy.without) if remedy.formula or remedy.without else fit
    )
    is_robust = after is not None and {*after.rows_of_leverage_one} <= {
        *before.rows_of_leverage_one
    }
    return fault._replace(remedy=remedy._replace(robust=is_robust))
