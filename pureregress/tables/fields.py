"""One column of a table: kept as it came, and read as numbers, dates or labels when it is used."""

from __future__ import annotations

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress, count
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import Column
from ..document.wording import significant
from ..errors import CellError, Notice

if TYPE_CHECKING:
    from .text.dates import TimeStyle


NUMBER, DATE, TEXT = "number", "date", "text"


def pack(cells: Sequence[str]) -> str:
    """One string with a cell on each line, a tenth the size of a list. NUL stands for a break."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        return "\n".join(cell.replace("\n", "\0") for cell in cells)
    return text


def unpack(batch: str) -> list[str]:
    cells = batch.split("\n")
    return [cell.replace("\0", "\n") for cell in cells] if "\0" in batch else cells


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

    def conventions(self) -> Mapping[str, str]:
        """The choices that reading has made so far, such as {"the decimal mark": ","}.

        Batches that were read separately can be added only if they made the same ones.
        """
        return {}

    def notices(self, name: str) -> list[Notice]:
        """What a fit that uses this column should say about it."""
        return []

    @abstractmethod
    def more(self, new: Sequence[str] | Field) -> Field:
        """New values of this column, read with its decimal mark, date format and time zone.

        They are cells that were typed, or a column of another file.
        """

    @abstractmethod
    def time_style(self) -> TimeStyle:
        """How this column of dates or times writes them."""

    def as_typed(self) -> Field | None:
        """The cells, unless the values were never text."""
        return self

    def declared_levels(self) -> Sequence[str]:
        """The order of the levels, if the data came with one."""
        return ()

    def has_only_numbers(self) -> bool:
        with suppress(CellError):
            return self.numbers().kind == NUMBER
        return False

    def factor(self) -> Labels:
        """The values as categories. Among numbers, 2 and 2.0 are the same one."""
        return levels_of(self.numbers()) if self.has_only_numbers() else self.labels()


def levels_of(numbers: Numeric) -> Labels:
    column = numbers.column
    names = {
        value: level_name(Fraction(value, column.denominator)) for value in set(column.integers)
    }
    return Labels(list(map(names.__getitem__, column.integers)), numbers.missing)


def level_name(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else significant(value, 15)


def labels_of(cells: Sequence[str], gaps: frozenset[str]) -> Labels:
    # One object for each level, however its cells were spaced or their accents stored.
    names = {cell: unicodedata.normalize("NFC", cell.strip()) for cell in set(cells)}
    labels = list(map(names.__getitem__, cells))
    found = gaps.intersection(names.values())
    missing = list(compress(count(), map(found.__contains__, labels))) if found else []
    return Labels(labels, missing, sorted(found - {""}))
