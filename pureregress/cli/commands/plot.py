"""pureregress plot"""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ...engine.exact import floats
from ...models.model import Model
from ...plotting.data_plots import plottable
from ...plotting.plots import KINDS, plot_table
from ...tables.dataset import Dataset
from ..drawing import RENDERER, draw
from ..loading import load, load_model, load_table
from ..new_values import new_rows
from ..options import AT, INTERVAL, MODEL, OUTPUT, SIZE, OptionTable, UsageError, given


def number_or_date(text: str) -> object:
    from datetime import datetime

    return datetime.fromisoformat(text) if text[4:5] == text[7:8] == "-" else float(text)


_WITHOUT_MODEL = [name for name, kind in KINDS.items() if kind.of_table]

DETAILS = "\n\nkinds:" + "".join(f"\n  {name:<13}{kind.shows}" for name, kind in KINDS.items())
OPTIONS: OptionTable = {
    **MODEL,
    "--kind": {
        "choices": list(KINDS),
        "metavar": "KIND",
        "help": "as listed above (default: fit, or observed for several predictors)",
    },
    "--columns": {
        "nargs": "+",
        "metavar": "NAME",
        "help": f"in place of a formula, the columns for {', '.join(_WITHOUT_MODEL)}",
    },
    **INTERVAL,
    **AT,
    "--predictions": {"action": "store_true", "help": "draw the fitted values as points"},
    "--guess": {
        "nargs": 2,
        "type": float,
        "metavar": ("SLOPE", "INTERCEPT"),
        "help": "your own line, for misses and loss",
    },
    "--against": {"metavar": "NAME", "help": 'a predictor or "order", for residuals and spread'},
    "--bins": {"type": int, "metavar": "N", "help": "how many bars a histogram has"},
    **RENDERER,
    **OUTPUT,
    "--title": {"metavar": "TEXT"},
    "--xlabel": {"metavar": "TEXT"},
    "--ylabel": {"metavar": "TEXT"},
    "--xlim": {"nargs": 2, "type": number_or_date, "metavar": ("LOW", "HIGH")},
    "--ylim": {"nargs": 2, "type": number_or_date, "metavar": ("LOW", "HIGH")},
    "--xlog": {"action": "store_true", "help": "a logarithmic x axis"},
    "--ylog": {"action": "store_true", "help": "a logarithmic y axis"},
    **SIZE,
}
EXAMPLES = [
    'rent.csv "rent ~ area" --kind residuals',
    'rent.csv "rent ~ area" --output fit.svg',
    'rent.csv "rent ~ area" --kind misses --guess 15 300',
    "rent.csv --kind pairs",
    "rent.csv --kind histogram --columns rent",
]


def run(arguments: Namespace) -> None:
    options = given(
        arguments, "title xlabel ylabel xlim ylim xlog ylog level predictions guess against bins"
    )
    options["band"] = arguments.interval
    asks_for_model = given(arguments, "degree curve weights y_error robust robust_kind at")
    if arguments.columns and (arguments.formula or asks_for_model):
        raise UsageError("--columns draws the data alone, and takes no formula or other model")
    if arguments.columns or (arguments.kind in _WITHOUT_MODEL and not asks_for_model):
        table = load_table(arguments)
        columns = arguments.columns or _plain_columns(arguments, table)
        if columns or not arguments.formula:
            draw(arguments, plot_table(table, arguments.kind, columns=columns, **options))
            return
        model = load_model(arguments, table)
    else:
        model, table = load(arguments)
    if arguments.at:
        options["at"] = _places(model, new_rows(arguments, model, table))
    draw(arguments, model.plot(arguments.kind, **options))


def _plain_columns(arguments: Namespace, table: Dataset) -> list[str]:
    """The columns to draw, if the formula does no more than name them."""
    formula: str = arguments.formula or ""
    if "~" not in formula and "～" not in formula:
        return [formula] if formula else []
    response, _, predictors = formula.partition("~")
    names = [name.strip() for name in [*predictors.split("+"), response]]
    is_enough = arguments.kind == "pairs" or (arguments.kind == "scatter" and len(names) == 2)
    return names if is_enough and set(names) <= set(plottable(table)) else []


def _places(model: Model, new: Dataset) -> list[Any]:
    """The new values of the predictor that runs along x."""
    for name in model.ranges:
        return floats(new.numbers(name).column)
    return [level for name in model.predictors for level in new.field(name).cells()]
