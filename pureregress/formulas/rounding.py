"""What the rank rule asks of a design: which rounded variables are in each column, and how."""

from __future__ import annotations

from collections.abc import Mapping

from ..engine.exact import DOUBLE, EXACT
from ..engine.least_squares import LeastSquares
from ..engine.rank import RankRule, Rounded, rounding_errors
from ..engine.sums import Sums
from .design import Design, mixed_sums
from .evaluation import IN_FLOATS, divides_by_a_column, whole_power
from .expressions import is_condition
from .syntax import Node, names_in


def solve_design(design: Design, plain: Sums, rounding: Mapping[str, int]) -> LeastSquares:
    """The fit, from the sums of the plain columns and how far each of the data's may be off."""
    errors = rounding_errors(plain, *rounded_variables(design, rounding))
    sums, errors = mixed_sums(plain, design.recipes), mixed_sums(errors, design.recipes)
    return LeastSquares(sums, design.has_intercept, RankRule.of(sums, errors, design.has_intercept))


def rounded_variables(
    design: Design, rounding: Mapping[str, int]
) -> tuple[list[Rounded], list[tuple[int, int]]]:
    """The variables that may be off, and the columns that are logarithms. The last column is y."""
    nodes: dict[str, Node] = {}
    within = {text: _powers_in(node, nodes) for text, node in design.expressions.items()}
    columns = [_product([(within[text], k) for text, k in each.powers]) for each in design.plain]
    columns.append(_powers_in(design.response, nodes))
    variables: list[Rounded] = []
    logarithms = []
    for text, node in nodes.items():
        if parts := rounding_of(node, rounding):
            variables.append(
                (parts, {k: own[text] for k, own in enumerate(columns) if text in own})
            )
            if node.kind == "call" and "log" in node.value:
                logarithms += [(parts, k) for k, own in enumerate(columns) if own == {text: 1}]
    return variables, logarithms


def _powers_in(node: Node, variables: dict[str, Node]) -> dict[str, int]:
    """The expression as a product of powers: x²·z is {x: 2, z: 1}.

    A part that is no such product, like log(x), is a variable of its own. Each variable is
    entered in `variables`.
    """
    if not names_in(node) or is_condition(node):
        return {}
    if node.kind == "sign" or (node.kind == "call" and node.value == "I"):
        return _powers_in(node.parts[0], variables)
    if node.kind == "^" and (power := whole_power(node)) is not None:
        return _product([(_powers_in(node.parts[0], variables), power)])
    if node.kind == "*" and not divides_by_a_column(node):
        return _product([(_powers_in(part, variables), 1) for part in node.parts])
    variables[node.text] = node
    return {node.text: 1}


def _product(factors: list[tuple[dict[str, int], int]]) -> dict[str, int]:
    """The powers in a product of such products, each of which is raised to a power."""
    total: dict[str, int] = {}
    for powers, exponent in factors:
        for variable, power in powers.items():
            total[variable] = total.get(variable, 0) + power * exponent
    return total


def rounding_of(variable: Node, rounding: Mapping[str, int]) -> int:
    """How far an expression may be off, given how far the columns in it may be."""
    if variable.kind == "name":
        return rounding.get(variable.value, EXACT)
    own = DOUBLE if any(map(is_done_in_floats, variable.walk())) else EXACT
    return max(own, *[rounding.get(name, EXACT) for name in names_in(variable)])


def is_done_in_floats(node: Node) -> bool:
    if node.kind == "call":
        return node.value in IN_FLOATS or node.value == "scale"
    if node.kind == "^":
        return whole_power(node) is None
    return divides_by_a_column(node)
