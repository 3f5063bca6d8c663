"""Whether a file belongs with another, and whether it adds to a data set or corrects one of its files."""

import numpy as np

from .file import File
from .likeness import aligned, are_alike, column_likeness
from .pairing import best_pairing, can_label


def belong_together(first: File, second: File) -> bool:
    """Whether two files could be parts, or versions of one part, of the same data set."""
    if _holds_labels(first) and _holds_labels(second):
        a, b = (file.sample[file.label_column] for file in (first, second))
        return len(first) == len(second) or max(column_likeness(a, b), column_likeness(b, a)) >= 0.5
    for table, other in ((first, second), (second, first)):
        if can_label(other, table) or (table.frame.shape[1] > 1 and are_alike(table, other)):
            return True
        if _holds_labels(other) and table.name != other.name and _may_await(table, other):
            return True
    return False


def replaced_by(added: list[File], old: list[File]) -> list[File]:
    """The old files that the added ones take the place of."""
    names = {file.name for file in added}
    gone = [file for file in old if file.name in names]
    for new in added:
        if any(new.name == file.name for file in old):
            continue
        kept = [file for file in old if file not in gone]
        same_kind = [file for file in kept if _same_kind(file, new)]
        corrected = [file for file in same_kind if _corrects(new, file, kept)]
        if not corrected and len(same_kind) + sum(_same_kind(file, new) for file in added) > 2:
            pairing = best_pairing(old)
            corrected = [
                f for f in same_kind if pairing and f not in (pairing.training, pairing.training_labels)
            ]
        gone += corrected[:1]
    return gone


def _holds_labels(file: File) -> bool:
    named = file.named_as_labels or file.named_as_submission
    return file.frame.shape[1] == 1 or (named and file.label_column is not None)


def _may_await(table: File, labels: File) -> bool:
    """Whether labels for other rows could be of this table's data set, with their features still to come."""
    if abs(len(table) - len(labels)) == 1 or (table.training_hint and labels.training_hint):
        return True
    if not labels.headerless and labels.label_column in table.frame:
        return True
    return table.headerless == labels.headerless and not table.suggestion.target_is_sure


def _same_kind(old: File, new: File) -> bool:
    """Whether both are features or both are labels."""
    if _holds_labels(old) and _holds_labels(new):
        return old.named_as_labels == new.named_as_labels or (
            len(old) == len(new) and _mostly_equal(old, new)
        )
    return not (_holds_labels(old) or _holds_labels(new))


def _corrects(new: File, old: File, present: list[File]) -> bool:
    if new.training_hint * old.training_hint:
        return new.training_hint * old.training_hint > 0
    if _holds_labels(new):  # it corrects the old labels unless other features of its length lack theirs
        tables = [file for file in present if len(file) == len(new) and not _holds_labels(file)]
        labels = [file for file in present if len(file) == len(new) and _holds_labels(file)]
        return (
            len(old) == len(new)
            and len(labels) >= len(tables) > 0
            and (not labels[1:] or _mostly_equal(old, new))
        )
    return _mostly_equal(old, new)


def _mostly_equal(old: File, new: File) -> bool:
    """Whether two tables are versions of one: the same cells in the same places, or mostly the same rows."""
    frame = aligned(old, new)
    if frame is None or not 0.8 <= len(new) / len(old) <= 1.25:
        return False
    shared = [name for name in old.frame.columns if name in frame and frame[name].notna().any()]
    if len(shared) < old.frame.notna().any().sum():  # rows without their target are rows to predict
        return False
    before, after = old.frame[shared].astype("str").fillna(""), frame[shared].astype("str").fillna("")
    if len(before) == len(after) and np.mean(before.to_numpy() == after.to_numpy()) >= 0.75:
        return True
    distinct = before.drop_duplicates()
    found = len(distinct.merge(after.drop_duplicates()))
    return bool(2 * len(distinct) > len(before) and found >= 0.75 * len(distinct))
