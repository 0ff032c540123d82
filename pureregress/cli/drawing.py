"""A plot on its way to a file, a pipe, a terminal or a window."""

from __future__ import annotations

import os
import shutil
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..characters import width
from ..document import Block, Document, Lines
from ..errors import RegressionError
from ..models.model import Model
from ..plotting import plugins
from ..plotting.figure import Drawable
from ..tables.dataset import Dataset
from .options import OptionTable, given, level_of
from .output import deliver, inputs

if TYPE_CHECKING:
    from ..models.live import LiveFit

RENDERER: OptionTable = {
    "--renderer": {
        "metavar": "NAME",
        "help": f"{', '.join(plugins.BUILT_IN)}, or that of a plugin",
    },
}


def draw(arguments: Namespace, plot: Drawable) -> None:
    options = given(arguments, "width height ascii")
    renderer = arguments.renderer or "text"
    if arguments.output is not None:
        # An ending chooses the renderer. A name without one, as /dev/stdout, gets text.
        chosen = arguments.renderer if plugins.ending_of(arguments.output) else renderer
        plot.save(arguments.output, chosen, inputs=inputs(arguments), **options)
        return
    abilities = plugins.find(renderer).abilities
    if abilities.window and sys.stdout.isatty():
        plot.show(renderer, **options)
        return
    drawing = plot.render(renderer, **options)
    if isinstance(drawing, bytes):
        deliver(arguments, drawing)
    elif "txt" in abilities.formats or sys.stdout.isatty():
        print(drawing)  # It is for a reader, in the characters that the stream has.
    else:
        deliver(arguments, drawing + "\n")


def as_text(arguments: Namespace, plot: Drawable, **options: int) -> str:
    """A plot that is part of a report, which can do without it."""
    if not plugins.has_built_in():
        return str(Document([plugins.NO_RENDERERS]))
    return plot.render("text", **{**given(arguments, "width height ascii"), **options})


# A fit on one screen of a terminal: once, or again and again as its rows arrive.


_LOWEST_PLOT, _HIGHEST_PLOT = 10, 24
# Switch to the terminal's spare screen and hide the cursor, and back again.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"


def one_screen(
    arguments: Namespace,
    report: Sequence[Block],
    plot: Drawable,
    cautions: Iterable[str] = (),
    finding: str = "",
    advice: Sequence[Block] = (),
) -> str:
    """The plot, as high as the text below it allows. The last line is left for the prompt.

    Where there is no room for everything, what matters least goes above the plot.
    """
    title, *answer = report
    warned = Lines([f"Warning: {message}" for message in cautions])
    pointer = ["There are warnings above the plot."] if warned.statements else []
    layouts: list[tuple[list[Block], list[Block]]] = [
        ([], [title, *answer, warned, finding, *advice]),
        ([title, *advice], [*answer, warned, finding]),
        ([title, warned, *advice], [*answer, *pointer, finding]),
    ]
    fitting = (layout for layout in layouts if _room_beside(_lines(layout[1])) >= _LOWEST_PLOT)
    above, below = map(_lines, next(fitting, layouts[-1]))
    height = arguments.height or min(max(_room_beside(below), _LOWEST_PLOT), _HIGHEST_PLOT)
    return "\n".join([*above, as_text(arguments, plot, height=height), *below])


def _lines(blocks: Sequence[Block]) -> list[str]:
    return list(filter(None, str(Document(blocks)).splitlines()))


def _room_beside(lines: list[str]) -> int:
    columns, rows = shutil.get_terminal_size()
    return rows - 1 - sum(-(-width(line) // columns) for line in lines)


def watch(arguments: Namespace, live: LiveFit, parts: Iterable[Dataset]) -> Model:
    """Take in the parts until they end or Ctrl-C is pressed. A terminal shows each new fit."""
    can_redraw = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    try:
        with _spare_screen(can_redraw), suppress(KeyboardInterrupt):
            for part in parts:
                live.add(part)
                if can_redraw:
                    _redraw(_picture(arguments, live))
    except RegressionError:
        with suppress(RegressionError):  # What came before a bad line cannot be read again.
            print(live.model().summary(), end="\n\n", file=sys.stderr)
        raise
    return live.model()


def _redraw(picture: str) -> None:
    lines = picture.splitlines()[1 - shutil.get_terminal_size().lines :]
    text = "".join(f"{line}{_CLEAR_LINE}\n" for line in lines)
    print(_HOME + text + _CLEAR_BELOW, end="", flush=True)


def _picture(arguments: Namespace, live: LiveFit) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They come with the final summary.
        try:
            report = live.model().summary(level_of(arguments), brief=True).document.blocks
            plot = live.plot(band=arguments.interval, level=arguments.level, notes=[])
            return one_screen(arguments, report, plot, finding="Ctrl-C stops.")
        except RegressionError as error:
            return str(Document([f"Waiting for more rows. {error}"]))


@contextmanager
def _spare_screen(is_wanted: bool) -> Iterator[None]:
    print(_ENTER if is_wanted else "", end="", flush=True)
    try:
        yield
    finally:
        print(_LEAVE if is_wanted else "", end="", flush=True)
