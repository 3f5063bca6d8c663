"""The Exercises page: two university sheets, worked; a check of a student's numbers; and marking."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.core.errors import InputError
from fitscope.pages.exercises import check_page, lab_downloads
from fitscope.pages.exercises.view import QUESTIONS, ExerciseView, is_revealed
from fitscope.pages.exercises.worked import Question
from fitscope.pages.frame import export, picture, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.header import header
from fitscope.pages.frame.messages import page_link
from fitscope.pages.least_squares.tabs import derivation
from fitscope.pages.live import stage
from fitscope.pages.marking import page as marking
from fitscope.pages.source import picker
from fitscope.pages.source.datasets import DataSet, Upload
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import suggest
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.kinds import Query, written
from fitscope.pages.state.settings import Settings


def show(visit: Visit) -> None:
    settings, (data_slot, tools) = visit.settings, header(visit, "Exercises")
    name, chooser = settings.get("question"), st.container(key="questions")
    check: Query = {}

    def changed(new: str) -> None:
        # From a question that the visitor went to, Check my answer is about that question.
        if new == "check" and check and "question" in settings.given:
            visit.follow("exercises", check)
        else:
            settings.put("question", new)

    with chooser:
        controls.show(settings, "question", label_visibility="collapsed", changed=changed)
    with st.container():
        if name == "mark":
            marking.show(visit)
            return
        if name == "check":
            check_page.show(visit, data_slot)
        else:
            check |= _question(visit, name, data_slot, tools)
    st.caption(
        "Sheet A follows UCLA's ECE M146, and sheet B a regression sheet of the Czech Technical University. "
        "The questions are restated here; open Data and drop in your course's files to get its numbers."
    )


def _question(visit: Visit, name: str, data_slot: DeltaGenerator, tools: DeltaGenerator) -> Query:
    """Show a question. Gives the link that checks an answer to it, if there is one."""
    question, settings = QUESTIONS[name], visit.settings
    view = _view(visit, name, question, data_slot, st.container(key="notices"))
    worked, data = view.worked(), _data_link(visit, view)
    check = data | _as_query({"question": "check", **worked.check}) if worked.check else {}
    with tools:
        export.menu(view)
    # A single picture has the words beside it. Several need the whole width, between question and answer.
    is_single = len(view.packed.scene.panels) == 1
    with st.container(key="exercise"):
        asking, drawing = (
            st.columns([1, 1.9], gap="medium") if is_single else (st.container(), st.container())
        )
    with asking:
        st.markdown(f"**{name}. {question.title}.** {literal(question.text)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.synced(
                st.toggle, "answer", view.is_revealed, partial(_reveal, settings, name), "Reveal the answer"
            )
            for link in worked.links if view.is_revealed else worked.links[:1]:
                page_link(link.page, link.label, query_params=data | _as_query(link.settings))
            if check:
                follow = partial(visit.follow, "exercises", check)
                st.button("Check my answer", type="tertiary", icon=":material/fact_check:", on_click=follow)
            if name in ("B2", "B3"):
                lab_downloads.show()
    with drawing:
        picture.show(settings, view, "fs-alone" if is_single else "fs-main fs-row")
    with asking if is_single else st.container():
        if view.is_revealed and name == "A3":
            derivation()
        for block in worked.answer if view.is_revealed else ():
            if isinstance(block, pd.DataFrame):
                tables.show(block)
            elif block:
                st.markdown(literal(block))
    with st.container(key="details"):
        stage.numbers_on_request(view.packed.scene, "exercise")
    return check


def _reveal(settings: Settings, name: str, is_on: bool) -> None:
    settings.put("answer", name if is_on else None)


def _view(
    visit: Visit, name: str, question: Question, data_slot: DeltaGenerator, notice_box: DeltaGenerator
) -> ExerciseView:
    if question.features is None:
        return ExerciseView.of(question=name, answer=name if is_revealed(visit.settings, name) else None)
    # A file that is dropped on one question stays with it. Sheet B's questions share theirs.
    visit.place = "B" if name.startswith("B") else name
    suits = partial(_suits, visit, question)
    return ExerciseView(
        picker.in_sidebar(visit, question.needs, question.dataset, data_slot, notice_box, suits)
    )


def _suits(visit: Visit, question: Question, dataset: DataSet) -> bool:
    """Whether a file from another page looks like this question's kind of data."""
    if not isinstance(dataset, Upload):
        return dataset.id == question.dataset
    settings = Settings("data", visit.workspace.settings[dataset.id])
    try:
        target = settings.given.get("target", [None])[-1]
        suggestion = suggest(load(settings, dataset, visit.workspace.cache), target)
    except InputError:
        return False
    is_plane = len(suggestion.features) == 2
    has_shape = question.needs.task == "regression" or is_plane == (question.features == 2)
    return suggestion.task == question.needs.task and has_shape


def _data_link(visit: Visit, view: ExerciseView) -> Query:
    """The question's data as a link, with what other pages would not take for granted spelled out."""
    if view.question.features is None:
        return {"data": [view.question.dataset]}
    recipe = view.selection.recipe
    spelled = {"split": recipe.get("split")} if view.question.needs.split else {}
    if isinstance(visit.dataset, Upload):
        spelled |= {"target": recipe["target"], "task": recipe["task"]}
    return visit.data_link() | _as_query(spelled)


def _as_query(settings: Mapping[str, object]) -> Query:
    return {name: written(value) for name, value in settings.items() if value is not None}
