"""The t and F functions hold 12 digits against mpmath."""

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pureregress.arithmetic.distributions import f_p_value, f_quantile, t_p_value, t_quantile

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
