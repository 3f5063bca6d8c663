"""k-NN classification: regions and error curves for every k and y_tie."""

from collections.abc import Mapping, Sequence

import numpy as np

from fitscope.core import metrics
from fitscope.core.curves import Curve
from fitscope.core.knn import SplitVotes, Votes
from fitscope.core.methods.knn import K
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, points, style, words
from fitscope.pages.charts.scene import Figure, Frame, Headline, Layer, Panel, Scene


def scene(
    data: Prepared,
    plane: Plane,
    votes: SplitVotes,
    grid: Votes,
    k_steps: Sequence[int],
    tie_steps: Sequence[int],
    both: bool,
    verdicts: Mapping[tuple[int, int], str],
) -> Scene:
    """`grid` holds the votes on the plane. A y_tie step is an index into the classes.

    A verdict on one point, where there is one, takes the place of the sentences on the whole fit.
    """
    labels = data.classes.tolist()
    two = len(labels) == 2
    curves = {tie: votes.curve(labels[tie]) for tie in (range(2) if two else tie_steps)}
    baseline, guess = _baseline(data)
    frames, figures = {}, {}
    for tie in tie_steps:
        curve, winners = curves[tie], grid.codes(labels[tie])
        series, best = errors.series_of(curve), errors.best_sentence(curve, "k")
        figures[(tie,)] = Frame(figures={"curve": _curves(data, curves, tie, baseline, both and two)})
        for step in k_steps:
            fit = errors.fit_sentence(data, curve, step, K)
            frames[step, tie] = Frame(
                marks={
                    "fit": [points.regions(plane, data.classes, winners[step], grid.tied[step])],
                    "curve": errors.marker(step + 1, series, step),
                },
                headlines=(*errors.headlines(data, series, step), guess),
                sentences=(verdicts[step, tie],)
                if verdicts
                else (fit, best, _ties(votes, step, labels[tie], two)),
            )
    tables = [
        errors.numbers(data, "k", c.values, errors.series_of(c), f", y_tie = {labels[tie]}").set_index("k")
        for tie, c in curves.items()
    ]
    fit_panel = points.panel(
        data, plane, "Decision regions", [style.key("tied vote", symbol="square-x-open")]
    )
    curve_panel = Panel(
        "curve",
        "Error against k",
        numbers=tables[0].join(tables[1:]).reset_index() if tables[1:] else tables[0].reset_index(),
    )
    return Scene((fit_panel, curve_panel), (Layer(("y_tie",), figures), Layer(("k", "y_tie"), frames)))


def regions_alone(data: Prepared, plane: Plane, curve: Curve, grid: Votes) -> Scene:
    series = {name: errors.series_of(curve)[name] for name in data.parts}
    frames = {
        (step,): Frame(
            {"fit": [points.regions(plane, data.classes, codes)]}, {}, errors.headlines(data, series, step)
        )
        for step, codes in enumerate(grid.codes())
    }
    return Scene((points.panel(data, plane, "k-NN on two moons"),), (Layer(("k",), frames),))


def _baseline(data: Prepared) -> tuple[float, Headline]:
    label, part = metrics.majority_class(data.train.y), data.test or data.train
    rate = metrics.error_rate(part.y, np.full(len(part), label))
    detail = f"{round(rate * len(part)):,} of {len(part):,} wrong"
    return rate, Headline(f"Baseline: always {words.short(label, 14)}", words.percent(rate), detail)


def _curves(data: Prepared, curves: dict[int, Curve], tie: int, baseline: float, both: bool) -> Figure:
    curve = curves[tie]
    traces = errors.lines(curve.values, errors.series_of(curve))
    if both:
        other = f"y_tie = {style.literal(data.classes[1 - tie], 14)}"
        faint = errors.lines(
            curve.values,
            errors.series_of(curves[1 - tie]),
            f", {other}",
            width=1.2,
            opacity=0.55,
            showlegend=False,
        )
        traces += [*faint, style.key(f"thin: {other}")]
    # One axis for every y_tie, so that switching moves the curves and nothing else.
    shown = [values for c in curves.values() for values in errors.series_of(c).values()]
    if baseline <= 2 * np.nanmax(shown):
        traces.append(errors.level(curve.values, baseline, "baseline"))
        shown.append(np.array([baseline]))
    return errors.figure(traces, errors.setting_axis("k", curve.values), errors.error_axis(data.task, *shown))


def _ties(votes: SplitVotes, step: int, label: object, two: bool) -> str:
    counts = {
        name: int(part.tied[step].sum())
        for name, part in (("training", votes.train), ("test", votes.test))
        if part
    }
    if not any(counts.values()):
        return "No row's vote is tied."
    rule = f"and goes to y_tie = {words.short(label)}"
    if not two:
        rule += " where that class is among the leaders"
    return (
        "The vote is tied for "
        f"{words.series(words.count(n, f'{name} row') for name, n in counts.items())}, {rule}."
    )
