"""What `prepare` gives: training and test rows, how they were made, and what to beware of."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..inputs import Floats, Ints, Labels, check_choice
from ..reprs import Result
from ..tables.notes import plural
from ..transform import Transform
from . import copies, leaks, missing_codes, scaling_advice
from .encoding import Encoding
from .findings import Finding
from .names import is_headerless, listed, renamed_like, require_columns
from .other_files import respelled, unseen_values
from .suggestion import Suggestion


@dataclass(frozen=True, repr=False, eq=False)
class Part(Result):
    """Training or test rows, in the file's order. `rows` are the file's data rows, counted from 1."""

    raw: Floats  # own units, NaN for a gap: what cross-validation starts from
    x: Floats  # own units, gaps filled
    scaled: Floats
    y: Labels
    rows: Ints
    _shown = "x y rows"

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True, repr=False, eq=False)
class Origin(Result):
    """The tables behind the arrays, kept so that the checks can wait until someone asks for them."""

    table: Suggestion = field(compare=False)
    training: pd.DataFrame
    testing: pd.DataFrame
    has_test_file: bool
    matches: tuple[str, ...]  # sentences on the test file's spellings
    missing_codes: tuple[float, ...]
    coded: dict[str, list[float]]  # the codes that count as gaps in each column
    _shown = "training testing has_test_file"


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(Result):
    task: str
    target: str
    train: Part
    test: Part | None
    encoding: Encoding
    scaling: str
    transform: Transform
    notes: tuple[str, ...]
    origin: Origin

    def __repr__(self) -> str:
        sizes = ", ".join(plural(len(part), f"{name} row") for name, part in self.parts.items())
        return f"Prepared({self.task} of “{self.target}” from {listed(self.columns)}; {sizes})"

    @property
    def target_is_sure(self) -> bool:
        return self.origin.table.target_is_sure

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that are used as features."""
        return tuple(self.encoding.categories)

    @property
    def features(self) -> tuple[str, ...]:
        """The name of each column of x. A text column may give several."""
        return self.encoding.names

    @property
    def table_columns(self) -> tuple[str, ...]:
        return tuple(self.origin.table.frame.columns)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Each column that is neither the target nor a feature, with the reason."""
        unused = [name for name in self.table_columns if name != self.target and name not in self.columns]
        return {name: self.origin.table.left_out.get(name, "not chosen") for name in unused}

    @cached_property
    def classes(self) -> Labels:
        """The training rows' classes, sorted."""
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
        check_choice(form, "form", ("x", "scaled", "raw"))
        x_test, y_test = (getattr(self.test, form), self.test.y) if self.test else (None, None)
        return getattr(self.train, form), self.train.y, x_test, y_test

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What may make the results mislead."""
        origin = self.origin
        sentences = [*origin.matches, *unseen_values(origin.testing, self.encoding.categories, "test row")]
        if self.test and self.task == "classification":
            unseen = self.test.y[~np.isin(self.test.y, self.classes)]
            if len(unseen):
                sentences.append(
                    f"In {plural(len(unseen), 'test row')}, “{self.target}” is a class that no training row "
                    f"has: {listed(np.unique(unseen).tolist())}. No model can get those rows right."
                )
        if (
            origin.has_test_file
            and self.test
            and len(self.test) >= 20
            and (self.test.y == self.test.y[0]).all()
        ):
            sentences.append(
                f"In every test row, “{self.target}” is “{self.test.y[0]}”. If that only stands in for an "
                "unknown value, the test error means nothing: empty that column to get predictions instead."
            )
        # A good feature can part the training rows by luck, so held-out rows are evidence too.
        rows = origin.training if origin.has_test_file else pd.concat([origin.training, origin.testing])
        return (
            *([] if origin.table.saved_drawing else leaks.find(rows, self.target, self.task)),
            *missing_codes.find(origin.training, origin.testing, origin.missing_codes),
            *copies.find(origin.table, origin.training, origin.testing, origin.has_test_file),
            *map(Finding, sentences),
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(finding.message for finding in self.findings)

    @cached_property
    def scaling_advice(self) -> Finding | None:
        """For methods that use distances: says so if a few unscaled features decide them."""
        return scaling_advice.find(self.train.x, self.features) if self.scaling == "none" else None

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows in the training rows' own units, encoded and filled as they were."""
        return self.transform.filled(self.encoding.apply(self._like_training(frame)[0]))

    def warnings_for(self, frame: pd.DataFrame) -> tuple[str, ...]:
        """What `encode` has to assume about these rows: other spellings, new categories and gaps."""
        table, sentences = self._like_training(frame)
        sentences += unseen_values(table, self.encoding.categories, "row")
        gaps = np.isnan(self.encoding.apply(table)).sum(axis=0)
        for name, count, fill in zip(self.features, gaps, self.transform.fill, strict=True):
            if count:
                sentences.append(
                    f"In {plural(count, 'row')}, “{name}” is missing and is filled with the training "
                    f"median, {fill:g}."
                )
        return tuple(sentences)

    def _like_training(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
        """New rows with the training table's column names, spellings and codes for missing."""
        if is_headerless(frame.columns):
            # Without a header, only the number of columns can say which is which.
            unlabelled = [name for name in self.table_columns if name != self.target]
            layouts = {len(names): names for names in (self.columns, unlabelled, self.table_columns)}
            if self.origin.table.saved_drawing:  # it lacks the other columns of the table that it began as
                layouts = {len(self.columns): self.columns}
            if frame.shape[1] not in layouts:
                raise InputError(
                    f"A table without a header must have {' or '.join(map(str, layouts))} columns, in the "
                    f"training table's order, but this one has {frame.shape[1]}."
                )
            frame = frame.set_axis(list(layouts[frame.shape[1]]), axis=1)
        frame = renamed_like(frame, self.table_columns)
        require_columns(frame, self.columns, "The table")
        table = missing_codes.as_gaps(frame[list(self.columns)], self.origin.coded)
        return respelled(table, self.encoding.categories)
