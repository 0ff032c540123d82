"""One figure in characters: its painted canvas, and the axes with their ticks around it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from pureregress.plotting.toolkit import Axis, Figure, width

from ..axes import Scale, scale_of
from ..ticks import Ticks, badness, candidates, multiples
from .glyphs import GREY, Row, Style
from .grid import CellGrid
from .look import Look, letters
from .painting import Painting


class Captions(NamedTuple):
    """What must be said around a chart. Some of it is known only when the chart is drawn."""

    y_title: str
    x_title: str
    look: Look
    key: list[str]


class Area(NamedTuple):
    """The area inside the axes, and the columns to the left of it."""

    left: int
    columns: int
    rows: int


class Chart(NamedTuple):
    rows: list[Row]
    left: int  # The column where the area inside the axes begins.
    captions: Captions


def gutter(y: Ruler) -> int:
    """The columns that the y axis takes with its labels."""
    return max(map(len, y.ticks.labels), default=0) + 2


def draw(
    figure: Figure,
    style: Style,
    y: Ruler,
    area: Area,
    is_crowded: bool,
    labels_y: bool,
) -> Chart:
    left, inner, rows = area
    columns = inner - 1 if letters(figure) else inner  # The last is kept for the curves' letters.
    x = level(figure.x, columns, left, left + inner, style.spell)
    painting = Painting(figure, CellGrid(x.scale, y.scale, columns, rows), style, is_crowded)
    painting.annotate(inner)

    side, side_tick, corner, base, base_tick = list(style.glyphs.frame)
    labels = dict(zip(y.cells, y.ticks.labels)) if labels_y else {}
    body: list[Row] = [
        [
            (f"{labels.get(row, '')} ".rjust(left - 1), None),
            (side_tick if row in y.cells else side, GREY),
            *painting.canvas.row(row, inner),
        ]
        for row in reversed(range(rows))
    ]
    axis = "".join(base_tick if cell in x.cells else base for cell in range(inner))
    numbers = ""
    for start, label in zip(label_starts(x, left, left + inner), x.ticks.labels):
        numbers += " " * (start - width(numbers)) + label
    body += [[(" " * (left - 1), None), (corner + axis, GREY)], [(numbers, None)]]
    titles = y.ticks.title(y.scale), x.ticks.title(x.scale)
    return Chart(body, left, Captions(*titles, painting.look, painting.key))


# Axes on a grid of characters, where a tick can stand only in the middle of a cell.


class Ruler(NamedTuple):
    scale: Scale
    ticks: Ticks
    cells: list[int]  # Of the ticks.


def upright(axis: Axis, rows: int, room: int) -> Ruler:
    """A y axis whose labels take at most `room` columns."""

    def fits(ruler: Ruler) -> bool:
        distinct = len(set(ruler.cells)) == len(ruler.cells)
        is_airy = len(ruler.cells) <= max(4, rows // 2 + 1)
        return distinct and is_airy and max(map(len, ruler.ticks.labels)) <= room

    return _best(axis, rows, min(9, 1.5 + rows / 3.5), fits, str)


def level(axis: Axis, columns: int, left: int, right: int, spell: Callable[[str], str]) -> Ruler:
    """An x axis that starts at column `left`, and whose labels end before column `right`."""

    def fits(ruler: Ruler) -> bool:
        starts = label_starts(ruler, left, right)
        ends = [start + width(label) for start, label in zip(starts, ruler.ticks.labels)]
        gap = 1 if axis.levels else 2
        return starts[0] >= 0 and all(end + gap <= start for end, start in zip(ends, starts[1:]))

    return _best(axis, columns, min(11, 2 + columns / 14), fits, spell)


def label_starts(ruler: Ruler, left: int, right: int) -> list[int]:
    """Each label is centred under its tick, or as near to that as the edges allow."""
    sizes = map(width, ruler.ticks.labels)
    return [
        min(max(left + cell - size // 2, 0), right - size) for cell, size in zip(ruler.cells, sizes)
    ]


def _best(
    axis: Axis,
    cells: int,
    wanted: float,
    fits: Callable[[Ruler], bool],
    spell: Callable[[str], str],
) -> Ruler:
    # With half a cell of margin, the extreme values lie in the middles of the end cells.
    plain = scale_of(axis, 0.5 / (cells - 1))
    offers = sorted(_offers(plain, cells), key=lambda offer: badness(offer[1], wanted))
    for scale, ticks in offers:
        spelled = ticks._replace(labels=list(map(spell, ticks.labels)))
        ruler = Ruler(scale, spelled, scale.cells(ticks.values, cells))
        if fits(ruler):
            return ruler
    return Ruler(plain, Ticks([], []), [])


def _offers(plain: Scale, cells: int) -> Iterator[tuple[Scale, Ticks]]:
    """Each set of ticks as it falls, and on an axis stretched to space it evenly."""
    for ticks in candidates(plain):
        cost_off_centre = 1.2 + 2 * _unevenness(plain, ticks, cells)
        yield plain, ticks._replace(cost=ticks.cost + cost_off_centre)
        if ticks.step is None:
            continue
        aligned = _aligned(plain, ticks.step, cells)
        if aligned is None:
            continue
        even = multiples(aligned, ticks.step, offset=bool(ticks.remark))
        unused = 1 - (plain.high - plain.low) / (aligned.high - aligned.low)
        cost_of_unused = 4 * unused + 10 * max(0, unused - 0.2)  # Past a fifth, it grows faster.
        if even.values and len(set(even.values)) == len(even.values):
            yield aligned, even._replace(cost=ticks.cost + cost_of_unused)


def _unevenness(scale: Scale, ticks: Ticks, cells: int) -> float:
    """How much wider the widest gap between equal steps looks than the narrowest."""
    places = scale.cells(ticks.values, cells) if ticks.step else []
    gaps = [b - a for a, b in zip(places, places[1:])]
    return (max(gaps) - min(gaps)) / max(min(gaps), 1) if gaps else 0


def _aligned(plain: Scale, step: Fraction, cells: int) -> Scale | None:
    """A scale with a whole number of cells to a step, and every tick in the middle of one."""
    axis = plain.axis
    starts_at_zero = axis.fixed == (True, False) and axis.low == 0
    if any(axis.fixed) and not starts_at_zero:
        return None
    if axis.scale != "linear" or max(-plain.low, plain.high) > 1e300:
        return None
    tight = scale_of(axis)
    low, high, half = Fraction(tight.low), Fraction(tight.high), Fraction(1, 2)
    most = math.floor(cells * step / (high - low))
    for cells_to_a_step in range(most, max(most - 3, 0), -1):
        cell = step / cells_to_a_step
        first, last = math.floor(low / cell + half), math.floor(high / cell + half)
        spare = cells - (last - first + 1)
        if spare >= 0:
            before = spare // 2
            if first >= 0:  # Data that is never negative gets no negative ticks.
                before = min(before, first)
            start = first - before - half
            return Scale(axis, float(start * cell), float((start + cells) * cell))
    return None
