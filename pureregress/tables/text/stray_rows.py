"""A first or last row that has numbers, but plainly is not data: a total, or a row of years."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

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


class _Tally:
    """Of one column, so far."""

    def __init__(self) -> None:
        self.first = self.last = self.total = self.step = Fraction(0)  # The step is its last digit.
        self.size = self.nonzero = 0

    def add(self, column: Column) -> None:
        self.step, values = Fraction(1, column.denominator), column.integers
        self.first, self.last = self.first if self.size else column[0], values[-1] * self.step
        self.total += sum(values) * self.step
        self.size += len(values)
        self.nonzero += len(values) - values.count(0)

    def is_sum(self, value: Fraction) -> bool:
        """Whether a value is the sum of all the others, as nearly as their rounding allows."""
        slack = min(self.nonzero * self.step / 2, abs(value) / 2000)
        # Where values double from 1, the last is one more than the sum of the others.
        is_doubling = abs(self.total - 2 * value) in (abs(self.first), abs(self.last))
        is_near = abs(self.total - 2 * value) <= slack and not is_doubling
        return self.nonzero > 3 and value != 0 and (self.total == 2 * value or is_near)


class StrayRows:
    """Looks at the parts of one table in turn."""

    def __init__(self, report: LineReport) -> None:
        self.report, self.options = report, report.start.options
        self._tallies: dict[str, _Tally] = {}
        self._size, self._first = 0, (0, [""])  # The first row's line and cells.
        self._has_years = False

    def checked(self, part: Dataset, is_last: bool) -> Dataset:
        """The part, unless a row of it has to be refused. Only a total with no label is cut off."""
        if not self._size:
            rows = _rows(part, range(min(len(part), 6)))
            self._first = part.origin.number(0), rows[0]
            self._has_years = _is_row_of_years(rows)
            self._tallies = {name: _Tally() for name in self._worth_adding(part, is_last)}
        self._size += len(part)
        self._add(part)
        if is_last and self._has_years:  # Only now are the lines known that the advice names.
            self._refuse(*self._first, "holds only years, as a heading does", is_sure=True)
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

    def _add(self, part: Dataset) -> None:
        for name in list(self._tallies):
            tally = self._tallies.pop(name)
            with suppress(CellError):
                if name in part.names and (field := part.field(name)).kind() == NUMBER:
                    tally.add(field.numbers().column)
                    self._tallies[name] = tally

    def _without_sums(self, part: Dataset) -> Dataset:
        tallies, size = self._tallies.values(), len(part)
        what, is_sure = "holds the sums of all the other rows", self._size > _BY_CHANCE
        if sum(tally.is_sum(tally.first) for tally in tallies) > 1:
            self._refuse(*self._first, what, is_sure)
        sums = sum(tally.is_sum(tally.last) for tally in tallies)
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

    def _refuse(self, line: int, cells: list[str], what: str, is_sure: bool) -> None:
        """In doubt, or where the user has named the lines, a warning will do."""
        label = next(filter(None, cells), "")
        if label in self.options.keep:
            return
        if not is_sure or self.options.lines:
            self.report.lines[DOUBT][line] = label
            return
        without = self.report.lines_option([line], stop=self.report.last_line + 1)
        raise RegressionError(
            f"{self.report.start.name}, line {line}: this row {what}. To leave it out, pass "
            f"{without}. If it is data, {option('--keep', label)} keeps it."
        )


def _rows(table: Dataset, rows: range) -> list[list[str]]:
    columns = (field.take(rows).cells() for field in table.fields[:100])
    return [[cell.strip() for cell in row] for row in zip(*columns)]


def _is_row_of_years(rows: list[list[str]]) -> bool:
    """Whether the first row has only years, and either no label or one year throughout."""
    first, *others = rows
    years = {k: cell for k, cell in enumerate(first) if cell}
    if not others or not years or not all(map(is_year, years.values())):
        return False
    if any(all(is_year(row[k]) for k in years) for row in others):
        return False
    lacks_label = not first[0] and all(is_word(row[0]) for row in others)
    return lacks_label or (len(years) > 1 and len(set(years.values())) == 1)
