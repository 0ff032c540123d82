"""The columns of a model: what each is called, and how to make it for any rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import NamedTuple

from ..characters import superscript
from ..core import Column
from ..engine.large.by_level import Bundle, Cell, Layout, LevelMatrix, LevelSums, Pair, pairs_among
from ..engine.matrix import ModelMatrix
from ..engine.sums import Sums
from .evaluation import Scalings
from .expressions import numeric_names
from .frame import Frame
from .syntax import Node, names_in

INTERCEPT = "(Intercept)"
Powers = tuple[tuple[str, int], ...]  # Expressions, by their text and in its order, with powers.

Recipes = Sequence[Mapping[int, Fraction]]  # For each column, the amount of each plain one in it.


class PlainColumn(NamedTuple):
    """A product of powers where the factors have the given levels, and 0 in every other row."""

    powers: Powers = ()
    levels: tuple[tuple[str, str], ...] = ()  # Factors, by their text and in its order.


class Term(NamedTuple):
    columns: range
    variables: Mapping[str, Node]  # The text of each, and the expression inside it.

    @property
    def names(self) -> list[str]:
        """The columns of the data that the term uses."""
        return [name for node in self.variables.values() for name in names_in(node)]


class Factor(NamedTuple):
    node: Node  # A column's name, or a condition.
    levels: tuple[str, ...]  # The first is the baseline.


class Design(NamedTuple):
    """Column 0 is the ones, whether or not there is an intercept.

    `names` and `plain` describe the same columns, unless there is a poly(). Its columns are
    mixtures of plain ones, by `recipes`, and `plain` then ends with any that only they need.
    """

    formula: str
    response: Node
    has_intercept: bool
    terms: Mapping[str, Term]
    names: Sequence[str]
    plain: Sequence[PlainColumn]
    expressions: Mapping[str, Node]  # What `Powers` refer to.
    factors: Mapping[str, Factor] = {}
    text_columns: frozenset[str] = frozenset()
    dot: tuple[str, ...] = ()  # The columns that a dot in the formula stands for.
    scalings: Scalings = {}
    polynomials: Mapping[str, Sequence[Sequence[Fraction]]] = {}  # Of each poly(), by degree.
    recipes: Recipes = ()

    @property
    def predictor_names(self) -> list[str]:
        """The columns of the data that a prediction needs."""
        return list(dict.fromkeys(name for term in self.terms.values() for name in term.names))

    @property
    def numeric_names(self) -> list[str]:
        """Those of them that it needs as numbers."""
        factors = [factor.node for factor in self.factors.values()]
        return numeric_predictors(self.expressions.values(), factors, self.text_columns)

    @property
    def has_poly(self) -> bool:
        """Whether some coefficients are of poly()'s orthogonal columns, and not of plain powers."""
        return bool(self.recipes)

    def formula_with(self, terms: Iterable[str], response: str = "") -> str:
        """The formula with other terms, or another response, as a user could have typed it."""
        right = [*terms] if self.has_intercept else ["0", *terms]
        return f"{response or self.response.shown()} ~ {' + '.join(right) or 1}"

    def amounts(self, k: int) -> Mapping[int, Fraction]:
        """How much of each plain column there is in the model's column k."""
        return self.recipes[k] if self.recipes else {k: Fraction(1)}

    def y(self, rows: Frame) -> Column:
        return rows.evaluate([self.response])[0]

    def matrix(self, rows: Frame) -> ModelMatrix:
        """X for these rows."""
        plain = self.plain_matrix(rows)
        return MixedMatrix(plain, self.recipes) if self.recipes else plain

    def plain_matrix(self, rows: Frame) -> ModelMatrix:
        """The same in plain powers."""
        if not self.factors:
            products = [column.powers for column in self.plain[1:]]
            return ModelMatrix(multiplied(products, self.expressions, rows), rows.size)
        products = list(dict.fromkeys(column.powers for column in self.plain))
        numbers = multiplied(products[1:], self.expressions, rows)
        labels = {text: rows.levels_of(factor.node) for text, factor in self.factors.items()}
        return LevelMatrix(numbers, rows.size, labels, self.layout(products))

    def sums(self, rows: Frame) -> Sums:
        """The sums of the plain columns and of y, over one row or more."""
        products = list(dict.fromkeys(column.powers for column in self.plain))
        layout, factors = self.layout(products), {t: f.node for t, f in self.factors.items()}
        pairs = pairs_among(layout, len(products))
        by_level = sum_by_level(rows, products, self.expressions, self.response, factors, pairs)
        return by_level.laid_out(layout)

    def layout(self, products: Sequence[Powers]) -> Layout:
        """Where each plain column stands, for sums or rows that are kept by level."""
        positions = {powers: k for k, powers in enumerate(products)}
        layout: dict[Bundle, dict[Cell, int]] = {}
        copies: Counter[PlainColumn] = Counter()
        for k, column in enumerate(self.plain):
            factors = tuple(factor for factor, _ in column.levels)
            bundle = Bundle(factors, positions[column.powers], copies[column])
            layout.setdefault(bundle, {})[tuple(level for _, level in column.levels)] = k
            copies[column] += 1
        return layout

    def in_plain_powers(self, b: Sequence[Fraction]) -> list[Fraction]:
        """A combination of the model's columns, as one of the plain columns."""
        return multiplied_out(b, self.recipes) if self.recipes else list(b)

    def label(self, k: int) -> str:
        """A plain column as an equation has it: x²·[g = b]. That of the intercept is empty."""
        return self.label_of(self.plain[k], {})

    def label_of(self, column: PlainColumn, renamed: Mapping[str, str]) -> str:
        parts = []
        for node, power in self._powers(column):
            text = renamed.get(node.text) or node.as_operand()
            parts.append(text + superscript(power) if power > 1 else text)
        for text, level in self._levels(column):
            node = self.factors[text].node
            if node.kind == "name":
                parts.append(f"[{node.text} = {level}]")
            else:
                parts.append(f"[{node.text}]" if level == "TRUE" else f"[not {node.text}]")
        return "·".join(parts)

    def plain_name(self, k: int) -> str:
        """A plain column's name as a term: that of its column, or for poly() the plain power."""
        if k < len(self.names) and self.amounts(k) == {k: 1}:
            return self.names[k]
        names = []
        for node, power in self._powers(self.plain[k]):
            if power == 1:
                names.append(node.text if node.kind in ("name", "call") else f"I({node.text})")
            else:
                names.append(f"I({node.as_operand()}^{power})")
        return ":".join(names + [factor + level for factor, level in self._levels(self.plain[k])])

    def _powers(self, column: PlainColumn) -> list[tuple[Node, int]]:
        """In the order of the formula."""
        powers = column.powers
        if len(powers) > 1:
            powers = tuple(sorted(powers, key=lambda each: list(self.expressions).index(each[0])))
        return [(self.expressions[text], power) for text, power in powers]

    def _levels(self, column: PlainColumn) -> list[tuple[str, str]]:
        return sorted(column.levels, key=lambda each: list(self.factors).index(each[0]))


def multiplied(products: Iterable[Powers], nodes: Mapping[str, Node], rows: Frame) -> list[Column]:
    """The column of each product of powers."""
    values = dict(zip(nodes, rows.evaluate(nodes.values())))
    return [reduce(mul, [values[text] ** power for text, power in each]) for each in products]


def sum_by_level(
    frame: Frame,
    products: Sequence[Powers],
    expressions: Mapping[str, Node],
    response: Node,
    factors: Mapping[str, Node],
    pairs: set[Pair],
) -> LevelSums:
    """The one way through the rows that every fit of a formula takes. The first product is 1."""
    x = next(iter(expressions), "")
    are_powers = len(products) > 4 and all(
        each == ((x, k),) for k, each in enumerate(products) if k
    )

    def summed(rows: Frame) -> LevelSums:
        numbers = [*multiplied(products[1:], expressions, rows), *rows.evaluate([response])]
        labels = {text: rows.levels_of(node) for text, node in factors.items()}
        return LevelSums.of(numbers, rows.weights, labels, pairs, are_powers)

    return reduce(LevelSums.plus, map(summed, frame.blocks("Summing")))


def numeric_predictors(
    expressions: Iterable[Node], factors: Iterable[Node], text_columns: frozenset[str]
) -> list[str]:
    """The columns that are needed as numbers: in arithmetic, or in a condition such as x > 2."""
    nodes = [*expressions, *(node for node in factors if node.kind != "name")]
    names = [name for node in nodes for name in numeric_names(node, text_columns)]
    return list(dict.fromkeys(names))


# Columns that are mixtures of plain ones, as those of poly() are of 1, x, x², …


def multiplied_out(b: Sequence[Fraction], recipes: Recipes) -> list[Fraction]:
    """A combination of the mixtures, as one of the plain columns."""
    plain = [Fraction(0)] * (max(map(max, recipes)) + 1)
    for coefficient, recipe in zip(b, recipes):
        for k, amount in recipe.items() if coefficient else ():
            plain[k] += coefficient * amount
    return plain


def mixed_sums(plain: Sums, recipes: Recipes) -> Sums:
    """The sums of the mixtures and of y, from those of the plain columns and of y."""
    if not recipes:
        return plain
    return plain.combined([*recipes, {len(plain.table) - 1: Fraction(1)}])


class MixedMatrix(ModelMatrix):
    """X for the mixtures. It multiplies each question out, and puts it to the plain X."""

    def __init__(self, plain: ModelMatrix, recipes: Recipes) -> None:
        super().__init__(plain.columns, plain.size)
        self.plain, self.recipes = plain, recipes

    def _multiplied_out(self, b: Column) -> Column:
        return Column.of(multiplied_out([b[k] for k in range(len(b))], self.recipes))

    def times(self, b: Column) -> Column:
        return self.plain.times(self._multiplied_out(b))

    def quadratic(self, matrix: Sequence[Column]) -> Column:
        # Rᵀ·A·R is just what the table of sums of new columns is, with R read the other way.
        parts: list[dict[int, Fraction]] = [{} for _ in range(max(map(max, self.recipes)) + 1)]
        for k, recipe in enumerate(self.recipes):
            for j, amount in recipe.items():
                parts[j][k] = amount
        table = [list(row.integers) for row in matrix]
        plain = Sums(table, [1] * len(table), matrix[0].denominator, 0).combined(parts)
        return self.plain.quadratic(plain.rows())

    def sums(self, y: Column, weights: Column | None) -> Sums:
        return mixed_sums(self.plain.sums(y, weights), self.recipes)
