"""The area inside the axes, as a grid of characters. What is drawn later covers the earlier."""

from __future__ import annotations

import math
from collections.abc import Iterator

from pureregress.plotting.toolkit import Band, Line, Reference, shorten, width

from .. import geometry
from .glyphs import GREY, Glyphs, Pen, Row, Span
from .grid import Cell, CellGrid, Patterns


class Canvas:
    def __init__(self, grid: CellGrid, glyphs: Glyphs, pen: Pen) -> None:
        self.grid, self.glyphs, self.pen = grid, glyphs, pen
        self.cells: dict[Cell, Span] = {}
        self.curves: dict[Cell, dict[int | None, Span]] = {}  # Each group's piece of curve.
        self.curve_dots: Patterns = {}
        self.taken: set[Cell] = set()  # By points and labels, which no label may cover.

    def row(self, row: int, columns: int) -> Row:
        return [self.cells.get((column, row), (" ", None)) for column in range(columns)]

    def _slices(self, band: Band) -> Iterator[tuple[float, float, float]]:
        for stretch in geometry.slices(band, self.grid.x, self.grid.y, self.grid.columns):
            yield from stretch

    def shade(self, band: Band) -> None:
        """Grey, which lets the band's curve stand out."""
        rows = self.grid.rows
        for place, lower, upper in self._slices(band):
            column, middle = self.grid.cell_at((place, (lower + upper) / 2))
            # The cells of which the band covers a quarter, or else the one that holds it.
            covered = range(math.floor(lower * rows + 0.25), math.ceil(upper * rows - 0.25))
            for row in covered or [middle]:
                self.cells[column, row] = self.glyphs.shade, GREY

    def edges(self, band: Band) -> list[list[Cell]]:
        """The cells along the lower and the upper edge, where those are in sight."""
        cuts = list(self._slices(band))
        return [
            [self.grid.cell_at((cut[0], cut[side])) for cut in cuts if 0 < cut[side] < 1]
            for side in (1, 2)
        ]

    def bars(self, line: Line) -> None:
        """Each column as high as the tallest bar in it, to an eighth of a cell."""
        grid = self.grid
        heights: dict[int, int] = {}
        floor = 0
        for left, right, bottom, top in geometry.boxes(line, grid.x, grid.y):
            first, last = (round(end * grid.columns - 0.01) for end in (left, right))
            floor = round(8 * bottom * grid.rows)
            gap = 1 if (right - left) * grid.columns > 2.9 else 0
            nearest = [min(first, grid.columns - 1)]  # For a bar that is narrower than a column.
            for column in range(first + gap, last) or nearest:
                heights[column] = max(heights.get(column, 1), round(8 * top * grid.rows))
        for column, eighths in heights.items():
            for row in range(floor // 8, min(math.ceil(max(eighths, floor + 1) / 8), grid.rows)):
                filled = min(eighths - 8 * row, 8)
                glyph = self.glyphs.bar[filled - 1]
                if floor > 8 * row + 2:  # The bars stand on a tick, in the middle of this row.
                    glyph = self.glyphs.bar_foot[1 if filled > 6 else 0]
                self.cells[column, row] = glyph, line.group

    def strokes(self, line: Line) -> None:
        for low, high in geometry.uprights(line, self.grid.x, self.grid.y, self.grid.columns):
            (column, first), (_, last) = self.grid.cell_at(low), self.grid.cell_at(high)
            for row in range(first, last + 1):
                self.cells[column, row] = self.glyphs.stroke, line.group

    def rule(self, line: Reference, pen: Pen, spared: set[Cell]) -> list[Cell]:
        """Draw a grey line, and return its cells. A level or upright one spares the given ones."""
        if line.slope is not None:
            patterns = self.grid.trace(line, pen.fineness)
            for cell, dots in patterns.items():
                self.cells[cell] = pen.curve(dots, 0), GREY
            return list(patterns)
        if line.y is None:
            glyph, other = self.glyphs.upright, self.glyphs.level
        else:
            glyph, other = self.glyphs.level, self.glyphs.upright
        cells = [cell for cell in self.grid.trace(line, (1, 1)) if cell not in spared]
        for cell in cells:
            crossed = self.cells.get(cell) in ((other, GREY), (self.glyphs.crossing, GREY))
            self.cells[cell] = self.glyphs.crossing if crossed else glyph, GREY
        return cells

    def curve(self, line: Line, patterns: Patterns, nth: int) -> None:
        """Curves that run through the same cells take turns, so that neither hides the other."""
        for cell, dots in patterns.items():
            pieces = self.curves.setdefault(cell, {})
            pieces[line.group] = self.pen.curve(dots, nth), line.group
            glyph, group = list(pieces.values())[cell[0] % len(pieces)]
            self.curve_dots[cell] = self.curve_dots.get(cell, 0) | dots
            if self.pen.joins_curves:  # One character shows them all, and only its colour varies.
                glyph = self.pen.curve(self.curve_dots[cell], nth)
            self.cells[cell] = glyph, group

    def dashes(self, line: Line, cells: set[Cell]) -> None:
        for cell in cells - self.curves.keys():
            self.cells[cell] = self.pen.dashed, line.group

    def annotate(self, place: geometry.Place, text: str, group: int | None, columns: int) -> None:
        """Write beside a place, in the nearest spot that covers no point and no other label."""
        text = shorten(text, columns // 2, self.glyphs.ellipsis)
        column, row = self.grid.cell_at(place)
        size = width(text)
        if size == 0:
            return
        gap = 1 if size > 1 else 0  # A mark that touched a word would read as part of it.
        starts = column - size // 2, column + 1 + gap, column - size - gap, column + 2 + gap
        spots = [
            [(start + offset, row + rise) for offset in range(size)]
            for rise in (0, 1, -1, 2, -2)
            for start in starts
            if 0 <= start <= columns - size and 0 <= row + rise < self.grid.rows
        ]
        free = [spot for spot in spots if self.taken.isdisjoint(spot)]
        if not free:
            return
        spot = min(free, key=lambda spot: self._confusion(spot, (column, row)))
        self.cells.update(dict.fromkeys(spot, ("", group)))
        self.cells[spot[0]] = text, group
        (first, row), (last, _) = spot[0], spot[-1]
        self.taken.update((column, row) for column in range(first - 1, last + 2))

    def _confusion(self, spot: list[Cell], owner: Cell) -> float:
        """A label should be near its own point, touch no other, and leave the lines whole."""
        (first, row), (last, _) = spot[0], spot[-1]
        confusion = 1.2 * abs(row - owner[1]) + 0.3 * max(first - owner[0], owner[0] - last, 2)
        touched = {(first - 1, row), (last + 1, row)} & (self.taken - {owner})
        confusion += 2.5 * len(touched)
        covered = {self.cells[cell][0] for cell in spot if cell in self.cells}
        if covered - {" ", self.glyphs.shade}:
            confusion += 1.5
        if any(cell in self.curves for cell in spot):
            confusion += 5
        return confusion
