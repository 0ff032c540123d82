"""A constant that is compared with a column is read as one more cell of that column."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ..engine.exact import without
from ..errors import CellError, NotANumber, RegressionError
from ..tables.dataset import Dataset
from ..tables.fields import DATE, TEXT, Field
from ..tables.text.read_options import Options
from ..tables.text.text_field import TextField
from .evaluation import number_in
from .syntax import Node, names_in


def with_constants_read(node: Node, table: Dataset) -> Node:
    """A condition in which each quoted value is the number that it stands for in its column."""
    node = node._replace(parts=tuple(with_constants_read(part, table) for part in node.parts))
    for k, value in _constants(node, table):
        if node.parts[k].kind == "text":
            parts = list(node.parts)
            parts[k] = Node("exact", f"<{value}>", parts[k].at, str(value))
            node = node._replace(parts=tuple(parts))
    return node


def check_constants(node: Node, table: Dataset) -> None:
    """A formula outlives its table, so its constants must mean the same without the column."""
    for comparison in node.walk():
        for k, value in _constants(comparison, table):
            constant = comparison.parts[k]
            with suppress(RegressionError):
                if number_in(constant) == value:
                    continue
            field = table.field(names_in(comparison)[0])
            is_date = field.kind() == DATE
            plain = f"'{field.time_style().text(value)}'" if is_date else f"{float(value):.15g}"
            raise RegressionError(
                f"In {comparison.text}, {constant.text} would not be read as the column's own "
                f"values are. If it means {plain}, write that."
            )


def clock_times(node: Node, table: Dataset) -> dict[str, str]:
    """What each time of day in a condition means. That changes once its column passes midnight."""
    meanings = {}
    for comparison in node.walk():
        for name in names_in(comparison)[:1] if comparison.kind == "==" else ():
            column = table.field(name)
            if column.kind() == DATE and not (style := column.time_style()).has_days:
                for k, value in _constants(comparison, table):
                    meanings[comparison.parts[k].value] = style.text(value)
    return meanings


def _constants(comparison: Node, table: Dataset) -> Iterator[tuple[int, Fraction]]:
    """The side of a comparison that is a constant, and its value as the column reads it."""
    for k, constant in enumerate(comparison.parts if comparison.kind == "==" else ()):
        side = comparison.parts[1 - k]
        fields = [table.field(name) for name in names_in(side)]
        is_typed = not names_in(constant) and constant.kind != "exact"
        if not (is_typed and fields) or any(field.kind() == TEXT for field in fields):
            continue
        if all(len(table.numbers(name).missing) == len(table) for name in names_in(side)):
            continue  # A batch may have no values to go by.
        if dates := _dates_in(side, table):
            yield k, _date(comparison, constant, table.field(dates[0]))
        elif constant.kind == "text" and fields[0].kind() == DATE:
            yield k, _duration(comparison, constant, fields[0])
        elif constant.kind == "text" or (constant.kind == "number" and side.kind == "name"):
            yield k, _number(comparison, constant, fields[0])


def _dates_in(node: Node, table: Dataset) -> list[str]:
    """The columns that make an expression a date: day - 7 is one, but day - start is not."""
    if node.kind == "name":
        return [node.value] if table.field(node.value).kind() == DATE else []
    if node.kind != "+":
        return _dates_in(node.parts[0], table) if node.value == "I" and node.parts else []
    added, taken = list[str](), list[str]()
    for mark, part in zip(node.marks, node.parts):
        (added if mark == "+" else taken).extend(_dates_in(part, table))
    return added[len(taken) :]


def _read(comparison: Node, constant: Node, cell: Field, advice: str) -> Fraction:
    try:
        read = cell.numbers()
    except NotANumber:
        raise RegressionError(advice) from None
    except CellError as error:
        raise RegressionError(f"In {comparison.text}, {error}") from None
    if read.missing:
        raise RegressionError(advice)
    return read.column[0]


def _number(comparison: Node, constant: Node, column: Field) -> Fraction:
    cell, name = column.more([constant.value]), names_in(comparison)[0]
    if cell.kind() == DATE:
        raise RegressionError(f"{name} holds numbers, not dates. Compare it with a number.")
    advice = f"{constant.text} is compared with numbers, but is not clearly one. Write a number."
    return _read(comparison, constant, cell, advice)


def _duration(comparison: Node, constant: Node, column: Field) -> Fraction:
    """Of one time less another, or of the time of day."""
    cycles = [
        part for part in comparison.walk() if part.kind == "%%" and part.parts[0].kind == "name"
    ]
    if cycles and (zone := column.time_style().zone):
        name, hours = cycles[0].parts[0].text, f"{abs(zone) / 3.6e12:g}"
        raise RegressionError(
            f"{cycles[0].text} is the time of day in UTC. For that in the zone of {name}, write "
            f"({name} {'+' if zone > 0 else '-'} {hours}/24) %% 1."
        )
    formats = column.format.options.date_format if isinstance(column, TextField) else ()
    cell = TextField.of([constant.value], Options(date_format=formats))
    advice = f"{comparison.text} compares a length of time. Write a number of days, or '01:30:00'."
    value = _read(comparison, constant, cell, advice)
    if cell.kind() == DATE and cell.format.dates.has_days:
        raise RegressionError(advice)
    return value


def _date(comparison: Node, constant: Node, column: Field) -> Fraction:
    """Without its quotes, 2024-01-31 would be the number 1992."""
    from ..tables.text.dates import period_of

    values, gaps, _ = column.numbers()
    rows = without(gaps, len(values))
    example = column.time_style().text(values[rows[0]]) if rows else "2024-01-31"
    advice = (
        f"{comparison.text} is about dates or times, so it needs a date in quotes, or a time, like "
        f"those of its column, with any year first: '{example}'."
    )
    if constant.kind != "text":
        raise RegressionError(advice)
    start = _read(comparison, constant, column.more([constant.value]), advice)
    period, days = period_of(constant.value)
    # A date is the start of its period, which is what is meant in "before" and in "from".
    mark = comparison.marks[1]
    is_bound = mark in (("<", ">=") if comparison.parts[1] is constant else (">", "<="))
    if days and not is_bound and (period != "day" or mark in ("==", "!=")):
        low, high = (end * values.denominator for end in (start, start + days))
        if any(low < values.integers[row] < high for row in rows):
            raise RegressionError(
                f"In {comparison.text}, {constant.text} is a whole {period}, and rows lie within "
                f"it. Compare with its ends, as in >= '{column.time_style().text(start)}' and "
                f"< '{column.time_style().text(start + days)}'."
            )
    return start
