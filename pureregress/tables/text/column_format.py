"""How a column of text is to be read: decided once for the whole column, never cell by cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, islice
from typing import TYPE_CHECKING

from ...characters import in_ascii
from ..fields import DATE, pack, unpack
from .cells import MISSING, MISSING_NUMBER, is_number, marks_shown
from .read_options import Options

if TYPE_CHECKING:
    from .dates import DateReader

OPEN = "?"  # As a decimal mark: nothing has settled it.


class ColumnFormat:
    """A column's kind, decimal mark and date order, each settled when it is first needed.

    A slice of a table shares its format with the whole. A stream shows it one part after
    another as `evidence`, and what is settled stays so.
    """

    def __init__(
        self, options: Options, file_mark: str | None = None, is_from_sheet: bool = False
    ) -> None:
        self.options, self.is_from_sheet = options, is_from_sheet
        # What the rest of the file suggests, or OPEN where even a point may mark thousands.
        self.file_mark = file_mark
        self.evidence: Sequence[str] = ()
        self.kind: str | None = None
        self.mark = options.decimal
        self.levels = Levels()
        self.signs: set[str] = set()  # Of currencies, and percent.
        self.gaps = MISSING_NUMBER.union(options.missing) if options.missing else MISSING_NUMBER

    @cached_property
    def dates(self) -> DateReader:
        from .dates import DateReader

        return DateReader(self.options.dates)

    def text_gaps(self) -> frozenset[str]:
        return MISSING.union(self.options.missing).difference(self.options.keep)

    def bare(self, batch: str) -> list[str]:
        """The cells without the blanks around them, nor the flags and units of --strip."""
        cells = list(map(str.strip, unpack(batch)))
        if cells and cells[0].endswith("s"):
            cells = list(map(_in_seconds, cells))
        return list(map(self._stripped, cells)) if self.options.strip else cells

    def _stripped(self, cell: str) -> str:
        for word in self.options.strip:
            rest = cell.removesuffix(word) if cell.endswith(word) else cell.removeprefix(word)
            rest = rest.strip()
            if rest not in ("", cell) and (rest in self.gaps or is_number(rest)):
                return "-" + rest if word == "-" and cell.endswith("-") else rest
        return cell

    def filled_cells(self) -> Iterator[str]:
        cells = chain.from_iterable(map(self.bare, self.evidence))
        return filterfalse(self.gaps.__contains__, cells)

    def follow(self, fitted: ColumnFormat) -> None:
        """Read new values as the column that was fitted was read, where they leave it open."""
        self.file_mark = self.file_mark or fitted.mark or fitted.file_mark
        self.levels.follow(fitted.levels)
        if fitted.kind == DATE:
            self.kind, self.dates = DATE, fitted.dates.for_more()
            self.shows_dates()  # They may fit another --date-format.

    def shows_dates(self) -> bool:
        """Whether the cells fit --date-format, or are months like 01.2024 beside decimal commas."""
        first = list(islice(self.filled_cells(), 20))
        if self.options.date_format and self.dates.choose_format(self.options.date_format, first):
            return True
        return self.file_mark in (",", OPEN) and all(
            re.fullmatch(r"(0[1-9]|1[0-2])\.(19|20)\d\d", cell) for cell in first
        )

    def decimal_mark(self) -> str:
        """The mark that the cells show. Failing that, the file's, unless "1,234" is left open."""
        if self.mark:
            return self.mark
        batches = map(pack, map(self.bare, self.evidence)) if self.options.strip else self.evidence
        texts = list(map(in_ascii, batches))
        has_comma = any("," in text for text in texts)
        if not has_comma and not any("." in text for text in texts):
            return "."
        trusts_point = not has_comma and self.file_mark in (None, ".")
        doubted = texts[:1] if self.file_mark == "." else texts  # For cells like 1.234.567.
        if trusts_point and not any(map(_has_two_points, doubted)):
            self.mark = "."
        elif shown := next(filter(None, map(marks_shown, texts)), None):
            self.mark = max(".,", key=lambda mark: shown[mark])
        elif trusts_point or (has_comma and self.file_mark in (".", ",")):
            self.mark = self.file_mark or "."
        elif has_comma and not self.file_mark and any(sign in texts[0] for sign in "¥円₩"):
            self.mark = "."  # They have no decimals, so the comma marks thousands.
        return self.mark or OPEN


def _in_seconds(cell: str) -> str:
    """What the shell's `time` prints, such as 1m2.5s, as a number: 62.5."""
    time = re.fullmatch(r"(\d{1,9})m(\d\d?)([.,]\d+)s", cell)
    return f"{60 * int(time[1]) + int(time[2])}{time[3]}" if time else cell


def _has_two_points(text: str) -> bool:
    return b".." in text.encode(errors="replace").translate(None, b"0123456789")


class Levels:
    """The spellings that a column of numbers has shown so far, as levels of `factor(x)`.

    A level is named by its value, so cells 1.0 and 2.0 give levels 1 and 2. But "3.1" and "3.10"
    may be two versions, so spellings that share a value are kept apart, each under its own name.
    """

    def __init__(self) -> None:
        self.are_numbers: bool | None = None
        self.values: dict[str, str] = {}  # By spelling: "1.0" is "1", and a missing one is "".
        self.seen_in: object = None  # The cells that were looked at last.
        self._fitted: dict[str, str] = {}

    def follow(self, fitted: Levels) -> None:
        """Name new values as those that were fitted were named."""
        self._fitted = fitted.values
        if fitted.are_numbers is False:
            self.are_numbers = False

    def names(self) -> dict[str, str]:
        """The level of each spelling."""
        known = self._fitted or self.values
        counts = Counter(known.values())
        shared = [cell for cell, value in known.items() if value and counts[value] > 1]
        return self.values | known | {cell: cell for cell in shared}

    def choices(self) -> dict[str, str]:
        """What another batch must have in common with this one, to have the same levels."""
        if self.are_numbers is False:
            return {"the naming of levels": "as written"}
        names = {cell: name for cell, name in self.names().items() if cell not in MISSING}
        choices = {f"the spelling of level {name}": cell for cell, name in names.items() if name}
        choices |= {f"the name of level {cell}": name for cell, name in names.items() if name}
        if any(cell != name for cell, name in names.items()):
            choices["the naming of levels"] = "by value"
        return choices
