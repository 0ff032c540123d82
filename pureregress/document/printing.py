"""A document at the prompt, in a notebook, and in a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from ..errors import RegressionError
from .blocks import Block, Grid
from .plain_text import text_for
from .wording import WHOLE_DIGITS_OF_A_SUM, listed, p_value, significant

FORMATS = {".html": "html", ".md": "markdown", ".tex": "latex", ".txt": "text"}


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's ending asks for. A name without one, as /dev/stdout, gets text."""
    ending = os.path.splitext(path)[1].lower() or ".txt"
    if ending not in FORMATS:
        endings = listed(list(FORMATS), conjunction="or")
        raise RegressionError(f"The name {path} gives no format. End it with {endings}.")
    return FORMATS[ending]


class Document:
    """Blocks in order. `inputs` are the files that the data came from, which `save` spares."""

    def __init__(self, blocks: Iterable[Block], inputs: Iterable[str] = ()) -> None:
        self.blocks = list(blocks)
        self.inputs = list(inputs)

    def render(self, format: str = "text") -> str:
        """The document as "text" for the terminal, or as "markdown", "latex" or "html"."""
        if format == "text":
            return _Verbatim(self)
        return _Verbatim(self.content(format).decode().removesuffix("\n"))

    def content(self, format: str) -> bytes:
        """What a file of this format holds: UTF-8, whatever the terminal can show."""
        if format not in FORMATS.values():
            formats = listed([f'"{name}"' for name in FORMATS.values()], conjunction="or")
            raise RegressionError(f"The format is {formats}, not {format!r}.")
        # Each format has a module, with a function `render(blocks)`.
        printer = import_module(".plain_text" if format == "text" else f".{format}", __package__)
        return f"{printer.render(self.blocks)}\n".encode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .html, .md, .tex or .txt file."""
        from ..tables import saving

        saving.save(path, self.content(format_of(path)), self.inputs)

    def __repr__(self) -> str:
        return text_for(sys.stdout, self.blocks)

    def _repr_html_(self) -> str:
        from .html import fragment

        return fragment(self.blocks)


class _Verbatim(str):
    """Text that shows as itself at the prompt, without quotes or escapes."""

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class Printout(_Verbatim):
    """A document as a string for the terminal, which can still be saved as a page.

    `extras` gives what a page has beyond the string. It is not called until a page is asked for.
    """

    document: Document
    _extras: Callable[[], Iterable[Block]]

    def __new__(cls, document: Document, extras: Callable[[], Iterable[Block]] = list) -> Printout:
        printout = super().__new__(cls, document)
        printout.document, printout._extras = document, extras
        return printout

    def page(self) -> Document:
        """The document with its extras."""
        return Document([*self.document.blocks, *self._extras()], self.document.inputs)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .html, .md, .tex or .txt file."""
        self.page().save(path)

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()


class Statistics(dict[str, dict[str, Any]]):
    """Named rows of named statistics: a dict of dicts that prints as a table."""

    def grid(self) -> Grid:
        keys = list(dict.fromkeys(key for row in self.values() for key in row))
        rows = [[name, *(_cell(row, key) for key in keys)] for name, row in self.items()]
        return Grid([["", *keys], *rows])

    def __repr__(self) -> str:
        return repr(Document([self.grid()]))

    def _repr_html_(self) -> str:
        return Document([self.grid()])._repr_html_()


def _cell(row: dict[str, Any], key: str) -> str:
    value = row.get(key)
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    # In a table of correlations the keys are a user's names, which may be anything.
    is_a_test = "statistic" in row or ("df" in row and "sum_of_squares" in row)
    if is_a_test and key == "p_value":
        return p_value(value)
    if is_a_test and key in ("sum_of_squares", "mean_square"):
        return significant(value, whole=WHOLE_DIGITS_OF_A_SUM)
    return significant(value)
