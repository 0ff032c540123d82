"""The first lines of a file tell its separator and its decimal mark."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress

from ..errors import RegressionError
from .cells import MISSING_NUMBER, marks_shown
from .convention import OPEN, TEXT, kind_of_cell
from .options import BLANKS
from .records import WIDE_BLANKS, Record, Splitter, is_comment

_SEPARATORS = ("\t", ";", "|", ",", BLANKS, WIDE_BLANKS)


def is_value(cell: str) -> bool:
    """Whether a stripped cell is a number or a date."""
    return kind_of_cell(cell) != TEXT


def is_word(cell: str) -> bool:
    """Whether a stripped cell is neither a value nor a sign for a missing one."""
    return cell not in MISSING_NUMBER and not is_value(cell)


def sample_rows(lines: Sequence[str], number: int, separator: str) -> list[Record]:
    """The rows that have cells, stripped, as far as this separator can make sense of them."""
    rows = []
    with suppress(RegressionError):
        for line, cells in Splitter("", separator).records(deque(lines), number, iter(())):
            if cells:
                rows.append(Record(line, [cell.strip() for cell in cells]))
    return rows


def usual_width(rows: Sequence[Record]) -> int:
    """The number of cells in the rows that hold most of the values."""
    widths = Counter(len(row.cells) for row in rows)
    if len(widths) == 1:
        return len(rows[0].cells)
    return max(widths, key=lambda width: (_coverage(rows, width), widths[width]))


def _coverage(rows: Sequence[Record], width: int) -> int:
    cells = (cell for row in rows if len(row.cells) == width for cell in row.cells)
    return sum(len(cell) + 1 for cell in cells if is_value(cell))


def find_separator(lines: Sequence[str]) -> str:
    """The separator that splits the lines into a header and the most values."""

    def merit(separator: str) -> tuple[int, ...]:
        rows = [row for row in sample_rows(lines, 1, separator) if len(row.cells) > 1]
        if not rows:
            return ()
        width = usual_width(rows)
        alike = [row for row in rows if len(row.cells) == width]
        coverage = _coverage(alike, width)
        has_header = not any(map(is_value, alike[0].cells))
        is_mark = separator.strip(" ") != ""  # Blanks are also found inside any other kind of cell.
        if not coverage and not is_mark:
            return ()
        return coverage > 0, has_header, has_header and is_mark, coverage, is_mark, len(alike)

    first, *rest = [line.strip() for line in lines if line.strip() and not is_comment(line)] or [""]
    if not any(separator in first for separator in _SEPARATORS) and not any(map(is_word, rest)):
        return "\t"  # One column, of "40,5" or "2024-01-31 12:00", which nothing may split.
    text = "\n".join(lines)
    present = [separator for separator in _SEPARATORS if separator in text]
    if len(present) == 1 and present[0] != BLANKS:
        return present[0]
    merits = {separator: merit(separator) for separator in present}
    return max(present, key=merits.__getitem__) if any(merits.values()) else ","


def find_decimal_mark(rows: Sequence[Record], separator: str) -> str | None:
    """The one mark that the file's numbers show; OPEN where "1.234" might well be a thousand."""
    text = "\n".join(cell for row in rows for cell in row.cells)
    if separator != ";" and "," not in text:
        if _has_plain_point(rows):
            return "."
        columns = ("\n".join(cells) for cells in zip(*(row.cells for row in rows)))
        return (
            OPEN if "." in text and any(_may_be_thousands(c, separator) for c in columns) else None
        )
    shown = marks_shown(text)
    if len(shown) == 1:
        return next(iter(shown))
    return OPEN if separator == ";" else None


def _has_plain_point(rows: Sequence[Record]) -> bool:
    parts = (cell.lstrip("-").partition(".") for row in rows for cell in row.cells)
    return any(whole.isdigit() and part.isdigit() and len(part) != 3 for whole, _, part in parts)


def _may_be_thousands(column: str, separator: str) -> bool:
    """950 and 1.012 are likelier to be prices than measurements, above all with a currency."""
    has_hundreds = separator != "," and re.search(r"(?m)^-?\d\d\d$", column)
    return bool((has_hundreds or "€" in column) and re.search(r"\d\.\d\d\d(?!\d)", column))
