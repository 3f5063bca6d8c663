"""Polynomial, linear and k-NN regression on one split."""

from dataclasses import replace

import numpy as np

from fitscope.core import knn, least_squares, polynomial
from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.core.methods.knn import K
from fitscope.core.methods.polynomial import DEGREE
from fitscope.pages.charts import neighbours, points
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.view import Predictor, View, curve_printing
from fitscope.pages.knn import asking, options
from fitscope.pages.knn.asking import AskedPoint
from fitscope.pages.regression import chart
from fitscope.pages.source.selection import Needs, Selection


class RegressionView(View):
    """One feature gets a polynomial, k-NN or both; more get linear regression and k-NN.

    `degree` and `k` are None for a model that is not shown.
    """

    page, title, default_data = "regression", "Regression", "sine"
    needs = Needs("regression", scaling="several features")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        settings = self.settings
        self.has_one_feature = len(self.data.features) == 1
        shown = settings.get("model") if self.has_one_feature else "knn"
        self.shows_residuals = self.has_one_feature and settings.get("residuals")
        self.shows_plane = len(self.data.features) == 2 and settings.get("edit", affects="picture")
        self.degree: int | None = None
        self.k: int | None = None
        self.asked: AskedPoint | None = None
        if shown != "knn":
            self.degree, self.ridge = settings.get("degree"), float(settings.get("ridge"))
        if shown != "polynomial":
            self.options, self.k_max = options.read(selection)
            self.k = settings.get("k", high=self.k_max)
            self.asked = asking.asked_point(settings, self.data)
        self.sliders = [settings.slider(name) for name in ("degree", "k") if name in settings.used]

    def polynomial_model(self, degree: int) -> polynomial.Polynomial:
        train = self.data.train
        return self.calls.run("model", polynomial.fit, train.x, train.y, degree, ridge=self.ridge)

    def linear_model(self) -> least_squares.Regression:
        return self.calls.run("model", least_squares.fit_regression, self.data.train.x, self.data.train.y)

    def degree_curve(self) -> Curve:
        arrays = self.data.arrays()
        return self.calls.run(
            "by_degree", polynomial.error_curve, *arrays, polynomial.MAX_DEGREE, ridge=self.ridge
        )

    def linear_errors(self) -> Curve:
        return self.calls.run("linear", least_squares.regression_curve, *self.data.arrays())

    def k_curve(self) -> Curve:
        data = self.data
        options.refuse_if_slow(data, self.k_max, points.MOST_POINTS, self.options["metric"])
        return self.calls.run(
            "by_k", knn.regression_curve, *data.arrays(), self.k_max, scale=data.scale, **self.options
        )

    def explain(self, asked: AskedPoint, k: int) -> knn.RegressionExplanation:
        data = self.data
        return knn.explain_regression(
            data.train.x,
            data.train.y,
            asked.point,
            asked.most_neighbours(data, k),
            leave_out=asked.leave_out,
            scale=data.scale,
            **self.options,
        )

    def models(self) -> list[chart.Model]:
        """The shown models, at every step of their sliders."""
        keep, models = self.selection.keep, []
        if self.degree is not None:
            models.append(keep(("polynomial", self.ridge), self._polynomial))
        if not self.has_one_feature:
            models.append(keep(("linear",), self._linear))
        if self.k:
            models.append(keep(("k-NN regression", self.k_max, self.options), self._nearest))
        return models

    def scene(self) -> Scene:
        data, plane, truth = self.data, self.plane, self.selection.truth
        if not self.has_one_feature:
            scene = chart.several_features(data, *self.models())
            return chart.beside_the_plane(data, plane, scene) if self.shows_plane else scene
        scene = chart.one_feature(
            data, plane, self.models(), truth(plane.xs) if truth else None, self.shows_residuals
        )
        if (asked := self.asked) is None:
            return scene
        heights = np.full(self.k_max, asked.target) if asked.part else self._k_path(asked.point)[:, 0]
        near = self.explain(asked, self.k_max)
        links = neighbours.layer(
            data, plane, asked.point, heights, near, self.options["metric"], range(self.k_max)
        )
        return replace(scene, layers=(*scene.layers, links))

    def script(self) -> str:
        results: list[object] = []
        printing = []
        if self.degree is not None:
            results += [self.degree_curve(), self.polynomial_model(self.degree)]
            printing.append(curve_printing("by_degree", "degree", self.degree))
            printing.append('print("coefficients, highest power first:", model.coefficients.tolist())\n\n')
        if not self.has_one_feature:
            results += [self.linear_errors(), self.linear_model()]
            printing.append('print("On the page, linear:", linear.to_frame().iloc[0].to_dict())\n')
            printing.append('print("w:", model.w.tolist(), "b:", model.b)\n\n')
        if self.k:
            results.append(self.k_curve())
            printing.append(curve_printing("by_k", "k", self.k))
        return self.calls.script(results, "".join(printing))

    def predictors(self) -> dict[str, Predictor]:
        data, degree, k, found = self.data, self.degree, self.k, {}
        if degree is not None:
            found["polynomial"] = Predictor(
                f"Polynomial, degree = {degree}", lambda x: self.polynomial_model(degree).predict(x)
            )
        if not self.has_one_feature:
            found["linear_regression"] = Predictor("Linear", lambda x: self.linear_model().predict(x))
        if k:
            found["knn"] = Predictor(
                f"k-NN, k = {k}",
                lambda x: knn.regress(data.train.x, data.train.y, x, k, scale=data.scale, **self.options),
            )
        return found

    def _drawn_rows(self) -> dict[str, Floats]:
        return {name: part.x[points.drawn_rows(self.data, part)] for name, part in self.data.parts.items()}

    def _polynomial(self) -> chart.Model:
        train, top = self.data.train, polynomial.MAX_DEGREE

        def path(x: Floats) -> Floats:
            return polynomial.prediction_path(train.x, train.y, x, top, ridge=self.ridge)

        on_rows = {name: path(x) for name, x in self._drawn_rows().items()}
        remarks = chart.polynomial_remarks(
            top, polynomial.fit(train.x, train.y, top).determined_degree, self.ridge
        )
        return chart.Model(
            "Polynomial", DEGREE, 0, self.degree_curve(), path(self.plane.xs), on_rows, remarks
        )

    def _linear(self) -> chart.Model:
        on_rows = {name: self.linear_model().predict(x)[None] for name, x in self._drawn_rows().items()}
        return chart.Model("Linear", None, 0, self.linear_errors(), None, on_rows)

    def _nearest(self) -> chart.Model:
        curve = self.k_curve()
        on_grid = self._k_path(self.plane.xs) if self.has_one_feature else None
        on_rows = {name: self._k_path(x) for name, x in self._drawn_rows().items()}
        return chart.Model("k-NN", K, 1, curve, on_grid, on_rows)

    def _k_path(self, x: Floats) -> Floats:
        train = self.data.train
        return knn.regression_path(train.x, train.y, x, self.k_max, scale=self.data.scale, **self.options)
