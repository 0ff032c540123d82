"""The findings as a document, as plain values, and as a line each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..document import (
    Block,
    Code,
    Document,
    Grid,
    Heading,
    Lines,
    Picture,
    Statistics,
    Title,
    reworded,
)
from ..document.wording import counted, jsonable, p_value, significant
from ..engine.exact import to_float
from ..models.result import Result
from .assumptions import is_sorted_by_y
from .classical import Outcome, breusch_pagan, lack_of_fit, shapiro_wilk
from .diagnosis import FEWEST_DEGREES_OF_FREEDOM, diagnose
from .durbin_watson import durbin_watson
from .outliers import caution_about
from .remedies import HINT, Fault, Spelling, in_python
from .trial import Trial
from .unusual_rows import (
    FOR_THE_REPORT,
    UnusualRow,
    most_unusual,
    named,
    unusual_blocks,
)

# Each test's name, what it looks for, and the kind of finding that goes with it.
_TESTS = {
    "lack_of_fit": ("Lack of fit", "a wrong shape", "curvature"),
    "breusch_pagan": ("Breusch–Pagan", "unequal spread", "spread"),
    "durbin_watson": ("Durbin–Watson", "autocorrelation", "dependence"),
    "shapiro_wilk": ("Shapiro–Wilk", "a shape that is not normal", "normality"),
}
_FEW_ROWS = 20
_MOST_VIFS = 10


class Finding(NamedTuple):
    kind: str
    message: str
    suggestion: str  # A line to paste. It is empty for what is already allowed for.
    rows: list[int]  # By the numbers in their names: lines of a file, or else positions from 0.


class Checkup(Document):
    """Whether to trust a fit. `findings` has the most important first.

    Those are found at once. The tests, the unusual rows and the VIFs wait until they are wanted.
    """

    def __init__(self, result: Result, spell: Spelling | None = None) -> None:
        spell = spell or partial(in_python, result)
        self._result, self._spell, self.inputs = result, spell, list(result.record.files)
        self._fit = Trial(result) if result.has_rows else None
        faults = diagnose(self._fit) if self._fit else []
        self._faults = [fault for fault in faults if not fault.is_allowed_for]
        self.findings = list(map(self._finding, self._faults))
        self.allowed_for = [self._finding(fault) for fault in faults if fault.is_allowed_for]

    def _finding(self, fault: Fault) -> Finding:
        suggestion = "" if fault.is_allowed_for else self._spell(fault.remedy)
        numbers = list(map(self._result.frame.origin.number, fault.rows))
        return Finding(fault.kind, fault.message, suggestion, numbers)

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
    def unusual_rows(self) -> list[UnusualRow]:
        """Those with the largest residual and the largest Cook's distance, finding or not."""
        return most_unusual(self._fit) if self._fit and not self._why_not else []

    @property
    def vif(self) -> dict[str, float]:
        """That of each coefficient, if there are several predictors."""
        design, solution = self._result.design, self._result.solution
        if len(design.predictor_names) < 2:
            return {}
        return {design.names[k]: to_float(solution.inflation(k)) for k in solution.kept if k}

    @cached_property
    def _caution(self) -> str:
        is_due = not self.findings and not self._why_not
        return caution_about(self._fit) if self._fit and is_due else ""

    @cached_property
    def notes(self) -> list[str]:
        """What could not be looked at or should be kept in mind, and why."""
        if not self._fit or self._why_not:
            return [f"The residuals could not be checked: {self._why_not}."]
        return list(self._notes(self._fit))

    def _notes(self, fit: Trial) -> Iterator[str]:
        if self._caution:
            yield f"{self._caution} Make sure that it is no slip, and compare the fit without it."
        named_already = {row for fault in self._faults for row in fault.rows}
        if hit := [row for row in fit.rows_of_leverage_one if row not in named_already]:
            yield (
                f"{named(self._result, hit)} could not be checked: the fit passes through "
                "such a row whatever it holds, as it does through the only row of a level."
            )
        sample = fit.sample()
        if is_sorted_by_y(sample):
            yield (
                f"Dependence was not looked for, and Durbin–Watson means nothing here: the rows "
                f"are sorted by {self._result.response}, all through or within groups."
            )
        if sample is not fit:
            yield f"Outliers were sought in all the rows, and patterns in {sample.n:,}."
        if fit.n > fit.most_suspects(FOR_THE_REPORT):
            yield (
                "Cook's distance was worked out only for the larger residuals, and for the ends "
                "of each predictor."
            )
        if fit.n < _FEW_ROWS and not self.findings:
            yield f"In only {fit.n} rows, a fault has to be glaring to show."

    def to_dict(self) -> dict[str, Any]:
        """The same as strict JSON values."""
        values = {
            "findings": [finding._asdict() for finding in self.findings],
            "allowed_for": [finding._asdict() for finding in self.allowed_for],
            "unusual_rows": [row._asdict() for row in self.unusual_rows],
            "vif": self.vif,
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
            return self._plainly([title, *self.verdict()])
        return self._plainly([title, *self.verdict(), *self._rows_and_vifs(), *self._table()])

    def _plainly(self, blocks: list[Block]) -> list[Block]:
        return reworded(blocks, self._result.unquoted)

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
                f"No {'other ' if self.allowed_for else ''}clear fault was found. That is no proof "
                "that the model is right: a small fault can hide, and no check can see a "
                "predictor that was not measured, or a sample that is unfair."
            )
        return [*blocks, Lines(self.notes)] if self.notes else blocks

    def _rows_and_vifs(self) -> list[Block]:
        blocks, vif = unusual_blocks(self._result, self.unusual_rows), self.vif
        if vif:
            largest = set(sorted(vif, key=vif.__getitem__)[-_MOST_VIFS:])
            rows = [[name, significant(vif[name], 3)] for name in vif if name in largest]
            title = "VIF" if len(rows) == len(vif) else "largest VIFs"
            blocks += [Heading("Variance inflation"), Grid([["coefficient", title], *rows])]
        return blocks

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
            if kind in found and outcome.p_value >= HINT:
                remarks.append(f"{name} misses the {kind}, which a closer look has found.")
        if any(outcome.p_value < HINT for outcome in self._outcomes.values()):
            remarks.append(
                "A small p is a finding only if it is very small, if the fault is large enough "
                "to matter, and if no earlier finding could explain it."
            )
        table: list[Block] = [Heading("The usual tests"), Grid(rows, text_columns=2)]
        return [*table, Lines(remarks)] if remarks else table

    def headlines(self) -> list[str]:
        """A line for each finding, or one to say that there is none."""
        if self.findings:
            lines = [f"{fault.kind.capitalize()}: {fault.headline}" for fault in self._faults]
            return list(map(self._result.unquoted, lines))
        if self._why_not:
            return self.notes
        if self._caution:
            return [f"Caution: {self._result.unquoted(self._caution)}"]
        return ["No clear fault was found, which is no proof that the model is right."]

    def doubt(self) -> str:
        """What goes with an answer that rests on this fit: the first finding, if there is one."""
        return (
            f"{self.headlines()[0]} To see why, and what to do, use check." if self.findings else ""
        )

    # On a page

    def for_a_page(self, **options: object) -> list[Block]:
        """What follows a summary there: the plot with its options, the verdict, the diagnostics."""
        from ..plotting.plots import plot_model

        if not self._result.has_rows:
            return []
        fit = Picture(partial(plot_model, self._result, None, **options))
        trust = [Heading("Can the fit be trusted?"), *self.verdict(), *self._rows_and_vifs()]
        return [fit, *self._plainly(trust), *self.pictures()]

    def pictures(self) -> list[Block]:
        """The diagnostic plots."""
        from ..plotting.residual_plots import overview

        panels = overview(self._result, {}).reworded(self._result.unquoted)
        places = range(len(panels.figures))
        return [
            *(Picture(partial(panels.figures.__getitem__, k)) for k in places),
            Lines(panels.notes),
        ]
