"""A table of named columns, with the few steps that come before a fit."""

from __future__ import annotations

import operator
import os
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import nan
from typing import Any, NamedTuple, overload

from ..arithmetic.conversion import check_lengths
from ..basics import describe_column
from ..display.numbers import counted, listed
from ..display.printout import Grid, Statistics, grid_html, lay_out
from ..display.text import folded, quoted
from ..errors import CellError, RegressionError, warn
from .convention import NUMBER, TEXT
from .fields import Field, Numeric
from .origin import Origin
from .value_field import ValueField

_SHOWN_ROWS = 20


class Provenance(NamedTuple):
    """What a table remembers of its file."""

    path: str | None = None
    separator: str = ","
    decimal: str = "."
    row_names: str | None = None  # The heading of a first column that only labels the rows.
    hint: str = ""


class Table:
    """Named columns of equal length, from a dict of lists, a list of dicts or a DataFrame.

    >>> table = Table({"x": [1, 2, 3], "y": [2, 3.9, 6.1]})
    >>> table.center()["y"]
    [-2.0, -0.1, 2.1]
    >>> table[1:]
       x    y
    1  2  3.9
    2  3  6.1
    """

    origin, provenance = Origin(), Provenance()
    _positions: Sequence[int] | None = None  # Of a slice's rows in the whole.

    def __init__(self, data: Any = None, *, is_borrowed: bool = False) -> None:
        self.names: list[str] = []
        self.fields: list[Field] = []
        for name, values in _named_columns(data) if data is not None else ():
            self.names.append(str(name))
            self.fields.append(ValueField(values, str(name), is_borrowed))
        if len(set(map(len, self.fields))) > 1:
            check_lengths(dict(zip(self.names, map(len, self.fields))))

    @classmethod
    def of_fields(
        cls, names: list[str], fields: list[Field], origin: Origin, provenance: Provenance
    ) -> Table:
        table = cls()
        table.names, table.fields = names, fields
        table.origin, table.provenance = origin, provenance
        return table

    @property
    def columns(self) -> list[str]:
        """The names of the columns. A column of row names is not among them."""
        return self.names[self.provenance.row_names is not None :]

    def __len__(self) -> int:
        return len(self.fields[0]) if self.fields else 0

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self._matches(name))

    def _matches(self, name: str) -> list[int]:
        """The columns with this very name, or else those that differ in case, spaces or form."""
        if name in self.names:
            return [k for k, other in enumerate(self.names) if other == name]
        return [k for k, other in enumerate(self.names) if folded(other) == folded(name)]

    def index(self, name: str) -> int:
        """The position of the one column that goes by this name."""
        if not isinstance(name, str):
            raise RegressionError(
                f"A column's name is text, not {name!r}. Give one name at a time."
            )
        if self.names.count(name) == 1:
            return self.names.index(name)
        matches = self._matches(name)
        if len(matches) == 1:
            return matches[0]
        where = self.origin.name or "The data"
        if matches:
            found = listed([f"{k + 1} ({quoted(self.names[k])})" for k in matches])
            raise RegressionError(
                f"{where} has more than one column named {quoted(name)}: columns {found}. "
                "Rename one of them."
            )
        from difflib import get_close_matches

        by_folded = {folded(other): other for other in self.names}
        near = get_close_matches(folded(name)[:200], by_folded, n=1, cutoff=0.5)
        guess = f" Did you mean {quoted(by_folded[near[0]])}?" if near else ""
        known = listed([quoted(other) for other in self.columns], 20) or "none"
        raise RegressionError(
            f"{where} has no column {quoted(name)}.{guess} Its columns are {known}."
            + self.provenance.hint
        )

    def field(self, name: str) -> Field:
        return self.fields[self.index(name)]

    def numbers(self, name: str) -> Numeric:
        """A column's exact numbers."""
        return self._numbers(self.index(name))

    def _numbers(self, k: int) -> Numeric:
        try:
            return self.fields[k].numbers()
        except CellError as error:
            raise error.at(self.origin.place(error.index), self.names[k]) from None

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: slice) -> Table: ...
    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    def __getitem__(self, key: str | slice | int) -> list[Any] | Table | dict[str, Any]:
        """A column as a list, a slice of rows as a table, or one row as a dict."""
        if isinstance(key, str):
            field = self.field(key)
            if not isinstance(field, ValueField) and field.kind() != TEXT:
                self.numbers(key)  # So that a bad cell is reported with its place.
            return field.as_list()
        if isinstance(key, slice):
            try:
                return self.take(range(len(self))[key])
            except TypeError:
                raise RegressionError(
                    "Rows are counted in whole numbers, as in table[2:5]."
                ) from None
        row = self[(at := self._position(key)) : at + 1]
        return {name: row[name][0] for name in self.columns}

    def _position(self, row: Any) -> int:
        try:
            return int(range(len(self))[operator.index(row)])
        except (IndexError, TypeError):
            raise RegressionError(
                f"{row!r} is neither a column's name nor one of the table's {len(self)} rows."
            ) from None

    def __setitem__(self, name: str, values: Iterable[Any]) -> None:
        """Add a column, or replace the one with exactly this name."""
        field = ValueField(values, name := str(name))
        if self.fields:
            check_lengths({"each column of the table": len(self), name: len(field)})
        if name in self.names:
            self.fields[self.index(name)] = field
        else:
            self.names.append(name)
            self.fields.append(field)

    def take(self, rows: Sequence[int]) -> Table:
        """A table of the rows at these positions."""
        if not isinstance(rows, range):
            rows = [self._position(row) for row in rows]
        fields = [field.take(rows) for field in self.fields]
        table = Table.of_fields(list(self.names), fields, self.origin.take(rows), self.provenance)
        before = self._positions
        table._positions = rows if before is None else [before[row] for row in rows]
        return table

    def head(self, rows: int = 5) -> Table:
        """The first rows."""
        return self[:rows]

    def tail(self, rows: int = 5) -> Table:
        """The last rows."""
        return self[-rows:] if rows else self[:0]

    def dropna(self, *names: str) -> Table:
        """The rows with no missing value in the named columns, or in any if none is named."""
        missing: set[int] = set()
        for name in names or self.columns:
            field = self.field(name)
            missing.update((field.labels() if field.kind() == TEXT else self.numbers(name)).missing)
        return self.take(without(missing, len(self)))

    def numeric_columns(self) -> Iterator[tuple[int, str]]:
        """The position and name of each column of numbers."""
        start = len(self.names) - len(self.columns)
        named = enumerate(self.columns, start)
        return ((k, name) for k, name in named if self.fields[k].kind() == NUMBER)

    def describe(self) -> Statistics:
        """`describe` for each column of numbers, leaving its missing values out."""
        described = Statistics()
        for k, name in self.numeric_columns():
            try:
                column, missing, _ = self._numbers(k)
            except RegressionError as error:
                warn(f"Column {quoted(name)} is not described. {error}")
                continue
            if len(missing) < len(column):
                present = column.take(without(missing, len(column)))
                described[f"{name} ({k + 1})" if name in described else name] = describe_column(
                    present
                )
        if not described:
            where = self.origin.name or "The table"
            raise RegressionError(f"{where} has no column of numbers. Check the file's contents.")
        return described

    def center(self) -> Table:
        """A copy with each column of numbers centered on its mean."""
        table = self[:]
        for k, _ in self.numeric_columns():
            column, missing, _ = self._numbers(k)
            rows, values = without(missing, len(column)), [nan] * len(column)
            for row, value in zip(rows, column.take(rows).centered().floats()):
                values[row] = value
            table.fields[k] = ValueField(values)
        return table

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Write the table to a file, or with no path return the text."""
        from .saving import save
        from .writer import csv_text

        if path is None:
            return csv_text(self)
        inputs = filter(None, [self.provenance.path])
        save(path, csv_text(self).encode(errors="backslashreplace"), inputs)
        return None

    def _grid(self) -> Grid:
        size = len(self)
        parts = [self] if size <= _SHOWN_ROWS else [self.head(), self.tail()]
        grid = [["", *self.names]]
        for part in parts:
            cells = zip(*(field.cells() for field in part.fields))
            positions = part._positions or range(size)
            grid += [
                [str(at), *(c.strip() or "NA" for c in row)] for at, row in zip(positions, cells)
            ]
            grid.append(["..."] * len(grid[0]))
        return grid[:-1]

    def _size(self) -> str:
        return f"{counted(len(self), 'row')}, {counted(len(self.columns), 'column')}"

    def __repr__(self) -> str:
        is_all_shown = 0 < len(self) <= _SHOWN_ROWS
        return lay_out([self._grid()] if is_all_shown else [self._grid(), self._size()])

    def _repr_html_(self) -> str:
        return f"{grid_html(self._grid())}<p>{self._size()}</p>"


def as_table(data: Any) -> Table:
    """The data as a table for the length of one call."""
    return data if isinstance(data, Table) else Table(data, is_borrowed=True)


def without(rows: Iterable[int], size: int) -> Sequence[int]:
    """The positions below `size` that are not among `rows`."""
    gaps = sorted(rows)
    if not gaps:
        return range(size)
    kept = array("q")
    for after, before in zip([-1, *gaps], [*gaps, size]):
        kept.extend(range(after + 1, before))
    return kept


def _named_columns(data: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(data, Table):
        return [(name, data[name]) for name in data.columns]
    if isinstance(data, (dict, Mapping)) or (hasattr(data, "columns") and hasattr(data, "items")):
        return list(data.items())
    if isinstance(data, Iterable) and not isinstance(data, (str, bytes)):
        rows = list(data)
        if all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row)
            return [(name, [row.get(name) for row in rows]) for name in names]
    raise RegressionError(
        "The data must be a Table, a dict of lists, a list of dicts or a DataFrame, not this "
        f"{type(data).__name__}. To read a file, use read_csv()."
    )
