"""Not one bit differs from a naive calculation in Fractions."""

import oracle
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import centered, dot, meaning

import pureregress as pr


def varies(v):
    """Beyond rounding. What happens within it is the business of the rank rule's tests."""
    return dot(centered(v), centered(v)) * 10**26 > dot(v, v)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6))
def test_the_mean_of_any_floats(values):
    assert pr.mean(values) == float(oracle.mean(meaning(values)))


@given(oracle.pairs())
def test_centering_and_describing(pair):
    v = meaning(pair[0])
    assert pr.center(pair[0]) == list(map(float, centered(v)))
    ordered, described = sorted(v), pr.describe(pair[0])
    assert described["std"] == oracle.root(dot(centered(v), centered(v)) / (len(v) - 1))
    assert described["50%"] == float((ordered[len(v) // 2] + ordered[(len(v) - 1) // 2]) / 2)
    assert (described["min"], described["max"]) == (float(ordered[0]), float(ordered[-1]))


@given(oracle.pairs())
def test_the_one_line_functions(pair):
    x, y = map(meaning, pair)
    assume(varies(x) and varies(y))
    xc, yc = centered(x), centered(y)
    slope = dot(xc, yc) / dot(xc, xc)
    assert pr.slope(*pair) == float(slope)
    assert pr.intercept(*pair) == float(oracle.mean(y) - slope * oracle.mean(x))
    assert pr.correlation(*pair) == oracle.signed_root(slope * dot(xc, yc) / dot(yc, yc), slope)
    assert pr.r_squared(*pair) == float(1 - sum((a - b) ** 2 for a, b in zip(x, y)) / dot(xc, xc))


@given(oracle.pairs(), st.integers(0, 3))
def test_the_normal_equations(pair, degree):
    x, y = map(meaning, pair)
    columns = oracle.powers(x, degree)
    matrix, rhs = pr.normal_equations(*pair, degree)
    assert matrix == [[dot(u, v) for v in columns] for u in columns]
    assert rhs == [dot(u, y) for u in columns]


@given(
    st.integers(1, 4).flatmap(lambda n: st.lists(oracle.columns(n), min_size=n + 1, max_size=n + 1))
)
def test_solving_any_system(rows):
    *matrix, rhs = rows
    expected = oracle.solve(list(map(meaning, matrix)), meaning(rhs))
    assume(expected)
    assert pr.solve(matrix, rhs) == expected


@given(oracle.pairs(5), st.integers(1, 3), st.data())
def test_a_whole_fit(pair, degree, data):
    x, y = map(meaning, pair)
    weights = data.draw(
        st.none()
        | st.lists(st.integers(1, 40).map(lambda n: n / 10), min_size=len(x), max_size=len(x))
    )
    largest = max(map(abs, x))
    assume(largest and len({round(a / largest, 3) for a in x}) > degree and varies(y))
    right = oracle.Fit(oracle.powers(x, degree), y, weights and meaning(weights))
    model = pr.fit(*pair, degree, weights=weights)

    assert list(model.exact_coefficients.values()) == right.b
    assert list(model.coefficients.values()) == list(map(float, right.b))
    assert model.fitted == model.predict(pair[0]) == list(map(float, right.fitted))
    assert model.residuals == list(map(float, right.residuals))
    assert model.r_squared == float(1 - right.sse / right.sst)
    assert model.adjusted_r_squared == float(1 - right.sse / right.df / (right.sst / (len(y) - 1)))
    assert model.sigma == oracle.root(right.sse / right.df)
    assert list(model.standard_errors.values()) == list(map(oracle.root, right.variances()))
    if not model.warnings:
        t = [oracle.signed_root(b * b / v, b) for b, v in zip(right.b, right.variances())]
        assert list(model.t_values.values()) == t
        assert model.f_statistic == float((right.sst - right.sse) / degree / (right.sse / right.df))
