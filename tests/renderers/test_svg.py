import random
from xml.etree import ElementTree

import pytest

from pureregress.plotting.figure import Band, Figure, Label, Line, Points

SVG = "{http://www.w3.org/2000/svg}"


def image(*layers, **settings):
    return ElementTree.fromstring(Figure(*layers, **settings).render("svg"))


def texts(root):
    return {element.text: element for element in root.iter(SVG + "text")}


def test_users_text_stays_text():
    names = [f'<script>"{n}" & </text>' for n in range(5)]
    layers = Points([1], [1], names[0]), Label(1, 1, names[1])
    root = image(*layers, title=names[2], xlabel=names[3], ylabel=names[4])
    assert set(names) <= set(texts(root))
    assert not list(root.iter(SVG + "script"))


def test_a_point_stands_over_the_tick_for_its_value():
    root = image(Points([0, 40, 100], [1000, 3000, 5000]))
    circle = list(root.iter(SVG + "circle"))[1]
    assert circle.get("cx") == texts(root)["40"].get("x")
    assert float(circle.get("cy")) == pytest.approx(float(texts(root)["3000"].get("y")), abs=5)


def test_the_legend_lies_below_the_axes_and_inside_the_image():
    root = image(Line([0, 1], [0, 1], "y = x", note="n = 2"), xlabel="x")
    assert float(texts(root)["x"].get("y")) < float(texts(root)["y = x, n = 2"].get("y")) < 480


def test_the_size_is_bounded_however_much_data_there_is():
    generator = random.Random(1)
    x = sorted(generator.random() for _ in range(120_000))
    y = [generator.random() for _ in x]
    assert len(Figure(Points(x, y), Line(x, y), Band(x, x, y)).render("svg")) < 1_200_000


def test_a_lone_outlier_survives_in_a_crowd():
    root = image(Points([0.0] * 9999 + [1.0], [0.0] * 9999 + [1.0]))
    groups = [group for group in root.iter(SVG + "g") if len(group)]
    assert [len(group) for group in groups] == [1, 1]
    assert float(groups[0].get("fill-opacity")) < float(groups[1].get("fill-opacity"))


def test_labels_of_close_points_do_not_cover_each_other():
    found = texts(image(Points([0, 9], [0, 9]), Label(5, 5, "first"), Label(5, 5, "second")))
    assert abs(float(found["first"].get("x")) - float(found["second"].get("x"))) > 40
