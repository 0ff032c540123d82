"""The characters of a text plot: Unicode or ASCII, for a sparse plot or a crowded one.

In a sparse plot the points are bold and the curves fine. In a crowded one it is the other way
round, so that a curve stands out from any number of points.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pureregress.plotting.toolkit import Points, shorten, width

# A cell holds 2 × 4 dots. These are their bits in a braille pattern, from the bottom row up.
DOTS = ((0x40, 0x80), (0x04, 0x20), (0x02, 0x10), (0x01, 0x08))
_LOWER_HALF = sum(DOTS[0] + DOTS[1])


GREY = -1  # In place of a group, for what is not data.
Span = tuple[str, "int | None"]
Row = list[Span]

# Of the 256 terminal colours, ones of middle brightness, which read on black and on white.
_COLORS = (33, 166, 29, 134, 168, 100)
_GREY_CODE = 244


class Pen(NamedTuple):
    """How lines are drawn."""

    fineness: tuple[int, int]  # The places in a cell that it tells apart, across and up.
    curve: Callable[[int, int], str]  # The character for a cell's dots, and for the nth curve.
    joins_curves: bool  # Whether one character can show two curves.
    dashed: str
    edges: str  # Of the first band, the second, and so on.


class Glyphs(NamedTuple):
    fine: Pen  # Among marks.
    medium: Pen  # In a crowd, for references and the curves of several groups.
    bold: Pen  # In a crowd, for other curves.
    cloud: Callable[[int], str]  # The character for the dots of a crowd.
    marks: tuple[str, ...]  # For each group: one point in a cell, a few, and many.
    cross: str
    star: str
    overlap: str  # Points of different layers in one cell.
    on_edge: str  # Points, and the edge of a band that runs through them.
    shade: str
    stroke: str
    bar: str  # From an eighth of a cell to a whole one.
    bar_foot: str  # From the middle of a cell: hardly anything, and up to its top.
    level: str
    upright: str
    crossing: str
    frame: str  # The y axis, its tick, the corner, the x axis, its tick.
    ellipsis: str

    def ramp(self, points: Points) -> str:
        """The marks of a layer, from sparse to dense."""
        if points.marker == "dot":
            return self.marks[(points.group or 0) % len(self.marks)]
        return self.cross if points.marker == "cross" else self.star


def _braille(dots: int, nth: int = 0) -> str:
    return chr(0x2800 + dots)


def _quadrants(dots: int, nth: int) -> str:
    """The block whose quarters are full where the cell has dots.

    >>> _quadrants(DOTS[0][0] | DOTS[3][1], 0)
    '▞'
    """
    quarters = [DOTS[row][side] | DOTS[row + 1][side] for row in (0, 2) for side in (0, 1)]
    full = sum(2**k for k, quarter in enumerate(quarters) if dots & quarter)
    return " ▖▗▄▘▌▚▙▝▞▐▟▀▛▜█"[full]


def _nearest_shape(shapes: str, dots: int, nth: int) -> str:
    """The shape nearest to the dots: of seven flat ones from low to high, and three steep ones.

    >>> _nearest_shape("▁▁━━━▔▔┃╱╲", DOTS[0][0] | DOTS[3][1], 0)
    '╱'
    """
    *flat, upright, rising, falling = list(shapes)
    left, right = ([row for row in range(4) if dots & DOTS[row][side]] for side in (0, 1))
    rows = left + right
    if max(rows) - min(rows) < 2:
        return flat[round(2 * sum(rows) / len(rows))]
    if not left or not right:
        return upright
    return rising if sum(right) / len(right) > sum(left) / len(left) else falling


def _heavy(dots: int, nth: int) -> str:
    return "#%$"[nth % 3]


def _specks(dots: int) -> str:
    """The ASCII character with about as much ink as the dots, in about the same place."""
    count, lower = bin(dots).count("1"), dots & _LOWER_HALF
    if count <= 2 and lower in (0, dots):
        return "." if lower else "'"
    if count <= 4:
        return ":"
    return ";" if count <= 6 else "o"


_EDGES = '=^"_,'
_THIN = partial(_nearest_shape, "▁▁━━━▔▔┃╱╲")
_SLANTED = partial(_nearest_shape, "_.---''|/\\")

UNICODE = Glyphs(
    fine=Pen((2, 4), _braille, joins_curves=True, dashed="·", edges="╌" + _EDGES),
    medium=Pen((2, 4), _THIN, joins_curves=False, dashed="╍", edges="╌" + _EDGES),
    bold=Pen((2, 2), _quadrants, joins_curves=True, dashed="╍", edges="╌" + _EDGES),
    cloud=_braille, marks=("○●█", "△▲█", "□■█", "◇◆█", "▽▼█", "▹▸█"),
    cross="×××", star="★★★", overlap="⊗⊗█", on_edge="÷", shade="░", stroke="╎", bar="▁▂▃▄▅▆▇█",
    bar_foot="─▀", level="─", upright="│", crossing="┼", frame="│┤└─┬", ellipsis="…",
)  # fmt: skip
ASCII = Glyphs(
    fine=Pen((2, 4), _SLANTED, joins_curves=False, dashed="~", edges=":" + _EDGES),
    medium=Pen((1, 1), _heavy, joins_curves=False, dashed="~", edges="-" + _EDGES),
    bold=Pen((1, 1), _heavy, joins_curves=False, dashed="~", edges="-" + _EDGES),
    cloud=_specks, marks=("oO@", "vV@", "sS@", "cC@", "zZ@", "wW@"),
    cross="xxx", star="***", overlap="&&@", on_edge="+", shade=":", stroke="|", bar="___::###",
    bar_foot="-#", level="-", upright="|", crossing="+", frame="|++-+", ellipsis="...",
)  # fmt: skip


# A row of a text plot is a list of spans: pieces of text, each with the group that colours it.


class Style(NamedTuple):
    """What the output can show."""

    glyphs: Glyphs
    spell: Callable[[str], str]  # Users' text, in characters that it can encode.
    is_colored: bool

    def fitted(self, text: str, columns: int) -> str:
        return shorten(self.spell(text), columns, self.glyphs.ellipsis)

    def centered(self, text: str, columns: int, left: int = 0) -> Row:
        """The text in the middle of the columns from `left` on, or as near to that as it fits."""
        text = self.fitted(text, columns)
        spare = columns - width(text)
        return [(" " * min((spare + left) // 2, spare) + text, None)]

    def written(self, row: Row) -> str:
        if not self.is_colored:
            return "".join(text for text, _ in row).rstrip(" ")
        pieces = []
        for group, spans in groupby(row, key=lambda span: span[1]):
            text = "".join(text for text, _ in spans)
            if group is not None:
                code = _GREY_CODE if group == GREY else _COLORS[group % len(_COLORS)]
                text = f"\x1b[38;5;{code}m{text}\x1b[0m"
            pieces.append(text)
        return "".join(pieces).rstrip(" ")


def padded(row: Row, columns: int) -> Row:
    return [*row, (" " * (columns - width_of(row)), None)]


def width_of(row: Row) -> int:
    return width("".join(text for text, _ in row))
