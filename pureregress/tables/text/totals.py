"""Rows that have numbers but are not data. A label gives a total away, or else its sums do."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from ...characters import folded
from ...core import Column
from ...document.wording import option
from ...errors import CellError, RegressionError
from ..dataset import Dataset
from .cells import is_number
from .header import is_year
from .kinds import NUMBER, is_word
from .line_report import DOUBT, LineReport

_BY_CHANCE = 5  # Fewer rows than this may well add up to another.
_SMALL = 10_000  # cells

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


class _Tally:
    """Of one column, so far."""

    def __init__(self, first: Fraction) -> None:
        self.first, self.total, self.nonzero = first, Fraction(0), 0
        self.last: list[Fraction] = []  # The last two values.

    def add(self, column: Column) -> None:
        self.step, values = Fraction(1, column.denominator), column.integers  # Its last digit.
        self.last = [*self.last, *(value * self.step for value in values[-2:])][-2:]
        self.total += sum(values) * self.step
        self.nonzero += len(values) - values.count(0)

    def is_sum(self, value: Fraction, aside: Fraction | int = 0) -> bool:
        """Whether a value is the sum of all the others but `aside`, as their rounding allows."""
        miss = abs(self.total - aside - 2 * value)
        slack = min(self.nonzero * self.step / 2, abs(value) / 2000)
        # Where values double from 1, the last is one more than the sum of the others.
        is_near = miss <= slack and miss not in (abs(self.first), abs(self.last[-1]))
        return self.nonzero > 3 and value != 0 and (miss == 0 or is_near)

    def is_sum_beside_mean(self, at: int, others: int) -> bool:
        """Whether one of the last two values is the sum of those above, and one their mean."""
        value, mean = self.last[at], self.last[1 - at]
        return self.is_sum(value, mean) and 2 * abs(mean - value / others) <= 1


class StrayRows:
    """Looks at the parts of one table in turn."""

    def __init__(self, report: LineReport) -> None:
        self.report, self.options = report, report.options
        self._tallies: dict[str, _Tally] = {}
        self._size, self._first = 0, (0, [""])  # The first row's line and cells.
        self._heading = ""

    def checked(self, part: Dataset, is_last: bool) -> Dataset:
        """The part, unless a row of it has to be refused. Only a total with no label is cut off."""
        if not self._size:
            rows = _rows(part, range(min(len(part), 6)))
            self._first = part.origin.number(0), rows[0]
            self._heading = _heading_in(rows)
        self._add(part, list(self._tallies) if self._size else self._worth_adding(part, is_last))
        self._size += len(part)
        if is_last and self._heading:  # Only now are the lines known that the advice names.
            self._refuse(*self._first, f"holds only {self._heading}, as a heading does", True)
        return self._without_sums(part) if is_last else part

    def _worth_adding(self, part: Dataset, is_whole: bool) -> list[str]:
        """Of a long table, the columns that a stream reads anyway, or whose end stands out."""
        size, wanted = len(part), list(self.options.columns) or part.names[:2]
        top, end = _rows(part, range(min(size, 6))), _rows(part, range(max(size - 6, 0), size))
        names = []
        for name, cells in zip(part.names[:100], zip(*top, *end)):
            first, *others, last = (len(cell.partition(".")[0]) for cell in cells)
            stands_out = max(first, last) > max(others, default=0)
            is_cheap = size * len(part.names) < _SMALL or (not is_whole and name in wanted)
            if (is_cheap or stands_out) and (is_number(cells[0]) or is_number(cells[-1])):
                names.append(name)
        return names

    def _add(self, part: Dataset, names: list[str]) -> None:
        for name in names:
            tally = self._tallies.pop(name, None)
            with suppress(CellError):
                if name in part.names and (field := part.field(name)).kind() == NUMBER:
                    column = field.numbers().column
                    self._tallies[name] = tally or _Tally(column[0])
                    self._tallies[name].add(column)

    def _without_sums(self, part: Dataset) -> Dataset:
        tallies, size = self._tallies.values(), len(part)
        what, is_sure = "holds the sums of all the other rows", self._size > _BY_CHANCE
        if sum(tally.is_sum(tally.first) for tally in tallies) > 1:
            self._refuse(*self._first, what, is_sure)
        sums = sum(tally.is_sum(tally.last[-1]) for tally in tallies)
        for at in (0, 1) if sums < 2 and self._size > _BY_CHANCE + 1 and size > 1 else ():
            if sum(tally.is_sum_beside_mean(at, self._size - 2) for tally in tallies) > 1:
                row, mean = size - 2 + at, part.origin.number(size - 1 - at)
                (cells,) = _rows(part, range(row, row + 1))
                what = f"holds the sums of the other rows, and line {mean} their means"
                self._refuse(part.origin.number(row), cells, what, is_sure, mean)
        if not sums:
            return part
        line = part.origin.number(size - 1)
        *above, cells = _rows(part, range(max(size - 100, 0), size))
        is_labelled = all(is_word(row[0]) for row in above)
        if is_labelled and not cells[0] and not self.options.lines and (sums > 1 or size > 8):
            self.report.lines[DOUBT][line] = ""
            self.report.leave_out(line)
            return part.take(range(size - 1))
        if sums > 1 or (is_labelled and size > 8):
            self._refuse(line, cells, what, is_sure and sums > 1)
        return part

    def _refuse(self, line: int, cells: list[str], what: str, is_sure: bool, *more: int) -> None:
        """In doubt, or where the user has named the lines, a warning will do."""
        label = next(filter(None, cells), "")
        if label in self.options.keep:
            return
        if not is_sure or self.options.lines:
            self.report.lines[DOUBT][line] = label
            return
        advice = self.report.lines_advice([line, *more], self.report.last_line + 1)
        way_out = f"pass {advice}" if advice else "delete it"
        raise RegressionError(
            f"{self.report.name}, line {line}: this row {what}. To leave it out, {way_out}. "
            f"If it is data, {option('--keep', label)} keeps it."
        )


def _rows(table: Dataset, rows: range) -> list[list[str]]:
    columns = (field.take(rows).cells() for field in table.fields[:100])
    return [[cell.strip() for cell in row] for row in zip(*columns)]


def _heading_in(rows: list[list[str]]) -> str:
    """What the first row holds if it is unlike the others, and like a heading; or else ""."""
    first, *others = rows
    is_labelled = bool(others) and all(is_word(row[0]) for row in others)
    counting = [str(k + 1) for k in range(len(first))]
    is_counting = first == [f"({k})" for k in counting] or (is_labelled and first == counting)
    if is_counting and len(first) > 1:
        return "the numbers of the columns"
    years = {k: cell.removesuffix("年") for k, cell in enumerate(first) if cell}
    if not others or not years or not all(map(is_year, years.values())):
        return ""
    if any(all(is_year(row[k].removesuffix("年")) for k in years) for row in others):
        return ""
    span = int(max(years.values())) - int(min(years.values()))
    return "years" if (is_labelled and not first[0]) or (len(years) > 1 and span <= 10) else ""
