"""Mark a class: drop in the homework and the answers, and get the marks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame import export, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.messages import page_link
from fitscope.pages.lessons import reading, shipped, writing
from fitscope.pages.marking import data_files, homework, marks, report, submissions
from fitscope.pages.marking.data_files import DataFiles
from fitscope.pages.marking.homework import Question
from fitscope.pages.marking.submissions import Submissions
from fitscope.pages.offline import markup
from fitscope.pages.source import uploads
from fitscope.pages.source.datasets import Files, Upload
from fitscope.pages.source.lesson import Lesson
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.cache import Cache, digest

DROPPED = "dropped"


@dataclass
class Marking:
    """What this visitor has given so far. A drop `waiting` replaces nothing until it has been read."""

    chosen: str = shipped.SHEETS[0]
    dropped: Lesson | None = None
    answers: Upload | None = None
    class_list: Upload | None = None
    id_name: str | None = None
    waiting: Files | None = None


def show(visit: Visit) -> None:
    marking: Marking = st.session_state.setdefault("marking", Marking())
    cache, lessons = visit.workspace.cache, _lessons(visit, marking)
    st.markdown(
        "**Mark a class.** Give the homework, and the table of answers that your form or learning platform "
        "exports. You get marks, feedback that names each slip, and totals. Doubtful answers are left to you."
    )
    left, right = st.columns(2, gap="large")
    refusal = st.container()
    if marking.waiting:
        try:
            _admit(marking, marking.waiting, lessons[marking.chosen], cache)
        except InputError as error:
            refusal.error(literal(error))
        marking.waiting, lessons = None, _lessons(visit, marking)
    lesson, receive = lessons[marking.chosen], partial(setattr, marking, "waiting")
    with left:
        controls.synced(
            st.selectbox,
            "homework",
            marking.chosen,
            partial(setattr, marking, "chosen"),
            "Homework",
            options=list(lessons),
            format_func=lambda name: (
                markup.plain(lessons[name].title) + (" (dropped in)" if name == DROPPED else "")
            ),
        )
    with right:
        hint = (
            "CSV or Excel, as it was exported. The seeds may be in it, or in a class list of ids and seeds."
        )
        uploads.drop_zone(
            "The answers, or your own homework with its tables", "marking_files", receive, help=hint
        )
    questions = homework.questions_of(lesson, cache)
    key = digest(writing.markdown(lesson), [upload.id for upload in lesson.uploads.values()])
    if marking.class_list and _has_answers(marking.class_list, questions):  # it came before its homework
        marking.answers, marking.class_list = marking.class_list, None
    answers, class_list, table, students = marking.answers, marking.class_list, None, None
    key = digest(key, *(upload and upload.id for upload in (answers, class_list)), marking.id_name)
    try:
        if class_list:
            students = cache.get(digest("class list", key), partial(_read, class_list, questions))
        if answers:
            read = partial(_read, answers, questions, marking.id_name, students)
            table = cache.get(digest("answers", key), read)
    except InputError as error:
        refusal.error(literal(error))
    students = students or table
    with left, st.container(horizontal=True, vertical_alignment="center"):
        if marking.chosen != DROPPED:
            page_link("lessons", "Read it", query_params={"lesson": marking.chosen})
        export.download(
            "Empty table", "answers.csv", partial(export.csv, partial(submissions.blank_table, questions))
        )
        _data_menu(lambda: cache.get(digest("data files", key), partial(_zipped, questions, students)))
    if students or marking.chosen not in shipped.SHEETS:
        find = partial(data_files.without_answer, questions, students)
        for warning in cache.get(digest("without answer", key), find):
            st.warning(literal(warning))
    if class_list:
        _class_list(marking, class_list.title, students)
    if answers and table:
        mark = partial(cache.get, digest("marks", key), partial(marks.mark, questions, table))
        _results(marking, answers.title, questions, table, mark)
    else:
        expected = words.series((f"“{name}”" for name in submissions.blank_table(questions)), 20)
        right.caption(
            literal(f"The table of answers has a row for each student, and the columns {expected}.")
        )


def _lessons(visit: Visit, marking: Marking) -> dict[str, Lesson]:
    """The shipped sheets, the homework among the visitor's own lessons, and what was dropped in here."""
    drafts = {name: draft.lesson for name, draft in visit.workspace.drafts.items()}
    own = {name: lesson for name, lesson in drafts.items() if any(step.is_question for step in lesson.steps)}
    lessons = shipped.homework() | own | ({DROPPED: marking.dropped} if marking.dropped else {})
    if marking.chosen not in lessons:
        marking.chosen = shipped.SHEETS[0]
    return lessons


def _admit(marking: Marking, files: Files, lesson: Lesson, cache: Cache) -> None:
    """Take homework, answers, a class list, or several. Homework keeps the tables that it finds loaded."""
    if any(name.lower().endswith((*reading.SUFFIXES, ".zip")) for name in files):
        lesson = reading.from_files({**lesson.tables, **files})
        homework.questions_of(lesson, cache)
        marking.dropped, marking.chosen = lesson, DROPPED
        files = {
            name: content
            for name, content in files.items()
            if name not in lesson.tables and not name.lower().endswith((*reading.SUFFIXES, ".zip"))
        }
    questions, taken = homework.questions_of(lesson, cache), {}
    for name, content in files.items():
        upload = Upload({name: content})
        try:
            table = _read(upload, questions)
            # A table without answers must not push out one that has them.
            if not table.is_class_list and marking.answers and _has_answers(marking.answers, questions):
                marks.check_has_answers(questions, table)
        except InputError as error:
            raise InputError(f"“{upload.title}” was not taken. {error}") from None
        taken["class list" if table.is_class_list else "answers"] = upload
    if len(taken) < len(files):
        names = words.series(f"“{name}”" for name in files)
        raise InputError(f"Give one table of answers, and perhaps one class list. These are {names}.")
    marking.class_list = taken.get("class list", marking.class_list)
    if "answers" in taken:
        marking.answers, marking.id_name = taken["answers"], None


def _read(
    upload: Upload,
    questions: list[Question],
    id_name: str | None = None,
    class_list: Submissions | None = None,
) -> Submissions:
    (content,) = upload.files.values()
    return submissions.read(content, questions, id_name, class_list)


def _has_answers(answers: Upload, questions: list[Question]) -> bool:
    try:
        return bool(_read(answers, questions).answered)
    except InputError:
        return False


def _zipped(questions: list[Question], table: Submissions | None) -> tuple[bytes, DataFiles]:
    files = DataFiles(questions, table)
    return data_files.zipped(files), files


def _data_menu(build: Callable[[], tuple[bytes, DataFiles]]) -> None:
    box = st.popover(
        "Data files", icon=":material/folder_zip:", type="tertiary", key="handout", on_change="rerun"
    )
    if not box.open:
        return
    with box, st.container(width=380):
        try:
            content, files = build()
        except InputError as error:
            st.error(literal(error))
            return
        st.markdown(
            "A folder for each student, with a table for each question."
            if files.students
            else "A table for each question, the same for everyone. For data of each student's own, first "
            "drop in a class list with the columns **id** and **seed**."
        )
        if files.warnings:
            more = len(files.warnings) - 1
            st.warning(literal(files.warnings[0] + (f" {more:,} more get none either." if more else "")))
        export.download("Save the zip file", "data_files.zip", lambda: content)


def _class_list(marking: Marking, name: str, students: Submissions | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if marking.answers or not students:
            st.caption(literal(f"The seeds come from “{name}”."), width="content")
        else:
            count = words.count(len(students.rows), "student")
            st.info(
                literal(f"“{name}” lists {count} with seeds, and no answers. Their data is under Data files.")
            )
        st.button("Forget this list", type="tertiary", on_click=setattr, args=(marking, "class_list", None))


def _results(
    marking: Marking,
    name: str,
    questions: list[Question],
    table: Submissions,
    mark: Callable[[], marks.Marks],
) -> None:
    try:
        marks.check_has_answers(questions, table)
    except InputError as error:
        st.error(literal(f"“{name}”: {error}"))
        return
    marked = mark()
    frame, summary = report.table(marked), report.summary(marked)
    unsettled = frame[homework.STATUS] != report.FINAL
    with st.container(horizontal=True, vertical_alignment="center"):
        (st.info if unsettled.any() else st.success)(literal(report.headline(marked)))
        export.download("Marks", "marks.csv", partial(export.csv, lambda: frame))
        export.download("Summary", "summary.csv", partial(export.csv, lambda: summary))
    for warning in report.warnings(marked):
        st.warning(literal(warning))
    tables.show(summary.drop(columns=report.SLIPS), percentages=[report.SHARE_RIGHT])
    if len(slips := report.commonest_slips(marked)):
        tables.show(slips)
    if len(left := report.left_for_a_person(marked)):
        with st.expander(f"{words.count(len(left), 'answer')} to check"), st.container(key="to_check"):
            tables.show(left)
    with st.expander(literal(f"How “{name}” was read")):
        st.markdown(literal(" ".join(table.notes)))
        names = list(dict.fromkeys(filter(None, table.names)))
        choose = partial(setattr, marking, "id_name")
        controls.synced(
            st.selectbox,
            "id_column",
            table.id_name if table.id_name in names else None,
            choose,
            "Ids are under",
            options=names,
            width=300,
        )
