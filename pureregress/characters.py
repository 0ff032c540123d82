"""Users' text in a terminal: harmless, measured in columns, and in ASCII where need be."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from typing import IO

# Controls, line breaks and lone surrogates; and the marks that reverse what follows them.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_UNSAFE_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff"

_LOCALE_SETTINGS = ("LC_ALL", "LC_CTYPE", "LANG")

SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_ASCII_SPELLINGS: dict[str, str | int | None] = {
    "−": "-", "–": "-", "—": "-", "·": "*", "×": "*", "…": "...", "⋮": ":", "≈": "~", "±": "+/-",
    "≤": "<=", "≥": ">=", "→": "->", "√": "sqrt", "Σ": "Sum ", "σ": "sigma", "β": "beta",
    "χ": "chi",
    "ŷ": "y_hat", "ȳ": "y_bar", "\u0304": "_bar", "\u0302": "_hat", "ᵀ": "'", "─": "-", "│": "|",
}  # fmt: skip
# In Japan a triangle is a minus sign, and cp932 has the ¥ where ASCII has the backslash.
_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，＋－％＄￥￡（）：／−–△▲\\\u00a0\u202f\u2009\u3000’",
    "0123456789.,+-%$¥£():/----¥    '",
)


def printable(text: str) -> str:
    r"""The text on one line, with each control character spelled out.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character in "\t\r\n":
        return " "
    if character in _UNSAFE_MARKS or unicodedata.category(character) in _UNSAFE_CATEGORIES:
        return ascii(character)[1:-1]
    return character


def quoted(text: str) -> str:
    """A cell or a name as a message shows it."""
    return f'"{shorten(printable(text[:200]), 60)}"'


def folded(text: str) -> str:
    """What is left of a name when case, spacing and Unicode form are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def in_ascii(text: str) -> str:
    """Full-width digits, typographic minus signs and odd spaces as their ASCII twins."""
    if text.isascii() and "\\" not in text:
        return text
    return text.replace("△ ", "△").replace("▲ ", "▲").translate(_LOOKALIKES)


def width(text: str) -> int:
    """How many columns of a terminal the text takes.

    >>> width("年度"), width("x̄")
    (4, 1)
    """
    return len(text) if text.isascii() else sum(map(_character_width, text))


@lru_cache(maxsize=4096)
def _character_width(character: str) -> int:
    # The range holds the Hangul vowels and finals, which join the letter before them.
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def pad(text: str, columns: int, align: str = "<") -> str:
    """Fill the text out to a width, aligned "<", ">" or "^" as in `format`."""
    spare = columns - width(text)
    before = {"<": 0, "^": spare // 2, ">": spare}[align]
    return " " * before + text + " " * (spare - before)


def head(text: str, columns: int) -> str:
    """As much of the text as fits."""
    used = 0
    for index, character in enumerate(text):
        used += _character_width(character)
        if used > columns:
            return text[:index]
    return text


def shorten(text: str, columns: int, ellipsis: str = "…") -> str:
    """The text if it fits, or else its start and an ellipsis."""
    if width(text) <= columns:
        return text
    return head(head(text, columns - len(ellipsis)) + ellipsis, columns)


def wrap(text: str, columns: int, indent: str = "") -> list[str]:
    """Break the text into lines, at spaces where it can. Lines after the first are indented.

    `textwrap` counts characters, and so overruns on wide scripts.
    """
    lines = []
    # Most lines fit even if all but their ASCII is wide, which is quicker to see.
    while 2 * len(text) - len(text.encode("ascii", "ignore")) > columns and width(text) > columns:
        start = head(text, columns) or text[0]
        space = text.rfind(" ", len(indent) + 1, len(start) + 1)
        end = space if space > 0 else max(len(start), len(indent) + 1)
        lines.append(text[:end].rstrip())
        text = indent + text[end:].lstrip(" ")
    return [*lines, text]


def superscript(power: int) -> str:
    """A whole number in raised digits."""
    return "".join(SUPERSCRIPTS[int(digit)] for digit in str(power))


def subscript(index: int) -> str:
    """A whole number in lowered digits."""
    return "".join(SUBSCRIPTS[int(digit)] for digit in str(index))


def to_ascii(text: str, encoding: str = "ascii") -> str:
    """Symbols spelled in ASCII, and any other character that the encoding lacks as its escape.

    >>> to_ascii("y = 2 − 3·x¹²")
    'y = 2 - 3*x^12'
    """
    if text.isascii():
        return text
    text = re.sub(f"[⁻{SUPERSCRIPTS}]+", r"^\g<0>", text)
    text = text.translate(str.maketrans("⁻" + SUPERSCRIPTS + SUBSCRIPTS, "-" + 2 * "0123456789"))
    text = text.translate(str.maketrans(_ASCII_SPELLINGS))
    return text.encode(encoding, "backslashreplace").decode(encoding)


def encoding_of(stream: IO[str] | None) -> str:
    """Python writes UTF-8 even where the locale or TERM says that a terminal has only ASCII."""
    locale = next(filter(None, map(os.environ.get, _LOCALE_SETTINGS)), "")
    is_poor = locale in ("C", "POSIX") or os.environ.get("TERM") == "dumb"
    if is_poor and getattr(stream, "isatty", bool)():
        return "ascii"
    return getattr(stream, "encoding", None) or "utf-8"


def can_encode(text: str, stream: IO[str] | None) -> bool:
    """Whether the text can be written to the stream as it is."""
    try:
        text.encode(encoding_of(stream))
    except UnicodeEncodeError:
        return False
    return True
