"""Passing on what a page shows: as a link with its QR code, or as a lesson's step."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame import address
from fitscope.pages.frame.escaping import literal
from fitscope.pages.offline import markup
from fitscope.pages.source import capture, table_link
from fitscope.pages.source.datasets import Drawn, Upload
from fitscope.pages.source.visit import Visit
from fitscope.pages.state.kinds import Query

# A phone cannot read a denser code from across a room.
LONGEST_FOR_QR = 2000


def keep_place(title: str) -> None:
    """The buttons stand here. They are drawn once the page has run, because only then is its link known."""
    st.session_state["sharing"] = st.container(horizontal=True, width="content", key="sharing_buttons"), title


def show(visit: Visit, *, is_complete: bool) -> None:
    place, title = st.session_state.pop("sharing", (None, ""))
    action = st.session_state.pop("lesson_action", None)
    if not (place and is_complete):
        return
    if action:
        try:
            st.toast(action(visit), icon=":material/check:")
        except InputError as error:
            st.toast(literal(error), icon=":material/error:", duration="long")
    if visit.settings.link().get("lesson", [""])[0] in visit.workspace.drafts:
        return  # it is only in this tab, so no link leads to it
    with place:
        box = st.popover(
            "Copy link", icon=":material/link:", type="tertiary", key="copy_link", on_change="rerun"
        )
        if box.open:
            with box, st.container(width=400, key="link_and_code"):
                _link_and_code(visit)
        if visit.page != "lessons" and visit.settings.link().get("question") != ["mark"]:
            _lesson_buttons(visit, title)


def _lesson_buttons(visit: Visit, title: str) -> None:
    """A step that is being adjusted can be replaced from its own page. Any other page ends that."""
    draft = visit.workspace.current_draft
    place = draft.place_of(draft.adjusted) if draft else None
    if draft and place is not None and draft.lesson.steps[place].page != visit.page:
        draft.adjusted = place = None

    def button(label: str, icon: str, hint: str, action: Callable[..., str]) -> None:
        wish = {"lesson_action": partial(action, page_title=title)}
        look: dict[str, Any] = {"icon": f":material/{icon}:", "type": "tertiary", "help": hint}
        st.button(label, key=f"lesson_{icon}", on_click=st.session_state.update, args=(wish,), **look)

    if place is not None:
        button(f"Use in step {place + 1}", "swap_horiz", "Makes this view that step's picture.", _replace)
    hint = "Makes this view, with its data, the next step of your lesson."
    button("Add to a lesson" if place is None else "Add", "post_add", hint, _add)


def _step_title(visit: Visit, title: str) -> str:
    used = visit.settings.used
    if (
        section := used.get("checking")
        or used.get("question")
        or (visit.page == "compare" and used.get("tab"))
    ):
        title = section.parameter.shown(section.value)
    return markup.literal(f"{title}: {visit.dataset.title}" if visit.dataset else title)


def _add(visit: Visit, page_title: str) -> str:
    used = visit.settings.used
    extent = used.get("to_k") or used.get("to_degree")
    if extent and extent.value is None:
        label = extent.parameter.label
        raise InputError(f"Fill in “{label}” first, so that the question says how much it asks.")
    draft = visit.workspace.current_draft or visit.workspace.start_lesson()
    capture.add(visit, draft, _step_title(visit, page_title))
    lesson = literal(words.short(markup.plain(draft.lesson.title), 40))
    is_table = visit.page == "data" and used["tab"].value in ("preview", "summary")
    added = "A step cannot be a table, so the target's chart" if is_table else "This picture"
    return (
        f"{added} is now step {len(draft.lesson.steps)} of “{lesson}”. Give it your words under **Lessons**."
    )


def _replace(visit: Visit, page_title: str) -> str:
    draft = visit.workspace.current_draft
    place = draft.place_of(draft.adjusted) if draft else None
    if not draft or place is None:
        raise InputError("That step is no longer in the lesson.")
    capture.replace_picture(visit, draft, draft.lesson.steps[place], _step_title(visit, page_title))
    return f"This is now the picture of step {place + 1}."


def _link_and_code(visit: Visit) -> None:
    link = {name: texts for name, texts in visit.link().items() if name != "present"}
    if "check" in link:
        link = _with_data_on_request(visit, link)
    url = address.with_query(link)
    st.code(url, language=None)
    if len(url) <= LONGEST_FOR_QR:
        svg = io.BytesIO()
        segno.make_qr(url, error="l").save(svg, "svg", light="white", omitsize=True, xmldecl=False)
        st.image(svg.getvalue().decode(), width="stretch", alt="The link as a QR code")
    else:
        st.caption("This link is too long for a QR code.")
    if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
        st.caption("This address works only on this computer. Open Fitscope by the address that others use.")


def _with_data_on_request(visit: Visit, link: Query) -> Query:
    dataset = visit.dataset
    assert dataset
    if not st.toggle("Put the data in the link", key=f"link_data_{dataset.id}"):
        st.caption("Without it, the link asks for your file.")
        return link
    try:
        if isinstance(dataset, Upload):
            link, columns = table_link.with_rows(visit.settings.page, link, dataset, visit.workspace.cache)
        elif isinstance(dataset, Drawn) and (points := dataset.points_in_link()):
            kept = {name: texts for name, texts in link.items() if name not in ("file", "check")}
            link, columns = kept | {"points": [points]}, list(dataset.current.names)
        else:
            raise InputError(table_link.TOO_LARGE)
    except InputError as error:
        st.warning(literal(error))
    else:
        st.caption(literal(f"Anyone with the link can read every row's {words.series(columns, 30)}."))
    return link
