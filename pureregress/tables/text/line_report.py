"""What the reader says of the lines that it left out, or took as data with some doubt."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...characters import quoted
from ...document.wording import listed, option
from ...errors import Notice
from ..dataset import name_rows
from .kinds import is_value
from .read_options import END, lines_option
from .table_start import TableStart

TITLE, UNITS, COMMENT, SUMMARY, NOTE = "title", "units", "comment", "total", "note"
REPEAT, DOUBT, REMARK, AFTER_GAP = "repeated header", "possible total", "remark", "blank line"
_LEFT_OUT_AS = {
    TITLE: "a title or details above the table",
    UNITS: "units or a second heading",
    COMMENT: "a comment",
    SUMMARY: "a total",
    NOTE: "a note or another table",
    REPEAT: "a repeat of the header, and the rows below were read as more of the same table",
}
_REMEMBERED = 1000  # Lines of each kind, from a source that may never end.


class LineReport:
    """For each kind of line that is not plain data, the lines of that kind and their labels."""

    def __init__(self, start: TableStart) -> None:
        self.start = start
        self.top = start.header.line or start.header.data_line
        self.last_line = 0  # Of the data so far.
        kinds = [*_LEFT_OUT_AS, DOUBT, REMARK, AFTER_GAP]
        self.lines: dict[str, dict[int, str]] = {kind: {} for kind in kinds}
        self.lines[TITLE] = {row.line: "" for row in start.shape.rows if row.line < self.top}
        self.lines[UNITS] = dict.fromkeys(start.header.units, "")
        self.lines[COMMENT] = start.splitter.comments  # It grows as the file is read.

    def leave_out(self, line: int, kind: str = NOTE) -> None:
        """A line that looked like a total is noted as one."""
        self.lines[AFTER_GAP].pop(line, None)
        label = self.lines[DOUBT].pop(line, None)
        self.lines[kind if label is None else SUMMARY][line] = label or ""

    def forget_most(self) -> None:
        for lines in self.lines.values():
            while len(lines) > _REMEMBERED:
                lines.popitem()

    def left_out(self) -> dict[str, Sequence[int]]:
        return {kind: sorted(self.lines[kind]) for kind in _LEFT_OUT_AS}

    def lines_option(self, without: Iterable[int] = (), stop: int = END) -> str:
        """The options that name the table's lines as they were found, but for some more."""
        options, header = self.start.options, self.start.header
        spans = options.spans() if options.lines else [range(self.top, END)]
        left_out = [line for lines in self.left_out().values() for line in lines]
        is_numbers = header.line and all(map(is_value, filter(None, header.names)))
        named = lines_option(spans, [*left_out, *without], stop)
        return f"{named} --header" if is_numbers else named

    def notices(self) -> Iterator[Notice]:
        shape = self.start.shape
        for kind, found in self.lines.items():
            lines = sorted(found)
            if kind == TITLE and self.start.header.line:  # It matters only if it could be data.
                lines = [line for line, row in shape.rows[: len(lines)] if shape.may_be_data(row)]
            is_usual = kind == REPEAT and (self.start.splitter.is_aligned or shape.width == 1)
            if lines and not is_usual:
                place = f"{self.start.name}, {name_rows(lines, True)}"
                yield Notice(kind, f"{place}: {self._what_became_of(lines, kind)}")

    def _what_became_of(self, lines: list[int], kind: str) -> str:
        labels = list(filter(None, dict.fromkeys(self.lines[kind].values())))[:3]
        named = f" ({listed([quoted(label) for label in labels])})" if labels else ""
        if kind == SUMMARY and labels:
            keep = " ".join(option("--keep", label) for label in labels)
            return f"left out, as a summary of other rows. If that is data, pass {keep}."
        if kind == DOUBT and len(lines) > 30:
            return f"read as data, but may be totals{named}. If so, --where can leave them out."
        if kind == DOUBT:
            without = self.lines_option(lines, stop=self.last_line + 1)
            return f"read as data, but may be a total{named}. If so, pass {without}."
        if kind == AFTER_GAP:
            advice = f"If the table ends there, pass {self.lines_option(stop=lines[0])}."
            return f"read as more of the same table, though it follows a gap. {advice}"
        if kind == REMARK:
            return f"words after the last column were left out{named}."
        reason = _LEFT_OUT_AS[kind]
        return f"left out, as {reason}. If that is wrong, name the table's lines with --lines."
