"""pureregress practice"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from ...document import Block, Document, Grid, Math, Title
from ...document.progress import tracked
from ...teaching.problems import EXERCISES, Problem, different_problems
from ..options import LETTERS, OptionTable, UsageError, given
from ..output import DOCUMENT, deliver_document

MOST_PROBLEMS = 1000

OPTIONS: OptionTable = {
    "--kind": {"choices": list(EXERCISES), "default": "line", "help": "default: line"},
    "--count": {"type": int, "default": 1, "metavar": "N", "help": "make N different problems"},
    "--seed": {
        "type": int,
        "default": 1,
        "metavar": "N",
        "help": "the number of the first problem (default: 1)",
    },
    "--rows": {"type": int, "metavar": "N", "help": "give every problem so many rows"},
    **LETTERS,
    "--answers": {"action": "store_true", "help": "give one table of the answers instead"},
    "--key": {"action": "store_true", "help": "give that table, and each problem's working"},
    **DOCUMENT,
}
EXAMPLES = [
    "--kind quadratic --seed 7",
    "--count 30 --rows 6 --output sheet.html",
    "--count 30 --rows 6 --answers",
]


def run(arguments: Namespace) -> None:
    if not 1 <= arguments.count <= MOST_PROBLEMS:
        raise UsageError(f"--count must be from 1 to {MOST_PROBLEMS}, not {arguments.count}")
    options = given(arguments, "rows letters")
    supply = islice(different_problems(arguments.kind, arguments.seed, **options), arguments.count)
    problems = list(tracked(supply, "Making problems"))
    if arguments.key:
        blocks = list(_keys(problems))
    elif arguments.answers:
        blocks = _answers(problems)
    else:
        blocks = [block for problem in problems for block in problem.blocks]
    deliver_document(arguments, Document(blocks))


def _keys(problems: list[Problem]) -> Iterator[Block]:
    """Each problem's working, after one table of all the answers to mark a class by."""
    if len(problems) > 1:
        yield from _answers(problems)
    for problem in tracked(problems, "Working the answers"):
        yield from problem.key.blocks


def _answers(problems: list[Problem]) -> list[Block]:
    heading = ["problem", *map(Math, problems[0].answers())]
    rows = [[str(problem.seed), *problem.answers().values()] for problem in problems]
    return [Title("The answers"), Grid([heading, *rows])]
