"""A fit under examination, which can be tried again with another formula, weights or rows."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property
from math import inf, log, sqrt
from operator import mul

from ..core import Column
from ..engine.diagnostics import Influence
from ..engine.exact import close_root, floats, log_of_ratio
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..errors import RegressionError
from ..formulas.design import Design, PlainColumn
from ..formulas.frame import Frame
from ..formulas.plan import Plan, design_for
from ..formulas.rounding import solve_design
from ..formulas.syntax import parse_expression
from ..formulas.terms import Formula
from ..models.result import Result
from ..tables.dataset import without
from .doubt import Remedy
from .quick import indices_of, influence_of, residuals_over, sample_of, sample_size


class Trial:
    """`sums` are of the design's plain columns, and `solution` is the engine's fit.

    `source` is the fit that the user made. Rows go by their positions in its data.
    """

    def __init__(
        self, source: Result, design: Design, frame: Frame, sums: Sums, solution: LeastSquares
    ) -> None:
        self.source, self.design, self.frame = source, design, frame
        self.sums, self.solution = sums, solution
        self.n, self.df = sums.n, solution.df_residual
        self._solutions: dict[Hashable, LeastSquares] = {}  # Shared, so that none is made twice.

    @classmethod
    def of(cls, result: Result) -> Trial:
        return cls(result, result.design, result.frame, result.sums, result.solution)

    # What the checks look at

    @cached_property
    def sigma(self) -> Fraction:
        return close_root(self.solution.sse / self.df, 64)

    @cached_property
    def residuals(self) -> list[float]:
        """√w·e / σ. If the model is right, they are patternless and about 1 in size."""
        if self.solution.is_perfect:
            return [0.0] * self.frame.size
        unit = self.sigma / close_root(self._mean_weight, 64)
        b = self.design.in_plain_powers(self.solution.b)
        errors = residuals_over(unit, self.design, b, self.sums, self.frame)
        return list(map(mul, errors, self.root_weights)) if self.frame.weights else errors

    @cached_property
    def _mean_weight(self) -> Fraction:
        return self.sums.product(0, 0) / self.n

    @cached_property
    def root_weights(self) -> list[float]:
        """√w, with the weights scaled to a mean of 1."""
        if not self.frame.weights:
            return [1.0] * self.n
        return list(map(sqrt, floats(self.frame.weights * (1 / self._mean_weight))))

    @cached_property
    def numbers(self) -> dict[str, Column]:
        """The value of each numeric predictor, such as x or log(x), in each row."""
        expressions = self.design.expressions
        return dict(zip(expressions, self.frame.evaluate(expressions.values())))

    @cached_property
    def labels(self) -> dict[str, Sequence[str]]:
        """The level of each factor in each row."""
        return {text: self.frame.levels_of(each.node) for text, each in self.design.factors.items()}

    @property
    def predictor_values(self) -> list[Sequence[Hashable]]:
        """The columns of the data that the predictors are made of, for telling rows apart."""
        labels, numbers = self.frame.labels, self.frame.numbers
        names = self.design.predictor_names
        return [labels[name] if name in labels else numbers[name].integers for name in names]

    @cached_property
    def degrees(self) -> dict[str, int]:
        """The highest power of each numeric predictor that stands alone in a column."""
        alone = [each.powers for each in self.design.plain if not each.levels]
        return dict(sorted((powers[0] for powers in alone if len(powers) == 1), key=lambda p: p[1]))

    def column_of(self, text: str) -> int | None:
        """The plain column that is this predictor and nothing else."""
        column = PlainColumn(((text, 1),))
        return self.design.plain.index(column) if column in self.design.plain else None

    @property
    def has_lost_a_column(self) -> bool:
        """Whether these rows leave a coefficient unknown that all the user's rows did not."""
        return len(self.solution.left_out) > len(self.source.solution.left_out)

    @property
    def misfit(self) -> float:
        """BIC, less a constant. It can be compared between y and log(y), and between weights."""
        if self.solution.is_perfect:
            return -inf
        deviance = self.n * log_of_ratio(*self.solution.sse.as_integer_ratio())
        if self.frame.weights:
            deviance -= _sum_of_logs(self.frame.weights)
        if self.design.response.text != self.source.design.response.text:
            deviance += 2 * _sum_of_logs(self.source.design.y(self.frame))
        return deviance + len(self.solution.kept) * log(self.n)

    # The same again, but for one thing

    def with_formula(self, text: str) -> Trial:
        old, plan = self.design, Plan(Formula(text), self.design.text_columns)
        frame = self.frame._replace(labels=self._labels_for(plan))
        by_level = plan.sum_rows(frame)
        levels = {factor: tuple(sorted(by_level.levels(factor))) for factor in plan.factors}
        levels.update({text: factor.levels for text, factor in old.factors.items()})
        # A new poly() gets plain powers, which make the same curves as orthogonal ones.
        plain_powers = {each.text: _plain_powers(each.degree) for each in plan.polynomials}
        polynomials = {**plain_powers, **old.polynomials} if old.polynomials else None
        design = design_for(plan, levels, polynomials, old.scalings)
        return self._solved(design, frame, by_level.laid_out(design.layout(plan.products)))

    def with_each(self, formulas: Iterable[str]) -> Iterator[Trial]:
        """One that would pass a limit on the size of a model is left out."""
        for formula in formulas:
            with suppress(RegressionError):
                yield self.with_formula(formula)

    def _labels_for(self, plan: Plan) -> Mapping[str, Sequence[str]]:
        """A column of numbers may have become a factor."""
        labels = dict(self.frame.labels)
        for node in (factor.base for factor in plan.factors.values()):
            if node.kind == "name" and node.value not in labels:
                labels[node.value] = list(map(str, self.frame.numbers[node.value].integers))
        return labels

    def with_weights(self, expression: str) -> Trial:
        (weights,) = self.frame.evaluate([parse_expression(expression)])
        return self.on(self.frame._replace(weights=weights))

    def changed_by(self, remedy: Remedy) -> Trial:
        fit = self.without(remedy.without).thinned(remedy.every)
        if remedy.formula:
            fit = fit.with_formula(remedy.formula)
        return fit.with_weights(remedy.weights) if remedy.weights else fit

    def thinned(self, every: int) -> Trial:
        """With the rows whose numbers are multiples of `every`."""
        if every == 1:
            return self
        numbers = map(self.frame.origin.number, self.frame.rows)
        kept = [i for i, number in enumerate(numbers) if number % every == 0]
        if not kept:
            raise RegressionError(f"No row has a number that is a multiple of {every}.")
        return self.on(self.frame.take(kept))

    def on(self, frame: Frame) -> Trial:
        """The same model, fitted to other rows."""
        return self._solved(self.design, frame, self.design.sums(frame))

    def without(self, rows: Collection[int]) -> Trial:
        """The sums of the others are those of all, less those of these rows."""
        if not rows:
            return self
        gone = indices_of(rows, self.frame)
        sums = self.sums.minus(self.design.sums(self.frame.take(gone)))
        return self._solved(self.design, self.frame.take(without(gone, self.frame.size)), sums)

    def looking_at(self, frame: Frame) -> Trial:
        """The same fit, with other rows at hand: a few of its own, or some that it left out."""
        return self._with(self.design, frame, self.sums, self.solution)

    def some(self, rows: Iterable[int]) -> Frame:
        return self.frame.take(indices_of(rows, self.frame))

    @cached_property
    def influence(self) -> Influence:
        """The exact diagnostics of the rows at hand, which had better be few."""
        return influence_of(self.solution, self.design, self.frame)

    def sample(self, including: Iterable[int] = (), size: int = 0) -> Trial:
        """The fit of as many rows as it takes to see any pattern that matters."""
        frame = sample_of(self.frame, size or sample_size(self.design), including)
        return self if frame.size == self.n else self.on(frame)

    def with_residuals(self, residuals: list[float]) -> Trial:
        other = copy(self)
        other.residuals = residuals
        return other

    def _solved(self, design: Design, frame: Frame, sums: Sums) -> Trial:
        key = design.formula, sums.weight_scale, *sums.scales, *map(tuple, sums.table)
        if key not in self._solutions:
            self._solutions[key] = solve_design(design, sums, self.source.record.rounding)
        return self._with(design, frame, sums, self._solutions[key])

    def _with(self, design: Design, frame: Frame, sums: Sums, solution: LeastSquares) -> Trial:
        other = Trial(self.source, design, frame, sums, solution)
        other._solutions = self._solutions
        return other


def _sum_of_logs(column: Column) -> float:
    return sum(map(log, column.integers)) - len(column) * log(column.denominator)


def _plain_powers(degree: int) -> list[list[Fraction]]:
    return [[*[Fraction(0)] * power, Fraction(1)] for power in range(degree + 1)]
