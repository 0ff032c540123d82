"""The new values of --at and --new, read as the fitted file was."""

from __future__ import annotations

from argparse import Namespace

from ..core import Column
from ..document.wording import listed
from ..engine.exact import floats
from ..errors import RegressionError
from ..formulas.frame import Frame, Selection
from ..formulas.syntax import names_in, parse_expression, parse_formula
from ..models.model import Model
from ..tables.dataset import Dataset, RowOrigin
from ..tables.python_data import as_dataset
from ..tables.text.text_field import TextField
from .loading import new_table
from .options import UsageError


def new_rows(arguments: Namespace, model: Model, fitted: Dataset) -> Dataset:
    """The rows of --at or --new, read with the decimal mark and the dates of the fitted file."""
    if arguments.at:
        return _values_at(arguments, model, fitted, list(model.predictors))
    new = new_table(arguments, model.predictors)
    fields = [
        fitted.field(name).more(field) if name in fitted else field
        for name, field in zip(new.names, new.fields)
    ]
    return Dataset(new.names, fields, new.origin, new.file_details)


def _values_at(arguments: Namespace, model: Model, fitted: Dataset, needed: list[str]) -> Dataset:
    """The points of --at as a table. A name that is given once holds for every point."""
    weights = names_in(parse_expression(model.weights)) if model.weights else []
    known = as_dataset(dict.fromkeys([*needed, *weights], ()))
    values: dict[str, list[str]] = {}
    for setting in arguments.at:
        # The name ends at the first = that follows a known one, since either side may hold more.
        splits = [(setting[:k], setting[k + 1 :]) for k, c in enumerate(setting) if c == "="]
        if not splits and len(needed) == 1:
            splits = [(known.names[0], setting)]
        splits = [(name.strip("` "), value) for name, value in splits if name.strip("` ") in known]
        if not splits or not splits[0][1].strip():
            raise RegressionError(
                f"--at {setting}: write NAME=VALUE, where NAME is "
                f"{listed(known.names, 20, conjunction='or') or 'a predictor'}."
            )
        values.setdefault(known.names[known.index(splits[0][0])], []).append(splits[0][1])

    if absent := [name for name in needed if name not in values]:
        raise RegressionError(f"--at has no value for {listed(absent)}. Add {absent[0]}=VALUE.")
    size = max(map(len, values.values()))
    if any(len(cells) not in (1, size) for cells in values.values()):
        raise RegressionError(
            "--at has more values for some names. Give each once, or equally often."
        )
    columns = {name: cells * (size // len(cells)) for name, cells in values.items()}
    return _typed(columns, fitted, "--at")


def measured_values(arguments: Namespace, model: Model, fitted: Dataset) -> tuple[Dataset, Column]:
    """The values of --inverse as they were typed, and as values of the model's response.

    Each may begin with a name and =. For log(y) ~ x, that is either log(y) or y.
    """
    response = parse_formula(model.formula)[0]
    columns = names_in(response)
    known = as_dataset(dict.fromkeys([model.response, *columns[: len(columns) == 1]], ()))
    names, _, cells = zip(*(setting.rpartition("=") for setting in arguments.inverse))
    named = {name.strip() if name.strip() in known else name.strip("` ") for name in names} - {""}
    if len(named) > 1 or not all(name in known for name in named):
        raise UsageError(
            f"--inverse takes values of {listed(known.names, conjunction='or')}, under one name. "
            "For a value of a predictor, use --at"
        )
    name = known.names[known.index(named.pop())] if named else model.response
    table = _typed(
        {columns[0] if response.kind == "name" else name: list(cells)}, fitted, "--inverse"
    )
    values, missing, _ = table.numbers_at(0)
    if missing:
        raise RegressionError("--inverse has a missing value. Give numbers.")
    if response.kind != "name" and name != model.response:
        (values,) = Frame({name: values}, range(len(values)), origin=table.origin).evaluate(
            [response]
        )
    return table, values


def measured_weights(
    arguments: Namespace, model: Model, fitted: Dataset, measured: Dataset
) -> list[float] | None:
    """Those of the readings, if --at gives the columns that the weights or the errors come from."""
    weighting = parse_expression(model.weights or "1")
    others = [name for name in names_in(weighting) if name not in measured]
    if not others or not set(others).isdisjoint(model.predictors):
        if arguments.at:
            raise UsageError("with --inverse, --at only gives a column of the weights or errors")
        return None
    if not arguments.at:
        raise RegressionError(
            f"The interval needs {listed(others)} too. Add --at {others[0]}=VALUE."
        )
    given = _values_at(arguments, model, fitted, others)
    if len(given) not in (1, len(measured)):
        raise RegressionError("Give each name of --at once, or once for each value of --inverse.")
    given = given.take([row % len(given) for row in range(len(measured))])
    both = [*given.names, *measured.names], [*given.fields, *measured.fields]
    selection = Selection(Dataset(*both, given.origin))
    selection.read(weighting)
    if selection.missing():
        raise RegressionError("--at has a missing value. Give numbers.")
    return floats(selection.frame(weighting).weights or Column([]))


def _typed(columns: dict[str, list[str]], fitted: Dataset, option: str) -> Dataset:
    fields = [
        (fitted.field(name) if name in fitted else TextField.of(["0"])).more(cells)
        for name, cells in columns.items()
    ]
    return Dataset(list(columns), fields, RowOrigin(option))
