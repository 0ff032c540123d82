"""The first lines of a file tell its separator and its decimal mark."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress

from ...errors import RegressionError
from .cells import MISSING_NUMBER, marks_shown
from .column_format import OPEN
from .kinds import is_figure, is_value
from .read_options import BLANKS, SEPARATORS, WIDE_BLANKS
from .records import Record, Row, Splitter, is_comment


def sample_rows(lines: Sequence[str], separator: str) -> list[Record]:
    """The rows that have cells, stripped, as far as this separator can make sense of them."""
    rows = []
    with suppress(RegressionError):
        for row in Splitter("", separator).records(deque(lines), 1, iter(())):
            if row.cells:
                rows.append(row.stripped())
    return rows


def find_separator(lines: Sequence[str]) -> str:
    """The separator that splits the lines into a header and the most values."""
    lines = [line for line in lines if line.strip() and not is_comment(line)]
    if _is_one_column(lines):
        return "\t"  # Nothing may split "40,5" or "2024-01-31 12:00".
    text = "\n".join(lines)
    present = [separator for separator in SEPARATORS.values() if separator in text]
    if len(present) == 1 and present[0] != BLANKS:
        return present[0]
    tables = {separator: _table_made_by(separator, lines) for separator in present}
    # Prose above the table has commas too, but in only a few of the lines that have figures.
    sizes = {mark: sum(any(map(is_figure, row)) for row in tables[mark]) for mark in present}
    likely = [mark for mark in present if tables[mark] and 3 * sizes[mark] >= max(sizes.values())]
    return max(likely, key=lambda mark: _merit(mark, tables[mark]), default=",")


def _is_one_column(lines: Sequence[str]) -> bool:
    first, *rest = [line.strip() for line in lines] or [""]
    name = first.partition(" (")[0]  # Without its unit.
    is_unbroken = not any(separator in name for separator in SEPARATORS.values())
    return is_unbroken and all(line in MISSING_NUMBER or is_value(line) for line in rest)


def _table_made_by(separator: str, lines: Sequence[str]) -> list[Row]:
    """The rows of the one width that holds the most values."""
    by_width = defaultdict(list)
    for row in sample_rows(lines, separator):
        if len(row.cells) > 1:
            by_width[len(row.cells)].append(row.cells)
    table = max(by_width.values(), key=lambda rows: (_size_of_values(rows), len(rows)), default=[])
    is_prose = separator in (BLANKS, WIDE_BLANKS) and not _size_of_values(table)
    return [] if is_prose else table


def _merit(separator: str, table: list[Row]) -> tuple[int, ...]:
    has_header = not any(map(is_value, table[0]))
    is_mark = separator not in (BLANKS, WIDE_BLANKS)  # Blanks are also found inside cells.
    weight = 2 if separator == "\t" else 1  # A tab is seldom there by chance.
    return has_header, has_header and is_mark, weight * _size_of_values(table), is_mark, len(table)


def _size_of_values(rows: list[Row]) -> int:
    return sum(len(cell) + 1 for row in rows for cell in row if is_value(cell))


def find_decimal_mark(rows: Sequence[Row], separator: str) -> str | None:
    """The one mark that the file's numbers show; OPEN where "1.234" might well be a thousand."""
    cells = [cell for row in rows for cell in row]
    text = "\n".join(cells)
    if separator == ";" or "," in text:
        if len(shown := marks_shown(text)) == 1:
            return next(iter(shown))
        return OPEN if separator == ";" else None
    if any(map(_has_decimal_point, cells)):
        return "."
    columns = ("\n".join(column) for column in zip(*rows))
    is_open = "." in text and any(_may_be_thousands(column, separator) for column in columns)
    return OPEN if is_open else None


def _has_decimal_point(cell: str) -> bool:
    whole, _, decimals = cell.lstrip("-").partition(".")
    return whole.isdigit() and decimals.isdigit() and len(decimals) != 3


def _may_be_thousands(column: str, separator: str) -> bool:
    """950 and 1.012 are likelier to be prices than measurements, above all with a currency."""
    has_hundreds = separator != "," and re.search(r"(?m)^-?\d\d\d$", column)
    return bool((has_hundreds or "€" in column) and re.search(r"\d\.\d\d\d(?!\d)", column))
