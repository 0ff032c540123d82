"""Is the larger model really better? R² always says yes, so ask other questions too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from math import isqrt
from typing import TYPE_CHECKING, Any

from ..arithmetic.conversion import from_binary
from ..display.printout import Printout
from ..errors import RegressionError
from .model import Model
from .rows import Rows
from .solution import Solution
from .sums import Sums, sum_block

if TYPE_CHECKING:
    from ..plotting.figure import Figure

MEASURES = ("df_residual", "r_squared", "adjusted_r_squared", "aic", "leave_one_out_rmse")


def compare(*models: Model) -> Comparison:
    """Set models of the same response and rows side by side, with F tests for nested ones."""
    if len(models) < 2 or not all(isinstance(model, Model) for model in models):
        raise RegressionError("compare() takes two or more models, as in compare(line, quadratic).")
    for other in models[1:]:
        _check_comparable(models[0], other)
    return Comparison(models)


class Comparison:
    """`rows` has the measures of each model, and `tests` an F test for each nested pair."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models = list(models)
        self.rows = [
            {"formula": model.formula, **{key: getattr(model, key) for key in MEASURES}}
            for model in models
        ]
        self.tests: list[dict[str, Any]] = []
        is_nested = cache(_is_nested)
        by_size = sorted(models, key=lambda model: (-model.df_residual, model.formula))
        for larger in by_size:
            inside = [model for model in by_size if is_nested(model, larger)]
            # As in R's anova(), σ² comes from the largest model that holds both.
            largest = [larger, *(model for model in by_size if is_nested(larger, model))][-1]
            for smaller in inside:
                if not any(is_nested(smaller, between) for between in inside):
                    self.tests.append(self._test(smaller, larger, largest))

    def _test(self, smaller: Model, larger: Model, largest: Model) -> dict[str, Any]:
        before, after = (model.solution.residual_sum_of_squares for model in (smaller, larger))
        df = smaller.df_residual - larger.df_residual
        f, p = largest.f_test(larger.solution.beyond_noise(max(before, after) - after), df)
        return {
            "smaller": self.models.index(smaller),
            "larger": self.models.index(larger),
            "df": df,
            "df_residual": largest.df_residual,
            "f_statistic": f,
            "p_value": p,
        }

    def to_dict(self) -> dict[str, Any]:
        """The comparison as strict JSON values."""
        from ..reports.summary import jsonable

        return {"models": jsonable(self.rows), "tests": jsonable(self.tests)}

    def summary(self) -> Printout:
        from ..reports.comparison import comparison_summary

        return comparison_summary(self)

    def plot(self, **options: Any) -> Figure:
        """The models on one plot."""
        from ..plotting.plots import plot_models

        return plot_models(self.models, **options)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _check_comparable(first: Model, other: Model) -> None:
    def weights(model: Model) -> list[float]:
        return model.frame.weights.floats() if model.frame.weights else [1.0] * model.n

    if first.n != other.n or (first.observed != other.observed and first.rows != other.rows):
        reason = (
            f"they use different rows ({first.n} and {other.n} of them). Fit both to the same "
            "rows, for instance after table.dropna()"
        )
    elif first.observed != other.observed:
        which = f"{first.response} and {other.response}"
        is_named_alike = first.response == other.response
        reason = "their responses differ" + (
            ", in rows or values" if is_named_alike else f" ({which})"
        )
        reason += ". Fit the same response in both"
    elif first.account.rows_seen == other.account.rows_seen and first.rows != other.rows:
        reason = "they use different rows. Fit both to the same, for instance after table.dropna()"
    elif weights(first) != weights(other):
        reason = "their weights differ. Give both the same"
    else:
        return
    raise RegressionError(f'"{first.formula}" and "{other.formula}" cannot be compared: {reason}.')


def _is_nested(smaller: Model, larger: Model) -> bool:
    """Whether the larger model can match anything that the smaller can, whatever their names.

    It is given an arbitrary blend of the smaller one's columns as its response. They are made
    orthonormal first, so that none can hide behind another.
    """
    if smaller.df_residual <= larger.df_residual:
        return False
    small, large = smaller.solution, larger.solution
    steps = [small.steps[k] for k in small.kept]
    lengths = [isqrt(step.remainder * step.divisor) + 1 for step in steps]
    amounts = [
        max(lengths) * isqrt((k * k + 1) * 10**30) // size for k, size in enumerate(lengths, 1)
    ]
    blend = [sum(a * c for a, c in zip(amounts, cs)) for cs in zip(*(s.residual for s in steps))]
    coefficients = small.in_plain_units(blend)
    size = max(lengths) * 10**15 // isqrt(small.matrix[0][0]) + 1  # That of a typical value.

    parts = []
    for block, rows in larger.frame.numbered_blocks("Comparing"):
        values = Rows(small.design, smaller.frame.take(rows)).linear(coefficients, size).floats()
        parts.append(sum_block(large.design.plan, block, from_binary(values)))
    refit = Solution(large.design, reduce(Sums.plus, parts), large.bases)
    return refit.residual_sum_of_squares * 10**20 <= refit.cross_product(refit.y, refit.y)
