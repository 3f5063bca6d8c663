"""The three ways to print a polynomial, the plainest first.

Powers of x cancel when x is far from 0, as years are. Powers of a centred variable cancel too, at a high
degree or beside an outlier. Newton's products never do.
"""

from decimal import Decimal, localcontext

import numpy as np

from ..equations import PRECISE, Decimals, Form, Rounded, decimals, round_centre, rounded, spread_and_noise
from ..inputs import Floats
from .newton_basis import NewtonBasis


def of(
    basis: NewtonBasis, weights: Decimals, r_inverse: Floats, x: Floats, fitted: Floats, y_range: Floats
) -> Rounded:
    """The coefficients to print for sum_j weights_j w_j(x), whose values on the training x are `fitted`."""
    with localcontext(PRECISE):
        spread, noise = spread_and_noise(fitted, y_range, x, error=32 * np.finfo(float).eps)
        weight_noise = noise * decimals(np.sqrt(len(x)) * np.linalg.norm(r_inverse, axis=1))
        basis_sizes = decimals(np.abs(basis.at(x)).max(axis=1))
        # Degrees that add only noise go first, before a change of basis can magnify it.
        count = len(weights)
        while count > 1 and abs(weights[count - 1]) <= min(weight_noise[count - 1], 1000 * noise):
            count -= 1
        weights, weight_noise, basis_sizes = weights[:count], weight_noise[:count], basis_sizes[:count]

        ends = decimals([x.min(), x.max()])
        centre = round_centre(x.min(), x.max())
        scale = Decimal(1).scaleb((ends[1] - centre).adjusted())

        def in_powers(centre: Decimal, scale: Decimal) -> tuple[Decimals, Decimals, Decimals]:
            matrix = basis.in_powers(centre, scale)[:count, :count]
            largest = max(abs(ends - centre)) / scale or Decimal(1)
            sizes = np.array([largest**power for power in range(count)])
            return (matrix @ weights)[:, None], sizes, abs(matrix) @ weight_noise

        # w_j is the product of (x - node) / scale over its nodes, times its leading coefficient.
        leading = basis.in_powers(centre, scale).diagonal()[:count]
        nodes = [Decimal(str(node * basis.unit)) for node in basis.nodes[: count - 1]]
        newton = (leading * weights)[:, None], basis_sizes / abs(leading), abs(leading) * weight_noise
        forms = (
            Form("plain", *in_powers(Decimal(0), Decimal(1))),
            Form("centred", *in_powers(centre, scale), [centre], scale),
            Form("newton", *newton, nodes, scale),
        )
        return rounded(forms, spread, noise, fewest_digits=4)
