"""A fit under examination: its residuals as floats, and the same fit with one thing changed."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import copysign, inf, isnan, sqrt
from operator import mul
from statistics import NormalDist
from typing import NamedTuple

from ..core import Column
from ..engine.conversion import from_binary
from ..engine.diagnostics import (
    Influence,
    cooks_distance,
    leverage,
    studentized_residuals,
)
from ..engine.exact import close_root, floats, over, to_float, without
from ..errors import MAX_MODEL_COLUMNS, RegressionError
from ..formulas.frame import Frame
from ..models.refitting import refit
from ..models.result import Result

SAMPLE_ROWS = 3000  # Any pattern that is large enough to matter is beyond doubt in so many.
_RUN = 100  # Neighbours stay together in a sample, so that their autocorrelation shows.
_MOST_CHEAP_COLUMNS = 40
_FEWEST_SUSPECTS = 30
_FOR_FINDINGS = 8000  # Rows times columns squared. See `suspects`.


def inner(a: Iterable[float], b: Iterable[float]) -> float:
    """Σ aᵢbᵢ"""
    return float(sum(map(mul, a, b)))


class RowMeasures(NamedTuple):
    row: int  # Its position in the data.
    t: float  # Its studentized residual, which is infinite if the other rows fit perfectly.
    leverage: float
    cooks_distance: float


class Trial:
    """`whole` is the fit that the user made, and `source` its result.

    Rows go by their positions in its data, which stay the same when some are dropped.
    """

    def __init__(self, result: Result, whole: Trial | None = None) -> None:
        self.result, self.whole = result, whole or self
        self.source: Result = self.whole.result
        self.design, self.frame, self.solution = result.design, result.frame, result.solution
        self.n, self.df = result.sums.n, result.solution.df_residual
        # One more fit of a wide model is felt, so only the most promising ones are made.
        self.is_wide = len(self.solution.kept) > _MOST_CHEAP_COLUMNS
        self._tried: dict[tuple[str | None, frozenset[int]], Trial | None] = {}
        self._ends_found: dict[Column, list[int]] = {}

    # What the steps look at

    @cached_property
    def sigma(self) -> Fraction:
        return close_root(self.solution.sse / self.df, 64)

    @cached_property
    def residuals(self) -> list[float]:
        """√w·e / σ. If the model is right, they are patternless and about 1 in size."""
        if self.solution.is_perfect:
            return [0.0] * self.n
        blocks = map(self.result.influence, self.frame.blocks("Checking"))
        errors = chain.from_iterable(over(rows.e, self.sigma) for rows in blocks)
        return list(map(mul, errors, self.root_weights) if self.frame.weights else errors)

    @cached_property
    def root_weights(self) -> list[float]:
        return list(map(sqrt, floats(self.frame.weights))) if self.frame.weights else [1.0] * self.n

    @cached_property
    def numbers(self) -> dict[str, Column]:
        """The value of each numeric predictor, such as x or log(x), in each row."""
        expressions = self.design.expressions
        return dict(zip(expressions, self.frame.evaluate(expressions.values())))

    @cached_property
    def labels(self) -> dict[str, Sequence[str]]:
        """The level of each factor in each row."""
        return {text: self.frame.levels_of(each.node) for text, each in self.design.factors.items()}

    @cached_property
    def slopes(self) -> dict[str, int]:
        """The column of each term that has one coefficient, and its variables to itself."""
        design = self.design
        uses = Counter(name for term in design.terms.values() for name in set(term.names))
        return {
            text: term.columns[0]
            for text, term in design.terms.items()
            if len(term.columns) == 1
            and term.columns[0] in self.solution.kept
            and not design.plain[term.columns[0]].levels
            and all(uses[name] == 1 for name in term.names)
        }

    def t_value(self, k: int) -> float:
        """That of a coefficient, with the usual errors. In a perfect fit it is merely huge."""
        b, variance = self.solution.b[k], self.solution.sse / self.df * self.solution.inverse(k, k)
        size = sqrt(to_float(b**2 / variance)) if variance else 1e6 * bool(b)
        return size if b > 0 else -size

    # What each row does to the fit

    def measures_of(self, rows: Frame) -> list[RowMeasures]:
        """A row of leverage 1 has none, as the fit follows it wherever it goes."""
        measures: list[RowMeasures] = []
        for block in rows.blocks("Checking"):
            part = self.influence(block)
            # Where the other rows fit perfectly, the studentized residual is undefined.
            pairs = zip(studentized_residuals(part), part.standardized)
            ts = [copysign(inf, r) if isnan(t) else t for t, r in pairs]
            measures += map(RowMeasures, block.rows, ts, leverage(part), cooks_distance(part))
        return [each for each in measures if not isnan(each.cooks_distance)]

    def as_reported(self, row: RowMeasures) -> RowMeasures:
        """Known errors take the place of σ in what is shown, as they do in the model's table."""
        if not self.result.knows_errors:
            return row
        part = self.result.influence(self.some([row.row]))
        return row._replace(t=part.standardized[0], cooks_distance=cooks_distance(part)[0])

    def influence(self, rows: Frame) -> Influence:
        """A few rows are in few of many levels, and so need only a corner of (XᵀX)⁻¹."""
        part, fit = self.result.influence(rows), self.solution
        part.knows_errors = False  # Rows are judged against each other, as in every refit.
        if self.is_wide and self.design.factors and rows.size < len(fit.kept):
            x, h = {k: part.x.column(k) for k in fit.kept}, []
            for i in range(rows.size):
                used = [(k, column[i]) for k, column in x.items() if column.integers[i]]
                factor = sum(a * b * fit.inverse(j, k) for j, a in used for k, b in used)
                h.append(float(factor * (rows.weights[i] if rows.weights else 1)))
            part.h = from_binary(h)
        return part

    @cached_property
    def measures(self) -> list[RowMeasures]:
        """Those of the suspects, by rising Cook's distance."""
        measures = self.measures_of(self.suspects(0 if self.is_wide else _FOR_FINDINGS))
        return sorted(measures, key=lambda each: each.cooks_distance)

    @property
    def worst_row(self) -> list[int]:
        """The one with the largest Cook's distance, if any has one."""
        return [each.row for each in self.measures[-1:]]

    @cached_property
    def rows_of_leverage_one(self) -> list[int]:
        """The fit passes through such a row whatever its y, so only residuals of 0 are tried."""
        hit = [i for i, e in enumerate(self.residuals) if -1e-9 < e < 1e-9][:MAX_MODEL_COLUMNS]
        rows = self.frame.take(hit)
        each = leverage(self.influence(rows)) if hit else []
        return [row for row, h in zip(rows.rows, each) if h == 1]

    def most_suspects(self, effort: int) -> int:
        """How many rows get a leverage, whose cost grows with the square of the columns."""
        width = len({column.powers for column in self.design.plain}) + len(self.design.factors)
        return max(_FEWEST_SUSPECTS, effort // width**2)

    def suspects(self, effort: int) -> Frame:
        """All the rows, or of too many those with the largest residuals and the ends of each x."""
        most = self.most_suspects(effort)
        if self.n <= most:
            return self.frame
        e = self.residuals
        least = NormalDist().inv_cdf(1 - most / self.n / 2)  # About so many lie beyond this.
        places = self.large_residuals if least > 2 else range(self.n)
        large = sorted((i for i in places if abs(e[i]) > least), key=lambda i: -abs(e[i]))
        large = large[:most] or [e.index(max(e, key=abs))]
        return self.frame.take(sorted({*large, *self._ends}))

    @cached_property
    def large_residuals(self) -> list[int]:
        """Where they are over 2σ."""
        return [i for i, e in enumerate(self.residuals) if e > 2 or e < -2]

    def ends_of(self, x: Column) -> list[int]:
        """Where a column has its smallest and its largest value."""
        if x not in self._ends_found:
            self._ends_found[x] = [x.integers.index(end(x.integers)) for end in (min, max)]
        return self._ends_found[x]

    @property
    def _ends(self) -> list[int]:
        """Those of each predictor."""
        numbers = self.frame.numbers
        return [i for name in self.design.numeric_names for i in self.ends_of(numbers[name])]

    def some(self, rows: Iterable[int]) -> Frame:
        """The rows at these positions in the data."""
        return self.frame.take(self.indices_of(rows))

    def indices_of(self, rows: Iterable[int]) -> list[int]:
        """Where the rows at these positions in the data stand in this fit."""
        return [bisect_left(self.frame.rows, row) for row in rows]

    # The same again, but for one thing

    def tried(self, formula: str | None = None, dropping: Collection[int] = ()) -> Trial | None:
        """With another formula or fewer rows. None if that cannot be fitted with a row to spare."""
        key = formula, frozenset(dropping)
        if key not in self._tried:
            keep = without(self.indices_of(dropping), self.n) if dropping else None
            self._tried[key] = self._refitted(formula, keep)
        return self._tried[key]

    def with_each(self, formulas: Iterable[str]) -> Iterator[Trial]:
        """The fit of each formula that has one."""
        return filter(None, map(self.tried, formulas))

    def sample(self, including: Iterable[int] = ()) -> Trial:
        """The fit of runs of rows from all through a long table, and of these rows."""
        if not self._runs:
            return self
        return self._refitted(None, sorted(self._runs.union(self.indices_of(including)))) or self

    def sample_without(self, rows: Collection[int]) -> Trial | None:
        """The same, but sure to lack these rows."""
        if not self._runs:
            return self.tried(dropping=rows)
        return self._refitted(None, sorted(self._runs.difference(self.indices_of(rows))))

    @cached_property
    def _runs(self) -> set[int]:
        """Where the rows of a sample stand. A short table needs none."""
        runs = max(SAMPLE_ROWS, 10 * len(self.design.names)) // _RUN
        if self.n <= runs * _RUN:
            return set()
        starts = [run * (self.n - _RUN) // (runs - 1) for run in range(runs)]
        chosen = {*self._ends, *(start + step for start in starts for step in range(_RUN))}
        for labels in self.labels.values():  # Even a rare level must keep its coefficient.
            chosen.update(map(labels.index, set(labels).difference(labels[i] for i in chosen)))
        return chosen

    def _refitted(self, formula: str | None, keep: Sequence[int] | None) -> Trial | None:
        try:
            result = refit(self.result, formula, keep=keep)
        except RegressionError:
            return None
        return Trial(result, self.whole) if result.solution.df_residual else None
