"""Whether a file belongs with another, and whether it adds to a data set or corrects one of its files."""

import numpy as np

from .file import File
from .likeness import aligned, are_alike, column_likeness
from .pairing import best_pairing, can_label


def belongs(file: File, members: list[File], *, may_wait: bool = True) -> bool:
    """Whether a file could be a part, or a new version of a part, of the data set that `members` make.

    With `may_wait`, labels belong even if the features of their rows have yet to come.
    """
    tables = [member for member in members if not member.holds_labels]
    labels = [member for member in members if member.holds_labels]
    if any(are_alike(table, file) or (not file.holds_labels and are_alike(file, table)) for table in tables):
        return True
    if any(can_label(file, member) for member in tables or labels):
        return True
    if not file.holds_labels:
        if len(members) == 1 and can_label(members[0], file):
            return True
        return not tables and any(can_label(y, file) or _may_await(file, y) for y in labels)
    if any(_similar_labels(file, other) for other in labels):
        return may_wait
    return may_wait and (not labels or not tables) and any(_may_await(member, file) for member in members)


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


def _similar_labels(first: File, second: File) -> bool:
    a, b = (file.sample[file.label_column] for file in (first, second))
    return max(column_likeness(a, b), column_likeness(b, a)) >= 0.5


def _may_await(table: File, labels: File) -> bool:
    """Whether labels for other rows could be of this table's data set, with their features still to come."""
    if table.name == labels.name:
        return False
    if abs(len(table) - len(labels)) == 1 or (table.training_hint and labels.training_hint):
        return True
    if table.named_as_features and labels.named_as_labels:
        return True
    if not labels.headerless and labels.label_column in table.frame:
        return True
    return table.headerless == labels.headerless and not table.suggestion.target_is_sure


def _same_kind(old: File, new: File) -> bool:
    """Whether both are features or both are labels. One column can be either, so its values must tell."""
    if old.holds_labels and new.holds_labels:
        return _similar_labels(old, new) and (
            old.named_as_labels == new.named_as_labels or not new.training_hint
        )
    return not (old.holds_labels or new.holds_labels)


def _corrects(new: File, old: File, present: list[File]) -> bool:
    if new.training_hint * old.training_hint:
        return new.training_hint * old.training_hint > 0
    if new.holds_labels:  # it corrects the old labels unless other features of its length lack theirs
        tables = [file for file in present if len(file) == len(new) and not file.holds_labels]
        labels = [file for file in present if len(file) == len(new) and file.holds_labels]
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
