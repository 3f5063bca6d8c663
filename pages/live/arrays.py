"""Small forms of the long arrays of a picture. web/payload.js turns each back into plain values."""

from dataclasses import dataclass

import numpy as np

from fitscope.core.inputs import Floats, Ints
from fitscope.pages.charts.scene import Figure, Mark

# A line's corners are sent to this many places along an axis, which is finer than any screen's pixels.
PLACES = 4096
SHORTEST_ROUNDED = 32
_FARTHEST, _GAP = 2**28, -(2**29)


@dataclass(frozen=True)
class Encoded:
    """`form` names the JavaScript function that reads `content`, and `details` are its other arguments."""

    form: str
    content: bytes
    details: tuple[float, ...] = ()


def plain(values: np.ndarray) -> Encoded:
    """Counts and indices in as few bytes as they need, and other numbers as floats."""
    dtype = np.dtype(np.float32 if values.dtype == np.float32 else np.float64)
    if values.dtype.kind in "iu" and values.min(initial=0) >= 0 and (most := values.max(initial=0)) < 2**16:
        dtype = np.min_scalar_type(most)
    return Encoded(dtype.name, values.astype(dtype, copy=False).tobytes())


def rounded(values: Floats | Ints, origin: float = 0, unit: float = 1) -> Encoded:
    """Whole `unit`s from `origin`, as the difference from each value to the next. NaN stays NaN."""
    with np.errstate(over="ignore"):
        units = np.rint((np.ravel(values) - origin) / unit).clip(-_FARTHEST, _FARTHEST)
    differences = np.diff(np.where(np.isnan(units), _GAP, units), prepend=0).astype(np.int32)
    # With the sign in the lowest bit, the higher bytes are mostly 0. Side by side, they compress well.
    unsigned = (differences << 1) ^ (differences >> 31)
    return Encoded("rounded", unsigned.view(np.uint8).reshape(-1, 4).T.tobytes(), (origin, unit))


def runs(codes: Ints, columns: int) -> Encoded:
    """A grid, as the column and the code with which each run of equal codes in a row begins."""
    begins = np.append(True, codes[1:] != codes[:-1])
    begins[::columns] = True
    starts = np.flatnonzero(begins)
    pairs = np.column_stack([starts % columns, codes[starts]]).astype(np.uint16)
    return Encoded("runs", pairs.tobytes(), (columns, len(codes)))


def compact(mark: Mark, figure: Figure | None) -> Mark:
    """A mark with its long arrays in their small forms, as fine as the axes of its `figure` can show."""
    if mark["kind"] == "regions":
        return mark | {"codes": runs(mark["codes"], mark["columns"])}
    if figure is None or len(mark.get("x", ())) < SHORTEST_ROUNDED:
        return mark
    coordinates = {}
    for name in "xy":
        axis = figure["layout"][f"{name}axis"]
        low, high = axis.get("range", (0, 0))
        if axis.get("type") != "log" and 0 < (unit := (high - low) / PLACES) < np.inf:
            coordinates[name] = rounded(mark[name], low, unit)
    return mark | coordinates
