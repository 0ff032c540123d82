"""Opening pickles of format 1, which name this module and its two functions.

They kept a whole table of sums for each combination of levels. Later formats are in
`pickling`.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from ..engine.exact import DOUBLE, EXACT
from ..engine.large.by_level import Cell, LevelSums, Pair
from ..engine.sums import Sums
from ..formulas.plan import Plan, design_for, levels_in
from ..formulas.rounding import is_done_in_floats
from ..formulas.syntax import names_in, parse_expression
from ..formulas.whole_column import normalized
from .intake import RowRecord
from .model import Model
from .pickling import State, check_format, restored_frame, restored_plan, with_source
from .result import Result
from .streaming import Accumulation, SummedBatch


def load_accumulation(state: State) -> Accumulation:
    return Accumulation(_batch(state))


def load_model(state: State) -> Model:
    plan, by_level, record, ranges, *_ = _batch(state)
    assert by_level
    polynomials = {
        text: [normalized(list(map(Fraction, whole)), Fraction(*norm)) for whole, norm in basis]
        for text, basis in state["polynomials"].items()
    }
    design = design_for(plan, levels_in(plan, by_level, {}), polynomials)
    sums = by_level.laid_out(design.layout(plan.products))
    frame = state["frame"]
    if frame:
        names = [factor.base.value for factor in plan.factors.values()]
        frame = restored_frame({**frame, "labels": dict(zip(names, frame["labels"]))})
    return Model(Result(design, sums, with_source(record, frame), frame, ranges=ranges))


def _batch(state: State) -> SummedBatch:
    check_format(state)
    plan, sums = restored_plan(state["formula"], state["dot"], state["text_columns"]), state["sums"]
    account = dict(state["account"])
    rounding = dict.fromkeys(plan.formula.names, EXACT)
    # It named the expressions that were not whole. A logarithm is not, whatever its column is.
    for node in map(parse_expression, sums["inexact"] if sums else ()):
        if not any(map(is_done_in_floats, node.walk())):
            rounding.update(
                (name, DOUBLE) for name in names_in(node) if name not in account["dates"]
            )
    log_weights = Fraction(*sums["log_weights"]) if sums else 0
    record = RowRecord(account.pop("rows_seen"), rounding, log_weights=log_weights, **account)
    return SummedBatch(plan, sums and _by_level(plan, sums), record, state["ranges"])


def _by_level(plan: Plan, stored: State) -> LevelSums:
    cells, scales, weight_scale = stored["cells"], stored["scales"], stored["weight_scale"]
    overall = reduce(Sums.plus, (Sums(table, scales, weight_scale, 0) for table in cells.values()))
    by_level: dict[Pair, dict[Cell, int]] = {pair: {} for pair in plan.pairs}
    for (factors, i, j), totals in by_level.items():
        places = [list(plan.factors).index(factor) for factor in factors]
        for levels, table in cells.items():
            cell = tuple(levels[place] for place in places)
            totals[cell] = totals.get(cell, 0) + table[i][j]
    return LevelSums(overall._replace(n=stored["n"]), by_level)
