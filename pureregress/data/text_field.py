"""A column of cells from a file, which is read as numbers or dates a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, chain, compress, count
from math import nan
from typing import Any

from ..arithmetic.column import Column, concatenate
from ..display.progress import tracked
from ..errors import CellError
from .cells import check_signs, is_number, read_numbers, read_plain
from .convention import (
    DATE,
    NUMBER,
    OPEN,
    TEXT,
    Convention,
    Packed,
    kind_of_cell,
    pack,
    refuse_open_mark,
    unpack,
)
from .fields import Field, Labels, Numeric, labels_of, levels_of
from .options import Options


class TextField(Field):
    """Cells of a file."""

    def __init__(self, batches: list[Packed], sizes: list[int], convention: Convention) -> None:
        self.batches, self.sizes, self.convention = batches, sizes, convention
        self._values: list[Any] | None = None

    @classmethod
    def of(cls, cells: Sequence[str], options: Options) -> TextField:
        field = cls([pack(cells)], [len(cells)], Convention(options))
        field.convention.evidence = field.batches
        return field

    def __len__(self) -> int:
        return sum(self.sizes)

    def cells(self) -> list[str]:
        return list(chain.from_iterable(map(unpack, self.batches)))

    def as_list(self) -> list[Any]:
        """Floats with nan for a gap; or dates or strings, with None."""
        if self._values is None:
            is_text = self.kind() == TEXT
            self._values = list(self.labels().labels) if is_text else _plain(self.numbers())
            for row in (self.labels() if is_text else self.numbers()).missing:
                self._values[row] = nan if self.kind() == NUMBER else None
        return list(self._values)

    def take(self, rows: Sequence[int]) -> TextField:
        if not (isinstance(rows, range) and rows.step == 1):
            cells = self.cells()
            return TextField([pack([cells[row] for row in rows])], [len(rows)], self.convention)
        batches, sizes = [], []
        for batch, size, start in self._numbered():
            low, high = max(rows.start - start, 0), min(rows.stop - start, size)
            if low < high:
                batches.append(batch if high - low == size else pack(unpack(batch)[low:high]))
                sizes.append(high - low)
        return TextField(batches, sizes, self.convention)

    def _numbered(self) -> list[tuple[Packed, int, int]]:
        return list(zip(self.batches, self.sizes, accumulate(self.sizes, initial=0)))

    def kind(self) -> str:
        convention = self.convention
        if convention.kind is None:
            first = next(convention.filled_cells(), None)
            if first is None:  # Nothing to go by, in this part of the file.
                return NUMBER
            convention.kind = DATE if convention.shows_months() else kind_of_cell(first)
            if convention.kind == TEXT or not self._reads_cleanly():
                convention.kind = convention.kind_by_vote()
        return convention.kind

    def _reads_cleanly(self) -> bool:
        with suppress(CellError):
            if self.batches is self.convention.evidence:
                self._numbers = self._read_numbers()
                return True
        return False

    def labels(self) -> Labels:
        labels, missing, doubts = labels_of(self.cells(), self.convention.text_gaps)
        asked_for = self.convention.options.missing
        return Labels(labels, missing, [word for word in doubts if word not in asked_for])

    def factor(self) -> Labels:
        convention = self.convention
        if convention.has_numbers_as_levels is None:
            sizes = [len(unpack(batch)) for batch in convention.evidence]
            whole = (
                self
                if self.batches is convention.evidence
                else TextField(list(convention.evidence), sizes, convention)
            )
            convention.has_numbers_as_levels = whole.has_only_numbers()
        return levels_of(self.numbers()) if convention.has_numbers_as_levels else self.labels()

    def _read_numbers(self) -> Numeric:
        kind = DATE if self.kind() == DATE else NUMBER
        if self._numbers is not None:  # Settling the kind has read them.
            return self._numbers
        missing: list[int] = []
        column = concatenate(self._read_batches(kind, missing))
        return Numeric(column, missing, kind)

    def _read_batches(self, kind: str, missing: list[int]) -> Iterator[Column]:
        convention = self.convention
        mark = convention.decimal_mark() if kind == NUMBER else OPEN
        if kind == DATE:
            convention.dates.settle_order(convention.filled_cells())
        codes = self._missing_codes(mark)
        for batch, _, start in tracked(self._numbered(), "Reading numbers"):
            part = read_plain(batch, mark) if isinstance(batch, str) and mark != OPEN else None
            gaps: list[int] = []
            if part is None:
                try:
                    part, gaps = self._read_carefully(unpack(batch), kind, mark)
                except CellError as error:
                    raise CellError(start + error.index, error.shown, error.problem) from None
            if codes:
                part, gaps = _without_codes(part, gaps, codes)
            missing += [start + index for index in gaps]
            yield part

    def _read_carefully(self, raw: list[str], kind: str, mark: str) -> tuple[Column, list[int]]:
        cells = list(map(str.strip, raw))
        gaps = list(compress(count(), map(self.convention.gaps.__contains__, cells)))
        if len(gaps) == len(cells):
            return Column([0] * len(cells)), gaps
        for index in gaps:
            cells[index] = "1970-01-01" if kind == DATE else "0"
        if kind == DATE:
            return self.convention.dates.read(cells), gaps
        if mark == OPEN:
            refuse_open_mark(cells)
        column = read_numbers(cells, "," if mark == "," else ".")
        check_signs(cells, self.convention.signs)
        return column, gaps

    def _missing_codes(self, mark: str) -> list[Fraction]:
        """The numbers among --missing: -999 stands for -999.0 too."""
        codes = []
        for word in filter(is_number, self.convention.options.missing):
            for either in (mark, ".") if mark == "," else ".":
                with suppress(CellError):
                    codes.append(read_numbers([word], either)[0])
                    break
        return codes


def _plain(numbers: Numeric) -> list[Any]:
    column = numbers.column
    if numbers.kind == DATE:
        from .dates import moment

        moments = [moment(column[row]) for row in range(len(column))]
        return [time.date() for time in moments] if column.is_whole() else [*moments]
    floats = column.floats()
    is_long = column.denominator == 1 and max(map(abs, floats), default=0) >= 2**53
    if is_long and any(Decimal(repr(f)) != whole for f, whole in zip(floats, column.integers)):
        return list(column.integers)  # Floats would lose their last digits.
    return floats


def _without_codes(
    part: Column, gaps: list[int], codes: list[Fraction]
) -> tuple[Column, list[int]]:
    scaled = {code * part.denominator for code in codes}
    coded = compress(count(), map(scaled.__contains__, part.integers))
    values = [0 if value in scaled else value for value in part.integers]
    return Column(values, part.denominator), sorted({*gaps, *coded})
