"""The SVM at every step of C, gamma and the degree that can be solved ahead."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from fitscope.core import progress, svm
from fitscope.core.errors import InputError, NotSeparableError, Overlap, SolveError, TimeLimitError
from fitscope.core.inputs import Floats, Labels
from fitscope.pages.charts import words
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.method_view import MethodView
from fitscope.pages.frame.view import Predictor, Tables
from fitscope.pages.source.selection import Needs, Selection
from fitscope.pages.state.parameters import as_options
from fitscope.pages.svm import chart
from fitscope.pages.svm.chart import HARD, Steps, Sweeps

PRINTING = """
for name, part in data.parts.items():
    print(name, "error:", metrics.error_rate(part.y, machine.predict(part.scaled)))

pair = machine.pairs[{pair}]
dual = pair.solution
print("w:", None if dual.w is None else dual.w.tolist(), "b:", dual.b, "objective:", dual.objective)
for i in dual.support:
    print("row", data.train.rows[pair.rows[i]], "alpha:", dual.alpha[i])
"""


class SvmView(MethodView):
    page, title, default_data = "svm", "Support vector machine", "separable"
    needs = Needs("classification")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        settings, data = self.settings, self.data
        self.kernel: str = settings.get("kernel")
        self.shows_hulls = self.kernel == "linear" and len(data.features) == 2 and settings.get("hulls")
        costs, usual_cost = _half_decades(-6, 6), "1"
        if self.kernel != "linear":
            costs.append(HARD)
        elif isinstance(hard_margin(selection), svm.Machine):
            costs, usual_cost = [*costs, HARD], HARD
        settings.get("C", options=as_options(*costs), default=usual_cost)
        if self.kernel != "linear":
            gammas = gammas_around_default(selection, 4, 4 if self.kernel == "rbf" else 1)
            settings.get("gamma", options=as_options(*gammas), default=gammas[4])
        if self.kernel == "polynomial":
            settings.get("degree")
        self.sliders = [settings.slider(name) for name in ("C", "gamma", "degree") if name in settings.used]
        self.current: Steps = tuple(slider.step for slider in self.sliders)
        self.classes = self._read_pair()

    def setting(self, steps: Steps) -> tuple[float | None, svm.Kernel | None]:
        """C and the kernel at some steps of the sliders."""
        value = {slider.key: slider.labels[step] for slider, step in zip(self.sliders, steps, strict=True)}
        c = None if value["C"] == HARD else float(value["C"])
        if self.kernel == "linear":
            return c, None
        return c, svm.Kernel(self.kernel, gamma=float(value["gamma"]), degree=int(value.get("degree", 3)))

    def machine(self) -> svm.Machine:
        """The machine at the sliders' own steps."""
        machine = self._solved_alone()
        if isinstance(machine, InputError):
            raise machine.with_traceback(None)
        return machine

    def pair(self) -> svm.Pair:
        return self.machine().pairs[self.classes]

    def pair_rows(self) -> tuple[Floats, Labels]:
        train, rows = self.data.train, self.pair().rows
        return train.scaled[rows], train.y[rows]

    def programs(self) -> tuple[svm.Solution | None, svm.DualSolution]:
        """The chosen pair's primal, which a kernel lacks, and its dual, each solved as a program of its own.

        The picture's solver skips cvxpy to keep up with a drag. Both pick the same one of equal optima.
        """
        c, kernel = self.setting(self.current)

        def solve() -> tuple[svm.Solution | None, svm.DualSolution]:
            x, y = self.pair_rows()
            return None if kernel else svm.solve_primal(x, y, c), svm.solve_dual(x, y, c, kernel)

        return self.selection.keep(("programs", self.classes, c, kernel), solve)

    def certificate(self) -> svm.Certificate:
        key = ("certificate", self.classes, self.setting(self.current))
        return self.selection.keep(key, lambda: svm.certify(*self.pair_rows(), self.pair().solution))

    def score(self, x: Floats) -> Floats:
        return self.pair().solution.decision_function(self.data.transform.scaled(x))

    def overlap(self) -> Overlap | None:
        """Why the chosen pair of classes is not separable. Its rows count within the pair's."""
        data, verdict = self.data, hard_margin(self.selection)
        if isinstance(verdict, NotSeparableError) and len(data.classes) > 2:
            rows = np.isin(data.train.y, data.classes[list(self.classes)])
            key = ("hard margin", self.classes)
            verdict = self.selection.keep(
                key, lambda: _or_why_not(lambda: svm.fit(data.train.scaled[rows], data.train.y[rows]))
            )
        return verdict.overlap if isinstance(verdict, NotSeparableError) else None

    def followed_live(self) -> list[str]:
        # With a kernel, each slider is swept at the others' current steps.
        return ["C"] if self.kernel == "linear" else []

    def scene(self) -> Scene:
        machines = {self.current: self._solved_alone()} if self.is_draft else self._machines()
        labels = {slider.key: slider.labels for slider in self.sliders}
        sweeps = Sweeps(
            labels, self.current, machines, self.classes, true_error=self._true_error if self.truth else None
        )
        if self.kernel == "linear":
            verdict = hard_margin(self.selection)
            sweeps = replace(
                sweeps, verdict=verdict, overlap=self.overlap(), with_test_rows=self._with_test_rows(verdict)
            )
        return chart.scene(
            self.data, self.plane, sweeps, self.display, hulls=self.shows_hulls, with_curves=not self.is_draft
        )

    def first_scene(self) -> Scene:
        alone = copy.copy(self)
        alone.is_draft = True
        return alone.scene()

    def script(self) -> str | None:
        if isinstance(self._solved_alone(), InputError):
            return None
        machine = fit(self.selection, *self.setting(self.current))
        return self.calls.script([machine], PRINTING.format(pair=self.classes) + self.predicting())

    def scikit_learn_call(self) -> str:
        """The same model in scikit-learn, to its default tolerance. It has no hard margin but a huge C."""
        (c, kernel), arguments = self.setting(self.current), ['kernel="linear"']
        if kernel:
            arguments = [
                f'kernel="{"rbf" if kernel.name == "rbf" else "poly"}"',
                f"gamma={kernel.gamma:.12g}",
            ]
            arguments += [] if kernel.name == "rbf" else [f"degree={kernel.degree}", "coef0=1"]
        model = f"SVC({', '.join(arguments)}, C={1e10 if c is None else c:.12g})"
        scaler = {"minmax": "MinMaxScaler", "standard": "StandardScaler"}.get(self.data.scaling)
        return f"make_pipeline({scaler}(), {model})" if scaler else model

    def tables(self) -> Tables:
        return {"Alphas and roles": lambda: chart.row_table(self.data, self.pair(), self.certificate())}

    def predictors(self) -> dict[str, Predictor]:
        def predict(x: Floats) -> Labels:
            return self.machine().predict(self.data.transform.scaled(x))

        return {"svm": Predictor("SVM", predict, "machine.predict(data.transform.scaled(x))")}

    def _read_pair(self) -> tuple[int, int]:
        if len(self.data.classes) == 2:
            return 0, 1
        names = words.distinct(self.data.classes[: svm.MAX_CLASSES].tolist(), 14)
        pairs = {f"{i + 1}-{j + 1}": (i, j) for i, j in combinations(range(len(names)), 2)}
        titles = {text: f"{names[i]} against {names[j]}" for text, (i, j) in pairs.items()}
        return pairs[self.settings.get("pair", options=titles)]

    def _true_error(self, machine: svm.Machine) -> float:
        assert self.truth
        return float(self.truth.error(machine.predict(self.data.transform.scaled(self.truth.points))))

    def _solved_alone(self) -> svm.Machine | InputError:
        """The machine at the sliders' own steps, or why there is none, without waiting for a sweep."""
        selection, (c, kernel) = self.selection, self.setting(self.current)
        if c is None and kernel is None:
            verdict = hard_margin(selection)
            # A point dragged across the gap ends the hard margin. The page will then open at C = 1.
            return verdict if isinstance(verdict, svm.Machine) else fit(selection, 1.0)
        return selection.keep(("machine", c, kernel), lambda: _or_why_not(lambda: fit(selection, c, kernel)))

    def _machines(self) -> dict[Steps, svm.Machine | InputError]:
        """A machine at each step of each slider, with the other sliders held still."""
        here, train, count = self.current, self.data.train, len(self.sliders)
        machines: dict[Steps, svm.Machine | InputError] = {}
        for axis in reversed(range(count)):
            along = [
                (*here[:axis], step, *here[axis + 1 :]) for step in range(len(self.sliders[axis].labels))
            ]
            # A kernel's hard margin can be very slow to find, so it is solved only on request.
            soft = [steps for steps in along if self.setting(steps)[0] is not None]
            with progress.step(count - 1 - axis, count):
                settings = [self.setting(steps) for steps in soft]
                swept = self.calls.run("machines", svm.sweep, train.scaled, train.y, settings) if soft else []
            machines |= zip(soft, swept, strict=True)
        costs = self.sliders[0].labels
        if self.kernel != "linear":
            machines[here] = self._solved_alone()
        elif costs[-1] == HARD:
            machines[(len(costs) - 1,)] = hard_margin(self.selection)
        return machines

    def _with_test_rows(self, verdict: svm.Machine | InputError) -> svm.Machine | InputError | None:
        """The hard margin of training and test rows together, if the training rows alone have one."""
        train, test = self.data.train, self.data.test
        if not (test and isinstance(verdict, svm.Machine)):
            return None
        x, y = np.vstack([train.scaled, test.scaled]), np.concatenate([train.y, test.y])
        return self.selection.keep(("hard margin of all rows",), lambda: _or_why_not(lambda: svm.fit(x, y)))


def fit(selection: Selection, c: float | None = None, kernel: svm.Kernel | None = None) -> svm.Machine:
    train = selection.data.train
    setting = (c, kernel) if kernel else (c,) if c else ()
    return selection.calls.run("machine", svm.fit, train.scaled, train.y, *setting)


def hard_margin(selection: Selection) -> svm.Machine | InputError:
    """The linear hard margin, or why there is none."""
    return selection.keep(("hard margin",), lambda: _or_why_not(lambda: fit(selection)))


def _or_why_not(solve: Callable[[], svm.Machine]) -> svm.Machine | InputError:
    try:
        return solve()
    except TimeLimitError:
        raise  # it says nothing about the data, so it must not be kept as the answer
    except (NotSeparableError, SolveError) as error:
        return error.with_traceback(None)


def gammas_around_default(selection: Selection, below: int, above: int) -> list[str]:
    """The round gamma nearest the default, with this many half decades on each side."""
    default = selection.keep(("gamma",), lambda: svm.default_gamma(selection.data.train.scaled))
    middle = round(2 * math.log10(default))
    return _half_decades(middle - below, middle + above)


def _half_decades(low: int, high: int) -> list[str]:
    """0.1, 0.3, 1, 3, 10 for -2 to 2."""
    return [f"{float(f'{3 if half % 2 else 1}e{half // 2}'):g}" for half in range(low, high + 1)]
