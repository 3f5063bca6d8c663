"""Least squares for K classes: regions, scores and errors at every basis degree."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fitscope.core.curves import Curve
from fitscope.core.inputs import Floats
from fitscope.core.least_squares import Classifier, masked_classes
from fitscope.core.methods.least_squares import DEGREE
from fitscope.core.plane import Plane, transect
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import errors, marks, points, style, words
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.scene import Figure, Frame, Headline, Layer, Mark, Panel, Scene, still

MOST_SCORE_LINES = 12


def scene(
    data: Prepared,
    plane: Plane,
    curve: Curve,
    models: Mapping[int, Classifier],
    true_errors: Floats | None = None,
    display: Display = errors.PLAIN,
) -> Scene:
    """`models` holds a fit for each step of the degree slider that is to be drawn."""
    series, best = errors.series_of(curve, true_errors), errors.best_sentence(curve, "degree")
    across, up = transect(data, plane)
    # The scores are plotted against whichever feature the line mostly runs along.
    upright = len(plane.axes) == 2 and np.ptp(up) / np.ptp(plane.ys) > 1.5 * np.ptp(across) / np.ptp(plane.xs)
    along, feature = (up, plane.titles(data)[1]) if upright else (across, plane.titles(data)[0])
    palette = style.class_colors(plane.classes)
    colors = [palette[plane.classes.index(label)] for label in data.classes[:MOST_SCORE_LINES].tolist()]
    grid, frames, guessing = plane.points(), {}, errors.guessing_error(data)
    for step, model in models.items():
        scores = model.scores(plane.lift(across, up))
        frames[(step,)] = Frame(
            marks={
                "fit": _regions(plane, model, grid),
                "scores": [
                    marks.path(along, scores[:, index], color, role="score")
                    for index, color in enumerate(colors)
                ],
                "curve": errors.marker(step + 1, series, step),
            },
            headlines=(
                *errors.headlines(data, series, step, display),
                Headline("Weights per class", str(len(model.weights)), term="weights", is_minor=True),
            ),
            sentences=(_masking(data, model) or errors.fit_sentence(data, curve, step, DEGREE, guessing),),
            notes={"leave_one_out": best},
        )
    line, which = [], ""
    if len(plane.axes) == 2:
        line, which = [marks.path(across, up, width=1, dash="4 5", opacity=0.6)], " along the dashed line"
    if len(data.classes) > MOST_SCORE_LINES:
        which += f" (the first {MOST_SCORE_LINES} classes)"
    panels = (
        points.panel(data, plane, points.REGIONS, [points.REGIONS_KEY]),
        Panel(
            "scores",
            f"Each class's score{which}, against {words.short(feature, 16)}",
            _score_axes(along, feature),
            term="scores",
        ),
        Panel(
            "curve",
            "Error against the degree",
            style.stacked(
                errors.curve_figure(
                    data, curve.values, series, errors.setting_axis("degree", curve.values), display
                ),
                legend=True,
            ),
            numbers=errors.numbers(data, "degree", curve.values, series),
        ),
    )
    return Scene(panels, (Layer(("degree",), frames), still(Frame(marks={"fit": line}))))


def weights(data: Prepared, model: Classifier) -> pd.DataFrame:
    """W̃ in full precision, to export."""
    table = pd.DataFrame(model.weights, columns=[str(label) for label in model.classes])
    table.insert(0, "Term", model.term_names(data.features), allow_duplicates=True)
    return table


def by_row(data: Prepared, values: Floats, names: list[str]) -> pd.DataFrame:
    """A matrix with one row for each of the first training rows."""
    table = pd.DataFrame(values, columns=names)
    table.insert(0, "Row", data.train.rows[: len(values)], allow_duplicates=True)
    return table


def _regions(plane: Plane, model: Classifier, grid: Floats) -> list[Mark]:
    """With an edge traced from the scores, where it can be: the regions' own follows the grid's steps."""
    codes = np.searchsorted(model.classes, model.predict(grid))
    scores = model.scores(grid).T.copy() if len(model.classes) <= MOST_SCORE_LINES else None
    if scores is None or not np.abs(scores).max() < 1e300:
        return [points.regions(plane, model.classes, codes)]
    leads = (scores[code] - np.delete(scores, code, axis=0).max(axis=0) for code in np.unique(codes)[1:])
    edges = [np.column_stack([marks.level_set(plane, lead, 0), [np.nan] * 2]) for lead in leads]
    x, y = np.hstack([np.empty((2, 0)), *edges])
    return [
        points.regions(plane, model.classes, codes, has_edge=False),
        marks.path(x, y, width=1.2, opacity=0.75, role="boundary", layer="fit"),
    ]


def _masking(data: Prepared, model: Classifier) -> str:
    """The first masked class in detail, and the others by name."""
    x, y = data.train.x, data.train.y
    masked = masked_classes(model, x, y)
    if not masked:
        return ""
    label, *others = masked
    found = np.count_nonzero(model.predict(x[y == label]) == label)
    share = f"only {found:,}" if found else "none"
    more = (
        f" So {'are' if others[1:] else 'is'} {words.series(map(words.short, others), 3)}." if others else ""
    )
    return (
        f"Class {words.short(label)} is masked: its score is the highest at {share} of its own "
        f"{np.count_nonzero(y == label):,} training rows, until the degree is {masked[label]}.{more}"
    )


def _score_axes(along: Floats, feature: str) -> Figure:
    xaxis = style.axis(feature, range=[float(along.min()), float(along.max())])
    return style.stacked(
        style.figure([style.key("")], xaxis, style.axis("score", range=[-0.5, 1.5])), legend=False
    )
