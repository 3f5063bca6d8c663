"""k-NN classification at every k and y_tie."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fitscope.core import knn
from fitscope.core.inputs import Floats, Labels
from fitscope.pages.charts import neighbours
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.method_view import MethodView
from fitscope.pages.frame.view import Predictor, curve_printing
from fitscope.pages.knn import asking, chart, every_row, options
from fitscope.pages.source.selection import Needs, Selection

# Each value of y_tie costs a set of pictures, so with more classes than this it follows on release.
MOST_LIVE_CLASSES = 6
MOST_ROWS_FOR_LIVE_VOTES = 5000


class KnnView(MethodView):
    page, title, default_data = "knn", "k-nearest neighbours", "moons"
    needs = Needs("classification", scaling="several features")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        settings, data = self.settings, self.data
        self.options, self.k, self.k_max = options.read(selection)
        self.y_tie, self._tie_labels = asking.y_tie(settings, data, 0)
        self.sliders = [settings.slider("k"), settings.slider("y_tie", plays=False)]
        self.shows_both = len(data.classes) == 2 and settings.get("both")
        self.asked = asking.asked_point(settings, data)
        self.explains_rows = every_row.is_possible(data)

    def votes(self) -> knn.SplitVotes:
        """The votes of the training rows, the test rows and the rows left out in turn, at every k."""
        data = self.data
        return self.calls.run(
            "votes", knn.vote_split, *data.arrays(), self.k_max, scale=data.scale, **self.options
        )

    def predict(self, x: Floats) -> Labels:
        train = self.data.train
        return knn.classify(train.x, train.y, x, self.k, self.y_tie, scale=self.data.scale, **self.options)

    def score(self, x: Floats) -> Floats:
        """The share of the vote for the class that sorts last."""
        train = self.data.train
        return knn.vote_shares(train.x, train.y, x, self.k, scale=self.data.scale, **self.options)[:, -1]

    def explain(self, asked: AskedPoint, k: int, y_tie: object) -> knn.Explanation:
        data = self.data
        return knn.explain(
            data.train.x,
            data.train.y,
            asked.point,
            asked.most_neighbours(data, k),
            y_tie=y_tie,
            leave_out=asked.leave_out,
            scale=data.scale,
            **self.options,
        )

    def explanations(self, *, every_tie: bool, leaves_out: bool) -> dict[str, Any]:
        labels = self._tie_labels if every_tie else [self.y_tie]
        return self.selection.keep(
            ("every row", self.plane.key, self.k_max, self.options, labels, leaves_out),
            lambda: every_row.explanations(
                self.data,
                self.plane,
                lambda row: self.explain(row, self.k_max, None),
                every_row.votes(self.data, self.votes(), labels),
                self.options["metric"],
                leaves_out=leaves_out,
            ),
        )

    def followed_live(self) -> list[str]:
        return ["k", "y_tie"] if len(self.data.classes) <= MOST_LIVE_CLASSES else ["k"]

    def scene(self) -> Scene:
        data, plane, (k_slider, tie_slider) = self.data, self.plane, self.sliders
        k_steps, metric = self.steps(k_slider), self.options["metric"]
        tie_steps = self.steps(tie_slider) if "y_tie" in self.followed_live() else [tie_slider.step]
        grid = self.selection.keep(
            ("grid votes", plane.key, k_steps[-1], self.options),
            lambda: knn.vote(
                data.train.x, data.train.y, plane.points(), k_steps[-1] + 1, scale=data.scale, **self.options
            ),
        )
        verdicts = self._verdicts(self.asked, k_steps, tie_steps) if self.asked else {}
        rules = self._rules(range(len(self._tie_labels)) if len(data.classes) == 2 else tie_steps)
        results, k_axis = (
            chart.Results(self.votes(), grid, rules, verdicts),
            options.k_axis(self.settings, self.k_max),
        )
        scene = chart.scene(data, plane, results, (k_steps, tie_steps), k_axis, self.display, self.shows_both)
        if self.asked is None:
            return scene
        middle = np.full(self.k_max, (len(plane.classes) - 1) / 2)
        near = self.explain(self.asked, self.k_max, self.y_tie)
        links = neighbours.layer(data, plane, self.asked.point, middle, near, metric, k_steps)
        return replace(scene, layers=(*scene.layers, links))

    def first_scene(self) -> Scene:
        short = copy.copy(self)
        short.k_max, short.is_draft = self.k, True
        return self.without_curves(short.scene())

    def script(self) -> str:
        printing = curve_printing(f"votes.curve({self.y_tie!r})", "k", self.k)
        return self.calls.script([self.votes()], printing + self.predicting())

    def predictors(self) -> dict[str, Predictor]:
        code = options.code("classify", {"k": self.k, "y_tie": self.y_tie} | self.options)
        return {"knn": Predictor(f"k-NN, k = {self.k}", self.predict, code)}

    def _rules(self, tie_steps: Sequence[int]) -> dict[int, chart.TieRule]:
        data, truth, rules = self.data, self.truth, {}
        anywhere = truth and knn.vote(
            data.train.x, data.train.y, truth.points, self.k_max, scale=data.scale, **self.options
        )
        for step in tie_steps:
            label = self._tie_labels[step]
            true_errors = truth.error(data.classes[anywhere.codes(label)]) if truth and anywhere else None
            rules[step] = chart.TieRule(label, self.votes().curve(label), true_errors)
        return rules

    def _verdicts(
        self, asked: AskedPoint, k_steps: Sequence[int], tie_steps: Sequence[int]
    ) -> dict[tuple[int, int], str]:
        """The vote at the asked point for each step, to stand under the picture while k moves."""
        if len(self.data.train) > MOST_ROWS_FOR_LIVE_VOTES:
            return {}
        said, labels = {}, self._tie_labels
        for step in k_steps:
            vote = self.explain(asked, step + 1, self.y_tie)
            for tie in tie_steps:
                decided = (
                    vote if vote.decided_by == "majority" else self.explain(asked, step + 1, labels[tie])
                )
                said[step, tie] = (
                    f"{neighbours.verdict(decided)} {neighbours.distance_tie(self.data, decided)}"
                )
        return said
