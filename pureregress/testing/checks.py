"""A check tries a function on sample after sample, and stops at the first that it gets wrong."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from time import monotonic, process_time

from . import samples
from .attempts import Attempt, Candidate, Fault, Function
from .identities import ALL, first_complaint
from .rows import Rows
from .tasks import FitTask, LineTask, MultipleTask, QuadraticTask, RSquaredTask, Task, fit_task
from .verdict import reject, simplest

__tracebackhide__ = True  # Asks pytest to show the verdict, and not the way to it.

_SLOW = 0.1  # seconds for one sample
_QUIET = 2  # seconds before a check starts to say what it is trying


def check_line(f: Function, hard: bool = False, *, tolerance: float | None = None) -> None:
    """Raise an AssertionError unless f(x, y) gives the least-squares (slope, intercept).

    `hard` adds data far from 0. A `tolerance` is for code that only comes close: it is tried on
    everyday data alone, and may be off by that share of a typical result.
    """
    _check(Candidate(f, LineTask(), tolerance), hard)


def check_quadratic(f: Function, hard: bool = False, *, tolerance: float | None = None) -> None:
    """Raise an AssertionError unless f(x, y) gives the (a, b, c) of y = a + b·x + c·x²."""
    _check(Candidate(f, QuadraticTask(), tolerance), hard)


def check_multiple(
    f: Function,
    hard: bool = False,
    predictors: int | None = None,
    *,
    tolerance: float | None = None,
) -> None:
    """Raise an AssertionError unless f(rows, y) gives the least-squares (intercept, b₁, b₂, …).

    A row has from 1 to 6 predictors, unless `predictors` fixes their number.
    """
    _check(Candidate(f, MultipleTask(predictors), tolerance), hard)


def check_r_squared(f: Function, hard: bool = False, *, tolerance: float | None = None) -> None:
    """Raise an AssertionError unless f(measured, predicted) gives R²."""
    _check(Candidate(f, RSquaredTask(), tolerance), hard)


def check_identities(
    f: Function, kind: str = "line", hard: bool = False, *, tolerance: float | None = None
) -> None:
    """Raise an AssertionError unless f keeps all the identities, on all the samples."""
    task = fit_task(kind)
    candidate = Candidate(f, task, tolerance)
    complaint = partial(first_complaint, ALL, candidate, task)
    for _, rows in _announced(candidate, _kinds_for(candidate, hard)):
        if complaint(rows):
            example = simplest(task, rows, complaint)
            raise candidate.failure(example, complaint(example))


def _check(candidate: Candidate, hard: bool) -> None:
    task, kinds = candidate.task, _kinds_for(candidate, hard)
    if isinstance(task, FitTask) and not candidate.is_approximate:
        kinds |= samples.extreme(task)
    for kind, rows in _announced(candidate, kinds):
        attempt = candidate.judge(rows)
        is_excused = kind == samples.TINY_X and _is_a_solvers_limit(task, rows, attempt)
        if attempt.fault and not is_excused:
            reject(candidate, kind, rows, attempt)


def _kinds_for(candidate: Candidate, hard: bool) -> samples.Kinds:
    kinds = samples.everyday(candidate.task)
    if not candidate.is_approximate:
        kinds |= samples.peculiar(candidate.task)
    if hard:
        kinds["data far from 0"] = samples.far(candidate.task)
    return kinds


def _announced(candidate: Candidate, kinds: samples.Kinds) -> Iterator[tuple[str, Rows]]:
    """Each sample with its kind. Once the check has lasted a while, each kind is printed."""
    quiet_until, last_said = monotonic() + _QUIET, ""
    for kind in kinds:
        for rows in kinds[kind]:
            if kind != last_said and monotonic() > quiet_until:
                print(f"Trying {candidate.name} on {kind}...", file=sys.stderr, flush=True)
                last_said = kind
            began = process_time()
            yield kind, rows
            # Code that works out a mean anew for every row is right, but would take minutes.
            if kind in (samples.FEW_ROWS, samples.MANY_ROWS) and process_time() - began > _SLOW:
                break


def _is_a_solvers_limit(task: Task, rows: Rows, attempt: Attempt) -> bool:
    """On a tiny x, a library's solver may lose digits, or shrink a term to nearly nothing.

    A guard shows itself otherwise: it raises, gives a flat fit, or takes a part off the slope.
    """
    if attempt.fault is not Fault.WRONG_NUMBERS or not isinstance(task, FitTask):
        return False
    slopes = task.constant_first(attempt.numbers)[1:]
    share_kept = slopes[-1] / task.constant_first(task.answer(rows))[-1]
    has_lost_digits = attempt.miss < 0.05
    has_shrunk_a_term = any(slopes) and abs(share_kept) < 1e-5
    return has_lost_digits or has_shrunk_a_term
