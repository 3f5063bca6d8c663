"""Least squares for K classes, at every basis degree."""

import copy
from dataclasses import replace

import numpy as np

from fitscope.core import least_squares
from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.method_view import MethodView
from fitscope.pages.frame.view import Predictor, Tables, curve_printing
from fitscope.pages.least_squares import chart
from fitscope.pages.source.selection import Needs, Selection


class LeastSquaresView(MethodView):
    page, title, default_data = "least_squares", "Least squares for K classes", "row_of_three"
    needs = Needs("classification", scaling="never")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        x = self.data.train.x
        self.max_degree = selection.keep(
            ("reliable degree",), lambda: least_squares.reliable_degree(x, least_squares.max_degree(*x.shape))
        )
        self.degree: int = self.settings.get("degree", high=self.max_degree)
        self.sliders = [self.settings.slider("degree")]

    def model(self, degree: int | None = None) -> least_squares.Classifier:
        train = self.data.train
        return self.calls.run(
            "model", least_squares.fit_classifier, train.x, train.y, degree=degree or self.degree
        )

    def curve(self) -> Curve:
        return self.calls.run(
            "curve", least_squares.classification_curve, *self.data.arrays(), self.max_degree
        )

    def score(self, x: Floats) -> Floats:
        """How far the second class's score is above the first's."""
        return np.diff(self.model().scores(x))[:, 0]

    def scene(self) -> Scene:
        models = {step: self.model(step + 1) for step in self.steps(self.sliders[0])}
        truth, true_errors = self.truth, None
        if truth:
            true_errors = truth.error(np.array([model.predict(truth.points) for model in models.values()]))
        return chart.scene(self.data, self.plane, self.curve(), models, true_errors, self.display)

    def first_scene(self) -> Scene:
        short, (slider,) = copy.copy(self), self.sliders
        short.max_degree, short.sliders = self.degree, [replace(slider, labels=slider.labels[: self.degree])]
        return self.without_curves(short.scene())

    def script(self) -> str:
        printing = (
            curve_printing("curve", "degree", self.degree)
            + 'print("W, bias row first:", model.weights.tolist())'
        )
        return self.calls.script([self.curve(), self.model()], f"{printing}\n{self.predicting()}")

    def tables(self) -> Tables:
        return {"Weights": lambda: chart.weights(self.data, self.model())}

    def predictors(self) -> dict[str, Predictor]:
        return {
            "least_squares": Predictor(
                f"Least squares, degree = {self.degree}", self.model().predict, "model.predict(x)"
            )
        }
