"""What a step of the check answers with: a fault, and the change that a statistician would try."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..document.wording import significant
from ..formulas.frame import GIVEN_WEIGHTS
from ..formulas.syntax import names_in, parse_expression
from ..formulas.where import row_variable
from ..models.intake import all_of
from ..models.result import Result
from ..models.uncertainty import GIVEN_ERRORS, error_of_log
from ..tables.dataset import Dataset

# A p-value below this is a hint. A finding takes a far smaller one, as so many things are tried.
HINT = 0.05
MOST_ROWS_TO_DROP = 3


class Remedy(NamedTuple):
    """What to change in the model. Where no change is known to help, a plot to look at."""

    formula: str | None = None
    robust: bool = False  # Whether the new model is, whatever the old one was.
    without: Sequence[int] = ()  # Rows, by their positions in the data.
    plot: str | None = None
    against: str | None = None  # What the plot has along x.


class Fault(NamedTuple):
    """A finding whose remedy is not yet spelled as a command, or as Python."""

    kind: str
    headline: str
    message: str  # What was seen, what that spoils, and what to do.
    remedy: Remedy = Remedy()
    rows: Sequence[int] = ()  # Their positions in the data.
    is_allowed_for: bool = False


Spelling = Callable[[Remedy], str]


def condition_for(remedy: Remedy, data: Dataset, old: str | None) -> str:
    """The old condition, and that which leaves out the rows that the remedy does."""
    parts = [f"{row_variable(data)} != {data.origin.number(row)}" for row in remedy.without]
    return all_of([old, *parts] if old else parts) or ""


def rows_dropped(result: Result) -> int:
    """How many rows the fit's condition already leaves out by their numbers."""
    nodes = parse_expression(result.record.where).walk() if result.record.where else ()
    names = [node.parts[0].value for node in nodes if "!=" in node.marks]
    return names.count(row_variable(result.data))


def in_python(result: Result, remedy: Remedy) -> str:
    """It takes the package to be `pr`, the model `model`, and lists `weights` and `y_error`."""
    if remedy.plot:
        against = f", against={_quoted(remedy.against)}" if remedy.against else ""
        return f"model.plot({_quoted(remedy.plot)}{against}).show()"
    design, weights = result.design, result.record.weights
    # The model's table has more columns than its data, so a dot is written out.
    same = design.formula_with(design.terms) if design.dot else design.formula
    arguments = [_quoted(remedy.formula or same), "model.table()"]
    if y_error := result.uncertainty.y_error:
        arguments.append(f"y_error={_errors_in_python(result, y_error)}")
    elif weights:
        arguments.append(f"weights={'weights' if GIVEN_WEIGHTS in weights else _quoted(weights)}")
    if condition := condition_for(remedy, result.data, _own_condition(result)):
        arguments.append(f"where={_quoted(condition)}")
    if remedy.robust:
        arguments.append('robust="HC1"' if result.uncertainty.robust == "HC1" else "robust=True")
    return f"pr.lm({', '.join(arguments)})"


def _errors_in_python(result: Result, y_error: str) -> str:
    """A trendline is written out with its log(y), whose error is s/y."""
    if GIVEN_ERRORS not in y_error:
        return _quoted(error_of_log(y_error, result.response) if result.undoes_log else y_error)
    if not result.undoes_log:
        return "y_error"
    (name,) = names_in(result.design.response)
    return f"[s / y for s, y in zip(y_error, model.table()[{_quoted(name)}])]"


def _own_condition(result: Result) -> str:
    """That of `lm`, which comes after any that its table had already been selected by."""
    if result.given_data is None:  # Then the model's table has gaps in all the other rows.
        return ""
    condition = result.record.where or ""
    for earlier in result.frame.origin.conditions:
        condition = condition.removeprefix(f"({earlier})").removeprefix(earlier).removeprefix(" & ")
    return condition


def _quoted(text: str) -> str:
    """In double quotes, unless it has some of its own."""
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def percent(share: float) -> str:
    """A share of a whole, which is never rounded to all of it.

    >>> percent(0.4217), percent(0.99999)
    ('42%', 'over 99%')
    """
    return "over 99%" if share > 0.99 else f"{significant(100 * share, 2)}%"


def roughly(value: float) -> str:
    """To two digits, and without an exponent below a million.

    >>> roughly(3.14), roughly(1203.5)
    ('3.1', '1200')
    """
    return significant(float(f"{value:.2g}"))
