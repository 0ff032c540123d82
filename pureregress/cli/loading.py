"""From the arguments to a table, a formula and a model."""

from __future__ import annotations

import io
import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain
from typing import Any

from ..characters import quoted
from ..document.wording import listed, shell_word
from ..errors import RegressionError, warn
from ..formulas.syntax import names_typed, spelled
from ..models.fitting import lm
from ..models.model import Model
from ..tables.dataset import Dataset
from ..tables.fields import NUMBER, TEXT
from ..tables.python_data import with_row_numbers
from ..tables.text.read_options import Options
from ..tables.text.reader import Reader
from .options import UsageError, given

_MODEL_OPTIONS = "weights y_error where degree curve"
_SUMMARY_NAMES = ("n", "mean_x", "mean_y", "sd_x", "sd_y", "r")


def load_table(arguments: Namespace) -> Dataset:
    """The rows of FILE that --where selects."""
    table = read_table(arguments)
    if arguments.where is None:
        return table
    from ..formulas.where import where

    chosen = where(table, arguments.where)
    if table and not chosen:
        raise RegressionError(
            f"No row in {table.origin.name} is selected by {arguments.where}. Check --where."
        )
    return chosen


def load(arguments: Namespace) -> tuple[Model, Dataset]:
    """The model that the arguments describe, and all the rows that it was offered."""
    if getattr(arguments, "from_summary", None):
        return _summary_model(arguments), Dataset([], [])
    if arguments.file is None:
        raise UsageError("give a FILE, or --from-summary")
    table = read_table(arguments)
    return load_model(arguments, table), table


def load_model(arguments: Namespace, table: Dataset) -> Model:
    options = given(arguments, _MODEL_OPTIONS)
    robust = arguments.robust_kind or arguments.robust
    return lm(formula_of(arguments, table), table, robust=robust, **options)


def stream_model(arguments: Namespace) -> Model:
    from ..models.streaming import Accumulation, accumulate

    formula, options, parts = stream_of(arguments)
    batches = (accumulate(formula, part, **options) for part in parts)
    return reduce(Accumulation.__add__, batches).fit()


def stream_of(arguments: Namespace) -> tuple[str, dict[str, Any], Iterator[Dataset]]:
    """The formula, the model's options, and FILE in parts of bounded size."""
    option = "--live" if arguments.live else "--stream"
    if arguments.file is None or arguments.from_summary:
        raise UsageError(f"{option} reads a FILE, and does not go with --from-summary")
    if needy := given(arguments, "robust robust_kind"):
        raise UsageError(
            f"--{min(needy).replace('_', '-')} needs the rows, and {option} keeps none"
        )
    names, reader = _names_used(arguments), _reader_for(arguments, arguments.live)
    parts = (with_row_numbers(part, names) for part in reader.parts())
    first = next(parts)
    return formula_of(arguments, first), given(arguments, _MODEL_OPTIONS), chain([first], parts)


def formula_of(arguments: Namespace, table: Dataset) -> str:
    """The one that was given. Else y is the second of two columns, or a lone one is over time."""
    if arguments.formula:
        return str(arguments.formula)
    if len(table.columns) == 1 and "row" not in table and table.fields[-1].kind() == NUMBER:
        return f"{spelled(table.columns[0])} ~ row"
    columns = [name for name in table.columns if name != vars(arguments).get("y_error")]
    numeric = [spelled(name) for name in columns[:50] if table.field(name).kind() != TEXT]
    if len(columns) == len(numeric) == 2:
        return f"{numeric[1]} ~ {numeric[0]}"
    example = f"{numeric[-1]} ~ {numeric[0]}" if len(numeric) > 1 else "y ~ x"
    raise RegressionError(
        f"{table.origin.name} is not just two columns of numbers, so say what to fit. "
        f"Its columns are {listed([quoted(name) for name in table.columns], 30)}. For example:\n"
        f"  pureregress {arguments.command} FILE {shell_word(example)}"
    )


def _summary_model(arguments: Namespace) -> Model:
    from decimal import Decimal, InvalidOperation

    from ..models.fitting import from_summary

    if given(arguments, f"file formula robust robust_kind {_MODEL_OPTIONS}"):
        raise UsageError("--from-summary describes a whole line: give no FILE, formula or model")
    settings = [setting.partition("=") for setting in arguments.from_summary]
    numbers = {name.strip().replace("-", "_"): value for name, _, value in settings}
    if len(settings) != len(_SUMMARY_NAMES) or numbers.keys() != set(_SUMMARY_NAMES):
        raise UsageError(f"--from-summary takes {' '.join(f'{n}=NUMBER' for n in _SUMMARY_NAMES)}")
    try:
        return from_summary(**{name: Decimal(value) for name, value in numbers.items()})
    except InvalidOperation:
        raise UsageError("each value of --from-summary must be a number, such as 2.5") from None


def read_table(arguments: Namespace) -> Dataset:
    """FILE, with a column "row" if that is asked for."""
    return with_row_numbers(_reader_for(arguments).whole(), _names_used(arguments))


def new_table(arguments: Namespace, predictors: Iterable[str]) -> Dataset:
    """The file of --new, with the options of FILE. But the predictors say where its table is."""
    options = _reading_options(arguments, predictors)._replace(lines=None, sheet=None)
    return Reader(_example_called(arguments.new) or arguments.new, options).whole()


def _names_used(arguments: Namespace) -> list[str]:
    """The columns of the formulas, the weights and --columns."""
    typed = vars(arguments)
    names = list(typed.get("columns") or [])
    texts = [
        typed.get("formula"),
        *typed.get("formulas", []),
        *map(typed.get, ["weights", "y_error"]),
    ]
    for text in filter(None, texts):
        try:
            names += names_typed(text)
        except RegressionError:  # It may be a name with no backticks. If not, it is refused later.
            names.append(text)
    return names


def _reading_options(arguments: Namespace, columns: Iterable[str]) -> Options:
    typed: dict[str, Any] = vars(arguments) | {"columns": columns}
    return Options(*(typed[name] for name in Options._fields))


def _reader_for(arguments: Namespace, is_live: bool = False) -> Reader:
    names = _names_used(arguments)
    with suppress(RegressionError):
        names += names_typed(arguments.where) if names and arguments.where else []
    options = _reading_options(arguments, names)
    reader = Reader(_example_called(arguments.file) or arguments.file, options, is_live=is_live)
    arguments.sheet_advice = reader.file_details.sheet_advice  # For any error that follows.
    return reader


def _example_called(name: str) -> io.BytesIO | None:
    """The example table that stands in for a file that does not exist."""
    if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
        return None
    from ..teaching.examples import example_bytes

    content = example_bytes(name)
    if content is None:
        return None
    warn(f"There is no file {name} here, so the example table of that name was used.")
    file = io.BytesIO(content)
    file.name = f"the example {name}"
    return file
