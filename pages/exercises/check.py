"""Check my answer: a student's numbers against the chosen data."""

from collections.abc import Callable
from functools import partial

from fitscope.core import answers
from fitscope.core.answers import Verdict
from fitscope.pages.knn import asking
from fitscope.pages.source.selection import Needs, Selection
from fitscope.pages.state.parameters import as_options
from fitscope.pages.state.settings import Settings

SVM_CHECKS = {
    "w_and_b": answers.check_hyperplane,
    "w": answers.check_w,
    "b": answers.check_b,
    "alphas": answers.check_alphas,
}


def needs(settings: Settings) -> Needs:
    kind = settings.given.get("checking", ["knn"])[-1]
    if kind in SVM_CHECKS:
        return Needs(draws_rows=False, advises_scaling=False)
    return Needs(
        scaling="several features" if kind == "knn" else "never", draws_rows=False, advises_scaling=False
    )


def with_used_feature(selection: Selection) -> Selection:
    """A regression on a table of several features may have used just one of them."""
    features = selection.recipe["features"]
    if selection.data.task != "regression" or len(features) == 1:
        return selection
    using = selection.settings.get("using", options={"": "All features"} | as_options(*features))
    return selection.with_features([using]) if using else selection


def checker(selection: Selection) -> Callable[[str], Verdict]:
    """Reads the settings that this kind of answer needs, and gives the function that judges one."""
    settings, data = selection.settings, selection.data
    train = data.train
    kind = settings.get("checking", options=_kinds(selection))
    if kind == "coefficients":
        return lambda numbers: answers.check_coefficients(numbers, train.x, train.y, features=data.features)
    if kind in SVM_CHECKS:
        c = settings.get("cost") or None
        return lambda numbers: SVM_CHECKS[kind](numbers, train.scaled, train.y, c)
    which = settings.get("which", options=settings.options("which", *(() if data.test else ("test",))))
    if kind == "polynomial":
        first = settings.get("from_degree")
        return lambda numbers: answers.check_polynomial_curve(
            numbers, *data.arrays(), which=which, first=first
        )
    first, step = settings.get("from_k", high=len(train)), settings.get("step")
    check = answers.check_knn_regression_curve
    if data.task == "classification":
        check = partial(answers.check_knn_curve, y_tie=asking.y_tie(settings, data, -1)[0])
    return lambda numbers: check(
        numbers, *data.arrays(), which=which, first=first, step=step, scale=data.scale
    )


def _kinds(selection: Selection) -> dict[str, str]:
    data = selection.data
    if data.task == "regression":
        impossible = [*SVM_CHECKS] if len(data.features) == 1 else [*SVM_CHECKS, "polynomial"]
    else:
        impossible = ["polynomial", "coefficients", *(() if len(data.classes) == 2 else SVM_CHECKS)]
    return selection.settings.options("checking", *impossible)
