"""Testing statements about the coefficients, such as "speed = 4" or "2*c - d = 1"."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..characters import quoted
from ..document import Document, Lines
from ..document.wording import listed, significant
from ..engine.exact import sqrt, to_float, with_sign
from ..engine.hypotheses import Statement, covariance_of, wald_test
from ..engine.inference import FTest
from ..errors import RegressionError, Unavailable
from ..formulas.design import INTERCEPT
from ..formulas.evaluation import constant
from ..formulas.expressions import check
from ..formulas.syntax import Node, names_in, parse_expression, spelled
from .result import Result
from .uncertainty import in_words

Amounts = dict[str, Fraction]  # Of each coefficient. That of "" is a constant.


class HypothesisTest(dict[str, Any]):
    """`f_statistic`, `df`, `df_residual` and `p_value`, as keys and as attributes.

    One statement also has `t`, and the `estimate` of its left side minus its right, with its
    `standard_error`.
    """

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise Unavailable(f"This test has no {name}. It has {listed(list(self))}.")
        return self[name]

    def lines(self) -> Lines:
        errors = f", with robust ({self.robust_kind}) errors" if self.robust else ""
        equations = [text if "=" in text else f"{text} = 0" for text in self.statements]
        lines = [f"Test of {listed(equations)}{errors}:"]
        if "t" in self:
            letter = "z" if math.isinf(self.df_residual) else "t"
            lines.append(
                f"Left side minus right side {significant(self.estimate)}, standard error "
                f"{significant(self.standard_error)}, {letter} {significant(self.t, 4)}"
            )
        lines.append(in_words(FTest(*(self[key] for key in FTest._fields))))
        if self.p_value < 0.05:
            lines.append("At the 5% level, the data rejects this.")
        elif self.p_value >= 0.05:
            lines.append("At the 5% level, the data does not reject this, which is no proof of it.")
        return Lines(lines)

    def __repr__(self) -> str:
        return repr(Document([self.lines()]))


def hypothesis_test(result: Result, texts: Sequence[Any]) -> HypothesisTest:
    if len(texts) == 1 and isinstance(texts[0], (list, tuple)):
        texts = texts[0]
    if not texts or not all(isinstance(text, str) for text in texts):
        example = list(result.coefficients)[-1]
        raise RegressionError(f'Give each statement to test as text, such as "{example} = 0".')
    statements = [statement for text in texts for statement in _statements_in(text, result)]
    inference = result.inference
    test = HypothesisTest(wald_test(inference, statements)._asdict())
    if len(statements) == 1:
        gap = statements[0].gap(result.solution)
        test.update(estimate=to_float(gap), standard_error=inference.sigma, t=test.f_statistic)
        if inference.test_df:
            variance = covariance_of(inference, statements)[0][0]
            test["standard_error"] = sqrt(variance)
            if variance and inference.can_test:
                test["t"] = with_sign(sqrt(gap**2 / variance), of=gap)
    test.update(statements=[text.strip() for text in texts], robust=result.is_robust)
    if result.is_robust:
        test["robust_kind"] = result.uncertainty.robust
    return test


def _statements_in(text: str, result: Result) -> list[Statement]:
    """a = b = c is two statements, and a side alone is equal to 0."""
    sides = [_side(side, text, result) for side in _split(text, result.design.names)]
    statements = []
    for left, right in zip(sides, sides[1:] or [{}]):
        gap = _added(left, right, -1)
        value = -gap.pop("", Fraction(0))
        amounts = {result.inference.columns[name]: amount for name, amount in gap.items() if amount}
        if not amounts:
            raise RegressionError(f"{quoted(text)} says nothing about a coefficient. Name one.")
        statements.append(Statement(amounts, value))
    return statements


def _split(text: str, names: Sequence[str]) -> list[str]:
    """The sides, with each coefficient in backticks: I(x^2) is a name here, and no expression."""
    aliases = {name: name for name in names}
    for name in names:  # The backticks may be left out, and a:b is b:a.
        aliases.setdefault(name.replace("`", ""), name)
        aliases.setdefault(":".join(reversed(name.split(":"))), name)
    longest_first = sorted(aliases, key=len, reverse=True)
    spellings = [r"\s*".join(map(re.escape, re.findall(r"\w+|\S", n))) for n in longest_first]
    choices = "|".join(f"(`{each}`|{each})" for each in spellings)
    sides, done = [""], 0
    for match in re.finditer(rf"(?<![\w.`])(?:{choices})(?![\w.`])|==?", text):
        sides[-1] += text[done : match.start()]
        done = match.end()
        if match.lastindex:
            sides[-1] += spelled(aliases[longest_first[match.lastindex - 1]])
        else:
            sides.append("")
    sides[-1] += text[done:]
    return [side.replace("−", "-").strip() for side in sides]


def _side(side: str, text: str, result: Result) -> Amounts:
    """Errors quote the whole statement, as the user has never seen this spelling of its side."""
    if side.endswith(("<", ">", "!")):
        raise _not_an_equation(text)
    try:
        node = parse_expression(side)
        check(node, side)
    except RegressionError:
        raise _unreadable(text, result) from None
    if node.kind == "==":
        raise _not_an_equation(text)
    return _linear(node, text, result)


def _not_an_equation(text: str) -> RegressionError:
    return RegressionError(
        f"{quoted(text)} is not an equation. Test it with =. For a one-sided test, halve that p "
        "if the estimate is on the side that you expected."
    )


def _unreadable(text: str, result: Result) -> RegressionError:
    return RegressionError(
        f"{quoted(text)} is not an equation in sums and multiples of the coefficients, such as "
        f'"a = 2.5" or "2*a - b = 1". Give each equation on its own. {_known(result)}'
    )


def _linear(node: Node, text: str, result: Result) -> Amounts:
    if (value := constant(node)) is not None:
        return {"": value}
    if node.kind == "name":
        return {_coefficient(node.value, result): Fraction(1)}
    if node.kind == "sign":
        return _added({}, _linear(node.parts[0], text, result), -1 if node.value == "-" else 1)
    if node.kind == "+":
        total: Amounts = {}
        for mark, part in zip(node.marks, node.parts):
            total = _added(total, _linear(part, text, result), -1 if mark == "-" else 1)
        return total
    named = [k for k, part in enumerate(node.parts) if names_in(part)]
    if node.kind == "*" and len(named) == 1 and node.marks[named[0]] == "*":
        one = Node("number", "1")
        others = tuple(one if k in named else part for k, part in enumerate(node.parts))
        factor = constant(node._replace(parts=others), node.text) or 0
        return _added({}, _linear(node.parts[named[0]], text, result), factor)
    raise _unreadable(text, result)


def _added(total: Amounts, more: Amounts, times: Fraction | int) -> Amounts:
    zero = Fraction(0)
    return {name: total.get(name, zero) + times * more.get(name, zero) for name in total | more}


def _coefficient(name: str, result: Result) -> str:
    if name not in result.design.names and name.lower() == "intercept":
        name = INTERCEPT
    if name in result.aliased:
        raise RegressionError(
            f"{name} was left out of the fit, so it cannot be tested. {_known(result)}"
        )
    if name in result.design.terms and name not in result.coefficients:
        raise RegressionError(
            f"{name} stands for other coefficients. To test them together, use the marginal "
            f"analysis of variance. {_known(result)}"
        )
    for text, factor in result.design.factors.items():
        if name == text + factor.levels[0] and name not in result.coefficients:
            raise RegressionError(
                f"{quoted(factor.levels[0])} is the baseline of {text}, which the other levels are "
                f"measured from. Write 0 in place of {name}."
            )
    if name not in result.coefficients:
        raise RegressionError(f"The model has no coefficient {quoted(name)}. {_known(result)}")
    return name


def _known(result: Result) -> str:
    return f"The coefficients are {listed(list(result.coefficients), 20)}."
