"""pureregress practice"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from ...document import Block, Document, Grid, Math, Title
from ...document.progress import tracked
from ...teaching.problems import EXERCISES, Problem, different_problems
from ..options import OptionTable, UsageError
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
    "--key": {"action": "store_true", "help": "give the answers in place of the questions"},
    **DOCUMENT,
}
EXAMPLES = [
    "--kind quadratic --seed 7",
    "--count 30 --seed 1 --output sheet.html",
    "--count 30 --seed 1 --key --output key.html",
]


def run(arguments: Namespace) -> None:
    if not 1 <= arguments.count <= MOST_PROBLEMS:
        raise UsageError(f"--count must be from 1 to {MOST_PROBLEMS}, not {arguments.count}")
    supply = islice(different_problems(arguments.kind, arguments.seed), arguments.count)
    problems = list(tracked(supply, "Making problems"))
    if arguments.key:
        blocks = list(_keys(problems))
    else:
        blocks = [block for problem in problems for block in problem.blocks]
    deliver_document(arguments, Document(blocks))


def _keys(problems: list[Problem]) -> Iterator[Block]:
    """Each problem's working, after one table of all the answers to mark a class by."""
    if len(problems) > 1:
        heading = ["problem", *map(Math, problems[0].answers())]
        rows = [[str(problem.seed), *problem.answers().values()] for problem in problems]
        yield Title("The answers")
        yield Grid([heading, *rows])
    for problem in tracked(problems, "Working the answers"):
        yield from problem.key.blocks
