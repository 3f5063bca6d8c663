"""The Regression page."""

from functools import partial

from fitscope.pages.frame.method_page import MethodPage
from fitscope.pages.knn import asking, options, why
from fitscope.pages.regression import tabs
from fitscope.pages.regression.view import RegressionView
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls


def show(visit: Visit) -> None:
    page, settings = MethodPage(visit, RegressionView), visit.settings
    with page.opened() as selection:
        view = RegressionView(selection)
        with page.options, controls.options_drawer():
            controls.show(settings, "residuals", "ridge", *options.NAMES)
        with page.controls:
            controls.show(settings, "model", "degree", "k")
        page.picture(view, on_click=partial(why.ask_at, view) if view.k and view.has_one_feature else None)
        details = {"equation": partial(tabs.equation, view), "residuals": partial(tabs.residuals, view)}
        if view.k:
            details[asking.TAB] = partial(tabs.why_this, view)
        page.details(view, details)
