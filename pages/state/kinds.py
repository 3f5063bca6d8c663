"""The kinds of parameter, and how a value of each is read from a link and written to one."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, Self

# A link's query: each name with its values, as text.
Query = dict[str, list[str]]
SMALLEST_STEP, LARGEST_STEP = 1e-100, 1e100


@dataclass(frozen=True)
class Parameter:
    """Free text, such as a file's name, unless a subclass narrows it.

    `scope` says what a value belongs to, and so how far it follows the visitor. `affects` decides whether
    it enters captions ("numbers") and cache keys (also "picture"). `pages` is empty for every page.
    A `pinned` value stays in the link even if it is the default. `values` and `default_is` stand in the docs
    where the data decides them.
    """

    name: str
    label: str
    _: KW_ONLY
    group: str = "model"
    scope: Literal["visit", "data", "page"] = "page"
    affects: Literal["numbers", "picture", "layout"] = "numbers"
    pages: tuple[str, ...] = ()
    default: Any = None
    control: Literal["field", "segments", "slider"] = "field"
    pinned: bool = False
    help: str | None = None
    values: str = ""
    default_is: str = ""

    def parse(self, texts: list[str]) -> Any:
        """The value that a link's texts stand for. Raises ValueError if there is none."""
        return texts[-1]

    def nearest(self, value: Any) -> Any:
        """The allowed value that is nearest to `value`."""
        return value

    def including(self, value: Any) -> Self:
        """The parameter, with `value` among the steps of its control."""
        return self

    def shown(self, value: Any) -> str:
        return ", ".join(written(value))


@dataclass(frozen=True)
class Choice(Parameter):
    """`options` maps each value, as a link spells it, to its wording. The first is the usual default."""

    options: Mapping[str, str] = field(default_factory=dict)

    def parse(self, texts: list[str]) -> str:
        by_wording = {wording: value for value, wording in self.options.items()}
        if texts[-1] not in self.options and texts[-1] not in by_wording:
            raise ValueError
        return texts[-1] if texts[-1] in self.options else by_wording[texts[-1]]

    def nearest(self, value: str | None) -> str:
        return next(iter(self.options), "") if value is None else value

    def shown(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True)
class Steps(Choice):
    """A positive number. Its slider has the usual `options`, and one more for any other that is typed."""

    def parse(self, texts: list[str]) -> str:
        text = "∞" if texts[-1].strip().lower() in ("inf", "infinity") else texts[-1].strip()
        if text in self.options:
            return text
        (value,) = _finite_numbers(text)
        text = f"{value:.12g}"
        if not (text in self.options or SMALLEST_STEP <= value <= LARGEST_STEP):
            raise ValueError
        return text

    def including(self, value: str) -> Self:
        steps = sorted({*self.options, value}, key=lambda text: float(text.replace("∞", "inf")))
        return replace(self, options={text: text for text in steps})


@dataclass(frozen=True)
class Names(Parameter):
    """Any of `options`, with commas between them or with the name repeated."""

    options: tuple[str, ...] = ()

    def parse(self, texts: list[str]) -> tuple[str, ...]:
        names = {name.strip() for text in texts for name in text.split(",")} - {""}
        if not names <= set(self.options):
            raise ValueError
        return tuple(name for name in self.options if name in names)

    def nearest(self, value: tuple[str, ...] | None) -> tuple[str, ...]:
        return value or ()


@dataclass(frozen=True)
class Several(Parameter):
    """Any number of `options`. A link repeats the name for each. `set_aside` is not an option just now."""

    options: tuple[str, ...] = ()
    set_aside: str = ""

    def parse(self, texts: list[str]) -> list[str]:
        chosen = [text for text in dict.fromkeys(texts) if text not in ("", self.set_aside)]
        if not set(chosen) <= set(self.options) or (not chosen and any(texts)):
            raise ValueError
        return chosen


@dataclass(frozen=True)
class Switch(Parameter):
    def parse(self, texts: list[str]) -> bool:
        if texts[-1] not in ("0", "1"):
            raise ValueError
        return texts[-1] == "1"

    def nearest(self, value: bool | None) -> bool:
        return bool(value)

    def shown(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True)
class Number(Parameter):
    """A number from `low` to `high`, which is whole if `low` is an int."""

    low: float = 0
    high: float = math.inf
    step: float | None = None

    def parse(self, texts: list[str]) -> float:
        (value,) = _finite_numbers(texts[-1])
        if isinstance(self.low, int) and not value.is_integer():
            raise ValueError
        return value

    def nearest(self, value: float | None) -> float | None:
        return None if value is None else type(self.low)(max(self.low, min(self.high, value)))


@dataclass(frozen=True)
class Numbers(Parameter):
    """Numbers with commas between them: `count` of them, or any number if that is 0."""

    count: int = 0

    def parse(self, texts: list[str]) -> tuple[float, ...]:
        values = _finite_numbers(texts[-1])
        if self.count and len(values) != self.count:
            raise ValueError
        return values


def written(value: object) -> list[str]:
    """A value as a link spells it. A list repeats the name, and a tuple is joined by commas."""
    if isinstance(value, list):
        return [text for item in value for text in written(item)] or [""]
    if isinstance(value, tuple):
        return [",".join(written(list(value)))]
    if isinstance(value, bool):
        return [str(int(value))]
    return [str(value).removesuffix(".0") if isinstance(value, float) else str(value)]


def _finite_numbers(text: str) -> tuple[float, ...]:
    values = tuple(float(part) for part in text.split(","))
    if not all(map(math.isfinite, values)):
        raise ValueError
    return values
