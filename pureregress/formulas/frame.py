"""The complete rows that a model uses: exact columns, the levels of its factors, the weights."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..core import Column
from ..document.progress import tracked
from ..document.wording import significant
from ..engine.exact import EXACT, extent, picked, possible_rounding, take, to_float, without
from ..errors import CellError, RegressionError
from ..tables.dataset import Dataset, RowOrigin
from ..tables.fields import DATE, TEXT, Labels
from ..tables.python_data import ValueField, with_column
from .evaluation import Evaluator, Scalings
from .expressions import check, compared_names, numeric_names
from .syntax import Node, name_node, names_in, parse_expression

Ranges = dict[str, tuple[float, float]]

# Work goes a block of rows at a time, which bounds its memory and keeps it in the cache.
_BLOCK_ROWS = 4096

GIVEN_WEIGHTS = "(weights)"  # The name that weights go by when they are given as a list.


class Frame(NamedTuple):
    numbers: Mapping[str, Column]
    rows: Sequence[int]  # The position of each in the data.
    labels: Mapping[str, Sequence[str]] = {}
    weights: Column | None = None
    origin: RowOrigin = RowOrigin()  # Of the data, not of these rows alone.
    scalings: Scalings = {}

    @property
    def size(self) -> int:
        return len(self.rows)

    def has_rows_of(self, other: Frame) -> bool:
        return self.rows == other.rows or list(self.rows) == list(other.rows)

    def take(self, kept: Sequence[int]) -> Frame:
        return self._replace(
            numbers={name: take(column, kept) for name, column in self.numbers.items()},
            rows=picked(self.rows, kept),
            labels={name: picked(labels, kept) for name, labels in self.labels.items()},
            weights=self.weights and take(self.weights, kept),
        )

    def blocks(self, doing: str) -> Iterator[Frame]:
        """The rows in order, a few thousand at a time. `doing` is shown if that takes long."""
        if 0 < self.size <= _BLOCK_ROWS:
            yield self
            return
        for start in tracked(range(0, self.size, _BLOCK_ROWS), doing):
            yield self.take(range(start, min(start + _BLOCK_ROWS, self.size)))

    def ranges(self, names: Iterable[str]) -> Ranges:
        """The smallest and the largest value of each named column."""
        ends = {name: extent(self.numbers[name]) for name in names}
        return {name: (to_float(low), to_float(high)) for name, (low, high) in ends.items()}

    def spread(self, values: Iterable[Any], size: int, gap: Any) -> list[Any]:
        """A value for each of these rows, in its place among all `size` rows of the data."""
        if self.size == size:
            return list(values)
        cells = [gap] * size
        for row, value in zip(self.rows, values):
            cells[row] = value
        return cells

    def row_name(self, row: int) -> str:
        """What one of these rows is called: "line 376", or "row 374"."""
        return self.origin.row_name(self.rows[row])

    def place(self, row: int) -> str:
        return self.origin.place(self.rows[row])

    def evaluator(self) -> Evaluator:
        return Evaluator(self.numbers, self.labels, self.size, self.scalings)

    def evaluate(self, nodes: Iterable[Node]) -> list[Column]:
        try:
            return list(map(self.evaluator().value, nodes))
        except CellError as error:
            raise RegressionError(f"{self.place(error.index)}: {error}") from None

    def levels_of(self, factor: Node) -> Sequence[str]:
        """The level of each row, for a column of categories or for a condition."""
        if factor.kind == "name":
            return self.labels[factor.value]
        return ["TRUE" if holds else "FALSE" for holds in self.evaluate([factor])[0].integers]


class Selection:
    """The columns that have been read so far, and the rows where any has a gap."""

    def __init__(self, table: Dataset) -> None:
        self.table = table
        self.numbers: dict[str, Column] = {}
        self.labels: dict[str, Sequence[str]] = {}
        self.gaps: dict[str, Sequence[int]] = {}
        self.doubts: dict[str, Sequence[str]] = {}  # Words, such as NA, taken to mean missing.
        self.dates: set[str] = set()
        self._incomplete: set[int] = set()

    def read(self, node: Node, text_columns: Collection[str] | None = None) -> None:
        """Read all that an expression uses. Unless told, the table says which columns are text."""
        if text_columns is None:
            text_columns = text_among(compared_names(node), self.table)
        incomplete = set(self._incomplete)
        for name in numeric_names(node, text_columns):
            self.read_numbers(name)
        for name in compared_names(node).intersection(text_columns):
            self.read_labels(name)
        if any(part.kind == "==" for part in node.walk()):
            from .constants import check_constants

            check_constants(node, self.table)
        if self._incomplete and any(part.kind in ("&", "|") for part in node.walk()):
            with suppress(RegressionError):  # Then no row with a gap is used.
                self._fill_gaps(names_in(node))
                self._incomplete = incomplete | self._unknown(node)

    def _fill_gaps(self, names: Iterable[str]) -> None:
        """Any value will do where the answer does not hang on it, so take one of the column's."""
        for name in names:
            rows, present = list(range(len(self.table))), without(self.gaps[name], len(self.table))
            for row in self.gaps[name] if present else ():
                rows[row] = present[0]
            if name in self.numbers:
                self.numbers[name] = take(self.numbers[name], rows)
            if name in self.labels:
                self.labels[name] = [self.labels[name][row] for row in rows]

    def _unknown(self, node: Node) -> set[int]:
        """The rows where an expression has no value. As in R, FALSE & NA is FALSE."""
        if node.kind == "name":
            return set(self.gaps[node.value])
        unknowns = list(map(self._unknown, node.parts))
        rows = set().union(*unknowns)
        for part, unknown in zip(node.parts, unknowns) if node.kind in ("&", "|") else ():
            holds = list(Evaluator(self.numbers, self.labels, len(self.table), {}).holds(part))
            rows = {row for row in rows if row in unknown or holds[row] != (node.kind == "|")}
        return rows

    def read_numbers(self, name: str) -> None:
        if name not in self.numbers:
            read = self.table.numbers(name)
            self.numbers[name], self.gaps[name] = read.column, read.missing
            if read.kind == DATE:
                self.dates.add(name)
        self._incomplete.update(self.gaps[name])

    def read_labels(self, name: str, may_be_numbers: bool = False) -> None:
        field = self.table.field(name)
        try:
            self.add_labels(name, field.factor() if may_be_numbers else field.labels())
        except CellError as error:  # In a stream, a word after many numbers.
            raise error.at(self.table.origin.place(error.index), name) from None

    def add_labels(self, name: str, read: Labels) -> None:
        self.labels[name], self.gaps[name] = read.labels, read.missing
        self.doubts[name] = read.doubts
        self._incomplete.update(read.missing)

    def rounding(self) -> dict[str, int]:
        """How far rounding may have moved each column. Dates and times are exact."""
        return {
            name: EXACT if name in self.dates else possible_rounding(column)
            for name, column in self.numbers.items()
        }

    def missing(self) -> list[int]:
        return sorted(self._incomplete)

    def frame(self, weights: Node | None = None, scalings: Scalings | None = None) -> Frame:
        """The complete rows."""
        size, origin = len(self.table), self.table.origin
        frame = Frame(self.numbers, range(size), self.labels, None, origin, scalings or {})
        if self._incomplete:
            frame = frame.take(without(self.missing(), size))
        if weights is None:
            return frame
        (column,) = frame.evaluate([weights])
        if min(column.integers, default=0) < 0:
            row = next(row for row, weight in enumerate(column.integers) if weight < 0)
            raise RegressionError(
                f"{frame.place(row)}: the weight {significant(column[row])} is negative. "
                "Use weights of 0 or more."
            )
        return frame._replace(weights=column)


def missing_in(name: str, table: Dataset) -> Sequence[int]:
    """The rows in which a column of any kind has no value."""
    if text_among([name], table):
        return table.field(name).labels().missing
    return table.numbers(name).missing


def weights_node(weights: str, table: Dataset) -> Node:
    """Weights from a column's name or an expression."""
    node = name_node(weights) if weights in table else parse_expression(weights)
    check(node, weights)
    return node


def text_among(names: Iterable[str], table: Dataset) -> set[str]:
    return {name for name in names if table.field(name).kind() == TEXT}


def with_weights(table: Dataset, weights: Any) -> tuple[Dataset, str | None]:
    """Weights that are given as a list become a column, so that all weights have a name."""
    if weights is None or isinstance(weights, str):
        return table, weights
    return with_column(table, GIVEN_WEIGHTS, ValueField(weights, "weights")), GIVEN_WEIGHTS
