"""The Compare page."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.core.methods import Method
from fitscope.core.validation import Assessment
from fitscope.pages.charts import words
from fitscope.pages.compare.view import (
    VIEWS,
    BiasVarianceView,
    CompareView,
    SideBySideView,
)
from fitscope.pages.frame import export, picture, predict_tab
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.header import control_row, header, options_drawer
from fitscope.pages.frame.messages import page_link
from fitscope.pages.live import stage
from fitscope.pages.source import picker
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.kinds import written


def show(visit: Visit) -> None:
    settings, (data_slot, tools) = visit.settings, header(visit, "Compare models")
    selection = picker.in_sidebar(
        visit, CompareView.needs, CompareView.default_data, data_slot, st.container(key="notices")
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
    with tools, options_drawer():
        controls.show(settings, "folds", "methods", "rule", "y_tie", "axis")
    with control_row():
        controls.show(settings, "method", "degree", "k", "tune_gamma")
        if tab == "side_by_side":
            controls.show(settings, "picture", label_visibility="collapsed")
    if tab == "predict":
        st.caption("Every method at its chosen setting, fitted to the training rows.")
        predict_tab.show(visit, view)
    elif isinstance(view, SideBySideView):
        picture.show(
            settings,
            view,
            "fs-thumbs" if view.classes else "fs-strip",
            below=partial(_comparison, visit, view),
        )
    else:
        picture.show(settings, view, "fs-main fs-lower")
        with st.container(key="details"):
            stage.numbers_on_request(view.packed.scene, tab)
    with tools:
        export.menu(view, has_picture=tab != "predict")


def _comparison(visit: Visit, view: SideBySideView, part: int) -> None:
    links = [_link(visit, view, method, result) for method, result in view.assessments(part).items()]
    st.html(view.table_under_picture(part, links))
    measure = "the share of rows predicted wrongly" if view.classes else "the mean squared error"
    said = (
        f"Error is {measure}. Settings come from {view.fold_count}-fold cross-validation on the training "
        "rows, never from test error."
    )
    for method in view.chosen:
        if "y_tie" in method.options:
            y_tie = method.options["y_tie"]
            winner = "the class with the nearest member" if y_tie is None else f"y_tie = {words.short(y_tie)}"
            said += f" {method.title} gives a tied vote to {winner}."
    st.caption(literal(" ".join([said, *view.left_out()])))


def _link(
    visit: Visit, view: SideBySideView, method: Method, result: Assessment | InputError | None
) -> tuple[str, str] | None:
    """A row's address, and the key of the unseen link of Streamlit's that follows it within this session."""
    if method.name == "baseline" or not isinstance(result, Assessment):
        return None
    page, chosen = view.page_of(method, result.value)
    query = visit.data_link() | {name: written(value) for name, value in chosen.items()}
    key = f"open_{method.name}"
    with st.container(key=key):
        if page == "compare":
            if st.button(f"Open {method.title}", on_click=visit.follow, args=(page, query)):
                st.rerun()  # the table is in a fragment
        else:
            page_link(page, f"Open {method.title}", query_params=query)
    return f"{page}?{urlencode(query, doseq=True)}", key
