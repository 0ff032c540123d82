"""pureregress fit"""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from ...document import Code, Document, Lines, Printout
from ...document.printing import format_of
from ...models.model import Model
from ...tables.dataset import Dataset
from ...tables.python_data import as_dataset
from ..loading import load, stream_model
from ..options import FROM_SUMMARY, INTERVAL, JSON, MODEL, SIZE, OptionTable, UsageError
from ..output import deliver, deliver_table, json_text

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
    "--stream": {"action": "store_true", "help": "read in constant memory; there is no plot"},
    "--output": {"metavar": "FILE", "help": "write a page: a .html, .md, .tex or .txt file"},
    **SIZE,
}
EXAMPLES = [
    'rent.csv "rent ~ area"',
    'rent.csv "rent ~ poly(area, 2) + district" --anova --output report.html',
    'cars.csv --where "speed > 5" --test "speed = 4"',
    "--from-summary n=20 mean_x=10 mean_y=50 sd_x=2 sd_y=8 r=0.5",
]


def run(arguments: Namespace) -> None:
    _settle_anova(arguments)
    model, table = (
        (stream_model(arguments), Dataset([], [])) if arguments.stream else load(arguments)
    )
    level = 0.95 if arguments.level is None else arguments.level
    if arguments.rows:
        _deliver_rows(arguments, model)
    elif arguments.json:
        deliver(arguments, json_text(_values(arguments, model, level)) + "\n")
    elif arguments.output is not None:
        page = _page(arguments, model, table, _report(arguments, model, level))
        deliver(arguments, page.content(format_of(arguments.output)))
    elif arguments.no_plot or arguments.stream or arguments.from_summary:
        print(_report(arguments, model, level))
    else:
        from ..drawing import as_text

        report = _report(arguments, model, level)
        figure = model.plot(band=arguments.interval, level=arguments.level)
        drawing = as_text(arguments, figure)
        print(report, drawing, _findings(arguments, model, table), sep="\n\n")


def _findings(arguments: Namespace, model: Model, table: Dataset) -> Document:
    """A line for each, and the command that says more."""
    from ...checking.remedies import Remedy
    from ..suggestions import command_for

    checkup = model.check()
    if not checkup.findings:
        return Document([Lines(checkup.headlines())])
    command = command_for(arguments, model, table, Remedy(robust=arguments.robust))
    return Document([Lines([*checkup.headlines(), "For why, and what to do:"]), Code(command)])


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


def _report(arguments: Namespace, model: Model, level: float) -> Printout:
    return model.summary(level, anova=arguments.anova, test=arguments.test or ())


def _values(arguments: Namespace, model: Model, level: float) -> dict[str, object]:

    values = model.to_dict(level)
    if arguments.anova:
        values["anova"] = model.anova(arguments.anova)
    if arguments.test:
        values["test"] = model.test(*arguments.test)
    return values


def _deliver_rows(arguments: Namespace, model: Model) -> None:
    if arguments.json or arguments.anova or arguments.test:
        raise UsageError("--rows prints CSV, and cannot go with --json, --anova or --test")
    deliver_table(arguments, as_dataset(model.table()))
