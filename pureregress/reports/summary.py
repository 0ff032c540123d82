"""A model's results for a reader, and for a program."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..display.numbers import counted, listed, p_value, share, significant
from ..display.printout import Block, Printout, lay_out
from ..formulas.frame import GIVEN_WEIGHTS
from ..models.model import Model

_KEYS = """
    formula equation coefficients standard_errors t_values p_values intercept r_squared
    adjusted_r_squared sigma f_statistic f_p_value aic bic n df_residual dropped_rows aliased vif
    warnings
"""


def summary(model: Model) -> Printout:
    columns = model.coefficients, model.standard_errors, model.t_values, model.p_values
    table = [["", "estimate", "std. error", "t", "p"]] + [
        [name, significant(b), significant(error), significant(t, 4), p_value(p)]
        for name, b, error, t, p in zip(model.coefficients, *(c.values() for c in columns))
    ]
    blocks: list[Block] = [f"{model.formula}, fitted to {_rows(model)}", "", f"  {model.equation}"]
    blocks += ["", table, "", *_statistics(model)]
    if remarks := [*_notes(model), *(f"Warning: {message}" for message in model.warnings)]:
        blocks += ["", *remarks]
    return lay_out(blocks)


def _rows(model: Model) -> str:
    seen, weights = model.account.rows_seen, model.account.weights
    rows = counted(seen, "row") if model.n == seen else f"{model.n} of {seen} rows"
    if weights is None:
        return rows
    return f"{rows}, with weights" + ("" if GIVEN_WEIGHTS in weights else f" {weights}")


def _statistics(model: Model) -> Iterator[str]:
    df = model.df_residual
    yield f"R² {share(model.r_squared)}, adjusted {share(model.adjusted_r_squared)}"
    freedom = f"{counted(df, 'degree')} of freedom"
    yield f"Residual standard error σ {significant(model.sigma)} on {freedom}"
    if model.solution.df_model:
        test = f"F {significant(model.f_statistic)} on {model.solution.df_model} and {df}"
        yield f"{test} degrees of freedom, p {p_value(model.f_p_value)}"
    yield f"AIC {significant(model.aic)}, BIC {significant(model.bic)}"


def _notes(model: Model) -> Iterator[str]:
    """The conventions that this model's numbers depend on."""
    plan, account = model.solution.design.plan, model.account
    if plan.polynomials:
        yield "The table has R's orthogonal poly() coefficients; the equation has plain powers."
    if not plan.formula.has_intercept:
        yield "Without an intercept, R² and F measure variation around 0, as in R."
    if account.dates:
        yield f"Dates ({listed(account.dates)}) are counted in days since 1970-01-01."
    if account.weightless_count:
        yield f"Not counted, for a weight of 0: {counted(account.weightless_count, 'row')}."
    if plan.formula.response.kind != "name":
        from ..models.prediction import scale_note

        yield scale_note(plan.formula.response)


def to_dict(model: Model) -> dict[str, Any]:
    results = {key: getattr(model, key) for key in _KEYS.split()}
    results["slope"] = model.slope if model.line() else None
    # Exact elimination of a wide model takes far longer than its fit, so it is left until asked.
    results["exact_coefficients"] = None if model.solution.noise else model.exact_coefficients
    return {key: jsonable(value) for key, value in results.items()}


def jsonable(value: Any) -> Any:
    """The value with None for nan, and "2/3" for a fraction."""
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(jsonable, value))
    if isinstance(value, Fraction):
        from decimal import Decimal  # Unlike str(), it prints an integer of any length.

        return "/".join(f"{Decimal(part):f}" for part in value.as_integer_ratio()).removesuffix(
            "/1"
        )
    return None if isinstance(value, float) and not abs(value) < float("inf") else value
