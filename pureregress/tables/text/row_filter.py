"""Which rows below the header are data. Labels and gaps tell, and nothing is added up.

1. A total is left out, and so is a repeat of the header, with its title.
2. Any other header or title ends the table. Data below it is an error, unless the names show that
   it is another table's.
3. Rows such as "Average" and "Source: a survey" are left out if no data follows them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, compress, count
from operator import countOf, sub

from ...characters import folded, quoted
from ...errors import RegressionError
from ..fields import unpack
from .cells import is_figure, is_value, is_word
from .header import filled, gist
from .line_report import AFTER_GAP, DOUBT, NOTE, REMARK, REPEAT, SUMMARY, LineReport
from .records import Batch, Record, Row, batches_of, first_filled

_MOST_HELD = 100  # rows
_TO_ONES = str.maketrans("0123456789", "1111111111")


class RowFilter:
    """Lets the rows of data through, and tells a report of the others."""

    def __init__(self, report: LineReport) -> None:
        self.report, self.options, self.layout = report, report.options, report.layout
        self.width = len(self.layout.names)
        if self.width == 1 and self.layout.header_line == self.layout.body[0].line - 1:
            self.layout.spacing = 0  # Doubled line ends would leave a gap below the header too.
        self._above = Record(0, [""])
        self._held: list[Record] = []  # Rows that wait to see what follows them.
        self._foot: list[Record] = []  # Those after them, which are left out if nothing does.
        self._ending: Record | None = None  # The title or header that ended the table.
        self._is_apart = self._has_header = False  # Of what follows the ending.
        rows = self.layout.rows
        self._titles = {self._gist(row.cells) for row in rows if row.line < report.top}
        self._units = [row.cells for row in rows if row.line in self.layout.units]
        # A label that fills three rows running is a category, as "Total" is among eclipses.
        firsts = [row.cells[0] for row in rows]
        self._categories = {a for a, b, c in zip(firsts, firsts[1:], firsts[2:]) if a == b == c}

    def data(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        for batch in batches:
            odd = self._odd_rows(batch)
            if odd or not self._follows_data():
                kept = list(self._kept_rows(batch, odd))
                is_unchanged = [row.line for row in kept] == list(batch.lines)
                yield from [batch] if is_unchanged else batches_of(kept, self.width)
            else:
                self.report.keep(batch.lines)
                self._above = Record(batch.lines[-1], unpack(batch.columns[0][-200:])[-1:])
                yield batch
        kept = self._close()
        self.report.keep([row.line for row in kept])
        yield from batches_of(kept, self.width)

    def _odd_rows(self, batch: Batch) -> set[int]:
        """The positions of the few rows that are worth a closer look."""
        odd, lines = set(batch.misfits), batch.lines
        if self.layout.totals:
            odd.update(compress(count(), map(self.layout.totals.__contains__, lines)))
        above = self._above.line or self.layout.data_line - 1
        if lines[-1] - above > len(lines):
            steps = map(sub, lines, chain([above], lines))
            odd.update(k for k, step in enumerate(steps) if step > 1 + self.layout.spacing)
        # A row's label is its first cell that is not empty.
        has_empty_firsts = "\n\n" in f"\n{batch.columns[0]}\n"
        for k, text in enumerate(batch.columns):
            is_first_of_values = self.layout.value_columns[:1] == [k]
            if is_first_of_values:  # Notes at the foot of the table leave this column empty.
                rows_filled = text.rstrip().count("\n") + 1 if text.strip() else 0
                odd.update(range(rows_filled, len(lines)))
            cells = _odd_cells(text, k == 0 or has_empty_firsts, is_first_of_values)
            if is_first_of_values and (name := self.layout.names[k]) and name in text:
                cells.add(name)
            if cells:
                odd.update(compress(count(), map(cells.__contains__, unpack(text))))
        return odd

    def _kept_rows(self, batch: Batch, odd: set[int]) -> Iterator[Record]:
        for k, row in enumerate(batch.records()):
            is_ordinary = k not in odd and self._follows_data()
            yield from (kept := [row] if is_ordinary else self._data_known_at(row))
            self._above = row
            self.report.keep([row.line for row in kept])

    def _data_known_at(self, row: Record) -> list[Record]:
        """The rows that turn out to be data, now that this one has come."""
        line, cells = row.stripped()
        is_plain = len(cells) == self.width and self.layout.is_data(cells)
        if self._repeats_header(cells):
            return self._skip_heading(Record(line, cells))
        if cells in self._units and self._above.line in self.report.lines[REPEAT]:
            self.report.leave_out(line, REPEAT)
            return []
        if not is_plain and self._gist(cells) in self._titles and len(self._foot) < _MOST_HELD:
            self._foot.append(row)
            return []
        if total := self._word_for_total(line, cells):
            self.report.lines[DOUBT][line] = total
        if not self.options.lines and self._is_left_out(line, cells):
            return []
        if not self.options.lines and self._may_be_foot(line, cells):
            self._foot.append(row)
            return []
        self._held += [*self._foot, *self._empty_cells_above(line), row]
        self._foot = []
        return self._release() if is_plain or len(self._held) > _MOST_HELD else []

    def _is_left_out(self, line: int, cells: Row) -> bool:
        is_total = line in self.layout.totals or self._kind_of(first_filled(cells)) == TOTAL
        if is_total and not self._ending:
            self.report.leave_out(line, SUMMARY)
            return True
        if self.report.last_line and not self._ending and self._ends_table(line, cells):
            self._ending, self._is_apart = Record(line, cells), self._follows_gap(line)
        if not self._ending:
            if self._follows_gap(line) and self.width > 1:
                self.report.lines[AFTER_GAP][line] = ""
            return False
        if self._is_header(cells):
            self._has_header, self._is_apart = True, self._is_apart or self._follows_gap(line)
        is_data = self.layout.is_data(cells) and not self._kind_of(first_filled(cells))
        if is_data and not self._is_elsewhere():
            raise self._another_table(self._ending)
        self.report.lines[DOUBT].pop(line, None)
        self.report.leave_out(line)
        return True

    def _is_elsewhere(self) -> bool:
        """Whether the rows are those of another table than the one that has the names."""
        return self.layout.is_named and self._is_apart and self._has_header

    def _another_table(self, start: Record) -> RegressionError:
        report, last = self.report, max([self.report.last_line, *dict(self._held)])
        above = report.lines_advice(stop=last + 1) or report.lines_advice(stop=start.line)
        advice = f"To read the table above it, pass {above}." if above else "Give each a file."
        if not self._has_header and (joined := report.lines_advice([start.line])):
            lines = joined.removeprefix("--lines ")
            advice += f" If the rows below it are more of that table, its lines are {lines}."
        return RegressionError(
            f"{report.name}, line {start.line}: {quoted(start.label)} begins another "
            f"table or a block of results. {advice}"
        )

    def _release(self) -> list[Record]:
        rows, self._held = self._held, []
        for row in rows:
            self._check_width(*row.stripped())
        return rows

    def _close(self) -> list[Record]:
        """No data follows the foot."""
        for line, cells in self._foot:
            is_title = self._gist(list(map(str.strip, cells))) in self._titles
            self.report.leave_out(line, REPEAT if is_title else NOTE)
        self._foot = []
        return self._release()

    def _repeats_header(self, cells: Row) -> bool:
        """A header may open with the time at which it was printed."""
        names = self.layout.names
        start = 2 if len(names) > 3 and ":" in names[0] and is_value(names[0]) else 0
        words, header = ([folded(cell) for cell in row[start:] if cell] for row in (cells, names))
        return any(names) and words == header

    def _gist(self, cells: Row) -> str:
        return gist(cells) if self.layout.splitter.is_aligned else " ".join(cells).strip()

    def _skip_heading(self, header: Record) -> list[Record]:
        """A title of its own makes another table, unless it runs on in a command's output."""
        self.report.leave_out(header.line, REPEAT)
        if not self.layout.splitter.is_aligned:
            titles = [row for row in self._held[-1:] if not any(map(is_figure, row.cells[1:]))]
            if (self._ending or titles) and not self.options.lines:
                self._held = self._held[: len(self._held) - len(titles)]
                raise self._another_table(self._ending or titles[0])
        elif self._ending and self._is_apart and not self._is_elsewhere():
            raise self._another_table(self._ending)
        elif self._held:
            self._foot.append(self._held.pop())
        self._ending, self._has_header = None, False
        return self._close()

    def _empty_cells_above(self, line: int) -> list[Record]:
        """In a single column, a blank line is an empty cell, and keeps its place among the rows."""
        if self.width > 1 or self.layout.spacing:
            return []
        splitter, spans = self.layout.splitter, self.options.spans()
        start = self._above.next_line if self._above.line else self.layout.data_line
        lines = (n for span in spans for n in range(max(start, span.start), min(line, span.stop)))
        return [Record(n, [""]) for n in lines if n not in splitter.comments and n != splitter.rule]

    def _follows_data(self) -> bool:
        return self._above.line == self.report.last_line

    def _follows_gap(self, line: int) -> bool:
        return self.report.last_line > 0 and self.layout.has_gap(self._above, line)

    def _kind_of(self, cell: str) -> str | None:
        is_data = cell in self.options.keep or cell in self._categories
        return None if is_data else label_of(cell, self._above.cells[0])

    def _stands_out(self, line: int, cells: Row) -> bool:
        is_below_row = self._follows_data() or self._held[-1:] == [self._above]
        is_apart = self._follows_gap(line) or not is_below_row
        return is_apart or first_filled(cells) in self.layout.values_of(cells)

    def _word_for_total(self, line: int, cells: Row) -> str | None:
        """The cell that makes a row look like a total. "Max" is a name, unless it stands out."""
        kind = self._kind_of(first_filled(cells))
        if kind and (kind != STATISTIC or self._stands_out(line, cells)):
            return first_filled(cells)
        # Among notes or results that stand beside the data, "Total" says nothing of the row.
        full = (k for k in range(self.width) if all(r.cell(k) for r in self.layout.body))
        totals = (cell for k in full for cell in cells[k : k + 1] if label_of(cell) == TOTAL)
        return next((cell for cell in totals if cell not in self.options.keep), None)

    def _is_header(self, cells: Row) -> bool:
        return len(set(filter(is_word, cells))) > 1 and not any(map(is_figure, cells))

    def _ends_table(self, line: int, cells: Row) -> bool:
        """Whether a row is a header or a title; or, after a gap, is unlike the data."""
        values = list(filter(None, self.layout.values_of(cells)))
        is_title = self.width > 1 and filled(cells) == 1 and cells[0] in filter(is_word, values)
        if self._is_header(values) or is_title:
            return True
        lacks_values = is_word(values[0]) if values else bool(self.layout.value_columns)
        return self._follows_gap(line) and (lacks_values or len(cells) != self.width)

    def _may_be_foot(self, line: int, cells: Row) -> bool:
        if not self.report.last_line or len(self._foot) >= _MOST_HELD:
            return False
        label, doubts = first_filled(cells), self.report.lines[DOUBT]
        if line in doubts:  # But a label that the data has too, or that repeats, is a category.
            if label_of(doubts[line]) == NAMED_TOTAL and not self._stands_out(line, cells):
                return False
            is_new = next(iter(doubts)) > self.report.last_line
            return is_new and countOf(doubts.values(), doubts[line]) == 1
        is_incomplete = len(cells) < self.width or (self.width > 1 and filled(cells) == 1)
        is_incomplete &= sum(map(is_figure, self.layout.values_of(cells))) < 2
        is_sentence = ":" in label or label.count(" ") > 3 or label[:1] in "*`©_("
        return is_incomplete and is_word(label) and (is_sentence or self._stands_out(line, cells))

    def _check_width(self, line: int, cells: Row) -> None:
        """Empty cells at the end of a row may be left off, and a remark may follow its last."""
        width = self.width
        if len(cells) == width or (len(cells) < width and not self.layout.splitter.is_aligned):
            return
        remark, last = first_filled(cells[width:]), "".join(cells[width - 1 : width])
        lasts = [last, *(row.cell(width - 1) for row in self.layout.body[1:])]
        is_remark = is_word(remark) and not any(map(is_word, lasts))
        cause = "Put quotes around any cell that holds the separator, such as 1,5"
        if len(cells) < width:
            cause = "Blanks cannot show which cell is missing, so write NA in its place"
        elif len(cells) == self.layout.width and not self.report.last_line:
            cause = "Give each column one name, and quote any cell that holds the separator"
        elif is_remark or not cells[width]:
            self.report.lines[REMARK][line] = remark
            return
        if advice := self.report.lines_advice([line]):
            cause += f"; or pass {advice} to leave the row out"
        raise RegressionError(
            f"{self.report.name}, line {line}: the table has {width} columns, but this row has "
            f"{len(cells)}. {cause}."
        )


def _odd_cells(text: str, may_label: bool, should_be_figures: bool) -> set[str]:
    """The cells of a column that are like "Total", or are words where figures should be."""
    if not text.encode(errors="replace").translate(None, b"0123456789.,-+e \n"):
        return set()
    cells: set[str] = set()
    may_hold = may_hold_label if may_label else may_hold_total
    if may_hold(text):
        cells.update(filter(label_of, set(unpack(text))))
    # With every digit made 1, a column of prices or dates has only a few cells to judge.
    if should_be_figures and _words_in(text.translate(_TO_ONES)):
        cells.update(_words_in(text))
    return cells


def _words_in(text: str) -> set[str]:
    return set(filter(is_word, set(re.findall(r"\n( *[^\d\n -].*)", "\n" + text))))


# The labels that give a total away, or another row of statistics.


TOTAL, NAMED_TOTAL, LIKE_A_TOTAL, STATISTIC = "total", "named total", "like a total", "statistic"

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
    ('total', 'named total', 'statistic', None)
    """
    words = _words(cell)
    if not words:
        return None
    known = {"grand", "sub", "sous", "général", "general", *_words(above)}
    whole = "".join(words)
    if whole in _TOTALS or (_TOTALS.intersection(words) and set(words) - known <= _TOTALS):
        return TOTAL
    if words[0] in _TOTALS:  # Only the numbers can tell "Total U.S." from "Total hardness".
        return NAMED_TOTAL
    is_all = words[0] == "all" and len(cell.split()) == 2 and whole.endswith("s")  # "All ages"
    if is_all or words[-1] in _TOTALS | _MEANS or whole in _SUMS | _MEANS:
        return LIKE_A_TOTAL
    return STATISTIC if whole in _STATISTICS else None


def _words(cell: str) -> list[str]:
    return folded(cell[:80]).partition("(")[0].translate(_PUNCTUATION).split()
