"""Named fields of equal length, and where their rows came from: what lies beneath a `Table`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import NamedTuple

from ..characters import folded, quoted
from ..document.wording import listed
from ..engine.exact import picked
from ..errors import CellError, Notice, RegressionError
from .fields import NUMBER, Field, Numeric


class RowOrigin(NamedTuple):
    """A file's name and the line of each row; or neither, for data that was given in Python.

    A row has one name everywhere: "line 376" in a file, and else "row 374", counting from 0.
    """

    name: str = ""
    lines: Sequence[int] | None = None
    conditions: tuple[str, ...] = ()  # That the rows were selected by.
    positions: Sequence[int] | None = None  # Of the rows in the data that the user gave.

    @property
    def word(self) -> str:
        return "row" if self.lines is None else "line"

    def number(self, row: int) -> int:
        """The row's line in the file, or else its position."""
        if self.lines is not None:
            return self.lines[row]
        return row if self.positions is None else self.positions[row]

    def row_name(self, row: int) -> str:
        return f"{self.word} {self.number(row)}"

    def row_names(self, rows: Sequence[int]) -> str:
        return name_rows([self.number(row) for row in rows[:10]], self.word == "line", len(rows))

    def place(self, row: int) -> str:
        """The start of a message about one row."""
        if self.lines is not None:
            return f"{self.name}, {self.row_name(row)}"
        if self.name and self.positions is not None:
            return f"{self.name}, {self.row_name(row)} (from 0)"
        return self.name or f"Row {self.number(row)} (from 0)"

    def take(self, rows: Sequence[int]) -> RowOrigin:
        """The origin of some of the rows, which keep their numbers."""
        lines = None if self.lines is None else picked(self.lines, rows)
        positions = rows[:] if self.positions is None else picked(self.positions, rows)
        return self._replace(lines=lines, positions=positions)


def name_rows(numbers: Sequence[int], are_lines: bool, total: int = 0) -> str:
    """Rows as a message lists them.

    >>> name_rows([25, 26], True), name_rows([3], False)
    ('lines 25 and 26', 'row 3, counting from 0')
    """
    text = ("s " if len(numbers) > 1 else " ") + listed(numbers, total=total)
    return f"line{text}" if are_lines else f"row{text}, counting from 0"


def made_unique(names: list[str]) -> list[str]:
    """The names, with each one that is repeated numbered as R and pandas do it.

    >>> made_unique(["x", "x", "x.1", "x"])
    ['x', 'x.2', 'x.1', 'x.3']
    """
    taken, unique = set(names), []
    repeats: dict[str, int] = {}
    for name in names:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name}.{repeats[name]}"
        repeats.setdefault(name, 0)
        taken.add(new)
        unique.append(new)
    return unique


class FileDetails(SimpleNamespace):
    """What a table remembers of its file. The reader fills it in, and nothing changes it after."""

    path: str | None = None
    separator: str = ","
    decimal: str = "."
    row_names: str | None = None  # The heading of a first column that only labels the rows.
    encoding: str = "utf-8"
    has_bom: bool = False
    declares_separator: bool = False  # With a line such as "sep=;".
    sheet: str | None = None
    other_sheets: Sequence[str] = ()
    sheet_advice: str = ""  # Which of those might have been meant.
    headings: Mapping[str, str] = {}  # For each name that differs from its heading, as "x.1" does.
    header_line: int | None = None
    skipped: Mapping[str, Sequence[int]] = {}  # Lines, by the reason.
    found_separator: str | None = None  # Which may be blanks, where `separator` is for writing.
    notices: Sequence[Notice] = ()


class Dataset:
    """The columns of a table, as the rest of the package uses them."""

    def __init__(
        self,
        names: list[str],
        fields: list[Field],
        origin: RowOrigin | None = None,
        file_details: FileDetails | None = None,
    ) -> None:
        self.names, self.fields = names, fields
        self.origin, self.file_details = origin or RowOrigin(), file_details or FileDetails()

    @cached_property
    def _places(self) -> dict[str, int]:
        counts = Counter(self.names)
        return {name: k for k, name in enumerate(self.names) if counts[name] == 1}

    @property
    def columns(self) -> list[str]:
        """The names of the columns. A column of row names is not among them."""
        return self.names[self.file_details.row_names is not None :]

    def __len__(self) -> int:
        return len(self.fields[0]) if self.fields else 0

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self._matches(name))

    def _matches(self, name: str) -> list[int]:
        """The columns with this very name, or else those that differ in case, spaces or form."""
        if name in self._places:
            return [self._places[name]]
        return [k for k, other in enumerate(self.names) if folded(other) == folded(name)]

    def index(self, name: str) -> int:
        """The position of the one column that goes by this name."""
        if not isinstance(name, str):
            raise RegressionError(
                f"A column's name is text, not {name!r}. Give one name at a time."
            )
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
        near = [other for other in by_folded if re.match(rf"{re.escape(folded(name))}[\W_]", other)]
        near += get_close_matches(folded(name)[:200], by_folded, n=1, cutoff=0.5)
        hint = f" Did you mean {quoted(by_folded[near[0]])}?" if near else ""
        known = listed([quoted(other) for other in self.columns], 20) or "none"
        if self.file_details.sheet:
            where += f", sheet {quoted(self.file_details.sheet)},"
        raise RegressionError(
            f"{where} has no column {quoted(name)}.{hint} Its columns are {known}."
        )

    def field(self, name: str) -> Field:
        return self.fields[self.index(name)]

    def numbers(self, name: str) -> Numeric:
        """A column's exact numbers."""
        return self.numbers_at(self.index(name))

    def numbers_at(self, k: int) -> Numeric:
        try:
            return self.fields[k].numbers()
        except CellError as error:
            raise error.at(self.origin.place(error.index), self.names[k]) from None

    def numeric_columns(self) -> Iterator[tuple[int, str]]:
        """The position and name of each column of numbers."""
        start = len(self.names) - len(self.columns)
        named = enumerate(self.columns, start)
        return ((k, name) for k, name in named if self.fields[k].kind() == NUMBER)

    def notices(self, names: Iterable[str]) -> list[Notice]:
        """What a fit of these columns must tell its reader about how they were read."""
        notices, headings = list(self.file_details.notices), self.file_details.headings
        for k in dict.fromkeys(self.index(name) for name in names if name in self):
            name = self.names[k]
            if others := [quoted(other) for other in headings if headings[other] == name]:
                message = (
                    f"More than one column is headed {quoted(name)}, and the first was used. "
                    f"To use another, write {listed(others, conjunction='or')}."
                )
                notices.append(Notice("repeated name", message))
            notices += self.fields[k].notices(name)
        return notices

    def take(self, rows: Sequence[int]) -> Dataset:
        """The rows at these positions."""
        fields = [field.take(rows) for field in self.fields]
        return Dataset(list(self.names), fields, self.origin.take(rows), self.file_details)

    def only(self, names: Iterable[str]) -> Dataset:
        """The named columns."""
        used = sorted(set(map(self.index, names)))
        fields = [self.fields[k] for k in used]
        return Dataset([self.names[k] for k in used], fields, self.origin, self.file_details)
