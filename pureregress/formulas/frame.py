"""The complete rows that a model uses: exact columns, the levels of its factors, the weights."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..core import Column
from ..document.progress import tracked
from ..document.wording import significant
from ..engine.exact import EXACT, extent, possible_rounding, take, to_float
from ..errors import CellError, RegressionError
from ..tables.dataset import Dataset, RowOrigin, without
from ..tables.fields import Labels
from ..tables.python_data import ValueField, with_column
from ..tables.text.kinds import DATE, TEXT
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

    def take(self, kept: Sequence[int]) -> Frame:
        def pick(values: Sequence[Any]) -> Sequence[Any]:
            if isinstance(kept, range):
                return values[kept.start : kept.stop : kept.step]
            return kept if values == range(len(values)) else [values[row] for row in kept]

        return self._replace(
            numbers={name: take(column, kept) for name, column in self.numbers.items()},
            rows=pick(self.rows),
            labels={name: pick(labels) for name, labels in self.labels.items()},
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


# Reading from a table the columns that some expressions use, and finding the complete rows.


class Selection:
    """The columns that have been read so far, and the rows where any has a gap."""

    def __init__(self, table: Dataset) -> None:
        self.table = table
        self.numbers: dict[str, Column] = {}
        self.labels: dict[str, Sequence[str]] = {}
        self.gaps: dict[str, Sequence[int]] = {}
        self.doubts: dict[str, Sequence[str]] = {}  # Words, such as NA, taken to mean missing.
        self.dates: set[str] = set()

    def read(self, node: Node, text_columns: Collection[str] | None = None) -> None:
        """Read all that an expression uses. Unless told, the table says which columns are text."""
        if text_columns is None:
            text_columns = text_among(compared_names(node), self.table)
        for name in numeric_names(node, text_columns):
            self.read_numbers(name)
        for name in compared_names(node).intersection(text_columns):
            self.read_labels(name)
        self._check_dates(node)

    def read_numbers(self, name: str) -> None:
        if name not in self.numbers:
            read = self.table.numbers(name)
            self.numbers[name], self.gaps[name] = read.column, read.missing
            if read.kind == DATE:
                self.dates.add(name)

    def read_labels(self, name: str, may_be_numbers: bool = False) -> None:
        field = self.table.field(name)
        try:
            self.add_labels(name, field.factor() if may_be_numbers else field.labels())
        except CellError as error:  # In a stream, a word after many numbers.
            raise error.at(self.table.origin.place(error.index), name) from None

    def add_labels(self, name: str, read: Labels) -> None:
        self.labels[name], self.gaps[name] = read.labels, read.missing
        self.doubts[name] = read.doubts

    def _check_dates(self, node: Node) -> None:
        """Dates go only with dates. Without its quotes, 2024-01-31 would be the number 1992."""
        for comparison in (part for part in node.walk() if part.kind == "=="):
            for side, other in (comparison.parts, comparison.parts[::-1]):
                if side.kind != "name" or side.value not in self.numbers or names_in(other):
                    continue
                start, is_date = f"{side.text} {comparison.marks[1]}", _is_date(other)
                if side.value in self.dates and not is_date:
                    raise RegressionError(
                        f"{side.text} holds dates, so compare it with a date in quotes, with the "
                        f"year first, as in {start} '2024-01-31'."
                    )
                has_values = len(self.gaps[side.value]) < len(self.table)  # A batch may have none.
                if side.value not in self.dates and is_date and has_values:
                    raise RegressionError(
                        f"{side.text} holds numbers, not dates. Compare it with a number, as in "
                        f"{start} 2."
                    )

    def rounding(self) -> dict[str, int]:
        """How far rounding may have moved each column. Dates and times are exact."""
        return {
            name: EXACT if name in self.dates else possible_rounding(column)
            for name, column in self.numbers.items()
        }

    def missing(self) -> list[int]:
        return sorted(set().union(*self.gaps.values()))

    def frame(self, weights: Node | None = None, scalings: Scalings | None = None) -> Frame:
        """The complete rows."""
        size, origin = len(self.table), self.table.origin
        frame = Frame(self.numbers, range(size), self.labels, None, origin, scalings or {})
        if any(self.gaps.values()):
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


def _is_date(constant: Node) -> bool:
    try:
        return constant.kind == "text" and ValueField([constant.value]).numbers().kind == DATE
    except CellError:
        return False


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
