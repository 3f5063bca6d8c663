"""Every dataclass that a public function of `core` can hand back has a short repr and a working `==`."""

import copy
import dataclasses
import importlib
import inspect
import pkgutil
import typing
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest

import core
from core import (
    answers,
    assemble,
    bias_variance,
    datasets,
    drawing,
    errors,
    knn,
    lab,
    least_squares,
    methods,
    metrics,
    neighbors,
    plane,
    polynomial,
    prepare,
    svm,
    tables,
    truth,
    validation,
)


def classes_in(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("core."):
        yield hint
    for argument in typing.get_args(hint):
        yield from classes_in(argument)


def handed_back(member):
    """The classes of `core` that a function returns, or that a class's public fields and methods give."""
    member = getattr(member, "fget", getattr(member, "func", member))
    if inspect.isfunction(member):
        yield from classes_in(typing.get_type_hints(member, localns={"pd": pd}).get("return"))
    elif inspect.isclass(member) and member.__module__.startswith("core."):
        for name, hint in typing.get_type_hints(member).items():
            if not name.startswith("_"):
                yield from classes_in(hint)
        for name, inner in inspect.getmembers(member):
            if not name.startswith("_"):
                yield from handed_back(inner)


def public_dataclasses():
    pending = [errors.Overlap]  # which comes with an error
    for file in pkgutil.iter_modules(core.__path__):
        module = importlib.import_module(f"core.{file.name}")
        own = [name for name, item in vars(module).items() if inspect.getmodule(item) is module]
        for name in getattr(module, "__all__", own):
            if not name.startswith("_") and inspect.isfunction(getattr(module, name)):
                pending += handed_back(getattr(module, name))
    found = set()
    while pending:
        if (kind := pending.pop()) not in found:
            found.add(kind)
            pending += handed_back(kind)
    return sorted(filter(dataclasses.is_dataclass, found), key=lambda kind: (kind.__module__, kind.__name__))


def results(seed):
    """Results on enough rows and features to make a plain repr long. Another seed gives other rows."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(60, 12)).round(2)
    y, labels = x[:, 0] + x[:, 1] ** 2, np.where(x[:, 0] > 0, "yes", "no")
    frame = pd.DataFrame(x).add_prefix("x").assign(kind=labels)
    frame.loc[3, "x2"] = np.nan
    data, flat = prepare.prepare(frame), prepare.prepare(frame[["x0", "x1", "kind"]])
    method, line = methods.named("classification", "knn"), methods.named("regression", "polynomial")
    folds = validation.assign_folds(labels, 3, stratified=True, seed=0)
    curve, dual = polynomial.fit(x[:, 1], y, 12), svm.solve_dual(x, labels)
    with pytest.raises(errors.NotSeparableError) as overlap:
        svm.fit(x[:, 1:3], labels)
    return [
        answers.check_coefficients("1 2", x[:, 0], y),
        answers.parse_numbers(" ".join(map(str, x[:, 0]))),
        answers.parse_numbers(f"w = {x[0].tolist()}, b = 1"),
        assemble.assemble({"a.csv": frame}),
        bias_variance.bootstrap(line, x[:, 0], y, x[:20, 0], resamples=10),
        drawing.copy_of(flat, (-3, 3, -3, 3)),
        knn.classification_curve(x, labels, None, None, 20),
        knn.vote(x, labels, None, 20),
        knn.vote_split(x, labels, x, labels, 20),
        knn.explain(x, labels, x[:1] + 1, 20),
        knn.explain_regression(x, y, x[:1] + 1, 20),
        lab.train_regr_knn(x.T, y[None], 3),
        least_squares.fit_regression(x, y),
        least_squares.fit_classifier(x, labels),
        method,
        method.checked_rows(x, labels),
        metrics.roc(labels, x[:, 1], "yes"),
        neighbors.nearest(x, None, 20),
        overlap.value.overlap,
        plane.plane_for(data, on_components=True),
        curve,
        curve.equation(x[:, 1]),
        data,
        prepare.describe(frame),
        prepare.prepare(frame.assign(copy=labels), target="kind").findings,
        dual,
        svm.solve_primal(x, labels),
        svm.certify(x, labels, dual),
        svm.fit(x, labels, 1, svm.Kernel("polynomial", degree=4)),
        svm.judge_line(x[:, :2], labels, [0, 0], [0, 1]),
        tables.read_table(frame.to_csv(index=False).encode()),
        [truth.of(name) for name in ("moons", "xor", "sine")],
        validation.assess(method, x, labels, x, labels, folds),
        validation.learning_curve(method, 3, x, labels, folds),
    ]


def parts(value):
    """Every dataclass in `value`, those in its public fields too."""
    if dataclasses.is_dataclass(value):
        yield value
        value = [getattr(value, field.name) for field in dataclasses.fields(value) if field.name[0] != "_"]
    if isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from parts(item)


@pytest.fixture(scope="module")
def examples():
    """The same results twice, and then those on other rows."""
    return [list(parts(results(seed))) for seed in (0, 0, 1)]


@pytest.mark.parametrize("kind", public_dataclasses(), ids=lambda kind: f"{kind.__module__}.{kind.__name__}")
def test_every_public_result_is_short_and_can_be_compared(examples, kind):
    first, again, other = ([item for item in items if type(item) is kind] for items in examples)
    assert first, "add an example of this result to `results`"
    for result, twin in zip(first, again, strict=True):
        text = repr(result)
        assert len(text) < 450 and text.count("\n") < 5 and " at 0x" not in text, text
        assert (result == twin) is True
        assert (result == other[0]) in (True, False)
        assert result != "text"


def test_results_on_other_rows_differ():
    x, y = np.arange(8.0), np.array([0, 1, 0, 0, 1, 1, 0, 1])
    for result in (
        lambda y: polynomial.fit(x, y, 2),
        lambda y: least_squares.fit_regression(x, y),
        lambda y: least_squares.fit_classifier(x, y),
        lambda y: knn.vote_split(x, y, None, None, 3),
        lambda y: metrics.roc(y, x, 1),
        lambda y: prepare.prepare(pd.DataFrame({"x": x, "y": y})),
        lambda y: tables.read_table(pd.DataFrame({"x": x, "y": y}).to_csv().encode()),
    ):
        assert result(y) == result(y.copy())
        assert result(y) != result(np.sort(y))
    assert polynomial.fit(x, y, 2) != polynomial.fit(x[:4], y[:4], 2)
    assert knn.regression_curve(x, y, None, None, 2) != knn.regression_curve(x, y, x, y, 2)


def test_undefined_errors_are_equal():
    curve = polynomial.error_curve([1], [2], None, None, 1)
    assert np.isnan(curve.leave_one_out).all() and curve == copy.deepcopy(curve)
    assert "best_values=[]" in repr(curve)


def test_descriptions_can_be_keys():
    described = [*datasets.DATASETS.values(), *methods.METHODS, truth.of("moons"), truth.of("sine")]
    described += [tables.Dialect(), svm.Kernel("rbf")]
    assert len(set(described + described)) == len(described)


def test_reprs_show_the_numbers_that_users_ask_for():
    x, y = [0, 1, 2, 3], [1, 6, 17, 34]
    assert repr(polynomial.fit(x, y, 2)) == "Polynomial(degree=2, coefficients=[3, 2, 1], ridge=0)"
    assert repr(least_squares.fit_regression(x, y)) == "Regression(w=[11], b=-2)"
    assert repr(metrics.roc([0, 1, 0, 1], x, 1)).startswith("Roc(area=0.75,")
    assert repr(knn.classification_curve([0, 1, 2, 5, 6], list("aabbb"), None, None, 3, "a")).endswith(
        "leave_one_out=[0.2, 0.2, 0.6],\n    best_values=[1, 2])"
    )
