"""pureregress explain"""

from __future__ import annotations

from argparse import Namespace

from ..loading import load
from ..new_values import new_rows
from ..options import AT, FROM_SUMMARY, LETTERS, MODEL, OptionTable, given
from ..output import DOCUMENT, deliver_document

OPTIONS: OptionTable = {
    **MODEL,
    **FROM_SUMMARY,
    **AT,
    "--digits": {
        "type": int,
        "metavar": "N",
        "help": "round results to N significant digits (default: 6, or more where needed)",
    },
    "--all-rows": {"action": "store_true", "help": "cut no table short, however long it is"},
    "--no-plot": {"action": "store_true", "help": "leave the figures out"},
    **LETTERS,
    **DOCUMENT,
}
EXAMPLES = [
    'rent.csv "rent ~ area" --at area=40',
    "cars.csv --digits 4 --all-rows --output working.html",
    "cars.csv --degree 2 --format latex",
]


def run(arguments: Namespace) -> None:
    model, fitted = load(arguments)
    at = new_rows(arguments, model, fitted) if arguments.at else None
    working = model.explain(
        at,
        digits=arguments.digits,
        all_rows=arguments.all_rows,
        plot=not arguments.no_plot,
        **given(arguments, "letters"),
    )
    deliver_document(arguments, working)
