"""One view as a lesson of one step."""

from dataclasses import replace

from fitscope.pages.frame.view import View
from fitscope.pages.offline import document, markup, picture
from fitscope.pages.offline.document import Slide
from fitscope.pages.offline.picture import Picture
from fitscope.pages.source.lesson import Lesson, Step


def step_for(view: View, link: str = "") -> Step:
    """A step that is named after the view, and has its question and answer if it is an exercise."""
    said = {heading: markup.literal(text) for heading, text in view.paragraphs().items()}
    title = markup.literal(f"{view.title}: {view.selection.source.dataset.title}")
    return Step(title, said.pop("Question", ""), link, answer="\n\n".join(said.values()))


def html(view: View) -> str:
    """The report, with the view's tables."""
    return _file(
        Slide(step_for(view), view, picture.ahead(view, None, (), document.ROOM_FOR_ONE).with_tables())
    )


def in_frame(view: View, ahead: Picture, text: str) -> str:
    """The same for a notebook's cell, with some Markdown above the picture."""
    step = step_for(view)
    return _file(Slide(replace(step, text=f"{text}\n\n{step.text}"), view, ahead), "fs-framed")


def _file(slide: Slide, look: str = "") -> str:
    return document.file(Lesson(slide.step.title, (slide.step,)), [slide], look)
