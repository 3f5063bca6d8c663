"""The names that stand before an answer's numbers, and the k, degree or row that they give each number."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..inputs import Floats, Ints
from ..reprs import Result

SUBSCRIPTED = re.compile(r"(.*?)[_\[({^= ]*([0-9]{1,9})[\])}]?")
# What the numbers of a list can be told apart by.
KEYS = {
    "k": re.compile(r"(k|n_neighbor)s?(_values?|_list)?"),
    "degree": re.compile(r"(deg|degree|order|power)s?(_values?|_list)?"),
    "row": re.compile(r"(row|point|sample)s?|support_"),
    "": re.compile(r"|i|idx|index|indices"),
}


@dataclass(frozen=True)
class Name:
    """`text` as typed. alpha_2, α₂ and alpha[2] have the `subscript` 2; `stem` is the rest, in lower case."""

    text: str
    stem: str
    subscript: int | None

    @classmethod
    def of(cls, text: str) -> "Name":
        plain = unicodedata.normalize("NFKC", text).lower()
        found = SUBSCRIPTED.fullmatch(plain)
        return cls(text, found[1], int(found[2])) if found else cls(text, plain, None)

    @property
    def words(self) -> set[str]:
        """The parts of a name such as model.coef_ or trainError."""
        stem = self.text[: len(self.stem)] if self.text.isascii() else self.stem
        return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem).lower()))

    @property
    def is_label(self) -> bool:
        """Whether this gives a k, degree or row, as "k = 3:" and "3:" do."""
        return self.key is not None and self.subscript is not None

    @property
    def key(self) -> str | None:
        """Which of the KEYS this names, if any."""
        return next((key for key, pattern in KEYS.items() if pattern.fullmatch(self.stem)), None)


@dataclass
class Group:
    """The numbers at `places`, which follow `names`. As a header, the names are in `fields` cells."""

    names: list[Name] = field(default_factory=list)
    fields: int = 1
    places: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(name.text for name in self.names)


@dataclass(frozen=True, repr=False, eq=False)
class Numbers(Result):
    """`tolerances` is half a unit of each number's last digit, and 0 for a fraction.

    With `percent`, the values have been divided by 100. `index` has each number's k, degree or row, and `key`
    says which, if the text does. `names` has every name, and `trailing` those after the last number.
    """

    _shown = "values"

    values: Floats
    tolerances: Floats
    percent: bool
    index: Ints | None
    key: str
    groups: tuple[Group, ...]
    names: tuple[Name, ...]
    trailing: tuple[Name, ...]


def subscripts(numbers: Numbers, key: str, example: str) -> tuple[list[int], list[Name]]:
    """The places of the numbers with names like error_3, and those names; nothing for a plain list.

    The list is to run over `key`. Names that leave its order in doubt are refused, with `example` as advice.
    """
    keys = (None, "", key, "k") if key == "degree" else (None, "", key)  # sheet B calls the degree k
    if numbers.key not in keys:
        raise InputError(f"These numbers are given by {numbers.key}, but this check needs them by {key}.")
    groups = numbers.groups
    numbered = [[name for name in group.names if name.subscript is not None] for group in groups]
    has_title = len(groups) == 1 and len(numbered[0]) == 1 and len(groups[0].places) > 1
    if numbers.index is not None or has_title or not any(numbered):
        # Only the last word counts, as the first number may also have a title.
        last_words = [group.names[-1] for group in groups if group.names]
        repeat_index = numbers.index is not None and [name.subscript for name in last_words] == list(
            numbers.index
        )
        is_interrupted = numbers.index is None and bool(last_words) and not groups[0].names
        if is_interrupted or len({name.stem if repeat_index else name.text for name in last_words}) > 1:
            raise unknown_names((group.text for group in groups), f"Paste one list, or write {example}.")
        return [], []
    places, names = [], []
    for group, own in zip(groups, numbered, strict=True):
        if own and len(group.places) in (1, len(own)):  # alpha_2 = alpha_4 = 0.1 has one number for both
            places += group.places if len(group.places) > 1 else group.places * len(own)
            names += own
        elif own or key != "row" or numbers.values[group.places].any():  # "the rest = 0" goes without saying
            raise InputError(f"Some of these numbers have no {key} of their own. Write {example}.")
    if len({name.stem for name in names}) > 1 or names[0].key not in keys:
        raise unknown_names((name.text for name in names), f"Paste one list, or write {example}.")
    return places, names


def check_once(index: Ints, key: str) -> None:
    values, counts = np.unique(index, return_counts=True)
    if counts.max() > 1:
        raise InputError(f"There are {counts.max()} numbers for {key} {values[counts.argmax()]}. Give one.")


def unknown_names(texts: Iterable[str], advice: str) -> InputError:
    shown = ", ".join(f"“{text[:30]}”" for text in list(dict.fromkeys(filter(None, texts)))[:3])
    return InputError(f"It is not clear what is meant here by {shown}. {advice}")
