"""pureregress check"""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from ...document import Document
from ...document.printing import format_of
from ..drawing import as_text
from ..loading import load
from ..options import JSON, MODEL, SIZE, OptionTable
from ..output import deliver, json_text
from ..suggestions import command_for

OPTIONS: OptionTable = {
    **MODEL,
    "--no-plot": {"action": "store_true", "help": "leave out the diagnostic plots"},
    **JSON,
    "--output": {"metavar": "FILE", "help": "write a page: a .html, .md, .tex or .txt file"},
    **SIZE,
}
EXAMPLES = [
    'anscombe.csv "y2 ~ x2"',
    'rent.csv "rent ~ area + walk + district" --output check.html',
]


def run(arguments: Namespace) -> None:
    model, table = load(arguments)
    checkup = model.check(partial(command_for, arguments, model, table))
    if arguments.json:
        deliver(arguments, json_text(checkup.to_dict()) + "\n")
    elif arguments.output is not None:
        pictures = [] if arguments.no_plot else checkup.pictures()
        page = Document([*checkup.blocks, *pictures])
        deliver(arguments, page.content(format_of(arguments.output)))
    else:
        if not arguments.no_plot:  # First, so that the findings stay on the screen.
            panels = model.plot("diagnostics")
            print(as_text(arguments, panels), end="\n\n")
        print(checkup)
