"""The columns of the model, named, ordered and coded as R has them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from ..display.text import quoted, superscript
from ..errors import RegressionError
from ..limits import MAX_MODEL_COLUMNS
from .plan import Plan
from .terms import Variable, too_many_columns

INTERCEPT = "(Intercept)"
Levels = tuple[tuple[str, ...], ...]  # For each factor of the plan, in order.


class Product(NamedTuple):
    """A monomial where the factors have the given levels, and 0 in every other row."""

    conditions: tuple[tuple[int, str], ...]
    monomial: int


class Mixture(NamedTuple):
    """A column of poly(): its degree in each polynomial, and the products that it is made of."""

    degrees: list[tuple[str, int]]
    parts: list[tuple[int, tuple[int, ...]]]  # A product's position, and its power in each.


class Design:
    """The rows and columns of the cross-product matrix, which are called products.

    First comes 1, whether or not there is an intercept, and then a product for each other column
    of the model. Last comes y. Before it go any lower powers that only poly() needs.
    """

    def __init__(self, plan: Plan, levels: Levels) -> None:
        self.plan, self.levels = plan, levels
        self.has_intercept = plan.formula.has_intercept
        self.names, self.products = [INTERCEPT], [Product((), 0)]
        self.terms: dict[str, range] = {}
        self.sources: list[tuple[Variable, ...]] = [()]
        chosen = []
        for term, coded in zip(plan.formula.terms, _coded_levels(plan, levels)):
            start = len(self.names)
            chosen += self._add_term(term, coded)
            self.terms[":".join(v.text for v in term)] = range(start, len(self.names))
        self.columns = range(0 if self.has_intercept else 1, len(self.names))
        if not self.columns:
            raise RegressionError("The formula leaves nothing to fit. Add a predictor after the ~.")
        if len(set(self.names)) < len(self.names):
            twice = next(name for name in self.names if self.names.count(name) > 1)
            raise RegressionError(
                f"Two coefficients would be named {quoted(twice)}. Rename a column, or wrap the "
                "one with categories in factor()."
            )
        self.mixtures = {
            k: self._mixture(k, powers)
            for k, powers in enumerate(chosen, 1)
            if any(variable.is_orthogonal for variable, _ in powers)
        }
        self.products.append(Product((), len(plan.monomials) - 1))

        # Most models are just their monomials, whose sums are then the matrix as they stand.
        self.is_monomials = not levels and [m for _, m in self.products] == [
            *range(len(plan.monomials))
        ]

        self._by_levels: dict[tuple[int, ...], dict[tuple[str, ...], list[tuple[int, int]]]] = {}
        for k, (conditions, monomial) in enumerate(self.products):
            factors, values = zip(*conditions) if conditions else ((), ())
            self._by_levels.setdefault(factors, {}).setdefault(values, []).append((k, monomial))

        # For the rank rule: where each input variable appears, and to which power.
        self.appearances: dict[str, list[tuple[int, int]]] = {name: [] for name in plan.inputs}
        for k, (_, monomial) in enumerate(self.products):
            for name, power in plan.input_powers[monomial].items():
                self.appearances[name].append((k, power))
        logs = [
            {name: 1}
            for name, node in plan.inputs.items()
            if node.kind == "call" and "log" in node.value
        ]
        self.logarithms = [
            k for k, (_, m) in enumerate(self.products) if plan.input_powers[m] in logs
        ]

    def _add_term(
        self, term: tuple[Variable, ...], coded: dict[str, Sequence[str]]
    ) -> list[list[tuple[Variable, int]]]:
        options = [coded.get(v.text) or range(1, (v.degree or 1) + 1) for v in term]
        chosen = []
        for backwards in product(*reversed(options)):  # The first variable changes fastest.
            choice = list(zip(term, reversed(backwards)))
            powers = [(v, k) for v, k in choice if isinstance(k, int)]
            conditions = [(self.plan.factors.index(v), k) for v, k in choice if isinstance(k, str)]
            suffixes = [k if isinstance(k, str) or v.degree > 1 else "" for v, k in choice]
            self.names.append(":".join(f"{v.text}{suffix}" for v, suffix in zip(term, suffixes)))
            self.products.append(Product(tuple(conditions), self._monomial(powers)))
            self.sources.append(term)
            chosen.append(powers)
        return chosen

    def _monomial(self, powers: list[tuple[Variable, int]]) -> int:
        return self.plan.positions[self.plan.monomial(powers)]

    def _mixture(self, k: int, powers: list[tuple[Variable, int]]) -> Mixture:
        fixed = [(v, power) for v, power in powers if not v.is_orthogonal]
        mixed = [(v, power) for v, power in powers if v.is_orthogonal]
        parts = []
        for lower in product(*(range(degree + 1) for _, degree in mixed)):
            monomial = self._monomial(fixed + [(v, power) for (v, _), power in zip(mixed, lower)])
            part = self.products[k]._replace(monomial=monomial)
            if part not in self.products:
                self.products.append(part)
            parts.append((k if part == self.products[k] else self.products.index(part), lower))
        return Mixture([(v.text, degree) for v, degree in mixed], parts)

    def active(self, cell: tuple[str, ...]) -> list[tuple[int, int]]:
        """The products that are switched on at these levels, each with its monomial."""
        return [
            found
            for factors, by_values in self._by_levels.items()
            for found in by_values.get(tuple([cell[factor] for factor in factors]), ())
        ]

    def label(self, k: int) -> str:
        """A product as an equation has it: x²·[g = b]. That of the intercept is empty."""
        conditions, monomial = self.products[k]
        factors = []
        for position, power in self.plan.monomials[monomial]:
            base = self.plan.bases[position]
            text = base.text if base.kind in ("name", "call") else f"({base.text})"
            factors.append(text + superscript(power) * (power > 1))
        factors += [f"[{self.plan.factors[f].base.text} = {level}]" for f, level in conditions]
        return "·".join(factors)

    def plain_name(self, k: int) -> str:
        """A product's name as a term: that of its column, or for poly() the plain power."""
        if k < len(self.names) and k not in self.mixtures:
            return self.names[k]
        conditions, monomial = self.products[k]
        names = []
        for position, power in self.plan.monomials[monomial]:
            base = self.plan.bases[position]
            is_bare = base.kind in ("name", "call")
            inside = (
                base.text
                if power == 1
                else f"{base._replace(brackets=not is_bare).shown()}^{power}"
            )
            names.append(inside if is_bare and power == 1 else f"I({inside})")
        return ":".join(names + [self.plan.factors[f].text + level for f, level in conditions])


cached_design: Callable[[Plan, Levels], Design] = lru_cache(maxsize=32)(Design)


def ordered_levels(plan: Plan, found: Sequence[Collection[str]]) -> Levels:
    """Each factor's levels by code point, or by value if they are all numbers."""
    ordered = []
    for factor, levels in zip(plan.factors, found):
        if len(levels) > MAX_MODEL_COLUMNS:
            raise too_many_columns(
                f"{factor.text} alone has more levels than that. If it only identifies the rows, "
                "leave it out of the formula."
            )
        ordered.append(sorted(levels))
        with suppress(ArithmeticError):
            ordered[-1] = sorted(ordered[-1], key=Decimal)
    return tuple(map(tuple, ordered))


def _coded_levels(plan: Plan, levels: Levels) -> list[dict[str, Sequence[str]]]:
    """For each term, the levels of its factors that get a column.

    The first level is left out, as the baseline, if the term without the factor is part of an
    earlier term. Without an intercept, the first factor keeps all its levels and stands in for it.
    """
    levels_of = {factor.text: found for factor, found in zip(plan.factors, levels)}
    for text, found in levels_of.items():
        if len(found) < 2:
            raise RegressionError(
                f"{text} is constant: it is {quoted(found[0])} in every row that is used. "
                "Leave it out of the formula."
            )
    needs_stand_in = not plan.formula.has_intercept
    earlier: list[set[str]] = [set()]
    codings, count = [], 0
    for term in plan.formula.terms:
        texts = [variable.text for variable in term]
        coded: dict[str, Sequence[str]] = {}
        for text in filter(levels_of.__contains__, texts):
            rest = set(texts) - {text}
            has_baseline = not needs_stand_in and any(rest <= other for other in earlier)
            coded[text], needs_stand_in = levels_of[text][has_baseline:], False
        count += prod(len(coded[v.text]) if v.text in coded else v.degree or 1 for v in term)
        if count + plan.formula.has_intercept > MAX_MODEL_COLUMNS:
            raise too_many_columns(f"With {':'.join(texts)} this one has more. Use fewer terms.")
        earlier.append(set(texts))
        codings.append(coded)
    return codings
