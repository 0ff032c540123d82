import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pureregress import RegressionError
from pureregress.characters import width as columns_of
from pureregress.plotting.figure import Band, Figure, Label, Line, Points, Reference

finite = st.floats(allow_nan=False, allow_infinity=False)
pairs = st.lists(st.tuples(finite, finite), min_size=1, max_size=20)
words = st.text(max_size=50) | st.sampled_from(
    ["家賃（円）" * 9, "x̄ é", "\x1b[2J\r\n\x9b", "w " * 99]
)
widths, heights = st.integers(30, 150), st.integers(10, 50)


@st.composite
def figures(draw):
    x, y = zip(*draw(pairs))
    layers = [
        Points(x, y, draw(words)),
        Line(y, x, draw(words), note=draw(words)),
        Line(x, y, draw(words), dashed=draw(st.booleans())),
        Band(x, x, y, draw(words)),
        Reference(slope=draw(finite), label=draw(words)),
        Reference(y=draw(finite)),
        Label(x[0], y[0], draw(words)),
    ]
    scale = draw(
        st.sampled_from([{}, {"xlog": True}, {"ylog": True}, {"xdates": True, "ydates": True}])
    )
    limits = draw(st.sampled_from([None, (1, 2), (1e-300, None), (None, 1e300)]))
    texts = {name: draw(words) for name in ("title", "xlabel", "ylabel", "notes")}
    chosen = [layer for layer in layers if draw(st.booleans())]
    return Figure(*chosen, **texts, **scale, ylim=limits)


def draw(*layers, width=60, height=20, ascii=False, **settings):
    return Figure(*layers, **settings).render(width=width, height=height, ascii=ascii, color=False)


def inside(text):
    """The rows within the axes, from the top."""
    return [match[1] for match in re.finditer(r"^[^│┤\n]*[│┤](.*)$", text, re.MULTILINE)]


def cells(text, pattern):
    return {
        (m.start(), row)
        for row, line in enumerate(inside(text))
        for m in re.finditer(pattern, line)
    }


@given(figures(), widths, heights, st.booleans())
def test_any_figure_fills_its_size_with_harmless_characters(figure, width, height, ascii):
    text = figure.render(width=width, height=height, ascii=ascii, color=False)
    lines = text.split("\n")
    assert len(lines) == height
    assert max(map(columns_of, lines)) == width
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    assert text.isascii() or not ascii


@given(figures())
def test_colour_changes_nothing_but_the_colour(figure):
    colored, plain = (figure.render(width=70, height=20, color=color) for color in (True, False))
    assert re.sub(r"\x1b\[[0-9;]*m", "", colored).split() == plain.split()


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1), widths, heights)
def test_no_point_is_lost_under_curves_bands_or_labels(points, width, height):
    x, y = zip(*points)
    others = Line(x, y), Band([0, 1], [0, 0], [1, 1]), Label(x[0], y[0], "label")
    text = draw(Points(x, y), *others, width=width, height=height, xlim=(0, 1), ylim=(0, 1))
    across = len(re.search("└(.*)", text)[1])
    up = len(inside(text))
    marks = cells(text, "[○●█]")
    for a, b in points:
        assert any(
            abs(c + 0.5 - a * across) < 0.501 and abs(r + 0.5 - (1 - b) * up) < 0.501
            for c, r in marks
        )
    assert len(marks) <= len(points)


@given(pairs, widths, heights)
def test_a_cell_is_marked_for_the_extremes_of_any_data(points, width, height):
    x, y = zip(*points)
    marks = cells(draw(Points(x, y), width=width, height=height), "[○●█]")
    assert marks
    if max(x) / 2 - min(x) / 2 > 1e-9 * max(1, *map(abs, x)):
        assert max(marks)[0] - min(marks)[0] > width / 4


def test_a_point_on_a_tick_lies_in_the_ticks_row_and_column():
    lines = draw(Points([3, 20, 47], [-7, 10, 33]), width=70).split("\n")
    (row,) = [line for line in lines if line.lstrip().startswith("10 ┤")]
    assert lines[-2][row.index("○")] == "┬"
    assert lines[-1][row.index("○") - 1 :].startswith("20")


@pytest.mark.parametrize("y", [[0, 100], [5, 5], [0, 1e4, 0], [-1e300, 1e300], [90, -400, 70, 20]])
@pytest.mark.parametrize("dashed", [False, True])
def test_a_curve_has_no_gaps(y, dashed):
    text = draw(Line(range(len(y)), y, dashed=dashed), ylim=(min(0, *y), max(100, *y)))
    left = cells(text, r"\S")
    reached = [min(left)]
    for column, row in reached:
        near = {(column + a, row + b) for a in (-1, 0, 1) for b in (-1, 0, 1)} & left
        left -= near
        reached += near
    assert not left and max(reached)[0] > 40


def test_a_line_that_leaves_the_limits_is_cut_off_and_not_flattened():
    text = draw(Line([0, 10], [0, 10]), xlim=(0, 10), ylim=(0, 5))
    assert 24 <= max(cells(text, r"\S"))[0] <= 29


def test_denser_cells_look_denser_and_the_legend_says_how_dense():
    x = [0] + [1] * 3 + [2] * 9
    text = draw(Points(x, [0] * len(x)))
    assert "".join("".join(inside(text)).split()) == "○●█"
    assert "● 2+ points  █ 5+" in text


@pytest.mark.parametrize(("ascii", "marks"), [(False, "○△×⊗░·"), (True, "ovx&:~")])
def test_each_kind_of_layer_has_its_own_mark(ascii, marks):
    layers = [
        Points([0, 5], [9, 9]),
        Points([1], [9]),
        Points([2, 5], [9, 9], marker="cross"),
        Band([0, 5], [0, 0], [2, 2]),
        Line([0, 5], [5, 5], dashed=True),
    ]
    assert set(marks) <= set(draw(*layers, ascii=ascii))


def test_several_curves_end_in_the_letters_of_the_legend():
    text = draw(Line([0, 1], [0, 1], "rising"), Line([0, 1], [1, 0], "falling"))
    assert "A rising" in text and "B falling" in text
    (a,), (b,) = cells(text, "A"), cells(text, "B")
    assert a[1] < b[1]


def test_close_rising_curves_never_seem_to_fall_in_ascii():
    lines = [Line([0, 1], [gap, 1 + gap]) for gap in (0, 0.03)]
    assert "\\" not in draw(*lines, ascii=True)


def test_the_smallest_plot_keeps_the_equation_and_its_note():
    line = Line([0, 1], [0, 1], "y = 1.5 + 2.25·x", note="n = 23, R² = 0.98")
    text = draw(Points([0], [0], "observed"), line, width=30, height=10, xlabel="x", ylabel="y")
    assert "y = 1.5 + 2.25·x" in text and "n = 23, R² = 0.98" in text


def test_a_very_long_label_is_cut_and_its_note_is_not():
    text = draw(Line([0, 1], [0, 1], "y = " + "2·x + " * 500, note="n = 9"))
    assert "…" in text and text.endswith("n = 9")


def test_wide_labels_keep_the_points_in_their_columns():
    def column_of_last_point(label):
        text = draw(Points([0, 9], [0, 0]), Label(0, 0, label))
        return next(columns_of(line) for line in text.split("\n") if label in line)

    assert column_of_last_point("東京e\u0301") == column_of_last_point("Tokyo")


@pytest.mark.parametrize(
    "options", [{"width": 29}, {"height": 9}, {"width": 10**9}, {"width": "80"}, {"ascii": "no"}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(RegressionError, match=next(iter(options))):
        Figure().render(**options)


@given(figures())
def test_any_figure_is_also_well_formed_svg(figure):
    image = ElementTree.fromstring(figure.render("svg").encode())
    numbers = " ".join(
        e.get(name, "") for e in image.iter() for name in ("d", "cx", "cy", "x", "y")
    )
    assert "nan" not in numbers and "inf" not in numbers
