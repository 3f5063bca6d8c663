"""Methods side by side, and how cross-validation chooses each one's setting."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core.errors import InputError
from fitscope.core.inputs import Floats, Ints, Labels
from fitscope.core.methods import Method
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.core.validation import Assessment, LearningCurve
from fitscope.pages.charts import errors, marks, points, style, words
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Figure, Frame, Headline, Mark, Panel, Scene, Trace, still
from fitscope.pages.regression import chart as regression

# Each method's result, why it has none, or None while it is yet to come.
Assessments = Mapping[Method, Assessment | InputError | None]
Picture = tuple[Figure, list[Mark]]
MOST_FOLD_ROWS = 300


def predictions(data: Prepared, method: Method, value: float, x: Floats) -> Labels:
    return method.predict_path(data.train.raw, data.train.y, x, [value], data.scaling)[0]


def side_by_side(
    data: Prepared, plane: Plane, assessments: Assessments, draw: Callable[[Method, float], Picture]
) -> Scene:
    """`draw` gives a method's `picture` at a value of its setting."""
    solved = {method: result for method, result in assessments.items() if isinstance(result, Assessment)}
    panels, drawn = [], {}
    for method, result in list(assessments.items())[1:]:
        if result is None:
            panels.append(Panel(method.name, f"{method.title}: not yet"))
        elif isinstance(result, Assessment):
            figure, drawn[method.name] = draw(method, result.value)
            panels.append(Panel(method.name, method.title_at(result.value), figure))
    ranking = "" if None in assessments.values() else _ranking(data, solved)
    sample = points.sample_note(data)
    note = f"{sample.strip(' ()').capitalize()}." if sample else ""
    if data.task == "classification":
        names = [*map(words.short, plane.titles(data)), "the class"]
        note = f"The pictures have {names[0]} across and {names[1]} up{sample}."
        if plane.hides_features:
            note += f" Rings mark the rows that the model, on all {len(data.features)} features, gets wrong."
    return Scene(tuple(panels), (still(Frame(drawn, sentences=(ranking, note))),), "row")


def picture(data: Prepared, plane: Plane, method: Method, value: float) -> Picture:
    figure, drawn = _fit(data, plane, method, value)
    figure["layout"] |= {"showlegend": False, "margin": {"l": 2, "r": 2, "t": 4, "b": 2}}
    if data.task == "classification":
        # Several pictures share the row, so one sentence names their axes.
        for axis in ("xaxis", "yaxis"):
            figure["layout"][axis]["visible"] = False
    return figure, drawn


def table(data: Prepared, assessments: Assessments) -> pd.DataFrame:
    rows = []
    for method, result in assessments.items():
        row: dict[str, object] = {
            "Method": f"{method.title} (baseline)" if method.name == "baseline" else method.title
        }
        if not isinstance(result, Assessment):
            rows.append(row | {"Chosen setting": f"No answer. {result}" if result else "Not fitted yet"})
            continue
        row["Chosen setting"] = method.setting_at(result.value)
        row |= {
            "Training error": result.train,
            "Cross-validated error": result.cross_validated,
            "± standard error": _spread(result),
        }
        rows.append(row | ({"Test error": result.test} if data.test else {}))
    return pd.DataFrame(rows)


def cross_validation(
    data: Prepared, method: Method, result: Assessment, folds: Ints, display: Display
) -> Scene:
    found, setting = result.validation, method.setting.name if method.setting else "model"
    order = np.argsort(found.values)
    values, mean, spread = found.values[order], found.mean[order], found.standard_error[order]
    series = {"training": found.train[order], "cross-validated": mean}
    yaxis = errors.error_axis(data, *series.values(), mean + spread, display=display)
    xaxis = errors.setting_axis(setting, values, log=bool(method.setting and method.setting.log_axis))
    traces = [
        *_band(values, mean, spread, yaxis),
        *errors.lines(values, series),
        style.key("minimum"),
        style.key("simplest within one standard error", dash="dash", layer="one_standard_error"),
    ]
    rules = [
        marks.rule(found.best, role="minimum"),
        marks.rule(found.one_standard_error, dash="6 5", role="one standard error")
        | {"layer": "one_standard_error"},
    ]
    cards = [
        Headline(
            label,
            method.setting_at(value) or method.title,
            words.error(mean[values == value][0], data.task),
            style.VALIDATION,
            term,
        )
        for label, value, term in (
            ("Least cross-validated error", found.best, "cross_validated"),
            ("Simplest within one standard error", found.one_standard_error, "one_standard_error"),
        )
    ]
    if result.test is not None:
        cards.append(
            Headline(
                "Test error, after choosing",
                words.error(result.test, data.task),
                method.title_at(result.value),
                style.TEST,
                "test_error",
            )
        )
    numbers = pd.DataFrame(
        {setting: values}
        | {f"{name} error": values for name, values in series.items()}
        | {"standard error": spread}
    )
    count = int(folds.max()) + 1
    sentence = (
        f"Each of the {count} folds is held out in turn while the others train, with fill values and scaling "
        "learned from those others. The test rows play no part in the choice."
    )
    curve = Panel(
        "curve",
        f"Error against {setting}, with a band of one standard error",
        errors.figure(traces, xaxis, yaxis),
        numbers=numbers,
    )
    return Scene(
        (curve, _folds(data, folds)),
        (still(Frame({"curve": rules}, headlines=tuple(cards), sentences=(sentence,))),),
    )


def learning(data: Prepared, method: Method, value: float, curve: LearningCurve, display: Display) -> Scene:
    series = {"training": curve.train, "cross-validated": curve.validation}
    yaxis = errors.error_axis(
        data, *series.values(), curve.validation + curve.standard_error, display=display
    )
    traces = [
        *_band(curve.sizes, curve.validation, curve.standard_error, yaxis),
        *errors.lines(curve.sizes, series, mode="lines+markers"),
    ]
    numbers = pd.DataFrame(
        {"training rows": curve.sizes}
        | {f"{name} error": values for name, values in series.items()}
        | {"standard error": curve.standard_error}
    )
    first, last = (words.error(curve.validation[end], data.task) for end in (0, -1))
    sentence = (
        f"From {curve.sizes[0]:,} to {curve.sizes[-1]:,} training rows, the cross-validated error goes from "
        f"{first} to {last}, and the training error ends at {words.error(curve.train[-1], data.task)}. More "
        "rows can close a gap between the curves; where they have met, only a more flexible model helps."
    )
    figure = errors.figure(traces, style.axis("training rows", rangemode="tozero"), yaxis)
    return Scene(
        (Panel("curve", f"Learning curve of {method.title_at(value)}", figure, numbers=numbers),),
        (still(Frame(sentences=(sentence,))),),
    )


def _fit(data: Prepared, plane: Plane, method: Method, value: float) -> Picture:
    if data.task == "regression" and len(data.features) > 1:
        shown = {name: (part, points.drawn_rows(data, part)) for name, part in data.parts.items()}
        actual = {name: part.y[rows] for name, (part, rows) in shown.items()}
        predicted = {
            name: predictions(data, method, value, part.raw[rows]) for name, (part, rows) in shown.items()
        }
        return regression.diagonal(data, actual), regression.dots(actual, predicted)
    figure = points.panel(data, plane, "", shrink=0.8).figure or {}
    if plane.hides_features:
        # A slice through many features says little about which model does better on the rows.
        drawn = [(part, points.drawn_rows(data, part)) for part in data.parts.values()]
        x, raw, y = (
            np.concatenate([getattr(p, name)[rows] for p, rows in drawn]) for name in ("x", "raw", "y")
        )
        wrong = x[predictions(data, method, value, raw) != y]
        across, up = plane.project(wrong).T
        return figure, [marks.rings(across, up, 4, width=0.9, role="wrong")]
    on_grid = predictions(data, method, value, plane.points())
    if data.task == "regression":
        return figure, [marks.path(plane.xs, on_grid, style.class_color(0), width=2.6)]
    return figure, [points.regions(plane, data.classes, np.searchsorted(data.classes, on_grid))]


def _spread(result: Assessment) -> float:
    return float(result.validation.standard_error[result.validation.values == result.value][0])


def _ranking(data: Prepared, solved: Mapping[Method, Assessment]) -> str:
    if not solved:
        return ""
    best = min(solved, key=lambda method: solved[method].cross_validated)
    reach = solved[best].cross_validated + _spread(solved[best])
    close = [
        method.title
        for method, result in solved.items()
        if method is not best and result.cross_validated <= reach
    ]
    text = (
        f"{best.title} has the least cross-validated error, "
        f"{words.error(solved[best].cross_validated, data.task)}."
    )
    if close:
        text += (
            f" {words.series(close)} {'is' if len(close) == 1 else 'are'} within one standard error of that."
        )
    return text


def _band(x: Labels, middle: Floats, spread: Floats, yaxis: dict[str, object]) -> list[Trace]:
    sound = np.isfinite(middle + spread)
    floor = middle[sound] / 1000 if yaxis.get("type") == "log" else 0
    outline = np.append((middle + spread)[sound], np.maximum((middle - spread)[sound], floor)[::-1])
    look: dict[str, Any] = {
        "fill": "toself",
        "fillcolor": "rgba(15,155,142,0.16)",
        "hoverinfo": "skip",
        "layer": "cross_validated",
        "showlegend": False,
        "mode": "lines",
    }
    return [
        style.line(np.append(x[sound], x[sound][::-1]), outline, "", color=style.VALIDATION, width=0, **look)
    ]


def _folds(data: Prepared, folds: Ints) -> Panel:
    rows, shown = data.train.rows[:MOST_FOLD_ROWS], folds[:MOST_FOLD_ROWS] + 1
    count = int(folds.max()) + 1
    tick = {
        "symbol": "line-ns",
        "size": min(14, 160 / count),
        "line": {"width": 2.5, "color": style.VALIDATION},
    }
    lanes = marks.segments(rows[0], np.arange(1, count + 1), rows[-1], np.arange(1, count + 1))
    traces = [
        style.line(*lanes, "trains", color="rgba(116,131,154,0.25)", width=tick["size"], hoverinfo="skip"),  # type: ignore[arg-type]
        {
            "type": "scatter",
            "mode": "markers",
            "x": rows,
            "y": shown,
            "name": "held out",
            "marker": tick,
            "hovertemplate": "row %{x}, fold %{y}<extra></extra>",
        },
    ]
    figure = style.figure(
        traces,
        style.axis("row", showgrid=False),
        style.axis("fold", range=[count + 0.6, 0.4], dtick=1 + count // 13, showgrid=False),
    )
    title = "The folds, stratified by class" if data.task == "classification" else "The folds"
    if len(folds) > MOST_FOLD_ROWS:
        title += f" (the first {MOST_FOLD_ROWS} training rows)"
    return Panel("folds", title, figure, numbers=pd.DataFrame({"Row": data.train.rows, "Fold": folds + 1}))
