"""Aliasing and collinearity: columns that others determine, wholly or nearly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from ..core import Column
from ..document.wording import listed, significant
from ..engine.exact import extent
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..errors import Notice
from ..formulas.design import Design
from ..formulas.frame import Frame
from .equation import sum_of_terms

MOST_OF_A_KIND = 5
_NEARLY_COLLINEAR = 10**4  # Others leave less than one part in this of a column's variance.
_MOST_TERMS_SHOWN = 12


def alias_of(design: Design, solution: LeastSquares, k: int) -> list[Fraction]:
    """A left-out column minus its fit on the others, in plain columns: 0 in the data, or nearly."""
    gap = design.in_plain_powers([int(j == k) - b for j, b in enumerate(solution.left_out[k].b)])
    return [amount / design.amounts(k)[k] for amount in gap]


def looseness(design: Design, solution: LeastSquares, k: int) -> Fraction:
    """The sum of squares of that over the data."""
    return solution.looseness(k) / design.amounts(k)[k] ** 2


def aliased_with(solution: LeastSquares, k: int) -> list[int]:
    """The columns that a left-out one follows from. Rounding gives the others a trace of a part."""
    b = solution.left_out[k].b
    effects = {j: b[j] ** 2 * solution.sums.product(j, j) for j in solution.kept if b[j]}
    return _notable(effects, solution.looseness(k))


def _notable(effects: dict[int, Fraction], sse: Fraction) -> list[int]:
    least = min(10**6 * sse, max(effects.values(), default=Fraction(0)) / 10**8)
    return [j for j, effect in effects.items() if effect > least]


def terms_left_out(
    design: Design, sums: Sums, solution: LeastSquares, frame: Frame | None
) -> Iterator[Notice]:
    aliased = list(solution.left_out)
    for k in aliased[:MOST_OF_A_KIND]:
        tie, sse = alias_of(design, solution, k), solution.left_out[k].sse
        effects = {j: c**2 * sums.product(j, j) for j, c in enumerate(tie) if c and j != k}
        parts = _notable(effects, looseness(design, solution, k))
        terms = [(significant(-tie[j] / (tie[k] or 1)), design.label(j)) for j in parts]
        relation = f"{design.label(k)} = {sum_of_terms(terms[:_MOST_TERMS_SHOWN])}"
        if len(terms) > _MOST_TERMS_SHOWN:
            relation += " + …"
        if not sse:
            reason = f"in every row, {relation}"
        elif frame and _holds_in_every_row(design, tie, frame):
            reason = f"in every row, {relation}, up to rounding"
        else:
            reason = f"{relation}, up to the rounding of their largest values"
        yield Notice(
            "left out", f"{design.names[k]} was left out, as it adds nothing new: {reason}."
        )
    if more := [design.names[k] for k in aliased[MOST_OF_A_KIND:]]:
        yield Notice("left out", f"For the same reason, these were left out too: {listed(more)}.")


def _holds_in_every_row(design: Design, tie: list[Fraction], frame: Frame) -> bool:
    """The rank rule goes by sums of squares, which one huge row can decide alone.

    So see whether the gap is small beside the columns of the tie in a middling row too.
    """
    gaps, sizes = Fraction(0), []
    for rows in islice(frame.blocks("Checking"), 3):
        x = design.plain_matrix(rows)
        gaps = max(gaps, *map(abs, extent(x.times(Column.of(tie)))))
        for part in (x.column(j) * c for j, c in enumerate(tie) if c and j):
            values = sorted(filter(None, map(abs, part.integers))) or [0]
            sizes.append(Fraction(values[(len(values) - 1) // 2], part.denominator))
    return gaps * 10**4 <= max(sizes)


class Collinear(NamedTuple):
    term: str
    partners: list[int]  # The columns of other variables that it follows from, the largest first.
    inflation: Fraction  # How many times they inflate the variance of one of its coefficients.


def nearly_collinear(design: Design, solution: LeastSquares) -> Iterator[Notice]:
    for text, partners, _ in collinear_terms(design, solution, _NEARLY_COLLINEAR)[::-1]:
        others = listed([design.names[j] for j in sorted(partners)])
        yield Notice(
            "nearly collinear",
            f"{text} is nearly collinear with {others}, "
            "so their separate coefficients are poorly determined. Consider leaving one out.",
        )


def collinear_terms(design: Design, solution: LeastSquares, limit: float) -> list[Collinear]:
    """Terms that other variables inflate past the limit, from the last to the first.

    A variable's own powers and products do not count, and each relation is given once.
    """
    suspects = {
        k
        for k in solution.kept
        if k and solution.sums.centered_product(k, k) * solution.inverse(k, k) > limit
    }
    names = {k: set(term.names) for term in design.terms.values() for k in term.columns}
    terms = [text for text, term in design.terms.items() if suspects.intersection(term.columns)]
    found: list[Collinear] = []
    # Each term takes two more fits, so in a wide model only the last few are looked at.
    for text in terms[::-1][: max(MOST_OF_A_KIND, 2_000_000 // solution.y**3)]:
        columns = design.terms[text].columns
        if not any(k in columns for each in found for k in each.partners):
            partners, inflation = _partners(solution, names, columns, suspects, limit)
            if partners:
                found.append(Collinear(text, partners, inflation))
    return found


def _partners(
    solution: LeastSquares,
    names: dict[int, set[str]],
    columns: range,
    suspects: set[int],
    limit: float,
) -> tuple[list[int], Fraction]:
    """The columns of other variables that leave next to nothing of a term's."""
    own = names[columns[0]]
    # A product of more variables is tied to each of them, which says nothing of the data.
    peers = [j for j in solution.kept if j and len(names[j]) <= len(own)]
    family = [j for j in peers if names[j] & own]
    if family == peers:
        return [], Fraction(1)
    with_all, alone = (solution.only(each, with_ones=True) for each in (peers, family))
    places = {j: place for place, j in enumerate(peers, 1) if place in with_all.kept}
    for place, k in enumerate(family, 1):
        if k not in columns or k not in suspects or k not in places or place not in alone.kept:
            continue
        # 1 over the diagonal of the inverse is what the other columns leave of this one, and the
        # rest of its row is in proportion to its coefficients on them.
        inflation = with_all.inverse(places[k], places[k]) / alone.inverse(place, place)
        if inflation > limit:
            effects = {
                j: with_all.inverse(places[k], other) ** 2 * solution.sums.centered_product(j, j)
                for j, other in places.items()
                if j not in family
            }
            most = max(effects.values())
            large = [j for j, effect in effects.items() if 100 * effect >= most]
            return sorted(large, key=effects.__getitem__, reverse=True), inflation
    return [], Fraction(1)
