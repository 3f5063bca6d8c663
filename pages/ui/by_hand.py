"""By inspection first: the student's own line, moved by its two handles or typed."""

import numpy as np
import streamlit as st
from fitscope.core import svm
from fitscope.core.inputs import Floats
from fitscope.core.plane import rounded
from fitscope.pages.charts import by_hand as chart
from fitscope.pages.charts.scene import Scene
from fitscope.pages.live.stage import Gesture
from fitscope.pages.ui import controls, settings, svm_study
from fitscope.pages.ui.method_page import MethodPage
from fitscope.pages.ui.text import literal


def show(page: MethodPage, reveal: bool) -> None:
    data, plane = page.data, page.view.plane
    typed = settings.numbers("line", 4)
    sound = typed and settings.accept("line", typed[:2] != typed[2:])
    ends = (
        np.reshape(typed or (), (2, 2))
        if sound
        else np.array([rounded(plane.window, *end) for end in chart.starting_line(plane).tolist()])
    )
    optimum = None
    if reveal:
        hard = svm_study.hard_margin(page.view)
        optimum = (
            hard
            if isinstance(hard, svm.Machine)
            else page.view.keep(("soft",), lambda: svm.fit(data.train.scaled, data.train.y, 1.0))
        )

    def dragged(gestures: list[Gesture]) -> Scene | None:
        gesture = gestures[-1]
        if gesture.kind not in ("drag", "drop") or not gesture.on:
            return None
        moved = ends.copy()
        moved[np.abs(ends - gesture.on).sum(axis=1).argmin()] = rounded(plane.window, *gesture.at)
        if (moved[0] == moved[1]).all():
            return None
        if gesture.kind == "drop":
            _keep(moved)
            st.rerun()
        return chart.scene(data, plane, moved, optimum)

    page.show(
        ("by hand", ends.tolist(), reveal),
        lambda _: chart.scene(data, plane, ends, optimum),
        [],
        on_gestures=dragged,
    )
    page.tabs({"line": ("Type the line", lambda: _inputs(ends, data.features))})
    page.export(
        f"""
ends = data.transform.scaled(np.array({ends.tolist()}))
verdict = svm.judge_line(data.train.scaled, data.train.y, *ends)
print("margin:", verdict.margin, "rows violated:", data.train.rows[verdict.violated].tolist())
""",
        {},
    )


def _keep(ends: Floats) -> None:
    settings.put("line", tuple(ends.ravel().tolist()))


def _inputs(ends: Floats, features: tuple[str, ...]) -> None:
    with st.container(horizontal=True):
        for (end, axis), value in np.ndenumerate(ends):

            def changed(new: float, place: tuple[int, int] = (end, axis)) -> None:
                moved = ends.copy()
                moved[place] = new
                _keep(moved)

            label = literal(f"Handle {end + 1}: {features[axis]}")
            controls.synced(
                st.number_input,
                f"line_{end}_{axis}",
                float(value),
                None,
                changed,
                label,
                format="%g",
                step=0.25,
                width=170,
            )
