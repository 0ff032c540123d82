import pytest

from pureregress import RegressionError
from pureregress.engine.conversion import check_same_index

pd = pytest.importorskip("pandas")


@pytest.fixture
def frame():
    return pd.DataFrame({"x": [1, 2, 3, 4], "y": [9, 7, 4, 1]})


def test_series_in_another_order_are_refused_by_name(frame):
    with pytest.raises(RegressionError, match='"x" and "y" have different pandas indexes'):
        check_same_index({"w": [1] * 4, "x": frame.x, "y": frame.sort_values("y").y})
    with pytest.raises(RegressionError, match="different pandas indexes"):
        check_same_index({"data": frame, "weights": frame.x[::-1]})


def test_equal_labels_pass_whatever_their_type_and_so_does_all_that_has_no_index(frame):
    retyped = frame.y.set_axis(pd.Index([0, 1, 2, 3], dtype="Int64"))
    named = {"a": frame, "b": retyped, "c": None, "d": "1/x", "e": [1], "f": frame.x.to_numpy()}
    assert check_same_index(named) is None


def test_a_dict_of_series_has_their_index(frame):
    with pytest.raises(RegressionError, match="different pandas indexes"):
        check_same_index({"data": {"k": [1] * 4, "x": frame.x}, "weights": frame.x[::-1]})
