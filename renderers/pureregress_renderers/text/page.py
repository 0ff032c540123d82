"""A page of text: its title, a grid of charts with their labels, and the legend below.

A single figure is a grid of one.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from pureregress.plotting.toolkit import Figure, Layer, Points, width

from .. import legend
from ..legend import Entry
from . import chart
from .chart import Area, Captions, Chart
from .glyphs import Row, Style, padded, width_of
from .look import Look, of_type

_ROOMY = 14  # On a page of this height, each axis label has a row to itself.
_ANY_KEY = "more ink, more points"
_GAP = 2  # Columns between panels.
_MOST_OWN_ROWS = 4  # Of the legend under one panel.


class Page:
    def __init__(
        self,
        grid: Sequence[Sequence[Figure | None]],
        title: str,
        notes: Sequence[str],
        style: Style,
        size: tuple[int, int],
        is_crowded: bool = False,
    ) -> None:
        self.slots, self.title, self.notes, self.style = legend.slots(grid), title, notes, style
        self.across, self.down = len(grid[0]), len(grid)
        self.columns, self.height = size
        self.is_crowded = is_crowded
        self.panel_columns = (self.columns + _GAP) // self.across - _GAP

    def room(self, captions: Sequence[Captions] = ()) -> int:
        """How many rows each chart can have inside its axes, if the page is to keep its height."""
        captions = captions or [self._expected(slot.figure) for slot in self.slots]
        # Charts of just the x axis and its labels show how many rows all else takes.
        bare = [Chart([[], []], 0, own) for own in captions]
        return (self.height - len(self.assemble(bare))) // self.down

    def _expected(self, figure: Figure) -> Captions:
        """The captions that a figure is likely to need. A good guess saves drawing it twice."""
        count = sum(len(points.x) for points in of_type(Points, figure))
        key = [_ANY_KEY] if count > 3 * self.panel_columns * self.height else []
        return Captions(figure.y.label, figure.x.label, Look(figure, self.style, False), key)

    def charts_to_fill(self) -> list[Chart]:
        """Charts as tall as they can be beside their captions, which only drawing them reveals."""
        rows, may_grow = max(self.room(), 2), True
        while True:
            charts = self.charts(rows)
            room = max(self.room([own.captions for own in charts]), 2)
            if room == rows or (room > rows and not may_grow):
                return charts
            rows, may_grow = room, False

    def charts(self, rows: int) -> list[Chart]:
        """A chart for each figure, all of one size inside their axes."""
        ys = [
            chart.upright(slot.figure.y, rows, self.panel_columns * 2 // 5) for slot in self.slots
        ]
        gutters = [2] * self.across
        for slot, y in zip(self.slots, ys):
            if slot.labels_y:
                gutters[slot.column] = max(gutters[slot.column], chart.gutter(y))
        inner = (self.columns - sum(gutters) - _GAP * (self.across - 1)) // self.across
        charts = []
        for slot, y in zip(self.slots, ys):
            area = Area(gutters[slot.column], inner, rows)
            drawn = chart.draw(slot.figure, self.style, y, area, self.is_crowded, slot.labels_y)
            charts.append(drawn)
        return charts

    def assemble(self, charts: Sequence[Chart]) -> list[Row]:
        title = [self.style.centered(self.title, self.columns)] if self.title else []
        looks = [own.captions.look for own in charts]
        common, own = legend.divided(
            [legend.entries(slot.figure) for slot in self.slots],
            lambda nth, entry: self.style.written(_sample(entry.layers, looks[nth])),
        )
        widths = [self.panel_columns] * self.across
        for slot, drawn in zip(self.slots, charts):
            widths[slot.column] = width_of(drawn.rows[0]) or self.panel_columns

        body: list[Row] = []
        for row in range(self.down):
            panels = {
                slot.column: self._parts(slot, drawn, entries, widths[slot.column])
                for slot, drawn, entries in zip(self.slots, charts, own)
                if slot.row == row
            }
            if row > 0:
                body.append([])
            body += _side_by_side(panels, widths)
        common = legend.with_notes(common, self.notes)
        return title + body + self._footer(common, looks[0], _common_key(charts), len(title))

    def _parts(
        self, slot: legend.Slot, drawn: Chart, entries: list[Entry], columns: int
    ) -> list[list[Row]]:
        """A panel's title, y label, chart, x label and legend, each as its rows."""
        style = self.style
        title = slot.figure.title if slot.figure.title != self.title else ""
        y = drawn.captions.y_title if slot.labels_y else ""
        x = drawn.captions.x_title if slot.labels_x else ""
        if x and y and self.height < _ROOMY:
            half = (columns - len(" vs ")) // 2
            room_for_y = max(half, 2 * half - width(style.spell(x)))
            y, x = f"{style.fitted(y, room_for_y)} vs {x}", ""
        return [
            [style.centered(title, columns, drawn.left)] if title else [],
            [[(style.fitted(y, columns), None)]] if y else [],
            drawn.rows,
            [style.centered(x, columns, drawn.left)] if x else [],
            self._legend(entries, drawn.captions.look, columns, _MOST_OWN_ROWS),
        ]

    def _footer(self, entries: list[Entry], look: Look, key: list[str], used: int) -> list[Row]:
        """The page's legend. On a low page, the key to the marks gets no row of its own."""
        room = self.height - used
        most = room * 2 // 5
        if room < _ROOMY:
            most = len(self._legend(entries, look, self.columns, room // 3))
        return self._legend(legend.with_hints(entries, key), look, self.columns, most)

    def _legend(self, entries: list[Entry], look: Look, columns: int, most: int) -> list[Row]:
        spell = self.style.spell
        spelled = [
            entry._replace(text=spell(entry.text), note=spell(entry.note)) for entry in entries
        ]

        def indent(layers: tuple[Layer, ...]) -> int:
            return width_of(_sample(layers, look))

        rows = []
        for placed in legend.arrange(spelled, columns, most, indent, look.glyphs.ellipsis):
            row: Row = []
            for column, layers, text in placed:
                row = [*padded(row, column), *_sample(layers, look), (text, None)]
            rows.append(row)
        return rows


def _sample(layers: tuple[Layer, ...], look: Look) -> Row:
    """A piece of each kind of layer, as it looks in the plot."""
    samples = dict(map(look.sample, layers))
    pieces: Row = list(samples.items())[:3]
    return [*pieces, (" ", None)] if pieces else []


def _common_key(charts: Sequence[Chart]) -> list[str]:
    """The key to the marks. Its counts can be given only if they hold for all the charts."""
    captions = [own.captions for own in charts]
    keys = [own.key for own in captions if own.key or own.look.is_crowded]
    if any(key != keys[0] for key in keys):
        return [_ANY_KEY]
    return keys[0] if keys else []


def _side_by_side(panels: dict[int, list[list[Row]]], widths: list[int]) -> list[Row]:
    """The panels of one row of the grid, with their like parts level."""
    rows: list[Row] = []
    for parts in zip(*panels.values()):
        for pieces in zip_longest(*parts):
            row: Row = []
            for column, piece in zip(panels, pieces):
                row = padded(row, sum(widths[:column]) + _GAP * column) + (piece or [])
            rows.append(row)
    return rows
