"""Does the data bend away from the fit? Try a square, a cube, and the product of two predictors."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from math import ceil, sqrt
from typing import NamedTuple, TypeVar

from ..engine.distributions import f_p_value
from ..formulas.design import PlainColumn
from ..formulas.syntax import names_in
from .assumptions import correlation_of_neighbours, is_series, variance_inflation
from .classical import between_groups, bins_of, grouped
from .remedies import HINT, Fault, Remedy, percent
from .trial import Trial, inner

# Each is shared among the predictors, or among their pairs.
_CLEAR_SQUARE, _CLEAR_CUBE, _CLEAR_FREE, _CLEAR_PRODUCT = 0.01, 0.002, 0.001, 0.008
_MATTERS, _MATTERS_BEYOND_A_CUBIC = 0.03, 0.1  # Of the squared misses.
_FREE_DEGREE = 8  # Of a curve that can follow nearly any shape. It is never suggested.
_MOST_TO_FIT, _MOST_TO_PAIR = 3, 8

Choice = TypeVar("Choice")


class Bend(NamedTuple):
    headline: str
    seen: str  # The same in more words.
    share: float  # Of the squared misses.
    step: str
    curved: Trial  # The best fit that could be suggested on this scale.
    predictor: str = ""
    remedy: Remedy | None = None  # If it is not that fit.

    def fault(self) -> Fault:
        message = (
            f"{self.seen} That accounts for {percent(self.share)} of the squared misses, so the "
            f"predictions are too high in some places and too low in others. {self.step}"
        )
        remedy = self.remedy or Remedy(self.curved.design.formula)
        return Fault("curvature", self.headline, message, remedy)


def bend_in(fit: Trial) -> Bend | None:
    """The largest of the bends and the interactions that are clear."""
    if fit.solution.is_perfect:
        return None
    bends = chain(_curves(fit), _products(fit))
    return _intercept(fit) or max(bends, key=lambda bend: bend.share, default=None)


def _promising(fit: Trial, cells: Mapping[Choice, Iterable[Hashable]]) -> list[Choice]:
    """The few choices by whose cells the residuals differ the most. Only those get a new fit."""
    chances = {choice: _chance_by(fit, each) for choice, each in cells.items()}
    best = sorted(chances, key=chances.__getitem__)[: 1 if fit.is_wide else _MOST_TO_FIT]
    # The more rows there are, the surer a bend that matters is to show in the cells.
    return [each for each in best if chances[each] * len(chances) < (150 / fit.n) ** 2]


def _chance_by(fit: Trial, cells: Iterable[Hashable]) -> float:
    return between_groups(list(grouped(cells, fit.residuals).values()))


def _intercept(fit: Trial) -> Bend | None:
    """The want of one looks like a bend."""
    formula = fit.design._replace(has_intercept=True).formula_with(fit.design.terms)
    freed = None if fit.design.has_intercept else fit.tried(formula)
    if not freed or not _is_better(freed, fit, _CLEAR_SQUARE):
        return None
    seen = "The fit is held to the origin, and the rows do not point there."
    return Bend(seen, seen, _share(fit, freed), "Give it an intercept.", freed)


# Curves


def _curves(fit: Trial) -> Iterator[Bend]:
    alone = {c.powers[0][0] for c in fit.design.plain if len(c.powers) == 1 and not c.levels}
    numbers = {text: x.integers for text, x in fit.numbers.items() if text in alone}
    bins = {text: bins_of(x, _FREE_DEGREE) for text, x in numbers.items() if len(set(x)) > 2}
    for text in _promising(fit, bins):
        if bend := _curve(fit, text, bins[text], len(bins)):
            yield bend


def _curve(fit: Trial, text: str, bins: list[int], tries: int) -> Bend | None:
    """The lowest degree that will do, or else the news that a cubic does not."""
    values = len(set(fit.numbers[text].integers))
    square, cubic = (_with_degree(fit, text, min(degree, values - 1)) for degree in (2, 3))
    top = min(_FREE_DEGREE, values - 1, 1 + fit.df // 4)
    # A free curve can also chase a few far rows, so it is tried only if the bins show a shape.
    has_shape = top > 3 and _chance_by(fit, bins) < _CLEAR_SQUARE
    free = _with_degree(fit, text, top) if has_shape else fit
    is_smooth = _leaves_no_runs(fit, free)

    best = fit
    for curved, level in ((square, _CLEAR_SQUARE), (cubic, _CLEAR_CUBE)):
        if _is_better(curved, best, level / tries, is_smooth):
            best = curved
    y = fit.design.response.text
    seen = headline = f"{y} bends with {text}, and the fit does not follow."

    is_much = _share(fit, free) - _share(fit, cubic) > _MATTERS_BEYOND_A_CUBIC
    # Any series that drifts has some shape, which is then better called autocorrelation.
    is_shaped = is_much and (is_smooth or not is_series(fit)) and _chance_by(cubic, bins) < HINT
    if is_shaped and _is_better(free, cubic, _CLEAR_FREE / tries, is_smooth):
        step, remedy = _beyond_a_cubic(fit, text, has_few_values=top == values - 1)
        return Bend(headline, seen, _share(fit, free), step, cubic, text, remedy)
    if best is fit:
        return None
    if best is square and (column := PlainColumn(((text, 2),))) not in fit.design.plain:
        is_upward = best.result.plain_coefficients[best.design.plain.index(column)] > 0
        ends, middle = ("above", "below") if is_upward else ("below", "above")
        seen = (
            f"{y} bends with {text}: the rows lie {ends} the fit where {text} is low or high, "
            f"and {middle} it in between."
        )
    step = "Fit a curve, but do not trust it beyond the data."
    return Bend(headline, seen, _share(fit, best), step, best, text)


def _with_degree(fit: Trial, text: str, degree: int) -> Trial:
    """With all the powers of a predictor up to this one, or else as it is."""
    design, node = fit.design, fit.design.expressions[text]
    lacking = [k for k in range(1, degree + 1) if PlainColumn(((text, k),)) not in design.plain]
    # Only a bare column gets a poly(), which sees unused rows too, where log(x) may have no value.
    formula = _in_place_of(fit, text, f"poly({text}, {degree})") if degree <= 3 else None
    if not formula or not design.has_intercept:
        first = text if node.kind in ("name", "call") else f"I({text})"
        powers = [f"I({node.as_operand()}^{k})" if k > 1 else first for k in lacking]
        formula = design.formula_with([*design.terms, *powers])
    return (fit.tried(formula) if lacking else None) or fit


def _in_place_of(fit: Trial, text: str, new: str) -> str | None:
    """The formula with a new term for a column, if that has one term: itself, or its poly()."""
    terms, node = fit.design.terms, fit.design.expressions[text]
    own, *others = [key for key in terms if set(names_in(node)).intersection(terms[key].names)]
    is_whole = own == text or (own.startswith(f"poly({text}, ") and len(terms[own].variables) == 1)
    if node.kind != "name" or others or not is_whole:
        return None
    return fit.design.formula_with([new if term == own else term for term in terms])


def _beyond_a_cubic(fit: Trial, text: str, has_few_values: bool) -> tuple[str, Remedy]:
    if has_few_values and (formula := _in_place_of(fit, text, f"factor({text})")):
        step = f"Not even a cubic fits, but {text} has few values, so give each a mean of its own."
        return step, Remedy(formula)
    step = (
        "No simple formula fits, not even a cubic. It takes a smoother, or a formula from the "
        "theory of the subject, which pureregress does not fit. Look at the shape."
    )
    return step, Remedy(plot="residuals", against=names_in(fit.design.expressions[text])[0])


def _leaves_no_runs(fit: Trial, free: Trial) -> bool:
    """Whether any runs of alike residuals are just a smooth curve, and not autocorrelation."""
    # Each power that is fitted takes about 2/n off the correlation, so that is put back.
    r = correlation_of_neighbours(free.residuals) + 2 * (fit.df - free.df) / fit.n
    return (fit.n >= 50 and r < 2.5 / sqrt(fit.n)) or _share(fit, free) > 0.97


# Interactions


def _products(fit: Trial) -> Iterator[Bend]:
    """Does the slope of one predictor depend on another, or on a category?"""
    terms = fit.design.terms
    cells = _cells_of_terms(fit) if 1 < len(fit.design.predictor_names) <= _MOST_TO_PAIR else {}
    together = [set(term.names) for term in terms.values()]
    pairs = {
        (a, b): zip(cells[a], cells[b])
        for a, b in combinations(cells, 2)
        if len(terms[a].columns) * len(terms[b].columns) <= fit.df / 4
        and not any(names >= {*terms[a].names, *terms[b].names} for names in together)
    }
    for a, b in _promising(fit, pairs):
        crossed = fit.tried(fit.design.formula_with([*terms, f"{a}:{b}"]))
        if not crossed or crossed.result.aliased != fit.result.aliased:  # Some cell has no rows.
            continue
        if _is_better(crossed, fit, _CLEAR_PRODUCT / len(pairs)):
            a, b = sorted([a, b], key=fit.labels.__contains__)
            seen = f"How {fit.design.response.text} goes with {a} depends on {b}."
            yield Bend(seen, seen, _share(fit, crossed), "Let the two interact.", crossed)


def _cells_of_terms(fit: Trial) -> dict[str, Sequence[Hashable]]:
    """For the first term of each variable: each row's level, or which third of it the row is in."""
    cells: dict[str, Sequence[Hashable]] = {}
    seen: set[str] = set()
    for text, term in fit.design.terms.items():
        if len(term.variables) == 1 and seen.isdisjoint(term.names):
            seen.update(term.names)
            labels, x = fit.labels.get(text), term.variables[text]
            cells[text] = labels or bins_of(fit.frame.evaluate([x])[0].integers, 3)
    return cells


# The test


def _share(fit: Trial, larger: Trial) -> float:
    """How much of the squared misses the larger fit takes away."""
    return 0.0 if fit.solution.is_perfect else float(1 - larger.solution.sse / fit.solution.sse)


def _is_better(larger: Trial, fit: Trial, level: float, is_smooth: bool = False) -> bool:
    """Whether the added terms matter, are clear, and do not rest on the worst row."""
    if _share(fit, larger) < _MATTERS or _f_test(fit, larger, is_smooth) >= level:
        return False
    before, after = fit.tried(dropping=fit.worst_row), larger.tried(dropping=fit.worst_row)
    return bool(before and after and _f_test(before, after, is_smooth) < HINT)


def _f_test(fit: Trial, larger: Trial, is_smooth: bool) -> float:
    """With an allowance for unequal spread and autocorrelation, either of which mimics a bend."""
    share, more = _share(fit, larger), fit.df - larger.df
    if share <= 0 or more <= 0:
        return 1.0
    if larger.solution.is_perfect or share == 1:
        return 0.0
    f = (share / more) / ((1 - share) / larger.df)
    ratio = float(larger.sigma / fit.sigma)
    bend = [before - ratio * after for before, after in zip(fit.residuals, larger.residuals)]

    # How many times the variance of the bend is what F takes it to be.
    parts = [(along * e) ** 2 for along, e in zip(bend, larger.residuals)]
    for_spread = max(1.0, sum(parts) / (inner(bend, bend) or 1))
    for_runs = 1.0 if is_smooth else variance_inflation(larger, along=bend)

    df = ceil(larger.df / for_runs)  # Rows that are alike count as fewer,
    if for_spread > 1.5:  # and so do rows of which a few have most of the scatter.
        df = min(df, ceil(2 * sum(parts) ** 2 / inner(parts, parts)))
    p = f_p_value(f / for_spread / for_runs, more, df)
    if for_runs > 3 and is_series(fit):
        # A curve can follow a drift or a step too, but then it misses the changes no less.
        r = correlation_of_neighbours(fit.residuals)
        gain = _squares_of_changes(fit, r) / _squares_of_changes(larger, r) / ratio**2 - 1
        p = max(p, f_p_value(max(gain, 0) * larger.df / more, more, larger.df))
    return p


def _squares_of_changes(fit: Trial, r: float) -> float:
    """Σ(eₜ − r·eₜ₋₁)², as Cochrane and Orcutt have it."""
    return sum((now - r * before) ** 2 for before, now in zip(fit.residuals, fit.residuals[1:]))
