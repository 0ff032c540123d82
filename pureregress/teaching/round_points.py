"""Points whose answers are round: draw noisy ones until an exact fit says that they are."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar

from ..engine.basics import normal_equations, solve

Option = TypeVar("Option")


class Dice:
    """Choices that are the same on every Python, which promises that of `random()` alone."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def choose(self, options: Sequence[Option]) -> Option:
        return options[int(self._random() * len(options))]

    def choose_several(self, options: Sequence[Option], count: int) -> list[Option]:
        return sorted(options, key=lambda _: self._random())[:count]


def round_points(setting: Setting, dice: Dice, rows: int | None) -> tuple[list[int], list[int]]:
    """Whole numbers x and y, whose means and coefficients have at most two decimals."""
    is_line = len(setting.trend) == 2
    # With other numbers of rows, a quadratic's elimination runs into endless decimals.
    n = dice.choose(range(5, 11) if is_line else [5, 5, 7, 8])
    n = rows or n  # The dice are thrown in any case, so that a seed keeps its problem.
    while True:
        x = _scattered(setting, n, dice) if is_line else _evenly_spaced(setting, n, dice)
        if _is_round(Fraction(sum(x), n)):
            y = _noisy(setting, x, dice)
            if _is_round(Fraction(sum(y), n)) and _makes_a_good_problem(setting, x, y):
                return x, y


def _scattered(setting: Setting, n: int, dice: Dice) -> list[int]:
    return sorted(dice.choose_several(setting.x_values, n))


def _evenly_spaced(setting: Setting, n: int, dice: Dice) -> list[int]:
    start = dice.choose(range(len(setting.x_values) - n + 1))
    return list(setting.x_values[start : start + n])


def _noisy(setting: Setting, x: list[int], dice: Dice) -> list[int]:
    """The trend, made up to a fifth larger or smaller, plus a miss in each row."""
    size = dice.choose(range(80, 121)) / 100
    misses = range(-setting.scatter, setting.scatter + 1)
    return [round(size * _height(setting.trend, value)) + dice.choose(misses) for value in x]


def _makes_a_good_problem(setting: Setting, x: list[int], y: list[int]) -> bool:
    coefficients = solve(*normal_equations(x, y, degree=len(setting.trend) - 1))
    if not all(map(_is_round, coefficients)):
        return False
    is_believable = all(found * typical > 0 for found, typical in zip(coefficients, setting.trend))
    is_perfect = all(_height(coefficients, a) == b for a, b in zip(x, y))
    return is_believable and not is_perfect


def _height(coefficients: Sequence[Fraction | float], x: int) -> Fraction | float:
    """By Horner's rule, as `sum` does not round floats alike in every Python."""
    height: Fraction | float = 0
    for coefficient in reversed(coefficients):
        height = height * x + coefficient
    return height


def _is_round(value: Fraction) -> bool:
    return 100 % value.denominator == 0


# The settings of the practice problems. All of them are invented.
#
# A seed must go on giving the same problem, so no setting may be added, moved or given other
# numbers.


class Setting(NamedTuple):
    story: str  # With a place for the number of rows.
    x_name: str
    y_name: str
    x_values: range  # Those to choose from.
    trend: tuple[float, ...]  # Typical coefficients of 1, x and, for a quadratic, x².
    scatter: int  # The furthest that y strays from the trend.


LINES = [
    Setting(
        "A teacher asked {n} students how many hours they had studied for a quiz, and noted their "
        "scores out of 50.",
        "hours", "score", range(12), (12, 2.2), 4,
    ),
    Setting(
        "A dealer lists {n} used cars of one make, with their age in years and their price in "
        "thousands.",
        "age", "price", range(1, 13), (32, -1.6), 3,
    ),
    Setting(
        "A gardener measured {n} bean plants, noting each one's age in weeks and its height in "
        "centimetres.",
        "weeks", "height", range(1, 13), (5, 2.8), 3,
    ),
    Setting(
        "On {n} winter days a kiosk noted the temperature at noon, in °C, and how many cups of "
        "soup it sold.",
        "temperature", "cups", range(14), (42, -1.8), 4,
    ),
    Setting(
        "A courier timed {n} deliveries by bicycle, noting the distance in kilometres and the time "
        "in minutes.",
        "distance", "minutes", range(1, 13), (7, 3.2), 4,
    ),
    Setting(
        "A class hung {n} loads from a spring, noting each load in newtons and the spring's length "
        "in centimetres.",
        "load", "length", range(12), (11, 1.5), 2,
    ),
]  # fmt: skip

QUADRATICS = [
    Setting(
        "A farmer gave {n} plots different amounts of fertilizer, in kilograms, and counted the "
        "crates of tomatoes from each.",
        "fertilizer", "crates", range(8), (9, 9, -1.1), 2,
    ),
    Setting(
        "A model rocket was tracked after its motor stopped. Here are {n} readings of the time in "
        "seconds and its height in metres.",
        "time", "height", range(8), (15, 33, -4.9), 3,
    ),
    Setting(
        "A workshop made chairs in {n} sizes of batch, and worked out the cost of one chair for "
        "each size.",
        "batch", "cost", range(1, 9), (48, -10, 1.1), 2,
    ),
    Setting(
        "In {n} trials, a cyclist braked hard at a speed in metres per second, and the distance to "
        "stop was measured in decimetres.",
        "speed", "distance", range(1, 9), (4, 1.5, 1), 2,
    ),
]  # fmt: skip
