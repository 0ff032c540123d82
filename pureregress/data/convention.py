"""How a column of text is to be read: decided once for the whole column, never cell by cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Union

from ..display.text import quoted
from ..errors import CellError
from .cells import MISSING, MISSING_NUMBER, in_ascii, is_infinite, is_number, marks_shown
from .options import Options

if TYPE_CHECKING:
    from .dates import DateReader

NUMBER, DATE, TEXT = "number", "date", "text"
_VOTERS = 100_000  # cells
OPEN = "?"  # As a decimal mark: nothing has settled it.

# A batch of cells is kept as one string with a cell on each line, a tenth the size of a list of
# strings. Only a batch with a line break inside a cell has to stay a list.
Packed = Union[str, list[str]]


def pack(cells: Sequence[str]) -> Packed:
    text = "\n".join(cells)
    return text if text.count("\n") == len(cells) - 1 else list(cells)


def unpack(batch: Packed) -> list[str]:
    return batch.split("\n") if isinstance(batch, str) else batch


@lru_cache(maxsize=4096)
def kind_of_cell(cell: str) -> str:
    """Whether a stripped cell is a number, a date or text."""
    if is_number(cell) or is_infinite(cell):
        return NUMBER
    if sum(map(str.isdigit, cell[:80])) < 3:  # As few as 1:30 has.
        return TEXT
    from .dates import is_date

    return DATE if is_date(cell) else TEXT


class Convention:
    """A column's kind, decimal mark and date order, each settled when it is first needed.

    A slice of a table shares its convention with the whole. A stream shows it one part after
    another as `evidence`, and what is settled stays so.
    """

    def __init__(self, options: Options, file_mark: str | None = None) -> None:
        self.options = options
        # What the rest of the file suggests, or OPEN where even a point may mark thousands.
        self.file_mark = file_mark
        self.evidence: Sequence[Packed] = ()
        self.kind: str | None = None
        self.mark = options.decimal
        self.has_numbers_as_levels: bool | None = None
        self.signs: set[str] = set()
        self.gaps = MISSING_NUMBER.union(options.missing)
        self.text_gaps = MISSING.union(options.missing).difference(options.keep)

    @cached_property
    def dates(self) -> DateReader:
        from .dates import DateReader

        return DateReader(self.options.dates)

    def filled_cells(self) -> Iterator[str]:
        cells = map(str.strip, chain.from_iterable(map(unpack, self.evidence)))
        return (cell for cell in cells if cell not in self.gaps)

    def shows_months(self) -> bool:
        """Whether cells like 01.2024 are months, as they are where a point is no decimal mark."""
        return self.file_mark in (",", OPEN) and all(
            re.fullmatch(r"(0[1-9]|1[0-2])\.(19|20)\d\d", cell)
            for cell in islice(self.filled_cells(), 20)
        )

    def follow(self, fitted: Convention) -> None:
        """Read new values as the column that was fitted was read, where they leave it open."""
        self.file_mark = self.file_mark or fitted.mark or fitted.file_mark
        if fitted.kind == DATE:
            self.dates.order = self.dates.order or fitted.dates.order
            self.dates.zoned |= fitted.dates.zoned

    def kind_by_vote(self) -> str:
        """The kind that most cells have. A tie goes against text, so a stray word is noticed."""
        counts = Counter(islice(self.filled_cells(), _VOTERS))
        by_cell: Counter[str] = Counter()
        by_value: Counter[str] = Counter()
        sample = list(islice(counts, 0, None, len(counts) // 1000 + 1))
        for cell in sample:
            kind = kind_of_cell(cell)
            by_cell[kind] += counts[cell]
            by_value[kind] += 1
        for kind in sorted([NUMBER, DATE], key=lambda kind: -by_cell[kind]):
            if by_cell[kind] and (
                by_cell[kind] >= by_cell[TEXT] or by_value[kind] >= by_value[TEXT]
            ):
                return kind
        return NUMBER if _are_measurements(sample) else TEXT

    def decimal_mark(self) -> str:
        """The mark that the cells show. Failing that, the file's, unless "1,234" is left open."""
        if self.mark:
            return self.mark
        texts = [in_ascii(b if isinstance(b, str) else "\n".join(b)) for b in self.evidence]
        has_comma = any("," in text for text in texts)
        if not has_comma and not any("." in text for text in texts):
            return "."
        trusts_point = not has_comma and self.file_mark in (None, ".")
        if trusts_point and not any(map(_has_two_points, texts)):
            self.mark = "."
        elif shown := next(filter(None, map(marks_shown, texts)), None):
            self.mark = max(".,", key=lambda mark: shown[mark])
        elif trusts_point or (has_comma and self.file_mark in (".", ",")):
            self.mark = self.file_mark or "."
        return self.mark or OPEN


def _has_two_points(text: str) -> bool:
    return b".." in text.encode(errors="replace").translate(None, b"0123456789")


def refuse_open_mark(cells: Sequence[str]) -> None:
    """Raise for the first number whose value hangs on a decimal mark that nothing has settled."""
    for index, cell in enumerate(cells):
        mark = "," if "," in in_ascii(cell) else "."
        if mark in in_ascii(cell) and is_number(cell):
            raise CellError(
                index,
                quoted(cell),
                f'is ambiguous: "{mark}" may mark decimals or thousands. '
                'Pass --decimal "." or --decimal "," to say which is the decimal mark.',
            )


def _are_measurements(cells: list[str]) -> bool:
    """Whether the cells are numbers that failed to read: "12 kg", "~3.5", "7-"."""
    parts = [re.fullmatch(r"[<>~≈]? ?([-+−]?[\d.,]+)(\D{0,12}\d?)", cell[:60]) for cell in cells]
    units = Counter(match[2] for match in parts if match and is_number(match[1]))
    return len(cells) > 1 and max(units.values(), default=0) > max(1, len(cells) / 2)
