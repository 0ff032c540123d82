"""Stray rows in words: as `influence` if they steer the fit from afar, and else as `outlier`."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..document.wording import listed, significant, told_apart
from ..models.equation import equation
from ..tables.dataset import RowOrigin
from .doubt import Doubt, Remedy
from .rewriting import without_terms
from .strays import Stray
from .trial import Trial

_MOST_TO_LIST = 50
_LONGEST_EQUATION = 4  # Coefficients.


def doubts_about(fit: Trial, strays: list[Stray]) -> Iterator[Doubt]:
    """One doubt for them all, since leaving out only some would not clear it."""
    if not strays:
        return
    rows = sorted(stray.row for stray in strays)
    few = fit.looking_at(fit.some(rows))
    rest = few.without(rows)
    names = named(fit.frame.origin, rows)
    them = "it" if len(rows) == 1 else "them"
    remedy = Remedy(_formula_for(fit, rest), without=rows)
    step = f"Look for a slip or a special case, and compare the fit without {them}."
    if len(rows) > _MOST_TO_LIST:
        remedy = Remedy(plot="residuals")
        step = "Look for what they share, such as a number that stands for a missing value."

    if strays[0].far_in:
        seen = _far_out(few, rest, strays[0].far_in)
        headline = f"{names} alone decides the slope of {strays[0].far_in}."
        step = f"Get more rows in between, or see what is left without {them}."
        yield Doubt("influence", headline, f"{names} {seen} {step}", remedy, rows)
    elif any(_steers(fit, stray) for stray in strays):
        pull, stand = ("pulls", "stands") if len(rows) == 1 else ("pull", "stand")
        headline = f"{names} {pull} the fit away from the other rows."
        seen = f"{stand} apart in the predictors, and {pull} the fit {_towards(few, rest)}."
        effect = f"Without {them} {_other_fit(fit, rest)}, so the result leans on {them}."
        yield Doubt("influence", headline, f"{names} {seen} {effect} {step}", remedy, rows)
    else:
        lie = "lies" if len(rows) == 1 else "lie"
        headline = f"{names} {lie} far from the fit of the other rows."
        seen = f"{headline[:-1]}: {_miss(few, rest, strays[0])}."
        yield Doubt("outlier", headline, f"{seen} {_harm(fit, rest, them)} {step}", remedy, rows)


def named(origin: RowOrigin, rows: list[int]) -> str:
    """At the start of a sentence: Line 4, or Rows 0 and 7 (from 0)."""
    word = origin.word.capitalize() if len(rows) == 1 else f"{origin.word.capitalize()}s"
    names = f"{word} {listed(list(map(origin.number, rows)), most=6)}"
    return names if origin.lines else f"{names} (from 0)"


def _steers(fit: Trial, stray: Stray) -> bool:
    usual = len(fit.solution.kept) / fit.n
    return stray.leverage >= min(3 * usual, 0.5) and stray.cooks_distance > 0.5


def _formula_for(fit: Trial, rest: Trial) -> str | None:
    """Without any term that the other rows cannot fit. A level that goes with a row is no loss."""
    if rest.solution.kept == fit.solution.kept:
        return None
    design, kept = fit.design, set(rest.solution.kept)

    def is_lost(columns: range) -> bool:
        is_of_levels = bool(design.plain[columns[0]].levels)
        return kept.isdisjoint(columns) if is_of_levels else not kept.issuperset(columns)

    lost = [text for text, term in design.terms.items() if is_lost(term.columns)]
    return without_terms(design, lost) if lost else None


def _far_out(few: Trial, rest: Trial, text: str) -> str:
    node, k = few.design.expressions[text], few.column_of(text)
    kind = few.source.predictors[node.value] if node.kind == "name" else "number"
    own, others = told_apart([few.numbers[text][0], rest.sums.mean(k or 0)])
    if k not in rest.solution.kept:
        return (
            f"has {text} = {own}, and all the others have {others}. So the slope of {text}, its "
            "p-value and R² rest on that one row, and without it there is no slope at all."
        )
    return (
        f"has {text} = {own}, far from the others, which are near {others}. They show no clear "
        f"slope by themselves ({_other_fit(few, rest)}), so its p-value and R² rest on one row."
    )


def _observed_and_expected(few: Trial, rest: Trial, row: int) -> tuple[str, str, str]:
    """The response's name, its value in the row, and what the other rows predict there."""
    design, one = few.design, few.some([row])
    observed, expected = design.y(one)[0], rest.solution.fitted(design.matrix(one))[0]
    digits = 4
    while significant(observed, digits - 1) == significant(expected, digits - 1) and digits < 17:
        digits += 1
    return design.response.text, significant(observed, digits + 2), significant(expected, digits)


def _towards(few: Trial, rest: Trial) -> str:
    if few.frame.size > 1:
        return "towards themselves"
    y, observed, expected = _observed_and_expected(few, rest, few.frame.rows[0])
    return f"towards its {y} of {observed}, where the other rows point to {expected}"


def _miss(few: Trial, rest: Trial, worst: Stray) -> str:
    y, observed, expected = _observed_and_expected(few, rest, worst.row)
    which = "it" if few.frame.size == 1 else few.frame.origin.row_name(worst.row)
    return f"{which} has {y} = {observed} where they point to {expected}"


def _harm(fit: Trial, rest: Trial, them: str) -> str:
    if rest.solution.is_perfect:
        return f"Without {them} {_other_fit(fit, rest)}, and it is perfect."
    digits = 2
    while significant(fit.sigma, digits - 1) == significant(rest.sigma, digits - 1) and digits < 6:
        digits += 1
    sigma, without = (significant(each.sigma, max(digits, 3)) for each in (fit, rest))
    return (
        f"That raises σ from {without} to {sigma}, which widens every interval, and "
        f"without {them} {_other_fit(fit, rest)}."
    )


def _other_fit(fit: Trial, rest: Trial) -> str:
    """The equation of the other rows, or of a long one the coefficient that moves the most."""
    design, b = fit.design, fit.solution.b
    if len(b) <= _LONGEST_EQUATION or design.has_poly:
        return f"the fit is {equation(design, rest.sums, rest.solution, fit.source.undoes_log)}"

    def shift(k: int) -> Fraction:
        return (rest.solution.b[k] - b[k]) ** 2 / fit.solution.inverse(k, k)

    k = max(filter(None, fit.solution.kept), key=shift, default=0)
    new, old = significant(rest.solution.b[k], 4), significant(b[k], 4)
    return f"the coefficient of {design.names[k]} is {new} and not {old}"
