"""The best model of each size among a formula's terms, all from one set of sums."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

from ..engine.exact import log10_of
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..errors import RegressionError
from ..formulas.design import Design
from ..formulas.plan import Plan, design_for
from ..formulas.terms import Formula
from .aliasing import aliased_with
from .refitting import refit
from .result import Result

MAX_TERMS = 15

MAX_MULTIPLICATIONS = 10**8  # Enough for 15 terms of 10 levels each.
_SURE_DIGITS = 20

Triangle = list[list[Decimal]]  # A symmetric table, with each row starting at the diagonal.


def check_searchable(formula: Formula) -> None:
    if not 0 < len(formula.terms) <= MAX_TERMS:
        raise RegressionError(
            f"A search takes from 1 to {MAX_TERMS} terms, and {formula.text} has "
            f"{len(formula.terms)}. Name the predictors that are worth trying."
        )


def best_of_each_size(full: Result) -> list[Result]:
    """The size is the number of terms. An interaction comes only with the terms within it."""
    terms = full.design.terms
    variables = {name: set(term.variables) for name, term in terms.items()}
    within = {a: {b for b in terms if variables[b] < variables[a]} for a in terms}
    for name in terms:
        _check_coding(full.design, [b for b in terms if b == name or b in within[name]])
    columns = {name: term.columns for name, term in terms.items()}
    best = best_sets(full.solution, columns, within)
    return [refit(full, full.design.formula_with(terms)) for terms in best]


def _check_coding(whole: Design, terms: Sequence[str]) -> None:
    """A baseline that another term stands in for would need a column once that term has gone."""
    plan = Plan(Formula(whole.formula_with(terms)), whole.text_columns)
    levels = {text: whole.factors[text].levels for text in plan.factors}
    design = design_for(plan, levels, whole.polynomials)
    if not set(design.plain) <= set(whole.plain):
        raise RegressionError(
            f"In {design.formula}, the categories get other columns than in {whole.formula}. "
            "For a search, keep the intercept, and each term that is within an interaction."
        )


# Which terms fit best? Try every set of them, on the sums alone.
#
# Taking a term into a model is one step of elimination. What is left is a smaller table: the sums
# of products of what the model misses of each other column. Its last entry, that of y, is the SSE.
# Sets that begin alike share those steps, so most sets cost only a few multiplications.
#
# The search only ranks the sets, so it works in decimals. The winners are then fitted exactly.


def best_sets(
    fit: LeastSquares, columns: Mapping[str, range], within: Mapping[str, set[str]]
) -> list[list[str]]:
    """For each size, the terms with the least SSE. A term comes only with those `within` it."""
    # A term's step is repeated for each set of those before it, so the widest go first.
    order = sorted(columns, key=lambda term: -len(columns[term]))
    _check_work([len(columns[term]) for term in order])
    first = [0] if fit.has_intercept else []
    chosen = [*first, *(k for term in order for k in columns[term]), fit.y]
    sums = _exactly_aliased(fit).take(chosen)
    digits = _SURE_DIGITS + _digits_lost(fit)
    places = {term: place for place, term in enumerate(columns)}
    best: dict[int, tuple[int, list[int]]] = {}

    def explore(taken: set[str], turn: int, table: Triangle) -> None:
        """Try each set that adds to `taken` some terms from this turn on."""
        if taken and all(within[term] <= taken for term in taken):
            # Of sets that fit equally well, the one with the formula's earlier terms wins.
            rank = round(table[-1][0] * 10**digits), sorted(map(places.__getitem__, taken))
            best[len(taken)] = min(rank, best.get(len(taken), rank))
        for after, term in enumerate(order[turn:], turn + 1):
            width = len(columns[term])
            explore(taken | {term}, after, _eliminated(table, width, negligible))
            table = table[width:]

    with localcontext(Context(prec=2 * digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        negligible = Decimal(10) ** -digits
        explore(set(), 0, _eliminated(_normalized(sums), len(first), negligible))
    terms = list(columns)
    return [[terms[place] for place in best[size][1]] for size in sorted(best)]


def _eliminated(table: Triangle, count: int, negligible: Decimal) -> Triangle:
    """The table without its first columns, once they have explained all they can of the rest."""
    for _ in range(count):
        (pivot, *products), *table = table
        if pivot > negligible:  # Or else the column adds nothing new.
            for k, product in enumerate(products):
                slope = product / pivot
                table[k] = [own - slope * shared for own, shared in zip(table[k], products[k:])]
    return table


def _normalized(sums: Sums) -> Triangle:
    """The sums, with each column scaled to a sum of squares of 1."""
    lengths = [Decimal(row[k] or 1).sqrt() for k, row in enumerate(sums.table)]
    return [
        [total / (lengths[k] * length) for total, length in zip(row[k:], lengths[k:])]
        for k, row in enumerate(sums.table)
    ]


def _exactly_aliased(fit: LeastSquares) -> Sums:
    """A column that follows from others up to rounding is made to follow from them exactly."""
    recipes = [{k: Fraction(1)} for k in range(fit.y + 1)]
    for k, relation in fit.left_out.items():
        recipes[k] = {j: relation.b[j] for j in aliased_with(fit, k)}
    return fit.sums.combined(recipes)


def _digits_lost(fit: LeastSquares) -> int:
    """How many leading digits cancel when a column, or y, has all the others taken out of it."""
    ratios = [fit.sums.product(k, k) * fit.inverse(k, k) for k in fit.kept]
    if remainder := fit.sst if fit.is_perfect else fit.sse:
        ratios.append(fit.sums.product(fit.y, fit.y) / remainder)
    return round(log10_of(max(ratios, default=Fraction(1))))


def _check_work(widths: list[int]) -> None:
    """Eliminating all of a table of size m takes m³/6 multiplications."""
    work, size = 0, sum(widths) + 1
    for turn, width in enumerate(widths):
        work += 2**turn * (size**3 - (size - width) ** 3) // 6
        size -= width
    if work > MAX_MULTIPLICATIONS:
        raise RegressionError(
            f"These {len(widths)} terms have {sum(widths)} coefficients, which is too many to try "
            "in every combination. Search among fewer terms, or merge some of their levels."
        )
