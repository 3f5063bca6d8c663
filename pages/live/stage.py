"""The live chart, from Python's side: send it a scene, and hear its gestures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from fitscope.pages.charts.scene import Scene, Slider
from fitscope.pages.live import server
from fitscope.pages.live.payload import Packed, message, pack
from fitscope.pages.ui import text

Place = tuple[float, float]


@dataclass(frozen=True)
class Gesture:
    """A "click", "drag", "drop" or "erase" `at` a place, begun `on` a handle or on empty space."""

    kind: str
    at: Place
    on: Place | None


# Given gestures, a handler stores their effect and reruns the page, or returns a scene for a drag under way.
Handler = Callable[[list[Gesture]], Scene | None]


def live(
    packed: Packed,
    sliders: Sequence[Slider] = (),
    tool: str = "",
    handle: Handler | None = None,
    size: str = "fs-main",
) -> None:
    """A page's main chart. It reruns alone while a point is dragged."""
    _live(packed, list(sliders), tool, handle, size)


def chart(packed: Packed, key: str, sliders: Sequence[Slider] = (), size: str = "") -> None:
    """A chart without gestures, with its numbers as a table on request."""
    _mount(f"chart_{key}", message(packed, list(sliders)), size)
    numbers_on_request(packed.scene, key)


def numbers_on_request(scene: Scene, key: str) -> None:
    if any(panel.numbers is not None for panel in scene.panels):
        with st.expander("Numbers", key=f"numbers_{key}", on_change="rerun", type="compact") as opened:
            if opened.open:
                numbers(scene)


def numbers(scene: Scene) -> None:
    for panel in reversed(scene.panels):
        if panel.numbers is not None:
            st.markdown(f"**{text.literal(panel.title)}**")
            text.table(panel.numbers)


@st.fragment
def _live(packed: Packed, sliders: list[Slider], tool: str, handle: Handler | None, size: str) -> None:
    answered = st.session_state.get("answered", 0)
    reported = (st.session_state.get("stage") or {}).get("gestures") or []
    fresh = [gesture for gesture in reported if gesture["serial"] > answered]
    if fresh:
        answered = st.session_state["answered"] = fresh[-1]["serial"]
        draft = handle([_gesture(gesture) for gesture in fresh]) if handle else None
        packed = pack(draft) if draft else packed
    _mount("stage", message(packed, sliders, tool, answered), size)


def _gesture(reported: dict[str, Any]) -> Gesture:
    at, on = reported["at"], reported["on"]
    return Gesture(
        reported["type"], (float(at[0]), float(at[1])), (float(on[0]), float(on[1])) if on else None
    )


def _mount(key: str, data: bytes, size: str = "") -> None:
    component = st.components.v2.component(
        f"fitscope_{size or 'chart'}",
        html=f'<div class="fs-stage {size}"></div>',
        js=server.assets()["loader.js"].replace('"ASSETS/', f'"{server.assets_folder()}/'),
        isolate_styles=False,
    )
    component(key=key, data=data, on_gestures_change=lambda: None)
