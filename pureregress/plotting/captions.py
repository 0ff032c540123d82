"""What the legend says about a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..display.numbers import share

if TYPE_CHECKING:
    from ..models.model import Model

_LONGEST_EQUATION = 150


def equation(model: Model) -> str:
    """The equation, or the formula where the equation would crowd out the plot."""
    return model.equation if len(model.equation) <= _LONGEST_EQUATION else model.formula


def quality(model: Model) -> str:
    return f"n = {model.n}, R² = {share(model.r_squared)}".replace("= undefined", "undefined")


def notes(model: Model) -> list[str]:
    """Both, for a plot in which no single line stands for the model."""
    return [equation(model), quality(model)]
