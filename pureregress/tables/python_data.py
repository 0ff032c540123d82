"""A dataset from what a program has at hand: a dict, a list of dicts, or a library's own table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from numbers import Number
from typing import TYPE_CHECKING, Any

from ..core import Column
from ..engine.conversion import (
    NOT_A_NUMBER,
    as_list,
    check_lengths,
    check_same_index,
    is_missing,
    is_truth,
    to_column,
)
from ..engine.exact import floats, picked, take
from ..errors import CellError, NotANumber, RegressionError
from .dataset import Dataset
from .fields import DATE, NUMBER, TEXT, Field, Labels, Numeric, labels_of, levels_of
from .text.text_field import TextField

if TYPE_CHECKING:
    from .text.dates import TimeStyle

_NOT_A_DATE = "is not a date like the rest. Fix the value, or put None for a missing one."


def as_dataset(data: Any, is_borrowed: bool = True) -> Dataset:
    """The data's columns. Borrowed ones are not copied, and last for the length of one call."""
    data = getattr(data, "__dict__", {}).get("_dataset", data)  # That of a `Table`.
    if isinstance(data, Dataset):
        return data
    named = [(str(name), values) for name, values in _named_columns(data)]
    names = [name for name, _ in named]
    fields: list[Field] = [ValueField(values, name, is_borrowed) for name, values in named]
    check_lengths(dict(zip(names, map(len, fields))))
    return Dataset(names, fields)


def _named_columns(data: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(data, Mapping):
        check_same_index({str(name): values for name, values in data.items()})
        return data.items()
    if hasattr(data, "items") and hasattr(data, "columns"):  # pandas
        return list(data.items())
    if hasattr(type(data), "get_columns"):  # polars
        return zip(data.columns, data.get_columns())
    if hasattr(type(data), "column_names"):  # Arrow
        return zip(data.column_names, data.columns)
    if isinstance(data, Iterable) and not isinstance(data, (str, bytes)):
        rows = list(data)
        if all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row)
            return [(name, [row.get(name) for row in rows]) for name in names]
    advice = "To read a file, use read_csv() or read_excel()."
    if hasattr(type(data), "collect"):
        advice = "Call its collect() first."
    raise RegressionError(
        "The data must be a Table, a dict of lists, a list of dicts, or a table of pandas, polars "
        f"or Arrow, not this {type(data).__name__}. {advice}"
    )


def with_column(table: Dataset, name: str, field: Field) -> Dataset:
    """A copy with this column added, or in the place of the one that has exactly its name."""
    if table.fields:
        check_lengths({"each column of the table": len(table), name: len(field)})
    names, fields = list(table.names), list(table.fields)
    if name in names:
        fields[table.index(name)] = field
    else:
        names.append(name)
        fields.append(field)
    return Dataset(names, fields, table.origin, table.file_details)


def with_row_numbers(table: Dataset, names: Iterable[str]) -> Dataset:
    """If "row" is named and is no column, a copy that has it: 1, 2, 3, … in the whole table."""
    if "row" not in names or "row" in table:
        return table
    positions = table.origin.positions or range(len(table))
    return with_column(table, "row", RowNumbers([k + 1 for k in positions], "row"))


def with_added_columns(table: Dataset, columns: Mapping[str, Iterable[Any]]) -> Dataset:
    """A copy with these columns at its end. A name that is already taken gets a "_"."""
    for name, values in columns.items():
        while name in table:
            name += "_"
        table = with_column(table, name, ValueField(values, name, is_borrowed=True))
    return table


class ValueField(Field):
    """A list, or a column of NumPy, pandas, polars or Arrow.

    Strings and dates among the values are read as a file's cells are.
    A column that is only borrowed for a fit is not copied, nor unpacked unless it is used.
    """

    _exact: Column | None = None
    _cut_from: tuple[ValueField, Sequence[int]] | None = None  # A whole column, and rows of it.

    def __init__(self, source: Any, name: str = "", is_borrowed: bool = False) -> None:
        self._name = name
        self._categories = _categories_of(source)
        is_array = getattr(source, "ndim", None) == 1 or _is_column_of_a_library(source)
        if is_borrowed and is_array:
            self._source = source
        elif is_borrowed or type(source) is not list:
            self._source = as_list(source, name)
        else:
            self._source = list(source)

    @classmethod
    def of_column(cls, column: Column) -> ValueField:
        """Numbers that are already exact, and stay so for a fit."""
        field = cls(floats(column), is_borrowed=True)
        field._exact = column
        return field

    @cached_property
    def values(self) -> list[Any]:
        return as_list(self._source, self._name)

    @cached_property
    def _text(self) -> TextField | None:
        """The values as a file's cells, if they are all strings or all dates."""
        if self._cut_from:  # Some rows are read as they are in the whole.
            whole, rows = self._cut_from
            if whole._text is not None:
                return whole._text.take(rows)
        first = self._first()
        is_alike = _is_moment if _is_moment(first) else _is_string
        if is_alike(first) and all(is_alike(value) or is_missing(value) for value in self.values):
            return TextField.of(self.cells())
        return None

    def _first(self) -> Any:
        return next((value for value in self.values if not is_missing(value)), None)

    def __len__(self) -> int:
        return len(self._source)

    def cells(self) -> list[str]:
        return list(map(_cell, self.values))

    def as_list(self) -> list[Any]:
        return list(self.values)

    def take(self, rows: Sequence[int]) -> ValueField:
        field = type(self)(picked(self.values, rows), self._name, is_borrowed=True)
        field._categories = self._categories
        if self._exact is not None:
            field._exact = take(self._exact, rows)
        if self._cut_from is None:
            field._cut_from = self, rows
        else:
            whole, own_rows = self._cut_from
            field._cut_from = whole, picked(own_rows, rows)
        return field

    def kind(self) -> str:
        if self._categories is not None or is_truth(self._first()):
            return TEXT
        return NUMBER if self._text is None else self._text.kind()

    def conventions(self) -> Mapping[str, str]:
        if self._categories is not None or self._text is None:
            return {}
        return self._text.conventions()

    def more(self, new: Sequence[str] | Field) -> Field:
        return (self._text or TextField.of(["0"])).more(new)

    def time_style(self) -> TimeStyle:
        return (self._text or TextField.of([])).time_style()

    def as_typed(self) -> Field | None:
        return self._text if _is_string(self._first()) else None

    def declared_levels(self) -> Sequence[str]:
        if self._categories is None:
            return ()
        levels = _labels(as_list(self._categories, self._name)).labels
        return list(dict.fromkeys(levels))

    def labels(self) -> Labels:
        return _labels(self.values)

    def factor(self) -> Labels:
        if self._text is not None and self.kind() == NUMBER:
            return self._text.factor()
        return self.labels()

    def _read_numbers(self) -> Numeric:
        if self._exact is not None:
            return Numeric(self._exact, [])
        if self._text is None:
            return Numeric(*to_column(self.values))
        try:
            return self._text.numbers()
        except NotANumber as error:  # The options of a file are no way out here.
            problem = _NOT_A_DATE if self._text.kind() == DATE else NOT_A_NUMBER
            raise NotANumber(error.index, error.shown, problem) from None


class RowNumbers(ValueField):
    """What "row" is in a formula. The data has no such column of its own."""


def _is_column_of_a_library(source: Any) -> bool:
    return hasattr(type(source), "to_list") or hasattr(type(source), "to_pylist")


def _categories_of(source: Any) -> Any:
    """None, unless the column's type says that it holds categories. Then any order declared."""
    column_type = getattr(source, "dtype", None)
    if type(column_type).__name__ == "ArrowDtype":  # A pandas column that Arrow holds.
        return _categories_of(source.array.__arrow_array__())
    if type(column_type).__name__ in ("CategoricalDtype", "Enum"):  # pandas; polars
        return source.dtype.categories
    if type(column_type).__name__ == "Categorical":  # polars, with no order
        return []
    if type(getattr(source, "type", None)).__name__ == "DictionaryType":  # Arrow
        chunks = getattr(source, "chunks", [source]) if source.type.ordered else []
        return [level for chunk in chunks for level in chunk.dictionary.to_pylist()]
    return None


def _labels(values: Sequence[Any]) -> Labels:
    return labels_of(list(map(_label, values)), frozenset([""]))


def _label(value: Any) -> str:
    """A string is its own label. Equal numbers, such as 1 and 1.0, have one label between them."""
    if type(value) is str:
        return value
    if isinstance(value, (int, float, Number)) and not is_truth(value) and not is_missing(value):
        return _number_label(value)
    return _cell(value)


@lru_cache(maxsize=4096)
def _number_label(number: Any) -> str:
    with suppress(CellError):
        return levels_of(Numeric(*to_column([number]))).labels[0]
    return str(number)  # Infinity, say.


def _cell(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is float and value == value:
        return repr(value)
    if is_missing(value):
        return ""
    return str(value).upper() if is_truth(value) else str(value)


def _is_string(value: Any) -> bool:
    return isinstance(value, str)


def _is_moment(value: Any) -> bool:
    is_duration = hasattr(value, "total_seconds")
    return (hasattr(value, "isoformat") and not is_duration) or type(value).__name__ == "datetime64"
