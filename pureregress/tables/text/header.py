"""The shape of a table, and its header where no names were given to find it by.

That is the fullest of the rows of words that stand just above the data.
Rows of words between it and the data are units. All that is above it is a title.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

from .cells import MISSING_NUMBER, is_unit
from .kinds import is_figure, is_value, is_word, kind_of_cell
from .read_options import Options
from .records import Record, Row

_MOST_ROWS_OF_UNITS = 3

COLUMNS_SEEN, _ROWS_SEEN = 200, 24  # They are enough to judge by.


class TableShape:
    """How wide the table among some rows is, and which of its columns hold numbers or dates.

    That is taken from its body: if none is given, the run of rows of one width with most figures.
    """

    def __init__(self, rows: list[Record], body: Sequence[Record] = ()) -> None:
        runs = [list(body)] if body else [list(run) for _, run in groupby(rows, _outline)]
        self.body = max(runs, key=lambda run: (sum(_figures(row.cells) for row in run), len(run)))
        self.rows, self.width = rows, len(self.body[0].cells)
        last = self.body[1:][-_ROWS_SEEN:] or self.body  # The first may be a header of years.
        columns = islice(zip_longest(*(row.cells for row in last), fillvalue=""), COLUMNS_SEEN)
        self.value_columns = [k for k, column in enumerate(columns) if _holds_values(column)]
        self.most_filled = max(filled(row.cells) for row in last)
        # Where line ends were doubled, every row has a blank line after it.
        gaps = (below.line - row.next_line for row, below in zip(self.body, self.body[1:]))
        self.spacing = max(0, min(gaps, default=0))

    def values_of(self, cells: Row) -> Row:
        """The cells of a row that stand where values belong."""
        return [cells[k] for k in self.value_columns if k < len(cells)]

    def is_data(self, cells: Row) -> bool:
        """Whether a row has figures, and no words, where values belong."""
        values = self.values_of(cells)
        return any(map(is_figure, values)) and not any(map(is_word, values))

    def may_be_data(self, cells: Row) -> bool:
        """Whether a row is data but for a gap or a slip, as "a,NA" and "1,ND" are."""
        if len(cells) != self.width:
            return _figures(cells) >= max(2, len(self.value_columns))
        values = list(filter(None, self.values_of(cells)))
        return bool(values) and not is_word(values[0])

    def has_gap(self, above: Record, line: int) -> bool:
        """Whether blank lines or comments part a line from the row above it."""
        return line - above.next_line > self.spacing


def filled(cells: Row) -> int:
    return len(cells) - cells.count("")


def _figures(cells: Sequence[str]) -> int:
    return sum(map(is_figure, cells[:COLUMNS_SEEN]))


def _outline(row: Record) -> tuple[int, bool]:
    return len(row.cells), _figures(row.cells) > 0


def _holds_values(column: Sequence[str]) -> bool:
    words = sum(map(is_word, column))
    return _figures(column) >= max(1, words) or _figures(column[-3:]) == 3


class Header(NamedTuple):
    names: list[str]  # "" where a column has no name.
    line: int | None
    data_line: int
    units: Sequence[int] = ()  # Lines between the names and the data.


def find_header(shape: TableShape, options: Options) -> Header:
    first, has_header = shape.rows[0], options.header
    if has_header is None and not options.lines:
        return _guess(shape)
    if has_header is None:
        has_header = not all(map(is_value, filter(None, first.cells)))
    if not has_header:
        return Header([""] * shape.width, None, first.line)
    return header_at(shape, 0, options)


def header_at(shape: TableShape, at: int, options: Options) -> Header:
    """The header in this row. Unless the lines were named, rows of units may follow it."""
    row = shape.rows[at]
    return Header(row.cells, row.line, row.next_line) if options.lines else _with_units(shape, at)


def no_header(shape: TableShape) -> Header:
    start = _start_of_data(shape)
    while start and shape.may_be_data(shape.rows[start - 1].cells):
        start -= 1
    return Header([""] * shape.width, None, shape.rows[start].line)


def _guess(shape: TableShape) -> Header:
    rows = shape.rows
    if not shape.value_columns:  # All is words, so the header is the first row that is full.
        full = (k for k, row in enumerate(rows) if filled(row.cells) > shape.most_filled // 2)
        return _with_units(shape, next(full))
    start = _start_of_data(shape)
    at = _names_above(shape, start)
    names = set() if at is None else set(rows[at].cells) - {""}
    if len(names) < filled(rows[start].cells) and _is_header_of_figures(shape, start):
        return _with_units(shape, start)
    return no_header(shape) if at is None else _with_units(shape, at)


def _start_of_data(shape: TableShape) -> int:
    """The first full row of data, unless it is only a detail above the body's own header."""
    rows, body = shape.rows, shape.rows.index(shape.body[0])
    first = next((k for k, row in enumerate(rows) if _is_full_row(shape, row.cells)), body)
    at = _names_above(shape, body) if first < body else None
    if at is None or at <= first:
        return first
    # "Samples,100" looks like data in a table of labels and numbers, and a lone row is no table.
    is_labels_and_numbers = (shape.width, shape.value_columns) == (2, [1])
    is_detail = is_labels_and_numbers or not _is_full_row(shape, rows[first + 1].cells)
    if _names_above(shape, first) is None or (is_detail and _stands_apart(shape, at)):
        return body
    return first


def _is_full_row(shape: TableShape, cells: Row) -> bool:
    if len(cells) == shape.width and filled(cells) > shape.most_filled // 2:
        return shape.is_data(cells)
    return filled(cells) > 1 and not any(map(is_word, cells)) and shape.is_data(cells)


def _stands_apart(shape: TableShape, k: int) -> bool:
    return k == 0 or shape.has_gap(shape.rows[k - 1], shape.rows[k].line)


def _names_above(shape: TableShape, start: int) -> int | None:
    """The position of the best row of names, among those together that are nearest above."""
    together: list[int] = []
    for k in reversed(range(start)):
        if _may_be_names(shape, shape.rows[k].cells):
            together.append(k)
        if together and (together[-1] != k or _stands_apart(shape, k)):
            break
    if not together:
        return None
    # Above two rows such as "Date,1 May" and "Points,12", a row of words is one more detail.
    keys = {row.cells[0] for row in shape.rows[together[0] + 1 : start] if is_word(row.cells[0])}
    if shape.width == 2 and 0 in shape.value_columns and len(keys) > 1:
        return None
    if len(together) == 1:
        return together[0]
    # A tie goes to the upper row, as units are below. But a title with a comma has two cells too.
    if shape.width > 2:
        together.reverse()
    return max(together, key=lambda k: _fullness(shape, shape.rows[k].cells))


def _may_be_names(shape: TableShape, cells: Row) -> bool:
    if ":" in cells[0] and len(cells) == shape.width > 3:
        cells = ["", *cells[1:]]  # A command may print the time before the names.
    if is_value(cells[0]) or (len(cells) != shape.width and any(map(is_value, cells))):
        return False
    if cells[0].endswith(","):
        return False  # It is prose, split at its blanks.
    if filled(cells) == 1:
        return len(cells) == shape.width and is_word(cells[-1])
    if filled(cells) == 2 and (is_value(cells[1]) or cells[0].endswith((":", "="))):
        return False  # It is a detail, such as "Operator:,Ann".
    # R gives no name to the column of row numbers, or leaves no place for one.
    has_row_numbers = len(cells) == shape.width - 1 or (shape.value_columns == [0] and not cells[0])
    return any(map(is_word, cells if has_row_numbers else shape.values_of(cells)))


def _fullness(shape: TableShape, cells: Row) -> tuple[bool, bool, int]:
    words = list(filter(is_word, cells[:COLUMNS_SEEN]))
    are_units = 2 * sum(map(is_unit, words)) >= len(words)
    return not are_units, len(cells) == shape.width, len(set(words))


def _is_header_of_figures(shape: TableShape, at: int) -> bool:
    """Whether a row is like "country,2019,2020", "site,10 m,20 m" or pandas' ",0,1"."""
    if at + 1 == len(shape.rows):
        return False
    cells, below = shape.rows[at].cells, shape.rows[at + 1].cells
    counting = [str(k) for k in range(len(cells))]
    if cells == ["", *counting[:-1]]:
        return True
    if cells == counting and len(cells) > 2:
        return all("." in cell for cell in below)
    values, next_values = shape.values_of(cells), shape.values_of(below)
    if _are_years(values) and not _are_years(next_values):
        return len(cells) > 2
    pairs = zip(values, next_values)
    are_unlike = all(is_value(b) and kind_of_cell(a) != kind_of_cell(b) for a, b in pairs)
    return are_unlike and not is_value(cells[0])


def is_year(cell: str) -> bool:
    return len(cell) == 4 and "1800" <= cell < "2200" and cell.isdigit()


def _are_years(cells: Row) -> bool:
    return (
        len(cells) > 1 and all(map(is_year, cells)) and sorted(set(cells)) in (cells, cells[::-1])
    )


def _with_units(shape: TableShape, at: int) -> Header:
    header, *below = shape.rows[at:]
    last, units = header, []
    for row in below[:-1][:_MOST_ROWS_OF_UNITS]:
        if not _is_units(shape, row.cells):
            break
        last = row
        units.append(row.line)
    return Header(header.cells, header.line, last.next_line, units)


def _is_units(shape: TableShape, cells: Row) -> bool:
    values = [cell for cell in shape.values_of(cells) if cell not in MISSING_NUMBER]
    # Some agencies give each column's format in place of its unit, as in "5s,20d,14n".
    are_formats = sum(map(str.isalnum, values)) > 2 and any(map(is_value, shape.body[-1].cells))
    return (are_formats or any(map(is_word, values))) and not any(map(is_value, values))
