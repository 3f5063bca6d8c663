"""Colours, markers and axes, the same on every page and legible on light and dark."""

from collections.abc import Sequence
from html import escape
from itertools import cycle
from typing import Any

from fitscope.pages.charts.scene import Figure, Trace
from fitscope.pages.charts.words import short

# Okabe and Ito's colour-blind safe set. Seven colours and six shapes give 42 distinct pairs.
CLASS_COLORS = ("#1683c7", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933")
CLASS_SYMBOLS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "star")
# Plotly draws these shapes with very different areas at one size.
SYMBOL_SIZES = (1, 1.3, 0.9, 0.95, 1.3, 1.15)
NAMED_COLORS = {
    "blue": "#1683c7", "orange": "#e69f00", "green": "#009e73", "pink": "#cc79a7", "red": "#d7301f",
    "purple": "#8e44ad", "yellow": "#d9c300", "brown": "#8c564b", "grey": "#8a8f98", "gray": "#8a8f98",
}  # fmt: skip
TRAINING, TEST, VALIDATION, TRUTH, PINNED = "#74839a", "#e0457b", "#0f9b8e", "#8a63e8", "#c2410c"
MUTED, GRID = "#8a8f98", "rgba(128,128,128,0.16)"
INK = "currentColor"
LOOKS: dict[str, dict[str, Any]] = {
    "training": {"color": TRAINING, "dash": "solid", "width": 1.8},
    "test": {"color": TEST, "dash": "dash", "width": 1.8},
    "true": {"color": TRUTH, "dash": "solid", "width": 3},
    "leave-one-out": {"color": VALIDATION, "dash": "dot"},
    "cross-validated": {"color": VALIDATION, "dash": "dot"},
}


def literal(text: object, most: int = 40) -> str:
    """Users' text for a Plotly label, which would otherwise read it as HTML, a template or TeX."""
    return escape(short(text, most), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def class_color(index: int) -> str:
    return CLASS_COLORS[index % len(CLASS_COLORS)]


def class_colors(classes: Sequence[object]) -> list[str]:
    """A colour for each class: the one that it is named after, or else the next that is free."""
    named = [NAMED_COLORS.get(str(label).strip().lower()) for label in classes]
    free = cycle([color for color in CLASS_COLORS if color not in named])
    return [color or next(free) for color in named]


def class_symbol(index: int, part: str = "training") -> str:
    return CLASS_SYMBOLS[index % len(CLASS_SYMBOLS)] + ("-open" if part == "test" else "")


def class_size(index: int, size: float) -> float:
    return size * SYMBOL_SIZES[index % len(SYMBOL_SIZES)]


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": literal(title, 60), "standoff": 6},
        "gridcolor": GRID,
        "linecolor": "rgba(128,128,128,0.5)",
        "showline": True,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "power",
    } | options


def figure(traces: list[Trace], xaxis: dict[str, Any], yaxis: dict[str, Any], **options: Any) -> Figure:
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "margin": {"l": 52, "r": 10, "t": 4, "b": 40},
        # web/legend.js draws the legend from the traces, as buttons that a keyboard can reach.
        "showlegend": True,
        "hovermode": "closest",
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        # A zoom lasts until the axes are about something else.
        "uirevision": f"{xaxis['title']['text']}|{yaxis['title']['text']}",
    }
    return {"data": traces, "layout": layout | options}


def stacked(full: Figure, *, legend: bool) -> Figure:
    """For a panel of half height, whose title names the x axis."""
    layout = full["layout"]
    margin = layout["margin"] | {"t": 4, "b": 22}
    xaxis = layout["xaxis"] | {"title": {"text": ""}}
    return full | {"layout": layout | {"xaxis": xaxis, "margin": margin, "showlegend": legend}}


def line(
    x: Any,
    y: Any,
    name: str,
    *,
    color: str,
    dash: str = "solid",
    width: float = 2.2,
    layer: str = "",
    **options: Any,
) -> Trace:
    """A curve, which a click on its name in the legend hides if it belongs to a `layer`."""
    return {
        "type": "scatter",
        "mode": "lines" if len(x) > 1 else "markers",
        "x": x,
        "y": y,
        "name": name,
        "legendgroup": layer,
        "line": {"color": color, "dash": dash, "width": width},
        "marker": {"color": color},
    } | options


def key(name: str, *, color: str = MUTED, symbol: str = "", dash: str = "solid", **look: Any) -> Trace:
    """A legend entry with no data, for what is drawn as a mark."""
    trace = line([None], [None], name, color=color, dash=dash, hoverinfo="skip", mode="lines", **look)
    marker = {"symbol": symbol, "size": 10, "color": color, "line": {"color": color, "width": 1.5}}
    return trace | ({"mode": "markers", "marker": marker} if symbol else {})
