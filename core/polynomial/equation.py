"""The three ways to print a polynomial, the plainest first.

Powers of x cancel when x is far from 0, as years are. Powers of a centred variable cancel too, at a high
degree or beside an outlier. Newton's products do not.
"""

from decimal import Decimal, localcontext

import numpy as np

from .. import equations
from ..equations import PRECISE, TOLERANCE, Decimals, Form, Rounded, decimals
from ..inputs import Floats
from .coefficients import refined_weights
from .solver import SOLVER_ERROR, Fits


@np.errstate(all="ignore")
def of(fits: Fits, x: Floats, fitted: Floats) -> Rounded:
    """The coefficients to print for the highest degree's fit, whose values on x are `fitted`."""
    basis = fits.basis
    with localcontext(PRECISE):
        weights = refined_weights(fits)
        spread, noise = equations.spread_and_noise(x, fits.y, fitted, SOLVER_ERROR)
        weight_noise = noise * decimals(np.sqrt(len(fits.x)) * np.linalg.norm(fits.r_inverse, axis=1))
        # Degrees that add only noise go first, before a change of basis can magnify it.
        count, negligible = len(weights), TOLERANCE * spread / 100
        while count > 1 and abs(weights[count - 1]) <= min(weight_noise[count - 1], negligible):
            count -= 1
        weights, weight_noise = weights[:count], weight_noise[:count]
        ends, centre = decimals([x.min(), x.max()]), equations.round_centre(x.min(), x.max())
        scale = Decimal(1).scaleb((ends[1] - centre).adjusted())

        def in_powers(centre: Decimal, scale: Decimal) -> tuple[Decimals, Decimals, Decimals]:
            matrix = basis.in_powers(centre, scale)[:count, :count]
            largest = max(abs(ends - centre)) / scale or Decimal(1)
            sizes = np.array([largest**power for power in range(count)])
            return (matrix @ weights)[:, None], sizes, abs(matrix) @ weight_noise

        # phi_j is its leading coefficient times the product of (x - node) / scale over its nodes.
        leading = basis.in_powers(centre, scale).diagonal()[:count]
        sizes = decimals(np.abs(basis.at(x)[:count]).max(axis=1)) / leading
        nodes = [Decimal(str(node * basis.unit)) for node in basis.nodes[: count - 1]]
        forms = (
            Form("plain", *in_powers(Decimal(0), Decimal(1))),
            Form("centred", *in_powers(centre, scale), [centre], scale),
            Form("newton", (leading * weights)[:, None], sizes, leading * weight_noise, nodes, scale),
        )
        return equations.rounded(forms, spread, noise, fewest_digits=4)
