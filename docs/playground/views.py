"""The page's words, as HTML. Whatever came from a user is escaped here."""

from __future__ import annotations

import json
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape, unescape
from itertools import groupby
from typing import Any

from board import Board
from work import READING, Analysis, cell

import pureregress as pr
from pureregress.document import Block, Code, Document, Heading, Picture
from pureregress.document.wording import listed, share, significant
from pureregress.models.equation import sum_of_terms

_VALUE = r"""(?:"[^"<]*"|'[^'<]*'|-?\d[\d-]*)"""
_NAMES = "|".join(key.replace("_", "-") for key in [*READING, "no-header", "where"])
# Tags and quotations are matched only to be passed over.
_OPTION = re.compile(
    rf"""<[^>]*>|"[^"<]*"|(?P<verb>\b[Pp]ass )?--(?P<name>{_NAMES})\b"""
    rf"(?:[ =](?P<values>{_VALUE}(?: or {_VALUE})*))?"
)
_MARKS = {".": "point", ",": "comma"}
_LONG_EQUATION = 56  # characters
_VEILED = '<p class="veiled">This would give the best line away. {}</p>'


def button(label: str, *action: Any, kind: str = "") -> str:
    return (
        f'<button class="{kind}" data-act="{escape(json.dumps(action))}">{escape(label)}</button>'
    )


def options(values: Iterable[str]) -> str:
    return "".join(f'<option value="{text}">{text}</option>' for text in map(escape, values))


def with_controls(html: str, as_buttons: bool = True) -> str:
    """Where a message names an option of the command, name the page's control for it instead."""

    def control(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        if match["name"] == "where":
            return "“Set aside”"
        key = match["name"].removeprefix("no-").replace("-", "_")
        found = re.findall(_VALUE, match["values"] or "")
        values = [unescape(text[1:-1] if text[0] in "\"'" else text) for text in found]
        if key == "header":
            values = ["no" if match["name"] == "no-header" else "yes"]
        title = READING[key][0]
        labels = [f"{title}: {_MARKS.get(value, value)}" for value in values]
        choices = [
            button(label, "read_with", key, value) if as_buttons else escape(f"“{label}”")
            for label, value in zip(labels, values)
        ]
        verb = {"Pass ": "Choose ", "pass ": "choose "}.get(match["verb"], "")
        return verb + (" or ".join(choices) or f"“{title}” (under Data)")

    return _OPTION.sub(control, html)


def message(text: object, kind: str) -> str:
    return f'<p class="{kind}">{with_controls(escape(str(text), quote=False))}</p>'


def _html(blocks: Iterable[Block]) -> str:
    return with_controls(Document(blocks)._repr_html_())


# Around the plot


def _figure(name: str, value: str) -> str:
    return f'<span class="figure"><small>{name}</small> {value}</span>'


def fit_readout(analysis: Analysis) -> str:
    model, equation = analysis.model, analysis.plainly(analysis.model.equation)
    figures = _figure("R²", share(model.r_squared)) + _figure("Σe²", significant(model.sse))
    kind = "best long" if len(equation) > _LONG_EQUATION else "best"
    return f'<strong class="{kind}">{escape(equation)}</strong><span>{figures}</span>'


def guess_readout(board: Board) -> str:
    """The guess and its Σe², as a bar beside that of the least possible."""
    analysis, (slope, intercept) = board.analysis, board.guess()
    x, y = analysis.axes
    equation = (
        f"{y} = {sum_of_terms([(significant(intercept, 4), ''), (significant(slope, 4), x)])}"
    )
    yours = sum(miss * miss for _, miss in board.guessed_misses())
    least = analysis.model.sse
    best = "" if analysis.is_hidden else escape(analysis.plainly(analysis.model.equation))
    bars = "".join(
        f'<small>{name}</small><i class="{kind}" style="width:{total / (yours or 1):.1%}"></i>'
        f"<b>{significant(total)}</b>"
        for name, kind, total in [("Your Σe²", "guess", yours), ("Least possible", "best", least)]
    )
    if yours <= 1.02 * least:
        equation += "  ✓ within 2%"
    return (
        f'<span><strong class="guess">{escape(equation)}</strong><b class="best">{best}</b></span>'
        f'<span class="bars">{bars}</span>'
    )


def tools(analysis: Analysis) -> str:
    """What can be done on the plot just now."""
    work, points = analysis.work, analysis.points
    if work["plot"]:
        return button("← Back to the fit", "edit", {"plot": "", "against": ""})
    words, buttons = "Drag a point, or tap it for more. Tap an empty place to add one.", ""
    row = int(work["chosen"]) if work["chosen"].isdecimal() else -1
    if points is None:
        words = "To drag or to guess, plot one column of numbers on another, in up to 1,000 rows."
    elif analysis.is_guessing:
        words = "Drag the two handles to make the squares as small as you can."
    elif row in points:
        words = f"({', '.join(map(cell, points[row]))}), line {analysis.line_of(row)} of the data"
        buttons = button("Bring back" if row in analysis.aside else "Set aside", "toggle")
        buttons += button("Delete", "delete")
    if analysis.aside and (len(analysis.aside) > 1 or row not in analysis.aside):
        buttons += button(f"Bring back {len(analysis.aside)} set aside", "edit", {"aside": ""})
    return f"<span>{words}</span>{buttons}"


# Predictions


def new_values(analysis: Analysis) -> dict[str, list[str]] | None:
    """What was typed for each predictor, if all were."""
    values = {name: [analysis.work[f"at.{name}"].strip()] for name in analysis.model.predictors}
    return values if values and all(value for (value,) in values.values()) else None


def prediction_inputs(model: pr.Model) -> Iterator[str]:
    for name, kind in model.predictors.items():
        field = f'name="at.{escape(name)}"'
        control = f'<input {field} placeholder="{"2024-01-31" if kind == "date" else "?"}">'
        if name in model.levels:
            control = f"<select {field}>{options(['', *model.levels[name]])}</select>"
        yield f"<label>{escape(name)} = {control}</label>"


def prediction(analysis: Analysis) -> tuple[str, tuple[float, ...]]:
    """The prediction in words, and as ŷ with the ends of its interval."""
    model, values = analysis.model, new_values(analysis)
    if not values:
        return "", ()
    with warnings.catch_warnings(record=True) as cautions:
        warnings.simplefilter("always", pr.RegressionWarning)
        found = (math.nan,) * 3
        with suppress(pr.RegressionError):
            (found,) = model.interval(values, "confidence" if model.robust else "prediction")
    if math.isnan(found[0]):
        return message("The model cannot take that. Type a value like the data's.", "note"), ()
    fit, lower, upper = (significant(value, 5) for value in found)
    words = f"<b>{escape(analysis.plainly(model.response))} ≈ {fit}</b>"
    if math.isfinite(found[1]):
        subject = "the mean" if model.robust else "a new one"
        words += f" <small>95% interval for {subject}: {lower} to {upper}</small>"
    return words + "".join(message(caution.message, "note") for caution in cautions), found


# The tabs


def _predicted(analysis: Analysis) -> dict[str, list[str]] | None:
    return new_values(analysis) if prediction(analysis)[1] else None


def _lines(analysis: Analysis, rows: Iterable[int]) -> str:
    lines = [analysis.line_of(row) for row in sorted(rows)]
    return f"line{'s' * (len(lines) > 1)} {listed(lines)}"


def _summary(analysis: Analysis) -> list[Block]:
    aside = [f"Set aside: {_lines(analysis, analysis.aside)}."] if analysis.aside else []
    return [*analysis.model.summary().document.blocks, *aside]


class Findings:
    """The check of a model, in which each suggestion is a change to the work."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._changes: dict[str, dict[str, str]] = {}  # By the words on their buttons.
        self.checkup = analysis.model.check(self._suggest)

    def _suggest(self, remedy: Any) -> str:
        analysis, steps, change = self._analysis, [], {}
        if remedy.without:
            rows = [analysis.kept[row] for row in remedy.without]
            steps.append(f"set aside {_lines(analysis, rows)}")
            change["aside"] = " ".join(map(str, sorted({*analysis.aside, *rows})))
        if remedy.formula:
            steps.append(f"fit {remedy.formula}")
            change |= {"formula": remedy.formula, "mode": "", "robust": "on" * remedy.robust}
        if remedy.robust and not analysis.model.robust:
            steps.append("use robust errors")
            change["robust"] = "on"
        if remedy.plot:
            against = f" against {remedy.against}" if remedy.against else ""
            steps.append(f"show the {remedy.plot} plot{against}")
            change |= {"plot": remedy.plot, "against": remedy.against or ""}
        words = listed(steps)
        label = words[:1].upper() + words[1:]
        self._changes[label] = change
        return label

    def html(self) -> Iterator[str]:
        blocks = [*self.checkup.blocks, *self.checkup.pictures()]
        for is_suggestion, group in groupby(blocks, lambda block: isinstance(block, Code)):
            if not is_suggestion:
                yield _html(group)
            else:
                labels = [block.line for block in group if isinstance(block, Code)]
                for label in filter(self._changes.get, labels):
                    yield button(label, "edit", self._changes[label], kind="main")


def tab(analysis: Analysis, name: str) -> dict[str, str]:
    """The open tab, and the findings in short."""
    if analysis.is_hidden:
        reveal = button("Show the best line", "edit", {"reveal": "on"})
        return {"report": _VEILED.format(reveal), "count": "", "headline": ""}
    model, findings = analysis.model, Findings(analysis)
    found = findings.checkup.findings
    view = {"count": str(len(found) or ""), "headline": "", "report": ""}
    if found:
        view["headline"] = escape(findings.checkup.headlines()[0])
    if name == "summary":
        view["report"] = _html(_summary(analysis))
    elif name == "working":
        view["report"] = _html(model.explain(_predicted(analysis)).blocks)
    elif name == "checks":
        view["report"] = "".join(findings.html())
    return view


def report(analysis: Analysis) -> Document:
    """The summary, the plot, the findings and the working, to save or to print."""
    model = analysis.model
    verdict = Findings(analysis).checkup.verdict()
    return Document(
        [
            *_summary(analysis),
            Picture(model.plot),
            Heading("Can the fit be trusted?"),
            *(block for block in verdict if block != Code("")),
            *model.explain(_predicted(analysis)).blocks,
        ]
    )
