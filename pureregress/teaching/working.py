"""The working of a fit, step by step, as a teacher would write it.

Every result in it is the engine's own. The working chooses the symbols, the digits and the words.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

from ..document import Block, Grid, Math, joined, sentence
from ..errors import BeyondFloats, RegressionError
from ..models.result import Result
from ..models.summary import rows_used, time_origins
from .calculation import FLOAT_DIGITS
from .line_steps import line_steps
from .meaning import meaning
from .prediction_steps import prediction_steps
from .quality_steps import certainty_steps, quality_steps
from .system_steps import polynomial_step, system_steps
from .worksheet import Explanation, Letters, Step, WorkingOptions, Worksheet, with_gap

MOST_ROWS = 100_000

_MOST_TERMS = 6


def explain(
    result: Result,
    at: Any = None,
    *,
    digits: int | None = None,
    all_rows: bool = False,
    plot: bool = True,
    letters: Sequence[str] = ("a", "b"),
) -> Explanation:
    """The working, and that of a prediction for each point of `at`.

    Results are rounded to so many significant `digits`. By default they have six, and more where
    a later step would lose some. A table of more than 20 rows is cut to its start and its end,
    unless `all_rows` is set. With `plot=False` there are no figures. `letters` are those of a
    line's slope and intercept.
    """
    if digits is not None and not (isinstance(digits, Integral) and 1 <= digits <= FLOAT_DIGITS):
        raise RegressionError(
            f"The digits must be a whole number from 1 to {FLOAT_DIGITS}, not {digits!r}."
        )
    if all_rows and result.has_rows and result.sums.n > MOST_ROWS:
        raise RegressionError(
            f"The working shows at most {MOST_ROWS:,} rows, and this fit has {result.sums.n:,}. "
            "For the fitted value and the residual of each, use fit --rows or model.table()."
        )
    sheet = Worksheet(
        result, WorkingOptions(digits and int(digits), all_rows, plot, Letters.of(letters))
    )
    title = f"{result.design.formula}, step by step"
    return Explanation(title, list(_steps(sheet, at)), (), result.record.files, result.unquoted)


def _steps(sheet: Worksheet, at: Any) -> Iterator[Step]:
    yield task_step(sheet)
    yield from line_steps(sheet) if sheet.is_line else system_steps(sheet)
    if sheet.design.has_poly:
        yield polynomial_step(sheet)
    yield from quality_steps(sheet)
    yield from certainty_steps(sheet)
    if at is not None:
        yield from prediction_steps(sheet, at)
    with suppress(BeyondFloats):  # The reading is in floats. The steps above can do without.
        if sentences := meaning(sheet.result):
            yield Step("What it means", sentences[0], sentences[1:])


# The first step of the working: what is to be found, and what the symbols stand for.


def task_step(sheet: Worksheet) -> Step:
    why = sentence(
        "Find the $ŷ = {terms}$ that makes the sum of the squared misses, $Σ{w}(y − ŷ)²$, as small "
        "as it can be. The fit uses {rows}.",
        terms=" + ".join(_terms(sheet)),
        w=sheet.w,
        rows=rows_used(sheet.result),
    )
    return Step("The task", why, [*_symbols(sheet), *_remarks(sheet)])


def _terms(sheet: Worksheet) -> list[str]:
    def term(k: int) -> str:
        b = sheet.coefficient(k).symbol
        return f"{b}·{sheet.symbol(k)}" if k else b

    if sheet.is_line and len(sheet.used) == 2:
        return sheet.letters.terms()
    if len(sheet.used) > _MOST_TERMS:
        return [*map(term, sheet.used[:3]), "…", term(sheet.used[-1])]
    return [term(k) for k in sheet.used]


def _symbols(sheet: Worksheet) -> Iterator[Block]:
    design, columns = sheet.design, [k for k in sheet.used if k]
    if columns and not (sheet.is_line or sheet.is_polynomial):
        rows = [[Math(sheet.symbol(k)), design.label(k)] for k in sheet.chosen(columns)]
        top = [["symbol", "stands for"]]
        if design.response.text != "y":
            top.append([Math("y"), design.response.text])
        yield Grid([*top, *with_gap(rows, len(columns))], text_columns=2)
        return
    names = {"x": design.label(1)} if columns else {}
    names["y"] = design.response.text
    clauses: list[str] = [
        sentence("${symbol}$ stands for {name}", symbol=symbol, name=name)
        for symbol, name in names.items()
        if symbol != name
    ]
    if len(clauses) == 2:
        clauses.insert(1, ", and ")
    if clauses:
        yield joined("Below, ", *clauses, ".")


def _remarks(sheet: Worksheet) -> Iterator[str]:
    result = sheet.result
    if result.curve:
        yield (
            f"Taking logarithms turns the {result.curve} curve into this straight line. "
            "Here log is the natural logarithm."
        )
    if sheet.design.factors:
        yield (
            "A bracket such as [g = b] is 1 in the rows where that is true, and 0 in the others. "
            "A level without a column is the baseline, against which the others are measured."
        )
    yield from time_origins(result)
    if result.knows_errors:
        yield sentence("Each $y$ has a known error $s$, and counts in every sum by $w = 1 / s²$.")
    elif sheet.is_weighted:
        yield sentence(
            "Each row counts in every sum by its weight $w$, and a row of weight 0 not at all."
        )
    for notice in result.notices:
        if notice.kind not in ("undefined", "scatter"):  # Those have steps of their own.
            yield notice.message
