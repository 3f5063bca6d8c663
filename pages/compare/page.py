"""The Compare page."""

import streamlit as st

from fitscope.pages.charts import words
from fitscope.pages.compare import chart
from fitscope.pages.compare.view import (
    BiasVarianceView,
    CompareView,
    LearningView,
    SideBySideView,
    ValidationView,
)
from fitscope.pages.frame import export, predict_tab, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.method_page import control_row, header
from fitscope.pages.live import stage
from fitscope.pages.source import picker
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls

VIEWS: dict[str, type[CompareView]] = {
    "side_by_side": SideBySideView,
    "validation": ValidationView,
    "learning": LearningView,
    "bias_variance": BiasVarianceView,
    "predict": SideBySideView,
}


def show(visit: Visit) -> None:
    settings, tools = visit.settings, header(visit, "Compare models")
    selection = picker.in_sidebar(
        visit, CompareView.needs, CompareView.default_data, st.container(key="notices")
    )
    tab = settings.get("tab")
    with st.container(key="sections"):
        controls.show(settings, "tab", label_visibility="collapsed")
    if tab == "bias_variance" and not BiasVarianceView.is_possible(selection):
        st.info(
            "Bias and variance are drawn for regression on one feature. Choose such data, or just one "
            "feature under Columns."
        )
        st.button("Show them on the noisy sine", on_click=visit.workspace.choose, args=("sine", visit.place))
        return
    view = VIEWS[tab](selection)
    if "folds" in settings.used:
        with tools, controls.options_drawer():
            controls.show(settings, "folds", "methods", "rule", "y_tie")
    with control_row():
        controls.show(settings, "method", "degree", "k")
    if tab == "predict":
        st.caption("Every method at its chosen setting, fitted to the training rows.")
        predict_tab.show(visit, view)
        return
    if isinstance(view, SideBySideView):
        stage.live(view.packed, size="fs-thumbs" if view.classes else "fs-strip", caption=view.caption())
        _comparison(view)
    else:
        stage.live(view.packed, view.sliders, size="fs-lower", caption=view.caption())
    with st.container(key="details"):
        stage.numbers_on_request(view.packed.scene, tab)
    with tools:
        export.menu(view, view.packed)


def _comparison(view: SideBySideView) -> None:
    table = chart.table(view.data, view.assessments())
    rates = [name for name in table.columns if name.endswith("error")] if view.classes else []
    tables.show(table, 4, percentages=rates)
    measure = "the share of rows predicted wrongly" if rates else "the mean squared error"
    said = (
        f"Error is {measure}. Settings come from {view.fold_count}-fold cross-validation on the training "
        "rows, never from test error."
    )
    for method in view.chosen:
        if "y_tie" in method.options:
            y_tie = method.options["y_tie"]
            winner = "the class with the nearest member" if y_tie is None else f"y_tie = {words.short(y_tie)}"
            said += f" {method.title} gives a tied vote to {winner}."
    st.caption(literal(said))
