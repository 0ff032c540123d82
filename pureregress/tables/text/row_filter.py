"""Which rows below the header are data. Labels and gaps tell, and nothing is added up.

1. A row that is labelled as a total is left out.
2. A header or a title ends the table, and data below it is an error.
3. Rows such as "Average" and "Source: a survey" are left out if no data follows them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, count
from operator import countOf, sub

from ...characters import folded, quoted
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..dataset import name_rows
from ..fields import Packed, as_text, unpack
from .header import filled
from .kinds import is_figure, is_word
from .read_options import END, lines_option
from .records import Batch, Record, Row, batches_of
from .table_start import TableStart

_LONGEST_FOOT = 100  # rows
_TO_ONES = str.maketrans("0123456789", "1111111111")

TOTAL, LIKE_A_TOTAL, STATISTIC = "total", "like a total", "statistic"

_TOTALS = frozenset(
    """total totals totaal totale totales totali totalt totaux subtotal subtotals summe gesamt
    gesamtsumme gesamtergebnis zwischensumme insgesamt ogółem razem celkem spolu összesen yhteensä
    toplam ukupno jumlah tổng итого всего разом всього σύνολο ∑ 合計 総計 総数 小計 計 合计 总计
    小计 總計 합계 총계 소계 รวม कुल المجموع الإجمالي""".split()  # noqa: SIM905
)
# These are also the names of seasons, ratings and people.
_SUMS = frozenset("sum sums summa somma somme suma soma сумма ergebnis σ all overall".split())  # noqa: SIM905
_MEANS = frozenset(
    "mean average avg mittelwert durchschnitt moyenne promedio среднее 平均 평균 均".split()  # noqa: SIM905
)
_STATISTICS = frozenset(
    "median min minimum max maximum count n sd std stdev stddev slope intercept r2".split()  # noqa: SIM905
)
_LABELS = _TOTALS | _SUMS | _MEANS | (_STATISTICS - {"n"})
_STARTS_OF_TOTALS = frozenset(word[:4] for word in _TOTALS)
_LETTERS = frozenset("".join(_STARTS_OF_TOTALS))
_PUNCTUATION = str.maketrans("-_:.*", "     ")

TITLE, UNITS, COMMENT, SUMMARY, NOTE = "title", "units", "comment", "total", "note"
DOUBT, REMARK, AFTER_GAP = "possible total", "remark", "blank line"
_LEFT_OUT_AS = {
    TITLE: "a title or details above the table",
    UNITS: "units or a second heading",
    COMMENT: "a comment",
    SUMMARY: "a total",
    NOTE: "a note",
}


class RowFilter:
    """Lets the rows of data through, and tells a report of the others."""

    def __init__(self, start: TableStart, report: LineReport) -> None:
        self.start, self.report = start, report
        self.shape, self.width = start.shape, len(start.header.names)
        self._last_line = 0  # Of the data so far.
        self._above = Record(0, [""])
        self._ending: Record | None = None  # The title or header that ended the table.
        self._foot: list[Record] = []  # Rows that wait to see whether data follows.
        # A label that fills three rows running is a category, as "Total" is among eclipses.
        firsts = [row.cells[0] for row in self.shape.rows]
        self._categories = {a for a, b, c in zip(firsts, firsts[1:], firsts[2:]) if a == b == c}

    def data(self) -> Iterator[Batch]:
        for batch in self.start.batches:
            odd = self._odd_rows(batch)
            if odd or not self._follows_data():
                kept = self._kept_rows(batch, odd)
                is_unchanged = [row.line for row in kept] == list(batch.lines)
                yield from [batch] if is_unchanged else batches_of(kept, self.width)
            else:
                self._last_line = batch.lines[-1]
                self._above = Record(self._last_line, unpack(batch.columns[0][-200:])[-1:])
                yield batch
        for row in self._foot:
            self.report.leave_out(row.line)

    def _odd_rows(self, batch: Batch) -> set[int]:
        """The positions of the few rows that are worth a closer look."""
        odd, lines = set(batch.misfits), batch.lines
        above = self._above.line or lines[0] - 1
        if lines[-1] - above > len(lines):
            steps = map(sub, lines, chain([above], lines))
            odd.update(k for k, step in enumerate(steps) if step > 1 + self.shape.spacing)
        # A row's label is its first cell that is not empty.
        has_empty_firsts = "\n\n" in f"\n{as_text(batch.columns[0])}\n"
        for k, column in enumerate(batch.columns):
            text, is_first_of_values = as_text(column), self.shape.value_columns[:1] == [k]
            if is_first_of_values:  # Notes at the foot of the table leave this column empty.
                rows_filled = text.rstrip().count("\n") + 1 if text.strip() else 0
                odd.update(range(rows_filled, len(lines)))
            if cells := _odd_cells(column, k == 0 or has_empty_firsts, is_first_of_values):
                odd.update(compress(count(), map(cells.__contains__, unpack(column))))
        return odd

    def _kept_rows(self, batch: Batch, odd: set[int]) -> list[Record]:
        kept = []
        table = map(list, zip(*map(unpack, batch.columns)))
        for k, (line, cells) in enumerate(zip(batch.lines, table)):
            row = Record(line, batch.misfits.get(k, cells))
            is_ordinary = k not in odd and self._follows_data()
            if is_ordinary or self._is_data(row):
                kept += [*self._foot, row]
                self._foot, self._last_line = [], line
            self._above = row
        return kept

    def _is_data(self, row: Record) -> bool:
        line, cells = row.stripped()
        if total := self._word_for_total(line, cells):
            self.report.lines[DOUBT][line] = total
        if not self.start.options.lines:
            if self._kind_of(_label(cells)) == TOTAL or self._is_past_the_end(line, cells):
                self.report.leave_out(line)
                return False
            if self._follows_gap(line):
                self.report.lines[AFTER_GAP][line] = ""
            if self._may_be_foot(line, cells):
                self._foot.append(row)
                return False
        for other in [*self._foot, row]:
            self._check_width(*other.stripped())
        return True

    def _follows_data(self) -> bool:
        return self._above.line == self._last_line

    def _follows_gap(self, line: int) -> bool:
        return self._last_line > 0 and self.shape.has_gap(self._above, line)

    def _kind_of(self, cell: str) -> str | None:
        is_data = cell in self.start.options.keep or cell in self._categories
        return None if is_data else label_of(cell, self._above.cells[0])

    def _stands_out(self, line: int, cells: Row) -> bool:
        is_apart = self._follows_gap(line) or not self._follows_data()
        return is_apart or _label(cells) in self.shape.values_of(cells)

    def _word_for_total(self, line: int, cells: Row) -> str | None:
        """The cell that makes a row look like a total. "Max" is a name, unless it stands out."""
        kind = self._kind_of(_label(cells))
        if kind and (kind != STATISTIC or self._stands_out(line, cells)):
            return _label(cells)
        totals = (cell for cell in cells if label_of(cell) == TOTAL)
        return next((cell for cell in totals if cell not in self.start.options.keep), None)

    def _is_past_the_end(self, line: int, cells: Row) -> bool:
        if self._last_line and not self._ending and self._ends_table(line, cells):
            self._ending = Record(line, cells)
        if self._ending and self.shape.is_data(cells) and not self._kind_of(_label(cells)):
            title, option = quoted(_label(self._ending.cells)), self.report.lines_option
            raise RegressionError(
                f"{self.start.name}, line {self._ending.line}: {title} begins another table or a "
                "block of results. To read the table above it, pass "
                f"{option(stop=self._last_line + 1)}. If the rows below it are more of that table, "
                f"its lines are {option().removeprefix('--lines ')}."
            )
        return self._ending is not None

    def _ends_table(self, line: int, cells: Row) -> bool:
        """Whether a row is a header or a title; or, after a gap, is unlike the data."""
        values = list(filter(None, self.shape.values_of(cells)))
        words = set(filter(is_word, values))
        is_header = len(words) > 1 and not any(map(is_figure, values))
        is_title = self.width > 1 and filled(cells) == 1 and cells[0] in words
        if is_header or is_title or cells == self.start.header.names:
            return True
        lacks_values = is_word(values[0]) if values else bool(self.shape.value_columns)
        return self._follows_gap(line) and (lacks_values or len(cells) != self.width)

    def _may_be_foot(self, line: int, cells: Row) -> bool:
        if not self._last_line or len(self._foot) >= _LONGEST_FOOT:
            return False
        label, doubts = _label(cells), self.report.lines[DOUBT]
        if line in doubts:  # But a label that the data has too, or that repeats, is a category.
            is_new = next(iter(doubts)) > self._last_line
            return is_new and countOf(doubts.values(), doubts[line]) == 1
        is_incomplete = len(cells) < self.width or (self.width > 1 and filled(cells) == 1)
        is_sentence = ":" in label or label.count(" ") > 3 or label[0] in "*`©_("
        return is_incomplete and is_word(label) and (is_sentence or self._stands_out(line, cells))

    def _check_width(self, line: int, cells: Row) -> None:
        """Empty cells at the end of a row may be left off, and a remark may follow its last."""
        width = self.width
        if len(cells) == width or (len(cells) < width and not self.start.splitter.is_aligned):
            return
        remark = _label(cells[width:])
        ends_with_value = width - 1 in self.shape.value_columns
        cause = "Put quotes around any cell that holds the separator, such as 1,5"
        advice = f"pass {self.report.lines_option([line])} to leave the row out"
        if len(cells) < width:
            cause = "Blanks cannot show which cell is missing, so write NA in its place"
        if len(cells) == self.shape.width and not self._last_line:
            cause = "Give each column one name, and quote any cell that holds the separator"
            advice = f"pass {self.report.lines_option(range(line))} --no-header"
        elif ends_with_value and is_word(remark) and not is_word(cells[width - 1]):
            self.report.lines[REMARK][line] = remark
            return
        raise RegressionError(
            f"{self.start.name}, line {line}: the table has {width} columns, but this row has "
            f"{len(cells)}. {cause}; or {advice}."
        )


def _label(cells: Row) -> str:
    return next(filter(None, cells), "")


def _odd_cells(column: Packed, may_label: bool, should_be_figures: bool) -> set[str]:
    """The cells of a column that are like "Total", or are words where figures should be."""
    text = as_text(column)
    if not text.encode(errors="replace").translate(None, b"0123456789.,-+e \n"):
        return set()
    cells: set[str] = set()
    may_hold = may_hold_label if may_label else may_hold_total
    if may_hold(text):
        cells.update(filter(label_of, set(unpack(column))))
    # With every digit made 1, a column of prices or dates has only a few cells to judge.
    if should_be_figures and _words_in(text.translate(_TO_ONES)):
        cells.update(_words_in(text))
    return cells


def _words_in(text: str) -> set[str]:
    return set(filter(is_word, set(re.findall(r"\n( *[^\d\n -].*)", "\n" + text))))


# The words that label a row as a total, or as some other statistic of the rows around it.


def may_hold_total(text: str) -> bool:
    """A quick look at many cells at once, which does not even split them."""
    text = text.casefold()
    letters = set(filter(text.__contains__, _LETTERS))  # A letter is found far faster than a word.
    return any(start in text for start in filter(letters.issuperset, _STARTS_OF_TOTALS))


def may_hold_label(text: str) -> bool:
    """A quick look at many cells at once, for any word that `label_of` knows."""
    spaced = bytes.maketrans(b"-_:.*(", b"      ")
    letters = text.encode(errors="replace").translate(spaced, b"0123456789")
    return not _LABELS.isdisjoint(letters.decode().casefold().split())


@lru_cache(maxsize=4096)
def label_of(cell: str, above: str = "") -> str | None:
    """What a cell makes of its row. "East total" is a total if the cell above is "East".

    >>> label_of("Grand Total:"), label_of("Total Recall"), label_of("Max"), label_of("Totem")
    ('total', 'like a total', 'statistic', None)
    """
    words = _words(cell)
    if not words:
        return None
    known = {"grand", "sub", "sous", "général", "general", *_words(above)}
    whole = "".join(words)
    if whole in _TOTALS or (_TOTALS.intersection(words) and set(words) - known <= _TOTALS):
        return TOTAL
    is_all = words[0] == "all" and len(cell.split()) == 2 and whole.endswith("s")  # "All ages"
    if is_all or words[0] in _TOTALS or words[-1] in _TOTALS | _MEANS or whole in _SUMS | _MEANS:
        return LIKE_A_TOTAL
    return STATISTIC if whole in _STATISTICS else None


def _words(cell: str) -> list[str]:
    return folded(cell[:80]).partition("(")[0].translate(_PUNCTUATION).split()


# What the reader says of the lines that it left out, or took as data with some doubt.


class LineReport:
    """For each kind of line that is not plain data, the lines of that kind and their labels."""

    def __init__(self, start: TableStart) -> None:
        self.start = start
        self.top = start.header.line or start.header.data_line
        kinds = [*_LEFT_OUT_AS, DOUBT, REMARK, AFTER_GAP]
        self.lines: dict[str, dict[int, str]] = {kind: {} for kind in kinds}
        self.lines[TITLE] = {row.line: "" for row in start.shape.rows if row.line < self.top}
        self.lines[UNITS] = dict.fromkeys(start.header.units, "")
        self.lines[COMMENT] = start.splitter.comments  # It grows as the file is read.

    def leave_out(self, line: int) -> None:
        """Note a line as a total if it looked like one, and otherwise as a note."""
        self.lines[AFTER_GAP].pop(line, None)
        label = self.lines[DOUBT].pop(line, None)
        self.lines[NOTE if label is None else SUMMARY][line] = label or ""

    def left_out(self) -> dict[str, Sequence[int]]:
        return {kind: sorted(self.lines[kind]) for kind in _LEFT_OUT_AS}

    def lines_option(self, without: Iterable[int] = (), stop: int = END) -> str:
        """The option that names the table's lines as they were found, but for some more."""
        options = self.start.options
        spans = options.spans() if options.lines else [range(self.top, END)]
        left_out = [line for lines in self.left_out().values() for line in lines]
        return lines_option(spans, [*left_out, *without], stop)

    def notices(self, last_line: int) -> Iterator[Notice]:
        shape = self.start.shape
        for kind, found in self.lines.items():
            lines = sorted(found)
            if kind == TITLE and self.start.header.line:  # It matters only if it could be data.
                lines = [
                    line for line, cells in shape.rows[: len(lines)] if shape.may_be_data(cells)
                ]
            if lines:
                place = f"{self.start.name}, {name_rows(lines, True)}"
                yield Notice(kind, f"{place}: {self._what_became_of(lines, kind, last_line)}")

    def _what_became_of(self, lines: list[int], kind: str, last_line: int) -> str:
        labels = list(filter(None, dict.fromkeys(self.lines[kind].values())))[:3]
        named = f" ({listed([quoted(label) for label in labels])})" if labels else ""
        if kind == SUMMARY and labels:
            keep = " ".join(option("--keep", label) for label in labels)
            return f"left out, as a summary of other rows. If that is data, pass {keep}."
        if kind == DOUBT and len(lines) > 30:
            return f"read as data, but may be totals{named}. If so, --where can leave them out."
        if kind == DOUBT:
            without = self.lines_option(lines, stop=last_line + 1)
            return f"read as data, but may be a total{named}. If so, pass {without}."
        if kind == AFTER_GAP:
            advice = f"If the table ends there, pass {self.lines_option(stop=lines[0])}."
            return f"read as more of the same table, though it follows a gap. {advice}"
        if kind == REMARK:
            return f"words after the last column were left out{named}."
        reason = _LEFT_OUT_AS[kind]
        return f"left out, as {reason}. If that is wrong, name the table's lines with --lines."
