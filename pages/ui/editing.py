"""The tools for editing points, and what each gesture does to the drawing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from fitscope.core import tables
from fitscope.core.columns import SET_COLUMN
from fitscope.core.drawing import Drawing, blank
from fitscope.pages.charts import words
from fitscope.pages.charts.scene import Scene
from fitscope.pages.live.stage import Gesture
from fitscope.pages.ui import controls, drawings
from fitscope.pages.ui.cache import digest
from fitscope.pages.ui.picker import Selection
from fitscope.pages.ui.text import literal

MOST_PENS = 8
MOST_TABLE_ROWS = 20_000
ERASER = -1


@dataclass(frozen=True)
class Pen:
    """What a click does: add a point with `label`, or erase one."""

    label: Any
    erases: bool


def toolbar(drawing: Drawing, selection: Selection) -> Pen:
    history = drawings.history() if selection.source.drawing else None
    labels = [*drawing.classes, drawing.next_class()] if drawing.classes else [None]
    names = (
        ["Add"]
        if not drawing.classes
        else [*(f"Add {words.short(c, 10)}" for c in drawing.classes), "New class"]
    )
    pens = dict(enumerate(names)) | {ERASER: "Erase"}
    chosen = st.session_state.get("pen_choice", 0)
    chosen = chosen if chosen in pens else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        many = len(pens) > MOST_PENS
        widget: Any = st.selectbox if many else st.segmented_control
        controls.synced(
            widget,
            "pen",
            chosen,
            tuple(names),
            lambda new: st.session_state.update(pen_choice=new),
            "A click will",
            list(pens),
            format_func=lambda pen: pens[pen] if many else literal(pens[pen]),
            label_visibility="collapsed",
            required=True,
            width=180 if many else "content",
        )
        if not drawing.classes and drawing.x.shape[1] == 2:
            # Both axes are features, so a click cannot say the target.
            usual = float(np.median(drawing.y)) if len(drawing.y) else 0.0
            name = literal(f"with {words.short(drawing.names[-1], 14)} =")
            st.markdown(name, width="content")
            labels = [
                st.number_input(
                    name, value=usual, format="%g", key="pen_target", width=110, label_visibility="collapsed"
                )
            ]
        st.space("stretch")
        edited = history is not None and len(history.versions) > 1
        st.button(
            "Undo", on_click=drawings.undo, disabled=not edited, type="tertiary", icon=":material/undo:"
        )
        st.button(
            "Reset",
            on_click=drawings.reset,
            disabled=not edited,
            type="tertiary",
            icon=":material/restart_alt:",
        )
        st.button(
            "Blank sheet",
            on_click=_commit,
            args=(drawing, blank(drawing.task), selection),
            type="tertiary",
            icon=":material/crop_square:",
        )
        with st.popover(
            "Table", type="tertiary", icon=":material/table:", key="point_table", on_change="rerun"
        ) as opened:
            if opened.open:
                _table(drawing, selection)
        st.download_button(
            "Download",
            lambda: tables.to_csv(drawing.frame()),
            "points.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    return Pen(labels[chosen], chosen == ERASER)


def apply(
    gestures: list[Gesture],
    before: Drawing,
    pen: Pen | None,
    selection: Selection,
    draft: Callable[[Drawing], Scene],
) -> Scene | None:
    """Keep each finished edit and rerun the page, or return the picture of a drag under way."""
    drawing = before
    for gesture in gestures:
        row = drawing.row_at(*gesture.on) if gesture.on else None
        erasing = gesture.kind == "erase" or (gesture.kind == "click" and pen and pen.erases)
        if gesture.kind == "drag":
            if drawing is before and row is not None and gesture is gestures[-1]:
                return draft(drawing.moved(row, *gesture.at))
            continue
        if erasing or gesture.kind == "drop":
            if row is None:
                continue
            edited = drawing.removed(row) if erasing else drawing.moved(row, *gesture.at)
        else:
            edited = drawing.added(*gesture.at, pen and pen.label)
        _commit(drawing, edited, selection if drawing is before else None)
        drawing = edited
    if drawing is not before:
        st.rerun()
    return None


def _commit(before: Drawing, after: Drawing, selection: Selection | None) -> None:
    """The first edit of a data set starts its copy."""
    if selection and not selection.source.drawing:
        drawings.start(before, f"Edited: {selection.source.title}", selection.recipe["scaling"])
    drawings.record(after)


def _table(drawing: Drawing, selection: Selection) -> None:
    if len(drawing.y) > MOST_TABLE_ROWS:
        st.info(f"The table edits up to {MOST_TABLE_ROWS:,} rows, but there are {len(drawing.y):,}.")
        return
    frame = drawing.frame()
    frame.index += 1
    kinds = {SET_COLUMN: st.column_config.SelectboxColumn(options=["training", "test"], default="training")}
    if drawing.classes:
        frame[drawing.names[-1]] = frame[drawing.names[-1]].astype(type(drawing.classes[0]))
        kinds[drawing.names[-1]] = st.column_config.SelectboxColumn(
            options=[*drawing.classes, drawing.next_class()]
        )
    with st.form("edit_points", border=False, width=440):
        table = st.data_editor(
            frame,
            num_rows="dynamic",
            column_config=kinds,
            height=300,
            key=f"points_{digest(*vars(drawing).values())}",
        )
        if st.form_submit_button("Apply"):
            _commit(drawing, drawing.edited(table), selection)
            st.rerun()
