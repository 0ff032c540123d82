"""The working for a straight line: center, and take a ratio of two sums."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..document import Block, Highlight, sentence
from ..engine.exact import close_root
from .calculation import Calculation, Quantity
from .worksheet import RowTable, Step, Worksheet

_LARGEST_POWER = 700  # Of e. Floats end near e⁷⁰⁹.


def line_steps(sheet: Worksheet) -> Iterator[Step]:
    if not sheet.design.has_intercept:
        yield from _through_the_origin(sheet)
    elif sheet.is_from_summary:
        yield from _from_summary(sheet)
    else:
        yield from _by_centering(sheet)


def _by_centering(sheet: Worksheet) -> Iterator[Step]:
    weight = sheet.quantity("Σw" if sheet.is_weighted else "n", sheet.sums.product(0, 0))
    means = []
    for k in (1, sheet.y):
        total = sheet.quantity(f"Σ{sheet.w}{sheet.symbol(k)}", sheet.sums.product(0, k))
        means.append(Calculation(sheet.mean(k), total / weight))
    yield Step(
        "The weighted means" if sheet.is_weighted else "The means",
        "The best line passes through the point of the means, so that is the place to start.",
        means,
    )

    sxx, sxy, syy = sheet.line_sums()
    why = sentence(
        "Measured from the means, as $dx = x − x̄$ and $dy = y − ȳ$, the line has no intercept."
    )
    sums: list[Calculation | Block] = [Calculation(total) for total in (sxx, sxy, syy)]
    if sheet.result.has_rows:
        sums = [_centered_table(sheet)]
    if _is_in_own_units(sheet):
        sums += sheet.picture("centered")
    yield Step("Center the data", why, sums)

    why = sentence(
        "This slope makes the squared misses of $dy = {a}·dx$ as small as they can be.",
        a=sheet.letters.slope,
    )
    yield Step("The slope", why, [Calculation(sheet.coefficient(1), sxy / sxx)])
    yield from _intercept(sheet)
    if not sheet.fit.is_constant:
        yield correlation_step(sheet)


def _is_in_own_units(sheet: Worksheet) -> bool:
    """Figures are drawn in the data's own units, in which a line in log(x) is not straight."""
    result = sheet.result
    return bool(result.line and result.line.name in result.predictors and not result.curve)


def _centered_table(sheet: Worksheet) -> Block:
    table, (sxx, sxy, syy) = RowTable(sheet), sheet.line_sums()
    x, y = table.x(), table.y
    dx, dy = x - sheet.sums.mean(1), y - sheet.sums.mean(sheet.y)
    zero = None if sheet.is_weighted else Fraction(0)
    table.add_data("x", x, 1)
    table.add_data("y", y, sheet.y)
    table.add("dx", dx, zero)
    table.add("dy", dy, zero)
    table.add_weighted("dx²", dx**2, sxx.value)
    table.add_weighted("dx·dy", dx * dy, sxy.value)
    table.add_weighted("dy²", dy**2, syy.value)
    return table.grid()


def _intercept(sheet: Worksheet) -> Iterator[Step]:
    why = sentence("Going along the line from the point of the means gives its height at $x = 0$.")
    height = sheet.mean(sheet.y) - sheet.coefficient(1) * sheet.mean(1)
    intercept = Calculation(sheet.coefficient(0), height)
    if sheet.result.undoes_log:
        yield Step("The intercept", why, [intercept])
        yield curve_step(sheet)
    else:
        yield Step("The intercept", why, [intercept, Highlight(sheet.result.equation)])


def _from_summary(sheet: Worksheet) -> Iterator[Step]:
    sx, sy, r = spreads(sheet)
    given: list[Quantity] = [sheet.n, sheet.mean(1), sheet.mean(sheet.y), sx, sy, r]
    yield Step(
        "What is given",
        "The means, the standard deviations and the correlation hold all that a line needs.",
        [Calculation(sheet.given(each.symbol, each.value)) for each in given],
    )
    yield Step(
        "The slope",
        sentence(
            "One standard deviation more of $x$ goes with $r$ standard deviations more of $y$. "
            "This is the same as $cov(x, y) / var(x)$, since $cov(x, y) = r·sx·sy$."
        ),
        [Calculation(sheet.coefficient(1), r * sy / sx)],
    )
    yield from _intercept(sheet)


def _through_the_origin(sheet: Worksheet) -> Iterator[Step]:
    sxx, sxy, _ = sheet.line_sums()
    sums: list[Calculation | Block] = [Calculation(sxx), Calculation(sxy)]
    if sheet.result.has_rows:
        table = RowTable(sheet)
        x, y = table.x(), table.y
        table.add_data("x", x, 1)
        table.add_data("y", y, sheet.y)
        table.add_weighted("x²", x**2, sxx.value)
        table.add_weighted("x·y", x * y, sxy.value)
        sums = [table.grid()]
    why = "The line must pass through the origin, so the values are used uncentered."
    yield Step("Form the sums", why, sums)

    why = sentence(
        "This slope makes the squared misses of $ŷ = {a}·x$ as small as they can be.",
        a=sheet.letters.slope,
    )
    slope = Calculation(sheet.coefficient(1), sxy / sxx)
    yield Step("The slope", why, [slope, Highlight(sheet.result.equation)])


# The working for r, and the two other ways to write a line's slope that it leads to.


def spreads(sheet: Worksheet) -> list[Quantity]:
    """The standard deviations sx and sy, and the correlation r."""
    inference = sheet.result.inference
    return [
        sheet.quantity("sx", close_root(inference.sample_covariance(1, 1))),
        sheet.quantity("sy", close_root(inference.sample_covariance(sheet.y, sheet.y))),
        sheet.quantity("r", inference.correlation(1)),
    ]


def correlation_step(sheet: Worksheet) -> Step:
    sxx, sxy, syy = sheet.line_sums()
    sx, sy, r = spreads(sheet)
    why = sentence("The correlation $r$ runs from $-1$ to $1$, and has no units.")
    correlation = Calculation(r, sxy / (sxx * syy).root())
    # With weights n − 1 is no divisor, and the column of a poly() has a spread of its own.
    if sheet.is_weighted or sheet.design.has_poly:
        return Step("The correlation", why, [correlation])

    inference, slope = sheet.result.inference, sheet.slope
    covariance = sheet.quantity("cov(x, y)", inference.sample_covariance(1, sheet.y))
    variance = sheet.quantity("var(x)", inference.sample_covariance(1, 1))
    freedom = sheet.n - sheet.quantity("1", 1)
    return Step(
        "The correlation",
        why,
        [
            correlation,
            "The same sums give the covariance, the variance and the standard deviations:",
            Calculation(covariance, sxy / freedom),
            Calculation(variance, sxx / freedom),
            Calculation(sx, variance.root()),
            Calculation(sy, (syy / freedom).root()),
            "So the slope can be written in two more ways:",
            Calculation(slope, covariance / variance),
            Calculation(slope, r * sy / sx),
        ],
    )


# The way back from a straight line in log(y) to a curve in the units of y.


def curve_step(sheet: Worksheet) -> Step:
    role = "the power" if sheet.result.curve == "power" else "the rate in the exponent"
    why = sentence(
        "Undoing the logarithm makes the intercept ${b}$ a factor $exp({b})$, and the slope ${a}$ "
        "{role}. The other steps stay on the scale of the logarithm.",
        role=role,
        a=sheet.letters.slope,
        b=sheet.letters.intercept,
    )
    factor = undone(sheet, sheet.coefficient(0))
    return Step("Back to the curve", why, [*factor, Highlight(sheet.result.equation)])


def undone(sheet: Worksheet, logarithm: Quantity) -> list[Calculation]:
    """The number whose logarithm this is, if a float can hold it."""
    if abs(logarithm.value) > _LARGEST_POWER:
        return []
    (value,) = sheet.result.in_own_units([float(logarithm.value)])
    return [Calculation(sheet.quantity(f"exp({logarithm.symbol})", value), logarithm.exp())]
