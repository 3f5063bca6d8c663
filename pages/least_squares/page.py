"""The Least squares page."""

from functools import partial

from fitscope.pages.frame import confusion_tab
from fitscope.pages.frame.method_page import MethodPage, Tabs
from fitscope.pages.least_squares import tabs
from fitscope.pages.least_squares.view import LeastSquaresView
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls


def show(visit: Visit) -> None:
    page = MethodPage(visit, LeastSquaresView)
    with page.opened() as selection:
        view = LeastSquaresView(selection)
        with page.options():
            controls.show(visit.settings, "axis")
        with page.controls:
            controls.show(visit.settings, "degree", "picture")
        page.picture(view)
        details: Tabs = {
            "matrices": partial(tabs.matrices, view.data, view.model()),
            "scores": partial(tabs.scores, view.data, view.model()),
            "derivation": tabs.derivation,
            "confusion": partial(confusion_tab.show, view, view.score),
        }
        page.details(view, details)
