import math
import warnings
from datetime import date
from statistics import NormalDist

import pytest

import pureregress as pr
from pureregress.plotting.figure import Band, Label, Line, Points, Reference
from pureregress.plotting.plots import KINDS

X, Y = [1, 2, 3, 4, 5, 6], [2.0, 3.9, 6.4, 7.7, 10.6, 11.8]
DATA = {"x": X, "y": Y, "z": [3, 1, 4, 1, 5, 9], "g": list("ababab"), "w": [1, 2, 3, 1, 2, 9]}
DAYS = [date(2024, month, 1) for month in X]
MANY = {
    "x": [*range(40)],
    "y": [n * n % 17 for n in range(40)],
    "g": [f"g{n % 20}" for n in range(40)],
}


def of(kind, figure):
    return [layer for layer in figure.layers if isinstance(layer, kind)]


def text_of(figure):
    return figure.render(width=150, height=40, ascii=False, color=False)


@pytest.fixture
def line():
    return pr.lm("y ~ x", DATA)


def test_a_fit_shows_the_data_and_the_models_own_curve():
    model = pr.fit(X, Y, degree=2)
    figure = model.plot()
    ((points,), (curve,)) = of(Points, figure), of(Line, figure)
    assert (points.x, points.y) == (X, Y)
    assert (curve.x[0], curve.x[-1], curve.y) == (1, 6, model.predict(curve.x))
    assert f"{model.equation}, n = 6, R² = {model.r_squared:.5f}" in text_of(figure)


@pytest.mark.parametrize("kind", ["confidence", "prediction"])
def test_a_band_is_the_models_interval(line, kind):
    (band,) = of(Band, line.plot(band=kind, level=0.9))
    assert list(zip(band.lower, band.upper)) == [e[1:] for e in line.interval(band.x, kind, 0.9)]
    assert band.label == f"90% {kind} band"


def test_new_values_are_marked_and_the_way_to_them_is_dashed_without_a_warning(line):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        figure = line.plot(at=[-1, 3.5, 9], predictions=True)
    spans = {(curve.x[0], curve.x[-1]): curve.dashed for curve in of(Line, figure)}
    assert spans == {(-1, 1): True, (1, 6): False, (6, 9): True}
    marked = {points.marker: points.y for points in of(Points, figure)}
    assert marked == {"dot": Y, "star": line.predict([-1, 3.5, 9]), "cross": line.fitted}


def test_a_curve_reaches_the_limits_except_where_it_has_no_value():
    figure = pr.lm("log(y) ~ log(x)", DATA).plot(xlim=(-2, 8))
    drawn = [x for curve in of(Line, figure) for x, y in zip(curve.x, curve.y) if not math.isnan(y)]
    assert 0 < min(drawn) < 0.1 and max(drawn) == 8
    assert (figure.y.label, of(Points, figure)[0].y[0]) == ("log(y)", math.log(2))


def test_the_equation_stays_in_the_legend_with_only_extrapolation_in_sight(line):
    assert line.equation in text_of(line.plot(xlim=(10, 20)))


def test_each_level_gets_its_own_points_and_curve():
    model = pr.lm("y ~ x * g", DATA)
    figure = model.plot()
    for level, points, curve in zip("ab", of(Points, figure), of(Line, figure)):
        assert points.x == [x for x, g in zip(X, DATA["g"]) if g == level]
        assert curve.y == model.predict({"x": curve.x, "g": level})
        assert (points.label, points.group) == (curve.label, curve.group)
    assert model.equation in figure.notes


def test_a_groups_curve_is_solid_over_its_own_data_and_dashed_only_where_asked_for():
    model = pr.lm("y ~ x * g", DATA)

    def spans(**options):
        return [(c.x[0], c.x[-1], c.group, c.dashed) for c in of(Line, model.plot(**options))]

    assert spans() == [(1, 5, 0, False), (2, 6, 1, False)]
    assert spans(at=5.5) == [*spans(), (5, 5.5, 0, True)]


@pytest.mark.parametrize("term", ["I(1/x)", "I(1/x^2)", "I(1/(x - 0.37))", "log(abs(x))"])
@pytest.mark.parametrize("band", [None, "prediction"])
def test_a_pole_inside_the_data_does_not_stretch_the_y_axis(term, band):
    x = [-4, -3, -2, -1, -0.5, 0.7, 1, 2, 3, 4.0001]
    shape = pr.lm(f"{term} ~ 1", {"x": x}).observed
    y = [value + 0.01 * (-1) ** k for k, value in enumerate(shape)]
    figure = pr.lm(f"y ~ {term}", {"x": x, "y": y}).plot(band=band)
    assert figure.y.high - figure.y.low < 1.5 * (max(y) - min(y))
    (curve,) = of(Line, figure)
    assert [math.isnan(b) for a, b in zip(curve.x, curve.y) if -0.5 < a < 0.7].count(True) > 0
    assert not any(math.isnan(b) for a, b in zip(curve.x, curve.y) if not -0.5 < a < 0.7)


def test_a_far_prediction_or_a_steep_curve_is_not_taken_for_a_pole():
    model = pr.fit(X, [x**5 + x % 2 for x in X], degree=4)
    figure = model.plot(at=100)
    assert figure.y.high == model.predict(100)
    assert not any(math.isnan(y) for curve in of(Line, figure) for y in curve.y)


def test_a_trendline_is_drawn_in_the_units_of_y_and_checked_on_the_scale_of_its_fit():
    model = pr.fit(X, Y, curve="exponential")
    figure = model.plot(band="confidence")
    ((points,), (curve,)) = of(Points, figure), of(Line, figure)
    assert (figure.y.label, points.y, curve.y) == ("y", Y, model.predict(curve.x))
    assert curve.note.endswith("for log(y)")
    checked = model.plot("diagnostics").figures[0]
    assert of(Points, checked)[0].y == pr.lm("log(y) ~ x", DATA).residuals
    assert checked.y.label == "residual of log(y)"


@pytest.mark.parametrize(
    ("formula", "means"), [("y ~ g", [19 / 3, 7.8]), ("y ~ factor(z)", [5.8, 2])]
)
def test_categories_alone_get_a_level_line_at_each_mean(formula, means):
    figure = pr.lm(formula, DATA).plot(band="confidence")
    assert of(Line, figure)[0].y[:6:3] == pytest.approx(means)
    assert figure.x.scale == "category"


def test_a_scatter_plot_needs_no_model_but_does_need_a_point():
    assert of(Points, pr.scatter(X, Y))[0][:2] == (X, Y)
    with pytest.raises(pr.RegressionError, match="empty"):
        pr.scatter([], [])


@pytest.mark.parametrize("at", [date(2024, 9, 1), "2024-09-01"])
def test_dates_stay_dates(at):
    figure = pr.lm("y ~ day", {"day": DAYS, "y": Y}).plot(at=at)
    assert "2024-09" in text_of(figure)


@pytest.mark.parametrize(
    ("formula", "data"), [("y ~ x + z", DATA), ("y ~ 1", DATA), ("y ~ x + g", MANY)]
)
def test_the_default_is_measured_against_predicted_where_curves_would_not_do(formula, data):
    model = pr.lm(formula, data)
    figure = model.plot()
    assert of(Points, figure)[0][:2] == (model.fitted, data["y"])
    assert of(Reference, figure)[0].slope == 1


def test_many_levels_can_be_drawn_on_request_under_the_formula():
    curves = of(Line, pr.lm("y ~ x + g", MANY).plot("fit"))
    assert len(curves) == 20 and {curve.label for curve in curves} == {"y ~ x + g"}


@pytest.mark.parametrize("weights", [None, DATA["w"]])
def test_centering_moves_the_means_to_the_origin(weights):
    model = pr.fit(X, Y, weights=weights)
    figure = model.plot("centered")
    ((points,), (curve,)) = of(Points, figure), of(Line, figure)
    for values in points[:2]:
        assert sum(v * w for v, w in zip(values, weights or [1] * 6)) == pytest.approx(0, abs=1e-12)
    assert curve.y == [model.slope * x for x in curve.x]


def test_a_weighted_prediction_band_uses_the_weight_of_each_place():
    (band,) = of(Band, pr.lm("y ~ x", DATA, weights="1/x^2").plot(band="prediction"))
    assert band.upper[-1] - band.lower[-1] > 3 * (band.upper[0] - band.lower[0])
    listed = pr.fit(X, Y, weights=DATA["w"])
    with pytest.raises(pr.RegressionError, match="needs the weight"):
        listed.plot(band="prediction")
    (band,) = of(Band, listed.plot(band="prediction", weights=2))
    assert band.upper[0] == listed.interval(1, weights=2)[2]


def test_residuals_stand_against_predictions(line):
    assert of(Points, line.plot("residuals"))[0][:2] == (line.fitted, line.residuals)


def test_residuals_stand_against_a_predictor_or_the_order_of_the_rows(examples):
    model = pr.lm("y ~ x + z + g", DATA)
    for name, places in (("z", DATA["z"]), ("g", [0, 1] * 3), ("order", [*range(6)])):
        assert of(Points, model.plot("residuals", against=name))[0][:2] == (places, model.residuals)
    cars = pr.lm("dist ~ speed", pr.read_csv(examples / "cars.csv")).plot(against="order")
    assert (cars.x.label, cars.x.low, cars.x.high, cars.y.label) == ("line", 2, 51, "residual")


def test_spread_is_the_root_of_the_size_of_each_standardized_residual(line):
    sizes = [math.sqrt(abs(r)) for r in line.standardized_residuals]
    assert of(Points, line.plot("spread"))[0][:2] == (line.fitted, sizes)


def test_the_local_mean_of_spread_rises_in_a_funnel():
    x = range(1, 201)
    (means,) = of(Line, pr.fit(x, [a + a * (-1) ** a / 4 for a in x]).plot("spread"))
    assert len(means.y) == 8 and means.y == sorted(means.y)


def test_the_local_mean_of_the_residuals_shows_a_bend():
    x = range(-20, 21)
    (means,) = of(Line, pr.fit(x, [a * a / 10 + 9 * a for a in x]).plot("diagnostics").figures[0])
    assert means.y[0] > 10 and means.y[-1] > 10 and means.y[4] < -10


def test_diagnostics_hold_the_four_plots_or_those_that_are_defined(line):
    kinds = "residuals", "qq", "spread", "leverage"
    panels = line.plot("diagnostics").figures
    assert [panel.layers for panel in panels] == [line.plot(kind).layers for kind in kinds]
    perfect = pr.fit(X, X).plot("diagnostics")
    assert len(perfect.figures) == 1 and "the fit is perfect" in text_of(perfect)


def test_diagnostics_of_very_many_rows_keep_the_extremes_and_the_quantiles(monkeypatch):
    monkeypatch.setattr("pureregress.plotting.residual_plots._MOST_ROWS", 200)
    x = [*range(2999), 9000]
    model = pr.fit(x, [a + NormalDist().inv_cdf((a * 7 % 3001 + 0.5) / 3001) for a in x])
    residuals, qq, _, leverage = (panels := model.plot("diagnostics")).figures
    assert (residuals.y.low, residuals.y.high) == (min(model.residuals), max(model.residuals))
    assert leverage.x.high == max(model.leverage)
    drawn, whole = (dict(zip(*of(Points, f)[0][:2])) for f in (qq, model.plot("qq")))
    assert len(drawn) < 400 and f"{len(drawn)} of the rows are drawn" in panels.notes[-1]
    assert list(drawn.values()) == pytest.approx([whole[place] for place in drawn], abs=0.02)


def test_a_qq_plot_uses_the_plotting_positions_of_r(line):
    (points,) = of(Points, line.plot("qq"))
    assert points.y == sorted(line.standardized_residuals)
    assert NormalDist().cdf(points.x[0]) == pytest.approx(0.1)  # ppoints(6)[1]


def test_influential_rows_are_named_by_line_and_lie_beyond_the_contour(examples):
    model = pr.lm("dist ~ speed", pr.read_csv(examples / "cars.csv"))
    figure = model.plot("leverage")
    assert [label.text for label in of(Label, figure)] == ["line 50", "line 24"]  # R's 49, 23.
    for h, r in zip(*of(Line, figure)[0][:2]):
        assert r * r * h / (2 * (1 - h)) == pytest.approx(4 / 50)


@pytest.mark.parametrize("kind", ["qq", "leverage"])
def test_a_row_with_leverage_one_is_named_as_not_shown(examples, kind):
    model = pr.lm("y4 ~ x4", pr.read_csv(examples / "anscombe.csv"))
    assert "leverage 1, not shown: line 9" in model.plot(kind).notes


def test_an_undefined_r_squared_is_not_invented():
    assert "R² undefined" in text_of(pr.fit(X, [5] * 6).plot())


def test_compared_models_share_the_points_and_have_a_curve_each(line):
    models = pr.lm("y ~ 1", DATA), line, pr.lm("y ~ poly(x, 2)", DATA)
    figure = pr.compare(*models).plot()
    assert len(of(Points, figure)) == 1
    assert [curve.label for curve in of(Line, figure)] == [model.equation for model in models]
    assert len({curve.group for curve in of(Line, figure)}) == 3


def test_compared_models_of_other_predictors_get_a_cloud_each(line):
    other = pr.lm("y ~ z", DATA)
    assert [p.x for p in of(Points, pr.compare(line, other).plot())] == [line.fitted, other.fitted]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_takes_the_settings_and_draws_in_every_renderer(line, kind):
    figure = line.plot(kind, title="A title", xlabel="across", ylim=(-20, 20))
    for one in getattr(figure, "figures", [figure]):
        assert (one.y.low, one.y.high) == (-20, 20)
    for drawing in (text_of(figure), figure.render("svg")):
        assert "A title" in drawing and "across" in drawing and "n = 6" in drawing
    if kind in ("fit", "misses", "histogram"):  # Between them they have every kind of layer.
        pytest.importorskip("matplotlib")
        assert b"A title" in figure.render("matplotlib", format="svg")


@pytest.mark.parametrize("kind", KINDS)
def test_no_kind_is_saved_over_the_file_that_the_data_came_from(tmp_path, kind):
    data = tmp_path / "data.txt"
    data.write_text("x,y\n1,2\n2,5\n3,5\n")
    with pytest.raises(pr.RegressionError, match="came from"):
        pr.lm("y ~ x", pr.read_csv(data)).plot(kind).save(data)
    assert data.read_text().startswith("x,y")


def test_the_docs_have_a_line_for_every_kind(root):
    page = (root / "docs" / "plots.md").read_text("utf-8")
    assert [kind for kind in KINDS if f"\n| `{kind}` |" not in page] == []


@pytest.mark.parametrize(
    ("formula", "kind", "options", "message"),
    [
        ("y ~ x", "pie", {}, "Use scatter, centered, fit"),
        ("y ~ x", None, {"colour": 1}, "no option 'colour'"),
        ("y ~ x", None, {"band": "wide"}, '"confidence" or "prediction"'),
        ("y ~ x", None, {"band": "confidence", "level": 95}, "level"),
        ("y ~ x", None, {"at": ["soon"]}, '"soon"'),
        ("y ~ x", "qq", {"band": "confidence"}, "cannot show band"),
        ("y ~ x", "fit", {"guess": (1, 0)}, 'Use the kind "misses" or "loss"'),
        ("y ~ x", "misses", {"guess": 2}, "slope and then the intercept"),
        ("y ~ x", "loss", {"guess": (1, None)}, "slope and then the intercept"),
        ("y ~ poly(x, 2)", "misses", {"guess": (1, 0)}, "is not one"),
        ("y ~ x + z", "loss", {}, "needs a straight line"),
        ("y ~ x", "residuals", {"against": "w"}, 'against "x" or "order"'),
        ("y ~ g", "pairs", {}, "a predictor of numbers"),
        ("y ~ poly(x, 5)", "spread", {}, "fits perfectly"),
        ("y ~ g", None, {"at": "c"}, "not a level"),
        ("y ~ log(x)", None, {"at": -1}, "log"),
        ("y ~ x + z", "fit", {}, 'Use the kind "observed"'),
        ("y ~ 0 + x", "centered", {}, "with an intercept"),
        ("y ~ poly(x, 5)", "qq", {}, "fits perfectly"),
        ("y ~ poly(x, 5)", None, {"band": "confidence"}, "has no band"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(formula, kind, options, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.lm(formula, DATA).plot(kind, **options)
