"""Does the table have a category that the formula needs?

Nearly any column improves a fit somewhat, and choosing among them is not the check's job. So a
category counts only if it reverses a slope, or explains runs of alike residuals.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..document.wording import counted, significant
from ..engine.distributions import t_p_value
from ..formulas.syntax import names_in, spelled
from ..tables.fields import NUMBER, TEXT
from .assumptions import autocorrelation, correlation_of_neighbours
from .remedies import MOST_ROWS_TO_DROP, Fault, Remedy
from .trial import Trial
from .unusual_rows import FIRST_ROWS

_CLEAR = 0.002  # For the slope within the groups.
_MOST_LEVELS, _MOST_CATEGORIES = 12, 12
_FEWEST_ROWS_A_LEVEL = 3  # On average.


def omitted_category(fit: Trial) -> Fault | None:
    """Of the categories that matter so, the one that leaves the smallest σ."""
    has_runs = autocorrelation(fit) is not None and correlation_of_neighbours(fit.residuals) > 0
    if not (has_runs or fit.slopes):
        return None
    found = []
    for name, term in islice(_categories(fit), 2 if fit.is_wide else _MOST_CATEGORIES):
        larger = fit.tried(fit.design.formula_with([*fit.design.terms, term]))
        if not larger or larger.df >= fit.df:
            continue
        # Runs are no reason to lose rows to the gaps in a column.
        may_have_runs = has_runs and larger.n == fit.n
        if seen := _reversal(fit, larger, name) or (may_have_runs and _runs(fit, larger, name)):
            found.append((larger.sigma, _with_remedy(larger, name, *seen)))
    return min(found, key=lambda each: each[0])[1] if found else None


def _categories(fit: Trial) -> Iterator[tuple[str, str]]:
    """Each unused column of a few words or a few whole numbers, and the term that adds it."""
    data, design = fit.result.data, fit.design
    used = set(map(data.index, [*names_in(design.response), *design.predictor_names]))
    most = min(_MOST_LEVELS, fit.n // _FEWEST_ROWS_A_LEVEL)
    for k, (name, field) in enumerate(zip(data.names, data.fields)):
        if k in used or name not in data.columns or data.names.count(name) > 1:
            continue
        if len(set(field.take(range(min(len(data), FIRST_ROWS))).cells())) > 3 * _MOST_LEVELS:
            continue  # That is seen without reading a long column.
        rows = field.take(fit.frame.rows)
        levels = {cell.strip() for cell in rows.cells()}
        if 2 <= len(levels) <= most:
            if rows.kind() == TEXT:
                yield name, spelled(name)
            elif rows.kind() == NUMBER and rows.has_only_numbers():
                column = rows.numbers().column
                if not any(value % column.denominator for value in column.integers):
                    yield name, f"factor({spelled(name)})"


def _reversal(fit: Trial, larger: Trial, name: str) -> tuple[str, str] | None:
    """Simpson's paradox: a slope that clearly goes the other way within the groups."""
    for text in filter(larger.slopes.__contains__, fit.slopes):
        j, k = fit.slopes[text], larger.slopes[text]
        before, after = fit.t_value(j), larger.t_value(k)
        if before * after < 0 and abs(before) > 1 and t_p_value(after, larger.df) < _CLEAR:
            old, new = significant(fit.solution.b[j], 3), significant(larger.solution.b[k], 3)
            return f"Adding {name} reverses the slope of {text}.", (
                f"The slope of {text} is {old}, but among rows with the same {name} it is {new}. "
                "So the fit mixes up the differences between those groups with what happens "
                "within each, which is called Simpson's paradox."
            )
    return None


def _runs(fit: Trial, larger: Trial, name: str) -> tuple[str, str] | None:
    """Runs of rows that miss alike, of which the category leaves less than a quarter."""

    def covariance(each: Trial) -> float:
        return correlation_of_neighbours(each.residuals) * float(each.sigma / fit.sigma) ** 2

    if covariance(larger) > covariance(fit) / 4:
        return None
    old, new = significant(fit.sigma, 3), significant(larger.sigma, 3)
    return f"The rows differ by {name}, which the formula leaves out.", (
        f"Runs of neighbouring rows miss on the same side, and {name} accounts for most of that: "
        f"with it, σ goes from {old} to {new}. Without it, the fit is too high for some groups "
        "and too low for others, and its standard errors are wrong."
    )


def _with_remedy(larger: Trial, name: str, headline: str, seen: str) -> Fault:
    source = larger.source
    gaps = len(set(source.data.field(name).factor().missing).intersection(source.frame.rows))
    step = f"Add {name}, unless it is itself a result of {source.design.response.text}."
    remedy = Remedy(larger.design.formula)
    if gaps:
        step += f" It is missing in {counted(gaps, 'row')}, which that would leave out."
    if gaps > MOST_ROWS_TO_DROP:
        step, remedy = f"{step} So fill those in first.", Remedy(plot="residuals")
    return Fault("omitted", headline, f"{seen} {step}", remedy)
