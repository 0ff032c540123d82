"""The working as data, and as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from ..display.printout import COLUMNS, Block, Grid, lay_out
from ..display.text import width
from ..errors import RegressionError
from .calculation import Line, Notation

Item = Union[str, Line, Grid]  # A remark, a line of working, or a table.

TEXT = Notation(
    {"+": "{} + {}", "−": "{} − {}", "·": "{}·{}", "/": "{} / {}", "√": "√({})", "(": "({})"},
    symbol=str,
    number=str,
)


class Step(NamedTuple):
    title: str
    why: str
    items: Sequence[Item]


class Explanation(NamedTuple):
    """The steps of a solution. It prints as text, and is typeset in a notebook."""

    title: str
    steps: list[Step]

    def render(self, format: str = "text") -> str:
        """The working as "text", "markdown", or a "latex" document."""
        if format == "text":
            return lay_out(_blocks(self))
        if format not in ("markdown", "latex"):
            raise RegressionError(f'The format is "text", "markdown" or "latex", not {format!r}.')
        from . import typesetting

        return typesetting.latex(self) if format == "latex" else typesetting.markdown(self)

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def _blocks(explanation: Explanation) -> Iterator[Block]:
    yield explanation.title
    for number, step in enumerate(explanation.steps, 1):
        yield from ["", f"{number}. {step.title}", step.why]
        before = None
        for item in step.items:
            if not (isinstance(item, Line) and isinstance(before, Line)):
                yield ""
            yield from _lines(item) if isinstance(item, Line) else [item]
            before = item


def _lines(line: Line) -> list[str]:
    """On one line if it fits, and else with each = under the first."""
    (_, symbol), *sides = line.sides(TEXT)
    parts = [f"{sign} {text}" for sign, text in sides]
    if width(whole := " ".join(["   ", symbol, *parts])) <= COLUMNS:
        return [whole]
    margin = " " * (5 + width(symbol))
    return [f"    {symbol} {parts[0]}", *(margin + part for part in parts[1:])]
