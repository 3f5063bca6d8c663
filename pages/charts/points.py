"""The data itself: the panel on which every fit is drawn."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core import splits
from fitscope.core.drawing import Drawing
from fitscope.core.inputs import Bools, Floats, Ints, Labels
from fitscope.core.plane import Plane, Window, class_indices, places
from fitscope.core.prepare import Part, Prepared
from fitscope.pages.charts import marks, style, words
from fitscope.pages.charts.scene import Figure, Frame, Layer, Mark, Panel, Scene, Trace, still

REGIONS = "Decision regions"
REGIONS_KEY = style.key("regions", symbol="square", layer="fit")
MOST_POINTS = 2000
MOST_LEGEND_CLASSES = 10
# A click within the tooltip's reach asks about its row, so a short reach leaves room to ask about a place.
HOVER_PIXELS = 6
_PLACE = "(%{x}, %{y})<extra></extra>"


@dataclass(frozen=True)
class Cloud:
    """Rows as they stand in the picture."""

    part: str
    x: Floats
    y: Floats
    labels: Labels
    rows: Ints


def drawn_rows(data: Prepared, part: Part, most: int = MOST_POINTS) -> Ints:
    """The indices of a part's rows that get a marker: all, or a fixed sample of a large table."""
    total = sum(len(p) for p in data.parts.values())
    if total <= most:
        return np.arange(len(part))
    labels = part.y if data.task == "classification" else None
    return np.flatnonzero(~splits.random_test_rows(len(part), 1 - most / total, 0, labels))


def sample_note(data: Prepared) -> str:
    total = sum(len(part) for part in data.parts.values())
    return f" (a sample of the {total:,} rows is drawn; the fit uses all)" if total > MOST_POINTS else ""


def panel(
    data: Prepared, plane: Plane, title: str, keys: list[Trace] | None = None, shrink: float = 1
) -> Panel:
    clouds = []
    for part_name, part in data.parts.items():
        shown = drawn_rows(data, part)
        clouds.append(Cloud(part_name, *plane.places(part, shown), part.y[shown], part.rows[shown]))
    term = "regions" if title == REGIONS else ""
    if plane.components:
        title, term = (
            f"{title}: a projection, with {plane.components.share:.0%} of the variance",
            "projection",
        )
    elif plane.hides_features:
        title, term = f"{title}: a slice of {len(data.features)} features", "slice"
    titles = [*plane.titles(data), data.target]
    fit = _panel(
        title + sample_note(data),
        clouds,
        titles,
        plane.classes,
        plane.visible,
        plane.ratio,
        keys or [],
        shrink,
    )
    assert fit.figure
    fit.figure["layout"]["meta"] = {"is_zoomed": plane.zoom is not None}
    return replace(fit, term=term)


def bayes_boundary(plane: Plane, posterior: Floats) -> tuple[Layer, Trace]:
    """Where the likeliest class changes, from each class's probability on the plane's grid, and its key."""
    lines = []
    for index in range(posterior.shape[1] - 1):
        lead = posterior[:, index] - np.delete(posterior, index, axis=1).max(axis=1)
        look: dict[str, Any] = {"width": 2, "dash": "7 5", "role": "bayes", "layer": "truth"}
        lines.append(marks.path(*marks.level_set(plane, lead, 0), style.TRUTH, **look))
    return still(Frame({"fit": lines})), style.key(
        "Bayes boundary", color=style.TRUTH, dash="dash", layer="truth"
    )


def sheet(drawing: Drawing, message: str) -> Scene:
    """A drawing that cannot be fitted yet, so that the user can go on adding points."""
    x, y = places(drawing.x, drawing.y, drawing.classes)
    rows = np.arange(1, len(x) + 1)
    masks = {"training": ~drawing.is_test, "test": drawing.is_test}
    clouds = [Cloud(name, x[m], y[m], drawing.y[m], rows[m]) for name, m in masks.items() if m.any()]
    ratio = 1.0 if drawing.x.shape[1] == 2 else None
    fit = _panel("Your points", clouds, list(drawing.names), drawing.classes, drawing.window, ratio, [])
    nothing = style.figure([], style.axis("", visible=False), style.axis("", visible=False))
    return Scene((fit, Panel("curve", "", nothing)), (still(Frame(sentences=(message,))),))


def regions(
    plane: Plane, classes: Labels, codes: Ints, tied: Bools | None = None, *, has_edge: bool = True
) -> Mark:
    """Regions from a model's own class indices, coloured as the points are."""
    lookup = class_indices(classes, plane.classes).astype(np.uint8)
    return marks.regions(
        plane, codes if (lookup == np.arange(len(lookup))).all() else lookup[codes], tied, has_edge=has_edge
    )


def _panel(
    title: str,
    clouds: list[Cloud],
    titles: list[str],
    classes: tuple[Any, ...],
    window: Window,
    ratio: float | None,
    keys: list[Trace],
    shrink: float = 1,
) -> Panel:
    total = sum(len(cloud.x) for cloud in clouds)
    size = 12 if total <= 40 else 9 if total <= 200 else 7.5 if total <= 700 else 5
    traces = [trace for cloud in clouds for trace in _traces(cloud, classes, size * shrink)]
    colors = style.class_colors(classes)
    legend = [
        style.key(style.literal(name, 200), color=colors[i], symbol=style.class_symbol(i))
        for i, name in enumerate(words.distinct(classes, 20) if len(classes) <= MOST_LEGEND_CLASSES else ())
    ]
    if not classes:
        legend.append(style.key("training rows", color=style.TRAINING, symbol="circle", layer="training"))
    if any(cloud.part == "test" for cloud in clouds):
        legend.append(
            style.key(
                "test rows", color=style.MUTED if classes else style.TEST, symbol="circle-open", layer="test"
            )
        )
    figure = _axes([*traces, *legend, *keys], titles, classes, window, ratio)
    tables = [
        pd.DataFrame({"Set": c.part, "Row": c.rows, "x": c.x, "y": c.y, "target": c.labels}) for c in clouds
    ]
    table = (
        pd.concat(tables, ignore_index=True)
        if tables
        else pd.DataFrame(columns=["Set", "Row", "x", "y", "target"])
    )
    handles = table["x"].to_numpy(float), table["y"].to_numpy(float)
    numbers = (table if len(titles) == 3 else table.drop(columns="y")).set_axis(
        ["Set", "Row", *titles], axis=1
    )
    return Panel("fit", title, figure, handles, numbers)


def _traces(cloud: Cloud, classes: tuple[Any, ...], size: float) -> list[Trace]:
    indices = class_indices(cloud.labels, classes) if classes else np.zeros(len(cloud.x), int)
    traces, colors = [], style.class_colors(classes)
    for index in np.unique(indices).tolist():
        chosen = indices == index
        color = colors[index] if classes else style.LOOKS[cloud.part]["color"]
        edge = {"width": 1.5} if cloud.part == "test" else {"width": 0.6, "color": "rgba(0,0,0,0.3)"}
        label = f"<br>class {style.literal(classes[index])}" if classes else ""
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": cloud.x[chosen],
                "y": cloud.y[chosen],
                # A click reports these two, which are what the tooltip says.
                "meta": cloud.part,
                "customdata": cloud.rows[chosen].tolist(),
                "marker": {
                    "color": color,
                    "symbol": style.class_symbol(index, cloud.part),
                    "size": style.class_size(index, size),
                    "line": edge,
                },
                "hovertemplate": f"{cloud.part} row %{{customdata}}{label}<br>{_PLACE}",
                # Many rows are drawn faintly, so that the fit shows through them.
                "opacity": 1 if len(cloud.x) <= 500 else 0.5,
                "legendgroup": cloud.part,
                "showlegend": False,
            }
        )
    return traces


def _axes(
    traces: list[Trace], titles: list[str], classes: tuple[Any, ...], window: Window, ratio: float | None
) -> Figure:
    xaxis = style.axis(
        titles[0], range=list(window[:2]), showgrid=not classes, constrain="domain", constraintoward="left"
    )
    yaxis = style.axis(
        titles[1], range=list(window[2:]), showgrid=not classes, constrain="domain", constraintoward="top"
    )
    if ratio is not None:
        yaxis |= {"scaleanchor": "x", "scaleratio": ratio}
    elif classes and len(titles) == 2:
        yaxis |= {
            "tickvals": list(range(len(classes))),
            "ticktext": [style.literal(name, 200) for name in words.distinct(classes, 14)],
        }
    return style.figure(traces, xaxis, yaxis, hoverdistance=HOVER_PIXELS)
