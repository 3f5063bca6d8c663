"""Ask k-NN why: choose a point, and list its neighbours."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from fitscope.core.inputs import Floats
from fitscope.core.knn import Neighborhood
from fitscope.core.plane import rounded
from fitscope.core.prepare import Part, Prepared
from fitscope.pages.charts import neighbours, words
from fitscope.pages.live.stage import Gesture
from fitscope.pages.ui import controls, settings, text
from fitscope.pages.ui.cache import digest
from fitscope.pages.ui.method_page import View
from fitscope.pages.ui.text import literal

TAB = "why"
MOST_LISTED = 300
KINDS = {
    "point": "A point",
    "training": "A training row",
    "left_out": "A training row, left out",
    "test": "A test row",
}


@dataclass(frozen=True)
class Question:
    """A point in the data's own units. If it is a row, `index` is its place in the training or test part."""

    kind: str
    point: Floats
    index: int | None = None

    @property
    def leave_out(self) -> int | None:
        return self.index if self.kind == "left_out" else None

    @property
    def key(self) -> str:
        return digest(self.point, self.kind, self.index)

    def target(self, data: Prepared) -> Any:
        return _part(data, self.kind).y[self.index]


def asked(data: Prepared) -> Question | None:
    """The question, while its tab is open. The picture needs it before the tab's controls exist."""
    return _question(data) if settings.raw("tab") == [TAB] else None


def ask_at(view: View, gesture: Gesture) -> None:
    """A click on a row asks about that row; anywhere else, about that place."""
    settings.put("tab", TAB)
    if gesture.row:
        part, row = gesture.row
        settings.put(
            "ask", "left_out" if part == "training" and settings.raw("ask") == ["left_out"] else part
        )
        settings.put("row", row)
        return
    settings.put("ask", "point")
    settings.put(
        "point",
        tuple(view.plane.lift(*np.array(rounded(view.plane.window, *gesture.at))[:, None])[0].tolist()),
    )


def controls_for(data: Prepared) -> Question:
    question = _question(data)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select("ask", "Ask about", _kinds(data), width=230)
        if question.index is not None:
            rows = _part(data, question.kind).rows
            asked_row = controls.number("row", "Row", 1, int(rows[-1]), int(rows[0]), width=150)
            if asked_row != rows[question.index]:
                st.caption(
                    f"Row {asked_row} is not a {'test' if question.kind == 'test' else 'training'} row, "
                    f"so this is the next one that is: {rows[question.index]}."
                )
        else:
            for axis, name in enumerate(data.features[:30]):

                def changed(value: float, axis: int = axis) -> None:
                    settings.put(
                        "point",
                        (*question.point[:axis].tolist(), value, *question.point[axis + 1 :].tolist()),
                    )

                controls.synced(
                    st.number_input,
                    f"point_{axis}",
                    float(question.point[axis]),
                    name,
                    changed,
                    literal(name),
                    format="%g",
                    step=0.1,
                    width=150,
                )
    return question


def show(view: View, question: Question, near: Neighborhood, conclusion: str, weighted: bool) -> None:
    data = view.data
    truth = ""
    if question.index is not None:
        part = _part(data, question.kind)
        truth = (
            f"Row {part.rows[question.index]}'s own "
            f"{'label' if data.task == 'classification' else 'target'} is "
            f"{words.short(part.y[question.index])}."
        )
    st.markdown(literal(" ".join([conclusion, truth, neighbours.distance_tie(data, near)])))
    text.table(neighbours.table(data, near, weighted).head(MOST_LISTED))
    remarks = [
        "Click the picture to ask about another place or row.",
        "Distances are in scaled units." * (data.scaling != "none"),
        f"Distance counts all {len(data.features)} features, so a neighbour may look far away in two."
        * (len(data.features) > 2),
    ]
    st.caption(" ".join(remarks))


def _kinds(data: Prepared) -> dict[str, str]:
    absent = {"test": not data.test, "left_out": len(data.train) < 2}
    return {kind: title for kind, title in KINDS.items() if not absent.get(kind)}


def _part(data: Prepared, kind: str) -> Part:
    return data.test if kind == "test" and data.test else data.train


def _question(data: Prepared) -> Question:
    kind = settings.choice("ask", list(_kinds(data)), "point")
    if kind == "point":
        return Question(kind, np.array(settings.numbers("point", len(data.features)) or data.transform.fill))
    part = _part(data, kind)
    index = int(np.searchsorted(part.rows, settings.number("row", 1, int(part.rows[-1]), int(part.rows[0]))))
    return Question(kind, part.x[index], index)
