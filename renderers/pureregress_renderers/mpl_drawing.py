"""Drawing into a matplotlib Axes. `mpl` imports this once it knows that matplotlib is there."""

from __future__ import annotations

from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import Formatter, Locator, NullLocator
from matplotlib.transforms import offset_copy

from pureregress.display.text import shorten, width
from pureregress.plotting.figure import Band, Figure, Label, Layer, Line, Reference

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


def draw(figure: Figure, ax: Any) -> None:
    x, y = scale_of(figure.x, picture.MARGIN), scale_of(figure.y, picture.MARGIN)
    # Users' text is not TeX, whatever dollar signs it holds.
    font = {"family": _families(figure), "parse_math": False, "usetex": False}
    for scale, set_scale, set_limits in (
        (x, ax.set_xscale, ax.set_xlim),
        (y, ax.set_yscale, ax.set_ylim),
    ):
        set_scale("log" if scale.axis.scale == "log" else "linear")
        set_limits(scale.low, scale.high)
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
        ax.set_title(title, loc="left", size=12, weight="bold", **font)
    _legend(ax, figure, artists, font)


def _size(ax: Any) -> tuple[float, float]:
    """The width and height of the axes, in pixels at 96 to the inch."""
    return ax.bbox.width * 96 / ax.figure.dpi, ax.bbox.height * 96 / ax.figure.dpi


def _layer(ax: Any, layer: Layer, x: Scale, y: Scale) -> Any:
    """Draw one layer, and return an artist that can stand for it in the legend."""
    if isinstance(layer, Label):
        return None
    if isinstance(layer, Reference):
        return ax.plot(*geometry.across(layer, x, y), color=GREY, lw=0.8, zorder=1.5)[0]
    color = picture.color(layer.group)
    if isinstance(layer, Band):
        edges = layer.x, layer.lower, layer.upper
        return ax.fill_between(*edges, color=color, alpha=picture.BAND_OPACITY, lw=0)
    if isinstance(layer, Line):
        return ax.plot(layer.x, layer.y, color=color, lw=1.5, ls="--" if layer.dashed else "-")[0]
    marker, size = _MARKERS[picture.shape(layer)]
    style = {"marker": marker, "color": color, "ls": "", "mew": 1.1 if marker == "x" else 0}
    for marks in picture.marks(layer, x, y):
        diameter = marks.radius * size * _POINTS_PER_PIXEL
        (artist,) = ax.plot(marks.x, marks.y, ms=diameter, alpha=marks.opacity, zorder=3, **style)
    return artist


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
        pixels = round(_size(self.drawn.axes)[upright])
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


def _legend(ax: Any, figure: Figure, artists: dict[int, Any], font: dict[str, Any]) -> None:
    """Below the axes: the notes as its title, and then the keys in as many columns as fit."""
    across, up = _size(ax)
    room = max(20, int(across / COLUMN))
    entries = legend.entries(figure)
    keys = [entry for entry in entries if entry.layers]
    texts = ["\n".join(legend.lines_of(entry, room - 4, 3)) for entry in keys]
    notes = [entry for entry in entries if not entry.layers]
    rows = legend.arrange(notes, room, max(3, int(up / 60)), lambda _: 0)
    if not entries:
        return
    longest = max((width(line) for text in texts for line in text.split("\n")), default=0)
    columns = max(1, room // (longest + 7))
    most = columns * max(3, int(up / 45))
    box = ax.legend(
        [tuple(artists[id(layer)] for layer in entry.layers[:4]) for entry in keys[:most]],
        ["key"] * len(keys[:most]),  # matplotlib would skip a label that starts with "_".
        title="\n".join("    ".join(placed.text for placed in row) for row in rows),
        loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=0, borderpad=0, frameon=False,
        bbox_transform=offset_copy(ax.transAxes, ax.figure, y=-38, units="points"),
        ncols=columns, alignment="left", fontsize=_FONT_SIZE, title_fontsize=_FONT_SIZE,
    )  # fmt: skip
    box.get_title().set(**font)
    for shown, text in zip(box.get_texts(), texts):
        shown.set(text=text, **font)


def _families(figure: Figure) -> list[str]:
    """The usual font, followed by installed ones that have the characters it lacks."""
    texts = [figure.title, figure.x.label, figure.y.label, *figure.x.levels]
    texts += [entry.text + entry.note for entry in legend.entries(figure)]
    texts += [layer.text for layer in figure.layers if isinstance(layer, Label)]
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
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # Removed or damaged since matplotlib listed it.
        return characters
    return {character for character in characters if not font.get_char_index(ord(character))}
