"""An exact line search for a sum of smoothed hinge losses, whose slope is piecewise linear."""

import numpy as np

from ..inputs import Bools, Floats


def step_length(
    unclipped: Floats,
    change: Floats,
    free: Bools,
    low: Floats,
    high: Floats,
    curvature: float,
    descent: float | None = None,
) -> float:
    """The t in (0, 1] at which the slope along a step reaches 0, or exactly 1 if no row changes sides.

    slope(t) = -descent + curvature t + <change, clip(unclipped + t change) - clip(unclipped)>.
    `free` marks the rows that start within their bounds. The default descent is that of a Newton step.
    """
    end = unclipped + change
    crossing = (((unclipped < low) != (end < low)) | ((unclipped > high) != (end > high))).nonzero()[0]
    if len(crossing) == 0:
        return 1.0
    moving = change[free]
    initial = curvature + moving @ moving
    speed, start = change[crossing], unclipped[crossing]
    times = np.concatenate([(low[crossing] - start) / speed, (high[crossing] - start) / speed])
    # A row adds change^2 to the curvature while it is between its bounds.
    jumps = speed * np.abs(speed)
    jumps = np.concatenate([jumps, -jumps])
    # A row that starts exactly on a bound is free, and stays so unless it is moving outwards.
    ahead = ((times > 0) | ((times == 0) & (jumps < 0))) & (times < 1)
    times, jumps = times[ahead], jumps[ahead]
    order = times.argsort()
    knots = np.concatenate([[0.0], times[order], [1.0]])
    curvatures = np.concatenate([[initial], jumps[order]]).cumsum()
    first_slope = -(initial if descent is None else descent)
    slopes = np.concatenate([[first_slope], curvatures * (knots[1:] - knots[:-1])]).cumsum()
    piece = int((slopes >= 0).argmax()) - 1
    if piece < 0 or curvatures[piece] <= 0:
        return 1 - 1e-12
    return float(knots[piece] - slopes[piece] / curvatures[piece])
