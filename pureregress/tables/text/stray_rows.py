"""Rows that have numbers but are not data: sums, means, and a second heading.

Arithmetic alone drops no row. It refuses the row, or only warns where chance could explain it.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import gcd

from ...document.wording import option
from ...engine.exact import picked, without
from ...errors import CellError, RegressionError
from ..dataset import Dataset, name_rows
from ..fields import NUMBER, TEXT, Numeric
from .cells import is_figure, is_number, is_word
from .header import second_heading
from .line_report import DOUBT, SUMMARY, LineReport
from .records import Record
from .row_filter import NAMED_TOTAL, label_of

_BY_CHANCE = 5  # Fewer rows than this may well add up to another.
_SMALL = 10_000  # Cells. In a larger table, only columns whose ends stand out are added up.
_LONGEST_FOOT = 12  # rows


class StrayRows:
    """Looks at the parts of one table in turn."""

    def __init__(self, report: LineReport) -> None:
        self.report, self.options = report, report.options
        self._tallies: dict[str, _Tally] = {}
        self._top: list[Record] = []
        self._size = 0

    def checked(self, part: Dataset, is_last: bool) -> Dataset:
        """The part, unless a row of it has to be refused. Only a labelled summary is cut off."""
        self._top = self._top or _rows(part, range(len(part))[:6])
        self._add(part, list(self._tallies) if self._size else self._worth_adding(part, is_last))
        self._size += len(part)
        if not is_last:  # Only then are the lines known that the advice names.
            return part
        if heading := second_heading([row.cells for row in self._top]):
            self._refuse(self._top[:1], f"this row holds only {heading}, as a heading does")
        if self._size == len(part) and self._has_subtotals(part):
            return part
        firsts = [t for t in self._tallies.values() if t.opens_with_sum()]
        if len(firsts) > 1:
            what = "this row holds the sums of all the other rows"
            self._refuse(self._top[:1], what, self._is_beyond_chance(firsts))
        length = self._length_of_foot(_rows(part, range(len(part))[-_LONGEST_FOOT - 1 :]))
        return part.take(range(len(part) - length)) if length else part

    def _worth_adding(self, part: Dataset, is_whole: bool) -> list[str]:
        """Of a long table, the columns that a stream reads anyway, or whose end stands out."""
        wanted, names = list(self.options.columns) or part.names[:2], []
        ends = [row.cells for row in [*self._top, *_rows(part, range(len(part))[-6:])]]
        for name, cells in zip(part.names, zip(*ends)):
            digits = [len(cell.partition(".")[0]) for cell in cells]
            stands_out = max(digits[0], *digits[-2:]) > max(digits[1:-2], default=0)
            is_cheap = len(part) * len(part.names) < _SMALL or (not is_whole and name in wanted)
            stands_out |= is_whole and bool(self.report.lines[DOUBT])
            if (is_cheap or stands_out) and (is_number(cells[0]) or is_number(cells[-1])):
                names.append(name)
        return names

    def _add(self, part: Dataset, names: list[str]) -> None:
        for name in names:
            tally = self._tallies.pop(name, None)
            with suppress(CellError):
                if name in part.names and (field := part.field(name)).kind() == NUMBER:
                    self._tallies[name] = _Tally(field.numbers(), tally)

    def _has_subtotals(self, part: Dataset) -> bool:
        """Two columns must agree on the rows. Among too few others, they get only a warning."""
        tallies = [tally for tally in self._tallies.values() if tally.varies]
        for tally in tallies if tallies[1:] else ():
            rows = _counted_twice(tally.column.integers, has_labels=part.fields[0].kind() == TEXT)
            agreeing = [t for t in tallies if rows and _repeat_the_rest(rows, t.column.integers)]
            if len(agreeing) > 1:
                is_sure = max(t.nonzero for t in agreeing) > 3 * len(rows)
                is_sure &= self._is_beyond_chance(agreeing, is_at_an_end=False)
                self._refuse(_rows(part, rows), "these rows hold the sums of others", is_sure)
                return True
        return False

    def _length_of_foot(self, end: list[Record]) -> int:
        """Statistics under a table open with its sums or its means, whatever the rest are called.

        This is how many of the last rows to cut off, where a label such as "Mean" bears that out.
        """
        doubts = self.report.lines[DOUBT]
        for back in range(min(len(end) - 1, self._size // 2), 0, -1):
            above, *foot = end[-back - 1 :]
            if any(is_figure(row.cells[0]) for row in foot[2:]):
                continue
            what, is_sure = self._summary_in(foot, above.cells[0])
            if foot[0].line in doubts and not self.options.lines:
                if is_sure or self._is_named_total(foot):
                    for row in foot:
                        self.report.leave_out(row.line, SUMMARY)
                    return back
            elif what and (is_sure or back == 1):
                subject = "these rows begin with" if foot[1:] else "this row holds"
                self._refuse(foot, f"{subject} the {what} of all the rows above", is_sure)
                break
            # What follows the table's only total may be more of its kind.
            totals = self.report.lines[SUMMARY]
            if totals and above.line < min(totals) <= max(totals) < foot[0].line:
                doubts.update((row.line, row.label) for row in foot if 3 * back < self._size)
        return 0

    def _is_named_total(self, foot: list[Record]) -> bool:
        """As "Total U.S." is, if some column bears it out. "Total hardness" is refused instead."""
        kinds = [label_of(row.label) for row in foot]
        is_among_data = min(self.report.lines[DOUBT]) < foot[0].line or not all(kinds)
        if kinds[0] != NAMED_TOTAL or is_among_data:
            return False
        if any(tally.is_near_sum(len(foot)) for tally in self._tallies.values()):
            return True
        self._refuse(foot, "the label is that of a total, but the numbers are not")
        return False

    def _summary_in(self, foot: list[Record], label_above: str) -> tuple[str, bool]:
        """Whether the first row holds the "sums" or the "means" of those above; and how surely."""
        back, label = len(foot), foot[0].cells[0]
        filled = [t for t in self._tallies.values() if len(t.column) - back not in t.missing]
        sums, means = ([t for t in filled if has(t, back)] for has in (_Tally.sums, _Tally.means))
        has_labels = is_word(label_above)
        stands_out = foot[0].line in self.report.lines[DOUBT] or is_word(label) != has_labels
        if len(sums) > 1:
            return "sums", stands_out or self._is_beyond_chance(sums, is_at_an_end=back == 1)
        if sums and has_labels and self._size > 8 and back == 1:  # One column is all there may be.
            return "sums", not label
        if len(means) < 2:
            return "", False
        is_finer = len(means) == len(filled) and any(t.is_finer(back) for t in means)
        has_sums_below = back > 1 and sum(t.sums(back - 1, beyond=1) for t in filled) > 1
        return ("means", True) if stands_out or is_finer or has_sums_below else ("", False)

    def _is_beyond_chance(self, agreeing: list[_Tally], is_at_an_end: bool = True) -> bool:
        """It is not so with small counts, or in columns in proportion, as a dose and its volume."""
        shapes = {tuple(value / (t.total or 1) for value in t.top) for t in agreeing}
        least = 20 if is_at_an_end else 500  # Among many rows, some are likelier to add up.
        is_large = any(abs(t.total) >= least * t.last_digit(t.column.integers) for t in agreeing)
        are_distinct = len(shapes) > 1 or len(agreeing) == len(self._tallies)
        return self._size > _BY_CHANCE and is_large and are_distinct

    def _refuse(self, rows: list[Record], what: str, is_sure: bool = True) -> None:
        """In doubt, or where the user has named the lines, a warning will do."""
        lines, doubts = [row.line for row in rows], self.report.lines[DOUBT]
        if rows[0].label in self.options.keep:
            return
        if not is_sure or self.options.lines:
            doubts.update(dict.fromkeys(lines, rows[0].label))
            return
        advice = self.report.lines_advice(lines, self.report.last_line + 1)
        them = "them" if lines[1:] else "it"
        way_out = f"pass {advice}" if advice else f"delete {them}"
        labels = dict.fromkeys([rows[0].label, *filter(None, map(doubts.get, lines))])
        keep = " ".join(option("--keep", label) for label in labels)
        raise RegressionError(
            f"{self.report.name}, {name_rows(lines, True)}: {what}. To leave {them} out, "
            f"{way_out}. If it is data, {keep} keeps it."
        )


def _rows(table: Dataset, rows: Sequence[int]) -> list[Record]:
    columns = (field.take(rows).cells() for field in table.fields[:100])
    lines = map(table.origin.number, rows)
    return [Record(line, list(cells)).stripped() for line, cells in zip(lines, zip(*columns))]


class _Tally:
    """One column: its latest part, and the total of all its parts. Rows count back from its end."""

    def __init__(self, part: Numeric, earlier: _Tally | None) -> None:
        self.column, self.missing, _ = part
        values = self.column.integers
        self.top = [self.column[row] for row in range(len(values))[:_BY_CHANCE]]
        self.total = Fraction(sum(values), self.column.denominator)
        self.count, self.nonzero = len(values) - len(self.missing), len(values) - values.count(0)
        self.varies = len(set(values[-100:])) > 3  # A constant is always its own mean.
        if earlier:
            self.top, self.total = earlier.top, earlier.total + self.total
            self.count, self.nonzero = earlier.count + self.count, earlier.nonzero + self.nonzero

    def _above(self, back: int) -> Fraction:
        return self.total - Fraction(sum(self.column.integers[-back:]), self.column.denominator)

    def _is_sum(self, value: Fraction, others: Fraction, neighbour: Fraction) -> bool:
        gap = abs(value - others)
        is_near = gap <= min(Fraction(self.nonzero // 2, self.column.denominator), abs(value) / 100)
        # Where values double from 1, the last is one more than the sum of the others.
        return bool(value) and self.nonzero > 3 and is_near and not (gap and value == 2 * neighbour)

    def opens_with_sum(self) -> bool:
        first, *below = self.top
        return bool(below) and self._is_sum(first, self.total - first, below[0])

    def sums(self, back: int, beyond: int = 0) -> bool:
        """Whether a row is the sum of those above it, but for the nearest so many."""
        return self._is_sum(self.column[-back], self._above(back + beyond), self.column[-back - 1])

    def is_near_sum(self, back: int) -> bool:
        return 200 * abs(self.column[-back] - self._above(back)) < abs(self.column[-back])

    def means(self, back: int) -> bool:
        """Whether a row is the mean of those above it, to the decimals that they have."""
        count = self.count - back + sum(row >= len(self.column) - back for row in self.missing)
        value, step = self.column[-back], self.last_digit(self._down_to(back))
        is_near = 2 * abs(value * count - self._above(back)) <= step * count
        return bool(self.varies and value and count and is_near)

    def is_finer(self, back: int) -> bool:
        """Whether a row has more decimals than those above it."""
        *above, own = self._down_to(back)
        return self.last_digit([own]) < self.last_digit(above)

    def _down_to(self, back: int) -> Sequence[int]:
        return self.column.integers[-100 : 1 - back or None]

    def last_digit(self, integers: Sequence[int]) -> Fraction:
        """The place of the last decimal that any of these values has."""
        shared, one, unit = gcd(*integers), self.column.denominator, 1
        while unit < one and not shared % (10 * unit):
            unit *= 10
        return Fraction(unit, one)


# Subtotals


def _adds_up(value: int, total: int, parts: int) -> bool:
    """Whether a value is the total of so many parts, as far as their rounding allows."""
    return value != 0 and abs(value - total) <= min(parts // 2, abs(value) // 2000)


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
