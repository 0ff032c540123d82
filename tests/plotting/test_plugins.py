import re
import subprocess
import sys
import zipfile

import pytest

from pureregress import RegressionError
from pureregress.plotting import plugins
from pureregress.plotting.figure import Figure, Points

FIGURE = Figure(Points([1, 2], [3, 5], "data"))


def package_files(name, source, entry_points):
    info = f"{name}-1.0.dist-info"
    return {
        f"{name}.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[{plugins.GROUP}]\n{entry_points}\n",
        f"{info}/RECORD": "",
    }


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    def unpack(name, source, entry_points):
        for path, text in package_files(name, source, entry_points).items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text)
        monkeypatch.syspath_prepend(tmp_path)

    return unpack


def test_the_renderer_in_the_docs_installs_and_runs(root, tmp_path, monkeypatch):
    pytest.importorskip("pip")
    page = (root / "docs" / "renderers.md").read_text("utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    entry_point = re.search(rf'"{plugins.GROUP}"\]\n(.*)', page)[1].replace('"', "")
    wheel = tmp_path / "gnuplot_renderer-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in package_files("gnuplot_renderer", source, entry_point).items():
            archive.writestr(path, text)
    install = "-m pip install --quiet --no-index --disable-pip-version-check --target"
    subprocess.run([sys.executable, *install.split(), tmp_path / "site", wheel], check=True)
    monkeypatch.syspath_prepend(tmp_path / "site")

    script = FIGURE.render("gnuplot", terminal="svg")
    assert script.startswith("set terminal svg")
    assert script.endswith("with points title 'data'\n1.0 3.0\n2.0 5.0\ne")


def test_a_callable_is_a_renderer_and_can_write_any_file(tmp_path):
    FIGURE.save(
        tmp_path / "count.bin", lambda figure, times: bytes([len(figure.layers)]) * times, times=3
    )
    assert (tmp_path / "count.bin").read_bytes() == b"\1\1\1"


def test_an_unknown_name_lists_the_known_ones(unpack):
    unpack("listed_plugin", "", "extra = listed_plugin:render")
    with pytest.raises(RegressionError, match=r'no renderer "sixel".*text, svg, matplotlib.*extra'):
        FIGURE.render("sixel")


def test_a_broken_plugin_harms_only_itself(unpack):
    unpack(
        "quitting_plugin",
        "raise SystemExit(3)",
        "quits = quitting_plugin:f\ntext = quitting_plugin:f",
    )
    unpack("damaged_plugin", "", "no equals sign")
    unpack("sound_plugin", "def render(figure): return 'fine'", "sound = sound_plugin:render")
    with pytest.raises(RegressionError, match=r'"quits" .* does not load: SystemExit'):
        FIGURE.render("quits")
    assert FIGURE.render("sound") == "fine"
    assert "data" in FIGURE.render("text")


@pytest.mark.parametrize(
    ("renderer", "options", "message"),
    [
        (lambda figure: 1 / 0, {}, "failed with ZeroDivisionError"),
        (lambda figure: None, {}, "must return str or bytes"),
        (lambda figure, size=1: "", {"width": 40}, 'no option "width". It takes size'),
    ],
)
def test_a_renderer_that_misbehaves_is_reported(renderer, options, message):
    with pytest.raises(RegressionError, match=message):
        FIGURE.render(renderer, **options)


def test_a_bare_clone_draws_without_the_slow_imports(root):
    script = (
        "import sys; from pureregress.plotting.figure import Figure\n"
        "str(Figure()), Figure().render('svg')\n"
        "print({'importlib.metadata', 'dataclasses', 'inspect'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-ESc", script], cwd=root, text=True) == "set()\n"
    )
