"""From blocks of text to batches of cells, column by column."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice, zip_longest
from typing import NamedTuple

from ...errors import MAX_CELL_LENGTH, RegressionError
from ..fields import pack, unpack
from .cells import MISSING_NUMBER, SPREADSHEET_ERRORS, is_number
from .read_options import BLANKS, WIDE_BLANKS

ROWS_IN_A_BATCH = 4096
# The csv module drops the blank in ", =1+1", which is all that keeps a spreadsheet from running it.
_KEPT_BLANK = "\x1d"

Row = list[str]


class Record(NamedTuple):
    line: int
    cells: Row

    @property
    def next_line(self) -> int:
        """The line after the row, which quoted line breaks may have made several lines long."""
        return self.line + 1 + "".join(self.cells).count("\n")

    @property
    def label(self) -> str:
        return first_filled(self.cells)

    def cell(self, k: int) -> str:
        return self.cells[k] if k < len(self.cells) else ""

    def stripped(self) -> Record:
        return Record(self.line, list(map(str.strip, self.cells)))


class Batch(NamedTuple):
    lines: Sequence[int]
    columns: list[str]  # Each is packed.
    misfits: dict[int, Row]  # By position, the rows with too few cells or too many.

    def column(self, k: int) -> str:
        """One that JSON names only further down is empty here."""
        return self.columns[k] if k < len(self.columns) else "\n" * (len(self.lines) - 1)

    def records(self) -> Iterator[Record]:
        table = map(list, zip(*map(unpack, self.columns)))
        for k, (line, cells) in enumerate(zip(self.lines, table)):
            yield Record(line, self.misfits.get(k, cells))


def first_filled(cells: Row) -> str:
    """The first cell that is not empty."""
    return next(filter(None, cells), "")


def is_comment(line: str) -> bool:
    """Whether a line is a remark. "#N/A,3" and "#12,3" are rows."""
    if not line.lstrip(" ").startswith(("#", '"# ')) or line.startswith(SPREADSHEET_ERRORS):
        return False
    return not re.match(r"#[^\s#,;][^,;\t]*[,;\t].*\d", line)


def is_rule(line: str) -> bool:
    """Whether a line is only drawn, as in Markdown under a header and around code."""
    has_stroke = "--" in line or "==" in line or "-|" in line
    is_drawn = has_stroke and not line.strip("-=+|: ") and line.strip() not in MISSING_NUMBER
    return is_drawn or line.startswith("```")


def _in_quotes(cell: str) -> str:
    is_quoted = cell[:1] == cell[-1:] == '"' and cell.count('"') == 2
    return cell if is_quoted else '"' + cell.replace('"', '""') + '"'


class Splitter:
    """Splits the lines of one file into cells.

    Where blanks separate them, the column of number `last` takes the rest of the line.
    `words` are the positions of those before it that hold words, and so might hold a blank too.
    In a printout, `cut` gives the cells of each line that is lined up with the names.
    """

    def __init__(
        self,
        separator: str,
        last: int = 0,
        words: Sequence[int] = (),
        cut: Callable[[str], Row | None] | None = None,
        name: str = "",
    ) -> None:
        self.separator, self.last, self.words, self.cut = separator, last, words, cut
        self.name = name
        self.delimiter = "\t" if separator == WIDE_BLANKS else separator
        self.is_aligned = separator in (BLANKS, WIDE_BLANKS)
        self.has_comments = True
        self.comments: dict[int, str] = {}  # By line.
        self.rule = 0  # The line of the last.

    def _evened(self, line: str) -> str:
        if self.cut and (cells := self.cut(line)) is not None:
            return self.delimiter.join(map(_in_quotes, cells))
        if self.separator == BLANKS:
            cells, last = line.split(), self.last - 1
            has_rest = 0 < self.last < len(cells) and not self._is_shifted(cells)
            if has_rest and '"' not in "".join(cells[:last]):
                cells[last:] = [_in_quotes(" ".join(cells[last:]))]
            return " ".join(cells)
        if self.separator == WIDE_BLANKS:
            return re.sub(r"\s\s+", "\t", line.strip())
        return re.sub(" (?=[-+=@])", _KEPT_BLANK, line) if " " in line else line

    def _is_shifted(self, cells: Row) -> bool:
        """Whether a blank in an earlier cell may have pushed a number into a column of words."""
        later = [cells[k] for k in [*self.words, self.last - 1][1:]]
        return bool(later) and (later[-1] in MISSING_NUMBER or any(map(is_number, later)))

    def _parse(self, lines: Iterator[str] | list[str], strict: bool = False) -> Iterator[list[str]]:
        import csv

        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)

    def cells_of(self, line: str) -> list[str]:
        """One line's cells, or none if it is too long to be split."""
        if len(line) > MAX_CELL_LENGTH:
            return []
        if '"' not in (text := self._evened(line) if self.is_aligned else line):
            return text.split(self.delimiter)
        return [cell.replace(_KEPT_BLANK, " ") for cell in next(self._parse([self._evened(line)]))]

    def sample(self, lines: Sequence[str], number: int = 1) -> list[Record]:
        """The rows that have cells, stripped, as far as they can be split."""
        rows, fresh = [], Splitter(self.separator, self.last, self.words, self.cut)
        with suppress(RegressionError):
            for row in fresh.records(deque(lines), number, iter(())):
                if row.cells:
                    rows.append(row.stripped())
        return rows

    def records(self, lines: deque[str], number: int, more: Iterator[str]) -> Iterator[Record]:
        """Each row, from line `number` on. A blank row or a comment has no cells.

        A quoted line break may carry a row past the end of `lines`, into the blocks of `more`.
        """
        while lines:
            line, cells = lines.popleft(), []
            if self.has_comments and "#" in line and is_comment(line):
                self.comments[number] = line
            elif is_rule(line):
                self.rule = number
            elif '"' in line or len(line) > MAX_CELL_LENGTH:
                cells = self._quoted_row(line, number, _following(lines, more))
            else:
                cells = self.cells_of(line)
            record = Record(number, cells)
            yield record if "".join(cells).strip() else Record(number, [])
            number = record.next_line

    def _quoted_row(self, line: str, number: int, following: Iterator[str]) -> Row:
        import csv

        taken: list[str] = []

        def texts() -> Iterator[str]:
            for text in chain([line], following):
                taken.append(self._evened(text) + "\n")
                yield taken[-1]
            raise csv.Error

        try:
            cells = next(self._parse(texts()))
            if len(taken) > 1:  # A stray quote must not swallow the rows below it.
                next(self._parse(taken, strict=True))
        except csv.Error:
            raise self._unreadable(number, line) from None
        return [cell.replace(_KEPT_BLANK, " ") for cell in cells]

    def _unreadable(self, number: int, line: str) -> RegressionError:
        too_long = f"a cell has more than {MAX_CELL_LENGTH:,} characters, which is the limit"
        if len(line) > MAX_CELL_LENGTH:
            return RegressionError(f"{self.name}, line {number}: {too_long}. Shorten it.")
        return RegressionError(
            f'{self.name}, line {number}: a cell opens with a quote (") that is not closed where '
            "the cell ends. Close the quote, or name the lines to read with --lines."
        )

    def batches(self, blocks: Iterator[str], number: int, width: int) -> Iterator[Batch]:
        """The rows from line `number` on, each with `width` cells."""
        for block in blocks:
            count = block.count("\n")
            lines: Sequence[int] = range(number, number + count)
            columns = self._split_regular(block, count, width)
            if not columns and "\n\n" in "\n" + block:  # Try again without the empty lines.
                texts = block.split("\n")
                lines, filled = list(compress(lines, texts)), "\n".join(filter(None, texts))
                columns = self._split_regular(filled + "\n", len(lines), width)
            if columns:
                yield Batch(lines, columns, {})
                number += count
                continue
            rows = []
            for record in self.records(deque(block[:-1].split("\n")), number, blocks):
                number = record.next_line
                rows.append(record)
            yield from batches_of([row for row in rows if row.cells], width)

    def _split_regular(self, block: str, count: int, width: int) -> list[str] | None:
        """The columns, if every line of the block is an ordinary row. This is the fast path."""
        if self.is_aligned:
            block = "\n".join(map(self._evened, block.split("\n")))
        delimiter = self.delimiter
        if not count or len(block) > MAX_CELL_LENGTH:
            return None
        if '"' in block or not delimiter.isascii():
            # An empty line at the end comes back as an empty row unless a quote is still open.
            *rows, last = self._parse(
                (block if self.is_aligned else self._evened(block)).split("\n")
            )
            if last or len(rows) != count or len(set(map(len, rows))) != 1:
                return None
            columns: list[Sequence[str]] = list(zip(*rows))
        else:
            # Without quotes the csv module would only split, after making a list for each row.
            others = bytes(set(range(256)) - {ord(delimiter), ord("\n")})
            skeleton = block.encode(errors="replace").translate(None, others)
            size = skeleton.index(b"\n") + 1
            if skeleton != skeleton[:size] * count:
                return None
            cells = block[:-1].replace("\n", delimiter).split(delimiter)
            columns = [cells[k::size] for k in range(size)]
        if len(columns) < width or any("".join(column).strip() for column in columns[width:]):
            return None
        # The pattern is tried at every line, so look first for what such a line would need.
        signs = "# \t|`=" if width > 1 else [*"# \t|`=", "--"]
        may_be_odd = not all(columns[0]) or any(sign in block for sign in signs)
        blank = rf'[ \t"{re.escape(delimiter)}]*'
        if may_be_odd and re.search(rf'\n({blank}[\n#]|```|[-=+|: \t"]+\n)', "\n" + block):
            return None
        return ["\n".join(column).replace(_KEPT_BLANK, " ") for column in columns[:width]]


def _following(lines: deque[str], blocks: Iterator[str]) -> Iterator[str]:
    while lines or (block := next(blocks, "")):
        if not lines:
            lines.extend(block[:-1].split("\n"))
        yield lines.popleft()


def columns_within(block: slice, batches: Iterator[Batch]) -> Iterator[Batch]:
    """Only these columns, and only the rows that have something in them."""
    for lines, columns, misfits in batches:
        ends_early = block.stop < len(columns)
        inside = slice(block.start, block.stop if ends_early else None)
        batch = Batch(lines, columns[block], {k: cells[inside] for k, cells in misfits.items()})
        if misfits or all(re.search(r"(?m)^ *$", cells) for cells in batch.columns):
            rows = [row for row in batch.records() if "".join(row.cells).strip()]
            yield from batches_of(rows, len(batch.columns))
        else:
            yield batch


def batches_of(rows: Sequence[Record], width: int) -> Iterator[Batch]:
    """The rows as columns, each row filled out or cut to `width` cells."""
    for start in range(0, len(rows), ROWS_IN_A_BATCH):
        lines, table = zip(*rows[start : start + ROWS_IN_A_BATCH])
        misfits = {
            k: cells
            for k, cells in enumerate(table)
            if len(cells) < width or "".join(cells[width:]).strip()
        }
        columns = islice(zip_longest(*table, [""] * width, fillvalue=""), width)
        yield Batch(lines, [pack(column[:-1]) for column in columns], misfits)
