"""What a page says about its data: what is predicted from what, what looks wrong, and what it must ask."""

from functools import partial

import streamlit as st

from fitscope.core.prepare import Finding, Prepared
from fitscope.pages.charts import words
from fitscope.pages.frame import messages, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.source import remarks
from fitscope.pages.source.loading import Source
from fitscope.pages.source.selection import Needs, Selection, TargetUnsettled
from fitscope.pages.state.settings import Settings


def about_files(source: Source, checksum: str) -> None:
    for warning in remarks.on_files(source):
        messages.warn(warning)
    if source.settings.given.get("check", [checksum]) != [checksum]:
        forget = partial(source.settings.put, "check", None)
        messages.warn(
            "This file differs from the one that the link was made from, so the numbers may too.",
            "Dismiss",
            forget,
        )


def about_rows(selection: Selection) -> None:
    settings = selection.settings
    for finding in remarks.on_rows(selection):
        # A drawing keeps its columns and its split, so no click could change them.
        is_fixed = selection.source.drawing and "sample" not in finding.change
        messages.warn(
            finding.message, None if is_fixed else finding.remedy, partial(_apply, settings, finding)
        )
    st.container(key="subject").caption(literal(remarks.subject(selection)))


def counts(data: Prepared) -> str:
    test = words.count(len(data.test), "test row") if data.test else "no test rows"
    return " ".join([f"{words.count(len(data.train), 'training row')}, {test}.", *data.notes])


def ask_for_target(source: Source, needs: Needs, question: TargetUnsettled) -> None:
    columns = list(source.frame.columns)
    other_page = {"classification": ("knn", "k-NN"), "regression": ("regression", "Regression")}.get(
        question.task or ""
    )
    if other_page and question.guess is None:
        st.info(literal(question))
        messages.page_link(other_page[0], f"Open {other_page[1]}")
        return
    with st.container(border=True):
        st.subheader("Which column do you want to predict?", anchor=False)
        st.markdown(literal(question))
        with st.container(horizontal=True, vertical_alignment="center"):
            key = f"asked_target_{source.dataset.id}_{question.guess}"
            st.selectbox(
                "Column to predict",
                columns,
                columns.index(question.guess),
                key=key,
                width=280,
                label_visibility="collapsed",
            )
            kind = {None: "", "classification": " as classes", "regression": " as a quantity"}[needs.task]
            st.button(
                f"Predict it{kind}",
                type="primary",
                on_click=lambda: set_target(source.settings, st.session_state[key]),
            )
            if other_page:
                messages.page_link(other_page[0], f"Or open {other_page[1]}")
        tables.show(source.frame.head(5))


def set_target(settings: Settings, target: str) -> None:
    """What was said of the former target's task does not hold for this one."""
    settings.put("target", target)
    settings.put("task", None)


def _apply(settings: Settings, finding: Finding) -> None:
    for name, value in finding.change.items():
        settings.put(name, tuple(value) if name == "missing_codes" else value)
