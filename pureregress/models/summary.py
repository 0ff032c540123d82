"""A model's results for a reader."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..document import Block, Document, Grid, Highlight, Lines, Title, reworded
from ..document.wording import counted, listed, p_value, share, significant
from ..engine.exact import close_root
from ..formulas.frame import GIVEN_WEIGHTS
from .result import Result
from .uncertainty import GIVEN_ERRORS, in_words


def summary(result: Result, level: float = 0.95, more: Sequence[Block] = ()) -> Document:
    """`more` goes after the statistics, and before the remarks."""
    blocks: list[Block] = [
        *_answer(result, level),
        Lines([*_statistics(result), *_correlation(result)]),
        *more,
    ]
    if remarks := [*notes(result), *(f"Warning: {each.message}" for each in result.notices)]:
        blocks.append(Lines(remarks))
    return Document(reworded(blocks, result.unquoted), result.record.files)


def brief_summary(result: Result, level: float = 0.95, more: Sequence[Block] = ()) -> Document:
    """What must fit on one screen beside the plot. It has no warnings."""
    inference = result.inference
    closeness = f"σ {significant(inference.sigma)}"
    if result.knows_errors:
        closeness = _chi_squared(result)
    lines = [f"R² {share(inference.r_squared)}, {closeness}{_scale(result)}", *_rates(result)]
    lines += _from_the_scatter(result)
    if result.rates:  # The table has a slope in other units than the equation.
        lines += time_origins(result)
    return Document(reworded([*_answer(result, level), Lines(lines), *more], result.unquoted))


def _answer(result: Result, level: float) -> list[Block]:
    title = Title(f"{result.design.formula}, fitted to {rows_used(result)}")
    return [title, Highlight(result.equation), _coefficients(result, level)]


def rows_used(result: Result) -> str:
    """38 of 40 rows, where area > 20, with weights 1/area"""
    record, n = result.record, result.sums.n
    parts = [counted(n, "row") if n == record.seen else f"{n} of {record.seen} rows"]
    if record.where:
        parts.append(f"where {record.where}")
    if y_error := result.uncertainty.y_error:
        parts.append("with known errors" + ("" if GIVEN_ERRORS in y_error else f" {y_error}"))
    elif record.weights:
        is_list = GIVEN_WEIGHTS in record.weights
        parts.append("with weights" if is_list else f"with weights {record.weights}")
    return ", ".join(parts)


def _coefficients(result: Result, level: float) -> Grid:
    inference = result.inference
    intervals = inference.confidence_intervals(level)
    error_heading = "robust SE" if result.is_robust else "std. error"
    letter = "z" if result.knows_errors else "t"
    rows = [["", "estimate", error_heading, letter, "p", f"{100 * float(level):.10g}% from", "to"]]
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
    if result.design.terms or not result.knows_errors:
        adjusted = share(inference.adjusted_r_squared)
        yield f"R² {share(inference.r_squared)}, adjusted {adjusted}{_scale(result)}"
    if result.knows_errors:
        yield _chi_squared(result)
    else:
        freedom = f"{counted(inference.df, 'degree')} of freedom"
        yield f"Residual standard error σ {significant(inference.sigma)} on {freedom}"
        if test.df:
            yield in_words(test)
    yield f"AIC {significant(inference.aic)}, BIC {significant(inference.bic)}"


def _scale(result: Result) -> str:
    return f", on the scale of {result.design.response.text}" if result.curve else ""


def _chi_squared(result: Result) -> str:
    known = result.known_errors
    size = f"χ² {significant(known.chi_squared)} on {counted(known.df, 'degree')} of freedom"
    if not known.df:
        return f"{size}, so it tests nothing"
    return f"{size} ({significant(known.variance, 3)} each), p {p_value(known.chi_squared_p_value)}"


def _correlation(result: Result) -> Iterator[str]:
    """For a line: r, and the standard deviations."""
    inference, design = result.inference, result.design
    if not result.line or not design.has_intercept or math.isnan(r := inference.correlation(1)):
        return
    if result.record.weights or design.has_poly:
        yield f"Correlation r {share(r)}" + (", weighted" if result.record.weights else "")
        return
    sx, sy = (significant(close_root(inference.sample_covariance(k, k))) for k in (1, 2))
    yield f"Correlation r {share(r)}; standard deviations sx {sx} and sy {sy}"


def notes(result: Result) -> Iterator[str]:
    """The conventions that this model's numbers depend on."""
    design, record = result.design, result.record
    if result.is_robust:
        kind = result.uncertainty.robust
        yield f"The errors, t, F, p and intervals are robust ({kind}): they allow unequal spread."
        yield from _why_no_robust_test(result)
    elif result.knows_errors:
        yield from _known_errors(result)
    yield from _from_the_scatter(result)
    if result.undoes_log:
        yield (
            f"The curve is fitted as the straight line {design.formula}, which the table and the "
            f"statistics are of. Predictions are typical values of {result.response}, not means."
        )
    if design.has_poly:
        yield "The table has R's orthogonal poly() coefficients; the equation has plain powers."
    for text, (center, divisor) in design.scalings.items():
        division = "" if divisor == 1 else f" and divides by {significant(divisor, 9)}"
        yield f"{text} subtracts {significant(center, 9)}{division}."
    if not design.has_intercept:
        yield "Without an intercept, R² and F measure variation around 0, as in R."
    if record.dates:
        yield from time_origins(result)
        yield from _rates(result)
    if record.weightless_count:
        yield f"Not counted, for a weight of 0: {counted(record.weightless_count, 'row')}."
    if result.scale_note:
        yield result.scale_note


def _from_the_scatter(result: Result) -> Iterator[str]:
    if result.record.weights and not (result.is_robust or result.knows_errors):
        yield "The standard errors come from the scatter. For known error bars, use --y-error."


def _why_no_robust_test(result: Result) -> Iterator[str]:
    from ..engine.hypotheses import MAX_STATEMENTS

    inference, test = result.inference, result.inference.overall_test
    p_values = [*inference.p_values.values(), test.p_value if test.df else 1]
    if test.df > MAX_STATEMENTS:
        yield f"The robust F is not worked out for more than {MAX_STATEMENTS} coefficients."
    elif not result.solution.is_perfect and any(map(math.isnan, p_values)):
        yield "A robust test is undefined where all the rows that it rests on are fitted exactly."


def _known_errors(result: Result) -> Iterator[str]:
    response = result.design.response
    yield "The standard errors come from the known errors, and not from the scatter."
    if result.undoes_log:
        yield f"An error s in {result.response} is taken as one of s/{result.response} in its log."
    elif response.kind != "name":
        yield f"The known errors are taken as those of {response.text} itself."


def _rates(result: Result) -> Iterator[str]:
    for name, rate in result.rates.items():
        slope = f"{significant(rate['slope'])} per {rate['per']}"
        yield f"The slope of {result.design.response.text} over {name} is {slope}."


def time_origins(result: Result) -> Iterator[str]:
    dates = [name for name in result.record.dates if result.time_style(name).has_days]
    times = [name for name in result.record.dates if name not in dates]
    for kind, names, start in [("Dates", dates, "1970-01-01"), ("Times", times, "00:00")]:
        if names:
            yield f"{kind} ({listed(names)}) are counted in days since {start}."
