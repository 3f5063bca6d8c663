"""An editable copy of data with one or two features. Every edit gives a new copy."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from . import link_text
from .errors import InputError
from .inputs import Bools, Floats, Labels, as_matrix, as_vector
from .plane import DRAWABLE, Window, all_classes, places, rounded
from .prepare import MAX_CLASSES, SET_COLUMN, TASKS, Prepared, suggest
from .reprs import Result

MAX_LINK_ROWS = 500
_DAMAGED = "The drawn points in this link are incomplete or damaged."


@dataclass(frozen=True, repr=False, eq=False)
class Drawing(Result):
    """`names` are the features' columns and then the target's.

    `classes` outlive their rows, so colours stay put. `categories` holds, for each column of text, what 0
    and 1 stand for in `x`.
    """

    task: str
    names: tuple[str, ...]
    x: Floats
    y: Labels
    is_test: Bools
    classes: tuple[Any, ...]
    window: Window
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _shown = "task names x y classes"

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.x, columns=list(self.names[:-1]))
        for name, categories in self.categories.items():
            frame[name] = frame[name].map(dict(enumerate(categories))).astype("str")
        frame[self.names[-1]] = self.y
        frame[SET_COLUMN] = np.where(self.is_test, "test", "training")
        return frame

    @property
    def recipe(self) -> dict[str, Any]:
        """The arguments with which `prepare` takes `frame()` as it was drawn."""
        *features, target = self.names
        return {"task": self.task, "target": target, "features": features, "split": "column"}

    def to_download(self, scaling: str) -> pd.DataFrame:
        """The table, then columns for whatever `prepare` could not tell from it when it is uploaded again."""
        frame = self.frame()
        extra = {} if scaling == "none" else {"scaling": scaling}
        if len(frame) and suggest(frame).task != self.task:
            extra["task"] = self.task
        return pd.concat([frame, pd.DataFrame(extra, index=frame.index)], axis=1)

    def has_points_of(self, other: "Drawing") -> bool:
        return all(
            np.array_equal(getattr(self, part), getattr(other, part))
            for part in ("names", "x", "y", "is_test")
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
        for name, categories in self.categories.items():
            table[name] = table[name].map(categories.index)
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
        place = rounded(self.window, across, up)
        point = [
            float(value >= 0.5) if name in self.categories else value
            for name, value in zip(self.names[:-1], place, strict=False)
        ]
        return point, place[1] if self.task == "regression" and len(point) == 1 else None


def blank(task: str) -> Drawing:
    regression = task == "regression"
    names, classes = (("x", "y"), ()) if regression else (("x1", "x2", "class"), ("A", "B"))
    return Drawing(
        task, names, np.empty((0, len(names) - 1)), np.empty(0), np.empty(0, bool), classes, (0, 15, 0, 10)
    )


def can_copy(data: Prepared) -> bool:
    """Whether each of one or two columns is one axis of the picture."""
    text_columns = [known for known in data.encoding.categories.values() if known is not None]
    return len(data.features) == len(data.columns) <= 2 and all(len(known) == 2 for known in text_columns)


def copy_of(data: Prepared, window: Window) -> Drawing:
    """The prepared rows with their split frozen."""
    parts = data.parts.values()
    rows = np.concatenate([part.rows for part in parts])
    is_test = np.arange(len(rows)) >= len(data.train)
    # Rows of a separate test file have numbers of their own, so they go after the training rows.
    order = np.argsort(rows) if len(np.unique(rows)) == len(rows) else np.arange(len(rows))
    names = tuple(f"{name}_" if name == SET_COLUMN else name for name in (*data.columns, data.target))
    categories = {
        name: tuple(sorted(known, key=lambda category: feature == f"{column} = {category}"))
        for name, feature, (column, known) in zip(
            names, data.features, data.encoding.categories.items(), strict=False
        )
        if known is not None
    }
    classes = () if data.task == "regression" else all_classes(data)
    x, y = np.vstack([part.x for part in parts]), np.concatenate([part.y for part in parts])
    return Drawing(data.task, names, x[order], y[order], is_test[order], classes, window, categories)


def to_bytes(drawing: Drawing) -> bytes:
    """The drawing as JSON, with one list for each feature."""
    fields = {name: np.asarray(value).tolist() for name, value in vars(drawing).items()}
    fields["x"] = drawing.x.T.tolist()
    if not drawing.categories:
        del fields["categories"]
    return json.dumps(fields, separators=(",", ":")).encode()


def from_bytes(content: bytes) -> Drawing:
    try:
        fields = json.loads(content)
        task, names, classes = fields["task"], tuple(fields["names"]), tuple(fields["classes"])
        x, y = np.array(fields["x"], dtype=float).T, np.array(fields["y"])
        is_test = np.array(fields["is_test"], dtype=bool)
        x0, x1, y0, y1 = as_vector(fields["window"]).tolist()
        categories = {name: (str(no), str(yes)) for name, (no, yes) in fields.get("categories", {}).items()}
        if len(y):
            as_matrix(x)
            y = as_vector(y) if task == "regression" else y
        is_valid = (
            task in TASKS
            and all(isinstance(name, str) for name in names)
            and len({*names, SET_COLUMN}) - 1 == len(names) in (2, 3)
            and set(categories) <= set(names[:-1])
            and x.shape == (len(y), len(names) - 1)
            and y.shape == is_test.shape == (len(y),)
            and -DRAWABLE < x0 < x1 < DRAWABLE
            and -DRAWABLE < y0 < y1 < DRAWABLE
            and {type(label) for label in classes} in ({str}, {int}, {float}, set())
            and len(set(classes)) == len(classes) <= MAX_CLASSES
            and (not classes if task == "regression" else bool(classes) and set(y.tolist()) <= set(classes))
        )
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        is_valid = False
    if not is_valid:
        raise InputError(_DAMAGED)
    return Drawing(task, names, x, y, is_test, classes, (x0, x1, y0, y1), dict(categories))


def to_link(drawing: Drawing) -> str | None:
    """The drawing as URL-safe text, or None if it is too large for a link."""
    if len(drawing.y) > MAX_LINK_ROWS:
        return None
    text = link_text.packed(to_bytes(drawing))
    return text if len(text) <= link_text.MAX_LENGTH else None


def from_link(text: str) -> Drawing:
    return from_bytes(link_text.unpacked(text))
