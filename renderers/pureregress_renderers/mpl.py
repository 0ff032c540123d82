"""A plot through matplotlib: a PNG or PDF, a window, or part of the caller's own figure.

Only a window needs pyplot. Everything else is set on the objects drawn, never in rcParams.
"""

from __future__ import annotations

import io
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from pureregress.plotting.toolkit import Figure, Panels, RegressionError, declare

from . import picture
from . import render_options as options

PIXELS_PER_INCH = 96
_FILE_CANVASES = [f"FigureCanvas{name}" for name in ("Agg", "Cairo", "Pdf", "PS", "SVG")]

# Without the date, the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None},
}  # fmt: skip


@declare(formats=_METADATA, panels=True, window=True)
def render(
    plot: Figure | Panels,
    width: int | None = None,
    height: int | None = None,
    format: str = "png",
    dpi: int = 2 * PIXELS_PER_INCH,
    ax: Any = None,
    window: bool = False,
) -> bytes:
    """The file's content; or nothing, after drawing into `ax` or showing a window."""
    across, down = options.picture_size(width, height, picture.usual_width(plot))
    if height is None and isinstance(plot, Panels):
        down = _height_for(plot, across)
    inches = across / PIXELS_PER_INCH, down / PIXELS_PER_INCH
    dpi = options.size("dpi", dpi, 30, 600, "dots per inch")
    options.choice("format", format, list(_METADATA))
    try:
        sheets = import_module("matplotlib.figure")
    except ImportError as error:
        raise RegressionError(
            "PNG, PDF and windows need matplotlib: python3 -m pip install matplotlib. "
            "Text and SVG plots work as they are."
        ) from error
    from .mpl_drawing import draw, fill

    if ax is not None:
        figures = plot.figures if isinstance(plot, Panels) else [plot]
        for figure, own in zip(figures, _given_axes(ax, len(figures))):
            draw(figure, own)
        return b""
    if options.switch("window", window, False):
        pyplot = import_module("matplotlib.pyplot")
        sheet = pyplot.figure(figsize=inches, layout="constrained")
        if type(sheet.canvas).__name__ in _FILE_CANVASES and "inline" not in pyplot.get_backend():
            pyplot.close(sheet)
            raise RegressionError(
                "matplotlib cannot open a window here. Save the figure as .png, .pdf or .svg."
            )
        fill(sheet, plot, across)
        pyplot.show()
        return b""
    sheet = sheets.Figure(figsize=inches, layout="constrained")
    fill(sheet, plot, across)
    file = io.BytesIO()
    sheet.savefig(file, format=format, dpi=dpi, metadata=_METADATA[format])
    return file.getvalue()


def _height_for(panels: Panels, pixels: int) -> int:
    rows = picture.panel_grid(panels, pixels)
    return min(60 + len(rows) * min(round(0.6 * pixels / len(rows[0])) + 90, 420), 20_000)


def _given_axes(ax: Any, count: int) -> list[Any]:
    """One Axes, or a list or an array of them as `subplots` gives."""
    found = list(getattr(ax, "flat", ax)) if isinstance(ax, Iterable) else [ax]
    kind = import_module("matplotlib.axes").Axes
    if len(found) != count or not all(isinstance(one, kind) for one in found):
        wanted = "one matplotlib Axes" if count == 1 else f"{count} Axes, one for each panel"
        raise RegressionError(f"ax is a {type(ax).__name__}. Pass {wanted}.")
    return found
