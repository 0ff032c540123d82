"""A fitted model. What needs the rows is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..arithmetic.exact import to_float
from ..data.convention import DATE, NUMBER, TEXT
from ..display.printout import Printout
from ..errors import RegressionError
from ..formulas.frame import Frame
from .account import Account
from .cautions import cautions
from .diagnostics import Evaluation, Influence, root_mean_square
from .elimination import eliminate_exactly
from .equation import equation
from .inference import Inference
from .solution import Solution

if TYPE_CHECKING:
    from ..plotting.figure import Figure
    from ..working.steps import Explanation

Ranges = dict[str, tuple[float, float]]


class Line(NamedTuple):
    name: str
    intercept: Fraction
    slope: Fraction


class Model(Inference):
    """The result of `fit` or `lm`. A model made from sums alone has no `frame`, but `ranges`."""

    def __init__(
        self,
        solution: Solution,
        account: Account,
        frame: Frame | None,
        ranges: Ranges | None = None,
    ) -> None:
        super().__init__(solution)
        self.account, self._frame, self._ranges = account, frame, ranges
        design = solution.design
        self.formula = design.plan.formula.text
        self.response = design.plan.formula.response.text
        self.aliased = [design.names[k] for k in solution.aliased]
        self.warnings = cautions(solution, account)

    # The equation

    @cached_property
    def equation(self) -> str:
        """The fit in plain powers, with enough digits to reproduce it."""
        return equation(self.solution)

    @cached_property
    def exact_coefficients(self) -> dict[str, Fraction]:
        """The coefficients before rounding. For poly(), those of the plain powers."""
        exact = self.solution
        if exact.noise:
            exact = Solution(exact.design, exact.sums, exact.bases, eliminate_exactly)
        found: dict[str, Fraction] = {}
        for k, value in enumerate(exact.relation(exact.y)):
            if value or k in exact.kept:
                name = exact.design.plain_name(k)
                found[name] = found.get(name, 0) + value
        return found

    def line(self) -> Line | None:
        """The exact line, if the model has one numeric column besides the intercept."""
        exact = self.solution
        design = exact.design
        if len(design.products) != 3 or design.levels or len(design.names) != 2:
            return None
        intercept, slope, _ = exact.relation(exact.y)
        ((base, power), *others) = design.plan.monomials[1]
        node = design.plan.bases[base]
        is_column = node.kind == "name" and power == 1 and not others
        return Line(node.value if is_column else design.label(1), intercept, slope)

    @property
    def slope(self) -> float:
        """The slope of a straight line."""
        if line := self.line():
            return to_float(line.slope)
        raise RegressionError(
            f"{self.formula} is not one straight line, so it has no slope. Use .coefficients."
        )

    @property
    def intercept(self) -> float:
        """The constant of the equation, which is 0 for a fit through the origin."""
        return to_float(self.solution.relation(self.solution.y)[0])

    # The data

    @property
    def has_rows(self) -> bool:
        return self._frame is not None

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            raise RegressionError(
                "This needs the rows, and a model made from sums has not kept them. "
                "Fit the whole table, with lm() or without --stream."
            )
        return self._frame

    @property
    def predictors(self) -> dict[str, str]:
        """The columns that a prediction needs, each as "number", "date" or "text"."""
        plan = self.solution.design.plan
        return {
            name: DATE
            if name in self.account.dates
            else NUMBER
            if name in plan.numeric_names
            else TEXT
            for name in plan.predictor_names
        }

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each column of categories. The first is the baseline."""
        design = self.solution.design
        return {f.base.value: list(found) for f, found in zip(design.plan.factors, design.levels)}

    @property
    def ranges(self) -> Ranges:
        """The smallest and the largest value of each numeric predictor."""
        if self._ranges is None:
            self._ranges = self.frame.ranges(self.solution.design.plan.numeric_names)
        return self._ranges

    @property
    def rows(self) -> list[int]:
        """The position in the data, from 0, of each row used."""
        return list(self.frame.rows)

    @property
    def row_labels(self) -> Sequence[int]:
        """For each row used, its line in the file, or else its position."""
        return list(map(self.frame.origin.number, self.frame.rows))

    @property
    def dropped_rows(self) -> list[int]:
        """The positions of the rows that were left out for a missing value."""
        return list(self.account.dropped_rows)

    def column(self, name: str) -> list[Any]:
        """A predictor's values in the rows used. Dates are days since 1970-01-01."""
        if name in self.frame.numbers:
            return self.frame.numbers[name].floats()
        for factor, labels in zip(self.solution.design.plan.factors, self.frame.labels):
            if factor.base.value == name:
                return list(labels)
        raise RegressionError(f"{self.formula} uses no column {name!r}. See .predictors.")

    @cached_property
    def observed(self) -> list[float]:
        """The response in the rows used."""
        response = [self.solution.design.plan.formula.response]
        blocks = self.frame.blocks("Evaluating")
        return [value for block in blocks for value in block.evaluate(response)[0].floats()]

    # Row by row. The formulas are in `diagnostics`.

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.solution)

    def _for_each_row(self, statistic: Callable[[Influence], list[float]]) -> list[float]:
        values = []
        for block in self.frame.blocks("Going through the rows"):
            values += statistic(Influence(self.evaluation, block))
        return values

    @cached_property
    def fitted(self) -> list[float]:
        return self._for_each_row(Influence.fitted)

    @cached_property
    def residuals(self) -> list[float]:
        return self._for_each_row(Influence.residuals)

    @cached_property
    def leverage(self) -> list[float]:
        return self._for_each_row(Influence.leverage)

    @cached_property
    def standardized_residuals(self) -> list[float]:
        return self._for_each_row(Influence.standardized_residuals)

    @cached_property
    def studentized_residuals(self) -> list[float]:
        return self._for_each_row(Influence.studentized_residuals)

    @cached_property
    def cooks_distance(self) -> list[float]:
        return self._for_each_row(Influence.cooks_distance)

    @cached_property
    def leave_one_out_residuals(self) -> list[float]:
        return self._for_each_row(Influence.leave_one_out_residuals)

    @property
    def leave_one_out_rmse(self) -> float:
        """The typical error in predicting a row from all the others."""
        return root_mean_square(self.leave_one_out_residuals, self.frame.weights)

    # New values. One value in gives one result out; anything else gives a list.

    def predict(self, new: Any) -> Any:
        """ŷ for a value or values of the only predictor, or for each row of a table."""
        from . import prediction

        return _shaped_like(new, prediction.predict(self, new))

    def interval(
        self, new: Any, kind: str = "prediction", level: float = 0.95, weights: Any = None
    ) -> Any:
        """(ŷ, lower, upper) for a new observation, or with kind="confidence" for the mean."""
        from . import prediction

        return _shaped_like(new, prediction.interval(self, new, kind, level, weights))

    def inverse_predict(self, y: Any, level: float = 0.95, weights: Any = None) -> Any:
        """(x, lower, upper) for a measured y, read back from a calibration line."""
        from . import prediction

        return _shaped_like(y, prediction.inverse_predict(self, y, level, weights))

    # Results out. Each is imported when it is called, which keeps start-up short.

    def summary(self) -> Printout:
        """The report, in 80 columns."""
        from ..reports.summary import summary

        return summary(self)

    def to_dict(self) -> dict[str, Any]:
        """The results as strict JSON values, without those for each row."""
        from ..reports.summary import to_dict

        return to_dict(self)

    def explain(self, at: Any = None) -> Explanation:
        """The working, step by step, and that of a prediction at the given values."""
        from ..working import explain

        return explain(self, at)

    def plot(self, kind: str | None = None, **options: Any) -> Figure:
        """The description of a plot, for any renderer to draw."""
        from ..plotting.plots import plot_model

        return plot_model(self, kind, **options)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __reduce__(self) -> tuple[Any, ...]:
        from .storage import stored_model

        return stored_model(self)


def _shaped_like(new: Any, results: list[Any]) -> Any:
    from .prediction import is_single

    return results[0] if is_single(new) else results
