"""Problems with round answers, which can be worked by hand."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import count
from numbers import Integral
from typing import Any, NamedTuple

from ..core import mean
from ..document import Block, Document, GraphPaper, Grid, Lines, Math, Title, sentence
from ..document.wording import share, significant
from ..errors import RegressionError
from ..models.fitting import lm
from ..models.model import Model
from ..plotting.figure import Figure, Reference
from ..tables.dataset import RowOrigin
from ..tables.python_data import as_dataset
from .round_points import LINES, QUADRATICS, Dice, Setting, round_points
from .working import explain
from .worksheet import Explanation, Letters


def practice(
    kind: str = "line",
    seed: int | None = None,
    *,
    rows: int | None = None,
    letters: Sequence[str] = ("a", "b"),
) -> Problem:
    """A problem of the kind "line" or "quadratic". Print it for the question, and `.key` too.

    It has 5 to 10 rows of small whole numbers, or as many as `rows` says. The fit is not perfect,
    and the means and the coefficients have at most two decimals. A seed gives the same problem on
    every Python; without one, each call gives a new problem, whose title shows its seed. `letters`
    are those of a line's slope and intercept.

    >>> problem = practice("quadratic", seed=1)
    >>> problem.x, problem.y
    ([2, 3, 4, 5, 6], [69, 83, 79, 66, 46])
    """
    if not isinstance(kind, str) or kind not in EXERCISES:
        raise RegressionError(f'The kind of problem is "line" or "quadratic", not {kind!r}.')
    if seed is None:
        seed = random.SystemRandom().randrange(1, 1_000_000)
    if not isinstance(seed, Integral):
        raise RegressionError(f"The seed must be a whole number, such as 1, not {seed!r}.")
    sizes = EXERCISES[kind].sizes
    if rows is not None and not (isinstance(rows, Integral) and rows in sizes):
        raise RegressionError(
            f"A {kind} to work by hand has {sizes[0]} to {sizes[-1]} rows, not {rows!r}."
        )
    return Problem(kind, int(seed), rows and int(rows), Letters.of(letters))


def different_problems(kind: str, first_seed: int, **options: Any) -> Iterator[Problem]:
    """The problems of one seed after another, passing over any whose numbers have come before."""
    seen = set()
    for seed in count(first_seed):
        problem = practice(kind, seed, **options)
        if (numbers := (*problem.x, *problem.y)) not in seen:
            seen.add(numbers)
            yield problem


# A problem for a student: the question to print, and its key.


class Exercise(NamedTuple):
    """What all the problems of one kind have in common."""

    subject: str
    settings: list[Setting]
    sizes: range
    formula: str
    unknowns: list[str]  # The coefficients of 1, x and x².
    columns: list[str]  # Those to fill in on the way to the coefficients.
    tasks: list[str]
    question: str  # On what the fit means.


EXERCISES = {
    "line": Exercise(
        "a straight line",
        LINES,
        range(4, 11),
        "{y} ~ {x}",
        ["{b}", "{a}"],
        ["dx", "dy", "dx²", "dx·dy", "dy²"],
        [
            "(a) Find the means $x̄$ and $ȳ$.",
            "(b) Fill in $dx = x − x̄$ and $dy = y − ȳ$, their squares and their product.",
            "(c) Find the slope ${a}$ and the intercept ${b}$ of the best line, $ŷ = {line}$.",
        ],
        "(h) Say in a sentence what the slope means for {x} and {y}.",
    ),
    "quadratic": Exercise(
        "a quadratic",
        QUADRATICS,
        range(5, 9),
        "{y} ~ {x} + I({x}^2)",
        ["b₀", "b₁", "b₂"],
        ["x²", "x³", "x⁴", "x·y", "x²·y"],
        [
            "(a) Fill in the powers of $x$ and their products with $y$, and add up each column.",
            "(b) Write the three normal equations for the best curve, $ŷ = b₀ + b₁·x + b₂·x²$.",
            "(c) Solve them for $b₀$, $b₁$ and $b₂$.",
        ],
        "(h) Say in a sentence how the slope of the curve changes as {x} grows.",
    ),
}
_LAST_TASKS = [
    "(d) Fill in $ŷ$, the residuals $e = y − ŷ$, and their squares.",
    "(e) Find $SSE = Σe²$, $SST = Σ(y − ȳ)²$ and $R² = 1 − SSE / SST$.",
    "(f) Predict $y$ at $x = {at}$.",
    "(g) Plot the points on the grid, and draw the fit through them.",
]


class Problem(Document):
    """Points `x` and `y` to fit by hand. It prints as the question, and `key` is the working."""

    def __init__(self, kind: str, seed: int, rows: int | None, letters: Letters) -> None:
        self.kind, self.seed, self._letters = kind, seed, letters
        self._exercise = EXERCISES[kind]
        dice = Dice(f"{kind} {seed}")
        self._setting = dice.choose(self._exercise.settings)
        self.x, self.y = round_points(self._setting, dice, rows)
        self._at = dice.choose(_values_to_predict_at(self.x))
        super().__init__(self._question())

    @cached_property
    def key(self) -> Explanation:
        steps = explain(self._model._result, self._at, letters=self._letters).steps
        answers = self.answers()
        table = Grid([list(map(Math, answers)), list(answers.values())], text_columns=0)
        title = f"Key to problem {self.seed}: {self._exercise.subject}"
        return Explanation(title, steps, preface=[self._story(), table])

    def answers(self) -> dict[str, str]:
        """The numbers to mark a student's work by, under their symbols."""
        model = self._model
        a, b = self._letters
        unknowns = [symbol.format(a=a, b=b) for symbol in self._exercise.unknowns]
        coefficients = zip(unknowns, map(significant, model.coefficients.values()))
        means = {"x̄": significant(mean(self.x)), "ȳ": significant(mean(self.y))}
        return {
            **(means if self.kind == "line" else {}),
            **dict(sorted(coefficients)),
            "SSE": significant(model.sse),
            "SST": significant(model.sst),
            "R²": share(model.r_squared),
            "x": significant(self._at),
            "ŷ": significant(model.predict(self._at)),
        }

    @cached_property
    def _model(self) -> Model:
        x, y = self._setting.x_name, self._setting.y_name
        table = as_dataset({x: self.x, y: self.y})
        # The rows are numbered as in the question.
        table.origin = RowOrigin(positions=range(1, len(table) + 1))
        return lm(self._exercise.formula.format(x=x, y=y), table)

    def _question(self) -> Iterator[Block]:
        yield Title(f"Problem {self.seed}: {self._exercise.subject}")
        yield "Name: " + "_" * 30
        yield sentence(
            "{story} Below, $x$ stands for {x}, and $y$ stands for {y}.",
            story=self._story(),
            x=self._setting.x_name,
            y=self._setting.y_name,
        )
        yield self._table_to_fill_in()
        tasks = [*self._exercise.tasks, *_LAST_TASKS, self._exercise.question]
        values = {
            "a": self._letters.slope,
            "b": self._letters.intercept,
            "line": " + ".join(self._letters.terms()),
            "at": significant(self._at),
            "x": self._setting.x_name,
            "y": self._setting.y_name,
        }
        yield Lines([sentence(task, **values) for task in tasks])
        yield self._graph_paper()

    def _graph_paper(self) -> GraphPaper:
        """Axes from 0 to past the data, ruled at round steps."""
        step = next(size for size in (5, 10, 20, 50) if max(self.y) < 10 * size)
        xs = range(max(self.x) + 2)
        ys = range(min(0, min(self.y) // step * step), max(self.y) + step + 1, step)
        across, up = self._setting.x_name, self._setting.y_name
        rules = [*(Reference(x=x) for x in xs[1:]), *(Reference(y=y) for y in ys[1:])]
        limits = {"xlim": (xs[0], xs[-1]), "ylim": (ys[0], ys[-1])}
        paper = GraphPaper(partial(Figure, *rules, xlabel=across, ylabel=up, **limits))
        paper.axes = (across, xs), (up, ys)
        return paper

    def _story(self) -> str:
        return self._setting.story.format(n=len(self.x))

    def _table_to_fill_in(self) -> Grid:
        columns = [*self._exercise.columns, "ŷ", "e", "e²"]
        blanks = [""] * len(columns)
        rows = [["row", *map(Math, ["x", "y", *columns])]]
        for number, (x, y) in enumerate(zip(self.x, self.y), 1):
            rows.append([str(number), str(x), str(y), *blanks])
        rows.append(["total", "", "", *blanks])
        return Grid(rows, has_total=True, is_form=True)


def _values_to_predict_at(x: list[int]) -> list[Fraction]:
    """Whole numbers in the gaps of the data, or halves if it has no gap."""
    gaps = [Fraction(value) for value in range(x[0], x[-1]) if value not in x]
    return gaps or [value + Fraction(1, 2) for value in x[:-1]]
