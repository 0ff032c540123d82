"""What may stand inside I(), log(), the weights or a condition, and what it is made of."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from decimal import Decimal

from ..document.wording import listed
from ..errors import MAX_POWER, RegressionError
from .evaluation import IN_FLOATS, constant
from .syntax import TRUTHS, Node, names_in, pointing

FUNCTIONS = ("I", "abs", *IN_FLOATS, "scale")
_AROUND_A_TERM = ("poly", "factor", "relevel")
_WAYS_ROUND = {
    "offset": "Subtract it from the response instead, as in I(y - z) ~ x.",
    "C": "For categories, write factor(x).",
    "as.character": "For categories, write factor(x).",
    "as.numeric": 'A column of numbers needs no function. For a 0 or 1, write I(g == "level").',
    "ifelse": "A condition counts as 0 or 1, as in I((x > 100) * (x - 100)).",
    "pmax": "A condition counts as 0 or 1, so pmax(x - 100, 0) is I((x > 100) * (x - 100)).",
    "cut": "For two classes, write I(x > 100).",
    "interaction": "Write a:b.",
    "ln": "The natural logarithm is log(x).",
    "np.log": "Write log(x).",
    "log1p": "Write log(1 + x).",
    "center": "Write scale(x, scale = FALSE).",
    "mean": "Write its value out. In a formula, scale(x, scale = FALSE) centers x.",
    "ns": "For a smooth curve, try poly(x, 3).",
    "bs": "For a smooth curve, try poly(x, 3).",
    "is.na": "It is only for choosing rows, as in the condition !is.na(x).",
    "c": "For one of several values, write g == 'a' | g == 'b'.",
    "Q": "Put a name with spaces or symbols in backticks, like `room size`.",
}


def is_condition(node: Node) -> bool:
    return node.kind in ("==", "&", "|", "!")


def compared_names(node: Node) -> set[str]:
    """The columns that stand alone in a condition, where they may hold text."""
    conditions = filter(is_condition, node.walk())
    return {side.value for each in conditions for side in each.parts if side.kind == "name"}


def numeric_names(node: Node, text_columns: Collection[str]) -> list[str]:
    """The columns that an expression needs as numbers."""
    as_text = {
        id(side)
        for condition in filter(is_condition, node.walk())
        for side in condition.parts
        if side.value in text_columns
    }
    names = [part.value for part in node.walk() if part.kind == "name" and id(part) not in as_text]
    return list(dict.fromkeys(names))


def arguments_of(call: Node, order: Sequence[str], more: Sequence[str] = ()) -> dict[str, Node]:
    """A call's arguments by name, or nothing if they are not these. `more` go by name only."""
    given = {key: part for key, part in zip(call.marks, call.parts) if key}
    unnamed = [part for key, part in zip(call.marks, call.parts) if not key]
    given.update(zip([key for key in order if key not in given], unnamed))
    is_right = len(given) == len(call.parts) and order[0] in given and {*given} <= {*order, *more}
    return given if is_right else {}


def truth_of(node: Node | None, default: bool) -> bool | None:
    """The value of an argument such as raw = TRUE; None if it is something else."""
    return default if node is None else {**TRUTHS, "T": True, "F": False}.get(node.value)


def scale_arguments(call: Node) -> tuple[bool | None, bool | None]:
    """Whether scale() is to center, and whether it is to divide."""
    given = arguments_of(call, ["x", "center", "scale"])
    if not given or given["x"] is not call.parts[0]:
        return None, None
    return truth_of(given.get("center"), True), truth_of(given.get("scale"), True)


def check(node: Node, source: str) -> float:
    """Refuse what is not arithmetic, and return the degree, which bounds the size of the integers.

    A constant counts as a small part of a degree, by its length.
    """
    _check_form(node, source)
    parts = node.parts[:1] if node.kind == "call" else node.parts
    degrees = []
    for part in parts:  # A comprehension would double the depth of the recursion.
        if not (node.kind == "==" and part.kind in ("text", "truth")):
            degrees.append(check(part, source))
    if node.kind == "number":
        degree = max(1, math.log2(max(Decimal(node.text).as_integer_ratio()))) / 1100
    elif node.kind == "^":
        degree = _degree_of_power(node, degrees[0], source)
    elif node.kind == "name" or node.value in IN_FLOATS or is_condition(node):
        degree = 1
    elif node.kind == "*":
        degree = sum(degrees)
    else:
        degree = max(degrees)
    if degree >= MAX_POWER + 1:
        raise power_too_high(node, source)
    return degree


def _check_form(node: Node, source: str) -> None:
    if node.kind in (".", ":"):
        problem = f'"{node.kind}" has no meaning in arithmetic. Use names and *.'
        raise pointing(source, node.at, problem)
    if node.kind == "text":
        problem = (
            "quoted text can only be compared, as in g == 'a' | g == 'b'. A column's name goes in "
            "backticks."
        )
        raise pointing(source, node.at, problem)
    if node.kind == "==" and not names_in(node):
        problem = f"{node.text} uses no column. A column's name goes in backticks, not in quotes."
        raise pointing(source, node.at, problem)
    if node.kind != "call":
        return
    if node.value in _AROUND_A_TERM:
        problem = f"{node.value}() cannot be used here. It goes around a whole term."
        raise pointing(source, node.at, problem)
    if node.value not in FUNCTIONS:
        way_round = _WAYS_ROUND.get(node.value) or (
            f"The functions are {listed([*FUNCTIONS, *_AROUND_A_TERM], 20)}. For any other, add "
            "a column to the table. A name with brackets goes in backticks."
        )
        raise pointing(source, node.at, f"{node.value}() is not supported. {way_round}")
    if node.value == "scale":
        if None in scale_arguments(node) or not names_in(node.parts[0]):
            problem = "write scale(x), or scale(x, scale = FALSE) only to center it."
            raise pointing(source, node.at, problem)
    elif node.marks != ("",):
        problem = f"{node.value}() takes just one argument."
        if node.value == "log":
            problem += " For another base, write log2(x), log10(x) or I(log(x) / log(5))."
        raise pointing(source, node.parts[-1].at, problem)


def _degree_of_power(node: Node, degree_of_base: float, source: str) -> float:
    power = constant(node.parts[1], source)
    if power is not None and abs(power) > MAX_POWER:
        return math.inf
    if power is not None and power.denominator == 1:
        return degree_of_base * abs(power.numerator)
    return 1  # It is worked out in floats.


def power_too_high(node: Node, source: str) -> RegressionError:
    problem = f"this is a power above {MAX_POWER}, which is the limit. Use a lower one."
    return pointing(source, node.at, problem)
