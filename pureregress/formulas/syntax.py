"""From the text of a formula to a tree. Nothing is ever evaluated as Python."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ..characters import printable, quoted, width
from ..errors import MAX_DIGITS, MAX_FORMULA_LENGTH, MAX_NESTING, RegressionError

# A name is any run of characters but blanks and ASCII punctuation, so every script will do.
_TOKEN = (
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\s!-\-/:-@\[-^`{-~]+)|(?P<quoted>`(?:\\[`\\]|[^`])+`)"
    r"""|(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    r"|(?P<symbol>\*\*|&&|\|\||[=!<>]=|<>|=[<>]|%in%|%%|\S)"
)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# From the loosest binding to the tightest. Tighter still are a sign, and then ^.
_CHAINS = (("|",), ("&",), COMPARISONS, ("+", "-"), ("*", "/"), ("%%",), (":",))
_BINDING = {operator: level for level, chain in enumerate(_CHAINS) for operator in chain}
# As a Japanese keyboard types them.
_WIDE = str.maketrans("～〜＋－−＊／＾：＝＜＞！＆｜％（），", "~~+--*/^:=<>!&|%(),")
# A unit in brackets is a part of a name such as 気温（℃）. Digits are a number if they stand alone.
_WIDE_PART = r"(?<=[^\W\x00-\x7f])（[^（）]*）|(?<![\w．])([０-９][０-９．]*)(?![\w．])|."
_SYNONYMS = {"**": "^", "&&": "&", "||": "|"}
TRUTHS = {"TRUE": True, "True": True, "true": True, "FALSE": False, "False": False, "false": False}
_RESERVED_IN_R = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA"
_USE_BACKTICKS = "Put a name with spaces or symbols in backticks, like `room size`."
_SEVERAL = "for one of several values, write g == 'a' | g == 'b'."
_LOGIC = 'write & for "and", | for "or", and ! for "not".'
_SIGNS = "the comparisons are == != < <= > and >=."
# What other languages have in the place of an operator, and what to write here.
_HABITS = {
    "%in%": _SEVERAL, "in": _SEVERAL, "and": _LOGIC, "or": _LOGIC, "not": _LOGIC,
    "<>": _SIGNS, "=>": _SIGNS, "=<": _SIGNS, "≠": _SIGNS, "≤": _SIGNS, "≥": _SIGNS,
    "%": "a percentage goes in quotes, as in x > '5%'. The remainder of a division is %%, as in "
    "line %% 5; in a batch file, write %%%%.",
    ",": "a number has a decimal point, as in 2.5, and two conditions are joined by &.",
}  # fmt: skip


class Token(NamedTuple):
    kind: str
    text: str
    at: int


class Node(NamedTuple):
    """A name, a constant, a call, a sign, a power, or a chain such as a + b - c."""

    # "name", "number", "text", "truth", "exact" (a fraction), ".", "call", "sign", "!" or "^";
    # or for a chain its first operator: "|", "&", "==", "+", "*", "%%" or ":".
    kind: str
    text: str  # As R would print it, without its own brackets.
    at: int = 0
    value: str = ""  # The name, the function, the sign, or the constant as it was typed.
    parts: tuple[Node, ...] = ()
    marks: tuple[str, ...] = ()  # For each part, its operator in a chain or its keyword in a call.
    brackets: int = 0

    def walk(self) -> Iterator[Node]:
        """This node and all those within it, from left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.parts)

    def shown(self) -> str:
        return "(" * self.brackets + self.text + ")" * self.brackets

    def as_operand(self) -> str:
        """The text, in brackets unless it is one name or one call."""
        return self.text if self.kind in ("name", "call") else f"({self.text})"


def names_in(node: Node) -> list[str]:
    """The columns that an expression uses, in order."""
    if node.kind == "name":
        return [node.value]
    return list(dict.fromkeys(part.value for part in node.walk() if part.kind == "name"))


def pointing(text: str, at: int, problem: str) -> RegressionError:
    """An error that shows the formula with a caret under the place."""
    start = max(0, at - 50)
    before, after = printable(text[start:at]), printable(text[at : start + 76])
    what = "formula" if "~" in _narrowed(text) else "expression"
    return RegressionError(
        f"In the {what}, at character {at + 1}: {problem}\n"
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


def text_node(text: str, at: int = 0) -> Node:
    return Node("text", '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"', at, text)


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
    """Arithmetic on columns, such as the weights 1/x^2, or a condition such as x > 2."""
    parser = _Parser(text)
    node = parser.chain()
    parser.expect("", "an operator such as * or & is missing.")
    return node


def _narrowed(text: str) -> str:
    """The text with its full-width operators and numbers in ASCII, each in its own place."""

    def narrow(part: re.Match[str]) -> str:
        if part[1]:
            return unicodedata.normalize("NFKC", part[1])
        return part[0] if len(part[0]) > 1 else part[0].translate(_WIDE)

    return text if text.isascii() else re.sub(_WIDE_PART, narrow, text)


def names_typed(text: str) -> list[str]:
    """The columns that a formula or an expression names. Nothing else is asked of it yet."""
    parser = _Parser(text)
    sides = [parser.chain()]
    if parser.tokens.pop().text == "~":
        sides.append(parser.chain())
    return [name for side in sides for name in names_in(side)]


def _token(match: re.Match[str], text: str) -> Token:
    if match.lastgroup in ("symbol", "number"):
        return Token(match.lastgroup, _SYNONYMS.get(match[0], match[0]), match.start())
    return Token(str(match.lastgroup), text[match.start() : match.end()], match.start())


class _Parser:
    """Recursive descent. Each operator gathers all that binds tighter than itself."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise RegressionError(
                f"The formula is over {MAX_FORMULA_LENGTH:,} characters long, which is the limit. "
                "Write . for all the other columns."
            )
        self.text, self.depth, self.chains = text, -1, 0
        found = [_token(match, text) for match in re.finditer(_TOKEN, _narrowed(text))]
        self.tokens = [Token("end", "", len(text)), *reversed(found)]  # The next one is on top.

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def expect(self, symbol: str, problem: str) -> None:
        kind, found, at = self.next
        if found == symbol:
            self.tokens.pop()
            return
        if found == "=" and symbol != "~":
            problem = "to compare two values, write ==."
        elif found.lower() in _HABITS and "~" not in self.text:
            problem = _HABITS[found.lower()]
        elif kind == "symbol" and found not in "~(),=":
            problem = f"the operators are only + - * / %% : ^ and comparisons. {_USE_BACKTICKS}"
        elif found not in ("", "~", ")", "="):
            problem += f" {_USE_BACKTICKS}"
        raise pointing(self.text, at, f"found {quoted(found)}, but {problem}" if found else problem)

    def chain(self, loosest: int = 0) -> Node:
        """Operands joined by operators that bind at least this tightly."""
        self.chains += 1
        node = self.signed()
        while (level := _BINDING.get(self.next.text, -1)) >= loosest:
            parts, marks = [node], [_CHAINS[level][0]]
            while _BINDING.get(self.next.text) == level:
                marks.append(self.tokens.pop().text)
                parts.append(self.chain(level + 1))
            if marks[0] == "==":
                parts = self.compared(parts)
            gaps = [mark if mark in ("/", "%%", ":") else f" {mark} " for mark in marks[1:]]
            text = node.shown() + "".join(gap + part.shown() for gap, part in zip(gaps, parts[1:]))
            node = Node(marks[0], text, node.at, "", tuple(parts), tuple(marks))
        self.chains -= 1
        return node

    def compared(self, sides: list[Node]) -> list[Node]:
        """The two sides of a comparison. On the right, TRUE and FALSE are not columns."""
        left, right, *more = sides
        if more:
            problem = "compare two values at a time, as in 1 < x & x < 5."
            raise pointing(self.text, more[0].at, problem)
        if right.kind == "name" and right.value in TRUTHS and self.text[right.at] != "`":
            right = Node("truth", right.value.upper(), right.at, right.value)
        return [left, right]

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING or self.chains > 4 * (MAX_NESTING + 1):
            problem = f"the nesting is deeper than {MAX_NESTING}, which is the limit. Simplify it."
            raise pointing(self.text, self.next.at, problem)
        if self.next.text == "!":
            mark, part = self.tokens.pop(), self.chain(_BINDING["=="])
            node = Node("!", "!" + part.shown(), mark.at, "", (part,))
        elif self.next.text in ("+", "-"):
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
        if kind == "text":
            return text_node(re.sub(r"""\\(["'\\])""", r"\1", text[1:-1]), at)
        if text.lower() == "not" and self.next.kind in ("name", "quoted"):
            raise pointing(self.text, at, _LOGIC)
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
        if text in ("'", '"'):
            raise pointing(self.text, at, "this quote is not closed. Add one after the text.")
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
            if len(parts) > 1 and parts[-1].text in (*TRUTHS, "T", "F"):
                parts[-1] = parts[-1]._replace(kind="truth")  # A setting, as in raw = TRUE.
        self.expect(")", f"{function.text}( is not closed. Add a ).")
        arguments = [
            f"{key} = {part.shown()}" if key else part.shown() for key, part in zip(keywords, parts)
        ]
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
