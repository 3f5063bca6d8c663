"""The Lessons page: choose a lesson, and then read, present or edit it."""

from contextlib import suppress
from functools import partial

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame import export
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.header import header
from fitscope.pages.frame.messages import Waiting, page_link
from fitscope.pages.lessons import editor, player, publishing, reading, shipped, writing
from fitscope.pages.offline import markup
from fitscope.pages.source import uploads
from fitscope.pages.source.datasets import Files
from fitscope.pages.source.drafts import Draft
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import jobs

SECONDS_AHEAD = 2


def show(visit: Visit) -> None:
    settings, workspace = visit.settings, visit.workspace
    name = settings.get("lesson")
    draft = workspace.drafts.get(name)
    lesson = draft.lesson if draft else (shipped.lessons() | shipped.homework()).get(name)
    if lesson is None:
        _choice(visit, is_lost=bool(name))
        # After a reload the lesson is still on its way from the browser, so the link must keep its step.
        raise Waiting
    back_slot, tools = header(visit, "Lessons")
    back_slot.button(
        "All lessons",
        key="all_lessons",
        icon=":material/arrow_back:",
        type="tertiary",
        on_click=partial(_open, visit, None),
    )
    number = settings.get("step", high=max(1, len(lesson.steps)))
    if draft:
        workspace.writing = draft.id
    with tools:
        if lesson.steps:
            player.check_button(visit, lesson, lesson.steps[number - 1])
        if not draft:
            st.button(
                "Edit a copy", icon=":material/edit:", type="tertiary", on_click=_start, args=(visit, lesson)
            )
        if lesson.steps:
            _download_menu(lesson, draft)
            _publish_menu(visit, lesson)
    if draft and not (lesson.steps and settings.get("present")):
        editor.show(visit, draft, number)
        return
    player.show(visit, lesson, number)
    # The next step is computed while this one is being looked at. Its mistakes can wait until it is opened.
    for following in lesson.steps[number : number + 1]:
        _prepare(visit, lesson, following)


def _prepare(visit: Visit, lesson: Lesson, step: Step) -> None:
    with suppress(InputError, jobs.Ended), jobs.patience(SECONDS_AHEAD):
        publishing.slide_of(lesson, step, visit.workspace.cache)


def _choice(visit: Visit, *, is_lost: bool) -> None:
    workspace = visit.workspace
    with st.container(key="welcome"):
        st.title("Lessons", anchor=False)
        st.markdown(
            "A lesson is a few live pictures with your words. Present it here, or publish it as one file "
            "that students open without a server."
        )
    if is_lost:
        st.info("The lesson in this link is not in this tab. Open its file below.")
    ours, own = st.columns(2, gap="large")
    with ours:
        st.subheader("Ready to use", anchor=False)
        for name, lesson in shipped.lessons().items():
            with st.container(border=True, gap=None):
                _opener(visit, name, lesson)
                st.markdown(literal(markup.plain(lesson.introduction)))
    with own:
        st.subheader("Your own", anchor=False)
        for name, draft in list(workspace.drafts.items()):
            with st.container(border=True, horizontal=True, horizontal_alignment="distribute"):
                _opener(visit, name, draft.lesson)
                with st.popover("Remove", icon=":material/delete:", type="tertiary", key=f"removing_{name}"):
                    remove = partial(workspace.remove_lesson, name)
                    st.button("Remove it for good", key=f"remove_{name}", on_click=remove)
        st.button("Start a new lesson", icon=":material/add:", on_click=_start, args=(visit, None))
        hint = "A .md file together with its tables, or the .zip file that Download gives."
        uploads.drop_zone("Or open one, with its tables", "lesson_files", partial(_receive, visit), help=hint)
        if refusal := st.session_state.pop("lesson_refusal", None):
            st.error(literal(refusal))
        st.subheader("Homework", anchor=False)
        with st.container(border=True, gap=None):
            for name, lesson in shipped.homework().items():
                _opener(visit, name, lesson)
        page_link("exercises", "Mark a class's answers", query_params={"question": "mark"})


def _opener(visit: Visit, name: str, lesson: Lesson) -> None:
    title = literal(words.short(markup.plain(lesson.title), 60))
    label = f"**{title}** · {words.count(len(lesson.steps), 'step')}"
    st.button(
        label,
        key=f"lesson_{name}",
        icon=":material/play_circle:",
        type="tertiary",
        on_click=_open,
        args=(visit, name),
    )


def _open(visit: Visit, name: str | None) -> None:
    visit.settings.put("lesson", name)
    visit.settings.put("step", None)


def _start(visit: Visit, lesson: Lesson | None) -> None:
    _open(visit, visit.workspace.start_lesson(lesson).id)


def _receive(visit: Visit, files: Files) -> None:
    try:
        _start(visit, reading.from_files(files, to_edit=True))
    except InputError as error:
        st.session_state["lesson_refusal"] = str(error)


def _download_menu(lesson: Lesson, draft: Draft | None) -> None:
    """A menu, because a plain button would save the lesson before a text that was just typed has arrived."""
    box = st.popover("Download", icon=":material/download:", type="tertiary", key="source", on_change="rerun")
    if box.open:
        with box, st.container(width=380):
            tables = (
                f", and all of {words.series(f'“{name}”' for name in lesson.tables)}" if lesson.tables else ""
            )
            st.markdown(literal(f"The lesson's text{tables}, to keep and to open again."))
            saved = partial(setattr, draft, "on_file", lesson) if draft else None
            content = partial(writing.download, lesson)
            export.download("Save the lesson", writing.file_name(lesson), content, on_click=saved)


def _publish_menu(visit: Visit, lesson: Lesson) -> None:
    box = st.popover("Publish", icon=":material/publish:", type="tertiary", key="publish", on_change="rerun")
    if not box.open:
        return
    with box, st.container(width=380):
        try:
            published = publishing.publish(lesson, visit.workspace.cache)
        except InputError as error:
            st.error(literal(error))
            return
        st.markdown(f"One HTML file of {published.megabytes:.1f} MB, which needs no server or network.")
        st.markdown(literal(published.disclosure))
        for warning in published.warnings:
            st.warning(literal(warning))
        export.download("Save the file", writing.file_name(lesson, ".html"), lambda: published.html)
