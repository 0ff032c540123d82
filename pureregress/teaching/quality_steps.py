"""The working for how well a fit does, up to R², and for how sure it is, from σ on."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, isfinite, nan

from ..document import Block, Grid, Math, sentence
from ..document.wording import UNDEFINED, counted, p_value
from ..engine.exact import close_root, log10_of
from ..errors import BeyondFloats
from ..models.cautions import why_undefined
from ..models.uncertainty import scatter_against_errors
from .calculation import FLOAT_DIGITS, Calculation, Quantity
from .line_steps import spreads
from .worksheet import USUAL_DIGITS, RowTable, Step, Worksheet, with_gap

_TOO_LARGE = "too large"


def quality_steps(sheet: Worksheet) -> Iterator[Step]:
    if sheet.is_from_summary:
        yield _variation_from_summary(sheet)
    else:
        yield _residuals(sheet)
        yield _variation(sheet)
    if not sheet.fit.is_constant:
        r_squared = sheet.quantity("R²", sheet.result.inference.explained_share)
        sst, ssr, _ = sheet.sums_of_squares()
        why = sentence("$R²$ is the share of the variation that is explained.")
        if sheet.is_line and sheet.design.has_intercept:
            why = sentence("$R²$ is the share that is explained. For a line, it is also $r²$.")
        yield Step("R²", why, [Calculation(r_squared, ssr / sst)])


def _residuals(sheet: Worksheet) -> Step:
    why = sentence("What the fit misses in each row is $e = y − ŷ$, and $SSE$ adds up the squares.")
    *_, sse = sheet.sums_of_squares()
    items: list[Calculation | Block] = [Calculation(sse, f"Σ{sheet.w}e²")]
    if sheet.result.has_rows:
        items.insert(0, _residual_table(sheet))
    return Step("The residuals", why, [*items, *sheet.picture("misses")])


def _residual_table(sheet: Worksheet) -> Block:
    table = RowTable(sheet)
    rows = sheet.result.influence(table.rows)
    y_total = e_total = None
    if sheet.design.has_intercept and not sheet.is_weighted:  # Then the misses add up to 0.
        y_total, e_total = sheet.sums.product(0, sheet.y), Fraction(0)
    table.add_given("y", rows.y, y_total, sheet.y_guard)
    table.add("ŷ", rows.fitted, y_total, sheet.y_guard)
    table.add("e", rows.e, e_total)
    table.add_weighted("e²", rows.e**2, sheet.fit.sse)
    return table.grid()


def _variation(sheet: Worksheet) -> Step:
    sst, ssr, sse = sheet.sums_of_squares()
    if sheet.design.has_intercept:
        center, y, fitted = "its mean", "(y − ȳ)", "(ŷ − ȳ)"
    else:
        center, y, fitted = "0", "y", "ŷ"
    why = sentence(
        "The variation of $y$ around {center} is what the fit explains, $SSR$, plus what it "
        "misses.",
        center=center,
    )
    sums = [Calculation(sst, f"Σ{sheet.w}{y}²"), Calculation(ssr, f"Σ{sheet.w}{fitted}²")]
    return Step("Split the variation", why, [*sums, Calculation(sst, ssr + sse)])


def _variation_from_summary(sheet: Worksheet) -> Step:
    sst, ssr, sse = sheet.sums_of_squares()
    sx, sy, r = spreads(sheet)
    sxx, _, _ = sheet.line_sums()
    freedom = sheet.n - sheet.quantity("1", 1)
    return Step(
        "Split the variation",
        sentence(
            "The variation of $y$ around its mean, $SST$, is what the line explains, $SSR$, plus "
            "what it misses, $SSE$."
        ),
        [
            Calculation(sst, freedom * sy.squared()),
            Calculation(ssr, r.squared() * sst),
            Calculation(sse, sst - ssr),
            sentence("The variation of $x$, with $dx = x − x̄$, is found in the same way:"),
            Calculation(sxx, freedom * sx.squared()),
        ],
    )


# The working for how sure a fit is: σ, the standard errors, t and the intervals.


def certainty_steps(sheet: Worksheet) -> Iterator[Step]:
    if sheet.result.knows_errors:
        yield _chi_squared_step(sheet)
        is_plain_line = sheet.is_line and not sheet.design.has_poly
        yield (
            _slope_step(sheet, sheet.quantity("1", 1))
            if is_plain_line
            else _coefficients_step(sheet)
        )
        return
    if sheet.fit.is_perfect:
        yield Step("How sure is the fit?", why_undefined(sheet.design, sheet.fit))
        return
    # The root is taken here, since near the ends of their range floats cannot hold it.
    sigma = sheet.quantity("σ", close_root(sheet.result.inference.variance))
    *_, sse = sheet.sums_of_squares()
    freedom = sheet.n - sheet.quantity("p", len(sheet.fit.kept))
    why = sentence(
        "The typical miss is $σ$. It allows for the $p$ coefficients that were chosen to make the "
        "misses small."
    )
    yield Step("The scatter", why, [Calculation(sigma, (sse / freedom).root())])
    if sheet.is_line and not sheet.design.has_poly:
        yield _slope_step(sheet, sigma)
    else:
        yield _coefficients_step(sheet)


def _chi_squared_step(sheet: Worksheet) -> Step:
    known = sheet.result.known_errors
    why = sentence(
        "Each miss is measured in its own error $s$. If the errors are right, $χ²$ is about as "
        "large as its degrees of freedom: the rows, less the coefficients."
    )
    verdict = "There is no degree of freedom here, so it tests nothing."
    if known.df:
        verdict = (
            f"With {counted(known.df, 'degree')} of freedom, the p-value is "
            f"{p_value(known.chi_squared_p_value)}: the chance of a larger one."
        )
    chi_squared = Calculation(sheet.quantity("χ²", sheet.fit.sse), "Σ(e / s)²")
    items: list[Calculation | Block] = [chi_squared, verdict, *scatter_against_errors(known)]
    return Step("Do the errors account for the scatter?", why, items)


def _robust_errors(sheet: Worksheet) -> tuple[str, str]:
    """How each row's miss is enlarged: in words, and as a formula around {}."""
    if sheet.result.uncertainty.robust == "HC1":
        words = "$e$, with all the squares enlarged by $n / (n − p)$"
        return words, "Σ({}·e)²·n / (n − p)"
    return "$e / (1 − h)$, where the leverage $h$ is its pull on the fit", "Σ({}·e / (1 − h))²"


def _letter(sheet: Worksheet) -> str:
    """With known errors, t has the normal distribution and is called z."""
    return "z" if sheet.result.knows_errors else "t"


def _distribution(sheet: Worksheet) -> str:
    if sheet.result.knows_errors:
        return "the normal distribution"
    return f"{counted(sheet.result.inference.df, 'degree')} of freedom"


def _standard_error(sheet: Worksheet, k: int) -> Quantity:
    return sheet.quantity("SE", close_root(sheet.result.inference.covariance(k, k)))


def _intervals(sheet: Worksheet) -> dict[str, tuple[float, float]]:
    try:
        return sheet.result.inference.confidence_intervals()
    except BeyondFloats:
        return dict.fromkeys(sheet.result.coefficients, (nan, nan))


def _slope_step(sheet: Worksheet, sigma: Quantity) -> Step:
    error, (sxx, _, _) = _standard_error(sheet, 1), sheet.line_sums()
    if sheet.result.is_robust:
        words, formula = _robust_errors(sheet)
        why = sentence(
            "The standard error is robust ({kind}). In place of one $σ$ for all rows, each has its "
            f"own miss, {words}.",
            kind=sheet.result.uncertainty.robust,
        )
        x = sheet.w + ("dx" if sheet.design.has_intercept else "x")
        first = Calculation(error, f"√({formula.format(x)}) / {sxx.symbol}")
    elif sheet.result.knows_errors:
        why = sentence("The errors are in the weights, so the scatter plays no part.")
        first = Calculation(error, sigma / sxx.root())
    else:
        why = sentence(
            "The slope is uncertain by the scatter, divided by how widely $x$ is spread."
        )
        first = Calculation(error, sigma / sxx.root())
    return Step("How sure is the slope?", why, [first, *_slope_test(sheet, error)])


def _slope_test(sheet: Worksheet, error: Quantity) -> Iterator[Calculation | Block]:
    inference, name, slope = sheet.result.inference, sheet.design.names[1], sheet.slope
    if not error.value:  # As a robust one can be.
        yield sentence("With a standard error of 0, $t$ is undefined.")
        return
    factor = sheet.quantity(f"{_letter(sheet)}₉₅", inference.critical_t())
    yield Calculation(sheet.quantity(_letter(sheet), inference.t_values[name]), slope / error)
    yield sentence(
        "With {df}, the p-value is {p}: the chance of a ${t}$ so far from 0 if the true slope were "
        "0. Of all such ${t}$, 95% lie within ${t}₉₅ ≈ {factor}$ of 0, which gives the 95% "
        "interval of the slope:",
        df=_distribution(sheet),
        t=_letter(sheet),
        p=p_value(inference.p_values[name]),
        factor=factor.shown(),
    )
    low, high = _intervals(sheet)[name]
    if isfinite(low) and isfinite(high):
        guard = _guard_for_interval(slope, error)
        yield Calculation(sheet.quantity("lower", low, guard), slope - factor * error)
        yield Calculation(sheet.quantity("upper", high, guard), slope + factor * error)
    else:
        yield sentence(
            "${b} ± {t}·SE$, which passes the range of a float.", b=slope.symbol, t=factor.symbol
        )


def _guard_for_interval(estimate: Quantity, error: Quantity) -> int:
    """More digits, if the two ends would otherwise look the same."""
    if not error.value:
        return 0
    shared = ceil(log10_of(estimate.value / error.value))
    return min(max(0, shared + 2 - USUAL_DIGITS), FLOAT_DIGITS - USUAL_DIGITS)


def _coefficients_step(sheet: Worksheet) -> Step:
    inference = sheet.result.inference
    if sheet.result.is_robust:
        why = sentence(
            "The standard errors $SE$ are robust ({kind}). In place of one $σ$ for all rows, each "
            f"has its own miss, {_robust_errors(sheet)[0]}.",
            kind=sheet.result.uncertainty.robust,
        )
    elif sheet.result.knows_errors:
        why = sentence(
            "The elimination also inverts the table of sums. The errors are in the weights, so the "
            "diagonal $v$ of the inverse gives each standard error as $SE = √v$."
        )
    else:
        why = sentence(
            "The elimination also inverts the table of sums. The diagonal $v$ of the inverse says "
            "how much of the scatter reaches each coefficient: its standard error is $SE = σ·√v$."
        )
    test = sentence(
        "Then ${t} = estimate / SE$, and the 95% interval is $estimate ± {t}₉₅·SE$, where "
        "${t}₉₅ ≈ {factor}$ for {df}.",
        factor=sheet.shown(inference.critical_t()),
        df=_distribution(sheet),
        t=_letter(sheet),
    )
    return Step("How sure are the coefficients?", why, [test, _coefficients_table(sheet)])


def _coefficients_table(sheet: Worksheet) -> Grid:
    fit, intervals = sheet.fit, _intervals(sheet)
    rows = []
    for k in sheet.chosen(fit.kept):
        name, error = sheet.design.names[k], _standard_error(sheet, k)
        estimate, t = sheet.quantity("", fit.b[k]), sheet.result.inference.t_values[name]
        guard = _guard_for_interval(estimate, error)
        cells: dict[str, str] = {"": name, "estimate": sheet.shown(fit.b[k], guard)}
        if not sheet.result.is_robust:
            cells[Math("v")] = sheet.shown(fit.inverse(k, k))
        cells[Math("SE")] = error.shown()
        cells[Math(_letter(sheet))] = sheet.shown(t) if isfinite(t) else UNDEFINED
        for heading, end in zip(["lower", "upper"], intervals[name]):
            cells[heading] = sheet.shown(end, guard) if isfinite(end) else _TOO_LARGE
        rows.append(cells)
    body = [list(cells.values()) for cells in rows]
    return Grid([list(rows[0]), *with_gap(body, len(fit.kept))])
