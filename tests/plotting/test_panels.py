import pickle
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pureregress import RegressionError
from pureregress.characters import width as columns_of
from pureregress.plotting.figure import Figure, Line, Points
from pureregress.plotting.panels import Panels

SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["first", "second", "third", "fourth"]


def figure(title="", high=3, **more):
    return Figure(Points([1, 2, 3], [1, 2, high], "seen"), title=title, **more)


FOUR = Panels(*map(figure, NAMES), title="Together", notes="of all")


def text(panels, **options):
    return panels.render(**{"width": 80, "ascii": False, "color": False, **options})


def titles_by_row(drawing):
    found = (re.findall("|".join(NAMES), line) for line in drawing.split("\n"))
    return [titles for titles in found if titles]


@pytest.mark.parametrize(("width", "across"), [(140, 4), (80, 2), (40, 1)])
def test_panels_wrap_evenly_as_the_terminal_narrows(width, across):
    rows = titles_by_row(text(FOUR, width=width))
    assert rows == [NAMES[start : start + across] for start in range(0, 4, across)]


def test_a_grid_keeps_its_columns_and_its_empty_places_until_it_must_wrap():
    grid = Panels(figure("first"), None, figure("second"), figure("third"), columns=2)
    assert titles_by_row(text(grid, width=140)) == [["first"], ["second", "third"]]
    assert titles_by_row(text(grid, width=40)) == [["first"], ["second"], ["third"]]


def test_axes_with_one_label_are_shared_and_labelled_once():
    low, high = figure(ylabel="rent"), figure(high=90, ylabel="rent")
    panels = Panels(low, high, figure(high=7, ylabel="area"))
    assert [own.y.high for own in panels.figures] == [90, 90, 7]
    assert text(panels).count("rent") == panels.render("svg").count(">rent<") == 1
    assert low.y.high == 3


def test_sharing_can_be_forced_or_forbidden_but_never_moves_a_limit():
    figures = figure(ylabel="y"), figure(high=90, ylabel="y"), figure(), figure(ylim=(0, 2))
    assert [own.y.high for own in Panels(*figures, sharey=True).figures] == [90, 90, 90, 2]
    assert [own.y.high for own in Panels(*figures, sharey=False).figures] == [3, 90, 3, 2]


def test_on_a_shared_axis_equal_values_are_level():
    drawing = text(Panels(figure(), figure(high=5), sharey=True))
    rows = [line.count("○") for line in drawing.split("\n") if "┤" in line or "│" in line]
    assert [count for count in rows if count] == [1, 1, 2, 2]


def test_what_every_legend_says_is_said_once():
    panels = Panels(figure(notes="mine"), figure(notes="yours"), notes="common")
    for drawing in (text(panels), panels.render("svg")):
        assert [drawing.count(word) for word in ("seen", "mine", "yours", "common")] == [1] * 4


words = st.sampled_from(["", "x", "家賃（円）" * 9, "w " * 99])
numbers = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2)
figures = st.builds(
    lambda x, y, label, words: Figure(Points(x, y), Line(y, x, label), title=words, ylabel=label),
    numbers, numbers, words, words,
)  # fmt: skip


@settings(max_examples=25)
@given(
    st.lists(figures, min_size=1, max_size=5),
    st.none() | st.integers(1, 5),
    st.integers(30, 150),
    st.none() | st.integers(10, 60),
)
def test_any_panels_keep_within_the_width_and_all_are_drawn(figures, columns, width, height):
    panels = Panels(*figures, columns=columns)
    drawing = text(panels, width=width, height=height)
    assert max(map(columns_of, drawing.split("\n"))) <= width
    assert len(drawing.split("\n")) >= (height or 0)
    assert drawing.count("└") == len(figures)
    assert "nan" not in ElementTree.tostring(
        ElementTree.fromstring(panels.render("svg")), "unicode"
    )


@pytest.mark.parametrize(("width", "height"), [(80, 24), (40, 30), (140, 12)])
def test_a_given_height_is_kept_where_the_panels_can_fit(width, height):
    assert len(text(FOUR, width=width, height=height).split("\n")) == height


def places_of_titles(image):
    texts = ElementTree.fromstring(image).iter(SVG + "text")
    return [(float(one.get("x")), float(one.get("y"))) for one in texts if one.text in NAMES]


def test_an_svg_holds_the_grid_and_wraps_when_narrow():
    first, second, third, _ = places_of_titles(FOUR.render("svg"))
    assert first[1] == second[1] < third[1] and first[0] == third[0] < second[0]
    assert len({x for x, _ in places_of_titles(FOUR.render("svg", width=360))}) == 1
    assert 'height="900"' in FOUR.render("svg", height=900)


def test_images_can_share_a_page_and_shrink_with_it():
    for image in (FOUR.render("svg"), figure().render("svg")):
        root = ElementTree.fromstring(image)
        assert "max-width:100%" in root.get("style") and root.get("viewBox")
        assert not [one for one in root.iter() if one.get("id") or one.tag == SVG + "style"]


def test_matplotlib_draws_panels_on_a_sheet_or_into_the_callers_axes():
    sheets = pytest.importorskip("matplotlib.figure")
    image = FOUR.render("matplotlib", format="svg").decode()
    assert [image.count(word) for word in [*NAMES, "Together", "of all", "seen"]] == [1] * 7
    axes = sheets.Figure().subplots(2, 2)
    FOUR.render("matplotlib", ax=axes)
    assert [ax.get_title("left") for ax in axes.flat] == NAMES
    with pytest.raises(RegressionError, match="4 Axes, one for each panel"):
        FOUR.render("matplotlib", ax=axes[0])


def test_a_plugin_that_knows_only_figures_draws_each_in_turn(tmp_path):
    def render(figure):
        return f"{figure.title}, {len(figure.layers[0].x)} points, {figure.notes[0]}"

    expected = "\n\n".join(f"Together: {name}, 3 points, of all" for name in NAMES)
    assert FOUR.render(render) == expected
    FOUR.save(tmp_path / "plots.gp", render)
    assert (tmp_path / "plots.gp").read_text() == expected + "\n"


@pytest.mark.parametrize(("name", "drawing"), [("a.bin", b"\1"), ("a.svg", "<svg/>")])
def test_pictures_from_such_a_plugin_are_not_run_together(tmp_path, name, drawing):
    with pytest.raises(RegressionError, match=r"Draw each of its \.figures"):
        FOUR.save(tmp_path / name, lambda figure: drawing)
    assert not list(tmp_path.iterdir())


def test_panels_survive_pickle():
    assert text(pickle.loads(pickle.dumps(FOUR))) == text(FOUR)


@pytest.mark.parametrize(
    ("figures", "options", "message"),
    [
        ([], {}, "0 figures"),
        ([None], {}, "0 figures"),
        ([figure()] * 145, {}, "1 to 144"),
        ([[figure()]], {}, r"Panels\(\*figures\)"),
        ([figure()], {"columns": 0}, "from 1 up"),
        ([figure()], {"sharex": "row"}, "True, False or None"),
    ],
)
def test_bad_panels_are_refused(figures, options, message):
    with pytest.raises(RegressionError, match=message):
        Panels(*figures, **options)
