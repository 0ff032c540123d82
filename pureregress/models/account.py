"""What a model knows of its rows besides their sums: which were left out, and why."""

from __future__ import annotations

from typing import NamedTuple

from ..formulas.frame import Frame, Selection
from ..formulas.syntax import Node

# A stream counts all the rows that it leaves out, but lists only so many, to stay small.
LISTED_IN_A_STREAM = 100_000
_NAMED = 10


class Account(NamedTuple):
    rows_seen: int
    dropped_count: int
    dropped_rows: list[int]  # Positions, from 0.
    dropped_lines: list[int]  # Of the first few, if the rows came from a file.
    gappy_columns: list[str]
    doubts: list[tuple[str, str]]  # A column of text, and a word in it that was taken as missing.
    weightless_count: int
    weights: str | None  # Their expression.
    dates: list[str]

    def plus(self, other: Account) -> Account:
        later = [self.rows_seen + row for row in other.dropped_rows[:LISTED_IN_A_STREAM]]
        return Account(
            self.rows_seen + other.rows_seen,
            self.dropped_count + other.dropped_count,
            (self.dropped_rows + later)[:LISTED_IN_A_STREAM],
            (self.dropped_lines + other.dropped_lines)[:_NAMED],
            sorted({*self.gappy_columns, *other.gappy_columns}),
            sorted({*self.doubts, *other.doubts}),
            self.weightless_count + other.weightless_count,
            self.weights,
            sorted({*self.dates, *other.dates}),
        )


def account_of(selection: Selection, used: Frame, weights: Node | None) -> Account:
    size, expression, dates = (
        selection.size,
        weights.text if weights else None,
        sorted(selection.dates),
    )
    if size == len(used):
        return Account(size, 0, [], [], [], [], 0, expression, dates)
    dropped, lines = selection.missing(), used.origin.lines
    return Account(
        size,
        len(dropped),
        dropped,
        [lines[row] for row in dropped[:_NAMED]] if lines else [],
        sorted([name for name, gaps in selection.gaps.items() if gaps]),
        sorted([(name, word) for name, words in selection.doubts.items() for word in words]),
        size - len(dropped) - len(used),
        expression,
        dates,
    )
