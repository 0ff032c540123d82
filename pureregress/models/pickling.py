"""What a pickle holds: numbered, plain data, so that it outlives the classes that made it."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..core import Column
from ..engine.sums import Sums
from ..errors import Notice, RegressionError
from ..formulas.frame import Frame
from ..formulas.plan import Plan, design_for
from ..formulas.terms import Formula
from ..tables.dataset import RowOrigin
from ..tables.saving import fingerprint
from .intake import RowRecord
from .result import Result
from .uncertainty import Uncertainty

FORMAT = 3
State = dict[str, Any]


def stored_result(result: Result) -> State:
    design = result.design
    return {
        "format": FORMAT,
        "plan": (design.formula, design.dot, sorted(design.text_columns)),
        "levels": {text: factor.levels for text, factor in design.factors.items()},
        "polynomials": {text: list(map(_ratios, p)) for text, p in design.polynomials.items()},
        "scalings": {text: _ratios(scaling) for text, scaling in design.scalings.items()},
        "sums": result.sums._asdict(),
        "record": stored_record(result.record),
        "frame": _stored_frame(result.frame) if result.has_rows else None,
        "ranges": result.ranges,
        "uncertainty": tuple(result.uncertainty),
        "trendline": result.curve,
    }


def restored_result(state: State) -> Result:
    check_format(state)
    polynomials = {text: list(map(_fractions, p)) for text, p in state["polynomials"].items()}
    scalings = {text: (Fraction(*c), Fraction(*s)) for text, (c, s) in state["scalings"].items()}
    design = design_for(restored_plan(*state["plan"]), state["levels"], polynomials, scalings)
    sums, record = Sums(**state["sums"]), restored_record(state["record"])
    frame = state["frame"] and restored_frame(state["frame"])._replace(scalings=scalings)
    if state["format"] == 2:
        uncertainty = Uncertainty("HC3" if state["is_robust"] else None)
    else:
        uncertainty = Uncertainty(*state["uncertainty"])
    return Result(
        design,
        sums,
        with_source(record, frame),
        frame,
        ranges=state["ranges"],
        uncertainty=uncertainty,
        curve=state["trendline"],
    )


def with_source(record: RowRecord, frame: Frame | None) -> RowRecord:
    """Older pickles know their file only by the name that it was read under."""
    if record.files or frame is None or frame.origin.lines is None:
        return record
    return record._replace(files=[frame.origin.name])


def check_format(state: State) -> None:
    if state["format"] > FORMAT:
        raise RegressionError(
            f"This pickle has format {state['format']}, from a later release. Upgrade pureregress."
        )


def restored_plan(formula: str, dot: tuple[str, ...], text_columns: list[str]) -> Plan:
    return Plan(Formula(formula, dot), frozenset(text_columns))


def stored_record(record: RowRecord) -> State:
    notices, log_weights = list(map(tuple, record.notices)), record.log_weights.as_integer_ratio()
    # The paths of the files are this machine's business, but saving must go on sparing them.
    files = list(map(fingerprint, record.files))
    return {**record._asdict(), "notices": notices, "log_weights": log_weights, "files": files}


def restored_record(state: State) -> RowRecord:
    notices = [Notice(*notice) for notice in state["notices"]]
    return RowRecord(**state)._replace(notices=notices, log_weights=Fraction(*state["log_weights"]))


def _stored_frame(frame: Frame) -> State:
    return {
        "numbers": {name: (c.integers, c.denominator) for name, c in frame.numbers.items()},
        "rows": frame.rows,
        "labels": frame.labels,
        "weights": frame.weights and (frame.weights.integers, frame.weights.denominator),
        "origin": tuple(frame.origin),
    }


def restored_frame(state: State) -> Frame:
    numbers = {name: Column(*column) for name, column in state["numbers"].items()}
    weights = state["weights"] and Column(*state["weights"])
    return Frame(numbers, state["rows"], state["labels"], weights, RowOrigin(*state["origin"]))


def _ratios(values: Any) -> list[tuple[int, int]]:
    return [value.as_integer_ratio() for value in values]


def _fractions(ratios: list[tuple[int, int]]) -> list[Fraction]:
    return [Fraction(*ratio) for ratio in ratios]
