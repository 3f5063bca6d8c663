"""Proximal steps on the dual, each found by Newton's method on the primal with a smoothed hinge loss.

A round moves s to clip(s + sigma * residual), at the (w, b) that minimises the primal with its hinge
smoothed accordingly. Sigma grows from round to round. Once the rows at 0, at C and in between have
settled, one linear system gives the exact optimum.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ... import progress
from ...floats import EPSILON
from ...inputs import Floats
from ..line_search import step_length
from ..problem import Estimate
from .steps import OverFeatures

NAME = "Newton's method"
SIGMA_GROWTH = 10.0
ROUGH_ERROR = 0.05
MAX_ROUNDS = 60
MAX_STEPS = 400
MAX_STALLED_ROUNDS = 6


def minimise(problem: OverFeatures, start: Estimate, sigma: float, rough: bool) -> Estimate:
    """The optimum, or the nearest estimate found if float64 cannot reach it; the KKT check decides.

    A `rough` answer, good only as another solve's start, is right to a few hundredths of the margin.
    """
    best, least = start, np.inf
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        for candidate in _candidates(problem, start, sigma, rough):
            error = _error(problem, candidate)
            if error < least:
                best, least = candidate, error
            if error <= 1:
                break
    return best


def _candidates(problem: OverFeatures, current: Estimate, sigma: float, rough: bool) -> Iterator[Estimate]:
    """Run the rounds, and yield each estimate that may be the optimum."""
    stalled = 0
    for _ in range(MAX_ROUNDS):
        previous = current.signed
        current, converged = _full_steps(problem, current, sigma)
        if not converged:
            current, converged = _damped_steps(problem, current, previous, sigma)
        if not converged or stalled == MAX_STALLED_ROUNDS:
            return
        # The updated residual has more digits than a fresh one, unless a huge step has spoilt it.
        fresh = problem.at(current.signed, current.w, current.b)
        current = fresh if np.abs(fresh.residual - current.residual).max() > 1e-11 else current
        violation = problem.violation(current).max()
        if rough and violation <= ROUGH_ERROR * problem.range_of_f(current):
            yield current
            return
        moved = np.count_nonzero(problem.is_free(previous) != problem.is_free(current.signed))
        if moved <= 2 or violation <= 1e-9:  # in a nearly singular system, rows may never stop moving
            yield _exact(problem, current)
            yield current  # where the free rows' system is nearly singular, this is the better of the two
        # Beyond this, sigma would turn the rounding in a residual into a change of s.
        if sigma * EPSILON < 10 * np.abs(current.signed).max():
            sigma *= SIGMA_GROWTH
        else:
            stalled += 1


def _exact(problem: OverFeatures, estimate: Estimate) -> Estimate:
    """The exact optimum if `estimate` has the right rows free."""
    for _ in range(4):  # again if a free row turns out to be on its bound, or just beyond it
        estimate = problem.solve_free_rows(estimate, problem.is_free(estimate.signed).nonzero()[0])
        signed = problem.clip(problem.round_to_bounds(estimate.signed))
        if not 0 < np.abs(signed - estimate.signed).max() <= 1e-6 * np.abs(signed).max():
            break
        estimate = estimate._replace(signed=signed)
    return estimate


def _error(problem: OverFeatures, estimate: Estimate) -> float:
    """The worst violation as a multiple of the tolerance; infinite if s is not feasible."""
    signed = estimate.signed
    imbalance = abs(signed.sum())
    if (problem.clip(signed) != signed).any() or imbalance > 1e-11 * np.abs(signed).sum():
        return np.inf
    return float((problem.violation(estimate) / problem.tolerance(estimate)).max())


def _full_steps(problem: OverFeatures, start: Estimate, sigma: float) -> tuple[Estimate, bool]:
    """Free or bound all misplaced rows at once, while that leaves fewer. True if it ends the round."""
    previous = base = start.signed
    current, free, fewest = start, problem.is_free(previous), np.inf
    while free.any():
        progress.report(0)
        end, _ = problem.newton_step(current, base, free.nonzero()[0], sigma)
        signed = problem.clip(np.where(free, end.signed, previous + sigma * end.residual))
        misplaced = signed != end.signed
        count = int(np.count_nonzero(misplaced))
        if count == 0:
            return end, True
        if count >= fewest:
            break
        current, fewest, free = end, count, free ^ misplaced
        base = np.where(free, previous, signed)

    def smoothed_primal(estimate: Estimate) -> float:
        signed = problem.clip(previous + sigma * estimate.residual)
        loss = signed @ (estimate.residual - (signed - 2 * previous) / (2 * sigma))
        return float(problem.squared_norm(estimate) / 2 + loss)

    return min(start, current, key=smoothed_primal), False


def _damped_steps(
    problem: OverFeatures, current: Estimate, previous: Floats, sigma: float
) -> tuple[Estimate, bool]:
    """Steps with an exact line search, which are slower but cannot cycle. True if they end the round."""
    low, high = problem.low, problem.high
    for step in range(MAX_STEPS):
        progress.report(0)
        unclipped = previous + sigma * current.residual
        free = (low <= unclipped) & (unclipped <= high)
        if not free.any():
            current = _move_b(problem, current, unclipped, sigma)
            unclipped = previous + sigma * current.residual
            free = (low <= unclipped) & (unclipped <= high)
        base = np.where(free, previous, problem.clip(unclipped))
        end, curvature = problem.newton_step(current, base, free.nonzero()[0], sigma)
        change = end.residual - current.residual
        t = step_length(unclipped, sigma * change, free, low, high, sigma * curvature)
        if t == 1 or (step > 20 and (np.abs(change) <= problem.rounding(end)).all()):
            return end._replace(signed=problem.clip(end.signed)), True
        _, w, b, residual = current
        current = Estimate(previous, w + t * (end.w - w), b + t * (end.b - b), residual + t * change)
    return current, False


def _move_b(problem: OverFeatures, estimate: Estimate, unclipped: Floats, sigma: float) -> Estimate:
    """With no free row a Newton step cannot find b, so move b alone until s has the right sum."""
    signed = problem.clip(unclipped)
    excess = signed.sum()
    if abs(excess) <= 16 * EPSILON * np.abs(signed).sum():
        return estimate
    far = np.sign(excess) * 2 * (np.abs(unclipped).max() + np.abs(signed).sum())
    change, free = np.full(len(signed), -far), np.zeros(len(signed), bool)
    shift = far / sigma * step_length(unclipped, change, free, problem.low, problem.high, 0.0, far * excess)
    return estimate._replace(b=estimate.b + shift, residual=estimate.residual - shift)
