"""Something about the data that the user should know, and what one click can do about it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """`remedy` is a button's label, and `change` holds the arguments of `prepare` that the click sets."""

    message: str
    remedy: str | None = None
    change: dict[str, Any] = field(default_factory=dict)
