"""A remedy as a line to paste into Python, and the condition that a command needs for it too."""

from __future__ import annotations

from collections.abc import Callable

from ..formulas.frame import GIVEN_WEIGHTS
from ..formulas.where import row_variable
from ..models.result import Result
from ..tables.dataset import Dataset
from .doubt import Remedy
from .rewriting import formula_of

Spelling = Callable[[Remedy], str]


def condition_for(remedy: Remedy, data: Dataset, old: str | None) -> str:
    """The old condition, and that which leaves out the rows that the remedy does."""
    origin, word = data.origin, row_variable(data)
    parts = [f"{word} != {origin.number(row)}" for row in remedy.without]
    if remedy.every > 1:
        parts.append(f"{word} %% {remedy.every} == 0")
    if old:
        parts.insert(0, f"({old})" if parts and "|" in old else old)
    return " & ".join(parts)


def in_python(result: Result, remedy: Remedy) -> str:
    """It takes the package to be `pr`, the model `model`, and a list of weights `weights`."""
    if remedy.plot:
        against = f", against={_quoted(remedy.against)}" if remedy.against else ""
        return f"model.plot({_quoted(remedy.plot)}{against}).show()"
    design, weights = result.design, remedy.weights or result.record.weights
    # The model's table has more columns than its data, so a dot is written out.
    same = formula_of(design, design.terms) if design.dot else design.formula
    arguments = [_quoted(remedy.formula or same), "model.table()"]
    if weights:
        arguments.append(f"weights={'weights' if GIVEN_WEIGHTS in weights else _quoted(weights)}")
    if condition := condition_for(remedy, result.data, _own_condition(result)):
        arguments.append(f"where={_quoted(condition)}")
    if remedy.robust:
        arguments.append("robust=True")
    return f"pr.lm({', '.join(arguments)})"


def _own_condition(result: Result) -> str:
    """That of `lm`, which comes after any that its table had already been selected by."""
    if result.given_data is None:  # Then the model's table has gaps in all the other rows.
        return ""
    condition = result.record.where or ""
    for earlier in result.frame.origin.conditions:
        condition = condition.removeprefix(f"({earlier})").removeprefix(earlier).removeprefix(" & ")
    return condition


def _quoted(text: str) -> str:
    """In double quotes, unless it has some of its own."""
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'
