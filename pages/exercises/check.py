"""Check my answer: a student's numbers against the chosen data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fitscope.core import answers
from fitscope.core.answers import Verdict
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import words
from fitscope.pages.knn import asking
from fitscope.pages.source.selection import Needs, Selection
from fitscope.pages.state.parameters import as_options
from fitscope.pages.state.settings import Settings

SVM_CHECKS = ("w_and_b", "w", "b", "boundary", "alphas", "support_vectors")
LAST_K = 15
ORDERS = {
    "coefficients": "Name the numbers, or give the constant last",
    "w_and_b": "Name the numbers, or give b last",
    "weight_matrix": "Give W̃ row by row, the biases first, with a column for each class in sorted order",
}


def needs(settings: Settings) -> Needs:
    kind = settings.given.get("checking", ["knn"])[-1]
    if kind in SVM_CHECKS:
        return Needs(draws_rows=False, advises_scaling=False)
    return Needs(
        scaling="several features" if kind in ("knn", "best_k") else "never",
        draws_rows=False,
        advises_scaling=False,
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
        degree = settings.get("to_degree", label="Degree") if len(data.features) == 1 else None
        return lambda numbers: _of_degree(
            answers.check_coefficients(numbers, train.x, train.y, features=data.features), degree
        )
    if kind == "weight_matrix":
        return lambda numbers: answers.check_weight_matrix(numbers, train.x, train.y)
    if kind in SVM_CHECKS:
        return partial(_svm_check(kind, data), x=train.scaled, y=train.y, c=settings.get("cost") or None)
    which = settings.get("which", options=settings.options("which", *(() if data.test else ("test",))))
    if kind == "polynomial":
        first = settings.get("from_degree")
        last = settings.get("to_degree", low=first)
        return lambda numbers: answers.check_polynomial_curve(
            numbers, *data.arrays(), which=which, first=first, last=last
        )
    first, step = settings.get("from_k", high=len(train)), settings.get("step")
    last = settings.get("to_k", low=first, high=len(train), default=LAST_K if kind == "best_k" else None)
    check: Callable[..., Verdict] = answers.check_knn_regression_curve
    if data.task == "classification":
        check = answers.check_best_k if kind == "best_k" else answers.check_knn_curve
        check = partial(check, y_tie=asking.y_tie(settings, data, -1)[0])
    return lambda numbers: check(
        numbers, *data.arrays(), which=which, first=first, last=last, step=step, scale=data.scale
    )


def task(selection: Selection) -> str:
    """What a student must know to give the answer that `checker` expects, once that has read its settings."""
    used, data = selection.settings.used, selection.data
    kind = used["checking"].value
    shown = {name: setting.parameter.shown(setting.value) for name, setting in used.items()}
    said = [f"{shown['checking']}, for “{data.target}” from {words.series(data.features, 12)}"]
    if "which" in used:
        name, label = ("degree", "degree ") if kind == "polynomial" else ("k", "k = ")
        last, step = used[f"to_{name}"].value, used["step"].value if "step" in used else 1
        extent = f"{label}{shown[f'from_{name}']} {'and up' if last is None else f'to {last}'}"
        said.append(f"{shown['which']}, at {extent}{f' in steps of {step}' if step > 1 else ''}")
    elif "to_degree" in used and used["to_degree"].value is not None:
        said.append(f"A polynomial of degree {shown['to_degree']}")
    if "y_tie" in used:
        said.append("Of rows equally far away, the earlier comes first")
        nearest = "the leader with the nearest member"
        winner = nearest if used["y_tie"].value == asking.NEAREST else shown["y_tie"]
        otherwise = (
            f" if that leads, and else to {nearest}" if len(data.classes) > 2 and winner != nearest else ""
        )
        said.append(f"A level vote goes to {winner}{otherwise}")
    if "cost" in used:
        margin = f"C = {used['cost'].value:g}" if used["cost"].value else "a hard margin"
        said.append(f"A linear SVM with {margin}, in which +1 is the class {data.classes[-1]}")
    return ". ".join([*said, *filter(None, [ORDERS.get(kind)])]) + "."


def _of_degree(verdict: Verdict, degree: int | None) -> Verdict:
    """A fit of another degree is not what was asked, and surplus numbers may be no coefficients at all."""
    given = len(verdict.given) - 1
    if degree is None or given == degree:
        return verdict
    other = replace(verdict, complete=False, conclusive=verdict.conclusive and given < degree)
    return other.adding(f"This has degree {given}, but {degree} is asked for.")


def _svm_check(kind: str, data: Prepared) -> Callable[..., Verdict]:
    checks: dict[str, Callable[..., Verdict]] = {
        "w_and_b": partial(answers.check_hyperplane, features=data.features),
        "w": answers.check_w,
        "b": answers.check_b,
        "boundary": partial(answers.check_boundary, features=data.features),
        "alphas": answers.check_alphas,
        "support_vectors": partial(answers.check_support_vectors, rows=data.train.rows),
    }
    return checks[kind]


def _kinds(selection: Selection) -> dict[str, str]:
    data = selection.data
    if data.task == "regression":
        impossible = ["best_k", "weight_matrix", *SVM_CHECKS, *(["polynomial"] if data.features[1:] else [])]
    else:
        impossible = ["polynomial", "coefficients", *(() if len(data.classes) == 2 else SVM_CHECKS)]
    return selection.settings.options("checking", *impossible)
