"""The point about which k-NN is asked why, and the class that wins a tie."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitscope.core.inputs import Floats
from fitscope.core.prepare import Part, Prepared
from fitscope.pages.frame.escaping import literal
from fitscope.pages.state.settings import Settings

TAB = "why"
NEAREST = "nearest member"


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


def asked_point(settings: Settings, data: Prepared) -> AskedPoint | None:
    """The point that the settings ask about, while its tab is open."""
    if settings.get("tab") != TAB:
        return None
    impossible = [
        kind for kind, lacks in (("test", not data.test), ("left_out", len(data.train) < 2)) if lacks
    ]
    kind = settings.get("ask", options=settings.options("ask", *impossible))
    if kind == "point":
        medians = tuple(data.transform.fill.tolist())
        return AskedPoint(kind, np.array(settings.get("point", count=len(medians), default=medians)))
    part = data.test if kind == "test" and data.test else data.train
    row = settings.get("row", high=int(part.rows[-1]), default=int(part.rows[0]))
    index = int(np.searchsorted(part.rows, row))
    return AskedPoint(kind, part.x[index], part, index)


def y_tie(settings: Settings, data: Prepared, default_place: int | None) -> Any:
    """The class that wins a tie. Without a default class, the default is None: the nearest member's."""
    labels = {literal(label): label for label in data.classes.tolist()}
    if len(labels) < len(data.classes):
        labels = {
            f"{literal(label)} ({place})": label for place, label in enumerate(data.classes.tolist(), 1)
        }
    options = {text: str(label) for text, label in labels.items()}
    if default_place is None:
        return labels.get(settings.get("y_tie", options={NEAREST: "The nearest member's class"} | options))
    return labels[settings.get("y_tie", options=options, default=list(options)[default_place])]
