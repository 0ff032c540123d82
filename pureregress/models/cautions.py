"""What a reader must know before trusting a fit, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..data.origin import name_rows
from ..display.numbers import counted, listed, significant
from ..display.text import folded, quoted
from ..formulas.expressions import names_in
from .account import Account
from .elimination import Step, eliminate, eliminate_among
from .equation import log10_of, log_size, sum_of_terms
from .solution import Solution

_NEARLY_COLLINEAR = 10**4  # Others leave less than one part in this of a column's variance.
_MOST_OF_A_KIND = 5


def cautions(solution: Solution, account: Account) -> list[str]:
    messages = list(_rows_left_out(account)) if account.dropped_count else []
    if solution.design.levels:
        messages += _levels_alike(solution)
    if solution.aliased:
        messages += _terms_left_out(solution)
    if solution.df_model > 1:
        messages += _near_ties(solution)
    if reason := why_undefined(solution):
        messages.append(reason)
    return messages


def why_undefined(solution: Solution) -> str:
    """Why some statistics have no value, if that is so."""
    if not solution.is_perfect:
        return ""
    if solution.is_constant:
        rounding = " up to rounding" if solution.total_sum_of_squares else ""
        y = solution.design.plan.formula.response.text
        return f"{y} is constant{rounding}, so R², t, F, p, AIC and BIC are undefined."
    if not solution.df_residual:
        return (
            "There are as many coefficients as rows, so the fit is perfect whatever the data, "
            "and σ, the standard errors, t, F, p, AIC and BIC are undefined."
        )
    rounding = " up to rounding" if solution.residual_sum_of_squares else ""
    return f"The fit is perfect{rounding}, so t, F, p, AIC and BIC are undefined."


def _rows_left_out(account: Account) -> Iterator[str]:
    count, lines = account.dropped_count, account.dropped_lines
    where = name_rows(lines or account.dropped_rows, bool(lines), count)
    yield (
        f"{counted(count, 'row')} {'was' if count == 1 else 'were'} left out for a missing value "
        f"in {listed(account.gappy_columns, conjunction='or')}: {where}."
    )
    for column, word in account.doubts:
        yield (
            f"{quoted(word)} in column {quoted(column)} was taken as missing. "
            f"If it is a real level, pass --keep {quoted(word)}."
        )


def _levels_alike(solution: Solution) -> Iterator[str]:
    """North and north are two levels, as in R, but seldom on purpose."""
    for factor, levels in zip(solution.design.plan.factors, solution.design.levels):
        spellings: dict[str, list[str]] = {}
        for level in levels:
            spellings.setdefault(folded(level).rstrip("."), []).append(quoted(level))
        for alike in [group for group in spellings.values() if len(group) > 1][:_MOST_OF_A_KIND]:
            yield (
                f"{listed(alike)} are separate levels of {factor.text}. "
                "If they are one, spell them the same."
            )


def _terms_left_out(solution: Solution) -> Iterator[str]:
    design, aliased = solution.design, solution.aliased
    for k in aliased[:_MOST_OF_A_KIND]:
        relation = solution.relation(k)
        effects = {j: log10_of(c) + log_size(solution, j) for j, c in enumerate(relation) if c}
        least = max(effects.values(), default=0) - 9  # Smaller parts are rounding error.
        terms = [(significant(relation[j]), design.label(j)) for j in effects if effects[j] > least]
        shown = sum_of_terms(terms[:12]) + " + …" * (len(terms) > 12)
        rounding = ", up to rounding" if solution.steps[k].remainder else ""
        yield (
            f"{design.names[k]} was left out, as it adds nothing new: in every row, "
            f"{design.label(k)} = {shown}{rounding}."
        )
    if more := [design.names[k] for k in aliased[_MOST_OF_A_KIND:]]:
        yield f"For the same reason, these were left out too: {listed(more)}."


def _near_ties(solution: Solution) -> Iterator[str]:
    """Columns that other variables all but determine. Powers of one variable are no surprise."""
    design, kept, steps = solution.design, solution.kept, solution.steps
    suspects = {k for k in kept if k and _is_nearly_gone(solution, k)}
    if not suspects:
        return
    names = [{name for v in term for name in names_in(v.base)} for term in design.sources]

    for term, columns in design.terms.items():
        strangers = [j for j in kept if 0 < j < columns.start and not names[j] & names[columns[0]]]
        if not (strangers and suspects.intersection(columns)):
            continue
        if not solution.is_in_order and steps is solution.steps:
            steps = eliminate(solution.matrix, kept, solution.is_negligible, keep_order=True).steps
        family = [0, *(j for j in kept if 0 < j < columns.stop and j not in strangers)]
        alone = dict(zip(family, eliminate_among(solution.matrix, family, keep_order=True)))
        for k in sorted(suspects.intersection(columns)):
            if _remainder(steps[k]) * _NEARLY_COLLINEAR < _remainder(alone[k]):
                effects = {j: steps[k].residual[j] ** 2 * solution.spread(j) for j in strangers}
                least = max(effects.values()) / 100
                partners = [design.names[j] for j in strangers if effects[j] >= least]
                yield (
                    f"{term} is nearly collinear with {listed(partners)}, so their separate "
                    "coefficients are poorly determined. Consider leaving one out."
                )
                break


def _is_nearly_gone(solution: Solution, k: int) -> bool:
    """Whether all the other columns together leave next to nothing of this one's spread."""
    return solution.spread(k) * -solution.swept[k][k] > _NEARLY_COLLINEAR * solution.divisor


def _remainder(step: Step) -> Fraction:
    return Fraction(step.remainder, step.divisor)
