"""One point joined to its k nearest rows, for every k."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core.inputs import Floats
from fitscope.core.knn import Explanation, Neighborhood
from fitscope.core.plane import Plane
from fitscope.core.prepare import Part, Prepared
from fitscope.pages.charts import marks, words
from fitscope.pages.charts.scene import Frame, Layer, Mark

_TURN = np.linspace(0, 2 * np.pi, 97)
_NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


@dataclass(frozen=True)
class AskedPoint:
    """A point in the data's own units. If it is a row, `index` is its place in `part`."""

    kind: str
    point: Floats
    part: Part | None = None
    index: int | None = None

    @property
    def leave_out(self) -> int | None:
        return self.index if self.kind == "left_out" else None

    @property
    def target(self) -> Any:
        """The row's own label or number, or None for a mere place."""
        return self.part.y[self.index] if self.part else None

    def most_neighbours(self, data: Prepared, k: int) -> int:
        return min(k, len(data.train) - (self.leave_out is not None))


def layer(
    data: Prepared,
    plane: Plane,
    point: Floats,
    heights: Floats,
    near: Neighborhood,
    metric: str,
    k_steps: Sequence[int],
) -> Layer:
    """`near` is for the largest k. With one feature, `heights` says where to put the point at each k."""
    x, y = plane.places(data.train, near.indices)
    (place,) = plane.project(point[None])
    frames = {}
    for step in k_steps:
        k = min(step + 1, len(x))
        across, up = place if len(place) == 2 else (place[0], heights[step])
        outline = reach(data, plane, point, float(near.distances[k - 1]), metric)
        frames[(step,)] = Frame(marks={"fit": [*outline, *links(across, up, x[:k], y[:k])]})
    return Layer(("k",), frames)


def links(across: float, up: float, x: Floats, y: Floats) -> list[Mark]:
    """A place, joined to its neighbours at x and y."""
    return [
        marks.path(*marks.segments(across, up, x, y), width=1.1, opacity=0.7, role="links"),
        marks.rings(x, y, 6.5, width=1.2, role="neighbours"),
        marks.rings(across, up, 4.5, fill=1, role="query"),
    ]


def table(data: Prepared, near: Neighborhood, weighted: bool) -> pd.DataFrame:
    """The neighbours, then the rows that were just as far away and lost on row number."""
    indices = np.concatenate([near.indices, near.lost])
    lost = np.full(len(near.lost), np.nan)
    columns = {
        "Rank": pd.array([*range(1, len(near.indices) + 1), *lost], dtype="Int64"),
        "Row": data.train.rows[indices],
        "Distance": np.append(near.distances, np.full(len(near.lost), near.radius)),
        "Label" if data.task == "classification" else "Target": data.train.y[indices],
    }
    if weighted:
        columns["Share of the weight"] = np.append(near.weights, lost)
    if len(near.lost):
        tied = near.distances == near.radius
        columns["Note"] = [
            *np.where(tied, "equally far; wins on row number", ""),
            *["equally far; loses on row number"] * len(near.lost),
        ]
    return pd.DataFrame(columns)


def verdict(vote: Explanation) -> str:
    whole = np.issubdtype(vote.tally.dtype, np.integer)
    ranked = [index for index in np.argsort(-vote.tally, kind="stable") if vote.tally[index]]
    tally = words.series(
        f"{vote.tally[i] if whole else words.percent(vote.tally[i])} for class {words.short(vote.classes[i])}"
        for i in ranked
    )
    reason = {
        "majority": "so the prediction is",
        "y_tie": "a tie, so y_tie decides: the prediction is",
        "nearest member": "a tie that y_tie is not part of, so the leader with the nearest member wins:",
    }[vote.decided_by]
    return f"The vote at this point is {tally}, {reason} {words.short(vote.winner)}."


def average(prediction: float, options: Mapping[str, Any]) -> str:
    kind = f"{'weighted ' if options['weights'] == 'distance' else ''}{options['aggregate']}"
    return f"The {kind} of the neighbours' targets, {words.number(prediction, 6)}, is the prediction."


def own_target(data: Prepared, row: int, target: object) -> str:
    return (
        f"Row {row}'s own {'label' if data.task == 'classification' else 'target'} is {words.short(target)}."
    )


def distance_tie(data: Prepared, near: Neighborhood) -> str:
    if not len(near.lost):
        return ""
    rows = data.train.rows
    return (
        f"{'Row' if len(near.lost) == 1 else 'Rows'} {words.series(rows[near.lost], 8)} "
        f"{'is' if len(near.lost) == 1 else 'are'} exactly as far away as row {rows[near.indices[-1]]}, "
        "which gets in because its row number is smaller."
    )


def reach(data: Prepared, plane: Plane, point: Floats, radius: float, metric: str) -> list[Mark]:
    """Everything at the k-th distance. A slice has no such outline: distance also counts unseen features."""
    extent = radius * data.transform.scale
    if plane.hides_features:
        return []
    if len(plane.axes) == 1:
        return [marks.rule(point[0] + side * extent[0], dash="5 4", role="reach") for side in (-1, 1)]
    directions = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    outline = point + extent * directions / np.linalg.norm(directions, _NORMS[metric], axis=1, keepdims=True)
    return [marks.path(outline[:, 0], outline[:, 1], width=1.4, dash="5 4", fill=0.05, role="reach")]
