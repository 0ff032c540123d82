"""A fitted model: a thin front. Each line hands its question to the part that can answer it.

Whatever it returns is the caller's own, to change at will. Reports and plots are imported when
they are called for, which keeps start-up short.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Union, overload

from ..document import Block, Heading, Printout, Statistics
from ..engine import diagnostics
from ..engine.conversion import Number, Numbers
from ..engine.exact import to_float
from ..errors import Unavailable
from ..tables.dataset import Dataset
from .result import Interval, Result, StraightLine

if TYPE_CHECKING:
    from datetime import date

    from ..checking.checkup import Checkup
    from ..checking.remedies import Spelling
    from ..plotting.figure import Drawable, Figure
    from ..plotting.panels import Panels
    from ..tables.table import Table
    from ..teaching.worksheet import Explanation
    from .statements import HypothesisTest

Value = Union[Number, "date", str]  # One value of the only predictor.
Values = Union[Iterable[Any], Dataset]  # Several; or values by name, or a table.
Weights = Union[float, str, Iterable[float], None]


class Model:
    """The result of `fit` or `lm`. An undefined statistic is nan."""

    def __init__(self, result: Result) -> None:
        self._result = result
        if result.is_robust:  # A fit that can have no robust errors is refused at once.
            _ = result.inference

    # What was fitted

    @property
    def formula(self) -> str:
        return self._result.design.formula

    @property
    def response(self) -> str:
        return self._result.response

    @property
    def predictors(self) -> dict[str, str]:
        """The columns that a prediction needs, each as "number", "date" or "text"."""
        return dict(self._result.predictors)

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each column of categories. The first is the baseline."""
        return self._result.levels

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The smallest and the largest value of each numeric predictor."""
        return dict(self._result.ranges)

    @property
    def where(self) -> str | None:
        """The condition that the rows were selected by."""
        return self._result.record.where

    @property
    def weights(self) -> str | None:
        """The column or the expression that the rows were weighted by."""
        return self._result.record.weights

    @property
    def robust(self) -> bool:
        return self._result.is_robust

    @property
    def robust_kind(self) -> str | None:
        """HC3 or HC1, if the errors are robust."""
        return self._result.uncertainty.robust

    @property
    def y_error(self) -> str | None:
        """The column or the expression that gave the known errors."""
        return self._result.uncertainty.y_error

    @property
    def curve(self) -> str | None:
        """The kind of trendline, if the model is one."""
        return self._result.curve

    @property
    def n(self) -> int:
        return self._result.sums.n

    @property
    def df_residual(self) -> int:
        return self._result.solution.df_residual

    @property
    def rows(self) -> list[int]:
        """The position in the data, from 0, of each row used."""
        return list(self._result.frame.rows)

    @property
    def dropped_rows(self) -> list[int]:
        """The positions of the rows that were left out for a missing value."""
        return list(self._result.record.dropped_rows)

    @property
    def aliased(self) -> list[str]:
        """The terms that were left out, as they add nothing new."""
        return list(self._result.aliased)

    @property
    def warnings(self) -> list[str]:
        return [notice.message for notice in self._result.notices]

    # The equation

    @property
    def coefficients(self) -> dict[str, float]:
        return dict(self._result.coefficients)

    @property
    def exact_coefficients(self) -> dict[str, Fraction]:
        """The coefficients before rounding. For poly(), those of the plain powers."""
        return dict(self._result.exact_coefficients)

    @property
    def equation(self) -> str:
        """The fit in plain powers, with enough digits to reproduce it."""
        return self._result.equation

    @property
    def intercept(self) -> float:
        """The constant of the equation, which is 0 for a fit through the origin."""
        return self._result.intercept

    @property
    def slope(self) -> float:
        return to_float(self._line("slope").slope)

    @property
    def correlation(self) -> float:
        """r, for a straight line."""
        self._line("correlation")
        return self._result.inference.correlation(1)

    @property
    def rates(self) -> dict[str, dict[str, Any]]:
        """For each column of dates with one slope: that `slope`, `per` a unit that suits it."""
        return self._result.rates

    def _line(self, wanted: str) -> StraightLine:
        if self._result.line is None:
            raise Unavailable(
                f"{self.formula} is not one straight line, so it has no {wanted}. "
                "Use .coefficients."
            )
        return self._result.line

    # How good and how sure. The definitions are in `engine/inference`.

    @property
    def r_squared(self) -> float:
        return self._result.inference.r_squared

    @property
    def adjusted_r_squared(self) -> float:
        return self._result.inference.adjusted_r_squared

    @property
    def sigma(self) -> float:
        return self._result.inference.sigma

    @property
    def sst(self) -> float:
        """The total sum of squares, which is `ssr` + `sse`."""
        return to_float(self._result.solution.sst)

    @property
    def ssr(self) -> float:
        """The sum of squares that the fit explains."""
        return to_float(self._result.solution.ssr)

    @property
    def sse(self) -> float:
        """The sum of the squared residuals."""
        return to_float(self._result.solution.sse)

    @property
    def chi_squared(self) -> float:
        return self._result.known_errors.chi_squared

    @property
    def chi_squared_p_value(self) -> float:
        return self._result.known_errors.chi_squared_p_value

    @property
    def f_statistic(self) -> float:
        return self._result.inference.overall_test.f_statistic

    @property
    def f_p_value(self) -> float:
        return self._result.inference.overall_test.p_value

    @property
    def log_likelihood(self) -> float:
        return self._result.inference.log_likelihood

    @property
    def aic(self) -> float:
        return self._result.inference.aic

    @property
    def bic(self) -> float:
        return self._result.inference.bic

    @property
    def standard_errors(self) -> dict[str, float]:
        return dict(self._result.inference.standard_errors)

    @property
    def t_values(self) -> dict[str, float]:
        return dict(self._result.inference.t_values)

    @property
    def p_values(self) -> dict[str, float]:
        return dict(self._result.inference.p_values)

    @property
    def vif(self) -> dict[str, float]:
        return dict(self._result.inference.vif)

    @property
    def covariance(self) -> Statistics:
        """How the coefficients vary together, as R's vcov(): a dict of dicts."""
        return Statistics(self._result.inference.covariances())

    def confidence_intervals(self, level: float = 0.95) -> dict[str, tuple[float, float]]:
        return self._result.inference.confidence_intervals(level)

    def anova(self, kind: str = "sequential") -> Statistics:
        """What each term explains beyond those before it; if "marginal", beyond all the others."""
        from .anova import anova

        return anova(self._result, kind)

    def test(self, *statements: str | Sequence[str]) -> HypothesisTest:
        """The F test of statements about the coefficients, such as "speed = 4" or "a = b"."""
        from .statements import hypothesis_test

        return hypothesis_test(self._result, statements)

    # Row by row. The definitions are in `engine/diagnostics`.

    @property
    def observed(self) -> list[float]:
        return list(self._result.observed)

    @property
    def fitted(self) -> list[float]:
        return list(self._result.fitted)

    @property
    def residuals(self) -> list[float]:
        return list(self._result.residuals)

    @property
    def leverage(self) -> list[float]:
        return self._result.each_row(diagnostics.leverage)

    @property
    def standardized_residuals(self) -> list[float]:
        return self._result.each_row(diagnostics.standardized_residuals)

    @property
    def studentized_residuals(self) -> list[float]:
        return self._result.each_row(diagnostics.studentized_residuals)

    @property
    def cooks_distance(self) -> list[float]:
        return self._result.each_row(diagnostics.cooks_distance)

    @property
    def leave_one_out_residuals(self) -> list[float]:
        return self._result.each_row(diagnostics.leave_one_out_residuals)

    @property
    def leave_one_out_rmse(self) -> float:
        return self._result.leave_one_out_rmse

    def table(self) -> Table:
        """The data, with the fitted value, the residual and the diagnostics of each row."""
        from ..tables.table import Table

        return Table(self._result.augmented())

    def table_parts(self) -> Iterator[Table]:
        """The same table, some thousands of rows at a time, which takes far less memory."""
        from ..tables.table import Table

        return map(Table, self._result.augmented_parts())

    # New values. One value in gives one result out; anything else gives a list.

    @overload
    def predict(self, new: Value) -> float: ...
    @overload
    def predict(self, new: Values) -> list[float]: ...
    def predict(self, new: Value | Values) -> float | list[float]:
        """ŷ for a value or values of the only predictor, or for each row of a table."""
        from .prediction import predict, shaped_like

        return shaped_like(new, predict(self._result, new))

    @overload
    def interval(
        self,
        new: Value,
        kind: str = ...,
        level: float = ...,
        weights: Weights = ...,
        *,
        y_error: Weights = ...,
    ) -> Interval: ...
    @overload
    def interval(
        self,
        new: Values,
        kind: str = ...,
        level: float = ...,
        weights: Weights = ...,
        *,
        y_error: Weights = ...,
    ) -> list[Interval]: ...
    def interval(
        self,
        new: Value | Values,
        kind: str = "prediction",
        level: float = 0.95,
        weights: Weights = None,
        *,
        y_error: Weights = None,
    ) -> Interval | list[Interval]:
        """(ŷ, lower, upper) for a new observation, or with kind="confidence" for the mean."""
        from .prediction import interval, shaped_like, weights_of

        weights = weights_of(self._result, weights, y_error)
        return shaped_like(new, interval(self._result, new, kind, level, weights))

    @overload
    def inverse_predict(
        self,
        y: Number,
        level: float = ...,
        weights: Weights = ...,
        replicates: int = ...,
        *,
        y_error: Weights = ...,
    ) -> Interval: ...
    @overload
    def inverse_predict(
        self,
        y: Numbers,
        level: float = ...,
        weights: Weights = ...,
        replicates: int = ...,
        *,
        y_error: Weights = ...,
    ) -> list[Interval]: ...
    def inverse_predict(
        self,
        y: Number | Numbers,
        level: float = 0.95,
        weights: Weights = None,
        replicates: int = 1,
        *,
        y_error: Weights = None,
    ) -> Interval | list[Interval]:
        """(x, lower, upper) for a measured y, which may be the mean of several readings."""
        from .calibration import inverse_predict
        from .prediction import shaped_like, weights_of

        weights = weights_of(self._result, weights, y_error)
        return shaped_like(y, inverse_predict(self._result, y, level, weights, replicates))

    # Results out

    def summary(
        self,
        level: float = 0.95,
        *,
        anova: str | None = None,
        test: Sequence[str] = (),
        brief: bool = False,
    ) -> Printout:
        """The report, with any kind of `anova` and any `test`. Its `save` writes a page."""
        from .summary import brief_summary, summary

        more: list[Block] = []
        if anova:
            from .anova import anova_blocks

            more += anova_blocks(self._result, anova)
        if test:
            more.append(self.test(test).lines())
        report = (brief_summary if brief else summary)(self._result, level, more)
        return Printout(report, lambda: self.check().for_a_page())

    def to_dict(self, level: float = 0.95) -> dict[str, Any]:
        """The results as strict JSON values, without those for each row."""
        from .json_values import to_dict

        return to_dict(self._result, level)

    def explain(self, at: Value | Values | None = None, **options: Any) -> Explanation:
        """The working, step by step, with a prediction `at` some values and any first finding."""
        from ..teaching.working import explain

        working = explain(self._result, at, **options)
        if doubt := self.check().doubt():
            working.blocks += [Heading("Before you rely on this"), doubt]
        return working

    def check(self, suggest: Spelling | None = None) -> Checkup:
        """Whether to trust the fit, why, and what to do next.

        Each suggestion is a line of Python, unless `suggest` spells it another way.
        """
        from ..checking.checkup import Checkup

        return Checkup(self._result, suggest)

    @overload
    def plot(self, kind: Literal["diagnostics", "pairs"], **options: Any) -> Panels: ...
    @overload
    def plot(self, kind: str | None = None, **options: Any) -> Figure: ...
    def plot(self, kind: str | None = None, **options: Any) -> Drawable:
        """The description of a plot, for any renderer to draw."""
        from ..plotting.plots import plot_model

        return plot_model(self._result, kind, **options)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __getstate__(self) -> dict[str, Any]:
        from .pickling import stored_result

        return stored_result(self._result)

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .pickling import restored_result

        self._result = restored_result(state)

    def __deepcopy__(self, memo: object) -> Model:
        return Model(self._result)  # Nothing changes a result, so it can be shared.
