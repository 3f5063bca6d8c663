"""The SVM page."""

from functools import partial

import streamlit as st

from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame import confusion_tab
from fitscope.pages.frame.method_page import MethodPage
from fitscope.pages.live.stage import Gesture
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.kinds import written
from fitscope.pages.state.parameters import CLOSED
from fitscope.pages.svm import tabs
from fitscope.pages.svm.by_hand import ByHandView
from fitscope.pages.svm.view import SvmView

MOST_ROWS_FOR_OPEN_PROGRAMS = 2000
MOST_ROWS_FOR_OPEN_KERNEL_PROGRAMS = 300
MOST_FEATURES_FOR_OPEN_PROGRAMS = 100
GROUPS = {
    "The solution": ("programs", "proof", "geometry"),
    "Rows and errors": ("rows", "confusion", "numbers"),
    "Predict": ("predict",),
}


def show(visit: Visit) -> None:
    page, settings = MethodPage(visit, SvmView), visit.settings
    with page.opened() as selection:
        settings.get("kernel")
        with page.controls:
            controls.show(settings, "kernel")
            sliders = st.container(horizontal=True, gap="medium", key="sliders")
            switches = st.container(width="content", gap=None, key="switches")
        is_by_hand = ByHandView.is_possible(selection) and settings.get("by_hand")
        view = ByHandView(selection) if is_by_hand else SvmView(selection)
        with sliders:
            controls.show(settings, "C", "gamma", "degree")
            controls.show(settings, "pair", width=260)
        with switches:
            controls.show(settings, "by_hand", "reveal")
        if isinstance(view, ByHandView):
            _by_hand(page, view)
        else:
            c = view.setting(view.current)[0]
            visit.to_check[selection.source.dataset.id]["cost"] = written(c or 0.0)
            _solved(page, view)


def _solved(page: MethodPage, view: SvmView) -> None:
    with page.options():
        controls.typed(view.settings, "C", "gamma")
        controls.show(view.settings, "axis", "hulls")
    page.picture(view)
    details = {
        "programs": partial(tabs.programs, view),
        "proof": partial(tabs.proof, view),
        "rows": partial(tabs.rows, view),
        "confusion": partial(confusion_tab.show, view, view.score),
    }
    if view.kernel == "linear":
        details["geometry"] = partial(tabs.geometry, view)
    # Both programs are solved again for their tab, which large data should not have to wait for.
    most_rows = MOST_ROWS_FOR_OPEN_PROGRAMS if view.kernel == "linear" else MOST_ROWS_FOR_OPEN_KERNEL_PROGRAMS
    is_small = (
        len(view.data.train) <= most_rows and len(view.data.features) <= MOST_FEATURES_FOR_OPEN_PROGRAMS
    )
    page.details(view, details, "programs" if is_small else CLOSED, GROUPS)


def _by_hand(page: MethodPage, view: ByHandView) -> None:
    def dragged(gesture: Gesture) -> Scene | None:
        ends = view.moved(gesture.on, gesture.at) if gesture.on and gesture.kind in ("drag", "drop") else None
        if ends is None:
            return None
        if gesture.kind == "drop":
            view.settings.put("line", tuple(ends.ravel().tolist()))
            st.rerun()
        return view.scene(ends)

    def typed() -> None:
        labels = [f"Handle {end}: {feature}" for end in (1, 2) for feature in view.data.features]
        with st.container(horizontal=True):
            controls.coordinates(view.settings, "line", labels, step=0.25, width=170)

    page.picture(view, on_drag=dragged, handles=view.ends.tolist(), compares=False)
    page.details(view, {"line": typed})
