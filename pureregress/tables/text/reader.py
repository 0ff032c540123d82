"""Reading a file as people really save it: the same table as a clean one, or a clear message."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from ...document.progress import tracked
from ...errors import RegressionError, warn
from ..dataset import Dataset, FileDetails, RowOrigin, made_unique
from ..fields import Field
from . import source as sources
from .column_format import ColumnFormat
from .line_report import LineReport
from .read_options import Options
from .records import Batch
from .row_filter import RowFilter
from .stray_rows import StrayRows
from .table_start import TableStart, open_text
from .text_field import TextField

_CELLS_IN_A_PART = 200_000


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
        self._report: LineReport | None = None  # JSON has nothing but data.
        self._strays: StrayRows | None = None
        self._has_lines, self._rows_read = True, 0
        self._open(sources.chunks_of(source, self.name, options.timeout, is_live), is_workbook)
        is_path = isinstance(source, (str, os.PathLike)) and not sources.is_url(source)
        path = os.path.abspath(os.path.expanduser(self.name) if is_path else self.name)
        self.file_details: FileDetails = self.file_details._replace(path=path)

    def _open(self, chunks: Iterator[Any], is_workbook: bool | None) -> None:
        name, options, first = self.name, self.options, next(chunks, b"")
        if isinstance(first, bytes) and first.startswith(sources.WORKBOOK_SIGNATURES):
            if is_workbook is False:
                raise RegressionError(f"{name} is a workbook or a zip file. Use read_excel().")
            from ..excel.sheet_table import open_sheet

            return self._begin(open_sheet(name, b"".join([first, *chunks]), options))
        if is_workbook or options.sheet is not None:
            advice = "Use read_csv(), or binary mode" if is_workbook else "Leave out --sheet"
            raise RegressionError(f"{name} is not an .xlsx workbook. {advice}.")
        encoding, has_bom = sources.encoding_of(first, options.encoding or "utf-8")
        self.file_details = FileDetails(encoding=encoding, has_bom=has_bom)
        blocks = sources.text_blocks(chain([first], chunks), name, options.encoding)
        return self._open_text(blocks)

    def _open_text(self, blocks: Iterator[str]) -> None:
        name, options = self.name, self.options
        if options.lines or options.skip:
            blocks = sources.within(options.spans(), blocks)
        start = next(blocks, "\n")
        while not start.strip() and (more := next(blocks, "")):
            start += more
        if not sources.is_json(start):
            blocks = chain([start], blocks)
            return self._begin(open_text(name, blocks, options, self.file_details, self.is_live))
        from .json_rows import JsonRows

        rows = JsonRows(name, start, blocks)
        self._headings, self._batches, self._has_lines = rows.keys, rows.batches(), rows.has_lines
        self._formats: list[ColumnFormat] = []
        self.file_details = self.file_details._replace(found_separator="JSON")
        return None

    def _begin(self, start: TableStart) -> None:
        self._report = report = LineReport(start)
        self._strays = None if self.is_live else StrayRows(report)
        self._headings, self._formats = start.header.names, start.formats
        self._batches = RowFilter(start, report).data()
        self.file_details = start.file_details._replace(header_line=start.header.line)

    def _tracked(self) -> Iterator[Batch]:
        return iter(tracked(self._batches, f"Reading {os.path.basename(self.name)[:40]}"))

    def whole(self) -> Dataset:
        return self._last_part(list(self._tracked()))

    def parts(self) -> Iterator[Dataset]:
        """The table in parts of bounded size. The last, which may be empty, has the notices."""
        held: list[Batch] = []
        for batch in self._batches if self.is_live else self._tracked():
            if sum(len(part.lines) for part in held) * len(self._headings) >= _CELLS_IN_A_PART:
                yield self._part(held, is_last=False)
                held = []
            held.append(batch)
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
        row_names, taken = None, set(headings)
        for k, (heading, column) in enumerate(zip(headings, self._formats)):
            column.evidence = cells = [batch.column(k) for batch in batches]
            # A column with no name and no cells comes from a separator at the end of each line.
            is_blank = all(isinstance(text, str) and not text.strip() for text in cells)
            if heading or not is_blank or (self.is_live and not any(headings)):
                by_place = f"V{k + 1}_" if f"V{k + 1}" in taken else f"V{k + 1}"
                names.append(heading or by_place)
                fields.append(TextField(cells, sizes, column))
                if k == 0 and heading in ("", "rownames", "Unnamed: 0") and any(headings):
                    row_names = heading
        unique = made_unique(names)
        renamed = {new: old for new, old in zip(unique, names) if new != old}
        details = self.file_details._replace(row_names=row_names, headings=renamed)
        rows = range(self._rows_read, self._rows_read + sum(sizes))
        self._rows_read = rows.stop
        origin = RowOrigin(self.name, _lines(batches) if self._has_lines else None, (), rows)
        table = Dataset(unique, fields, origin, details)
        return self._strays.checked(table, is_last) if self._strays and table else table

    def _last_part(self, batches: list[Batch]) -> Dataset:
        table = self._part(batches, is_last=True)
        if self._report:
            notices = [*table.file_details.notices, *self._report.notices()]
            skipped = self._report.left_out()
            table.file_details = table.file_details._replace(notices=notices, skipped=skipped)
        for notice in table.file_details.notices:
            warn(notice.message)
        return table


def _lines(batches: list[Batch]) -> Sequence[int]:
    """The line of each row: a range if no line was skipped, which takes no memory."""
    if not batches:
        return []
    unbroken = range(batches[0].lines[0], batches[-1].lines[-1] + 1)
    if len(unbroken) == sum(len(batch.lines) for batch in batches):
        return unbroken
    return array("q", chain.from_iterable(batch.lines for batch in batches))
