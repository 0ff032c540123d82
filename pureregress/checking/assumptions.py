"""What the standard errors assume: independent rows, equal spread, a bell shape, distinct x."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from math import sqrt
from operator import eq, gt, lt, mul
from statistics import median

from ..document.wording import listed, significant
from ..engine.distributions import f_p_value
from ..models.aliasing import collinear_terms
from .classical import between_groups, bins_of, grouped, shapiro_wilk, skewness_and_excess
from .durbin_watson import durbin_watson, knows_its_columns
from .remedies import Fault, Remedy, percent, roughly
from .trial import Trial, inner

# Autocorrelation: do rows that stand together miss together?

_CLEAR_RUNS, _CLEAR_IF_NEGATIVE = 0.004, 0.001
_CORRELATION = 0.2  # A correlation that makes the standard errors a fifth too small.
_SORTED = 0.95  # The share of the steps that go one way.
_MOST_FOR_EXACT = 30  # With more rows, the approximate p-value decides as well, and far sooner.


def correlation_of_neighbours(values: Sequence[float]) -> float:
    return inner(values, values[1:]) / (inner(values, values) or 1)


def autocorrelation(fit: Trial) -> Fault | None:
    e = fit.residuals
    r = correlation_of_neighbours(e)
    if abs(r) < _CORRELATION or not _is_widespread(e) or is_sorted_by_y(fit):
        return None
    p = durbin_watson(fit, _MOST_FOR_EXACT).p_value
    if r > 0 and p < _CLEAR_RUNS:
        side, wrong = "the same side", "too small, and the intervals too narrow"
    elif r < 0 and 1 - p < _CLEAR_IF_NEGATIVE and knows_its_columns(fit):
        side, wrong = "opposite sides", "off, and so are the intervals"
    else:
        return None
    message = (
        f"Neighbouring rows tend to miss on {side}: each residual has a correlation of "
        f"{significant(r, 2)} with the one before. The standard errors and p-values take the rows "
        f"as independent, so they are likely {wrong}. A series in time needs a method for time "
        "series, which pureregress lacks; a sorted table needs what it is sorted by. Look at the "
        "residuals in order, for a drift, a season or a sudden step."
    )
    headline = f"Neighbouring rows miss on {side} (correlation {significant(r, 2)})."
    return Fault("dependence", headline, message, Remedy(plot="residuals", against="order"))


def variance_inflation(fit: Trial, along: Sequence[float] = ()) -> float:
    """How many times autocorrelation inflates the variance of a mean, or of a slope on a column."""
    r = correlation_of_neighbours(fit.residuals)
    if r < 1 / sqrt(fit.n) or is_sorted_by_y(fit):
        return 1.0
    if is_series(fit):  # A fitted trend takes up a part of the drift, which the residuals hide.
        r += 8 / fit.n
    r = min(r, 1 - 1 / fit.n)
    r *= max(0, correlation_of_neighbours(along)) if along else 1
    return (1 + r) / (1 - r)


def is_series(fit: Trial) -> bool:
    """Whether a predictor rises from each row to the next, or falls, as time does."""
    columns = [column.integers for column in fit.numbers.values()]
    return any(all(map(order, x, x[1:])) for x in columns for order in (lt, gt))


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
            # A y that is constant within the groups is not sorted by them.
            has_moves = steps == fit.n - 1 or ups + downs >= steps / 4
            if has_moves and order >= _SORTED and all(other < order for other in others):
                return True
    return False


def _ups_and_downs(values: Sequence[int], counts: list[bool]) -> tuple[int, int]:
    ups, downs = (sum(compress(map(order, values, values[1:]), counts)) for order in (lt, gt))
    return ups, downs


# Unequal spread

_CLEAR_SPREAD = 0.01  # Shared among the predictors.
_RATIO = 1.4  # Of two spreads, which makes one variance twice the other.
_SMALLEST_GROUP = 5


def unequal_spread(fit: Trial, level: float = _CLEAR_SPREAD) -> Fault | None:
    if not (found := min(_spreads(fit, level), default=None)):
        return None
    _, wider, narrow = found
    headline, seen = f"{wider}.", f"{wider} as where it is {narrow}."
    if fit.source.is_robust:
        message = f"{seen} The robust standard errors allow for that."
        return Fault("spread", headline, message, is_allowed_for=True)
    spoils = (
        "The coefficients are still fair, but their standard errors and p-values take the spread "
        "as equal, and prediction intervals are too narrow in one place and too wide in the other."
    )
    step, remedy = "Use robust standard errors, which allow for that.", Remedy(robust=True)
    if fit.source.knows_errors:
        seen = f"Measured in their known errors, {seen[0].lower()}{seen[1:]}"
        step, remedy = "So some of those errors are wrong. Look at where.", Remedy(plot="spread")
    elif fit.whole.rows_of_leverage_one:  # Robust errors would be refused.
        step, remedy = "Look at where the spread changes.", Remedy(plot="spread")
    return Fault("spread", headline, f"{seen} {spoils} {step}", remedy)


def _spreads(fit: Trial, level: float) -> Iterator[tuple[float, str, str]]:
    """Brown and Forsythe's test: do the distances from each group's median differ by group?

    For each grouping where they do: the p-value, where the spread is widest, and where narrowest.
    """
    groupings = list(_groupings(fit))
    for name, groups in groupings:
        sizes = {key: sqrt(inner(e, e) / len(e)) for key, e in groups.items()}
        narrow, *_, wide = sorted(sizes, key=sizes.__getitem__)
        ratio = sizes[wide] / max(sizes[narrow], 1e-9)
        # In small groups the distances can differ by chance though the variances hardly do.
        if (
            ratio < _RATIO
            or 2 * f_p_value(ratio**2, len(groups[wide]), len(groups[narrow])) > level
        ):
            continue
        p = between_groups(list(map(_distances_from_median, groups.values())))
        if p < level / len(groupings):
            times = "over 1000" if ratio > 1000 else roughly(ratio)
            yield p, f"The rows scatter {times} times as widely where {name} is {wide}", narrow


def _groupings(fit: Trial) -> Iterator[tuple[str, dict[str, list[float]]]]:
    """The residuals by each factor, and in the outer thirds of each predictor and of the fit."""
    numbers = {text: column.integers for text, column in fit.numbers.items()}
    if fit.solution.df_model > 1 and len(fit.design.terms) > 1:
        numbers["the fit"] = fit.result.influence(fit.frame).fitted.integers
    levels: dict[str, Sequence[str | None]] = {
        fit.design.factors[text].node.text: labels for text, labels in fit.labels.items()
    }
    for name, values in numbers.items():
        thirds = bins_of(values, 3)
        levels[name] = list(map({min(thirds): "low", max(thirds): "high"}.get, thirds))
    for name, labels in levels.items():
        groups = grouped(labels, fit.residuals)
        large = {key: e for key, e in groups.items() if key and len(e) >= _SMALLEST_GROUP}
        if len(large) > 1:
            yield name, large


def _distances_from_median(values: list[float]) -> list[float]:
    middle = median(values)
    return [abs(value - middle) for value in values]


def beyond_the_errors(fit: Trial) -> Fault | None:
    """With known errors, χ² sees a scatter that is too wide even if it has no pattern."""
    if not fit.source.knows_errors:
        return None
    known = fit.source.known_errors
    if not known.chi_squared_p_value < _CLEAR_SPREAD:
        return None
    headline = f"The rows scatter {roughly(known.sigma)} times as widely as their errors allow."
    message = (
        f"{headline} Either the errors are too small or the model is wrong, and so the standard "
        "errors and intervals are too narrow. Look at which rows miss by more than their bars."
    )
    return Fault("spread", headline, message, Remedy(plot="residuals"))


# Errors that are not normal

_CLEAR_SHAPE = 0.004
_MOST_ROWS_TO_MATTER = 200
_SKEWNESS, _EXCESS = 0.5, 1.0  # Large enough to matter. Tails that are merely short do no harm.
_FLAT, _W = -1.2, 0.92  # Flatter than an even spread.


def _shape_of(fit: Trial, level: float) -> str:
    """How the residuals differ from a normal sample, if they do by enough to matter."""
    # A row that the fit must pass through, such as the only one of its level, says nothing.
    e = [residual for residual in fit.residuals if abs(residual) > 1e-9]
    if fit.df < fit.n / 2 + 1:
        return ""
    test = shapiro_wilk(e)
    if not test.p_value < level:
        return ""
    skewness, excess = skewness_and_excess(e)
    # Long tails on both sides leave a sample somewhat lopsided too.
    if abs(skewness) > _SKEWNESS and skewness**2 > excess / 4:
        side = "above" if skewness > 0 else "below"
        return f"The residuals are lopsided, with a long tail {side} the fit."
    if excess > _EXCESS:
        return "The residuals have long tails on both sides of the fit."
    if excess < _FLAT and test.statistic < _W:
        return "The residuals fall in clumps, and not in one bell shape."
    return ""


def normality(fit: Trial, level: float = _CLEAR_SHAPE) -> Fault | None:
    if not (seen := _shape_of(fit, level)):
        return None
    n = fit.source.sums.n
    if n > _MOST_ROWS_TO_MATTER:
        message = f"{seen} That matters little with {n:,} rows, except to prediction intervals."
        return Fault("normality", seen, message, is_allowed_for=True)
    message = (
        f"{seen} Prediction intervals take them as normal, and so will be off. With {n} rows, the "
        "p-values and the other intervals are only approximate. See how far from normal they are."
    )
    return Fault("normality", seen, message, Remedy(plot="qq"))


# Collinearity

_LARGE_VIF = 10


def collinearity(fit: Trial) -> Fault | None:
    """Does one predictor all but follow from the others?"""
    design = fit.design
    limit = _LARGE_VIF * (fit.n - 1) / fit.df  # Few rows and many columns raise it by chance.
    found = list(collinear_terms(design, fit.solution, limit))
    if not found:
        return None
    text, partners, inflation = max(found, key=lambda each: each.inflation)
    terms = {k: other for other, term in design.terms.items() for k in term.columns}
    others = list(dict.fromkeys(terms[k] for k in partners))
    vif = float(inflation)
    seen = (
        f"{text} all but follows from {listed(others, 4)}: the other predictors account for "
        f"{percent(1 - 1 / vif)} of its variation, a VIF of {roughly(vif)}. Predictions are not "
        f"harmed, but its standard error is {roughly(sqrt(vif))} times what it would otherwise "
        "be, and the data can hardly tell these predictors apart."
    )
    sizes = {
        term: abs(fit.t_value(k))
        for term, k in fit.slopes.items()
        if term in (text, others[0]) and fit.solution.inflation(k) > limit
    }
    weakest = min(reversed(sizes), key=sizes.__getitem__, default="")
    if weakest and sizes[weakest] < 2:
        step = f"{weakest} adds little. Leave it out, unless you need to hold it fixed."
        remedy = Remedy(design.formula_with([term for term in design.terms if term != weakest]))
    else:  # Leaving out a term that matters would bias the others.
        step = "Neither is plainly spare, so keep them, and do not read much into any one alone."
        remedy = Remedy(plot="pairs")
    headline = f"{text} all but follows from {listed(others, 2)} (VIF {roughly(vif)})."
    return Fault("collinearity", headline, f"{seen} {step}", remedy)
