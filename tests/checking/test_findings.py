"""Each fault is named alone, and its suggestion does no harm. Sound data is left in peace."""

import datetime
import json
import math
import pickle
import random
import re

import pytest
import simulate_checks as made

import pureregress as pr

pytestmark = pytest.mark.filterwarnings("ignore::pureregress.RegressionWarning")
LONGEST_PATH = 8
ANSCOMBE = pr.example("anscombe")
FAULTS = [
    pytest.param(kind, make, id=f"{kind}: {name}")
    for kind, makers in made.FAULTY.items()
    for name, make in makers.items()
    if name != "t errors, 3 df"  # As often an outlier, by any judge.
]


@pytest.fixture
def rng():
    return random.Random(4)


def kinds(model):
    return [finding.kind for finding in model.check().findings]


def follow_every_path(model, first=None, steps=0):
    """Paste each suggestion, as a learner would. Each must run, and each path must end."""
    first = first or model
    assert steps <= LONGEST_PATH and model.n >= first.n - 3
    for finding in model.check().findings:
        line = finding.suggestion
        assert "%%" not in line and "weights=" not in line
        assert all(int(power) <= 3 for power in re.findall(r"(?:\^|poly\(\S+, )(\d+)", line))
        made = eval(line.removesuffix(".show()"), {"pr": pr, "model": model})
        if line.startswith("pr.lm"):
            follow_every_path(made, first, steps + 1)


def followed(model, **names):
    return eval(model.check().findings[0].suggestion, {"pr": pr, "model": model, **names})


@pytest.mark.parametrize(
    ("k", "found", "rows"),
    [(1, [], []), (2, ["curvature"], [[]]), (3, ["outlier"], [[4]]), (4, ["influence"], [[9]])],
)
def test_anscombes_tables_are_told_apart(k, found, rows):
    model = pr.lm(f"y{k} ~ x{k}", ANSCOMBE)
    assert kinds(model) == found
    assert [finding.rows for finding in model.check().findings] == rows
    assert k not in (2, 3) or kinds(followed(model)) == []


@pytest.mark.parametrize(("kind", "make"), FAULTS)
def test_a_clear_fault_is_the_one_finding_and_no_path_from_it_does_harm(kind, make, rng):
    model = pr.lm(*make(rng, 100))
    check = model.check()
    assert [finding.kind for finding in check.findings] == [kind]
    assert len(check.headlines()[0]) <= 80
    follow_every_path(model)


def test_sound_data_seldom_gets_a_finding(rng):
    alarms = [made.false_alarms(make, rng, n, 8) for make in made.SOUND.values() for n in (12, 60)]
    assert sum(alarms) <= 0.06 * 8 * len(alarms)


def test_what_is_too_small_to_matter_is_no_finding_however_small_its_p(rng):
    x, noise = made.uniform(rng, 6000, -1, 1), made.series(rng, 6000, 0.08)
    y = [0.25 * each**2 + error * (1 + each / 10) for each, error in zip(x, noise)]
    check = pr.fit(x, y).check()
    assert pr.fit(x, y, degree=2).p_values["I(x^2)"] < 1e-5
    assert check.tests["breusch_pagan"]["p_value"] < 1e-5
    assert check.tests["durbin_watson"]["p_value"] < 1e-5
    assert check.findings == []


def test_a_lopsided_shape_is_allowed_for_in_many_rows(rng):
    check = pr.lm(
        *made.line(made.uniform(rng, 600), [rng.expovariate(1) for _ in range(600)])
    ).check()
    assert check.findings == [] and [each.kind for each in check.allowed_for] == ["normality"]


def test_robust_errors_mark_unequal_spread_as_allowed_for(rng):
    formula, data, _ = made.fanning(rng, made.uniform(rng, 100))
    check = pr.lm(formula, data, robust=True).check()
    assert check.findings == [] and [each.kind for each in check.allowed_for] == ["spread"]
    assert "Allowed for: The rows scatter" in str(check)


def test_a_table_sorted_by_y_is_not_taken_for_dependence(rng):
    check = pr.lm(*made.SOUND["sorted by y"](rng, 1000)).check()
    assert check.tests["durbin_watson"]["p_value"] < 1e-4
    assert check.findings == [] and "sorted by y" in check.notes[0]


def test_a_bend_in_a_series_comes_first_and_its_dependence_then_gets_a_plot(rng):
    errors = made.series(rng, 120, 0.7)
    model = pr.lm(*made.curve(range(120), lambda x: (x - 50) ** 2 / 200 - 9, errors))
    assert kinds(model) == ["curvature"] and followed(model).formula == "y ~ poly(x, 2)"
    (finding,) = followed(model).check().findings
    assert finding.suggestion == 'model.plot("residuals", against="order").show()'


@pytest.mark.parametrize("cleaned", [20, 120, 160, 197])
def test_a_disk_that_was_cleaned_up_once_gets_a_finding_and_no_polynomial(cleaned, rng):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(k) for k in range(200)]
    used = [300 + 2 * k - 150 * (k > cleaned) + rng.gauss(0, 3) for k in range(200)]
    (finding,) = pr.lm("used ~ day", {"day": days, "used": used}).check().findings
    assert finding.suggestion == 'model.plot("residuals", against="order").show()'


def test_a_power_law_gets_logarithms_and_keeps_its_largest_rows(rng):
    x = [rng.lognormvariate(0, 3) for _ in range(60)]
    model = pr.fit(x, [each**0.75 * rng.lognormvariate(0, 0.7) for each in x])
    assert (followed(model).formula, followed(model).n) == ("log(y) ~ log(x)", 60)


def test_a_hump_with_a_growing_spread_gets_a_square_and_no_log_of_x(rng):
    x = [rng.uniform(1, 50) for _ in range(400)]
    model = pr.fit(x, [(70 + 4 * u - 0.065 * u * u) * rng.lognormvariate(0, u / 150) for u in x])
    while model.check().findings and not model.robust:
        model = followed(model)
    assert model.formula.endswith("~ poly(x, 2)")


def test_a_bend_that_rests_on_three_wild_rows_gets_a_plot_and_no_curve():
    misses = [-0.3, 0.1, -0.2, 1.9, -0.4, 0, -0.1, -0.3, 0.2, -0.2, 1.4, -0.1, -0.5] * 2
    x = [k / 2 - 4 for k in range(26)] + [9.2, 9.4, 11.4]
    y = [0.75 * u + miss - 3 for u, miss in zip(x, [*misses, -4.7, -5.2, -5.6])]
    (finding,) = pr.fit(x, y).check().findings
    assert (finding.rows, finding.suggestion.startswith("model.plot(")) == ([26, 27, 28], True)


def test_counts_with_zeros_get_a_root(rng):
    g = [k % 4 for k in range(120)]
    y = [sum(rng.random() < (0.02, 0.04, 0.2, 0.3)[k] for _ in range(80)) for k in g]
    assert followed(pr.lm("y ~ factor(g)", {"g": g, "y": y})).formula == "sqrt(y) ~ factor(g)"


def test_one_slip_is_no_reason_for_a_logarithm(rng):
    _, data, _ = made.line(made.uniform(rng, 40), made.normal(rng, 40))
    data["y"][5] *= 10
    (finding,) = pr.lm("y ~ x", data).check().findings
    assert finding.rows == [5] and "log" not in finding.suggestion


def test_beyond_a_cubic_no_simple_formula_fits(rng):
    wave = made.curve(
        made.uniform(rng, 200, 0, 14), lambda x: 4 * math.sin(x), made.normal(rng, 200)
    )
    (finding,) = pr.lm(*wave).check().findings
    assert "No simple formula fits" in finding.message
    assert finding.suggestion == 'model.plot("residuals", against="x").show()'


def test_a_line_that_misses_the_origin_gets_an_intercept_and_no_curve(rng):
    _, data, _ = made.line(made.uniform(rng, 80), made.normal(rng, 80))
    assert followed(pr.lm("y ~ 0 + x", data)).formula == "y ~ x"


def test_a_curve_in_a_logarithm_runs_with_a_zero_in_an_unused_row(rng):
    _, data, _ = made.curve(
        made.uniform(rng, 80), lambda x: 5 * math.log(x) ** 2 - 9, made.normal(rng, 80)
    )
    model = pr.lm("y ~ log(x)", {"x": [0, *data["x"]], "y": [None, *data["y"]]})
    assert (followed(model).formula, followed(model).n) == ("y ~ log(x) + I(log(x)^2)", 80)


def test_a_category_that_only_improves_the_fit_is_no_finding(rng):
    formula, data, _ = made.groups(rng, 100)
    assert pr.lm(formula, data).sigma < 0.7 * pr.lm("y ~ x", data).sigma
    assert "omitted" not in kinds(pr.lm("y ~ x", data))


@pytest.mark.parametrize(("gaps", "start"), [(0, "pr.lm"), (3, "pr.lm"), (9, "model.plot")])
def test_a_reversed_slope_is_named_but_costs_no_more_than_three_rows(gaps, start, rng):
    formula, data, _ = made.left_out(rng, 90, -1)
    data["g"][:gaps] = [None] * gaps
    (finding,) = pr.lm(formula, data).check().findings
    assert finding.kind == "omitted" and finding.suggestion.startswith(start)
    assert (f"missing in {gaps} rows" in finding.message) == bool(gaps)


def test_a_category_in_numbers_is_added_as_a_factor_whatever_else_the_table_holds(rng):
    formula, data, _ = made.left_out(rng, 90, -1)
    odd = {"empty": [None] * 90, "mixed": [1, "a", 2.5] * 30, "lists": [[1], [2]] * 45}
    model = pr.lm(formula, {**odd, **data, "g": [ord(level) for level in data["g"]]})
    assert followed(model).formula == "y ~ x + factor(g)"


def test_no_path_drops_a_fourth_row(rng):
    _, data, _ = made.line(made.uniform(rng, 60), [40, 40, 40, 40, *made.normal(rng, 56)])
    (finding,) = pr.lm("y ~ x", data, where="row != 0 & row != 1 & row != 2").check().findings
    assert finding.rows == [3] and finding.suggestion.startswith("model.plot(")


def test_a_row_is_described_by_the_fits_with_and_without_it(rng):
    model = pr.lm(*made.line(made.uniform(rng, 50), made.with_slips(rng, 50, 12)))
    message, rest = model.check().findings[0].message, followed(model)
    assert f"σ goes from {model.sigma:.4g} to {rest.sigma:.4g}" in message


@pytest.mark.parametrize("weights", [None, "1/a"])
def test_the_unusual_rows_are_those_with_the_largest_diagnostics(weights, rng):
    formula, data, _ = made.three_predictors(rng, made.normal(rng, 60))
    data = {"town": [f"town {k}" for k in range(60)], **data}
    model = pr.lm(formula, data, weights)
    check = model.check()
    sizes, cooks = list(map(abs, model.studentized_residuals)), model.cooks_distance
    assert {reason: each.row for each in check.unusual_rows for reason in each.largest} == {
        "residual": sizes.index(max(sizes)),
        "Cook's distance": cooks.index(max(cooks)),
    }
    for each in check.unusual_rows:
        rest = pr.lm(formula, data, weights, where=f"row != {each.row}")
        assert each.coefficients_without == rest.coefficients
        assert each.studentized_residual == pytest.approx(model.studentized_residuals[each.row])
        assert f"town {each.row}, row {each.row}" in str(check)
    assert check.vif == model.vif and "VIF" in str(check)


@pytest.mark.parametrize("weights", [None, "x"])
def test_a_row_that_moves_a_slope_by_a_third_is_never_passed_over(weights):
    data = {"x": [1, 2, 3, 4, 5, 6, 7, 8, 9, 16], "y": [3, 1, 5, 2, 7, 4, 9, 5, 9, 7]}
    model, rest = (pr.lm("y ~ x", data, weights, where=where) for where in (None, "row != 9"))
    moved = f"Row 9 (from 0) moves the slope of x from {rest.slope:.2g} to {model.slope:.2g}."
    assert model.check().headlines() == [f"Caution: {moved}"] and moved in str(model.check())


def test_a_row_that_moves_a_slope_in_an_interaction_is_not_passed_over():
    x, y = [1, 3, 2, 4, 5, 7, 6, 8, 9, 16], [3, 5, 1, 2, 7, 9, 4, 5, 9, 7]
    data = {"x": x + x[:9], "y": y + [12 - each for each in y[:9]], "g": ["a"] * 10 + ["b"] * 9}
    assert "Row 9 (from 0) moves the slope of x" in pr.lm("y ~ x * g", data).check().headlines()[0]


def test_one_wild_row_is_not_taken_for_the_tail_of_a_series(rng):
    x, drift, y = [rng.uniform(1, 9) for _ in range(240)], 0, []
    for each in x:
        drift = 0.6 * drift + rng.gauss(0, 0.8)
        y.append(each - 20 + drift)
    x[100], y[100] = 5, -15 + 3.5 * max(map(abs, pr.fit(x, y).residuals))
    assert kinds(pr.fit(x, y))[0] == "outlier"


def test_rows_that_repeat_are_not_taken_for_sorted(rng):
    x = [rng.uniform(1, 9) for _ in range(60)]
    pairs = [(u, u + rng.gauss(0, 1)) for u in x]
    rows = [pair for pair in pairs for _ in range(3)]
    rows.append((rows[-1][0], rows[-1][1] + 0.1))
    assert kinds(pr.fit(*zip(*rows)))[:1] == ["dependence"]


def test_a_weighted_fit_keeps_x_before_y_in_its_table():
    model = pr.fit([1, 2, 3, 5], [2, 3, 7, 9], weights=[1, 2, 3, 1])
    assert model.table().columns[:3] == ["x", "y", "weights"]


def test_the_headlines_leave_the_tests_and_the_unusual_rows_for_later(rng, monkeypatch):
    for name in ("durbin_watson", "breusch_pagan", "most_unusual"):
        monkeypatch.delattr(f"pureregress.checking.checkup.{name}")
    assert len(pr.lm(*made.twins(rng, 100)).check().headlines()) == 1


def test_collinear_predictors_that_both_matter_are_both_kept(rng):
    (finding,) = pr.lm(*made.twins(rng, 3000)).check().findings
    assert (finding.kind, finding.suggestion) == ("collinearity", 'model.plot("pairs").show()')


def test_a_constant_predictor_through_the_origin_can_be_checked(rng):
    model = pr.lm("y ~ 0 + x", {"x": [2] * 20, "y": made.normal(rng, 20)})
    assert pickle.loads(pickle.dumps(model)).check().tests["breusch_pagan"]["skipped"]


@pytest.mark.parametrize("shape", [lambda x: 2**x, math.log, lambda x: 1 / x, lambda x: x * x])
@pytest.mark.parametrize("n", [6, 50])
def test_a_smooth_curve_is_curvature_and_nothing_else(shape, n):
    assert kinds(pr.fit(range(1, n + 1), [shape(x) for x in range(1, n + 1)])) == ["curvature"]


def test_many_wild_rows_do_not_hide_each_other(rng):
    model = pr.lm(*made.line(made.uniform(rng, 100), made.with_slips(rng, 100, *[-999] * 10)))
    (finding,) = model.check().findings
    assert finding.rows == [row for row, y in enumerate(model.observed) if y < -900]
    assert finding.suggestion == 'model.plot("residuals").show()'


def test_a_code_for_missing_in_thousands_of_rows_is_found_in_them_all(rng):
    _, data, _ = made.line(made.uniform(rng, 20_000), made.normal(rng, 20_000))
    data["y"][::10] = [-999] * 2000
    (finding,) = pr.lm("y ~ x", data).check().findings
    assert (finding.kind, finding.rows) == ("outlier", list(range(0, 20_000, 10)))


def test_an_x_so_far_out_that_its_leverage_rounds_to_one_is_found(rng):
    _, data, _ = made.line(made.uniform(rng, 40), made.normal(rng, 40))
    data["x"][7] = 1_700_000_000_000
    (finding,) = pr.lm("y ~ x", data).check().findings
    assert (finding.kind, finding.rows) == ("influence", [7])


@pytest.mark.parametrize("n", [200, 12_000])
def test_a_slip_in_a_rare_level_is_named_alone_and_stays_robust(n, rng):
    _, data, _ = made.line(made.uniform(rng, n), made.normal(rng, n))
    data["g"] = ["rare" if 150 <= k < 154 else "ab"[k % 2] for k in range(n)]
    data["y"][150] -= 500
    (finding,) = pr.lm("y ~ x + g", data, robust=True).check().findings
    assert finding.rows == [150] and finding.suggestion.endswith("robust=True)")


def test_one_wild_row_is_found_where_a_sample_would_miss_it(rng):
    x, errors = made.uniform(rng, 12_000), made.normal(rng, 12_000)
    errors[110] = 40
    check = pr.lm(*made.line(x, errors)).check()
    assert [(each.kind, each.rows) for each in check.findings] == [("outlier", [110])]
    assert "and patterns in 3,00" in check.notes[0]


def test_many_levels_are_checked_from_a_corner_of_the_inverse(rng):
    x, g = made.uniform(rng, 600), [f"g{k % 100}" for k in range(600)]
    model = pr.lm(*made.table("y ~ x + g", x, made.with_slips(rng, 600, 12), x=x, g=g))
    sizes = list(map(abs, model.studentized_residuals))
    assert [each.rows for each in model.check().findings] == [[sizes.index(max(sizes))]]


def test_powers_and_products_of_one_variable_are_not_collinear(rng):
    x, z = made.uniform(rng, 60, 100, 110), made.uniform(rng, 60, 100, 110)
    model = pr.lm(*made.table("y ~ x * z + I(x^2)", x, made.normal(rng, 60), x=x, z=z))
    assert max(model.vif.values()) > 1000 and kinds(model) == []


def test_the_only_row_of_a_level_is_named_and_is_no_finding(rng):
    x, g = made.uniform(rng, 30), [*"ab" * 14, "a", "c"]
    check = pr.lm(*made.table("y ~ x + g", x, made.normal(rng, 30), x=x, g=g)).check()
    assert check.findings == [] and check.notes[0].startswith("Row 29 (from 0) could not be")


def test_robust_errors_are_not_suggested_where_they_would_be_refused(rng):
    x = made.uniform(rng, 100, -4, 5)
    data = {"x": x, "y": [rng.gauss(0, each + 4.1) for each in x]}
    model = pr.lm("y ~ x + g", {**data, "g": ["alone", *["a"] * 99]})
    assert model.check().findings[0].suggestion == 'model.plot("spread").show()'
    assert "robust=True" in pr.lm("y ~ x", data).check().findings[0].suggestion


def test_a_suggestion_keeps_the_condition_and_the_weights(rng):
    _, data, _ = made.line(made.uniform(rng, 60), [30, *made.normal(rng, 59)])
    data["x"][0], weights = 5, made.uniform(rng, 60, 1, 1.2)
    model = pr.lm("y ~ x", {**data, "row": range(60)}, weights, where="x < 6 | x > 7")
    assert followed(model, weights=weights).rows == model.rows[1:]


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (lambda: pr.fit([1, 2, 3, 4], [2, 4, 5, 9]), "3 more rows than coefficients"),
        (lambda: pr.fit(range(9), range(9)), "the fit is perfect"),
        (lambda: pr.from_summary(n=20, mean_x=1, mean_y=5, sd_x=2, sd_y=8, r=0.5), "has no rows"),
    ],
)
def test_what_cannot_be_checked_is_skipped_with_the_reason(model, reason):
    check = model().check()
    values = json.loads(json.dumps(check.to_dict(), allow_nan=False))
    assert values["findings"] == [] and values["tests"]["durbin_watson"]["p_value"] is None
    assert reason in values["notes"][0] and reason in values["tests"]["shapiro_wilk"]["skipped"]
    assert "No clear fault" not in str(check)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_the_units_change_nothing(scale):
    y = [value * scale for value in ANSCOMBE["y3"]]
    assert kinds(pr.fit([1_700_000_000_000 + x for x in ANSCOMBE["x3"]], y)) == ["outlier"]


def test_real_data_gets_what_a_teacher_would_say(reference_data):
    def first(name, formula):
        return pr.lm(formula, pr.read_csv(reference_data / "wild" / name)).check().findings[0]

    assert "mean ~ poly(year, 2)" in first("co2_annmean_mlo.csv", "mean ~ year").suggestion
    assert "TV:Radio" in first("Advertising.csv", "Sales ~ TV + Radio").suggestion
    assert first("tips.csv", "tip ~ total_bill").kind == "spread"


@pytest.fixture
def textbook(reference_data):
    folder = reference_data / "textbook"
    listed = json.loads((folder / "cases.json").read_text("utf-8"))
    return [(case, pr.lm(case["formula"], pr.read_csv(folder / case["file"]))) for case in listed]


def test_each_textbook_report_says_what_is_expected_of_it(textbook):
    for case, model in textbook:
        check = model.check()
        first = json.dumps(check.to_dict()["findings"][:1])
        for choices in case.get("first_finding_has", []):
            assert any(words in first for words in choices.split("|")), case
        assert case.get("report_names", "") in str(check), case
        assert not (case.get("sound") and check.findings), case


def test_no_path_of_suggestions_harms_a_textbook_fit(textbook):
    for _, model in textbook:
        follow_every_path(model)


def test_a_row_goes_by_the_tables_own_label(reference_data):
    duncan = pr.read_csv(reference_data / "textbook" / "Duncan.csv")
    check = pr.lm("prestige ~ income + education", duncan).check()
    assert "minister, line 7" in str(check) and "minister" in check.headlines()[0]
