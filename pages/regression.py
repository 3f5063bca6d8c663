"""Polynomial, linear and k-NN regression on one split."""

from dataclasses import replace

import numpy as np
from fitscope.core import knn, least_squares, polynomial
from fitscope.core.inputs import Floats
from fitscope.pages.charts import neighbours, points, words
from fitscope.pages.charts import regression as chart
from fitscope.pages.charts.scene import Scene
from fitscope.pages.ui import controls, knn_controls, script
from fitscope.pages.ui.details import predictions, why
from fitscope.pages.ui.details import regression as details
from fitscope.pages.ui.method_page import MethodPage, View

RIDGES = ("0", "1e-09", "1e-06", "0.0001", "0.001", "0.01", "0.1", "1", "10")

page = MethodPage("Regression", "regression", "sine", uses_distance=True)
data, source = page.data, page.selection.source
one_feature = len(data.features) == 1
with page.controls:
    models = {"both": "Both", "polynomial": "Polynomial", "knn": "k-NN"}
    shown = controls.segments("model", "Show", models) if one_feature else "both"
with_polynomial, with_knn = one_feature and shown != "knn", shown != "polynomial"
with page.options, controls.options_drawer():
    sticks = one_feature and controls.toggle("residuals", "Draw the residuals")
    hint = "Adds this times the sum of squared coefficients, with x scaled to [−1, 1]. The intercept is free."
    ridge = (
        float(controls.steps("ridge", "Ridge penalty of the polynomial", RIDGES, "0", help=hint))
        if with_polynomial
        else 0.0
    )
    options, k_max = knn_controls.options(data) if with_knn else ({}, 1)
with page.controls:
    sliders = (
        [controls.live_range("degree", "Polynomial degree", 0, polynomial.MAX_DEGREE, 3)]
        if with_polynomial
        else []
    )
    sliders += [knn_controls.k_slider(k_max)] if with_knn else []
degree, k = sliders[0].step, sliders[-1].step + 1
question = why.asked(data) if with_knn else None


def drawn_rows(view: View) -> dict[str, Floats]:
    return {name: part.x[points.drawn_rows(view.data, part)] for name, part in view.data.parts.items()}


def polynomial_model(view: View) -> chart.Model:
    train, top = view.data.train, polynomial.MAX_DEGREE

    def path(x: Floats) -> Floats:
        return polynomial.prediction_path(train.x, train.y, x, top, ridge=ridge)

    curve = polynomial.error_curve(*view.data.arrays(), top, ridge=ridge)
    remarks = chart.polynomial_remarks(top, polynomial.fit(train.x, train.y, top).determined_degree, ridge)
    return chart.Model(
        "Polynomial",
        "degree",
        curve,
        path(view.plane.xs),
        {n: path(x) for n, x in drawn_rows(view).items()},
        remarks,
    )


def linear_model(view: View) -> chart.Model:
    model = least_squares.fit_regression(view.data.train.x, view.data.train.y)
    on_rows = {name: model.predict(x)[None] for name, x in drawn_rows(view).items()}
    return chart.Model("Linear", "", least_squares.regression_curve(*view.data.arrays()), None, on_rows)


def knn_path(view: View, x: Floats) -> Floats:
    return knn.regression_path(
        view.data.train.x, view.data.train.y, x, k_max, scale=view.data.scale, **options
    )


def knn_model(view: View) -> chart.Model:
    knn_controls.afford(view, k_max, points.MOST_POINTS, options["metric"])
    curve = knn.regression_curve(*view.data.arrays(), k_max, scale=view.data.scale, **options)
    on_grid = knn_path(view, view.plane.xs) if one_feature else None
    return chart.Model(
        "k-NN", "k", curve, on_grid, {name: knn_path(view, x) for name, x in drawn_rows(view).items()}
    )


def fitted(view: View) -> list[chart.Model]:
    nearest = [view.keep(("k-NN regression", k_max, options), lambda: knn_model(view))] if with_knn else []
    if not one_feature:
        return [view.keep(("linear",), lambda: linear_model(view)), *nearest]
    return (
        [view.keep(("polynomial", ridge), lambda: polynomial_model(view)), *nearest]
        if with_polynomial
        else nearest
    )


def explain(view: View, asked: why.Question, count: int) -> knn.RegressionExplanation:
    train = view.data.train
    count = min(count, len(train) - (asked.leave_out is not None))
    return knn.explain_regression(
        train.x, train.y, asked.point, count, leave_out=asked.leave_out, scale=view.data.scale, **options
    )


def build(view: View) -> Scene:
    if not one_feature:
        scene = chart.several_features(view.data, *fitted(view))
        return chart.beside_the_plane(view.data, view.plane, scene) if page.is_editing else scene
    truth = source.truth(data)
    scene = chart.one_feature(
        view.data, view.plane, fitted(view), truth(view.plane.xs) if truth else None, sticks
    )
    if question is None:
        return scene
    is_row = question.index is not None
    heights = np.full(k_max, question.target(data)) if is_row else knn_path(view, question.point)[:, 0]
    links = neighbours.layer(
        view.data,
        view.plane,
        question.point,
        heights,
        explain(view, question, k_max),
        options["metric"],
        range(k_max),
    )
    return replace(scene, layers=(*scene.layers, links))


def why_tab() -> None:
    asked = why.controls_for(data)
    near = explain(page.view, asked, k)
    weighted = options["weights"] == "distance"
    conclusion = (
        f"The {'weighted ' * weighted}{options['aggregate']} of these targets, "
        f"{words.number(near.prediction, 6)}, is the prediction."
    )
    why.show(page.view, asked, near, conclusion, weighted)


page.show(
    (shown, sticks, page.is_editing, ridge, k_max, options, question and question.key),
    build,
    sliders,
    on_click=(lambda gesture: why.ask_at(page.view, gesture)) if with_knn and one_feature else None,
)

x_train, y_train = data.train.x, data.train.y
predictors, lines = {}, []
if with_polynomial:
    predictors[f"Polynomial, degree = {degree}"] = lambda x: polynomial.fit(
        x_train, y_train, degree, ridge=ridge
    ).predict(x)
    lines += [
        f"curve = polynomial.error_curve(*data.arrays(), {polynomial.MAX_DEGREE}, ridge={ridge})",
        script.printing("degree", degree),
        f"model = polynomial.fit(data.train.x, data.train.y, {degree}, ridge={ridge})",
        'print("coefficients, highest power first:", model.coefficients.tolist())\n',
    ]
if not one_feature:
    predictors["Linear"] = lambda x: least_squares.fit_regression(x_train, y_train).predict(x)
    lines += [
        "curve = least_squares.regression_curve(*data.arrays())",
        script.printing("linear", 1),
        "model = least_squares.fit_regression(data.train.x, data.train.y)",
        'print("w:", model.w.tolist(), "b:", model.b)\n',
    ]
if with_knn:
    predictors[f"k-NN, k = {k}"] = lambda x: knn.regress(x_train, y_train, x, k, scale=data.scale, **options)
    lines += [
        f"curve = knn.regression_curve(\n    *data.arrays(), {k_max}, "
        f"scale=data.scale{script.arguments(options)}\n)",
        script.printing("k", k),
    ]

steps = [0] * (not one_feature) + [slider.step for slider in sliders]
page.tabs(
    {
        "equation": (
            "Equation",
            lambda: details.equation(
                page.view, degree if with_polynomial else None, ridge, k if with_knn else None
            ),
        ),
        "residuals": (
            "Residuals and R²",
            lambda: details.residuals(page.view, fitted(page.view), steps, predictors),
        ),
        **({why.TAB: ("Why this prediction?", why_tab)} if with_knn else {}),
        "predict": ("Predict", lambda: predictions.tab(data, predictors)),
    }
)
page.export("\n".join(lines), {"Predictions": lambda: predictions.for_own_rows(data, predictors)})
