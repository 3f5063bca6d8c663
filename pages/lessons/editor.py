"""The form in which a lesson is written, above its step as students will see it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.messages import page_link, warn
from fitscope.pages.lessons import player, steps
from fitscope.pages.offline import markup, picture
from fitscope.pages.offline.document import Slide
from fitscope.pages.source import arrivals
from fitscope.pages.source.datasets import Upload
from fitscope.pages.source.drafts import Draft
from fitscope.pages.source.lesson import MOST_CHOICES, MOST_STEPS, Step, link_to
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.parameters import IN_LESSONS

LONGEST_TEXT = 3000
WORDINGS = {
    "why": "Why this prediction?",
    "new_sample": "New sample",
    "tables": "Tables",
    "training": "training rows",
    "test": "test rows",
    "knn": "k-NN",
    "support": "support vectors",
    "earlier": "earlier fits",
    "curves": "the charts beside the picture",
}


def show(visit: Visit, draft: Draft, number: int) -> None:
    outline, form = st.columns([1, 3.6], gap="medium")
    with outline:
        _outline(visit, draft, number)
    if not draft.lesson.steps:
        with form:
            st.info("Open any page, set up a picture, and press **Add to a lesson**. It will appear here.")
            page_link("knn", "Begin with k-NN")
        return
    step = draft.lesson.steps[number - 1]
    with form:
        with st.container(key="notices"):
            for name, versions in draft.lesson.versions().items():
                own = next((file for file in step.query.get("file", ()) if file in versions), "")
                warn(
                    f"The steps use several versions of “{name}”.",
                    "Use this step's version in all" if own else None,
                    partial(draft.use_everywhere, name, own),
                )
        with st.container(key="step_words"):
            _words(draft, step)
        tools = st.container(horizontal=True, vertical_alignment="center")
        slide = player.show(visit, draft.lesson, number, "fs-preview")
    with tools:
        _picture(visit, draft, step, slide)


def _outline(visit: Visit, draft: Draft, number: int) -> None:
    lesson, go = draft.lesson, partial(visit.settings.put, "step")
    _field(
        st.text_input,
        "Lesson",
        f"{draft.id}_title",
        lesson.title,
        lambda new: draft.change(title=new),
        live=True,
    )
    count = len(lesson.steps)
    # Buttons, because a radio forgets its choice when a title changes.
    with st.container(gap=None, key="step_list"):
        for other, step in enumerate(lesson.steps, 1):
            title = literal(f"{other}. {words.short(markup.plain(step.title), 34)}")
            kind: Any = "secondary" if other == number else "tertiary"
            st.button(title, key=f"{step.id}_open", type=kind, width="stretch", on_click=go, args=(other,))

    def button(
        label: str, icon: str, action: Callable[[], None], goal: int, *, disabled: bool = False
    ) -> None:
        def act() -> None:
            action()
            go(goal)

        st.button(label, icon=f":material/{icon}:", type="tertiary", on_click=act, disabled=disabled)

    with st.container(horizontal=True, key="step_buttons"):
        for step in lesson.steps[number - 1 : number]:
            up, down = (partial(draft.move, step.id, place) for place in (number - 2, number))
            button("Up", "arrow_upward", up, number - 1, disabled=number == 1)
            button("Down", "arrow_downward", down, number + 1, disabled=number == count)
            button("Remove", "delete", partial(draft.remove, step.id), min(number, max(1, count - 1)))
        if draft.before_loss:
            button("Undo", "undo", draft.undo, number)
        place = min(number, count)
        add = partial(draft.insert, place, Step("A step of words"))
        button("Add a step of words", "add", add, place + 1, disabled=count >= MOST_STEPS)
    with controls.Drawer(st.expander, "Introduction", type="compact"):
        _field(
            st.text_area,
            "Stands before the first step",
            f"{draft.id}_introduction",
            lesson.introduction,
            lambda new: draft.change(introduction=new),
        )
    st.caption("Your changes are only in this tab. **Download** keeps them." if draft.is_unsaved else "")


def _words(draft: Draft, step: Step) -> None:
    def field(make: Callable[..., Any], label: str, name: str, **options: Any) -> None:
        changed = lambda new: draft.change_step(step.id, **{name: new})  # noqa: E731
        _field(make, label, f"{step.id}_{name}", getattr(step, name), changed, **options)

    def choices_changed(text: str) -> None:
        choices = _choices_in(text)
        right = step.choices[step.right] if step.right is not None else None
        # The right choice is followed if it moves, and keeps its place if it is only reworded.
        place = (
            choices.index(right)
            if right in choices
            else step.right
            if len(choices) == len(step.choices)
            else None
        )
        draft.change_step(step.id, choices=choices, right=place)

    saying, asking = st.columns([1.4, 1])
    with saying:
        field(st.text_input, "Title", "title", live=True)
        hint = r"Markdown, with LaTeX between dollar signs: `$\hat y = w x + b$`."
        field(st.text_area, "Text", "text", help=hint, height=124)
    with asking:
        # A line that has just been begun is no choice yet, but must stay in the field.
        typed = st.session_state.get(f"{step.id}_choices", "")
        label, hint = "Ask for a prediction", f"Up to {MOST_CHOICES} choices, one on each line"
        _field(
            st.text_area,
            label,
            f"{step.id}_choices",
            typed if _choices_in(typed) == step.choices else "\n".join(step.choices),
            choices_changed,
            placeholder=hint,
            height=86,
        )
        if step.choices:
            options = [
                "No choice is marked right",
                *(f"Right is {n}: {c}" for n, c in enumerate(step.choices, 1)),
            ]
            controls.synced(
                st.selectbox,
                f"{step.id}_right",
                options[0 if step.right is None else step.right + 1],
                lambda new: draft.change_step(
                    step.id, right=options.index(new) - 1 if new != options[0] else None
                ),
                "The right choice",
                options,
                label_visibility="collapsed",
            )
        field(st.text_area, "Text that waits for Reveal", "answer", height=78)


def _choices_in(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())[:MOST_CHOICES]


def _picture(visit: Visit, draft: Draft, step: Step, slide: Slide) -> None:
    def several(label: str, name: str, offered: Iterable[str], chosen: Iterable[str]) -> None:
        def changed(new: list[str]) -> None:
            query = step.query | {name: [",".join(new)]}
            kept = {key: texts for key, texts in query.items() if new or key != name or name == "controls"}
            draft.change_step(step.id, link=link_to(step.page, kept))

        shown = list(chosen)
        options = list(dict.fromkeys([*offered, *shown]))
        controls.synced(
            st.multiselect,
            f"{step.id}_{name}",
            shown,
            changed,
            label,
            options,
            format_func=_wording,
            placeholder="Nothing",
            wrap=True,
        )

    if slide.view and slide.picture:
        layers, named = (
            slide.picture.layers,
            lambda name: filter(None, ",".join(step.query.get(name, ())).split(",")),
        )
        drawer = controls.Drawer(st.popover, "Controls and layers", icon=":material/layers:", type="tertiary")
        with drawer, st.container(width=420):
            several("Controls", "controls", picture.offered(slide.view), slide.picture.controls)
            several("Hidden until Reveal", "hide", layers, named("hide"))
            several("Never shown", "omit", (*layers, "curves"), named("omit"))
    adjust = "Adjust the picture on its page"
    if step.page in steps.VIEWS and st.button(adjust, icon=":material/tune:", type="tertiary"):
        _adjust(visit, draft, step)

    def relink(new: str) -> None:
        draft.change_step(step.id, link="".join(new.splitlines()).strip())

    with controls.Drawer(st.popover, "Its link", icon=":material/link:", type="tertiary"):
        controls.synced(st.text_area, f"{step.id}_link", step.link, relink, "The picture's link", width=520)


def _adjust(visit: Visit, draft: Draft, step: Step) -> None:
    """Go to the step's page, with its table among the visitor's data sets."""
    query = {name: texts for name, texts in step.query.items() if name not in IN_LESSONS}
    try:
        if "file" in query and isinstance(
            dataset := steps.dataset_of(query, draft.lesson.tables, ""), Upload
        ):
            query |= {"data": ["upload"], "check": [arrivals.adopt(visit.workspace, dataset.files, query)]}
    except InputError as error:
        st.error(literal(error))
        return
    draft.adjusted = step.id
    st.switch_page(st.session_state["pages"][step.page], query_params=query)


def _field(
    make: Callable[..., Any], label: str, key: str, text: str, changed: Callable[[str], None], **options: Any
) -> None:
    # A longer text from a file is not cut short.
    controls.synced(make, key, text, changed, label, max_chars=max(LONGEST_TEXT, len(text)), **options)


def _wording(name: str) -> str:
    return WORDINGS.get(name, name if name == "y_tie" else name.replace("_", " "))
