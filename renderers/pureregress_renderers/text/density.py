"""Points as characters: a mark for each cell, or in a crowd a dot for each point.

Either way, a cell that holds more points gets more ink, and a key says how many.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from .glyphs import DOTS, Glyphs, Span
from .grid import Cell, Patterns, Tally

# The order in which a cell's dots are lit, as (row, side): each is far from those before it.
_SPREAD = [
    DOTS[row][side]
    for row, side in ((1, 0), (3, 1), (0, 1), (2, 0), (1, 1), (3, 0), (2, 1), (0, 0))
]
_NEARLY_FULL = 7  # Dots in a cell.
_FEW_CELLS = 5  # So few may be full without hiding the shape of a cloud.


def marks(tallies: Sequence[Tally], glyphs: Glyphs) -> tuple[dict[Cell, Span], list[str]]:
    """A mark for every cell that holds a point, and the key to those that need one."""
    totals: Counter[Cell] = Counter()
    owners: dict[Cell, tuple[str, int | None]] = {}
    for points, counts, _ in tallies:
        ramp = glyphs.ramp(points)
        if points.marker == "dot":  # Density is of the data.
            totals.update(counts)
        for cell in counts:
            shared = cell in owners and owners[cell][0] != ramp
            owners[cell] = glyphs.overlap if shared else ramp, points.group
    few, many = _mark_steps(max(totals.values(), default=1))
    spans = {
        cell: (ramp[bisect_right([few, many], totals[cell])], group)
        for cell, (ramp, group) in owners.items()
    }

    drawn = {mark for mark, _ in spans.values()}
    ramps = [glyphs.ramp(tally.points) for tally in tallies if tally.points.marker == "dot"]
    key = [f"{glyphs.overlap[0]} overlap"] if glyphs.overlap[0] in drawn else []
    for _, heavy, solid in map(list, ramps):
        if heavy in drawn or solid in drawn:
            more = f"  {solid} {many}+" if solid in drawn else ""
            key.append(f"{heavy} {few}+ points{more}")
            break
    return spans, key


def _mark_steps(most: int) -> tuple[int, int]:
    """The counts from which a mark is heavier, and solid.

    >>> _mark_steps(3), _mark_steps(4000)
    ((2, 5), (200, 1000))
    """
    if most < 20:
        return 2, 5
    return _round_down(max(2, most / 10)), _round_down(most / 2.5)


def _round_down(count: float) -> int:
    decade: int = 10 ** math.floor(math.log10(count))
    return max(digit * decade for digit in (1, 2, 5) if digit * decade <= count)


class Cloud:
    """The dots of a crowd. Where cells fill up, those with fewer points keep fewer dots."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        self.counts: dict[Cell, int] = {}
        self.patterns: Patterns = {}
        self.groups: dict[Cell, int | None] = {}  # The one with the most points in the cell.
        most: dict[Cell, int] = {}
        for points, counts, patterns in tallies:
            for cell, count in counts.items():
                self.counts[cell] = self.counts.get(cell, 0) + count
                self.patterns[cell] = self.patterns.get(cell, 0) | patterns[cell]
                if count > most.get(cell, 0):
                    most[cell], self.groups[cell] = count, points.group
        self.steps = self._steps()
        if self.steps:
            self.patterns = {cell: self._thinned(cell) for cell in self.patterns}

    def _thinned(self, cell: Cell) -> int:
        """As many of the cell's dots as its count of points allows."""
        column, row = cell
        start = (3 * column + 2 * row) % 8  # One start for all would make stripes.
        order = _SPREAD[start:] + _SPREAD[:start]
        lit = [dot for dot in order if dot & self.patterns[cell]]
        return sum(lit[: bisect_right(self.steps, self.counts[cell])])

    def _steps(self) -> list[int]:
        """The counts from which a cell may have 1, 2, … 8 dots; or none, if there is no need."""
        full = sorted(
            self.counts[cell]
            for cell, dots in self.patterns.items()
            if bin(dots).count("1") >= _NEARLY_FULL
        )
        if len(full) <= _FEW_CELLS:
            return []
        # Only the fullest cells are solid. The steps grow, so that thin parts differ too.
        solid = full[len(full) * 9 // 10]
        steps = [max(dots + 1, round(solid * (dots / 7) ** 2.5)) for dots in range(8)]
        return steps if solid > 12 else []

    def key(self, glyphs: Glyphs) -> list[str]:
        """The lightest, a middling and the heaviest character, each with its least count."""
        if not self.steps:
            return []
        least: dict[str, int] = {}
        for dots, count in enumerate(self.steps, 1):
            least.setdefault(glyphs.cloud(sum(_SPREAD[:dots])), count)
        signs = list(least)
        light, middle, heavy = signs[0], signs[len(signs) // 2], signs[-1]
        return [f"{light} 1+ points  {middle} {least[middle]}+  {heavy} {least[heavy]}+"]
