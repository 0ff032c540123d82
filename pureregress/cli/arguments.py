"""From the words of the command line to a command and its arguments."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from .. import __version__
from ..characters import printable
from ..errors import RegressionError
from ..models.intake import all_of
from .options import READING, OptionTable, UsageError

# Each has its module in `commands`, which is imported only when it is the one that is run.
COMMANDS = {
    "fit": "fit a model, and print its summary and a plot",
    "predict": "predict for new values",
    "plot": "draw the data, the fit or its diagnostics",
    "explain": "show the working, step by step",
    "check": "tell whether to trust a fit, why, and what to do next",
    "compare": "tell whether a larger model is really better",
    "describe": "show how a file was read, and what each column holds",
    "practice": "make problems with round answers, to work by hand",
}


def module_of(command: str) -> ModuleType:
    return import_module(f".commands.{command}", __package__)


class _ArgumentParser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: list[str], **more: Any) -> None:
        epilog = "examples:" + "".join(f"\n  pureregress {example}" for example in examples)
        # With a width given, argparse has no need to import shutil, which is slow.
        formatter: Any = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(
            prog, description=description, epilog=epilog, formatter_class=formatter, **more
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"usage error: {printable(message)}. See {self.prog} --help.\n")


def parser_for(command: str) -> argparse.ArgumentParser:
    module, purpose = module_of(command), COMMANDS[command]
    examples = [f"{command} {example}" for example in module.EXAMPLES]
    name, usage = f"pureregress {command}", _usage(module.OPTIONS)
    description = f"{purpose.capitalize()}.{getattr(module, 'DETAILS', '')}"
    parser = _ArgumentParser(name, description, examples, usage=usage, allow_abbrev=False)
    for name, settings in module.OPTIONS.items():
        parser.add_argument(name, **settings)
    if "file" in module.OPTIONS:
        reading = parser.add_argument_group(
            "reading the file (needed only if it leaves these open)"
        )
        for name, settings in READING.items():
            reading.add_argument(name, **settings)
    return parser


def _usage(options: OptionTable) -> str:
    """One short line. The options have their own lines below it."""
    shapes = {None: "{}", "?": "[{}]", "+": "{}..."}
    given = [settings for name, settings in options.items() if not name.startswith("-")]
    words = [shapes[settings.get("nargs")].format(settings["metavar"]) for settings in given]
    return " ".join(["%(prog)s", *words, "[options]"])


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in COMMANDS:
        _overview(words)
    parser = parser_for(words[0])
    arguments, extra = parser.parse_known_intermixed_args(
        words[1:], argparse.Namespace(command=words[0])
    )
    if extra:
        problem = f"unrecognized arguments: {' '.join(extra)}"
        if "file" in arguments and not extra[0].startswith("--"):
            problem += '. Put the formula in quotes, as in "y ~ x"'
        parser.error(problem)
    if isinstance(getattr(arguments, "where", None), list):
        arguments.where = all_of(arguments.where)
    points = getattr(arguments, "at", None)
    # --at takes all that follows it, even the formula.
    if points and not arguments.formula and set("~～") & set(points[-1]):
        arguments.formula = points.pop()
    return arguments


def run_command(arguments: argparse.Namespace) -> None:
    try:
        module_of(arguments.command).run(arguments)
    except UsageError as error:
        parser_for(arguments.command).error(str(error))
    except RegressionError as error:
        if advice := getattr(arguments, "sheet_advice", ""):
            raise RegressionError(f"{error}\n{advice}") from None
        raise


def _overview(words: list[str]) -> NoReturn:
    """The help or the version, or else the news that a command is missing."""
    listing = "".join(f"\n  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
    parser = _ArgumentParser(
        "pureregress",
        f"Exact least-squares regression in pure Python.\n\ncommands:{listing}",
        [f"{name} {module_of(name).EXAMPLES[0]}" for name in COMMANDS],
    )
    parser.add_argument("--version", action="version", version=f"pureregress {__version__}")
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help="each has a --help")
    if not words:
        parser.exit(2, parser.format_help())
    parser.parse_args(words[:1])
    parser.error("the command comes first")
