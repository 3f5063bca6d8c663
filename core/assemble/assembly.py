"""Put paired files together as a training table and a test table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from ..errors import InputError
from ..prepare.names import is_unnamed, listed
from ..reprs import Result
from ..tables import Table
from .file import File
from .likeness import aligned
from .pairing import Pairing, best_pairing, shared_identifier


class IncompleteError(InputError):
    """The files cannot be used until another one comes. The message says which."""


@dataclass(frozen=True, repr=False, eq=False)
class Assembly(Result):
    """`target` is known only where the files show it. `roles` and `tables` are by file name."""

    frame: pd.DataFrame
    test: pd.DataFrame | None
    target: str | None
    roles: dict[str, str]
    unlabelled: str | None = None  # the name of the file of rows to predict
    to_predict: pd.DataFrame | None = None  # those rows, under the training table's column names
    tables: dict[str, Table] = field(default_factory=dict)
    _shown = "frame test target roles"


def assemble(frames: Mapping[str, pd.DataFrame]) -> Assembly:
    """One data set from a table, perhaps a test table, and perhaps a file of labels for each."""
    files = [File(name, frames[name]) for name in sorted(frames)]
    pairing = best_pairing(files)
    if pairing is None:
        raise IncompleteError(
            f"There is only one column in {listed(sorted(frames))}, and a model needs features and a target. "
            "Add the file with the other columns, or check the separator."
            if files
            else "There are no files. Add a table."
        )
    spare = {file.name: _spare_role(file, pairing) for file in files if file not in pairing.files}
    training, labels, test, test_labels = vars(pairing).values()
    frame, target = training.frame, None
    other = None if test is None else aligned(training, test)
    roles = {training.name: "the table" if len(files) == 1 else "training rows"}
    if labels is not None:
        target = "label" if is_unnamed(labels.label_column) else labels.label_column
        while target in frame:
            target += "_"
        frame = frame.assign(**{target: _labels_in_order(training, labels)})
        roles = {training.name: "training features", labels.name: "training labels"}
    if test is None or other is None:
        return Assembly(frame, None, target, roles | spare)
    if test_labels is not None:
        target = target or training.suggestion.lacking(other)[0]
        other = other.assign(**{target: _labels_in_order(test, test_labels)})
        roles |= {test.name: "test features", test_labels.name: "test labels"}
        if labels is None and (test.training_hint, len(test)) > (training.training_hint, len(training)):
            # The table with its own labels only gave the column names. It is the one that tests.
            frame, other = other[[name for name in frame if name in other]], frame
            roles = {
                test.name: "training features",
                test_labels.name: "training labels",
                training.name: "test rows",
            }
        return Assembly(frame, other, target, roles | spare)
    lacked = target or training.suggestion.lacking_target(other)
    if lacked is None or (lacked in other and other[lacked].notna().any()):
        return Assembly(frame, other, target, roles | {test.name: "test rows"} | spare)
    if target or training.suggestion.target_is_sure or len(training.suggestion.lacking(other)) == 1:
        target = lacked
    return Assembly(frame, None, target, roles | {test.name: "rows to predict"} | spare, test.name, other)


def _labels_in_order(features: File, labels: File) -> pd.Series:
    """One label for each row of features: by identifier where both files have one, else row by row."""
    values = labels.frame[labels.label_column]
    if identifier := shared_identifier(features, labels):
        return features.frame[identifier].map(values.set_axis(labels.frame.iloc[:, 0]))
    return values


def _spare_role(file: File, pairing: Pairing) -> str:
    """What to say of a file that has no part yet. One that can never have a part is refused."""
    if file.named_as_submission and file.label_column:
        return "a sample of answers, not used"
    unlabelled = [
        features
        for features, labels in (
            (pairing.training, pairing.training_labels),
            (pairing.test, pairing.test_labels),
        )
        if features is not None and labels is None
    ]
    if file.holds_labels and len(pairing.files) < 4:
        for features in unlabelled:
            if abs(len(features) - len(file)) == 1 or (file.training_hint == features.training_hint != 0):
                raise InputError(
                    f"Each row of features needs one label, but “{features.name}” has {len(features):,} rows "
                    f"and “{file.name}” has {len(file):,}. Correct a file, or say under Reading options "
                    "whether there is a header."
                )
        return f"labels, waiting for a file with their {len(file):,} rows of features"
    training = pairing.training
    if pairing.test is not None and aligned(training, file) is not None:
        raise InputError(
            f"A data set has one training and one test table, but there are more: "
            f"{listed([training.name, pairing.test.name, file.name])}. Remove one."
        )
    if training.headerless or file.headerless:
        raise InputError(
            f"Files without a header are matched column by column, but “{training.name}” has "
            f"{training.frame.shape[1]} columns and “{file.name}” has {file.frame.shape[1]}. Give each alone."
        )
    raise InputError(
        f"“{file.name}” does not belong with “{training.name}”: its columns are {listed(list(file.frame))}, "
        f"not {listed(list(training.frame))}. Rename them, or give each file alone."
    )
