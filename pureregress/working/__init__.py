"""The working of a model, step by step, as a teacher would write it."""

from __future__ import annotations

from typing import Any

from ..display.numbers import counted, listed
from ..models.cautions import why_undefined
from ..models.model import Model
from .line import line_steps
from .prediction import prediction_steps
from .quality import quality_steps
from .steps import Explanation, Item, Step
from .system import polynomial_step, system_steps
from .worksheet import Worksheet, shortened, with_gap


def explain(model: Model, at: Any = None) -> Explanation:
    sheet = Worksheet(model)
    steps = [_setting(sheet), *(line_steps if sheet.is_line else system_steps)(sheet)]
    if sheet.design.mixtures:
        steps.append(polynomial_step(sheet))
    steps += quality_steps(sheet)
    if at is not None:
        steps += prediction_steps(sheet, at)
    return Explanation(f"{model.formula}, step by step", steps)


def _setting(sheet: Worksheet) -> Step:
    model, design = sheet.model, sheet.design
    columns = [k for k in sheet.used if k]
    names = [[sheet.symbol(columns[i]), design.label(columns[i])] for i in shortened(len(columns))]
    items: list[Item] = [
        [["symbol", "stands for"], ["y", model.response], *with_gap(names, len(columns))]
    ]
    if design.levels:
        items.append(
            "A bracket such as [g = b] is 1 in the rows where that is true, and 0 in the others. "
            "A level without a column is the baseline, against which the others are measured."
        )
    if model.account.dates:
        items.append(f"Dates ({listed(model.account.dates)}) are counted in days since 1970-01-01.")
    if sheet.is_weighted:
        items.append(
            "Each row counts in every sum by its weight w, and rows of weight 0 not at all."
        )
    items += [message for message in model.warnings if message != why_undefined(sheet.exact)]

    terms = [sheet.coefficient(k).symbol + f"·{sheet.symbol(k)}" * bool(k) for k in sheet.used]
    terms = (
        terms[::-1] if sheet.is_line else terms if len(terms) < 7 else [*terms[:3], "…", terms[-1]]
    )
    return Step(
        "The task",
        f"Make the squared misses Σ{sheet.w}(y − ŷ)² as small as possible over "
        f"{counted(model.n, 'row')}, where ŷ = {' + '.join(terms)}.",
        items,
    )
