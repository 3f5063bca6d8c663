import numpy as np
import pytest

from core import svm
from core.errors import InputError

SIX = np.array([(-3, 9), (-2.5, 6.25), (3, 9), (-1.5, 2.25), (0, 0), (1, 1)])
SIX_Y = [1, 1, 1, -1, -1, -1]


@pytest.mark.parametrize(
    ("points", "corners"),
    [
        ([(1, 2)], [(1, 2)]),
        ([(1, 2), (1, 2)], [(1, 2)]),
        ([(0, 0), (0, 3)], [(0, 0), (0, 3)]),
        ([(0.2, 0.6), (0.1, 0.3), (0.4, 1.2), (0.3, 0.9)], [(0.1, 0.3), (0.4, 1.2)]),
        ([(0, 0), (1, 0), (2, 0), (1, 2), (1, 1)], [(0, 0), (1, 2), (2, 0)]),
        ([(-1e308, 0), (1e308, 0), (0, 1e-300)], [(-1e308, 0), (0, 1e-300), (1e308, 0)]),
    ],
)
def test_a_hull_has_only_its_corners(points, corners):
    assert sorted(map(tuple, svm.hull_outline(points))) == corners


def test_every_point_is_to_the_left_of_every_hull_edge():
    points = np.random.default_rng(0).normal(size=(200, 2))
    corners = svm.hull_outline(points)
    for start, edge in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
        assert ((points - start) @ [-edge[1], edge[0]]).min() >= -1e-12


def test_the_shortest_segment_may_end_inside_an_edge():
    x, y = [(0, -1), (0, 3), (2, 0), (5, 5)], [0, 0, 1, 1]
    assert svm.closest_points(x, y, svm.solve_dual(x, y)) == pytest.approx(np.array([(0, 0), (2, 0)]))
    with pytest.raises(InputError, match="hard margin"):
        svm.closest_points(x, y, svm.solve_dual(x, y, 1))


@pytest.mark.parametrize("order", [1, -1])
def test_the_optimal_line_gets_the_optimal_margin_whichever_way_it_is_drawn(order):
    verdict = svm.judge_line(SIX, SIX_Y, *[(1, 5), (5, 6)][::order])
    assert [*verdict.w, verdict.b] == pytest.approx(np.array([-1, 4, -19]) / 17**0.5)
    assert verdict.margin == pytest.approx(17**0.5 / 2)
    assert verdict.nearest.tolist() == [1, 3]
    assert len(verdict.violated) == 0


@pytest.mark.parametrize(("height", "violated"), [(7, [1]), (6.25, [1]), (0.5, [3, 5])])
def test_a_row_on_or_beyond_the_line_leaves_no_margin(height, violated):
    verdict = svm.judge_line(SIX, SIX_Y, (0, height), (1, height))
    assert verdict.violated.tolist() == violated
    assert verdict.margin == 0


def test_a_line_needs_two_points_in_a_plane():
    with pytest.raises(InputError, match="two different points"):
        svm.judge_line(SIX, SIX_Y, (1, 1), (1, 1))
    with pytest.raises(InputError, match="2 features"):
        svm.judge_line(SIX[:, 0], SIX_Y, (0, 0), (1, 1))
