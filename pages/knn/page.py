"""The k-NN page."""

from functools import partial

import streamlit as st

from fitscope.pages.charts import neighbours, quality
from fitscope.pages.frame import confusion_tab, tables
from fitscope.pages.frame.method_page import MethodPage
from fitscope.pages.knn import asking, options, why
from fitscope.pages.knn.view import KnnView
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls


def show(visit: Visit) -> None:
    page, settings = MethodPage(visit, KnnView), visit.settings
    with page.opened() as selection:
        view = KnnView(selection)
        visit.to_check[selection.source.dataset.id]["y_tie"] = [settings.used["y_tie"].value]
        with page.options():
            controls.show(settings, *options.NAMES)
            controls.side_by_side(settings, *options.RANGE)
            controls.show(settings, "axis", "log_k", "both")
        with page.controls:
            controls.show(settings, "k", "y_tie", "picture")
        page.picture(view, on_click=partial(why.ask_at, view))
        tabs = {
            asking.TAB: partial(_why, view),
            "confusion": partial(confusion_tab.show, view, view.score),
            "left_out": partial(_left_out, view),
        }
        page.details(view, tabs)


def _why(view: KnnView) -> None:
    assert view.asked
    vote = view.explain(view.asked, view.k, view.y_tie)
    why.show(view, view.asked, vote, neighbours.verdict(vote))


def _left_out(view: KnnView) -> None:
    data, k = view.data, view.k
    if k == len(data.train):
        st.markdown(f"With one of the {k} training rows left out, there are not {k} neighbours.")
        return
    predicted = view.votes().leave_one_out.labels(k, view.y_tie)
    wrong = predicted != data.train.y
    st.markdown(
        f"Left out in turn, **{wrong.sum():,} of {len(wrong):,}** training rows are predicted wrongly at "
        f"k = {k}."
    )
    tables.show(quality.mistakes(data, data.train, predicted))
