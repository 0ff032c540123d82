"""Where rows came from, so that a message can send the user to the right one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..display.numbers import listed


class Origin(NamedTuple):
    """A file's name and the line of each row; or neither, for data that was given in Python."""

    name: str = ""
    lines: Sequence[int] | None = None

    def number(self, row: int) -> int:
        """The row's line in the file, or else its position."""
        return row if self.lines is None else self.lines[row]

    def place(self, row: int) -> str:
        """The start of a message about one row."""
        if self.lines is None:
            return self.name or f"Row {row} (from 0)"
        return f"{self.name}, line {self.lines[row]}"

    def take(self, rows: Sequence[int]) -> Origin:
        if self.lines is None:
            return self
        if isinstance(rows, range) and rows.step == 1:
            return Origin(self.name, self.lines[rows.start : rows.stop])
        return Origin(self.name, [self.lines[row] for row in rows])


def name_rows(numbers: Sequence[int], are_lines: bool, total: int = 0) -> str:
    """Rows as a message lists them.

    >>> name_rows([25, 26], True), name_rows([3], False)
    ('lines 25 and 26', 'row 3, counting from 0')
    """
    text = ("s " if len(numbers) > 1 else " ") + listed(numbers, total=total)
    return f"line{text}" if are_lines else f"row{text}, counting from 0"
