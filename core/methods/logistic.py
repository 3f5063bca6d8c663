"""Logistic regression: p(class k | x) = softmax(W x + b)_k, with W and b chosen to minimise

    -sum_n log p(y_n | x_n) + |W|^2 / (2 C).

As in scikit-learn, b is not penalised, and two classes have a single weight vector. The objective is
convex, and Newton's method finds its minimum. The penalty keeps that finite even on separable data.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from .. import progress
from ..errors import SolveError
from ..inputs import Bools, Floats, Labels
from .centring import centred
from .method import Job, Method, Outcomes, Setting

MAX_NEWTON_STEPS = 400


def _solve(job: Job) -> Outcomes:
    x, y, query = job.scaled()
    x, query, size = centred(x, query)
    # One column per row, with a leading 1 for b.
    phi, query_phi = (np.ascontiguousarray(np.vstack([np.ones(len(rows)), rows.T])) for rows in (x, query))
    classes = np.unique(y)
    t = y == classes[:, None]
    w = np.zeros((len(classes), len(phi)))
    outcomes: list[Labels | SolveError] = []
    for index, c in enumerate(job.values):
        # The softmax gives two classes the weights -w/2 and w/2, whose squares add up to half of |w|^2.
        strength = 2 / c if len(classes) == 2 else 1 / c
        with progress.step(index, len(job.values)), np.errstate(over="ignore", invalid="ignore"):
            penalty = np.append(0, np.clip(strength / size / size, 1e-100, 1e100))
            try:
                w = _minimise(w, phi, t, penalty)  # each C starts from the last one's weights
                outcomes.append(classes[(w @ query_phi).argmax(axis=0)])
            except SolveError as error:
                outcomes.append(error)
    return outcomes


def _minimise(w: Floats, phi: Floats, t: Bools, penalty: Floats) -> Floats:
    """Newton's method from `w` (classes, terms). `phi` is (terms, rows), and one-hot `t` (classes, rows)."""
    value, p = _objective(w, phi, t, penalty)
    for steps in range(MAX_NEWTON_STEPS):
        progress.report(steps / (steps + 2))  # a few steps are usual
        gradient = _less_one_hot(p, t) @ phi.T + penalty * w
        # Where every probability is 0 or 1 the Hessian vanishes. A little damping keeps the step finite.
        step = _newton_step(gradient, p, phi, penalty + 1e-8 * np.abs(gradient).max())
        slope, rounding = np.vdot(gradient, step), 1e-13 * value
        for length in 0.5 ** np.arange(60):  # halve the step until the objective falls enough
            new_value, p = _objective(w + length * step, phi, t, penalty)
            if new_value <= value + length * slope / 100 + rounding:
                break
        w, value = w + length * step, new_value
        if abs(slope) <= 1e-7 * value:
            return w
    raise SolveError("Logistic regression did not converge. Scale the features, or use a smaller C.")


def _objective(w: Floats, phi: Floats, t: Bools, penalty: Floats) -> tuple[float, Floats]:
    """The penalised negative log-likelihood, and the probabilities (classes, rows)."""
    scores = w @ phi
    scores -= scores.max(axis=0)
    exponentials = np.exp(scores)
    # A row's largest exponential is 1. The others are summed without it, so that they keep their digits.
    is_largest = scores == 0
    others = np.where(is_largest, 0, exponentials).sum(axis=0) + (is_largest.sum(axis=0) - 1)
    loss = np.log1p(others).sum() - np.vdot(t, scores)
    return loss + np.vdot(penalty * w, w) / 2, exponentials / (1 + others)


def _less_one_hot(p: Floats, t: Bools) -> Floats:
    """p - t. For a row's own class that is minus the others' sum, which stays exact as p nears 1."""
    others = np.where(t, 0, p)
    return others - t * others.sum(axis=0)


def _newton_step(gradient: Floats, p: Floats, phi: Floats, penalty: Floats) -> Floats:
    """Solve H step = -gradient by conjugate gradients, which need only products with the Hessian H."""
    # The mean of H's blocks for single classes stands in for H as the preconditioner. For two, it is H / 2.
    # It needs the sum of p (1 - p), which is twice that of the products of two classes' p.
    weighted = phi * np.sqrt(2 * np.einsum("kn,kn->n", p[1:], p[:-1].cumsum(axis=0)) / len(p))
    block = weighted @ weighted.T
    margin = 1e-11 * block.diagonal() + 1e-200  # keeps it positive definite despite rounding
    block += np.diag(penalty * (len(p) - 1) / len(p) + margin)
    factor = cho_factor(block, check_finite=False)

    def times_hessian(flat: Floats) -> Floats:
        v = flat.reshape(gradient.shape)
        change = v @ phi
        change -= np.take_along_axis(change, likeliest, axis=0)  # so that a p near 1 cancels nothing
        change -= np.einsum("kn,kn->n", p, change)
        return (p * change) @ phi.T + penalty * v

    def precondition(flat: Floats) -> Floats:
        return _zero_sum(cho_solve(factor, flat.reshape(gradient.shape).T, check_finite=False).T)

    if len(p) == 2:
        return precondition(-_zero_sum(gradient)) / 2
    shape, likeliest = (gradient.size, gradient.size), p.argmax(axis=0, keepdims=True)
    hessian, inverse = (LinearOperator(shape, f, dtype=float) for f in (times_hessian, precondition))
    step, _ = cg(hessian, -_zero_sum(gradient).ravel(), rtol=0.1, maxiter=200, M=inverse)
    return step.reshape(gradient.shape)


def _zero_sum(w: Floats) -> Floats:
    """Adding the same weights to every class changes no probability, so they are kept summing to zero."""
    return w - w.sum(axis=0) / len(w)


METHOD = Method(
    name="logistic",
    title="Logistic regression",
    task="classification",
    solve=_solve,
    setting=Setting(
        name="C",
        label="C, the inverse of the penalty",
        default=1.0,
        larger_is_more_flexible=True,
        log_axis=True,
    ),
    values=lambda rows, features: np.array([0.001, 0.01, 0.1, 1, 10, 100]),
)
