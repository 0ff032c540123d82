"""The working after the fit: how well it does, and how sure it is."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..display.numbers import p_value, significant
from ..models.cautions import why_undefined
from .calculation import Line, Quantity
from .line import line_sums
from .steps import Item, Step
from .worksheet import Worksheet, shortened, shown, with_gap


def quality_steps(sheet: Worksheet) -> Iterator[Step]:
    exact, model, w = sheet.exact, sheet.model, sheet.w
    sse = sheet.quantity("SSE", exact.residual_sum_of_squares)
    ssr = sheet.quantity("SSR", exact.model_sum_of_squares)
    sst = Quantity("SST", exact.total_sum_of_squares)
    yield Step(
        "The residuals",
        "What the fit misses in each row is e = y − ŷ, and SSE adds up the squares.",
        [*_residual_table(sheet), Line(sse, Quantity(f"Σ{w}e²", sse.value))],
    )
    y, fitted = ("(y − ȳ)", "(ŷ − ȳ)") if sheet.design.has_intercept else ("y", "ŷ")
    yield Step(
        "Split the variation",
        f"The variation of y around {'its mean' if sheet.design.has_intercept else '0'} is what "
        "the fit explains, SSR, plus what it misses.",
        [
            Line(sst, Quantity(f"Σ{w}{y}²", sst.value)),
            Line(ssr, Quantity(f"Σ{w}{fitted}²", ssr.value)),
            Line(sst, ssr + sse),
        ],
    )
    if not exact.is_constant:
        r_squared = sheet.quantity("R²", ssr.value / sst.value)
        yield Step(
            "R²",
            "R² is the share of the variation that is explained.",
            [Line(r_squared, ssr / sst)],
        )
    if exact.is_perfect:
        yield Step("How sure is the fit?", why_undefined(exact), [])
        return

    sigma = Quantity("σ", model.sigma)
    freedom = Quantity("n", Fraction(model.n)) - Quantity("p", Fraction(len(exact.kept)))
    yield Step(
        "The scatter",
        "σ is the typical miss, allowing for the p coefficients that were chosen to make it small.",
        [Line(sigma, (sse / freedom).root())],
    )
    yield (
        _slope_inference(sheet, sigma)
        if sheet.is_line and not exact.bases
        else _inference_table(sheet)
    )


def _residual_table(sheet: Worksheet) -> list[Item]:
    sample = sheet.sample
    if sample is None:
        return []
    fitted, rows = sheet.model.evaluation.fitted(sample.rows), range(len(sample.frame))
    errors, squares = sample.y - fitted, f"{sheet.w}e²"
    columns = {
        "y": sample.given(sample.y, sheet.y_digits),
        "ŷ": [shown(fitted[i], sheet.y_digits) for i in rows],
        "e": [shown(errors[i]) for i in rows],
        squares: [shown(sample.weights[i] * errors[i] ** 2) for i in rows],
    }
    return [sample.table(columns, {squares: sheet.exact.residual_sum_of_squares})]


def _slope_inference(sheet: Worksheet, sigma: Quantity) -> Step:
    model = sheet.model
    name = sheet.design.names[1]
    slope, t = sheet.coefficient(1), Quantity("t", model.t_values[name])
    sxx = line_sums(sheet)[0]
    error = Quantity("SE", model.standard_errors[name])
    factor = Quantity("t₉₅", model.critical_t())
    low, high = (slope.value + sign * factor.value * error.value for sign in (-1, 1))
    return Step(
        "How sure is the slope?",
        "The slope is uncertain by the scatter, divided by how widely x is spread.",
        [
            Line(error, sigma / sxx.root()),
            Line(t, slope / error),
            f"With {model.df_residual} degrees of freedom, the chance of so large a t from a true "
            f"slope of 0 is p {p_value(model.p_values[name])}, and 95% of Student's t lies within "
            f"t₉₅ = {significant(factor.value)}. The 95% interval of the slope is:",
            Line(Quantity("lower", float(low)), slope - factor * error),
            Line(Quantity("upper", float(high)), slope + factor * error),
        ],
    )


def _inference_table(sheet: Worksheet) -> Step:
    model, kept = sheet.model, sheet.exact.kept
    intervals = model.confidence_intervals()
    rows = []
    for k in (kept[i] for i in shortened(len(kept))):
        name = sheet.design.names[k]
        v, error = significant(sheet.exact.inverse_diagonal(k)), model.standard_errors[name]
        estimate, t = significant(model.coefficients[name]), significant(model.t_values[name], 4)
        rows.append([name, estimate, v, significant(error), t, *map(significant, intervals[name])])
    heading = ["", "estimate", "v", "SE", "t", "lower", "upper"]
    return Step(
        "How sure are the coefficients?",
        "The elimination also inverts the table of sums, and the diagonal v of the inverse says "
        "how much of the scatter reaches each coefficient.",
        [
            "SE = σ·√v and t = estimate / SE. The 95% interval is the estimate ± t₉₅·SE, where "
            f"t₉₅ = {significant(model.critical_t())} for {model.df_residual} degrees of freedom.",
            [heading, *with_gap(rows, len(kept))],
        ],
    )
