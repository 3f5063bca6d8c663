"""Least squares for K classes."""

import numpy as np
from fitscope.core import least_squares
from fitscope.pages.charts import least_squares as chart
from fitscope.pages.charts.scene import Scene
from fitscope.pages.ui import controls, script
from fitscope.pages.ui.details import least_squares as details
from fitscope.pages.ui.details import predictions, quality
from fitscope.pages.ui.method_page import MethodPage, View

page = MethodPage("Least squares for K classes", "classification", "row_of_three", uses_distance=False)
data = page.data
offered = least_squares.max_degree(*data.train.x.shape)
max_degree = page.view.keep(
    ("reliable degree",), lambda: least_squares.reliable_degree(data.train.x, offered)
)
with page.controls:
    hint = "Every product of features up to this degree becomes a column of X̃."
    hint += " A row far from the others leaves too few digits for a higher degree." * (max_degree < offered)
    slider = controls.live_range("degree", "Basis degree", 1, max_degree, 1, help=hint)
degree = slider.step + 1


def fits(view: View) -> dict[int, least_squares.Classifier]:
    train = view.data.train
    return view.keep(
        ("least squares",),
        lambda: {
            step: least_squares.fit_classifier(train.x, train.y, degree=step + 1)
            for step in view.steps(slider)
        },
    )


def build(view: View) -> Scene:
    curve = view.keep(
        ("least squares curve",), lambda: least_squares.classification_curve(*view.data.arrays(), max_degree)
    )
    return chart.scene(view.data, view.plane, curve, fits(view))


page.show((), build, [slider])
model = fits(page.view)[slider.step]
predictors = {f"Predicted, degree = {degree}": model.predict}
page.tabs(
    {
        "matrices": ("X̃, T and W̃", lambda: details.matrices(data, model)),
        "scores": ("Scores", lambda: details.scores(data, model)),
        "derivation": ("Derivation", details.derivation),
        "confusion": (
            "Confusion matrix",
            lambda: quality.tab(
                page.view, ("least squares", degree), model.predict, lambda x: np.diff(model.scores(x))[:, 0]
            ),
        ),
        "predict": ("Predict", lambda: predictions.tab(data, predictors)),
    }
)
page.export(
    "curve = least_squares.classification_curve(*data.arrays(), "
    f"{max_degree})\n{script.printing('degree', degree)}\n"
    f"model = least_squares.fit_classifier(data.train.x, data.train.y, degree={degree})\n"
    'print("W, bias row first:", model.weights.tolist())',
    {
        "Weights": lambda: chart.weights(data, model),
        "Predictions": lambda: predictions.for_own_rows(data, predictors),
    },
)
