"""Reading a file as people really save it: the same table as a clean one, or a clear message."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...document.progress import tracked
from ...errors import RegressionError, warn
from ..dataset import Dataset, FileDetails, RowOrigin, made_unique
from ..fields import Field
from . import source as sources
from .column_format import ColumnFormat
from .header import Layout
from .line_report import LineReport
from .read_options import END, Options
from .records import Batch, columns_within
from .row_filter import RowFilter
from .stray_rows import StrayRows
from .table_start import TableStart, open_text
from .text_field import TextField

_CELLS_IN_A_PART, _BATCHES_HELD_BACK = 200_000, 3
_BLOCKS_KEPT = 16  # The top of a text, about 1 MB, on which advice is tried.


class Reader:
    """One file, to be read whole or in parts.

    `is_workbook` is what the caller expects, if it expects either. A source that `is_live` is never
    waited for once a few lines have come: it gives a part whenever more have.
    """

    def __init__(
        self,
        source: sources.Source,
        options: Options,
        is_workbook: bool | None = None,
        is_live: bool = False,
    ) -> None:
        self.name, self.options, self.is_live = sources.name_of(source), options.checked(), is_live
        is_path = isinstance(source, (str, os.PathLike)) and not sources.is_url(source)
        path = os.path.abspath(os.path.expanduser(self.name) if is_path else self.name)
        self.file_details = FileDetails(path=path)
        self._report: LineReport | None = None  # JSON has nothing but data.
        self._strays: StrayRows | None = None
        self._has_lines, self._rows_read = True, 0
        self._formats: list[ColumnFormat] = []

        chunks = sources.chunks_of(source, self.name, options.timeout, is_live)
        first = next(chunks, b"")
        if isinstance(first, bytes) and first.startswith(sources.WORKBOOK_SIGNATURES):
            if is_workbook is False:
                raise RegressionError(f"{self.name} is a workbook or a zip file. Use read_excel().")
            self._open_workbook(b"".join([first, *chunks]))
        elif is_workbook or options.sheet is not None:
            advice = "Use read_csv(), or binary mode" if is_workbook else "Leave out --sheet"
            raise RegressionError(f"{self.name} is not an .xlsx workbook. {advice}.")
        else:
            self._open_text(first, chunks)

    def _open_workbook(self, content: bytes) -> None:
        from ..excel.sheet_table import chosen_sheet, open_sheet

        sheet = chosen_sheet(self.name, content, self.options, self.file_details)
        start = open_sheet(self.name, sheet, self.options)
        self._begin(start, lambda options: open_sheet(self.name, sheet, options), END)

    def _open_text(self, first: bytes | str, chunks: Iterator[Any]) -> None:
        name, options, details = self.name, self.options, self.file_details
        details.encoding, details.has_bom = sources.encoding_of(first, options.encoding or "utf-8")
        blocks = sources.text_blocks(chain([first], chunks), name, options.encoding)
        if options.lines or options.skip:
            blocks = sources.within(options.spans(), blocks)
        top = list(islice(blocks, 1 if self.is_live else _BLOCKS_KEPT)) or ["\n"]
        while top[-1].isspace() and (more := next(blocks, "")):
            top[-1] += more
        if sources.is_json(opening := "".join(top)):
            from .json_rows import JsonRows

            rows, details.found_separator = JsonRows(name, opening, blocks, options.decimal), "JSON"
            self._headings, self._has_lines = rows.keys, rows.has_lines
            self._batches = rows.batches()
            return

        def reopen(options: Options) -> TableStart:
            text = sources.within(options.spans(), iter(top))
            return open_text(name, text, options, FileDetails(), is_live=False)

        start = open_text(name, chain(top, blocks), options, details, self.is_live)
        self._begin(start, reopen, opening.count("\n"))

    def _begin(
        self, start: TableStart, reopen: Callable[[Options], TableStart], lines_kept: int
    ) -> None:
        """`reopen` starts again with other options, and goes as far as the lines that were kept."""

        def reread(options: Options) -> tuple[Layout, set[int]]:
            layout, batches, _ = reopen(options)
            data = _data(batches, LineReport(self.name, options, layout))
            return layout, {line for batch in data for line in batch.lines}

        layout, batches, self._formats = start
        self._report = report = LineReport(self.name, self.options, layout, reread, lines_kept)
        self._strays = None if self.is_live else StrayRows(report)
        self._headings, self._batches = layout.names, _data(batches, report)
        self.file_details.header_line = layout.header_line

    def _tracked(self) -> Iterator[Batch]:
        return iter(tracked(self._batches, f"Reading {os.path.basename(self.name)[:40]}"))

    def whole(self) -> Dataset:
        return self._last_part(list(self._tracked()))

    def parts(self) -> Iterator[Dataset]:
        """The table in parts of bounded size. The last, which may be empty, has the notices."""
        held: list[Batch] = []
        for batch in self._batches if self.is_live else self._tracked():
            held.append(batch)
            # The newest wait, so that a total at the end shares its part with the rows above it.
            older = held[:-_BATCHES_HELD_BACK]
            if sum(len(each.lines) for each in older) * len(self._headings) >= _CELLS_IN_A_PART:
                yield self._part(older, is_last=False)
                del held[:-_BATCHES_HELD_BACK]
            if self.is_live:
                yield self._part([held.pop()], is_last=False)
                if self._report:
                    self._report.forget_most()
        yield self._last_part(held)

    def _part(self, batches: list[Batch], is_last: bool) -> Dataset:
        headings, sizes = self._headings, [len(batch.lines) for batch in batches]
        self._formats += [ColumnFormat(self.options) for _ in headings[len(self._formats) :]]
        names: list[str] = []
        fields: list[Field] = []
        details, taken = FileDetails(**vars(self.file_details)), set(headings)
        for k, (heading, column) in enumerate(zip(headings, self._formats)):
            column.evidence = cells = [batch.column(k) for batch in batches]
            # A column with no name and no cells comes from a separator at the end of each line.
            if heading or any(map(str.strip, cells)) or (self.is_live and not any(headings)):
                by_place = f"V{k + 1}_" if f"V{k + 1}" in taken else f"V{k + 1}"
                names.append(heading or by_place)
                fields.append(TextField(cells, sizes, column))
                if k == 0 and heading in ("", "rownames", "Unnamed: 0") and any(headings):
                    details.row_names = heading
        unique = made_unique(names)
        details.headings = {new: old for new, old in zip(unique, names) if new != old}
        rows = range(self._rows_read, self._rows_read + sum(sizes))
        self._rows_read = rows.stop
        origin = RowOrigin(self.name, _lines(batches) if self._has_lines else None, (), rows)
        table = Dataset(unique, fields, origin, details)
        return self._strays.checked(table, is_last) if self._strays and table else table

    def _last_part(self, batches: list[Batch]) -> Dataset:
        table = self._part(batches, is_last=True)
        details = table.file_details
        if self._report:
            details.notices = [*details.notices, *self._report.notices()]
            details.skipped = self._report.left_out()
        for notice in details.notices:
            warn(notice.message)
        return table


def _data(batches: Iterator[Batch], report: LineReport) -> Iterator[Batch]:
    """Only the table's own columns and rows."""
    if len(report.layout.names) < report.layout.full_width:
        batches = columns_within(report.layout.block, batches)
    return RowFilter(report).data(batches)


def _lines(batches: list[Batch]) -> Sequence[int]:
    """The line of each row: a range if no line was skipped, which takes no memory."""
    if not batches:
        return []
    unbroken = range(batches[0].lines[0], batches[-1].lines[-1] + 1)
    if len(unbroken) == sum(len(batch.lines) for batch in batches):
        return unbroken
    return array("q", chain.from_iterable(batch.lines for batch in batches))
