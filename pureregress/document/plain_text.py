"""A document as plain text of 80 columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import IO

from ..characters import can_encode, encoding_of, pad, printable, shorten, to_ascii, width, wrap
from .blocks import Block, Code, Equation, Grid, Heading, Highlight, Lines, Picture, Title, typeset

COLUMNS = 80
_PICTURE_SIZE = {"width": 72, "height": 20}
_INDENT = "    "
_GAP = "  "
_BLANK = "_" * 5
_WIDEST_CELL = COLUMNS // 2
_LEAST_FOR_NAMES, _NAMES_IN_A_SPLIT_TABLE = 11, 30  # columns
_TIE = "\0"  # Stands in for a space at which no line may break. Printable text never holds it.


def render(blocks: Sequence[Block]) -> str:
    """The text for a file, which can hold any character."""
    return _Layout(printable, ascii=False).text(blocks)


def text_for(stream: IO[str] | None, blocks: Sequence[Block]) -> str:
    """The text for a stream, with symbols spelled out if it cannot encode them all."""
    text = _Layout(printable).text(blocks)
    if can_encode(text, stream):
        return text
    encoding = encoding_of(stream)
    return _Layout(lambda words: to_ascii(printable(words), encoding)).text(blocks)


class _Layout:
    """Words are spelled before they are measured, as spelling changes their width."""

    def __init__(self, spell: Callable[[str], str], **drawing: bool) -> None:
        self.spell, self.drawing = spell, drawing

    def text(self, blocks: Sequence[Block]) -> str:
        lines: list[str] = []
        for before, block in zip([None, *blocks], blocks):
            if own := self.lines(block):
                if lines and not _is_attached(before, block):
                    lines.append("")
                lines += own
        return "\n".join(lines)

    def lines(self, block: Block) -> list[str]:
        if isinstance(block, (Title, Heading)):
            return self.paragraph(block.words)
        if isinstance(block, Lines):
            return [line for words in block.statements for line in self.paragraph(words)]
        if isinstance(block, Highlight):
            return wrap("  " + self.spell(block.words), COLUMNS, "  " + _INDENT)
        if isinstance(block, Code):
            return [_INDENT + self.spell(block.line)]
        if isinstance(block, Equation):
            return _equation([self.spell(side) for side in block.sides])
        if isinstance(block, Grid):
            blank = _BLANK if block.is_form else ""
            rows = [[self.spell(cell) or blank for cell in row] for row in block.rows]
            return _table(rows, block.text_columns)
        if isinstance(block, Picture):
            drawing, caption = block.drawn("text", color=False, **_PICTURE_SIZE, **self.drawing)
            return [*drawing.splitlines(), *self.paragraph(caption)]
        return self.paragraph(block)

    def paragraph(self, words: str) -> list[str]:
        text = typeset(words, self.spell, self.formula)
        return [line.replace(_TIE, " ") for line in wrap(text, COLUMNS) if line]

    def formula(self, maths: str) -> str:
        """A short one stays in one piece."""
        spelled = self.spell(maths)
        return spelled.replace(" ", _TIE) if len(spelled) < COLUMNS // 2 else spelled


def _is_attached(before: Block | None, block: Block) -> bool:
    """Whether a block follows the one before it with no empty line between."""
    if isinstance(before, Heading):
        return isinstance(block, (str, Lines))
    if isinstance(before, Equation):
        return isinstance(block, Equation)
    return isinstance(block, Code)


def _equation(sides: list[str]) -> list[str]:
    """On one line if it fits, and else with each = under the first."""
    whole = _INDENT + " ".join(sides)
    if width(whole) <= COLUMNS:
        return [whole]
    margin = _INDENT + " " * min(width(sides[0]) + 1, COLUMNS // 4)
    lines = [_INDENT + " ".join(sides[:2]), *(margin + side for side in sides[2:])]
    return [part for line in lines for part in wrap(line, COLUMNS, margin + _INDENT)]


def _table(rows: list[list[str]], text_columns: int) -> list[str]:
    """Aligned lines. A long name gets a line of its own, and spare columns go on below."""
    rows = [[name, *(shorten(cell, _WIDEST_CELL, "...") for cell in rest)] for name, *rest in rows]
    widths = [max(map(width, column)) for column in zip(*rows)]
    room = COLUMNS - sum(len(_GAP) + own for own in widths[1:])
    widths[0] = min(widths[0], room if room >= _LEAST_FOR_NAMES else _NAMES_IN_A_SPLIT_TABLE)
    alignments = ["<" if column < text_columns else ">" for column in range(len(widths))]

    lines = []
    for columns in _columns_that_fit(widths):
        lines.append("")
        for row in rows:
            name = row[0]
            if width(name) > widths[0]:
                lines += wrap(name, COLUMNS)
                name = ""
            cells = [pad(row[k], widths[k], alignments[k]) for k in columns]
            lines.append(_GAP.join([pad(name, widths[0], alignments[0]), *cells]).rstrip())
    return lines[1:]


def _columns_that_fit(widths: list[int]) -> Iterator[list[int]]:
    """The columns after the first, in groups that each fit beside the first."""
    group: list[int] = []
    used = widths[0]
    for column in range(1, len(widths)):
        needed = len(_GAP) + widths[column]
        if used + needed > COLUMNS:
            yield group
            group, used = [], widths[0]
        group.append(column)
        used += needed
    yield group
