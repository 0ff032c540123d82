"""A first look at a table: how its file was read, what each column holds, and the correlations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import nan

from ..characters import quoted, shorten
from ..core import Column, correlation_of, dot
from ..document import Block, Document, Grid, Lines, Statistics
from ..document.wording import counted, listed, nearest, significant
from ..engine.basics import describe_column
from ..engine.exact import extent, possible_rounding, take, without
from ..engine.large.summation import packed_cross_products
from ..engine.rank import is_constant
from ..engine.sums import Sums
from ..errors import MAX_MODEL_COLUMNS, RegressionError, warn
from .dataset import Dataset, name_rows
from .fields import DATE, TEXT
from .text.read_options import SEPARATORS

_BLOCK_ROWS = 4096


def describe(data: Dataset) -> Statistics:
    """`describe` for each column of numbers, leaving its missing values out."""
    if described := _statistics(data):
        return described
    where = data.origin.name or "The table"
    raise RegressionError(f"{where} has no column of numbers. Check the file's contents.")


def _statistics(data: Dataset) -> Statistics:
    described = Statistics()
    for k, name in data.numeric_columns():
        try:
            column, missing, _ = data.numbers_at(k)
        except RegressionError as error:
            warn(f"Column {quoted(name)} is not described. {error}")
            continue
        if len(missing) < len(column):
            present = take(column, without(missing, len(column)))
            described[f"{name} ({k + 1})" if name in described else name] = describe_column(present)
    return described


def overview(data: Dataset) -> Document:
    """How the table was read, every column with its kind, and the statistics of the numbers."""
    columns = [[name, *_column(data, k)] for k, name in enumerate(data.names)]
    blocks: list[Block] = [
        Lines(_reading(data)),
        Grid([["", "kind", "values", "missing"], *columns], text_columns=3),
    ]
    if statistics := _statistics(data):
        blocks.append(statistics.grid())
    for notice in data.notices(data.columns):
        warn(notice.message)
    return Document(blocks)


def _reading(data: Dataset) -> list[str]:
    file_details, lines = data.file_details, data.origin.lines
    size = f"{counted(len(data), 'row')}, {counted(len(data.columns), 'column')}"
    facts = [f"{data.origin.name}: {size}"]
    facts += [f"Selected: {condition}" for condition in data.origin.conditions]
    if file_details.sheet is not None:
        facts.append(f"Sheet: {file_details.sheet}")
    elif file_details.found_separator == "JSON":
        return [*facts, "Format: JSON"]
    elif len(data.names) > 1:
        words = {mark: word for word, mark in SEPARATORS.items()}
        mark = file_details.found_separator or file_details.separator
        facts.append(f"Separator: {words.get(mark, mark)}")
    if file_details.decimal == ",":
        facts.append("Decimal mark: comma")
    facts.append(
        f"Header: line {file_details.header_line}" if file_details.header_line else "No header"
    )
    if lines:
        facts.append(f"Data: lines {lines[0]} to {lines[-1]}")
    for why, skipped in file_details.skipped.items():
        if skipped:
            facts.append(f"Skipped ({why}): {name_rows(skipped, True)}")
    return facts


def _column(data: Dataset, k: int) -> list[str]:
    """A column's kind, a glimpse of its values, and how many are missing."""
    field = data.fields[k]
    kind = "row names" if k < len(data.names) - len(data.columns) else field.kind()
    if kind in (TEXT, "row names"):
        labels, gaps, _ = field.labels()
        levels = Counter(labels[row] for row in without(gaps, len(labels)))
        commonest = [shorten(level, 12, "...") for level, _ in levels.most_common(3)]
        return [kind, listed(commonest, 3 if len(levels) < 4 else 2, len(levels)), str(len(gaps))]
    try:
        column, missing, _ = data.numbers_at(k)
    except RegressionError as error:
        warn(f"Column {quoted(data.names[k])} is not described. {error}")
        return [kind, "cannot be read", ""]
    if len(missing) == len(column):
        return ["empty", "", str(len(missing))]
    ends = extent(take(column, without(missing, len(column))))
    if kind != DATE:
        return [kind, " to ".join(map(significant, ends)), str(len(missing))]
    is_clock = field.conventions().get("the kind of time") == "clock times"
    first, last = (field.time_style().text(nearest(end, Fraction(1, 86400))) for end in ends)
    span = f"{first[:16]} to {last[:16]}{last[19:]}"  # To the minute, and with any zone.
    return ["time" if is_clock else kind, span, str(len(missing))]


def correlations(table: Dataset) -> Statistics:
    """Each r is from the rows that have both values. It is nan if either is constant there."""
    numeric = dict(table.numeric_columns())
    if not 2 <= len(numeric) <= MAX_MODEL_COLUMNS:
        raise RegressionError(
            f"Correlations take from 2 to {MAX_MODEL_COLUMNS} columns of numbers, and "
            f"{table.origin.name or 'the table'} has {len(numeric)}."
        )
    names = list(numeric.values())
    found = Statistics({name: dict.fromkeys(names, nan) for name in names})
    if not table:
        return found
    read = [table.numbers_at(k) for k in numeric]
    columns, gaps = [each.column for each in read], [set(each.missing) for each in read]
    roundings = [possible_rounding(column) for column in columns]
    # A missing value is held as 0, so Σxy is already that of the rows which have both.
    totals, *products = _sums(columns).table

    def total_and_squares(k: int, other: int) -> tuple[int, int]:
        """Σx and Σx² of one column, without the rows that the other lacks."""
        lost = list(map(columns[k].integers.__getitem__, gaps[other]))
        return totals[k + 1] - sum(lost), products[k][k + 1] - dot(lost, lost)

    for i, j in combinations_with_replacement(range(len(names)), 2):
        n = len(table) - len(gaps[i] | gaps[j])
        (x, xx), (y, yy) = total_and_squares(i, j), total_and_squares(j, i)
        sxx, syy = Fraction(n * xx - x * x), Fraction(n * yy - y * y)  # Each is n times too large.
        if is_constant(sxx, Fraction(n * xx), roundings[i]):
            continue
        if is_constant(syy, Fraction(n * yy), roundings[j]):
            continue
        r = correlation_of(Fraction(n * products[i][j + 1] - x * y), sxx, syy)
        found[names[i]][names[j]] = found[names[j]][names[i]] = r
    return found


def _sums(columns: Sequence[Column]) -> Sums:
    rows = range(len(columns[0]))
    blocks = ([take(c, rows[at : at + _BLOCK_ROWS]) for c in columns] for at in rows[::_BLOCK_ROWS])
    return reduce(Sums.plus, (Sums.of(block, None, packed_cross_products) for block in blocks))
