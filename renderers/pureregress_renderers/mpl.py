"""A figure through matplotlib: a PNG or PDF, a window, or part of the caller's own figure.

Only a window needs pyplot. Everything else is set on the objects drawn, never in rcParams.
"""

from __future__ import annotations

import io
from importlib import import_module
from typing import Any

from pureregress.errors import RegressionError
from pureregress.plotting.figure import Figure

from . import options

PIXELS_PER_INCH = 96
_FILE_CANVASES = [f"FigureCanvas{name}" for name in ("Agg", "Cairo", "Pdf", "PS", "SVG")]

# Without the date, the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None},
}  # fmt: skip


def render(
    figure: Figure,
    width: int = 720,
    height: int = 480,
    format: str = "png",
    dpi: int = 2 * PIXELS_PER_INCH,
    ax: Any = None,
    window: bool = False,
) -> bytes:
    """The file's content; or nothing, after drawing into `ax` or showing a window."""
    inches = [pixels / PIXELS_PER_INCH for pixels in options.picture_size(width, height)]
    dpi = options.size("dpi", dpi, 30, 600, "dots per inch")
    if format not in list(_METADATA):
        raise RegressionError(f"There is no format {format!r}. Use {', '.join(_METADATA)}.")
    try:
        sheets = import_module("matplotlib.figure")
    except ImportError as error:
        raise RegressionError(
            "PNG, PDF and windows need matplotlib: python3 -m pip install matplotlib. "
            "Text and SVG plots work as they are."
        ) from error
    from .mpl_drawing import draw

    if ax is not None:
        if not isinstance(ax, import_module("matplotlib.axes").Axes):
            raise RegressionError(f"ax is a {type(ax).__name__}. Pass one matplotlib Axes.")
        draw(figure, ax)
        return b""
    if options.switch("window", window, False):
        pyplot = import_module("matplotlib.pyplot")
        sheet = pyplot.figure(figsize=inches, layout="constrained")
        if type(sheet.canvas).__name__ in _FILE_CANVASES and "inline" not in pyplot.get_backend():
            pyplot.close(sheet)
            raise RegressionError(
                "matplotlib cannot open a window here. Save the figure as .png, .pdf or .svg."
            )
        draw(figure, sheet.add_subplot())
        pyplot.show()
        return b""
    sheet = sheets.Figure(figsize=inches, layout="constrained")
    draw(figure, sheet.add_subplot())
    file = io.BytesIO()
    sheet.savefig(file, format=format, dpi=dpi, metadata=_METADATA[format])
    return file.getvalue()
