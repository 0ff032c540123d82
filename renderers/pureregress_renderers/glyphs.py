"""The two sets of characters that a text plot is drawn with."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pureregress.display.text import to_ascii
from pureregress.plotting.layers import Points

# A cell holds 2 × 4 dots. These are their bits in a braille pattern, from the bottom row up.
DOTS = ((0x40, 0x80), (0x04, 0x20), (0x02, 0x10), (0x01, 0x08))


class Glyphs(NamedTuple):
    curve: Callable[[int], str]  # The character for a cell's dots.
    joins_curves: bool  # Whether one character can show two curves.
    spell: Callable[[str], str]
    dots: tuple[str, ...]  # For each group: one point in a cell, a few, and many.
    cross: str
    star: str
    overlap: str  # Points of different layers in one cell.
    band: str
    dashed: str
    level: str
    upright: str
    crossing: str
    frame: str  # The y axis, its tick, the corner, the x axis, its tick.
    ellipsis: str

    def ramp(self, points: Points) -> str:
        """The marks of a layer, from sparse to dense."""
        if points.marker == "dot":
            return self.dots[(points.group or 0) % len(self.dots)]
        return self.cross if points.marker == "cross" else self.star


def _braille(dots: int) -> str:
    return chr(0x2800 + dots)


def _stroke(dots: int) -> str:
    """The ASCII character that looks most like the dots.

    >>> _stroke(0x40 | 0x04 | 0x10 | 0x08), _stroke(0x40 | 0x80)
    ('/', '_')
    """
    left, right = ([row for row in range(4) if dots & DOTS[row][side]] for side in (0, 1))
    rows = left + right
    if max(rows) - min(rows) < 2:
        return "_.---''"[round(2 * sum(rows) / len(rows))]
    if not left or not right:
        return "|"
    return "/" if sum(right) / len(right) > sum(left) / len(left) else "\\"


UNICODE = Glyphs(
    curve=_braille, joins_curves=True, spell=str,
    dots=("○●█", "△▲█", "□■█", "◇◆█", "▽▼█", "▹▸█"),
    cross="×××", star="★★★", overlap="⊗⊗█", band="░", dashed="·", level="─", upright="│",
    crossing="┼", frame="│┤└─┬", ellipsis="…",
)  # fmt: skip
ASCII = Glyphs(
    curve=_stroke, joins_curves=False, spell=to_ascii,
    dots=("oO@", "vV@", "sS@", "cC@", "zZ@", "wW@"),
    cross="xxx", star="***", overlap="&&@", band=":", dashed="~", level="-", upright="|",
    crossing="+", frame="|++-+", ellipsis="...",
)  # fmt: skip
