"""A column of values given in Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..arithmetic.column import Column
from ..arithmetic.conversion import NOT_A_NUMBER, as_list, is_missing, is_truth, to_column
from ..errors import CellError
from .convention import NUMBER, TEXT
from .fields import Field, Labels, Numeric, labels_of
from .options import Options
from .text_field import TextField


class ValueField(Field):
    """Strings and dates among the values are read as a file's cells are.

    A column that is only borrowed for a fit is not copied, nor unpacked unless it is used.
    """

    is_categorical = False

    def __init__(self, source: Any, name: str = "", is_borrowed: bool = False) -> None:
        self._source, self._name, self._values = source, name, None
        if type(source) is list:
            self._values = source if is_borrowed else list(source)
            return
        if not (is_borrowed and getattr(source, "ndim", None) == 1):
            self._values = as_list(source, name)
        self.is_categorical = type(getattr(source, "dtype", None)).__name__ == "CategoricalDtype"

    @classmethod
    def of_column(cls, column: Column) -> ValueField:
        """Numbers that are already exact, and stay so for a fit."""
        field = cls(column.floats(), is_borrowed=True)
        field._numbers = Numeric(column, [])
        return field

    @property
    def values(self) -> list[Any]:
        if self._values is None:
            self._values = as_list(self._source, self._name)
        return self._values

    def __len__(self) -> int:
        return len(self._source if self._values is None else self._values)

    def cells(self) -> list[str]:
        return list(map(_cell, self.values))

    def as_list(self) -> list[Any]:
        return list(self.values)

    def take(self, rows: Sequence[int]) -> ValueField:
        field = ValueField(list(map(self.values.__getitem__, rows)), is_borrowed=True)
        field.is_categorical = self.is_categorical
        return field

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
        if self.is_categorical or is_truth(self._first()):
            return TEXT
        text = self._as_text()
        if text is None:
            return NUMBER
        kind = text.kind()
        self._numbers = text._numbers
        return kind

    def labels(self) -> Labels:
        return labels_of(self.cells(), frozenset([""]))

    def has_only_numbers(self) -> bool:
        return not is_truth(self._first()) and super().has_only_numbers()

    def _read_numbers(self) -> Numeric:
        try:
            return Numeric(*to_column(self.values))
        except CellError as error:
            text = self._as_text() if error.problem == NOT_A_NUMBER else None
            if text is None:
                raise
        try:
            return text.numbers()
        except CellError as error:  # The options of a file are no way out here.
            problem = NOT_A_NUMBER if error.problem.startswith("is not a number") else error.problem
            raise CellError(error.index, error.shown, problem) from None


def _is_moment(value: Any) -> bool:
    is_duration = hasattr(value, "total_seconds")
    return (hasattr(value, "isoformat") and not is_duration) or type(value).__name__ == "datetime64"


def _cell(value: Any) -> str:
    if type(value) is str:
        return value
    if is_missing(value):
        return ""
    return str(value).upper() if is_truth(value) else str(value)
