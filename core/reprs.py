"""Bases for results that are easy to hold in a notebook: a repr of a few lines, and an `==` that works."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, ClassVar

import numpy as np

MOST_ITEMS = 6
MOST_CHARACTERS = 120
LINE_LENGTH = 100


class ShortRepr:
    """A base for dataclasses with `repr=False`. It shows only the ends or the shape of a large array.

    It shows the attributes named in `_shown`, or else every public field.
    """

    _shown: ClassVar[str] = ""

    def __repr__(self: Any) -> str:
        public = [field.name for field in fields(self) if field.repr and not field.name.startswith("_")]
        return self._showing(self._shown or " ".join(public))

    def _showing(self, names: str) -> str:
        first, *rest = (f"{name}={_short(getattr(self, name))}" for name in names.split())
        lines = [f"{type(self).__name__}({first}"]
        for item in rest:
            if len(lines[-1]) + len(item) + 3 <= LINE_LENGTH:
                lines[-1] += f", {item}"
            else:
                lines.append(f"    {item}")
        return ",\n".join(lines) + ")"


class Result(ShortRepr):
    """A base for dataclasses with `repr=False, eq=False`. `==` compares their arrays and tables whole."""

    def __eq__(self, other: object) -> bool:
        return _same_fields(self, other) if type(other) is type(self) else NotImplemented


def _same_fields(a: Any, b: Any) -> bool:
    return all(_same(getattr(a, field.name), getattr(b, field.name)) for field in fields(a) if field.compare)


def _same(a: Any, b: Any) -> bool:
    """Whether the contents are equal. NaN, which marks a gap, equals NaN."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return type(a) is type(b) and a.shape == b.shape and bool(((a == b) | ((a != a) & (b != b))).all())
    if hasattr(a, "equals") or hasattr(b, "equals"):  # a DataFrame
        return type(a) is type(b) and bool(a.equals(b))
    if is_dataclass(a) and type(a) is type(b):
        return _same_fields(a, b)
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(a == b or (a != a and b != b))


def _short(value: Any) -> str:
    if getattr(value, "ndim", 0) > 1 and (value.size > MOST_ITEMS or not isinstance(value, np.ndarray)):
        kind = "array" if isinstance(value, np.ndarray) else type(value).__name__
        return f"<{' x '.join(map(str, value.shape))} {kind}>"
    if isinstance(value, np.ndarray | list | tuple):
        if len(value) > MOST_ITEMS:
            return f"[{_short(value[0])}, {_short(value[1])}, ..., {_short(value[-1])}]"
        return f"[{', '.join(map(_short, value))}]"
    if isinstance(value, Mapping):
        items = [f"{_short(key)}: {_short(item)}" for key, item in islice(value.items(), MOST_ITEMS)]
        return f"{{{', '.join(items)}{', ...' if len(value) > MOST_ITEMS else ''}}}"
    if isinstance(value, ShortRepr):
        return f"{type(value).__name__}(...)"
    plain = value.item() if isinstance(value, np.generic) else value
    if isinstance(plain, str) and len(plain) > MOST_CHARACTERS:
        return repr(plain[:MOST_CHARACTERS] + "...")
    return f"{plain:.6g}" if isinstance(plain, float | Decimal) else repr(plain)
