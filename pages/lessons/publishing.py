"""From a lesson to its slides, to one HTML file, and to a static site."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from urllib.parse import quote

from fitscope.core import progress
from fitscope.core.errors import InputError
from fitscope.pages.exercises import check
from fitscope.pages.lessons import steps
from fitscope.pages.live.assets import assets
from fitscope.pages.offline import contents, document, markup, report
from fitscope.pages.offline.document import Slide
from fitscope.pages.source import remarks
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.state.cache import Cache


@dataclass(frozen=True)
class Published:
    """`disclosure` says which of the user's columns the file holds, and `warnings` what may mislead."""

    html: str
    disclosure: str
    warnings: list[str]

    @property
    def megabytes(self) -> float:
        return len(self.html.encode()) / 1e6


def slide_of(lesson: Lesson, step: Step, cache: Cache) -> Slide:
    with steps.reported(step):
        for text in (step.title, step.text, *step.choices, step.answer):
            markup.paragraphs(text)  # a mistaken formula is reported with its step
        if step.is_question:
            return Slide(step, task=check.task(steps.check_of(step.query, lesson.tables, cache)[0]))
        view = steps.view_of(step.page, step.query, lesson.tables, cache) if step.link else None
        if view is None:
            return Slide(step)
        ahead = steps.picture_of(view, step.query, document.room_for_each(lesson.steps))
        # An exercise brings its own question and answer, for a step that has no words of its own.
        own = report.step_for(view)
        return Slide(
            step if step.text else replace(step, text=own.text, answer=step.answer or own.answer), view, ahead
        )


def publish(lesson: Lesson, cache: Cache) -> Published:
    if not lesson.steps:
        raise InputError("This lesson has no step yet.")
    slides = []
    for place, step in enumerate(lesson.steps):
        with progress.step(place, len(lesson.steps)):
            slides.append(slide_of(lesson, step, cache))
    shown = [(slide.view, slide.picture.columns) for slide in slides if slide.view and slide.picture]
    own = [view.selection for view, _ in shown if view.selection.source.assembly]
    warnings = dict.fromkeys(warning for selection in own for warning in remarks.warnings(selection))
    mixed = [f"The steps use several versions of “{name}”." for name in lesson.versions()]
    return Published(document.file(lesson, slides), contents.disclosure(shown), [*mixed, *warnings])


def index(lessons: Mapping[str, Lesson]) -> str:
    """A site's first page, which links to each lesson by the name of its file."""
    items = "".join(
        f'<li><h2><a href="./{escape(quote(name))}">{escape(markup.plain(lesson.title))}</a></h2>'
        f"{markup.paragraphs(lesson.introduction)}</li>"
        for name, lesson in lessons.items()
    )
    return assets()["site.html"].replace("{{lessons}}", items)


def write_whole(path: Path, text: str) -> None:
    """The file appears complete or not at all, and an older one stays if writing fails."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, "utf-8", newline="\n")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"“{path}” cannot be written: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)
