"""The Data page: look a table over, and decide how it is prepared for every other page."""

import streamlit as st

from fitscope.core import prepare
from fitscope.core.errors import InputError
from fitscope.pages.data.view import DataView
from fitscope.pages.frame import export, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.header import header
from fitscope.pages.frame.messages import Waiting, refuse
from fitscope.pages.live import stage
from fitscope.pages.source import notices, picker
from fitscope.pages.source.loading import Source
from fitscope.pages.source.selection import suggest
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls

PREVIEW_ROWS = 1000


def show(visit: Visit) -> None:
    settings = visit.settings
    data_slot, tools = header(visit, DataView.title)
    notice_box = st.container(key="notices")
    with st.sidebar:
        source = picker.choose_source(visit, None, DataView.default_data, data_slot, notice_box)
    column_box, split_box = (st.container(horizontal=True, gap="medium") for _ in range(2))
    status = st.container()
    tab = settings.get("tab")
    controls.show(settings, "tab", label_visibility="collapsed")
    # The table comes first, so that it is there to look at when its preparation is refused.
    if tab == "preview":
        _preview(source)
    elif tab == "summary":
        key = ("summary", source.calls.key_of(source.frame))
        tables.show(source.calls.keep(key, lambda: prepare.summary(source.frame, suggest(source).columns)))
    with status:
        try:
            view = DataView(picker.prepared(source, DataView.needs, column_box, split_box, notice_box))
        except InputError as error:
            refuse(error, settings)
            raise Waiting from None
        st.caption(literal(notices.counts(view.data)))
    packed = view.packed if tab in ("balance", "matrix") else None
    if packed:
        stage.chart(packed, tab, size="fs-tall" if tab == "matrix" else "", caption=view.caption())
    with tools:
        export.menu(view, has_picture=packed is not None)


def _preview(source: Source) -> None:
    preview = source.frame.head(PREVIEW_ROWS)
    st.dataframe(preview.set_axis(preview.index + 1), height=290, placeholder="–")
    said = (
        [f"The first {PREVIEW_ROWS:,} of {len(source.frame):,} rows."]
        if len(source.frame) > PREVIEW_ROWS
        else []
    )
    for name, table in source.assembly.tables.items() if source.assembly else ():
        said.append(f"{name}: {' '.join(table.notes)}")
    st.caption(literal(" ".join(said)))
