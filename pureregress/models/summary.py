"""A model's results for a reader."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..document import Block, Document, Grid, Highlight, Lines, Title, sentence
from ..document.wording import counted, listed, p_value, share, significant
from ..engine.exact import close_root
from ..formulas.frame import GIVEN_WEIGHTS
from .result import Result
from .trends import rates


def summary(result: Result, level: float = 0.95, more: Sequence[Block] = ()) -> Document:
    """`more` goes after the statistics, and before the remarks."""
    blocks: list[Block] = [
        Title(f"{result.design.formula}, fitted to {rows_used(result)}"),
        Highlight(result.equation),
        _coefficients(result, level),
        Lines([*_statistics(result), *_correlation(result)]),
        *more,
    ]
    if remarks := [*notes(result), *(f"Warning: {each.message}" for each in result.notices)]:
        blocks.append(Lines(remarks))
    return Document(blocks, result.record.files)


def rows_used(result: Result) -> str:
    """38 of 40 rows, where area > 20, with weights 1/area"""
    record, n = result.record, result.sums.n
    parts = [counted(n, "row") if n == record.seen else f"{n} of {record.seen} rows"]
    if record.where:
        parts.append(f"where {record.where}")
    if record.weights:
        is_list = GIVEN_WEIGHTS in record.weights
        parts.append("with weights" if is_list else f"with weights {record.weights}")
    return ", ".join(parts)


def _coefficients(result: Result, level: float) -> Grid:
    inference = result.inference
    intervals = inference.confidence_intervals(level)
    error_heading = "robust SE" if result.is_robust else "std. error"
    rows = [["", "estimate", error_heading, "t", "p", f"{100 * float(level):.10g}% from", "to"]]
    for name, b in result.coefficients.items():
        error, t = significant(inference.standard_errors[name]), inference.t_values[name]
        test = significant(t, 4), p_value(inference.p_values[name])
        rows.append([name, significant(b), error, *test, *_bounds(*intervals[name])])
    return Grid(rows)


def _bounds(low: float, high: float) -> list[str]:
    """To four digits, or as many as it takes to show two of the width."""
    width, size = high - low, max(abs(low), abs(high))
    digits = math.ceil(math.log10(size / width)) + 2 if 0 < width < math.inf else 6
    return [significant(bound, min(max(digits, 4), 16)) for bound in (low, high)]


def _statistics(result: Result) -> Iterator[str]:
    inference, test = result.inference, result.inference.overall_test
    scale = f", on the scale of {result.design.response.text}" if result.curve else ""
    yield f"R² {share(inference.r_squared)}, adjusted {share(inference.adjusted_r_squared)}{scale}"
    freedom = f"{counted(inference.df, 'degree')} of freedom"
    yield f"Residual standard error σ {significant(inference.sigma)} on {freedom}"
    if test.df:
        yield (
            f"F {significant(test.f_statistic)} on {test.df} and {test.df_residual} degrees of "
            f"freedom, p {p_value(test.p_value)}"
        )
    yield f"AIC {significant(inference.aic)}, BIC {significant(inference.bic)}"


def _correlation(result: Result) -> Iterator[str]:
    """For a line: r, and the two other ways to write its slope."""
    inference, design = result.inference, result.design
    if not result.line or not design.has_intercept or math.isnan(r := inference.correlation(1)):
        return
    if result.record.weights or design.has_poly:
        yield f"Correlation r {share(r)}" + (", weighted" if result.record.weights else "")
        return
    var_x, cov, var_y = (inference.sample_covariance(*pair) for pair in [(1, 1), (1, 2), (2, 2)])
    sx, sy = (significant(close_root(variance)) for variance in (var_x, var_y))
    yield f"Correlation r {share(r)}; standard deviations sx {sx} and sy {sy}"
    yield sentence(
        "Slope $= r·sy / sx = cov(x, y) / var(x) = {cov} / {var}$",
        cov=significant(cov),
        var=significant(var_x),
    )


def notes(result: Result) -> Iterator[str]:
    """The conventions that this model's numbers depend on."""
    design, record = result.design, result.record
    if result.is_robust:
        yield "Standard errors, t, F, p and intervals are robust (HC3): they allow unequal spread."
        yield from _why_no_robust_test(result)
    if result.undoes_log:
        yield (
            f"The curve is fitted as the straight line {design.formula}, which the table and the "
            f"statistics are of. Predictions are in the units of {result.response}."
        )
    if design.has_poly:
        yield "The table has R's orthogonal poly() coefficients; the equation has plain powers."
    for text, (center, divisor) in design.scalings.items():
        division = "" if divisor == 1 else f" and divides by {significant(divisor, 9)}"
        yield f"{text} subtracts {significant(center, 9)}{division}."
    if not design.has_intercept:
        yield "Without an intercept, R² and F measure variation around 0, as in R."
    if record.dates:
        yield f"Dates ({listed(record.dates)}) are counted in days since 1970-01-01."
        for name, rate in rates(result).items():
            slope = f"{significant(rate['slope'])} per {rate['per']}"
            yield f"The slope of {design.response.text} over {name} is {slope}."
    if record.weightless_count:
        yield f"Not counted, for a weight of 0: {counted(record.weightless_count, 'row')}."
    if result.scale_note:
        yield result.scale_note


def _why_no_robust_test(result: Result) -> Iterator[str]:
    from ..engine.hypotheses import MAX_STATEMENTS

    inference, test = result.inference, result.inference.overall_test
    p_values = [*inference.p_values.values(), test.p_value if test.df else 1]
    if test.df > MAX_STATEMENTS:
        yield f"The robust F is not worked out for more than {MAX_STATEMENTS} coefficients."
    elif not result.solution.is_perfect and any(map(math.isnan, p_values)):
        yield "A robust test is undefined where all the rows that it rests on are fitted exactly."
