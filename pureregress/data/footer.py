"""Rows at the ends of a table that are not data: totals, averages and footnotes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ..display.text import folded
from ..errors import CellError, RegressionError
from .cells import is_number
from .convention import NUMBER
from .fields import Field
from .layout import is_value, is_word

LOOK_BACK = 12

TOTAL, AVERAGE, OTHER = "total", "average", "other"
_LABELS = {
    TOTAL: r"(sub|grand )?tota+l(s|e|es|i|t)?|totaux|sums?|summ[ae]|som+[ae]?|suma|^all$|overall"
    r"|gesamt\w*|insgesamt|ergebnis|ogółem|razem|celkem|spolu|összesen|yhteensä|toplam|ukupno|i alt"
    r"|jumlah|tổng|итого|всего|сумма|разом|всього|σύνολο|σ|∑|合 ?計|総 ?計|総 ?数|小 ?計|計|合计"
    r"|总计|總計|합계|총계|รวม|कुल|योग|المجموع|الإجمالي|סה.כ",
    AVERAGE: r"average|avg|mean|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平 ?均|평균",
    OTHER: r"^(median|min(imum)?|max(imum)?|count|sd|st(d|andard)?\.? ?(dev\w*)?)\W*$",
}
_SUMMARY = "sums up the other rows, and was left out"
_FOOTNOTE = "is a footnote, and was left out"
_DOUBT = "looks like a totals row, but does not hold the column sums or means, so it was kept"

Row = list[str]


class Footer:
    """Finds those rows. A stream shows it each part, so that it knows the column sums."""

    def __init__(self) -> None:
        self.rows_passed = 0
        self.sums: dict[int, tuple[Fraction, int] | None] = {}
        self.first: list[Field] = []  # The table's first row, if it is labelled as a total.

    def pass_by(self, fields: Sequence[Field]) -> None:
        self._note_first_row(fields)
        self.rows_passed += len(fields[0])
        self.sums = {k: self._sum(k, field) for k, field in enumerate(fields)}

    def _note_first_row(self, fields: Sequence[Field]) -> None:
        if (
            not self.rows_passed
            and len(fields[0]) > 2
            and _kind(_rows(fields, range(1))[0]) == TOTAL
        ):
            self.first = [field.take(range(1)) for field in fields]

    def _sum(self, k: int, field: Field) -> tuple[Fraction, int] | None:
        """A column's sum and count so far, if it holds numbers."""
        before = self.sums.get(k, (Fraction(0), 0))
        with suppress(CellError):
            if before and field.kind() == NUMBER:
                column, missing, _ = field.numbers()
                return before[0] + column.total(), before[1] + len(column) - len(missing)
        return None

    def find(self, fields: Sequence[Field]) -> tuple[range, dict[int, str]]:
        """The rows that are data, and what there is to say of some rows."""
        self._note_first_row(fields)
        end = len(fields[0])
        last = range(max(0, end - LOOK_BACK), end)
        rows, remarks = dict(zip(last, _rows(fields, last))), {}
        while end - 1 > last.start and _is_footnote(
            rows[end - 1], [rows[k] for k in last if k < end]
        ):
            end -= 1
            remarks[end] = _FOOTNOTE

        # Below a totals row there may be more statistics and notes, but no full row of data.
        full, top = max(map(_count_numbers, rows.values()), default=0), end - 1
        while top > last.start and (_kind(rows[top]) or _count_numbers(rows[top]) < full):
            top -= 1
        for at in range(max(top, last.start + 1), end):
            if self._sums_up(fields, at, rows[at], [rows[k] for k in last if k < at]):
                remarks |= {
                    k: _SUMMARY if k == at or _kind(rows[k]) else _FOOTNOTE for k in range(at, end)
                }
                end = at
                break
        if (
            end
            and _kind(rows[end - 1])
            and _new_words(rows[end - 1], [rows[k] for k in last if k < end - 1])
        ):
            remarks[end - 1] = _DOUBT
        if not self._starts_with_totals(fields, end):
            return range(end), remarks
        return range(1, end), {**remarks, 0: _SUMMARY}

    def _starts_with_totals(self, fields: Sequence[Field], end: int) -> bool:
        """Statistics offices put the totals first. They are then half of each column's sum."""
        for k, cell in enumerate(self.first):
            value, found = _number(cell), self._sum(k, fields[k].take(range(end)))
            if value and found and found[1] > 2 and abs(found[0] - 2 * value) <= abs(value) / 100:
                if self.rows_passed:
                    raise RegressionError(
                        "The first row holds the totals, which a stream learns too late. "
                        "Remove that row, or leave out --stream."
                    )
                return True
        return False

    def _sums_up(self, fields: Sequence[Field], at: int, row: Row, above: list[Row]) -> bool:
        numbers = [k for k, cell in enumerate(row) if is_number(cell)]
        words, kind = _new_words(row, above), _kind(row)
        is_unlabelled = not row[0] and all(other[0] for other in above)
        if not numbers or not (words or is_unlabelled):
            return False

        def holds(k: int, tolerance: float) -> bool:
            value = _number(fields[k].take(range(at, at + 1)))
            if value is None or (not kind and _is_outweighed(value, fields[k], at, len(above))):
                return False
            total, count = self._sum(k, fields[k].take(range(at))) or (Fraction(0), 0)
            expected = total / count if kind == AVERAGE and count else total
            slack = max(abs(expected) * Fraction(tolerance), _half_unit(row[k]) * bool(kind))
            return count > (kind == AVERAGE) and abs(value - expected) <= slack

        if kind == TOTAL:  # Cells may be rounded, and some may hold an average instead.
            return any(holds(k, 0.01) for k in numbers)
        if kind == AVERAGE:
            return self.rows_passed + at > 2 and all(holds(k, 0.01) for k in numbers)
        # An unknown word may be one more name, so the sums must be beyond coincidence.
        is_out_of_place = any(is_value(above[-1][k]) for k in words)
        if not is_out_of_place and any(_is_serial(row[k]) for k in words):
            return False
        count = sum(holds(k, 1e-9) for k in numbers if row[k] != above[-1][k])
        if count == len(numbers) and (is_out_of_place or self.rows_passed + at >= 8):
            return True
        return count > 1 and self.rows_passed + at >= 3


def _rows(fields: Sequence[Field], rows: range) -> list[Row]:
    columns = [field.take(rows).cells() for field in fields]
    return [[cell.strip() for cell in row] for row in zip(*columns)]


def _number(cell: Field) -> Fraction | None:
    with suppress(CellError):
        if is_number(cell.cells()[0].strip()):
            return cell.numbers().column[0]
    return None


def _is_outweighed(value: Fraction, field: Field, at: int, count: int) -> bool:
    """A quick no, which spares reading a whole column: the last few rows alone add up to more."""
    with suppress(CellError):
        recent = field.take(range(at - count, at)).numbers().column
        return min(recent.integers) >= 0 and recent.total() > value * Fraction(101, 100) >= 0
    return True


def _half_unit(cell: str) -> Fraction:
    """How far a number may be from the value that it was rounded from."""
    decimals = re.search(r"[.,](\d+)\D*$", cell)
    return Fraction(1, 2 * 10 ** len(decimals[1] if decimals else ""))


def _count_numbers(row: Row) -> int:
    return sum(map(is_number, row))


def _new_words(row: Row, above: list[Row]) -> list[int]:
    """The cells with a word that is not one of the column's levels."""
    return [k for k, cell in enumerate(row) if is_word(cell) and all(cell != r[k] for r in above)]


def _kind(row: Row) -> str | None:
    """Which statistic a row's label names, if any."""
    words = [folded(cell) for cell in row if len(cell) < 60 and is_word(cell)]
    found = (
        kind
        for kind, label in _LABELS.items()
        for word in words
        if re.search(rf"(?<!\S)({label})(?![^ :(])", word)
    )
    return next(found, None)


def _is_serial(label: str) -> bool:
    """Whether a label is of the kind that rows are numbered with: "D", "run 4"."""
    return (len(label) == 1 and label.isascii()) or label[-1].isdigit()


def _is_footnote(row: Row, rows: list[Row]) -> bool:
    """Words in the first cell alone, below a column of values or in the form of a sentence."""
    if len(row) == 1 or any(row[1:]) or not is_word(row[0]):
        return False
    firsts = [other[0] for other in rows if any(other[1:])]
    is_prose = ":" in folded(row[0]) or row[0].count(" ") > 3 or row[0].startswith(tuple("*`©_"))
    return bool(firsts) and (is_prose or (any(map(is_value, firsts)) and not row[0][-1].isdigit()))
