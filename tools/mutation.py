"""Test the tests: make one small change at a time, and print each that no test notices.

    tools/mutation.sh [pureregress/core.py pureregress/engine/rank.py:120,135 ...]

The default is the core and the engine. After a colon come the only lines to change.

The changes are mutmut's. Its own runner would start Python afresh for each, and run the tests in
one order. This one forks, and first tries the tests that caught the changes just before.
"""

import compileall
import importlib.util
import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import mutmut
import pytest

ROOT = Path(__file__).resolve().parent.parent
MODULES = ["pureregress/core.py", "pureregress/engine/[a-z]*.py"]
# A mutant that survives must run them all, so each module has only the tests that bear on it.
TESTS = {
    "core": [
        "tests/engine/test_numbers_in.py",
        "tests/engine/test_engine.py",
        "tests/test_core.py",
    ],
    "conversion": ["tests/engine/test_[npqr]*.py"],
    "distributions": ["tests/engine/test_[dq]*.py"],
}
OTHER_TESTS = [
    "tests/engine/test_[!dw]*.py",
    "tests/models/test_against_r*.py",
    "tests/models/test_hard_cases.py",
    "tests/models/test_model.py",
    "tests/engine/test_wide.py",
    "tests/models/test_statements.py",
    "tests/models/test_uncertainty.py",
]
KINDS = set(mutmut.mutations_by_type) - {"string", "fstring"}
PYTEST_OPTIONS = ["-x", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
ENDLESS = 10  # Seconds of CPU time for one test.
MEMORY = 2 * 10**9  # Bytes.
LAST_TEST = Path("last-test")


def matching(patterns):
    return [str(path) for pattern in patterns for path in sorted(Path().glob(pattern))]


class Watch:
    """A pytest plugin that notes which test is running, and ends it if it never ends itself."""

    def pytest_runtest_logstart(self, nodeid):
        LAST_TEST.write_text(nodeid)
        signal.setitimer(signal.ITIMER_PROF, ENDLESS)


def failure_in(tests):
    """The first of the tests that fails, or None. It is "" if they cannot even be loaded."""
    LAST_TEST.write_text("")
    if not (child := os.fork()):
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.setitimer(signal.ITIMER_PROF, ENDLESS)
            os._exit(pytest.main([*PYTEST_OPTIONS, *tests], plugins=[Watch()]))
        finally:
            os._exit(1)
    return LAST_TEST.read_text() if os.waitpid(child, 0)[1] else None


def mutants(source, lines):
    """Each changed source, with the number of the line that differs."""
    options = {"source": source, "config": SimpleNamespace(
        mutation_types_to_apply=KINDS, covered_lines_by_filename=None
    )}  # fmt: skip
    for change in mutmut.list_mutations(mutmut.Context(**options)):
        if not lines or str(change.line_number + 1) in lines:
            mutant, _ = mutmut.mutate(mutmut.Context(mutation_id=change, **options))
            yield change.line_number + 1, mutant


def score(module, lines):
    """How many mutants of the module are caught, and how many there are."""
    source, killers, caught, total = Path(module).read_text("utf-8"), [], 0, 0
    tests = [module, *matching(TESTS.get(Path(module).stem, OTHER_TESTS))]
    if (failure := failure_in(tests)) is not None:
        sys.exit(f"The tests of {module} fail before any change is made. {failure}")
    Path(importlib.util.cache_from_source(module)).unlink(missing_ok=True)
    for line, mutant in mutants(source, lines):
        Path(module).write_text(mutant, "utf-8")
        # Only the last round counts a failure to load, which in the others could be a test's name.
        killer = next(filter(None, map(failure_in, filter(None, [killers[:1], killers[1:12]]))), "")
        killer = killer or failure_in(tests)
        if killer:
            killers = list(dict.fromkeys([killer, *killers]))
        if killer is None:
            print(f"  {module}:{line}: {mutant.splitlines()[line - 1].strip()}", flush=True)
        caught, total = caught + (killer is not None), total + 1
    Path(module).write_text(source, "utf-8")
    return caught, total


def report(name, caught, total):
    print(f"{name}: {caught} of {total} caught ({caught / max(total, 1):.1%})", flush=True)


def main(arguments):
    for folder in ("pureregress", "renderers", "tests", "tools", "docs"):
        shutil.copytree(ROOT / folder, folder)
    shutil.copy(ROOT / "pyproject.toml", ".")
    compileall.compile_dir(".", quiet=2)
    sys.dont_write_bytecode = True  # Or one mutant could be taken for the next.
    os.environ.update(
        HYPOTHESIS_PROFILE="mutation", OPENBLAS_NUM_THREADS="1", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"
    )
    for slow_to_import in ("hypothesis.strategies", "mpmath", "pandas"):
        importlib.import_module(slow_to_import)
    scores = []
    for argument in arguments or matching(MODULES):
        module, _, lines = argument.partition(":")
        scores.append(score(module, lines and lines.split(",")))
        report(module, *scores[-1])
    report("In all", *map(sum, zip(*scores)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as copy:
        os.chdir(copy)
        main(sys.argv[1:])
