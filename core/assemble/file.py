"""One file's table, and what its contents and its name suggest that it is."""

import re
from functools import cached_property

import pandas as pd

from ..prepare import Suggestion, suggest
from ..prepare.names import is_unnamed, with_text_names, words
from ..prepare.relations import sample_of


class File:
    def __init__(self, name: str, frame: pd.DataFrame) -> None:
        self.name, self.frame = name, with_text_names(frame)
        self.headerless = all(map(is_unnamed, self.frame.columns))
        self._words = " ".join(words(re.split(r"[/\\]", name)[-1]))

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def sample(self) -> pd.DataFrame:
        return sample_of(self.frame)

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest(self.frame)

    @cached_property
    def label_column(self) -> str | None:
        """The file's only column, apart from an identifier before it, or None if it has more."""
        first, *rest = self.frame.columns
        if not rest:
            return str(first)
        return str(rest[0]) if len(rest) == 1 and self.suggestion.columns[first].is_identifier else None

    @property
    def holds_labels(self) -> bool:
        """Whether the file can be no table by itself, or could be labels and is named so or has an id."""
        has_id = words(self.frame.columns[0])[-1:] == ["id"]
        named = self.named_as_labels or self.named_as_submission or has_id
        return self.frame.shape[1] == 1 or (named and self.label_column is not None)

    @property
    def training_hint(self) -> int:
        """Positive if the name speaks of training, negative if of testing, and 0 if of neither."""
        if re.search(r"\b[xy]?(train|trn\b)", self._words):
            return 2
        if re.search(r"\b[xy]?(test|tst\b|holdout)", self._words):
            return -2
        return -1 if re.search(r"\b[xy]?(val|valid|validation|dev|eval)\b", self._words) else 0

    @property
    def named_as_features(self) -> bool:
        return bool(re.search(r"\bx\b|feature", self._words))

    @property
    def named_as_labels(self) -> bool:
        return bool(re.search(r"\by(\b|tr|te|val)|(train|test)y\b|label|target", self._words))

    @property
    def named_as_submission(self) -> bool:
        """A competition's sample of answers looks just like true labels, so only its name can tell."""
        return "submission" in self._words
