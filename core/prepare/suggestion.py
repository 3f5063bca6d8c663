"""What a table itself says about its target, features and split, before anyone has chosen."""

from functools import cached_property

import pandas as pd

from ..errors import InputError
from ..inputs import check_choice
from ..transform import SCALINGS
from . import target as targets
from .columns import Column, describe, describe_values
from .names import is_unnamed, renamed_like, require_columns, with_text_names
from .relations import sample_of
from .split_flags import SET_COLUMN, find_split_flag

TASKS = ("classification", "regression")
ROWS_FOR_A_SPLIT = 40


class Suggestion:
    """The default for each choice. Each is worked out when first asked for."""

    def __init__(
        self, frame: pd.DataFrame, test: pd.DataFrame | None, target: str | None, task: str | None
    ) -> None:
        self.frame, self.test = frame, test
        self._given_target, self._given_task = target, task

    def __repr__(self) -> str:
        return f"Suggestion(target={self.target!r}, task={self.task!r}, features={self.features!r})"

    @cached_property
    def columns(self) -> dict[str, Column]:
        return describe(self.frame)

    @property
    def target(self) -> str:
        return self._target[0]

    @property
    def target_is_sure(self) -> bool:
        """False where the table leaves it open, so that a page must ask."""
        return self._target[1]

    @cached_property
    def task(self) -> str:
        if self._given_task:
            return self._given_task
        if (
            self.saved_drawing
            and "task" in self.saved_drawing
            and self.target == self.saved_drawing["target"]
        ):
            return self.saved_drawing["task"]
        column = describe_values(self.frame[self.target])
        return "classification" if column.looks_like_class or not column.numeric else "regression"

    @property
    def features(self) -> list[str]:
        return [name for name in self.columns if name != self.target and name not in self.left_out]

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Each column that is neither the target nor a feature, with the reason."""
        others = [c for c in self.columns.values() if c.name != self.target]
        reasons = {c.name: c.why_no_feature for c in others}
        if self.saved_drawing:
            drawn = list(self.columns)[: list(self.columns).index(SET_COLUMN)]
            reasons = {name: None if name in drawn else "a saved setting" for name in reasons}
            reasons[SET_COLUMN] = "marks the split"
        if all(reasons.values()):  # a lone x of 1, 2, 3 is a variable after all
            spare = [c for c in others if c.numeric and c.distinct > 1 and not c.is_split_flag]
            spare = spare or [c for c in others if c.looks_like_class and not c.is_split_flag]
            spare = spare or [c for c in others if c.numeric and c.known]  # as in a table of one row
            reasons |= {c.name: None for c in [c for c in spare if not c.is_identifier] or spare[-1:]}
        reasons |= {
            name: "not in the test file" for name in reasons if not (reasons[name] or self.in_test(name))
        }
        return {name: reason for name, reason in reasons.items() if reason}

    @cached_property
    def split_column(self) -> str | None:
        name = find_split_flag(self.frame)
        return None if name == self._given_target else name

    @property
    def split(self) -> str:
        if self.split_column:
            return "column"
        return "none" if len(self.frame) < ROWS_FOR_A_SPLIT else "random"

    @property
    def scaling(self) -> str:
        return self.saved_drawing.get("scaling", "none")

    def in_test(self, name: str) -> bool:
        """Whether the test table, if there is one, has values in this column."""
        return self.test is None or _has_values(self.test, name)

    def lacking(self, other: pd.DataFrame) -> list[str]:
        """The possible targets that another table lacks or has empty."""
        return [c.name for c in targets.candidates(self.columns) if not _has_values(other, c.name)]

    def lacking_target(self, other: pd.DataFrame) -> str | None:
        """The target, if another table lacks it and so holds rows to predict."""
        absent, (order, sure) = self.lacking(other), self._guess
        if order[0].name in absent:
            return order[0].name
        if len(absent) != 1:
            return None
        if is_unnamed(absent[0]):  # without a header, nobody leaves out a feature
            return absent[0]
        # The one column that is lacking is the target, unless this table speaks clearly for another.
        has_better_claim = self.columns[absent[0]].looks_like_class and not order[0].looks_like_class
        return absent[0] if not sure or (has_better_claim and not targets.has_role_name(order[0])) else None

    @cached_property
    def saved_drawing(self) -> dict[str, str]:
        """The target and settings of a saved drawing: features, target, `set`, then `scaling` and `task`."""
        names = list(self.frame.columns)
        if SET_COLUMN not in names[2:4] or not self.frame[SET_COLUMN].isin(["training", "test"]).all():
            return {}
        place = names.index(SET_COLUMN)
        settings = {name: self.frame[name].unique().tolist() for name in names[place + 1 :]}
        allowed = {"scaling": SCALINGS, "task": TASKS}
        if any(len(found) != 1 or found[0] not in allowed.get(name, ()) for name, found in settings.items()):
            return {}
        return {"target": names[place - 1]} | {name: found[0] for name, found in settings.items()}

    @cached_property
    def _guess(self) -> tuple[list[Column], bool]:
        """The possible targets by this table alone, likeliest first, and whether the first is sure."""
        order, sure = targets.ranked(self.columns, sample_of(self.frame))
        return (
            ([self.columns[self.saved_drawing["target"]], *order], True)
            if self.saved_drawing
            else (order, sure)
        )

    @cached_property
    def _target(self) -> tuple[str, bool]:
        if self._given_target is not None:
            return self._given_target, True
        order, sure = self._guess
        if self.test is not None and (lacked := self.lacking_target(self.test)):
            order, sure = [self.columns[lacked], *order], sure or len(self.lacking(self.test)) == 1
        if self._given_task == "regression" and not order[0].numeric:
            able = sorted((c for c in order if c.numeric), key=lambda c: c.looks_like_class)
        elif self._given_task == "classification" and not order[0].can_be_class:
            able = [c for c in order if c.looks_like_class]
        else:
            able = []
        return (able[0].name, False) if able else (order[0].name, sure)


def _has_values(frame: pd.DataFrame, name: str) -> bool:
    return name in frame and bool(frame[name].notna().any())


def suggest(
    frame: pd.DataFrame,
    *,
    test: pd.DataFrame | None = None,
    target: str | None = None,
    task: str | None = None,
) -> Suggestion:
    """The defaults for a table. `task` changes the guessed target only if that column cannot serve it."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The table must be a pandas DataFrame, not {type(frame).__name__}.")
    if frame.empty:
        raise InputError(f"The table is empty: it has {len(frame):,} rows and {frame.shape[1]:,} columns.")
    frame = with_text_names(frame)
    if task is not None:
        check_choice(task, "task", TASKS)
    if target is not None:
        target = str(target)
        require_columns(frame, [target], "The table")
    return Suggestion(frame, None if test is None else renamed_like(test, list(frame.columns)), target, task)
