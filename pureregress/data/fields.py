"""One column of a table: kept as it came, and read as numbers, dates or labels when it is used."""

from __future__ import annotations

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, chain, compress, count
from math import nan
from typing import Any, NamedTuple

from ..arithmetic.column import Column, concatenate
from ..arithmetic.conversion import NOT_A_NUMBER, is_missing, to_column
from ..display.numbers import significant
from ..display.progress import tracked
from ..errors import CellError
from .cells import check_signs, is_number, read_numbers, read_plain
from .convention import (
    DATE,
    NUMBER,
    TEXT,
    Convention,
    Packed,
    kind_of_cell,
    pack,
    refuse_open_mark,
    unpack,
)  # fmt: skip
from .options import Options


class Numeric(NamedTuple):
    """Numbers, or dates as numbers. A missing value is held as 0."""

    column: Column
    missing: Sequence[int]
    kind: str = NUMBER


class Labels(NamedTuple):
    """Categories. `doubts` are the words, such as NA, that were taken to mean missing."""

    labels: Sequence[str]
    missing: Sequence[int]
    doubts: Sequence[str] = ()


class Field(ABC):
    """A column's values. Nothing changes them once the field is made."""

    _numbers: Numeric | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Sequence[int]) -> Field:
        """The given rows."""

    @abstractmethod
    def cells(self) -> list[str]:
        """The values as they are shown and written."""

    @abstractmethod
    def as_list(self) -> list[Any]:
        """The values for a user's own code, in a new list."""

    @abstractmethod
    def kind(self) -> str:
        """NUMBER, DATE or TEXT."""

    @abstractmethod
    def labels(self) -> Labels:
        """The values as categories, each named by its text."""

    @abstractmethod
    def _read_numbers(self) -> Numeric: ...

    def numbers(self) -> Numeric:
        """The values as numbers or dates. Any other value raises a `CellError`."""
        if self._numbers is None:
            self._numbers = self._read_numbers()
        return self._numbers

    def factor(self) -> Labels:
        """The values as categories, where 2 and 2.0 are the same one."""
        with suppress(CellError):
            column, missing, kind = self.numbers()
            if kind == NUMBER:
                names = {v: _level(Fraction(v, column.denominator)) for v in set(column.integers)}
                return Labels(list(map(names.__getitem__, column.integers)), missing)
        return self.labels()


def _level(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else significant(value, 15)


def _labels(cells: Sequence[str], gaps: frozenset[str]) -> Labels:
    # One object for each level, however its cells were spaced or their accents stored.
    names = {cell: unicodedata.normalize("NFC", cell.strip()) for cell in set(cells)}
    labels = list(map(names.__getitem__, cells))
    found = gaps.intersection(names.values())
    missing = list(compress(count(), map(found.__contains__, labels))) if found else []
    return Labels(labels, missing, sorted(found - {""}))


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
            convention.kind = kind_of_cell(first)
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
        labels, missing, doubts = _labels(self.cells(), self.convention.text_gaps)
        asked_for = self.convention.options.missing
        return Labels(labels, missing, [word for word in doubts if word not in asked_for])

    def _read_numbers(self) -> Numeric:
        kind = DATE if self.kind() == DATE else NUMBER
        if self._numbers is not None:  # Settling the kind has read them.
            return self._numbers
        missing: list[int] = []
        column = concatenate(self._read_batches(kind, missing))
        return Numeric(column, missing, kind)

    def _read_batches(self, kind: str, missing: list[int]) -> Iterator[Column]:
        mark = self.convention.decimal_mark() if kind == NUMBER else "?"
        codes = self._missing_codes(mark)
        for batch, _, start in tracked(self._numbered(), "Reading numbers"):
            part = read_plain(batch, mark) if isinstance(batch, str) and mark != "?" else None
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
            return self._read_dates(cells), gaps
        if mark == "?":
            refuse_open_mark(cells)
        column = read_numbers(cells, "," if mark == "," else ".")
        check_signs(cells, self.convention.signs)
        return column, gaps

    def _read_dates(self, cells: list[str]) -> Column:
        from .dates import DateReader, order_shown

        convention = self.convention
        if convention.date_reader is None:
            convention.date_reader = DateReader()
            convention.date_order = convention.date_order or order_shown(convention.filled_cells())
        return convention.date_reader.read(cells, convention.date_order)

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


class ValueField(Field):
    """Values given in Python. Strings and dates among them are read as a file's cells are."""

    def __init__(self, values: list[Any], is_categorical: bool = False) -> None:
        self.values, self.is_categorical = values, is_categorical

    def __len__(self) -> int:
        return len(self.values)

    def cells(self) -> list[str]:
        return list(map(_cell, self.values))

    def as_list(self) -> list[Any]:
        return list(self.values)

    def take(self, rows: Sequence[int]) -> ValueField:
        return ValueField([self.values[row] for row in rows], self.is_categorical)

    def _first(self) -> Any:
        return next((value for value in self.values if not is_missing(value)), None)

    def _as_text(self) -> TextField | None:
        """The values as cells, if they are all strings or all dates."""
        first = self._first()
        is_alike = _is_moment if _is_moment(first) else lambda value: isinstance(value, str)
        if is_alike(first) and all(is_alike(value) or is_missing(value) for value in self.values):
            return TextField.of(self.cells(), Options())
        return None

    def kind(self) -> str:
        if self.is_categorical or _is_truth(self._first()):
            return TEXT
        text = self._as_text()
        if text is None:
            return NUMBER
        kind = text.kind()
        self._numbers = text._numbers
        return kind

    def labels(self) -> Labels:
        return _labels(self.cells(), frozenset([""]))

    def _read_numbers(self) -> Numeric:
        try:
            return Numeric(*to_column(self.values))
        except CellError as error:
            text = self._as_text() if error.problem == NOT_A_NUMBER else None
            if text is None:
                raise
        return text.numbers()


def _is_truth(value: Any) -> bool:
    return type(value).__name__ in ("bool", "bool_")


def _is_moment(value: Any) -> bool:
    return hasattr(value, "isoformat") or type(value).__name__ == "datetime64"


def _cell(value: Any) -> str:
    if type(value) is str:
        return value
    if is_missing(value):
        return ""
    return str(value).upper() if _is_truth(value) else str(value)
