import pandas as pd
import pytest

from core.errors import InputError
from core.inputs import as_matrix


def test_a_frame_is_put_in_the_training_order_and_loses_unused_columns():
    frame = pd.DataFrame({"id": ["p"], "b": [2], "a": [1]})
    assert as_matrix(frame, columns=("a", "b")).tolist() == [[1, 2]]


def test_an_array_is_matched_by_position():
    assert as_matrix([[2, 1]], columns=("a", "b")).tolist() == [[2, 1]]


@pytest.mark.parametrize(("names", "reason"), [(["a", "c"], "no column 'b'"), (["b", "a", "a"], "named 'a'")])
def test_a_frame_that_cannot_be_matched_is_refused(names, reason):
    with pytest.raises(InputError, match=reason):
        as_matrix(pd.DataFrame([range(len(names))], columns=names), columns=("a", "b"))
