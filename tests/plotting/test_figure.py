import math
import pickle
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import pytest

from pureregress import RegressionError, RegressionWarning, lm, read_csv
from pureregress.plotting.figure import Band, Figure, Label, Line, Points, Reference
from pureregress.plotting.panels import Panels

POINTS = Points([1, 2, 3], [2, 4, 7], "data")


def test_any_iterable_of_any_numbers_becomes_a_list_of_floats():
    (points,) = Figure(Points(range(3), iter([Decimal("0.5"), Fraction(1, 4), 2]))).layers
    assert (points.x, points.y) == ([0.0, 1.0, 2.0], [0.5, 0.25, 2.0])


def test_a_figure_keeps_its_own_copy_of_the_data():
    x = [1.0, 2.0]
    figure = Figure(Points(x, x))
    x[0] = 99.0
    assert figure.layers[0].x == [1.0, 2.0]


def test_dates_become_days_and_make_a_date_axis_that_survives_additions():
    tokyo = timezone(timedelta(hours=9))
    moments = [date(1970, 1, 3), datetime(1970, 1, 1, 12), datetime(1970, 1, 2, 9, tzinfo=tokyo)]
    figure = Figure(Points(moments, [1, 2, 3])).add(title="later")
    assert figure.layers[0].x == [2.0, 0.5, 1.0]
    assert (figure.x.scale, figure.y.scale) == ("date", "linear")


def test_numpy_and_pandas_values_are_read_with_their_gaps():
    pandas = pytest.importorskip("pandas")
    days = pandas.Series(pandas.to_datetime(["1970-01-02", None, "1970-01-05"]))
    for x in (days, days.to_numpy()):
        figure = Figure(Points(x, pandas.Series([1, 2, None], dtype="Int64")))
        assert (figure.layers[0].x, figure.x.scale) == ([1.0], "date")
        assert figure.omissions == ("2 points not shown: missing",)


def test_values_that_a_log_axis_cannot_show_are_counted_and_warned_of():
    with pytest.warns(RegressionWarning, match="2 points not shown"):
        figure = Figure(Points([1, 2, 3], [-1, 0, 10]), ylog=True)
    assert figure.layers[0].y == [10.0]
    assert "2 points not shown: ≤ 0 on a log axis" in figure.render(ascii=False, width=80)


def test_a_line_is_broken_where_a_log_axis_cannot_follow():
    figure = Figure(Line([1, 2, 3], [1, -1, 10]), ylog=True)
    assert math.isnan(figure.layers[0].y[1])
    assert figure.omissions == ("part of a line not shown: ≤ 0 on a log axis",)


def test_a_curve_through_zero_does_not_drag_a_log_axis_down():
    figure = Figure(POINTS, Line([1, 2, 3], [-1, 1e-9, 8]), ylog=True)
    assert (figure.y.low, figure.y.high) == (2, 8)


def test_limits_on_x_narrow_y_to_what_is_in_sight():
    figure = Figure(Points([1, 2, 3], [1, 2, 900]), Line([1, 2, 3], [0, 3, 800]), xlim=(None, 2))
    assert (figure.x.low, figure.x.high, figure.y.low, figure.y.high) == (1, 2, 0, 3)


def test_widening_the_limits_brings_hidden_points_back():
    assert Figure(POINTS, xlim=(0, 1)).add(xlim=None).layers[0].x == [1, 2, 3]


def test_added_figures_share_their_points_and_keep_their_lines_apart():
    first = Figure(POINTS, Line([1, 3], [2, 6]), xlabel="x")
    second = Figure(POINTS, Line([1, 3], [1, 7]), xlabel="other", title="both")
    both = first + second
    assert [(type(layer), layer.group) for layer in both.layers] == [
        (Points, 0),
        (Line, 1),
        (Line, 2),
    ]
    assert (both.x.label, both.title) == ("x", "both")


def test_a_figure_survives_pickle():
    figure = Figure(POINTS, Band([1, 3], [1, 5], [3, 8]), Label(2, 4, "here"), xlim=(0, None))
    assert str(pickle.loads(pickle.dumps(figure))) == str(figure)


@pytest.mark.parametrize(
    ("layer", "settings", "message"),
    [
        (Points([1, 2], [1]), {}, "x has 2 values and y has 1"),
        (Points([1, "two"], [1, 2]), {}, r'x\[1\] is "two", which is not a number'),
        (Points([1, 2], [1, math.inf]), {}, r"y\[1\] is infinite"),
        (Points([10**400], [1]), {}, "too large"),
        (Points(3, 4), {}, "must be one list"),
        (Points([1], [1], marker="heart"), {}, "dot, cross, star"),
        (Points([1], [1], group="red"), {}, "whole number"),
        (Reference(), {}, "x alone, y alone, or a slope"),
        ([POINTS], {}, "each layer by itself"),
        (POINTS, {"xlim": (5, 1)}, "lower end and then the higher"),
        (POINTS, {"ylim": 5}, "lower end and then the higher"),
        (POINTS, {"xlim": (0, 5), "xlog": True}, "positive limits"),
        (POINTS, {"xdates": True, "xlog": True}, "date axis"),
        (POINTS, {"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_bad_input_is_named(layer, settings, message):
    with pytest.raises(RegressionError, match=message):
        Figure(layer, **settings)


def test_a_saved_text_file_has_no_colour_even_from_a_terminal(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    Figure(POINTS).save(tmp_path / "plot.TXT", width=40, height=12)
    expected = Figure(POINTS).render(width=40, height=12, color=False, ascii=False) + "\n"
    assert (tmp_path / "plot.TXT").read_text("utf-8") == expected


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("plot.jpg", {}, r"End it in \.txt, \.svg, \.png, \.pdf"),
        ("plot.png", {"renderer": "text"}, r"End the name in \.txt"),
        ("plot.svg", {"ascii": True}, 'no option "ascii". It takes width, height'),
        ("plot.svg", {"width": 80}, "pixels from 320"),
        ("absent/plot.svg", {}, "Cannot write"),
    ],
)
def test_a_refused_save_leaves_no_file(tmp_path, name, options, message):
    with pytest.raises(RegressionError, match=message):
        Figure(POINTS).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_saving_never_replaces_an_input(tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1 2")
    with pytest.raises(RegressionError, match="came from"):
        Figure(POINTS).save(data, inputs=[str(data)])
    assert data.read_text() == "1 2"


def test_a_figure_and_all_that_is_made_from_it_spare_its_sources(tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1 2")
    figure, other = Figure(POINTS, sources=data), Figure(sources=["elsewhere"])
    for plot in (figure, figure.add(title="again"), other + figure, Panels(other, figure)):
        with pytest.raises(RegressionError, match="came from"):
            plot.save(data)
    assert data.read_text() == "1 2"


def test_show_prints_the_text_and_jupyter_gets_the_svg(capsys):
    figure = Figure(POINTS)
    figure.show()
    assert capsys.readouterr().out == f"{figure}\n"
    assert figure._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("zone, is_named", [("+09:00", True), ("-05:00", True), ("", False)])
def test_an_axis_says_so_when_its_times_are_not_in_the_zone_of_the_table(tmp_path, zone, is_named):
    rows = [f"2024-01-01T0{hour}:00{zone},{hour**2}" for hour in range(6)]
    (tmp_path / "log.csv").write_text("\n".join(["when,y", *rows]))
    table = read_csv(tmp_path / "log.csv")
    for figure in (lm("y ~ when", table).plot(), table.plot("scatter", x="when", y="y")):
        assert figure.x.label.startswith("when in UTC") == is_named
