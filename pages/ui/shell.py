"""What surrounds every page: styles, the link, and turning a refused input into a message."""

from pathlib import Path

import streamlit as st
from fitscope.core.errors import InputError, TooLargeError
from fitscope.pages.charts.words import series
from fitscope.pages.live import stage
from fitscope.pages.live.assets import assets
from fitscope.pages.ui import settings, work
from fitscope.pages.ui.text import literal
from streamlit.navigation.page import StreamlitPage


class Waiting(Exception):
    """The page has said what it needs from the visitor, and has nothing more to show."""


def script(page: str) -> Path:
    return Path(__file__).resolve().parent.parent / f"{page}.py"


def run(page: StreamlitPage) -> None:
    title = "Fitscope" if not page.url_path else f"{page.title} · Fitscope"
    st.set_page_config(page_title=title, page_icon="📈", layout="wide")
    settings.begin(page.url_path)
    stage.page_assets()
    if page.url_path not in ("", "data") and settings.flag("present"):
        st.html(f"<style>{assets()['present.css']}</style>")
    work.reserve_progress_bar()
    link_note = st.container()
    try:
        page.run()
    except Waiting:
        pass
    except InputError as error:
        refuse(error)
    if ignored := settings.store().ignored:
        link_note.warning(
            literal(
                f"Part of this link could not be used: {series(ignored, 6)}. The page shows the default "
                "or the nearest valid value instead."
            )
        )
    settings.write_link()


def refuse(error: InputError) -> None:
    st.error(literal(error))
    if isinstance(error, TooLargeError):
        label = f"Use a seeded sample of {error.max_rows:,} rows"
        st.button(label, type="primary", on_click=settings.put, args=("sample", error.max_rows))
