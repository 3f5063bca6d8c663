"""Features in the form that suits a linear model with a free intercept and a penalty on |w|^2."""

import numpy as np
from scipy.linalg import qr

from ..inputs import Floats


@np.errstate(over="ignore", invalid="ignore")
def centred(x: Floats, query: Floats) -> tuple[Floats, Floats, Floats]:
    """x and the queries, with each feature centred and divided by its `size`; and those sizes.

    A weight v on such a feature is w = v / size on the original. Constant features are left out.
    """
    x, query = x / 2, query / 2  # halves cannot overflow when subtracted
    x, query = np.asfortranarray(x - x[0]), query - x[0]
    if x.shape[1] > len(x):
        # The best w is a combination of the rows, so rotate onto their span, which leaves |w| as it is.
        # With the largest features first, the small ones keep their digits.
        order = np.argsort(-np.abs(x).max(axis=0))
        q, r, pivots = qr(x[:, order].T, mode="economic", pivoting=True, check_finite=False)
        x, query = r.T[pivots.argsort()], query[:, order] @ q
    size = np.ptp(x, axis=0)
    x, query, size = x[:, size > 0], query[:, size > 0], size[size > 0]
    x /= size
    mean = x.mean(axis=0)
    x -= mean
    return x, query / size - mean, 2 * size
