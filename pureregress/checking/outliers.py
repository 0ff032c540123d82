"""Rows that do not belong with the others, and rows on which the result leans.

A row is always described by two fits: that of all the rows, and that without the rows named.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import repeat
from math import inf, sqrt

from ..core import Column
from ..document.wording import significant, told_apart
from ..engine.distributions import t_p_value
from ..engine.exact import floats
from .assumptions import autocorrelation, is_series, normality, unequal_spread
from .remedies import MOST_ROWS_TO_DROP, Fault, Remedy, roughly, rows_dropped
from .trial import SAMPLE_ROWS, RowMeasures, Trial
from .unusual_rows import named

GROSS, CLEAR = 0.001, 0.01  # p-values, after Bonferroni's correction.
_WORTH_A_LOOK = 0.5  # Others may be hiding a row that comes this close.
_MOST_ONE_BY_ONE = 6
_FEWEST_TO_SPARE_ONE = 10
_APART = 4  # The ratio of two residuals that makes a gap.
_LARGE_DISTANCE = 0.5  # Cook's.
_NOTICEABLE = 0.4  # Standard errors. Any row moves a slope that is next to 0 by a third.


def outliers_in(fit: Trial, level: float) -> list[int]:
    """The rows that lie too far from the fit of the others for chance, the worst first."""
    if fit.solution.is_perfect:
        return []
    if fit.n < _FEWEST_TO_SPARE_ONE:  # Then the others say too little of how rows should scatter.
        level = min(level, GROSS)
    singles, crowd = _one_by_one(fit, level), _beyond_a_gap(fit)
    # One slip in a small group drags the others of that group out with it, as if in a crowd.
    is_few = 0 < len(singles) <= MOST_ROWS_TO_DROP
    rest = fit.tried(dropping=singles) if is_few and crowd else None
    if rest and (rest.solution.is_perfect or not (_one_by_one(rest, GROSS) or _beyond_a_gap(rest))):
        return singles
    return max(singles, crowd, key=len)


def _one_by_one(fit: Trial, level: float) -> list[int]:
    """The worst row is taken out and the rest are fitted again, as one outlier can hide another."""
    far = _far_out(fit)
    # Among very many rows, one with little leverage can neither hide another nor drag it out.
    if fit.n > SAMPLE_ROWS and (len(far) == 1 or all(each.leverage < 0.05 for each in far)):
        return [each.row for each in far if _p_value(fit, each) < level]
    taken: list[int] = []
    rest: Trial | None = fit
    clear, most = 0, min(_MOST_ONE_BY_ONE, 1 + fit.df // 8)
    while rest and not rest.solution.is_perfect and len(taken) < most:
        worst = min(_far_out(rest)[:5], key=lambda each: _p_value(fit, each), default=None)
        if not worst or (p := _p_value(rest, worst)) > (level if fit.is_wide else _WORTH_A_LOOK):
            break
        taken.append(worst.row)
        # Each row that goes shrinks σ and makes the next look worse, so more must be glaring.
        if p < (level if len(taken) == 1 else GROSS):
            clear = len(taken)
        rest = fit.tried(dropping=taken)
    return taken[:clear]


def _far_out(fit: Trial) -> list[RowMeasures]:
    """The rows that are far enough out to matter, the farthest first."""
    least = max(2, min(sqrt(fit.df / 100), 10))  # 1% of the squared misses, or a glaring one.
    far = [
        each
        for each in fit.measures
        if abs(each.t) > least or each.cooks_distance > _LARGE_DISTANCE
    ]
    return sorted(far, key=lambda each: -abs(each.t))


def _p_value(fit: Trial, row: RowMeasures) -> float:
    """Half of the risk of a false alarm is shared equally among the rows, and half by leverage."""
    allotted = (1 / fit.n + row.leverage / len(fit.solution.kept)) / 2
    return t_p_value(row.t, fit.df - 1) / allotted if abs(row.t) < inf else 0.0


def _beyond_a_gap(fit: Trial) -> list[int]:
    """Many wild rows hide each other. But then a wide gap parts them from all the rest."""
    e = fit.residuals
    large = fit.large_residuals
    if len(large) <= MOST_ROWS_TO_DROP:
        return []
    least = min(map(abs, map(e.__getitem__, large)))
    if any(least / _APART < abs(residual) < least for residual in e):
        return []
    return [fit.frame.rows[i] for i in sorted(large, key=lambda i: -abs(e[i]))]


def standing_apart(fit: Trial, rows: list[int]) -> list[int]:
    """Those of the outliers that are not just the end of a pattern that the others show too."""
    rest = fit.sample_without(rows) if rows else None
    if not rest or rest.solution.is_perfect:
        return rows
    if not (unequal_spread(rest, CLEAR) or normality(rest, CLEAR) or autocorrelation(rest)):
        return rows
    others = {each.row for each in fit.measures}.difference(rows)  # A sample may lack the next.
    ranked = sorted(zip(_misses(fit, rest, rows), rows), reverse=True)
    farthest = max([*map(abs, rest.residuals), *_misses(fit, rest, others)])
    sizes = [*(max(size, farthest) for size, _ in ranked), farthest]
    # Far out in x, a growing spread makes wide gaps of its own.
    is_far = any(_is_far_in_x(fit, each) for each in fit.measures if each.row in rows)
    apart = _APART if is_far else _APART - 1
    gaps = [k for k in range(1, len(sizes)) if sizes[k - 1] > apart * sizes[k]]
    return [row for _, row in ranked[: max(gaps, default=0)]]


def _is_far_in_x(fit: Trial, row: RowMeasures) -> bool:
    return row.leverage >= min(3 * len(fit.solution.kept) / fit.n, 0.5)


def _misses(fit: Trial, rest: Trial, rows: Collection[int]) -> list[float]:
    """How many σ the fit of the rest misses each of these rows by."""
    some = fit.some(rows)
    errors = floats(rest.result.influence(some).e * (1 / rest.sigma))
    weights = floats(some.weights) if some.weights else repeat(1.0)
    return [abs(error) * sqrt(weight) for error, weight in zip(errors, weights)]


def about_rows(fit: Trial, rows: list[int]) -> Fault:
    """As `influence` if one of them pulls the fit from afar, and else as `outlier`."""
    measures = fit.measures_of(fit.some(rows[:_MOST_ONE_BY_ONE]))
    worst, rows, is_one = rows[0], sorted(rows), len(rows) == 1
    names, them = named(fit.result, rows), "it" if is_one else "them"
    if any(_is_far_in_x(fit, row) and row.cooks_distance > _LARGE_DISTANCE for row in measures):
        kind, seen = "influence", f"{'pulls' if is_one else 'pull'} the fit away from the others"
    else:
        kind, seen = "outlier", f"{'lies' if is_one else 'lie'} far from the fit of the others"
    headline = f"{names} {seen}."
    rest = fit.tried(dropping=rows)
    if not rest or len(rest.solution.kept) < len(fit.solution.kept):
        step = f"Look for a slip or a special case. The model cannot be fitted without {them}."
        return Fault(kind, headline, f"{headline} {step}", Remedy(plot="residuals"), rows)

    one = rest.result.influence(fit.some([worst]))
    observed, expected = told_apart([float(one.y[0]), float(one.fitted[0])], 4)
    which = "it" if is_one else fit.frame.origin.row_name(worst)
    seen = (
        f"{names} {seen}: {which} has {fit.design.response.text} = {observed}, where they point to "
        f"{expected}. Without {them}, {_changes(fit, rest)}."
    )
    return Fault(kind, headline, *_advice(fit, rows, seen), rows)


def _advice(fit: Trial, rows: list[int], seen: str) -> tuple[str, Remedy]:
    first, last = fit.indices_of([rows[0], rows[-1]])
    if 0 < last - first < len(rows) and is_series(fit):
        step = "They follow one another in a series, so look for what happened then."
        return f"{seen} {step}", Remedy(plot="residuals", against="order")
    if len(rows) + rows_dropped(fit.source) > MOST_ROWS_TO_DROP:
        step = (
            "To leave out more than three rows in all would flatter the fit. Look for what such "
            "rows share, such as another unit, or a number that stands for a missing value."
        )
        return f"{seen} {step}", Remedy(plot="residuals")
    them = "it" if len(rows) == 1 else "them"
    step = f"Look for a slip or a special case, and compare the fit without {them}."
    return f"{seen} {step}", Remedy(without=rows)


def _changes(fit: Trial, rest: Trial) -> str:
    """What becomes of σ, and of the slope that moves by the most standard errors."""
    if rest.solution.is_perfect:
        sigma = "the fit is perfect"
    else:
        sigma = "σ goes from {} to {}".format(*told_apart([fit.sigma, rest.sigma], 4))
    old, new = fit.solution, rest.solution
    moves = {
        text: (new.b[k] - old.b[k]) ** 2 / old.inverse(k, k)
        for text, k in fit.slopes.items()
        if new.b[k] != old.b[k]
    }
    if not moves:
        return sigma
    text = max(moves, key=moves.__getitem__)
    before, after = told_apart([float(each.b[fit.slopes[text]]) for each in (old, new)], 4)
    return f"the slope of {text} goes from {before} to {after}, and {sigma}"


# One row on which the result leans, though it need not be an outlier


def caution_about(fit: Trial) -> str:
    """What must still be said of a fit with no finding, if one row has much of a say in it."""
    # A row moves no coefficient by more than √(p·D) standard errors.
    least = _NOTICEABLE**2 / len(fit.solution.kept)
    able = [row for row in reversed(fit.measures[-10:]) if row.cooks_distance > least]
    if not able:
        return ""
    part, solution = fit.influence(fit.some(row.row for row in able)), fit.solution
    errors, kept = part.e * part.w if part.w else part.e, set(solution.kept)
    moves = []
    for text, k in _straight_terms(fit).items():
        # Without a row, b changes by (XᵀX)⁻¹·x·w·e / (1 − h), which takes no new fit.
        inverse = Column.of([solution.inverse(k, j) if j in kept else 0 for j in range(solution.y)])
        b, changes = solution.b[k], part.x.times(inverse) * errors
        for i, row in enumerate(able):
            change = changes[i] / part.slack[i]
            size = change**2 / fit.sigma**2 / inverse[k]
            if 3 * abs(change) >= abs(b) and size >= _NOTICEABLE**2:
                words = f"{text} from {significant(b - change, 2)} to {significant(b, 2)}"
                moves.append((size, row.row, words))
    if moves:
        _, worst, words = max(moves)
        return f"{named(fit.result, [worst])} moves the slope of {words}."
    if (distance := fit.as_reported(able[0]).cooks_distance) > _LARGE_DISTANCE:
        return (
            f"{named(fit.result, [able[0].row])} has a large Cook's distance, {roughly(distance)}."
        )
    return ""


def _straight_terms(fit: Trial) -> dict[str, int]:
    """The slopes, and those in an interaction too. A curve's coefficients mean nothing alone."""
    plain = fit.design.plain
    curved = {text for column in plain for text, power in column.powers if power > 1}
    numeric = [k for k in fit.solution.kept if plain[k].powers]
    straight = [k for k in numeric if curved.isdisjoint(dict(plain[k].powers))]
    return {**{fit.design.names[k]: k for k in straight}, **fit.slopes}


def lone_support(fit: Trial) -> Fault | None:
    """A row that has nearly all of Σ(x − x̄)² to itself, and without which no slope shows."""
    for text, k in fit.slopes.items():
        x, sums = fit.numbers.get(text), fit.result.sums
        if x is None or abs(fit.t_value(k)) < 2:
            continue
        i = max(fit.ends_of(x), key=lambda i: abs(x[i] - sums.mean(k)))
        weight, total = fit.frame.weights[i] if fit.frame.weights else 1, sums.product(0, 0)
        own = weight * (x[i] - sums.mean(k)) ** 2 * total / (total - weight)
        if 20 * own <= 19 * sums.centered_product(k, k):
            continue
        row = fit.frame.rows[i]
        rest = fit.tried(dropping=[row])
        if rest and text in rest.slopes and abs(rest.t_value(rest.slopes[text])) >= 2:
            continue
        name, node = named(fit.result, [row]), fit.design.expressions[text]
        (value,) = fit.source.shown(node.value, [x[i]])
        message = (
            f"{name} has {text} = {value}, far from all the others, which show no clear slope by "
            f"themselves. So the slope of {text} and its p-value rest on that one row. Make sure "
            "that it is no slip, and get more rows in between."
        )
        headline = f"{name} alone decides the slope of {text}."
        return Fault("influence", headline, message, Remedy(plot="leverage"), [row])
    return None
