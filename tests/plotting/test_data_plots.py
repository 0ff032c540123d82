import io
import math
import re
from datetime import date

import pytest
from helpers import command, table
from hypothesis import given
from hypothesis import strategies as st

import pureregress as pr
from pureregress.cli import main
from pureregress.plotting.plots import KINDS

CSV = "a,b,c,g\n1,2,7,u\n2,4,7,v\n3,NA,7,u\n4,7,7,v\n"


def bars(figure):
    """Each as its left edge, its right edge and its count."""
    (line,) = figure.layers
    return list(zip(line.x[::5], line.x[2::5], line.y[1::5]))


def plot(kind=None, text=CSV, **options):
    return table(text).plot(kind, **options)


def test_the_bins_and_their_counts_are_those_of_r():
    cars = pr.example("cars")
    residuals = pr.lm("dist ~ speed", cars).plot("histogram")
    for figure, edges, counts in [
        (pr.histogram(cars["speed"]), range(0, 30, 5), [2, 7, 17, 17, 7]),
        (pr.histogram(cars["dist"]), range(0, 140, 20), [10, 18, 11, 6, 4, 1]),
        (residuals, range(-30, 60, 10), [3, 9, 15, 10, 8, 2, 1, 2]),
    ]:
        assert bars(figure) == list(zip(edges, edges[1:], counts))


def test_a_decimal_on_an_edge_counts_to_its_left():
    assert [bar[1:] for bar in bars(pr.histogram([0, 0.1, 0.2, 0.3], bins=3))] == [
        (0.1, 2), (0.2, 1), (0.3, 1),
    ]  # fmt: skip


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=30),
    st.none() | st.integers(1, 50),
)
def test_every_value_is_in_exactly_one_bar(values, bins):
    figure = pr.histogram(values, bins=bins)
    found = bars(figure)
    assert sum(count for _, _, count in found) == len(values)
    assert found[0][0] <= min(values) and max(values) <= found[-1][1]
    assert re.search("[▀-█]", figure.render(width=40, height=12, ascii=False))


def test_values_that_are_missing_or_out_of_sight_are_counted():
    figure = pr.histogram([1.5, 2.5, None, 50], xlim=(0, 10))
    assert figure.notes == (
        "n = 3", "1 point not shown: missing", "1 point not shown: outside the limits",
    )  # fmt: skip


def test_a_log_axis_has_bins_of_equal_ratio_or_bars_that_stand_above_zero():
    assert bars(pr.histogram([1, 5, 50, 1000], bins=3, xlog=True)) == [
        (1, 10, 2), (10, 100, 1), (100, 1000, 1),
    ]  # fmt: skip
    assert pr.histogram([1, 1, 2], ylog=True).omissions == ()


def test_dates_and_categories_have_histograms_too():
    assert pr.histogram([date(2024, 1, 1), date(2024, 6, 1)]).x.scale == "date"
    figure = plot("histogram", "g,n\nv,1\nu,1\nv,1\n,1\n", column="g")
    assert (figure.x.levels, [bar[2] for bar in bars(figure)]) == (("u", "v"), [1, 2])


def test_in_text_a_bar_reaches_the_tick_of_its_count_and_a_rare_value_shows():
    figure = pr.histogram([1] * 2000 + [2] * 4000 + [4])
    lines = figure.render(width=40, height=16, ascii=False, color=False).split("\n")
    rows = {line[:4].strip(): line[6:].split() for line in lines if "┤" in line}
    assert [[bar[0] for bar in rows[tick]] for tick in ("4000", "2000", "0")] == [
        ["▄"], ["▄", "█"], ["▀", "▀", "─"],
    ]  # fmt: skip


def test_pairs_make_a_triangle_with_each_correlation():
    panels = pr.pairs(table(CSV))
    assert [[f and (f.x.label, f.y.label, f.title) for f in row] for row in panels.rows(9)] == [
        [("a", "b", f"r = {pr.correlation([1, 2, 4], [2, 4, 7]):.2f}"), None],
        [("a", "c", "r undefined"), ("b", "c", "r undefined")],
    ]
    assert panels.figures[0].layers[0][:2] == ([1, 2, 4], [2, 4, 7])
    assert panels.notes == ("n = 4", "missing, and not shown: 1 in b")


def test_of_a_wide_table_the_first_columns_are_drawn_and_the_rest_are_named():
    wide = {f"c{k}": [k, 1, k * k] for k in range(10)}
    panels = pr.pairs(wide)
    assert len(panels.figures) == math.comb(8, 2) and "c8 and c9" in panels.notes[1]
    assert pr.pairs(wide, ["c9", "c0"]).figures[0].x.label == "c9"


def test_a_scatter_plot_of_a_table_can_have_groups():
    figure = plot("scatter", x="a", y="b", by="g")
    assert [layer[:3] for layer in figure.layers] == [([1], [2], "g: u"), ([2, 4], [4, 7], "g: v")]
    assert (figure.notes, figure.omissions) == (("n = 3",), ("1 point not shown: missing",))


def test_the_default_kind_suits_the_number_of_columns():
    assert plot(column="a").y.label == "count"
    assert plot(columns=["a", "b"]).y.label == "b"
    assert len(plot().figures) == len(plot("histogram").figures) == 3


@pytest.mark.parametrize("kind", ["scatter", "histogram", "pairs"])
def test_a_plot_of_a_table_is_never_saved_over_its_file(tmp_path, kind):
    data = tmp_path / "data.txt"
    data.write_text("x,y\n1,2\n2,5\n")
    with pytest.raises(pr.RegressionError, match="came from"):
        pr.read_csv(data).plot(kind).save(data)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("qq", {}, "for a table. Use scatter, histogram, pairs"),
        ("scatter", {}, 'Name them from "a", "b", "c" and "g"'),
        ("scatter", {"x": "a", "y": "g"}, "holds categories"),
        ("scatter", {"y": "b"}, "both x and y"),
        ("pairs", {"columns": ["g", "a"]}, "holds categories"),
        ("pairs", {"columns": "a"}, "at least 2 columns"),
        ("pairs", {"columns": ["a"] * 13}, "up to 12"),
        ("histogram", {"column": "bb"}, 'Did you mean "b"'),
        ("histogram", {"bins": 0}, "from 1 to 1000"),
        ("histogram", {"column": "a", "xlim": (8, 9)}, "no value to show"),
    ],
)
def test_a_plot_of_a_table_that_cannot_be_drawn_says_why(kind, options, message):
    with pytest.raises(pr.RegressionError, match=message):
        plot(kind, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_draws_every_kind_of_the_registry(kind):
    code, out, _ = command("plot", "-", "b ~ a", "--kind", kind, input=CSV)
    assert code == 0 and "┤" in out


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["a ~ c", "--kind", "scatter"], "n = 4"),  # No line can be fitted to a constant c.
        (["a ~ b + c", "--kind", "pairs"], "r undefined"),
        (["b", "--kind", "histogram"], "1 point not shown"),
        (["b ~ a", "--kind", "histogram", "--bins", "2"], "residual"),
        (["--columns", "a", "b", "g"], "g: v"),
        (["--kind", "histogram", "--where", "a > 2"], "n = 2"),
        (["b ~ a", "--guess", "2", "-1"], "guess: b = −1 + 2·a, Σe² = 2"),
        (["b ~ a", "--against", "order"], "line"),
        (["b ~ g", "--at", "g=v"], "5.5"),
    ],
)
def test_the_command_draws_with_a_model_only_where_one_is_needed(arguments, shown):
    code, out, err = command("plot", "-", *arguments, input=CSV)
    assert code == 0 and shown in out, err


def test_an_image_on_standard_output_is_utf8_whatever_the_stream(monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr("sys.stdout", out)
    assert main(["plot", "cars.csv", "--renderer", "svg", "--title", "豚"]) == 0
    assert ">豚<".encode() in out.buffer.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_names_the_condition_that_selected_its_rows(kind):
    code, out, _ = command("plot", "cars", "--kind", kind, "--where", "speed > 10")
    assert code == 0 and "n = 41 where speed > 10" in out
    model = pr.lm("dist ~ speed", pr.example("cars"), where="speed > 10")
    assert "n = 41 where speed > 10" in model.plot(kind).render()


@pytest.mark.parametrize("name", ["plot", "explain", "fit"])
def test_an_output_name_without_an_ending_gets_text(name, tmp_path):
    assert command(name, "cars", "--output", tmp_path / "log").returncode == 0
    assert "dist = −17.5791 + 3.93241·speed" in (tmp_path / "log").read_text("utf-8")
