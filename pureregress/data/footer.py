"""Rows at the foot of a table that are not data: totals, averages and footnotes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ..errors import CellError
from .cells import is_number
from .convention import NUMBER
from .fields import Field
from .layout import is_value, is_word

LOOK_BACK = 12

_TOTAL = (
    r"(?i)(.* )?((sub|grand )?tota+l(s|e|es|i|t)?|totaux|sums?|summ[ae]|som+[ae]?|suma|all|overall"
    r"|gesamt\w*|insgesamt|ergebnis|ogółem|razem|celkem|spolu|összesen|yhteensä|toplam|ukupno"
    r"|jumlah|tổng|итого|всего|сумма|разом|всього|σύνολο|σ|∑|合計|総計|総数|小計|計|合计|总计|總計"
    r"|합계|총계|รวม|कुल|योग|المجموع|الإجمالي|סה.כ)([ :(].*)?"
)
_AVERAGE = (
    r"(?i)(average|avg|mean|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均|평균)\W*"
)
_OTHER = r"(?i)(median|min(imum)?|max(imum)?|count|n|sd|st(d|andard)?\.? ?(dev\w*)?)\W*"


class Footer:
    """Finds the closing rows. A stream shows it each part, so that it knows the column sums."""

    def __init__(self) -> None:
        self.rows_passed = 0
        self.sums: dict[int, tuple[Fraction, int] | None] = {}

    def pass_by(self, fields: Sequence[Field]) -> None:
        self.rows_passed += len(fields[0])
        self.sums = {k: self._sum(k, field) for k, field in enumerate(fields)}

    def _sum(self, k: int, field: Field) -> tuple[Fraction, int] | None:
        """A column's sum and count so far, if it holds numbers."""
        before = self.sums.get(k, (Fraction(0), 0))
        with suppress(CellError):
            if before and field.kind() == NUMBER:
                column, missing, _ = field.numbers()
                return before[0] + column.total(), before[1] + len(column) - len(missing)
        return None

    def find(self, fields: Sequence[Field]) -> tuple[int, list[tuple[int, str]]]:
        """How many rows are data, and remarks on some of the last rows."""
        size = len(fields[0])
        start = max(0, size - LOOK_BACK)
        columns = [field.take(range(start, size)).cells() for field in fields]
        rows = [[cell.strip() for cell in row] for row in zip(*columns)]
        remarks = []
        while len(rows) > 1 and _is_footnote(rows[-1], rows[:-1]):
            rows.pop()
            remarks.append((start + len(rows), "is a footnote, and was left out"))
        end = start + len(rows)
        if len(rows) < 2:
            return end, remarks

        top = len(rows) - 1
        while top > 1 and all(_label(row, _TOTAL, _AVERAGE, _OTHER) for row in rows[top - 1 :]):
            top -= 1
        for k in range(top, len(rows)):
            if self._sums_up(fields, start + k, rows[k], rows[:k]):
                verdict = "sums up the rows above it, and was left out"
                return start + k, remarks + [(row, verdict) for row in range(start + k, end)]
        label = _label(rows[-1], _TOTAL)
        if label and not any(label in row for row in rows[:-1]):
            doubt = "looks like a totals row, but does not hold the column sums, so it was kept"
            remarks.append((end - 1, doubt))
        return end, remarks

    def _sums_up(
        self, fields: Sequence[Field], at: int, row: list[str], above: list[list[str]]
    ) -> bool:
        labels = [(k, cell) for k, cell in enumerate(row) if is_word(cell)]
        numbers = [k for k, cell in enumerate(row) if is_number(cell)]
        new = [(k, cell) for k, cell in labels if all(other[k] != cell for other in above)]
        if not new or not numbers:
            return False

        def holds(k: int, tolerance: float, is_mean: bool = False) -> bool:
            found = self._sum(k, fields[k].take(range(at)))
            with suppress(CellError):
                if found and found[1]:
                    value = fields[k].take(range(at, at + 1)).numbers().column[0]
                    expected = found[0] / found[1] if is_mean else found[0]
                    return abs(value - expected) <= abs(expected) * Fraction(tolerance)
            return False

        words = [cell for _, cell in new]
        if _label(words, _TOTAL):  # Cells may be rounded, and some may hold an average instead.
            return any(holds(k, 0.01) for k in numbers)
        if _label(words, _AVERAGE):
            return self.rows_passed + at > 2 and all(holds(k, 0.01, True) for k in numbers)
        # An unknown word may be one more name, so the sums must be beyond coincidence.
        is_out_of_place = any(is_value(above[-1][k]) for k, _ in new)
        is_name = any(_is_serial(cell) for cell in words)
        is_telling = self.rows_passed + at >= (3 if len(numbers) > 1 else 8) and not is_name
        is_idle = all(row[k] == above[-1][k] for k in numbers)
        return (is_out_of_place or (is_telling and not is_idle)) and all(
            holds(k, 1e-9) for k in numbers
        )


def _is_serial(label: str) -> bool:
    """Whether a label is of the kind that rows are numbered with: "D", "run 4"."""
    return (len(label) == 1 and label.isascii()) or label[-1].isdigit()


def _label(row: list[str], *patterns: str) -> str:
    words = filter(is_word, row)
    return next((w for w in words if any(re.fullmatch(p, w[:80]) for p in patterns)), "")


def _is_footnote(row: list[str], above: list[list[str]]) -> bool:
    """Words in the first cell alone, below a column of values or in the form of a sentence."""
    if len(row) == 1 or any(row[1:]) or not is_word(row[0]):
        return False
    firsts = [other[0] for other in above if any(other[1:])]
    is_prose = ":" in row[0] or row[0].count(" ") > 3 or row[0].startswith(("*", "```"))
    return bool(firsts) and (is_prose or (is_value(firsts[-1]) and not row[0][-1].isdigit()))
