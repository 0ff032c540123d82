"""From the text of a formula to a tree. Nothing is ever evaluated as Python."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from ..display.text import printable, quoted, width
from ..errors import RegressionError
from ..limits import MAX_DIGITS, MAX_FORMULA_LENGTH, MAX_NESTING

# A name is any run of characters but blanks and ASCII punctuation, so every script will do.
_TOKEN = (
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\s!-\-/:-@\[-^`{-~～〜]+)|(?P<quoted>`(?:\\[`\\]|[^`])+`)|(?P<symbol>\*\*|\S)"
)
# From the loosest binding to the tightest. Tighter still are a sign, and then ^.
_CHAINS = (("+", "-"), ("*", "/"), (":",))
_SYNONYMS = {"**": "^", "～": "~", "〜": "~"}
_SPACED = {"+": " + ", "-": " - ", "*": " * ", "/": "/", ":": ":"}
_RESERVED_IN_R = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA"
_USE_BACKTICKS = "Put a name with spaces or symbols in backticks, like `room size`."


class Token(NamedTuple):
    kind: str
    text: str
    at: int


class Node(NamedTuple):
    """A name, a number, a call, a sign, a power, or a chain such as a + b - c."""

    kind: str  # "name", "number", ".", "call", "sign", "^", or a chain's "+", "*" or ":"
    text: str  # As R would print it, without its own brackets.
    at: int
    value: str = ""  # The name, the function, the sign, or the number as it was typed.
    parts: tuple[Node, ...] = ()
    marks: tuple[str, ...] = ()  # For each part, its operator in a chain or its keyword in a call.
    brackets: int = 0

    def shown(self) -> str:
        return "(" * self.brackets + self.text + ")" * self.brackets


def pointing(text: str, at: int, problem: str) -> RegressionError:
    """An error that shows the formula with a caret under the place."""
    start = max(0, at - 50)
    before, after = printable(text[start:at]), printable(text[at : start + 76])
    return RegressionError(
        f"In the formula, at character {at + 1}: {problem}\n"
        f"  {before}{after}\n  {' ' * width(before)}^"
    )


def spelled(name: str) -> str:
    """A column's name as a formula has it: in backticks, unless R would take it bare."""
    is_word = all(c in "._" or c.isalnum() or unicodedata.category(c)[0] == "M" for c in name)
    starts_well = name[:1].isalpha() or (name[:1] == "." and name[1:2].isalpha())
    if is_word and starts_well and name not in _RESERVED_IN_R.split():
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def name_node(name: str, at: int = 0) -> Node:
    return Node("name", spelled(name), at, name)


def parse_formula(text: str) -> tuple[Node, Node]:
    """The two sides of the ~.

    >>> [side.text for side in parse_formula("log(y)~a*b+I( x**2 )")]
    ['log(y)', 'a * b + I(x^2)']
    """
    parser = _Parser(text)
    left = parser.chain()
    parser.expect("~", 'a formula needs a ~ after the response, as in "y ~ x".')
    right = parser.chain()
    parser.expect("", "an operator such as + is missing.")
    return left, right


def parse_expression(text: str) -> Node:
    """Arithmetic on columns, such as the weights 1/x^2."""
    parser = _Parser(text)
    node = parser.chain()
    parser.expect("", "an operator such as * is missing.")
    return node


class _Parser:
    """Recursive descent, with one method for each level of binding."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise RegressionError(
                f"The formula is over {MAX_FORMULA_LENGTH:,} characters long, which is the limit. "
                "Write . for all the other columns."
            )
        self.text, self.depth = text, -1
        found = [
            Token(str(match.lastgroup), _SYNONYMS.get(match[0], match[0]), match.start())
            for match in re.finditer(_TOKEN, text)
        ]
        self.tokens = [Token("end", "", len(text)), *reversed(found)]  # The next one is on top.

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def expect(self, symbol: str, problem: str) -> None:
        if self.next.text != symbol:
            if self.next.kind == "symbol" and self.next.text not in "~(),=":
                problem = "the operators are only + - * / : and ^."
            found = f"found {quoted(self.next.text)}, but " if self.next.text else ""
            advice = f" {_USE_BACKTICKS}" if self.next.text not in ("", "~", ")", "=") else ""
            raise pointing(self.text, self.next.at, found + problem + advice)
        self.tokens.pop()

    def chain(self, level: int = 0) -> Node:
        operators, parts, marks = _CHAINS[level], [], [_CHAINS[level][0]]
        while True:
            parts.append(self.chain(level + 1) if level + 1 < len(_CHAINS) else self.signed())
            if self.next.text not in operators:
                break
            marks.append(self.tokens.pop().text)
        if len(parts) == 1:
            return parts[0]
        rest = "".join(_SPACED[mark] + part.shown() for mark, part in zip(marks[1:], parts[1:]))
        text = parts[0].shown() + rest
        return Node(operators[0], text, parts[0].at, "", tuple(parts), tuple(marks))

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            problem = f"the nesting is deeper than {MAX_NESTING}, which is the limit. Simplify it."
            raise pointing(self.text, self.next.at, problem)
        if self.next.text in ("+", "-"):
            sign, part = self.tokens.pop(), self.signed()
            node = Node("sign", sign.text + part.shown(), sign.at, sign.text, (part,))
        else:
            node = self.atom()
            if self.next.text == "^":
                caret, power = self.tokens.pop(), self.signed()
                node = Node("^", f"{node.shown()}^{power.shown()}", caret.at, "", (node, power))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        kind, text, at = token = self.tokens.pop()
        if kind == "number":
            return Node("number", self.number_text(token), at, text)
        if kind == "quoted":
            return name_node(re.sub(r"\\([`\\])", r"\1", text[1:-1]), at)
        if kind == "name" and self.next.text == "(":
            return self.call(token)
        if kind == "name":
            return Node("." if text == "." else "name", text, at, text)
        if text == "(":
            node = self.chain()
            self.expect(")", f"the bracket at character {at + 1} is not closed. Add a ).")
            return node._replace(brackets=node.brackets + 1)
        if text == "`":
            raise pointing(self.text, at, "this backtick is not closed. Add one after the name.")
        found = f", not {quoted(text)}. {_USE_BACKTICKS}" if text else "."
        raise pointing(self.text, at, f"a column's name should come here{found}")

    def call(self, function: Token) -> Node:
        parts: list[Node] = []
        keywords = []
        while not parts or self.next.text == ",":
            self.tokens.pop()
            keywords.append("")
            if self.next.kind == "name" and self.tokens[-2].text == "=":
                keywords[-1] = self.tokens.pop().text
                self.tokens.pop()
            parts.append(self.chain())
        self.expect(")", f"{function.text}( is not closed. Add a ).")
        arguments = (f"{key} = " * bool(key) + part.shown() for key, part in zip(keywords, parts))
        text = f"{function.text}({', '.join(arguments)})"
        return Node("call", text, function.at, function.text, tuple(parts), tuple(keywords))

    def number_text(self, token: Token) -> str:
        """A number as R prints it: with an exponent where that is shorter."""
        mantissa, _, exponent = token.text.lower().partition("e")
        is_short = len(mantissa) <= MAX_DIGITS and len(exponent) < 10
        value = float(token.text) if is_short else float("inf")
        if value == float("inf") or (value == 0 and float(mantissa) != 0):
            problem = "this number is beyond the range of a float. Rescale the column instead."
            raise pointing(self.text, token.at, problem)
        if value == 0:
            return "0"
        fixed = f"{Decimal(token.text):f}"
        fixed = fixed.rstrip("0").rstrip(".") if "." in fixed else fixed
        digits = fixed.replace(".", "").strip("0")
        scientific = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{Decimal(fixed).adjusted():+03d}"
        return scientific if len(scientific) < len(fixed) else fixed
