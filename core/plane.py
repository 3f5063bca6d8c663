"""The part of feature space that a picture shows, and the grid on which a model is asked about it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import transform
from .errors import InputError
from .inputs import Floats, Ints, Labels
from .prepare import Part, Prepared
from .reprs import Result

Window = tuple[float, float, float, float]
ASPECT = 1.5
ALIKE = 2.5
DRAWABLE = 1e150


@dataclass(frozen=True, repr=False, eq=False)
class Components(Result):
    """The standardised training rows' first two principal components, and their share of the variance."""

    mean: Floats
    scale: Floats
    directions: Floats  # (2, features)
    share: float
    _shown = "share directions"

    @classmethod
    def of(cls, x: Floats) -> "Components":
        standard = transform.learn(x, "standard")
        scaled = standard.scaled(x)
        variances, vectors = np.linalg.eigh(scaled.T @ scaled)
        directions = vectors[:, :-3:-1].T
        # A component's sign is arbitrary, so its largest entry is made positive.
        directions *= np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
        return cls(
            standard.offset, standard.scale, directions, float(variances[-2:].sum() / (variances.sum() or 1))
        )

    def project(self, x: Floats) -> Floats:
        return (x - self.mean) / self.scale @ self.directions.T

    def lift(self, places: Floats) -> Floats:
        return self.mean + places @ self.directions * self.scale


@dataclass(frozen=True, repr=False, eq=False)
class Plane(Result):
    """One or two features, `axes`, vary over `window` (x0, x1, y0, y1); the others are held at `anchor`.

    All in the data's own units. With `components`, those are the picture's axes instead. `ratio` is how much
    longer a y unit is than an x unit where axes are equal. With one feature, a row's height is its target, or
    its class's place in `classes`. The grid covers the `zoom`, if there is one.
    """

    axes: tuple[int, ...]
    anchor: Floats
    window: Window
    ratio: float | None
    columns: int
    classes: tuple[Any, ...]
    components: Components | None = None
    zoom: Window | None = None
    _shown = "axes visible shape classes"

    @property
    def hides_features(self) -> bool:
        return len(self.anchor) > 2

    @property
    def visible(self) -> Window:
        return self.zoom or self.window

    @property
    def key(self) -> tuple[object, ...]:
        """What tells this plane from others of the same rows."""
        return self.axes, self.components is None, self.visible

    @cached_property
    def xs(self) -> Floats:
        return np.linspace(*self.visible[:2], self.columns)

    @cached_property
    def ys(self) -> Floats:
        return np.linspace(*self.visible[2:], round(self.columns / ASPECT) if len(self.axes) == 2 else 1)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    def titles(self, data: Prepared) -> list[str]:
        """The name of each axis that stands for features."""
        return (
            ["first component", "second component"]
            if self.components
            else [data.features[a] for a in self.axes]
        )

    def points(self) -> Floats:
        """Every grid node as a full row of features, one line of the grid after another."""
        return self.lift(np.tile(self.xs, len(self.ys)), np.repeat(self.ys, len(self.xs)))

    def project(self, x: Floats) -> Floats:
        """Rows of features as one or two coordinates each."""
        return self.components.project(x) if self.components else x[:, self.axes]

    def places(self, part: Part, rows: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """Where rows stand in the picture."""
        return places(self.project(part.x[rows]), part.y[rows], self.classes)

    def lift(self, x: Floats, y: Floats) -> Floats:
        """Places in the picture as full rows of features."""
        if self.components:
            return self.components.lift(np.column_stack([x, y]))
        rows = np.tile(self.anchor, (len(x), 1))
        for axis, values in zip(self.axes, (x, y), strict=False):
            rows[:, axis] = values
        return rows

    def zoomed(self, zoom: Window) -> "Plane":
        """Unchanged if `zoom` is no window, or one too small for a grid."""
        is_usable = all(
            low > -DRAWABLE
            and high < DRAWABLE
            and high - low > 1e-10 * max(abs(low), abs(high), 1 / DRAWABLE)
            for low, high in (zoom[:2], zoom[2:])
        )
        return replace(self, zoom=zoom) if is_usable else self


def rounded(window: Window, across: float, up: float) -> tuple[float, float]:
    """A pointer's place without the digits that are finer than a pixel."""
    digits = [3 - int(np.floor(np.log10(high - low) + 0.3)) for low, high in (window[:2], window[2:])]
    return round(across, digits[0]), round(up, digits[1])


def all_classes(data: Prepared) -> tuple[Any, ...]:
    """The training rows' classes, and after them any that only test rows have."""
    unseen = np.setdiff1d(data.test.y, data.classes).tolist() if data.test else []
    return (*data.classes.tolist(), *unseen)


def class_indices(labels: Labels, classes: tuple[Any, ...]) -> Ints:
    """Each label's place in `classes`, which need not be sorted."""
    order = np.argsort(classes)
    return order[np.searchsorted(np.asarray(classes)[order], labels)]


def places(x: Floats, y: Labels, classes: tuple[Any, ...]) -> tuple[Floats, Floats]:
    if x.shape[1] == 2:
        return x[:, 0], x[:, 1]
    return x[:, 0], (class_indices(y, classes) if classes and len(y) else y).astype(float)


def plane_for(
    data: Prepared,
    axes: tuple[int, ...] | None = None,
    window: Window | None = None,
    classes: tuple[Any, ...] = (),
    *,
    shows_distance: bool = True,
    on_components: bool = False,
) -> Plane:
    """A window around every row, or `window` widened to hold them.

    Two features get equal axes if the picture `shows_distance`, and otherwise if their ranges are alike.
    """
    features = len(data.features)
    axes = axes or telling_axes(data)
    if data.task == "classification" and not classes:
        classes = all_classes(data)
    components = Components.of(data.train.x) if on_components else None
    rows = [part.x for part in data.parts.values()]
    shown = np.vstack([components.project(x) if components else x[:, axes] for x in rows])
    ratio = None
    if features > 1:
        heights = shown[:, 1]
        ratio = (
            float(data.transform.scale[axes[0]] / data.transform.scale[axes[1]]) if features == 2 else None
        )
    elif data.task == "regression":
        heights = np.concatenate([part.y for part in data.parts.values()])
    else:
        heights = np.array([-0.4, len(classes) - 0.6])
    across, up = _span(shown[:, 0], window and window[:2]), _span(heights, window and window[2:])
    if not shows_distance and not 1 / ALIKE <= (across[1] - across[0]) / (up[1] - up[0]) <= ALIKE:
        ratio = None
    if ratio is not None:
        width = max(across[1] - across[0], (up[1] - up[0]) * ratio * ASPECT)
        across, up = _resized(across, width), _resized(up, width / ratio / ASPECT)
    columns = 600 if features == 1 else 200 if features == 2 else 120 if features <= 30 else 60
    bulk = np.ptp(np.percentile(shown, [5, 95], axis=0), axis=0).max()
    if 0 < bulk * 1e11 < max(across[1] - across[0], up[1] - up[0] if features > 1 else 0):
        # Seen from such an outlier's distance all rows nearly tie, which is slow, and they share one pixel.
        columns = 12
    return Plane(axes, data.transform.fill, (*across, *up), ratio, columns, classes, components)


def telling_axes(data: Prepared) -> tuple[int, ...]:
    """The two features that say most about the target, preferring those with more than a few values."""
    every = 1 + len(data.train) // 5000
    x, y = data.train.x[::every], data.train.y[::every]
    if x.shape[1] <= 2:
        return tuple(range(x.shape[1]))
    # Ranks, so that no outlier decides.
    ranks = pd.DataFrame(x).rank().to_numpy()
    groups = np.unique(y, return_inverse=True)[1] if data.task == "classification" else y > np.median(y)
    between = np.sum(
        [(groups == g).sum() * ranks[groups == g].mean(axis=0) ** 2 for g in np.unique(groups)], axis=0
    )
    variety = np.minimum([len(np.unique(column)) for column in x.T], 10)
    return tuple(sorted(int(axis) for axis in np.lexsort((between, variety))[-2:]))


def transect(data: Prepared, plane: Plane, count: int = 120) -> tuple[Floats, Floats]:
    """Places along the line through the two class means that lie farthest apart, from edge to edge."""
    if len(plane.axes) == 1:
        return np.linspace(*plane.window[:2], count), np.zeros(count)
    low, high = np.array(plane.window[::2]), np.array(plane.window[1::2])
    unit = (plane.project(data.train.x) - low) / (high - low)
    means = np.array([unit[data.train.y == label].mean(axis=0) for label in data.classes])
    gaps = np.linalg.norm(means[:, None] - means, axis=2)
    start, end = sorted(means[list(np.unravel_index(gaps.argmax(), gaps.shape))].tolist())
    heading = np.subtract(end, start) if gaps.max() > 1e-9 else np.array([1.0, 0.0])
    moving = heading != 0
    exits = np.sort((np.array([[0.0], [1.0]]) - start)[:, moving] / heading[moving], axis=0)
    line = low + (start + np.outer(np.linspace(exits[0].max(), exits[1].min(), count), heading)) * (
        high - low
    )
    return line[:, 0], line[:, 1]


def _span(values: Floats, given: tuple[float, ...] | None) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > DRAWABLE:
        raise InputError(
            f"A picture can show values up to {DRAWABLE:.0e}, but the data reaches {max(-low, high):.3g}. "
            "Express that column in larger units."
        )
    if given and given[0] <= low and high <= given[1]:
        return given[0], given[1]
    pad = max(0.07 * (high - low), 1e-12 * abs(high), 1 / DRAWABLE) if high > low else abs(high) / 10 or 1.0
    return (min(given[0], low - pad), max(given[1], high + pad)) if given else (low - pad, high + pad)


def _resized(span: tuple[float, float], length: float) -> tuple[float, float]:
    extra = (length - (span[1] - span[0])) / 2
    return (span[0] - extra, span[1] + extra) if extra > 1e-9 * length else span
