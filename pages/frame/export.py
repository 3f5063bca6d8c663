"""The Export menu. Each file is built only when its button is clicked."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from fitscope.core.errors import InputError
from fitscope.core.tables import to_csv
from fitscope.pages.frame import predictions
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.table_html import with_unique_names
from fitscope.pages.frame.view import View
from fitscope.pages.offline import contents, report

MEDIA_TYPES = {
    "csv": "text/csv",
    "py": "text/x-python",
    "html": "text/html",
    "md": "text/markdown",
    "m": "text/x-matlab",
    "zip": "application/zip",
}


def menu(view: View, *, has_picture: bool = True) -> None:
    """Tables and a script, and with a picture also images and a report. Only an open menu waits for them."""
    box = st.popover("Export", icon=":material/download:", type="tertiary", key="export", on_change="rerun")
    if not box.open:
        return
    files = view.all_tables() if has_picture else view.tables()
    if predictors := view.predictors():
        files["Predictions"] = lambda: predictions.beside_own_cells(view.selection, predictors)
    with box:
        for kind in ("png", "svg") if has_picture else ():
            st.button(
                f"Picture ({kind.upper()})", key=f"save_{kind}", type="tertiary", icon=":material/image:"
            )
        for name, table in files.items():
            download(f"{name} (CSV)", f"{_file_name(name)}.csv", partial(csv, table), "table")
        if script := view.script():
            download("Python script", "fitscope_page.py", lambda: script, "code")
        if has_picture:
            _report(view)


def _report(view: View) -> None:
    try:
        view.for_offline()
    except InputError as error:
        st.caption(literal(f"There is no report. {error}"), width=300)
        return
    download(
        "Report that works offline (HTML)", "fitscope_report.html", partial(report.html, view), "slideshow"
    )
    st.caption(literal(contents.disclosure([(view, contents.columns(view, [view.packed.scene]))])), width=300)


def download(
    label: str,
    file_name: str,
    build: Callable[[], bytes | str],
    icon: str = "download",
    on_click: Callable[[], None] | None = None,
) -> None:
    """Streamlit calls `build` outside the page's run, so it must not touch the session."""
    mime = MEDIA_TYPES[file_name.rpartition(".")[2]]
    st.download_button(
        literal(label),
        build,
        file_name,
        mime,
        on_click=on_click or "ignore",
        type="tertiary",
        icon=f":material/{icon}:",
    )


def csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return to_csv(with_unique_names(table()))


def _file_name(title: str) -> str:
    return "_".join("".join(letter if letter.isalnum() else " " for letter in title.lower()).split())
