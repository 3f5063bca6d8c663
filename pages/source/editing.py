"""The tools for editing points, and what each gesture does to the drawing."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from fitscope.core.drawing import Drawing
from fitscope.core.tables import to_csv
from fitscope.pages.charts import words
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.escaping import literal
from fitscope.pages.live.stage import Gesture
from fitscope.pages.source.edits import Editor
from fitscope.pages.source.workspace import FullError
from fitscope.pages.state import controls

MOST_BUTTONS = 8
ERASE = "erase"


def toolbar(editor: Editor) -> Editor:
    """The tools in a row. Gives the editor, set to what a click should do."""
    drawing, drawn, scaling = editor.drawing, editor.drawn, editor.scaling
    if not drawn:
        try:
            editor.visit.workspace.check_room(2 * (drawing.x.nbytes + drawing.y.nbytes))
        except FullError as error:
            st.error(literal(error))
            return editor
    with st.container(horizontal=True, vertical_alignment="center"):
        _choose_pen(editor)
        st.space("stretch")
        is_unedited = not drawn or len(drawn.versions) == 1
        _button("Undo", "undo", on_click=drawn and drawn.undo, disabled=is_unedited)
        _button("Reset", "restart_alt", on_click=drawn and drawn.reset, disabled=is_unedited)
        _button("Blank sheet", "crop_square", on_click=editor.start_blank)
        st.download_button(
            "Download",
            lambda: to_csv(drawing.to_download(scaling)),
            "points.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    return editor


def apply(gestures: list[Gesture], editor: Editor, draft: Callable[[Drawing], Scene]) -> Scene | None:
    """Keep each finished edit and rerun the page, or give the picture of a drag under way."""
    before = editor.drawing
    for gesture in gestures:
        drawing = editor.drawing
        row = drawing.row_at(*gesture.on) if gesture.on else None
        erases = gesture.kind == "erase" or (gesture.kind == "click" and editor.erases)
        if gesture.kind == "click" and not erases:
            editor.record(drawing.added(*gesture.at, editor.label))
        elif row is None:
            continue
        elif erases:
            editor.record(drawing.removed(row))
        elif gesture.kind == "drop":
            editor.record(drawing.moved(row, *gesture.at))
        elif drawing is before and gesture is gestures[-1]:
            return draft(drawing.moved(row, *gesture.at))
    if editor.drawing is not before:
        st.rerun()
    return None


def _button(label: str, icon: str, **options: Any) -> None:
    st.button(label, type="tertiary", icon=f":material/{icon}:", **options)


def _choose_pen(editor: Editor) -> None:
    drawing = editor.drawing
    labels = [*drawing.classes, drawing.next_class()] if drawing.classes else [None]
    names = [
        *(f"Add {name}" for name in words.distinct(drawing.classes, 10)),
        "New class" if drawing.classes else "Add",
    ]
    pens: dict[int | str, str] = {**dict(enumerate(names)), ERASE: "Erase"}
    chosen = st.session_state.get("chosen_pen", 0)
    chosen = chosen if chosen in pens else 0
    is_list = len(pens) > MOST_BUTTONS
    widget: Any = st.selectbox if is_list else st.segmented_control
    controls.synced(
        widget,
        "pen",
        chosen,
        lambda new: st.session_state.update(chosen_pen=new),
        "A click will",
        list(pens),
        format_func=lambda pen: pens[pen] if is_list else literal(pens[pen]),
        label_visibility="collapsed",
        required=True,
        width=180 if is_list else "content",
    )
    editor.erases, editor.label = chosen == ERASE, None if chosen == ERASE else labels[chosen]
    if not drawing.classes and drawing.x.shape[1] == 2:
        # Both axes are features, so a click cannot say the target.
        usual = float(np.median(drawing.y)) if len(drawing.y) else 0.0
        name = literal(f"with {words.short(drawing.names[-1], 14)} =")
        st.markdown(name, width="content")
        editor.label = st.number_input(
            name, value=usual, format="%g", key="pen_target", width=110, label_visibility="collapsed"
        )
