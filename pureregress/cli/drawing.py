"""A plot on its way to a file, a pipe, a terminal or a window."""

from __future__ import annotations

import sys
from argparse import Namespace

from ..document import Document
from ..plotting import plugins
from ..plotting.figure import Drawable
from .options import OptionTable, given
from .output import deliver, inputs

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
