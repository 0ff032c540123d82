"""Reading a file as people really save it: the same table as a clean one, or a clear message."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from ...document.progress import tracked
from ...errors import CellError, warn
from ..dataset import Dataset, RowOrigin
from ..fields import Field
from .column_format import ColumnFormat
from .header import Header
from .kinds import NUMBER
from .read_options import Options
from .records import Batch
from .row_filter import DOUBT, LineReport, RowFilter
from .source import Source, is_url
from .table_start import open_table
from .text_field import TextField

_CELLS_IN_A_PART = 200_000


class Reader:
    """One file, to be read whole or in parts."""

    def __init__(self, source: Source, options: Options, is_workbook: bool | None = None) -> None:
        self.start = start = open_table(source, options.checked(), is_workbook)
        self.report = LineReport(start)
        doing = f"Reading {os.path.basename(start.name)[:40]}"
        self.batches = tracked(RowFilter(start, self.report).data(), doing)
        self.formats = [ColumnFormat(start.options, start.decimal_mark) for _ in start.header.names]
        is_path = isinstance(source, (str, os.PathLike)) and not is_url(source)
        self.file_details = start.file_details._replace(
            path=os.path.abspath(os.path.expanduser(start.name) if is_path else start.name),
            header_line=start.header.line,
            hint=partial(_hint, start.text, start.splitter.separator, start.header, options),
        )

    def whole(self) -> Dataset:
        return self._last_part(list(self.batches))

    def parts(self) -> Iterator[Dataset]:
        """The table in parts of bounded size. The last one tells what was left out."""
        held: list[Batch] = []
        for batch in self.batches:
            if sum(len(part.lines) for part in held) * len(self.formats) >= _CELLS_IN_A_PART:
                yield self._table(held)
                held = []
            held.append(batch)
        yield self._last_part(held)

    def _table(self, batches: list[Batch]) -> Dataset:
        headings, sizes = self.start.header.names, [len(batch.lines) for batch in batches]
        names: list[str] = []
        fields: list[Field] = []
        row_names, taken = None, set(headings)
        for k, (heading, column) in enumerate(zip(headings, self.formats)):
            column.evidence = cells = [batch.columns[k] for batch in batches]
            # A column with no name and no cells comes from a separator at the end of each line.
            if heading or not all(isinstance(text, str) and not text.strip() for text in cells):
                by_place = f"V{k + 1}_" if f"V{k + 1}" in taken else f"V{k + 1}"
                names.append(heading or by_place)
                fields.append(TextField(cells, sizes, column))
                if k == 0 and heading in ("", "rownames", "Unnamed: 0") and any(headings):
                    row_names = heading
        unique = _made_unique(names)
        renamed = {new: old for new, old in zip(unique, names) if new != old}
        details = self.file_details._replace(row_names=row_names, headings=renamed)
        return Dataset(unique, fields, RowOrigin(self.start.name, _lines(batches)), details)

    def _last_part(self, batches: list[Batch]) -> Dataset:
        table, last_line = self._table(batches), batches[-1].lines[-1] if batches else 0
        is_whole = bool(batches) and batches[0].lines[0] <= self.start.shape.rows[-1].line
        if is_whole and not self.start.options.lines and _ends_with_sums(table):
            *above, label = map(str.strip, table.fields[0].cells())
            self.report.lines[DOUBT][last_line] = label
            if all(above) and not label:  # The only row with no label is surely a total.
                self.report.leave_out(last_line)
                table = table.take(range(len(above)))
        notices = [*table.file_details.notices, *self.report.notices(last_line)]
        for notice in notices:
            warn(notice.message)
        skipped = self.report.left_out()
        table.file_details = table.file_details._replace(notices=notices, skipped=skipped)
        return table


def _hint(text: str, separator: str, header: Header, options: Options, name: str) -> str:
    from .hints import hint_for  # Only an error needs it.

    return hint_for(text, separator, header, options, name)


def _ends_with_sums(table: Dataset) -> bool:
    """Whether the last row of a small table with labels holds the sums of the rows above it."""
    if not 3 < len(table) < 2000 or table.fields[0].kind() == NUMBER:
        return False
    holds = []
    for field in table.fields[1:10]:
        with suppress(CellError):
            if field.kind() == NUMBER:
                values = field.numbers().column.integers
                holds.append(values[-1] != values[-2] and sum(values) == 2 * values[-1] != 0)
    return sum(holds) > 1 or (holds == [True] and len(table) > 8)


def _made_unique(names: list[str]) -> list[str]:
    """The names, with each one that is repeated numbered as R and pandas do it.

    >>> _made_unique(["x", "x", "x.1", "x"])
    ['x', 'x.2', 'x.1', 'x.3']
    """
    taken, unique = set(names), []
    repeats: dict[str, int] = {}
    for name in names:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name}.{repeats[name]}"
        repeats.setdefault(name, 0)
        taken.add(new)
        unique.append(new)
    return unique


def _lines(batches: list[Batch]) -> Sequence[int]:
    """The line of each row: a range if no line was skipped, which takes no memory."""
    if not batches:
        return []
    unbroken = range(batches[0].lines[0], batches[-1].lines[-1] + 1)
    if len(unbroken) == sum(len(batch.lines) for batch in batches):
        return unbroken
    return array("q", chain.from_iterable(batch.lines for batch in batches))
