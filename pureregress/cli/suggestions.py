"""A remedy as a command to paste: the check of the same file and model, with one thing changed."""

from __future__ import annotations

import os
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator

from ..checking.remedies import Remedy, condition_for
from ..document import Block, Code, Lines
from ..document.wording import option, shell_word
from ..models.model import Model
from ..models.trendlines import takes_log_of_y
from ..models.uncertainty import error_of_log
from ..tables.dataset import Dataset
from ..tables.text.source import is_url, name_of
from .options import READING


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
    if arguments.weights:
        words.append(option("--weights", arguments.weights))
    if errors := model.y_error:
        if takes_log_of_y(model.curve):
            errors = error_of_log(errors, model.response)
        words.append(option("--y-error", errors))
    if remedy.robust:
        words.append("--robust-kind HC1" if model.robust_kind == "HC1" else "--robust")
    if remedy.plot:
        words.append(f"--kind {remedy.plot}")
    if remedy.against:
        words.append(f"--against {_word(remedy.against)}")
    return " ".join([*words, *_reading_options(arguments)])


def way_to_check(arguments: Namespace, model: Model, table: Dataset) -> tuple[str, Code]:
    """The check of the very same model."""
    command = command_for(arguments, model, table, Remedy(robust=model.robust))
    return "For why, and what to do:", Code(command)


def first_finding(arguments: Namespace, model: Model, table: Dataset) -> list[Block]:
    """What goes with an answer that a finding puts in doubt, and else nothing."""
    checkup = model.check()
    if not checkup.findings:
        return []
    lead, command = way_to_check(arguments, model, table)
    return [Lines([checkup.headlines()[0], lead]), command]


def _program(is_saved: bool) -> str:
    """As it was started. Without an installation there is no command called pureregress."""
    script = sys.argv[0]
    if sys.modules["__main__"].__package__ == "pureregress":
        return f"{_runnable(sys.executable, is_saved)} -m pureregress"
    if script.endswith(".pyz"):
        return f"{_runnable(sys.executable, is_saved)} {_file(script, is_saved)}"
    if os.path.basename(script).removesuffix(".exe") == "pureregress":
        return _runnable(script, is_saved)
    return "pureregress"


def _runnable(path: str, is_saved: bool) -> str:
    """A program by its name, if the shell would find this very one so, and else by its path."""
    name = os.path.basename(path).removesuffix(".exe")
    found = shutil.which(name)
    # The folders are compared, since every virtual environment links to the same Python.
    if found and os.path.samefile(*(os.path.dirname(each) or "." for each in (found, path))):
        return name
    is_python = path == sys.executable and sys.prefix == sys.base_prefix
    if os.name == "nt" and is_python and shutil.which("py"):
        return f"py -{sys.version_info.major}.{sys.version_info.minor}"
    word = name if is_saved else _word(path)
    # PowerShell takes a quoted path for text unless it is called with &. Only cmd sets PROMPT.
    is_text = os.name == "nt" and "PROMPT" not in os.environ and word[0] in "\"'"
    return f"& {word}" if is_text else word


def _file(source: str, is_saved: bool) -> str:
    """Never with a URL's password or token. A saved page is passed on, so it names no folder."""
    if is_url(source):
        source = name_of(source)
    elif is_saved:
        source = os.path.basename(source)
    return _word(source)


def _word(text: str) -> str:
    """In quotes only if it needs them."""
    return text if re.fullmatch(r"[\w./:-]+", text) else shell_word(text)


def _reading_options(arguments: Namespace) -> Iterator[str]:
    for name, settings in READING.items():
        value = getattr(arguments, name[2:].replace("-", "_"))
        if isinstance(value, bool):
            yield name if value else f"--no-{name[2:]}"
        elif value != settings.get("default"):
            for each in value if isinstance(value, list) else [value]:
                yield option(name, str(each))
