"""The Export menu. Each file is built only when its button is clicked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from fitscope.core.tables import to_csv
from fitscope.pages.charts.scene import Slider
from fitscope.pages.live.payload import Packed
from fitscope.pages.ui import report, script, settings
from fitscope.pages.ui.picker import Selection
from fitscope.pages.ui.text import literal, with_unique_names

# Streamlit calls these outside the page's run, so they must not touch the session.
Tables = Mapping[str, Callable[[], pd.DataFrame]]


def menu(
    title: str,
    selection: Selection,
    packed: Packed | None,
    sliders: Sequence[Slider],
    body: str,
    tables: Tables,
) -> None:
    """Pictures and a report if there is a scene, and a script if it has a `body`."""
    with st.popover(
        "Export", icon=":material/download:", type="tertiary", key="export", on_change="rerun"
    ) as opened:
        if not opened.open:
            return
        panels = packed.scene.panels if packed else ()
        files = {p.title: p.numbers.copy for p in panels if p.numbers is not None and not p.handles} | dict(
            tables
        )
        for kind in ("png", "svg") if packed else ():
            st.button(
                f"Picture ({kind.upper()})", key=f"save_{kind}", type="tertiary", icon=":material/image:"
            )
        for name, table in files.items():
            _download(
                literal(f"{name} (CSV)"), "table", f"{_slug(name)}.csv", "text/csv", partial(_csv, table)
            )
        if body:
            _download(
                "Python script",
                "code",
                "fitscope_page.py",
                "text/x-python",
                partial(script.whole, selection, body),
            )
        if packed:
            heading, listed = f"{title}: {selection.source.title}", _settings(selection)
            _download(
                "Report that works offline (HTML)",
                "slideshow",
                "fitscope_report.html",
                "text/html",
                lambda: report.build(
                    heading, listed, packed, sliders, {n: make() for n, make in files.items()}
                ),
            )


def _settings(selection: Selection) -> dict[str, object]:
    chosen = {
        name: ", ".join(values)
        for name, values in settings.store().link.items()
        if settings.SCOPE_OF.get(name) == "page" and name not in settings.BOUND
    }
    return {
        "data": selection.source.title,
        **(selection.source.arguments or {}),
        **selection.recipe,
        **chosen,
    }


def _download(label: str, icon: str, name: str, mime: str, build: Callable[[], bytes | str]) -> None:
    st.download_button(
        label, build, name, mime, on_click="ignore", type="tertiary", icon=f":material/{icon}:"
    )


def _csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return to_csv(with_unique_names(table()))


def _slug(name: str) -> str:
    return "_".join("".join(letter if letter.isalnum() else " " for letter in name.lower()).split())
