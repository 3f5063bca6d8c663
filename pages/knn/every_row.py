"""Why each row gets its prediction, at every k, so that a row can be asked about without a server.

web/why.js joins a row to its neighbours, and puts the sentences together.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fitscope.core import knn, progress
from fitscope.core.knn import Neighborhood
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import neighbours, points
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.live import arrays

RADIUS_PLACES = 400
# From a row and its neighbourhood at the largest k, a sentence for each k and, within that, each y_tie.
Conclusions = Callable[[AskedPoint, Any], list[list[str]]]


def is_possible(data: Prepared) -> bool:
    """Whether every row is drawn, and has a neighbour even if it is left out."""
    return len(data.train) > 1 and sum(map(len, data.parts.values())) <= points.MOST_POINTS


def explanations(
    data: Prepared,
    plane: Plane,
    explain: Callable[[AskedPoint], Neighborhood],
    conclusions: Conclusions,
    metric: str,
    *,
    leaves_out: bool,
) -> dict[str, Any]:
    """The training rows and then the test rows. With `leaves_out`, no training row is its own neighbour."""
    rows = [
        AskedPoint("left_out" if leaves_out and name == "training" else name, part.x[index], part, index)
        for name, part in data.parts.items()
        for index in range(len(part))
    ]
    sentences: dict[str, int] = {}
    found, concluded, tied = [], [], []
    for place, row in enumerate(rows):
        progress.report(place / len(rows))
        found.append(near := explain(row))
        concluded.append(
            [[sentences.setdefault(s, len(sentences)) for s in at_k] for at_k in conclusions(row, near)]
        )
        ties = (neighbours.distance_tie(data, first) if first else "" for first in _with_lost_rows(near))
        tied.append([sentences.setdefault(sentence, len(sentences)) for sentence in ties])
    width = max(len(near.indices) for near in found)
    radii = _padded([near.distances for near in found], width)
    x, y = np.hstack([plane.places(part) for part in data.parts.values()])
    numbers = [
        (name, int(number), target)
        for name, part in data.parts.items()
        for number, target in zip(part.rows, part.y, strict=True)
    ]
    is_on_a_line = len(plane.axes) == 1 and data.task == "classification"
    return {
        "rows": [[name, number] for name, number, _ in numbers],
        "targets": [neighbours.own_target(data, number, target) for _, number, target in numbers],
        "x": x,
        "y": y,
        "height": (len(plane.classes) - 1) / 2 if is_on_a_line else None,
        "width": width,
        "neighbours": _padded([near.indices for near in found], width),
        "radii": None if plane.hides_features else arrays.rounded(radii, 0, radii.max() / RADIUS_PLACES or 1),
        "sentences": list(sentences),
        "conclusions": _padded(concluded, width),
        "ties": _padded(tied, width),
        "leaves_out": leaves_out,
        "marks": [
            *neighbours.reach(data, plane, np.zeros(len(data.features)), 1, metric),
            *neighbours.links(0, 0, np.empty(0), np.empty(0)),
        ],
    }


def votes(data: Prepared, split: knn.SplitVotes, tie_labels: Sequence[object]) -> Conclusions:
    """Classification's conclusions. The winners are those of `split`, which the error curves count."""
    kinds = {"training": split.train, "test": split.test, "left_out": split.leave_one_out}
    winners = {kind: [part.codes(label) for label in tie_labels] for kind, part in kinds.items() if part}
    is_member = data.train.y[:, None] == data.classes
    said: dict[tuple[object, ...], str] = {}

    def conclude(row: AskedPoint, near: knn.Explanation) -> list[list[str]]:
        members, part = is_member[near.indices], kinds[row.kind]
        assert part
        if np.issubdtype(near.tally.dtype, np.integer):
            tallies = members.cumsum(axis=0)
        else:
            tallies = (members * near.weights[:, None]).cumsum(axis=0) / near.weights.cumsum()[:, None]

        def sentence(step: int, tie: int) -> str:
            winner, rule = data.classes[winners[row.kind][tie][step, row.index]], "majority"
            if part.tied[step, row.index]:
                rule = "y_tie" if winner == tie_labels[tie] else "nearest member"
            key = (tallies[step].tobytes(), winner, rule)
            if key not in said:
                said[key] = neighbours.verdict(
                    replace(near, tally=tallies[step], winner=winner, decided_by=rule)
                )
            return said[key]

        return [[sentence(step, tie) for tie in range(len(tie_labels))] for step in range(len(members))]

    return conclude


def averages(data: Prepared, options: Mapping[str, Any]) -> Conclusions:
    """Regression's conclusions."""

    def conclude(row: AskedPoint, near: Neighborhood) -> list[list[str]]:
        kept = np.arange(len(data.train)) != row.leave_out
        x, y = data.train.x[kept], data.train.y[kept]
        path = knn.regression_path(x, y, row.point[None], len(near.indices), scale=data.scale, **options)
        return [[neighbours.average(prediction, options)] for prediction in path[:, 0].tolist()]

    return conclude


def _with_lost_rows(near: Neighborhood) -> Iterator[Neighborhood | None]:
    """For each k, the first k neighbours if other rows are just as far away as the last of them."""
    indices = np.concatenate([near.indices, near.lost])
    distances = np.append(near.distances, np.full(len(near.lost), near.radius))
    for k, end in enumerate(np.searchsorted(distances, near.distances, side="right").tolist(), 1):
        yield replace(near, indices=indices[:k], lost=indices[k:end]) if end > k else None


def _padded(rows: Sequence[Any], width: int) -> np.ndarray:
    """A row that is left out may have one neighbour fewer. Its last entry then stands for that k too."""
    return np.array([[*row, *[row[-1]] * (width - len(row))] for row in rows])
