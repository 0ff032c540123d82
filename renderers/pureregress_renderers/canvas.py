"""The area inside the axes, as a grid of characters. What is drawn later covers the earlier."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from pureregress.display.text import shorten, width
from pureregress.plotting.layers import Band, Line, Points, Reference

from . import geometry
from .axes import Scale
from .glyphs import DOTS, Glyphs

GREY = -1  # In place of a group, for what is not data.
Cell = tuple[int, int]  # Column from the left, row from the bottom.
Span = tuple[str, "int | None"]  # Text, and the group whose colour it has.


class Canvas:
    def __init__(self, x: Scale, y: Scale, columns: int, rows: int, glyphs: Glyphs) -> None:
        self.x, self.y, self.columns, self.rows, self.glyphs = x, y, columns, rows, glyphs
        self.cells: dict[Cell, Span] = {}
        self._dots: dict[Cell, int] = {}
        self._taken: set[Cell] = set()  # By points and labels, which nothing may cover.

    def row(self, row: int, columns: int) -> list[Span]:
        return [self.cells.get((column, row), (" ", None)) for column in range(columns)]

    def shade(self, band: Band, group: int | None) -> None:
        for stretch in geometry.slices(band, self.x, self.y, self.columns):
            for place, lower, upper in stretch:
                # The cells of which the band covers a quarter, or else the one that holds it.
                rows = range(
                    math.floor(lower * self.rows + 0.25), math.ceil(upper * self.rows - 0.25)
                )
                for row in rows or [_index((lower + upper) / 2, self.rows)]:
                    self.cells[_index(place, self.columns), row] = self.glyphs.band, group

    def rule(self, line: Reference) -> None:
        if line.slope is not None:
            self._curve(line, GREY)
            self._dots.clear()  # A curve replaces these dots, where it would join another curve's.
            return
        glyph = self.glyphs.upright if line.y is None else self.glyphs.level
        other = self.glyphs.level if line.y is None else self.glyphs.upright
        for cell in self._trace(line, self.columns, self.rows):
            crossed = self.cells.get(cell) in ((other, GREY), (self.glyphs.crossing, GREY))
            self.cells[cell] = self.glyphs.crossing if crossed else glyph, GREY

    def stroke(self, line: Line) -> None:
        if not line.dashed:
            self._curve(line, line.group)
            return
        for across, up in self._trace(line, 2 * self.columns, 4 * self.rows):
            if (across // 2, up // 4) not in self._dots:
                self.cells[across // 2, up // 4] = self.glyphs.dashed, line.group

    def _curve(self, line: Line | Reference, group: int | None) -> None:
        if not self.glyphs.joins_curves:
            self._dots.clear()
        for across, up in self._trace(line, 2 * self.columns, 4 * self.rows):
            cell = across // 2, up // 4
            self._dots[cell] = self._dots.get(cell, 0) | DOTS[up % 4][across % 2]
            self.cells[cell] = self.glyphs.curve(self._dots[cell]), group

    def _trace(self, line: Line | Reference, across: int, up: int) -> Iterator[Cell]:
        """The squares of a grid that the line passes through, each touching the one before."""
        for path in geometry.paths(line, self.x, self.y):
            corners = [(_index(a, across), _index(b, up)) for a, b in path]
            for (a, b), (c, d) in zip(corners, corners[1:]):
                steps = max(abs(c - a), abs(d - b), 1)
                for step in range(steps + 1):
                    yield a + round((c - a) * step / steps), b + round((d - b) * step / steps)

    def scatter(self, layers: Sequence[Points]) -> list[str]:
        """Mark every cell that holds a point. Returns the key to marks that need one."""
        totals: Counter[Cell] = Counter()
        owners: dict[Cell, tuple[str, int | None]] = {}
        for points in layers:
            ramp = self.glyphs.ramp(points)
            counts = Counter(
                zip(self.x.cells(points.x, self.columns), self.y.cells(points.y, self.rows))
            )
            totals.update(counts if points.marker == "dot" else {})  # Density is of the data.
            for cell in counts:
                shared = cell in owners and owners[cell][0] != ramp
                owners[cell] = self.glyphs.overlap if shared else ramp, points.group
        few, many = _density_steps(max(totals.values(), default=1))
        for cell, (ramp, group) in owners.items():
            self.cells[cell] = ramp[(totals[cell] >= few) + (totals[cell] >= many)], group
        self._taken.update(owners)

        drawn = {self.cells[cell][0] for cell in owners}
        dots = [self.glyphs.ramp(points) for points in layers if points.marker == "dot"]
        key = [f"{self.glyphs.overlap[0]} overlap"] if self.glyphs.overlap[0] in drawn else []
        if ramp := next((ramp for ramp in dots if drawn.intersection(ramp[1:])), ""):
            solid = f"  {ramp[2]} {many}+" if ramp[2] in drawn else ""
            key.append(f"{ramp[1]} {few}+ points{solid}")
        return key

    def annotate(self, place: geometry.Place, text: str, group: int | None, columns: int) -> None:
        """Write beside a place, in the nearest spot that covers no point and no other label."""
        text = shorten(text, columns // 2, self.glyphs.ellipsis)
        column, row = _index(place[0], self.columns), _index(place[1], self.rows)
        size = width(text)
        spots = [
            [(start + offset, row + rise) for offset in range(size)]
            for rise in (0, 1, -1, 2, -2)
            for start in (column + 1, column - size, column - size // 2, column + 2)
            if size and 0 <= start <= columns - size and 0 <= row + rise < self.rows
        ]
        free = [spot for spot in spots if self._taken.isdisjoint(spot)]
        if not free:
            return
        spot = min(free, key=lambda spot: self._confusion(spot, (column, row)))
        self.cells.update(dict.fromkeys(spot, ("", group)))
        self.cells[spot[0]] = text, group
        (first, row), (last, _) = spot[0], spot[-1]
        self._taken.update((column, row) for column in range(first - 1, last + 2))

    def _confusion(self, spot: list[Cell], owner: Cell) -> float:
        """A label should be near its own point, touch no other, and leave the lines whole."""
        (first, row), (last, _) = spot[0], spot[-1]
        distance = 1.2 * abs(row - owner[1]) + 0.3 * max(first - owner[0], owner[0] - last, 1)
        touched = {(first - 1, row), (last + 1, row)} & self._taken - {owner}
        covered = any(self.cells.get(cell, " ")[0] not in (" ", self.glyphs.band) for cell in spot)
        return distance + 2.5 * len(touched) + 1.5 * covered


def _index(position: float, count: int) -> int:
    # The nudge keeps a level line that lies on a border from trembling across it.
    return min(int(position * count + 1e-9), count - 1)


def _density_steps(most: int) -> tuple[int, int]:
    """The counts from which a cell is drawn heavier, and solid.

    >>> _density_steps(3), _density_steps(4000)
    ((2, 5), (200, 1000))
    """
    if most < 20:
        return 2, 5

    def round_down(count: float) -> int:
        decade: int = 10 ** math.floor(math.log10(count))
        return max(digit * decade for digit in (1, 2, 5) if digit * decade <= count)

    return round_down(max(2, most / 10)), round_down(most / 2.5)
