"""What the author of a wrong function is told: simple data, both answers, and any known cause.

A cause is named only if it gives what the function gave. Otherwise we say what was seen.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from math import floor, log10
from random import Random
from time import monotonic
from typing import NoReturn

from .attempts import Attempt, Candidate, Fault
from .identities import first_complaint, residuals_are_orthogonal, residuals_sum_to_zero
from .rows import Rows, as_typed, columns_of, reach, rescaled, span, y_of
from .samples import EVERYDAY, FEW_ROWS, everyday, first_sample, scattered
from .slips import Slip, slips_for
from .tasks import FitTask, Task

__tracebackhide__ = True

Test = Callable[[Rows], object]

_PLAIN_MISS = 1e-5  # An example that is only just wrong would look like bad luck.
_CLOSE = 0.01  # A miss below this share of the scale still has some digits right.
_PATIENCE = 5  # seconds to look for simpler data
# Longer data fails because it is long, and trying it row by row would only be slow.
_FEW_ROWS, _FEW_VALUES = 40, 30


def reject(candidate: Candidate, kind: str, rows: Rows, attempt: Attempt) -> NoReturn:
    """Raise the AssertionError for a failed attempt on a sample of this kind."""
    failures = {rows: attempt}

    def fails_alike(simpler: Rows) -> bool:
        failure = candidate.judge(simpler)
        is_plain = failure.miss >= min(attempt.miss / 2, _PLAIN_MISS)
        if is_alike := failure.fault == attempt.fault and is_plain:
            failures[simpler] = failure
        return is_alike

    # If it keeps something from call to call, no experiment on it can be trusted.
    remark, closeness = _kept_state(candidate, rows, attempt), _closeness(candidate, kind, attempt)
    # A search comes less close on two or three rows, so those would misstate its error.
    example = rows if remark or closeness else simplest(candidate.task, rows, fails_alike)
    shown, broken = failures[example], ""
    if attempt.fault is Fault.WRONG_NUMBERS:
        broken = _broken_identity(candidate.task, example, shown.numbers)
        remark = remark or _named_slip(candidate, example, shown.numbers)
    seen = "" if kind == EVERYDAY else f"It first failed when it was tried on {kind}."
    remark = remark or closeness or seen
    raise candidate.failure(example, shown.complaint, broken, remark) from shown.error


def _broken_identity(task: Task, rows: Rows, results: Sequence[float]) -> str:
    """Two identities define a fit, so results that are plainly wrong break one of them."""
    if not isinstance(task, FitTask):
        return "Broken identity: R² = 1 − Σ(m − p)² / Σ(m − m̄)²."
    defining = [residuals_sum_to_zero, residuals_are_orthogonal]
    return first_complaint(defining, Candidate(lambda x, y: results, task), task, rows)


def _closeness(candidate: Candidate, kind: str, attempt: Attempt) -> str:
    """The size of the error, if it is small and the data is nothing special."""
    is_ordinary = candidate.is_approximate or kind in (EVERYDAY, FEW_ROWS)
    if not is_ordinary or attempt.miss > max(_CLOSE, 100 * candidate.tolerance):
        return ""
    size = f"It is off by {attempt.miss:.1e} of a typical result"
    size += f", and {candidate.tolerance:.1e} is allowed."
    if candidate.is_approximate:
        return size
    return f"{size} For code that is only meant to come close, pass tolerance=."


def _kept_state(candidate: Candidate, rows: Rows, attempt: Attempt) -> str:
    """A remark, if the function is seen to answer from something other than its arguments."""
    advice = "Look for a global, a cache or a default argument that is kept from call to call."
    first = first_sample(candidate.task)
    again, first_again = candidate.judge(rows), candidate.judge(first)
    change = candidate.task.distance(rows, again.numbers, attempt.numbers)
    was_right = rows != first and first_again.fault
    if again.fault != attempt.fault or change > candidate.tolerance or was_right:
        return f"Its answer depends on earlier calls, or on chance. {advice}"
    is_stale = attempt.fault is Fault.WRONG_NUMBERS and attempt.numbers == first_again.numbers
    if is_stale and rows != first and len(rows) == len(first):  # More rows may have been dropped.
        return f"This is the answer that it gave in an earlier call, for other data. {advice}"
    return ""


def _named_slip(candidate: Candidate, example: Rows, results: Sequence[float]) -> str:
    """On simple data many slips agree, so the function must make this one on other data too."""
    task, call = candidate.task, cache(candidate.call)
    answer = task.answer(example)
    longer = scattered(Random(0), len(example) + 5, len(example[0]) - 1)
    others = [rescaled(first_sample(task), 1, -1), longer, *chain(*everyday(task).values())]

    def gap(slip: Slip, rows: Rows, got: Sequence[float]) -> float:
        slipped = [own if v is None else v for v, own in zip(slip.results(rows), got)]
        return task.distance(rows, got, slipped)

    for slip in slips_for(task, example):
        allowed = 0 if slip.to_the_last_bit else candidate.tolerance / 100
        gaps = (gap(slip, rows, call(rows).numbers) for rows in others if not call(rows).fault)
        # An error means that the slip has no answer for some data, for which the function has.
        with suppress(ValueError, ArithmeticError):
            does_harm = gap(slip, example, answer) > candidate.tolerance
            if does_harm and all(g <= allowed for g in chain([gap(slip, example, results)], gaps)):
                return slip.advice
    return ""


# Shrinking


def simplest(task: Task, rows: Rows, fails: Test) -> Rows:
    """Data on which the function still fails, simple enough to be done by hand."""

    def traits(rows: Rows) -> tuple[bool, bool]:
        """What simpler data must keep, or it could fail for a new reason and mislead."""
        return task.is_fair(rows), span(y_of(rows)) == 0

    def still_fails(simpler: Rows) -> object:
        is_alike = task.has_answer(simpler) and traits(simpler) == original
        return is_alike and monotonic() < deadline and fails(simpler)

    original, deadline = traits(rows), monotonic() + _PATIENCE
    rows = _with_ends_cut(rows, still_fails)
    if len(rows) <= _FEW_ROWS:
        rows = _with_fewer_rows(rows, still_fails)
    if len(rows) * len(rows[0]) <= _FEW_VALUES:
        rows = _with_rounder_values(rows, still_fails)
        rows = _with_fewer_rows(rows, still_fails)
    return rows


def _with_ends_cut(rows: Rows, fails: Test) -> Rows:
    """Cut pieces off each end, with every piece half as long as the one before."""
    for power in reversed(range(len(rows).bit_length())):
        piece = 2**power
        if fails(rows[:-piece]):
            rows = rows[:-piece]
        elif fails(rows[piece:]):
            rows = rows[piece:]
    return rows


def _with_fewer_rows(rows: Rows, fails: Test) -> Rows:
    for i in reversed(range(len(rows))):
        fewer = rows[:i] + rows[i + 1 :]
        if fails(fewer):
            rows = fewer
    return rows


def _with_rounder_values(rows: Rows, fails: Test) -> Rows:
    for j, column in enumerate(columns_of(rows)):
        unit = 10.0 ** floor(log10(reach(column) or 1))
        for i, value in enumerate(column):
            for multiple in (1, 2, 3, 0, -1, round(value / unit)):
                plain = type(value)(as_typed(multiple * unit))  # An int stays an int.
                row = (*rows[i][:j], plain, *rows[i][j + 1 :])
                rounder = (*rows[:i], row, *rows[i + 1 :])
                if fails(rounder):
                    rows = rounder
                    break
    return rows
