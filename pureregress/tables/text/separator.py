"""How the first lines of a file split into cells, and which decimal mark those have."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..fields import DATE
from .cells import (
    MISSING_NUMBER,
    is_figure,
    is_number,
    is_value,
    is_word,
    kind_of_cell,
    marks_shown,
)
from .column_format import OPEN
from .read_options import BLANKS, SEPARATORS, WIDE_BLANKS
from .records import Row, Splitter, is_comment, is_rule


def splitter_for(separator: str, lines: Sequence[str], header: str | None = None) -> Splitter:
    """The splitter of these lines. Their header is given, or else is the last line of words."""
    if separator not in (BLANKS, WIDE_BLANKS):
        return Splitter(separator)
    from .printout import find_printout

    lines = [
        line for line in lines[:40] if line.strip() and not (is_comment(line) or is_rule(line))
    ]
    if printout := find_printout(lines if header is None else [header, *lines], header is None):
        return Splitter(separator, cut=None if printout.is_in_doubt else printout.cut)
    return _at_each_blank(lines, header) if separator == BLANKS else Splitter(separator)


def _at_each_blank(lines: list[str], header: str | None) -> Splitter:
    """But for those in a last column of words, or where that would shift the names."""
    data = [line for line in lines if any(map(is_value, line.split()))]
    if is_guessed := header is None:
        above_data = (a for a, b in zip(lines, lines[1:]) if a not in data and b in data)
        header = next(above_data, "")
        data = [line for line in lines[lines.index(header) :] if line in data] if header else []
    if _needs_wide_gaps(header, data):
        return Splitter(WIDE_BLANKS)
    # Rows that end in numbers have no words to keep together, and the line may be a title.
    if is_guessed and 2 * sum(is_number(line.split()[-1]) for line in data) > len(data):
        data = []
    last, rows = _last_column(header, data), [line.split() for line in data]
    counts = Counter(
        k for row in rows for k, cell in enumerate(row[: last and last - 1]) if is_word(cell)
    )
    return Splitter(BLANKS, last, [k for k in sorted(counts) if 2 * counts[k] > len(rows)])


def _needs_wide_gaps(header: str, lines: list[str]) -> bool:
    """Row names and a name of two words can make as many words as cells, under the wrong names."""
    names = re.split(r"\s\s+|\t", header.strip())
    return bool(names[1:]) and " " in "".join(names) and _first_has_no_name(header, lines)


def _first_has_no_name(header: str, lines: list[str]) -> bool:
    """Whether each line opens to the left of the header, or has one tab more than it."""
    indent, tabs = len(header) - len(header.lstrip()), header.count("\t")

    def has_row_name(line: str) -> bool:
        is_to_the_left = re.fullmatch(r" *\S+ +\S*", line[:indent]) and "  " in line.strip()
        return bool(is_to_the_left) or line.count("\t") == tabs + 1 > 1

    return bool(lines) and all(map(has_row_name, lines))


def _last_column(header: str, lines: list[str]) -> int:
    """The number of a last column that holds words or times, and so may hold blanks; or 0."""
    starts, rows = [word.start() for word in re.finditer(r"\S+", header)], [*map(str.split, lines)]
    # Written with a blank for a separator, an empty first name leaves one, and cells get quotes.
    is_written = header.startswith(" ") and "  " not in header
    has_quotes = '"' in header or (is_written and any(' "' in line for line in lines))
    if not rows or has_quotes or _first_has_no_name(header, lines):
        return 0
    if has_row_names(len(starts), rows, header, lines[0], BLANKS):
        return 0
    width = min(len(starts), Counter(map(len, rows)).most_common(1)[0][0])
    # In "Mounted on", the name itself has a blank. The cells then start right below it.
    if width < len(starts) and starts[width - 1] not in (s.rstrip().rfind(" ") + 1 for s in lines):
        return 0
    start = starts[width - 1]
    is_lined_up = "  " in header and all(re.match(r" \S", line[start - 1 :]) for line in lines)
    if is_lined_up and all(len(line[:start].split()) >= width for line in lines):
        return 0  # The blanks are in an earlier column.
    is_spaced_out = all(len(re.split(r"\s\s+", line.strip())) == width for line in [header, *lines])
    if is_spaced_out and any(len(row) > width for row in rows):
        return 0  # Any of the cells may hold a blank, and wider gaps show where they end.
    cells = [row[width - 1] for row in rows if len(row) >= width]
    is_text = [is_word(cell) or kind_of_cell(cell) == DATE for cell in cells]
    return width if 2 * sum(is_text) >= len(cells) else 0


def has_row_names(names: int, rows: Sequence[Row], header: str, line: str, separator: str) -> bool:
    """Whether rows have a label before their named cells, as from R. `line` is the first row."""
    if any(len(row) != names + 1 for row in rows) or not any(row[-1] for row in rows):
        return False  # An empty last cell comes from a separator at the end of each row.
    if separator == WIDE_BLANKS and not header[:1].isspace():
        return False  # The header leaves no room for them, so two of its names have run together.
    labels = [row[0] for row in rows]
    if all(map(is_word, labels)):
        return len(set(labels)) == len(labels) or labels[0].endswith(":")
    # Numbers are labels if R quoted them, or if they count and cannot be half of a decimal.
    is_counting = any(labels == [str(k + first) for k in range(len(labels))] for first in (0, 1))
    is_quoted = line.startswith('"') and line.count('"') < 2 * (names + 1)
    return is_quoted or (is_counting and (separator != "," or '"' in line))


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
    name = re.sub(r" \([^)]*[^,;\t|]*", "", first)  # Without its unit.
    is_unbroken = not any(separator in name for separator in SEPARATORS.values())
    return is_unbroken and all(line in MISSING_NUMBER or is_value(line) for line in rest)


def _table_made_by(separator: str, lines: Sequence[str]) -> list[Row]:
    """The rows of the one width that holds the most values."""
    by_width = defaultdict(list)
    for row in splitter_for(separator, lines).sample(lines):
        if len(row.cells) > 1:
            by_width[len(row.cells)].append(row.cells)
    table = max(by_width.values(), key=lambda rows: (_size_of_values(rows), len(rows)), default=[])
    is_prose = separator in (BLANKS, WIDE_BLANKS) and not _size_of_values(table)
    return [] if is_prose else table


def _merit(separator: str, table: list[Row]) -> tuple[int, ...]:
    first, last = (sum(map(is_figure, row)) for row in (table[0], table[-1]))
    has_header = not any(map(is_value, table[0])) and first < max(last, 1)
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
