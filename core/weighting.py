"""How much each neighbour counts."""

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, check_choice
from .neighbors.space import EPS

WEIGHTS = ("uniform", "distance")


@dataclass(frozen=True)
class Weights:
    """`values` (k, queries); sums within a relative `tolerance` (k, queries) are level on paper."""

    values: Floats
    tolerance: Floats


def by_distance(weights: str) -> bool:
    check_choice(weights, "weights", WEIGHTS)
    return weights == "distance"


def weigh(distances: Floats, slack: Floats) -> Weights | None:
    """1 / distance, with the nearest at 1; None (equal weights) if no distances were measured.

    Rows at distance zero count 1 each and leave nothing for the rest: the limit as a query nears them.
    """
    if not len(distances):
        return None
    at_zero = distances == 0
    divisor = distances + at_zero
    values = distances[0] / divisor + at_zero
    # The cap stops a row that all but touches the query from making every vote look level.
    doubt = np.minimum(running(np.maximum, slack / divisor), 1e-4)
    return Weights(values, 2 * doubt + EPS * np.arange(2, len(values) + 2)[:, None])


def running(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """`operation.accumulate(values, axis=0)`, which NumPy does several times more slowly on long rows."""
    if values.shape[1] < 256:
        return operation.accumulate(values, axis=0, dtype=values.dtype)
    result = np.array(values, order="C")
    for k in range(1, len(result)):
        operation(result[k - 1], result[k], out=result[k])
    return result
