"""The fast solver: proximal steps on the dual, each found by Newton's method on a smoothed hinge.

A round moves s to clip(s + sigma * residual), at the (w, b) that minimises the primal with its hinge
rounded off accordingly. Sigma grows from round to round. Once the rows at 0, at C and in between have
settled, one linear system gives the exact optimum.
"""

import numpy as np

from ..inputs import Floats
from .limits import Deadline
from .line_search import step_length
from .program import EPSILON, Iterate, Program

GROWTH = 8.0
MAX_ROUNDS = 70
MAX_STEPS = 60


def minimise(program: Program, point: Iterate, sigma: float, deadline: Deadline) -> Iterate:
    """The optimum, or the nearest point found if float64 cannot reach it; the certificate decides."""
    best, least = point, np.inf
    for _ in range(MAX_ROUNDS):
        sigma = min(sigma, program.stiffest)
        before = program.is_free(point.signed)
        point, settled = _round(program, point, sigma, deadline)
        if np.count_nonzero(before != program.is_free(point.signed)) <= 2:
            exact, error = finish(program, point)
            if error <= 1:
                return exact
            if error < least:
                best, least = exact, error
        # Beyond this, sigma would turn the rounding in a residual into a change of s.
        if settled and sigma * np.min(program.rounding(point)) < 1e-2 * np.abs(point.signed).max():
            sigma *= GROWTH
    return best


def polish(program: Program, point: Iterate, size: float, deadline: Deadline) -> Iterate:
    """Make an interior-point answer exact. There every alpha, of about `size`, is a little off its bounds."""
    point = point._replace(signed=program.clip(point.signed + size * point.residual))
    exact, error = finish(program, point)
    return exact if error <= 1 else minimise(program, point, size, deadline)


def finish(program: Program, point: Iterate) -> tuple[Iterate, float]:
    """The exact optimum if `point` has the right rows free, and its error in units of the tolerance."""
    free = np.flatnonzero(program.is_free(point.signed))
    exact = program.solve_face(point, free)
    signed = program.snap(exact.signed)
    exact = exact._replace(signed=signed)
    imbalance = abs(signed.sum() - program.total)
    if (program.clip(signed) != signed).any() or imbalance > 1e-11 * np.abs(signed).sum():
        return exact, np.inf
    return exact, float((program.violation(exact) / program.tolerance(exact)).max())


def _round(program: Program, point: Iterate, sigma: float, deadline: Deadline) -> tuple[Iterate, bool]:
    anchor, low, high = point.signed, program.low, program.high
    settled = False
    for _ in range(MAX_STEPS):
        deadline.remaining()
        wish = anchor + sigma * point.residual
        free = (low < wish) & (wish < high)
        if not free.any():
            point = _balance(program, point, wish, sigma)
            wish = anchor + sigma * point.residual
            free = (low < wish) & (wish < high)
        base = np.where(free, anchor, program.clip(wish))
        goal, curvature = program.newton_goal(point, base, free.nonzero()[0], sigma)
        change = goal.residual - point.residual
        length = step_length(wish, sigma * change, free, low, high, sigma * curvature)
        if length == 1:
            point, settled = goal, True
            break
        point = Iterate(
            anchor,
            point.weights + length * (goal.weights - point.weights),
            point.bias + length * (goal.bias - point.bias),
            point.residual + length * change,
        )
    signed = program.clip(anchor + sigma * point.residual) if settled else anchor
    return point._replace(signed=signed), settled


def _balance(program: Program, point: Iterate, wish: Floats, sigma: float) -> Iterate:
    """With no free row Newton's method has no hold on b, so move b alone until s has the right sum."""
    signed = program.clip(wish)
    excess = signed.sum() - program.total
    if abs(excess) <= 16 * EPSILON * np.abs(signed).sum():
        return point
    far = np.sign(excess) * 2 * (np.abs(wish).max() + np.abs(signed).sum() + abs(program.total))
    change, nobody = np.full(len(wish), -far), np.zeros(len(wish), bool)
    shift = far / sigma * step_length(wish, change, nobody, program.low, program.high, 0.0, far * excess)
    return point._replace(bias=point.bias + shift, residual=point.residual - shift)
