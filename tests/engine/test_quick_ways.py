"""The quick ways are taken where they should be. Work is counted in calls, and not timed."""

import sys

import pytest

from pureregress.core import Column
from pureregress.engine.conversion import to_column
from pureregress.engine.distributions import t_p_value, t_quantile
from pureregress.engine.hypotheses import Statement, wald_test
from pureregress.engine.inference import Inference
from pureregress.engine.least_squares import LeastSquares
from pureregress.engine.sums import Sums


def calls_in(function, *arguments):
    """How many Python functions are called on the way."""
    events, before = [], sys.getprofile()
    sys.setprofile(lambda frame, event, argument: events.append(event))
    try:
        function(*arguments)
    finally:
        sys.setprofile(before)
    return events.count("call")


@pytest.mark.parametrize(
    "values",
    [
        [0.1, 2.25, -19.99, 1234.567],
        [1.5, 2.5, 3.5, 4.5, 0.0625],
        [1 / 3, 0.0, 1e-9 / 7],
        [1, -2, int(sys.float_info.max)],
    ],
)
def test_a_plain_column_is_read_with_no_call_for_each_value(values):
    assert calls_in(to_column, values * 500) < 50


def test_ints_among_floats_are_not_read_one_by_one():
    values = [10**12, 2.5, 7] * 500
    assert calls_in(to_column, values) < 2 * len(values)


def test_what_depends_only_on_the_degrees_of_freedom_is_worked_out_once():
    first, second = (calls_in(t_p_value, 2.5, 17.125) for _ in range(2))
    assert second < first


def test_a_quantile_is_remembered():
    t_quantile(0.05, 23)
    assert calls_in(t_quantile, 0.05, 23) < calls_in(t_p_value, 2, 23)


def test_statements_about_separate_coefficients_need_no_search_for_overlaps():
    x = Column([1, 2, 4])
    perfect = Inference(LeastSquares(Sums.of([x, x])), ["1", "x"])
    assert calls_in(wald_test, perfect, [Statement({k: 1}) for k in range(40)]) < 40
