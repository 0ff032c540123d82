"""pureregress predict"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Sequence
from math import isfinite, isinf
from operator import itemgetter
from typing import Any, NamedTuple

from ...document import Block, Document, Grid
from ...document.wording import jsonable, nearest, significant, told_apart
from ...engine.exact import floats
from ...errors import warn
from ...models.equation import UNITS
from ...models.model import Model
from ...models.result import TYPICAL, Interval
from ...models.trendlines import takes_log_of_y
from ...tables.dataset import Dataset
from ...tables.fields import DATE
from ...tables.python_data import with_added_columns
from ...tables.writer import in_blocks
from ..loading import load
from ..new_values import measured_values, measured_weights, new_rows
from ..options import (
    AT,
    FROM_SUMMARY,
    INTERVAL,
    JSON,
    MODEL,
    OUTPUT,
    PRINT,
    OptionTable,
    UsageError,
    level_of,
)
from ..output import bare_value, deliver, deliver_table, json_text
from ..suggestions import first_finding

OPTIONS: OptionTable = {
    **MODEL,
    **FROM_SUMMARY,
    **AT,
    "--new": {"metavar": "FILE", "help": "a table to write back with the predictions added"},
    "--inverse": {
        "nargs": "+",
        "action": "extend",
        "metavar": "Y",
        "help": "read back the x at which the fit has each of these values",
    },
    "--replicates": {
        "type": int,
        "metavar": "N",
        "help": "each value of --inverse is the mean of so many readings (default: 1)",
    },
    **INTERVAL,
    **JSON,
    **PRINT,
    **OUTPUT,
}
EXAMPLES = [
    'rent.csv "rent ~ area" --at area=40 --interval prediction',
    'rent.csv "rent ~ area + walk" --new flats.csv --output priced.csv',
    "Formaldehyde.csv --inverse 0.5 --replicates 3",
]

Predictions = dict[str, list[float]]  # The column "fit", and with an interval "lower" and "upper".


def run(arguments: Namespace) -> None:
    if bool(arguments.at or arguments.inverse) == bool(arguments.new):
        raise UsageError("give either --at NAME=VALUE, --new FILE or --inverse Y")
    if arguments.replicates is not None and not arguments.inverse:
        raise UsageError("--replicates goes with --inverse")
    if arguments.file == arguments.new == "-":
        raise UsageError("standard input can be FILE or --new, but not both")
    model, fitted = load(arguments)
    if arguments.inverse:
        _read_back(arguments, model, fitted)
        return
    table = new_rows(arguments, model, fitted)
    predictions = _predictions(arguments, model, table)
    if takes_log_of_y(model.curve):
        warn(f"The prediction comes from log({model.response}). {TYPICAL}")

    if arguments.print:
        points = [dict(zip(predictions, numbers)) for numbers in zip(*predictions.values())]
        _print_values(arguments, points, "predictions")
    elif arguments.json:
        deliver(arguments, "".join(_json_lines(arguments, model, table, predictions)))
    elif arguments.at and arguments.output is None:
        _print_report(arguments, model, fitted, _report(arguments, model, table, predictions))
        return
    else:
        columns = dict(zip(_headings(model), predictions.values()))
        deliver_table(arguments, [with_added_columns(table, columns)])
    _warn_of_finding(model)


def _print_report(arguments: Namespace, model: Model, fitted: Dataset, report: Document) -> None:
    print(Document([*report.blocks, *first_finding(arguments, model, fitted)]))


def _warn_of_finding(model: Model) -> None:
    """Where the output is data, a doubt about the fit goes beside it, to standard error."""
    if doubt := model.check().doubt():
        warn(doubt)


def _read_back(arguments: Namespace, model: Model, fitted: Dataset) -> None:
    if arguments.interval == "confidence":
        raise UsageError("--inverse has its own interval, so leave --interval out")
    measured, values = measured_values(arguments, model, fitted)
    level, count = level_of(arguments), 1 if arguments.replicates is None else arguments.replicates
    y = floats(values)
    weights = measured_weights(arguments, model, fitted, measured)
    intervals = model.inverse_predict(y, level, weights, count)
    readings = Readings(model, intervals, level, count, fitted)
    if arguments.print:
        _print_values(arguments, readings.values(y)["readings"], "readings")
    elif arguments.json:
        deliver(arguments, json_text(readings.values(y)) + "\n")
    elif arguments.output is None:
        _print_report(arguments, model, fitted, readings.document(measured))
        return
    else:
        columns = dict(zip([readings.predictor, "lower", "upper"], readings.columns()))
        deliver_table(arguments, [with_added_columns(measured, columns)])
    _warn_of_finding(model)


def _print_values(arguments: Namespace, points: list[dict[str, Any]], key: str) -> None:
    """A line for each point. A value that it lacks is nan, so that the lines stay in step."""
    paths = [path.removeprefix(f"{key}.") for path in arguments.print]
    lines = [
        "\t".join(bare_value(point, path, "nan") for path in paths) for point in jsonable(points)
    ]
    deliver(arguments, "".join(f"{line}\n" for line in lines))


def _headings(model: Model) -> list[str]:
    return [f"predicted {model.response}".replace("`", ""), "lower", "upper"]


def _predictions(arguments: Namespace, model: Model, table: Dataset) -> Predictions:
    if not arguments.interval:
        return {"fit": model.predict(table)}
    rows = model.interval(table, arguments.interval, level_of(arguments))
    return {key: list(map(itemgetter(k), rows)) for k, key in enumerate(["fit", "lower", "upper"])}


def _rows(table: Dataset, predictions: Predictions) -> Iterator[tuple[Any, Any]]:
    """The cells of each row, with the numbers that were predicted for it."""
    numbers = zip(*predictions.values())
    for fields in in_blocks(table):
        yield from zip(zip(*(field.cells() for field in fields)), numbers)


def _report(
    arguments: Namespace, model: Model, table: Dataset, predictions: Predictions
) -> Document:
    digits = _digits_to_resolve(max(map(abs, predictions["fit"])), model.sigma)
    grid = [table.names + _headings(model)[: len(predictions)]]
    for cells, numbers in _rows(table, predictions):
        grid.append([*cells, *(significant(number, digits) for number in numbers)])
    blocks: list[Block] = [Grid(grid)]
    if arguments.interval:
        share = f"{100 * level_of(arguments):g}%"
        blocks.append(f"The bounds are those of the {share} {arguments.interval} interval.")
    return Document(blocks)


def _digits_to_resolve(value: float, sigma: float) -> int:
    """Nine digits, or more where three digits of the scatter would not show beside the value."""
    digits = 9
    while digits < 17 and sigma > 0 and value > sigma * 10 ** (digits - 3):
        digits += 1
    return digits


def _json_lines(
    arguments: Namespace, model: Model, table: Dataset, predictions: Predictions
) -> Iterator[str]:
    """One JSON object, made a line at a time: as one tree it would take many times the memory."""
    from json import dumps

    interval = None
    if arguments.interval:
        interval = {"kind": arguments.interval, "level": level_of(arguments)}
    yield f'{{\n  "response": {dumps(model.response)},\n  "interval": {dumps(interval)},\n'
    yield '  "predictions": ['
    separator = "\n    "
    for cells, numbers in _rows(table, predictions):
        row: dict[str, Any] = {"at": dict(zip(table.names, cells))}
        for key, number in zip(predictions, numbers):
            row[key] = number if isfinite(number) else None
        yield separator + dumps(row)
        separator = ",\n    "
    yield "\n  ]\n}\n"


# Values of x that were read back from measured values of y. A date is shown as a date.

_CALENDAR = -719_162, 2_932_896  # The days from 1970 to the start of year 1 and the end of 9999.


class Readings(NamedTuple):
    model: Model
    intervals: Sequence[Interval]  # For each measured y: x and its bounds.
    level: float
    replicates: int
    fitted: Dataset

    @property
    def predictor(self) -> str:
        return next(iter(self.model.predictors))

    def document(self, measured: Dataset) -> Document:
        """`measured` is each y as it was typed."""
        rows = [[measured.names[0], self.predictor, "lower", "upper"]]
        rows += [
            [y, *self._shown(interval)]
            for y, interval in zip(measured.fields[0].cells(), self.intervals)
        ]
        what = "one reading" if self.replicates == 1 else f"the mean of {self.replicates} readings"
        note = f"The bounds are those of the {100 * self.level:g}% interval for {what}."
        return Document([Grid(rows), note])

    def columns(self) -> list[list[Any]]:
        """x and its two bounds, for a file: numbers, or dates as text."""
        rows: list[Any] = list(self.intervals)
        if self._has_dates:
            rows = list(map(self._dates, self.intervals))
        return [list(column) for column in zip(*rows)]

    def values(self, measured: Sequence[float]) -> dict[str, Any]:
        keys = ["y", "x", "lower", "upper"]
        return {
            "response": self.model.response,
            "predictor": self.predictor,
            "level": self.level,
            "replicates": self.replicates,
            "readings": [dict(zip(keys, row)) for row in zip(measured, *self.columns())],
        }

    @property
    def _has_dates(self) -> bool:
        return self.model.predictors[self.predictor] == DATE

    def _shown(self, interval: Interval) -> list[str]:
        if self._has_dates:
            dates = zip(self._dates(interval), interval)
            return [date or _in_words(days) for date, days in dates]
        finite = iter(told_apart([value for value in interval if isfinite(value)]))
        return [next(finite) if isfinite(v) else _in_words(v) for v in interval]

    def _dates(self, interval: Interval) -> list[str | None]:
        """To the day, minute or second: the longest that is small beside the data and bounds."""
        first, last = self.model.ranges[self.predictor]
        _, lower, upper = interval
        width = min(last - first, upper - lower) if upper > lower else last - first
        units = (UNITS[unit] for unit in ("day", "minute", "second"))
        step = next((unit for unit in units if 4 * unit <= width), UNITS["second"] / 10**6)
        column = self.fitted.field(self.predictor)
        return [
            column.time_style().text(nearest(days, step))
            if _CALENDAR[0] <= days <= _CALENDAR[1]
            else None
            for days in interval
        ]


def _in_words(value: float) -> str:
    if isfinite(value):
        return "after 9999" if value > 0 else "before year 1"
    return "no bound" if isinf(value) else significant(value)
