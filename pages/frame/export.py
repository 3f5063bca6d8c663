"""The Export menu. Each file is built only when its button is clicked."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from fitscope.core.tables import to_csv
from fitscope.pages.frame import predictions, report
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.table_html import with_unique_names
from fitscope.pages.frame.view import Tables, View
from fitscope.pages.live.payload import Packed


def menu(view: View, packed: Packed | None) -> None:
    """Tables and a script, and with a scene also pictures and a report."""
    box = st.popover("Export", icon=":material/download:", type="tertiary", key="export", on_change="rerun")
    if not box.open:
        return
    # A panel with handles holds the rows themselves, which the predictions list in full.
    charts = [p for p in packed.scene.panels if p.numbers is not None and not p.handles] if packed else []
    tables: Tables = {panel.title: partial(pd.DataFrame, panel.numbers) for panel in charts} | view.tables()
    files = dict(tables)
    if predictors := view.predictors():
        tables["Predictions"] = lambda: predictions.of_own_rows(view.data, predictors)
        files["Predictions"] = lambda: predictions.beside_own_cells(view.selection, predictors)
    with box:
        for kind in ("png", "svg") if packed else ():
            st.button(
                f"Picture ({kind.upper()})", key=f"save_{kind}", type="tertiary", icon=":material/image:"
            )
        for name, table in files.items():
            download(f"{name} (CSV)", f"{_file_name(name)}.csv", partial(csv, table), "table")
        if script := view.script():
            download("Python script", "fitscope_page.py", lambda: script, "code")
        if packed:
            build = partial(report.build, view, packed, tables)
            download("Report that works offline (HTML)", "fitscope_report.html", build, "slideshow")


def download(label: str, file_name: str, build: Callable[[], bytes | str], icon: str = "download") -> None:
    """Streamlit calls `build` outside the page's run, so it must not touch the session."""
    mime = {"csv": "text/csv", "py": "text/x-python", "html": "text/html"}[file_name.rpartition(".")[2]]
    st.download_button(
        literal(label), build, file_name, mime, on_click="ignore", type="tertiary", icon=f":material/{icon}:"
    )


def csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return to_csv(with_unique_names(table()))


def _file_name(title: str) -> str:
    return "_".join("".join(letter if letter.isalnum() else " " for letter in title.lower()).split())
