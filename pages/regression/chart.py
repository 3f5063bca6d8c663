"""Regression: each model's fit and error curve at every step of its slider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.core.methods import Setting
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, marks, points, style, words
from fitscope.pages.charts.scene import Figure, Frame, Layer, Mark, Panel, Scene, Trace


@dataclass(frozen=True)
class Model:
    """A model at every value of its setting. Predictions are (steps, places).

    `on_grid` is along the plane's x axis, for one feature. `on_rows` is at each part's drawn rows.
    """

    name: str
    setting: Setting | None
    color_index: int
    curve: Curve
    on_grid: Floats | None
    on_rows: dict[str, Floats]
    remarks: tuple[str, ...] = ()

    @property
    def color(self) -> str:
        return style.class_color(self.color_index)

    @property
    def slider(self) -> str:
        """The name of the model's setting, which is also that of its curve's panel; "" if it has none."""
        return self.setting.name if self.setting else ""


def one_feature(
    data: Prepared, plane: Plane, models: Sequence[Model], truth: Floats | None, residuals: bool
) -> Scene:
    keys = [style.key(model.name, color=model.color) for model in models]
    if truth is not None:
        keys.append(
            style.line(
                plane.xs, truth, "true function", color=style.MUTED, dash="dot", width=1.3, hoverinfo="skip"
            )
        )

    shown = points.drawn_rows(data, data.train)
    x, y = data.train.x[shown, 0], data.train.y[shown]

    def fit_marks(model: Model, step: int) -> dict[str, list[Mark]]:
        drawn = []
        if residuals:
            sticks = marks.segments(x, y, x, model.on_rows["training"][step])
            drawn.append(marks.path(*sticks, model.color, width=1, opacity=0.6, role="residuals"))
        if model.on_grid is not None:
            drawn.append(marks.path(plane.xs, model.on_grid[step], model.color, width=2.6, role=model.slider))
        return {"fit": drawn}

    curves = [_curve_panel(data, model) for model in models]
    if len(curves) > 1:
        curves = [replace(p, figure=style.stacked(p.figure or {}, legend=p is curves[0])) for p in curves]
    layers = [
        _layer(
            data, model, [fit_marks(model, step) for step in range(len(model.curve.values))], len(models) > 1
        )
        for model in models
    ]
    return Scene(
        (points.panel(data, plane, "Fit", keys), *curves),
        tuple(layers),
    )


def several_features(data: Prepared, linear: Model, nearest: Model) -> Scene:
    actual = {name: part.y[points.drawn_rows(data, part)] for name, part in data.parts.items()}

    def drawn(model: Model, panel: str) -> list[dict[str, list[Mark]]]:
        steps = range(len(model.curve.values))
        return [
            {panel: dots(actual, {name: rows[step] for name, rows in model.on_rows.items()})}
            for step in steps
        ]

    panels = [
        Panel(
            name, f"{model.name}: predicted against actual{points.sample_note(data)}", diagonal(data, actual)
        )
        for name, model in (("linear", linear), ("nearest", nearest))
    ]
    reference = errors.level(
        nearest.curve.values, linear.curve.leave_one_out[0], "linear, leave-one-out", linear.color
    )
    layers = (
        _layer(data, linear, drawn(linear, "linear"), True),
        _layer(data, nearest, drawn(nearest, "nearest"), True),
    )
    return Scene((*panels, _curve_panel(data, nearest, [reference])), layers, "row")


def beside_the_plane(data: Prepared, plane: Plane, scene: Scene) -> Scene:
    """For editing two features: their plane first, and the predictions of `several_features` beside it."""
    beside = [
        replace(panel, figure=style.stacked(panel.figure or {}, legend=False)) for panel in scene.panels[:2]
    ]
    return Scene((points.panel(data, plane, "The two features"), *beside), scene.layers)


def dots(actual: dict[str, Floats], predicted: dict[str, Floats]) -> list[Mark]:
    """Each part's rows, for the panel that `diagonal` makes."""
    return [
        marks.rings(
            y,
            predicted[name],
            2.4,
            style.LOOKS[name]["color"],
            width=1,
            fill=0.6 if name == "training" else 0,
            role=name,
        )
        for name, y in actual.items()
    ]


def residual_scene(data: Prepared, models: Sequence[Model], steps: Mapping[str, int]) -> Scene:
    """Actual minus predicted, against x for one feature and against the prediction for more."""
    panels = []
    for model in models:
        tables, traces, step = [], [], steps.get(model.slider, 0)
        for name, part in data.parts.items():
            shown, predicted = points.drawn_rows(data, part), model.on_rows[name][step]
            across = part.x[shown, 0] if len(data.features) == 1 else predicted
            table = pd.DataFrame(
                {"Set": name, "Row": part.rows[shown], "Actual": part.y[shown], "Predicted": predicted}
            )
            tables.append(table.assign(Residual=part.y[shown] - predicted))
            marker = {"color": style.LOOKS[name]["color"], "symbol": style.class_symbol(0, name), "size": 6}
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "x": across,
                    "y": tables[-1]["Residual"].to_numpy(),
                    "name": name,
                    "marker": marker,
                }
            )
        xaxis = style.axis(data.features[0] if len(data.features) == 1 else "predicted")
        figure = style.figure(
            traces, xaxis, style.axis("actual − predicted", zeroline=True, zerolinecolor=style.MUTED)
        )
        panels.append(
            Panel(
                model.name,
                f"Residuals: {label(model, step)}{points.sample_note(data)}",
                figure,
                numbers=pd.concat(tables),
            )
        )
    return Scene(tuple(panels), layout="row")


def label(model: Model, step: int) -> str:
    return f"{model.name}, {model.slider} = {model.curve.values[step]}" if model.setting else model.name


def polynomial_remarks(max_degree: int, determined: int, ridge: float) -> tuple[str, ...]:
    excess = (
        f"The training rows have {words.count(determined + 1, 'different x value')}, which cannot determine "
        f"a degree above {determined}, so that degree's fit is shown."
    )
    if ridge:
        return (f"The ridge penalty is {ridge:g}.",) * (max_degree + 1)
    return tuple(excess if degree > determined else "" for degree in range(max_degree + 1))


def _layer(data: Prepared, model: Model, drawn: list[dict[str, list[Mark]]], shared: bool) -> Layer:
    series, setting = errors.series_of(model.curve), model.slider
    # Two models share the row of headline numbers, so each shows two.
    shown = dict(list(series.items())[:2]) if shared else series
    prefix = f"{model.name}: " if shared else ""
    best = errors.best_sentence(model.curve, setting, brief=shared) if setting else ""
    frames = {}
    for step, value in enumerate(model.curve.values.tolist()):
        verdict = (
            errors.fit_sentence(data, model.curve, step, model.setting, brief=shared) if model.setting else ""
        )
        frames[(step,) if setting else ()] = Frame(
            marks=drawn[step] | {setting: errors.marker(value, series, step)},
            headlines=errors.headlines(data, shown, step, prefix),
            sentences=(*model.remarks[step : step + 1], verdict, best),
        )
    return Layer((setting,) if setting else (), frames)


def _curve_panel(data: Prepared, model: Model, extra: list[Trace] | None = None) -> Panel:
    curve = model.curve
    numbers = errors.numbers(data, model.slider, curve.values, errors.series_of(curve))
    title = f"{model.name} error against {model.slider}"
    return Panel(
        model.slider, title, errors.curve_figure(curve, model.slider, data.task, extra), numbers=numbers
    )


def diagonal(data: Prepared, actual: dict[str, Floats]) -> Figure:
    values = np.concatenate(list(actual.values()))
    pad = 0.12 * np.ptp(values) or 1.0
    ends = np.array([values.min() - pad, values.max() + pad])
    traces = [
        style.line(ends, ends, "perfect", color=style.MUTED, width=1, hoverinfo="skip", showlegend=False)
    ]
    traces += [
        style.key(name, color=style.LOOKS[name]["color"], symbol=style.class_symbol(0, name))
        for name in actual
    ]
    return style.figure(
        traces,
        style.axis(f"actual {data.target}", range=ends.tolist()),
        style.axis("predicted", range=ends.tolist()),
    )
