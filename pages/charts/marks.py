"""Marks are what the browser redraws at each slider step, in the axes' own units. See web/marks.js."""

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from fitscope.core.inputs import Bools, Floats, Ints
from fitscope.core.plane import Plane
from fitscope.pages.charts.scene import Mark
from fitscope.pages.charts.style import CLASS_COLORS, INK, class_colors

TIED = 128


def regions(plane: Plane, classes: Ints, tied: Bools | None = None, *, has_edge: bool = True) -> Mark:
    """The predicted class, as its place in `plane.classes`, at every grid node. Tied nodes are hatched.

    The edge between two classes is drawn over the rows, so that no number of them can bury it.
    """
    codes = np.asarray(classes, dtype=np.uint8)
    if len(plane.classes) > TIED:
        codes = codes % (TIED - TIED % len(CLASS_COLORS))
    if tied is not None:
        codes = codes + tied * np.uint8(TIED)
    grid = codes.reshape(plane.shape)
    if len(grid) == 1:
        grid = np.repeat(grid, 2, axis=0)
    return {
        "kind": "regions",
        "layer": "fit",
        "codes": grid.ravel(),
        "columns": plane.columns,
        "window": plane.visible,
        "colors": class_colors(plane.classes[:TIED]),
        "edge": _look(INK, 1.2 if has_edge else 0, "", 0, 0.75, "edge", "fit"),
    }


def _look(color: str, width: float, dash: str, fill: float, opacity: float, role: str, layer: str) -> Mark:
    """`role` says what a mark stands for, and `layer` which entry of the legend hides it."""
    return {
        "color": color,
        "width": width,
        "dash": dash,
        "fill": fill,
        "opacity": opacity,
        "role": role,
        "layer": layer,
    }


def path(
    x: ArrayLike,
    y: ArrayLike,
    color: str = INK,
    *,
    width: float = 2,
    dash: str = "",
    fill: float = 0,
    opacity: float = 1,
    role: str = "",
    layer: str = "",
) -> Mark:
    """A line, broken at each NaN. `fill` is the opacity of its inside."""
    style = _look(color, width, dash, fill, opacity, role, layer)
    return {"kind": "path", "x": np.asarray(x, float), "y": np.asarray(y, float)} | style


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Floats, Floats]:
    """Coordinates for one path of separate segments."""
    ends = np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan)
    return np.column_stack(ends[:3]).ravel(), np.column_stack(ends[3:]).ravel()


def rings(
    x: ArrayLike,
    y: ArrayLike,
    radius: ArrayLike,
    color: str = INK,
    *,
    width: float = 1.6,
    fill: float = 0,
    role: str = "",
    layer: str = "",
) -> Mark:
    """Circles whose radius is in pixels."""
    mark = path(np.atleast_1d(x), np.atleast_1d(y), color, width=width, fill=fill, role=role, layer=layer)
    return mark | {"kind": "rings", "radius": np.atleast_1d(np.asarray(radius, np.float32))}


def rule(
    x: float, color: str = INK, *, width: float = 1.5, dash: str = "", opacity: float = 0.6, role: str = ""
) -> Mark:
    """A vertical line across the whole chart."""
    return {"kind": "rule", "at": float(x)} | _look(color, width, dash, 0, opacity, role, "")


def level_set(plane: Plane, surface: Floats, level: float) -> tuple[Floats, Floats]:
    """Coordinates for a path along which a surface on the plane's grid equals `level`."""
    ys = plane.ys if len(plane.ys) > 1 else np.array(plane.visible[2:])
    heights = np.broadcast_to(surface.reshape(plane.shape), (len(ys), plane.columns))
    contours = contourpy.contour_generator(plane.xs, ys, heights, line_type="ChunkCombinedNan")
    points = contours.lines(level)[0][0]
    points = np.empty((0, 2)) if points is None else np.asarray(points)
    return points[:, 0], points[:, 1]
