"""The fast solver: proximal steps on the dual, each found by Newton's method on a smoothed hinge.

A round moves s to clip(s + sigma * residual), at the (w, b) that minimises the primal with its hinge
rounded off accordingly. Sigma grows from round to round. Once the rows at 0, at C and in between have
settled, one linear system gives the exact optimum.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..inputs import Floats
from .limits import Deadline
from .line_search import step_length
from .program import EPSILON, Iterate, Program

GROWTH = 10.0
ROUGH = 0.05
MAX_ROUNDS = 60
MAX_STEPS = 400
STALLED_ROUNDS = 6


def minimise(
    program: Program, point: Iterate, sigma: float, deadline: Deadline, rough: bool = False
) -> Iterate:
    """The optimum, or the nearest point found if float64 cannot reach it; the KKT check decides.

    A `rough` answer, good only as another solve's start, is right to a few hundredths of the margin.
    """
    best, least = point, np.inf
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        for candidate in _candidates(program, point, sigma, deadline, rough):
            error = _error(program, candidate)
            if error < least:
                best, least = candidate, error
            if error <= 1:
                break
    return best


def _candidates(
    program: Program, point: Iterate, sigma: float, deadline: Deadline, rough: bool
) -> Iterator[Iterate]:
    stalled = 0
    for _ in range(MAX_ROUNDS):
        sigma = min(sigma, program.stiffest)
        anchor = point.signed
        point, settled = _pivot(program, point, sigma, deadline)
        if not settled:
            point, settled = _descend(program, point, anchor, sigma, deadline)
        if not settled or stalled == STALLED_ROUNDS:
            return
        point = program.refreshed(point)
        violation = program.violation(point).max()
        if rough and violation <= ROUGH * program.relief(point):
            yield point
            return
        moved = np.count_nonzero(program.is_free(anchor) != program.is_free(point.signed))
        if moved <= 2 or violation <= 1e-9:  # under a nearly singular kernel, rows may never stop moving
            yield _finish(program, point)
            yield point  # where the free rows' system is nearly singular, this is the better of the two
        # Beyond this, sigma would turn the rounding in a residual into a change of s.
        if sigma < program.stiffest and sigma * EPSILON < 10 * np.abs(point.signed).max():
            sigma *= GROWTH
        else:
            stalled += 1


def polish(program: Program, point: Iterate, size: float, deadline: Deadline) -> Iterate:
    """Make an interior-point answer exact. There every alpha, of about `size`, is a little off its bounds."""
    point = point._replace(signed=program.clip(point.signed + size * point.residual))
    exact = _finish(program, point)
    return exact if _error(program, exact) <= 1 else minimise(program, point, size, deadline)


def _finish(program: Program, point: Iterate) -> Iterate:
    """The exact optimum if `point` has the right rows free."""
    free = program.is_free(point.signed)
    for _ in range(4):  # again if a free row turns out to be on its bound, or a hair beyond it
        point = program.solve_face(point, free.nonzero()[0])
        signed = program.clip(program.snap(point.signed))
        if not 0 < np.abs(signed - point.signed).max() <= 1e-6 * np.abs(signed).max():
            break
        point, free = point._replace(signed=signed), program.is_free(signed)
    return point


def _error(program: Program, point: Iterate) -> float:
    """The worst violation in units of the tolerance; infinite if s is not feasible."""
    signed = point.signed
    if (program.clip(signed) != signed).any() or abs(signed.sum() - program.total) > 1e-11 * abs(
        signed
    ).sum():
        return np.inf
    return float((program.violation(point) / program.tolerance(point)).max())


def _pivot(program: Program, point: Iterate, sigma: float, deadline: Deadline) -> tuple[Iterate, bool]:
    """Full steps that free or pin all misplaced rows at once, for as long as that leaves fewer of them."""
    anchor = base = point.signed
    free, fewest, visited = program.is_free(anchor), np.inf, [point]
    while free.any():
        deadline.remaining()
        goal, _ = program.newton_goal(visited[-1], base, free.nonzero()[0], sigma)
        signed = program.clip(np.where(free, goal.signed, anchor + sigma * goal.residual))
        misplaced = signed != goal.signed
        count = int(np.count_nonzero(misplaced))
        if count == 0:
            return goal, True
        if count >= fewest:
            break
        visited.append(goal)
        fewest, free = count, free ^ misplaced
        base = np.where(free, anchor, signed)
    return min(point, visited[-1], key=lambda end: _smoothed_objective(program, end, anchor, sigma)), False


def _smoothed_objective(program: Program, point: Iterate, anchor: Floats, sigma: float) -> float:
    signed = program.clip(anchor + sigma * point.residual)
    loss = signed @ (point.residual - (signed - 2 * anchor) / (2 * sigma))
    return float(program.squared_norm(point) / 2 + program.total * point.bias + loss)


def _descend(
    program: Program, point: Iterate, anchor: Floats, sigma: float, deadline: Deadline
) -> tuple[Iterate, bool]:
    """Newton steps with an exact line search: slower than pivoting, but it cannot cycle."""
    low, high = program.low, program.high
    for step in range(MAX_STEPS):
        deadline.remaining()
        wish = anchor + sigma * point.residual
        free = (low <= wish) & (wish <= high)
        if not free.any():
            point = _balance(program, point, wish, sigma)
            wish = anchor + sigma * point.residual
            free = (low <= wish) & (wish <= high)
        base = np.where(free, anchor, program.clip(wish))
        goal, curvature = program.newton_goal(point, base, free.nonzero()[0], sigma)
        change = goal.residual - point.residual
        length = step_length(wish, sigma * change, free, low, high, sigma * curvature)
        if length == 1 or (step > 20 and (np.abs(change) <= program.rounding(goal)).all()):
            return goal._replace(signed=program.clip(goal.signed)), True
        point = Iterate(
            anchor,
            point.weights + length * (goal.weights - point.weights),
            point.bias + length * (goal.bias - point.bias),
            point.residual + length * change,
        )
    return point, False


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
