"""A view's live chart on a page. Hiding a layer and zooming are settings, so they reach the link."""

from collections.abc import Callable

import streamlit as st

from fitscope.pages.charts.scene import Scene
from fitscope.pages.charts.terms import LAYERS
from fitscope.pages.frame import gradual, running
from fitscope.pages.frame.view import View
from fitscope.pages.live import stage
from fitscope.pages.live.payload import Packed
from fitscope.pages.live.stage import Gesture
from fitscope.pages.state.settings import Settings


def show(
    settings: Settings,
    view: View,
    size: str = "fs-main",
    tool: str = "",
    handle: stage.Handler | None = None,
    below: Callable[[int], None] | None = None,
) -> None:
    """`handle` gets every other gesture. `below` draws whatever goes with the part of the scene on show."""

    def on_gestures(gestures: list[Gesture]) -> Scene | None:
        for gesture in gestures:
            if gesture.kind == "hide":
                _hide(settings, view, gesture.layers)
            elif gesture.kind == "zoom":
                settings.put("zoom", gesture.window)
        others = [gesture for gesture in gestures if gesture.kind not in ("hide", "zoom")]
        draft = handle(others) if handle and others else None
        if len(others) < len(gestures):
            st.rerun()
        return draft

    fields = {"caption": view.caption(), "hidden": view.hidden(settings), "zooms": "zoom" in settings.used}

    def draw(packed: Packed, part: int) -> None:
        waiting = {"is_partial": part < view.parts, "arrival": running.arrival()}
        stage.live(packed, view.sliders, tool, on_gestures, size, **fields, **waiting)
        if below:
            below(part)

    # A scene that arrived in mid-drag would take the point from under the pointer.
    gradual.show(view, draw, is_whole_at_once=tool in ("edit", "handles"))


def _hide(settings: Settings, view: View, layers: tuple[str, ...]) -> None:
    settings.put(
        "hide", tuple(name for name in LAYERS if name in layers and name not in view.foldable) or None
    )
    if view.foldable:
        settings.put("show", tuple(name for name in view.foldable if name not in layers) or None)
