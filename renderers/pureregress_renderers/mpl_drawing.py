"""Drawing into a matplotlib Axes. `mpl` imports this once it knows that matplotlib is there."""

from __future__ import annotations

import math
from typing import Any

from matplotlib.ticker import Formatter, Locator, NullLocator
from matplotlib.transforms import offset_copy

from pureregress.plotting.toolkit import (
    Band,
    Figure,
    Label,
    Layer,
    Line,
    Panels,
    Reference,
    shorten,
    width,
)

from . import geometry, legend, picture
from .axes import Scale, scale_of
from .picture import COLUMN, GREY, GRID, INK
from .ticks import MOST_TICKS, Ticks

_POINTS_PER_PIXEL = 0.75
_FONT_SIZE = 9.5
_MARKERS = {
    "circle": ("o", 2.0), "triangle": ("^", 2.3), "square": ("s", 1.8), "diamond": ("D", 1.8),
    "wedge": ("v", 2.3), "pentagon": ("p", 2.3), "cross": ("x", 2.0), "star": ("*", 3.2),
}  # fmt: skip


def fill(sheet: Any, plot: Figure | Panels, pixels: int) -> None:
    """Draw on the whole of a matplotlib Figure, which is so many pixels wide."""
    if isinstance(plot, Figure):
        draw(plot, sheet.add_subplot())
        return
    grid = picture.panel_grid(plot, pixels)
    slots = legend.slots(grid)
    common, own = legend.divided([legend.entries(slot.figure) for slot in slots])
    # The last row has no height. The legend that all the panels share hangs from it.
    places = sheet.add_gridspec(len(grid) + 1, len(grid[0]), height_ratios=[1] * len(grid) + [1e-3])
    artists: dict[int, Any] = {}
    for slot, entries in zip(slots, own):
        ax = sheet.add_subplot(places[slot.row, slot.column])
        font = font_for(texts_of(slot.figure))
        artists.update(_chart(slot.figure, ax, font, _FONT_SIZE + 0.5))
        _legend(ax, entries, artists, font, 38 if slot.labels_x else 22)
        ax.xaxis.label.set_visible(slot.labels_x)
        ax.yaxis.label.set_visible(slot.labels_y)
        ax.tick_params(labelleft=slot.labels_y)
    font = font_for([plot.title, *plot.notes, *texts_of(slots[0].figure)])
    foot = sheet.add_subplot(places[-1, :])
    foot.set_axis_off()
    _legend(foot, legend.with_notes(common, plot.notes), artists, font, 0)
    if plot.title:
        title = shorten(plot.title, int(pixels / COLUMN * 0.75))
        sheet.suptitle(title, x=0.01, ha="left", size=12, weight="bold", **font)


def draw(figure: Figure, ax: Any) -> None:
    """Draw one figure, with its legend, into an Axes."""
    font = font_for(texts_of(figure))
    _legend(ax, legend.entries(figure), _chart(figure, ax, font, 12), font, 38)


def _chart(figure: Figure, ax: Any, font: dict[str, Any], title_size: float) -> dict[int, Any]:
    """Draw all but the legend, and return an artist for the id of each layer."""
    x, y = scale_of(figure.x, picture.MARGIN), scale_of(figure.y, picture.MARGIN)
    ax.set_xscale("log" if figure.x.scale == "log" else "linear")
    ax.set_yscale("log" if figure.y.scale == "log" else "linear")
    ax.set_xlim(x.low, x.high)
    ax.set_ylim(y.low, y.high)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color=GRID)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=_FONT_SIZE)

    artists = {id(layer): _layer(ax, layer, x, y) for layer in figure.layers}
    across, up = _size(ax)
    for label, *offset in picture.label_offsets(figure, x, y, across, up):
        shift = [pixels * _POINTS_PER_PIXEL for pixels in offset]
        ax.annotate(
            label.text, (label.x, label.y), shift, textcoords="offset points",
            ha="center", va="center", size=_FONT_SIZE - 1, color=INK, **font,
        )  # fmt: skip
    _axis(ax.xaxis, x, font)
    _axis(ax.yaxis, y, font)
    if figure.title:
        title = shorten(figure.title, int(across / COLUMN * 0.8))
        ax.set_title(title, loc="left", size=title_size, weight="bold", **font)
    return artists


def _size(ax: Any) -> tuple[float, float]:
    """The width and height of the axes, in pixels at 96 to the inch."""
    return ax.bbox.width * 96 / ax.figure.dpi, ax.bbox.height * 96 / ax.figure.dpi


def _layer(ax: Any, layer: Layer, x: Scale, y: Scale) -> Any:
    """Draw one layer, and return an artist that can stand for it in the legend."""
    if isinstance(layer, Label):
        return None
    zorder = 1 + picture.depth(layer) / 4
    if isinstance(layer, Reference):
        return ax.plot(*geometry.across(layer, x, y), color=GREY, lw=0.8, zorder=zorder)[0]
    paint = {"color": picture.color(layer.group), "zorder": zorder}
    if isinstance(layer, Band):
        edges = layer.x, layer.lower, layer.upper
        return ax.fill_between(*edges, alpha=picture.BAND_OPACITY, lw=0, **paint)
    if isinstance(layer, Line):
        return _line(ax, layer, x, y, paint)
    marker, size = _MARKERS[picture.shape(layer)]
    style = {"marker": marker, "ls": "", "mew": 1.1 if marker == "x" else 0, **paint}
    for marks in picture.marks(layer, x, y, _size(ax)):
        diameter = marks.radius * size * _POINTS_PER_PIXEL
        (artist,) = ax.plot(marks.x, marks.y, ms=diameter, alpha=marks.opacity, **style)
    return artist


def _line(ax: Any, line: Line, x: Scale, y: Scale, paint: dict[str, Any]) -> Any:
    if line.style == "bars":
        bars = ax.fill_between(line.x, y.low, line.y, alpha=picture.BAR_OPACITY, **paint)
        bars.set(edgecolor="white", linewidth=0.5)
        return bars
    xs, ys = line.x, line.y
    if line.style == "strokes":
        strokes = geometry.uprights(line, x, y, picture.STRIPS)
        places = [place for stroke in strokes for place in (*stroke, (math.nan, math.nan))]
        xs, ys = [x.value(a) for a, _ in places], [y.value(b) for _, b in places]
    thickness = picture.thickness(line) * _POINTS_PER_PIXEL
    return ax.plot(xs, ys, lw=thickness, ls="--" if line.dashed else "-", **paint)[0]


class _RoundTicks(Locator):
    """The same ticks as in the other renderers, chosen anew when the view is zoomed."""

    def __init__(self, axis: Any, scale: Scale) -> None:
        self.drawn, self.scale = axis, scale
        self.labels: dict[float, str] = {}
        self.title = ""
        self._chosen: dict[tuple[Scale, int], Ticks] = {}

    def __call__(self) -> list[float]:
        low, high = sorted(map(float, self.drawn.get_view_interval()))
        view = scale_of(self.scale.axis._replace(low=low, high=high))
        upright = self.drawn.axis_name == "y"
        across, up = _size(self.drawn.axes)
        pixels = round(up if upright else across)
        if (view, pixels) not in self._chosen:  # matplotlib asks many times for each drawing.
            self._chosen = {(view, pixels): picture.ticks_for(view, pixels, upright)}
        ticks = self._chosen[view, pixels]
        self.labels = dict(zip(ticks.values, picture.typeset(ticks, view)))
        if self.drawn.label.get_text() == self.title:  # Unless the caller has set another.
            self.title = shorten(ticks.title(view), int(pixels / COLUMN) + 6)
            self.drawn.label.set_text(self.title)
        return ticks.values


class _RoundLabels(Formatter):
    def __init__(self, ticks: _RoundTicks) -> None:
        self.ticks = ticks

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.ticks.labels.get(x, f"{x:.10g}")


def _axis(axis: Any, scale: Scale, font: dict[str, Any]) -> None:
    axis.set_label_text("", size=_FONT_SIZE + 0.5, **font)
    ticks = _RoundTicks(axis, scale)
    axis.set_major_locator(ticks)
    axis.set_major_formatter(_RoundLabels(ticks))
    axis.set_minor_locator(NullLocator())
    # Ticks made later copy the first one's font but not its parse_math, so make enough now.
    for tick in axis.get_major_ticks(max(len(ticks()), min(len(scale.axis.levels), MOST_TICKS))):
        tick.label1.set(**font)


def _legend(
    ax: Any, entries: list[legend.Entry], artists: dict[int, Any], font: dict[str, Any], drop: int
) -> None:
    """`drop` points below the axes: the notes, and then the keys in as many columns as fit."""
    if not entries:
        return
    across, up = _size(ax)
    room = max(20, int(across / COLUMN))
    keys = [entry for entry in entries if entry.layers]
    texts = ["\n".join(legend.lines_of(entry, room - 4, 3)) for entry in keys]
    notes = [entry for entry in entries if not entry.layers]
    rows = legend.arrange(notes, room, max(3, int(up / 60)), lambda _: 0)
    longest = max((width(line) for text in texts for line in text.split("\n")), default=0)
    columns = max(1, room // (longest + 7))
    most = columns * max(3, int(up / 45))
    box = ax.legend(
        [tuple(artists[id(layer)] for layer in entry.layers[:4]) for entry in keys[:most]],
        ["key"] * len(keys[:most]),  # matplotlib would skip a label that starts with "_".
        title="\n".join("    ".join(placed.text for placed in row) for row in rows),
        loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=0, borderpad=0, frameon=False,
        bbox_transform=offset_copy(ax.transAxes, ax.figure, y=-drop, units="points"),
        ncols=columns, alignment="left", fontsize=_FONT_SIZE, title_fontsize=_FONT_SIZE,
    )  # fmt: skip
    box.get_title().set(**font)
    for shown, text in zip(box.get_texts(), texts):
        shown.set(text=text, **font)


# Fonts in which matplotlib shows users' text as it was written.


def texts_of(figure: Figure) -> list[str]:
    texts = [figure.title, figure.x.label, figure.y.label, *figure.x.levels]
    texts += [entry.text + entry.note for entry in legend.entries(figure)]
    return texts + [layer.text for layer in figure.layers if isinstance(layer, Label)]


def font_for(texts: list[str]) -> dict[str, Any]:
    """The properties of a Text. Users' text is not TeX, whatever dollar signs it holds."""
    return {"family": _families(texts), "parse_math": False, "usetex": False}


def _families(texts: list[str]) -> list[str]:
    """The usual font, followed by installed ones that have the characters it lacks."""
    from matplotlib import font_manager, rcParams

    usual = font_manager.findfont(font_manager.FontProperties())
    lacking = _lacking(usual, set("".join(texts)))
    families = list(rcParams["font.family"])
    upright = (font for font in font_manager.fontManager.ttflist if font.style == "normal")
    for font in sorted(upright, key=lambda font: ("Sans" not in font.name, font.name)):
        # The Last Resort font claims every character, and draws a box for each.
        if lacking and font.name not in families and not font.name.startswith("Last Resort"):
            still = _lacking(font.fname, lacking)
            families += [font.name] if still != lacking else []
            lacking = still
    return families


def _lacking(path: str, characters: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # Removed or damaged since matplotlib listed it.
        return characters
    return {character for character in characters if not font.get_char_index(ord(character))}
