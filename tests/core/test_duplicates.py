import numpy as np
import pytest

from core import duplicates


def by_dictionary(x):
    seen = {}
    inverse = [seen.setdefault(tuple(row), len(seen)) for row in x.tolist()]
    return [inverse.index(group) for group in range(len(seen))], inverse


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(0, 2), (1, 1), (9, 12), (300, 1), (300, 3)])
def test_equal_rows_are_those_that_a_dictionary_finds(shape, order):
    x = np.asarray(np.random.default_rng(0).choice([-0.0, 0.0, 0.1, -0.1, 1e300], shape), order=order)
    assert tuple(part.tolist() for part in duplicates.distinct_rows(x)) == by_dictionary(x)


def test_rows_that_only_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(duplicates, "row_hashes", lambda x: np.zeros(len(x), np.uint64))
    x = np.random.default_rng(1).integers(3, size=(60, 2)).astype(float)
    assert tuple(part.tolist() for part in duplicates.distinct_rows(x)) == by_dictionary(x)
