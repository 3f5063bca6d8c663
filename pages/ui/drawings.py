"""The visitor's edited copy of the data, and the versions that Undo goes back through."""

from dataclasses import dataclass

import streamlit as st
from fitscope.core.drawing import Drawing, from_link, to_link
from fitscope.core.errors import InputError
from fitscope.pages.ui import settings

NAME = "drawing"
MOST_VERSIONS = 100
MOST_ROWS_KEPT = 2_000_000


@dataclass
class History:
    title: str
    versions: list[Drawing]

    @property
    def current(self) -> Drawing:
        return self.versions[-1]


def history() -> History | None:
    found: History | None = st.session_state.get("drawings")
    return found


def start(drawing: Drawing, title: str, scaling: str | None = None) -> None:
    y_tie = settings.raw("y_tie")
    st.session_state["drawings"] = History(title, [drawing])
    settings.choose_dataset(NAME)
    settings.use_dataset(NAME)
    settings.store().scopes[f"data:{NAME}"].clear()
    settings.put("scaling", scaling)
    settings.put("y_tie", y_tie)


def record(drawing: Drawing) -> None:
    if found := history():
        found.versions.append(drawing)
        kept = max(2, min(MOST_VERSIONS, MOST_ROWS_KEPT // max(1, len(drawing.y))))
        del found.versions[1:-kept]


def undo() -> None:
    if (found := history()) and len(found.versions) > 1:
        found.versions.pop()


def reset() -> None:
    """Back to the first version, in one step that can itself be undone."""
    if found := history():
        record(found.versions[0])


def receive_link() -> None:
    """Points that arrived in a link become the drawing."""
    state = settings.store()
    if not state.arriving or "points" not in state.arriving:
        return
    try:
        drawing = from_link(state.arriving.pop("points")[-1])
    except InputError:
        state.ignored.append("its drawn points, which are cut short or damaged")
        return
    if found := history():
        if to_link(found.current) != to_link(drawing):
            record(drawing)
    else:
        st.session_state["drawings"] = History("Drawn points", [drawing])
