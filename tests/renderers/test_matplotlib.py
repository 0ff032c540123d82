import os
import subprocess
import sys
import warnings

import pytest

from pureregress import RegressionError
from pureregress.plotting.figure import Band, Figure, Label, Line, Points, Reference

FIGURE = Figure(
    Points([1, 2, 3], [2, 4, 7], "_data"),
    Line([1, 3], [2, 7], "line", note="n = 3"),
    Band([1, 3], [1, 6], [3, 8], "band"),
    Reference(slope=1),
    xlabel="across",
)


@pytest.fixture
def matplotlib():
    return pytest.importorskip("matplotlib")


@pytest.fixture
def ax(matplotlib):
    return pytest.importorskip("matplotlib.figure").Figure().add_subplot()


def test_without_matplotlib_the_error_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(RegressionError, match=r"pip install matplotlib\. Text and SVG"):
        FIGURE.render("matplotlib")


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_files_are_written_and_no_setting_changes(matplotlib, tmp_path, name, start):
    before = matplotlib.rcParams.copy()
    FIGURE.save(tmp_path / name, "matplotlib")
    assert (tmp_path / name).read_bytes().startswith(start)
    assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_a_file_needs_no_pyplot_and_a_window_needs_a_display(matplotlib, root):
    script = (
        "import sys; from pureregress.plotting.figure import Figure\n"
        "Figure().render('matplotlib'); print('matplotlib.pyplot' in sys.modules)\n"
        "Figure().show('matplotlib')"
    )
    environment = {**os.environ, "MPLBACKEND": "agg"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=root, env=environment, capture_output=True, text=True
    )
    assert run.stdout == "False\n"
    assert "cannot open a window here" in run.stderr


def test_a_callers_axes_get_the_data_in_its_own_units(ax):
    FIGURE.render("matplotlib", ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 2], [2, 4], [3, 7]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [
        "_data",
        "line, n = 3",
        "band",
    ]
    assert ax.get_xlabel() == "across"


def test_the_caller_can_zoom_and_relabel(ax):
    FIGURE.render("matplotlib", ax=ax)
    ax.set(xlim=(100, 500), xlabel="mine")
    assert [label.get_text() for label in ax.get_xticklabels()] == [
        "100",
        "200",
        "300",
        "400",
        "500",
    ]
    assert ax.get_xlabel() == "mine"


def test_dollar_signs_are_literal_everywhere(matplotlib):
    text = r"$\nonsense{$"  # As mathematics, this would stop the drawing.
    layers = Points([0, 1], [0, 1], text), Label(0, 0, text)
    settings = dict.fromkeys(("title", "xlabel", "ylabel", "notes"), text)
    figure = Figure(*layers, **settings, xlevels=[text, text + "!"])
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert figure.render("matplotlib", format="svg").decode().count(f">{text}") == 8


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_japanese_labels_find_an_installed_font(matplotlib, format):
    fonts = pytest.importorskip("matplotlib.font_manager").fontManager.ttflist
    if not any("CJK" in font.name for font in fonts):
        pytest.skip("no CJK font is installed")
    figure = Figure(Points([0], [0], "観測"), title="家賃", ylabel="円", xlevels=["東京"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.render("matplotlib", format=format)
    assert not [warning for warning in caught if "Glyph" in str(warning.message)]


@pytest.mark.parametrize(
    "figure",
    [
        Figure(),
        Figure(Points([None], [1], "gone")),
        Figure(Points([1], [1]), ylog=True, notes="only"),
    ],
)
def test_a_figure_with_next_to_nothing_in_it_is_drawn(matplotlib, figure):
    assert figure.render("matplotlib", dpi=30).startswith(b"\x89PNG")


@pytest.mark.parametrize("options", [{"format": "gif"}, {"ax": "left"}, {"dpi": 0}])
def test_a_bad_option_is_named(matplotlib, options):
    with pytest.raises(RegressionError, match=next(iter(options))):
        FIGURE.render("matplotlib", **options)
