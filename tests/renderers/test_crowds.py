"""Text plots stay legible however many points they hold."""

import math
import random
import re
from functools import cache

import pytest

from pureregress.plotting.figure import Band, Figure, Label, Line, Points, Reference

BRAILLE, BLOCKS = "[⠁-⣿]", "[▖▗▄▘▌▚▙▝▞▐▟▀▛▜]"
LIMITS = {"xlim": (0, 1), "ylim": (-1, 2)}
LINE = Line([0, 1], [0, 1])


@cache
def cloud(n, noise=0.25, seed=1):
    generator = random.Random(seed)
    x = [generator.random() for _ in range(n)]
    return Points(x, [min(max(a + generator.gauss(0, noise), -1), 2) for a in x])


def text(*layers, width=80, height=24, ascii=False, color=False, **settings):
    figure = Figure(*layers, **{**LIMITS, **settings})
    return figure.render(width=width, height=height, ascii=ascii, color=color)


def cells(drawing, pattern=r"\S"):
    """The characters inside the axes, by their column and their row from the top."""
    rows = re.findall(r"(?m)^[-\d. ]*? [│┤|+](?!-{9})(.*)$", drawing)
    return {
        (match.start(), row): match[0]
        for row, line in enumerate(rows)
        for match in re.finditer(pattern, line)
    }


def dots(character):
    return bin(ord(character) - 0x2800).count("1")


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("width", [40, 80, 140])
@pytest.mark.parametrize("noise", [0, 0.05, 0.25])
@pytest.mark.parametrize("n", [10, 30, 60, 300, 5000])
def test_a_curve_shows_in_nine_columns_of_ten(n, noise, width, ascii):
    drawing = text(cloud(n, noise), LINE, width=width, ascii=ascii)
    if ascii:
        curve = "#" if "#" in drawing else r"[-_.'/|]"
    else:
        curve = BLOCKS if re.search(BLOCKS, drawing) else BRAILLE
    columns = len(re.search(r"(?m)^ +[└+](.*)", drawing)[1])
    assert len({column for column, _ in cells(drawing, curve)}) >= 0.9 * columns


@pytest.mark.parametrize("width", [40, 80, 140])
def test_a_sparse_plot_keeps_every_mark_even_on_its_line(width):
    points = cloud(20, 0)
    alone, lined = (text(*layers, width=width) for layers in ([points], [points, LINE]))
    assert cells(lined, "[○●█]") == cells(alone) != {}


def test_a_crowd_has_a_dot_for_each_point():
    x = [(k + 0.5) / 200 for k in range(200)]
    y = [k * 37 % 200 / 70 - 0.9 for k in range(200)]
    assert sum(map(dots, cells(text(Points(x, y))).values())) == 200


@pytest.mark.parametrize("n", [300, 5000])
def test_every_point_of_a_crowd_has_ink_within_a_row_of_it(n):
    alone, lined = cells(text(cloud(n, 0.03))), cells(text(cloud(n, 0.03), LINE), BRAILLE)
    near = {(column, row + step) for column, row in lined for step in (-1, 0, 1)}
    assert len(alone.keys() - near) <= 0.03 * len(alone)  # Where the curve is two cells thick.


@pytest.mark.parametrize(("ascii", "ink"), [(False, dots), (True, ".':;o".index)])
def test_density_shows_where_the_dots_fill_up_and_a_lone_point_stays(ascii, ink):
    generator = random.Random(1)
    x, y = ([generator.gauss(0.5, 0.12) for _ in range(30_000)] for _ in "xy")
    drawing = text(Points([*x, 0], [*y, 0]), ascii=ascii, xlim=(0, 1), ylim=(0, 1))
    found = cells(drawing)
    across = [ink(found[column, row]) for column, row in ((37, 10), (22, 10), (37, 3))]
    assert across[0] > across[1] > across[2]
    assert max(row for column, row in found if column == 0) == max(row for _, row in found)
    assert re.search(r"1\+ points  . \d+\+  [⣿o] \d+\+", drawing)


def test_many_points_in_a_few_places_keep_their_marks():
    x = [0.1] + [0.5] * 50 + [0.9] * 5000
    assert "".join(cells(text(Points(x, [0] * len(x)))).values()) == "○○█"


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("n", [20, 400, 1000])
def test_a_band_takes_no_cell_from_the_points(n, ascii):
    bands = Band([0, 1], [-0.5, 0.5], [0.5, 1.5]), Band([0, 1], [-0.3, 0.7], [0.3, 1.3])
    alone = cells(text(cloud(n, 0.5), ascii=ascii))
    for count in (1, 2):
        banded = cells(text(cloud(n, 0.5), *bands[:count], ascii=ascii))
        assert alone.items() < banded.items()


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("n", [10, 400])
def test_two_bands_differ_in_the_plot_and_in_the_legend(n, ascii):
    wide, narrow = (
        Band([0, 1], [-0.8, 0.2], [0.8, 1.8], "wide"),
        Band([0, 1], [-0.4, 0.6], [0.4, 1.4], "narrow"),
    )
    drawing = text(cloud(n, 0.1), wide, narrow, ascii=ascii)
    signs = [re.search(rf"(\S) {name}", drawing)[1] for name in ("wide", "narrow")]
    assert signs[0] != signs[1]
    assert all(len(cells(drawing, re.escape(sign))) > 100 for sign in signs)


def test_a_band_deep_in_a_crowd_shows_by_a_sign_for_both():
    drawing = text(cloud(20_000), Band([0, 1], [-0.3, 0.7], [0.3, 1.3]))
    assert len(cells(drawing, "÷")) > 60 and "÷ points on the band's edge" in drawing


def test_a_reference_shows_through_a_crowd():
    assert len(cells(text(cloud(5000), Reference(y=0.5)), "─")) > 70


def test_new_values_and_a_few_special_points_keep_their_marks_in_a_crowd():
    extras = Points([0.2, 0.8], [0.3, 0.7], group=1), Points([0.5], [0.5], marker="star")
    assert sorted(cells(text(cloud(5000), LINE, *extras), "[△★]").values()) == ["△", "△", "★"]


def groups(n, count=3):
    for group in range(count):
        yield cloud(n, 0.2, group)._replace(label=f"kind {group}", group=group)
        yield Line([0, 1], [group / 4, 1], f"kind {group}", group)


@pytest.mark.parametrize("ascii", [False, True])
def test_crowded_groups_get_a_panel_each_when_there_is_no_colour(ascii):
    drawing = text(*groups(200), ascii=ascii, title="All", notes="a note")
    assert re.search("kind 0 +kind 1 +kind 2", drawing.split("\n")[1])
    assert len(drawing.split("\n")) == 24
    assert [drawing.count(words) for words in ("All", "a note", "kind 1")] == [1, 1, 1]


def test_groups_stay_together_in_colour_or_when_sparse():
    assert text(*groups(200), color=True).count("└") == text(*groups(10)).count("└") == 1


def test_the_panels_of_groups_wrap_in_a_narrow_terminal():
    drawing = text(*groups(200), width=40, height=None)
    assert len(re.findall("(?m)^ *└[─┬]+$", drawing)) == 3


def test_groups_stay_together_where_their_panels_cannot_have_the_height():
    assert len(text(*groups(200, 6), width=30, height=10).split("\n")) == 10


def test_a_star_and_its_label_go_to_their_own_groups_panel():
    star = Points([0.1], [1.8], group=2, marker="star"), Label(0.1, 1.8, "here")
    drawing = text(*groups(200), *star)
    (line,) = [line for line in drawing.split("\n") if "★" in line]
    assert line.index("★") > 54 and drawing.count("here") == 1


def test_strokes_run_from_end_to_end_beneath_the_marks():
    strokes = Line([0.5, 0.5, math.nan], [-1, 2, math.nan], style="strokes")
    found = cells(text(Points([0.5], [2]), strokes, height=24))
    assert "".join(found.values()) == "○" + "╎" * 21 and len({column for column, _ in found}) == 1


def test_curves_in_the_same_cells_take_turns():
    x = [step / 2000 for step in range(2001)]
    cloud = Points(x, [step * step % 97 / 97 for step in range(2001)])
    lines = [Line([0, 1], [height, height], label) for height, label in ((0.5, "a"), (0.501, "b"))]
    drawing = Figure(cloud, *lines).render(width=60, height=16, ascii=True)
    assert "#%" * 20 in drawing
