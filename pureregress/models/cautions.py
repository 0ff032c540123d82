"""What a reader must know before trusting a fit, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..data.origin import name_rows
from ..display.numbers import counted, listed, significant
from ..display.text import quoted
from ..formulas.expressions import names_in
from .account import Account
from .elimination import Step, eliminate, is_zero
from .equation import log10_of, log_size, sum_of_terms
from .solution import Solution

_NEARLY_COLLINEAR = 10**4  # Others leave less than one part in this of a column's variance.
_MOST_OF_A_KIND = 5


def cautions(solution: Solution, account: Account) -> list[str]:
    messages = list(_rows_left_out(account)) if account.dropped_count else []
    if len(solution.kept) < len(solution.design.columns):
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


def _terms_left_out(solution: Solution) -> Iterator[str]:
    design = solution.design
    aliased = [k for k in design.columns if k not in solution.kept]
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
    design, matrix, kept = solution.design, solution.matrix, solution.kept

    def remainder(k: int, steps: dict[int, Step]) -> Fraction:
        return Fraction(steps[k].remainder, steps[k].divisor)

    def sources(k: int) -> set[str]:
        return {name for variable in design.sources[k] for name in names_in(variable.base)}

    for term, columns in design.terms.items():
        own = [k for k in columns if k in kept]
        left = {k: remainder(k, solution.steps) * _NEARLY_COLLINEAR for k in own}
        if not any(left[k] < solution.spread(k) for k in own):
            continue
        strangers = [j for j in kept if 0 < j < columns.start and not sources(j) & sources(own[0])]
        if not strangers:
            continue
        family = [0, *(j for j in kept if 0 < j < columns.stop and j not in strangers), solution.y]
        among = [[matrix[i][j] for j in family] for i in family]
        steps = eliminate(among, range(len(family) - 1), is_zero).steps
        for k in own:
            if left[k] < remainder(family.index(k), steps):
                c = solution.steps[k].residual
                effects = {j: c[j] ** 2 * solution.spread(j) for j in strangers}
                partners = [
                    design.names[j] for j in strangers if 100 * effects[j] >= max(effects.values())
                ]
                yield (
                    f"{term} is nearly collinear with {listed(partners)}, so their separate "
                    "coefficients are poorly determined. Consider leaving one out."
                )
                break
