"""Models side by side: those that you name, or the best of each size."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from functools import cache
from math import isnan
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ..core import Column
from ..document import Block, Document, Grid, Lines, Printout, Title, reworded
from ..document.wording import counted, jsonable, listed, p_value, share, significant
from ..engine.exact import concatenate, floats
from ..engine.inference import FTest
from ..errors import RegressionError
from ..formulas.terms import formula_for, numbered_for
from .fitting import announce, result_of, table_for
from .model import Model
from .refitting import refit
from .result import Result, unquoting
from .subsets import best_of_each_size, check_searchable
from .uncertainty import in_words

if TYPE_CHECKING:
    from ..plotting.figure import Figure

AFTER_A_SEARCH = (
    "These models were picked for fitting this very data, so their p-values are too small, their "
    "intervals too narrow, and their R² too high. Only new data can test them fairly."
)


def compare(*models: Model) -> Comparison:
    """Set models of the same response and rows side by side, with F tests for nested ones."""
    if len(models) < 2 or not all(isinstance(model, Model) for model in models):
        raise RegressionError("compare() takes two or more models, as in compare(line, quadratic).")
    for model in models:
        way_out = 'Compare the usual fits, or test the extra terms with test("a = 0", "b = 0").'
        model._result.refuse_if_robust("The F test of two models", way_out)
        check_comparable(models[0]._result, model._result)
    return Comparison(models)


def best_subsets(
    formula: str, data: Any, weights: Any = None, *, where: str | None = None
) -> Comparison:
    """For each number of terms, the model with the smallest SSE. All use the same rows."""
    table = numbered_for(formula, table_for(data, weights))
    parsed = formula_for(formula, table)
    check_searchable(parsed)
    full = result_of(parsed, table, weights, where)
    announce(full)
    models = [Model(result) for result in best_of_each_size(full)]
    return Comparison(models, is_search=True)


class Comparison:
    """`rows` has the measures of each model, and `tests` an F test for each nested pair."""

    def __init__(self, models: Sequence[Model], is_search: bool = False) -> None:
        self._models, self._is_search = list(models), is_search
        self._results = [model._result for model in models]
        self._tests = nested_tests(self._results, has_terms_of if is_search else spans)

    @property
    def models(self) -> list[Model]:
        return list(self._models)

    @property
    def rows(self) -> list[dict[str, Any]]:
        return measures(self._results, self._is_search)

    @property
    def tests(self) -> list[dict[str, Any]]:
        return list(map(test_values, self._tests))

    @property
    def warnings(self) -> list[str]:
        return [AFTER_A_SEARCH] if self._is_search else []

    def to_dict(self) -> dict[str, Any]:
        """The comparison as strict JSON values."""
        values = {"models": self.rows, "tests": self.tests, "warnings": self.warnings}
        return {key: jsonable(value) for key, value in values.items()}

    def summary(self) -> Printout:
        return comparison_summary(self._results, self._tests, self._is_search)

    def plot(self, **options: Any) -> Figure:
        """The models on one plot."""
        from ..plotting.plots import plot_models

        return cast("Figure", plot_models(self._results, **options))  # None of its kinds is panels.

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, (self._models, self._is_search)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


# Is the larger model really better? R² always says yes, so ask other questions too.


class NestedTest(NamedTuple):
    """An F test of one model against the next that holds it. They are known by position."""

    smaller: int
    larger: int
    scatter_from: int  # As in R's anova(), σ² is that of the largest model that holds both.
    test: FTest
    alone: FTest  # With the σ² of the larger of the two.


def nested_tests(
    results: Sequence[Result], is_nested: Callable[[Result, Result], bool]
) -> list[NestedTest]:
    @cache
    def holds(inner: int, outer: int) -> bool:
        return freedom[inner] > freedom[outer] and is_nested(results[inner], results[outer])

    freedom = [result.solution.df_residual for result in results]
    by_size = sorted(range(len(results)), key=lambda k: (-freedom[k], results[k].design.formula))
    tests = []
    for larger in by_size:
        inside = [k for k in by_size if holds(k, larger)]
        largest = [larger, *(k for k in by_size if holds(larger, k))][-1]
        for smaller in inside:
            if not any(holds(smaller, between) for between in inside):
                before, after = results[smaller].solution, results[larger].solution
                gain = after.gain_over(max(before.sse, after.sse))
                df = freedom[smaller] - freedom[larger]
                test, alone = (results[k].inference.f_test(gain, df) for k in (largest, larger))
                tests.append(NestedTest(smaller, larger, largest, test, alone))
    return tests


def has_terms_of(smaller: Result, larger: Result) -> bool:
    """Nesting by name, for models of one table."""
    return smaller.design.terms.keys() <= larger.design.terms.keys()


def spans(smaller: Result, larger: Result) -> bool:
    """Whether the larger model can match anything that the smaller can, whatever their names.

    The smaller one's fit to noise is an even blend of all that it can do. If the larger one can
    match that, it can match each part.
    """
    if _has_columns_of(smaller, larger):
        return True
    generator = random.Random(0)
    noise = Column([int(generator.random() * 2**20) - 2**19 for _ in smaller.frame.rows])
    fit, design = refit(smaller, y=noise).solution, smaller.design
    blocks = smaller.frame.blocks("Comparing")
    blend = concatenate(Column(_rounded(fit.fitted(design.matrix(rows)))) for rows in blocks)
    match = refit(larger, y=blend).solution
    return match.sse * 10**20 <= match.sums.product(match.y, match.y)


def _has_columns_of(smaller: Result, larger: Result) -> bool:
    """The usual case, which needs no trial: the same table, and all the same columns and more."""
    small, large = smaller.design, larger.design
    return (
        smaller.given_data is larger.given_data is not None
        and smaller.frame.has_rows_of(larger.frame)
        and small.has_intercept <= large.has_intercept
        and (large.has_intercept or not (small.has_poly or large.has_poly))
        and len(large.plain) == len(large.names)
        and set(small.plain) <= set(large.plain)
        and small.scalings.items() <= large.scalings.items()
    )


def _rounded(values: Column) -> list[int]:
    return [(value << 40) // values.denominator for value in values.integers]


def check_comparable(first: Result, other: Result) -> None:
    if reason := _difference(first, other):
        raise RegressionError(
            f'"{first.design.formula}" and "{other.design.formula}" cannot be compared: {reason}.'
        )


def _difference(first: Result, other: Result) -> str:
    sizes = first.frame.size, other.frame.size
    are_same_rows = first.frame.has_rows_of(other.frame)
    is_same_table = first.given_data is other.given_data is not None
    is_same_y = is_same_table and first.design.response.text == other.design.response.text
    are_same_values = (is_same_y and are_same_rows) or _response(first) == _response(other)
    if sizes[0] != sizes[1] or not (are_same_rows or are_same_values):
        return (
            f"they use different rows ({sizes[0]} and {sizes[1]} of them). Fit both to the same "
            "rows, for instance after table.dropna()"
        )
    if not are_same_values:
        names = first.design.response.text, other.design.response.text
        how = ", in rows or values" if names[0] == names[1] else f" ({names[0]} and {names[1]})"
        return f"their responses differ{how}. Fit the same response in both"
    if first.record.seen == other.record.seen and not are_same_rows:
        return "they use different rows. Fit both to the same, for instance after table.dropna()"
    if first.knows_errors != other.knows_errors:
        return "only one has known errors. Give both the same y_error"
    if (first.frame.weights or other.frame.weights) and _weights(first) != _weights(other):
        return "their weights differ. Give both the same"
    return ""


def _response(result: Result) -> list[float]:
    return result.values_of(result.design.response)


def _weights(result: Result) -> Sequence[float]:
    weights = result.frame.weights
    return floats(weights) if weights else [1.0] * result.frame.size


# Several models side by side, and what the numbers say.


class _Criterion(NamedTuple):
    heading: str
    name: str
    undefined_where: str


_CRITERIA = {
    "aic": _Criterion("AIC", "AIC", "a fit is perfect"),
    "bic": _Criterion("BIC", "BIC", "a fit is perfect"),
    "leave_one_out_rmse": _Criterion(
        "LOO RMSE", "leave-one-out error (LOO RMSE)", "a row has leverage 1"
    ),
}
# A search needs only the sums, but the leave-one-out error goes through the rows for each model.
_MOST_FOR_LEAVE_ONE_OUT = 3 * 10**7  # Rows times columns squared, over all the models.


def measures(results: Sequence[Result], is_search: bool) -> list[dict[str, Any]]:
    work = sum(result.sums.n * len(result.solution.kept) ** 2 for result in results)
    goes_through_rows = not is_search or work <= _MOST_FOR_LEAVE_ONE_OUT
    return [_measures(result, goes_through_rows) for result in results]


def _measures(result: Result, goes_through_rows: bool) -> dict[str, Any]:
    inference = result.inference
    return {
        "formula": result.design.formula,
        "df_residual": inference.df,
        "r_squared": inference.r_squared,
        "adjusted_r_squared": inference.adjusted_r_squared,
        "aic": inference.aic,
        "bic": inference.bic,
        "leave_one_out_rmse": result.leave_one_out_rmse if goes_through_rows else None,
    }


def test_values(nested: NestedTest) -> dict[str, Any]:
    return {"smaller": nested.smaller, "larger": nested.larger, **nested.test._asdict()}


def comparison_summary(
    results: Sequence[Result], tests: Sequence[NestedTest], is_search: bool
) -> Printout:
    rows, first = measures(results, is_search), results[0]
    keys = [key for key in _CRITERIA if rows[0][key] is not None]
    table = [["", "df", "R²", "adjusted R²", *(_CRITERIA[key].heading for key in keys)]]
    for number, row in enumerate(rows, 1):
        shares = share(row["r_squared"]), share(row["adjusted_r_squared"])
        criteria = [significant(row[key]) for key in keys]
        table.append([f"{number}: {row['formula']}", str(row["df_residual"]), *shares, *criteria])
    verdicts = [_verdict(_CRITERIA[key], [row[key] for row in rows]) for key in keys]
    if len({result.design.has_intercept for result in results}) > 1:
        verdicts.append(
            "R² without an intercept is measured around 0, and cannot be set against the others."
        )

    what = "The best model of each size for" if is_search else f"{len(results)} models of"
    title = f"{what} {first.design.response.text}, fitted to {counted(first.sums.n, 'row')}"
    if first.record.where:
        title += f", where {first.record.where}"
    if is_search:
        remarks = [*verdicts, AFTER_A_SEARCH]
    elif tests:
        remarks = [*map(_test, tests), *verdicts]
    else:
        remarks = ["There is no F test: no model is nested in a larger one.", *verdicts]
    blocks: list[Block] = [Title(title), Grid(table), Lines(remarks)]
    blocks = reworded(blocks, unquoting(name for result in results for name in result.names))
    return Printout(Document(blocks, first.record.files))


def _test(nested: NestedTest) -> str:
    smaller, larger, largest = (position + 1 for position in nested[:3])
    p = nested.test.p_value
    if isnan(p):
        return f"Model {larger} against {smaller}: F is undefined, as a fit is perfect."
    numbers = f"Model {larger} against {smaller}: {in_words(nested.test)}."
    verb = "is" if p < 0.05 else "is not"
    if largest == larger or nested.test == nested.alone:
        return f"{numbers} At the 5% level, model {larger} {verb} significantly better."
    return (
        f"{numbers} This sets what model {larger} adds against the scatter that model {largest} "
        f"leaves, and by that measure it {verb} significant at the 5% level. Models {smaller} and "
        f"{larger} alone give p {p_value(nested.alone.p_value)}."
    )


def _verdict(criterion: _Criterion, values: list[float]) -> str:
    if any(map(isnan, values)):
        return f"The {criterion.name} is undefined where {criterion.undefined_where}."
    best = [number for number, value in enumerate(values, 1) if value == min(values)]
    if len(best) > 1:
        return f"Models {listed(best)} share the lowest {criterion.name}."
    return f"Model {best[0]} has the lowest {criterion.name}."
