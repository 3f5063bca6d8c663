"""k-nearest-neighbour classification."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st
from fitscope.core import knn
from fitscope.core.inputs import Floats, Labels
from fitscope.pages.charts import knn as chart
from fitscope.pages.charts import neighbours
from fitscope.pages.charts.scene import Scene
from fitscope.pages.ui import controls, knn_controls, script, text
from fitscope.pages.ui.details import predictions, quality, why
from fitscope.pages.ui.method_page import MethodPage, View

# Each value of y_tie costs a set of pictures, so with more classes than this it follows on release.
MOST_LIVE_CLASSES = 6
MOST_ROWS_FOR_LIVE_VOTES = 5000

page = MethodPage("k-nearest neighbours", "classification", "moons", uses_distance=True)
data, labels = page.data, page.data.classes.tolist()
with page.options, controls.options_drawer():
    options, k_max = knn_controls.options(data)
with page.controls:
    k_slider = knn_controls.k_slider(k_max)
    tie_slider = controls.live_steps(
        "y_tie", "y_tie, who wins a tie", [str(c) for c in labels], 0, plays=False, width=190
    )
    both = len(labels) == 2 and controls.toggle("both", "Curves for both")
k, y_tie = k_slider.step + 1, labels[tie_slider.step]
question = why.asked(data)


def split_votes(view: View) -> knn.SplitVotes:
    return view.keep(
        ("votes", k_max, options),
        lambda: knn.vote_split(*view.data.arrays(), k_max, scale=view.data.scale, **options),
    )


def explain(view: View, asked: why.Question, count: int, tie: object = y_tie) -> knn.Explanation:
    train = view.data.train
    count = min(count, len(train) - (asked.leave_out is not None))
    return knn.explain(
        train.x,
        train.y,
        asked.point,
        count,
        y_tie=tie,
        leave_out=asked.leave_out,
        scale=view.data.scale,
        **options,
    )


def verdicts(view: View, asked: why.Question, tie_steps: Sequence[int]) -> dict[tuple[int, int], str]:
    """The vote at the asked point for each step, to stand under the picture while k moves."""
    said = {}
    for step in view.steps(k_slider) if len(data.train) <= MOST_ROWS_FOR_LIVE_VOTES else ():
        vote = explain(view, asked, step + 1)
        for tie in tie_steps:
            decided = vote if vote.decided_by == "majority" else explain(view, asked, step + 1, labels[tie])
            said[step, tie] = f"{neighbours.verdict(decided)} {neighbours.distance_tie(view.data, decided)}"
    return said


def build(view: View) -> Scene:
    train, plane, k_steps = view.data.train, view.plane, view.steps(k_slider)
    knn_controls.afford(view, k_max, plane.shape[0] * plane.shape[1], options["metric"])
    grid = view.keep(
        ("grid votes", plane.axes, k_max, options),
        lambda: knn.vote(train.x, train.y, plane.points(), k_steps[-1] + 1, scale=view.data.scale, **options),
    )
    tie_steps = view.steps(tie_slider) if len(labels) <= MOST_LIVE_CLASSES else [tie_slider.step]
    said = verdicts(view, question, tie_steps) if question else {}
    scene = chart.scene(view.data, plane, split_votes(view), grid, k_steps, tie_steps, both, said)
    if question is None:
        return scene
    middle = np.full(k_max, (len(plane.classes) - 1) / 2)
    links = neighbours.layer(
        view.data, plane, question.point, middle, explain(view, question, k_max), options["metric"], k_steps
    )
    return replace(scene, layers=(*scene.layers, links))


def predict(x: Floats) -> Labels:
    return knn.classify(data.train.x, data.train.y, x, k, y_tie, scale=data.scale, **options)


def score(x: Floats) -> Floats:
    return knn.vote_shares(data.train.x, data.train.y, x, k, scale=data.scale, **options)[:, -1]


def why_tab() -> None:
    asked = why.controls_for(data)
    vote = explain(page.view, asked, k)
    why.show(page.view, asked, vote, neighbours.verdict(vote), options["weights"] == "distance")


def left_out_tab() -> None:
    if k == len(data.train):
        st.markdown(f"With one of the {k} training rows left out, there are not {k} neighbours.")
        return
    predicted = split_votes(page.view).leave_one_out.labels(k, y_tie)
    wrong = predicted != data.train.y
    st.markdown(
        f"Left out in turn, **{wrong.sum():,} of {len(wrong):,}** training rows are predicted wrongly at "
        f"k = {k}."
    )
    table = pd.DataFrame({"Row": data.train.rows, "Label": data.train.y, "Predicted": predicted})
    text.table(pd.concat([table, pd.DataFrame(data.train.x, columns=data.features)], axis=1)[wrong])


page.show(
    (k_max, options, both, question and question.key, len(labels) > MOST_LIVE_CLASSES and y_tie),
    build,
    [k_slider, tie_slider],
    on_click=lambda gesture: why.ask_at(page.view, gesture),
)
predictors = {f"Predicted, k = {k}": predict}
page.tabs(
    {
        why.TAB: ("Why this prediction?", why_tab),
        "confusion": (
            "Confusion matrix",
            lambda: quality.tab(page.view, ("knn", k, y_tie, options), predict, score),
        ),
        "left_out": ("Leave-one-out mistakes", left_out_tab),
        "predict": ("Predict", lambda: predictions.tab(data, predictors)),
    }
)
page.export(
    f"curve = knn.classification_curve(\n    *data.arrays(), {k_max}, y_tie={y_tie!r}, "
    f"scale=data.scale{script.arguments(options)}\n)\n" + script.printing("k", k),
    {"Predictions": lambda: predictions.for_own_rows(data, predictors)},
)
