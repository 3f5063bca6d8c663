"""Recognise a simple fraction in a computed number."""

import math
from fractions import Fraction

# A number drawn at random passes with a chance of about SIMPLEST * TOLERANCE, one in 50,000.
SIMPLEST = 200_000
TOLERANCE = 1e-10


def simple_fraction(value: float) -> Fraction | None:
    """p/q with |p| q at most `SIMPLEST`, if `value` equals it to solver precision and is not whole."""
    if not math.isfinite(value) or not 1 / SIMPLEST <= abs(value) <= SIMPLEST:
        return None
    fraction = Fraction(value).limit_denominator(max(1, round(math.sqrt(SIMPLEST / abs(value)))))
    exact = abs(value - fraction) <= TOLERANCE * abs(value)
    return fraction if exact and fraction.denominator > 1 else None
