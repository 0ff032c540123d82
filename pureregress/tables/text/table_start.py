"""Where a table starts. If names were given, its header is the line that holds them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, takewhile
from operator import itemgetter

from ...characters import folded
from ...errors import RegressionError
from ..dataset import FileDetails, made_unique
from .cells import is_figure, is_value
from .column_format import ColumnFormat
from .header import Layout, gist, guess_header
from .read_options import BLANKS, END, SEPARATORS, WIDE_BLANKS, Options
from .records import Batch, Record, Row, Splitter, is_comment
from .row_filter import label_of
from .separator import find_decimal_mark, find_separator, has_row_names, splitter_for

LINES_SEARCHED, ROWS_TRIED = 5000, 24
SAMPLE_LINES, _USUAL_SAMPLE_LINES = 300, 60
_FEW = 3  # Lines of data, which are all that a live source is waited for.
# Of two that serve equally well the first is taken, as blanks are also found inside cells.
_TRIED = (*SEPARATORS.values(), ":")

Splits = tuple[int, dict[str, Row]]  # A line, and its cells by each separator.
Rank = tuple[int, int]  # How many names a line holds, and whether 0, 1 or more rows bear it out.
TableStart = tuple[Layout, Iterator[Batch], list[ColumnFormat]]  # The batches are not yet read.


class Names:
    """The columns that are wanted. The table may also supply "row", "line", "V1" and the like."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.wanted = set() if options.header is False else set(map(folded, options.columns))
        self.numbered = {name for name in self.wanted if name[:1] == "v" and name[1:].isdigit()}
        self.needed = self.wanted - self.numbered - {"row", "line", ".row", ".line"}
        self._stems = {name.rstrip("0123456789.") for name in self.needed}  # Of x.1, it is x.

    def may_be_in(self, text: str) -> bool:
        return any(map(folded(text).__contains__, self._stems))

    def places(self, cells: Row) -> list[int]:
        """Which cells of a header are the columns that are wanted."""
        names = made_unique([folded(cell) or f"v{k + 1}" for k, cell in enumerate(cells)])
        return [k for k, name in enumerate(names) if name in self.wanted]

    def count_in(self, cells: Row) -> int:
        return len(self.needed.intersection(made_unique(list(map(folded, cells)))))

    def search(
        self, lines: Iterable[Splits], rows_from: Callable[[int, str], list[Record]]
    ) -> tuple[Rank, int, str]:
        """The first line that holds the most names over data, and the separator that suits it."""
        best = (0, 0), 0, ""
        for line, splits in lines if self.needed else ():
            ranks = {
                separator: (held, self._rows_that_fit(rows_from(line, separator), separator))
                for separator, cells in splits.items()
                if (held := self.count_in(cells)) and (held, 2) > best[0]
            }
            if ranks:
                separator, (held, rows) = max(ranks.items(), key=itemgetter(1))
                best = max(best, ((held, min(rows, 2)), line, separator), key=itemgetter(0))
            if best[0] == (len(self.needed), 2):
                break
        return best

    def _rows_that_fit(self, rows: list[Record], separator: str) -> int:
        """A title may hold the names too, but then the header comes before any data does."""
        header, width, places = rows[0].cells, len(rows[0].cells), self.places(rows[0].cells)

        def is_no_rival(row: Record) -> bool:
            if any(is_figure(row.cell(k)) for k in places):
                return True  # Any names in it stand beside the data.
            if row.cells == header or not self.may_be_in(text := " ".join(row.cells)):
                return True
            ways_to_split = row.cells, re.split(r"[\s,;|]", text)
            return max(map(self.count_in, ways_to_split)) < self.count_in(header)

        data = self._data_under(list(takewhile(is_no_rival, rows)))
        # The same header after a gap tells nothing of this one, except in a command's output.
        apart = (row for above, row in zip(rows, rows[1:]) if row.line > above.next_line)
        repeats = (row.line for row in apart if row.cells == header)
        end = END if separator in (BLANKS, WIDE_BLANKS) else next(repeats, END)
        data = [row for row in data if row.line < end]
        if self._are_results([row.cells[0] for row in data]):
            return min(len(data), 1)
        # A row need not reach as far as what stands beside the table.
        reach = [*header, ""].index("", places[-1])
        return sum(len(row.cells) >= reach and not row.cell(width) for row in data)

    def _are_results(self, labels: Row) -> bool:
        """Statistics and correlations have the names too, but their rows are labelled as such."""
        return all(label_of(label) or folded(label) in self.needed for label in labels[:2])

    def _data_under(self, rows: Sequence[Record]) -> list[Record]:
        """The rows with a figure under the names in the first, up to any other table."""
        header, places, data = rows[0].cells, self.places(rows[0].cells), list[Record]()
        for above, row in zip(rows, rows[1:]):
            if row.cells != header and any(is_figure(row.cell(k)) for k in places):
                data.append(row)
            elif row.cells != header and data and row.line > above.next_line:
                break
        return data

    def layout(
        self, above: list[Record], rows: list[Record], numbers: Sequence[int] = ()
    ) -> Layout:
        """Of the table whose header is the first of `rows`.

        A sheet has no cells for its empty columns, and gives the `numbers` of the others.
        """
        table = [row.cells for row in [rows[0], *self._data_under(rows)]]
        numbers = numbers or range(1, len(table[0]) + 1)
        block = self._block(table, numbers)
        above, rows = _within(block, above), _within(block, rows)
        titles, data = {gist(row.cells) for row in above}, self._data_under(rows[: 2 * ROWS_TRIED])
        body = [row for row in data if gist(row.cells) not in titles] or data or rows[1:] or rows
        layout = Layout(above + rows, body)
        layout.take_header(len(above), may_have_units=not self.options.lines)
        layout.is_named, layout.block, layout.full_width = True, block, len(numbers)
        if any(any(row[: block.start] + row[block.stop : len(numbers)]) for row in table):
            first, last = _letters(numbers[block][0]), _letters(numbers[block][-1])
            layout.place = f"column {first}" if first == last else f"columns {first} to {last}"
        return layout

    def _block(self, table: list[Row], numbers: Sequence[int]) -> slice:
        """The neighbouring columns that have the names. Empty ones part them from any others."""
        header = table[0]
        if self.numbered:  # They count from the first column.
            return slice(0, len(header))
        used = [k for k in range(len(header)) if any(row[k] for row in table if k < len(row))]
        runs = groupby(enumerate(used), lambda at: numbers[at[1]] - at[0])
        blocks, places = [[k for _, k in run] for _, run in runs], self.places(header)
        # One block may have all the names. If none does, the table takes in several.
        whole = [b for b in blocks if len(self.places([header[k] for k in b])) == len(places)]
        whole.sort(key=lambda b: self._are_results(["".join(row[b[0] :][:1]) for row in table[1:]]))
        blocks = whole[:1] or [block for block in blocks if set(block).intersection(places)]
        # What has no heading at the right is a note. At the left, it labels the rows.
        return slice(blocks[0][0], max(k for k in blocks[-1] if header[k]) + 1)

    def guessed_layout(self, rows: list[Record], name: str) -> Layout:
        """What the rows themselves suggest. To ask for V2 is to say that they have no header."""
        options = self.options
        if not rows:
            advice = "Check --lines and --skip" if options.lines or options.skip else "Give a table"
            raise RegressionError(f"{name} is empty. {advice}.")
        layout = Layout(rows)
        guess_header(layout, options)
        if self.numbered and not (self.needed or self.places(layout.names) or options.header):
            layout.take_header(None)
        return layout


def _within(block: slice, rows: list[Record]) -> list[Record]:
    return [Record(line, cells[block]) for line, cells in rows if any(cells[block])]


def _letters(column: int) -> str:
    """As a spreadsheet shows a column: 1 is A, and 27 is AA."""
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def open_text(
    name: str, blocks: Iterator[str], options: Options, details: FileDetails, is_live: bool
) -> TableStart:
    """Read a text as far as its header, and add what that shows to the `details`."""
    top = _Top(name, blocks, options, is_live)
    first = top.lines[0].strip('"') if top.has(1) else ""
    if declared := first[4:5] if first[:4].lower() == "sep=" else "":
        top.lines[0] = ""
    layout = top.layout(options.separator or declared)
    splitter, line = layout.splitter, layout.data_line
    splitter.name, splitter.has_comments = name, not options.lines
    if splitter.is_aligned and layout.header_line:
        from .printout import check_printout

        check_printout(name, top.lines, layout)
    body = ["\n".join(top.lines[line - 1 :]) + "\n"] if line <= len(top.lines) else []
    batches = splitter.batches(chain(body, blocks), line, layout.full_width or len(layout.names))

    separator = splitter.separator
    mark = find_decimal_mark([row.cells for row in layout.rows if row.line >= line], separator)
    is_unseparated = splitter.is_aligned or (len(layout.names) == 1 and mark != ",")
    details.separator, details.found_separator = "," if is_unseparated else separator, separator
    details.decimal = options.decimal or ("," if mark == "," else ".")
    details.declares_separator = bool(declared)
    return layout, batches, [ColumnFormat(options, mark) for _ in layout.names]


class _Top:
    """The lines of a text that have been taken from it so far."""

    def __init__(self, name: str, blocks: Iterator[str], options: Options, is_live: bool) -> None:
        self.name, self.blocks, self.options, self.is_live = name, blocks, options, is_live
        self.names, self.lines = Names(options), list[str]()

    def has(self, count: int) -> bool:
        """Whether the file has so many lines, which are then all taken."""
        while len(self.lines) < count and (block := next(self.blocks, "")):
            self.lines += block[:-1].split("\n")
        return len(self.lines) >= count

    def layout(self, separator: str) -> Layout:
        """By the names, if data stands under them. Else by a guess, unless that has fewer."""
        names, splits = self.names, self._splits([separator] if separator else _TRIED)
        (held, data), line, named = names.search(splits, lambda *at: self._rows_from(*at)[1])
        if not data or held < len(names.needed):
            layout = self._guess(separator)
            # Split at its blanks, "Weight (kg)" seems to hold a name, and so does a title.
            is_prose = not data and named == BLANKS != layout.splitter.separator
            if is_prose or names.count_in(layout.names) >= held:
                return layout
        splitter, rows = self._rows_from(line, named, SAMPLE_LINES)
        layout = names.layout(splitter.sample(self.lines[: line - 1]), rows)
        layout.splitter = splitter
        return layout

    def _sample(self, start: int = 0, most: int = SAMPLE_LINES) -> list[str]:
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

    def _splits(self, marks: Sequence[str]) -> Iterator[Splits]:
        """Each line that may hold the names."""
        lines = range(1, 1 + (len(self._sample()) if self.is_live else LINES_SEARCHED))
        for line in takewhile(self.has, lines):
            if self.names.may_be_in(text := self.lines[line - 1]):
                # A single column needs no separator, and blanks may be tabs.
                found = [m for m in marks if m == marks[0] or m[0] in text.replace("\t", "\t ")]
                yield line, {m: Splitter(m).cells_of(_uncommented(text, m)) for m in found}

    def _rows_from(
        self, line: int, separator: str, most: int = ROWS_TRIED
    ) -> tuple[Splitter, list[Record]]:
        """The rows, if this line is their header. It may be a comment, or lack R's row names."""
        text, below = self.lines[line - 1], self._sample(line, most)
        splitter = splitter_for(separator, below, text := _uncommented(text, separator))
        names, rows = splitter.cells_of(text), splitter.sample(below, line + 1)
        body = [row.cells for row in rows[:ROWS_TRIED] if any(map(is_value, row.cells))]
        if body and has_row_names(len(names), body, text, self.lines[rows[0].line - 1], separator):
            names.insert(0, "")
        return splitter, [Record(line, names).stripped(), *rows]

    def _guess(self, separator: str) -> Layout:
        lines = self._sample()
        splitter = splitter_for(separator := separator or find_separator(lines), lines)
        if not (rows := splitter.sample(lines)):  # It passes over a bad line. This names it.
            list(Splitter(separator, name=self.name).batches(iter(["\n".join(lines) + "\n"]), 1, 1))
        layout = self.names.guessed_layout(rows, self.name)
        layout.splitter = splitter
        if self.options.header is not False and (self.options.lines or not layout.header_line):
            self._take_names_in_comment(layout)
        body, first = [row.cells for row in layout.body], lines[layout.body[0].line - 1]
        header = lines[(layout.header_line or 1) - 1]
        if has_row_names(len(layout.names), body, header, first, separator):
            layout.names = ["", *layout.names]
        return layout

    def _take_names_in_comment(self, layout: Layout) -> None:
        """Names may stand in the last comment above the data, or in the first of --lines."""
        line = self.options.spans()[0].start if self.options.lines else layout.data_line - 1
        comment, separator = self.lines[line - 1] if line else "", layout.splitter.separator
        # Over blanks, names may hold spaces or be parted by commas.
        marks = [BLANKS, WIDE_BLANKS, "\t", ","] if separator == BLANKS else [separator]
        for mark in marks if is_comment(comment) else ():
            names = [cell.strip() for cell in Splitter(mark).cells_of(_uncommented(comment, mark))]
            if len(names) == layout.width and all(names) and not any(map(is_value, names)):
                layout.names, layout.header_line, layout.data_line = names, line, line + 1
                return


def _uncommented(line: str, separator: str) -> str:
    """A "#" before a separator is itself a name. Blanks take its place, to keep the alignment."""
    if not is_comment(line) or (line[1:2] == separator != BLANKS and separator != "\t"):
        return line
    return line.lstrip("# \t").rjust(len(line) if separator == BLANKS else 0)
