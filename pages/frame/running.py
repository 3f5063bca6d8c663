"""A job in Streamlit: its progress bar and Stop button, and work that goes on after the page is drawn."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.scriptrunner import RerunData, ScriptRunContext, get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from fitscope.pages.state import jobs, memory
from fitscope.pages.state.turns import Ticket, Urgency

SECONDS_BEFORE_PROGRESS = 0.6


@contextmanager
def page(*, is_newcomer: bool, is_new_page: bool) -> Iterator[None]:
    """A whole run of a page. Newcomers queue even for what is cached, so that a class arrives in order."""
    memory.start_watching()
    st.session_state.pop("next_fragment", None)
    ticket = Ticket(Urgency.PICTURE if is_newcomer else Urgency.REDRAWING)
    st.session_state["arrival"] = ticket.arrived if is_new_page and st.context.url else None
    is_stopped = st.session_state.pop("is_stopped", False)
    with (
        _progress_bar("Computing…", lambda: st.session_state.update(is_stopped=True)) as show,
        jobs.running(ticket, show, is_stopped=is_stopped),
    ):
        yield


@contextmanager
def behind(ticket: Ticket, text: str, on_stop: Callable[[], None]) -> Iterator[None]:
    """Work in a fragment's own run. It raises `Postponed` when the browser has something to say."""
    with _progress_bar(text, on_stop) as show:

        def watch(fraction: float | None) -> None:
            show(fraction)
            requests = _context().script_requests
            if requests and requests._state == ScriptRequestType.RERUN:
                raise jobs.Postponed

        with jobs.running(ticket, watch):
            yield


def arrival() -> float | None:
    """Names the run with which a browser has just come to a page, or is None after any other run.

    A browser that hears of a fragment's run before it has drawn its new page clears that page, and then
    fails. So the chart reports this name once it is on screen, and only that starts the fragments.
    """
    found: float | None = st.session_state.get("arrival")
    return found


def is_fragment_run() -> bool:
    return bool(_context().fragment_ids_this_run)


def fragment_id() -> str:
    return ThreadState.get().fragment_id or ""


def run_next(fragment: str) -> None:
    """Run a fragment once the current run has ended. Streamlit's public calls can only cut a run short."""
    st.session_state["next_fragment"] = fragment
    if is_fragment_run():
        go_on()


def go_on() -> None:
    """Queue the fragment that is to run next. A page does so last, when it has written its link."""
    context = _context()
    if (fragment := st.session_state.pop("next_fragment", None)) and context.script_requests:
        request = RerunData(
            context.query_string,
            page_script_hash=context.page_script_hash,
            fragment_id=fragment,
            context_info=context.context_info,
        )
        context.script_requests.request_rerun(request)


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context
    return context


@contextmanager
def _progress_bar(text: str, on_stop: Callable[[], None]) -> Iterator[jobs.Watcher]:
    """Shows a bar once the work has taken a while. Each update lets Streamlit end a run that is stale."""
    slot, bar, shown = st.container(key="progress").empty(), None, None
    next_update = time.monotonic() + SECONDS_BEFORE_PROGRESS

    def show(fraction: float | None) -> None:
        nonlocal bar, shown, next_update
        _context().yield_check()
        state = (0, "Waiting for a turn…") if fraction is None else (round(100 * fraction), text)
        if time.monotonic() < next_update or state == shown:
            return
        if bar is None:
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.container().empty()
            row.button("Stop", key="stop_work", on_click=on_stop)
        bar.progress(*state)
        shown, next_update = state, time.monotonic() + 0.3

    try:
        yield show
    finally:
        if bar is not None:
            slot.empty()
