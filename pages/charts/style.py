"""Colours, markers and axes, the same on every page and legible on light and dark."""

from html import escape
from typing import Any

from fitscope.pages.charts.scene import Figure, Trace
from fitscope.pages.charts.words import short

# Okabe and Ito's colour-blind safe set. Seven colours and six shapes give 42 distinct pairs.
CLASS_COLORS = ("#1683c7", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933")
CLASS_SYMBOLS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "star")
# Plotly draws these shapes with very different areas at one size.
SYMBOL_SIZES = (1, 1.3, 0.9, 0.95, 1.3, 1.15)
TRAINING, TEST, VALIDATION = "#74839a", "#e0457b", "#8a63e8"
MUTED, GRID = "#8a8f98", "rgba(128,128,128,0.16)"
INK = "currentColor"
LOOKS: dict[str, dict[str, Any]] = {
    "training": {"color": TRAINING, "dash": "solid"},
    "test": {"color": TEST, "dash": "dash"},
    "leave-one-out": {"color": VALIDATION, "dash": "dot"},
    "cross-validated": {"color": VALIDATION, "dash": "dot"},
}


def literal(text: object, most: int = 40) -> str:
    """Users' text for a Plotly label, which would otherwise read it as HTML, a template or TeX."""
    return escape(short(text, most), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def class_color(index: int) -> str:
    return CLASS_COLORS[index % len(CLASS_COLORS)]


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
        "margin": {"l": 52, "r": 10, "t": 26, "b": 40},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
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
    margin = layout["margin"] | {"t": 24 if legend else 6, "b": 22}
    xaxis = layout["xaxis"] | {"title": {"text": ""}}
    return full | {"layout": layout | {"xaxis": xaxis, "margin": margin, "showlegend": legend}}


def line(
    x: Any, y: Any, name: str, *, color: str, dash: str = "solid", width: float = 2.2, **options: Any
) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines" if len(x) > 1 else "markers",
        "x": x,
        "y": y,
        "name": name,
        "line": {"color": color, "dash": dash, "width": width},
        "marker": {"color": color},
    } | options


def key(name: str, *, color: str = MUTED, symbol: str = "", dash: str = "solid") -> Trace:
    """A legend entry with no data, for what is drawn as a mark."""
    trace = line([None], [None], name, color=color, dash=dash, hoverinfo="skip", mode="lines")
    marker = {"symbol": symbol, "size": 10, "color": color, "line": {"color": color, "width": 1.5}}
    return trace | ({"mode": "markers", "marker": marker} if symbol else {})
