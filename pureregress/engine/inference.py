"""How sure a fit is. Each statistic is its definition, in exact numbers, rounded once.

An undefined statistic is nan.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import inf, log, nan, pi
from numbers import Real
from typing import NamedTuple

from ..core import Column, correlation_of
from ..errors import RegressionError
from .distributions import f_p_value, t_quantile
from .exact import floats, log_of_ratio, sqrt, take, to_float, with_sign
from .least_squares import LeastSquares


class FTest(NamedTuple):
    f_statistic: float
    df: int
    df_residual: float  # Infinite if the errors are known, which makes F a χ² over its df.
    p_value: float


class Inference:
    """What follows from a fit if its errors are independent, normal, and equally spread."""

    def __init__(
        self, fit: LeastSquares, names: Sequence[str], log_weights: Fraction | int = 0
    ) -> None:
        """`log_weights` is Σ log w, which the likelihood needs."""
        self.fit, self.log_weights = fit, log_weights
        self.columns = {names[k]: k for k in fit.kept}
        self.n, self.df = fit.sums.n, fit.df_residual
        self.test_df: float = self.df  # Of t and F.
        self.can_test = not fit.is_perfect  # Without scatter, there is nothing to test against.

    # The fit as a whole

    @property
    def explained_share(self) -> Fraction:
        """The share of y's variation that is explained: around 0 if there is no intercept."""
        return self.fit.ssr / self.fit.sst

    @property
    def r_squared(self) -> float:
        return nan if self.fit.is_constant else to_float(self.explained_share)

    @property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares per degree of freedom, so a useless term lowers it."""
        fit = self.fit
        if fit.is_constant or not self.df:
            return nan
        variance_of_y = fit.sst / (fit.df_model + self.df)
        return to_float(1 - self.variance / variance_of_y)

    def correlation(self, k: int) -> float:
        """r, for column k and y."""
        centered, y = self.fit.sums.centered_product, self.fit.y
        sxy, sxx, syy = centered(k, y), centered(k, k), centered(y, y)
        if self.fit.is_constant or not sxx * syy:
            return nan
        return correlation_of(sxy, sxx, syy)

    def sample_covariance(self, i: int, j: int) -> Fraction:
        """Σ(u − ū)(v − v̄) / (n − 1) for two columns. That of a column with itself is s²."""
        return self.fit.sums.centered_product(i, j) / (self.n - 1)

    @cached_property
    def variance(self) -> Fraction:
        """σ² = SSE / df"""
        return self.fit.sse / self.df

    @property
    def sigma(self) -> float:
        """The residual standard deviation."""
        return sqrt(self.variance) if self.df else nan

    @property
    def error_variance(self) -> Fraction:
        """The variance of a y of weight 1. It is estimated from the scatter."""
        return self.variance

    @property
    def error_deviation(self) -> float:
        return sqrt(self.error_variance) if self.test_df else nan

    @property
    def parameters(self) -> int:
        """How many numbers were estimated. As in R, σ counts as one."""
        return len(self.columns) + 1

    @property
    def log_likelihood(self) -> float:
        """For normal errors of variance SSE / n. A perfect fit has no finite one."""
        if self.fit.is_perfect:
            return nan
        log_variance = log_of_ratio(*(self.fit.sse / self.n).as_integer_ratio())
        return (self.log_weights - self.n * (log(2 * pi) + 1 + log_variance)) / 2

    @property
    def aic(self) -> float:
        """Akaike's criterion."""
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Schwarz's criterion, which charges log n for each parameter and not 2."""
        return log(self.n) * self.parameters - 2 * self.log_likelihood

    # Each coefficient

    def covariance(self, i: int, j: int) -> Fraction:
        """How two coefficients vary together from sample to sample: σ²·(XᵀX)⁻¹."""
        return self.error_variance * self.fit.inverse(i, j)

    def covariance_rows(self) -> list[Column]:
        """All of that matrix."""
        return [row * self.error_variance for row in self.fit.inverse_rows]

    def covariances(self) -> dict[str, dict[str, float]]:
        """The same as floats, by name."""
        if not self.test_df:
            return {name: self._each({}) for name in self.columns}
        rows, kept = self.covariance_rows(), self.fit.kept
        entries = {name: floats(take(rows[k], kept)) for name, k in self.columns.items()}
        return {name: dict(zip(self.columns, row)) for name, row in entries.items()}

    @cached_property
    def _variances(self) -> dict[str, Fraction]:
        return {name: self.covariance(k, k) for name, k in self.columns.items() if self.test_df}

    def _each(self, values: dict[str, float]) -> dict[str, float]:
        """A value for every coefficient: nan for those that have none."""
        return {name: values.get(name, nan) for name in self.columns}

    @cached_property
    def standard_errors(self) -> dict[str, float]:
        return self._each({name: sqrt(v) for name, v in self._variances.items()})

    @cached_property
    def _t_squared(self) -> dict[str, Fraction]:
        if not self.can_test:
            return {}
        return {name: self._b(name) ** 2 / v for name, v in self._variances.items() if v}

    def _b(self, name: str) -> Fraction:
        return self.fit.b[self.columns[name]]

    @cached_property
    def t_values(self) -> dict[str, float]:
        """t = b / SE"""
        squares = self._t_squared.items()
        return self._each({name: with_sign(sqrt(t2), of=self._b(name)) for name, t2 in squares})

    @cached_property
    def p_values(self) -> dict[str, float]:
        """The chance of so large a t, of either sign, if the true coefficient were 0."""
        return self._each(
            {name: f_p_value(t2, 1, self.test_df) for name, t2 in self._t_squared.items()}
        )

    def critical_t(self, level: float = 0.95) -> float:
        """How many standard errors an interval reaches to either side."""
        if not (isinstance(level, Real) and 0 < 1 - float(level) < 1):
            raise RegressionError(f"The level must be between 0 and 1, like 0.95, not {level!r}.")
        outside = float(1 - Fraction(str(level)))  # 0.05, where floats give 0.050000000000000044
        return t_quantile(outside, self.test_df) if self.test_df else nan

    def confidence_intervals(self, level: float = 0.95) -> dict[str, tuple[float, float]]:
        """b ± t·SE"""
        t, intervals = self.critical_t(level), {}
        for name, error in self.standard_errors.items():
            b = to_float(self._b(name))
            intervals[name] = b - t * error, b + t * error
        return intervals

    @cached_property
    def vif(self) -> dict[str, float]:
        return {name: to_float(self.fit.inflation(k)) for name, k in self.columns.items() if k}

    # Several coefficients at once

    def f_test(self, sum_of_squares: Fraction, df: int) -> FTest:
        """Is this sum of squares, per degree of freedom, more than σ² would give by chance?"""
        if not self.can_test or not df:
            return self.test_of(None, df)
        return self.test_of(sum_of_squares / df / self.error_variance, df)

    def test_of(self, f: Fraction | None, df: int) -> FTest:
        if f is None:
            return FTest(nan, df, self.test_df, nan)
        return FTest(to_float(f), df, self.test_df, f_p_value(f, df, self.test_df))

    @cached_property
    def overall_test(self) -> FTest:
        """Do the predictors together explain anything?"""
        return self.f_test(self.fit.ssr, self.fit.df_model)


class KnownErrors(Inference):
    """Each y came with its own error s, and has the weight 1/s². No σ has to be estimated.

    So the covariance is (XᵀWX)⁻¹ as it stands, and t is normal. The scatter is then free to answer
    another question: whether the errors can account for it.
    """

    def __init__(self, fit: LeastSquares, names: Sequence[str], log_weights: Fraction | int):
        super().__init__(fit, names, log_weights)
        self.test_df, self.can_test = inf, True

    @property
    def error_variance(self) -> Fraction:
        return Fraction(1)

    @property
    def parameters(self) -> int:
        return len(self.columns)

    @property
    def chi_squared(self) -> float:
        """χ² = Σ(e / s)², which is the weighted SSE."""
        return to_float(self.fit.sse)

    @property
    def chi_squared_p_value(self) -> float:
        """The chance of a larger χ², if the model and the errors are right."""
        return f_p_value(self.variance, self.df, inf) if self.df else nan

    @property
    def log_likelihood(self) -> float:
        return (self.log_weights - self.n * log(2 * pi) - self.chi_squared) / 2
