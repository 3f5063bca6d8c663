"""Look a table over, and decide how it is prepared for every other page."""

import streamlit as st
from fitscope.core import columns
from fitscope.core.errors import InputError
from fitscope.pages.charts import overview
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.ui import controls, export, picker, shell, sources, text
from fitscope.pages.ui.text import literal

PREVIEW_ROWS = 1000
SCRIPT = """
print("features:", data.features, *data.notes)
for name, part in data.parts.items():
    print(name, "rows:", len(part))
"""

title_row = st.container(horizontal=True, vertical_alignment="center")
title_row.title("Data", anchor=False, width="stretch")
notices = st.container()
with st.sidebar:
    source = sources.choose_source(None, "titanic", notices)
selection = picker.select(source, None, *(st.container(horizontal=True, gap="medium") for _ in range(2)))
titles = {"preview": "Preview", "summary": "Columns", "balance": "Target", "matrix": "Scatter matrix"}
status = st.container()
tab = controls.segments("tab", "Show", titles, label_visibility="collapsed")

# The table comes first, so that it is there to look at when its preparation is refused.
if tab == "preview":
    preview = source.frame.head(PREVIEW_ROWS)
    st.dataframe(preview.set_axis(preview.index + 1), height=290, placeholder="–")
    read = (
        [f"{name}: {' '.join(table.notes)}" for name, table in source.upload.tables.items()]
        if source.upload
        else []
    )
    st.caption(
        literal(
            " ".join(
                [
                    f"The first {PREVIEW_ROWS:,} of {len(source.frame):,} rows."
                    * (len(source.frame) > PREVIEW_ROWS),
                    *read,
                ]
            )
        )
    )
elif tab == "summary":
    text.table(source.memo(("summary",), lambda: columns.summary(source.frame, picker.described(source))))

with status:
    try:
        data = selection.prepared()
    except InputError as error:
        shell.refuse(error)
        raise shell.Waiting from None
    picker.show_counts(data)
picker.show_notices(selection, data, notices, uses_distance=True)
charts = {"balance": overview.balance, "matrix": overview.scatter_matrix}
packed = selection.memo((tab,), lambda: pack(charts[tab](data))) if tab in charts else None
if packed:
    stage.chart(packed, tab, size="fs-tall" * (tab == "matrix"))
with title_row:
    export.menu(
        "Data", selection, packed, [], SCRIPT, {"Prepared rows": lambda: overview.prepared_rows(data)}
    )
