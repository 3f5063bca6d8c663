"""Polynomial, linear and k-NN regression on one split."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core import knn, least_squares, parallel, polynomial
from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.core.methods import Setting
from fitscope.core.methods.knn import K
from fitscope.core.methods.polynomial import DEGREE
from fitscope.pages.charts import errors, neighbours, points, words
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.charts.scene import Layer, Panel, Scene
from fitscope.pages.frame.method_view import MethodView
from fitscope.pages.frame.view import Predictor, Tables, curve_printing
from fitscope.pages.knn import asking, every_row, options
from fitscope.pages.regression import chart
from fitscope.pages.source.selection import Needs, Selection

RIDGE = Setting(
    name="ridge", label="Ridge penalty", default=0, larger_is_more_flexible=False, may_be_zero=True
)
FEWEST_DEGREES_LISTED = 9
LINE_BITS = 21


class RegressionView(MethodView):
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
        self.has_ridge = False
        if shown != "knn":
            self._read_polynomial()
        if shown != "polynomial":
            self.options, self.k, self.k_max = options.read(selection)
            self.asked = asking.asked_point(settings, self.data)
            self.explains_rows = self.has_one_feature and every_row.is_possible(self.data)
        self.sliders = [settings.slider(name) for name in ("degree", "ridge", "k") if name in settings.used]

    def _read_polynomial(self) -> None:
        settings, train = self.settings, self.data.train
        self.has_ridge = settings.get("with_ridge", default=settings.given.get("ridge", ["0"]) != ["0"])
        self.ridge = float(settings.get("ridge")) if self.has_ridge else 0.0
        self.max_degree: int = settings.get("degree_max")
        if not self.has_ridge:
            # Higher degrees would all give the polynomial that already meets every x.
            fit = partial(polynomial.fit, train.x, train.y, polynomial.MAX_DEGREE)
            self.max_degree = min(
                self.max_degree, self.selection.keep(("top degree",), lambda: fit().determined_degree)
            )
        self.min_degree: int = settings.get("degree_min", high=self.max_degree)
        self.degree = settings.get("degree", low=self.min_degree, high=self.max_degree)

    def followed_live(self) -> list[str]:
        # With ridge, each of the polynomial's two sliders is swept at the other's current step.
        return ["k"] if self.has_ridge else ["degree", "k"]

    def polynomial_model(self, degree: int) -> polynomial.Polynomial:
        train = self.data.train
        return self.calls.run("model", polynomial.fit, train.x, train.y, degree, ridge=self.ridge)

    def linear_model(self) -> least_squares.Regression:
        return self.calls.run("model", least_squares.fit_regression, self.data.train.x, self.data.train.y)

    def degree_curve(self) -> Curve:
        arrays = self.data.arrays()
        return self.calls.run("by_degree", polynomial.error_curve, *arrays, self.max_degree, ridge=self.ridge)

    def linear_errors(self) -> Curve:
        return self.calls.run("linear", least_squares.regression_curve, *self.data.arrays())

    def k_curve(self) -> Curve:
        data = self.data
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

    def explanations(self, *, every_tie: bool, leaves_out: bool) -> dict[str, Any]:
        return self.selection.keep(
            ("every row", self.plane.key, self.k_max, self.options, leaves_out),
            lambda: every_row.explanations(
                self.data,
                self.plane,
                lambda row: self.explain(row, self.k_max),
                every_row.averages(self.data, self.options),
                self.options["metric"],
                leaves_out=leaves_out,
            ),
        )

    def coefficients(self) -> pd.DataFrame:
        """A column for each degree, with a row for each power of x. Rounding noise is given as 0."""
        columns = {}
        for degree in range(
            self.min_degree, min(self.max_degree, max(self.degree or 0, FEWEST_DEGREES_LISTED)) + 1
        ):
            model = self.polynomial_model(degree)
            printed, values = model.equation(self.data.train.x), model.coefficients[::-1].copy()
            if printed.form.kind == "plain":
                values[len(printed.short) :] = 0
                values[np.flatnonzero(printed.short[:, 0] == 0)] = 0
            columns[f"Degree {degree}"] = pd.Series(values)
        table = pd.DataFrame(columns)
        table.insert(0, "Term", [words.power("x", exponent) for exponent in table.index])
        return table

    def models(self) -> list[chart.Model]:
        """The shown models, at every step of their sliders."""
        keep, plane, models = self.selection.keep, self.plane.key, []
        if self.degree is not None:
            found = keep(("polynomial", plane, self.ridge, self.max_degree), self._polynomial)
            axis = errors.setting_axis("degree", np.array([self.min_degree, self.max_degree]))
            models.append(replace(found, axis=axis))
        if not self.has_one_feature:
            models.append(keep(("linear",), self._linear))
        if self.k:
            found = keep(("k-NN regression", plane, self.k_max, self.options), self._nearest)
            models.append(replace(found, axis=options.k_axis(self.settings, self.k_max)))
        return models

    def scene(self) -> Scene:
        data, plane, models = self.data, self.plane, self.models()
        if not self.has_one_feature:
            scene = chart.several_features(data, models[0], models[1], self.display)
            return chart.beside_the_plane(data, plane, scene) if self.shows_plane else scene
        if self.has_ridge:
            key = ("ridge", plane.key, self.degree, self.sliders[1].labels)
            models.insert(1, self.selection.keep(key, self._by_ridge))
        truth = self.truth.best(plane.xs) if self.truth else None
        scene = chart.one_feature(data, plane, models, self.display, truth, self.shows_residuals)
        if self.has_ridge:
            scene = chart.with_ridge_crossed(scene, self.sliders[0].step, self.sliders[1].step)
        if (asked := self.asked) is None:
            return scene
        heights = np.full(self.k_max, asked.target) if asked.part else self._k_path(asked.point)[:, 0]
        near = self.explain(asked, self.k_max)
        links = neighbours.layer(
            data, plane, asked.point, heights, near, self.options["metric"], range(self.k_max)
        )
        return replace(scene, layers=(*scene.layers, links))

    def first_scene(self) -> Scene:
        short = copy.copy(self)
        short.max_degree, short.k_max = self.degree or 0, self.k or 0
        short.has_ridge = False  # the penalty stays, but its slider is not swept
        scene = self.without_curves(short.scene())
        if not self.has_ridge:
            return scene
        by_degree, *others = scene.layers
        frames = {(degree, self.sliders[1].step): frame for (degree,), frame in by_degree.frames.items()}
        panels = (*scene.panels[:2], Panel("ridge", "Polynomial error against ridge"), *scene.panels[2:])
        return Scene(panels, (Layer(("degree", "ridge"), frames), *others))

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
        return self.calls.script(results, "".join(printing).rstrip() + "\n" + self.predicting())

    def predictors(self) -> dict[str, Predictor]:
        data, degree, k, found = self.data, self.degree, self.k, {}
        if degree is not None:
            found["polynomial"] = Predictor(
                f"Polynomial, degree = {degree}",
                lambda x: self.polynomial_model(degree).predict(x),
                "model.predict(x)",
            )
        if not self.has_one_feature:
            found["linear_regression"] = Predictor(
                "Linear", lambda x: self.linear_model().predict(x), "model.predict(x)"
            )
        if k:
            found["knn"] = Predictor(
                f"k-NN, k = {k}",
                lambda x: knn.regress(data.train.x, data.train.y, x, k, scale=data.scale, **self.options),
                options.code("regress", {"k": k} | self.options),
            )
        return found

    def tables(self) -> Tables:
        return {} if self.degree is None else {"Coefficients by degree": self.coefficients}

    def _model(
        self, name: str, layer: str, setting: Setting | None, curve: Curve, path: Callable[[Floats], Floats]
    ) -> chart.Model:
        """`path` gives the predictions for some rows at every step, as (steps, rows)."""
        on_rows = {n: path(part.x[points.drawn_rows(self.data, part)]) for n, part in self.data.parts.items()}
        on_grid = self._shortened(path(self.plane.xs)) if self.has_one_feature else None
        true_errors = self.truth.error(path(self.truth.points)) if self.truth else None
        return chart.Model(name, layer, setting, curve, on_rows, on_grid, true_errors)

    def _shortened(self, heights: Floats) -> Floats:
        """A line's heights without the bits that are far below a pixel, so that its scene compresses."""
        bottom, top = self.plane.visible[2:]
        bits = LINE_BITS + math.ceil(math.log2(max(1, abs(top) / (top - bottom))))
        fraction, exponent = np.frexp(heights)
        return np.asarray(np.ldexp(np.round(np.ldexp(fraction, bits)), exponent - bits))

    def _polynomial(self) -> chart.Model:
        train = self.data.train

        def path(x: Floats) -> Floats:
            return polynomial.prediction_path(train.x, train.y, x, self.max_degree, ridge=self.ridge)

        return self._model("Polynomial", "polynomial", DEGREE, self.degree_curve(), path)

    def _by_ridge(self) -> chart.Model:
        """The polynomial of the current degree, at every step of the ridge penalty."""
        data, degree, labels = self.data, self.degree or 0, self.sliders[1].labels
        ridges = np.array([float(label) for label in labels])
        fits = parallel.map(
            lambda ridge: polynomial.fit(data.train.x, data.train.y, degree, ridge=ridge), ridges
        )
        curves = parallel.map(
            lambda ridge: polynomial.error_curve(*data.arrays(), degree, ridge=ridge), ridges
        )
        curve = Curve(
            ridges,
            np.array([each.train[degree] for each in curves]),
            np.array([each.test[degree] for each in curves if each.test is not None]) if data.test else None,
            np.array([each.leave_one_out[degree] for each in curves]),
            RIDGE.name,
        )
        model = self._model(
            "Polynomial", "polynomial", RIDGE, curve, lambda x: np.array([fit.predict(x) for fit in fits])
        )
        return replace(model, axis=errors.steps_axis("ridge", labels), places=np.arange(len(labels)))

    def _linear(self) -> chart.Model:
        line = self.linear_model()
        return self._model("Linear", "fit", None, self.linear_errors(), lambda x: line.predict(x)[None])

    def _nearest(self) -> chart.Model:
        return self._model("k-NN", "knn", K, self.k_curve(), self._k_path)

    def _k_path(self, x: Floats) -> Floats:
        train = self.data.train
        return knn.regression_path(train.x, train.y, x, self.k_max, scale=self.data.scale, **self.options)
