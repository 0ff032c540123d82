"""A figure in characters: the title, the plot with its axes, and the legend below."""

from __future__ import annotations

import os
import shutil
import sys
from itertools import groupby
from string import ascii_uppercase

from pureregress.display.text import can_encode, shorten, width
from pureregress.plotting.figure import Band, Figure, Label, Layer, Line, Points, Reference

from . import geometry, legend, options, rulers
from .canvas import GREY, Canvas, Span
from .glyphs import ASCII, DOTS, UNICODE, Glyphs

# Of the 256 terminal colours, ones of middle brightness, which read on black and on white.
_COLORS = (33, 166, 29, 134, 168, 100)
_GREY = 244
_ROOMY = 14  # From this height up, each axis label has a row to itself.
_LEVEL_DOTS = sum(DOTS[2])

Row = list[Span]


def render(
    figure: Figure,
    width: int | None = None,
    height: int | None = None,
    ascii: bool | None = None,
    color: bool | None = None,
) -> str:
    """Exactly `height` lines of at most `width` columns. None follows the terminal."""
    terminal = shutil.get_terminal_size()
    if width is None:
        width = min(max(terminal.columns, 30), 160)
    width = options.size("width", width, 30, 1000, "columns")
    if height is None:
        height = max(10, min(terminal.lines - 2, max(20, width * 3 // 10)))
    height = options.size("height", height, 10, 500, "lines")
    plain = options.switch("ascii", ascii, not can_encode("⣿┤○", sys.stdout))
    colored = options.switch("color", color, _terminal_wants_color())
    rows = _Page(figure, width, height, ASCII if plain else UNICODE).rows()
    return "\n".join(_written(row, colored) for row in rows)


def _terminal_wants_color() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return hasattr(sys.stdout, "isatty") and sys.stdout.isatty()


def _written(row: Row, colored: bool) -> str:
    pieces = []
    for group, spans in groupby(row, key=lambda span: span[1] if colored else None):
        text = "".join(text for text, _ in spans)
        if group is not None:
            code = _GREY if group == GREY else _COLORS[group % len(_COLORS)]
            text = f"\x1b[38;5;{code}m{text}\x1b[0m"
        pieces.append(text)
    return "".join(pieces).rstrip(" ")


class _Page:
    def __init__(self, figure: Figure, columns: int, height: int, glyphs: Glyphs) -> None:
        self.figure, self.columns, self.height, self.glyphs = figure, columns, height, glyphs
        lines = [layer for layer in figure.layers if isinstance(layer, Line) and layer.label]
        groups = list(dict.fromkeys(line.group for line in lines if not line.dashed))
        # Without colour all curves look alike, so each of several ends in a letter.
        self.letters = dict(zip(groups, ascii_uppercase)) if len(groups) > 1 else {}

    def rows(self) -> list[Row]:
        """The legend takes its rows first, though part of it is known only after drawing."""
        title = [self._centered(self.figure.title, 0)] if self.figure.title else []
        room = self.height - len(title)
        most = room * 2 // 5 if room >= _ROOMY else room // 3
        key = self._legend([], most)
        plot, hints = self._plot(room - len(key))
        hinted = self._legend(hints, most)
        if len(hinted) > len(key) and room >= _ROOMY:
            plot, hints = self._plot(room - len(hinted))
            key = hinted
        key = (self._legend(hints, len(key)) + [[]] * len(key))[: len(key)] if key else []
        return title + plot + key

    def _plot(self, height: int) -> tuple[list[Row], list[str]]:
        """The data with its axes and their labels, and the key to its marks."""
        figure, glyphs = self.figure, self.glyphs
        # The axes' labels are known only with their ticks, so each is first given a row if it
        # has text, and again if its ticks turn out to need a remark.
        titles = figure.y.label, figure.x.label
        for _ in range(3):
            reserved = len(self._axis_labels(*titles, 0))
            rows = height - 2 - reserved
            y = rulers.upright(figure.y, rows, self.columns * 2 // 5)
            left = max(map(len, y.ticks.labels), default=0) + 2
            inner = self.columns - left
            columns = inner - (1 if self.letters else 0)
            x = rulers.level(figure.x, columns, left, self.columns, glyphs.spell)
            titles = y.ticks.title(y.scale) or titles[0], x.ticks.title(x.scale) or titles[1]
            labels = self._axis_labels(*titles, left)
            if len(labels) == reserved:
                break
        canvas = Canvas(x.scale, y.scale, columns, rows, glyphs)
        hints = self._draw(canvas, inner)
        body = self._framed(canvas, x, y, left)
        above = 1 if titles[0] else 0
        return labels[:above] + body + labels[above:], hints

    def _axis_labels(self, y: str, x: str, left: int) -> list[Row]:
        if x and y and self.height < _ROOMY:
            joint = " vs "
            half = (self.columns - len(joint)) // 2
            y = self._fitted(y, max(half, 2 * half - width(self.glyphs.spell(x))))
            return [[(self._fitted(y + joint + x, self.columns), None)]]
        rows: list[Row] = [[(self._fitted(y, self.columns), None)]] if y else []
        return [*rows, self._centered(x, left)] if x else rows

    def _draw(self, canvas: Canvas, inner: int) -> list[str]:
        layers = self.figure.layers
        for band in (layer for layer in layers if isinstance(layer, Band)):
            canvas.shade(band, self._shade_of(band))
        for reference in (layer for layer in layers if isinstance(layer, Reference)):
            canvas.rule(reference)
        ends: dict[int | None, geometry.Place] = {}
        for line in (layer for layer in layers if isinstance(layer, Line)):
            canvas.stroke(line)
            if line.group in self.letters:
                for path in geometry.paths(line, canvas.x, canvas.y):
                    ends[line.group] = max(*path, ends.get(line.group, path[0]))
        hints = canvas.scatter([layer for layer in layers if isinstance(layer, Points)])
        for group, end in sorted(ends.items(), key=lambda pair: pair[1][1]):
            canvas.annotate(end, self.letters[group], group, inner)
        for label in (layer for layer in layers if isinstance(layer, Label)):
            place = canvas.x.positions([label.x])[0], canvas.y.positions([label.y])[0]
            canvas.annotate(place, self.glyphs.spell(label.text), None, inner)
        return hints

    def _framed(self, canvas: Canvas, x: rulers.Ruler, y: rulers.Ruler, left: int) -> list[Row]:
        side, side_tick, corner, base, base_tick = list(self.glyphs.frame)
        inner = self.columns - left
        labels = dict(zip(y.cells, y.ticks.labels))
        rows: list[Row] = [
            [
                (labels.get(row, "").rjust(left - 2) + " ", None),
                (side_tick if row in labels else side, GREY),
                *canvas.row(row, inner),
            ]
            for row in reversed(range(canvas.rows))
        ]
        axis = "".join(base_tick if cell in x.cells else base for cell in range(inner))
        numbers = ""
        for start, label in zip(rulers.label_starts(x, left, self.columns), x.ticks.labels):
            numbers += " " * (start - width(numbers)) + label
        return [*rows, [(" " * (left - 1), None), (corner + axis, GREY)], [(numbers, None)]]

    def _legend(self, hints: list[str], most: int) -> list[Row]:
        spell = self.glyphs.spell
        entries = [
            entry._replace(text=spell(entry.text), note=spell(entry.note))
            for entry in legend.entries(self.figure)
        ]
        after_keys = max((i + 1 for i, e in enumerate(entries) if _only_marks(e)), default=0)
        entries[after_keys:after_keys] = [legend.Entry(hint, legend.HINT) for hint in hints]
        rows = []
        for placed in legend.arrange(
            entries, self.columns, most, lambda ls: _width(self._sample(ls)), self.glyphs.ellipsis
        ):
            row: Row = []
            for column, layers, text in placed:
                row += [(" " * (column - _width(row)), None), *self._sample(layers), (text, None)]
            rows.append(row)
        return rows

    def _sample(self, layers: tuple[Layer, ...]) -> Row:
        """A piece of each kind of layer, as it looks in the plot."""
        samples = dict(map(self._piece, layers))
        return [*list(samples.items())[:3], (" ", None)] if samples else []

    def _piece(self, layer: Layer) -> Span:
        glyphs = self.glyphs
        if isinstance(layer, Points):
            return glyphs.ramp(layer)[0], layer.group
        if isinstance(layer, Band):
            return glyphs.band * 2, self._shade_of(layer)
        if isinstance(layer, Line):
            if layer.dashed:
                return glyphs.dashed * 2, layer.group
            return glyphs.curve(_LEVEL_DOTS) * 2 + self.letters.get(layer.group, ""), layer.group
        if isinstance(layer, Reference) and layer.slope is None:
            return glyphs.upright if layer.y is None else glyphs.level * 2, GREY
        return glyphs.curve(_LEVEL_DOTS) * 2, GREY

    def _shade_of(self, band: Band) -> int | None:
        """A lone band is grey, which lets its curve stand out."""
        several = sum(isinstance(layer, Band) for layer in self.figure.layers) > 1
        return band.group if several else GREY

    def _fitted(self, text: str, columns: int) -> str:
        return shorten(self.glyphs.spell(text), columns, self.glyphs.ellipsis)

    def _centered(self, text: str, left: int) -> Row:
        text = self._fitted(text, self.columns)
        spare = self.columns - width(text)
        return [(" " * min((spare + left) // 2, spare) + text, None)]


def _only_marks(entry: legend.Entry) -> bool:
    return any(isinstance(layer, Points) for layer in entry.layers)


def _width(row: Row) -> int:
    return sum(width(text) for text, _ in row)
