"""The two ways to print weights: on the features themselves or, where those terms cancel, on centred ones."""

from decimal import Decimal, localcontext

import numpy as np

from ..equations import PRECISE, Decimals, Form, Rounded, decimals, round_centre, rounded, spread_and_noise
from ..floats import EPSILON, TargetUnits
from ..inputs import Floats
from .solver import Fit


@np.errstate(all="ignore")
def of(solution: Fit, units: TargetUnits, x: Floats, y: Floats, fitted: Floats, digits: int) -> Rounded:
    """The weights to print, to at least `digits`. Of the targets y and `fitted`, only the ranges matter."""
    basis, terms = solution.basis, solution.basis.monomials
    with localcontext(PRECISE):
        # How much a change in the targets is magnified in each weight.
        sensitivity = 1 + np.sqrt(len(x)) * np.linalg.norm(solution.r_inverse, axis=1)
        spread, noise = spread_and_noise(x, y, fitted, 32 * EPSILON * sensitivity.max())
        weights = decimals(solution.weights)
        weights[0] += Decimal(units.centre)
        weights *= Decimal(units.scale)
        centre, scale = 2 * decimals(basis.centre), 2 * decimals(basis.scale)
        term_units = terms.at(scale[None]).T
        low, high = x.min(axis=0), x.max(axis=0)

        def about(origin: Decimals) -> tuple[Decimals, Decimals, Decimals]:
            offset = (origin - centre) / scale
            largest = abs(decimals([low, high]) - origin).max(axis=0)
            return (
                terms.shifted(weights, offset) / term_units,
                terms.at(largest[None])[0] * Decimal(1),
                (terms.shifted(noise * decimals(sensitivity[:, None]), abs(offset)) / term_units)[:, 0],
            )

        # A feature whose range holds 0 is as good as centred already.
        centres = [Decimal(0) if a <= 0 <= b else round_centre(a, b) for a, b in zip(low, high, strict=True)]
        forms = Form("plain", *about(0 * centre)), Form("centred", *about(np.array(centres)), centres)
        return rounded(forms, spread, noise, digits)
