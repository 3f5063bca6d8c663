"""A line placed by eye: its margin, the rows that it violates and, on request, the optimum."""

from dataclasses import replace

import numpy as np

from fitscope.core import svm
from fitscope.core.inputs import Floats
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import marks, points, style, words
from fitscope.pages.charts.scene import Frame, Headline, Mark, Scene, still
from fitscope.pages.svm import boundary


def starting_line(plane: Plane) -> Floats:
    """Two handles, (2, 2), on a level line a little below the middle."""
    x0, x1, y0, y1 = plane.window
    return np.array([[x0 + share * (x1 - x0), y0 + 0.3 * (y1 - y0)] for share in (0.15, 0.85)])


def scene(
    data: Prepared,
    plane: Plane,
    ends: Floats,
    verdict: svm.LineVerdict,
    optimum: svm.Machine | None,
    is_editing: bool,
) -> Scene:
    """While points are being edited, they can be dragged as well as the line's `ends`."""
    distances = data.transform.scaled(plane.points()) @ verdict.w + verdict.b
    levels = (0, -verdict.margin, verdict.margin) if verdict.margin else (0,)
    violated = plane.places(data.train, verdict.violated[: boundary.MOST_RINGS])
    drawn = [
        *(
            mark | {"layer": "optimum"}
            for mark in (boundary.plane_marks(data, plane, optimum, (0, 1)) if optimum else ())
        ),
        *line_marks([marks.level_set(plane, distances, level) for level in levels], violated, ends),
    ]
    panel = points.panel(
        data,
        plane,
        "Drag the two handles to place your line",
        [style.key("your line", color=style.VALIDATION)],
    )
    (panel.figure or {})["layout"]["xaxis"]["constraintoward"] = "center"
    frame = replace(readings(data, verdict, optimum), marks={"fit": drawn})
    handles = np.hstack([ends.T, panel.handles]) if is_editing and panel.handles else ends.T
    return Scene((replace(panel, handles=(handles[0], handles[1])),), (still(frame),))


def line_marks(
    lines: list[tuple[Floats, Floats]], violated: tuple[Floats, Floats], ends: Floats
) -> list[Mark]:
    """`lines` holds x and y along the line itself, and then along any margins."""
    line, *margins = lines
    return [
        *(marks.path(*xy, style.VALIDATION, width=1.3, dash="6 5", role="your margin") for xy in margins),
        marks.path(*line, style.VALIDATION, width=2.6, role="your line"),
        marks.rings(*violated, 10, style.TEST, width=2, role="violated"),
        marks.rings(ends[:, 0], ends[:, 1], 9, style.VALIDATION, fill=0.6, role="handles"),
    ]


def readings(data: Prepared, verdict: svm.LineVerdict, optimum: svm.Machine | None) -> Frame:
    """The numbers and the sentence that go with a line."""
    rows = data.train.rows
    headlines = [
        boundary.margin_headline(data, "Your margin", verdict.margin, style.VALIDATION),
        Headline("Rows violated", f"{len(verdict.violated):,}", f"of {len(rows):,}", style.TEST, "violated"),
    ]
    if optimum and (best := optimum.pairs[0, 1].solution).c is None:
        share = f"yours is {verdict.margin / best.margin:.0%} of it"
        headlines.append(Headline("The widest margin", words.number(best.margin), share, term="optimum"))
    elif optimum:
        headlines.append(
            Headline("The widest margin", "None", "not separable; soft margin shown", term="optimum")
        )
    if len(verdict.violated):
        opening, named = "On the wrong side or on the line:", verdict.violated
    else:
        opening, named = "Your line separates the classes. Nearest to it:", verdict.nearest
    sentence = f"{opening} {'row' if len(named) == 1 else 'rows'} {words.series(rows[named], 8)}."
    return Frame(headlines=tuple(headlines), sentences=(sentence,))
