"""The target column as the y of a model."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..inputs import Labels
from .columns import MAX_CLASSES, describe_values
from .encoding import as_classes, as_numbers, categories_of
from .names import listed


def check_target(values: pd.Series, task: str) -> None:
    if task == "regression":
        if not pd.api.types.is_numeric_dtype(values):
            raise InputError(
                f"Regression needs a numeric target, but “{values.name}” holds text. "
                "Choose another target, or open a classification page."
            )
        return
    column = describe_values(values)
    if column.distinct > 1 and not column.can_be_class:
        fault = "is continuous" if column.numeric else f"is past the limit of {MAX_CLASSES}"
        advice = (
            "Choose another target, or open the Regression page"
            if column.numeric
            else "Choose another target"
        )
        raise InputError(
            f"Classification needs a target of classes, but “{column.name}” {fault}: it has "
            f"{column.distinct:,} different values in {len(values):,} rows. {advice}."
        )


def as_targets(train: pd.Series, test: pd.Series, task: str) -> tuple[Labels, Labels]:
    """The training and the test targets, as arrays of one type. Test labels are in the training spelling."""
    if task == "regression":
        return as_numbers(train, "The table"), as_numbers(test, "The test file")
    if train.nunique() < 2:
        raise InputError(
            f"Classification needs at least two classes, but all {len(train):,} training rows have "
            f"“{categories_of(train)[0]}” as “{train.name}”. Choose another target or a random split."
        )
    if train.dtype != test.dtype and pd.api.types.is_numeric_dtype(train):
        numbers = pd.to_numeric(test.replace({"True": "1", "False": "0"}), errors="coerce")
        if numbers.notna().all():
            train, test = train.astype(float), numbers
    both = as_classes(pd.concat([train, test]) if len(test) else train)
    y_train, y_test = both[: len(train)], both[len(train) :]
    if (
        len(test)
        and not np.isin(pd.unique(y_test[:10_000]), y_train).any()
        and not np.isin(y_test, y_train).any()
    ):
        raise InputError(
            f"In “{train.name}”, the test rows have {listed(categories_of(test))} and the training rows have "
            f"{listed(categories_of(train))}, so no prediction could be right. Give the classes the same "
            "names in both files or, if there is only one file, use a random split."
        )
    return y_train, y_test
