"""The names that the user gave find the table: its header is the line that holds them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, takewhile
from operator import itemgetter

from ...characters import folded
from ..dataset import made_unique
from .kinds import is_figure
from .read_options import Options
from .records import Record, Row

LINES_SEARCHED, ROWS_TRIED = 5000, 24

Splits = tuple[int, dict[str, Row]]  # A line, and its cells by each separator.
Rank = tuple[int, int]  # How many names a line holds, and whether 0, 1 or more rows bear it out.


class Names:
    """The columns that are wanted. The table may also supply "row", "line", "V1" and the like."""

    def __init__(self, options: Options) -> None:
        self.wanted = set() if options.header is False else set(map(folded, options.columns))
        self.numbered = {name for name in self.wanted if name[:1] == "v" and name[1:].isdigit()}
        self.needed = self.wanted - self.numbered - {"row", "line", ".row", ".line"}
        self._stems = {name.rstrip("0123456789.") for name in self.needed}  # Of x.1, it is x.

    def may_be_in(self, text: str) -> bool:
        return any(map(folded(text).__contains__, self._stems))

    def places(self, cells: Row) -> list[int]:
        """Which cells of a header are the columns that are wanted."""
        names = made_unique([folded(cell) or f"v{k + 1}" for k, cell in enumerate(cells)])
        return [k for k, name in enumerate(names) if name in self.wanted]

    def count_in(self, cells: Row) -> int:
        return len(self.needed.intersection(made_unique(list(map(folded, cells)))))

    def search(
        self, lines: Iterable[Splits], rows_from: Callable[[int, str], list[Record]]
    ) -> tuple[Rank, int, str]:
        """The first line that holds the most names over data, and the separator that suits it."""
        best = (0, 0), 0, ""
        for line, splits in lines if self.needed else ():
            ranks = {
                separator: (held, self._rows_that_fit(rows_from(line, separator)))
                for separator, cells in splits.items()
                if (held := self.count_in(cells)) and (held, 2) > best[0]
            }
            if ranks:
                separator, (held, rows) = max(ranks.items(), key=itemgetter(1))
                best = max(best, ((held, min(rows, 2)), line, separator), key=itemgetter(0))
            if best[0] == (len(self.needed), 2):
                break
        return best

    def _rows_that_fit(self, rows: list[Record]) -> int:
        """A title may hold the names too, but then the header comes before any data does."""
        header, width = rows[0].cells, len(rows[0].cells)

        def is_no_rival(row: Record) -> bool:
            if row.cells == header or not self.may_be_in(text := " ".join(row.cells)):
                return True
            ways_to_split = row.cells, re.split(r"[\s,;|]", text)
            return max(map(self.count_in, ways_to_split)) < self.count_in(header)

        data = self.data_under(list(takewhile(is_no_rival, rows)))
        return sum(len(row.cells) >= width and not row.cell(width) for row in data)

    def data_under(self, rows: Sequence[Record]) -> list[Record]:
        """The rows with a figure under the names in the first, up to any other table."""
        header, places, data = rows[0].cells, self.places(rows[0].cells), list[Record]()
        for above, row in zip(rows, rows[1:]):
            if row.cells != header and any(is_figure(row.cell(k)) for k in places):
                data.append(row)
            elif row.cells != header and data and row.line > above.next_line:
                break
        return data

    def block(self, rows: Sequence[Record], numbers: Sequence[int] = ()) -> slice:
        """The neighbouring columns that have the names. Empty ones part them from any others.

        A sheet has no cells for its empty columns, and gives the `numbers` of the others.
        """
        header, table = rows[0].cells, [rows[0], *self.data_under(rows)]
        if self.numbered:  # They count from the first column.
            return slice(0, len(header))
        used = [k for k in range(len(header)) if any(row.cell(k) for row in table)]
        runs = groupby(enumerate(used), lambda at: (numbers[at[1]] if numbers else at[1]) - at[0])
        blocks, places = [[k for _, k in run] for _, run in runs], self.places(header)
        # One block may have all the names. If none does, the table takes in several.
        whole = [b for b in blocks if len(self.places([header[k] for k in b])) == len(places)]
        named = {header[k] for k in places}
        blocks = whole[:1] or [block for block in blocks if any(header[k] in named for k in block)]
        # What has no heading at the right is a note. At the left, it labels the rows.
        return slice(blocks[0][0], max(k for k in blocks[-1] if header[k]) + 1)
