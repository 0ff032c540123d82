"""From a table to the rows that count: selected, complete, and with a weight above 0."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress, count
from typing import TYPE_CHECKING, Any, NamedTuple

from ..characters import quoted
from ..core import Column
from ..document.wording import listed
from ..engine.conversion import from_binary
from ..engine.exact import floats, log_of_ratio
from ..errors import Notice, RegressionError
from ..formulas.frame import GIVEN_WEIGHTS, Frame, weights_node, with_weights
from ..formulas.plan import Plan, plan_for
from ..formulas.syntax import names_in
from ..formulas.terms import Formula
from ..formulas.whole_column import rows_in, scalings_for
from ..tables.dataset import Dataset
from .uncertainty import refuse_bad_errors, weights_for, with_y_error

if TYPE_CHECKING:
    from ..formulas.where import Condition

# A stream counts all the rows that it leaves out, but lists only so many, to stay small.
LISTED_IN_A_STREAM = 100_000
NAMED = 10


class RowRecord(NamedTuple):
    seen: int
    rounding: Mapping[str, int]  # How far each column of numbers may be off.
    dates: Sequence[str] = ()
    where: str | None = None  # The condition that the rows were selected by.
    weights: str | None = None  # Their expression.
    log_weights: Fraction | int = 0  # Σ log w
    weightless_count: int = 0
    dropped_count: int = 0  # For a missing value.
    dropped_rows: Sequence[int] = ()  # Positions, from 0.
    dropped_lines: Sequence[int] = ()  # Of the first few, if the rows came from a file.
    gappy_columns: Sequence[str] = ()
    doubts: Sequence[tuple[str, str]] = ()  # A column of text, and a word taken as missing.
    notices: Sequence[Notice] = ()  # From reading the file.
    files: Sequence[str] = ()  # That the data came from, and that saving must not replace.
    dropped_numbers: Sequence[int] = ()  # Of the first few, if the table is a part of another.
    time_styles: Mapping[str, tuple[bool, int | None]] = {}  # Of each column of dates.

    def plus(self, other: RowRecord) -> RowRecord:
        later = [self.seen + row for row in other.dropped_rows[:LISTED_IN_A_STREAM]]
        rounding = {
            name: max(self.rounding.get(name, 0), other.rounding.get(name, 0))
            for name in [*self.rounding, *other.rounding]
        }
        return RowRecord(
            self.seen + other.seen,
            rounding,
            sorted({*self.dates, *other.dates}),
            self.where,
            self.weights,
            self.log_weights + other.log_weights,
            self.weightless_count + other.weightless_count,
            self.dropped_count + other.dropped_count,
            [*self.dropped_rows, *later][:LISTED_IN_A_STREAM],
            [*self.dropped_lines, *other.dropped_lines][:NAMED],
            sorted({*self.gappy_columns, *other.gappy_columns}),
            sorted({*self.doubts, *other.doubts}),
            list(dict.fromkeys([*self.notices, *other.notices])),
            sorted({*self.files, *other.files}),
            time_styles={**other.time_styles, **self.time_styles},
        )


class Intake(NamedTuple):
    plan: Plan
    table: Dataset  # The rows that the condition selects, whether or not they are complete.
    frame: Frame
    record: RowRecord
    condition: Condition | None
    y_error: str | None  # The expression for any known errors.


def take_in(
    formula: Formula,
    whole: Dataset,
    weights: Any,
    where: str | None,
    y_error: Any = None,
    curve: str | None = None,
) -> Intake:
    """The rows that count, as exact columns, and the record of the others."""
    table, expression = with_weights(whole, weights)
    if y_error is not None:
        table, y_error = with_y_error(table, y_error, weights)
        logged = formula.response.parts[0].text if curve and formula.response.parts else None
        expression = weights_for(y_error, logged)
    weighting = None if expression is None else weights_node(expression, table)
    names = [*formula.names, *(names_in(weighting) if weighting else [])]
    condition, chosen = None, None
    if where is not None:
        from ..formulas.where import Condition, selected_by

        condition = Condition(where, whole)
        chosen = condition.rows()
        table = selected_by(where, table.only(names).take(chosen))

    def in_whole(rows: Sequence[int]) -> Sequence[int]:
        return rows if chosen is None else [chosen[row] for row in rows]

    plan = plan_for(formula, table)
    selection = plan.read(table)
    scalings = scalings_for(plan, partial(rows_in, table, plan))
    if weighting:
        selection.read(weighting)
    if y_error:
        refuse_bad_errors(y_error, selection.frame())
    frame = complete = selection.frame(weighting, scalings)
    if frame.weights and not all(frame.weights.integers):
        frame = frame.take(list(compress(count(), frame.weights.integers)))
    origin, dropped, path = whole.origin, in_whole(selection.missing()), whole.file_details.path
    record = RowRecord(
        seen=len(whole),
        rounding=selection.rounding(),
        dates=sorted(selection.dates),
        where=all_of(table.origin.conditions),
        weights=weighting.text if weighting else None,
        log_weights=sum_of_logs(frame.weights),
        weightless_count=complete.size - frame.size,
        dropped_count=len(dropped),
        dropped_rows=dropped,
        dropped_lines=[origin.lines[row] for row in dropped[:NAMED]] if origin.lines else [],
        gappy_columns=sorted(name for name, gaps in selection.gaps.items() if gaps),
        doubts=sorted((name, word) for name, words in selection.doubts.items() for word in words),
        notices=table.notices([name for name in names if name != GIVEN_WEIGHTS]),
        time_styles={name: table.field(name).time_style()[:] for name in selection.dates},
        files=[path] if path else [],
        dropped_numbers=[origin.positions[k] for k in dropped[:NAMED]] if origin.positions else [],
    )
    frame = frame._replace(rows=in_whole(frame.rows), origin=origin)
    return Intake(plan, table, frame, record, condition, y_error)


def all_of(conditions: Sequence[str]) -> str | None:
    """The conditions as one."""
    if len(conditions) > 1:
        conditions = [f"({each})" if "|" in each else each for each in conditions]
    return " & ".join(conditions) if conditions else None


def sum_of_logs(weights: Column | None) -> Fraction | int:
    if not weights:
        return 0
    try:
        logs = list(map(math.log, floats(weights)))
    except ValueError:  # Some weight is beyond the range of a float.
        logs = [log_of_ratio(weight, weights.denominator) for weight in weights.integers]
    return from_binary(logs).mean() * len(logs)


def _told(record: RowRecord, kind: str) -> str:
    return " ".join(notice.message for notice in record.notices if notice.kind == kind)


def no_rows(record: RowRecord, source: str = "") -> RegressionError:
    place = f" in {source}" if source else ""
    causes = []
    if record.gappy_columns:
        causes.append(f"a missing value (in {listed([quoted(c) for c in record.gappy_columns])})")
    if record.weightless_count:
        causes.append("a weight of 0")
    if causes:
        which = "every selected row" if record.where else "every row"
        advice = _told(record, "formulas without values")
        return RegressionError(
            f"No rows are left to fit{place}: {which} has {' or '.join(causes)}. "
            + (advice or "Fill in the values, or use other columns.")
        )
    if record.where:
        advice = _told(record, "no such value") or "Check the condition."
        return RegressionError(f"No row{place} is selected by {record.where}. {advice}")
    return RegressionError(f"{source or 'The data'} is empty: it has no rows. Add some to fit.")
