"""The SVM page's sliders, and the machines to solve so that the picture can follow them."""

import math
from dataclasses import dataclass

from fitscope.core import svm
from fitscope.core.errors import InputError, NotSeparableError, Overlap, SolveError
from fitscope.pages.charts.scene import Slider
from fitscope.pages.charts.svm import Steps, Study
from fitscope.pages.ui import controls, work
from fitscope.pages.ui.method_page import View

HARD = "∞"
KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"}
# Curves and live pictures are prepared ahead only if that is estimated to take no longer than this.
SWEEP_SECONDS = 15


@dataclass(frozen=True)
class Plan:
    kernel: str
    sliders: list[Slider]

    @property
    def current(self) -> Steps:
        return tuple(slider.step for slider in self.sliders)

    def setting(self, steps: Steps) -> tuple[float | None, svm.Kernel | None]:
        """C and the kernel at some steps of the sliders."""
        value = {slider.key: slider.labels[step] for slider, step in zip(self.sliders, steps, strict=True)}
        c = None if value["C"] == HARD else float(value["C"])
        if self.kernel == "linear":
            return c, None
        return c, svm.Kernel(self.kernel, gamma=float(value["gamma"]), degree=int(value.get("degree", 3)))

    def is_swept(self, view: View) -> bool:
        steps = sum(len(slider.labels) for slider in self.sliders)
        return (
            not view.is_draft
            and steps * _seconds(view, len(view.data.train), self.setting(self.current)[1]) <= SWEEP_SECONDS
        )


def sliders_for(view: View, kernel: str) -> Plan:
    separable = kernel == "linear" and isinstance(hard_margin(view), svm.Machine)
    costs = [*_half_decades(-6, 6), *[HARD] * separable]
    hint = "What each unit of slack costs." + " At ∞ none is allowed: the hard margin." * separable
    sliders = [
        controls.live_steps("C", "C", costs, len(costs) - 1 if separable else costs.index("1"), help=hint)
    ]
    if kernel != "linear":
        usual = round(
            2 * math.log10(view.keep(("gamma",), lambda: svm.default_gamma(view.data.train.scaled)))
        )
        gammas = _half_decades(usual - 4, usual + (4 if kernel == "rbf" else 1))
        formula = (
            "exp(−gamma ‖x − z‖²)" if kernel == "rbf" else "(gamma ⟨x, z⟩ + 1) to the power of the degree"
        )
        sliders.append(controls.live_steps("gamma", "gamma", gammas, 4, help=f"The kernel is {formula}."))
    if kernel == "polynomial":
        sliders.append(controls.live_range("degree", "Degree", 1, 6, 3))
    return Plan(kernel, sliders)


def hard_margin(view: View) -> svm.Machine | InputError:
    """The linear hard margin, or why there is none."""

    def attempt() -> svm.Machine | InputError:
        work.afford(view.data, lambda train, _: 2 * _seconds(view, train, None))
        try:
            return svm.fit(view.data.train.scaled, view.data.train.y)
        except (NotSeparableError, SolveError) as error:
            return error.with_traceback(None)

    return view.keep(("hard margin",), attempt)


def overlap(view: View, pair: tuple[int, int]) -> Overlap | None:
    """Why one pair of classes is not separable. Its rows count within the pair's."""
    train, verdict = view.data.train, hard_margin(view)
    if not isinstance(verdict, NotSeparableError):
        return None
    if len(view.data.classes) == 2:
        return verdict.overlap

    def attempt() -> Overlap | None:
        rows = (train.y == view.data.classes[pair[0]]) | (train.y == view.data.classes[pair[1]])
        try:
            svm.fit(train.scaled[rows], train.y[rows])
        except NotSeparableError as error:
            return error.overlap
        return None

    return view.keep(("overlap", pair), attempt)


def machine(view: View, plan: Plan) -> svm.Machine | InputError:
    """The machine at the sliders' own steps: the very one that the picture shows."""
    return _line(view, plan, 0)[plan.current]


def study(view: View, plan: Plan, pair: tuple[int, int]) -> Study:
    machines: dict[Steps, svm.Machine | InputError] = {}
    for axis in reversed(range(len(plan.sliders) if plan.is_swept(view) else 1)):
        machines |= _line(view, plan, axis)
    linear = plan.kernel == "linear"
    labels = {slider.key: slider.labels for slider in plan.sliders}
    return Study(
        labels,
        plan.current,
        machines,
        hard_margin(view) if linear else None,
        pair,
        overlap(view, pair) if linear else None,
    )


def _line(view: View, plan: Plan, axis: int) -> dict[Steps, svm.Machine | InputError]:
    """The machines along one slider, with the others held still."""
    here, train = plan.current, view.data.train
    moves = range(len(plan.sliders[axis].labels)) if plan.is_swept(view) else [here[axis]]
    settings = {
        steps: plan.setting(steps) for steps in ((*here[:axis], step, *here[axis + 1 :]) for step in moves)
    }

    def solve() -> list[svm.Machine | InputError]:
        work.afford(view.data, lambda rows, _: len(moves) * _seconds(view, rows, plan.setting(here)[1]))
        # A point dragged across the gap ends the hard margin; the page will then open at C = 1.
        hard = hard_margin(view) if any(c is None for c, _ in settings.values()) else None
        wanted = [
            (1.0 if c is None else c, kernel)
            for c, kernel in settings.values()
            if c or not isinstance(hard, svm.Machine)
        ]
        solved: list[svm.Machine | InputError] = [*svm.sweep(train.scaled, train.y, wanted)] if wanted else []
        return [*solved, hard] if isinstance(hard, svm.Machine) else solved

    return dict(zip(settings, view.keep(("machines", *settings.values()), solve), strict=True))


def _seconds(view: View, rows: int, kernel: svm.Kernel | None) -> float:
    classes = len(view.data.classes)
    return (
        classes
        * (classes - 1)
        / 2
        * svm.estimated_seconds(2 * rows // classes, len(view.data.features), kernel)
    )


def _half_decades(low: int, high: int) -> list[str]:
    """0.1, 0.3, 1, 3, 10 for -2 to 2."""
    return [f"{float(f'{3 if half % 2 else 1}e{half // 2}'):g}" for half in range(low, high + 1)]
