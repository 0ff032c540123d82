"""A table as R and pandas print it: each name ends just where its cells end.

Names and cells may hold blanks, and a row may have a name of its own at the left. So to count the
words of a line would put numbers under the wrong names. The places where they end tell instead.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from ...characters import width
from ...errors import RegressionError
from .cells import MISSING_NUMBER, is_number, is_value, is_word
from .header import Layout
from .records import Row, Splitter

_FILLER = "\uffff"  # No text has it.
_RUNS_SEEN = 50  # Each is compared with every word of a row.


def find_printout(lines: list[str], may_have_title: bool) -> Printout | None:
    """The one whose header is the first of these lines, or is among the first few."""
    spreads: list[Callable[[str], str]] = [str]  # pandas counts characters.
    if not all(map(str.isascii, lines)):
        spreads.append(_as_shown)  # R counts places on the screen.
    for k, header in enumerate(lines[: 10 if may_have_title else 1]):
        is_header = "  " in f" {header}" and any(map(is_word, header.split()[:1]))
        for spread in spreads if is_header else ():
            if printout := _printout_under(header, lines[k + 1 :], spread):
                return printout
    return None


def _as_shown(line: str) -> str:
    """With a filler after each character that takes two places on a screen."""
    return line if line.isascii() else "".join(c.ljust(width(c), _FILLER) for c in line)


def _printout_under(header: str, lines: list[str], spread: Callable[[str], str]) -> Printout | None:
    """None unless most of the lines are lined up, and their words alone would mislead."""
    end = len(spread(header).rstrip())
    full = [line for line in map(spread, lines) if len(line.rstrip()) == end]
    if not full:
        return None
    printout = Printout(spread(header), full, spread)
    names, rows = printout.cut(header), list(map(printout.cut, lines))
    if not names or len(printout.edges) < 2 or any(map(is_value, names)):
        return None
    pairs = zip([names, *rows], [header, *lines])
    misleads = any(cells not in (None, line.split()) for cells, line in pairs)
    return printout if misleads and 3 * rows.count(None) < len(rows) else None


class Printout:
    """Each column ends at one of the `edges`. The first starts at the `margin`."""

    def __init__(self, header: str, lines: list[str], spread: Callable[[str], str]) -> None:
        self._spread = spread
        ink, ends = _ink(lines), [word.end() for word in re.finditer(r"\S+", header)]
        self.edges = ends[-1:]
        for end in reversed(ends[:-1]):
            # One blank may be within a name, unless cells end both there and at the next edge.
            is_between_cells = ink[end - 1 : end + 1] == "x " and ink[self.edges[0] - 1] == "x"
            if is_between_cells or header[end + 1] == " ":
                self.edges.insert(0, end)
        indent = len(header) - len(header.lstrip())
        margin = _end_of_row_names([line[: self.edges[0]] for line in lines], indent)
        self.is_in_doubt, self.margin = margin is None, min(margin or 0, indent)

    def cut(self, line: str) -> Row | None:
        """The cells of a line, if it is lined up. That with the name of an index has none."""
        line = self._spread(line).rstrip()
        if len(line) < self.margin and not any(map(is_value, line.split())):
            return []
        start = line.rfind(" ", 0, self.margin) + 1  # This cell may be wider than those seen.
        padded = line.ljust(self.edges[-1]) + " "
        cells = [padded[a:b].lstrip() for a, b in zip([start, *self.edges], self.edges)]
        are_apart = len(padded) == self.edges[-1] + 1 and all(padded[k] == " " for k in self.edges)
        if not (are_apart and any(cells)) or any(c.endswith(" ") or "  " in c for c in cells):
            return None
        row_name = [line[:start].strip()] if self.margin else []
        return [cell.replace(_FILLER, "") for cell in row_name + cells]


def _ink(lines: list[str]) -> str:
    """An x for each place where any of the lines has a character."""
    return "".join("x" if "".join(column).strip() else " " for column in zip(*lines))


def _end_of_row_names(firsts: list[str], indent: int) -> int | None:
    """Where the cells under the first name start; None if that cannot be told.

    >>> _end_of_row_names(["Fiat 128  32.4", "Valiant   18.1"], 11)
    10
    >>> _end_of_row_names(["New York", "    Rome"], 4)
    0
    """
    gaps = [
        gap
        for gap in re.finditer(" +", _ink(firsts))
        if gap.start() < indent and all(first[: gap.start()].strip() for first in firsts)
    ]
    if wide := [gap.end() for gap in gaps if len(gap[0]) > 1]:
        return wide[0]
    if not all(is_number(first.strip()) for first in firsts):  # "12 140" may be row 12, or not.
        for start in (0, *(gap.end() for gap in gaps)):
            if all(map(is_value, {first[start:].strip() for first in firsts} - MISSING_NUMBER)):
                return start
    return None if gaps else 0


def check_printout(name: str, lines: list[str], layout: Layout) -> None:
    """Refuse a table of blanks that lacks its middle, or whose cells went to the wrong names."""
    header, splitter = lines[(layout.header_line or 1) - 1], layout.splitter
    for line, cells in layout.rows if header.startswith(" ") else ():
        if len(cells) > 1 and set(" ".join(cells).split()) <= {"..", "..."}:
            raise RegressionError(
                f"{name}, line {line}: these dots stand for rows that were not printed. Give the "
                "whole table, as pandas' to_csv() or to_string() writes it."
            )
    # A row may end in a remark. One with more cells still is refused for its width.
    body = [line for line, cells in layout.body[:40] if len(cells) <= len(layout.names) + 1]
    astray = [n for n in body if _is_astray(lines[n - 1], splitter, header, layout.names)]
    if 2 * len(astray) > len(body) and not splitter.cut:
        raise RegressionError(
            f"{name}, line {astray[0]}: split at its blanks, this row has cells that do not "
            "stand under their names. Save the table as CSV, with commas between the cells."
        )


def _is_astray(line: str, splitter: Splitter, header: str, names: Row) -> bool:
    """Whether each run of names has words of its own below it, but one has none of its cells."""
    cells, line, header = splitter.cells_of(line), line.expandtabs(), header.expandtabs()
    if "  " not in line.strip():
        return False
    words, own = _words_by_column(line, cells), _words_by_column(header, names)
    runs = [run.span() for run in re.finditer(r"\S+( \S+)*", header)][:_RUNS_SEEN]
    below = [{(a, b) for a, b in words if a <= end and start <= b} for start, end in runs]
    if not all(below) or sum(map(len, below)) > len(set().union(*below)):
        return False  # The table is not lined up at all.
    named = [{k for span, k in own.items() if start <= span[0] < end} for start, end in runs]
    return any(ks and ks.isdisjoint(map(words.get, spans)) for ks, spans in zip(named, below))


def _words_by_column(line: str, cells: Row) -> dict[tuple[int, int], int]:
    """Where each word of a line stands, and which cell it went to; nothing if they do not match."""
    spans = [word.span() for word in re.finditer(r"\S+", line)]
    columns = [k for k, cell in enumerate(cells) for _ in cell.split()]
    return dict(zip(spans, columns)) if len(spans) == len(columns) else {}
