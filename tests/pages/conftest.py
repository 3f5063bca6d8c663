import math

import pytest

from fitscope.pages.live import arrays
from fitscope.pages.state.cache import SHARED


@pytest.fixture
def exact_marks(monkeypatch):
    """Lines are sent unrounded, to be compared with the mathematics. test_payload.py bounds the rounding."""
    monkeypatch.setattr(arrays, "SHORTEST_ROUNDED", math.inf)
    SHARED.release(math.inf)
    yield
    SHARED.release(math.inf)
