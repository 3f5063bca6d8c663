"""Short reprs, so that a result with large arrays fits on a line or two of a notebook."""

from dataclasses import fields
from typing import Any

import numpy as np


class ShortRepr:
    """A base for dataclasses with `repr=False`. It shows only the ends or the shape of a large array."""

    def __repr__(self: Any) -> str:
        shown = (f"{field.name}={_short(getattr(self, field.name))}" for field in fields(self) if field.repr)
        return f"{type(self).__name__}({', '.join(shown)})"


def _short(value: object) -> str:
    if isinstance(value, np.ndarray) and value.ndim > 1 and value.size > 6:
        return f"<{' x '.join(map(str, value.shape))} array>"
    if isinstance(value, np.ndarray | list):
        if len(value) > 6:
            return f"[{_short(value[0])}, {_short(value[1])}, ..., {_short(value[-1])}]"
        return f"[{', '.join(map(_short, value))}]"
    if isinstance(value, ShortRepr):
        return f"{type(value).__name__}(...)"
    plain = value.item() if isinstance(value, np.generic) else value
    return f"{plain:.4g}" if isinstance(plain, float) else repr(plain)
