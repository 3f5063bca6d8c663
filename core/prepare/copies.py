"""Notice test rows that are copies of training rows, and so test only a model's memory."""

import pandas as pd

from ..inputs import Bools, Ints
from .findings import Finding
from .relations import sample_of
from .suggestion import Suggestion

LEAST_SHARE = 0.05


def find(
    table: Suggestion, training: pd.DataFrame, testing: pd.DataFrame, has_test_file: bool
) -> list[Finding]:
    """A finding if many test rows are copies, unless rows of such few values would repeat anyway."""
    if testing.empty:
        return []
    rows = _whole_rows(table, training, testing, has_test_file)
    copied = int(_copied(rows, len(training)).sum())
    if copied < max(3, LEAST_SHARE * len(testing)) or _repeat_by_chance(rows):
        return []
    return [
        Finding(
            f"{copied:,} of the {len(testing):,} test rows are copies of training rows, “{table.target}” "
            "included, so the test error is lower than it would be on new rows.",
            "Keep copies on one side",
            {"keep_copies_together": True},
        )
    ]


def in_test(table: Suggestion, training: pd.DataFrame, testing: pd.DataFrame, has_test_file: bool) -> Bools:
    """Which test rows are copies of a training row."""
    return _copied(_whole_rows(table, training, testing, has_test_file), len(training))


def groups(table: Suggestion, kept: pd.DataFrame) -> Ints:
    """A number for each row, shared by its copies."""
    return pd.factorize(_hashes(_whole_rows(table, kept, kept.iloc[:0], False)))[0]


def _whole_rows(
    table: Suggestion, training: pd.DataFrame, testing: pd.DataFrame, has_test_file: bool
) -> pd.DataFrame:
    """Training and then test rows. Unused columns count too, as they can tell two rows apart."""
    unused = [name for name in table.frame.columns if name not in training and table.in_test(name)]
    unused = [n for n in unused if not (table.columns[n].is_identifier or table.columns[n].is_split_flag)]
    source = table.test if has_test_file and table.test is not None else table.frame
    if table.task == "classification" and has_test_file:  # whose labels are text by now
        training = training.assign(
            **{table.target: training[table.target].astype("str").str.removesuffix(".0")}
        )
    parts = [training.join(table.frame[unused]), testing.join(source[unused])]
    return pd.concat(parts, ignore_index=True)


def _hashes(rows: pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(rows, index=False)


def _copied(rows: pd.DataFrame, training_rows: int) -> Bools:
    hashes = _hashes(rows)
    return hashes[training_rows:].isin(hashes[:training_rows]).to_numpy()


def _repeat_by_chance(rows: pd.DataFrame) -> bool:
    """Where rows are equal by chance, many more are equal in all columns but one. Copies have no such kin."""
    distinct = rows[~_hashes(rows).duplicated()]
    variety = sample_of(distinct).nunique().sort_values(ascending=False)
    nearly_equal = max(_hashes(distinct.drop(columns=name)).duplicated().sum() for name in variety.index[:8])
    if variety.iloc[0] <= 20:
        return bool(nearly_equal > 0.01 * len(distinct) or len(distinct) <= 20)
    return bool(nearly_equal > min(len(distinct) / 4, (len(rows) - len(distinct)) / 3))
