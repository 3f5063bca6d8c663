"""Sheet A: classification."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from fitscope.core import knn, least_squares, metrics, svm
from fitscope.core.curves import Curve, minimisers
from fitscope.core.errors import InputError, NotSeparableError
from fitscope.core.plane import plane_for
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import equations, errors, points, words
from fitscope.pages.charts.scene import Frame, Panel, Scene, still
from fitscope.pages.exercises.worked import Link, Question, Worked, quantities
from fitscope.pages.least_squares import chart as least_squares_chart
from fitscope.pages.source.datasets import BuiltIn
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import Needs, Selection, select
from fitscope.pages.state.cache import SHARED
from fitscope.pages.state.settings import Settings
from fitscope.pages.svm import boundary
from fitscope.pages.svm.chart import hyperplane, overlap_sentence, uniqueness

A1_LARGEST_K = 15
A2_KS = [1, 3, 5, 7]
A2_LARGE_K = 13
CLASSES = Needs("classification", draws_rows=False, advises_scaling=False)


def nearest_neighbours(selection: Selection) -> Worked:
    data = selection.data
    largest = min(A1_LARGEST_K, len(data.train))
    votes = knn.vote_split(*data.arrays(), largest, scale=data.scale)
    curves = {label: votes.curve(label) for label in data.classes[[-1, 0]].tolist()}
    rows = [
        [
            f"{name} rows wrong of {len(part):,}, y_tie = {label}",
            *np.rint(errors.series_of(curve)[name] * len(part)).astype(int),
        ]
        for label, curve in curves.items()
        for name, part in data.parts.items()
    ]
    panels = []
    for index, (label, curve) in enumerate(curves.items()):
        series = {name: errors.series_of(curve)[name] for name in data.parts}
        axis = errors.error_axis(
            data, *(errors.series_of(c)[name] for c in curves.values() for name in data.parts)
        )
        figure = errors.figure(
            errors.lines(curve.values, series), errors.setting_axis("k", curve.values), axis
        )
        panels.append(Panel(f"curve{index}", f"({'ab'[index]}) y_tie = {words.short(label)}", figure))
    rounding, links = _rounding(data, votes, largest)
    table = pd.DataFrame(rows, columns=["k", *map(str, range(1, largest + 1))])
    answer = (table, *_tie_commentary(data, curves), rounding)
    opening = Link("Open in k-NN", "knn", {"k_max": max(2, largest), "both": 1})
    return Worked(
        _plain(data),
        Scene(tuple(panels), layout="row"),
        answer,
        table,
        (opening, *links),
        {"checking": "knn"},
    )


def leave_one_out(selection: Selection) -> Worked:
    cross = select(load(Settings("exercises"), BuiltIn("cross"), SHARED), selection.needs)
    sets = {"Set 1": selection.data, "Set 2": cross.data}
    ks = np.array([*A2_KS, A2_LARGE_K])
    wrong = {
        name: np.rint(
            knn.classification_curve(*data.arrays(), A2_LARGE_K).leave_one_out[ks - 1] * len(data.train)
        )
        for name, data in sets.items()
    }
    best = {name: minimisers(ks[:-1], counts[:-1]).tolist() for name, counts in wrong.items()}
    table = pd.DataFrame(
        [[name, *counts.astype(int)] for name, counts in wrong.items()],
        columns=["Rows wrong at", *(f"k = {k}" for k in ks)],
    )
    first, rows = wrong["Set 1"], len(sets["Set 1"].train)
    answer = (
        table,
        " ".join(
            f"{name} is best at k = {words.series(values)}{', which tie' if values[1:] else ''}."
            for name, values in best.items()
        ),
        "Too small: at k = 1 a row follows its one nearest row, and in set 1 that is of the other class "
        f"{first[0]:.0f} times in {rows}. Too large: at k = {A2_LARGE_K} all the other rows vote. Leaving a "
        f"row out puts its own class in the minority, so {first[-1]:.0f} of {rows} are wrong.",
    )
    panels = tuple(replace(_plain(data).panels[0], name=name, title=name) for name, data in sets.items())
    links = [
        Link(f"Open set {n} in k-NN", "knn", {"data": name, "k": best[f"Set {n}"][0], "tab": "left_out"})
        for n, name in ((1, "stripes"), (2, "cross"))
    ]
    return Worked(
        Scene(panels, layout="row"),
        Scene(panels, layout="row"),
        answer,
        table,
        tuple(links),
        {"checking": "best_k", "which": "leave_one_out", "to_k": A2_KS[-1], "step": 2},
    )


def least_squares_classes(selection: Selection) -> Worked:
    data = selection.data
    x, y = data.train.x, data.train.y
    line, parabola = (least_squares.fit_classifier(x, y, degree=degree) for degree in (1, 2))
    scene = least_squares_chart.scene(
        data, plane_for(data), least_squares.classification_curve(*data.arrays(), 2), {0: line}
    )
    masked = np.setdiff1d(data.classes, line.predict(x))
    answer = (
        "On the six points, W̃ is:",
        equations.weights(line, x, data.features),
        f"It predicts {' '.join(line.predict(x))}, so class {words.series(masked)} is masked: its score is "
        f"never the highest. With x² as a further feature it predicts {' '.join(parabola.predict(x))}, and "
        f"gets {np.sum(parabola.predict(x) == y)} of {len(y)} right.",
    )
    solution = Scene(scene.panels[:2], (still(Frame(scene.frames_at({"degree": 0})[0].marks)),), "row")
    link = Link("Open in Least squares", "least_squares", {"tab": "matrices"})
    return Worked(
        _plain(data),
        solution,
        answer,
        least_squares_chart.weights(data, line),
        (link,),
        {"checking": "weight_matrix"},
    )


def widest_margin(selection: Selection, checking: str = "w_and_b") -> Worked:
    data = selection.data
    if len(data.classes) != 2 or len(data.features) != 2:
        raise InputError(
            f"This question needs two features and two classes, but the data has {len(data.features)} and "
            f"{len(data.classes)}."
        )
    x, y, plane = data.train.scaled, data.train.y, plane_for(data)
    links = Link("Try it by hand", "svm", {"by_hand": 1}), Link("Open in SVM", "svm", {"hulls": 1})
    try:
        primal, dual = svm.solve_primal(x, y), svm.solve_dual(x, y)
    except NotSeparableError as error:
        pair = svm.fit(x, y, 1.0).pairs[0, 1]
        reason = overlap_sentence(data, pair, error.overlap) if error.overlap else str(error)
        hulls = Frame({"fit": boundary.hull_marks(data, plane, pair, error.overlap)})
        return Worked(
            _plain(data),
            replace(_plain(data), layers=(still(hulls),)),
            (reason, "So the primal has no feasible point, and the dual is unbounded."),
            quantities({"separable": False}),
            links,
        )
    machine = svm.Machine(dual.classes, {(0, 1): svm.Pair(np.arange(len(y)), dual)})
    (w1, w2, b), support = hyperplane(data, primal.w, primal.b), dual.support
    slope = [-w1 / w2, -b / w2] if w2 else [0, -b / w1]
    line = f"{data.features[bool(w2)]} = {words.sum_of_terms(slope, [data.features[0], ''])}"
    scaled = "" if data.scaling == "none" else " Every number here is for the scaled features."
    solvers = words.series(dict.fromkeys([primal.solver, dual.solver]))
    answer = (
        f"The classes are separable.{scaled} The primal gives w = ({words.exact(w1)}, {words.exact(w2)}) "
        f"and b = {words.exact(b)}, so the line is {line}, with a margin of {words.number(primal.margin)} "
        "on each side.",
        f"The dual has {len(support)} non-zero alphas, whose rows are the support vectors. They sum to "
        f"{words.exact(float(dual.alpha.sum()))}.",
        pd.DataFrame(
            {
                "Row": data.train.rows[support],
                "Class": y[support],
                "α": [words.exact(alpha) for alpha in dual.alpha[support]],
            }
        ),
        f"Σ αᵢ yᵢ xᵢ = {words.vector(hyperplane(data, dual.w, dual.b)[:2], 6)} is the primal's w again, "
        "and yᵢ (w·xᵢ + b) = 1 at any support vector gives b. "
        f"The objectives agree: {words.exact(primal.objective)} for the primal and "
        f"{words.exact(dual.objective)} for the dual, as solved by {solvers}. "
        + uniqueness(svm.certify(x, y, dual)),
    )
    numbers = {f"w, for {name}": weight for name, weight in zip(data.features, (w1, w2), strict=True)}
    numbers |= {"b": b, "margin": primal.margin, "objective": primal.objective}
    numbers |= {f"alpha of row {data.train.rows[index]}": dual.alpha[index] for index in support}
    solved = still(Frame({"fit": boundary.plane_marks(data, plane, machine, (0, 1))}))
    return Worked(
        _plain(data),
        replace(_plain(data), layers=(solved,)),
        answer,
        quantities(numbers),
        links,
        {"checking": checking},
    )


def _plain(data: Prepared) -> Scene:
    title = "The rows by class"
    if len(data.features) > 2:
        title += f", on two of their {len(data.features)} features"
    panel = replace(points.panel(data, plane_for(data), ""), title=title + points.sample_note(data), term="")
    return Scene((panel,), layout="row")


def _tie_commentary(data: Prepared, curves: dict[object, Curve]) -> tuple[str, str]:
    (name, part), (first, second) = list(data.parts.items())[-1], curves.values()
    train, shown = first.train, errors.series_of(first)[name]
    start = (
        f"only rows that copy an earlier row with another label are wrong: {words.percent(train[0])}"
        if train[0]
        else "the training error is 0"
    )
    tests = [
        f"{words.percent(curve.test.min())} at k = "
        f"{words.runs(minimisers(curve.values, curve.test).tolist())} in ({letter})"
        for letter, curve in zip("ab", curves.values(), strict=True)
        if curve.test is not None
    ]
    larger = (
        f"(c) At k = 1 each training row is its own neighbour, so {start}. By k = {len(train)} the "
        f"training error is {words.percent(train[-1])}."
    )
    if tests:
        larger += f" The test error starts at {words.percent(shown[0])}; its least are {words.series(tests)}."
    larger += " A larger k smooths the boundary: it follows noise less, and in the end also the real detail."
    differing = first.values[
        (first.train != second.train) | (shown != errors.series_of(second)[name])
    ].tolist()
    if not differing:
        return larger, "On this data no tied vote changes a count, so (a) and (b) are the same."
    totals = [
        f"y_tie = {words.short(label)} gets {errors.series_of(curve)[name].sum() * len(part):,.0f}"
        for label, curve in curves.items()
    ]
    common = metrics.majority_class(data.train.y)
    shares = words.series(
        f"{np.mean(rows.y == common):.0%} of {kind} rows" for kind, rows in data.parts.items()
    )
    return larger, (
        f"(a) and (b) differ only at k = {words.series(differing, 15)}"
        + (
            ": with two classes, only an even k can tie. "
            if len(data.classes) == 2
            else ", where votes tie. "
        )
        + "They do not contradict each other: they are one model with two guesses for a tie, and the "
        f"commoner class is usually the better guess. That is class {words.short(common)}, with {shares}. "
        f"Summed over k, {words.series(totals)} {name} rows wrong."
    )


def _rounding(data: Prepared, exact: knn.SplitVotes, largest: int) -> tuple[str, list[Link]]:
    """The first prediction that code comparing float64 distances would get differently."""
    rounded = knn.vote_split(*data.arrays(), largest, scale=data.scale, exact_ties=False)
    for label in data.classes[[-1, 0]].tolist():
        for (name, part), ours, theirs in zip(
            data.parts.items(), (exact.train, exact.test), (rounded.train, rounded.test), strict=False
        ):
            if not (ours and theirs):
                continue
            wrong = np.array([data.classes[votes.codes(label)] != part.y for votes in (ours, theirs)])
            counts = wrong.sum(axis=2)
            for step in np.flatnonzero(counts[0] != counts[1])[:1].tolist():
                row = int(part.rows[np.argmax(wrong[0, step] != wrong[1, step])])
                text = (
                    f"Code that compares float64 distances may count {counts[1][step]} {name} rows wrong at "
                    f"k = {step + 1} with y_tie = {words.short(label)}, not {counts[0][step]}. Rounding "
                    f"hides an exact tie in distance among the neighbours of {name} row {row}."
                )
                return text, [
                    Link(
                        f"See row {row}",
                        "knn",
                        {"k": step + 1, "y_tie": label, "tab": "why", "ask": name, "row": row},
                    )
                ]
    return "", []


QUESTIONS = {
    "A1": Question(
        "k-NN with fixed tie rules",
        "Give each row the commoner class among the k nearest training rows. Of rows equally far "
        "away, the earlier gets in first; a level vote goes to y_tie. Find the training and test error "
        "for k = 1 to 15 with y_tie (a) the last class, such as 1, and (b) the first, such as 0. "
        "(c) What do larger, even and odd k do, and why do (a) and (b) not contradict each other?",
        replace(CLASSES, scaling="several features"), "titanic", 0, nearest_neighbours,
    ),
    "A2": Question(
        "Leave-one-out cross-validation",
        "For each set, which k of 1, 3, 5 and 7 has the least leave-one-out error? "
        "From k = 1 and k = 13 on set 1, what goes wrong when k is too small or too large?",
        CLASSES, "stripes", None, leave_one_out,
    ),
    "A3": Question(
        "Least squares for K classes",
        "Each row of T marks one class with a one, and X̃ is X after a column of ones. Derive the W̃ that "
        "minimises J = ½ Tr[(X̃W̃ − T)ᵀ(X̃W̃ − T)], and try it on these six points.",
        CLASSES, "six_in_line", None, least_squares_classes,
    ),
    "A4": Question(
        "A six-point SVM",
        "Can a line separate these classes? By eye, find the support vectors and the line with the widest "
        "margin. Then solve the dual for α, w and b, and relate them to your line.",
        CLASSES, "six_points", None, widest_margin,
    ),
    "A5": Question(
        "Primal and dual with cvxpy",
        "(a) Are the classes separable? (b) Solve the hard-margin primal for w and b, and draw the "
        "hyperplane. (c) Solve the dual, list the non-zero α, and count and circle the support vectors.",
        replace(CLASSES, split="none"), "separable", 2, partial(widest_margin, checking="support_vectors"),
    ),
}  # fmt: skip
