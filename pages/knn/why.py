"""The tab "Why this prediction?": choose a point, and list its neighbours."""

import numpy as np
import streamlit as st

from fitscope.core.knn import Neighborhood
from fitscope.core.plane import rounded
from fitscope.pages.charts import neighbours
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.view import View
from fitscope.pages.knn.asking import TAB
from fitscope.pages.live.stage import Gesture
from fitscope.pages.state import controls

MOST_LISTED = 300
MOST_COORDINATES = 30


def ask_at(view: View, gesture: Gesture) -> None:
    """A click on a row asks about that row; anywhere else, about that place."""
    settings = view.settings
    settings.put("tab", TAB)
    if gesture.row:
        part, row = gesture.row
        stays_left_out = part == "training" and settings.given.get("ask") == ["left_out"]
        settings.put("ask", "left_out" if stays_left_out else part)
        settings.put("row", row)
    else:
        across, up = np.array(rounded(view.plane.visible, *gesture.at))[:, None]
        settings.put("ask", "point")
        settings.put("point", tuple(view.plane.lift(across, up)[0].tolist()))


def show(view: View, asked: AskedPoint, near: Neighborhood, conclusion: str) -> None:
    data, settings = view.data, view.settings
    said = [conclusion]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.show(settings, "ask", width=230)
        if asked.part:
            row, typed = asked.part.rows[asked.index], settings.used["row"].value
            controls.show(settings, "row", width=150)
            if typed != row:
                kind = "test" if asked.kind == "test" else "training"
                st.caption(f"Row {typed} is not a {kind} row, so this is the next one that is: {row}.")
            said.append(neighbours.own_target(data, int(row), asked.target))
        else:
            controls.coordinates(settings, "point", data.features[:MOST_COORDINATES], step=0.1, width=150)
    st.markdown(literal(" ".join([*said, neighbours.distance_tie(data, near)])))
    is_weighted = settings.used["weights"].value == "distance"
    tables.show(neighbours.table(data, near, is_weighted).head(MOST_LISTED))
    remarks = ["Click the picture to ask about another place or row."]
    if data.scaling != "none":
        remarks.append("Distances are in scaled units.")
    if len(data.features) > 2:
        remarks.append(
            f"Distance counts all {len(data.features)} features, so a neighbour may look far away in two."
        )
    st.caption(" ".join(remarks))
