"""The working for a straight line: center, and take a ratio of two sums."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from .calculation import Line, Quantity
from .steps import Item, Step
from .worksheet import Worksheet, shown


def line_sums(sheet: Worksheet) -> tuple[Quantity, Quantity]:
    """Sxx and Sxy: around the means, or around 0 for a line through the origin."""
    if sheet.design.has_intercept:
        product, xx, xy = sheet.centered_product, "dx²", "dx·dy"
    else:
        product, xx, xy = sheet.exact.cross_product, "x²", "x·y"
    return Quantity(f"Σ{sheet.w}{xx}", product(1, 1)), Quantity(
        f"Σ{sheet.w}{xy}", product(1, sheet.y)
    )


def line_steps(sheet: Worksheet) -> Iterator[Step]:
    sxx, sxy = line_sums(sheet)
    slope, intercept = sheet.coefficient(1), sheet.coefficient(0)
    if not sheet.design.has_intercept:
        why = "The line must pass through the origin, so the values are used uncentered."
        yield Step("Form the sums", why, _table(sheet, Fraction(0), Fraction(0)))
        why = "This slope makes the sum of the squared misses of ŷ = a·x as small as it can be."
        yield Step("The slope", why, [Line(slope, sxy / sxx), sheet.model.equation])
        return

    x_mean, y_mean = sheet.mean(1), sheet.mean(sheet.y)
    x_sum, y_sum = (
        Quantity(f"Σ{sheet.w}{sheet.symbol(k)}", sheet.exact.cross_product(0, k))
        for k in (1, sheet.y)
    )
    yield Step(
        "The weighted means" if sheet.is_weighted else "The means",
        "The best line passes through the point of the means, so that is the place to start.",
        [Line(x_mean, x_sum / sheet.weight), Line(y_mean, y_sum / sheet.weight)],
    )
    yield Step(
        "Center the data",
        "Measured from the means, as dx = x − x̄ and dy = y − ȳ, the line has no intercept.",
        _table(sheet, x_mean.value, y_mean.value),
    )
    yield Step(
        "The slope",
        "This slope makes the sum of the squared misses of dy = a·dx as small as it can be.",
        [Line(slope, sxy / sxx)],
    )
    yield Step(
        "The intercept",
        "Moving the line back to the point of the means gives its height at x = 0.",
        [Line(intercept, y_mean - slope * x_mean), sheet.model.equation],
    )


def _table(sheet: Worksheet, x_center: Fraction, y_center: Fraction) -> list[Item]:
    sxx, sxy = line_sums(sheet)
    sample = sheet.sample
    if sample is None:
        return [Line(sxx), Line(sxy)]
    x, rows = sheet.products(sample.rows, 1), range(len(sample.frame))
    dx, dy = [x[i] - x_center for i in rows], [sample.y[i] - y_center for i in rows]
    columns = {
        "x": sample.given(x, sheet.mean(1).digits),
        "y": sample.given(sample.y, sheet.mean(sheet.y).digits),
    }
    if sheet.design.has_intercept:
        columns |= {"dx": list(map(shown, dx)), "dy": list(map(shown, dy))}
    squares, products = sxx.symbol[1:], sxy.symbol[1:]
    columns[squares] = [shown(sample.weights[i] * dx[i] ** 2) for i in rows]
    columns[products] = [shown(sample.weights[i] * dx[i] * dy[i]) for i in rows]
    totals = {squares: sxx.value, products: sxy.value}
    if not sheet.is_weighted:
        totals |= {"x": sheet.exact.cross_product(0, 1), "y": sheet.exact.cross_product(0, sheet.y)}
        totals |= {"dx": Fraction(0), "dy": Fraction(0)}
    return [sample.table(columns, totals)]
