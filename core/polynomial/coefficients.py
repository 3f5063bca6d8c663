"""From Newton's basis back to powers of x, without losing digits.

Those powers cancel heavily, which magnifies the last-place errors of the weights: on NIST's Wampler5, to the
eighth digit. So the weights get one step of iterative refinement, and are converted as long decimals.
"""

from decimal import Decimal, localcontext

import numpy as np

from ..equations import PRECISE, Decimals, decimals
from ..floats import power_of_two_below
from ..inputs import Floats
from .solver import Fits

_MOST_REFINED_ROWS = 10_000


def of_powers(fits: Fits) -> Floats:
    """The coefficients of the highest degree's fit, highest power first."""
    with localcontext(PRECISE):
        lowest_first = fits.basis.in_powers(Decimal(0), Decimal(1)) @ refined_weights(fits)
    return lowest_first[::-1].astype(float) + 0.0


def refined_weights(fits: Fits) -> Decimals:
    """The highest degree's weights, in y's own units and to more digits than a float holds."""
    weights = decimals(fits.weights[-1])
    weights[0] += Decimal(fits.units.centre)
    if not fits.ridge and len(fits.x) <= _MOST_REFINED_ROWS:
        # Newton's step on the squared error, for the degrees in use: (R'R)^-1 Phi'(y - Phi w).
        used = len(np.trim_zeros(fits.weights[-1], "b"))
        r_inverse = fits.r_inverse[:used, :used]
        weights[:used] += decimals(r_inverse @ (r_inverse.T @ _gradient(fits)[:used]))
    return weights * Decimal(fits.units.scale)


@np.errstate(all="ignore")
def _gradient(fits: Fits) -> Floats:
    """Phi'(y - Phi w). It is nearly 0, so each quantity is carried as a float and its rounding error."""
    basis, weights = fits.basis, fits.weights[-1]
    phi = basis.at(fits.x)
    phi_error = np.zeros_like(phi)
    for j in range(basis.degree):
        factor, factor_error = _add(fits.x / basis.unit, -basis.nodes[j])
        error = _product_error(phi[j], factor) + phi[j] * factor_error + phi_error[j] * factor
        phi_error[j + 1] = error / basis.divisors[j]
    # Sums of products of leading bits are exact, and the rest is small enough to round.
    phi_lead, weights_lead = _leading_bits(phi), _leading_bits(weights)
    phi_rest = phi - phi_lead + phi_error
    y, y_error = _add(fits.y / fits.units.scale, -fits.units.centre)
    residuals, error = _add(y, -weights_lead @ phi_lead)
    error += y_error - (weights - weights_lead) @ phi_lead - weights @ phi_rest
    lead = _leading_bits(residuals)
    return phi_lead @ lead + (phi_lead @ (residuals - lead + error) + phi_rest @ (residuals + error))


def _add(a: Floats, b: Floats | float) -> tuple[Floats, Floats]:
    """a + b, and its rounding error (Knuth's two-sum)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _product_error(a: Floats, b: Floats) -> Floats:
    """The rounding error of a * b. The product of two float32 is exact in float64."""
    a_lead, b_lead = (value.astype(np.float32).astype(float) for value in (a, b))
    return (a_lead * b_lead - a * b) + a_lead * (b - b_lead) + (a - a_lead) * b


def _leading_bits(values: Floats) -> Floats:
    """`values` rounded to 19 bits of the largest, so that 2^15 products of two such sum within 53 bits."""
    step = power_of_two_below(np.abs(values).max()) / 2**18
    return np.rint(values / step) * step
