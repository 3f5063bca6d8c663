"""Ridge regression: minimise |y - X w - b|^2 + alpha |w|^2. The intercept b is not penalised.

Once X and y are centred, b drops out, and this is least squares with the extra rows sqrt(alpha) I w = 0.
X = QR is factorised once; each alpha then adds its rows to the small R.
"""

import numpy as np
from scipy.linalg import solve_triangular

from ..inputs import Floats
from ..qr import factorise, reported, row_blocks
from .centring import centred
from .method import Job, Method, Setting


@np.errstate(over="ignore", invalid="ignore")
def _solve(job: Job) -> Floats:
    x, y, query = job.scaled()
    x, query, size = centred(x, query)
    mean = y[0] + np.mean(y - y[0])  # exact for a constant y
    w = np.zeros((len(job.values), len(size)))
    if len(size):
        blocks = reported(row_blocks(*x.shape))
        r, projected_y = factorise((x[rows], y[rows, None] - mean) for rows in blocks)
        for place, alpha in enumerate(job.values):
            penalty_rows = np.diag(np.clip(np.sqrt(alpha) / size, 1e-150, 1e150)), np.zeros((len(size), 1))
            r_alpha, y_alpha = factorise([(r, projected_y), penalty_rows])
            w[place] = solve_triangular(r_alpha, y_alpha[:, 0], check_finite=False)
    return mean + w @ query.T


METHOD = Method(
    name="ridge",
    title="Ridge regression",
    task="regression",
    solve=_solve,
    setting=Setting(
        name="alpha",
        label="alpha, the penalty on large weights",
        default=1.0,
        larger_is_more_flexible=False,
        log_axis=True,
    ),
    values=lambda rows, features: np.array([1e4, 1e3, 100, 10, 1, 0.1, 0.01, 0.001]),
    linear_in_y=True,
)
