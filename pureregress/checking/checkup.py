"""The findings as a document, as plain values, and as a line each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..document import Block, Code, Document, Grid, Heading, Lines, Picture, Statistics, Title
from ..document.wording import counted, listed, p_value, significant
from ..models.json_values import jsonable
from ..models.result import Result
from .classical import Outcome, breusch_pagan, lack_of_fit, shapiro_wilk
from .dependence import is_sorted_by_y
from .diagnosis import FEWEST_DEGREES_OF_FREEDOM, diagnose
from .doubt import Doubt
from .durbin_watson import durbin_watson
from .outliers import named
from .steps import Spelling, in_python
from .strays import rows_of_leverage_one
from .trial import Trial

# Each test's name, what it looks for, and the kind of finding that goes with it.
_TESTS = {
    "lack_of_fit": ("Lack of fit", "a wrong shape", "curvature"),
    "breusch_pagan": ("Breusch–Pagan", "unequal spread", "spread"),
    "durbin_watson": ("Durbin–Watson", "alike neighbours", "dependence"),
    "shapiro_wilk": ("Shapiro–Wilk", "a shape that is not normal", "normality"),
}
_FEW_ROWS = 20


class Finding(NamedTuple):
    kind: str
    message: str
    suggestion: str  # A line to paste. It is empty for what is already allowed for.
    rows: list[int]  # By the numbers in their names: lines of a file, or else positions from 0.


class Checkup(Document):
    """Whether to trust a fit. `findings` has the most important first."""

    def __init__(self, result: Result, spell: Spelling | None = None) -> None:
        spell = spell or partial(in_python, result)
        self._result, self._spell, self.inputs = result, spell, list(result.record.files)
        self._fit = Trial.of(result) if result.has_rows else None
        doubts = diagnose(self._fit) if self._fit else []
        self._doubts = [doubt for doubt in doubts if not doubt.is_allowed_for]
        self.findings = list(map(self._finding, self._doubts))
        self.allowed_for = [self._finding(doubt) for doubt in doubts if doubt.is_allowed_for]

    def _finding(self, doubt: Doubt) -> Finding:
        suggestion = "" if doubt.is_allowed_for else self._spell(doubt.remedy)
        numbers = list(map(self._result.frame.origin.number, doubt.rows))
        return Finding(doubt.kind, doubt.message, suggestion, numbers)

    @cached_property
    def _why_not(self) -> str:
        """Why the residuals cannot be examined at all."""
        if not self._fit:
            return "a model made from sums or summary statistics has no rows"
        if self._fit.solution.is_perfect:
            return "the fit is perfect, and so has no residuals"
        if self._fit.df < FEWEST_DEGREES_OF_FREEDOM:
            return f"it takes at least {FEWEST_DEGREES_OF_FREEDOM} more rows than coefficients"
        return ""

    @cached_property
    def _outcomes(self) -> dict[str, Outcome]:
        if not self._fit or self._why_not:
            return dict.fromkeys(_TESTS, Outcome(skipped=self._why_not))
        return {
            "lack_of_fit": lack_of_fit(self._fit),
            "breusch_pagan": breusch_pagan(self._fit),
            "durbin_watson": durbin_watson(self._fit),
            "shapiro_wilk": shapiro_wilk(self._fit.residuals),
        }

    @property
    def tests(self) -> Statistics:
        """Each test of all the rows. One that could not be made has nan, and says why."""
        tests = Statistics()
        for name, outcome in self._outcomes.items():
            tests[name] = {"statistic": outcome.statistic, "p_value": outcome.p_value}
            if outcome.skipped:
                tests[name]["skipped"] = outcome.skipped
        return tests

    @cached_property
    def notes(self) -> list[str]:
        """What could not be looked at, and why."""
        if not self._fit or self._why_not:
            return [f"The residuals could not be checked: {self._why_not}."]
        return list(self._notes(self._fit))

    @cached_property
    def _sample(self) -> Trial:
        assert self._fit
        return self._fit.sample()

    @cached_property
    def _is_sorted(self) -> bool:
        return is_sorted_by_y(self._sample)

    def _notes(self, fit: Trial) -> Iterator[str]:
        sample = self._sample
        named_already = {row for doubt in self._doubts for row in doubt.rows}
        if hit := [row for row in rows_of_leverage_one(sample) if row not in named_already]:
            yield (
                f"{named(fit.frame.origin, hit)} could not be checked: the fit passes through "
                "such a row whatever it holds, as it does through the only row of a level."
            )
        if self._is_sorted:
            yield (
                f"Dependence was not looked for, and Durbin–Watson means nothing here: the rows "
                f"are sorted by {self._result.response}, all through or within groups."
            )
        if sample is not fit:
            yield f"Stray rows were sought in all the rows, and patterns in {sample.n:,}."
        if fit.n < _FEW_ROWS and not self.findings:
            yield f"In only {fit.n} rows, a fault has to be glaring to show."

    def to_dict(self) -> dict[str, Any]:
        """The same as strict JSON values."""
        values = {
            "findings": [finding._asdict() for finding in self.findings],
            "allowed_for": [finding._asdict() for finding in self.allowed_for],
            "tests": self.tests,
            "notes": self.notes,
        }
        return dict(jsonable(values))

    # In words

    @cached_property
    def blocks(self) -> list[Block]:  # type: ignore[override]  # The tests are made only if shown.
        rows = counted(self._result.sums.n, "row")
        title = Title(f"A check of {self._result.design.formula}, fitted to {rows}")
        if self._why_not:
            return [title, *self.verdict()]
        return [title, *self.verdict(), *self._table()]

    def verdict(self) -> list[Block]:
        """The findings in full, and the notes."""
        blocks: list[Block] = []
        for number, finding in enumerate(self.findings, 1):
            heading = Heading(f"{number}. {finding.kind.capitalize()}")
            blocks += [heading, finding.message, Code(finding.suggestion)]
        if len(self.findings) > 1:
            blocks.append("Mend the first and check again, as the others may change with it.")
        blocks += [f"Allowed for: {finding.message}" for finding in self.allowed_for]
        if not self.findings and not self._why_not:
            blocks.append(
                f"Nothing {'else ' if self.allowed_for else ''}was found. The check looked for "
                f"{listed(self._looked_for())}. That is no proof that the model is right: a small "
                "fault can hide, and no check can see a predictor that is missing or a sample "
                "that is unfair."
            )
        return [*blocks, Lines(self.notes)] if self.notes else blocks

    def _looked_for(self) -> list[str]:
        design, faults = self._result.design, ["outliers"]
        if design.terms:
            faults = ["a bend", "unequal spread", "outliers", "a row that decides the fit"]
        if not self._is_sorted:
            faults.append("dependence between neighbouring rows")
        faults.append("errors that are not normal")
        if len(design.predictor_names) > 1:
            faults.append("predictors that follow from each other")
        return faults

    def _table(self) -> list[Block]:
        rows, remarks = [["test", "looks for", "statistic", "p"]], []
        found = {finding.kind for finding in self.findings}
        for key, outcome in self._outcomes.items():
            name, purpose, kind = _TESTS[key]
            if outcome.skipped:
                remarks.append(f"{name} was skipped: {outcome.skipped}.")
                continue
            rows.append(
                [name, purpose, significant(outcome.statistic, 4), p_value(outcome.p_value)]
            )
            if kind in found and outcome.p_value >= 0.05:
                remarks.append(f"{name} misses the {kind}, which a closer look has found.")
        if any(outcome.p_value < 0.05 for outcome in self._outcomes.values()):
            remarks.append(
                "A small p is a finding only if it is very small, if the fault is large enough "
                "to matter, and if no other finding explains it."
            )
        return [Grid(rows, text_columns=2), Lines(remarks)] if remarks else [Grid(rows, 2)]

    def headlines(self) -> list[str]:
        """A line for each finding, or one to say that there is none."""
        if self.findings:
            return [f"{doubt.kind.capitalize()}: {doubt.headline}" for doubt in self._doubts]
        if self._why_not:
            return self.notes
        return ["The checks found nothing amiss, which is no proof that the model is right."]

    # On a page

    def for_a_page(self, **options: object) -> list[Block]:
        """What follows a summary there: the plot with its options, the verdict, the diagnostics."""
        from ..plotting.plots import plot_model

        if not self._result.has_rows:
            return []
        fit = Picture(partial(plot_model, self._result, None, **options))
        return [fit, Heading("Can the fit be trusted?"), *self.verdict(), *self.pictures()]

    def pictures(self) -> list[Block]:
        """The diagnostic plots."""
        from ..plotting.residual_plots import overview

        panels = overview(self._result, {})
        places = range(len(panels.figures))
        return [
            *(Picture(partial(panels.figures.__getitem__, k)) for k in places),
            Lines(panels.notes),
        ]
