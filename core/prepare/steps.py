"""The steps from a table to arrays: choose columns, choose rows, split, encode, fill gaps, scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import transform
from ..errors import InputError
from ..inputs import Bools, Floats, Labels, as_count, check_choice
from ..tables.notes import plural
from . import copies, encoding, labels, rows, split_flags
from . import missing_codes as codes
from .columns import differs_only_by_rounding
from .names import require_columns
from .other_files import respelled
from .prepared import Origin, Part, Prepared
from .suggestion import Suggestion, suggest


def prepare(
    frame: pd.DataFrame,
    task: str | None = None,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    test: pd.DataFrame | None = None,
    split: str | None = None,
    test_share: float = 0.3,
    train_rows: int | None = None,
    seed: int = 0,
    missing: str = "fill",
    scaling: str | None = None,
    sample: int | None = None,
    missing_codes: Sequence[float] = (),
    keep_copies_together: bool = False,
) -> Prepared:
    """Training and test rows from a table. A choice left as None is made as `suggest` makes it.

    A `test` table that has the target takes the place of the split. `missing_codes` are numbers that stand
    for a gap. With `keep_copies_together`, no test row is a copy of a training row.
    """
    table = suggest(frame, test=test, target=target, task=task)
    if split is None:
        split = "random" if task and not table.split_column else table.split
    check_choice(split, "split", rows.SPLITS)
    check_choice(missing, "missing", rows.MISSING)
    task, target = table.task, table.target
    scaling = table.scaling if scaling is None else scaling
    features = _checked_features(table, features)
    used = [*features, target]
    stratify_by = target if task == "classification" else None
    has_test_file = table.test is not None and table.in_test(target)
    notes: list[str] = []

    coded = codes.columns_with(missing_codes, table, used)
    kept = _without_rounding_noise(codes.as_gaps(table.frame[used], coded), features)
    labels.check_target(kept[target], task)
    kept = rows.usable(kept, target, missing, "rows", notes)
    matches: list[str] = []
    if table.test is not None and has_test_file:
        require_columns(table.test, used, "The test file")
        known = {n: encoding.categories_of(kept[n]) for n in used if n == stratify_by or _is_text(kept[n])}
        testing, matches = respelled(codes.as_gaps(table.test[used], coded), known)
        training, testing = kept, rows.usable(testing, target, missing, "test rows", notes)
    else:
        if table.test is not None:
            notes.append(f"The test file has no “{target}”, so it gives no test rows.")
        held_out = _held_out(table, kept, split, test_share, train_rows, seed, keep_copies_together)
        training, testing = kept[~held_out], kept[held_out]
    if training.empty:
        raise InputError(f"Training needs at least one row, but the split leaves none of {len(kept):,}.")
    if keep_copies_together and (copied := copies.in_test(table, training, testing, has_test_file)).any():
        notes.append(f"Dropped {plural(int(copied.sum()), 'test row')} that the training rows also have.")
        testing = testing[~copied]
    total = len(training) + len(testing)
    if sample is not None and as_count(sample, "sample", 2, 10**9) < total:
        training, testing = (
            part[~rows.random_rows(part, 1 - sample / total, seed, stratify_by)] if len(part) else part
            for part in (training, testing)
        )
        notes.append(f"A seeded sample: {len(training) + len(testing):,} of {total:,} rows.")

    encoder = encoding.learn(training[features], len(training) + len(testing))
    x_train = encoder.apply(training)
    scaler = transform.learn(x_train, scaling)
    y_train, y_test = labels.as_targets(training[target], testing[target], task)

    def part(source: pd.DataFrame, raw: Floats, y: Labels) -> Part:
        x = scaler.filled(raw)
        return Part(raw, x, x if scaling == "none" else scaler.scaled(x), y, source.index.to_numpy() + 1)

    train_part = part(training, x_train, y_train)
    test_part = part(testing, encoder.apply(testing, "The test file"), y_test) if len(testing) else None
    notes += _filled(encoder, [train_part, test_part] if test_part else [train_part])
    origin = Origin(table, training, testing, has_test_file, tuple(matches), tuple(missing_codes), coded)
    return Prepared(task, target, train_part, test_part, encoder, scaling, scaler, tuple(notes), origin)


def _checked_features(table: Suggestion, features: Sequence[str] | None) -> list[str]:
    if isinstance(features, str):
        features = [features]
    chosen = table.features if features is None else list(dict.fromkeys(map(str, features)))
    if not chosen or table.target in chosen:
        raise InputError(f"Choose at least one feature, other than the target “{table.target}”.")
    require_columns(table.frame, chosen, "The table")
    return chosen


def _is_text(values: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(values)


def _without_rounding_noise(table: pd.DataFrame, features: list[str]) -> pd.DataFrame:
    """A feature that is constant but for rounding is made constant, so that no model can fit the noise."""
    noisy = [n for n in features if table[n].dtype == float and differs_only_by_rounding(table[n].to_numpy())]
    return table.assign(**{name: table[name].clip(upper=table[name].min()) for name in noisy})


def _held_out(
    table: Suggestion,
    kept: pd.DataFrame,
    split: str,
    share: float,
    first: int | None,
    seed: int,
    together: bool,
) -> Bools:
    """Which of the kept rows are test rows."""
    if split == "none":
        return np.zeros(len(kept), dtype=bool)
    if split == "first":
        return kept.index.to_numpy() >= as_count(first, "The number of training rows", 1, len(table.frame))
    if split == "column":
        marked = split_flags.test_rows(table.frame, table.split_column) if table.split_column else None
        if marked is None:
            raise InputError(
                "This split needs a column, such as “set”, that says training or test in every row. "
                "Choose another split."
            )
        return marked[kept.index]
    if not 0 <= share < 1:
        raise InputError(f"The test share must be at least 0 and under 1, but it is {share}.")
    stratify_by = table.target if table.task == "classification" else None
    if together:
        return rows.random_groups(kept, copies.groups(table, kept), share, seed, stratify_by)
    return rows.random_rows(kept, share, seed, stratify_by)


def _filled(encoder: encoding.Encoding, parts: list[Part]) -> list[str]:
    """A note on the numeric gaps that were filled, if there were any."""
    counts = sum(np.isnan(part.raw).sum(axis=0) for part in parts)
    gaps = {name: int(count) for name, count in zip(encoder.names, np.ravel(counts), strict=True) if count}
    if not gaps:
        return []
    where = ", ".join(f"{count:,} in “{name}”" for name, count in list(gaps.items())[:6])
    return [f"Filled {plural(sum(gaps.values()), 'missing value')} from the training rows: {where}."]
