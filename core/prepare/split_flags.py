"""Find a column that says which rows are for training and which for testing."""

import numpy as np
import pandas as pd

from ..inputs import Bools
from .names import words
from .relations import is_unrelated, sample_of
from .spelling import TRUTH, distinct_texts, plain

SET_COLUMN = "set"
TRAINING = {"train", "training"}
TEST = {"test", "testing", "holdout"}
VALIDATION = {"val", "valid", "validation", "dev", "eval"}
_FILLERS = {
    "is",
    "in",
    "for",
    "use",
    "used",
    "set",
    "data",
    "row",
    "sample",
    "split",
    "flag",
    "public",
    "private",
}


def find_split_flag(frame: pd.DataFrame) -> str | None:
    """The name of the last such column, or None."""
    return next((name for name in frame.columns[::-1] if test_rows(frame, name) is not None), None)


def test_rows(frame: pd.DataFrame, name: str) -> Bools | None:
    """The rows that a column marks for testing, or None if it is no split flag.

    A flag holds words such as Train and Test, or holds true and false under a name such as `is_train`.
    """
    subject = set(words(name)) - _FILLERS
    if len(subject) == 1 and subject <= TRAINING | TEST | VALIDATION:
        marked = _from_truth_values(frame, name, marks_training=subject <= TRAINING)
        if marked is not None:
            return marked
    if pd.api.types.is_numeric_dtype(frame[name]) or frame.empty:
        return None
    if _word(str(frame[name].iloc[0])) not in TRAINING | TEST | VALIDATION:
        return None
    codes, texts = distinct_texts(frame[name])
    sets = [_word(text) for text in texts]
    if not set(sets) <= TRAINING | TEST | VALIDATION or not (TRAINING & set(sets) or name == SET_COLUMN):
        return None
    held_out = TEST if TEST & set(sets) else VALIDATION
    return np.array([word in held_out for word in sets])[codes]


def _word(text: str) -> str:
    return "".join(word for word in words(text) if word not in _FILLERS and not word.isdigit())


def _from_truth_values(frame: pd.DataFrame, name: str, marks_training: bool) -> Bools | None:
    codes, texts = distinct_texts(frame[name])
    if len(texts) != 2 or not all(plain(text) in TRUTH for text in texts):
        return None
    is_test = np.array([TRUTH[plain(text)] != marks_training for text in texts])[codes]
    # A bare "test" may be a medical test, and a bare "training" a course that some people took.
    if len(words(name)) == 1 and name.lower() != "train" and not is_unrelated(name, sample_of(frame)):
        return None
    return is_test if len(words(name)) > 1 or is_test.mean() <= 0.5 else None
