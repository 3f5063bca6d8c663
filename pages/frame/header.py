"""The rows at the top of a page: its title with the tools, and its main controls."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.pages.frame import sharing
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls


def header(visit: Visit, title: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Gives the places for the data set's button and for the tools, both of which presenting hides."""
    with st.container(horizontal=True, vertical_alignment="center", key="title_row"):
        st.title(title, anchor=False, width="content")
        data_slot = st.container(key="data_slot").empty()
        data_slot.space()  # holds the tools on the right until the data set is known
        tools = st.container(horizontal=True, vertical_alignment="center", width="content", key="tools")
        sharing.keep_place(title)
        controls.show(visit.settings, "present")
    return data_slot, tools


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="medium", key="controls")


def options_drawer() -> controls.Drawer:
    return controls.Drawer(st.popover, "Options", icon=":material/tune:", type="tertiary")
