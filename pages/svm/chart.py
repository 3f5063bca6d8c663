"""The SVM page's scene: a machine at each step of C, gamma and the degree, and the curves along them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitscope.core import metrics, parallel, svm
from fitscope.core.errors import InputError, NotSeparableError, Overlap
from fitscope.core.inputs import Floats
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, points, style, words
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Frame, Headline, Layer, Mark, Panel, Scene
from fitscope.pages.svm import boundary

HARD = "∞"  # the step of C that is the hard margin
Steps = tuple[int, ...]


@dataclass(frozen=True)
class Sweeps:
    """Machines by their steps along `labels`' sliders, of which `current` are the page's.

    With the linear kernel, `verdict` is the training rows' hard margin or why there is none, and `overlap`
    is the chosen pair's. `with_test_rows` is the verdict on all rows, if the training rows are separable.
    """

    labels: Mapping[str, tuple[str, ...]]
    current: Steps
    machines: Mapping[Steps, svm.Machine | InputError]
    pair: tuple[int, int]
    verdict: svm.Machine | InputError | None = None
    overlap: Overlap | None = None
    with_test_rows: svm.Machine | InputError | None = None
    true_error: Callable[[svm.Machine], float] | None = None

    def along(self, slider: str) -> list[Steps]:
        axis = list(self.labels).index(slider)
        return [
            (*self.current[:axis], step, *self.current[axis + 1 :])
            for step in range(len(self.labels[slider]))
        ]


def scene(
    data: Prepared, plane: Plane, sweeps: Sweeps, display: Display, *, hulls: bool, with_curves: bool
) -> Scene:
    """Without curves, as in mid-drag, their panels keep their last pictures."""
    features, linear = len(data.features), sweeps.verdict is not None
    # A kernel's hard margin is solved at one gamma only, which makes no curve.
    is_hard = sweeps.labels["C"][sweeps.current[0]] == HARD
    sliders = ["C", "gamma"] if "gamma" in sweeps.labels and not is_hard else ["C"]

    def at(steps: Steps) -> tuple[dict[str, float], Frame]:
        machine = sweeps.machines[steps]
        outcome = _outcome(data, machine, sweeps.true_error)
        on_curves = {name: _marker(sweeps, name, steps, outcome) for name in sliders if with_curves}
        if isinstance(machine, InputError):
            empty = {"fit": style.figure([], style.axis(""), style.axis(""))} if features > 2 else {}
            return outcome, Frame(
                on_curves, empty, (Headline("No answer", words.UNDEFINED),), (str(machine),)
            )
        pair, figures = machine.pairs[sweeps.pair], {}
        if features <= 2:
            drawn = boundary.plane_marks(data, plane, machine, sweeps.pair)
            drawn += boundary.hull_marks(data, plane, pair, sweeps.overlap) if hulls else []
        elif features == 3 and linear:
            drawn, figures = [], {"fit": boundary.space(data, pair)}
        else:
            drawn, figures = boundary.histogram_marks(), {"fit": boundary.histogram(data, pair)}
        return outcome, Frame(
            {"fit": drawn} | on_curves,
            figures,
            _headlines(data, sweeps, pair, outcome, display),
            (_sentence(data, sweeps, machine),),
            {"fit": overlap_sentence(data, pair, sweeps.overlap)} if hulls and sweeps.overlap else {},
        )

    found = dict(zip(sweeps.machines, parallel.map(at, sweeps.machines), strict=True))
    outcomes = {steps: outcome for steps, (outcome, _) in found.items()}
    frames = {steps: frame for steps, (_, frame) in found.items()}
    curves = [
        _curve(data, sweeps, name, outcomes, display)
        if with_curves
        else Panel(name, _curve_title(sweeps, name))
        for name in sliders
    ]
    return Scene((_fit_panel(data, plane, sweeps), *curves), (Layer(tuple(sweeps.labels), frames),))


def hyperplane(data: Prepared, w: Floats | None, b: float) -> list[float]:
    """w, if there is one, and then b, as they are to be written."""
    weights = [] if w is None else words.denoised(w, np.abs(data.train.scaled).max(axis=0)).tolist()
    return [*weights, float(words.denoised(b, 1))]


def row_table(data: Prepared, pair: svm.Pair, proof: svm.Certificate) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Row": data.train.rows[pair.rows],
            "Class": data.train.y[pair.rows],
            "α": pair.solution.alpha,
            "Margin y f(x)": proof.margins,
            "Slack ξ": proof.slack,
            "Role": proof.roles,
        }
    )


def uniqueness(proof: svm.Certificate) -> str:
    said, (low, high) = "The alphas are unique.", proof.b_range
    if not proof.alpha_unique:
        said = (
            "The alphas are not unique: others give the same w and objective, perhaps with fewer support "
            "vectors."
        )
    if low != high:
        said += (
            f" b is not unique: any b from {words.exact(low)} to {words.exact(high)} is optimal, and the "
            "midpoint is shown."
        )
    return said


def overlap_sentence(data: Prepared, pair: svm.Pair, overlap: Overlap) -> str:
    rows = pair.rows[overlap.rows]
    first, second = (data.train.rows[rows[data.train.y[rows] == label]] for label in pair.solution.classes)
    names = [
        f"{'row' if len(group) == 1 else 'a mix of rows'} {words.series(group, 4)}"
        for group in (first, second)
    ]
    classes = words.distinct(pair.solution.classes.tolist(), 16)
    return (
        f"Not separable: {names[0]} (class {classes[0]}) is the same point as {names[1]} (class "
        f"{classes[1]})."
    )


def _fit_panel(data: Prepared, plane: Plane, sweeps: Sweeps) -> Panel:
    which = " against ".join(words.distinct(data.classes.tolist(), 16)[index] for index in sweeps.pair)
    suffix = f" of {which}" if len(data.classes) > 2 else ""
    if len(data.features) <= 2:
        keys = [
            style.key("boundary", layer="fit"),
            style.key("margin", dash="dash", width=1.3, layer="margins"),
            style.key("support vector", symbol="circle-open-dot", layer="support"),
        ]
        return points.panel(
            data,
            plane,
            f"{'Threshold' if len(data.features) == 1 else 'Boundary'} and margins{suffix}",
            keys,
        )
    if len(data.features) == 3 and sweeps.verdict is not None:
        axes = ", on unequal axes" if boundary.is_stretched(data) else ""
        return Panel("fit", f"Plane and margins{suffix}, which you can turn{axes}{points.sample_note(data)}")
    return Panel(
        "fit", f"Decision values{suffix}, from all {len(data.features)} features", term="decision_values"
    )


def _outcome(
    data: Prepared, machine: svm.Machine | InputError, true_error: Callable[[svm.Machine], float] | None
) -> dict[str, float]:
    """Each error by its name, and last the number of support vectors."""
    if isinstance(machine, InputError):
        return dict.fromkeys([*data.parts, *(["true"] if true_error else []), "support"], np.nan)
    rates = {
        name: metrics.error_rate(part.y, machine.predict(part.scaled)) for name, part in data.parts.items()
    }
    return rates | ({"true": true_error(machine)} if true_error else {}) | {"support": len(machine.support)}


def _series(outcomes: list[dict[str, float]]) -> dict[str, Floats]:
    return {name: np.array([outcome[name] for outcome in outcomes]) for name in list(outcomes[0])[:-1]}


def _marker(sweeps: Sweeps, slider: str, steps: Steps, outcome: dict[str, float]) -> list[Mark]:
    if steps not in sweeps.along(slider):
        return []
    step = steps[list(sweeps.labels).index(slider)]
    return errors.marker(step, _series([outcome]), 0)


def _curve_title(sweeps: Sweeps, slider: str) -> str:
    held = [
        f"{name} = {labels[step]}"
        for (name, labels), step in zip(sweeps.labels.items(), sweeps.current, strict=True)
        if name != slider
    ]
    return f"Error against {slider}, at {words.series(held)}" if held else "Error against C"


def _curve(
    data: Prepared, sweeps: Sweeps, slider: str, outcomes: Mapping[Steps, dict[str, float]], display: Display
) -> Panel:
    labels, missing = sweeps.labels[slider], _outcome(data, InputError(), sweeps.true_error)
    along = [outcomes.get(steps, missing) for steps in sweeps.along(slider)]
    series, support = _series(along), np.array([outcome["support"] for outcome in along], float)
    table = errors.numbers(data, slider, list(labels), series)
    table["support vectors"] = pd.array(support, dtype="Int64")
    title = _curve_title(sweeps, slider)
    steps = np.arange(len(labels))
    figure = errors.curve_figure(data, steps, series, errors.steps_axis(slider, labels), display)
    bars = {
        "type": "bar",
        "x": steps,
        "y": support,
        "yaxis": "y2",
        "marker": {"color": "rgba(128,128,128,0.2)"},
    }
    figure["data"].append(bars | {"name": "support vectors", "legendgroup": "support_count"})
    figure["layout"]["xaxis"]["unifiedhovertitle"] = {"text": " "}
    figure["layout"] |= {
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": "white", "font": {"color": "#222"}},
    }
    if "support_count" not in display.folded:
        figure["layout"]["margin"]["r"] = 48
    look = {"overlaying": "y", "side": "right", "showgrid": False, "rangemode": "tozero", "tickmode": "auto"}
    figure["layout"]["yaxis2"] = style.axis("support vectors", nticks=5, **look)
    if len(sweeps.labels) > 1:
        figure = style.stacked(figure, legend=slider == "C")
    return Panel(slider, title, figure, numbers=table)


def _headlines(
    data: Prepared, sweeps: Sweeps, pair: svm.Pair, outcome: dict[str, float], display: Display
) -> tuple[Headline, ...]:
    has_pairs, solution = len(data.classes) > 2, pair.solution
    label = "Support vectors of this pair" if has_pairs else "Support vectors"
    cards = [
        boundary.margin_headline(data, "Margin", solution.margin),
        Headline(label, f"{len(solution.support):,}", f"of {len(pair.rows):,} rows", term="support"),
    ]
    if sweeps.verdict is not None:
        answer = "Undecided"
        if isinstance(sweeps.verdict, svm.Machine | NotSeparableError):
            answer = "Yes" if isinstance(sweeps.verdict, svm.Machine) else "No"
        label = "Training rows separable" if data.test else "Separable"
        margin = "hard margin" if solution.c is None else "soft margin"
        cards.append(
            Headline(f"{label}, every pair" if has_pairs else label, answer, margin, term="separable")
        )
    return (
        *errors.headlines(data, _series([outcome]), 0, display),
        *(replace(card, is_minor=True) for card in cards),
    )


def _sentence(data: Prepared, sweeps: Sweeps, machine: svm.Machine) -> str:
    pair = machine.pairs[sweeps.pair]
    solution, support = pair.solution, pair.solution.support
    if isinstance(sweeps.with_test_rows, NotSeparableError):
        rows = sum(len(part) for part in data.parts.values())
        return f"The {len(data.train):,} training rows are separable, but all {rows:,} rows together are not."
    if solution.c is not None:
        inside = int(np.count_nonzero(solution.alpha == solution.c))
        if inside:
            reason = "No straight boundary parts the classes, so" if sweeps.overlap else "At this C,"
            return f"{reason} the SVM lets {words.count(inside, 'row')} into its margin or beyond it."
    held_by = f"{len(support):,} rows"
    if len(support) <= 8:
        held_by = f"rows {words.series(data.train.rows[pair.rows[support]])}"
    said = f"The margin is as wide as it can be without a row inside it, and {held_by} hold it in place"
    if solution.w is None or len(solution.w) > 3:
        return f"{said}."
    *w, b = hyperplane(data, solution.w, solution.b)
    scaled = "" if data.scaling == "none" else ", on the scaled features"
    return f"{said}: w = {words.vector(w)} and b = {words.number(b)}{scaled}."
