"""What a formula's operators mean: a * b stands for the terms a, b and a:b, as in R."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import MAX_MODEL_COLUMNS, MAX_POWER, RegressionError
from ..tables.dataset import Dataset
from ..tables.python_data import with_row_numbers
from .expressions import arguments_of, check, is_condition, power_too_high, truth_of
from .syntax import Node, name_node, names_in, parse_formula, pointing, text_node

Term = frozenset[int]  # The positions of its variables, in the order the formula names them.


class Formula:
    """A response, whether there is an intercept, and the terms in R's order.

    >>> [":".join(variable.text for variable in term) for term in Formula("y ~ a*b + c").terms]
    ['a', 'b', 'c', 'a:b']
    """

    def __init__(self, text: str, others: tuple[str, ...] = ()) -> None:
        """`others` are the columns that a dot stands for."""
        self.source, self.dot = text, others
        self.response, right = parse_formula(text)
        self.text = f"{self.response.shown()} ~ {right.shown()}"
        self.has_intercept, self.has_dot = True, False
        self.variables: list[Variable] = []
        self._positions: dict[str, int] = {}
        self._check_response()
        terms = sorted(self._expand(right, adds=True), key=len)
        self.terms = [tuple(self.variables[k] for k in sorted(term)) for term in terms]
        bases = [self.response, *(variable.base for variable in self.variables)]
        self.names = list(dict.fromkeys(name for base in bases for name in names_in(base)))

    def only_predictor(self) -> Node | None:
        """The x of a formula that is just y ~ x."""
        variables = [variable for term in self.terms for variable in term]
        is_one = len(variables) == 1 and variables[0].base.text == variables[0].text
        return variables[0].base if is_one else None

    def _check_response(self) -> None:
        response = self.response
        if response.kind == "+" or not names_in(response):
            problem = (
                "the left of ~ must be one column, or an expression such as log(y) or I(a - b). "
                "Put a name with spaces or symbols in backticks."
            )
            raise pointing(self.source, response.at, problem)
        check(response, self.source)

    def _expand(self, node: Node, adds: bool) -> list[Term]:
        """The terms of a node. `adds` is False where a minus sign takes them away."""
        if node.kind == "number" and node.text in ("0", "1"):
            self.has_intercept = adds == (node.text == "1")
            return []
        if node.kind == ".":
            self.has_dot = True
            return self._distinct(self._term(name_node(name, node.at)) for name in self.dot)
        if node.kind in ("name", "call"):
            return [self._term(node)]
        if node.kind == "sign":
            terms = self._expand(node.parts[0], adds == (node.value == "+"))
            return terms if node.value == "+" else []
        if node.kind == "^":
            return self._crossed_with_itself(node, self._expand(node.parts[0], adds))
        if node.kind == "|" and not any(map(is_condition, node.parts)):
            problem = "random effects are not supported. For groups, add a term such as factor(g)."
            raise pointing(self.source, node.at, problem)
        if is_condition(node):
            raise pointing(self.source, node.at, f"a condition goes inside I(): I({node.text}).")
        if node.kind == "text":
            problem = f"a column's name has no quotes. Write {name_node(node.value).text}."
            raise pointing(self.source, node.at, problem)
        is_product = node.kind != "+" and any(part.kind == "number" for part in node.parts)
        if node.kind == "number" or "/" in node.marks or "%%" in node.marks or is_product:
            raise pointing(
                self.source, node.at, f"arithmetic goes inside I(), as in {_in_i(node)}."
            )

        terms = self._expand(node.parts[0], adds)
        for mark, part in zip(node.marks[1:], node.parts[1:]):
            more = self._expand(part, adds == (mark != "-"))
            if mark == "-":
                terms = [term for term in terms if term not in more]
            elif mark == "+":
                terms = self._distinct(terms + more)
            else:
                products = self._distinct(a | b for a in terms for b in more)
                terms = products if mark == ":" else self._distinct(terms + more + products)
        return terms

    def _crossed_with_itself(self, node: Node, terms: list[Term]) -> list[Term]:
        base, power = node.parts
        if len(terms) == 1 and "." not in (part.kind for part in (base, *base.parts)):
            degree = power.text if power.text.isdigit() else "2"
            problem = (
                f"in a formula ^ crosses terms, so {node.text} would just be {base.text}. Write "
                f"I({node.text}) for the power, or poly({base.text}, {degree}) for the polynomial."
            )
            raise pointing(self.source, node.at, problem)
        if not (power.text in map(str, range(1, MAX_POWER + 1)) and power.kind == "number"):
            problem = f"the power must be a whole number from 1 to {MAX_POWER}, as in (a + b)^2."
            raise pointing(self.source, power.at, problem)
        crossed = terms
        for _ in range(int(power.text) - 1):
            before, crossed = crossed, self._distinct(a | b for a in terms for b in crossed)
            if len(before) == len(crossed):
                break
        return crossed

    def _distinct(self, terms: Iterable[Term]) -> list[Term]:
        found: dict[Term, None] = {}
        for term in terms:
            found[term] = None
            if len(found) > MAX_MODEL_COLUMNS:
                raise too_many_columns("The formula expands to more than that. Use fewer terms.")
        return list(found)

    def _term(self, node: Node) -> Term:
        key = node.value if node.kind == "name" else f"`{node.text}"
        if key not in self._positions:
            if node.text == self.response.text:
                problem = (
                    f"{node.text} is the response, so it cannot be a predictor too. Remove it."
                )
                raise pointing(self.source, node.at, problem)
            self._positions[key] = len(self.variables)
            self.variables.append(variable_of(node, self.source))
        return frozenset([self._positions[key]])


def _in_i(node: Node) -> str:
    if node.parts:
        return f"I({node.text})"
    return "I(x + 2); on their own, only 0 and 1 mean something"


def too_many_columns(cause: str) -> RegressionError:
    return RegressionError(f"A model may have at most {MAX_MODEL_COLUMNS} columns. {cause}")


def numbered_for(text: str, table: Dataset) -> Dataset:
    """The table, with the numbers of its rows as a column if the formula asks for "row"."""
    has_word = isinstance(text, str) and "row" in text
    return with_row_numbers(table, Formula(text).names) if has_word else table


def formula_for(text: str, table: Dataset, y_error: object = None) -> Formula:
    """The formula, with its names checked and any dot filled in from the table.

    A column of known errors belongs to the response, so a dot does not stand for it.
    """
    if not isinstance(text, str):
        raise RegressionError(
            f'The formula must be text such as "y ~ x", not this {type(text).__name__}.'
        )
    formula = Formula(text)
    spellings = {table.index(name): name for name in formula.names}
    if not formula.has_dot:
        return formula
    if len(table.columns) > MAX_MODEL_COLUMNS + len(formula.names):
        raise too_many_columns("The dot stands for more than that. Name the predictors.")
    responses = {table.index(name) for name in names_in(formula.response)}
    if isinstance(y_error, str) and y_error.strip("` ") in table:
        responses.add(table.index(y_error.strip("` ")))
    indices = map(table.index, table.columns)
    others = [spellings.get(k, table.names[k]) for k in indices if k not in responses]
    return Formula(text, tuple(others))


class Variable(NamedTuple):
    """What a term multiplies: an expression such as log(x), a poly(), or a factor."""

    text: str
    base: Node  # The expression itself, or the one inside poly(), factor() or relevel().
    degree: int = 0  # Of a poly().
    is_orthogonal: bool = False
    is_factor: bool = False  # Whatever its column holds.
    baseline: str | None = None  # Of a relevel().

    @property
    def is_bare(self) -> bool:
        """Whether it is just a column's name, and so a factor only if the column holds text."""
        return self.base.kind == "name" and self.text == self.base.text


def variable_of(node: Node, source: str) -> Variable:
    """`source` is the whole formula, for errors to point into."""
    function = node.value if node.kind == "call" else ""
    if function == "poly":
        return _polynomial(node, source)
    if function in ("factor", "as.factor"):
        return _factor(node, source)
    if function == "relevel":
        return _releveled(node, source)
    _check_base(node, source)
    if function == "I" and is_condition(node.parts[0]):  # As in R, its levels are FALSE and TRUE.
        return Variable(node.text, node.parts[0], is_factor=True)
    return Variable(node.text, node)


def _check_base(node: Node, source: str, degree: int = 1) -> None:
    if int(check(node, source)) * degree > MAX_POWER:
        raise power_too_high(node, source)
    if not names_in(node):
        raise pointing(source, node.at, f"{node.text} uses no column. Remove it.")


def _polynomial(node: Node, source: str) -> Variable:
    usage = "write poly(x, 2), or poly(x, 2, raw = TRUE) for plain powers."
    given = arguments_of(node, ["x", "degree"], ["raw"])
    is_raw = truth_of(given.get("raw"), default=False)
    if not given or is_raw is None:
        raise pointing(source, node.at, usage)
    degree = given["degree"].text if "degree" in given else "1"
    if degree not in map(str, range(1, MAX_POWER + 1)):
        problem = f"the degree must be a whole number from 1 to {MAX_POWER}, which is the limit."
        raise pointing(source, given["degree"].at, problem)
    _check_base(given["x"], source, int(degree))
    return Variable(node.text, given["x"], int(degree), is_orthogonal=not is_raw)


def _factor(node: Node, source: str) -> Variable:
    inner = node.parts[0]
    if node.marks != ("",) or not (inner.kind == "name" or is_condition(inner)):
        problem = (
            "factor() takes one column, as in factor(x). To choose the baseline, write "
            'relevel(x, ref = "level").'
        )
        raise pointing(source, node.at, problem)
    _check_base(inner, source)
    return Variable(node.text, inner, is_factor=True)


def _releveled(node: Node, source: str) -> Variable:
    given = arguments_of(node, ["x", "ref"])
    if "ref" not in given:
        raise pointing(source, node.at, 'write relevel(g, ref = "level").')
    inner, ref = variable_of(given["x"], source), given["ref"]
    if not (inner.is_factor or inner.is_bare):
        raise pointing(source, given["x"].at, "relevel() takes a column of categories.")
    if ref.kind != "text":
        level = text_node(ref.value or "level").text
        raise pointing(source, ref.at, f"put the level in quotes, as in ref = {level}.")
    return Variable(node.text, inner.base, is_factor=True, baseline=ref.value)
