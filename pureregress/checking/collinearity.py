"""Does one predictor all but follow from the others? Its own powers and products do not count."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from math import exp, sqrt

from ..document.wording import listed, rounded
from ..engine.exact import close_root
from ..engine.least_squares import LeastSquares
from ..formulas.syntax import names_in
from .doubt import Doubt, Remedy, percent, roughly
from .rewriting import terms_with, without_terms
from .trial import Trial

_DIGITS = 80  # Of which the inflation, even one of 10²⁸, loses under 60.
_MOST_NAMED = 4


def collinearity(fit: Trial) -> Iterator[Doubt]:
    columns = _one_column_each(fit)
    if not columns or len(columns) + len(fit.design.factors) < 2:
        return
    plain, places = _plain_fit(fit, columns)
    inflations = {text: plain.inflation(k) for text, k in places.items()}
    limit = _limit(plain)
    tied = [text for text, inflation in inflations.items() if inflation > limit]
    if not tied:
        return
    worst = max(reversed(tied), key=inflations.__getitem__)
    others = listed(_partners(fit, plain, places, worst), _MOST_NAMED)
    dropped = _to_drop(plain, {text: places[text] for text in tied}, limit)
    terms = {t for text in dropped for t in terms_with(fit.design, fit.design.expressions[text])}
    vif = float(inflations[worst])
    yield Doubt(
        "collinearity",
        f"{worst} all but follows from {others} (VIF {roughly(vif)}).",
        f"{worst} all but follows from {others}: the other predictors account for "
        f"{percent(1 - 1 / vif)} of its variation, a VIF of {roughly(vif)}. Predictions are not "
        f"harmed, but the data can hardly tell these predictors apart: its standard error is "
        f"{roughly(sqrt(vif))} times what it would otherwise be, and their separate coefficients "
        f"and p-values say little. Leave out {listed(dropped, _MOST_NAMED)}, unless you need to "
        f"hold {'it' if len(dropped) == 1 else 'them'} fixed.",
        Remedy(without_terms(fit.design, terms)),
    )


def _limit(fit: LeastSquares) -> float:
    """The usual 10, or more where few rows and many columns could make a 5 look like that."""
    df = fit.df_residual
    return max(10, 5 * exp(4 / sqrt(df)) * (fit.sums.n - 1) / df)


def _one_column_each(fit: Trial) -> dict[str, int]:
    """The first power of each numeric predictor that shares no column with an earlier one."""
    design, columns = fit.design, {}
    seen = {name for factor in design.factors.values() for name in names_in(factor.node)}
    by_simplicity = sorted(design.expressions.items(), key=lambda each: len(names_in(each[1])))
    for text, node in by_simplicity:
        k = fit.column_of(text)
        if k and k in fit.solution.kept and seen.isdisjoint(names_in(node)):
            columns[text] = k
            seen.update(names_in(node))
    return columns


def _plain_fit(fit: Trial, columns: dict[str, int]) -> tuple[LeastSquares, dict[str, int]]:
    """The fit on only those columns and the levels, with an intercept; and where each now is."""
    design, solution = fit.design, fit.solution
    levels = [k for k in solution.kept if len(design.plain[k].levels) == 1]
    chosen = sorted([0, *columns.values(), *(k for k in levels if not design.plain[k].powers)])
    if chosen == solution.kept and not design.has_poly:
        return solution, columns
    sums = fit.sums.take([*chosen, len(design.plain)])
    plain = LeastSquares(sums)
    places = {text: chosen.index(k) for text, k in columns.items()}
    return plain, {text: k for text, k in places.items() if k in plain.kept}


def _partners(fit: Trial, plain: LeastSquares, places: dict[str, int], text: str) -> list[str]:
    """The predictors that have a large part in this one, the largest first."""
    k, names = places[text], {j: other for other, j in places.items()}

    def part(j: int) -> Fraction:
        return (plain.inverse(j, k) / plain.inverse(k, k)) ** 2 * plain.variation(j)

    parts = {j: part(j) for j in plain.kept if j not in (0, k)}
    least = max(parts.values()) / 20
    large = sorted((j for j in parts if parts[j] >= least), key=parts.__getitem__, reverse=True)
    factors = listed([factor.node.text for factor in fit.design.factors.values()], _MOST_NAMED)
    return list(dict.fromkeys(names.get(j, factors) for j in large))


def _to_drop(plain: LeastSquares, tied: dict[str, int], limit: float) -> list[str]:
    """Of those over the limit the one with the smallest t, and so on until none is over it.

    Leaving a column out takes its part away from every other entry of (XᵀX)⁻¹, and of b.
    """
    scales = {text: close_root(plain.variation(k)) for text, k in tied.items()}
    dropped = []
    with localcontext() as context:
        context.prec = _DIGITS
        b = {text: rounded(plain.b[k] * scales[text], _DIGITS) for text, k in tied.items()}
        inverse = {
            first: {
                second: rounded(plain.inverse(i, j) * scales[first] * scales[second], _DIGITS)
                for second, j in tied.items()
            }
            for first, i in tied.items()
        }
        while over := [text for text, row in inverse.items() if row[text] > Decimal(limit)]:
            weakest = min(reversed(over), key=lambda text: b[text] ** 2 / inverse[text][text])
            gone = inverse.pop(weakest)
            for text, row in inverse.items():
                share = row.pop(weakest) / gone[weakest]
                b[text] -= share * b[weakest]
                row.update({other: entry - share * gone[other] for other, entry in row.items()})
            dropped.append(weakest)
    return dropped
