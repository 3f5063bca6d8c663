"""The point about which k-NN is asked why, and the class that wins a tie."""

from typing import Any

import numpy as np

from fitscope.core.prepare import Prepared
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.frame.escaping import literal
from fitscope.pages.state.settings import Settings

TAB = "why"
NEAREST = "nearest member"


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


def y_tie(settings: Settings, data: Prepared, default_place: int | None) -> tuple[Any, list[Any]]:
    """The class that wins a tie, and all that are on offer. None stands for the nearest member's class.

    That is the default without a `default_place` among the classes, and is otherwise offered only if given.
    """
    classes = data.classes.tolist()
    labels = {literal(label): label for label in classes}
    if len(labels) < len(classes):
        labels = {f"{literal(label)} ({place})": label for place, label in enumerate(classes, 1)}
    default = NEAREST if default_place is None else list(labels)[default_place]
    if NEAREST in (default, *settings.given.get("y_tie", settings.suggested.get("y_tie", ()))):
        labels.setdefault(NEAREST, None)
    options = {text: NEAREST if label is None else str(label) for text, label in labels.items()}
    return labels[settings.get("y_tie", options=options, default=default)], list(labels.values())
