"""The Export menu. Each file is built only when its button is clicked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.tables import to_csv

from . import report, script, settings
from .controls import Slider
from .payload import Packed
from .picker import Selection
from .text import literal, with_unique_names

# Streamlit calls these outside the page's run, so they must not touch the session.
Tables = Mapping[str, Callable[[], pd.DataFrame]]


def menu(
    title: str, selection: Selection, packed: Packed, sliders: Sequence[Slider], body: str, tables: Tables
) -> None:
    with st.popover(
        "Export", icon=":material/download:", type="tertiary", key="export", on_change="rerun"
    ) as opened:
        if not opened.open:
            return
        curves = {
            panel.title: panel.numbers.copy
            for panel in packed.scene.panels
            if panel.numbers is not None and not panel.handles
        }
        files = {**curves, **tables}
        chosen = {
            name: ", ".join(values)
            for name, values in settings.store().link.items()
            if settings.SCOPE_OF.get(name) == "page" and name not in settings.BOUND
        }
        listed = {
            "data": selection.source.title,
            **(selection.source.arguments or {}),
            **selection.recipe,
            **chosen,
        }
        heading = f"{title}: {selection.source.title}"
        for kind in ("png", "svg"):
            st.button(
                f"Picture ({kind.upper()})", key=f"save_{kind}", type="tertiary", icon=":material/image:"
            )
        for name, table in files.items():
            _download(
                literal(f"{name} (CSV)"),
                "table",
                f"{_slug(name)}.csv",
                "text/csv",
                partial(_csv, table),
            )
        _download(
            "Python script",
            "code",
            "fitscope_page.py",
            "text/x-python",
            lambda: script.whole(selection, body),
        )
        _download(
            "Report that works offline (HTML)",
            "slideshow",
            "fitscope_report.html",
            "text/html",
            lambda: report.build(
                heading, listed, packed, sliders, {name: table() for name, table in files.items()}
            ),
        )


def _download(label: str, icon: str, name: str, mime: str, build: Callable[[], bytes | str]) -> None:
    st.download_button(
        label, build, name, mime, on_click="ignore", type="tertiary", icon=f":material/{icon}:"
    )


def _csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return to_csv(with_unique_names(table()))


def _slug(name: str) -> str:
    return "_".join("".join(letter if letter.isalnum() else " " for letter in name.lower()).split())
