"""What surrounds every page: navigation, the link, a progress bar, and a refused input as a message."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame import address, running, sharing
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.messages import Waiting, explain_ending, refuse
from fitscope.pages.live import stage
from fitscope.pages.live.assets import assets
from fitscope.pages.source import browser_copy
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import jobs


def run(pages: Mapping[str, tuple[str, Callable[[Visit], None]]]) -> None:
    """Show the page that the visitor is on. `pages` holds each one's title and function, by its path."""
    visit: Visit = st.session_state.setdefault("visit", Visit())
    st.session_state["pages"] = {
        path: st.Page(partial(show, visit), title=title, url_path=path, default=path == "home")
        for path, (title, show) in pages.items()
    }
    page = st.navigation(list(st.session_state["pages"].values()), position="top")
    title = f"{page.title} · Fitscope" if page.url_path else "Fitscope"
    sidebar: Any = "auto" if page.url_path == "data" else "collapsed"
    st.set_page_config(page_title=title, page_icon="📈", layout="wide", initial_sidebar_state=sidebar)

    context = get_script_run_ctx()
    from_history = bool(context and context.is_history_navigation)
    is_newcomer, is_new_page = visit.page is None, visit.page != page.url_path
    visit.begin(page.url_path, address.query(), from_history=from_history)
    if browser_copy.restore(visit.workspace):
        visit.follow(page.url_path, address.query())
    # Fixed places, because an element that came and went would shift the live chart and remount it.
    unseen, link_note = st.container(key="unseen"), st.container()
    with unseen:
        stage.page_assets()
    if page.url_path not in ("", "data") and visit.settings.get("present"):
        unseen.html(f"<style>{assets()['present.css']}</style>")

    is_complete = False
    try:
        with running.page(is_newcomer=is_newcomer, is_new_page=is_new_page):
            page.run()
        is_complete = True
    except Waiting:
        pass
    except InputError as error:
        refuse(error, visit.settings)
    except (jobs.Stopped, jobs.TooSlow) as ending:
        with link_note:
            explain_ending(ending, "Computing this page", visit.rows, visit.settings)

    if unusable := visit.finish(is_complete=is_complete):
        link_note.warning(
            literal(
                f"Part of this link could not be used: {words.series(unusable, 6)}. The page shows the "
                "default or the nearest valid value instead."
            )
        )
    sharing.show(visit, is_complete=is_complete)
    link = visit.link(is_complete=is_complete)
    # After Back, an earlier run's link may have reached the address bar late, so it is always written.
    if from_history or link != address.query():
        st.query_params.from_dict(link)
    with st.container(key="browser_copy_box"):
        browser_copy.save(visit.workspace)
    if running.arrival() is None:
        running.go_on()
