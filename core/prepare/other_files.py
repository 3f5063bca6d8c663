"""Make the values of a test file, or of rows to predict, mean what they mean in the training rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..tables.notes import plural
from .names import listed
from .spelling import GAP, distinct_texts, match, plain

Categories = Mapping[str, Sequence[str] | None]


def respelled(frame: pd.DataFrame, categories: Categories) -> tuple[pd.DataFrame, list[str]]:
    """The table with each category in its training spelling, and a sentence for each less obvious match."""
    frame, sentences = frame.copy(deep=False), []
    for column, known in categories.items():
        if known is None or column not in frame:
            continue
        codes, texts = distinct_texts(frame[column])
        found = match(texts, known)
        spelled = [None if text == GAP else found.get(text, text) for text in texts]
        frame[column] = pd.array(spelled, dtype="str").take(codes)
        if changed := [text for text, name in found.items() if plain(text) != plain(name)]:
            pairs = ", ".join(f"“{text}” as “{found[text]}”" for text in changed[:4])
            sentences.append(f"In “{column}”, values are read as the training rows spell them: {pairs}.")
    return frame, sentences


def unseen_values(frame: pd.DataFrame, categories: Categories, noun: str) -> list[str]:
    """A sentence for each column with categories that training never saw. `noun` is what to call a row."""
    sentences = []
    for column, known in categories.items():
        if known is None:
            continue
        codes, texts = distinct_texts(frame[column])
        if unseen := {t: int(n) for t, n in zip(texts, np.bincount(codes), strict=True) if t not in known}:
            sentences.append(
                f"In {plural(sum(unseen.values()), noun)}, “{column}” has a value that no training row has: "
                f"{listed(sorted(unseen, key=lambda text: -unseen[text]))}. "
                "It counts as none of the known ones."
            )
    return sentences
