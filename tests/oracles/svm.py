"""The SVM from its definitions, and from LIBSVM."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC


def kernel_matrix(kernel, a, b):
    """Straight from the formulas, in extended precision."""
    a, b = np.asarray(a, np.longdouble), np.asarray(b, np.longdouble)
    if kernel.name == "rbf":
        return np.exp(-kernel.gamma * ((a[:, None] - b[None]) ** 2).sum(axis=2))
    return (kernel.gamma * (a @ b.T) + kernel.coef0) ** kernel.degree


def primal_objective(values, signs, squared_norm, c):
    return float(squared_norm / 2 + c * np.maximum(1 - signs * values, 0).sum())


def dual_objective(x, signs, alpha, kernel=None):
    signed = (signs * alpha).astype(np.longdouble)
    if kernel is None:
        w = signed @ (x - x[0])
        return float(alpha.sum() - w @ w / 2)
    return float(alpha.sum() - signed @ kernel_matrix(kernel, x, x) @ signed / 2)


def libsvm(x, y, c, kernel=None, **options):
    """At a tight tolerance, but with bounded iterations: on badly scaled data it would run for hours."""
    if kernel is None:
        options["kernel"] = "linear"
    else:
        options["kernel"] = "rbf" if kernel.name == "rbf" else "poly"
        options |= {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return SVC(C=c, tol=1e-9, max_iter=50_000, **options).fit(x, y)


def libsvm_objective(x, signs, c, kernel=None):
    """The primal objective at LIBSVM's answer, which no optimum can exceed."""
    if kernel is None or kernel.name == "rbf":
        x = x - x[0]  # changes nothing but LIBSVM's accuracy, for the better
    model = libsvm(x, signs, c, kernel)
    signed, vectors = model.dual_coef_[0], x[model.support_]
    if kernel is None:
        w = signed @ vectors
        return primal_objective(x @ w + model.intercept_[0], signs, w @ w, c)
    sums = kernel_matrix(kernel, x, vectors) @ signed
    return primal_objective(sums + model.intercept_[0], signs, signed @ sums[model.support_], c)
