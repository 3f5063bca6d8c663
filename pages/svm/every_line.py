"""The verdict on every line of a fine lattice, so that one can be placed by hand without a server.

The picture is taken as a unit square about its centre, and a line as the places p with n·p = offset, where n
is the unit vector at the line's angle. web/by_hand.js takes the line that is nearest to the two handles.
"""

from typing import Any

import numpy as np

from fitscope.core import progress, svm
from fitscope.core.inputs import Floats
from fitscope.core.plane import Plane
from fitscope.core.prepare import Prepared
from fitscope.pages.live import arrays
from fitscope.pages.svm import by_hand_chart as chart

MOST_ROWS = 300
ANGLES, OFFSETS = 180, 161
OFFSET_STEP = 1.45 / (OFFSETS - 1)  # the square's diagonal is 1.41


def verdicts(data: Prepared, plane: Plane, optimum: svm.Machine) -> dict[str, Any]:
    """The lattice is turned and shifted so that the optimum is one of its lines."""
    x0, x1, y0, y1 = plane.visible
    centre, size = np.array([x0 + x1, y0 + y1]) / 2, np.array([x1 - x0, y1 - y0])
    first_angle, offset = _angle_and_offset(data, optimum.pairs[0, 1].solution, centre, size)
    first_offset = offset % OFFSET_STEP - OFFSET_STEP * (OFFSETS // 2)
    offsets = first_offset + OFFSET_STEP * np.arange(OFFSETS)
    numbers: dict[tuple[object, ...], int] = {}
    distinct: list[dict[str, Any]] = []
    table = []
    for place, angle in enumerate(first_angle + np.pi * np.arange(ANGLES) / ANGLES):
        progress.report(place / ANGLES)
        normal, along = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        starts = centre + size * np.outer(offsets, normal)
        for p, q in zip(*map(data.transform.scaled, (starts, starts + size * along)), strict=True):
            verdict = svm.judge_line(data.train.scaled, data.train.y, p, q)
            key = (verdict.violated.tobytes(), verdict.margin)
            if key not in numbers:
                numbers[key] = len(distinct)
                distinct.append(_described(data, verdict, optimum))
            table.append(numbers[key])
    nowhere = (np.empty(0), np.empty(0))
    return {
        "centre": centre,
        "size": size,
        "angles": [first_angle, np.pi / ANGLES, ANGLES],
        "offsets": [first_offset, OFFSET_STEP, OFFSETS],
        "table": arrays.rounded(np.array(table)),
        "verdicts": distinct,
        "rows": plane.places(data.train),
        "marks": chart.line_marks([nowhere, nowhere], nowhere, np.empty((0, 2))),
    }


def _angle_and_offset(
    data: Prepared, best: svm.Solution, centre: Floats, size: Floats
) -> tuple[float, float]:
    at_centre, *beside = best.decision_function(data.transform.scaled(centre + size * np.eye(3, 2, -1)))
    slope = np.array(beside) - at_centre
    length = float(np.hypot(*slope))
    return float(np.arctan2(slope[1], slope[0])), float(-at_centre / length) if length else 0.0


def _described(data: Prepared, verdict: svm.LineVerdict, optimum: svm.Machine) -> dict[str, Any]:
    """`shift` leads from the line to one of its margins, in the picture's units."""
    frame = chart.readings(data, verdict, optimum)
    shift = (verdict.margin * verdict.w * data.transform.scale).tolist() if verdict.margin else None
    return {
        "headlines": frame.headlines,
        "sentences": frame.sentences,
        "violated": verdict.violated.tolist(),
        "shift": shift,
    }
