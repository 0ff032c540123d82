"""How sure a fit is. Each statistic is its definition, in exact numbers, rounded once."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, cached_property
from math import log, nan, pi
from numbers import Real

from ..arithmetic.distributions import f_p_value, f_tail, t_quantile
from ..arithmetic.exact import log_of_ratio, root_of_ratio, sqrt, to_float, with_sign
from ..display.printout import Statistics
from ..errors import RegressionError
from .solution import Solution


class Inference:
    """The part of a model that follows from the sums alone. An undefined statistic is nan."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self._columns = {solution.design.names[k]: k for k in solution.kept}
        self.coefficients = {name: solution.estimate(k) for name, k in self._columns.items()}
        self.n = solution.sums.n
        self.df_residual = solution.df_residual

    @property
    def r_squared(self) -> float:
        """The share of y's variation that is explained: around 0 if there is no intercept."""
        exact = self.solution
        if exact.is_constant:
            return nan
        return to_float(exact.model_sum_of_squares / exact.total_sum_of_squares)

    @property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares per degree of freedom, so a useless term lowers it."""
        exact = self.solution
        if exact.is_constant or not self.df_residual:
            return nan
        variance_of_y = exact.total_sum_of_squares / (exact.df_model + self.df_residual)
        return to_float(1 - self._variance / variance_of_y) if exact.df_model else 0.0

    @cached_property
    def _variance(self) -> Fraction:
        return self.solution.residual_sum_of_squares / self.df_residual

    @property
    def sigma(self) -> float:
        """The residual standard deviation, σ = √(SSE / df)."""
        return sqrt(self._variance) if self.df_residual else nan

    @cached_property
    def standard_errors(self) -> dict[str, float]:
        """σ·√((XᵀX)⁻¹ₖₖ) for each coefficient."""
        variance = self.solution.variance
        return {
            name: root_of_ratio(*variance(k)) if self.df_residual else nan
            for name, k in self._columns.items()
        }

    @cached_property
    def t_values(self) -> dict[str, float]:
        """Each coefficient over its standard error."""
        exact = self.solution
        return {
            name: nan
            if exact.is_perfect
            else with_sign(root_of_ratio(*exact.t_squared(k)), exact.swept[k][-1])
            for name, k in self._columns.items()
        }

    @cached_property
    def p_values(self) -> dict[str, float]:
        """The chance of so large a t, of either sign, if the true coefficient were 0."""
        exact = self.solution
        return {
            name: nan if exact.is_perfect else f_tail(*exact.t_squared(k), 1, self.df_residual)
            for name, k in self._columns.items()
        }

    def f_test(self, sum_of_squares: Fraction, df: int) -> tuple[float, float]:
        """F and its p-value, for a sum of squares against this model's σ²."""
        if self.solution.is_perfect or not df:
            return nan, nan
        f = sum_of_squares / df / self._variance
        return to_float(f), f_p_value(f, df, self.df_residual)

    @cached_property
    def _overall_test(self) -> tuple[float, float]:
        return self.f_test(self.solution.model_sum_of_squares, self.solution.df_model)

    @property
    def f_statistic(self) -> float:
        """F for all the predictors together."""
        return self._overall_test[0]

    @property
    def f_p_value(self) -> float:
        return self._overall_test[1]

    @cached_property
    def log_likelihood(self) -> float:
        """For normal errors of variance SSE / n. A perfect fit has no finite one."""
        if self.solution.is_perfect:
            return nan
        variance = self.solution.residual_sum_of_squares / self.n
        log_variance = log_of_ratio(*variance.as_integer_ratio())
        return (self.solution.sums.log_weights - self.n * (log(2 * pi) + 1 + log_variance)) / 2

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in R, σ counts as a parameter."""
        return 2 * (len(self.coefficients) + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Schwarz's criterion, which charges log n for each parameter and not 2."""
        return log(self.n) * (len(self.coefficients) + 1) - 2 * self.log_likelihood

    @cached_property
    def vif(self) -> dict[str, float]:
        """For each coefficient, how many times the other columns inflate its variance."""
        return {
            name: to_float(self.solution.inflation(k)) for name, k in self._columns.items() if k
        }

    def critical_t(self, level: float = 0.95) -> float:
        """How many standard errors an interval reaches to either side."""
        if not (isinstance(level, Real) and 0 < 1 - float(level) < 1):
            raise RegressionError(f"The level must be between 0 and 1, like 0.95, not {level!r}.")
        outside = float(1 - Fraction(str(level)))  # 0.05, where floats give 0.050000000000000044
        return t_quantile(outside, self.df_residual) if self.df_residual else nan

    def confidence_intervals(self, level: float = 0.95) -> dict[str, tuple[float, float]]:
        """b ± t·SE for each coefficient."""
        t, errors = self.critical_t(level), self.standard_errors
        return {
            name: (b - t * errors[name], b + t * errors[name])
            for name, b in self.coefficients.items()
        }

    def anova(self) -> Statistics:
        """What each term explains beyond those before it: R's sequential analysis of variance."""
        exact, table = self.solution, Statistics()
        unexplained = cache(exact.unexplained_before)
        for term, columns in exact.design.terms.items():
            if df := len(set(columns).intersection(exact.kept)):
                explained = exact.beyond_noise(
                    unexplained(columns.start) - unexplained(columns.stop)
                )
                f, p = self.f_test(explained, df)
                table[term] = {**_squares(explained, df), "f_statistic": f, "p_value": p}
        name = "(Residuals)" if "Residuals" in table else "Residuals"
        table[name] = _squares(exact.residual_sum_of_squares, self.df_residual)
        return table


def _squares(sum_of_squares: Fraction, df: int) -> dict[str, float]:
    mean_square = to_float(sum_of_squares / df) if df else nan
    return {"df": df, "sum_of_squares": to_float(sum_of_squares), "mean_square": mean_square}
