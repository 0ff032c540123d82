"""A figure's layers on a canvas, so that neither the points nor the curves get lost.

A cell holds one character. In a sparse plot the point has it, and a curve that would lose more
than a few columns that way passes just above or below. In a crowded plot the curve has it, and
points that would vanish are drawn just above or below. A band takes no cell from either.
"""

from __future__ import annotations

from collections.abc import Container

from pureregress.plotting.toolkit import Band, Figure, Label, Line, Points, Reference

from .. import geometry
from . import density
from .canvas import Canvas
from .glyphs import GREY, Style
from .grid import Cell, CellGrid, Patterns, Tally
from .look import Look, of_type

_LOW = 12  # With fewer rows, a level line would cut too much from a crowd, so it is dashed.
_DEEP = 10  # Points in a cell, among which no gap can be expected nearby.
_MOST_HIDDEN = 0.08  # The share of a curve's columns that marks may take.


class Painting:
    """The `canvas` of a figure, the `look` of its layers, and the `key` to its marks."""

    def __init__(
        self, figure: Figure, grid: CellGrid, style: Style, is_crowded: bool = False
    ) -> None:
        self.figure, self.grid, self.style = figure, grid, style
        self.tallies = [grid.tally(points) for points in of_type(Points, figure)]
        self.curves = [line for line in of_type(Line, figure) if line.style == "curve"]
        self.look = Look(figure, style, is_crowded or self._is_crowded())
        self.canvas = Canvas(grid, style.glyphs, self.look.pen)
        self.key: list[str] = []
        self._paint()

    def _is_crowded(self) -> bool:
        """Whether marks would run together, or leave a curve no way past them."""
        data = [tally for tally in self.tallies if tally.points.marker == "dot"]
        marked = _cells_of(data)
        area = self.grid.columns * self.grid.rows
        room = max(area // 16, min(area // 4, 60))  # For marks. A small plot may be fuller.
        if len(marked) > room:
            return True
        fineness = self.style.glyphs.fine.fineness
        curves = [self.grid.trace(line, fineness) for line in self.curves]
        if sum(len(tally.points.x) for tally in data) <= room:
            # A curve may swerve round a few marks, but not round a whole string of them.
            curves = [{**curve, **_detours(self.grid, curve, marked)} for curve in curves]
        else:
            curves += [self.grid.trace(line, fineness) for line in of_type(Reference, self.figure)]
        return any(_columns_to_win_back(curve, marked) > 0 for curve in curves)

    def _paint(self) -> None:
        figure, canvas, look = self.figure, self.canvas, self.look
        crowd = [tally for tally in self.tallies if look.is_cloud(tally.points)]
        marked = [tally for tally in self.tallies if not look.is_cloud(tally.points)]
        cloud = density.Cloud(crowd)

        for line in of_type(Line, figure):
            if line.style == "bars":
                canvas.bars(line)
            elif line.style == "strokes":
                canvas.strokes(line)
        for band in of_type(Band, figure):
            self._band(band)
        for cell, dots in cloud.patterns.items():
            canvas.cells[cell] = look.cloud(dots, cloud.groups[cell])
        self.key += cloud.key(look.glyphs)
        if cloud.steps:
            self._buried_edges(cloud)
        data = [tally for tally in marked if tally.points.marker == "dot"]
        lined = self._lines(cloud, _cells_of(data))
        self._move_aside(cloud, lined)
        self._marks(marked, lined)
        canvas.taken.update(cloud.patterns)
        sign = look.glyphs.on_edge
        if any(glyph == sign and group != GREY for glyph, group in canvas.cells.values()):
            self.key.append(f"{sign} points on the band's edge")

    def _band(self, band: Band) -> None:
        if self.look.shades_band:
            kept = dict(self.canvas.cells)
            self.canvas.shade(band)
            self.canvas.cells.update(kept)
            return
        for edge in self.canvas.edges(band):
            # Where the edges of two bands meet, they take turns.
            cells = [cell for cell in edge if cell not in self.canvas.cells or cell[0] % 2]
            self.canvas.cells.update(dict.fromkeys(cells, self.look.edge(band)))

    def _buried_edges(self, cloud: density.Cloud) -> None:
        """Where a dense cloud leaves an edge no free cell, a sign stands for both."""
        for band in of_type(Band, self.figure):
            for edge in self.canvas.edges(band):
                buried = [cell for cell in edge if cell in cloud.counts]
                if len(buried) < 0.8 * len(edge):
                    buried = [cell for cell in buried if cloud.counts[cell] >= _DEEP]
                sign = self.look.glyphs.on_edge, band.group
                self.canvas.cells.update({cell: sign for cell in buried if cell[0] % 2})

    def _lines(self, cloud: density.Cloud, marked: set[Cell]) -> set[Cell]:
        """Draw the references and the curves, and return their cells."""
        lined: set[Cell] = set()
        gaps = {cell for cell in cloud.patterns if sum(cell) % 2}  # Where a dashed line has them.
        spared = gaps if self.grid.rows < _LOW else set()
        for reference in of_type(Reference, self.figure):
            lined.update(self.canvas.rule(reference, self.look.reference_pen, spared))
        for line in self.curves:
            patterns = self.grid.trace(line, self.look.pen.fineness)
            patterns.update(_detours(self.grid, patterns, marked))
            if line.dashed:
                dashes = patterns.keys() - gaps
                self.canvas.dashes(line, dashes)
                lined.update(dashes)
            else:
                self.canvas.curve(line, patterns, self.look.nth(line))
                lined.update(patterns)
        return lined

    def _move_aside(self, cloud: density.Cloud, lined: set[Cell]) -> None:
        """Draw the points beneath a line beside it, unless the cloud shows there already."""
        moved: Patterns = {}
        for cell in sorted(lined.intersection(cloud.patterns)):
            beside, dots, distance = self.grid.step_aside(cell, cloud.patterns[cell], lined)
            if distance and beside not in cloud.patterns:
                moved[beside] = moved.get(beside, 0) | dots
                self.canvas.cells[beside] = self.look.cloud(moved[beside], cloud.groups[cell])

    def _marks(self, tallies: list[Tally], lined: set[Cell]) -> None:
        spans, key = density.marks(tallies, self.look.glyphs)
        for cell, span in spans.items():
            # Predictions lie on their curve, and a crowd of them would take its place.
            if not (self.look.is_crowded and cell in lined and span[0] in self.look.glyphs.cross):
                self.canvas.cells[cell] = span
        self.canvas.taken.update(spans)
        self.key += key

    def annotate(self, columns: int) -> None:
        """Add the curves' letters and the labels, which may reach as far as this column."""
        x, y, letters = self.grid.x, self.grid.y, self.look.letters
        ends: dict[int | None, geometry.Place] = {}
        for line in (line for line in self.curves if line.group in letters):
            for path in geometry.paths(line, x, y):
                ends[line.group] = max(*path, ends.get(line.group, path[0]))
        for group, end in sorted(ends.items(), key=lambda pair: pair[1][1]):
            self.canvas.annotate(end, letters[group], group, columns)
        for label in of_type(Label, self.figure):
            place = x.positions([label.x])[0], y.positions([label.y])[0]
            self.canvas.annotate(place, self.style.spell(label.text), None, columns)


def _cells_of(tallies: list[Tally]) -> set[Cell]:
    return {cell for tally in tallies for cell in tally.counts}


def _lost_columns(curve: Patterns, marked: Container[Cell]) -> set[int]:
    return {column for column, _ in curve} - {cell[0] for cell in curve if cell not in marked}


def _columns_to_win_back(curve: Patterns, marked: Container[Cell]) -> int:
    """How many more of a curve's columns the marks hide than they may."""
    allowed = int(_MOST_HIDDEN * len({column for column, _ in curve}))
    return len(_lost_columns(curve, marked)) - allowed


def _detours(grid: CellGrid, curve: Patterns, marked: Container[Cell]) -> Patterns:
    """The fewest and smallest steps aside that keep a curve in sight among the marks."""
    lost = _lost_columns(curve, marked)
    ways = [grid.step_aside(cell, dots, marked) for cell, dots in curve.items() if cell[0] in lost]
    wanted = _columns_to_win_back(curve, marked)
    detours: dict[int, tuple[Cell, int]] = {}
    for cell, dots, distance in sorted(ways, key=lambda way: way[2]):
        if distance and len(detours) < wanted:
            detours.setdefault(cell[0], (cell, dots))
    return dict(detours.values())
