"""A document as Markdown, with its mathematics between dollar signs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..characters import printable
from . import plain_text
from .blocks import Block, Code, Equation, Grid, Heading, Highlight, Lines, Picture, Title, typeset
from .notation import inline, tex

_MARKUP = r"[\\`*_\[\]<>|~&$#@]"
_MAKES_A_LINK = r":(?=//)|(?<=www)\."
_LIST_MARK = r"^([0-9]*)([-+.)])(?= |-|$)"


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_written, blocks)))


def _written(block: Block) -> str:
    if isinstance(block, Title):
        return f"## {_words(block.words)}"
    if isinstance(block, Heading):
        return f"### {_words(block.words)}"
    if isinstance(block, Lines):
        return "\n".join(f"- {_paragraph(words)}" for words in block.statements)
    if isinstance(block, Highlight):
        return f"> {_paragraph(block.words)}"
    if isinstance(block, Code):
        return _fenced(printable(block.line))
    if isinstance(block, Equation):
        return f"$${tex(' '.join(block.sides), stacked=True)}$$"
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Picture):  # An image would have to be a second file.
        return _fenced(plain_text.render([block]))
    return _paragraph(block)


def _fenced(lines: str) -> str:
    fence = "```"
    while fence in lines:
        fence += "`"
    return f"{fence}text\n{lines}\n{fence}"


def _table(grid: Grid) -> str:
    body = [[_words(cell) for cell in row] for row in grid.rows]
    heading = body.pop(0) if grid.has_heading else [""] * len(body[0])
    rule = [":--" if column < grid.text_columns else "--:" for column in range(len(heading))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *body])


def _paragraph(words: str) -> str:
    """At the start of a line, spaces would begin a block of code, and "1." or "-" a list."""
    return re.sub(_LIST_MARK, r"\1\\\2", _words(words).lstrip())


def _words(words: str) -> str:
    return typeset(words, _text, inline)


def _text(words: str) -> str:
    return re.sub(f"{_MARKUP}|{_MAKES_A_LINK}", lambda mark: _escaped(mark[0]), printable(words))


def _escaped(character: str) -> str:
    entity = f"&#{ord(character)};"
    if character in "$\\":  # MathJax reads the finished page, but not across elements.
        return f"<span>{entity}</span>"
    return entity if character in "<>&" else "\\" + character
