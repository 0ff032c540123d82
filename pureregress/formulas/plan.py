"""What has to be summed over the rows for a formula, once it is known which columns are text.

Every column of a model is a monomial, a product of powers of numbers, that is switched on for
certain levels of the factors. So only the monomials need summing, once for each combination of
levels, and that can be done before all the levels are known.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from ..errors import RegressionError
from ..limits import MAX_MODEL_COLUMNS, MAX_POWER
from .expressions import names_in, powers_in, whole_power
from .syntax import Node
from .terms import Formula, Variable, too_many_columns

Monomial = tuple[tuple[int, int], ...]  # Pairs of a position in `Plan.bases` and its power.


class Plan:
    """The factors and the monomials of a formula. The first monomial is 1 and the last is y."""

    def __init__(self, formula: Formula, text_columns: frozenset[str]) -> None:
        self.formula, self.text_columns = formula, text_columns
        used = list({v.text: v for term in formula.terms for v in term}.values())
        self.factors = [variable for variable in used if self.is_factor(variable)]
        self.polynomials = [variable for variable in used if variable.is_orthogonal]
        if sum(prod(v.degree or 1 for v in term) for term in formula.terms) > MAX_MODEL_COLUMNS:
            raise too_many_columns("The polynomials multiply out to more. Use lower degrees.")

        self.bases: list[Node] = []
        self._first_powers = {v.text: self._enter(v.base) for v in used if not self.is_factor(v)}
        needed = [m for term in formula.terms for m in self._monomials_of(term)]
        self.monomials: list[Monomial] = list(dict.fromkeys([(), *needed]))
        self.positions = {monomial: k for k, monomial in enumerate(self.monomials)}
        self.numeric_names = list(dict.fromkeys(n for base in self.bases for n in names_in(base)))
        self.predictor_names = list(dict.fromkeys(n for v in used for n in names_in(v.base)))
        self.response_names = names_in(formula.response)
        self.monomials.append((self._enter(formula.response),))

        # For the rank rule: the input variables, and their powers in each monomial.
        self.inputs: dict[str, Node] = {}
        powers = [powers_in(base, self.inputs) for base in self.bases]
        self.input_powers = [
            sum((Counter({v: k * n for v, k in powers[base].items()}) for base, n in m), Counter())
            for m in self.monomials
        ]

    def is_factor(self, variable: Variable) -> bool:
        is_bare = variable.base.kind == "name" and not variable.degree
        return variable.is_factor or (is_bare and variable.base.value in self.text_columns)

    def _enter(self, node: Node) -> tuple[int, int]:
        """An expression as a power of a base. I(x^2) and poly(x, 2) then share their sums."""
        power = 1
        if node.kind == "call" and node.value == "I":
            node = node.parts[0]
        if node.kind == "^" and (exponent := whole_power(node)):
            node, power = node.parts[0], exponent
        texts = [base.text for base in self.bases]
        if node.text not in texts:
            self.bases.append(node)
        return [*texts, node.text].index(node.text), power

    def monomial(self, powers: Iterable[tuple[Variable, int]]) -> Monomial:
        """The product of these powers of numeric variables."""
        total: Counter[int] = Counter()
        for variable, power in powers:
            base, first = self._first_powers[variable.text]
            total[base] += first * power
        if max(total.values(), default=0) > MAX_POWER:
            raise RegressionError(
                f"A term multiplies out to a power above {MAX_POWER}, which is the limit. "
                "Use lower powers."
            )
        return tuple(sorted((+total).items()))

    def _monomials_of(self, term: Sequence[Variable]) -> list[Monomial]:
        # An orthogonal polynomial is made of all the powers from 0 up.
        numeric = [variable for variable in term if not self.is_factor(variable)]
        ranges = [range(not v.is_orthogonal, (v.degree or 1) + 1) for v in numeric]
        if prod(map(len, ranges)) > 2 * MAX_MODEL_COLUMNS:
            raise too_many_columns("The polynomials multiply out to more. Use raw = TRUE.")
        return [self.monomial(zip(numeric, powers)) for powers in product(*ranges)]


cached_plan: Callable[[Formula, frozenset[str]], Plan] = lru_cache(maxsize=128)(Plan)
