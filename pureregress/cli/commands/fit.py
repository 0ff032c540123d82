"""pureregress fit"""

from __future__ import annotations

import sys
from argparse import Namespace
from functools import partial

from ...document import Document, Lines, Printout
from ...document.printing import format_of
from ...document.wording import jsonable
from ...models.model import Model
from ...tables.dataset import Dataset
from ...tables.python_data import as_dataset
from ..loading import load, stream_model, stream_of
from ..options import (
    FROM_SUMMARY,
    INTERVAL,
    JSON,
    MODEL,
    PRINT,
    SIZE,
    OptionTable,
    UsageError,
    level_of,
)
from ..output import bare_value, deliver, deliver_table, json_text

OPTIONS: OptionTable = {
    **MODEL,
    **FROM_SUMMARY,
    "--anova": {
        "nargs": "?",
        "const": "",
        "metavar": "KIND",
        "help": "add the analysis of variance: sequential, or marginal (the default with --robust)",
    },
    "--test": {
        "action": "append",
        "metavar": "EQUATION",
        "help": 'test a statement such as "speed = 4"; repeat it to test several together',
    },
    "--rows": {
        "action": "store_true",
        "help": "print the data as CSV, with fitted values, residuals and diagnostics",
    },
    **INTERVAL,
    "--no-plot": {"action": "store_true", "help": "print the summary alone, with no checks"},
    **JSON,
    **PRINT,
    "--stream": {"action": "store_true", "help": "read in constant memory; there is no plot"},
    "--live": {"action": "store_true", "help": "redraw the fit as lines arrive, until Ctrl-C"},
    "--output": {"metavar": "FILE", "help": "write a page: a .html, .md, .tex or .txt file"},
    **SIZE,
}
EXAMPLES = [
    'rent.csv "rent ~ area"',
    'rent.csv "rent ~ poly(area, 2) + district" --anova --output report.html',
    'cars.csv --where "speed > 5" --test "speed = 4"',
    "cars.csv --print slope",
    "--from-summary n=20 mean_x=10 mean_y=50 sd_x=2 sd_y=8 r=0.5",
]


def run(arguments: Namespace) -> None:
    _settle_anova(arguments)
    if sum(map(bool, [arguments.rows, arguments.json, arguments.print])) > 1:
        raise UsageError("give only one of --rows, --json and --print")
    if arguments.live or arguments.stream:
        model = _watched(arguments) if arguments.live else stream_model(arguments)
        table = Dataset([], [])
    else:
        model, table = load(arguments)
    level = level_of(arguments)
    has_rows = not (arguments.live or arguments.stream or arguments.from_summary)
    if arguments.rows:
        _deliver_rows(arguments, model)
    elif arguments.json:
        deliver(arguments, json_text(_values(arguments, model, level)) + "\n")
    elif arguments.print:
        values = jsonable(_values(arguments, model, level))
        deliver(arguments, "".join(f"{bare_value(values, path)}\n" for path in arguments.print))
    elif arguments.output is not None:
        page = _page(arguments, model, table, _report(arguments, model, level))
        deliver(arguments, page.content(format_of(arguments.output)))
    elif arguments.no_plot or not has_rows:
        print(_report(arguments, model, level))
    else:
        _print_with_plot(arguments, model, table, level)


def _print_with_plot(arguments: Namespace, model: Model, table: Dataset, level: float) -> None:
    from ..drawing import as_text, one_screen
    from ..suggestions import way_to_check

    checkup = model.check()
    advice = way_to_check(arguments, model, table) if checkup.findings else ()
    if sys.stdout.isatty():
        report = _report(arguments, model, level, is_brief=True).document.blocks
        figure = model.plot(band=arguments.interval, level=arguments.level, notes=[])
        warnings, first = arguments.warnings(), checkup.headlines()[0]
        print(one_screen(arguments, report, figure, warnings, first, advice))
    else:
        drawing = as_text(arguments, model.plot(band=arguments.interval, level=arguments.level))
        findings = Document([Lines([*checkup.headlines(), *advice[:1]]), *advice[1:]])
        print(_report(arguments, model, level), drawing, findings, sep="\n\n")


def _watched(arguments: Namespace) -> Model:
    from ...models.live import LiveFit
    from ..drawing import watch

    if arguments.rows:
        raise UsageError("--rows needs the rows, and --live keeps none")
    formula, options, parts = stream_of(arguments)
    return watch(arguments, LiveFit(formula, **options), parts)


def _page(arguments: Namespace, model: Model, table: Dataset, report: Printout) -> Document:
    if arguments.no_plot:
        return report.document
    from ..suggestions import command_for

    checkup = model.check(partial(command_for, arguments, model, table))
    extras = checkup.for_a_page(band=arguments.interval, level=arguments.level)
    return Document([*report.document.blocks, *extras])


def _settle_anova(arguments: Namespace) -> None:
    """--anova needs no value, so a word after it may be the next argument."""
    if arguments.anova not in (None, "", "sequential", "marginal"):
        if arguments.formula is not None:
            raise UsageError(f"--anova is sequential or marginal, not {arguments.anova}")
        if "~" in arguments.anova:
            arguments.formula = arguments.anova
        else:
            arguments.file, arguments.formula = arguments.anova, arguments.file
        arguments.anova = ""
    if arguments.anova == "":
        arguments.anova = "marginal" if arguments.robust else "sequential"


def _report(arguments: Namespace, model: Model, level: float, is_brief: bool = False) -> Printout:
    return model.summary(level, anova=arguments.anova, test=arguments.test or (), brief=is_brief)


def _values(arguments: Namespace, model: Model, level: float) -> dict[str, object]:
    values = model.to_dict(level)
    if arguments.anova:
        values["anova"] = model.anova(arguments.anova)
    if arguments.test:
        values["test"] = model.test(*arguments.test)
    return values


def _deliver_rows(arguments: Namespace, model: Model) -> None:
    if arguments.anova or arguments.test:
        raise UsageError("--rows prints CSV, and cannot go with --anova or --test")
    deliver_table(arguments, map(as_dataset, model.table_parts()))
