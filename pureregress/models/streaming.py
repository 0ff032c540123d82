"""Fitting more rows than memory holds. Exact sums add, in any order and on any machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..characters import quoted
from ..engine.large.by_level import LevelSums
from ..engine.sums import Sums
from ..errors import RegressionError
from ..formulas.frame import Frame, Ranges
from ..formulas.plan import (
    Orders,
    Plan,
    by_value,
    check_level_count,
    declared_orders,
    design_for,
    levels_in,
)
from ..formulas.syntax import parse_expression
from ..formulas.terms import Formula, numbered_for
from ..formulas.whole_column import scale_calls
from ..tables.dataset import Dataset, RowOrigin
from .fitting import announce, check_every_power, shaped_formula, table_for
from .intake import RowRecord, no_rows, take_in
from .model import Model
from .pickling import FORMAT, State, check_format, restored_plan, restored_record, stored_record
from .result import Result
from .uncertainty import Uncertainty


def accumulate(
    formula: str,
    batch: Any,
    weights: Any = None,
    *,
    where: str | None = None,
    y_error: Any = None,
    degree: int | None = None,
    curve: str | None = None,
) -> Accumulation:
    """The sums of one batch of rows. Add those of all the batches, and call `.fit()`.

    >>> first = accumulate("y ~ x", {"x": [1, 2], "y": [2, 3.9]})
    >>> second = accumulate("y ~ x", {"x": [3], "y": [6.1]})
    >>> (first + second).fit().slope
    2.05
    """
    table = table_for(batch, weights, y_error)
    summed, _ = batch_of(formula, table, weights, where, y_error, degree, curve)
    return Accumulation(summed)


class Accumulation:
    """The sums of some rows for one formula. Its size does not grow with their number."""

    def __init__(self, batch: SummedBatch) -> None:
        self._batch = batch

    def __add__(self, other: Accumulation) -> Accumulation:
        if not isinstance(other, Accumulation):
            return NotImplemented
        return Accumulation(self._batch.plus(other._batch))

    def __radd__(self, zero: int) -> Accumulation:
        """Lets the built-in `sum` start from 0."""
        return self if zero == 0 else NotImplemented

    def fit(self) -> Model:
        """The model of all the rows: the same as from `lm`, but with nothing for each row."""
        result = self._batch.fit()
        announce(result)
        return Model(result)

    def __repr__(self) -> str:
        plan, sums = self._batch.plan, self._batch.sums
        return f"<sums of {sums.overall.n if sums else 0} rows for {plan.formula.text}>"

    def __getstate__(self) -> State:
        return _stored_batch(self._batch)

    def __setstate__(self, state: State) -> None:
        self._batch = _restored_batch(state)


# The sums of a batch of rows, with all that is needed to add another batch or to fit.


class SummedBatch(NamedTuple):
    plan: Plan
    sums: LevelSums | None  # None until there is a row.
    record: RowRecord
    ranges: Ranges
    orders: Orders = {}
    conventions: Mapping[tuple[str, str], str] = {}  # For a column and a question: how it was read.
    curve: str | None = None
    degree: int | None = None
    # If the condition names rows by number, what they are counted in. "" is this batch alone.
    numbering: str | None = None
    y_error: str | None = None

    def plus(self, other: SummedBatch) -> SummedBatch:
        if cause := _mismatch(self, other):
            raise RegressionError(f"These sums cannot be added: {cause}.")
        record, conventions = (
            self.record.plus(other.record),
            {**self.conventions, **other.conventions},
        )
        if self.sums is None or other.sums is None:
            filled = self if self.sums else other
            return filled._replace(record=record, conventions=conventions)
        ranges = {
            name: (min(low, other.ranges[name][0]), max(high, other.ranges[name][1]))
            for name, (low, high) in self.ranges.items()
        }
        sums = self.sums.plus(other.sums)
        orders = {}
        for factor in self.plan.factors:
            check_level_count(factor, sums.levels(factor))
            orders[factor] = _joint_order(
                factor, *(b.orders.get(factor, ()) for b in (self, other))
            )
        return self._replace(
            sums=sums, record=record, ranges=ranges, orders=orders, conventions=conventions
        )

    def fit(self, sample: Frame | None = None) -> Result:
        """A `sample` of the rows is enough to draw the fit."""
        if self.sums is None:
            raise no_rows(self.record)
        design = design_for(self.plan, levels_in(self.plan, self.sums, self.orders))
        sums = self.sums.laid_out(design.layout(self.plan.products))
        result = Result(
            design,
            sums,
            self.record,
            sample,
            ranges=self.ranges,
            uncertainty=Uncertainty(y_error=self.y_error),
            curve=self.curve,
        )
        if self.degree is not None:
            check_every_power(result)
        return result


def batch_of(
    formula: str,
    given: Dataset,
    weights: Any = None,
    where: str | None = None,
    y_error: Any = None,
    degree: int | None = None,
    curve: str | None = None,
) -> tuple[SummedBatch, Frame]:
    """The sums of some rows, and those rows."""
    whole = numbered_for(formula, given)
    shaped = shaped_formula(formula, whole, degree, curve, y_error)
    _refuse_whole_columns(shaped)
    plan, table, frame, record, condition, y_error = take_in(
        shaped, whole, weights, where, y_error, curve
    )
    conventions = {
        (name, question): answer
        for name in [*frame.numbers, *frame.labels]
        for question, answer in table.field(name).conventions().items()
    }
    if condition:  # These belong to no column.
        conventions |= {("", time): meaning for time, meaning in condition.clock_times().items()}
    counts_rows = whole is not given or (condition and condition.row_numbers)
    numbering = _numbering(whole.origin) if counts_rows else None
    batch = SummedBatch(plan, None, record, {}, {}, conventions, curve, degree, numbering, y_error)
    if frame.size:
        sums, ranges = plan.sum_rows(frame), frame.ranges(plan.numeric_names)
        batch = batch._replace(sums=sums, ranges=ranges, orders=declared_orders(plan, table))
    return batch, frame


def _refuse_whole_columns(formula: Formula) -> None:
    for poly in (variable for term in formula.terms for variable in term if variable.is_orthogonal):
        raise RegressionError(
            f"{poly.text} is orthogonal on the whole column, which a batch does not have. Write "
            f"poly({poly.base.text}, {poly.degree}, raw = TRUE), which gives the same curve."
        )
    for call in scale_calls(formula):
        raise RegressionError(
            f"{call.text} needs the mean of the whole column, which a batch does not have. "
            f"Write the numbers out, as in I(({call.parts[0].text} - 50) / 10)."
        )


def _numbering(origin: RowOrigin) -> str:
    if origin.lines is not None:
        return origin.name
    return "" if origin.positions is None else "one table"


def _mismatch(first: SummedBatch, second: SummedBatch) -> str:
    mine, theirs = first.plan.formula, second.plan.formula
    if (mine.text, mine.dot, first.curve) != (theirs.text, theirs.dot, second.curve):
        return f'their formulas or columns differ ("{mine.text}", "{theirs.text}"). Use one'
    if (first.record.weights, first.y_error) != (second.record.weights, second.y_error):
        return "their weights differ. Give every batch the same"
    if _condition(first) != _condition(second):
        conditions = " and ".join(quoted(b.record.where or "none") for b in (first, second))
        return f"their rows were chosen by different conditions, {conditions}. Give all the same"
    if first.numbering != second.numbering or first.numbering == "":
        return (
            f"{first.record.where or mine.text} names rows by number, and each batch counts its "
            "own. Give the rows a column of their numbers, or cut the batches from one Table"
        )
    kinds = first.plan.text_columns ^ second.plan.text_columns
    kinds |= set(first.record.dates) ^ set(second.record.dates)
    if kinds and first.sums and second.sums:
        return (
            f"{min(kinds)} holds numbers in one and text or dates in the other. Fix its cells, or "
            f"write factor({min(kinds)}) for categories"
        )
    for name in first.ranges.keys() & second.ranges.keys():
        (_, early), (late, _) = sorted([first.ranges[name], second.ranges[name]])
        has_days, _ = first.record.time_styles.get(name, (True, None))
        if not has_days and early + 3 / 4 <= late < 1:
            return f"midnight may lie between their times in {name}. Give each time its date"
    for (name, question), answer in first.conventions.items():
        if (other := second.conventions.get((name, question), answer)) != answer:
            if not name:
                return (
                    f"the times pass midnight, so '{question}' is {answer} in one and {other} in "
                    "the other. Write the later, or compare the time of day, as in t %% 1"
                )
            return (
                f'in column "{name}", {question} is "{answer}" in one and "{other}" in the other. '
                "Write the cells of every batch the same way, or read all with the same options"
            )
    return ""


def _condition(batch: SummedBatch) -> str | None:
    """Whatever its spacing."""
    return batch.record.where and parse_expression(batch.record.where).text


def _joint_order(factor: str, first: Sequence[str], second: Sequence[str]) -> Sequence[str]:
    """The longer of two declared orders. Sorted ones are what any batch would get anyway."""
    shorter, longer = sorted([list(first), list(second)], key=len)
    if shorter == [level for level in longer if level in shorter]:
        return longer
    if shorter == by_value(shorter) and longer == by_value(longer):
        return by_value({*shorter, *longer})
    raise RegressionError(
        f"These sums cannot be added: they declare the levels of {factor} in different orders. "
        "Give every batch the same categories."
    )


def _stored_batch(batch: SummedBatch) -> State:
    formula, sums = batch.plan.formula, batch.sums
    return {
        "format": FORMAT,
        "plan": (formula.source, formula.dot, sorted(batch.plan.text_columns)),
        "sums": sums and (sums.overall._asdict(), sums.by_level),
        "record": stored_record(batch.record),
        "ranges": batch.ranges,
        "orders": batch.orders,
        "conventions": batch.conventions,
        "trendline": batch.curve,
        "degree": batch.degree,
        "numbering": batch.numbering,
        "y_error": batch.y_error,
    }


def _restored_batch(state: State) -> SummedBatch:
    check_format(state)
    sums = state["sums"] and LevelSums(Sums(**state["sums"][0]), state["sums"][1])
    plan, record = restored_plan(*state["plan"]), restored_record(state["record"])
    reading = state["ranges"], state["orders"], state["conventions"]
    newer = map(state.get, ["degree", "numbering", "y_error"])  # Format 2 lacks them.
    return SummedBatch(plan, sums, record, *reading, state["trendline"], *newer)
