"""Work out what several files dropped in together are: training and test rows, features and labels."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from .columns import describe, guess_target
from .encoding import listed
from .errors import InputError
from .tables import ROW_NAMES

_TEST = re.compile(r"(?<![a-z])(test|tst|val)|Test|TEST")
_TRAIN = re.compile(r"train", re.IGNORECASE)
_LABELS = re.compile(r"(?<![A-Za-z])[yY](?![a-z])|[a-z]Y(?![a-z])|^[yY]t|(?i:label|target)")


@dataclass(frozen=True)
class Assembly:
    """`target` is known only where the files show it. `roles` is by file name."""

    frame: pd.DataFrame
    test: pd.DataFrame | None
    target: str | None
    roles: dict[str, str]
    unlabelled: str | None = None  # the name of a test file that lacks the target


def assemble(files: Mapping[str, pd.DataFrame]) -> Assembly:
    """One table; a training and a test table; features and labels; or features and labels for both sets."""
    frames = dict(files)
    if len(frames) == 1:
        ((name, frame),) = frames.items()
        return Assembly(frame, None, None, {name: "the table"})
    narrow = [name for name, frame in frames.items() if len(_values(frame).columns) == 1]
    labels = narrow if len(narrow) < len(frames) - 1 or len(frames) == 2 > len(narrow) else []
    if 2 * len(labels) != len(frames):
        labels = [name for name in narrow if _LABELS.search(name)]
    tables = [name for name in frames if name not in labels]
    if (len(tables), len(labels)) not in ((2, 0), (1, 1), (2, 2)):
        raise InputError(
            f"These {len(frames)} files do not make one data set: {listed(list(frames))}. Give one table, "
            "a training and a test table, or a file of features and a one-column file of labels for each set."
        )
    tables, labels = _training_first(tables), _training_first(labels)
    roles = {}
    sets = []
    for index, (kind, name) in enumerate(zip(("training", "test"), tables, strict=False)):
        roles[name] = f"{kind} {'features' if labels else 'rows'}"
        if labels:
            roles[labels[index]] = f"{kind} labels"
        sets.append(frames[name])
    if len(sets) == 2 and len(sets[0].columns) != len(sets[1].columns) and "Column 1" in sets[0]:
        raise InputError(
            f"Files without a header are matched column by column, but “{tables[0]}” has "
            f"{len(sets[0].columns)} columns and “{tables[1]}” has {len(sets[1].columns)}."
        )
    if len(sets) == 2 and not labels:
        lacking = [name for name in sets[0].columns if name not in sets[1].columns]
        if len(lacking) == 1 and lacking[0] == guess_target(describe(sets[0])):
            return Assembly(sets[0], None, lacking[0], roles | {tables[1]: "rows to predict"}, tables[1])
    target = None
    if labels:
        target = str(_values(frames[labels[0]]).columns[0])
        target = "label" if target.startswith("Column ") else target
        while target in sets[0]:
            target += "_"
        sets = [_join(x, frames[x], y, frames[y], target) for x, y in zip(tables, labels, strict=True)]
    return Assembly(sets[0], sets[1] if len(sets) == 2 else None, target, roles)


def completes(name: str, present: Collection[str]) -> bool:
    """Whether a file is, by their names, the test file for the one training file that is there."""
    return (
        len(present) == 1
        and all(map(_TRAIN.search, present))
        and bool(_TEST.search(name))
        and not _TRAIN.search(name)
    )


def _values(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.drop(columns=ROW_NAMES, errors="ignore")


def _training_first(names: list[str]) -> list[str]:
    if len(names) < 2:
        return names
    rank = {name: bool(_TEST.search(name)) - 2 * bool(_TRAIN.search(name)) for name in names}
    if len(set(rank.values())) == 1:
        raise InputError(
            f"The names {listed(names)} do not say which file is for training and which for testing. "
            "Put “train” or “test” in one name, or give one file alone."
        )
    return sorted(names, key=rank.__getitem__)


def _join(x_name: str, x: pd.DataFrame, y_name: str, y: pd.DataFrame, target: str) -> pd.DataFrame:
    if len(x) != len(y):
        hint = " If just one of them has a header, set it under Reading options." * (
            abs(len(x) - len(y)) == 1
        )
        raise InputError(
            f"Each row of features needs one label, but “{x_name}” has {len(x):,} rows and "
            f"“{y_name}” has {len(y):,}.{hint}"
        )
    return x.assign(**{target: _values(y).iloc[:, 0].to_numpy()})
