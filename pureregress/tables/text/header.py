"""The layout of a table, and its header where no names were given to find it by.

That is the fullest of the rows of words that stand just above the data.
Rows of words between it and the data are units. All that is above it is a title.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import groupby, islice, zip_longest

from .cells import MISSING_NUMBER, is_figure, is_unit, is_value, is_word, kind_of_cell
from .read_options import Options
from .records import Record, Row, Splitter

_NO_FIGURES = str.maketrans("", "", "0123456789. ")
_MOST_ROWS_OF_UNITS = 3
_COLUMNS_SEEN, _ROWS_SEEN = 200, 24  # They are enough to judge by.


class Layout:
    """What a table's first rows show: its width, its columns of numbers or dates, and its header.

    The first two are taken from its body: if none is given, the run of rows with most figures.
    """

    is_named = False  # Whether names found it. If so, it may be a block among more columns.
    block, full_width = slice(None), 0
    place = ""  # Such as "columns C to D", if anything stands beside them.
    totals: Collection[int] = ()  # The rows that a workbook works out from others.

    def __init__(self, rows: list[Record], body: Sequence[Record] = ()) -> None:
        runs = [list(body)] if body else [list(run) for _, run in groupby(rows, _outline)]
        self.body = max(runs, key=lambda run: (sum(_figures(row.cells) for row in run), len(run)))
        self.rows, self.width = rows, len(self.body[0].cells)
        last = self.body[1:][-_ROWS_SEEN:] or self.body  # The first may be a header of years.
        columns = islice(zip_longest(*(row.cells for row in last), fillvalue=""), _COLUMNS_SEEN)
        self.value_columns = [k for k, column in enumerate(columns) if _holds_values(column)]
        self.most_filled = max(filled(row.cells) for row in last)
        # Where line ends were doubled, every row has a blank line after it.
        gaps = (below.line - row.next_line for row, below in zip(self.body, self.body[1:]))
        self.spacing = max(0, min(gaps, default=0))
        self.splitter = Splitter("\t")
        self.names = [""] * self.width  # "" where a column has no name.
        self.header_line: int | None = None
        self.data_line, self.units = rows[0].line, list[int]()

    def take_header(self, at: int | None, may_have_units: bool = True) -> None:
        """The header is the row at this position. With None, the first row like data is data."""
        self.units = []
        if at is None:
            start = _start_of_data(self)
            while start and self.may_be_data(self.rows[start - 1].cells):
                start -= 1
            self.names, self.header_line = [""] * self.width, None
            self.data_line = self.rows[start].line
            return
        header, *below = self.rows[at:]
        self.header_line, self.names, self.data_line = *header, header.next_line
        for row in below[:-1][:_MOST_ROWS_OF_UNITS] if may_have_units else ():
            if not _is_units(self, row.cells):
                break
            self.units.append(row.line)
            self.data_line = row.next_line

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


def gist(cells: Row) -> str:
    """What a title in a command's output has in common with its repeats. It may tell the time."""
    text = " ".join(cells)
    is_dated = ":" in text and re.search(r"\d:\d\d:\d\d", text)
    return f"{len(text.split())} words" if is_dated else text.translate(_NO_FIGURES)


def _figures(cells: Sequence[str]) -> int:
    return sum(map(is_figure, cells[:_COLUMNS_SEEN]))


def _outline(row: Record) -> tuple[int, bool]:
    return len(row.cells), _figures(row.cells) > 0


def _holds_values(column: Sequence[str]) -> bool:
    words = sum(map(is_word, column))
    return _figures(column) >= max(1, words) or _figures(column[-3:]) == 3


def guess_header(layout: Layout, options: Options) -> None:
    """If the user named the lines or said that there is a header, only the first row can be it."""
    is_numbers = all(map(is_value, filter(None, layout.rows[0].cells)))
    if options.header is None and not options.lines:
        layout.take_header(_likeliest_header(layout))
    elif options.header or (options.header is None and not is_numbers):
        layout.take_header(0, may_have_units=not options.lines)


def _likeliest_header(layout: Layout) -> int | None:
    rows = layout.rows
    if not layout.value_columns:  # All is words, so the header is the first row that is full.
        return next(k for k, row in enumerate(rows) if filled(row.cells) > layout.most_filled // 2)
    start = _start_of_data(layout)
    at = _names_above(layout, start)
    names = set() if at is None else set(rows[at].cells) - {""}
    is_outdone = len(names) < filled(rows[start].cells) and _is_header_of_figures(layout, start)
    return start if is_outdone else at


def _start_of_data(layout: Layout) -> int:
    """The first full row of data, unless it is only a detail above the body's own header."""
    rows, body = layout.rows, layout.rows.index(layout.body[0])
    first = next((k for k, row in enumerate(rows) if _is_full_row(layout, row.cells)), body)
    at = _names_above(layout, body) if first < body else None
    if at is None or at <= first:
        return first
    # "Samples,100" looks like data in a table of labels and numbers, and a lone row is no table.
    is_labels_and_numbers = (layout.width, layout.value_columns) == (2, [1])
    is_detail = is_labels_and_numbers or not _is_full_row(layout, rows[first + 1].cells)
    if _names_above(layout, first) is None or (is_detail and _stands_apart(layout, at)):
        return body
    return first


def _is_full_row(layout: Layout, cells: Row) -> bool:
    if len(cells) == layout.width and filled(cells) > layout.most_filled // 2:
        return layout.is_data(cells)
    return filled(cells) > 1 and not any(map(is_word, cells)) and layout.is_data(cells)


def _stands_apart(layout: Layout, k: int) -> bool:
    return k == 0 or layout.has_gap(layout.rows[k - 1], layout.rows[k].line)


def _names_above(layout: Layout, start: int) -> int | None:
    """The position of the best row of names, among those together that are nearest above."""
    together: list[int] = []
    for k in reversed(range(start)):
        if _may_be_names(layout, layout.rows[k].cells):
            together.append(k)
        if together and (together[-1] != k or _stands_apart(layout, k)):
            break
    if not together:
        return None
    # Above two rows such as "Date,1 May" and "Points,12", a row of words is one more detail.
    keys = {row.cells[0] for row in layout.rows[together[0] + 1 : start] if is_word(row.cells[0])}
    if layout.width == 2 and 0 in layout.value_columns and len(keys) > 1:
        return None
    if len(together) == 1:
        return together[0]
    # A tie goes to the upper row, as units are below. But a title with a comma has two cells too.
    if layout.width > 2:
        together.reverse()
    return max(together, key=lambda k: _fullness(layout, layout.rows[k].cells))


def _may_be_names(layout: Layout, cells: Row) -> bool:
    if ":" in cells[0] and len(cells) == layout.width > 3:
        cells = ["", *cells[1:]]  # A command may print the time before the names.
    if is_value(cells[0]) or (len(cells) != layout.width and any(map(is_value, cells))):
        return False
    if cells[0].endswith(","):
        return False  # It is prose, split at its blanks.
    if filled(cells) == 1:
        return len(cells) == layout.width and is_word(cells[-1])
    if filled(cells) == 2 and (is_value(cells[1]) or cells[0].endswith((":", "="))):
        return False  # It is a detail, such as "Operator:,Ann".
    # R gives no name to the column of row numbers, or leaves no place for one.
    is_numbered = len(cells) == layout.width - 1 or (layout.value_columns == [0] and not cells[0])
    return any(map(is_word, cells if is_numbered else layout.values_of(cells)))


def _fullness(layout: Layout, cells: Row) -> tuple[bool, bool, int]:
    words = list(filter(is_word, cells[:_COLUMNS_SEEN]))
    are_units = 2 * sum(map(is_unit, words)) >= len(words)
    return not are_units, len(cells) == layout.width, len(set(words))


def _is_header_of_figures(layout: Layout, at: int) -> bool:
    """Whether a row is like "country,2019,2020", "site,10 m,20 m" or pandas' ",0,1"."""
    if at + 1 == len(layout.rows):
        return False
    cells, below = layout.rows[at].cells, layout.rows[at + 1].cells
    counting = [str(k) for k in range(len(cells))]
    if cells == ["", *counting[:-1]]:
        return True
    if cells == counting and len(cells) > 2:
        return all("." in cell for cell in below)
    values, next_values = layout.values_of(cells), layout.values_of(below)
    if _are_years(values) and not _are_years(next_values):
        return len(cells) > 2
    pairs = zip(values, next_values)
    are_unlike = all(is_value(b) and kind_of_cell(a) != kind_of_cell(b) for a, b in pairs)
    return are_unlike and not is_value(cells[0])


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and "1800" <= cell < "2200" and cell.isdigit()


def _are_years(cells: Row) -> bool:
    return (
        len(cells) > 1 and all(map(_is_year, cells)) and sorted(set(cells)) in (cells, cells[::-1])
    )


def _is_units(layout: Layout, cells: Row) -> bool:
    values = [cell for cell in layout.values_of(cells) if cell not in MISSING_NUMBER]
    # Some agencies give each column's format, as in "5s,20d,14n", or a unit such as "1000 t".
    is_repeated = len(set(values)) == 1 < len(values) and values[0][-1].isalpha()
    are_formats = is_repeated or sum(map(str.isalnum, values)) > 2
    is_unlike_data = are_formats and any(map(is_value, layout.values_of(layout.body[-1].cells)))
    return (is_unlike_data or any(map(is_word, values))) and not any(map(is_value, values))


def second_heading(rows: list[Row]) -> str:
    """What the first of these rows of data holds, if it is unlike the rest and like a heading."""
    first, *others = rows
    is_labelled = bool(others) and all(is_word(row[0]) for row in others)
    # Over labels, the first column may have no number, or a letter: A, 1, 2.
    has_own_sign = is_labelled and len(first[0]) < min(2, *(len(row[0]) for row in others))
    cells = first[1:] if has_own_sign and first[0] != "1" else first
    counting = [str(k + 1) for k in range(len(cells))]
    # Excel stores (1), (2), (3) as −1, −2, −3.
    counts = is_labelled and [cell.lstrip("-") for cell in cells] == counting
    if cells[1:] and (counts or cells == [f"({k})" for k in counting]):
        return "the numbers of the columns"
    if is_labelled and not first[0] and cells[1:] and set(cells) in ({"100"}, {"1000"}):
        return "units"
    years = {k: _year_in(cell) for k, cell in enumerate(first) if cell and (k or not is_word(cell))}
    if not (others and years and all(years.values())):
        return ""
    if any(all(_year_in(row[k]) for k in years) for row in others):
        return ""
    is_unlike = any(all(len(row[k].partition(".")[0]) != 4 for row in others) for k in years)
    are_close = len(years) > 1 and max(years.values()) - min(years.values()) <= 10 and is_unlike
    return "years" if (is_labelled and not first[0]) or are_close else ""


def _year_in(cell: str) -> int:
    """That of 2020, (2020), 2020年 or 2020-21; or else 0."""
    year = cell.removeprefix("(")[:4]
    is_alone = _is_year(year) and re.fullmatch(r"\(?\d{4}(年度?|[-–/]\d\d(\d\d)?)?\)?", cell)
    return int(year) if is_alone else 0
