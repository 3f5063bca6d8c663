"""One step of a lesson on a page, just as it is published."""

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.exercises.view import DEFAULT_DATA
from fitscope.pages.frame.escaping import literal
from fitscope.pages.lessons import publishing
from fitscope.pages.live import stage
from fitscope.pages.offline import document, markup
from fitscope.pages.offline.document import Slide
from fitscope.pages.source import arrivals
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.source.visit import Visit


def show(visit: Visit, lesson: Lesson, number: int, look: str = "fs-reading") -> Slide:
    """A step with a mistake is shown as its title alone, so that the others can still be reached."""
    step, notice = lesson.steps[number - 1], st.container()
    try:
        slide = publishing.slide_of(lesson, step, visit.workspace.cache)
        html = document.section(lesson, number, slide) + (
            document.stored(slide.picture) if slide.picture else ""
        )
    except InputError as error:
        notice.error(literal(error))
        slide = Slide(Step(markup.literal(step.title)))
        html = document.section(Lesson("", (slide.step,) * len(lesson.steps)), number, slide)
    stage.lesson_step(html, look, lambda goal: visit.settings.put("step", goal))
    return slide


def check_button(visit: Visit, lesson: Lesson, step: Step) -> None:
    """Goes to a homework step's check. A table of the lesson becomes one of the visitor's data sets."""
    if not (step.is_question and st.button("Check my answer", icon=":material/fact_check:", type="tertiary")):
        return
    query = step.query
    if files := {name: table for name, table in lesson.tables.items() if name in query.get("file", ())}:
        query = query | {"data": ["upload"], "check": [arrivals.adopt(visit.workspace, files, query)]}
    st.switch_page(st.session_state["pages"]["exercises"], query_params={"data": [DEFAULT_DATA]} | query)
