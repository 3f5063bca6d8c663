"""From a table to the training and test arrays that a model takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from . import columns, encoding, splits, transform
from .errors import InputError
from .inputs import Bools, Floats, Ints, Labels, as_count, check_choice

SPLITS = ("random", "first", "none", "column")
MISSING = ("fill", "drop")
SWAMPING_SHARE = 0.9


@dataclass(frozen=True)
class Part:
    """Training or test rows, in the file's order. `rows` are the file's data rows, counted from 1."""

    raw: Floats  # own units, NaN for a gap: what cross-validation starts from
    x: Floats  # own units, gaps filled
    scaled: Floats
    y: Labels
    rows: Ints

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True)
class Prepared:
    task: str
    target: str
    train: Part
    test: Part | None
    encoding: encoding.Encoding
    scaling: str
    transform: transform.Transform
    notes: tuple[str, ...]
    table_columns: tuple[str, ...]

    @cached_property
    def features(self) -> tuple[str, ...]:
        return self.encoding.names

    @cached_property
    def classes(self) -> Labels:
        return np.unique(self.train.y)

    @property
    def parts(self) -> dict[str, Part]:
        return {"training": self.train} | ({"test": self.test} if self.test else {})

    @property
    def scale(self) -> Floats | None:
        """What k-NN divides each feature's differences by."""
        return None if self.scaling == "none" else self.transform.scale

    def arrays(self, form: str = "x") -> tuple[Floats, Labels, Floats | None, Labels | None]:
        """x_train, y_train, x_test, y_test, with x as `Part.x`, `Part.scaled` or `Part.raw`."""
        x_test, y_test = (getattr(self.test, form), self.test.y) if self.test else (None, None)
        return getattr(self.train, form), self.train.y, x_test, y_test

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows in the training rows' own units, encoded and filled as they were."""
        if all(str(name).startswith("Column ") for name in frame.columns):
            # Without a header, only the number of columns can say which is which.
            unlabelled = [name for name in self.table_columns if name != self.target]
            layouts = {
                len(names): names
                for names in (list(self.encoding.categories), unlabelled, self.table_columns)
            }
            if len(frame.columns) not in layouts and "Column 1" in self.table_columns:
                raise InputError(
                    f"A table without a header must have {' or '.join(map(str, layouts))} columns, in the "
                    f"training table's order, but this one has {len(frame.columns)}."
                )
            frame = frame.set_axis(list(layouts.get(len(frame.columns), frame.columns)), axis=1)
        return self.transform.filled(self.encoding.apply(frame))

    @cached_property
    def swamping(self) -> tuple[tuple[str, ...], float] | None:
        """The few unscaled features that make up nearly all of the mean squared distance, and their share."""
        varies = np.ptp(self.train.x, axis=0) > 0
        if self.scaling != "none" or varies.sum() < 2:
            return None
        spread = transform.learn(self.train.x, "standard").scale * varies
        order = np.argsort(-spread, kind="stable")
        shares = np.cumsum((spread[order] / spread.max()) ** 2)
        shares /= shares[-1]
        # With many features, three quarters from one of them is already far more than its due.
        count = 1 if varies.sum() >= 4 and shares[0] >= 0.75 else int(np.argmax(shares >= SWAMPING_SHARE)) + 1
        if count > max(1, varies.sum() // 5):
            return None
        return tuple(self.features[index] for index in order[:count]), float(shares[count - 1])


def prepare(
    frame: pd.DataFrame,
    task: str,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    test: pd.DataFrame | None = None,
    split: str = "random",
    test_share: float = 0.3,
    train_rows: int | None = None,
    seed: int = 0,
    missing: str = "fill",
    scaling: str = "none",
    sample: int | None = None,
) -> Prepared:
    """Choose columns, drop or fill gaps, split and scale. A `test` table takes the place of the split."""
    check_choice(task, "task", columns.TASKS)
    check_choice(split, "split", SPLITS)
    check_choice(missing, "missing", MISSING)
    if target is None or features is None:
        described = columns.describe(frame)
        target = columns.guess_target(described, task) if target is None else target
        features = columns.guess_features(described, target) if features is None else features
    if not features or target in features:
        raise InputError(f"Choose at least one feature, other than the target “{target}”.")
    used = [*features, target]
    encoding.require_columns(frame, used, "The table")
    _check_target(frame[target], task)
    frame = frame.reset_index(drop=True)
    notes: list[str] = []
    kept = _usable_rows(frame, used, missing, notes)
    if test is not None:
        encoding.require_columns(test, used, "The test file")
        training, testing = kept, _usable_rows(test.reset_index(drop=True), used, missing, notes, "test ")
    else:
        held_out = _held_out(
            frame, kept, target if task == "classification" else None, split, test_share, train_rows, seed
        )
        training, testing = kept[~held_out], kept[held_out]
    if training.empty:
        raise InputError(f"Training needs at least one row, but the split leaves none of {len(kept):,}.")
    total = len(training) + len(testing)
    if sample is not None and as_count(sample, "sample", 2, 10**9) < total:
        training, testing = (_sample(p, target, task, sample / total, seed) for p in (training, testing))
        notes.append(f"A seeded sample: {len(training) + len(testing):,} of {total:,} rows.")

    encoder = encoding.learn(training[list(features)], len(training) + len(testing))
    raw = encoder.apply(training)
    scaler = transform.learn(raw, scaling)
    y_train, y_test = _targets(training[target], testing[target], task)

    def part(table: pd.DataFrame, x: Floats, y: Labels) -> Part:
        filled = scaler.filled(x)
        return Part(
            x, filled, filled if scaling == "none" else scaler.scaled(x), y, table.index.to_numpy() + 1
        )

    test_part = part(testing, encoder.apply(testing, "The test file"), y_test) if len(testing) else None
    gaps = training[list(features)].isna().sum() + testing[list(features)].isna().sum()
    if gaps.any():
        counts = ", ".join(f"{count:,} in “{name}”" for name, count in gaps[gaps > 0].head(6).items())
        notes.append(f"Filled {gaps.sum():,} missing values from the training rows: {counts}.")
    return Prepared(
        task,
        target,
        part(training, raw, y_train),
        test_part,
        encoder,
        scaling,
        scaler,
        tuple(notes),
        tuple(frame.columns),
    )


def _check_target(values: pd.Series, task: str) -> None:
    column = columns.describe(values.to_frame())[str(values.name)]
    if task == "regression" and not column.numeric:
        raise InputError(
            f"Regression needs a numeric target, but “{column.name}” holds text. "
            "Choose another target, or open a classification page."
        )
    if task == "classification" and column.distinct > 1 and not column.can_be_class:
        kind = (
            "is continuous: it has"
            if column.numeric
            else f"is past the limit of {columns.MAX_CLASSES}: it has"
        )
        raise InputError(
            f"Classification needs a target of classes, but “{column.name}” {kind} {column.distinct:,} "
            f"different values in {column.rows:,} rows. Choose another target"
            + (", or open the Regression page." if column.numeric else ".")
        )


def _usable_rows(
    frame: pd.DataFrame, used: list[str], missing: str, notes: list[str], kind: str = ""
) -> pd.DataFrame:
    table = frame[used]
    unlabelled = table[used[-1]].isna()
    incomplete = table.isna().any(axis=1) & ~unlabelled if missing == "drop" else unlabelled & False
    for dropped, reason in ((unlabelled, f"without “{used[-1]}”"), (incomplete, "with a missing feature")):
        if dropped.any():
            notes.append(f"Dropped {dropped.sum():,} of {len(table):,} {kind}rows {reason}.")
    kept = table[~(unlabelled | incomplete)]
    if kept.empty:
        raise InputError(
            f"None of the {len(table):,} {kind}rows has all the values needed. "
            "Choose other columns, or fill missing values instead of dropping their rows."
        )
    return kept


def _held_out(
    frame: pd.DataFrame,
    kept: pd.DataFrame,
    strata: str | None,
    split: str,
    share: float,
    first: int | None,
    seed: int,
) -> Bools:
    if split == "column":
        if not columns.marks_sets(frame):
            raise InputError("This split needs a column “set” that says training or test in every row.")
        return (frame.loc[kept.index, columns.SET_COLUMN] == "test").to_numpy()
    if split == "first":
        return kept.index.to_numpy() >= as_count(first, "The number of training rows", 1, len(frame))
    if split == "none":
        return np.zeros(len(kept), dtype=bool)
    if not 0 <= share < 1:
        raise InputError(f"The test share must be at least 0 and under 1, but it is {share}.")
    return splits.random_test_rows(len(kept), share, seed, None if strata is None else _codes(kept[strata]))


def _sample(table: pd.DataFrame, target: str, task: str, share: float, seed: int) -> pd.DataFrame:
    if table.empty:
        return table
    strata = _codes(table[target]) if task == "classification" else None
    return table[~splits.random_test_rows(len(table), 1 - share, seed, strata)]


def _codes(labels: pd.Series) -> Ints:
    return np.asarray(pd.factorize(labels, sort=True)[0])


def _targets(train: pd.Series, test: pd.Series, task: str) -> tuple[Labels, Labels]:
    if task == "regression":
        return train.to_numpy(float), encoding.as_numbers(test, "The test file")
    y_train = as_classes(train)
    classes = np.unique(y_train)
    if len(classes) < 2:
        raise InputError(
            f"Classification needs at least two classes, but all {len(train):,} training rows have "
            f"“{classes[0]}” as “{train.name}”. Choose another target or a random split."
        )
    # Labels are matched as text, without case, because two files are typed separately.
    names = encoding.as_text(pd.Series(classes))
    spellings = dict(zip(names.str.casefold(), range(len(classes)), strict=True))
    spellings |= dict(zip(names, range(len(classes)), strict=True))
    test_codes, labels = pd.factorize(encoding.as_text(test))
    found = [spellings.get(label, spellings.get(label.casefold())) for label in labels]
    if unseen := [label for label, index in zip(labels, found, strict=True) if index is None]:
        raise InputError(
            f"The test rows have the class {encoding.listed(unseen)}, but no training row does, so it could "
            "never be predicted. Use a random split, or add training rows of that class."
        )
    return y_train, classes[np.array(found, dtype=int)[test_codes]]


def as_classes(labels: pd.Series) -> Labels:
    """Labels as an array of text, of integers where all are whole, or else of floats."""
    if not pd.api.types.is_numeric_dtype(labels):
        codes, names = pd.factorize(labels)
        return np.array(list(names), dtype=str)[codes]
    values = labels.to_numpy(float)
    whole = (values == np.rint(values)).all() and (np.abs(values) < 2**53).all()
    return values.astype(np.int64) if whole else values
