"""What has to be summed over the rows for a formula, once it is known which columns are text.

Every column of a model is a product of powers of numbers, switched on at certain levels of the
factors. The products can be summed level by level before all the levels are known.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import Union

from ..characters import quoted
from ..document.wording import listed
from ..engine.large.by_level import Bundle, LevelSums, pairs_among
from ..errors import MAX_MODEL_COLUMNS, MAX_POWER, CellError, NotANumber, RegressionError
from ..tables.dataset import Dataset
from ..tables.fields import TEXT
from .design import (
    INTERCEPT,
    Design,
    Factor,
    PlainColumn,
    Powers,
    Term,
    numeric_predictors,
    sum_by_level,
)
from .evaluation import Scalings, whole_power
from .expressions import compared_names
from .frame import Frame, Selection, text_among
from .syntax import Node, spelled
from .terms import Formula, Variable, too_many_columns

Levels = Mapping[str, tuple[str, ...]]  # Of each factor, in order.
Orders = Mapping[str, Sequence[str]]  # For each factor, the order of levels that came with it.
Polynomials = Mapping[str, Sequence[Sequence[Fraction]]]
Choice = list[tuple[Variable, Union[str, int]]]  # A level or a degree for each variable of a term.


class Plan:
    """The factors of a formula, and its products of numbers, of which the first is 1."""

    def __init__(self, formula: Formula, text_columns: frozenset[str]) -> None:
        self.formula, self.text_columns = formula, text_columns
        self.variables = list({v.text: v for term in formula.terms for v in term}.values())
        self.factors = {v.text: v for v in self.variables if self._is_factor(v)}
        self.polynomials = [variable for variable in self.variables if variable.is_orthogonal]
        if sum(prod(v.degree or 1 for v in term) for term in formula.terms) > MAX_MODEL_COLUMNS:
            raise too_many_columns("The polynomials multiply out to more. Use lower degrees.")

        self.expressions: dict[str, Node] = {}
        numeric = [variable for variable in self.variables if variable.text not in self.factors]
        self._first_powers = {variable.text: self._enter(variable.base) for variable in numeric}
        needed = [(term, powers) for term in formula.terms for powers in self._products_of(term)]
        self.products = list(dict.fromkeys([(), *(powers for _, powers in needed)]))
        self.positions = {powers: k for k, powers in enumerate(self.products)}
        bundles = [Bundle(self.factors_of(term), self.positions[powers]) for term, powers in needed]
        self.pairs = pairs_among(bundles, y=len(self.products))

    @property
    def numeric_names(self) -> list[str]:
        """The predictors that are needed as numbers."""
        factors = [factor.base for factor in self.factors.values()]
        return numeric_predictors(self.expressions.values(), factors, self.text_columns)

    def _is_factor(self, variable: Variable) -> bool:
        return variable.is_factor or (variable.is_bare and variable.base.value in self.text_columns)

    def factors_of(self, term: Sequence[Variable]) -> tuple[str, ...]:
        return tuple(sorted(variable.text for variable in term if variable.text in self.factors))

    def _enter(self, node: Node) -> tuple[str, int]:
        """A variable as a power of an expression. I(x^2) and poly(x, 2) then share their sums."""
        power = 1
        if node.kind == "call" and node.value == "I":
            node = node.parts[0]
        if node.kind == "^" and (exponent := whole_power(node)):
            node, power = node.parts[0], exponent
        self.expressions.setdefault(node.text, node)
        return node.text, power

    def product(self, powers: Iterable[tuple[Variable, int]]) -> Powers:
        """The product of these powers of numeric variables."""
        total: Counter[str] = Counter()
        for variable, power in powers:
            expression, first = self._first_powers[variable.text]
            total[expression] += first * power
        if max(total.values(), default=0) > MAX_POWER:
            raise RegressionError(
                f"A term multiplies out to a power above {MAX_POWER}, which is the limit. "
                "Use lower powers."
            )
        return tuple(sorted((+total).items()))

    def _products_of(self, term: Sequence[Variable]) -> list[Powers]:
        # An orthogonal polynomial is made of all the powers from 0 up.
        numeric = [variable for variable in term if variable.text not in self.factors]
        ranges = [range(0 if v.is_orthogonal else 1, (v.degree or 1) + 1) for v in numeric]
        if prod(map(len, ranges)) > 2 * MAX_MODEL_COLUMNS:
            raise too_many_columns("The polynomials multiply out to more. Use raw = TRUE.")
        return [self.product(zip(numeric, powers)) for powers in product(*ranges)]

    def read(self, table: Dataset) -> Selection:
        """The columns that the formula uses."""
        selection = Selection(table)
        selection.read(self.formula.response, self.text_columns)
        for variable in self.variables:
            if variable.text in self.factors and variable.base.kind == "name":
                selection.read_labels(variable.base.value, may_be_numbers=variable.is_factor)
                check_level_count(variable.text, set(selection.labels[variable.base.value]))
            else:
                selection.read(variable.base, self.text_columns)
        return selection

    def sum_rows(self, frame: Frame) -> LevelSums:
        """The sums of one row or more, to which those of other levels can still be added."""
        factors = {text: factor.base for text, factor in self.factors.items()}
        response = self.formula.response
        return sum_by_level(frame, self.products, self.expressions, response, factors, self.pairs)


def check_level_count(factor: str, levels: set[str]) -> None:
    if len(levels) > MAX_MODEL_COLUMNS:
        raise too_many_columns(
            f"{factor} alone has more levels than that. If it only identifies the rows, "
            "leave it out of the formula."
        )


def plan_for(formula: Formula, table: Dataset) -> Plan:
    """The plan, in which a column of text is a factor."""
    variables = [variable for term in formula.terms for variable in term]
    bare = dict.fromkeys(variable.base.value for variable in variables if variable.is_bare)
    expressions = [formula.response, *(variable.base for variable in variables)]
    text_columns = {name for name in bare if _is_text(table, name)}
    text_columns |= text_among(set().union(*map(compared_names, expressions)), table)
    return Plan(formula, frozenset(text_columns))


def _is_text(table: Dataset, name: str) -> bool:
    field = table.field(name)
    if field.kind() == TEXT:
        return True
    try:
        field.numbers()
    except CellError as error:
        refusal = error.at(table.origin.place(error.index), name)
        if isinstance(error, NotANumber):
            refusal = RegressionError(f"{refusal} For categories, write factor({spelled(name)}).")
        raise refusal from None
    return False


def design_for(
    plan: Plan,
    levels: Levels,
    polynomials: Polynomials | None = None,
    scalings: Scalings | None = None,
) -> Design:
    """The columns for these levels of the factors: named, ordered and coded as in R."""
    formula, terms = plan.formula, {}
    choices: list[Choice] = [[]]
    for term, coded in zip(formula.terms, _coded_levels(plan, levels)):
        options: list[Sequence[str | int]] = [
            coded[v.text] if v.text in coded else range(1, (v.degree or 1) + 1) for v in term
        ]
        start = len(choices)
        # The first variable changes fastest.
        choices += [list(zip(term, each[::-1])) for each in product(*options[::-1])]
        variables = {variable.text: variable.base for variable in term}
        terms[":".join(variables)] = Term(range(start, len(choices)), variables)
    if not terms and not formula.has_intercept:
        raise RegressionError("The formula leaves nothing to fit. Add a predictor after the ~.")

    names = [_name(choice) for choice in choices]
    for name in [name for name, count in Counter(names).items() if count > 1]:
        raise RegressionError(
            f"Two coefficients would be named {quoted(name)}. Rename a column, or wrap the one "
            "with categories in factor()."
        )
    plain = [_plain_column(plan, choice) for choice in choices]
    recipes = _recipes(plan, choices, plain, polynomials) if polynomials else []
    return Design(
        formula.text,
        formula.response,
        formula.has_intercept,
        terms,
        names,
        plain,
        plan.expressions,
        {text: Factor(factor.base, levels[text]) for text, factor in plan.factors.items()},
        plan.text_columns,
        formula.dot,
        scalings or {},
        polynomials or {},
        recipes,
    )


def _name(choice: Choice) -> str:
    parts = [f"{v.text}{k}" if isinstance(k, str) or v.degree > 1 else v.text for v, k in choice]
    return ":".join(parts) or INTERCEPT


def _plain_column(plan: Plan, choice: Choice) -> PlainColumn:
    powers = plan.product((variable, k) for variable, k in choice if isinstance(k, int))
    return PlainColumn(powers, tuple(sorted((v.text, k) for v, k in choice if isinstance(k, str))))


def _recipes(
    plan: Plan, choices: list[Choice], plain: list[PlainColumn], polynomials: Polynomials
) -> list[dict[int, Fraction]]:
    """Each column as a mixture of plain ones. Any that is not yet in `plain` is added to it."""
    recipes = []
    for k, choice in enumerate(choices):
        fixed = [(v, option) for v, option in choice if not v.is_orthogonal]
        mixed = [(v, polynomials[v.text][int(degree)]) for v, degree in choice if v.is_orthogonal]
        recipe: dict[int, Fraction] = {}
        for parts in product(*(enumerate(coefficients) for _, coefficients in mixed)):
            lower: Choice = [(v, power) for (v, _), (power, _) in zip(mixed, parts)]
            column = _plain_column(plan, fixed + lower)
            if column not in plain:
                plain.append(column)
            j = k if column == plain[k] else plain.index(column)
            recipe[j] = recipe.get(j, 0) + prod((c for _, c in parts), start=Fraction(1))
        recipes.append(recipe)
    return recipes


def declared_orders(plan: Plan, table: Dataset) -> Orders:
    columns = {text: v.base.value for text, v in plan.factors.items() if v.base.kind == "name"}
    return {text: list(table.field(name).declared_levels()) for text, name in columns.items()}


def levels_in(plan: Plan, rows: Frame | LevelSums, orders: Orders) -> Levels:
    """The levels that occur in some rows, or in their sums."""
    levels = {}
    for text, factor in plan.factors.items():
        found = set(rows.levels_of(factor.base)) if isinstance(rows, Frame) else rows.levels(text)
        levels[text] = _ordered_levels(factor, found, orders.get(text, ()))
        size = rows.size if isinstance(rows, Frame) else rows.overall.n
        if factor.is_bare and len(found) == size > 2 and not orders.get(text):
            raise RegressionError(
                f"{text} holds a different text in every row, such as {quoted(levels[text][0])}, "
                "so it would fit anything exactly. If it holds numbers or dates, write them like "
                f"1.5 or 2024-01-31. For categories all the same, write factor({text})."
            )
    return levels


def _ordered_levels(
    factor: Variable, found: Collection[str], declared: Sequence[str] = ()
) -> tuple[str, ...]:
    """The levels in the order that came with the data, if one did, and with any baseline first."""
    check_level_count(factor.text, set(found))
    levels = [level for level in dict.fromkeys([*declared, *by_value(found)]) if level in found]
    if factor.baseline is None:
        return tuple(levels)
    if factor.baseline not in levels:
        raise RegressionError(
            f"{quoted(factor.baseline)} is not a level of {factor.base.text} in the rows used. "
            f"For ref, use one of {listed([quoted(level) for level in levels], 20)}."
        )
    return tuple(dict.fromkeys([factor.baseline, *levels]))


def by_value(levels: Collection[str]) -> list[str]:
    """By value if they are all numbers, and else by code point."""
    with suppress(ArithmeticError):
        return sorted(sorted(levels), key=Decimal)
    return sorted(levels)


def _coded_levels(plan: Plan, levels: Levels) -> list[dict[str, Sequence[str]]]:
    """For each term, the levels of its factors that get a column.

    The first level is left out, as the baseline, if the term without the factor is part of an
    earlier term. Without an intercept, the first factor keeps all its levels and stands in for it.
    """
    for text, found in levels.items():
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
        for text in filter(levels.__contains__, texts):
            rest = set(texts) - {text}
            has_baseline = not needs_stand_in and any(rest <= other for other in earlier)
            coded[text] = levels[text][1:] if has_baseline else levels[text]
            needs_stand_in = False
        count += prod(len(coded[v.text]) if v.text in coded else v.degree or 1 for v in term)
        if count + plan.formula.has_intercept > MAX_MODEL_COLUMNS:
            raise too_many_columns(f"With {':'.join(texts)} this one has more. Use fewer terms.")
        earlier.append(set(texts))
        codings.append(coded)
    return codings
