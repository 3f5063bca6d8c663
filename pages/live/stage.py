"""The live chart, from Python's side: send it a scene, and receive its gestures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from fitscope.pages.charts.scene import Scene, Slider
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.live import payload
from fitscope.pages.live.assets import assets, assets_folder
from fitscope.pages.live.payload import Packed

Place = tuple[float, float]
_MAIN_KEY = "stage"


@dataclass(frozen=True)
class Gesture:
    """A "click", "drag", "drop" or "erase" `at` a place, begun `on` a handle or on empty space.

    With the "ask" tool, `row` is the row that the tooltip names there: "training" or "test", and its number.
    A "hide" has all the `layers` that are now hidden, and a "zoom" its `window`, or None to zoom out.
    """

    kind: str
    at: Place = (0, 0)
    on: Place | None = None
    row: tuple[str, int] | None = None
    layers: tuple[str, ...] = ()
    window: tuple[float, ...] | None = None


# Given gestures, a handler stores their effect and reruns the page, or returns a scene for a drag under way.
Handler = Callable[[list[Gesture]], Scene | None]


def page_assets() -> None:
    """Load the page's styles and scripts, in case the host served Streamlit's page without them."""
    _component("page", html="")(key="page_assets")


def live(
    packed: Packed,
    sliders: Sequence[Slider] = (),
    tool: str = "",
    handle: Handler | None = None,
    size: str = "fs-main",
    **fields: Any,
) -> None:
    """A page's main chart. `fields` are its `caption`, its `hidden` layers, and whether Python `zooms`.

    `tool` is "ask" (clicks), "edit" or "handles" (clicks and drags), or "" for no gestures. Call it in a
    fragment, so that only the chart reruns while a point is dragged.
    """
    answered = st.session_state.get("last_gesture", 0)
    new = [gesture for gesture in _reported(_MAIN_KEY, "gestures") or [] if gesture["serial"] > answered]
    if new:
        answered = st.session_state["last_gesture"] = new[-1]["serial"]
        draft = handle([_gesture(gesture) for gesture in new]) if handle else None
        packed = payload.pack(draft) if draft else packed
    _mount(_MAIN_KEY, packed, sliders, size, tool=tool, answered=answered, **fields)
    # After a server restart, the browser still reports gestures that the earlier session has handled.
    if "last_gesture" not in st.session_state:
        earlier = _reported(_MAIN_KEY, "gestures")
        st.session_state["last_gesture"] = earlier[-1]["serial"] if earlier else 0


def chart(packed: Packed, key: str, size: str = "", *, caption: str = "") -> None:
    """A chart without gestures, with its numbers as a table on request."""
    st.fragment(_mount)(f"chart_{key}", packed, (), size, caption=caption)
    numbers_on_request(packed.scene, key)


def lesson_step(html: str, look: str, go: Callable[[int], None]) -> None:
    """A lesson's step, from its HTML. `go` hears the number of the step that the visitor wants next."""

    def moved() -> None:
        if goal := _reported(look, "go"):
            go(int(goal))

    _component(look, html=f'<div class="fs-lesson {look}"></div>')(key=look, data=html, on_go_change=moved)


def numbers_on_request(scene: Scene, key: str) -> None:
    if any(panel.numbers is not None for panel in scene.panels):
        with st.expander("Numbers", key=f"numbers_{key}", on_change="rerun", type="compact") as opened:
            if opened.open:
                numbers(scene)


def numbers(scene: Scene) -> None:
    for panel in reversed(scene.panels):
        if panel.numbers is not None:
            st.markdown(f"**{literal(panel.title)}**")
            tables.show(panel.numbers)


def _gesture(reported: dict[str, Any]) -> Gesture:
    if reported["kind"] == "hide":
        return Gesture("hide", layers=tuple(map(str, reported["layers"])))
    if reported["kind"] == "zoom":
        return Gesture(
            "zoom", window=tuple(float(f"{edge:.12g}") for edge in reported["window"] or ()) or None
        )
    at, on, row = reported["at"], reported["on"], reported.get("row")
    return Gesture(
        reported["kind"],
        (float(at[0]), float(at[1])),
        (float(on[0]), float(on[1])) if on else None,
        (str(row[0]), int(row[1])) if row else None,
    )


def _mount(key: str, packed: Packed, sliders: Sequence[Slider], size: str, **fields: Any) -> None:
    """Send the header on every rerun, but the scene only if it is new or the browser asks for it.

    The browser asks whenever a header names a scene that it lacks, as after an interrupted rerun.
    """
    request = _reported(key, "request")
    sent = st.session_state.setdefault("sent_scenes", {})
    # With the request in it, the header differs from the last one, so the browser sees every answer.
    data = payload.header(packed, sliders, chart=key, request=request, **fields)
    if sent.get(key) != (packed.id, request):
        data += packed.body
    component = _component(size or "chart", html=f'<div class="fs-stage {size}"></div>')
    reports = {f"on_{name}_change": lambda: None for name in ("gestures", "request", "arrival")}
    component(key=key, data=data, **reports)
    sent[key] = packed.id, request


def _reported(key: str, name: str) -> Any:
    """What the chart in the browser last reported under this name, or None."""
    return (st.session_state.get(key) or {}).get(name)


def _component(name: str, html: str) -> Callable[..., object]:
    script = assets()["loader.js"].replace("ASSETS_FOLDER", assets_folder())
    return st.components.v2.component(f"fitscope_{name}", html=html, js=script, isolate_styles=False)
