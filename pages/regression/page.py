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
        with page.options():
            controls.show(settings, "with_ridge")
            controls.typed(settings, "ridge")
            controls.side_by_side(settings, "degree_min", "degree_max")
            controls.side_by_side(settings, "error", "axis")
            controls.show(settings, "residuals", *options.NAMES)
            controls.side_by_side(settings, *options.RANGE)
            controls.show(settings, "log_k")
        with page.controls:
            controls.show(settings, "model", "degree", "ridge", "k")
        page.picture(view, on_click=partial(why.ask_at, view) if view.k and view.has_one_feature else None)
        details = {"equation": partial(tabs.equation, view), "residuals": partial(tabs.residuals, view)}
        if view.degree is not None:
            details["coefficients"] = partial(tabs.coefficients, view)
        if view.k:
            details[asking.TAB] = partial(tabs.why_this, view)
        page.details(view, details)
