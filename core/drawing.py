"""An editable copy of data with one or two features. Every edit gives a new copy."""

import base64
import json
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .errors import InputError
from .inputs import Bools, Floats, Labels, as_matrix, as_vector
from .plane import DRAWABLE, Window, places, rounded
from .prepare import MAX_CLASSES, SET_COLUMN, TASKS, Prepared, prepare

MAX_LINK_ROWS = 500
MAX_LINK_LENGTH = 6000
_MAX_UNPACKED = 100_000


@dataclass(frozen=True)
class Drawing:
    """`names` are the features' and then the target's. `classes` outlive their rows, so colours stay put."""

    task: str
    names: tuple[str, ...]
    x: Floats
    y: Labels
    is_test: Bools
    classes: tuple[Any, ...]
    window: Window

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.x, columns=list(self.names[:-1]))
        frame[self.names[-1]] = self.y
        frame[SET_COLUMN] = np.where(self.is_test, "test", "training")
        return frame

    def prepared(self, scaling: str = "none", sample: int | None = None) -> Prepared:
        *features, target = self.names
        return prepare(
            self.frame(),
            self.task,
            target=target,
            features=features,
            split="column",
            scaling=scaling,
            sample=sample,
        )

    def row_at(self, across: float, up: float) -> int | None:
        """The row that stands exactly at a place in the picture, if one still does."""
        x, y = places(self.x, self.y, self.classes)
        found = np.flatnonzero((x == across) & (y == up))
        return int(found[-1]) if len(found) else None

    def added(self, across: float, up: float, label: Any = None) -> "Drawing":
        """A new last training row at a place in the picture. `label` is its target, unless the height is."""
        point, value = self._place(across, up)
        y = label if value is None else value
        return self._with(
            np.vstack([self.x, point]), np.array([*self.y.tolist(), y]), np.append(self.is_test, False)
        )

    def moved(self, index: int, across: float, up: float) -> "Drawing":
        x, y = self.x.copy(), self.y.copy()
        x[index], value = self._place(across, up)
        if value is not None:
            y[index] = value
        return replace(self, x=x, y=y)

    def removed(self, index: int) -> "Drawing":
        kept = np.arange(len(self.y)) != index
        return self._with(self.x[kept], self.y[kept], self.is_test[kept])

    def edited(self, frame: pd.DataFrame) -> "Drawing":
        """The complete rows of a table laid out as `frame()`."""
        table = frame.dropna(subset=list(self.names))
        x = table[list(self.names[:-1])].to_numpy(float)
        y = np.array(table[self.names[-1]].tolist(), dtype=float if self.task == "regression" else None)
        if self.classes and isinstance(self.classes[0], int):
            y = y.astype(int)
        return self._with(x, y, (table[SET_COLUMN] == "test").to_numpy(bool))

    def next_class(self) -> Any:
        """A label that no row has had."""
        if self.classes and not isinstance(self.classes[0], str):
            return max(self.classes) + 1
        letters = (chr(65 + n % 26) * (n // 26 + 1) for n in range(len(self.classes) + 1))
        return next(name for name in letters if name not in self.classes)

    def _with(self, x: Floats, y: Labels, is_test: Bools) -> "Drawing":
        new = [] if self.task == "regression" else [c for c in np.unique(y).tolist() if c not in self.classes]
        return replace(self, x=x, y=y, is_test=is_test, classes=(*self.classes, *new))

    def _place(self, across: float, up: float) -> tuple[list[float], float | None]:
        """Features, and the target where it is the picture's height, rounded to about a pixel."""
        across, up = rounded(self.window, across, up)
        if self.x.shape[1] == 2:
            return [across, up], None
        return [across], up if self.task == "regression" else None


def blank(task: str) -> Drawing:
    regression = task == "regression"
    names, classes = (("x", "y"), ()) if regression else (("x1", "x2", "class"), ("A", "B"))
    return Drawing(
        task, names, np.empty((0, len(names) - 1)), np.empty(0), np.empty(0, bool), classes, (0, 15, 0, 10)
    )


def copy_of(data: Prepared, window: Window) -> Drawing:
    """The prepared rows with their split frozen."""
    parts = data.parts.values()
    rows = np.concatenate([part.rows for part in parts])
    is_test = np.arange(len(rows)) >= len(data.train)
    # Rows of a separate test file have numbers of their own, so they go after the training rows.
    order = np.argsort(rows) if len(np.unique(rows)) == len(rows) else np.arange(len(rows))
    names = tuple(f"{name}_" if name == SET_COLUMN else name for name in (*data.features, data.target))
    classes = () if data.task == "regression" else tuple(data.classes.tolist())
    x, y = np.vstack([part.x for part in parts]), np.concatenate([part.y for part in parts])
    return Drawing(data.task, names, x[order], y[order], is_test[order], classes, window)


def to_link(drawing: Drawing) -> str | None:
    """The drawing as URL-safe text, or None if it is too large for a link."""
    if len(drawing.y) > MAX_LINK_ROWS:
        return None
    fields = {name: np.asarray(value).tolist() for name, value in vars(drawing).items()}
    fields["x"] = drawing.x.T.tolist()
    packed = zlib.compress(json.dumps(fields, separators=(",", ":")).encode(), 9)
    text = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return text if len(text) <= MAX_LINK_LENGTH else None


def from_link(text: str) -> Drawing:
    try:
        unpacker = zlib.decompressobj()
        fields = json.loads(unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MAX_UNPACKED))
        task, names, classes = fields["task"], tuple(fields["names"]), tuple(fields["classes"])
        x, y = np.array(fields["x"], dtype=float).T, np.array(fields["y"])
        is_test = np.array(fields["is_test"], dtype=bool)
        x0, x1, y0, y1 = as_vector(fields["window"]).tolist()
        if len(y):
            as_matrix(x)
            y = as_vector(y) if task == "regression" else y
        sound = (
            unpacker.eof
            and task in TASKS
            and all(isinstance(name, str) for name in names)
            and len({*names, SET_COLUMN}) - 1 == len(names) in (2, 3)
            and x.shape == (len(y), len(names) - 1)
            and y.shape == is_test.shape == (len(y),)
            and -DRAWABLE < x0 < x1 < DRAWABLE
            and -DRAWABLE < y0 < y1 < DRAWABLE
            and {type(label) for label in classes} in ({str}, {int}, {float}, set())
            and len(set(classes)) == len(classes) <= MAX_CLASSES
            and (not classes if task == "regression" else bool(classes) and set(y.tolist()) <= set(classes))
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error):
        sound = False
    if not sound:
        raise InputError("The drawn points in this link are incomplete or damaged.")
    return Drawing(task, names, x, y, is_test, classes, (x0, x1, y0, y1))
