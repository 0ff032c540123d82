"""Rows that have numbers but are not data, as their arithmetic shows: sums, means and headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import gcd

from ...core import Column
from ...document.wording import option
from ...engine.exact import picked
from ...errors import CellError, RegressionError
from ..dataset import Dataset, name_rows, without
from ..fields import NUMBER, TEXT, Numeric
from .cells import is_figure, is_number, is_word
from .header import is_year
from .line_report import DOUBT, SUMMARY, LineReport

_BY_CHANCE = 5  # Fewer rows than this may well add up to another.
_SMALL = 10_000  # Cells. In a larger table, only columns whose ends stand out are added up.
_LONGEST_FOOT = 12  # rows


class StrayRows:
    """Looks at the parts of one table in turn."""

    def __init__(self, report: LineReport) -> None:
        self.report, self.options = report, report.options
        self._tallies: dict[str, _Tally] = {}
        self._size, self._first = 0, (0, [""])  # The first row's line and cells.
        self._heading = ""

    def checked(self, part: Dataset, is_last: bool) -> Dataset:
        """The part, unless a row of it has to be refused. Only a plain summary is cut off."""
        if not self._size:
            rows = _rows(part, range(min(len(part), 6)))
            self._first = part.origin.number(0), rows[0]
            self._heading = _heading_in(rows)
        self._add(part, list(self._tallies) if self._size else self._worth_adding(part, is_last))
        self._size += len(part)
        if not is_last:
            return part
        if self._heading:  # Only now are the lines known that the advice names.
            line, cells = self._first
            self._refuse([line], cells, f"this row holds only {self._heading}, as a heading does")
        if self._size == len(part) and self._tallies:
            read = [part.numbers(name) for name in self._tallies]
            columns = [each for each in read if len(set(each.column.integers)) > 3]
            if self._has_subtotals(part, columns):
                return part
            if foot := self._foot(part, columns):
                return part.take(range(foot))
            self._doubt_rows_below_total(part)
        return self._without_sums(part)

    def _worth_adding(self, part: Dataset, is_whole: bool) -> list[str]:
        """Of a long table, the columns that a stream reads anyway, or whose end stands out."""
        size, wanted = len(part), list(self.options.columns) or part.names[:2]
        top, end = _rows(part, range(min(size, 6))), _rows(part, range(max(size - 6, 0), size))
        names = []
        for name, cells in zip(part.names[:100], zip(*top, *end)):
            digits = list(map(_digits_in, cells))
            stands_out = max(digits[0], *digits[-2:]) > max(digits[1:-2], default=0)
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
                    self._tallies[name] = tally or _Tally(column)
                    self._tallies[name].add(column)

    def _has_subtotals(self, part: Dataset, columns: list[Numeric]) -> bool:
        """Two columns must agree on the rows. Among too few others, they get only a warning."""
        values = [each.column.integers for each in columns]
        has_labels = part.fields[0].kind() == TEXT if values[1:] else False
        for rows in filter(None, (_counted_twice(column, has_labels) for column in values)):
            if sum(_repeat_the_rest(rows, column) for column in values) > 1:
                filled = max(len(part) - column.count(0) for column in values)
                lines, (cells,) = list(map(part.origin.number, rows)), _rows(part, rows[:1])
                what = "these rows hold the sums of others"
                self._refuse(lines, cells, what, is_sure=filled > 3 * len(rows))
                return True
        return False

    def _foot(self, part: Dataset, columns: list[Numeric]) -> int:
        """Statistics under a table open with its sums or its means, whatever the rest are called.

        This is the row from which to cut them off, if a label such as "Mean" bears that out; or 0.
        """
        size = len(part)
        start = max(size - _LONGEST_FOOT, size // 2 + 1, _BY_CHANCE)
        labels = part.fields[0].cells()
        for at in range(start, size):
            label, lines = labels[at].strip(), list(map(part.origin.number, range(at, size)))
            closes_a_group = label in self.report.lines[SUMMARY].values()
            if closes_a_group or any(is_figure(below.strip()) for below in labels[at + 2 :]):
                continue
            is_labelled = lines[0] in self.report.lines[DOUBT]
            is_odd = is_word(label) and is_figure(labels[at - 1].strip())
            if not (what := _summary_at(at, columns, is_labelled or is_odd, is_blank=not label)):
                continue
            if is_labelled and not self.options.lines:
                for line in lines:
                    self.report.leave_out(line, SUMMARY)
                return at
            subject = "these rows begin with" if lines[1:] else "this row holds"
            self._refuse(lines, _rows(part, [at])[0], f"{subject} the {what} of all those above")
            break
        return 0

    def _doubt_rows_below_total(self, part: Dataset) -> None:
        """If the table's only total is near its end, what follows may be more of its foot."""
        totals, lines = self.report.lines[SUMMARY], part.origin.lines or ()
        below = [k for k in range(len(lines)) if lines[k] > min(totals)] if totals else []
        if 0 < len(below) < min(_LONGEST_FOOT, len(part) / 3) and lines[below[0]] > max(totals):
            for k, cells in zip(below, _rows(part, below)):
                self.report.lines[DOUBT][lines[k]] = cells[0]

    def _without_sums(self, part: Dataset) -> Dataset:
        """The first and the last row are looked at in a table of any size."""
        tallies, size = self._tallies.values(), len(part)
        what = "this row holds the sums of all the other rows"
        if len(firsts := [tally for tally in tallies if tally.is_sum(tally.first)]) > 1:
            self._refuse([self._first[0]], self._first[1], what, self._is_beyond_chance(firsts))
        lasts = [tally for tally in tallies if tally.is_sum(tally.last)]
        if not (sums := len(lasts)):
            return part
        line = part.origin.number(size - 1)
        *above, cells = _rows(part, range(max(size - 100, 0), size))
        is_labelled = all(is_word(row[0]) for row in above)
        if is_labelled and not cells[0] and not self.options.lines and (sums > 1 or size > 8):
            self.report.lines[DOUBT][line] = ""
            self.report.leave_out(line)
            return part.take(range(size - 1))
        if sums > 1 or (is_labelled and size > 8):
            self._refuse([line], cells, what, sums > 1 and self._is_beyond_chance(lasts))
        return part

    def _is_beyond_chance(self, agreeing: list[_Tally]) -> bool:
        """It is not so with small counts, or in columns in proportion, as a dose and its volume."""
        shapes = {tuple(value / tally.total for value in tally.top) for tally in agreeing}
        is_large = any(abs(tally.total) >= 20 * tally.step for tally in agreeing)
        are_distinct = len(shapes) > 1 or len(agreeing) == len(self._tallies)
        return self._size > _BY_CHANCE and is_large and are_distinct

    def _refuse(self, lines: list[int], cells: list[str], what: str, is_sure: bool = True) -> None:
        """In doubt, or where the user has named the lines, a warning will do."""
        label = next(filter(None, cells), "")
        if label in self.options.keep:
            return
        if not is_sure or self.options.lines:
            self.report.lines[DOUBT].update(dict.fromkeys(lines, label))
            return
        advice = self.report.lines_advice(lines, self.report.last_line + 1)
        them = "them" if lines[1:] else "it"
        way_out = f"pass {advice}" if advice else f"delete {them}"
        raise RegressionError(
            f"{self.report.name}, {name_rows(lines, True)}: {what}. To leave {them} out, "
            f"{way_out}. If it is data, {option('--keep', label)} keeps it."
        )


def _rows(table: Dataset, rows: Sequence[int]) -> list[list[str]]:
    columns = (field.take(rows).cells() for field in table.fields[:100])
    return [[cell.strip() for cell in row] for row in zip(*columns)]


# Sums and means


def _adds_up(value: int, total: int, parts: int) -> bool:
    """Whether a value is the total of so many parts, as far as their rounding allows."""
    return value != 0 and abs(value - total) <= min(parts // 2, abs(value) // 2000)


class _Tally:
    """Of one column, so far."""

    def __init__(self, start: Column) -> None:
        self.top = [start[row] for row in range(min(len(start), _BY_CHANCE))]
        self.first, self.total, self.nonzero = start[0], Fraction(0), 0

    def add(self, column: Column) -> None:
        self.step, values = Fraction(1, column.denominator), column.integers  # Its last digit.
        self.last = column[len(column) - 1]
        self.total += sum(values) * self.step
        self.nonzero += len(values) - values.count(0)

    def is_sum(self, value: Fraction) -> bool:
        """Whether a value is the sum of all the others."""
        others = self.total - value
        # Where values double from 1, the last is one more than the sum of the others.
        is_doubling = value != others and abs(value - others) in (abs(self.first), abs(self.last))
        is_near = _adds_up(round(value / self.step), round(others / self.step), self.nonzero)
        return self.nonzero > 3 and is_near and not is_doubling


def _counted_twice(values: Sequence[int], has_labels: bool) -> list[int]:
    """The rows that hold subtotals of all the others, with any grand total at either end.

    >>> _counted_twice([1, 5, 6, 2, 4, 1, 7, 13], has_labels=False)
    [2, 6, 7]
    """
    size, total = len(values), sum(values)
    # Values of both signs often add up by chance. A single total is the `_Tally`'s to find.
    if min(values) < 0 or _adds_up(2 * max(values), total, 2 * size):
        return []
    grand = [k for k in (0, size - 1) if _adds_up(3 * values[k], total, 2 * size)][:1]
    rest = without(grand, size)
    for order in (rest, rest[::-1]):
        ordered = picked(values, order)
        if places := _ends_of_groups(ordered) or (has_labels and _block_of_sums(ordered)):
            return sorted([*grand, *(order[place] for place in places)])
    return []


def _repeat_the_rest(rows: list[int], values: Sequence[int]) -> bool:
    """Whether these rows add up to all the others, or with a grand total to twice that."""
    own = sum(values[row] for row in rows)
    return any(_adds_up(own, times * (sum(values) - own), times * len(values)) for times in (1, 2))


def _ends_of_groups(values: Sequence[int]) -> list[int]:
    """Where each group ends with its sum, if all the values fall into such groups."""
    ends, total, size, largest = [], 0, 0, max(values)
    for place, value in enumerate(values):
        if _adds_up(value, total, size):
            ends.append(place)
            total = size = 0
        elif total > 2 * largest:
            return []
        else:
            total, size = total + value, size + 1
    return ends if not size and 1 < len(ends) <= len(values) / 3 else []


def _block_of_sums(values: Sequence[int]) -> range:
    """The first few, if together they are as much as all the rest, as regions are before states."""
    total = sum(values)
    # The top third of a steady rise would be half of it.
    for size, head in enumerate(accumulate(values[: len(values) // 4]), 1):
        if size > 1 and _adds_up(head, total - head, len(values)):
            return range(size)
    return range(0)


def _summary_at(at: int, columns: list[Numeric], stands_out: bool, is_blank: bool) -> str:
    """What a row has of those above it in two columns or more: "sums", "means" or "".

    Data may be so by chance. So the row must stand out by its label, or have the other of the two
    below it, or be so in every column, and as a mean have a blank label or more decimals than the
    data. Sums in the last row are left to the `_Tally`.
    """
    sums, means, filled, is_finer = Counter[int](), Counter[int](), 0, False
    for column, gaps, _ in columns:
        above, one = column.integers[:at], column.denominator
        total, count, step = sum(above), len(above) - sum(row < at for row in gaps), gcd(*above)
        for k, value in enumerate(column.integers[at : at + 2]):
            is_doubling = value != total and value - total == above[0]
            sums[k] += _adds_up(value, total, count) and not is_doubling
            is_near = 2 * abs(value * count - total) <= _last_digit(gcd(value, step), one) * count
            means[k] += bool(value and count) and is_near
        filled += at not in gaps
        is_finer |= _last_digit(column.integers[at], one) < _last_digit(step, one)
    if sums[0] > 1 and 1 in sums and (stands_out or means[1] > 1 or sums[0] == filled):
        return "sums"
    is_sure = stands_out or sums[1] > 1 or ((is_finer or is_blank) and means[0] == filled)
    return "means" if means[0] > 1 and is_sure else ""


def _last_digit(value: int, one: int) -> int:
    """The place of a value's last decimal that is not 0, among integers of which `one` is 1."""
    unit = 1
    while unit < one and not value % (10 * unit):
        unit *= 10
    return unit


# Headings


def _heading_in(rows: list[list[str]]) -> str:
    """What the first row holds if it is unlike the others, and like a heading; or else ""."""
    first, *others = rows
    is_labelled = bool(others) and all(is_word(row[0]) for row in others)
    if _numbers_the_columns(first, others, is_labelled):
        return "the numbers of the columns"
    years = {k: _year_in(cell) for k, cell in enumerate(first) if cell and (k or not is_word(cell))}
    if not others or not years or not all(years.values()):
        return ""
    if any(all(_year_in(row[k]) for k in years) for row in others):
        return ""
    span = max(years.values()) - min(years.values())
    is_unlike = any(all(_digits_in(row[k]) != 4 for row in others) for k in years)
    are_close = len(years) > 1 and span <= 10 and is_unlike
    return "years" if (is_labelled and not first[0]) or are_close else ""


def _digits_in(cell: str) -> int:
    """Those before the decimal point."""
    return len(cell.partition(".")[0])


def _numbers_the_columns(first: list[str], others: list[list[str]], is_labelled: bool) -> bool:
    """As in (1), (2), (3), which Excel stores as −1, −2, −3; or in A, 1, 2 over longer labels."""
    counting = [str(k + 1) for k in range(len(first))]
    if len(first) < 2 or first == [f"({k})" for k in counting]:
        return len(first) > 1
    is_lettered = len(first[0]) == 1 and all(len(row[0]) > 1 for row in others)
    if is_lettered and len(first) > 2 and first[1:] == counting[:-1]:
        return is_labelled
    return is_labelled and first in (counting, [f"-{k}" for k in counting])


def _year_in(cell: str) -> int:
    """That of 2020, (2020), 2020年 or 2020-21; or else 0."""
    found = re.fullmatch(r"\(?(\d{4})(年度?|[-–/]\d\d(\d\d)?)?\)?", cell)
    return int(found[1]) if found and is_year(found[1]) else 0
