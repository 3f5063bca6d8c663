"""Fits to many resamples, and the error split into its parts, at every step of a slider."""

import numpy as np
import pandas as pd

from fitscope.core.bias_variance import Decomposition
from fitscope.core.inputs import Floats
from fitscope.core.methods import Setting
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, marks, points, style, words
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Frame, Headline, Layer, Panel, Scene

GRID_POINTS = 160


def grid(plane: Plane) -> Floats:
    return np.linspace(*plane.window[:2], GRID_POINTS)


def scene(
    data: Prepared,
    plane: Plane,
    setting: Setting,
    found: Decomposition,
    truth: Floats | None,
    display: Display,
) -> Scene:
    order = np.argsort(found.values)
    values, xs = found.values[order], grid(plane)
    parts = {
        "bias²" if truth is not None else "bias² + noise": (found.bias_squared[order], style.class_color(0))
    }
    parts["variance"] = found.variance[order], style.class_color(1)
    if found.noise is not None:
        parts["noise"] = np.full(len(values), found.noise), style.MUTED
    parts["measured error"] = found.error[order], style.TEST
    if truth is None:
        method_note = (
            "Each fit uses rows drawn with replacement, and is judged on the rows that it did not draw. "
            "Without the true function, bias and noise cannot be told apart."
        )
    else:
        method_note = (
            "Each fit sees the same x with fresh noise. The error is measured on fresh targets, so it "
            "equals bias² + variance + noise only to sampling error."
        )
    color, frames = style.class_color(0), {}
    for step, index in enumerate(order.tolist()):
        fits = found.fits[index]
        gaps = np.full((len(fits), 1), np.nan)
        lines = marks.path(
            np.tile(np.append(xs, np.nan), len(fits)),
            np.hstack([fits, gaps]).ravel(),
            color,
            width=0.8,
            opacity=0.4,
            role="fits",
        )
        bias, variance = found.bias_squared[index], found.variance[index]
        larger = (
            f"Variance outweighs {next(iter(parts))} here."
            if variance > bias
            else f"{next(iter(parts)).capitalize()} outweighs variance here."
        )
        frames[(step,)] = Frame(
            marks={
                "fit": [
                    lines,
                    marks.path(xs, found.mean_fit[index], style.VALIDATION, width=2.4, role="mean fit"),
                ],
                "curve": [
                    marks.rule(values[step], role="setting"),
                    *(
                        marks.rings(values[step], term[step], 4, tint, fill=1)
                        for term, tint in parts.values()
                    ),
                ],
            },
            headlines=tuple(
                Headline(
                    name.capitalize(),
                    words.number(term[step]),
                    "",
                    tint,
                    name.partition("²")[0].replace(" ", "_"),
                    True,
                )
                for name, (term, tint) in parts.items()
            ),
            sentences=(larger, method_note),
        )
    keys = [style.key("fits", color=color), style.key("their mean", color=style.VALIDATION)]
    keys += (
        []
        if truth is None
        else [
            style.line(
                xs, truth, "true function", color=style.TRUTH, layer="truth", dash="dash", hoverinfo="skip"
            )
        ]
    )
    traces = [
        style.line(values, term, name, color=tint, dash=dash)
        for (name, (term, tint)), dash in zip(
            parts.items(), ("solid", "dashdot", "dot", "dash"), strict=False
        )
    ]
    yaxis = errors.error_axis(data, *(term for term, _ in parts.values()), display=display)
    numbers = pd.DataFrame({setting.name: values} | {name: term for name, (term, _) in parts.items()})
    curve = Panel(
        "curve",
        f"The error's parts against {setting.name}",
        errors.figure(traces, errors.setting_axis(setting.name, values, log=setting.log_axis), yaxis),
        numbers=numbers,
    )
    return Scene(
        (points.panel(data, plane, f"Fits to {found.fits.shape[1]} resamples", keys, shrink=0.7), curve),
        (Layer((setting.name,), frames),),
    )
