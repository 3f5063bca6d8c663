"""The form of Check my answer."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.core.answers import Verdict
from fitscope.core.errors import InputError
from fitscope.core.tables import decode
from fitscope.pages.exercises import check
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.source import picker, uploads
from fitscope.pages.source.datasets import Files
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls

# What to put in the box, and an example of the form, whose numbers are made up.
PROMPTS = {
    "coefficients": (
        "The formula, or its coefficients: named, or with the constant last",
        "y = 5x^2 - 3x + 2",
    ),
    "best_k": ("Every k that has the least error", "k = 9 and 11"),
    "weight_matrix": ("W̃ row by row: the biases first, and a column per class", "[[1/2, 1/2], [-0.3, 0.3]]"),
    "w_and_b": ("w and b, or the formula of w·x + b", "w = (1/5) * [3, -4], b = 1.2"),
    "w": ("One weight per feature", "w = (1/5) * [3, -4]"),
    "b": ("The bias", "b = 6/5"),
    "boundary": ("The boundary's equation, at any scale", "x2 = 0.75 x1 + 1.5"),
    "alphas": ("One alpha per row, or only the non-zero ones", "alpha_3 = alpha_8 = 1/2"),
    "support_vectors": ("The support vectors' row numbers, or their coordinates", "rows 3 and 8"),
}
CURVE_PROMPT = "Your errors, as Python, R, MATLAB or a spreadsheet prints them", "[0.25, 0.2, 0.15]"


def show(visit: Visit, data_slot: DeltaGenerator) -> None:
    settings = visit.settings
    st.markdown(
        "**Check my answer.** Choose the data that you used, then give your answer. Fitscope says whether "
        "it is right to the digits given and, if not, which known slip would produce it. The right values "
        "show only if you ask."
    )
    default = visit.last_fitted if visit.workspace.has(visit.last_fitted) else "titanic"
    selection = picker.in_sidebar(
        visit, check.needs(settings), default or "", data_slot, st.container(key="notices")
    )
    settings.suggested = visit.to_check[selection.source.dataset.id]
    judge = check.checker(check.with_used_feature(selection))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.show(settings, "using", width=170)
        controls.show(settings, "checking", width=260)
        controls.show(settings, "which", width=190)
        controls.show(settings, "cost", format="%g", width=200)
        controls.show(settings, "from_degree", "to_degree", "from_k", "to_k", "step", width=120)
        controls.show(settings, "y_tie", width=170)
    prompt, example = PROMPTS.get(settings.used["checking"].value, CURVE_PROMPT)
    typed, dropped = st.columns([2, 1])
    # A file's text goes into the box, so that what is checked is always what is shown.
    uploaded = st.session_state.pop("uploaded_answer", None)
    if uploaded is not None:
        st.session_state["answer_text"] = visit.workspace.answer = decode(uploaded)
    elif not st.session_state.get("answer_text"):  # as after another page, or a reload
        st.session_state["answer_text"] = visit.workspace.answer
    with typed, st.form("answer_form", border=False):
        numbers = st.text_area(
            literal(prompt), key="answer_text", height=104, placeholder=f"Such as {example}"
        )
        is_submitted = st.form_submit_button("Check", type="primary", on_click=_keep, args=(visit,))
    with dropped:
        uploads.drop_zone("Or upload it as text", "answer_file", _receive, several=False, max_upload_size=1)
    wants_values = bool(st.session_state.get("show_values"))
    if is_submitted or wants_values or uploaded is not None:
        if not numbers.strip():
            raise InputError("There are no numbers to check yet. Paste or upload them first.")
        _show(judge(numbers), wants_values)


def _keep(visit: Visit) -> None:
    visit.workspace.answer = st.session_state["answer_text"]


def _receive(files: Files) -> None:
    (st.session_state["uploaded_answer"],) = files.values()


def _show(verdict: Verdict, wants_values: bool) -> None:
    """The right values show only on request, unless the answer already has them all."""
    is_done = verdict.right and verdict.conclusive and verdict.complete
    alert = st.success if is_done else st.warning if verdict.conclusive and not verdict.right else st.info
    if not (is_done or wants_values):
        alert(literal(verdict.hint))
        st.button("Show the right values", key="show_values", icon=":material/visibility:")
        return
    alert(literal(verdict.message))
    table = pd.DataFrame({"For": verdict.names, "Yours": verdict.given, "Right": verdict.expected})
    if verdict.first_difference is not None:
        table[""] = np.where(table.index == verdict.first_difference, "← the first difference", "")
    tables.show(table, 7)
