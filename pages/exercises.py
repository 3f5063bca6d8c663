"""Two university exercise sheets, worked, and a check of a student's own numbers."""

import streamlit as st
from fitscope.pages.ui import controls
from fitscope.pages.ui.exercises import check, sheet_a, sheet_b
from fitscope.pages.ui.exercises.show import show
from fitscope.pages.ui.method_page import header

QUESTIONS = sheet_a.QUESTIONS | sheet_b.QUESTIONS

_, tools = header("Exercises")
notices = st.container()
names = {name: name for name in QUESTIONS} | {"check": "Check my answer"}
name = controls.segments("question", "Question", names, label_visibility="collapsed")
with st.container():
    if name == "check":
        check.show(notices)
    else:
        show(name, QUESTIONS[name], notices, tools)
st.caption(
    "Sheet A follows UCLA's ECE M146, and sheet B a regression sheet of the Czech Technical University. "
    "The questions are restated here; drop in your course's files to get its numbers."
)
