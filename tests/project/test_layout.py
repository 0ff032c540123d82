"""Imports run one way: never in a circle, and never beyond the standard library."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from helpers import ROOT, run

import pureregress as pr

# A module may import from its own layer and from those before it.
LAYERS = [
    ["core"],
    ["characters", "errors"],
    ["document.progress", "engine"],
    ["document", "tables"],
    ["formulas"],
    ["models"],
    ["checking", "plotting", "teaching"],
    # The fronts, which only pass questions on.
    ["tables.table", "models.model", "models.fitting", "models.streaming", "models.storage"],
    ["models.comparison", "models.live"],
    ["teaching.examples", "teaching.problems", "teaching.round_points"],
    ["testing", "cli", "__main__"],
]
DEPTHS = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
OPTIONAL = {"strategies.py": "hypothesis", "mpl": "matplotlib"}
PACKAGE = sorted((ROOT / "pureregress").rglob("*.py"))
RENDERERS = sorted((ROOT / "renderers").rglob("*.py"))


def name_of(path):
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
    return name.removeprefix("renderers.").removesuffix(".__init__")


MODULES = {name_of(path): path for path in PACKAGE + RENDERERS}


def imports(path):
    """Every module that a file imports: at the top, inside a function, or only for a type."""
    package = ".".join(path.relative_to(ROOT).parts[:-1]).removeprefix("renderers.")
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{module}.{alias.name}" if f"{module}.{alias.name}" in MODULES else module


def test_no_import_runs_in_a_circle():
    graph = {name: set(imports(path)) & MODULES.keys() for name, path in MODULES.items()}
    assert sorted(TopologicalSorter(graph).static_order()) == sorted(MODULES)


def depth_of(module):
    _, *parts = module.split(".")
    return DEPTHS.get(".".join(parts[:2]), DEPTHS[parts[0]])


def test_no_module_reaches_into_a_later_layer():
    for path in set(PACKAGE) - {ROOT / "pureregress" / "__init__.py"}:
        for imported in imports(path):
            if imported.startswith("pureregress."):
                assert depth_of(imported) <= depth_of(name_of(path)), f"{path} imports {imported}"


def test_the_command_uses_a_model_as_any_program_would():
    assert not [
        path for path in PACKAGE if "cli" in path.parts and "._result" in path.read_text("utf-8")
    ]


def test_a_file_name_is_used_once():
    names = [path.name for path in PACKAGE + RENDERERS if path.name != "__init__.py"]
    assert len(names) == len(set(names))


def test_a_slope_loads_at_most_ten_modules():
    script = "import sys, pureregress; pureregress.slope([1, 2], [3, 5]); print(*sys.modules)"
    loaded = run(python=[sys.executable, "-c", script]).stdout.split()
    assert "pureregress.core" in loaded
    assert len([name for name in loaded if name.startswith("pureregress")]) <= 10


def test_a_type_checker_knows_a_misspelt_name(tmp_path):
    pytest.importorskip("mypy")
    script = "import pureregress as pr; pr.read_csv; pr.read_cvs"
    options = ["--cache-dir", tmp_path, "--follow-imports", "silent", "--config-file", ""]
    done = run(*options, "-c", script, python=[sys.executable, "-m", "mypy"], cwd=ROOT)
    assert '"read_cvs"' in done.stdout and "Found 1 error" in done.stdout


def test_no_public_name_hides_a_module():
    assert not {f"pureregress.{name}" for name in pr.__all__} & MODULES.keys()


TRACED = """
import sys
from pureregress import fit

lines = set()

def trace(frame, event, argument):
    if event == "line" and "pureregress" in frame.f_globals.get("__name__", ""):
        lines.add((frame.f_globals["__name__"], frame.f_lineno))
    return trace

sys.settrace(trace)
coefficients = fit({x}, [2, 3.9, 6.25, 9.9, 12.125], degree=2).coefficients
sys.settrace(None)
print(len(lines), *set(module for module, _ in lines))
"""


@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5], [k / 7 for k in range(5)]])
def test_a_plain_fit_is_short_enough_to_follow(x):
    lines, *modules = run(python=[sys.executable, "-c", TRACED.format(x=x)]).stdout.split()
    assert 50 < int(lines) <= 250
    assert not [name for name in modules if re.search("tables|plan|terms|frame|large", name)]


def test_renderers_know_no_statistics():
    used = {
        name.split(".")[1]
        for path in RENDERERS
        for name in imports(path)
        if name.startswith("pureregress.")
    }
    assert used <= {"plotting"}


@pytest.mark.skipif(sys.version_info < (3, 10), reason="the list of standard modules is from 3.10")
def test_only_the_standard_library_is_needed():
    for path in PACKAGE + RENDERERS:
        allowed = {package for name, package in OPTIONAL.items() if path.name.startswith(name)}
        allowed |= {*sys.stdlib_module_names, "pureregress", "pureregress_renderers"}
        assert {name.split(".")[0] for name in imports(path)} <= allowed, path


def test_a_plain_fit_loads_nothing_slow():
    script = (
        "import sys; from pureregress.cli import main; main(sys.argv[1:]); "
        "print(*sys.modules, file=sys.stderr)"
    )
    done = run(
        "fit",
        ROOT / "docs/examples/cars.csv",
        "--no-plot",
        python=[sys.executable, "-S", "-c", script],
    )
    slow = {"dataclasses", "importlib.metadata", "urllib.request", "shutil", "pureregress.plotting"}
    assert "pureregress.models.model" in done.stderr.split()
    assert not slow.intersection(done.stderr.split())
