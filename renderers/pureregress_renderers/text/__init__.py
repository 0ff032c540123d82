"""A figure or panels in characters, for a terminal or a text file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pureregress.plotting.toolkit import Figure, Panels, declare, to_ascii

from .. import render_options as options
from . import look, terminal
from .glyphs import ASCII, UNICODE, Row, Style
from .page import Page

# The least size of a panel: one that reads well, and one that will do if the height is given.
_GOOD_COLUMNS, _LEAST_COLUMNS, _LEAST_ROWS = 25, 13, 5
_MATRIX_COLUMNS = 17  # In a large grid, seeing it whole matters more.


@declare(formats=["txt"], panels=True)
def render(
    plot: Figure | Panels,
    width: int | None = None,
    height: int | None = None,
    ascii: bool | None = None,
    color: bool | None = None,
    format: str | None = None,
) -> str:
    """Lines of at most `width` columns. An option left at None follows the terminal.

    A file, for which `format` is "txt", is in Unicode and has no colour.
    """
    width = options.size(
        "width", terminal.columns() if width is None else width, 30, 1000, "columns"
    )
    if height is not None:
        height = options.size("height", height, 10, 500, "lines")
    if format is not None:
        options.choice("format", format, ["txt"])
    style = _style(ascii, color, is_file=format is not None)
    if isinstance(plot, Panels):
        rows = _panels(plot, style, width, height)
    else:
        rows = _figure(plot, style, width, height)
    return "\n".join(map(style.written, rows))


def _style(ascii: bool | None, color: bool | None, is_file: bool) -> Style:
    is_plain = options.switch("ascii", ascii, not is_file and not terminal.has_braille())
    is_colored = options.switch("color", color, not is_file and terminal.has_color())
    spell: Callable[[str], str] = str
    if is_plain:
        spell = partial(_spelled, encoding="ascii" if ascii else terminal.encoding())
    return Style(ASCII if is_plain else UNICODE, spell, is_colored)


def _spelled(text: str, encoding: str) -> str:
    """A stream that lacks braille may still have the letters of a label."""
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return to_ascii(text, encoding)
    return text


def _figure(figure: Figure, style: Style, width: int, height: int | None) -> list[Row]:
    page = Page([[figure]], figure.title, (), style, (width, height or terminal.lines(width)))
    charts = page.charts_to_fill()
    # Dots have no shape, so without colour nothing tells the groups of a crowd apart.
    if charts[0].captions.look.is_crowded and not style.is_colored:
        groups = look.by_group(figure)
        rows = _panels(groups, style, width, height, is_crowded=True) if groups else []
        if rows and height in (None, len(rows)):
            return rows
    return _filled(page.assemble(charts), page.height)


def _panels(
    panels: Panels, style: Style, width: int, height: int | None, is_crowded: bool = False
) -> list[Row]:
    """A page of the given height if the panels can fit on one, and else as tall as they need."""

    def page_with(most_across: int) -> Page:
        size = width, height or terminal.lines(width)
        return Page(panels.rows(most_across), panels.title, panels.notes, style, size, is_crowded)

    across = width // _GOOD_COLUMNS
    if panels.columns and 3 < panels.columns <= width // _MATRIX_COLUMNS:
        across = panels.columns
    if height:
        for page in map(page_with, range(across, width // _LEAST_COLUMNS + 1)):
            if page.room() >= _LEAST_ROWS:
                return _filled(page.assemble(page.charts_to_fill()), height)
    page = page_with(across)
    in_proportion = min(max(page.panel_columns // 4, _LEAST_ROWS + 2), 14)
    rows = max(in_proportion, min(page.room(), page.panel_columns * 3 // 5))
    return page.assemble(page.charts(_LEAST_ROWS if height else rows))


def _filled(rows: list[Row], height: int) -> list[Row]:
    return rows + [[] for _ in range(height - len(rows))]
