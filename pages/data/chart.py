"""A first look at prepared data: the target's spread, and features against each other."""

from itertools import pairwise

import numpy as np
import pandas as pd

from fitscope.core.inputs import Floats, Ints
from fitscope.core.plane import all_classes, class_indices
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import points, style, words
from fitscope.pages.charts.scene import Figure, Panel, Scene, Trace

MOST_DIMENSIONS = 5
MOST_MATRIX_POINTS = 400


def balance(data: Prepared) -> Scene:
    """Rows per class, or a histogram of a numeric target."""
    if data.task == "classification":
        names = [str(label) for label in all_classes(data)]
        counts = {
            name: np.bincount(class_indices(part.y, all_classes(data)), minlength=len(names))
            for name, part in data.parts.items()
        }
        across = np.arange(len(names), dtype=float)
        ticks = (
            {"tickvals": across, "ticktext": [style.literal(name, 200) for name in words.distinct(names, 14)]}
            if len(names) <= 30
            else {}
        )
        title = "Class balance"
    else:
        everything = np.concatenate([part.y for part in data.parts.values()])
        low, high = float(everything.min()), float(everything.max())
        pad = max(1e-9 * abs(high), 0.5 * (low == high))
        edges = np.linspace(low - pad, high + pad, 21)
        counts = {name: np.histogram(part.y, edges)[0] for name, part in data.parts.items()}
        across, ticks, title = edges[:-1] / 2 + edges[1:] / 2, {}, "The target's spread"
        names = [f"{words.number(a)} to {words.number(b)}" for a, b in pairwise(edges)]
    traces: list[Trace] = [
        {"type": "bar", "x": across, "y": rows, "name": name, "marker": {"color": style.LOOKS[name]["color"]}}
        for name, rows in counts.items()
    ]
    figure = style.figure(traces, style.axis(data.target, **ticks), style.axis("rows"), barmode="stack")
    return Scene(
        (
            Panel(
                "balance",
                title,
                figure,
                numbers=pd.DataFrame({"Target": names} | {f"{n} rows": c for n, c in counts.items()}),
            ),
        )
    )


def scatter_matrix(data: Prepared) -> Scene:
    """Each pair of the first few features, and of a numeric target. Plain SVG, so it needs no WebGL."""
    shown = points.drawn_rows(data, data.train, MOST_MATRIX_POINTS)
    regression = data.task == "regression"
    names = list(data.features[: MOST_DIMENSIONS - regression])
    values = data.train.x[shown, : len(names)]
    classes = () if regression else tuple(data.classes.tolist())
    if regression or len(names) == 1:
        target = data.train.y[shown] if regression else class_indices(data.train.y[shown], classes)
        names, values = [*names, data.target], np.column_stack([values, target])
    groups = class_indices(data.train.y[shown], classes) if classes else np.zeros(len(shown), int)
    title = f"Scatter matrix of {'a sample of the' if len(shown) < len(data.train) else 'the'} training rows"
    if len(data.features) > len(names) - regression:
        title += f", the first {len(names) - regression} of {len(data.features)} features"
    numbers = pd.DataFrame(np.column_stack([data.train.rows[shown], values]), columns=["Row", *names])
    return Scene((Panel("matrix", title, _matrix(names, values, groups, classes), numbers=numbers),))


def prepared_rows(data: Prepared) -> pd.DataFrame:
    """Encoded, filled and scaled, as the models see them."""
    names = ["Set", "Row", *data.features, data.target]
    return pd.concat(
        pd.DataFrame(dict(enumerate([name, part.rows, *part.scaled.T, part.y])))
        for name, part in data.parts.items()
    ).set_axis(names, axis=1)


def _matrix(names: list[str], values: Floats, groups: Ints, classes: tuple[object, ...]) -> Figure:
    size = len(names) - 1
    traces: list[Trace] = []
    # Colours and shapes repeat after this many classes, so more traces would add nothing.
    looks = groups % (len(style.CLASS_COLORS) * len(style.CLASS_SYMBOLS))
    colors, labels = style.class_colors(classes), words.distinct(classes, 20)
    for row in range(size):
        for column in range(row + 1):
            for index in np.unique(looks).tolist():
                x, y = values[looks == index][:, [column, row + 1]].T
                marker = {
                    "size": style.class_size(index, 7.5 - size * 0.75),
                    "opacity": 0.75,
                    "color": colors[index] if classes else style.TRAINING,
                    "symbol": style.class_symbol(index),
                }
                cell = {"xaxis": f"x{_suffix(column)}", "yaxis": f"y{_suffix(row)}"}
                listed = row == 0 and 0 < len(classes) <= points.MOST_LEGEND_CLASSES
                name = style.literal(labels[index], 200) if classes else ""
                traces.append(
                    {
                        "type": "scatter",
                        "mode": "markers",
                        "x": x,
                        "y": y,
                        "marker": marker,
                        "name": name,
                        "showlegend": listed,
                    }
                    | cell
                )
    axes = {}
    for index in range(size):
        start, end = index / size, (index + 0.92) / size
        axes[f"xaxis{_suffix(index)}"] = style.axis(
            words.short(names[index], 20), domain=[start, end], anchor=f"y{_suffix(size - 1)}"
        )
        axes[f"yaxis{_suffix(index)}"] = style.axis(
            words.short(names[index + 1], 18), domain=[1 - end, 1 - start], anchor="x"
        )
    return style.figure(traces, axes.pop("xaxis"), axes.pop("yaxis"), **axes)


def _suffix(index: int) -> str:
    return str(index + 1) if index else ""
