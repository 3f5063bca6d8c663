"""One question on the page: its data, picture, hidden answer and links."""

import pandas as pd
import streamlit as st
from fitscope.core import columns
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.ui import controls, export, picker, settings, shell, sources, text, uploads
from fitscope.pages.ui.cache import Memo
from fitscope.pages.ui.exercises.worked import Link, Question
from fitscope.pages.ui.picker import Selection
from fitscope.pages.ui.text import literal
from streamlit.delta_generator import DeltaGenerator


def show(name: str, question: Question, notices: DeltaGenerator, tools: DeltaGenerator) -> None:
    st.markdown(f"**{name}. {question.title}.** {question.text}")
    selection = _data(name, question, notices)
    worked = selection.memo(("exercise", name), lambda: question.work(selection))
    with st.container(horizontal=True, vertical_alignment="center"):
        # Revealing one answer must not give away the next.
        revealed = settings.raw("answer") == [name] and settings.accept("answer", True)
        controls.synced(
            st.toggle,
            "answer",
            revealed,
            name,
            lambda on: settings.put("answer", name if on else None),
            "Reveal the answer",
        )
        for link in worked.links if revealed else worked.links[:1]:
            st.page_link(
                shell.script(link.page),
                label=link.label,
                icon=":material/arrow_forward:",
                query_params=_query(link),
            )
        if worked.check:
            st.session_state["worked_on"] = selection, worked.check
            st.button(
                "Check my answer",
                type="tertiary",
                icon=":material/fact_check:",
                on_click=settings.put,
                args=("question", "check"),
            )
    packed = selection.memo(
        ("picture", name, revealed), lambda: pack(worked.solution if revealed else worked.picture)
    )
    tables = [block for block in worked.answer if revealed and isinstance(block, pd.DataFrame)]
    with tools:
        export.menu(
            f"{name}. {question.title}",
            selection,
            packed,
            [],
            "",
            {"Answer": tables[0].copy} if tables else {},
        )
    beside = len(packed.scene.panels) == 1
    picture, answer = st.columns(2, gap="large") if beside else (st.container(), st.container())
    with picture:
        stage.chart(packed, "exercise", size="" if beside else "fs-strip")
    with answer:
        if revealed and question.more:
            question.more()
        for block in worked.answer if revealed else ():
            if isinstance(block, pd.DataFrame):
                text.table(block)
            elif block:
                st.markdown(literal(block))


def _data(name: str, question: Question, notices: DeltaGenerator) -> Selection:
    # So that a file dropped here is known to be meant for this question.
    settings.report("question", name)
    if question.features is None:
        st.sidebar.caption("This question's points are printed on the sheet, so it takes no file.")
        settings.use_dataset(question.dataset)
        return Selection(sources.built_in(question.dataset), {"task": question.task, "split": "none"})
    shelf = uploads.shelf().loaded
    suited = [
        slot
        for slot in (uploads.CURRENT, uploads.EARLIER)
        if slot not in shelf or _suits(shelf[slot], name, question)
    ]
    selection, _, counts = picker.select_in_sidebar(
        question.task, question.dataset, notices, [question.dataset, *suited]
    )
    if question.features and selection.recipe.get("split") == "random" and not settings.raw("split"):
        # The question is about the whole file.
        settings.put("split", "none")
        st.rerun()
    with counts:
        picker.show_counts(selection.prepared())
    picker.show_notices(selection, selection.prepared(), notices, uses_distance=False)
    return selection


def _suits(upload: uploads.Upload, name: str, question: Question) -> bool:
    """A file dropped on one question is not taken up by another, except within sheet B."""
    if upload.question not in (None, "check"):
        return upload.question == name or (upload.question or "")[0] == name[0] == "B"
    table = Memo(upload.key, private=True)(("columns",), lambda: columns.describe(upload.assembly.frame))
    target = upload.assembly.target or columns.guess_target(table)
    if columns.guess_task(table[target]) != question.task:
        return False
    plane = len(columns.guess_features(table, target)) == 2
    return question.task == "regression" or plane == (question.features == 2)


def _query(link: Link) -> dict[str, list[str]]:
    data = {
        name: values
        for name, values in settings.store().link.items()
        if settings.SCOPE_OF.get(name) != "page"
    }
    return data | {
        name: [literal(value) if name == "y_tie" else str(value)] for name, value in link.settings.items()
    }
