"""Give each file its part in a data set. Contents decide what is possible, and names only break ties."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

import pandas as pd

from ..prepare.names import renamed_like
from .file import File
from .likeness import aligned, are_alike


@dataclass(frozen=True)
class Pairing:
    training: File
    training_labels: File | None = None
    test: File | None = None
    test_labels: File | None = None

    @property
    def files(self) -> list[File]:
        return [file for file in vars(self).values() if file is not None]


def best_pairing(files: Sequence[File]) -> Pairing | None:
    """The pairing that uses most files and fits them best, or None if there are only labels."""
    align = cache(aligned)

    def possible() -> Iterator[Pairing]:
        for training in files:
            for labels in _labels_for(training, files):
                if labels is None and training.frame.shape[1] == 1:
                    continue
                yield Pairing(training, labels)
                for test in files:
                    if test not in (training, labels) and (frame := align(training, test)) is not None:
                        yield from _with_test(Pairing(training, labels, test), frame, files)

    files = sorted(files, key=lambda file: file.name)
    pairings = list(possible())
    most = max((len(pairing.files) for pairing in pairings), default=0)
    return max((pairing for pairing in pairings if len(pairing.files) == most), key=_merit, default=None)


def _merit(pairing: Pairing) -> tuple[float, ...]:
    """Reasons to prefer a pairing, the weightiest first."""
    training, labels, test, test_labels = vars(pairing).values()
    labelled = [(x, y) for x, y in ((training, labels), (test, test_labels)) if y is not None]
    frame = aligned(training, test) if test is not None and not labelled else None
    return (
        len(labelled),
        # The table that has the target trains, whatever it is called.
        frame is not None
        and training.suggestion.target_is_sure
        and bool(training.suggestion.lacking_target(frame)),
        sum(y.named_as_labels - x.named_as_labels for x, y in labelled),
        sum(x.training_hint * y.training_hint for x, y in labelled),
        sum(_label_likeness(y) - _label_likeness(x) for x, y in labelled),
        len(labelled) == 2 and are_alike(training, test),
        training.training_hint - (0 if test is None else test.training_hint),
        frame is not None and bool(training.suggestion.lacking(frame)),
        len(training),
        sum(SequenceMatcher(None, x.name, y.name).ratio() for x, y in labelled),
        training.frame.shape[1],
    )


def can_label(labels: File, features: File) -> bool:
    """Whether a file could hold one label for each row of another."""
    if labels is features or len(labels) != len(features) or labels.label_column is None:
        return False
    if labels.named_as_submission or (features.named_as_labels and features.label_column is not None):
        return False
    if labels.frame.shape[1] == 2:  # then its identifiers must be those of the features
        return shared_identifier(features, labels) is not None
    return labels.headerless or labels.label_column not in features.frame


def shared_identifier(features: File, labels: File) -> str | None:
    """The features' column that holds the same identifiers as the label file's first, in any order."""
    if labels.frame.shape[1] == 1 or (labels.frame.columns[1] in features.frame and not labels.headerless):
        return None
    names = list(features.frame.columns)
    identifiers = renamed_like(labels.frame, names).iloc[:, 0]
    name = names[0] if labels.headerless else str(identifiers.name)
    if name not in names or not (identifiers.is_unique and features.frame[name].is_unique):
        return None
    return name if features.frame[name].isin(identifiers).all() else None


def _labels_for(features: File, files: Sequence[File]) -> list[File | None]:
    return [None, *(file for file in files if can_label(file, features))]


def _with_test(pairing: Pairing, frame: pd.DataFrame, files: Sequence[File]) -> Iterator[Pairing]:
    """The pairing, with and without labels for its test file. `frame` is that file, aligned."""
    training, test = pairing.training, pairing.test
    assert test is not None
    if test.holds_labels and (test.named_as_labels or test.named_as_submission):
        return
    if frame.shape[1] == 1 and training.frame.shape[1] > (1 if pairing.training_labels else 2):
        return
    yield pairing
    for labels in _labels_for(test, files)[1:]:
        if labels not in pairing.files and (
            pairing.training_labels or len(training.suggestion.lacking(frame)) == 1
        ):
            yield Pairing(training, pairing.training_labels, test, labels)


def _label_likeness(file: File) -> int:
    """Between two files of one column each: labels are likelier to be classes, or to be named y."""
    if file.label_column is None:
        return 0
    return file.suggestion.columns[file.label_column].looks_like_class + 2 * (
        file.label_column.lower() == "y"
    )
