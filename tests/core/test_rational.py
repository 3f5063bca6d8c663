from fractions import Fraction

import numpy as np
import pytest

from core.rational import simple_fraction


@pytest.mark.parametrize("fraction", ["2/17", "-38/17", "17/15", "1/15000", "999/7"])
def test_a_simple_fraction_is_found_through_solver_noise(fraction):
    assert simple_fraction(float(Fraction(fraction)) * (1 + 1e-12)) == Fraction(fraction)


def test_other_numbers_get_no_fraction():
    numbers = [
        0,
        3,
        np.pi,
        2 / 17 + 1e-8,
        np.inf,
        np.nan,
        1e300,
        *np.random.default_rng(0).lognormal(0, 3, 2000),
    ]
    assert not any(map(simple_fraction, numbers))
