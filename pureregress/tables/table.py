"""A table of named columns, with the few steps that come before a fit."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import nan
from typing import TYPE_CHECKING, Any, overload

from ..document import Block, Document, Grid, Statistics
from ..document.wording import counted
from ..engine.conversion import Float32, as_list, check_same_index, index_of, is_truth
from ..engine.exact import SINGLE, floats, known_rounding, take, without
from ..errors import RegressionError
from ..formulas.where import rows_where, selected_by
from .dataset import Dataset
from .describing import describe
from .fields import TEXT
from .python_data import ValueField, as_dataset, with_column
from .text.read_options import TIMEOUT, Options
from .text.reader import Reader
from .text.source import Source

if TYPE_CHECKING:
    from ..plotting.figure import Drawable

_SHOWN_ROWS = 20


class Table:
    """Named columns of equal length, from a dict of lists, a list of dicts or another table.

    That may be a `Table`, or one of pandas, polars or Arrow.

    >>> table = Table({"x": [1, 2, 3], "y": [2, 3.9, 6.1]})
    >>> table.center()["y"]
    [-2.0, -0.1, 2.1]
    >>> table[1:]
       x    y
    1  2  3.9
    2  3  6.1
    """

    def __init__(self, data: Any = None) -> None:
        # A dataset is replaced and never changed, so tables and models can share one.
        self._dataset = as_dataset({} if data is None else data, is_borrowed=False)
        self._pandas_index = index_of(data)  # Of the Series that the columns came from, if any.
        self._positions: Sequence[int] | None = None  # Of a slice's rows in the whole.

    @property
    def columns(self) -> list[str]:
        """The names of the columns. A column of row names is not among them."""
        return self._dataset.columns

    def __len__(self) -> int:
        return len(self._dataset)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row as a dict, which is also what `pandas.DataFrame` takes."""
        names = self.columns
        return (dict(zip(names, row)) for row in zip(*map(self._column, names)))

    def __contains__(self, name: object) -> bool:
        return name in self._dataset

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice | Iterable[int]) -> Table: ...
    def __getitem__(self, key: Any) -> list[Any] | dict[str, Any] | Table:
        """A column as a list, one row as a dict, or a slice or a mask of rows as a table."""
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, slice):
            return self._slice(key)
        if _is_collection(key):
            return self.take(key)
        at = self._position(key)
        row = self._rows_at(range(at, at + 1))
        return {name: row[name][0] for name in self.columns}

    def _column(self, name: str) -> list[Any]:
        field = self._dataset.field(name)
        if not isinstance(field, ValueField) and field.kind() != TEXT:
            self._dataset.numbers(name)  # So that a bad cell is reported with its place.
        return field.as_list()

    def _slice(self, part: slice) -> Table:
        try:
            rows = range(len(self))[part]
        except (TypeError, ValueError):
            raise RegressionError("Rows are counted in whole numbers, as in table[2:5].") from None
        return self._rows_at(rows)

    def __setitem__(self, name: str, values: Iterable[Any]) -> None:
        """Add a column, or replace the one with exactly this name."""
        name = str(name)
        check_same_index({"table": self, f"table[{name!r}]": values})
        self._dataset = with_column(self._dataset, name, ValueField(values, name))
        if self._pandas_index is None:
            self._pandas_index = index_of(values)

    def take(self, rows: Iterable[int]) -> Table:
        """A table of the rows at these positions, or of those where a mask of bools is True.

        >>> Table({"x": [5, 6, 7]}).take([True, False, True])["x"]
        [5, 7]
        """
        _refuse_lone_truth(rows)
        chosen = as_list(rows, "rows")
        if not any(map(is_truth, chosen)):
            return self._rows_at([self._position(row) for row in chosen])
        check_same_index({"table": self, "mask": rows})
        if len(chosen) != len(self) or not all(map(is_truth, chosen)):
            raise RegressionError(
                f"A mask needs True or False for each of the table's {counted(len(self), 'row')}. "
                f"This one has {sum(map(is_truth, chosen))} among {counted(len(chosen), 'value')}."
            )
        return self._rows_at(list(compress(range(len(self)), chosen)))

    def _position(self, row: Any) -> int:
        _refuse_lone_truth(row)
        try:
            return range(len(self))[operator.index(row)]
        except (IndexError, TypeError):
            raise RegressionError(
                f"{row!r} is not the position of one of the table's {counted(len(self), 'row')}, "
                'counting from 0. For a column, give one name, as in table["x"].'
            ) from None

    def _rows_at(self, rows: Sequence[int]) -> Table:
        table = Table(self._dataset.take(rows))
        if self._positions is None:
            table._positions = rows
        else:
            table._positions = [self._positions[row] for row in rows]
        if self._pandas_index is not None:
            table._pandas_index = self._pandas_index.take(list(rows))
        return table

    def head(self, rows: int = 5) -> Table:
        """The first rows."""
        return self[:rows]

    def tail(self, rows: int = 5) -> Table:
        """The last rows."""
        return self[len(self) - len(self.head(rows)) :]

    def dropna(self, *names: str) -> Table:
        """The rows with no missing value in the named columns, or in any if none is named."""
        missing: set[int] = set()
        for name in names or self.columns:
            field = self._dataset.field(name)
            values = field.labels() if field.kind() == TEXT else self._dataset.numbers(name)
            missing.update(values.missing)
        return self._rows_at(without(missing, len(self)))

    def where(self, condition: str) -> Table:
        """The rows for which a condition holds, such as "sex == 'm' & weight > 2.5".

        >>> Table({"x": [5, 6, 7]}).where("x > 5 & row != 2")["x"]
        [6]
        """
        table = self._rows_at(rows_where(self._dataset, condition))
        table._dataset = selected_by(condition, table._dataset)
        return table

    def correlations(self) -> Statistics:
        """r for each pair of columns of numbers, from the rows that have both."""
        from .describing import correlations

        return correlations(self._dataset)

    def describe(self) -> Statistics:
        """`describe` for each column of numbers, leaving its missing values out."""
        return describe(self._dataset)

    def center(self) -> Table:
        """A copy with each column of numbers centered on its mean."""
        data = self._dataset
        fields = list(data.fields)
        for k, name in data.numeric_columns():
            column, missing, _ = data.numbers_at(k)
            rows, values = without(missing, len(column)), [nan] * len(column)
            for row, value in zip(rows, floats(take(column, rows).centered()) if rows else ()):
                # Centering does not make a float32 any more precise.
                values[row] = Float32(value) if known_rounding(column) == SINGLE else value
            fields[k] = ValueField(values, name)
        table = self[:]
        table._dataset = Dataset(data.names, fields, data.origin, data.file_details)
        return table

    def plot(self, kind: str | None = None, **options: Any) -> Drawable:
        """A plot of the columns: "scatter", "histogram" or "pairs"."""
        from ..plotting.plots import plot_table

        return plot_table(self._dataset, kind, **options)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Write the table to a file, or with no path return the text."""
        from .writer import csv_text, save_csv

        if path is None:
            return csv_text(self._dataset)
        save_csv([self._dataset], path)
        return None

    def _shown_rows(self) -> list[list[str]]:
        columns = [field.cells() for field in self._dataset.fields]
        rows = zip(self._positions or range(len(self)), zip(*columns))
        return [[str(at), *(cell.strip() or "NA" for cell in cells)] for at, cells in rows]

    def _document(self) -> Document:
        heading = ["", *self._dataset.names]
        if len(self) <= _SHOWN_ROWS:
            rows = self._shown_rows()
        else:
            rows = [*self.head()._shown_rows(), ["..."] * len(heading), *self.tail()._shown_rows()]
        blocks: list[Block] = [Grid([heading, *rows])]
        if not 0 < len(self) <= _SHOWN_ROWS:
            blocks.append(f"{counted(len(self), 'row')}, {counted(len(self.columns), 'column')}")
        return Document(blocks)

    def __repr__(self) -> str:
        return repr(self._document())

    def _repr_html_(self) -> str:
        return self._document()._repr_html_()


def _is_collection(key: Any) -> bool:
    """A tuple does not count, as table[1, 2] looks like one cell and not like two rows."""
    if isinstance(key, tuple) or getattr(key, "ndim", 1) == 0:
        return False
    return isinstance(key, Iterable)


def _refuse_lone_truth(key: Any) -> None:
    """`table["x"] == 1` compares a whole list, and to Python the False that it gives is 0."""
    if is_truth(key):
        raise RegressionError(
            f'A single {key} cannot choose rows. A column is a list, so table["x"] == 1 is just '
            'False. Write table.where("x == 1"), or table[[x == 1 for x in table["x"]]].'
        )


def read_csv(
    source: Source,
    *,
    columns: Iterable[str] = (),
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    skip: int = 0,
    header: bool | None = None,
    missing: Iterable[str] = (),
    keep: Iterable[str] = (),
    dates: str | None = None,
    timeout: float = TIMEOUT,
    lines: str | None = None,
    strip: Iterable[str] = (),
    date_format: Iterable[str] = (),
) -> Table:
    """Read a text table, or one in JSON, from a path, an http(s) URL or an open file.

    The separator, the header and each column's way of writing numbers are found from the file.
    `columns` names some that you need, and the header is then the line that holds them.
    The other keywords are for a file that leaves one of them open.

    >>> import io
    >>> read_csv(io.StringIO("size;rent\\n40,5;1.200,50\\n"))["rent"]
    [1200.5]
    """
    options = Options(
        separator, decimal, encoding, skip, header, missing, keep, dates, timeout,
        lines, strip, date_format, None, columns,
    )  # fmt: skip
    return Table(Reader(source, options, is_workbook=False).whole())


def read_excel(
    source: Source,
    sheet: str | int | None = None,
    *,
    columns: Iterable[str] = (),
    decimal: str | None = None,
    skip: int = 0,
    header: bool | None = None,
    missing: Iterable[str] = (),
    keep: Iterable[str] = (),
    dates: str | None = None,
    timeout: float = TIMEOUT,
    lines: str | None = None,
    strip: Iterable[str] = (),
    date_format: Iterable[str] = (),
) -> Table:
    """Read a table from an .xlsx workbook, as `read_csv` reads one from text.

    `sheet` is a name, or a number from 1. The default is the first that has the `columns`.
    """
    options = Options(
        None, decimal, None, skip, header, missing, keep, dates, timeout,
        lines, strip, date_format, sheet, columns,
    )  # fmt: skip
    return Table(Reader(source, options, is_workbook=True).whole())
