"""The Compare page's tabs. Each draws itself, and says what to export."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import streamlit as st
from fitscope.core import bias_variance, methods, validation
from fitscope.core.errors import InputError, SolveError, TimeLimitError
from fitscope.core.inputs import Ints
from fitscope.core.methods import Method
from fitscope.core.prepare import Prepared
from fitscope.core.validation import Assessment
from fitscope.pages.charts import bias_variance as bias_chart
from fitscope.pages.charts import compare as chart
from fitscope.pages.charts.scene import Slider
from fitscope.pages.live import stage
from fitscope.pages.live.payload import Packed, pack
from fitscope.pages.ui import controls, export, settings, text, work
from fitscope.pages.ui.details import predictions
from fitscope.pages.ui.method_page import View
from fitscope.pages.ui.picker import Selection
from streamlit.delta_generator import DeltaGenerator

T = TypeVar("T")


def suitable(data: Prepared) -> list[Method]:
    classes = len(data.classes) if data.task == "classification" else 0
    return methods.suitable(data.task, len(data.train), len(data.features), classes)


@dataclass(frozen=True)
class Shown:
    packed: Packed
    script: str
    sliders: list[Slider] = field(default_factory=list)
    tables: export.Tables = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """`row` is where a tab puts its own controls."""

    selection: Selection
    view: View
    fold_count: int
    rule: str
    wanted: tuple[str, ...]  # the titles of the methods to set beside the baseline
    row: DeltaGenerator

    def side_by_side(self) -> Shown:
        data, results = self.view.data, self._assess_all()
        packed = self._keep(
            ("side by side", self.wanted, self.view.plane.axes),
            lambda: pack(chart.side_by_side(data, self.view.plane, results)),
        )
        stage.live(packed, size="fs-thumbs" if self._classes else "fs-strip")
        table = chart.table(data, results)
        rates = (
            [name for name in table.columns if name.endswith("error")]
            if data.task == "classification"
            else []
        )
        text.table(table, 4, percentages=rates)
        measure = "the share of rows predicted wrongly" if rates else "the mean squared error"
        st.caption(
            f"Error is {measure}. Settings come from {self.fold_count}-fold cross-validation on the "
            "training rows, never from test error."
            + " Here k-NN gives a tied vote to the class with the nearest member."
            * bool(rates)
        )
        solved = [method.name for method, result in results.items() if isinstance(result, Assessment)]
        body = f"""
for name in {solved!r}:
    method = methods.named(data.task, name)
    result = validation.assess(method, *data.arrays("raw"), folds, scaling=data.scaling, rule={self.rule!r})
    print(method.title, result.value, result.train, result.cross_validated, result.test, sep="\\t")
"""
        tables = {
            "Comparison": lambda: table,
            "Predictions": lambda: predictions.for_own_rows(data, self._predictors(results)),
        }
        return Shown(packed, self._script(body), tables=tables)

    def cross_validation(self) -> Shown:
        method = self._pick([m for m in self._methods() if m.setting])
        result = self._assess(method)
        packed = self._keep(
            ("validation", method.name),
            lambda: pack(chart.cross_validation(self.view.data, method, result, self._folds())),
        )
        stage.live(packed, size="fs-lower")
        body = """
found = validation.cross_validate(method, data.train.raw, data.train.y, folds, scaling=data.scaling)
for row in zip(found.values, found.train, found.mean, found.standard_error):
    print(*row, sep="\\t")
print("minimum:", found.best, "within one standard error:", found.one_standard_error)
"""
        return Shown(packed, self._script(body, method))

    def learning(self) -> Shown:
        method, data, seed = self._pick(self._methods()[1:]), self.view.data, self.selection.seed
        value = self._assess(method).value

        def build() -> Packed:
            curve = validation.learning_curve(
                method, value, data.train.raw, data.train.y, self._folds(), scaling=data.scaling, seed=seed
            )
            return pack(chart.learning(data, method, value, curve))

        packed = self._keep(("learning", method.name), build)
        stage.live(packed, size="fs-lower")
        body = f"""
curve = validation.learning_curve(
    method, {value}, data.train.raw, data.train.y, folds, scaling=data.scaling, seed={seed}
)
for row in zip(curve.sizes, curve.train, curve.validation, curve.standard_error):
    print(*row, sep="\\t")
"""
        return Shown(packed, self._script(body, method))

    def bias_and_variance(self) -> Shown | None:
        data, source, seed = self.view.data, self.selection.source, self.selection.seed
        if data.task != "regression" or len(data.features) != 1:
            st.info(
                "Bias and variance are drawn for regression on one feature. Choose such data, or just "
                "one feature under Columns."
            )
            st.button("Show them on the noisy sine", on_click=settings.choose_dataset, args=("sine",))
            return None
        method = self._pick([methods.named(data.task, name) for name in ("polynomial", "knn")])
        values, grid = method.values(len(data.train), 1), bias_chart.grid(self.view.plane)
        setting = method.setting
        assert setting
        with self.row:
            slider = controls.live_range(
                setting.name, setting.label, int(values.min()), int(values.max()), int(setting.default)
            )
        truth, noise = source.truth(data), (source.arguments or {}).get("noise", 0.0)

        def build() -> Packed:
            work.afford(data, lambda rows, _: 5 * method.estimated_seconds(rows, 1, 0))
            if truth:
                found = bias_variance.simulate(method, data.train.x, truth, noise, grid, seed=seed)
            else:
                found = bias_variance.bootstrap(method, data.train.x, data.train.y, grid, seed=seed)
            return pack(
                bias_chart.scene(data, self.view.plane, setting, found, truth(grid) if truth else None)
            )

        packed = self.view.keep(("bias and variance", method.name), build)
        stage.live(packed, [slider], size="fs-lower")
        call = (
            f"simulate(method, data.train.x, datasets.DATASETS[{source.name!r}].truth, {noise}"
            if truth
            else "bootstrap(method, data.train.x, data.train.y"
        )
        body = f"""
method = methods.named("regression", {method.name!r})
grid = np.linspace({grid[0]}, {grid[-1]}, {len(grid)})
found = bias_variance.{call}, grid, seed={seed})
for row in zip(found.values, found.bias_squared, found.variance, found.error):
    print(*row, sep="\\t")
"""
        return Shown(packed, body, [slider])

    def predict(self) -> None:
        st.caption("Every method at its chosen setting, fitted to the training rows.")
        predictions.tab(self.view.data, self._predictors(self._assess_all()))

    @property
    def _classes(self) -> int:
        return len(self.view.data.classes) if self.view.data.task == "classification" else 0

    def _methods(self) -> list[Method]:
        return suitable(self.view.data)

    def _pick(self, offered: list[Method]) -> Method:
        with self.row:
            name = controls.segments("method", "Method", {method.name: method.title for method in offered})
        return next(method for method in offered if method.name == name)

    def _keep(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        return self.view.keep((*key, self.fold_count, self.rule), compute)

    def _folds(self) -> Ints:
        data = self.view.data
        return validation.assign_folds(
            data.train.y, self.fold_count, stratified=bool(self._classes), seed=self.selection.seed
        )

    def _afford(self, wanted: list[Method]) -> None:
        data = self.view.data
        work.afford(
            data,
            lambda rows, _: (
                self.fold_count
                / 10
                * sum(m.estimated_seconds(rows, len(data.features), self._classes) for m in wanted)
            ),
        )

    def _assess(self, method: Method) -> Assessment:
        data = self.view.data
        self._afford([method])
        return self._keep(
            ("assessment", method.name),
            lambda: validation.assess(
                method, *data.arrays("raw"), self._folds(), scaling=data.scaling, rule=self.rule
            ),
        )

    def _assess_all(self) -> chart.Assessments:
        def attempt(method: Method) -> Assessment | InputError:
            try:
                return self._assess(method)
            except TimeLimitError:
                raise
            except SolveError as error:
                return error.with_traceback(None)

        chosen = [m for m in self._methods() if m.name == "baseline" or m.title in self.wanted]
        if len(chosen) < 2:
            raise InputError("Choose at least one method under Options.")
        self._afford(chosen)
        return self._keep(
            ("assessments", self.wanted), lambda: {method: attempt(method) for method in chosen}
        )

    def _predictors(self, results: chart.Assessments) -> predictions.Predictors:
        return {
            method.title_at(result.value): partial(chart.predictions, self.view.data, method, result.value)
            for method, result in results.items()
            if isinstance(result, Assessment) and method.name != "baseline"
        }

    def _script(self, body: str, method: Method | None = None) -> str:
        folds = (
            f"folds = validation.assign_folds(data.train.y, {self.fold_count}, "
            f"stratified={bool(self._classes)}, seed={self.selection.seed})"
        )
        return folds + (f"\nmethod = methods.named(data.task, {method.name!r})" if method else "") + body
