"""pureregress compare"""

from __future__ import annotations

from argparse import Namespace

from ...document.printing import format_of
from ...formulas.frame import missing_in
from ...formulas.syntax import spelled
from ...formulas.terms import formula_for
from ...models.comparison import best_subsets, compare
from ...models.fitting import lm
from ...models.intake import all_of
from ...tables.dataset import Dataset
from ..drawing import RENDERER, draw
from ..loading import read_table
from ..options import FILE, JSON, SIZE, WEIGHTS, OptionTable, UsageError
from ..output import deliver, json_text

OPTIONS: OptionTable = {
    **FILE,
    "formulas": {"metavar": "FORMULA", "nargs": "+", "help": "two or more, of the same response"},
    "--subsets": {
        "action": "store_true",
        "help": "find the best model of each size among the terms of one FORMULA",
    },
    **WEIGHTS,
    **JSON,
    "--plot": {"action": "store_true", "help": "draw the models on one plot"},
    **RENDERER,
    "--output": {
        "metavar": "FILE",
        "help": "write the plot to this file, or the table if it ends in .html, .md or .tex",
    },
    **SIZE,
}
EXAMPLES = [
    'rent.csv "rent ~ area" "rent ~ poly(area, 2)"',
    'rent.csv "rent ~ area + walk + district" --subsets',
]
_PAGES = (".html", ".md", ".tex")


def run(arguments: Namespace) -> None:
    if arguments.subsets != (len(arguments.formulas) == 1):
        raise UsageError("give at least two formulas, or one with --subsets")
    table, weights, where = read_table(arguments), arguments.weights, arguments.where
    if arguments.subsets:
        if arguments.y_error:
            raise UsageError('a search does not take --y-error; give --weights "1/s^2" instead')
        comparison = best_subsets(arguments.formulas[0], table, weights, where=where)
    else:
        where = _on_the_same_rows(arguments.formulas, table, where)
        models = [
            lm(formula, table, weights, where=where, y_error=arguments.y_error)
            for formula in arguments.formulas
        ]
        comparison = compare(*models)
    if arguments.json:
        print(json_text(comparison.to_dict()))
    elif arguments.output or not arguments.renderer:
        print(comparison.summary(), end="\n\n" if arguments.plot and not arguments.output else "\n")
    if arguments.output and not arguments.renderer and arguments.output.lower().endswith(_PAGES):
        deliver(arguments, comparison.summary().page().content(format_of(arguments.output)))
    elif arguments.output or (not arguments.json and (arguments.plot or arguments.renderer)):
        draw(arguments, comparison.plot())


def _on_the_same_rows(formulas: list[str], table: Dataset, where: str | None) -> str | None:
    """A gap in a column that only some of the models use leaves its row out of them all."""
    used = [set(map(table.index, formula_for(formula, table).names)) for formula in formulas]
    names = [table.names[k] for k in sorted(set.union(*used) - set.intersection(*used))]
    conditions = [f"!is.na({spelled(name)})" for name in names if missing_in(name, table)]
    if where is not None:
        conditions.insert(0, where)
    return all_of(conditions)
