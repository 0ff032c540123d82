"""What a document is made of.

A plain `str` is text, whatever characters it holds, so a user's names are safe anywhere. Only what
is marked as `Math` is ever read as notation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, Union

from ..errors import RegressionError


class Math(str):
    """Mathematics as it is typed in a terminal, such as Σ(y − ŷ)². `notation` has the rules."""


class Sentence(str):
    """Text with mathematics in it. As a string it is all its parts, run together."""

    parts: Sequence[str]


def _parts_of(words: str) -> Sequence[str]:
    """The stretches of text and of `Math` in a string."""
    return words.parts if isinstance(words, Sentence) else [words]


def typeset(words: str, text: Callable[[str], str], maths: Callable[[str], str]) -> str:
    """The words in some format, given how that format writes text and how it writes `Math`."""
    parts = _parts_of(words)
    return "".join(maths(part) if isinstance(part, Math) else text(part) for part in parts)


def joined(*pieces: str) -> Sentence:
    """The pieces one after another. Unlike `+`, this remembers which of them are `Math`."""
    whole = Sentence("".join(pieces))
    whole.parts = [part for piece in pieces for part in _parts_of(piece) if part]
    return whole


def sentence(template: str, **values: object) -> Sentence:
    """The template with mathematics between its dollar signs, and the values in its braces.

    The values go in last, so a dollar sign in one of them is only a dollar sign.

    >>> sentence("Let $x$ be {name}.", name="$ per $x$").parts
    ['Let ', 'x', ' be $ per $x$.']
    """
    pieces = [piece.format(**values) for piece in template.split("$")]
    pieces[1::2] = map(Math, pieces[1::2])
    return joined(*pieces)


class Title(NamedTuple):
    """The first line of a document. A later title starts a new page."""

    words: str


class Heading(NamedTuple):
    words: str


class Lines(NamedTuple):
    """Short statements that belong together, each on a line of its own."""

    statements: Sequence[str]


class Highlight(NamedTuple):
    """A result that is set apart from the text around it."""

    words: str


class Code(NamedTuple):
    """A line to be pasted, which is therefore never broken."""

    line: str


class Equation(NamedTuple):
    """A formula on a line of its own, as its first side and then each "= side" or "≈ side"."""

    sides: Sequence[str]  # In the notation of `Math`.


class Grid(NamedTuple):
    """A table. Its first column names the rows."""

    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # These come first, and are aligned to the left. Numbers follow.
    has_heading: bool = True  # The first row.
    has_total: bool = False  # The last row.
    is_form: bool = False  # Its empty cells are to be filled in by hand.


class Renderable(Protocol):
    """All that a document needs of a figure."""

    def render(self, renderer: Any, **options: Any) -> Any: ...


class Picture(NamedTuple):
    """A figure, which is not made until it is printed."""

    figure: Callable[[], Renderable]
    caption: str = ""

    def drawn(self, renderer: str, **options: Any) -> tuple[str, str]:
        """The drawing and its caption. A figure that cannot be drawn does not spoil the rest."""
        try:
            return self.figure().render(renderer, **options), self.caption
        except RegressionError as error:
            return "", f"A figure is left out here. {error}"


class GraphPaper(Picture):
    """An empty grid to plot on, which even a format without figures has to draw."""

    axes: tuple[tuple[str, range], tuple[str, range]]  # The name and the rulings of x, and of y.


# A string is a paragraph.
Block = Union[str, Title, Heading, Lines, Highlight, Code, Equation, Grid, Picture]


def reworded(blocks: Sequence[Block], change: Callable[[str], str]) -> list[Block]:
    """The blocks with their text changed, but not their mathematics, nor a line to be pasted."""

    def words(old: str) -> str:
        parts = [part if isinstance(part, Math) else change(part) for part in _parts_of(old)]
        return joined(*parts) if isinstance(old, Sentence) else parts[0]

    def block(old: Block) -> Block:
        if isinstance(old, (Title, Heading, Highlight)):
            return old._replace(words=words(old.words))
        if isinstance(old, Lines):
            return Lines(list(map(words, old.statements)))
        if isinstance(old, Grid):
            return old._replace(rows=[list(map(words, row)) for row in old.rows])
        return words(old) if isinstance(old, str) else old

    return list(map(block, blocks))
