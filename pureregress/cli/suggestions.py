"""A remedy as a command to paste: the check of the same file and model, with one thing changed."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from ..checking.doubt import Remedy
from ..checking.steps import condition_for
from ..document.wording import option, shell_word
from ..models.model import Model
from ..tables.dataset import Dataset
from ..tables.text.source import is_url, name_of
from .loading import READING


def command_for(arguments: Namespace, model: Model, table: Dataset, remedy: Remedy) -> str:
    """The formula is written out, so it stands for any --degree or --curve too."""
    is_saved = arguments.output is not None
    words = [
        _program(is_saved),
        "plot" if remedy.plot else "check",
        _file(arguments.file, is_saved),
    ]
    words.append(shell_word(remedy.formula or model.formula))
    if condition := condition_for(remedy, table, arguments.where):
        words.append(option("--where", condition))
    if weights := remedy.weights or arguments.weights:
        words.append(option("--weights", weights))
    if remedy.robust:
        words.append("--robust")
    if remedy.plot:
        words.append(f"--kind {remedy.plot}")
    if remedy.against:
        words.append(f"--against {remedy.against}")
    return " ".join([*words, *_reading_options(arguments)])


def _program(is_saved: bool) -> str:
    """As it was started. Without an installation there is no command called pureregress."""
    python = os.path.basename(sys.executable).removesuffix(".exe")
    if sys.modules["__main__"].__package__ == "pureregress":
        return f"{python} -m pureregress"
    if sys.argv[0].endswith(".pyz"):
        return f"{python} {_file(sys.argv[0], is_saved)}"
    return "pureregress"


def _file(source: str, is_saved: bool) -> str:
    """Never with a URL's password or token. A saved page is passed on, so it names no folder."""
    if is_url(source):
        source = name_of(source)
    elif is_saved:
        source = os.path.basename(source)
    return source if re.fullmatch(r"[\w./:-]+", source) else shell_word(source)


def _reading_options(arguments: Namespace) -> Iterator[str]:
    for name, settings in READING.items():
        value = getattr(arguments, name[2:].replace("-", "_"))
        if isinstance(value, bool):
            yield name if value else f"--no-{name[2:]}"
        elif value != settings.get("default"):
            for each in value if isinstance(value, list) else [value]:
                yield option(name, str(each))
