import base64
import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import datasets, drawing, plane, prepare
from core.errors import InputError


def copy(name, task="classification", **options):
    data = prepare.prepare(datasets.load(name), task, **options)
    return data, drawing.copy_of(data, plane.plane_for(data).window)


def prepared(points, scaling="none"):
    return prepare.prepare(points.frame(), scaling=scaling, **points.recipe)


@pytest.mark.parametrize(
    ("name", "task"), [("moons", "classification"), ("blobs", "classification"), ("sine", "regression")]
)
def test_an_unedited_copy_prepares_to_the_same_rows_also_through_a_link(name, task):
    data, points = copy(name, task)
    again = prepared(drawing.from_link(drawing.to_link(points)))
    for ours, theirs in zip(data.arrays(), again.arrays(), strict=True):
        assert np.array_equal(ours, theirs)
    assert np.array_equal(data.test.rows, again.test.rows)


def test_edits_leave_the_original_and_the_split_alone():
    data, points = copy("moons")
    edited = points.added(0.12345, 1, 1).moved(points.row_at(*points.x[5]), 2, 1).removed(0)
    assert np.array_equal(prepared(points).train.x, data.train.x)
    assert edited.x[[4, -1]].tolist() == [[2, 1], [0.123, 1]]
    assert edited.is_test.tolist() == [*points.is_test[1:], False]


def test_the_window_holds_still_while_a_point_moves_and_has_equal_axes():
    _, points = copy("moons")
    moved = plane.plane_for(
        prepared(points.moved(0, *points.window[::2]).moved(0, 0, 0)), None, points.window
    )
    x0, x1, y0, y1 = moved.window
    assert moved.window == points.window
    assert (x1 - x0) / (y1 - y0) == pytest.approx(plane.ASPECT)


def test_a_new_class_keeps_the_others_colours():
    points = drawing.blank("classification").added(1, 1, "B")
    assert points.added(2, 2, points.next_class()).classes == ("A", "B", "C")


def test_a_link_that_is_in_someones_notes_still_opens():
    points = drawing.from_link(
        "eNo9jM0Kg0AMhN8l5yC7glC91deQpQRdIdSuhyxoEd-94w-9DDOTL7NRFntTQ_0kZjpqL1nnRExJPtGo6Wj1SGsJOR"
        "kKSOg7XziuCxcYruIHHC7f4-MJtj04tVeOltGNMlnkU8M9dK3_2UXTMC-oHPuKIS7sP7NwLjg"
    )
    assert points.frame().to_numpy().tolist() == [[1, 1.5, "A", "training"], [9, 8, "B", "training"]]


def test_a_large_drawing_has_no_link():
    assert drawing.to_link(copy("titanic", features=["age", "fare"])[1]) is None


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


def test_a_link_that_unpacks_to_too_much_is_refused():
    with pytest.raises(InputError):
        drawing.from_link(packed(b" " * 10**7))


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)
SOUND = json.loads(
    zlib.decompress(
        base64.urlsafe_b64decode(
            drawing.to_link(drawing.blank("classification").added(1, 1, "A").added(5, 5, "B")) + "=="
        )
    )
)


@given(st.dictionaries(st.sampled_from(list(SOUND)), ANYTHING, max_size=2), st.integers(0, 400))
def test_a_damaged_link_is_refused_or_usable(changes, cut):
    text = packed(json.dumps(SOUND | changes).encode())
    try:
        points = drawing.from_link(text[:cut] if cut < 60 else text)
        points.next_class()
        shown = plane.plane_for(prepared(points), None, points.window, points.classes)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert np.isfinite(shown.points()).all()
