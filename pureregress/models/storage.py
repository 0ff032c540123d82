"""What a pickle holds: numbered, plain data, so that it outlives the classes that made it.

Pickles name `load_model` and `load_accumulation`, which must stay importable from here.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..arithmetic.column import Column
from ..data.origin import Origin
from ..errors import RegressionError
from ..formulas.design import cached_design
from ..formulas.frame import Frame
from ..formulas.plan import Plan, cached_plan
from ..formulas.terms import cached_formula
from .account import Account
from .model import Model
from .orthogonal import Polynomial
from .solution import Solution
from .streaming import Accumulation, levels_in
from .sums import Sums

FORMAT = 1
State = dict[str, Any]


def stored_accumulation(total: Accumulation) -> tuple[Any, ...]:
    return load_accumulation, (_state(total.plan, total.sums, total.account, total.ranges),)


def stored_model(model: Model) -> tuple[Any, ...]:
    exact, frame = model.solution, model.frame if model.has_rows else None
    state = _state(exact.design.plan, exact.sums, model.account, model.ranges)
    state["polynomials"] = {
        text: [(p.coefficients, p.norm.as_integer_ratio()) for p in basis]
        for text, basis in exact.bases.items()
    }
    state["frame"] = frame and {
        "numbers": {name: (c.integers, c.denominator) for name, c in frame.numbers.items()},
        "labels": frame.labels,
        "rows": frame.rows,
        "origin": tuple(frame.origin),
        "weights": frame.weights and (frame.weights.integers, frame.weights.denominator),
    }
    return load_model, (state,)


def _state(plan: Plan, sums: Sums | None, account: Account, ranges: Any) -> State:
    return {
        "format": FORMAT,
        "formula": plan.formula.source,
        "dot": plan.formula.others,
        "text_columns": sorted(plan.text_columns),
        "sums": sums and {**sums._asdict(), "log_weights": sums.log_weights.as_integer_ratio()},
        "account": account._asdict(),
        "ranges": ranges,
    }


def load_accumulation(state: State) -> Accumulation:
    if state["format"] != FORMAT:
        raise RegressionError(
            f"This pickle has format {state['format']}, from a later release. Upgrade pureregress."
        )
    formula = cached_formula(state["formula"], state["dot"])
    plan, sums = cached_plan(formula, frozenset(state["text_columns"])), state["sums"]
    if sums:
        sums = Sums(**{**sums, "log_weights": Fraction(*sums["log_weights"])})
    return Accumulation(plan, sums, Account(**state["account"]), state["ranges"])


def load_model(state: State) -> Model:
    total, rows = load_accumulation(state), state["frame"]
    assert total.sums
    bases = {
        text: [Polynomial(coefficients, Fraction(*norm)) for coefficients, norm in basis]
        for text, basis in state["polynomials"].items()
    }
    frame = rows and Frame(
        {name: Column(*column) for name, column in rows["numbers"].items()},
        rows["labels"],
        rows["rows"],
        Origin(*rows["origin"]),
        rows["weights"] and Column(*rows["weights"]),
    )
    design = cached_design(total.plan, levels_in(total.plan, total.sums))
    return Model(Solution(design, total.sums, bases), total.account, frame, total.ranges)
