from datetime import date, datetime, timedelta
from decimal import Decimal, localcontext

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pureregress.plotting.figure import Figure, Points
from pureregress_renderers import picture
from pureregress_renderers.axes import scale_of
from pureregress_renderers.text import chart

finite = st.floats(allow_nan=False, allow_infinity=False)


def ruler(values, columns=70, **settings):
    axis = Figure(Points(values, [0] * len(values)), **settings).x
    return chart.level(axis, columns, 5, columns + 5, str)


@example(1.483e16, 4.9566e16, 41)  # One candidate's only tick lies in the margin.
@given(finite, finite, st.integers(25, 200))
def test_any_range_gets_ticks_that_say_where_they_stand(a, b, columns):
    scale, ticks, cells = ruler([a, b], columns)
    assert scale.low <= min(a, b) and max(a, b) <= scale.high
    assert len(cells) >= 2 and cells == sorted(set(cells))
    offset = Decimal(ticks.remark.strip("()") or 0)
    assert [float(Decimal(label) + offset) for label in ticks.labels] == ticks.values


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 1], "0.0 0.2 0.4 0.6 0.8 1.0"),
        ([1.7e9, 1.7e9 + 4], "1700000000 1700000001 1700000002 1700000003 1700000004"),
        ([0, 4e-12], "0 1e-12 2e-12 3e-12 4e-12"),
        ([-2e20, 2e20], "-2e20 -1e20 0 1e20 2e20"),
    ],
)
def test_ticks_are_round_numbers(values, labels):
    assert ruler(values).ticks.labels == labels.split()


def test_ticks_ignore_the_callers_decimal_context():
    with localcontext() as context:
        context.prec = 2
        assert ruler([1001, 1005]).ticks.labels == ["1001", "1002", "1003", "1004", "1005"]


def test_labels_too_long_for_the_page_count_from_a_stated_offset():
    ticks = ruler([1e15, 1e15 + 4], 25).ticks
    assert (ticks.labels, ticks.remark) == (["0", "2", "4"], "(+1e15)")


@pytest.mark.parametrize("columns", range(30, 150, 7))
def test_ticks_in_text_are_evenly_spaced(columns):
    cells = ruler([29.418, 50.25], columns).cells
    assert len({b - a for a, b in zip(cells, cells[1:])}) == 1


def test_a_log_axis_is_labelled_at_decades_and_between_them_only_if_it_must():
    assert ruler([0.07, 2000], xlog=True).ticks.labels == ["0.1", "1", "10", "100", "1000"]
    assert ruler([1.5, 60], xlog=True).ticks.labels == ["2", "5", "10", "20", "50"]


@pytest.mark.parametrize(
    ("span", "first", "remark"),
    [
        (timedelta(seconds=0.7), "09:30:00.000", "(2023-12-20)"),
        (timedelta(seconds=40), "09:30:00", "(2023-12-20)"),
        (timedelta(hours=5), "10:00", "(2023-12-20)"),
        (timedelta(days=30), "2023-12-25", ""),
        (timedelta(days=400), "2024-01", ""),
        (timedelta(days=9000), "2025", ""),
    ],
)
def test_dates_are_labelled_as_dates(span, first, remark):
    start = datetime(2023, 12, 20, 9, 30)
    ticks = ruler([start, start + span], 80).ticks
    assert (ticks.labels[0], ticks.remark) == (first, remark)


@given(st.dates(date(200, 1, 1), date(9000, 1, 1)), st.integers(5, 40000))
def test_a_date_tick_stands_on_the_day_it_names(start, days):
    axis = Figure(Points([start, start + timedelta(days)], [0, 1])).x
    ticks = picture.ticks_for(scale_of(axis, 0.04), 900, upright=False)
    assert len(ticks.values) >= 2
    for value, label in zip(ticks.values, ticks.labels):
        assert label in str(date(1970, 1, 1) + timedelta(value))


def test_long_category_names_are_shortened_before_any_is_left_out():
    levels = ["northern district", "eastern district", "southern district"]
    assert ruler([0, 1, 2], xlevels=levels).ticks.labels == levels
    assert [label[:5] for label in ruler([0, 2], 26, xlevels=levels).ticks.labels] == [
        "north",
        "easte",
        "south",
    ]


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)),
    st.floats(-3, 9).map(lambda power: timedelta(seconds=10**power)),
    st.integers(14, 150),
)
@example(datetime(2021, 12, 10), timedelta(days=15), 12)
@example(datetime(2021, 7, 15, 3, 22), timedelta(days=1.3), 14)
@example(datetime(2021, 3, 12), timedelta(days=819), 14)
@example(datetime(2020, 2, 8, 9, 50), timedelta(hours=26), 22)
@example(datetime(2022, 12, 22), timedelta(days=29), 22)
def test_a_date_axis_of_any_length_has_two_ticks_that_read_as_dates(start, span, columns):
    axis = Figure(Points([start, start + span], [0, 1])).x
    for ticks in (
        chart.level(axis, columns, 4, columns + 4, str).ticks,
        chart.upright(axis, max(5, columns // 4), 16).ticks,
        picture.ticks_for(scale_of(axis, 0.04), 10 * columns, upright=False),
    ):
        assert len(ticks.values) >= 2
        for value, label in zip(ticks.values, ticks.labels):
            moment = datetime(1970, 1, 1) + timedelta(milliseconds=round(value * 86_400_000, 2))
            assert label in moment.isoformat(" ", "microseconds")


def test_an_axis_of_counts_has_no_tick_between_whole_numbers():
    assert ruler([0, 2], xwhole=True).ticks.labels == ["0", "1", "2"]
