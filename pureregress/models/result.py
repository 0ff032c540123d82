"""A solved fit with its design and its rows. Reports, plots and storage all start from this."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

from ..document.progress import tracked
from ..document.wording import nearest, told_apart
from ..engine import diagnostics
from ..engine.diagnostics import Influence
from ..engine.exact import floats, to_float
from ..engine.inference import Inference, KnownErrors
from ..engine.sums import Sums
from ..errors import Notice, RegressionError, Unavailable
from ..formulas.design import Design
from ..formulas.frame import GIVEN_WEIGHTS, Frame, Ranges
from ..formulas.rounding import solve_design
from ..formulas.syntax import Node, names_in, parse_expression, spelled
from ..tables.dataset import Dataset, FileDetails
from ..tables.fields import DATE, NUMBER, TEXT, Field
from ..tables.python_data import ValueField, with_added_columns
from .cautions import cautions, check_coefficients, why_undefined
from .equation import UNITS, equation, first_moment, rates
from .intake import RowRecord
from .trendlines import exponentials, takes_log_of_y
from .uncertainty import GIVEN_ERRORS, USUAL, Uncertainty, scatter_against_errors

if TYPE_CHECKING:
    from ..tables.text.dates import TimeStyle

TYPICAL = "That is a typical value, with half the rows above it. The mean is higher."
_ROWS_IN_A_PART = 8192
_UNDONE_BY = {
    "log": "exp({})", "log2": "2^({})", "log10": "10^({})", "sqrt": "({})^2", "exp": "log({})",
}  # fmt: skip

_MOST_TO_KEEP = 1_000_000  # Cells of X. Beyond this, the exact columns are made afresh each time.


Statistic = Callable[[Influence], list[float]]
Interval = tuple[float, float, float]  # The estimate, and its lower and upper bound.


class StraightLine(NamedTuple):
    name: str  # Of the column, or else the label of the expression, such as log(x).
    intercept: Fraction
    slope: Fraction


class Result:
    """Every fit is made here, from a design and the sums of its plain columns over some rows.

    A result that was made from sums alone has no rows, but may know their `ranges`.
    """

    def __init__(
        self,
        design: Design,
        sums: Sums,
        record: RowRecord,
        frame: Frame | None = None,
        *,
        ranges: Ranges | None = None,
        data: Dataset | None = None,
        uncertainty: Uncertainty = USUAL,
        curve: str | None = None,
    ) -> None:
        self.design, self.sums, self.record = design, sums, record
        self._frame, self._ranges, self.given_data = frame, ranges, data
        self.uncertainty, self.curve = uncertainty, curve
        self.is_robust = uncertainty.robust is not None
        self.knows_errors = uncertainty.y_error is not None
        self.solution = solution = solve_design(design, sums, record.rounding)
        check_coefficients(design, solution)
        self.coefficients = {design.names[k]: float(solution.b[k]) for k in solution.kept}
        self.aliased = [design.names[k] for k in solution.left_out]
        self._each_row: dict[Statistic, list[float]] = {}

    @cached_property
    def notices(self) -> list[Notice]:
        notices = cautions(self.design, self.sums, self.solution, self.record, self._frame)
        if self.knows_errors:
            return [*notices, *self._known_errors_notices()]
        if self.solution.is_perfect:
            notices.append(Notice("undefined", why_undefined(self.design, self.solution)))
        return notices

    def _known_errors_notices(self) -> Iterator[Notice]:
        if self.solution.is_constant and self.design.terms:
            yield Notice("constant", f"{self.response} is constant, so R² is undefined.")
        for message in scatter_against_errors(self.known_errors):
            yield Notice("scatter", message)

    @cached_property
    def inference(self) -> Inference:
        fit, names, log_weights = self.solution, self.design.names, self.record.log_weights
        if self.knows_errors:
            return KnownErrors(fit, names, log_weights)
        if not (kind := self.uncertainty.robust):
            return Inference(fit, names, log_weights)
        from ..engine.robust import RobustInference

        try:
            return RobustInference(fit, names, log_weights, self.influences(), kind)
        except ZeroDivisionError:
            row = self.each_row(diagnostics.leverage).index(1)
            raise RegressionError(
                f"{self.frame.place(row)} has leverage 1: it alone decides a coefficient, so its "
                "error is unknown, and robust errors are undefined. Leave the row out, or use the "
                "usual errors."
            ) from None

    @property
    def known_errors(self) -> KnownErrors:
        if not isinstance(self.inference, KnownErrors):
            raise Unavailable("χ² needs the error of each y. Fit the model with y_error=.")
        return self.inference

    def refuse_if_robust(self, what: str, instead: str) -> None:
        if self.is_robust:
            raise RegressionError(
                f"{what} rests on one σ for all rows, which robust errors do not assume. {instead}"
            )

    # The equation

    @cached_property
    def plain_coefficients(self) -> list[Fraction]:
        """One for each of the design's plain columns."""
        return self.design.in_plain_powers(self.solution.b)

    @cached_property
    def exact_coefficients(self) -> dict[str, Fraction]:
        b = self.solution.b
        if self.solution.doubt:
            from ..engine.large.refinement import exact_coefficients

            b = exact_coefficients(self.solution)
        found: dict[str, Fraction] = {}
        for k, value in enumerate(self.design.in_plain_powers(b)):
            if value or k in self.solution.kept:
                name = self.design.plain_name(k)
                found[name] = found.get(name, 0) + value
        return found

    @cached_property
    def equation(self) -> str:
        origins = {
            spelled(name): first_moment(name, span, self.time_style(name).text)
            for name, span in self._time_spans.items()
        }
        return equation(self.design, self.sums, self.solution, self.undoes_log, origins)

    @property
    def rates(self) -> dict[str, dict[str, Any]]:
        return rates(self.design, self.plain_coefficients, self.solution.kept, self._time_spans)

    @property
    def _time_spans(self) -> Ranges:
        return {name: self.ranges[name] for name in self.record.dates if name in self.ranges}

    @cached_property
    def line(self) -> StraightLine | None:
        """The exact line, if the model has one column of numbers besides the intercept."""
        design = self.design
        if len(design.plain) != 2 or len(design.names) != 2 or design.factors:
            return None
        (text, power), *others = design.plain[1].powers
        node = design.expressions[text]
        is_column = node.kind == "name" and power == 1 and not others
        return StraightLine(node.value if is_column else design.label(1), *self.plain_coefficients)

    @property
    def intercept(self) -> float:
        return to_float(self.plain_coefficients[0])

    # The response. A trendline is fitted to log(y), but answers in the units of y.

    @property
    def response(self) -> str:
        response = self.design.response
        return response.parts[0].text if self.undoes_log else response.text

    @property
    def undoes_log(self) -> bool:
        return takes_log_of_y(self.curve)

    @property
    def scale_note(self) -> str:
        """What a reader must know if predictions are not of a plain column."""
        response = self.design.response
        if response.kind == "name" or self.curve:
            return ""
        note = f"Predictions are on the scale of {response.text}"
        if response.kind == "call" and response.value in _UNDONE_BY:
            undo = _UNDONE_BY[response.value].format("prediction")
            typical = f" {TYPICAL}" if response.value.startswith("log") else ""
            return f"{note}; for {response.parts[0].text} itself, take {undo}.{typical}"
        return f"{note}."

    def in_own_units(self, values: Iterable[float]) -> list[float]:
        """Values on the scale of the fit, in the units of `response`."""
        return exponentials(values, self.curve) if self.undoes_log else list(values)

    @cached_property
    def observed(self) -> list[float]:
        """`response` in each row."""
        response = self.design.response
        return self.values_of(response.parts[0] if self.undoes_log else response)

    def values_of(self, expression: Node) -> list[float]:
        blocks = self.frame.blocks("Going through the rows")
        return [value for rows in blocks for value in floats(rows.evaluate([expression])[0])]

    @cached_property
    def fitted(self) -> list[float]:
        return self.in_own_units(self.each_row(diagnostics.fitted))

    @cached_property
    def residuals(self) -> list[float]:
        if self.undoes_log:
            return [y - fitted for y, fitted in zip(self.observed, self.fitted)]
        return self.each_row(diagnostics.residuals)

    # Row by row, on the scale of the fit

    def each_row(self, statistic: Statistic) -> list[float]:
        """One of the engine's diagnostics for all the rows, in a new list."""
        if statistic not in self._each_row:
            self._each_row[statistic] = list(chain.from_iterable(map(statistic, self.influences())))
        return list(self._each_row[statistic])

    def influences(self) -> Iterable[Influence]:
        """X, y, e and h as exact columns, for one block of rows after another."""
        if self.frame.size * (len(self.design.terms) + 4) <= _MOST_TO_KEEP:
            return self._kept_influences
        return self._fresh_influences()

    def _fresh_influences(self) -> Iterator[Influence]:
        return map(self.influence, self.frame.blocks("Going through the rows"))

    @cached_property
    def _kept_influences(self) -> list[Influence]:
        return list(self._fresh_influences())

    def influence(self, rows: Frame) -> Influence:
        """The same for some rows, such as `frame.take([3, 17])`."""
        x, y = self.design.matrix(rows), self.design.y(rows)
        return Influence(self.solution, x, y, rows.weights, self.knows_errors)

    def looking_at(self, rows: Sequence[int]) -> Result:
        """The same fit, with only these of its rows at hand."""
        from copy import copy

        part = copy(self)
        for name in ("observed", "fitted", "residuals", "leave_one_out_rmse", "_kept_influences"):
            vars(part).pop(name, None)
        part._frame, part._each_row = self.frame.take(rows), {}
        return part

    @cached_property
    def leave_one_out_rmse(self) -> float:
        """It is often all that is wanted of the rows, so their exact columns are not kept."""
        errors = map(diagnostics.leave_one_out_residuals, self._fresh_influences())
        return diagnostics.root_mean_square(list(chain.from_iterable(errors)), self.frame.weights)

    # The data

    @property
    def has_rows(self) -> bool:
        return self._frame is not None

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            raise Unavailable(
                "This needs the rows, and a model made from sums or summary statistics has none. "
                "Fit the whole table, with lm() or without --stream."
            )
        return self._frame

    @cached_property
    def data(self) -> Dataset:
        """The table that was fitted. If that is gone, as in a pickle, the part that was used."""
        if self.given_data is not None:
            return self.given_data
        frame, record = self.frame, self.record
        columns: dict[str, Sequence[Any]] = dict(frame.labels)
        for name, column in frame.numbers.items():
            if name in record.dates:
                from ..tables.text.dates import moment

                columns[name] = [moment(column[row]) for row in range(frame.size)]
            else:
                columns[name.strip("()") if name in (GIVEN_WEIGHTS, GIVEN_ERRORS) else name] = (
                    floats(column)
                )
        fields: list[Field] = [
            ValueField(frame.spread(values, record.seen, None), name)
            for name, values in columns.items()
        ]
        details = FileDetails(path=record.files[0] if record.files else None)
        return Dataset(list(columns), fields, frame.origin, details)

    def augmented(self) -> Dataset:
        """The data with what the fit says of each row. A row that was not fitted has gaps."""
        return self._beside(self.data, self.frame)

    def augmented_parts(self) -> Iterator[Dataset]:
        """The same, some thousands of rows at a time."""
        from bisect import bisect_left

        rows, size = self.frame.rows, self.record.seen
        for start in tracked(range(0, size, _ROWS_IN_A_PART), "Writing"):
            stop = min(start + _ROWS_IN_A_PART, size)
            part = self.looking_at(range(bisect_left(rows, start), bisect_left(rows, stop)))
            places = part.frame._replace(rows=[row - start for row in part.frame.rows])
            yield part._beside(self.data.take(range(start, stop)), places)

    def _beside(self, data: Dataset, places: Frame) -> Dataset:
        columns = {
            "fitted": self.fitted,
            "residual": self.residuals,
            "leverage": self.each_row(diagnostics.leverage),
            "standardized_residual": self.each_row(diagnostics.standardized_residuals),
            "studentized_residual": self.each_row(diagnostics.studentized_residuals),
            "cooks_distance": self.each_row(diagnostics.cooks_distance),
        }
        added = {name: places.spread(values, len(data), nan) for name, values in columns.items()}
        return with_added_columns(data, added)

    @cached_property
    def predictors(self) -> dict[str, str]:
        """The columns that a prediction needs, each as "number", "date" or "text"."""
        kinds = dict.fromkeys(self.design.numeric_names, NUMBER)
        kinds.update(dict.fromkeys(self.record.dates, DATE))
        return {name: kinds.get(name, TEXT) for name in self.design.predictor_names}

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each column of categories. The first is the baseline."""
        factors = self.design.factors.values()
        return {node.value: list(levels) for node, levels in factors if node.kind == "name"}

    @property
    def names(self) -> list[str]:
        """The columns of the data that the model speaks of."""
        weights = self.record.weights
        more = names_in(parse_expression(weights)) if weights else []
        return [*names_in(self.design.response), *self.design.predictor_names, *more]

    @cached_property
    def unquoted(self) -> Callable[[str], str]:
        return unquoting(self.names)

    def shown(self, name: str, values: Sequence[float | Fraction]) -> list[str]:
        """Values of a column. Times are to the second, unless only its parts tell them apart."""
        if name not in self.record.dates:
            return told_apart(values)
        rounded = [nearest(days, UNITS["second"]) for days in values]
        are_distinct = len(set(rounded)) == len(set(values))
        return list(map(self.time_style(name).text, rounded if are_distinct else values))

    def time_style(self, name: str) -> TimeStyle:
        from ..tables.text.dates import TimeStyle

        return TimeStyle(*self.record.time_styles.get(name, ()))

    @property
    def ranges(self) -> Ranges:
        """The smallest and the largest value of each numeric predictor, where they are known."""
        if self._ranges is None:
            self._ranges = self.frame.ranges(self.design.numeric_names)
        return self._ranges


def unquoting(names: Iterable[str]) -> Callable[[str], str]:
    """Takes the backticks off these names, wherever they stand. Only a formula needs them."""
    plain = {spelled(name): name for name in names if spelled(name) != name}
    if not plain:
        return str
    pattern = re.compile("|".join(map(re.escape, plain)))
    return partial(pattern.sub, lambda match: plain[match[0]])
