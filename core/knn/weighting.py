"""How much each neighbour counts: 1, or 1 / distance."""

from dataclasses import dataclass

import numpy as np

from ..floats import EPSILON
from ..inputs import Floats, check_choice
from ..neighbors.search import Block

WEIGHTS = ("uniform", "distance")


@dataclass(frozen=True)
class Weights:
    """`values` (k, queries). Sums of the first k that agree to a relative `tolerance[k - 1]` are level."""

    values: Floats
    tolerance: Floats


def by_distance(weights: str) -> bool:
    """Whether this choice of `weights` needs the neighbours' distances."""
    check_choice(weights, "weights", WEIGHTS)
    return weights == "distance"


def weigh(near: Block) -> Weights | None:
    """The weights of these neighbours. None, which means equal weights, if their distances were not kept."""
    return inverse_distances(near.distances, near.uncertainty) if len(near.distances) else None


def inverse_distances(distances: Floats, uncertainty: Floats) -> Weights:
    """1 / distance, scaled so that the nearest counts 1.

    Rows at distance zero count 1 each and leave nothing for the rest: the limit as a query nears them.
    """
    at_zero = distances == 0
    divisor = distances + at_zero
    values = distances[0] / divisor + at_zero
    # The cap stops a row that all but touches the query from making every vote look level.
    relative_error = np.minimum(running(np.maximum, uncertainty / divisor), 1e-4)
    return Weights(values, 2 * relative_error + EPSILON * np.arange(2, len(values) + 2)[:, None])


def running(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """`operation.accumulate(values, axis=0)`, which NumPy does several times more slowly on long rows."""
    if values.shape[1] < 256:
        return operation.accumulate(values, axis=0, dtype=values.dtype)
    result = np.array(values, order="C")
    for k in range(1, len(result)):
        operation(result[k - 1], result[k], out=result[k])
    return result
