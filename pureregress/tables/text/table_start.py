"""A text file, read as far as its header: all that the first lines tell."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from ...errors import Notice, RegressionError
from ..dataset import FileDetails
from .column_format import ColumnFormat
from .header import Header, TableShape, find_header, header_at, no_header
from .kinds import is_value
from .named_header import LINES_SEARCHED, ROWS_TRIED, Names, Splits
from .read_options import BLANKS, SEPARATORS, WIDE_BLANKS, Options
from .records import Batch, Record, Row, Splitter, columns_within, is_comment
from .separator import find_decimal_mark, find_separator, has_row_names, splitter_for

SAMPLE_LINES, _USUAL_SAMPLE_LINES = 300, 60
_NO_FIGURES = str.maketrans("", "", "0123456789. ")
_FEW = 3  # Lines of data, which are all that a live source is waited for.
# Of two that serve equally well the first is taken, as blanks are also found inside cells.
_TRIED = (*SEPARATORS.values(), ":")


class TableStart(NamedTuple):
    name: str
    options: Options
    shape: TableShape
    header: Header
    batches: Iterator[Batch]  # The rows below the header, not yet read.
    formats: list[ColumnFormat]
    file_details: FileDetails
    splitter: Splitter
    is_named: bool  # Whether the names found it.
    totals: Collection[int] = ()  # The rows that a workbook works out from those above them.


class FoundTable(NamedTuple):
    shape: TableShape
    header: Header
    block: slice | None = None  # Its columns, if the names found it.
    width: int = 0  # With all that stands beside it.
    notices: Sequence[Notice] = ()


def guessed_table(rows: list[Record], name: str, options: Options) -> FoundTable:
    """The table that the rows themselves suggest. To ask for V2 is to say that it has no header."""
    if not rows:
        advice = "Check --lines and --skip" if options.lines or options.skip else "Give a table"
        raise RegressionError(f"{name} is empty. {advice}.")
    shape, names = TableShape(rows), Names(options)
    header = find_header(shape, options)
    if names.numbered and not (names.needed or names.places(header.names) or options.header):
        header = no_header(shape)
    return FoundTable(shape, header)


def named_table(
    above: list[Record], rows: list[Record], name: str, options: Options, places: Sequence[int] = ()
) -> FoundTable:
    """The table whose header is the first of `rows`. A sheet numbers its columns by `places`."""
    names, (line, cells) = Names(options), rows[0]
    block, notices = names.block(rows, places), []
    table = (row.cells for row in [rows[0], *names.data_under(rows)])
    if any(any(row[: block.start] + row[block.stop : len(cells)]) for row in table):
        labels = [*map(_letters, places or range(1, len(cells) + 1))][block]
        columns = f"columns {labels[0]} to {labels[-1]}" if labels[1:] else f"column {labels[0]}"
        message = f"the table was found in {columns}. What stands beside it was left out."
        notices.append(Notice("block", f"{name}, line {line}: {message}"))
    above, rows = _within(block, above), _within(block, rows)
    titles, data = {gist(row.cells) for row in above}, names.data_under(rows[: 2 * ROWS_TRIED])
    body = [row for row in data if gist(row.cells) not in titles] or data or rows[1:] or rows
    shape = TableShape(above + rows, body)
    return FoundTable(shape, header_at(shape, len(above), options), block, len(cells), notices)


def _within(block: slice, rows: list[Record]) -> list[Record]:
    return [Record(line, cells[block]) for line, cells in rows if any(cells[block])]


def gist(cells: Row) -> str:
    """What a title in a command's output has in common with its repeats. It may tell the time."""
    text = " ".join(cells)
    is_dated = ":" in text and re.search(r"\d:\d\d:\d\d", text)
    return f"{len(text.split())} words" if is_dated else text.translate(_NO_FIGURES)


def _letters(column: int) -> str:
    """As a spreadsheet shows a column: 1 is A, and 27 is AA."""
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


class _Top:
    """The lines of a file that have been taken from it so far."""

    def __init__(self, blocks: Iterator[str], is_live: bool) -> None:
        self.blocks, self.is_live = blocks, is_live
        self.lines: list[str] = []

    def has(self, count: int) -> bool:
        """Whether the file has so many lines, which are then all taken."""
        while len(self.lines) < count and (block := next(self.blocks, "")):
            self.lines += block[:-1].split("\n")
        return len(self.lines) >= count

    def sample(self, start: int = 0, most: int = SAMPLE_LINES) -> list[str]:
        """Lines to judge by. Fewer will do if they are long, or are plainly rows of numbers."""
        end, filled, size, numeric, valued = start, 0, 0, 0, 0
        while (valued < _FEW or end < len(self.lines)) and self.has(end + 1):
            line, end = self.lines[end], end + 1
            if line and not is_comment(line):
                filled, size = filled + 1, size + len(line)
                numeric = numeric + 1 if line.lstrip(' "-')[:1].isdigit() else 0
                valued += self.is_live and any(map(is_value, re.split(r'[\s,;|"]', line)))
            if filled > most or numeric > _USUAL_SAMPLE_LINES or (size > 20_000 and filled > 15):
                break
        return self.lines[start:end]

    def rows_from(
        self, line: int, separator: str, most: int = ROWS_TRIED
    ) -> tuple[Splitter, list[Record]]:
        """The rows, if this line is their header. It may be a comment, or lack R's row names."""
        text, below = self.lines[line - 1], self.sample(line, most)
        splitter = splitter_for(separator, below, text := _uncommented(text, separator))
        names, rows = splitter.cells_of(text), splitter.sample(below, line + 1)
        body = [row.cells for row in rows[:ROWS_TRIED] if any(map(is_value, row.cells))]
        if body and has_row_names(len(names), body, self.lines[rows[0].line - 1], separator):
            names.insert(0, "")
        return splitter, [Record(line, names).stripped(), *rows]

    def splits(self, names: Names, marks: Sequence[str]) -> Iterator[Splits]:
        """Each line that may hold the names."""
        lines = range(1, 1 + (len(self.sample()) if self.is_live else LINES_SEARCHED))
        for line in takewhile(self.has, lines):
            if names.may_be_in(text := self.lines[line - 1]):
                # A single column needs no separator, and blanks may be tabs.
                found = [m for m in marks if m == marks[0] or m[0] in text.replace("\t", "\t ")]
                yield line, {m: Splitter(m).cells_of(_uncommented(text, m)) for m in found}


def _uncommented(line: str, separator: str) -> str:
    """A "#" before a separator is itself a name. Blanks take its place, to keep the alignment."""
    if not is_comment(line) or (line[1:2] == separator != BLANKS and separator != "\t"):
        return line
    return line.lstrip("# \t").rjust(len(line) if separator == BLANKS else 0)


def open_text(
    name: str, blocks: Iterator[str], options: Options, details: FileDetails, is_live: bool
) -> TableStart:
    top = _Top(blocks, is_live)
    first = top.lines[0].strip('"') if top.has(1) else ""
    if declared := first[4:5] if first[:4].lower() == "sep=" else "":
        top.lines[0] = ""
    splitter, found = _find_table(top, name, options.separator or declared, options)
    shape, header, block, full_width, notices = found
    splitter.name, splitter.has_comments = name, not options.lines
    line, width = header.data_line, len(header.names)
    body = ["\n".join(top.lines[line - 1 :]) + "\n"] if line <= len(top.lines) else []
    batches = splitter.batches(chain(body, top.blocks), line, full_width or width)
    if block and width < full_width:
        batches = columns_within(block, batches)

    separator = splitter.separator
    mark = find_decimal_mark([row.cells for row in shape.rows if row.line >= line], separator)
    is_unseparated = splitter.is_aligned or (width == 1 and mark != ",")
    details = details._replace(
        separator="," if is_unseparated else separator,
        decimal=options.decimal or ("," if mark == "," else "."),
        found_separator=separator,
        declares_separator=bool(declared),
        notices=notices,
    )
    formats = [ColumnFormat(options, mark) for _ in header.names]
    is_named = block is not None
    return TableStart(name, options, shape, header, batches, formats, details, splitter, is_named)


def _find_table(
    top: _Top, name: str, separator: str, options: Options
) -> tuple[Splitter, FoundTable]:
    """By the names, if data stands under them. Else by a guess, unless that has fewer of them."""
    names = Names(options)
    splits = top.splits(names, [separator] if separator else _TRIED)
    (held, rows_of_data), line, named = names.search(splits, lambda *at: top.rows_from(*at)[1])
    if not rows_of_data or held < len(names.needed):
        splitter, found = _guess(top, name, separator, options)
        if names.count_in(found.header.names) >= held:
            return splitter, found
    splitter, rows = top.rows_from(line, named, SAMPLE_LINES)
    return splitter, named_table(splitter.sample(top.lines[: line - 1]), rows, name, options)


def _guess(top: _Top, name: str, given: str, options: Options) -> tuple[Splitter, FoundTable]:
    lines = top.sample()
    splitter = splitter_for(given or find_separator(lines), lines)
    if not (rows := splitter.sample(lines)):  # It passes over what cannot be split. This names it.
        list(Splitter(splitter.separator, name=name).batches(iter(["\n".join(lines) + "\n"]), 1, 1))
    shape, header, *_ = guessed_table(rows, name, options)
    header = _header_in_comment(lines, splitter.separator, shape, header, options) or header
    body, first = [row.cells for row in shape.body], lines[shape.body[0].line - 1]
    if has_row_names(len(header.names), body, first, splitter.separator):
        header = header._replace(names=["", *header.names])
    return splitter, FoundTable(shape, header)


def _header_in_comment(
    lines: list[str], separator: str, shape: TableShape, header: Header, options: Options
) -> Header | None:
    """Names may stand in the last comment above the data, or in the first of --lines."""
    line = options.spans()[0].start if options.lines else header.data_line - 1
    may_be_named = options.header is not False and (options.lines or not header.line)
    if not (may_be_named and line and is_comment(comment := lines[line - 1])):
        return None
    # The "#" may itself be a name. Over blanks, names may hold spaces or be parted by commas.
    attempts = [(comment.lstrip("# \t"), separator), (comment, separator)]
    if separator == BLANKS:
        attempts[1:] = [(comment.lstrip("# \t"), mark) for mark in (WIDE_BLANKS, "\t", ",")]
    for text, mark in attempts:
        names = [cell.strip() for cell in Splitter(mark).cells_of(text)]
        if len(names) == shape.width and all(names) and not any(map(is_value, names)):
            return Header(names, line, line + 1)
    return None
