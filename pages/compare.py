"""Error against flexibility, for every method that suits the data."""

import streamlit as st
from fitscope.pages.live import stage
from fitscope.pages.ui import controls, export, picker
from fitscope.pages.ui.comparison import Comparison, suitable
from fitscope.pages.ui.method_page import header, view_of

MOST_FOLDS = 20
TABS = {
    "side_by_side": "Side by side",
    "validation": "Cross-validation",
    "learning": "Learning curve",
    "bias_variance": "Bias and variance",
    "predict": "Predict",
}
RULES = {"minimum": "Least error", "one_standard_error": "Simplest within one standard error"}

subject, tools = header("Compare models")
notices = st.container()
selection, column_box, counts = picker.select_in_sidebar(None, "moons", notices)
data = selection.prepared()
with subject:
    picker.show_subject(selection, data)
with counts:
    picker.show_counts(data)
picker.show_notices(selection, data, notices, uses_distance=True)
with column_box:
    view = view_of(selection, data)
with tools, controls.options_drawer():
    folds = controls.number("folds", "Folds", 2, max(2, min(MOST_FOLDS, len(data.train))), 10)
    offered = [method.title for method in suitable(data)[1:]]
    wanted = controls.several("methods", "Methods side by side", offered, offered)
    rule = controls.select("rule", "Choose each setting by", RULES)
with st.container(key="sections"):
    tab = controls.segments("tab", "Show", TABS, label_visibility="collapsed")
row = st.container(horizontal=True, vertical_alignment="center", gap="medium", key="controls")

comparison = Comparison(selection, view, folds, rule, tuple(wanted), row)
shown = {
    "side_by_side": comparison.side_by_side,
    "validation": comparison.cross_validation,
    "learning": comparison.learning,
    "bias_variance": comparison.bias_and_variance,
    "predict": comparison.predict,
}[tab]()
if shown:
    with st.container(key="details"):
        stage.numbers_on_request(shown.packed.scene, tab)
    with tools:
        export.menu(TABS[tab], selection, shown.packed, shown.sliders, shown.script, shown.tables)
