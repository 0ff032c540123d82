"""The options that take a first course to the command line, and their refusals."""

import json
import shlex

import pytest
from helpers import command, table

import pureregress as pr

RENT = pr.example("rent")
SUMMARY = "--from-summary n=20 mean_x=10 mean_y=50 sd_x=2 sd_y=8 r=0.5"
DATED = "day,y\n2024-01-01,1\n2024-02-02,2.2\n2024-05-05,5\n2024-06-06,5.9\n"
TIMED = "time,y\n08:00:00,1\n08:10:00,2.2\n08:40:00,5\n08:50:00,5.9\n"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(line, input=""):
    """What a command prints, with single spaces between all its words."""
    done = command(*shlex.split(line), input=input)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def values(line, input=""):
    return json.loads(printed(f"{line} --json", input))


@pytest.mark.parametrize(
    "line",
    [
        "describe {}",
        "fit {} rent~area --no-plot",
        "fit {} rent~area --stream",
        "explain {} rent~area",
        "compare {} rent~area rent~area+walk",
    ],
)
def test_a_report_says_what_where_selected(line):
    assert "line != 3" in printed(line.format("rent") + " --where 'line != 3'")


def test_a_plot_has_only_the_selected_rows():
    assert "n = 37" in printed("plot rent rent~area --where 'line != 3'")


def test_where_changes_the_fit_alike_in_a_stream_and_for_predictions():
    where = "district != 'west' & line != 2"
    model, options = pr.lm("rent ~ area", RENT, where=where), f'rent rent~area --where "{where}"'
    assert values(f"fit {options} --stream")["coefficients"] == model.coefficients
    assert values(f"predict {options} --at 40")["predictions"][0]["fit"] == model.predict(40)


def test_the_report_has_intervals_r_a_table_of_variance_and_a_test_in_80_columns():
    done = command("fit", "cars", "--anova", "--test", "speed = 4", "--no-plot")
    assert max(map(len, done.stdout.splitlines())) <= 80
    for words in [
        "speed 3.93241 0.415513 9.464 1.49e-12 3.097 4.768",
        "Correlation r 0.80689",
        "sx 5.28764 and sy 25.7694",
        "Total 49 32539",
        "t -0.1627 F 0.0264614 on 1 and 48 degrees of freedom, p 0.871",
    ]:
        assert words in " ".join(done.stdout.split())


def test_json_has_the_robust_tests_and_intervals_that_were_asked_for():
    model = pr.lm("rent ~ .", RENT, robust=True)
    found = values(
        "fit rent rent~. --robust --anova marginal --test area=20 --test walk --level .9"
    )
    assert found["anova"] == model.anova("marginal")
    assert found["test"] == model.test("area=20", "walk")
    assert found["covariance"] == model.covariance
    assert tuple(found["confidence_intervals"]["walk"]) == model.confidence_intervals(0.9)["walk"]
    assert "robust (HC3)" in printed("fit cars --robust")


def test_rows_has_a_line_for_each_line_of_the_input():
    rows = table(command("fit", "rent", "rent ~ area", "--rows", "--where", "line != 2").stdout)
    assert len(rows) == len(RENT)
    assert rows.dropna()["residual"] == pr.lm("rent ~ area", RENT[1:]).residuals


def test_a_search_warns_that_its_p_values_are_too_small():
    assert "p-values are too small" in printed("compare rent rent~. --subsets")
    assert values("compare rent rent~. --subsets") == pr.best_subsets("rent ~ .", RENT).to_dict()


def test_formulas_are_compared_on_the_rows_that_all_of_them_can_use(tmp_path):
    data = "a,b,y\n1,,1\n2,5,2\n3,1,4\n4,7,4\n5,2,6\n6,6,6\n7,3,9\n"
    report = printed("compare - y~a y~a+b --where 'a < 7 | a > 8' --output both.md", data)
    assert "5 rows, where (a < 7 | a > 8) & !is.na(b)" in report
    assert "lowest AIC" in (tmp_path / "both.md").read_text("utf-8")


def test_a_summary_stands_in_for_a_file():
    assert "y = 30 + 2·x" in printed(f"fit {SUMMARY}")
    assert "0.5·8 / 2 = 2" in printed(f"explain {SUMMARY}")
    assert "12 54 38.2968667 69.7031333" in printed(
        f"predict {SUMMARY} --at 12 --interval prediction"
    )


@pytest.mark.parametrize(
    ("curve", "y", "equation"),
    [
        ("exponential", [3, 6, 24], "y = 1.5·e^(0.6931472·x)"),
        ("power", [3, 12, 48], "y = 3·x^2"),
        ("logarithmic", [3, 4, 5], "y = 3 + 1.442695·log(x)"),
    ],
)
def test_a_trendline_reads_as_a_calculator_has_it(curve, y, equation):
    data = "x,y\n1,{}\n2,{}\n4,{}\n".format(*y)
    report = printed(f"fit - --curve {curve} --no-plot", data)
    assert equation in report and "on the scale of" in report
    assert values(f"predict - --curve {curve} --at 2", data)["predictions"][0][
        "fit"
    ] == pytest.approx(y[1])


def test_a_value_is_read_back_to_the_screen_to_json_and_to_a_file():
    line = "predict Formaldehyde --inverse 0.5 --replicates 3 --level 0.9 --weights 1/optden"
    model = pr.lm("optden ~ carb", pr.example("Formaldehyde"), "1/optden")
    x, lower, upper = model.inverse_predict(0.5, 0.9, weights=2, replicates=3)
    assert "90% interval for the mean of 3 readings" in printed(line)
    assert values(line)["readings"] == [{"y": 0.5, "x": x, "lower": lower, "upper": upper}]
    printed(f"{line} --output read.csv")
    assert pr.read_csv("read.csv")[0] == {"optden": 0.5, "carb": x, "lower": lower, "upper": upper}


def test_a_date_is_read_back_as_a_date_and_a_time_as_a_time():
    assert "3 2024-03-03 2024-02-14 2024-03-21" in printed("predict - --inverse 3", DATED)
    assert "1e9 after 9999" in printed("predict - --inverse 1e9", DATED)
    readings = values("predict - --inverse 3 1e9", DATED)["readings"]
    assert [reading["x"] for reading in readings] == ["2024-03-03", None]
    assert "3 08:20:00 08:13:00 08:26:00" in printed("predict - --inverse 3", TIMED)


@pytest.mark.parametrize("option", ["", "--stream"])
def test_one_column_is_fitted_against_its_row_numbers(option):
    found = values(f"fit - {option}", "load\n3\n5\nNA\n9\n11\n")
    assert found["coefficients"] == {"(Intercept)": 1, "row": 2}


def test_a_slope_over_time_is_also_given_in_a_unit_that_suits_the_span():
    assert "is 0.0967647 per minute" in printed("fit - --no-plot", TIMED)
    assert values("fit -", DATED)["rates"]["day"]["per"] == "month"


@pytest.mark.parametrize(
    ("line", "code", "advice"),
    [
        ("fit rent rent~area --where district==west", 1, "single quotes"),
        ("fit rent rent~area --where \"district=='wst'\"", 1, '"east", "north" and "west"'),
        ("fit rent rent~area --where area>99 --stream", 1, "No row is selected"),
        ("describe rent --where area>99", 1, "is selected by area>99"),
        ("fit cars dist~speed --anova III", 2, "sequential or marginal"),
        ("fit cars --robust --anova sequential", 1, "marginal"),
        ("fit cars --test sped=4", 1, "The coefficients are"),
        ("fit cars --rows --json", 2, "--rows"),
        ("fit cars --rows --stream", 1, "without --stream"),
        ("fit cars --robust --stream", 2, "keeps none"),
        ("fit cars --curve power --degree 2", 1, "two plain columns"),
        ("fit cars --curve cubic", 2, "exponential"),
        ("fit", 2, "FILE"),
        (f"fit cars {SUMMARY}", 2, "no FILE"),
        (f"fit {SUMMARY} --degree 0", 2, "no FILE"),
        (f"fit {SUMMARY} --stream", 2, "--from-summary"),
        ("fit --from-summary n=20 r=0.5", 2, "mean_x=NUMBER"),
        (f"fit {SUMMARY}x", 2, "must be a number"),
        (f"fit {SUMMARY}e1", 1, "from -1 to 1"),
        ("compare rent rent~area", 2, "--subsets"),
        ("compare rent rent~area rent~walk --subsets", 2, "one with --subsets"),
        ("predict cars --inverse 30 --at 10", 2, "weights or errors"),
        ("predict cars --at 10 --replicates 2", 2, "goes with --inverse"),
        ("predict cars --inverse 30 --replicates 0", 1, "1 or more"),
        ("predict cars --inverse 30 --interval confidence", 2, "its own interval"),
        ("predict cars --inverse speed=10", 2, "use --at"),
        ("predict cars --inverse far", 1, "not a number"),
        ("predict cars --inverse 30 --robust", 1, "usual errors"),
        ("predict cars --at 10 --robust --interval prediction", 1, "confidence interval"),
        ("predict rent rent~area+walk --inverse 900", 1, "one predictor"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_way_out(line, code, advice):
    done = command(*shlex.split(line))
    assert (done.returncode, done.stdout) == (code, "")
    assert advice in " ".join(done.stderr.split())
