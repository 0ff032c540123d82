"""Several models side by side, and what the numbers say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..display.numbers import counted, p_value, share, significant
from ..display.printout import Block, Printout, lay_out
from ..models.comparison import Comparison


def comparison_summary(comparison: Comparison) -> Printout:
    models = comparison.models
    table = [["", "df", "R²", "adjusted R²", "AIC", "LOO RMSE"]] + [
        [
            f"{number}: {row['formula']}",
            str(row["df_residual"]),
            share(row["r_squared"]),
            share(row["adjusted_r_squared"]),
            significant(row["aic"]),
            significant(row["leave_one_out_rmse"]),
        ]
        for number, row in enumerate(comparison.rows, 1)
    ]
    heading = (
        f"{len(models)} models of {models[0].response}, fitted to {counted(models[0].n, 'row')}"
    )
    blocks: list[Block] = [heading, "", table, "", *map(_test, comparison.tests)]
    if not comparison.tests:
        blocks.append("There is no F test: no model is nested in a larger one.")
    return lay_out([*blocks, *_verdicts(comparison)])


def _test(test: dict[str, Any]) -> str:
    smaller, larger, p = test["smaller"] + 1, test["larger"] + 1, test["p_value"]
    if p != p:
        return f"Model {larger} against {smaller}: F is undefined, as a fit is perfect."
    verdict = "is" if p < 0.05 else "is not"
    return (
        f"Model {larger} against {smaller}: F {significant(test['f_statistic'])} on {test['df']} "
        f"and {test['df_residual']} degrees of freedom, p {p_value(p)}. "
        f"At the 5% level, model {larger} {verdict} significantly better."
    )


def _verdicts(comparison: Comparison) -> Iterator[str]:
    for key, measure, cause in [
        ("aic", "AIC", "a fit is perfect"),
        ("leave_one_out_rmse", "leave-one-out error (LOO RMSE)", "a row has leverage 1"),
    ]:
        values = [row[key] for row in comparison.rows]
        if any(value != value for value in values):
            yield f"The {measure} is undefined where {cause}."
        elif values.count(min(values)) == 1:
            yield f"Model {values.index(min(values)) + 1} has the lowest {measure}."
    if len({model.solution.design.has_intercept for model in comparison.models}) > 1:
        yield "R² without an intercept is measured around 0, and cannot be set against the others."
