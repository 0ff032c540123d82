"""The analysis of variance: what each term explains, in turn or beyond all the others."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import nan
from typing import NamedTuple

from ..document import Block, Grid, Heading, Statistics
from ..document.wording import WHOLE_DIGITS_OF_A_SUM, p_value, significant
from ..engine.exact import to_float
from ..engine.hypotheses import Statement, wald_test
from ..engine.inference import FTest
from ..engine.least_squares import LeastSquares
from ..errors import RegressionError
from .aliasing import aliased_with
from .result import Result

KINDS = ("sequential", "marginal")

_HEADINGS = {
    "sequential": "Analysis of variance: what each term explains beyond those before it",
    "marginal": "Analysis of variance: what each term explains beyond all the others",
}


class Source(NamedTuple):
    """One row of the table, in exact numbers."""

    name: str
    df: int
    sum_of_squares: Fraction | None  # A robust test has none.
    test: FTest | None = None

    @property
    def mean_square(self) -> Fraction | None:
        if self.sum_of_squares is None or not self.df:
            return None
        return self.sum_of_squares / self.df


def sources(result: Result, kind: str) -> list[Source]:
    """A row for each term, and last the residuals."""
    if kind not in KINDS:
        raise RegressionError(f'The kind of table is "sequential" or "marginal", not {kind!r}.')
    rows = list(_sequential(result) if kind == "sequential" else _marginal(result))
    name = "(Residuals)" if "Residuals" in result.design.terms else "Residuals"
    sse = None if result.is_robust else result.solution.sse
    return [*rows, Source(name, result.solution.df_residual, sse)]


def anova(result: Result, kind: str) -> Statistics:
    table = Statistics()
    for source in sources(result, kind):
        row: dict[str, float] = {"df": source.df}
        if source.sum_of_squares is not None:
            row["sum_of_squares"] = to_float(source.sum_of_squares)
            row["mean_square"] = nan if source.mean_square is None else to_float(source.mean_square)
        if source.test:
            row.update(f_statistic=source.test.f_statistic, p_value=source.test.p_value)
        table[source.name] = row
    return table


def _sequential(result: Result) -> Iterator[Source]:
    """What each term explains beyond those before it, as in R's anova()."""
    result.refuse_if_robust("The sequential table", 'Ask for the "marginal" one.')
    terms, kept = result.design.terms, set(result.solution.kept)
    gains = result.solution.gains_in_turn([term.columns.start for term in terms.values()])
    for (name, term), gain in zip(terms.items(), gains):
        if df := len(kept.intersection(term.columns)):
            yield Source(name, df, gain, result.inference.f_test(gain, df))


def _marginal(result: Result) -> Iterator[Source]:
    """What is lost if a term is dropped, as in R's drop1(). One within an interaction is not."""
    terms, solution = result.design.terms, result.solution
    variables = {name: set(term.variables) for name, term in terms.items()}
    tied = aliased_columns(solution)
    for name, term in terms.items():
        if any(variables[name] < other for other in variables.values()):
            continue
        if not result.is_robust:
            loss, df = loss_without(solution, term.columns, tied)
            yield Source(name, df, loss, result.inference.f_test(loss, df))
        elif tied.intersection(term.columns):
            raise RegressionError(
                f"{name} is tied to a term that was left out, so it has no robust test of its "
                f"own. Take {result.aliased[0]} out of the formula."
            )
        else:
            statements = [Statement({k: Fraction(1)}) for k in term.columns]
            yield Source(name, len(statements), None, wald_test(result.inference, statements))


def aliased_columns(solution: LeastSquares) -> set[int]:
    """The columns that were left out, and those that they follow from."""
    return {j for k in solution.left_out for j in [k, *aliased_with(solution, k)]}


def loss_without(solution: LeastSquares, columns: range, tied: set[int]) -> tuple[Fraction, int]:
    """By how much SSE grows without these columns, and the degrees of freedom that this frees."""
    if len(columns) > 1:
        smaller = solution.only(k for k in range(solution.y) if k not in columns)
        return solution.gain_over(smaller.sse), smaller.df_residual - solution.df_residual
    (k,) = columns
    if k in tied:  # Another column takes its place.
        return Fraction(0), 0
    return solution.b[k] ** 2 / solution.inverse(k, k), 1


# The analysis of variance as a textbook prints it, with its total.


def anova_blocks(result: Result, kind: str) -> list[Block]:
    rows, solution = sources(result, kind), result.solution
    table = [["", "df", "sum of squares", "mean square", "F", "p"], *map(_cells, rows)]
    if result.is_robust:  # Its tests come from the robust errors, and not from sums of squares.
        table = [[*row[:2], *row[4:]] for row in table]
    if result.knows_errors:  # Each sum of squares is then itself a χ².
        table = [["", "df", "χ²", "p"], *([*row[:3], row[5]] for row in table[1:])]
    if kind == "sequential":  # Only then do the rows add up.
        df = solution.df_model + solution.df_residual
        table.append(["Total", str(df), _squares(solution.sst), "", "", ""][: len(table[0])])
    return [Heading(_HEADINGS[kind]), Grid(table, has_total=kind == "sequential")]


def _cells(source: Source) -> list[str]:
    squares = _squares(source.sum_of_squares), _squares(source.mean_square)
    test = source.test
    verdict = [significant(test.f_statistic), p_value(test.p_value)] if test else ["", ""]
    return [source.name, str(source.df), *squares, *verdict]


def _squares(value: Fraction | None) -> str:
    return "" if value is None else significant(value, whole=WHOLE_DIGITS_OF_A_SUM)
