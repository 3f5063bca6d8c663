"""Compare's views, one for each tab. All choose settings by cross-validation on the training rows."""

from collections.abc import Callable, Sequence
from functools import partial

from fitscope.core import bias_variance, methods, progress, svm, validation
from fitscope.core.datasets import DATASETS
from fitscope.core.errors import InputError, SolveError, TimeLimitError
from fitscope.core.inputs import Floats, Ints
from fitscope.core.methods import Method
from fitscope.core.validation import Assessment, LearningCurve
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Scene
from fitscope.pages.compare import bias_variance_chart, chart
from fitscope.pages.frame.table_html import table_html
from fitscope.pages.frame.view import Predictor, Tables, View
from fitscope.pages.knn import asking
from fitscope.pages.source.selection import Needs, Selection
from fitscope.pages.state.calls import Code
from fitscope.pages.svm.view import gammas_around_default

MOST_FOLDS = 20


class CompareView(View):
    """`offered` holds the methods that suit the data, the baseline first."""

    page, default_data = "compare", "moons"
    needs = Needs(has_folds=True)

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        data = self.data
        self.classes = len(data.classes) if data.task == "classification" else 0
        self.offered = methods.suitable(data.task, len(data.train), len(data.features), self.classes)

    def read_method(self, offered: list[Method]) -> Method:
        """The one method of a tab that draws curves, whose axis is a setting too."""
        self.display = Display(self.settings.get("axis"))
        name = self.settings.get("method", options={method.name: method.title for method in offered})
        return next(method for method in offered if method.name == name)

    def named(self, method: Method, **options: object) -> Method:
        """The method as a script gets it."""
        return self.calls.run(f"{method.name}_method", methods.named, method.task, method.name, **options)


class CrossValidatedView(CompareView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.fold_count: int = self.settings.get("folds", high=max(2, min(MOST_FOLDS, len(self.data.train))))
        self.rule: str = self.settings.get("rule")
        self.seed: int = selection.recipe["seed"]

    def with_options(self, chosen: list[Method]) -> list[Method]:
        """The methods with the visitor's tie rule, where they have one."""
        options = {}
        if any("y_tie" in method.options for method in chosen):
            options["y_tie"] = asking.y_tie(self.settings, self.data, None)[0]
        return [self.named(method, **method.with_options(options).options) for method in chosen]

    def folds(self) -> Ints:
        y, count = self.data.train.y, self.fold_count
        return self.calls.run(
            "folds", validation.assign_folds, y, count, stratified=bool(self.classes), seed=self.seed
        )

    def assess(self, method: Method) -> Assessment:
        data = self.data
        return self.calls.run(
            f"{method.name}_result",
            validation.assess,
            method,
            *data.arrays("raw"),
            self.folds(),
            scaling=data.scaling,
            rule=self.rule,
        )


class SideBySideView(CrossValidatedView):
    title, rest = "Side by side", "Fitting the other methods"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        baseline, *others = self.offered
        titles = [method.title for method in others]
        wanted = self.settings.get("methods", options=tuple(titles), default=titles)
        self.chosen = self.with_options([baseline, *(method for method in others if method.title in wanted)])
        self.gammas: list[float] = []
        if any("gamma" in method.options for method in self.chosen) and self.settings.get("tune_gamma"):
            self.gammas = [float(gamma) for gamma in gammas_around_default(selection, 1, 3)]
        # The first partial scene has the baseline and one method, and each later one has one more.
        self.parts = max(0, len(self.chosen) - 2)

    def candidates(self, method: Method) -> list[Method]:
        """The method at each gamma to try, or else just the method."""
        if "gamma" in method.options and self.gammas:
            return [self.named(method, gamma=gamma) for gamma in self.gammas]
        return [method]

    def left_out(self) -> list[str]:
        """A sentence for each method of this task that the data does not suit."""
        rows, features, said = len(self.data.train), len(self.data.features), []
        for method in methods.METHODS:
            if method.task != self.data.task or method.suits(rows, features, self.classes):
                continue
            if method.suits(rows, 1, self.classes):
                reason = f"it takes one feature, not {features:,}"
            elif method.suits(2, features, self.classes):
                reason = f"{rows:,} training rows are too many for it"
            else:
                reason = f"{self.classes:,} classes are too many for it"
            said.append(f"{method.title} is left out: {reason}.")
        return said

    def page_of(self, method: Method, value: float) -> tuple[str, dict[str, object]]:
        """The page and the settings that show a method at its chosen value. Some have only their tab here."""
        if method.name == "knn" and self.classes:
            y_tie = method.options["y_tie"]
            return "knn", {"k": value, "y_tie": asking.NEAREST if y_tie is None else y_tie}
        if method.name == "rbf_svm":
            gamma = method.options["gamma"] or svm.default_gamma(self.data.train.scaled)
            return "svm", {"kernel": "rbf", "C": value, "gamma": gamma}
        pages: dict[str, tuple[str, dict[str, object]]] = {
            "knn": ("regression", {"model": "knn", "k": value}),
            "polynomial": ("regression", {"model": "polynomial", "degree": value}),
            "linear_regression": ("regression", {"model": "polynomial", "degree": 1}),
            "least_squares": ("least_squares", {"degree": value}),
            "linear_svm": ("svm", {"C": value}),
        }
        tab = {"tab": "validation", "method": method.name, "folds": self.fold_count, "rule": self.rule}
        return pages.get(method.name, ("compare", tab))

    def assessments(self, part: int | None = None) -> chart.Assessments:
        """Each method's result, or why it has none. It is None for those that a `part` leaves for later."""

        def attempt(method: Method) -> Assessment | InputError:
            try:
                return self.assess(method)
            except TimeLimitError:
                raise  # it says nothing about the method, so it must not be kept as its result
            except SolveError as error:
                return error.with_traceback(None)

        def best(candidates: list[Method]) -> tuple[Method, Assessment | InputError]:
            results = {}
            for index, method in enumerate(candidates):
                with progress.step(index, len(candidates)):
                    results[method] = attempt(method)
            solved = {
                m: found.cross_validated for m, found in results.items() if isinstance(found, Assessment)
            }
            winner = min(solved, key=solved.__getitem__, default=candidates[0])
            return winner, results[winner]

        if len(self.chosen) < 2:
            raise InputError("Choose at least one method under Options.")
        # A kernel method is by far the slowest, so it keeps no other waiting.
        in_turn = sorted(self.chosen, key=lambda method: "gamma" in method.options)
        due = in_turn if part is None else in_turn[: part + 2]
        found: dict[Method, tuple[Method, Assessment | InputError | None]] = {
            m: (m, None) for m in self.chosen
        }
        for method in due:
            tried = self.candidates(method)
            key = ("assessment", tried, self.fold_count, self.rule)
            found[method] = self.selection.keep(key, partial(best, tried))
        return dict(found.values())

    def scene(self) -> Scene:
        return self.partial_scene(self.parts)

    def partial_scene(self, part: int) -> Scene:
        def picture(method: Method, value: float) -> chart.Picture:
            draw = partial(chart.picture, self.data, self.plane, method, value)
            return self.selection.keep(("picture", self.plane.key, method, value), draw)

        return chart.side_by_side(self.data, self.plane, self.assessments(part), picture)

    def script(self) -> str:
        solved = [
            self.named(method, **method.options)
            for method, result in self.assessments().items()
            if isinstance(result, Assessment)
        ]
        rows = "".join(f"    ({method.title!r}, {method.name}_result),\n" for method in solved)
        printing = (
            f"results = [\n{rows}]\nfor title, result in results:\n"
            '    print(title, result.value, result.train, result.cross_validated, result.test, sep="\\t")'
        )
        return self.calls.script(map(self.assess, solved), f"{printing}\n{self.predicting()}")

    def table_under_picture(
        self, part: int | None = None, links: Sequence[tuple[str, str] | None] = ()
    ) -> str:
        table = chart.table(self.data, self.assessments(part))
        rates = [name for name in table.columns if name.endswith("error")] if self.classes else []
        return table_html(table, 4, rates, links)

    def tables(self) -> Tables:
        return {"Comparison": lambda: chart.table(self.data, self.assessments())}

    def predictors(self) -> dict[str, Predictor]:
        return {
            method.name: Predictor(
                method.title_at(result.value),
                partial(chart.predictions, self.data, method, result.value),
                f"{method.name}_method.predict_path(data.train.raw, data.train.y, x, "
                f"[{method.name}_result.value], data.scaling)[0]",
            )
            for method, result in list(self.assessments().items())[1:]
            if isinstance(result, Assessment)
        }


class ValidationView(CrossValidatedView):
    title = "Cross-validation"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        (self.method,) = self.with_options([self.read_method([m for m in self.offered if m.setting])])

    def scene(self) -> Scene:
        return chart.cross_validation(
            self.data, self.method, self.assess(self.method), self.folds(), self.display
        )

    def script(self) -> str:
        printing = f"""
found = {self.method.name}_result.validation
for row in zip(found.values, found.train, found.mean, found.standard_error):
    print(*row, sep="\\t")
print("minimum:", found.best, "within one standard error:", found.one_standard_error)
"""
        return self.calls.script([self.assess(self.method)], printing)


class LearningView(CrossValidatedView):
    title = "Learning curve"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        (self.method,) = self.with_options([self.read_method(self.offered[1:])])

    def curve(self) -> LearningCurve:
        train, value = self.data.train, self.assess(self.method).value
        return self.calls.run(
            "curve",
            validation.learning_curve,
            self.method,
            value,
            train.raw,
            train.y,
            self.folds(),
            scaling=self.data.scaling,
            seed=self.seed,
        )

    def scene(self) -> Scene:
        return chart.learning(
            self.data, self.method, self.assess(self.method).value, self.curve(), self.display
        )

    def script(self) -> str:
        printing = """
for row in zip(curve.sizes, curve.train, curve.validation, curve.standard_error):
    print(*row, sep="\\t")
"""
        return self.calls.script([self.curve()], printing)


class BiasVarianceView(CompareView):
    title = "Bias and variance"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        if not self.is_possible(selection):
            raise InputError("Bias and variance are drawn for regression on one feature.")
        self.method = self.named(
            self.read_method([methods.named("regression", name) for name in ("polynomial", "knn")])
        )
        assert self.method.setting
        self.setting, values = self.method.setting, self.method.values(len(self.data.train), 1)
        self.settings.get(self.setting.name, high=int(values.max()))
        self.sliders = [self.settings.slider(self.setting.name)]

    @staticmethod
    def is_possible(selection: Selection) -> bool:
        return selection.data.task == "regression" and len(selection.data.features) == 1

    def _true_function(self) -> Callable[[Floats], Floats] | None:
        return DATASETS[self.selection.source.dataset.id].truth if self.selection.truth() else None

    def decomposition(self) -> bias_variance.Decomposition:
        train, truth, seed = self.data.train, self._true_function(), self.selection.recipe["seed"]
        grid = bias_variance_chart.grid(self.plane)
        spacing = f"np.linspace({grid[0]}, {grid[-1]}, {len(grid)})"
        self.calls.define(grid, Code(spacing, spacing, imports=frozenset({"numpy"})))
        if truth is None:
            return self.calls.run(
                "found", bias_variance.bootstrap, self.method, train.x, train.y, grid, seed=seed
            )
        function = f"datasets.DATASETS[{self.selection.source.dataset.id!r}].truth"
        self.calls.define(truth, Code(function, function))
        noise = self.settings.used["noise"].value
        return self.calls.run(
            "found", bias_variance.simulate, self.method, train.x, truth, noise, grid, seed=seed
        )

    def scene(self) -> Scene:
        truth = self._true_function()
        on_grid = truth(bias_variance_chart.grid(self.plane)) if truth else None
        return bias_variance_chart.scene(
            self.data, self.plane, self.setting, self.decomposition(), on_grid, self.display
        )

    def script(self) -> str:
        printing = """
for row in zip(found.values, found.bias_squared, found.variance, found.error):
    print(*row, sep="\\t")
"""
        return self.calls.script([self.decomposition()], printing)


# By the name of their tab.
VIEWS: dict[str, type[CompareView]] = {
    "side_by_side": SideBySideView,
    "validation": ValidationView,
    "learning": LearningView,
    "bias_variance": BiasVarianceView,
    "predict": SideBySideView,
}
