"""Rewrite the output that the docs show for each command, from a real run. Read the diff after.

python3 tools/refresh_docs.py [PAGE ...]
"""

import difflib
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A command, which may run on over several lines, and what it is shown to print.
EXAMPLE = re.compile(r"(?m)^\$ python3 -m pureregress ((?:.*\\\n)*.*\n)((?:(?!\$ |```).*\n)*)")


def words_of(command: str) -> list[str]:
    return shlex.split(command.replace("\\\n", ""))


def matches(shown: str, output: str) -> bool:
    return doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS)


def refreshed(shown: str, output: str) -> str:
    """The output, with `...` where the docs had it."""
    if matches(shown, output):
        return shown
    old, new, lines = shown.splitlines(True), output.splitlines(True), []
    for _, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = old[i:j], new[k:m]
        gaps = [place for place, line in enumerate(was) if line.strip() == "..."]
        if matches("".join(was), "".join(now)):
            lines += was
        elif gaps and len(now) >= len(was):
            after = len(was) - gaps[-1] - 1
            lines += [*now[: gaps[0]], was[gaps[0]], *now[len(now) - after :]]
        else:
            lines += now
    return "".join(lines)


def refresh(page: Path, folder: str) -> None:
    screen = {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8", "COLUMNS": "80", "LINES": "24"}
    screen["PATH"] = os.path.dirname(sys.executable)  # So that a suggestion shows no folder.

    def rerun(example: re.Match[str]) -> str:
        command, shown = example.groups()
        done = subprocess.run(
            [sys.executable, "-m", "pureregress", *words_of(command)],
            cwd=folder, env={**os.environ, **screen}, capture_output=True, encoding="utf-8",
        )  # fmt: skip
        if done.returncode != shown.startswith("error"):
            sys.exit(f"{page.name}: {command}ended with code {done.returncode}. {done.stderr}")
        output = done.stderr if done.returncode else done.stdout
        return f"$ python3 -m pureregress {command}{refreshed(shown, output)}"

    page.write_bytes(EXAMPLE.sub(rerun, page.read_text("utf-8")).encode())


def main() -> None:
    for page in map(Path, sys.argv[1:] or PAGES):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "docs" / "examples", Path(folder, "docs", "examples"))
            refresh(page, folder)


if __name__ == "__main__":
    main()
