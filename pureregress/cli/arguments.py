"""The commands, their options and their help."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from .. import __version__
from ..data.options import DATE_ORDERS, TIMEOUT
from ..display.text import printable


def number_or_date(text: str) -> object:
    from datetime import datetime

    return datetime.fromisoformat(text) if text[4:5] == text[7:8] == "-" else float(text)


_OPTIONS: dict[str, dict[str, Any]] = {
    "file": {"metavar": "FILE", "help": "a text table such as CSV, a URL, or - for standard input"},
    "formula": {
        "metavar": "FORMULA",
        "nargs": "?",
        "help": 'as in R: "y ~ x", "y ~ poly(x, 2)", "log(y) ~ a * b". '
        "For a file of two columns the default is second ~ first",
    },
    "formulas": {"metavar": "FORMULA", "nargs": "+", "help": "two or more, of the same response"},
    "--degree": {"type": int, "metavar": "N", "help": "fit a polynomial in the one predictor"},
    "--weights": {"metavar": "EXPR", "help": 'a column, or an expression such as "1/x^2"'},
    "--no-plot": {"action": "store_true", "help": "print the summary alone"},
    "--plot": {"action": "store_true", "help": "draw the models on one plot"},
    "--json": {"action": "store_true", "help": "print JSON"},
    "--stream": {"action": "store_true", "help": "read in constant memory; there is no plot"},
    "--at": {
        "nargs": "+",
        "action": "extend",
        "metavar": "NAME=VALUE",
        "help": "a value for each predictor; repeat a name for more points",
    },
    "--new": {"metavar": "FILE", "help": "a table to write back with the predictions added"},
    "--interval": {"choices": ["prediction", "confidence"], "help": "add this kind of interval"},
    "--level": {"type": float, "help": "of the interval (default: 0.95)"},
    "--kind": {
        "choices": ["scatter", "centered", "fit", "observed", "residuals", "qq", "leverage"],
        "metavar": "KIND",
        "help": "%(choices)s (default: fit, or observed for several predictors)",
    },
    "--predictions": {"action": "store_true", "help": "draw the fitted values as points"},
    "--renderer": {"metavar": "NAME", "help": "text, svg, matplotlib, or that of a plugin"},
    "--output": {"metavar": "FILE", "help": "write to this file"},
    "--title": {"metavar": "TEXT"},
    "--xlabel": {"metavar": "TEXT"},
    "--ylabel": {"metavar": "TEXT"},
    "--xlim": {"nargs": 2, "type": number_or_date, "metavar": ("LOW", "HIGH")},
    "--ylim": {"nargs": 2, "type": number_or_date, "metavar": ("LOW", "HIGH")},
    "--xlog": {"action": "store_true", "help": "a logarithmic x axis"},
    "--ylog": {"action": "store_true", "help": "a logarithmic y axis"},
    "--width": {"type": int, "metavar": "N", "help": "of the whole plot, in columns or pixels"},
    "--height": {"type": int, "metavar": "N", "help": "of the whole plot, in lines or pixels"},
    "--ascii": {"action": "store_true", "help": "print nothing but ASCII"},
    "--format": {"choices": ["text", "markdown", "latex"], "default": "text"},
}
_READING: dict[str, dict[str, Any]] = {
    "--separator": {"metavar": "CHAR", "help": 'one character, "tab" or "space"'},
    "--decimal": {"choices": [".", ","], "metavar": "MARK", "help": 'the decimal mark, "." or ","'},
    "--encoding": {"metavar": "NAME", "help": "if not UTF-8: cp932, cp1252, utf-16 and so on"},
    "--skip": {"type": int, "default": 0, "metavar": "N", "help": "ignore the first N lines"},
    "--header": {
        "action": argparse.BooleanOptionalAction,
        "help": "the first row names the columns",
    },
    "--missing": {
        "action": "append",
        "metavar": "TEXT",
        "help": "one more mark for a missing value",
    },
    "--keep": {
        "action": "append",
        "metavar": "TEXT",
        "help": "a mark such as NA that is a real level",
    },
    "--dates": {"choices": DATE_ORDERS, "help": "the order in dates like 01/02/2024"},
    "--timeout": {"type": float, "default": TIMEOUT, "metavar": "SECONDS", "help": "for a URL"},
}

_MODEL, _SIZE = "file formula --degree --weights", "--width --height --ascii"
# For each command: its purpose, its arguments, and examples.
_COMMANDS = {
    "fit": (
        "fit a model, and print its summary and a plot",
        f"{_MODEL} --no-plot --json --stream {_SIZE}",
        ['rent.csv "rent ~ area"', 'rent.csv "rent ~ poly(area, 2) + district" --json'],
    ),
    "predict": (
        "predict for new values",
        f"{_MODEL} --at --new --interval --level --json --output",
        [
            'rent.csv "rent ~ area" --at area=40 --interval prediction',
            'rent.csv "rent ~ area + walk" --new flats.csv --output priced.csv',
        ],
    ),
    "plot": (
        "draw the data, the fit or its diagnostics",
        f"{_MODEL} --kind --interval --level --at --predictions --renderer --output --title "
        f"--xlabel --ylabel --xlim --ylim --xlog --ylog {_SIZE}",
        ['rent.csv "rent ~ area" --kind residuals', 'rent.csv "rent ~ area" --output fit.svg'],
    ),
    "explain": (
        "show the working, step by step",
        f"{_MODEL} --at --format --ascii",
        ['rent.csv "rent ~ area" --at area=40', "cars.csv --degree 2 --format latex"],
    ),
    "compare": (
        "tell whether a larger model is really better",
        f"file formulas --weights --json --plot --renderer --output {_SIZE}",
        ['rent.csv "rent ~ area" "rent ~ poly(area, 2)"'],
    ),
    "describe": ("summarize each column of numbers", "file --json", ["rent.csv"]),
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: list[str], **more: Any) -> None:
        epilog = "examples:" + "".join(f"\n  pureregress {example}" for example in examples)
        # With a width given, argparse has no need to import shutil, which is slow.
        formatter: Any = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(prog, None, description, epilog, formatter_class=formatter, **more)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"usage error: {printable(message)}. See {self.prog} --help.\n")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in _COMMANDS:
        _overview(words)
    command = words[0]
    purpose, names, examples = _COMMANDS[command]
    shown = [f"{command} {example}" for example in examples]
    parser = _Parser(
        f"pureregress {command}", f"{purpose.capitalize()}.", shown, allow_abbrev=False
    )
    for name in names.split():
        parser.add_argument(name, **_OPTIONS[name])
    reading = parser.add_argument_group("reading the file (needed only if it leaves these open)")
    for name, settings in _READING.items():
        reading.add_argument(name, **settings)

    arguments, extra = parser.parse_known_intermixed_args(
        words[1:], argparse.Namespace(command=command)
    )
    if extra:
        advice = '. Put the formula in quotes, as in "y ~ x"' * (not extra[0].startswith("--"))
        parser.error(f"unrecognized arguments: {' '.join(extra)}{advice}")
    points = getattr(arguments, "at", None)
    if (
        points and not arguments.formula and set("~～") & set(points[-1])
    ):  # --at takes all that follows it.
        arguments.formula = points.pop()
    if command == "predict" and bool(arguments.at) == bool(arguments.new):
        parser.error("give either --at NAME=VALUE or --new FILE")
    if command == "predict" and arguments.file == arguments.new == "-":
        parser.error("standard input can be FILE or --new, but not both")
    if command == "compare" and len(arguments.formulas) < 2:
        parser.error("give at least two formulas")
    return arguments


def _overview(words: list[str]) -> NoReturn:
    """The help or the version, or else the news that a command is missing."""
    listing = "".join(f"\n  {name:<10}{purpose}" for name, (purpose, _, _) in _COMMANDS.items())
    parser = _Parser(
        "pureregress",
        f"Exact least-squares regression in pure Python.\n\ncommands:{listing}",
        [f"{name} {examples[0]}" for name, (_, _, examples) in _COMMANDS.items()],
    )
    parser.add_argument("--version", action="version", version=f"pureregress {__version__}")
    parser.add_argument("command", metavar="COMMAND", choices=_COMMANDS, help="each has a --help")
    if not words:
        parser.exit(2, parser.format_help())
    parser.parse_args(words[:1])
    parser.error("the command comes first")
