"""Warnings, refusals and links to other pages, as every page shows them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fitscope.core.errors import InputError, TimeLimitError, TooLargeError
from fitscope.pages.frame.escaping import literal
from fitscope.pages.state import jobs
from fitscope.pages.state.settings import Settings


class Waiting(Exception):
    """The page has said what it needs from the visitor, and has nothing more to show."""


def warn(message: str, remedy: str | None = None, on_click: Callable[[], None] | None = None) -> None:
    """A warning, beside a button for its remedy if it has one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(literal(message))
        if remedy:
            st.button(literal(remedy), key=f"remedy {message}", on_click=on_click)


def refuse(error: InputError, settings: Settings, opening: str = "") -> None:
    st.error(opening + literal(error))
    if isinstance(error, TooLargeError):
        _offer_sample(error.max_rows, settings)
    elif isinstance(error, TimeLimitError) and st.button("Try again"):
        st.rerun()


def explain_ending(ending: jobs.Stopped | jobs.TooSlow, what: str, rows: int, settings: Settings) -> None:
    """Why `what` was not computed on these `rows`, beside the way to go on."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(ending, jobs.Stopped):
            st.info(f"{what} was stopped.")
            if st.button("Continue"):
                st.rerun()
            return
        st.warning(
            f"{what} was stopped: at its pace so far it needs at least {ending.seconds / 60:,.0f} minutes of "
            f"processor time, and the limit is {jobs.LONGEST_SECONDS / 60:g}."
        )
        if (size := ending.sample_size(rows)) < rows:
            _offer_sample(size, settings)


def _offer_sample(rows: int, settings: Settings) -> None:
    label = f"Use a seeded sample of {rows:,} rows"
    if st.button(
        label, key=f"sample of {rows}", type="primary", on_click=settings.put, args=("sample", rows)
    ):
        st.rerun()  # in a fragment, a click would leave the rest of the page as it is


def page_link(page: str, label: str, icon: str = "arrow_forward", **options: Any) -> None:
    st.page_link(st.session_state["pages"][page], label=label, icon=f":material/{icon}:", **options)
