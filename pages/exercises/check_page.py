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

HINTS = {
    "coefficients": "named, or highest power first; with several features, w and then b",
    "w_and_b": "named, or w and then b",
    "alphas": "one per row, or only the non-zero ones",
}


def show(visit: Visit, data_slot: DeltaGenerator) -> None:
    settings = visit.settings
    st.markdown(
        "**Check my answer.** Choose the data that you used, then give your numbers. Fitscope says whether "
        "they are right to the digits given and, if not, which known slip would produce them. It runs no "
        "code."
    )
    default = visit.last_fitted if visit.workspace.has(visit.last_fitted) else "titanic"
    selection = picker.in_sidebar(
        visit, check.needs(settings), default or "", data_slot, st.container(key="notices")
    )
    judge = check.checker(check.with_used_feature(selection))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.show(settings, "using", width=170)
        controls.show(settings, "checking", width=260)
        controls.show(settings, "which", width=190)
        controls.show(settings, "cost", format="%g", width=200)
        controls.show(settings, "from_degree", "from_k", "step", width=130)
        controls.show(settings, "y_tie", width=170)
    hint = HINTS.get(settings.used["checking"].value, "as Python, MATLAB or a spreadsheet prints them")
    typed, dropped = st.columns([2, 1])
    # A file's text goes into the box, so that what is checked is always what is shown.
    uploaded = st.session_state.pop("uploaded_answer", None)
    if uploaded is not None:
        st.session_state["answer_text"] = decode(uploaded)
    with typed, st.form("answer_form", border=False):
        numbers = st.text_area(f"Paste them, {hint}", key="answer_text", height=104)
        is_submitted = st.form_submit_button("Check", type="primary")
    with dropped:
        uploads.drop_zone("Or upload them as text", "answer_file", _receive, several=False, max_upload_size=1)
    if is_submitted or uploaded is not None:
        if not numbers.strip():
            raise InputError("There are no numbers to check yet. Paste or upload them first.")
        _show(judge(numbers))


def _receive(files: Files) -> None:
    (st.session_state["uploaded_answer"],) = files.values()


def _show(verdict: Verdict) -> None:
    if not verdict.right:
        st.warning(literal(verdict.message))
    elif verdict.conclusive:
        st.success(literal(verdict.message))
    else:
        st.info(literal(verdict.message))
    table = pd.DataFrame(
        {"Number": np.arange(1, len(verdict.given) + 1), "Yours": verdict.given, "Right": verdict.expected}
    )
    if verdict.first_difference is not None:
        table[""] = np.where(table.index == verdict.first_difference, "← the first difference", "")
    tables.show(table, 7)
