"""What the reader says of the lines that it left out or doubts, and the advice that it tries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ...characters import quoted
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..dataset import name_rows
from .header import Layout
from .read_options import END, Options, lines_text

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
    """For each kind of line that is not plain data, the lines of that kind and their labels.

    `reread` gives the layout and the lines of data that other options find, up to `lines_kept`.
    """

    def __init__(
        self,
        name: str,
        options: Options,
        layout: Layout,
        reread: Callable[[Options], tuple[Layout, set[int]]] | None = None,
        lines_kept: int = 0,
    ) -> None:
        self.name, self.options, self.layout = name, options, layout
        self._reread, self._lines_kept = reread, lines_kept
        self._data: list[Sequence[int]] = []
        self.top = layout.header_line or layout.data_line
        self.last_line = 0  # Of the data so far.
        kinds = [*_LEFT_OUT_AS, DOUBT, REMARK, AFTER_GAP]
        self.lines: dict[str, dict[int, str]] = {kind: {} for kind in kinds}
        self.lines[TITLE] = {row.line: "" for row in layout.rows if row.line < self.top}
        self.lines[UNITS] = dict.fromkeys(layout.units, "")
        self.lines[COMMENT] = layout.splitter.comments  # It grows as the file is read.

    def keep(self, lines: Sequence[int]) -> None:
        """These are the next lines of data."""
        if lines:
            self.last_line = lines[-1]
            if lines[0] <= self._lines_kept:
                self._data.append(lines)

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

    def lines_advice(self, without: Iterable[int] = (), stop: int = END) -> str | None:
        """The options that read the table as it was found, but for some more lines, if any do."""
        spans = self.options.spans() if self.options.lines else [range(self.top, END)]
        holes = {*chain.from_iterable(self.left_out().values()), *without}
        rows = [line for line in chain(*self._data) if line < stop and line not in holes]
        lines, separator = lines_text(spans, holes, stop), self.layout.splitter.separator
        attempts: dict[str, dict[str, Any]] = {
            "": {},
            " --header": {"header": True},
            " --no-header": {"header": False},
            " " + option("--separator", separator): {"separator": separator},
        }
        for more, changes in attempts.items():
            if lines and self._works(self.options._replace(lines=lines, **changes), rows):
                return option("--lines", lines) + more
        return None

    def _works(self, options: Options, rows: Iterable[int]) -> bool:
        """Whether reading with these options finds the same columns, and all these rows."""
        if not self._reread or self.layout.data_line > self._lines_kept:
            return bool(self._reread)  # No row was kept that could tell against them.
        try:
            layout, found = self._reread(options)
        except RegressionError:
            return False
        is_whole = all(line in found or line > self._lines_kept for line in rows)
        return is_whole and layout.names == self.layout.names

    def notices(self) -> Iterator[Notice]:
        layout = self.layout
        if layout.place:
            message = f"the table was found in {layout.place}. What stands beside it was left out."
            yield Notice("block", f"{self.name}, line {self.top}: {message}")
        for kind, found in self.lines.items():
            lines = sorted(found)
            if kind == TITLE and layout.header_line:  # It matters only if it could be data.
                lines = [line for line, row in layout.rows[: len(lines)] if layout.may_be_data(row)]
            is_usual = kind == REPEAT and (layout.splitter.is_aligned or layout.width == 1)
            if lines and not is_usual:
                place = f"{self.name}, {name_rows(lines, True)}"
                yield Notice(kind, f"{place}: {self._what_became_of(lines, kind)}")

    def _what_became_of(self, lines: list[int], kind: str) -> str:
        labels = list(filter(None, dict.fromkeys(self.lines[kind].values())))[:3]
        named = f" ({listed([quoted(label) for label in labels])})" if labels else ""
        if kind == DOUBT:
            advice = len(lines) <= 30 and self.lines_advice(lines, self.last_line + 1)
            way_out = f"pass {advice}" if advice else "--where can leave that out"
            return f"read as data, but may be a total{named}. If so, {way_out}."
        if kind == AFTER_GAP:
            advice = self.lines_advice(stop=lines[0])
            way_out = f" If the table ends there, pass {advice}." if advice else ""
            return f"read as more of the same table, though it follows a gap.{way_out}"
        if kind == REMARK:
            return f"words after the last column were left out{named}."
        if kind == SUMMARY and labels and 0 not in self.layout.value_columns:
            rows = [line for line in lines if self.lines[kind][line] in labels]
            if self._works(self.options._replace(keep=[*self.options.keep, *labels]), rows):
                keep = " ".join(option("--keep", label) for label in labels)
                return f"left out, as a summary of other rows. If that is data, pass {keep}."
        reason = _LEFT_OUT_AS[kind]
        return f"left out, as {reason}. If that is wrong, name the table's lines with --lines."
