"""Reads NIST's Statistical Reference Datasets, for the tests and for tools/accuracy.py."""

from __future__ import annotations

import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

DEGREES = {"Norris": 1, "Pontius": 2, "Filip": 10, **{f"Wampler{k}": 5 for k in range(1, 6)}}
REGRESSIONS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *list(DEGREES)[3:]]
ANALYSES_OF_VARIANCE = ["SiRstv", "AtmWtAg", *(f"SmLs0{k}" for k in range(1, 10))]
UNIVARIATE = [
    "Lew",
    "Lottery",
    "Mavro",
    "Michelso",
    "PiDigits",
    *(f"NumAcc{k}" for k in range(1, 5)),
]


class Dataset(NamedTuple):
    name: str
    notes: str
    columns: list[list[float]]

    def certified(self, label: str) -> list[list[Decimal]]:
        """The numbers that follow the label, on each line that has it and some."""
        lines = re.findall(
            rf"(?m){label}((?: +(?:-?[\d.]+(?:E[-+]\d+)?|Infinity))+) *$", self.notes
        )
        return [[Decimal(number) for number in line.split()] for line in lines]

    def regression(self) -> tuple[str, dict[str, list[float]]]:
        """The formula and the data."""
        y, *xs = self.columns
        if len(xs) > 1:
            return "y ~ .", {"y": y, **{f"x{k}": x for k, x in enumerate(xs, 1)}}
        degree = DEGREES.get(self.name)
        return f"y ~ poly(x, {degree}, raw = TRUE)" if degree else "y ~ 0 + x", {"y": y, "x": xs[0]}


def read(folder: Path, name: str) -> Dataset:
    lines = (folder / f"{name}.dat").read_text().splitlines()
    rows = [map(float, line.split()) for line in lines[60:] if line.strip()]
    return Dataset(name, "\n".join(lines[:60]), [list(column) for column in zip(*rows)])
