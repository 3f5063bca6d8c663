"""One SVM as a picture: in the plane, in space, or as a histogram of decision values."""

import numpy as np

from fitscope.core import svm
from fitscope.core.errors import Overlap
from fitscope.core.inputs import Floats, Labels
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import marks, points, style, words
from fitscope.pages.charts.scene import Figure, Headline, Mark, Trace

MOST_RINGS = 1500
CONTOUR_BITS = 12
# With one feature in grams and two in metres, a box to scale would be a needle.
SHORTEST_SIDE = 0.2
HISTOGRAM_BINS = 20  # on each side of zero


def margin_headline(data: Prepared, label: str, margin: float, color: str = "") -> Headline:
    detail = f"each side, {words.number(2 * margin)} in all"
    return Headline(
        label,
        words.number(margin),
        detail if data.scaling == "none" else f"{detail}, scaled",
        color,
        "margin",
    )


def plane_marks(data: Prepared, plane: Plane, machine: svm.Machine, pair: tuple[int, int]) -> list[Mark]:
    """Regions of all classes, with one pair's boundary, margins and support vectors."""
    chosen, transform = machine.pairs[pair], data.transform
    xs, ys = (
        (values - transform.offset[axis]) / transform.scale[axis]
        for values, axis in ((plane.xs, 0), (plane.ys, -1))
    )
    if len(plane.axes) == 2:
        surface = chosen.solution.surface(xs, ys)
        codes = (
            chosen.solution.class_codes(surface) if len(machine.pairs) == 1 else machine.grid_codes(xs, ys)
        )
    else:
        surface, codes = (
            chosen.solution.decision_function(xs),
            np.searchsorted(machine.classes, machine.predict(xs)),
        )
    support = chosen.solution.support
    support = (
        support[np.isin(chosen.rows[support], points.drawn_rows(data, data.train))]
        if len(support) > MOST_RINGS
        else support
    )
    alpha = chosen.solution.alpha[support]
    x, y = (values[chosen.rows[support]] for values in plane.places(data.train))
    least = 8 if len(data.train) <= 60 else 5.5
    # A flat surface has no boundary, only rounding noise.
    levels = (-1, 1, 0) if np.isfinite(chosen.solution.margin) else ()
    # With a kernel, each step of a slider brings a new scene, so its size counts.
    contour = _rounded_contour if chosen.solution.w is None else marks.level_set
    return [
        points.regions(plane, machine.classes, codes.astype(np.uint8), has_edge=len(machine.pairs) > 1),
        *(
            marks.path(
                *contour(plane, surface, level),
                width=1.3 if level else 2.2,
                dash="6 5" if level else "",
                role="margin" if level else "boundary",
                layer="margins" if level else "fit",
            )
            for level in levels
        ),
        marks.rings(
            x,
            y,
            least * (1 + 0.8 * np.sqrt(alpha / alpha.max(initial=0))),
            width=1.6 if len(x) < 30 else 0.9,
            role="support",
            layer="support",
        ),
    ]


def hull_marks(data: Prepared, plane: Plane, pair: svm.Pair, overlap: Overlap | None) -> list[Mark]:
    """Both classes' convex hulls, with the shortest segment between them or a point that they share."""
    x, y = data.train.x[pair.rows], data.train.y[pair.rows]
    drawn = []
    for label in pair.solution.classes.tolist():
        corners = svm.hull_outline(x[y == label])
        closed, color = (
            np.vstack([corners, corners[:1]]),
            style.class_colors(plane.classes)[plane.classes.index(label)],
        )
        drawn.append(marks.path(closed[:, 0], closed[:, 1], color, width=1.5, fill=0.14, role="hull"))
    if overlap is not None:
        point, ends = data.transform.unscaled(overlap.point), x[overlap.rows]
        drawn.append(marks.path(*marks.segments(*point, *ends.T), style.TEST, role="overlap rows"))
        drawn.append(marks.rings(point[0], point[1], 5, style.TEST, fill=1, role="overlap"))
    elif pair.solution.c is None:
        ends = data.transform.unscaled(svm.closest_points(data.train.scaled[pair.rows], y, pair.solution))
        drawn += [
            marks.path(ends[:, 0], ends[:, 1], style.TEST, width=3, role="segment"),
            marks.rings(ends[:, 0], ends[:, 1], 3.5, style.TEST, fill=1),
        ]
    return drawn


def histogram(data: Prepared, pair: svm.Pair) -> Figure:
    values = pair.solution.decision_function(data.train.scaled[pair.rows])
    reach = max(1.6, float(np.abs(values).max()) * 1.01)
    # The margins are edges of bins, and a row on a margin counts as outside it.
    width = reach / HISTOGRAM_BINS
    inner = np.linspace(0, 1, 1 + int(np.ceil(1 / width)))
    half = np.append(inner, np.arange(1, reach + width, inner[1] if width < 1 else width)[1:])
    edges, values = np.append(-half[:0:-1], half), values * (1 + 1e-5)
    traces: list[Trace] = []
    for label in pair.solution.classes.tolist():
        counts = np.histogram(values[data.train.y[pair.rows] == label], edges)[0]
        index = data.classes.tolist().index(label)
        marker = {
            "color": style.class_colors(data.classes.tolist())[index],
            "pattern": {"shape": "/" * len(traces)},
        }
        traces.append(
            {
                "type": "bar",
                "x": (edges[1:] + edges[:-1]) / 2,
                "y": counts,
                "width": 0.95 * np.diff(edges),
                "name": style.literal(label),
                "marker": marker,
                "opacity": 0.7,
            }
        )
    xaxis = style.axis("decision value f(x)", range=[-reach, reach])
    return style.figure(
        [*traces, style.key("margins, f = ±1", dash="dash")],
        xaxis,
        style.axis("training rows"),
        barmode="overlay",
        bargap=0.05,
    )


def histogram_marks() -> list[Mark]:
    return [
        marks.rule(level, width=1.3 if level else 2.2, dash="6 5" if level else "", opacity=1)
        for level in (-1, 0, 1)
    ]


def space(data: Prepared, pair: svm.Pair) -> Figure:
    """Three features, with the plane and its two margins. It turns under the pointer."""
    x, shown = data.train.x, points.drawn_rows(data, data.train)
    traces: list[Trace] = []
    for index, label in enumerate(data.classes.tolist()):
        symbol = ("circle", "diamond", "square", "cross")[index % 4]
        traces.append(
            _cloud(
                x[shown][data.train.y[shown] == label],
                style.literal(label),
                size=3.5,
                color=style.class_colors(data.classes.tolist())[index],
                symbol=symbol,
            )
        )
    support = pair.rows[pair.solution.support][:MOST_RINGS]
    traces.append(_cloud(x[support], "support vector", size=7, color=style.MUTED, symbol="circle-open"))
    low, high = _box(x)
    for level in (-1, 0, 1) if np.isfinite(pair.solution.margin) else ():
        corners = _cut(low, high, data, pair.solution, level)
        if len(corners) >= 3:
            fan = list(range(1, len(corners) - 1))
            faces = {"i": [0] * len(fan), "j": fan, "k": [corner + 1 for corner in fan]}
            look = {"color": style.MUTED, "opacity": 0.12 if level else 0.4, "hoverinfo": "skip"}
            traces.append({"type": "mesh3d"} | dict(zip("xyz", corners.T, strict=True)) | faces | look)
    axes = {
        f"{name}axis": {
            "title": {"text": style.literal(title, 24)},
            "range": [a, b],
            "color": style.MUTED,
            "gridcolor": "#888",
        }
        for name, title, a, b in zip("xyz", data.features, low.tolist(), high.tolist(), strict=True)
    }
    sides = np.ones(3) if is_stretched(data) else 1.1 * _sides(data)
    eye = _eye(((x[pair.rows] - low) / (high - low) - 0.5) * sides, data.train.y[pair.rows]).tolist()
    ratios = dict(zip("xyz", sides.tolist(), strict=True))
    margin = {"l": 0, "r": 0, "t": 26, "b": 0}
    return style.figure(
        traces,
        style.axis("", visible=False),
        style.axis("", visible=False),
        scene=axes
        | {
            "aspectmode": "manual",
            "aspectratio": ratios,
            "camera": {"eye": dict(zip("xyz", eye, strict=True)), "center": {"x": 0, "y": 0, "z": -0.15}},
        },
        margin=margin,
    )


def _eye(places: Floats, labels: Labels) -> Floats:
    """A viewpoint from which the plane is seen nearly edge on, so that it does not hide one class.

    The least-squares plane stands in for it, because that stays still while C moves.
    """
    is_first = labels == labels[0]
    middle = (places[is_first].mean(axis=0) + places[~is_first].mean(axis=0)) / 2
    normal = np.linalg.lstsq(places - places.mean(axis=0), is_first)[0]
    normal /= np.linalg.norm(normal) or 1
    eyes = np.array([[1.8, 0.9, 0.5], [-0.9, 1.8, 0.5]])
    eye = eyes[np.abs(eyes @ normal).argmin()]
    eye += (0.2 + (middle - eye) @ normal) * normal
    return np.asarray(2.1 * eye / np.linalg.norm(eye))


def is_stretched(data: Prepared) -> bool:
    """Whether `space` draws a cube in place of a box to scale, so that right angles do not look right."""
    return bool(_sides(data).min() < SHORTEST_SIDE)


def _sides(data: Prepared) -> Floats:
    """The box's sides in the model's units, as shares of the longest."""
    low, high = _box(data.train.x)
    sides: Floats = (high - low) / data.transform.scale
    return sides / float(sides.max())


def _box(x: Floats) -> tuple[Floats, Floats]:
    pad = 0.05 * np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
    return x.min(axis=0) - pad, x.max(axis=0) + pad


def _rounded_contour(plane: Plane, surface: Floats, level: float) -> tuple[Floats, Floats]:
    """A level set, rounded to a small part of a pixel. Further digits would be most of the scene's bytes."""
    (x, y), (left, right, bottom, top) = marks.level_set(plane, surface, level), plane.visible
    across, up = np.exp2(np.floor(np.log2([right - left, top - bottom])) - CONTOUR_BITS)
    return np.round(x / across) * across, np.round(y / up) * up


def _cloud(x: Floats, name: str, **marker: object) -> Trace:
    return {"type": "scatter3d", "mode": "markers", "name": name, "marker": marker} | dict(
        zip("xyz", x.T, strict=True)
    )


def _cut(low: Floats, high: Floats, data: Prepared, solution: svm.Solution, level: float) -> Floats:
    """The corners, in order, of the polygon in which the plane f = level meets the box."""
    unit = np.array([[corner >> axis & 1 for axis in range(3)] for corner in range(8)], float)
    heights = solution.decision_function(data.transform.scaled(low + unit * (high - low))) - level
    edges = [(a, a | 1 << axis) for a in range(8) for axis in range(3) if not a >> axis & 1]
    crossed = [(a, b) for a, b in edges if (heights[a] > 0) != (heights[b] > 0)]
    corners = np.array(
        [unit[a] + (unit[b] - unit[a]) * heights[a] / (heights[a] - heights[b]) for a, b in crossed]
    )
    if len(corners) < 3:
        return corners
    flat = np.linalg.svd(corners - corners.mean(axis=0))[0]
    return low + corners[np.argsort(np.arctan2(flat[:, 0], flat[:, 1]))] * (high - low)
