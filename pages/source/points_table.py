"""A drawing's points as a grid to type in. Each change counts at once."""

import secrets
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from fitscope.core.drawing import Drawing
from fitscope.core.prepare import SET_COLUMN
from fitscope.pages.source.edits import Editor

MOST_ROWS = 20_000


@dataclass
class _Grid:
    """Streamlit lists a grid's changes against the `rows` that it began with, so those are kept.

    `drawing` is what the changes have made. Rows that are only half typed wait in `unfinished`.
    """

    page: str | None
    drawing: Drawing
    rows: pd.DataFrame
    unfinished: pd.DataFrame | None = None
    key: str = field(default_factory=lambda: f"points_{secrets.token_hex(4)}")


def show(editor: Editor) -> None:
    """Once opened, the grid stays in the page, so that closing it cannot cut off what was just typed."""
    box = st.expander("Table of the points", key="point_table", on_change="rerun", type="compact")
    grid: _Grid | None = st.session_state.get("points_grid")
    is_in_page = grid is not None and grid.page == editor.visit.page and grid.key in st.session_state
    if not (box.open or is_in_page):
        return
    drawing = editor.drawing
    if len(drawing.y) > MOST_ROWS:
        box.info(f"The table edits up to {MOST_ROWS:,} rows, but there are {len(drawing.y):,}.")
        return
    if not (grid and is_in_page and grid.drawing.has_points_of(drawing)):
        is_same_table = (
            grid and grid.drawing.names == drawing.names and grid.drawing.classes == drawing.classes
        )
        rows = pd.concat([drawing.frame(), grid.unfinished if grid and is_same_table else None])
        if drawing.classes and isinstance(drawing.classes[0], str):
            rows = rows.astype({drawing.names[-1]: "str"})  # an empty column would be numeric
        grid = _Grid(editor.visit.page, drawing, rows.set_axis(pd.RangeIndex(1, len(rows) + 1)))
        st.session_state["points_grid"] = grid
    choices = dict(drawing.categories)
    if drawing.classes:
        choices[drawing.names[-1]] = (*drawing.classes, drawing.next_class())
    columns = {name: st.column_config.SelectboxColumn(options=options) for name, options in choices.items()}
    columns[SET_COLUMN] = st.column_config.SelectboxColumn(options=["training", "test"], default="training")
    table = box.data_editor(
        grid.rows, num_rows="dynamic", column_config={**columns}, height=300, width=440, key=grid.key
    )
    grid.unfinished = table[table[list(drawing.names)].isna().any(axis=1)]
    if not (edited := drawing.edited(table)).has_points_of(drawing):
        editor.record(edited)
        grid.drawing = edited
        st.rerun()
