"""What each kind of number means, and what is refused."""

import copy
import inspect
import sys
import typing
from decimal import Decimal
from fractions import Fraction
from math import inf, isnan, nan

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pureregress as pr
from pureregress import core
from pureregress.core import Column
from pureregress.engine import basics, conversion, elimination, rank, sums
from pureregress.engine.conversion import to_column
from pureregress.engine.exact import (
    close_root,
    concatenate,
    is_whole,
    log10_of,
    log_of_ratio,
    sqrt,
    take,
)
from pureregress.errors import MAX_DENOMINATOR_DIGITS


def exactly(values):
    column, _ = to_column(values)
    return [column[row] for row in range(len(column))]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=5) | oracle.columns(4))
def test_a_column_means_what_the_rule_says(values):
    assert exactly(values) == oracle.meaning(values)


@pytest.mark.parametrize(
    "values",
    [
        [0.1, 0.1 + 0.2],
        [0.1, 123456789012345.0],
        [0.1, 1e15 + 2],
        [0.1, 1e-30],
        [0.1, 5e-324],
        [0.1, 1e300],
        [0.1, 0.123456789012345],
        [0.1, 0.1234567890123456],
        [0.0, 1 / 3, 1e-300, 1e300],
        [1e22, 0.1],
        [10**15 + 1, 0.1],
        [1.0, 2.0, 3.0, 4.0, 1.234567890123456],
        [0.0, 1e-5 / 3],
        [Decimal(0), 0.1],
        [1e308, 1e308],
    ],
)
def test_the_edges_of_fifteen_digits(values):
    assert exactly(values) == oracle.meaning(values)


@given(st.fractions(0, 10**6), st.integers(-320, 300))
def test_square_roots_are_correctly_rounded(value, exponent):
    value *= Fraction(100) ** exponent
    assert sqrt(value) == oracle.root(value)


def test_a_root_beside_a_tie_falls_on_the_right_side():
    tie, nudge = Fraction(2**53 + 1), Fraction(1, 10**60)
    assert [sqrt(tie**2 + k * nudge) for k in (-1, 0, 1)] == [2**53, 2**53, 2**53 + 2]


def test_logarithms_reach_beyond_floats():
    assert log_of_ratio(10**900, 10**100) == pytest.approx(800 * 2.302585092994046, rel=1e-15)
    assert log_of_ratio(2 * 10**900, 10**900) == 0.6931471805599453


def test_parts_of_any_size_join_over_one_denominator():
    for large in (7, 10**30):
        joined = concatenate([Column([1, large], 10), Column([5], 4)])
        assert list(map(joined.__getitem__, range(3))) == [
            Fraction(1, 10),
            Fraction(large, 10),
            1.25,
        ]


def test_any_iterable_will_do_and_is_not_changed():
    x, y = [1, Decimal("2.0"), Fraction(3)], [2, 3.9, 6.1]
    before = copy.deepcopy((x, y))
    assert (
        pr.slope(x, y)
        == pr.slope(range(1, 4), iter(y))
        == pr.fit(tuple(x), (v for v in y)).slope
        == 2.05
    )
    assert (x, y) == before


def test_numpy_values_are_numbers():
    np = pytest.importorskip("numpy")
    x, y = np.array([1, 2, 3]) + 2**62, np.array([2, 3.5, 6.5], dtype=np.float32)
    assert pr.slope(x, y) == pr.slope(list(x), list(y)) == pr.fit(x, y).slope == 2.25
    assert pr.fit(range(3), [np.float32(1), np.float32("nan"), np.float32(2)]).dropped_rows == [1]
    assert pr.mean([np.True_, np.False_]) == 0.5
    assert pr.fit(range(3), y).predict(np.float32(1)) == 4
    days = np.array(["2024-01-01", "2024-01-03", "NaT"], dtype="datetime64[ns]")
    assert pr.fit(days, [1, 2, 9]).slope == 0.5
    with pytest.raises(pr.RegressionError, match="one list of values"):
        pr.mean(np.ones((2, 2)))


def test_pandas_gaps_are_missing_values():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "x": pd.array([1, 2, None, 4, 5, 7], dtype="Int64"),
            "g": pd.Categorical([10, 2, 2, 10, None, 2]),
            "day": pd.to_datetime(
                ["2024-01-01", "2024-01-02", None, "2024-01-04", "2024-01-05", "2024-01-07"]
            ),
            "y": [2.0, 4, 5, 8, 10, 14],
        },
        index=list("abcdef"),
    )
    model = pr.lm("y ~ x + g", frame)
    assert (model.dropped_rows, model.coefficients["x"], model.levels) == (
        [2, 4],
        2,
        {"g": ["2", "10"]},
    )
    assert pr.lm("y ~ day", frame).predict(pd.Timestamp("2024-01-03")) == 6
    with pytest.raises(pr.RegressionError, match=r"Row 2 .* missing"):
        pr.mean(frame["x"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pr.mean([]), "values is empty"),
        (lambda: pr.mean(5), "values must be one list"),
        (lambda: pr.mean("123"), "not this str"),
        (lambda: pr.mean([1, nan]), r"Row 1 \(from 0\): a missing value .* Leave the row out"),
        (lambda: pr.mean([1, Decimal("NaN")]), "a missing value"),
        (lambda: pr.mean([1, 2j]), '"2j" in column "values" is not a number'),
        (lambda: pr.mean([1, 10**400]), "Row 1 .* beyond the range"),
        (lambda: pr.mean([2**1024]), "Row 0 .* beyond the range"),
        (lambda: pr.lm("a ~ b", {"a": [1], "b": [1], "c": []}), "a has 1 values and c has 0"),
        (lambda: pr.mean([Decimal("1e99999999")]), "beyond the range"),
        (lambda: pr.mean([Decimal("1e-99999999")]), "beyond the range"),
        (lambda: pr.mean([Decimal("-Infinity")]), "is infinite"),
        (lambda: pr.mean([Decimal("0." + "1" * 2000)]), "more than 1100 digits"),
        (lambda: pr.mean([Fraction(1, n) for n in range(1, 20000)]), "no common denominator"),
        (lambda: pr.center([-1.7e308, 1.7e308, 1.7e308]), "about 1e308, which is beyond"),
        (lambda: pr.slope([1, 2], [1, 2, 3]), "x has 2 values and y has 3"),
        (lambda: pr.slope([1, 2], [1, inf]), 'Row 1 .* inf in column "y" is infinite'),
        (lambda: pr.slope([1, "two"], [1, 2]), '"two" in column "x" is not a number'),
        (lambda: pr.slope([3, 3], [1, 2]), "x is constant, so"),
        (lambda: pr.intercept([0.3, 0.1 + 0.2], [1, 2]), "x is constant up to rounding"),
        (lambda: pr.r_squared([1], [1, 2]), "measured has 1 values and predicted has 2"),
        (lambda: pr.fit([], []), "empty"),
        (lambda: pr.fit([1, 2], [1]), "lengths differ"),
        (lambda: pr.fit([1, "two"], [1, 2]), 'Row 1 .* "two" in column "x" is not a number'),
        (
            lambda: pr.fit([1, 2, 2], [1, 2, 3], 2),
            "too few points for degree 2: it needs at least 3 .* has only 2",
        ),
        (lambda: pr.fit([1, 2], [1, 2], 31), "from 0 to 30, not 31"),
        (lambda: pr.fit([1, 2], [1, 2], -1), "from 0 to 30, not -1"),
        (lambda: pr.fit([1, 2], [1, 2], 1.5), "whole number"),
        (lambda: pr.fit([1, None], [None, 2]), "No rows are left"),
        (lambda: pr.fit([1e200, 2e200, 4e200], [1e-200, 3e-200, 4e-200]), "about 1e-400"),
        (lambda: pr.solve([[1, 2], [2, 4]], [1, 2]), "singular: column 1"),
        (lambda: pr.solve([[1, 2]], [1]), "that many rows and columns"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(call, message):
    with pytest.raises(pr.RegressionError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pr.correlation([1, 1], [1, 2]), "correlation is undefined, because x"),
        (lambda: pr.correlation([1, 2], [0.3, 0.1 + 0.2]), "because y is constant"),
        (lambda: pr.r_squared([2, 2], [1, 2]), "R² is undefined, because measured"),
    ],
)
def test_an_undefined_statistic_is_nan_with_a_reason(call, message):
    with pytest.warns(pr.RegressionWarning, match=message):
        assert isnan(call())


def test_whole_numbers_are_never_constant_up_to_rounding():
    assert pr.slope([10**18, 10**18 + 1], [0, 3]) == 3


def test_constant_means_a_spread_within_one_part_in_1e14():
    def around(relative):
        return [Fraction(7, 3) * (1 + sign * Fraction(relative)) for sign in (-1, 1)]

    assert pr.slope(around("1.001e-14"), [0, 1]) > 0
    with pytest.raises(pr.RegressionError, match="constant up to rounding"):
        pr.slope(around("0.999e-14"), [0, 1])


def test_no_correlation_is_zero_without_a_sign():
    assert repr(pr.correlation([1, 2, 3], [1, 0, 1])) == "0.0"


def test_numbers_up_to_the_limits_are_taken():
    assert pr.fit(range(31), [k**30 for k in range(31)], 30).coefficients["I(x^30)"] == 1
    assert pr.mean([2**1023, Fraction(2**1023)]) == 2.0**1023
    assert pr.mean([Fraction(10**400 + 1, 10**400), Decimal("1." + "0" * 1098)]) == 1


def test_a_column_is_whole_by_its_values_and_not_by_its_denominator():
    assert [is_whole(Column(v, 2)) for v in ([2, 4], [2, 3])] == [True, False]
    assert list(take(Column([5, 6, 7]), range(0, 3, 2)).integers) == [5, 7]


def test_typed_floats_keep_small_integers():
    column, _ = to_column([0.1, -2.25, 3.0, 1234.567])
    assert (column.integers, column.denominator) == ([100, -2250, 3000, 1234567], 1000)


def test_quartiles_lie_between_their_neighbours_and_one_value_has_no_spread():
    assert [pr.describe([8, 1, 4, 2])[key] for key in ("25%", "50%", "75%")] == [1.75, 3, 5]
    assert isnan(pr.describe([7])["std"])


def test_a_system_with_a_zero_on_the_diagonal_is_solved():
    assert pr.solve([[0, 2], [3, 1]], [1, 2]) == [Fraction(1, 2), Fraction(1, 2)]


@given(oracle.columns(4) | st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_the_quick_way_to_a_column_gives_the_cores_column(values):
    assert exactly(values) == list(core.exact(values))


def test_degree_0_is_the_mean():
    assert pr.solve(*pr.normal_equations([1, 2, 3], [2, 4, 9], degree=0)) == [5]


def test_two_rows_have_a_covariance():
    assert pr.covariance([1, 3], [2, 8]) == 6


def test_numpys_scalars_may_be_missing_and_its_arrays_are_no_values():
    np = pytest.importorskip("numpy")
    assert pr.fit(range(3), [1, np.float16("nan"), np.float64(2.5)]).slope == 0.75
    with pytest.raises(pr.RegressionError, match="is not a number"):
        pr.mean([1, np.array([nan])])


def test_fractions_may_have_a_denominator_right_up_to_the_limit():
    tiny = Fraction(1, 10**MAX_DENOMINATOR_DIGITS)
    assert exactly([tiny, 1]) == [tiny, 1]


@pytest.mark.parametrize(
    ("values", "denominator"),
    [
        ([Decimal(3), Decimal(0), 2.0], 1),
        ([Fraction(1, 3), None], 3),
        ([1 / 3, 1.0], 2**54),
        ([2.0**60, 2.0**61], 1),
    ],
)
def test_a_columns_integers_are_no_longer_than_they_need_be(values, denominator):
    assert to_column(values)[0].denominator == denominator


@given(st.fractions(0, 10**6), st.integers(-200, 200))
def test_a_root_to_work_on_with_is_exact_or_good_to_128_bits(value, exponent):
    value *= Fraction(10) ** exponent
    assert close_root(value**2) == value
    assert 0 <= value - close_root(value) ** 2 <= value / 2**125


def test_a_root_to_work_on_with_is_not_much_longer_than_asked():
    for value in (Fraction(2), Fraction(2 * 10**20), Fraction(1, 2), Fraction(9, 2)):
        assert close_root(value, bits=64).numerator.bit_length() <= 66


def test_a_coefficient_of_0_has_a_t_of_0_without_a_sign():
    assert repr(pr.fit([1, 2, 3], [1, 0, 1]).t_values["x"]) == "0.0"


def test_the_order_of_size_of_any_number_is_known():
    assert log10_of(Fraction(-(10**900), 10**100)) == pytest.approx(800)
    assert log10_of(Fraction(0)) < log10_of(Fraction(1, 10**5000))


@pytest.mark.skipif(sys.version_info < (3, 10), reason="int | float cannot be evaluated there")
def test_annotations_can_be_read_at_run_time():
    """Tools that document or validate a call do this."""
    modules = [core, basics, conversion, elimination, rank, sums]
    functions = [f for m in modules for _, f in inspect.getmembers(m, inspect.isfunction)]
    for function in [*functions, sums.Sums.of]:
        for name, hint in typing.get_type_hints(function, localns={"Sums": sums.Sums}).items():
            assert ("None" in repr(hint)) == ("None" in function.__annotations__[name]), function


def test_a_root_beyond_floats_is_refused_with_its_size():
    with pytest.raises(pr.RegressionError, match="about 1e401,"):
        sqrt(Fraction(4 * 10**400) ** 2)
