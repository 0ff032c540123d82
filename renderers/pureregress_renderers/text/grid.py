"""Points and lines on a grid of characters, where each cell has a pattern of 2 × 4 dots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from pureregress.plotting.toolkit import Line, Points, Reference

from .. import geometry
from ..axes import NUDGE, Scale
from .glyphs import DOTS

Cell = tuple[int, int]  # Column from the left, row from the bottom.
Patterns = dict[Cell, int]  # The dots of each cell, as bits.


class Tally(NamedTuple):
    """Where the points of a layer fall."""

    points: Points
    counts: Counter[Cell]
    patterns: Patterns


class CellGrid(NamedTuple):
    x: Scale
    y: Scale
    columns: int
    rows: int

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def cell_at(self, place: geometry.Place) -> Cell:
        return _index(place[0], self.columns), _index(place[1], self.rows)

    def tally(self, points: Points) -> Tally:
        dots = zip(self.x.cells(points.x, 2 * self.columns), self.y.cells(points.y, 4 * self.rows))
        counts: Counter[Cell] = Counter()
        patterns: Patterns = {}
        for (across, up), count in Counter(dots).items():
            cell = across // 2, up // 4
            counts[cell] = counts.get(cell, 0) + count
            patterns[cell] = patterns.get(cell, 0) | DOTS[up % 4][across % 2]
        return Tally(points, counts, patterns)

    def trace(self, line: Line | Reference, fineness: tuple[int, int]) -> Patterns:
        """The dots of a line, from a pen that tells so many places apart, across and up a cell."""
        wide, high = fineness
        patterns: Patterns = {}
        for path in geometry.paths(line, self.x, self.y):
            corners = [
                (_index(a, wide * self.columns), _index(b, high * self.rows)) for a, b in path
            ]
            for across, up in _without_elbows(_joined(corners)):
                cell = across // wide, up // high
                dot = DOTS[up % high * 4 // high][across % wide]
                patterns[cell] = patterns.get(cell, 0) | dot
        return patterns

    def step_aside(self, cell: Cell, dots: int, blocked: Container[Cell]) -> tuple[Cell, int, int]:
        """The nearest free cell above or below the dots, their pattern there, and how far it is.

        The distance is in dots, and is 0 if neither cell is free.
        """
        column, row = cell
        heights = [height for height in range(4) if dots & sum(DOTS[height])]
        sides = [side for side in (0, 1) if any(dots & pair[side] for pair in DOTS)]
        above = (column, row + 1), sum(DOTS[0][side] for side in sides), 4 - max(heights)
        below = (column, row - 1), sum(DOTS[3][side] for side in sides), 1 + min(heights)
        free = [way for way in (above, below) if self.holds(way[0]) and way[0] not in blocked]
        return min(free, key=lambda way: way[2], default=(cell, dots, 0))


def _index(position: float, count: int) -> int:
    return int(position * count - NUDGE)


def _joined(corners: list[Cell]) -> Iterator[Cell]:
    """The squares of a grid from each corner to the next, each touching the one before."""
    yield corners[0]
    for (a, b), (c, d) in zip(corners, corners[1:]):
        steps = max(abs(c - a), abs(d - b))
        for step in range(1, steps + 1):
            yield a + round((c - a) * step / steps), b + round((d - b) * step / steps)


def _without_elbows(squares: Iterator[Cell]) -> list[Cell]:
    """One diagonal step in place of a step across and a step up, which would thicken the line.

    >>> _without_elbows(iter([(0, 0), (1, 0), (1, 1), (2, 1)]))
    [(0, 0), (1, 1), (2, 1)]
    """
    kept: list[Cell] = []
    for a, b in squares:
        if len(kept) > 1 and abs(a - kept[-2][0]) == abs(b - kept[-2][1]) == 1:
            kept.pop()
        kept.append((a, b))
    return kept
