"""The new values of --at and --new, read as the fitted file was."""

from __future__ import annotations

from argparse import Namespace

from ..document.wording import listed
from ..errors import RegressionError
from ..formulas.syntax import names_in, parse_expression
from ..models.model import Model
from ..tables.dataset import Dataset, RowOrigin
from ..tables.python_data import as_dataset
from ..tables.text.text_field import read_like, typed_field
from .loading import read_table


def new_rows(arguments: Namespace, model: Model, fitted: Dataset) -> Dataset:
    """The rows of --at or --new, read with the decimal mark and the dates of the fitted file."""
    if arguments.at:
        return _values_at(arguments, model, fitted)
    table = read_table(arguments, arguments.new)
    read_like(table, fitted)
    return table


def _values_at(arguments: Namespace, model: Model, fitted: Dataset) -> Dataset:
    """The points of --at as a table. A name that is given once holds for every point."""
    weights = names_in(parse_expression(model.weights)) if model.weights else []
    known = as_dataset(dict.fromkeys([*model.predictors, *weights], ()))
    values: dict[str, list[str]] = {}
    for setting in arguments.at:
        # The name ends at the first = that follows a known one, since either side may hold more.
        splits = [(setting[:k], setting[k + 1 :]) for k, c in enumerate(setting) if c == "="]
        if not splits and len(model.predictors) == 1:
            splits = [(known.names[0], setting)]
        splits = [(name.strip("` "), value) for name, value in splits if name.strip("` ") in known]
        if not splits or not splits[0][1].strip():
            raise RegressionError(
                f"--at {setting}: write NAME=VALUE, where NAME is "
                f"{listed(known.names, 20, conjunction='or') or 'a predictor'}."
            )
        values.setdefault(known.names[known.index(splits[0][0])], []).append(splits[0][1])

    if absent := [name for name in model.predictors if name not in values]:
        raise RegressionError(f"--at has no value for {listed(absent)}. Add {absent[0]}=VALUE.")
    size = max(map(len, values.values()))
    if any(len(cells) not in (1, size) for cells in values.values()):
        raise RegressionError(
            "--at has more values for some names. Give each once, or equally often."
        )
    columns = {name: cells * (size // len(cells)) for name, cells in values.items()}
    return _typed(columns, fitted, "--at")


def measured_values(arguments: Namespace, model: Model, fitted: Dataset) -> Dataset:
    """The values of --inverse, as a table of one column. Each may begin with the response and =."""
    cells = [setting.rpartition("=")[2] for setting in arguments.inverse]
    table = _typed({model.response: cells}, fitted, "--inverse")
    if table.numbers(model.response).missing:
        raise RegressionError("--inverse has a missing value. Give numbers.")
    return table


def _typed(columns: dict[str, list[str]], fitted: Dataset, option: str) -> Dataset:
    fields = [
        typed_field(cells, fitted.field(name) if name in fitted else None)
        for name, cells in columns.items()
    ]
    return Dataset(list(columns), fields, RowOrigin(option))
