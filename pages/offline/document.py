"""A lesson as HTML: each step's section, and the one file that holds them all with their scripts."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from fitscope.core.errors import InputError
from fitscope.pages.frame.table_html import table_html
from fitscope.pages.frame.view import View
from fitscope.pages.live.assets import assets
from fitscope.pages.offline import bundle, markup
from fitscope.pages.offline.picture import Picture
from fitscope.pages.source.lesson import Lesson, Step

MOST_TABLE_ROWS = 1000
MOST_MEGABYTES = 25
# What Plotly and the player leave of 3 MB, for all the steps' pictures, and the most for one of them.
ROOM, ROOM_FOR_ONE = 850_000, 350_000


@dataclass(frozen=True)
class Slide:
    """A step with its view and what was computed ahead from it. A step of words alone has neither.

    A question of homework has the `task` that its answer is checked against, in plain words.
    """

    step: Step
    view: View | None = None
    picture: Picture | None = None
    task: str = ""

    def tables(self) -> dict[str, pd.DataFrame]:
        """If they were asked for, but none with the values of a feature that the picture does not show."""
        view, picture = self.view, self.picture
        if not (view and picture and "tables" in picture.controls):
            return {}
        unseen = set(view.data.features) - set(picture.columns)
        tables = {"Settings": pd.DataFrame(view.described().values(), columns=["Setting", "Value"])}
        tables |= {name: make() for name, make in view.all_tables().items()}
        return {name: table for name, table in tables.items() if unseen.isdisjoint(table.columns)}


def room_for_each(steps: Collection[Step]) -> int:
    return min(ROOM_FOR_ONE, ROOM // max(1, sum(bool(step.link) for step in steps)))


def file(lesson: Lesson, slides: Sequence[Slide], look: str = "") -> str:
    """One HTML file. `look` is a class of web/lesson.css for the whole of it."""
    pictures = {slide.picture.id: slide.picture for slide in slides if slide.picture}
    if (size := sum(len(picture.body) for picture in pictures.values()) / 1e6) > MOST_MEGABYTES:
        raise InputError(
            f"The pictures take {size:.0f} MB, and the limit is {MOST_MEGABYTES}. Keep fewer steps or "
            "controls."
        )
    parts = {
        "title": escape(markup.plain(lesson.title)),
        "look": look,
        "style": assets()["stage.css"] + assets()["lesson.css"],
        "steps": "".join(section(lesson, number, slide) for number, slide in enumerate(slides, 1)),
        "pictures": "".join(map(stored, pictures.values())),
        "plotly": bundle.plotly() if pictures else "",
        "script": bundle.script("lesson.js"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], assets()["lesson.html"])


def stored(picture: Picture) -> str:
    return f'<script type="text/plain" data-picture="{picture.id}">{bundle.as_text(picture.body)}</script>'


def section(lesson: Lesson, number: int, slide: Slide) -> str:
    """One step, which the published file, the app's presenter and its editor all show."""
    step, picture = slide.step, slide.picture
    opening = json.dumps(picture.opening | {"id": picture.id}) if picture else "null"
    text = markup.paragraphs(lesson.introduction if number == 1 else "") + markup.paragraphs(step.text)
    if step.link and not picture:
        remark = f"{slide.task} Answers to this step are checked in the Fitscope app, under Exercises."
        text += f'<p class="fs-remark">{escape(remark)}</p>'
    count = len(lesson.steps)
    return (
        f'<section class="fs-step" data-number="{number}" data-count="{count}" '
        f'data-opening="{escape(opening)}">'
        f"<header><h2>{markup.line(step.title)}</h2>{_navigation(lesson, number)}</header>"
        f'<div class="fs-words"><div class="fs-text">{text}</div>{_question(slide)}</div>'
        f"{_PLACES if picture else ''}{_tables(slide)}</section>"
    )


_PLACES = '<div class="fs-controls"></div><div class="fs-room"><div class="fs-stage fs-main"></div></div>'


def _navigation(lesson: Lesson, number: int) -> str:
    count = len(lesson.steps)
    if count == 1:
        return ""
    options = "".join(
        f'<option value="{other}"{" selected" if other == number else ""}>'
        f"{other} of {count}: {escape(markup.plain(step.title))}</option>"
        for other, step in enumerate(lesson.steps, 1)
    )

    def button(label: str, goal: int) -> str:
        return f'<button data-go="{goal}"{"" if 1 <= goal <= count else " disabled"}>{label}</button>'

    return (
        f'<nav aria-label="Steps"><span class="fs-lesson-title">{markup.line(lesson.title)}</span>'
        f'<label><span aria-hidden="true">{number} of {count}</span>'
        f'<select aria-label="Step">{options}</select></label>'
        f"{button('Back', number - 1)}{button('Next', number + 1)}</nav>"
    )


def _question(slide: Slide) -> str:
    """The choices, Reveal, and the words that wait for it."""
    step = slide.step
    choices = "".join(
        f'<button class="fs-choice{" fs-right" if place == step.right else ""}" aria-pressed="false">'
        f"{markup.line(choice)}</button>"
        for place, choice in enumerate(step.choices)
    )
    answer = markup.paragraphs(step.answer)
    waits = answer or step.right is not None or (slide.picture and slide.picture.waits_for_reveal)
    if not (choices or waits):
        return ""
    reveal = '<button class="fs-reveal">Reveal</button>' if waits else ""
    return (
        f'<div class="fs-question"><div class="fs-choices" role="group" aria-label="Your prediction">'
        f"{choices}{reveal}</div>"
        f'<div class="fs-answer" aria-live="polite">{answer}</div></div>'
    )


def _tables(slide: Slide) -> str:
    tables, shown = slide.tables(), slide.view.table_under_picture() if slide.view else ""
    folded = "".join(
        f"<details><summary>{escape(name)}</summary>"
        f"{_cut(table)}{table_html(table.head(MOST_TABLE_ROWS))}</details>"
        for name, table in tables.items()
    )
    if folded:
        folded += '<p class="fs-remark">These tables are for the settings with which this picture opens.</p>'
    return f'<div class="fs-tables">{shown}{folded}</div>' if shown or folded else ""


def _cut(table: pd.DataFrame) -> str:
    return (
        f"<p>The first {MOST_TABLE_ROWS:,} of {len(table):,} rows.</p>"
        if len(table) > MOST_TABLE_ROWS
        else ""
    )
