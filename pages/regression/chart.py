"""Regression: each model's fit and error curve at every step of its slider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats, Labels
from fitscope.core.methods import Setting
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, marks, points, style
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Figure, Frame, Layer, Mark, Panel, Scene, Trace

RIDGE_NOTE = "Ridge penalises the polynomial's squared coefficients, with x scaled to [−1, 1]."


@dataclass(frozen=True)
class Model:
    """A model at every value of its setting. Predictions are (steps, places).

    `on_grid` is along the plane's x axis, for one feature. `on_rows` is at each part's drawn rows. The steps
    stand at `places` on the error curve's `axis`.
    """

    name: str
    layer: str
    setting: Setting | None
    curve: Curve
    on_rows: dict[str, Floats]
    on_grid: Floats | None = None
    true_errors: Floats | None = None
    axis: dict[str, Any] = field(default_factory=dict)
    places: Labels | None = None

    @property
    def color(self) -> str:
        return style.class_color(1 if self.layer == "knn" else 0)

    @property
    def slider(self) -> str:
        """The name of the model's setting, which is also that of its curve's panel; "" if it has none."""
        return self.setting.name if self.setting else ""

    @property
    def positions(self) -> Labels:
        return self.curve.values if self.places is None else self.places

    def series(self, display: Display) -> dict[str, Floats]:
        return errors.series_of(self.curve, self.true_errors, display)


def one_feature(
    data: Prepared,
    plane: Plane,
    models: Sequence[Model],
    display: Display,
    truth: Floats | None,
    residuals: bool,
) -> Scene:
    """A layer for each of the `models`. Those that share a name are one model, moved by two sliders."""
    distinct = list({model.name: model for model in models}.values())
    keys = [style.key(model.name, color=model.color, layer=model.layer) for model in distinct]
    if truth is not None:
        look: dict[str, Any] = {"dash": "dash", "width": 2, "hoverinfo": "skip", "layer": "truth"}
        keys.append(style.line(plane.xs, truth, "true function", color=style.TRUTH, **look))
    shown = points.drawn_rows(data, data.train)
    x, y = data.train.x[shown, 0], data.train.y[shown]

    def fit_marks(model: Model, step: int) -> dict[str, list[Mark]]:
        assert model.on_grid is not None
        drawn = [
            marks.path(
                plane.xs, model.on_grid[step], model.color, width=2.8, role=model.slider, layer=model.layer
            )
        ]
        if residuals:
            sticks = marks.segments(x, y, x, model.on_rows["training"][step])
            drawn.insert(0, marks.path(*sticks, model.color, width=1, opacity=0.6, role="residuals"))
        return {"fit": drawn}

    curves = [_curve_panel(data, model, display) for model in models]
    if len(curves) > 1:
        curves = [replace(p, figure=style.stacked(p.figure or {}, legend=p is curves[0])) for p in curves]
    layers = [
        _layer(
            data,
            model,
            display,
            [fit_marks(model, step) for step in range(len(model.curve.values))],
            len(distinct) > 1,
        )
        for model in models
    ]
    return Scene((points.panel(data, plane, "Fit", keys), *curves), tuple(layers))


def with_ridge_crossed(scene: Scene, degree_step: int, ridge_step: int) -> Scene:
    """Join the first two layers, of the degree and of ridge, each of which holds the other's slider still."""
    by_degree, by_ridge, *others = scene.layers
    frames = {(step, ridge_step): frame for (step,), frame in by_degree.frames.items()}
    frames |= {(degree_step, step): frame for (step,), frame in by_ridge.frames.items()}
    here = frames[degree_step, ridge_step]
    frames[degree_step, ridge_step] = replace(here, marks=by_degree.frames[(degree_step,)].marks | here.marks)
    frames = {steps: replace(f, notes=f.notes | {"polynomial": RIDGE_NOTE}) for steps, f in frames.items()}
    return replace(scene, layers=(Layer(("degree", "ridge"), frames), *others))


def several_features(data: Prepared, linear: Model, nearest: Model, display: Display) -> Scene:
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
        nearest.curve.values,
        display.measured(linear.curve.leave_one_out[0]),
        "linear, leave-one-out",
        "leave_one_out",
        linear.color,
    )
    layers = (
        _layer(data, linear, display, drawn(linear, "linear"), True),
        _layer(data, nearest, display, drawn(nearest, "nearest"), True),
    )
    beside = [panels[1], _curve_panel(data, nearest, display, [reference])]
    return Scene(
        (
            panels[0],
            *(replace(p, figure=style.stacked(p.figure or {}, legend=p is beside[1])) for p in beside),
        ),
        layers,
    )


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
            layer=name,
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


def _layer(
    data: Prepared, model: Model, display: Display, drawn: list[dict[str, list[Mark]]], shared: bool
) -> Layer:
    series, setting = model.series(display), model.setting
    # Two models share the headline numbers, so each shows two.
    shown = (
        {name: series[name] for name in ("training", "test" if data.test else "leave-one-out")}
        if shared
        else series
    )
    prefix = f"{model.name}: " if shared else ""
    is_whole = setting is not None and setting.whole
    notes = {"leave_one_out": errors.best_sentence(model.curve, model.slider)} if is_whole else {}
    frames, guessing = {}, errors.guessing_error(data)
    for step, position in enumerate(model.positions.tolist()):
        frames[(step,) if setting else ()] = Frame(
            marks=drawn[step] | {model.slider: errors.marker(position, series, step)},
            headlines=errors.headlines(data, shown, step, display, prefix),
            sentences=(errors.fit_sentence(data, model.curve, step, setting, guessing, brief=shared),)
            if setting
            else (),
            notes=notes,
        )
    return Layer((model.slider,) if setting else (), frames)


def _curve_panel(data: Prepared, model: Model, display: Display, extra: list[Trace] | None = None) -> Panel:
    series = model.series(display)
    numbers = errors.numbers(
        data, model.slider, model.curve.values, series, " (RMSE)" if display.root else ""
    )
    figure = errors.curve_figure(data, model.positions, series, model.axis, display, extra)
    return Panel(model.slider, f"{model.name} error against {model.slider}", figure, numbers=numbers)


def diagonal(data: Prepared, actual: dict[str, Floats]) -> Figure:
    values = np.concatenate(list(actual.values()))
    pad = 0.12 * np.ptp(values) or 1.0
    ends = np.array([values.min() - pad, values.max() + pad])
    traces = [
        style.line(ends, ends, "perfect", color=style.MUTED, width=1, hoverinfo="skip", showlegend=False)
    ]
    traces += [
        style.key(name, color=style.LOOKS[name]["color"], symbol=style.class_symbol(0, name), layer=name)
        for name in actual
    ]
    return style.figure(
        traces,
        style.axis(f"actual {data.target}", range=ends.tolist()),
        style.axis("predicted", range=ends.tolist()),
    )
