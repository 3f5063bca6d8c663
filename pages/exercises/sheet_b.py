"""Sheet B: regression. Its pictures use one feature; error is the mean squared error."""

import numpy as np
import pandas as pd

from fitscope.core import knn, least_squares, polynomial
from fitscope.core.curves import Curve, minimisers
from fitscope.core.errors import InputError
from fitscope.core.inputs import Floats
from fitscope.core.plane import plane_for
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import equations, errors, marks, points, style, words
from fitscope.pages.charts.scene import Frame, Panel, Scene, still
from fitscope.pages.exercises.worked import Link, Question, Worked, quantities
from fitscope.pages.source.selection import Needs, Selection

LARGEST_DEGREE = 10
LARGEST_K = 20
QUANTITY = Needs("regression", scaling="never", draws_rows=False)


def linear(selection: Selection) -> Worked:
    whole, data = selection.data, _first_feature(selection)
    line, curve = (
        least_squares.fit_regression(data.train.x, data.train.y),
        least_squares.regression_curve(*data.arrays()),
    )
    equation = _written(data.target, equations.linear(line, data.train.x, ["x"]))
    answer = [
        f"With x = {data.features[0]}: w₁ = cov(x, y) / var(x) = {words.number(line.w[0], 6)}, and w₀ = "
        f"mean(y) − w₁ mean(x) = {words.number(line.b, 6)}. So {equation} {_errors(curve, 0)}",
        "In D dimensions, append a constant 1 to every row and solve the least-squares problem by an "
        "orthogonal factorisation. No matrix is inverted.",
    ]
    if len(whole.features) > 1:
        full = least_squares.fit_regression(whole.train.x, whole.train.y)
        equation = _written(whole.target, equations.linear(full, whole.train.x, whole.features))
        answer.append(
            f"On all {len(whole.features)} features, {equation} "
            f"{_errors(least_squares.regression_curve(*whole.arrays()), 0)}"
        )
    numbers = {"w1": line.w[0], "w0": line.b}
    numbers |= {f"{name} error": error[0] for name, error in errors.series_of(curve).items()}
    link = _link(data, {"model": "polynomial", "degree": 1, "residuals": 1, "tab": "equation"})
    return Worked(
        _fitted(data),
        _fitted(data, "The least-squares line", line.predict(plane_for(data).xs)),
        tuple(answer),
        quantities(numbers),
        link,
        _check(data, "coefficients"),
    )


def polynomials(selection: Selection) -> Worked:
    data = _first_feature(selection)
    curve = polynomial.error_curve(*data.arrays(), LARGEST_DEGREE)
    degree = _best(curve)
    model = polynomial.fit(data.train.x, data.train.y, degree)
    equation = _written("y", equations.polynomial(model, data.train.x))
    answer = (
        f"{errors.best_sentence(curve, 'degree')} That fit is {equation} {_errors(curve, degree)}",
        _table(curve, "degree"),
    )
    solution = _fitted(
        data, f"Degree {degree}", model.predict(plane_for(data).xs), _curve_panel(data, curve, "degree")
    )
    return Worked(
        _fitted(data),
        solution,
        answer,
        _table(curve, "degree"),
        _link(data, {"model": "polynomial", "degree": degree}),
        _check(data, "polynomial"),
    )


def neighbours(selection: Selection) -> Worked:
    data = _first_feature(selection)
    curve = _k_curve(data)
    k = _best(curve)
    answer = (
        f"{errors.best_sentence(curve, 'k')} {_errors(curve, k - 1)}",
        f"The model is the training set itself, all {len(data.train):,} rows, together with k. Training "
        "only stores them; the work is done at each prediction.",
        _table(curve, "k"),
    )
    fit = knn.regress(data.train.x, data.train.y, plane_for(data).xs, k)
    return Worked(
        _fitted(data),
        _fitted(data, f"k = {k}", fit, _curve_panel(data, curve, "k")),
        answer,
        _table(curve, "k"),
        _link(data, {"model": "knn", "k": k, "k_max": LARGEST_K}),
        _check(data, "knn"),
    )


def flexibility(selection: Selection) -> Worked:
    data = _first_feature(selection)
    curves = {"degree": polynomial.error_curve(*data.arrays(), LARGEST_DEGREE), "k": _k_curve(data)}
    answer = (
        _trend(curves["degree"], "degree", 1),
        _trend(curves["k"], "k", -1),
        "Flexibility lowers the training error, because the model can follow more of the rows, noise "
        "included. Error on new rows falls only while the model is gaining real structure, and rises once "
        "it gains mostly noise. So training error cannot choose a model.",
    )
    solution = Scene(
        tuple(_curve_panel(data, curve, setting) for setting, curve in curves.items()), layout="row"
    )
    bias = Link("See bias and variance", "compare", {"features": data.features[0], "tab": "bias_variance"})
    return Worked(
        _fitted(data),
        solution,
        answer,
        pd.concat([_table(curve, "value").assign(setting=name) for name, curve in curves.items()]),
        (*_link(data, {"k_max": LARGEST_K}), bias),
        _check(data, "polynomial"),
    )


def _first_feature(selection: Selection) -> Prepared:
    numeric = [name for name, known in selection.data.encoding.categories.items() if known is None]
    if not numeric:
        raise InputError("This sheet needs a numeric feature. Choose one under Columns.")
    return selection.with_features(numeric[:1]).data


def _written(target: str, equation: equations.Equation) -> str:
    return f"{target} = {equation.text}. {equation.remark}".strip()


def _k_curve(data: Prepared) -> Curve:
    return knn.regression_curve(*data.arrays(), min(LARGEST_K, len(data.train)))


def _best(curve: Curve) -> int:
    return int([*minimisers(curve.values, curve.leave_one_out), curve.values[0]][0])


def _link(data: Prepared, settings: dict[str, object]) -> tuple[Link]:
    return (Link("Open in Regression", "regression", {"features": data.features[0]} | settings),)


def _check(data: Prepared, kind: str) -> dict[str, object]:
    return {"checking": kind, "using": data.features[0]}


def _errors(curve: Curve, step: int) -> str:
    test = "" if curve.test is None else f" and the test error is {words.number(curve.test[step])}"
    return f"The training error is {words.number(curve.train[step])}{test}."


def _trend(curve: Curve, setting: str, direction: int) -> str:
    """The errors from the stiffest model to the most flexible."""
    name = "leave-one-out" if curve.test is None else "test"
    values, train, other = (
        series[::direction] for series in (curve.values, curve.train, errors.series_of(curve)[name])
    )
    least = minimisers(values, other)[:1].tolist()
    return (
        f"As {'the degree rises' if direction > 0 else 'k falls'} from {values[0]} to {values[-1]}, the "
        f"training error goes from {words.number(train[0])} to {words.number(train[-1])}."
        + "".join(
            f" The {name} error goes from {words.number(other[0])} to {words.number(other[-1])}, and is "
            f"least, {words.number(np.nanmin(other))}, at {setting} = {value}."
            for value in least
        )
    )


def _table(curve: Curve, setting: str) -> pd.DataFrame:
    return pd.DataFrame(
        {setting: curve.values}
        | {f"{name} error": values for name, values in errors.series_of(curve).items()}
    )


def _curve_panel(data: Prepared, curve: Curve, setting: str) -> Panel:
    figure = errors.curve_figure(
        data, curve.values, errors.series_of(curve), errors.setting_axis(setting, curve.values)
    )
    return Panel(setting, f"Error against {setting}", figure)


def _fitted(data: Prepared, title: str = "The rows", fit: Floats | None = None, *beside: Panel) -> Scene:
    plane = plane_for(data)
    line = [] if fit is None else [marks.path(plane.xs, fit, style.class_color(0), width=2.6)]
    return Scene(
        (points.panel(data, plane, title), *beside),
        (still(Frame({"fit": line})),),
        "main" if beside else "row",
    )


QUESTIONS = {
    "B1": Question(
        "Linear regression",
        "Find the least-squares line y = w₁x + w₀ from the means, the variance and the covariance. "
        "How is the same done with D features, without inverting a matrix?",
        QUANTITY, "auto", 0, linear,
    ),
    "B2": Question(
        "Polynomials by basis expansion",
        "Split the rows, fit a polynomial to the training rows by treating the powers of x as features, "
        "and report both errors. Then plot both against the degree, from 0 to 10.",
        QUANTITY, "sine", 0, polynomials,
    ),
    "B3": Question(
        "k-NN regression",
        "Predict the mean target of the k nearest training rows, and plot both errors against k, from 1 "
        "to 20. What is the model in k-NN?",
        QUANTITY, "sine", 0, neighbours,
    ),
    "B4": Question(
        "Error against flexibility",
        "A higher degree and a smaller k both make a model more flexible. What does that do to the "
        "training error, and to the test error?",
        QUANTITY, "sine", 0, flexibility,
    ),
}  # fmt: skip
