"""The t and F functions hold 12 digits against mpmath."""

from math import inf, isnan, nan
from statistics import NormalDist

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pureregress import RegressionError
from pureregress.engine.distributions import f_p_value, f_quantile, t_p_value, t_quantile

DFS = [1, 2, 3, 10, 39, 41, 1000, 10**6]
AREAS = [0.999999, 0.9, 0.5, 0.3, 0.08, 0.05, 1e-3, 1e-12, 1e-100, 1e-300]


def tail_and_density(f, df1, df2):
    """P(F > f) and the density of log f, to 30 digits or more."""
    a, b, f = mpmath.mpf(df2) / 2, mpmath.mpf(df1) / 2, mpmath.mpf(f)
    x, y = a / (a + b * f), b * f / (a + b * f)
    density = mpmath.exp(a * mpmath.log(x) + b * mpmath.log(y)) / mpmath.beta(a, b)

    def incomplete_beta(a, x, density):
        return density / a * mpmath.hyp2f1((df1 + df2) / 2, 1, a + 1, x, maxterms=10**7)

    if x < 0.8:
        return incomplete_beta(a, x, density), density
    with mpmath.workdps(50 - int(mpmath.log10(density))):  # The subtraction cancels that many.
        y = b * f / (a + b * f)
        density = mpmath.exp(a * mpmath.log1p(-y) + b * mpmath.log(y)) / mpmath.beta(a, b)
        return 1 - incomplete_beta(b, y, density), density


@pytest.fixture(autouse=True, scope="module")
def precision():
    with mpmath.workdps(50):
        yield


def assert_twelve_digits(p_value, f, df1, df2, area=None):
    tail, density = tail_and_density(f, df1, df2)
    assert abs(p_value / tail - 1) < 1e-12
    if area:  # To first order, this is the relative error of the quantile f.
        assert abs(tail - area) / density < 1e-12


@pytest.mark.parametrize("df", DFS)
@pytest.mark.parametrize("area", AREAS)
def test_t(df, area):
    t = t_quantile(area, df)
    assert_twelve_digits(t_p_value(-t, df), mpmath.mpf(t) ** 2, 1, df, area)


@pytest.mark.parametrize("df1", [2, 7, 499, 10**6])
@pytest.mark.parametrize("df2", DFS[1:])
def test_f(df1, df2):
    for area in AREAS:
        f = f_quantile(area, df1, df2)
        assert_twelve_digits(f_p_value(f, df1, df2), f, df1, df2, area)


@given(st.floats(1e-6, 30), st.integers(1, 40), st.integers(1, 60) | st.integers(1, 10**6))
def test_anywhere_between(f, df1, df2):
    assert_twelve_digits(f_p_value(f, df1, df2), f, df1, df2)


def test_the_ends():
    assert (t_p_value(0, 5), t_p_value(1e-200, 5), t_p_value(1e200, 5)) == (1, 1, 0)
    assert (t_p_value(-inf, 5), f_p_value(inf, 2, 5), f_p_value(-1, 2, 5)) == (0, 0, 1)
    assert t_p_value(inf, 5) == 0
    assert (t_quantile(0, 5), t_quantile(1, 5), f_quantile(1e-300, 1, 1)) == (inf, 0, inf)
    assert all(map(isnan, [t_p_value(nan, 5), f_p_value(nan, 2, 5), t_quantile(nan, 5)]))


def test_degrees_of_freedom_need_not_be_whole():
    assert_twelve_digits(t_p_value(2, 10.5), 4, 1, 10.5)
    f = f_quantile(0.01, 2.25, 7.75)
    assert_twelve_digits(f_p_value(f, 2.25, 7.75), f, 2.25, 7.75, 0.01)


@pytest.mark.parametrize("area", [0.9, 0.05, 1e-9])
def test_t_with_infinite_freedom_is_normal(area):
    assert t_quantile(area, inf) == pytest.approx(-NormalDist().inv_cdf(area / 2), rel=1e-12)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (t_p_value, (2, 0), "1 or more, not 0"),
        (t_p_value, (2, nan), "1 or more, not nan"),
        (t_p_value, ("2", 5), "t must be one number"),
        (f_p_value, ([2], 1, 5), "f must be one number"),
        (f_p_value, (2, None, 5), "freedom must be one number"),
        (f_p_value, (2, inf, inf), "Only one of"),
        (f_p_value, (2, 10**9 + 1, 10**9 + 1), "may be above 1,000,000,000"),
        (t_quantile, (1.01, 5), "from 0 to 1"),
        (t_quantile, (95, 5), "from 0 to 1"),
        (f_quantile, (-0.1, 2, 5), "from 0 to 1"),
    ],
)
def test_bad_arguments_are_refused(function, arguments, message):
    with pytest.raises(RegressionError, match=message):
        function(*arguments)


def test_both_degrees_of_freedom_may_be_at_their_limit():
    assert f_p_value(1, 10**9, 10**9) == pytest.approx(0.5, rel=1e-11)


@pytest.mark.parametrize("df", [39, 40, 41])
def test_no_digit_is_lost_where_stirlings_series_takes_over(df):
    assert abs(t_p_value(2, df) / tail_and_density(4, 1, df)[0] - 1) < 1e-13


@pytest.mark.parametrize("df", [1, 5, 1000])
def test_a_quantile_of_nearly_the_whole_area_keeps_its_digits(df):
    rest = 2.0**-53
    assert f_quantile(1 - rest, 3, df) * f_quantile(rest, df, 3) == pytest.approx(1, rel=1e-15)
