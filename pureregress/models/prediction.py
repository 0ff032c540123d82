"""The model at new values: predictions and their intervals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import nan, sqrt
from numbers import Integral
from typing import Any, TypeVar

from ..characters import folded, quoted
from ..core import Column
from ..document.wording import listed
from ..engine.conversion import as_list, check_same_index, complete_column, index_of, is_single
from ..engine.exact import floats
from ..engine.exact import sqrt as exact_sqrt
from ..engine.matrix import ModelMatrix
from ..errors import ExtrapolationWarning, RegressionError, warn
from ..formulas.frame import GIVEN_WEIGHTS, Frame, Selection, weights_node, with_weights
from ..formulas.syntax import names_in, parse_expression
from ..tables.dataset import Dataset
from ..tables.fields import DATE, NUMBER, Field, Labels, level_name
from ..tables.python_data import as_dataset, with_column
from ..tables.text.text_field import TextField
from .extrapolation import extrapolations, refuse_inestimable
from .result import Interval, Result
from .uncertainty import GIVEN_ERRORS, weights_for

INTERVALS = ("prediction", "confidence")
Value = TypeVar("Value")


class Prediction:
    """The model at some new rows. Nothing here warns but `announce`.

    `kind` is that of the interval that will be asked for, if any.
    """

    def __init__(
        self, result: Result, new: Any, kind: str | None = None, weights: Any = None
    ) -> None:
        check_same_index({"the new values": new, "weights": weights})
        self.result, self.kind = result, kind
        self._leverages: list[float] = []  # If an interval has needed them.
        self.table = _with_times_as_fitted(result, as_rows(new, list(result.predictors)))
        if kind == "prediction":
            way_out = "Ask for a confidence interval, or describe the spread with weights."
            result.refuse_if_robust("The interval for a new observation", way_out)
            self.frame = new_frame(result, self.table, new_weights(result, self.table, weights))
        else:
            self.frame = new_frame(result, self.table)

    def matrices(self) -> Iterator[ModelMatrix]:
        """X for the complete rows, a block at a time."""
        for rows in self.frame.blocks("Predicting"):
            refuse_inestimable(self.result, rows)
            yield self.result.design.matrix(rows)

    def values(self) -> list[float]:
        """ŷ for every row, with nan for one that is not complete."""
        fitted = self.result.solution.fitted
        values = [value for x in self.matrices() for value in floats(fitted(x))]
        return self.spread(self.result.in_own_units(values), nan)

    def intervals(self, level: float) -> list[Interval]:
        fits, reaches = self.reaches(level)
        lower = [fit - reach for fit, reach in zip(fits, reaches)]
        upper = [fit + reach for fit, reach in zip(fits, reaches)]
        fits, lower, upper = map(self.result.in_own_units, (fits, lower, upper))
        return self.spread(list(zip(fits, lower, upper)), (nan, nan, nan))

    def reaches(self, level: float, replicates: int = 1) -> tuple[list[float], list[float]]:
        """For each complete row ŷ, and how far its interval reaches to either side.

        That is t·σ·√(xᵀ(XᵀX)⁻¹x), with 1/w more under the root for a new observation, or
        1/(m·w) for the mean of m of them.
        """
        solution, inference = self.result.solution, self.result.inference
        t = inference.critical_t(level)
        fits: list[float] = []
        factors: list[float] = []
        for x in self.matrices():
            fits += floats(solution.fitted(x))
            if self.result.is_robust:
                factors += _roots(x.quadratic(inference.covariance_rows()))
            else:
                factors += floats(solution.variance_factors(x))
        if self.result.is_robust:
            return fits, [t * error for error in factors]
        self._leverages = factors
        if self.kind == "prediction":
            factors = [f + 1 / (replicates * w) for f, w in zip(factors, self._weights())]
        scale = t * inference.error_deviation
        return fits, [scale * sqrt(factor) if factor > 0 else 0.0 for factor in factors]

    def _weights(self) -> list[float]:
        weights = floats(self.frame.weights) if self.frame.weights else [1.0] * self.frame.size
        if 0 in weights:
            raise RegressionError(
                f"{self.frame.place(weights.index(0))}: a weight of 0 has no prediction interval. "
                "Give a positive weight."
            )
        return weights

    def spread(self, values: list[Value], gap: Value) -> list[Value]:
        """The values of the complete rows, with `gap` in the place of each other row."""
        return self.frame.spread(values, len(self.table), gap)

    def announce(self) -> None:
        for message in extrapolations(self.result, self.frame, self._leverages):
            warn(message, ExtrapolationWarning)


def _roots(variances: Column) -> list[float]:
    return [exact_sqrt(abs(variances[row])) for row in range(len(variances))]


def predict(result: Result, new: Any) -> list[float]:
    prediction = Prediction(result, new)
    return _announced(prediction, prediction.values())


def interval(result: Result, new: Any, kind: str, level: float, weights: Any) -> list[Interval]:
    if kind not in INTERVALS:
        raise RegressionError(
            f'The kind of interval is "prediction" or "confidence", not {kind!r}.'
        )
    prediction = Prediction(result, new, kind, weights)
    return _announced(prediction, prediction.intervals(level))


def _announced(prediction: Prediction, values: list[Value]) -> list[Value]:
    prediction.announce()
    if note := prediction.result.scale_note:
        warn(note)
    return values


def shaped_like(new: Any, values: list[Value]) -> Value | list[Value]:
    return values[0] if is_single(new) else values


# New values, however they are given, as complete rows that a model can be applied to.


def as_rows(new: Any, predictors: Sequence[str]) -> Dataset:
    """A table as it is, one row with its values by name, or values of the only predictor."""
    if hasattr(new, "columns"):
        return as_dataset(new)
    if (row := _by_name(new, predictors)) is not None:
        columns = {name: as_list(v, str(name)) for name, v in row.items() if not is_single(v)}
        size = max(map(len, columns.values()), default=1)
        # Sized ones go on as they came, so that a pandas index can still be checked.
        columns.update((name, row[name]) for name in columns if hasattr(row[name], "__len__"))
        return as_dataset({name: columns.get(name, [v] * size) for name, v in row.items()})
    values = [new] if is_single(new) else as_list(new, "The new values")
    if values and _by_name(values[0], predictors) is not None:
        return as_dataset([_by_name(each, predictors) for each in values])
    if len(predictors) > 1 and values:
        example = ", ".join(f"{quoted(name)}: …" for name in predictors[:3])
        raise RegressionError(
            f"The model has {len(predictors)} predictors, {listed(predictors)}. "
            f"Give a table, or a value for each by name: {{{example}}}."
        )
    return as_dataset(dict.fromkeys(predictors or ["x"], values))


def _with_times_as_fitted(result: Result, new: Dataset) -> Dataset:
    """A time in text has the zone and the order of its column, and may lie past its midnight."""
    for name in filter(new.__contains__, result.record.dates):
        if (text := new.field(name).as_typed()) and text.kind() == DATE:
            fitted = _column_of_times(result, name)
            new = with_column(new, new.names[new.index(name)], fitted.more(text))
    return new


def _column_of_times(result: Result, name: str) -> Field:
    """The one that was fitted. If that is gone, one with its zone and its span will do."""
    if result.given_data is not None:
        return result.given_data.field(name)
    counts_on = "midnight" in (notice.kind for notice in result.record.notices)
    span = result.ranges.get(name) if counts_on else None
    return TextField.of_times(result.time_style(name), span)


def _by_name(new: Any, predictors: Sequence[str]) -> Mapping[Any, Any] | None:
    """The values of a dict, of a named tuple, or of a Series that is a row of a DataFrame."""
    if isinstance(new, Mapping):
        return new
    if isinstance(new, tuple) and hasattr(new, "_asdict"):
        return dict(new._asdict())
    index = index_of(new)
    if index is None or getattr(index.dtype, "kind", "O") in "iufM":
        return None
    names_a_predictor = {folded(str(label)) for label in index} & set(map(folded, predictors))
    is_row = names_a_predictor or isinstance(getattr(new, "name", None), Integral)
    return dict(zip(index, as_list(new, "The new values"))) if is_row else None


def new_frame(result: Result, table: Dataset, weights: Any = None) -> Frame:
    """The complete rows, checked against what the model has seen."""
    design = result.design
    if weights is not None and is_single(weights) and not isinstance(weights, str):
        weights = [weights] * len(table)
    table, expression = with_weights(table, weights)
    selection, levels = Selection(table), result.levels
    for term in design.terms.values():
        for text, node in term.variables.items():
            if text in design.factors and node.kind == "name":
                selection.add_labels(
                    node.value, _matched(table.field(node.value), levels[node.value])
                )
            else:
                selection.read(node, design.text_columns)
    if misplaced := selection.dates.difference(result.record.dates):
        raise RegressionError(
            f"{listed(sorted(misplaced))} held numbers when the model was fitted, but holds "
            "dates here. Give numbers."
        )
    weighting = None if expression is None else weights_node(expression, table)
    if weighting:
        selection.read(weighting)
    frame = selection.frame(weighting, design.scalings)
    for name, known in levels.items():
        if unseen := set(frame.labels[name]).difference(known):
            row, label = next(each for each in enumerate(frame.labels[name]) if each[1] in unseen)
            raise RegressionError(
                f"{frame.place(row)}: {quoted(label)} is not a level of {name} that the model has "
                f"seen. Use one of {listed([quoted(level) for level in known], 20)}."
            )
    return frame


def _matched(field: Field, levels: Sequence[str]) -> Labels:
    """Each cell as the level of its spelling, or among numbers as the one level of its value."""
    read = field.labels()
    strangers = set(read.labels).difference(levels, (read.labels[row] for row in read.missing))
    if not strangers:
        return read
    with suppress(ValueError, ZeroDivisionError):  # The levels or the cells are not all numbers.
        values, numbers = [level_name(Fraction(level)) for level in levels], field.numbers()
        spelled = {v: level for v, level in zip(values, levels) if values.count(v) == 1}
        if numbers.kind == NUMBER:
            rows = {label: row for row, label in enumerate(read.labels) if label in strangers}
            found = {k: spelled.get(level_name(numbers.column[row]), k) for k, row in rows.items()}
            labels = [found.get(label, label) for label in read.labels]
            return read._replace(labels=labels, missing=numbers.missing)
    return read


def new_weights(result: Result, table: Dataset, weights: Any) -> Any:
    """The weights of new observations: those given, or else by the model's own expression."""
    expression = result.record.weights
    if weights is not None or expression is None:
        return weights
    names = names_in(parse_expression(expression))
    if all(name in table for name in names):
        return expression
    if result.knows_errors:
        way_out = f"Give {listed([name for name in names if name not in table])} too"
        if GIVEN_ERRORS in names:
            way_out = "Pass weights=, of (y/error)²" if result.undoes_log else "Pass y_error="
        elif result.response in names and result.response not in table:
            way_out = f"It depends on {result.response}, so give a likely value of that too"
        raise RegressionError(f"This interval needs the error of each new y. {way_out}.")
    column = "" if names == [GIVEN_WEIGHTS] else f", or give {listed(names)} too"
    raise RegressionError(
        "The model is weighted, so a prediction interval needs the weight of each new point. "
        f"Pass weights={column}."
    )


def weights_of(result: Result, weights: Any, y_error: Any) -> Any:
    """The weights of new observations, which for known errors are 1/s²."""
    if y_error is None:
        return weights
    if result.undoes_log and result.knows_errors:
        raise RegressionError(
            f"The {result.curve} curve is fitted to log(y), so give the new points weights=, of "
            "(y/error)²."
        )
    if weights is not None or not result.knows_errors:
        raise RegressionError(
            "y_error= takes the place of weights=, for a model that was fitted to y with known "
            "errors. Leave it out."
        )
    if isinstance(y_error, str):
        return weights_for(y_error)
    errors = complete_column([y_error] if is_single(y_error) else y_error, "y_error")
    if min(errors.integers) <= 0:
        raise RegressionError("y_error has a value of 0 or less. Give errors above 0.")
    return shaped_like(y_error, [float(1 / errors[row] ** 2) for row in range(len(errors))])
