"""What a page says about its data: what is predicted from what, what looks wrong, and what it must ask."""

from functools import partial

import streamlit as st

from fitscope.core.prepare import Finding, Prepared
from fitscope.pages.charts import words
from fitscope.pages.frame import messages, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.source.datasets import BuiltIn
from fitscope.pages.source.loading import Source
from fitscope.pages.source.selection import Needs, Selection, TargetUnsettled
from fitscope.pages.state.settings import Settings

_SCALED = {"none": "", "minmax": ", scaled to 0..1", "standard": ", standardised"}


def about_files(source: Source, checksum: str) -> None:
    assert source.assembly
    for name, table in source.assembly.tables.items():
        if table.warnings:
            messages.warn(f"{name}: {' '.join(table.warnings)}")
        if "waiting" in (role := source.assembly.roles[name]):
            messages.warn(f"“{name}” is not used yet. It holds {role}.")
    if source.settings.given.get("check", [checksum]) != [checksum]:
        forget = partial(source.settings.put, "check", None)
        messages.warn(
            "This file differs from the one that the link was made from, so the numbers may too.",
            "Dismiss",
            forget,
        )


def about_rows(selection: Selection) -> None:
    data, settings = selection.data, selection.settings
    rows = sum(len(part) for part in data.parts.values())
    findings = list(data.findings)
    if "sample" in selection.recipe and any("sample" in note for note in data.notes):
        message = f"Everything here is computed on a seeded sample of {rows:,} rows."
        findings.append(Finding(message, "Use all rows", {"sample": None}))
    can_advise = (
        selection.needs.advises_scaling and "scaling" in settings.used and not selection.source.drawing
    )
    if can_advise and data.scaling_advice:
        findings.append(data.scaling_advice)
    for finding in findings:
        # A drawing keeps its columns and its split, so no click could change them.
        is_fixed = selection.source.drawing and "sample" not in finding.change
        messages.warn(
            finding.message, None if is_fixed else finding.remedy, partial(_apply, settings, finding)
        )
    st.container(key="subject").caption(literal(subject(selection)))


def subject(selection: Selection) -> str:
    """What is predicted from what, and what was left out and why."""
    data, by_reason = selection.data, dict[str, list[str]]()
    features = words.series((f"“{words.short(name, 20)}”" for name in data.columns), 6)
    sentence = f"Predicting “{words.short(data.target)}” from {features}{_SCALED[data.scaling]}."
    for name, reason in data.left_out.items():
        by_reason.setdefault(reason, []).append(f"“{words.short(name, 20)}”")
    if not by_reason or (isinstance(selection.source.dataset, BuiltIn) and list(by_reason) == ["not chosen"]):
        return sentence
    left_out = "; ".join(f"{words.series(names, 4)} ({reason})" for reason, names in by_reason.items())
    return sentence if selection.source.drawing else f"{sentence} Left out: {left_out}."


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
