"""k-NN classification: regions and error curves for every k and y_tie."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core import metrics
from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.core.knn import SplitVotes, Votes
from fitscope.core.methods.knn import K
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, points, style, words
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Figure, Frame, Headline, Layer, Panel, Scene


@dataclass(frozen=True)
class TieRule:
    """One step of the y_tie slider. A `label` of None stands for the nearest member's class."""

    label: Any
    curve: Curve
    true_errors: Floats | None

    @property
    def name(self) -> str:
        return "the nearest member" if self.label is None else str(self.label)


@dataclass(frozen=True)
class Results:
    """`votes` are those of the rows and `grid` those on the plane. `rules` are by the slider's steps.

    `verdicts`, by the steps of k and y_tie, are about one point, and replace those on the whole fit.
    """

    votes: SplitVotes
    grid: Votes
    rules: Mapping[int, TieRule]
    verdicts: Mapping[tuple[int, int], str]


def scene(
    data: Prepared,
    plane: Plane,
    results: Results,
    steps: tuple[Sequence[int], Sequence[int]],
    k_axis: dict[str, Any],
    display: Display,
    both: bool,
) -> Scene:
    """Frames for these `steps` of k and of y_tie."""
    baseline, guess = _baseline(data)
    guessing = errors.guessing_error(data)
    frames, figures = {}, {}
    for tie in steps[1]:
        rule = results.rules[tie]
        winners, series = results.grid.codes(rule.label), errors.series_of(rule.curve, rule.true_errors)
        others = [other for other in results.rules.values() if other is not rule]
        figures[(tie,)] = Frame(
            figures={"curve": _curves(data, rule, others, baseline, k_axis, display, both)}
        )
        best = errors.best_sentence(rule.curve, "k")
        for step in steps[0]:
            verdict = results.verdicts.get((step, tie))
            frames[step, tie] = Frame(
                marks={
                    "fit": [points.regions(plane, data.classes, winners[step], results.grid.tied[step])],
                    "curve": errors.marker(step + 1, series, step),
                },
                headlines=(*errors.headlines(data, series, step, display), guess),
                sentences=(verdict or errors.fit_sentence(data, rule.curve, step, K, guessing),),
                notes={}
                if verdict
                else {"leave_one_out": best, "ties": _ties(data, results.votes, step, rule)},
            )
    tables = [
        errors.numbers(
            data, "k", r.curve.values, errors.series_of(r.curve, r.true_errors), f", y_tie = {r.name}"
        )
        for r in results.rules.values()
    ]
    numbers = pd.concat([table.set_index("k") for table in tables], axis=1).reset_index()
    keys = [points.REGIONS_KEY, style.key("tied vote", symbol="square-x-open", layer="ties")]
    panels = (
        points.panel(data, plane, points.REGIONS, keys),
        Panel("curve", "Error against k", numbers=numbers),
    )
    return Scene(panels, (Layer(("y_tie",), figures), Layer(("k", "y_tie"), frames)))


def regions_alone(data: Prepared, plane: Plane, curve: Curve, grid: Votes) -> Scene:
    series = {name: errors.series_of(curve)[name] for name in data.parts}
    frames = {
        (step,): Frame(
            {"fit": [points.regions(plane, data.classes, codes)]}, {}, errors.headlines(data, series, step)
        )
        for step, codes in enumerate(grid.codes())
    }
    return Scene((points.panel(data, plane, "k-NN on two moons"),), (Layer(("k",), frames),), "row")


def _baseline(data: Prepared) -> tuple[float, Headline]:
    label, part = metrics.majority_class(data.train.y), data.test or data.train
    rate = metrics.error_rate(part.y, np.full(len(part), label))
    title, detail = (
        f"Always guessing class {words.short(label, 14)}",
        f"{round(rate * len(part)):,} of {len(part):,} wrong",
    )
    return rate, Headline(title, words.percent(rate), detail, term="baseline", is_minor=True)


def _curves(
    data: Prepared,
    rule: TieRule,
    others: list[TieRule],
    baseline: float,
    k_axis: dict[str, Any],
    display: Display,
    both: bool,
) -> Figure:
    values = rule.curve.values
    extra = [errors.level(values, baseline, "guessing", "baseline")]
    # The other rules' curves are there even unseen, so that switching moves the curves and not the axis.
    for other in others:
        suffix = f"y_tie = {style.literal(other.name, 20)}"
        look = {"width": 1.1, "opacity": 0.55, "showlegend": False, "visible": both}
        extra += errors.lines(values, errors.series_of(other.curve, other.true_errors), f", {suffix}", **look)
        extra += [style.key(f"thin: {suffix}", width=1.1)] if both else []
    figure = errors.curve_figure(
        data, values, errors.series_of(rule.curve, rule.true_errors), k_axis, display, extra
    )
    return figure | {"data": [trace for trace in figure["data"] if trace.get("visible", True)]}


def _ties(data: Prepared, votes: SplitVotes, step: int, rule: TieRule) -> str:
    counts = {"training": int(votes.tied_train[step])}
    if data.test:
        counts["test"] = int(votes.tied_test[step])
    if not any(counts.values()):
        return ""
    winner = "the nearest member's class" if rule.label is None else f"y_tie = {words.short(rule.label)}"
    if len(data.classes) > 2 and rule.label is not None:
        winner += " where that class is among the leaders"
    rows = words.series(words.count(count, f"{name} row") for name, count in counts.items())
    return f"The vote is tied for {rows}, and goes to {winner}."
