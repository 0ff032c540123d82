"""The ways in: `fit` for a polynomial and `lm` for a formula. Both end in a `Result`."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, partial
from math import lcm
from typing import Any

from ..characters import quoted
from ..document.wording import significant
from ..engine.conversion import (
    Number,
    Numbers,
    as_list,
    check_same_index,
    checked_degree,
    complete_column,
)
from ..engine.exact import EXACT, possible_rounding
from ..engine.sums import Sums
from ..errors import MAX_ROBUST_COLUMNS, RegressionError, warn
from ..formulas.design import INTERCEPT, Design, PlainColumn, Term
from ..formulas.frame import Frame
from ..formulas.plan import declared_orders, design_for, levels_in
from ..formulas.syntax import Node
from ..formulas.terms import Formula, formula_for, numbered_for
from ..formulas.whole_column import polynomials_for, rows_in, too_few_values
from ..tables.dataset import Dataset
from ..tables.python_data import as_dataset
from .intake import RowRecord, no_rows, take_in
from .model import Model
from .result import Result
from .trendlines import straightened
from .uncertainty import Uncertainty, robust_kind


def fit(
    x: Numbers,
    y: Numbers,
    degree: int = 1,
    intercept: bool = True,
    weights: Any = None,
    *,
    y_error: Any = None,
    curve: str | None = None,
) -> Model:
    """The least-squares polynomial y = a + b·x + c·x² + …

    With `curve` as "exponential", "power" or "logarithmic", it is that trendline instead.

    >>> fit([1, 2, 3], [2, 3.9, 6.1]).coefficients
    {'(Intercept)': -0.1, 'x': 2.05}
    """
    design = polynomial_design(checked_degree(degree), bool(intercept))
    if curve is not None:
        return lm(design.formula, {"x": x, "y": y}, weights, y_error=y_error, curve=curve)
    if y_error is not None:
        line = "y ~ x" if intercept else "y ~ 0 + x"
        return lm(line, {"x": x, "y": y}, weights, y_error=y_error, degree=degree)
    rows, record = _usable_rows(x, y, weights)

    columns = [rows.numbers["x"] ** power for power in range(1, degree + 1)]
    sums = Sums.of([*columns, rows.numbers["y"]], rows.weights)
    result = Result(design, sums, record, rows)
    check_every_power(result)
    announce(result)
    return Model(result)


def lm(
    formula: str,
    data: Any,
    weights: Any = None,
    *,
    where: str | None = None,
    y_error: Any = None,
    robust: bool | str = False,
    degree: int | None = None,
    curve: str | None = None,
) -> Model:
    """The linear model for a formula in R's notation.

    The data is a Table, a dict of lists, a list of dicts or a DataFrame. The weights are a list,
    a column's name, or an expression such as "1/x^2". `y_error` is the known error of each y,
    given likewise or as one number. `where` selects rows, as in "x > 2". `robust` makes the
    standard errors hold even if the spread is unequal. `degree` and `curve` turn y ~ x into a
    polynomial or a trendline.

    >>> lm("y ~ g", {"g": ["a", "a", "b", "b"], "y": [1, 2, 4, 6]}).coefficients
    {'(Intercept)': 1.5, 'gb': 3.5}
    """
    table = numbered_for(formula, table_for(data, weights, y_error))
    shaped = shaped_formula(formula, table, degree, curve, y_error)
    result = result_of(shaped, table, weights, where, y_error, robust_kind(robust), curve)
    if degree is not None:
        check_every_power(result)
    announce(result)
    return Model(result)


def result_of(
    formula: Formula,
    table: Dataset,
    weights: Any = None,
    where: str | None = None,
    y_error: Any = None,
    robust: str | None = None,
    curve: str | None = None,
) -> Result:
    """The way of `lm`: read the rows, name the columns, sum them, and solve."""
    if robust and y_error is not None:
        raise RegressionError(
            "Robust errors come from the scatter, and known ones do not. Choose one."
        )
    plan, chosen, frame, record, condition, y_error = take_in(
        formula, table, weights, where, y_error, curve
    )
    if robust and len(plan.products) > MAX_ROBUST_COLUMNS:
        raise RegressionError(
            f"Robust errors are for at most {MAX_ROBUST_COLUMNS} columns of numbers, and this "
            f"model has {len(plan.products)}. Use fewer terms, or the usual errors."
        )
    if condition:  # Not for a stream, of which one batch may well lack a level that it names.
        record = record._replace(notices=[*condition.misspellings(), *record.notices])
    if not frame.size:
        raise no_rows(record, table.origin.name)
    levels = levels_in(plan, frame, declared_orders(plan, chosen))
    polynomials = polynomials_for(plan, partial(rows_in, chosen, plan), frame.scalings)
    design = design_for(plan, levels, polynomials, frame.scalings)
    sums, uncertainty = design.sums(frame), Uncertainty(robust, y_error)
    return Result(design, sums, record, frame, data=table, uncertainty=uncertainty, curve=curve)


def shaped_formula(
    text: str, table: Dataset, degree: int | None, curve: str | None, y_error: Any
) -> Formula:
    """The formula itself, or the one that stands for a polynomial or a trendline in y ~ x."""
    formula = formula_for(text, table, y_error)
    if degree is not None:
        x = formula.only_predictor()
        if x is None:
            raise RegressionError(
                f'A degree needs a formula with one plain predictor, such as "y ~ x", not '
                f'"{text}". Write poly(x, 2) in the formula instead.'
            )
        names = x.text, formula.response.text
        formula = Formula(
            polynomial_design(checked_degree(degree), formula.has_intercept, *names).formula
        )
    return formula if curve is None else straightened(formula, curve, table)


@lru_cache(maxsize=32)
def polynomial_design(degree: int, has_intercept: bool, x: str = "x", y: str = "y") -> Design:
    """The names of the columns 1, x, x², …: just those that `lm` gives for y ~ x + I(x^2) + …"""
    variable, powers = Node("name", x, value=x), range(1, degree + 1)
    names = [x if k == 1 else f"I({x}^{k})" for k in powers]
    right = " + ".join(names if has_intercept else ["0", *names])
    if right == "0":
        raise RegressionError("Degree 0 without an intercept leaves nothing to fit. Raise it.")
    return Design(
        formula=f"{y} ~ {right or 1}",
        response=Node("name", y, value=y),
        has_intercept=has_intercept,
        terms={name: Term(range(k, k + 1), {name: variable}) for k, name in zip(powers, names)},
        names=[INTERCEPT, *names],
        plain=[PlainColumn(), *(PlainColumn(((x, k),)) for k in powers)],
        expressions={x: variable} if degree else {},
    )


def _usable_rows(x: Any, y: Any, weights: Any) -> tuple[Frame, RowRecord]:
    if hasattr(x, "iloc") or hasattr(y, "iloc"):  # pandas
        check_same_index({"x": x, "y": y, "weights": weights})
    x, y = as_list(x, "x"), as_list(y, "y")
    if weights is not None or len(x) != len(y):
        return _rows_of_table(x, y, weights)
    try:
        xs, ys = complete_column(x, "x"), complete_column(y, "y")
    except RegressionError:  # Gaps, dates or text: a table can deal with those, or say why not.
        return _rows_of_table(x, y, weights)
    rounding = {"x": possible_rounding(xs), "y": possible_rounding(ys)}
    return Frame({"x": xs, "y": ys}, range(len(x))), RowRecord(len(x), rounding)


def _rows_of_table(x: list[Any], y: list[Any], weights: Any) -> tuple[Frame, RowRecord]:
    # I() keeps text from being taken for categories.
    intake = take_in(Formula("y ~ I(x)"), as_dataset({"x": x, "y": y}), weights, None)
    if not intake.frame.size:
        raise no_rows(intake.record)
    numbers = {"x": intake.frame.numbers["x"], **intake.frame.numbers}  # The order of `table()`.
    return intake.frame._replace(numbers=numbers), intake.record


def table_for(data: Any, weights: Any, y_error: Any = None) -> Dataset:
    """The data for a model to keep. The lists of a dict are copied, as their owner may go on."""
    check_same_index({"the data": data, "weights": weights, "y_error": y_error})
    return as_dataset(data, is_borrowed=not isinstance(data, dict))


def check_every_power(result: Result) -> None:
    """Refuse a polynomial that lacks a power that was asked for."""
    if result.aliased:
        degree, x = len(result.design.terms), result.design.names[1]
        raise too_few_values(f"degree {degree}", x, degree, result.solution)


def announce(result: Result) -> None:
    for notice in result.notices:
        warn(notice.message)


# A line from the six numbers that a textbook exercise gives. They hold all of its sums.


def from_summary(
    *, n: Number, mean_x: Number, mean_y: Number, sd_x: Number, sd_y: Number, r: Number
) -> Model:
    """The line y ~ x for data with this size, these means and standard deviations, and this r.

    >>> from_summary(n=20, mean_x=10, mean_y=50, sd_x=2, sd_y=8, r=0.5).equation
    'y = 30 + 2·x'
    """
    size, x, y = _exact("n", n), _exact("mean_x", mean_x), _exact("mean_y", mean_y)
    sx, sy, correlation = _exact("sd_x", sd_x), _exact("sd_y", sd_y), _exact("r", r)
    _require(size.denominator == 1 and 2 <= size <= 10**12, "n", size, "a count from 2 to 10¹²")
    _require(sx > 0, "sd_x", sx, "above 0")
    _require(sy > 0, "sd_y", sy, "above 0")
    _require(abs(correlation) <= 1, "r", correlation, "from -1 to 1")
    _require(size > 2 or abs(correlation) == 1, "r", correlation, "1 or -1 for two points")

    # Σx² = (n − 1)·sx² + n·x̄², and Σxy = (n − 1)·r·sx·sy + n·x̄·ȳ.
    xx, yy = (size - 1) * sx**2 + size * x**2, (size - 1) * sy**2 + size * y**2
    xy = (size - 1) * correlation * sx * sy + size * x * y
    products = [[size, size * x, size * y], [size * x, xx, xy], [size * y, xy, yy]]
    common = lcm(*[product.denominator for row in products for product in row])
    table = [[int(product * common) for product in row] for row in products]
    sums = Sums(table, [1, 1, 1], common, int(size))

    design, record = polynomial_design(1, True), RowRecord(sums.n, {"x": EXACT, "y": EXACT})
    result = Result(design, sums, record, ranges={})
    announce(result)
    return Model(result)


def _exact(name: str, value: Any) -> Fraction:
    try:
        return complete_column([value], name)[0]
    except RegressionError:
        shown = quoted(value) if isinstance(value, str) else value
        raise RegressionError(f"{name} must be a finite number, not {shown}.") from None


def _require(holds: bool, name: str, value: Fraction, expected: str) -> None:
    if not holds:
        raise RegressionError(f"{name} must be {expected}, not {significant(value)}.")
