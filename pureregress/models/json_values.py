"""A model's results as strict JSON values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..document.wording import jsonable
from ..engine.elimination import exact_cost
from ..engine.exact import to_float
from ..errors import BeyondFloats
from .anova import anova
from .result import Result

# Three values can take far longer than the fit. Past these sizes they are left until asked for.
_MOST_FOR_LEAVE_ONE_OUT = 200_000  # Rows times columns squared.
_MOST_FOR_COVARIANCE = 50  # Columns.
_MOST_FOR_EXACT = 2 * 10**11  # See `exact_cost`.


def to_dict(result: Result, level: float = 0.95) -> dict[str, Any]:
    design, solution, inference = result.design, result.solution, result.inference
    line, size = result.line, len(solution.kept)
    has_few_rows = result.has_rows and inference.n * size**2 <= _MOST_FOR_LEAVE_ONE_OUT
    is_quick = exact_cost(solution.sums.table) <= _MOST_FOR_EXACT
    values = {
        "formula": design.formula,
        "equation": result.equation,
        "coefficients": result.coefficients,
        "standard_errors": inference.standard_errors,
        "t_values": inference.t_values,
        "p_values": inference.p_values,
        "confidence_intervals": inference.confidence_intervals(level),
        "intercept": result.intercept,
        "slope": to_float(line.slope) if line else None,
        "correlation": inference.correlation(1) if line else None,
        "r_squared": inference.r_squared,
        "adjusted_r_squared": inference.adjusted_r_squared,
        "sigma": inference.sigma,
        "sst": _or_none(lambda: to_float(solution.sst)),
        "ssr": _or_none(lambda: to_float(solution.ssr)),
        "sse": _or_none(lambda: to_float(solution.sse)),
        "f_statistic": inference.overall_test.f_statistic,
        "f_p_value": inference.overall_test.p_value,
        "anova": None if result.is_robust else _or_none(lambda: anova(result, "sequential")),
        "log_likelihood": inference.log_likelihood,
        "aic": inference.aic,
        "bic": inference.bic,
        "leave_one_out_rmse": _or_none(lambda: result.leave_one_out_rmse, has_few_rows),
        "vif": _or_none(lambda: inference.vif),
        "covariance": _or_none(inference.covariances, size <= _MOST_FOR_COVARIANCE),
        "exact_coefficients": result.exact_coefficients if is_quick else None,
        "rates": result.rates,
        "n": inference.n,
        "df_residual": inference.df,
        "response": result.response,
        "predictors": result.predictors,
        "levels": result.levels,
        "ranges": result.ranges,
        "where": result.record.where,
        "y_error": result.uncertainty.y_error,
        "robust": result.is_robust,
        "robust_kind": result.uncertainty.robust,
        "curve": result.curve,
        "dropped_rows": list(result.record.dropped_rows),
        "aliased": result.aliased,
        "warnings": [notice.message for notice in result.notices],
    }
    if result.knows_errors:
        values["chi_squared"] = _or_none(lambda: result.known_errors.chi_squared)
        values["chi_squared_p_value"] = result.known_errors.chi_squared_p_value
    return {key: jsonable(value) for key, value in values.items()}


def _or_none(value: Callable[[], Any], is_affordable: bool = True) -> Any:
    """None too where a float cannot hold it, as with the squares of data near 1e200."""
    try:
        return value() if is_affordable else None
    except BeyondFloats:
        return None
