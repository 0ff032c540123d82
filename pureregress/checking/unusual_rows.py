"""What a row is called, and the fit with and without the most unusual rows."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..characters import shorten
from ..document import Block, Grid, Heading
from ..document.wording import listed, significant
from ..engine.exact import to_float
from ..models.result import Result
from ..tables.dataset import Dataset
from ..tables.fields import NUMBER
from ..tables.text.cells import kind_of_cell
from .trial import Trial

FOR_THE_REPORT = 200_000  # Rows times columns squared. See `Trial.suspects`.
FIRST_ROWS = 200  # Enough to tell what sort of column it is.
_LONGEST_LABEL = 24
_MOST_COEFFICIENTS = 8


def _row_label(data: Dataset, row: int) -> str:
    """What the table calls a row: its cell in the first column of distinct words or dates."""
    for field in data.fields:
        cells = [cell.strip() for cell in field.take(range(min(len(data), FIRST_ROWS))).cells()]
        if len(set(cells)) == len(cells) and NUMBER not in map(kind_of_cell, cells):
            return shorten(field.take(range(row, row + 1)).cells()[0].strip(), _LONGEST_LABEL)
    return ""


def named(result: Result, rows: Sequence[int]) -> str:
    """At the start of a sentence: Line 7 (minister), or Rows 0 and 7 (from 0)."""
    origin = result.frame.origin
    word = origin.word.capitalize() + ("s" if len(rows) > 1 else "")
    names = f"{word} {listed(list(map(origin.number, rows)), most=6)}"
    labels = [_row_label(result.data, row) for row in rows] if len(rows) <= 3 else [""]
    if all(labels):
        return f"{names} ({', '.join(labels)})"
    return names if origin.lines else f"{names} (from 0)"


# The most unusual rows, finding or not


class UnusualRow(NamedTuple):
    row: int  # By the number in its name.
    label: str
    largest: list[str]  # "residual", "Cook's distance", or both.
    studentized_residual: float
    leverage: float
    cooks_distance: float
    coefficients_without: dict[str, float]


def most_unusual(fit: Trial) -> list[UnusualRow]:
    """The row with the largest studentized residual, and that with the largest Cook's distance."""
    measures = fit.measures_of(fit.suspects(FOR_THE_REPORT))
    if not measures:
        return []
    largest = {
        "residual": max(measures, key=lambda each: abs(each.t)),
        "Cook's distance": max(measures, key=lambda each: each.cooks_distance),
    }
    unusual = []
    for each in dict.fromkeys(largest.values()):
        number, label = fit.frame.origin.number(each.row), _row_label(fit.result.data, each.row)
        reasons = [reason for reason in largest if largest[reason] is each]
        rest = fit.tried(dropping=[each.row])
        without = plain_coefficients(rest.result) if rest else {}
        unusual.append(UnusualRow(number, label, reasons, *fit.as_reported(each)[1:], without))
    return unusual


def plain_coefficients(result: Result) -> dict[str, float]:
    """Those of plain powers, since the columns of a poly() change with the rows."""
    name, kept = result.design.plain_name, set(result.solution.kept)
    coefficients = enumerate(result.plain_coefficients)
    return {name(k): to_float(b) for k, b in coefficients if b or k in kept}


def unusual_blocks(result: Result, unusual: list[UnusualRow]) -> list[Block]:
    """A column for each row: how unusual it is, and what the coefficients become without it."""
    if not unusual:
        return []
    names = [f"{result.frame.origin.word} {each.row}" for each in unusual]
    measures = [["row", "has the largest", "studentized", "leverage", "Cook's D"]]
    for name, each in zip(names, unusual):
        figures: list[Any] = [each.studentized_residual, each.leverage, each.cooks_distance]
        title = f"{each.label}, {name}" if each.label else name
        largest = " and ".join(each.largest).replace("distance", "D")
        measures.append([title, largest, *(significant(figure, 3) for figure in figures)])
    fits = [plain_coefficients(result), *(each.coefficients_without for each in unusual)]
    shown = _moving_most(result, fits)
    title = "coefficient" if len(shown) == len(fits[0]) else "coefficients that move most"
    table = [[title, "all rows", *(f"without {name}" for name in names)]]
    for term in shown:
        table.append([term, *(significant(b[term], 4) if term in b else "" for b in fits)])
    return [Heading("The most unusual rows"), Grid(measures, text_columns=2), Grid(table)]


def _moving_most(result: Result, fits: list[dict[str, float]]) -> list[str]:
    """Of many coefficients, those whose change moves the fitted values the most."""
    columns = {result.design.plain_name(k): k for k in range(len(result.design.plain))}

    def movement(name: str) -> Fraction:
        change = max(abs(each.get(name, 0) - fits[0][name]) for each in fits)
        return Fraction(change) ** 2 * result.sums.centered_product(columns[name], columns[name])

    most = set(sorted(fits[0], key=movement)[-_MOST_COEFFICIENTS:])
    return [name for name in fits[0] if name in most]
