"""The same fit again, with one change: other terms, another response, or fewer rows."""

from __future__ import annotations

from collections.abc import Sequence

from ..core import Column
from ..engine.exact import AllBut
from ..engine.sums import Sums
from ..formulas.design import Design
from ..formulas.evaluation import Scalings
from ..formulas.expressions import numeric_names
from ..formulas.frame import Frame
from ..formulas.plan import (
    Orders,
    Plan,
    Polynomials,
    declared_orders,
    design_for,
    levels_in,
    plan_for,
)
from ..formulas.syntax import name_node
from ..formulas.terms import Formula
from ..formulas.whole_column import polynomials_for, scale_calls, scalings_for
from .intake import RowRecord, no_rows, sum_of_logs
from .result import Result


def refit(
    result: Result,
    formula: str | None = None,
    *,
    keep: Sequence[int] | None = None,
    y: Column | None = None,
    weighted: bool = True,
) -> Result:
    """What `lm` gives for this formula on the result's rows and weights, with the usual errors.

    The formula may name any column of the data, and a row with a gap in one is left out. `keep`
    chooses rows by their positions in `result.frame`, rising. `y` has a value for each row of
    the new fit, and takes the place of the response. Unless `weighted`, all rows count alike.
    """
    old, record = result.design, result.record
    frame = result.frame if keep is None else result.frame.take(keep)
    plan = Plan(Formula(formula or old.formula, old.dot), old.text_columns)
    orders: Orders = {text: factor.levels for text, factor in old.factors.items()}
    if not _has_columns_for(plan, frame):
        table = result.data.only(plan.formula.names).take(frame.rows)
        plan = plan_for(plan.formula, table)
        selection = plan.read(table)
        frame, orders = (
            _joined(frame, selection.frame()),
            {**declared_orders(plan, table), **orders},
        )
        rounding, dates = {**selection.rounding(), **record.rounding}, selection.dates
        record = record._replace(rounding=rounding, dates=sorted(dates.union(record.dates)))
    if not frame.size:
        raise no_rows(record)
    if not weighted:
        frame, record = frame._replace(weights=None), record._replace(weights=None, log_weights=0)
    if frame.size < result.sums.n:
        record = record._replace(log_weights=sum_of_logs(frame.weights))
    design = _design_on(plan, frame, record, orders, old if frame.size == result.sums.n else None)
    frame = frame._replace(scalings=design.scalings)
    if y is not None:
        design = design._replace(response=name_node(""))  # No column has no name.
        frame = frame._replace(numbers={**frame.numbers, "": y})
    sums = _sums_from(result, design, frame, keep) if y is None and weighted else None
    return Result(design, sums or design.sums(frame), record, frame, data=result.given_data)


def _has_columns_for(plan: Plan, frame: Frame) -> bool:
    levelled = {factor.base.value for factor in plan.factors.values() if factor.base.kind == "name"}
    numeric = {*plan.numeric_names, *numeric_names(plan.formula.response, plan.text_columns)}
    named = set(plan.formula.names) <= {*frame.numbers, *frame.labels}
    return named and levelled <= frame.labels.keys() and numeric <= frame.numbers.keys()


def _joined(frame: Frame, more: Frame) -> Frame:
    """`more` has further columns, for those of the frame's rows that are complete in them."""
    kept = frame.take(more.rows)
    return kept._replace(
        numbers={**kept.numbers, **more.numbers}, labels={**kept.labels, **more.labels}
    )


def _design_on(
    plan: Plan, frame: Frame, record: RowRecord, orders: Orders, same_rows: Design | None
) -> Design:
    """Where the rows are the same, scale() and poly() stay as they were."""
    calls = [call.text for call in scale_calls(plan.formula)]
    polys = [poly.text for poly in plan.polynomials]
    if same_rows and {*calls, *polys} <= {*same_rows.scalings, *same_rows.polynomials}:
        scalings: Scalings = {text: same_rows.scalings[text] for text in calls}
        polynomials: Polynomials = {text: same_rows.polynomials[text] for text in polys}
    else:
        scalings = scalings_for(plan, lambda _: (frame, record.rounding))
        polynomials = polynomials_for(plan, lambda _: (frame, record.rounding), scalings)
    levels = levels_in(plan, frame._replace(scalings=scalings), orders)
    return design_for(plan, levels, polynomials, scalings)


def _sums_from(
    result: Result, design: Design, frame: Frame, keep: Sequence[int] | None
) -> Sums | None:
    """The new sums out of the old ones, if those have every column and few rows have gone."""
    old, n = result.design, result.sums.n
    places = {column: k for k, column in enumerate(old.plain)}
    is_part = (
        design.response.text == old.response.text
        and all(column in places for column in design.plain)
        and design.scalings.items() <= old.scalings.items()
    )
    gone = keep.gaps if isinstance(keep, AllBut) else []
    if not is_part or frame.size != n - len(gone) or frame.size < n / 2:
        return None
    sums = result.sums.minus(old.sums(result.frame.take(gone))) if gone else result.sums
    return sums.take([*(places[column] for column in design.plain), len(old.plain)])
