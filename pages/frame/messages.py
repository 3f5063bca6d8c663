"""Warnings, refusals and links to other pages, as every page shows them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fitscope.core.errors import InputError, TimeLimitError, TooLargeError
from fitscope.pages.frame.escaping import literal
from fitscope.pages.state.settings import Settings


class Waiting(Exception):
    """The page has said what it needs from the visitor, and has nothing more to show."""


def warn(message: str, remedy: str | None = None, on_click: Callable[[], None] | None = None) -> None:
    """A warning, beside a button for its remedy if it has one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(literal(message))
        if remedy:
            st.button(literal(remedy), key=f"remedy {message}", on_click=on_click)


def refuse(error: InputError, settings: Settings) -> None:
    st.error(literal(error))
    if isinstance(error, TooLargeError):
        label = f"Use a seeded sample of {error.max_rows:,} rows"
        st.button(label, type="primary", on_click=settings.put, args=("sample", error.max_rows))
    elif isinstance(error, TimeLimitError):
        st.button("Try again")


def page_link(page: str, label: str, icon: str = "arrow_forward", **options: Any) -> None:
    st.page_link(st.session_state["pages"][page], label=label, icon=f":material/{icon}:", **options)
