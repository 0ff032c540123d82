"""What a reader must know before using a fit, in plain words; and the fits that are refused."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from ..characters import folded, quoted
from ..document.wording import counted, listed, option
from ..engine.exact import PARTS, beyond_floats
from ..engine.least_squares import LeastSquares
from ..engine.rank import LAST_DIGITS, varies_in_last_digits
from ..engine.sums import Sums
from ..errors import Notice, RegressionError
from ..formulas.design import Design
from ..formulas.frame import Frame
from ..formulas.rounding import rounding_of
from ..tables.dataset import name_rows
from .aliasing import MOST_OF_A_KIND, nearly_collinear, terms_left_out
from .intake import RowRecord


def check_coefficients(design: Design, solution: LeastSquares) -> None:
    """Refuse a fit in which no predictor has a coefficient, or no float can hold one."""
    if design.terms and not solution.df_model:
        raise _no_slope(design, solution)
    for k in solution.kept:
        b = solution.b[k]
        try:
            is_lost = bool(b) and float(b) == 0 and _matters(solution, k)
        except OverflowError:
            is_lost = True
        if is_lost:
            what = f"The coefficient of {quoted(design.names[k])}"
            raise beyond_floats(what, *b.as_integer_ratio())


def _matters(solution: LeastSquares, k: int) -> bool:
    """Whether a column moves the fitted values by an amount that floats can show."""
    product, y = solution.sums.product, solution.y
    least = max(product(0, 0) * Fraction(sys.float_info.min) ** 2, product(y, y) / PARTS**2)
    return solution.b[k] ** 2 * product(k, k) > least


def _no_slope(design: Design, solution: LeastSquares) -> RegressionError:
    names, n = listed(list(design.terms)), solution.sums.n
    verb = "is" if len(design.terms) == 1 else "are"
    if n == 1 and design.has_intercept:
        return RegressionError(
            f"One row is too few to give a slope: {names} {verb} constant. Give at least two rows."
        )
    rounding = " up to rounding" if any(tie.sse for tie in solution.left_out.values()) else ""
    return RegressionError(
        f"{names} {verb} constant{rounding} over the {counted(n, 'row')} used, so there is no "
        "slope. Give rows with different values, or choose another predictor."
    )


def cautions(
    design: Design, sums: Sums, solution: LeastSquares, record: RowRecord, frame: Frame | None
) -> list[Notice]:
    notices = [*record.notices, *_last_digits(design, sums, solution, record, frame)]
    if record.dropped_count:
        notices += _rows_left_out(record)
    if design.factors:
        notices += _levels_alike(design)
    if solution.left_out:
        notices += terms_left_out(design, sums, solution, frame)
    if len(design.expressions) + len(design.factors) > 1:
        notices += nearly_collinear(design, solution)
    return notices


def why_undefined(design: Design, solution: LeastSquares) -> str:
    """Why a perfect fit leaves some statistics without a value."""
    if solution.is_constant:
        rounding = " up to rounding" if solution.sst else ""
        y = design.response.text
        return f"{y} is constant{rounding}, so R², t, F, p, AIC and BIC are undefined."
    if not solution.df_residual:
        return (
            "There are as many coefficients as rows, so the fit is perfect whatever the data, "
            "and σ, the standard errors, t, F, p, AIC and BIC are undefined."
        )
    rounding = " up to rounding" if solution.sse else ""
    return f"The fit is perfect{rounding}, so t, F, p, AIC and BIC are undefined."


def _last_digits(
    design: Design, sums: Sums, solution: LeastSquares, record: RowRecord, frame: Frame | None
) -> Iterator[Notice]:
    for k in solution.kept if design.has_intercept else ():
        powers, levels = design.plain[k]
        if len(powers) == 1 and powers[0][1] == 1 and not levels:
            node = design.expressions[powers[0][0]]
            rounding = rounding_of(node, record.rounding)
            share = sums.varying_share(k)
            if node.text in design.scalings:  # It hides the size of the values, which matters here.
                center, divisor = design.scalings[node.text]
                share *= float(divisor**2 / (center**2 + divisor**2))
            x = frame.numbers.get(node.value) if frame and node.kind == "name" else None
            if varies_in_last_digits(share, rounding, x):
                yield Notice("last digits", LAST_DIGITS.format(name=node.text))


def _rows_left_out(record: RowRecord) -> Iterator[Notice]:
    count, lines = record.dropped_count, record.dropped_lines
    where = name_rows(lines or record.dropped_numbers or record.dropped_rows, bool(lines), count)
    yield Notice(
        "missing",
        f"{counted(count, 'row')} {'was' if count == 1 else 'were'} left out for a missing value "
        f"in {listed(record.gappy_columns, conjunction='or')}: {where}.",
    )
    for column, word in record.doubts:
        yield Notice(
            "missing",
            f"{quoted(word)} in column {quoted(column)} was taken as missing. "
            f"If it is a real level, pass {option('--keep', word)}.",
        )


def _levels_alike(design: Design) -> Iterator[Notice]:
    """North and north are two levels, as in R, and so are 01 and 1; but seldom on purpose."""
    for text, factor in design.factors.items():
        spellings: dict[object, list[str]] = {}
        for level in factor.levels:
            spellings.setdefault(_gist(level), []).append(quoted(level))
        for alike in [group for group in spellings.values() if len(group) > 1][:MOST_OF_A_KIND]:
            yield Notice(
                "levels alike",
                f"{listed(alike)} are separate levels of {text}. "
                "If they are one, spell them the same.",
            )


def _gist(level: str) -> object:
    plain = folded(level).rstrip(".")
    with suppress(ArithmeticError):
        if (number := Decimal(plain.replace(",", "."))).is_finite():
            return number
    return plain
