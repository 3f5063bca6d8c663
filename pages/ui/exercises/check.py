"""Check my answer: a student's numbers against the chosen data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from fitscope.core import answers, knn, svm
from fitscope.core.answers import Verdict
from fitscope.core.errors import InputError
from fitscope.core.prepare import Prepared
from fitscope.core.tables import decode
from fitscope.pages.ui import controls, picker, settings, text, work
from fitscope.pages.ui.text import literal
from streamlit.delta_generator import DeltaGenerator

SETS = {"train": "Training error", "test": "Test error", "leave_one_out": "Leave-one-out error"}
SVM_CHECKS = {
    "w_and_b": answers.check_hyperplane,
    "w": answers.check_w,
    "b": answers.check_b,
    "alphas": answers.check_alphas,
}
EXAMPLES = {
    "coefficients": "highest power first; with several features, w and then b",
    "alphas": "one per row, or only the non-zero ones",
}


def show(notices: DeltaGenerator) -> None:
    st.markdown(
        "**Check my answer.** Choose the data that you used, then give your numbers. Fitscope says "
        "whether they are "
        "right to the digits given and, if not, which known slip would produce them. It runs no code."
    )
    last = st.session_state.pop("worked_on", None)
    if last and "question" not in settings.store().from_link:
        worked, wanted = last
        settings.choose_dataset(worked.source.name)
        settings.use_dataset(worked.source.name)
        for name in ("task", "target") if worked.source.upload else ():
            settings.put(name, worked.recipe[name])
        for name in ("checking", "which", "step", "using"):
            settings.put(name, wanted.get(name))
    selection, _, counts = picker.select_in_sidebar(None, "titanic", notices)
    data = selection.prepared()
    with counts:
        picker.show_counts(data)
    picker.show_notices(selection, data, notices, uses_distance=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        features = selection.recipe["features"]
        if data.task == "regression" and len(features) > 1:
            using = controls.select(
                "using", "Using", {"": "All features"} | {name: name for name in features}, width=170
            )
            selection = replace(
                selection, recipe=selection.recipe | {"features": [using] if using else features}
            )
            data = selection.prepared()
        kind = controls.select("checking", "My numbers are", _kinds(data), width=260)
        check = _checker(data, kind)
    picker.show_subject(selection, data)
    with st.form("answer_form", border=False):
        typed, dropped = st.columns([2, 1])
        hint = EXAMPLES.get(kind, "as Python, MATLAB or a spreadsheet prints them")
        pasted = typed.text_area(
            f"Paste them, {hint}", key="answer_text", max_chars=answers.MAX_CHARACTERS, height=104
        )
        file = dropped.file_uploader("Or upload them as text", key="answer_file", max_upload_size=1)
        submitted = st.form_submit_button("Check", type="primary")
    if submitted:
        if not (file or pasted.strip()):
            raise InputError("There are no numbers to check yet. Paste or upload them first.")
        _show(check(pasted if pasted.strip() or not file else decode(file.getvalue())))


def _kinds(data: Prepared) -> dict[str, str]:
    kinds = {"knn": "k-NN errors against k"}
    if data.task == "regression":
        polynomial = {"polynomial": "Polynomial errors against degree"} if len(data.features) == 1 else {}
        return polynomial | {"coefficients": "Coefficients"} | kinds
    machine = {
        "w_and_b": "An SVM's w, then b",
        "w": "An SVM's w",
        "b": "An SVM's b",
        "alphas": "An SVM's alphas",
    }
    return kinds | (machine if len(data.classes) == 2 else {})


def _checker(data: Prepared, kind: str) -> Callable[[str], Verdict]:
    """Draws the controls that this kind of answer needs."""
    train, features = data.train, len(data.features)
    if kind == "coefficients":
        return lambda numbers: answers.check_coefficients(numbers, train.x, train.y)
    if kind in SVM_CHECKS:
        work.afford(data, lambda rows, _: 5 * svm.estimated_seconds(rows, features, None))
        c = controls.number(
            "cost", "C, or 0 for the hard margin", 0.0, 1e9, 0.0, format="%g", step=1.0, width=200
        )
        return lambda numbers: SVM_CHECKS[kind](numbers, train.scaled, train.y, c or None)
    work.afford(
        data, lambda rows, test: 8 * knn.estimated_seconds(rows, rows + test, features, min(rows, 50))
    )
    which = controls.select(
        "which",
        "Measured as",
        {name: title for name, title in SETS.items() if name != "test" or data.test},
        width=190,
    )
    if kind == "polynomial":
        first = controls.number("from_degree", "From degree", 0, 30, 0, width=130)
        return lambda numbers: answers.check_polynomial_curve(
            numbers, *data.arrays(), which=which, first=first
        )
    first = controls.number("from_k", "From k", 1, len(train), 1, width=130)
    step = controls.number("step", "In steps of", 1, 100, 1, width=130)
    check = answers.check_knn_regression_curve
    if data.task == "classification":
        labels = {str(label): label for label in data.classes.tolist()}
        y_tie = labels[
            controls.select("tie", "y_tie", {name: name for name in labels}, list(labels)[-1], width=150)
        ]
        check = partial(answers.check_knn_curve, y_tie=y_tie)
    return lambda numbers: check(
        numbers, *data.arrays(), which=which, first=first, step=step, scale=data.scale
    )


def _show(verdict: Verdict) -> None:
    (st.success if verdict.right and verdict.conclusive else st.info if verdict.right else st.warning)(
        literal(verdict.message)
    )
    table = pd.DataFrame(
        {"Number": np.arange(1, len(verdict.given) + 1), "Yours": verdict.given, "Right": verdict.expected}
    )
    if verdict.first_difference is not None:
        table[""] = np.where(table.index == verdict.first_difference, "← the first difference", "")
    text.table(table, 7)
