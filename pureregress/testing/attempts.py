"""One call of the function under test: what it returned, and whether that is right."""

from __future__ import annotations

import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from enum import Enum, auto
from fractions import Fraction
from math import inf
from numbers import Real
from pathlib import Path
from reprlib import Repr
from types import FrameType
from typing import Any, NamedTuple, SupportsFloat

from ..errors import RegressionError
from .rows import Rows, columns_of, remoteness
from .tasks import FitTask, Task

Function = Callable[[Any, Any], Any]

_TOLERANCE = 1e-7  # Far above what rounding does to honest code, and far below any slip.
_MOST_SHOWN = 30  # rows


class Fault(Enum):
    RAISED = auto()
    WRONG_SHAPE = auto()
    CHANGED_ITS_ARGUMENTS = auto()
    NOT_FINITE = auto()
    WRONG_NUMBERS = auto()


class Attempt(NamedTuple):
    numbers: Sequence[Any] = ()
    fault: Fault | None = None
    complaint: str = ""
    error: BaseException | None = None
    miss: float = inf  # How far from the right answer, as a share of the scale, once judged.


class Candidate:
    """A function, the task that it is meant to do, and how close it must come."""

    def __init__(
        self,
        function: Function,
        task: Task,
        tolerance: float | None = None,
        exact: bool = False,
        arguments: Callable[[Rows], list[Any]] | None = None,
    ) -> None:
        if tolerance is not None and not (isinstance(tolerance, Real) and 0 < tolerance < 1):
            raise RegressionError(
                f"tolerance must be between 0 and 1, like 0.001, not {tolerance!r}."
            )
        self.function, self.task, self.exact = function, task, exact
        self.arguments = arguments or task.arguments
        self.name = getattr(function, "__name__", "The function")
        self.tolerance: float = float(tolerance or _TOLERANCE)
        self.is_approximate = tolerance is not None

    def call(self, rows: Rows) -> Attempt:
        """The function's results, with any fault that shows without knowing the answer."""
        arguments, names = self.arguments(rows), self.task.result_names(rows)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # The data is peculiar on purpose.
                result = self.function(*arguments)
                items = _items_in(result, self.task, names)  # A generator runs only now.
            if complaint := _wrong_shape(result, items, names):
                return Attempt(fault=Fault.WRONG_SHAPE, complaint=complaint)
            numbers: list[Any] = [Fraction(item) if self.exact else float(item) for item in items]
        except (Exception, SystemExit) as error:
            return Attempt(fault=Fault.RAISED, complaint=_described(error), error=error)
        except KeyboardInterrupt:
            print(f"{self.name} was stopped on {self._data(rows)}.", file=sys.stderr)
            raise

        gave = f"It gave {_named(names, numbers)}."
        for name, now, before in zip(self.task.argument_names, arguments, self.arguments(rows)):
            if repr(now) != repr(before):
                changed = f"It changed its caller's {name} to {_shown(now)}. Work on a copy."
                return Attempt(numbers, Fault.CHANGED_ITS_ARGUMENTS, f"{gave}\n{changed}")
        if not all(abs(number) < inf for number in numbers):
            return Attempt(fault=Fault.NOT_FINITE, complaint=gave)
        return Attempt(numbers, complaint=gave)

    def judge(self, rows: Rows) -> Attempt:
        """The same, held against the right answer."""
        answer = self.task.exact_answer(rows) if self.exact else self.task.answer(rows)
        attempt, right = self.call(rows), _named(self.task.result_names(rows), answer)
        attempt = attempt._replace(complaint=f"{attempt.complaint}\nThe right answer is {right}.")
        if attempt.fault:
            return attempt
        # Far from 0, a float cannot hold x itself to many digits of its range.
        lost = sys.float_info.epsilon * max(map(remoteness, columns_of(rows)[:-1]))
        miss = self.task.distance(rows, attempt.numbers, answer)
        is_right = attempt.numbers == answer if self.exact else miss <= self.tolerance + 10 * lost
        return attempt._replace(miss=miss, fault=None if is_right else Fault.WRONG_NUMBERS)

    def failure(self, rows: Rows, *lines: str) -> AssertionError:
        """The error to raise, with the function's two arguments as its `x` and `y`."""
        headline = f"{self.name} is wrong for {self._data(rows)}."
        if len(rows) > _MOST_SHOWN:
            headline += "\nThe exception has all of this data as .x and .y."
        error = AssertionError("\n".join(filter(None, [headline, *lines])))
        vars(error).update(zip("xy", self.arguments(rows)))
        return error

    def _data(self, rows: Rows) -> str:
        return _named(self.task.argument_names, self.task.arguments(rows))


def _items_in(result: Any, task: Task, names: Sequence[str]) -> list[Any]:
    """The results in the order of their names, from any of the ways that people return them."""
    if isinstance(result, Mapping) and all(name in result for name in names):
        return _flattened([result[name] for name in names])
    if all(hasattr(result, name) for name in names):
        return _flattened([getattr(result, name) for name in names])
    if isinstance(task, FitTask):
        if isinstance(getattr(result, "coefficients", None), Mapping):  # A model of ours.
            return task.constant_first(_flattened(result.coefficients))
        if hasattr(result, "intercept_") and hasattr(result, "coef_"):  # One of scikit-learn's.
            return task.constant_first(_flattened([result.intercept_, result.coef_]))
    return _flattened(result)


def _flattened(value: Any) -> list[Any]:
    """Everything in nested lists and arrays, in order. A set has no order, and stays whole.

    >>> _flattened((1, [[2], [3]]))
    [1, 2, 3]
    """
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, (Set, str, bytes)) or not isinstance(value, Iterable):
        return [value]
    return [item for part in value for item in _flattened(part)]


def _wrong_shape(result: Any, items: Sequence[Any], names: Sequence[str]) -> str:
    """A complaint, unless the items are one real number for each name."""
    are_numbers = all(isinstance(v, SupportsFloat) and not isinstance(v, complex) for v in items)
    if are_numbers and len(items) == len(names):
        return ""
    shortened = Repr()
    shortened.maxstring = shortened.maxother = 100
    remark = f", which is {_count(items)}" if are_numbers else ""
    question = " Is a return statement missing?" if result is None else ""
    return (
        f"It returned {shortened.repr(result)}{remark}. The shape is the trouble: "
        f"it must return {_count(names)} ({', '.join(names)}).{question}"
    )


def _count(numbers: Sequence[Any]) -> str:
    return "one number" if len(numbers) == 1 else f"{len(numbers)} numbers"


def _named(names: Sequence[str], values: Sequence[Any]) -> str:
    return ", ".join(f"{name} = {_shown(value)}" for name, value in zip(names, values))


def _shown(value: Any) -> str:
    if isinstance(value, list) and len(value) > _MOST_SHOWN:
        return f"[{', '.join(map(repr, value[:5]))}, and {len(value) - 5:,} more]"
    return repr(value)


def _described(error: BaseException) -> str:
    """The exception, and the last line of the author's own code that led to it."""
    raised = f"It raised {traceback.format_exception_only(type(error), error)[-1].strip()}"
    frames = [step for step in traceback.walk_tb(error.__traceback__) if not _is_library(step[0])]
    if not frames:
        return raised
    place = traceback.StackSummary.extract(iter(frames))[-1]
    where = f"  in {place.name}, line {place.lineno} of {os.path.basename(place.filename)}"
    return f"{raised}\n{where}: {place.line}" if place.line else f"{raised}\n{where}"


def _is_library(frame: FrameType) -> bool:
    path = Path(frame.f_globals.get("__file__") or "")
    is_ours = Path(__file__).parent.parent in path.parents
    is_standard = Path(traceback.__file__).parent in path.parents
    return is_ours or is_standard or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
