"""Mathematics as it is typed in a terminal, read into the tree that TeX and MathML both need.

The notation is what a reader would take it for: Σ(y − ŷ)², b₁·x₁, √(SSE / 48), e^(b·x), 1.5e-07.
A slash divides all of its term before it by all of its term after it, so Σdx·dy / Σw·dx² is one
fraction. A word of several letters is the name of one thing.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..characters import SUBSCRIPTS, SUPERSCRIPTS

BAR, HAT = "\u0304", "\u0302"
_BETWEEN_TERMS = "+−±=≈<>≤≥,"
_TOKENS = {
    "number": r"[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?",
    "raised": f"[⁻{SUPERSCRIPTS}ᵀ]+",
    "lowered": f"[{SUBSCRIPTS}][{SUBSCRIPTS}.]*",
    "accent": f"[{BAR}{HAT}]",
    "sum": "Σ",
    "name": "[A-Za-z]+|[Α-ω]",
    "sign": r"\S",
}


_SIGNS = {
    "−": "-", "·": r"\cdot", "×": r"\times", "±": r"\pm", "≈": r"\approx", "≤": r"\le",
    "≥": r"\ge", "…": r"\cdots", "⋮": r"\vdots", "%": r"\%", "→": r"\to", "√": r"\surd",
    "∞": r"\infty", "|": r"\vert",
}  # fmt: skip
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"  # The other letters look Latin, and have no command.
_TEMPLATES = {
    "sum": r"\sum",
    "negative": "{{-}}",
    "raised": "{0}^{{{1}}}",
    "lowered": "{0}_{{{1}}}",
    "root": r"\sqrt{{{0}}}",
    "fraction": r"\dfrac{{{0}}}{{{1}}}",
}


class MathNode(NamedTuple):
    """A number, a name or a sign, with its text; or a construction, with its parts."""

    kind: str
    text: str = ""
    parts: Sequence[MathNode] = ()


def terms(formula: str, stacked: bool) -> list[MathNode]:
    """The formula in the pieces between which a line may break. Each but the first has its sign.

    Fractions are `stacked` on a line of their own, and keep their slash within a sentence.
    """
    return _terms(_factors(_tokens(formula), stacked), stacked)


def _tokens(formula: str) -> Iterator[MathNode]:
    pattern = "|".join(f"(?P<{kind}>{token})" for kind, token in _TOKENS.items())
    # NFD takes ŷ apart into y and its hat.
    for match in re.finditer(pattern, unicodedata.normalize("NFD", formula)):
        yield MathNode(str(match.lastgroup), match[0])


def _factors(tokens: Iterator[MathNode], stacked: bool) -> list[MathNode]:
    """Read up to a closing bracket, joining each accent, power and index to what it is on."""
    factors: list[MathNode] = []
    for token in tokens:
        if token.text == ")":
            break
        if token.kind == "accent":
            factors.append(MathNode("accent", token.text, [factors.pop()]))
        elif token.kind in ("raised", "lowered"):
            small = _row(_factors(_tokens(unicodedata.normalize("NFKC", token.text)), False))
            factors.append(MathNode(token.kind, parts=[factors.pop(), small]))
        elif token.text == "^":
            power = _operand(next(tokens), tokens, stacked=False)
            factors.append(MathNode("raised", parts=[factors.pop(), _unbracketed(power)]))
        else:
            factors.append(_operand(token, tokens, stacked))
    return factors


def _operand(token: MathNode, rest: Iterator[MathNode], stacked: bool) -> MathNode:
    """What starts with this token."""
    if token.text == "(":
        return MathNode("bracket", parts=[_row(_terms(_factors(rest, stacked), stacked))])
    if token.text == "√":
        return MathNode("root", parts=[_unbracketed(_operand(next(rest), rest, stacked))])
    if token.text == "-":  # The sign of a negative number, which unlike − starts no new term.
        return MathNode("negative")
    if token.kind == "number" and "e" in token.text:
        digits, exponent = token.text.split("e")
        return _row(_factors(_tokens(f"{digits}×10^({int(exponent)})"), stacked))
    if token.text in ("dx", "dy"):
        return _row([MathNode("name", letter) for letter in token.text])
    if token.text in ("sx", "sy"):
        return MathNode("lowered", parts=[MathNode("name", letter) for letter in token.text])
    return token


def _terms(factors: list[MathNode], stacked: bool) -> list[MathNode]:
    groups: list[list[MathNode]] = []
    for factor in factors:
        if not groups or _starts_a_term(factor):
            groups.append([])
        groups[-1].append(factor)
    return [_row(_with_fraction(group) if stacked else group) for group in groups]


def _starts_a_term(factor: MathNode) -> bool:
    return factor.kind == "sign" and factor.text in _BETWEEN_TERMS


def _with_fraction(term: list[MathNode]) -> list[MathNode]:
    slash = MathNode("sign", "/")
    if slash not in term:
        return term
    start = 1 if _starts_a_term(term[0]) else 0
    middle = term.index(slash)
    top, bottom = _row(term[start:middle]), _row(term[middle + 1 :])
    return [*term[:start], MathNode("fraction", parts=[_unbracketed(top), _unbracketed(bottom)])]


def _row(parts: list[MathNode]) -> MathNode:
    return parts[0] if len(parts) == 1 else MathNode("row", parts=parts)


def _unbracketed(node: MathNode) -> MathNode:
    """A fraction's bar, a root's bar and a raised position do the work of brackets."""
    return node.parts[0] if node.kind == "bracket" else node


def is_tall(node: MathNode) -> bool:
    """Whether brackets around it have to stretch."""
    return node.kind == "fraction" or any(map(is_tall, node.parts))


# Mathematics as TeX, which both LaTeX and Markdown take.


def tex(formula: str, stacked: bool = False) -> str:
    r"""The formula, without the dollar signs around it.

    >>> print(tex("σ = √(Σe² / (n − 2))", stacked=True))
    \sigma = \sqrt{\dfrac{\sum e^{2}}{n - 2}}
    """
    return " ".join(map(_written, terms(formula, stacked)))


def inline(formula: str) -> str:
    """The formula as part of a sentence."""
    return f"${tex(formula)}$"


def command_for(character: str) -> str | None:
    """TeX for a sign or a Greek letter, if it has any."""
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return "\\" + (name.title() if character.isupper() else name.lower())
    return _SIGNS.get(character)


def _written(node: MathNode) -> str:
    parts = [_written(part) for part in node.parts]
    if node.kind in _TEMPLATES:
        return _TEMPLATES[node.kind].format(*parts)
    if node.kind == "row":
        return " ".join(parts)
    if node.kind == "bracket":
        return rf"\left({parts[0]}\right)" if is_tall(node) else f"({parts[0]})"
    if node.kind == "accent":
        return rf"\bar{{{parts[0]}}}" if node.text == BAR else rf"\hat{{{parts[0]}}}"
    if node.kind == "name" and len(node.text) > 1:
        return rf"\operatorname{{{node.text}}}" if node.text == "ln" else rf"\mathrm{{{node.text}}}"
    return node.text if node.kind == "number" else command_for(node.text) or node.text
