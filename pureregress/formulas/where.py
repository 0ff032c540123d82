"""Choosing rows by a condition, such as sex == 'm' & weight > 2.5, or line != 376.

As in R, a comparison with a missing value is unknown, and a row is kept only if the whole
condition is true whatever that value is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, count

from ..characters import quoted
from ..core import Column
from ..document.wording import listed
from ..engine.exact import extent
from ..errors import CellError, Notice, RegressionError, warn
from ..tables.dataset import Dataset
from ..tables.python_data import RowNumbers, ValueField
from .constants import clock_times, with_constants_read
from .evaluation import Evaluator
from .expressions import check, is_condition
from .frame import Frame, Selection, missing_in, text_among
from .syntax import Node, names_in, parse_expression, pointing, spelled

# In this order, "and" is the smaller of two answers and "or" is the larger.
_NO, _UNKNOWN, _YES = range(3)
_CURLY_QUOTES = "“”‘’„"


def where(table: Dataset, condition: str) -> Dataset:
    """The rows for which the condition holds. They remember it, for reports to say so."""
    return selected_by(condition, table.take(rows_where(table, condition)))


def selected_by(condition: str, chosen: Dataset) -> Dataset:
    conditions = dict.fromkeys([*chosen.origin.conditions, condition.strip()])
    origin = chosen.origin._replace(conditions=tuple(conditions))
    return Dataset(chosen.names, chosen.fields, origin, chosen.file_details)


def rows_where(table: Dataset, condition: str) -> list[int]:
    """The positions of those rows, with a warning if the condition seems to be misspelt."""
    question = Condition(condition, table)
    rows = question.rows()
    for notice in question.misspellings():
        warn(notice.message)
    return rows


def row_variable(table: Dataset) -> str:
    """What a condition calls a row's number: line or row, with a dot if a column has that name."""
    word = table.origin.word
    return f".{word}" if word in table else word


class Condition:
    """A question that each row of a table answers with yes, no or unknown."""

    def __init__(self, text: str, table: Dataset) -> None:
        if not isinstance(text, str):
            raise RegressionError(
                f'The condition must be text such as "x > 2", not this {type(text).__name__}. '
                "To select by a mask, write table[mask]."
            )
        if not text.strip():
            raise RegressionError('The condition is empty. Write one such as "x > 2".')
        self.text, self.node = text, parse_expression(text)
        self.row_numbers = self._names_of_row_numbers(table)
        self.table = _with_row_numbers(table, self.row_numbers)

    def _names_of_row_numbers(self, table: Dataset) -> list[str]:
        word = table.origin.word
        wanted = [name for name in names_in(self.node) if name not in table]
        for name in names_in(self.node):
            if word == "row" and name in table and isinstance(table.field(name), RowNumbers):
                problem = (
                    "row counts from 1 in the formula, but from 0 in a condition. Write .row here, "
                    "which is 0 for the first row."
                )
                raise pointing(self.text, self.text.find(name), problem)
        if word in names_in(self.node) and word in table and word not in table.names:
            column = spelled(table.names[table.index(word)])
            problem = f"write {column} for that column, or .{word} for the number of the {word}."
            raise pointing(self.text, self.text.find(word), problem)
        if other := next((n for n in wanted if n in ("line", "row") and n != word), None):
            problem = f"the rows of this table go by {word}, as in {word} != 5."
            raise pointing(self.text, self.text.find(other), problem)
        return [name for name in wanted if name in (word, f".{word}")]

    def rows(self) -> list[int]:
        answers = self._answers(self.node, [True] * len(self.table))
        return list(compress(count(), map(_YES.__eq__, answers)))

    def _answers(self, node: Node, is_open: Sequence[bool]) -> Sequence[int]:
        """Only open rows are looked at, so that x > 0 & log(x) < 1 never takes log(0)."""
        if node.kind == "!":
            return [_YES - answer for answer in self._answers(node.parts[0], is_open)]
        if node.kind in ("&", "|"):
            joined, final = (min, _NO) if node.kind == "&" else (max, _YES)
            answers = self._answers(node.parts[0], is_open)
            for part in node.parts[1:]:
                is_open = [was and answer != final for was, answer in zip(is_open, answers)]
                answers = list(map(joined, answers, self._answers(part, is_open)))
            return answers
        if node.kind == "call" and node.value == "is.na":
            return self._gaps(node)
        answers = [_UNKNOWN] * len(self.table)
        self._check(node)
        node = with_constants_read(node, self.table)
        for block in self._complete_rows(node).blocks("Selecting"):
            rows = _open_among(block, is_open)
            try:
                for row, holds in zip(rows.rows, rows.evaluator().holds(node)):
                    answers[row] = _YES if holds else _NO
            except CellError as error:
                raise RegressionError(f"{rows.place(error.index)}: {error}") from None
        return answers

    def _gaps(self, call: Node) -> Sequence[int]:
        if call.marks != ("",) or call.parts[0].kind != "name":
            raise pointing(self.text, call.at, "is.na() takes one column, as in is.na(x).")
        answers = [_NO] * len(self.table)
        for row in missing_in(call.parts[0].value, self.table):
            answers[row] = _YES
        return answers

    def _check(self, node: Node) -> None:
        check(node, self.text)
        if not is_condition(node) and node.kind != "name":
            problem = f"{node.text} is not a condition. Compare it with something, as in x > 2."
            raise pointing(self.text, node.at, problem)
        self._check_quotes(node)

    def _complete_rows(self, node: Node) -> Frame:
        selection = Selection(self.table)
        if node.kind == "name" and text_among([node.value], self.table):
            selection.read_labels(node.value)
        else:
            selection.read(node)
        return selection.frame()

    def _check_quotes(self, node: Node) -> None:
        """In sex == m, the m is most likely a level whose quotes were left out, or were eaten."""
        if node.kind != "==" or any(side.kind != "name" for side in node.parts):
            return
        left, right = node.parts
        if right.value in self.table or right.value in self.row_numbers:
            return
        if right.value in ("NA", "NaN", "nan", "None"):
            problem = f"to ask whether a value is missing, write is.na({left.text})."
            raise pointing(self.text, right.at, problem)
        if text_among([left.value], self.table):
            problem = (
                f"there is no column {right.text}. For a level, use plain single quotes: "
                f"{left.text} {node.marks[1]} '{right.value.strip(_CURLY_QUOTES)}'."
            )
            raise pointing(self.text, right.at, problem)

    def clock_times(self) -> dict[str, str]:
        return clock_times(self.node, self.table)

    def misspellings(self) -> Iterator[Notice]:
        """A level or a line that no row has is most likely a slip, which != would hide."""
        for node in self.node.walk():
            if node.kind != "==" or node.marks[1] not in ("==", "!="):
                continue
            column, value = sorted(node.parts, key=lambda side: side.kind != "name")
            if column.kind == "name" and value.kind in ("text", "number"):
                yield from self._absence(column, value, node._replace(marks=("==", "==")))

    def _absence(self, column: Node, value: Node, equality: Node) -> Iterator[Notice]:
        name, size = column.value, len(self.table)
        if size and name in self.row_numbers:
            numbers = self.table.numbers(name).column
            if value.text.isdigit() and int(value.text) not in numbers.integers:
                low, high = extent(numbers)
                message = f"No row is {name} {value.text}. The numbers run from {low} to {high}."
                yield Notice("no such value", message)
        elif size and text_among([name], self.table):
            read = self.table.field(name).labels()
            levels = sorted(set(read.labels).difference(read.labels[row] for row in read.missing))
            if not any(Evaluator({}, {name: levels}, len(levels), {}).holds(equality)):
                known = listed([quoted(level) for level in levels], 10)
                message = f"{column.text} is never {value.text}. Its values are {known}."
                yield Notice("no such value", message)


def _with_row_numbers(table: Dataset, names: list[str]) -> Dataset:
    if not names:
        return table
    numbers = ValueField.of_column(Column(list(map(table.origin.number, range(len(table))))))
    fields = [*table.fields, *[numbers] * len(names)]
    return Dataset([*table.names, *names], fields, table.origin, table.file_details)


def _open_among(block: Frame, is_open: Sequence[bool]) -> Frame:
    kept = list(compress(count(), map(is_open.__getitem__, block.rows)))
    return block if len(kept) == block.size else block.take(kept)
