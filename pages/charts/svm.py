"""The SVM page's scene: a machine at each step of C, gamma and the degree, and the curves along them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from fitscope.core import metrics, svm
from fitscope.core.errors import InputError, NotSeparableError, Overlap
from fitscope.core.inputs import Floats
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, points, style, svm_boundary, words
from fitscope.pages.charts.scene import Figure, Frame, Headline, Layer, Mark, Panel, Scene

Steps = tuple[int, ...]


@dataclass(frozen=True)
class Study:
    """Machines by their steps along `labels`' sliders, of which `current` are the page's.

    `verdict` is the hard margin's machine, or why there is none; it is None with a kernel.
    """

    labels: Mapping[str, tuple[str, ...]]
    current: Steps
    machines: Mapping[Steps, svm.Machine | InputError]
    verdict: svm.Machine | InputError | None
    pair: tuple[int, int]
    overlap: Overlap | None

    def along(self, slider: str) -> list[Steps]:
        axis = list(self.labels).index(slider)
        return [
            (*self.current[:axis], step, *self.current[axis + 1 :])
            for step in range(len(self.labels[slider]))
        ]


def scene(data: Prepared, plane: Plane, study: Study, *, hulls: bool, with_curves: bool) -> Scene:
    """Without curves, as in mid-drag, their panels keep their last pictures."""
    features, linear = len(data.features), study.verdict is not None
    outcomes = {steps: _outcome(data, machine) for steps, machine in study.machines.items()}
    sliders = [name for name in study.labels if name != "degree"]
    frames = {}
    for steps, machine in study.machines.items():
        on_curves = {name: _marker(study, name, steps, outcomes[steps]) for name in sliders if with_curves}
        if isinstance(machine, InputError):
            empty = {"fit": style.figure([], style.axis(""), style.axis(""))} if features > 2 else {}
            frames[steps] = Frame(
                on_curves, empty, (Headline("No answer", words.UNDEFINED),), (str(machine),)
            )
            continue
        pair, figures = machine.pairs[study.pair], {}
        if features <= 2:
            drawn = svm_boundary.plane_marks(data, plane, machine, study.pair)
            drawn += svm_boundary.hull_marks(data, plane, pair, study.overlap) if hulls else []
        elif features == 3 and linear:
            drawn, figures = [], {"fit": svm_boundary.space(data, pair)}
        else:
            drawn, figures = svm_boundary.histogram_marks(), {"fit": svm_boundary.histogram(data, pair)}
        frames[steps] = Frame(
            {"fit": drawn} | on_curves,
            figures,
            _headlines(data, study, pair, outcomes[steps]),
            _sentences(data, study, machine),
        )
    curves = [
        _curve(data, study, name, outcomes) if with_curves else Panel(name, _curve_title(study, name))
        for name in sliders
    ]
    return Scene((_fit_panel(data, plane, study), *curves), (Layer(tuple(study.labels), frames),))


def hyperplane(data: Prepared, w: Floats | None, b: float) -> list[float]:
    """w, if there is one, and then b, as they are to be written."""
    weights = [] if w is None else words.denoised(w, np.abs(data.train.scaled).max(axis=0)).tolist()
    return [*weights, float(words.denoised(b, 1))]


def overlap_sentence(data: Prepared, pair: svm.Pair, overlap: Overlap) -> str:
    rows = pair.rows[overlap.rows]
    first, second = (data.train.rows[rows[data.train.y[rows] == label]] for label in pair.solution.classes)
    names = [
        f"{'row' if len(group) == 1 else 'a mix of rows'} {words.series(group, 4)}"
        for group in (first, second)
    ]
    classes = [words.short(label, 16) for label in pair.solution.classes]
    return (
        f"Not separable: {names[0]} (class {classes[0]}) is the same point as {names[1]} (class "
        f"{classes[1]})."
    )


def _fit_panel(data: Prepared, plane: Plane, study: Study) -> Panel:
    which = " against ".join(words.short(data.classes[index], 16) for index in study.pair)
    suffix = f" of {which}" * (len(data.classes) > 2)
    if len(data.features) <= 2:
        keys = [
            style.key("margin", dash="dash"),
            style.key("support vector", symbol="circle-open-dot"),
        ]
        return points.panel(
            data,
            plane,
            f"{'Threshold' if len(data.features) == 1 else 'Boundary'} and margins{suffix}",
            keys,
        )
    if len(data.features) == 3 and study.verdict is not None:
        return Panel("fit", f"Plane and margins{suffix}, which you can turn{points.sample_note(data)}")
    return Panel("fit", f"Decision values{suffix}, from all {len(data.features)} features")


def _outcome(data: Prepared, machine: svm.Machine | InputError) -> dict[str, float]:
    if isinstance(machine, InputError):
        return dict.fromkeys([*data.parts, "support"], np.nan)
    rates = {
        name: metrics.error_rate(part.y, machine.predict(part.scaled)) for name, part in data.parts.items()
    }
    return rates | {"support": len(machine.support)}


def _series(data: Prepared, outcomes: list[dict[str, float]]) -> dict[str, Floats]:
    return {name: np.array([outcome[name] for outcome in outcomes]) for name in data.parts}


def _marker(study: Study, slider: str, steps: Steps, outcome: dict[str, float]) -> list[Mark]:
    if steps not in study.along(slider):
        return []
    step = steps[list(study.labels).index(slider)]
    return errors.marker(
        step, {name: np.array([rate]) for name, rate in outcome.items() if name != "support"}, 0
    )


def _curve_title(study: Study, slider: str) -> str:
    held = [
        f"{name} = {labels[step]}"
        for (name, labels), step in zip(study.labels.items(), study.current, strict=True)
        if name != slider
    ]
    return f"Against {slider}, at {words.series(held)}" if held else "Error and support vectors against C"


def _curve(data: Prepared, study: Study, slider: str, outcomes: Mapping[Steps, dict[str, float]]) -> Panel:
    labels, missing = study.labels[slider], _outcome(data, InputError())
    along = [outcomes.get(steps, missing) for steps in study.along(slider)]
    series, support = _series(data, along), np.array([outcome["support"] for outcome in along], float)
    table = errors.numbers(data, slider, list(labels), series).assign(
        **{"support vectors": pd.array(support, dtype="Int64")}
    )
    complete = all(steps in outcomes for steps in study.along(slider))
    title = _curve_title(study, slider) + " (one step only: a whole curve would take too long)" * (
        not complete
    )
    figure = _curve_figure(data, slider, labels, series, support)
    if len(study.labels) > 1:
        figure = style.stacked(figure, legend=slider == "C")
    return Panel(slider, title, figure, numbers=table)


def _curve_figure(
    data: Prepared, slider: str, labels: tuple[str, ...], series: dict[str, Floats], support: Floats
) -> Figure:
    steps = np.arange(len(labels))
    ticks = [step for step, label in enumerate(labels) if label[0] != "3" and label[-1] != "3"]
    xaxis = style.axis(
        slider,
        range=[-0.6, len(labels) - 0.4],
        tickvals=ticks,
        ticktext=[labels[step] for step in ticks],
        showgrid=False,
    )
    bars = {
        "type": "bar",
        "x": steps,
        "y": support,
        "yaxis": "y2",
        "name": "support vectors",
        "marker": {"color": "rgba(128,128,128,0.2)"},
    }
    figure = errors.figure(
        [*errors.lines(steps, series), bars], xaxis, errors.error_axis(data.task, *series.values())
    )
    figure["layout"]["yaxis2"] = style.axis(
        "support vectors",
        overlaying="y",
        side="right",
        showgrid=False,
        rangemode="tozero",
        tickmode="auto",
        nticks=5,
    )
    figure["layout"]["xaxis"]["unifiedhovertitle"] = {"text": " "}
    figure["layout"] |= {
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": "white", "font": {"color": "#222"}},
        "margin": figure["layout"]["margin"] | {"r": 48},
    }
    return figure


def _headlines(
    data: Prepared, study: Study, pair: svm.Pair, outcome: dict[str, float]
) -> tuple[Headline, ...]:
    cards = []
    if study.verdict is not None:
        answer = (
            "Yes"
            if isinstance(study.verdict, svm.Machine)
            else "No"
            if isinstance(study.verdict, NotSeparableError)
            else "Undecided"
        )
        cards.append(
            Headline(
                "Separable" + ", every pair" * (len(data.classes) > 2),
                answer,
                "hard margin" if pair.solution.c is None else "soft margin",
            )
        )
    several = len(data.classes) > 2
    cards.append(
        Headline(
            "Support vectors" + " of this pair" * several,
            f"{len(pair.solution.support):,}",
            f"of {len(pair.rows):,} rows",
        )
    )
    if not (cards[1:] and data.test):
        cards.append(Headline("Margin, 1 / ‖w‖", words.number(pair.solution.margin), "each side"))
    return (*cards, *errors.headlines(data, _series(data, [outcome]), 0))


def _sentences(data: Prepared, study: Study, machine: svm.Machine) -> tuple[str, ...]:
    pair = machine.pairs[study.pair]
    solution, parts = pair.solution, []
    if study.overlap is not None:
        parts.append(overlap_sentence(data, pair, study.overlap))
    elif isinstance(study.verdict, NotSeparableError):
        parts.append("This pair is separable, but another is not.")
    elif isinstance(study.verdict, InputError):
        parts.append(f"The hard margin has no answer. {study.verdict}")
    if solution.w is not None and len(solution.w) <= 3:
        scaled = ", on the scaled features" * (data.scaling != "none")
        *w, b = hyperplane(data, solution.w, solution.b)
        parts.append(f"w = {words.vector(w)} and b = {words.number(b)}{scaled}.")
    if len(solution.support) <= 8:
        parts.append(
            f"The support vectors are rows {words.series(data.train.rows[pair.rows[solution.support]])}."
        )
    elif solution.c is not None:
        bound = int(np.count_nonzero(solution.alpha == solution.c))
        parts.append(f"{bound:,} of the {len(solution.support):,} support vectors are at the bound α = C.")
    if len(data.features) <= 2 and len(parts) < 3:
        parts.append("A larger ring is a larger α.")
    if len(machine.pairs) > 1:
        parts.append(
            f"Errors are those of all {len(machine.pairs)} pairs voting, with {len(machine.support):,} "
            "support vectors in all."
        )
    return tuple(parts)
