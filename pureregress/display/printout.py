"""Paragraphs and grids, laid out for a terminal of 80 columns or as HTML for a notebook."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Union

from .numbers import p_value, significant
from .text import can_encode, pad, printable, shorten, to_ascii, width, wrap

COLUMNS = 80
_GAP = "  "

Grid = Sequence[Sequence[str]]  # The first row is the heading, and the first column the names.
Block = Union[str, Grid]


class Printout(str):
    """Finished text, which shows as itself at a prompt and in a notebook."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre>{escape(self)}</pre>"


def lay_out(blocks: Iterable[Block]) -> Printout:
    """The blocks as text, spelling out any symbol that standard output cannot encode."""
    blocks = list(blocks)
    text = _lay_out(blocks, printable)
    if not can_encode(text, sys.stdout):
        text = _lay_out(blocks, lambda words: to_ascii(printable(words), sys.stdout.encoding))
    return Printout(text)


def _lay_out(blocks: list[Block], spell: Callable[[str], str]) -> str:
    lines = []
    for block in blocks:
        if isinstance(block, str):
            margin = len(block) - len(block.lstrip(" "))
            lines += wrap(spell(block), COLUMNS, " " * (margin + 4 if margin else 0))
        else:
            lines += grid_lines([[spell(cell) for cell in row] for row in block])
    return "\n".join(lines)


def grid_lines(grid: Grid) -> list[str]:
    """Aligned lines. A long name gets a line of its own, and spare columns go on below."""
    name_width, *widths = (max(map(width, column)) for column in zip(*grid))
    if max(widths, default=0) > COLUMNS // 2:
        return grid_lines(
            [[name, *(shorten(c, COLUMNS // 2, "...") for c in cells)] for name, *cells in grid]
        )
    room = COLUMNS - sum(widths) - len(_GAP) * len(widths)
    name_width = min(name_width, room if room >= 11 else 30)

    panels: list[list[int]] = [[]]
    used = name_width
    for column, own in enumerate(widths):
        used += len(_GAP) + own
        if used > COLUMNS:
            panels.append([])
            used = name_width + len(_GAP) + own
        panels[-1].append(column)

    lines = []
    for panel in panels:
        lines.append("")
        for name, *cells in grid:
            if width(name) > name_width:
                lines += wrap(name, COLUMNS)
                name = ""
            padded = [pad(name, name_width), *(pad(cells[k], widths[k], ">") for k in panel)]
            lines.append(_GAP.join(padded).rstrip())
    return lines[1:]


def grid_html(grid: Grid) -> str:
    """The grid as an HTML table."""
    from html import escape

    def row(cells: Sequence[str], tag: str) -> str:
        return "".join(f"<{tag}>{escape(printable(cell))}</{tag}>" for cell in cells)

    body = "".join(f"<tr>{row(cells[:1], 'th')}{row(cells[1:], 'td')}</tr>" for cells in grid[1:])
    # The classes stop a notebook from reading $…$ in a cell as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<thead><tr>{row(grid[0], 'th')}</tr></thead><tbody>{body}</tbody></table>"
    )


class Statistics(dict[str, dict[str, Any]]):
    """Named rows of named statistics: a dict of dicts that prints as a table."""

    def grid(self) -> Grid:
        headings = list(dict.fromkeys(key for row in self.values() for key in row))
        rows = [[name, *(_cell(key, row) for key in headings)] for name, row in self.items()]
        return [["", *headings], *rows]

    def __repr__(self) -> str:
        return lay_out([self.grid()])

    def _repr_html_(self) -> str:
        return grid_html(self.grid())


def _cell(key: str, row: dict[str, Any]) -> str:
    if key not in row:
        return ""
    return p_value(row[key]) if key == "p_value" else significant(row[key])
