"""A fit read aloud: what goes with what, and how surely. What cannot be said right is not said."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import exp, expm1, log, prod
from typing import NamedTuple, Union

from ..document.wording import listed, rounded, significant
from ..engine.exact import close_root, is_whole, to_float
from ..engine.hypotheses import Statement, covariance_of
from ..formulas.design import Design, PlainColumn
from ..formulas.expressions import scale_arguments
from ..formulas.syntax import Node, names_in
from ..models.equation import UNITS, unit_for
from ..models.result import Result

_MOST_VARIABLES = 20
_MOST_SENTENCES = 8  # About any one of them.
_DIGITS, _DIGITS_OF_A_PERCENTAGE = 3, 2
_LARGEST_LOG_RATIO = 6  # Beyond e⁶, a percentage says nothing to a reader.

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_LOG_OF_BASE = {"log": 1.0, "log2": log(2), "log10": log(10)}
_STEPS_OF_LOGS = {
    "log": ("1% higher", Fraction(log(1.01))),
    "log2": ("twice as high", Fraction(1)),
    "log10": ("ten times as high", Fraction(1)),
}

# A value for some expressions and a level for some factors. The rest are 0, or at their baseline.
Setting = Mapping[str, Union[Fraction, str]]


def meaning(result: Result) -> list[str]:
    """A short paragraph on each predictor, on the intercept, and on R² and σ."""
    design = result.design
    if result.solution.is_constant:
        return []
    variables = _free_variables(design)
    readings = [" ".join(_reading(result, text, variables)) for text in variables[:_MOST_VARIABLES]]
    paragraphs = list(filter(None, readings))
    if paragraphs and len(design.expressions) + len(design.factors) > 1:
        paragraphs.insert(0, "Each comparison is of rows that are alike in the other predictors.")
    paragraphs += [" ".join(_intercept(result, variables)), " ".join(_closeness(result))]
    if design.terms:
        paragraphs.append(
            "All this says what goes together in these rows. It does not say what would happen "
            f"to {result.response} if a predictor were changed."
        )
    return list(filter(None, paragraphs))


def _free_variables(design: Design) -> list[str]:
    """The expressions and factors that can change while the rest stay: not x beside log(x)."""
    nodes = {**design.expressions, **{text: each.node for text, each in design.factors.items()}}
    uses = Counter(name for node in nodes.values() for name in names_in(node))
    return [text for text, node in nodes.items() if all(uses[n] == 1 for n in names_in(node))]


# One predictor


def _reading(result: Result, text: str, free: list[str]) -> Iterator[str]:
    design = result.design
    partners = _partners(design, text)
    if partners:
        others = listed([_name(design, partner) for partner in partners])
        yield f"How {result.response} goes with {_name(design, text)} depends on {others}."
    if _degree(design, text) > 1:
        yield from _curve(result, text, is_alone=not partners)
    elif set(partners) <= set(free):
        steps = _steps(result, text)
        choices = [_settings(result, partner) for partner in partners]
        if len(steps) * prod(map(len, choices)) <= _MOST_SENTENCES:
            for choice in product(*choices):
                yield from _comparisons(result, steps, dict(choice))
        elif not partners:
            yield from _comparisons(result, steps[: _MOST_SENTENCES // 2], {})
            yield f"The other levels of {_name(design, text)} are read in the same way."


def _partners(design: Design, text: str) -> list[str]:
    """The variables that this one interacts with."""
    columns = [[name for name, _ in [*each.powers, *each.levels]] for each in design.plain]
    together = [name for names in columns if text in names for name in names if name != text]
    return list(dict.fromkeys(together))


def _degree(design: Design, text: str) -> int:
    return max(dict(column.powers).get(text, 0) for column in design.plain)


def _steps(result: Result, text: str) -> list[tuple[str, Setting]]:
    """Each way to move a variable from 0 or from its baseline: in words, and where it ends."""
    design = result.design
    if text not in design.factors:
        words, size = _step_of(result, design.expressions[text])
        return [(words, {text: size})]
    node, (baseline, *levels) = design.factors[text]
    if node.kind != "name":
        start = _at_level(node, baseline)
        return [(f"{_at_level(node, to)} rather than {start}", {text: to}) for to in levels]
    start = f"the baseline, {baseline}"
    return [(f"{node.text} is {to} rather than {start}", {text: to}) for to in levels]


def _step_of(result: Result, node: Node) -> tuple[str, Fraction]:
    if _is_logarithm(node):
        words, size = _STEPS_OF_LOGS[node.value]
        return f"{node.parts[0].as_operand()} is {words}", size
    if _is_date(result, node):
        unit = unit_for(*result.ranges[node.value])
        return f"{node.text} is one {unit} later", UNITS[unit]
    if _is_yes_or_no(result, node):
        return f"{node.text} is yes (1) rather than no (0)", Fraction(1)
    if node.text in result.design.scalings and all(scale_arguments(node)):
        deviation = _about(result.design.scalings[node.text][1])
        return f"{node.parts[0].text} is one standard deviation ({deviation}) higher", Fraction(1)
    return f"{node.as_operand()} is one unit higher", Fraction(1)


def _settings(result: Result, text: str) -> list[tuple[str, Setting]]:
    """Where to hold a partner: a factor or a yes or no at each level, and a number at its mean."""
    design = result.design
    if text in design.factors:
        node, levels = design.factors[text]
        return [(_at_level(node, level), {text: level}) for level in levels]
    if _is_yes_or_no(result, design.expressions[text]):
        return [(f"{text} = no", {text: Fraction(0)}), (f"{text} = yes", {text: Fraction(1)})]
    if (alone := PlainColumn(((text, 1),))) not in design.plain:
        return []
    mean = result.sums.mean(design.plain.index(alone))
    kind = "weighted mean" if result.record.weights else "mean"
    shown = _shown(result, design.expressions[text], mean)
    return [(f"{text} at its {kind} ({shown})", {text: mean})]


def _comparisons(
    result: Result, steps: list[tuple[str, Setting]], held: dict[str, Setting]
) -> Iterator[str]:
    start = {text: value for setting in held.values() for text, value in setting.items()}
    for words, step in steps:
        if change := difference(result, start, {**start, **step}):
            opening = f"With {listed(list(held))}, where" if held else "Where"
            yield f"{opening} {words}, {_change(result, change)}."


def _change(result: Result, change: Estimate) -> str:
    """rent is on average about 12 higher (95% interval: 9 to 15)"""
    response, margin = result.design.response, change.margin or 0
    values = [change.value, change.value - margin, change.value + margin]
    what, unit, digits = f"{response.as_operand()} is on average", "", _DIGITS
    if _is_logarithm(response):
        logs = [value * Fraction(_LOG_OF_BASE[response.value]) for value in values]
        if max(map(abs, logs)) < _LARGEST_LOG_RATIO:
            values = [Fraction(100 * expm1(each)) for each in logs]
            what = f"{response.parts[0].as_operand()} is typically"
            unit, digits = "%", _DIGITS_OF_A_PERCENTAGE
    middle, low, high = (size + unit for size in _sizes(values, digits))
    claim = f"{what} the same"
    if change.value:
        claim = f"{what} about {middle} {'higher' if change.value > 0 else 'lower'}"
    if not margin:
        return claim
    if values[1] > 0:
        return f"{claim} (95% interval: {low} to {high})"
    if values[2] < 0:
        return f"{claim} (95% interval: {high} to {low})"
    return f"{claim} (95% interval: {low} lower to {high} higher, so the direction is not sure)"


def _sizes(values: list[Fraction], digits: int) -> list[str]:
    """Without their signs, and with digits enough to tell the ends of the interval apart."""
    while digits < 15 and len({rounded(v, digits) for v in values}) < len(set(values)):
        digits += 1
    return [_about(abs(value), digits) for value in values]


def _about(value: Fraction | float, digits: int = _DIGITS) -> str:
    """Prose has few digits, even of a large number: 10100 for 10069."""
    return significant(Fraction(rounded(value, digits)), digits)


def _curve(result: Result, text: str, is_alone: bool) -> Iterator[str]:
    """A polynomial's coefficients mean nothing one by one, so say how steep it is at its ends."""
    design = result.design
    node = design.expressions[text]
    yield f"The fit is a curve in {text}, so no one slope describes it."
    if not (is_alone and node.kind == "name" and node.value in result.ranges):
        return
    low, high = map(Fraction, result.ranges[node.value])
    if difference(result, {text: low}, {text: high}) is None:
        return
    columns = zip(design.plain, result.plain_coefficients)
    terms = [(dict(each.powers)[text], b) for each, b in columns if text in dict(each.powers)]
    first, last = (Fraction(sum(k * b * x ** (k - 1) for k, b in terms)) for x in (low, high))
    unit = unit_for(*result.ranges[node.value]) if _is_date(result, node) else ""
    size, per = (UNITS[unit], f", per {unit}") if unit else (1, "")
    ends = [
        f"{_about(slope * size)} at {text} = {_shown(result, node, x)}"
        for slope, x in [(first, low), (last, high)]
    ]
    yield f"Its slope is about {listed(ends)}{per}."
    if _degree(design, text) == 2 and first * last < 0:
        turn = low + (high - low) * first / (first - last)  # A parabola's slope is a line.
        extreme = "highest" if first > 0 else "lowest"
        yield f"It is {extreme} at {text} = {_shown(result, node, turn)}."


# The fit as a whole


def _intercept(result: Result, free: list[str]) -> Iterator[str]:
    design, start = result.design, value_at(result, {})
    if start is None or len(free) < len(design.expressions) + len(design.factors):
        return
    if any(_is_date(result, node) for node in design.expressions.values()):
        return  # It is the height in 1970, which tells a reader nothing.
    value = _fitted_value(result, start.value)
    if not free:
        yield f"With no predictor, the fit gives every row {value}."
        return
    places = [_at_zero(result, node) for node in design.expressions.values()]
    places += [_at_level(node, levels[0]) for node, levels in design.factors.values()]
    if len(places) > _MOST_SENTENCES // 2:
        places = ["every numeric term at 0"] if design.expressions else []
        places += ["every category at its baseline"] if design.factors else []
    if not design.has_intercept and not design.factors:
        yield f"The fit has no intercept: with {listed(places)}, it is made to give {value}."
        return
    yield f"With {listed(places)}, the fit gives {value}."
    if any(_is_never_zero(result, node) for node in design.expressions.values()):
        yield "That lies outside the data, so it only sets the height of the fit."


def _fitted_value(result: Result, value: Fraction) -> str:
    response = result.design.response
    if _is_logarithm(response) and abs(value) < 300:
        typical = exp(to_float(value) * _LOG_OF_BASE[response.value])
        return f"a typical {response.parts[0].as_operand()} of {_about(typical)}"
    return f"an average {response.as_operand()} of {_about(value)}"


def _at_zero(result: Result, node: Node) -> str:
    if _is_yes_or_no(result, node):
        return f"{node.text} = no"
    if _is_logarithm(node):
        return f"{node.parts[0].text} = 1"
    if node.text in result.design.scalings and scale_arguments(node)[0]:
        return f"{node.parts[0].text} at its mean"
    return f"{node.text} = {_shown(result, node, Fraction(0))}"


def _is_never_zero(result: Result, node: Node) -> bool:
    inner, start = (node.parts[0], 1) if _is_logarithm(node) else (node, 0)
    if inner.kind != "name" or inner.value not in result.ranges:
        return False
    low, high = result.ranges[inner.value]
    return not low <= start <= high


def _closeness(result: Result) -> Iterator[str]:
    design, inference = result.design, result.inference
    response, is_weighted = design.response, bool(result.record.weights)
    if result.knows_errors:  # Then χ² has told how close the fit is.
        return
    if result.solution.is_perfect:
        yield "The fit passes through every row, which leaves nothing to tell how sure it is."
        return
    if design.terms:
        variation = "weighted variation" if is_weighted else "variation"
        around = "its mean" if design.has_intercept else "0"
        r_squared = _sizes([inference.explained_share, Fraction(1)], _DIGITS)[0]
        yield (
            f"R² is {r_squared}: the fit accounts for that share of the "
            f"{variation} of {response.text} around {around}."
        )
    row, sigma = "a row of weight 1" if is_weighted else "a row", inference.sigma
    miss = f"typically misses the {response.as_operand()} of {row} by about that much"
    if _is_logarithm(response) and sigma * _LOG_OF_BASE[response.value] < _LARGEST_LOG_RATIO:
        factor = _sizes(
            [Fraction(exp(sigma * _LOG_OF_BASE[response.value])), Fraction(1)], _DIGITS
        )[0]
        miss += f", and so its {response.parts[0].as_operand()} by a factor of about {factor}"
    yield f"σ is {_about(sigma)}: the fit {miss}."
    if result.is_robust:
        yield "That is over all the rows. The intervals allow each row its own scatter."


# Names and values


def _is_logarithm(node: Node) -> bool:
    return node.kind == "call" and node.value in _LOG_OF_BASE


def _name(design: Design, text: str) -> str:
    if text not in design.factors:
        return text
    node = design.factors[text].node
    return node.text if node.kind == "name" else f"whether {node.text}"


def _at_level(node: Node, level: str) -> str:
    if node.kind == "name":
        return f"{node.text} = {level}"
    if level == "TRUE":
        return node.text
    if node.kind == "==":
        return f"{node.parts[0].shown()} {_OPPOSITES[node.marks[1]]} {node.parts[1].shown()}"
    return f"not ({node.text})"


def _is_date(result: Result, node: Node) -> bool:
    return node.kind == "name" and node.value in result.record.dates


def _is_yes_or_no(result: Result, node: Node) -> bool:
    """Whether it is a column of just 0 and 1. Between those two, any other x is more than x²."""
    if node.kind != "name" or result.ranges.get(node.value) != (0, 1) or _is_date(result, node):
        return False
    if (alone := PlainColumn(((node.text, 1),))) in result.design.plain:
        k = result.design.plain.index(alone)
        return result.sums.product(k, k) == result.sums.product(0, k)
    return result.has_rows and is_whole(result.frame.numbers[node.value])


def _shown(result: Result, node: Node, value: Fraction) -> str:
    """A value of a predictor, with digits enough to place it within the data."""
    if _is_date(result, node):
        return result.shown(node.value, [value])[0]
    ends = map(Fraction, result.ranges.get(node.value, ()) if node.kind == "name" else ())
    return "-" * (value < 0) + _sizes([value, *ends], _DIGITS)[0]


# What a fit gives at one setting of its variables, or how far it differs between two.
#
# Either is a combination of the coefficients. Working it out from rows of X makes it right however
# the formula is coded: with poly(), with another baseline, or with no intercept.


class Estimate(NamedTuple):
    value: Fraction
    margin: Fraction | None  # Of the 95% interval. A perfect fit has none.


def value_at(result: Result, setting: Setting) -> Estimate | None:
    """ŷ, or None if the data cannot tell."""
    return _estimate(result, _row_of_x(result.design, setting))


def difference(result: Result, start: Setting, end: Setting) -> Estimate | None:
    """ŷ at the end minus ŷ at the start, or None if the data cannot tell."""
    before, after = (_row_of_x(result.design, setting) for setting in (start, end))
    return _estimate(result, [new - old for new, old in zip(after, before)])


def _row_of_x(design: Design, setting: Setting) -> list[Fraction]:
    def entry(column: PlainColumn) -> Fraction:
        for factor, level in column.levels:
            if setting.get(factor, design.factors[factor].levels[0]) != level:
                return Fraction(0)
        return Fraction(prod(Fraction(setting.get(text, 0)) ** k for text, k in column.powers))

    plain, columns = list(map(entry, design.plain)), map(design.amounts, range(len(design.names)))
    row = [Fraction(sum(a * plain[j] for j, a in amounts.items())) for amounts in columns]
    if not design.has_intercept:
        row[0] = Fraction(0)
    return row


def _estimate(result: Result, amounts: Sequence[Fraction]) -> Estimate | None:
    fit = result.solution
    combination = Statement({k: amounts[k] for k in fit.kept if amounts[k]})
    # A column that was left out follows from others, and a question must keep to that.
    for k, relation in fit.left_out.items():
        if amounts[k] != sum(a * relation.b[j] for j, a in combination.amounts.items()):
            return None
    if not result.inference.can_test:
        return Estimate(combination.gap(fit), None)
    variance = covariance_of(result.inference, [combination])[0][0]
    margin = Fraction(result.inference.critical_t()) * close_root(variance)
    return Estimate(combination.gap(fit), margin)
