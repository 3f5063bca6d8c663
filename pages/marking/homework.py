"""The questions of a lesson: its steps that link to Check my answer, each with its data for any seed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitscope.core import svm
from fitscope.core.answers import Verdict
from fitscope.core.prepare import SET_COLUMN, Part
from fitscope.pages.exercises import check
from fitscope.pages.lessons import steps
from fitscope.pages.offline import markup
from fitscope.pages.source.datasets import Files
from fitscope.pages.source.lesson import Lesson, LessonError, Step
from fitscope.pages.source.selection import Selection
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.kinds import Query, written

Judge = Callable[[str], Verdict]
SEED, TOTAL, STATUS = "seed", "total", "status"
# The parameter that says how much a kind of question asks for, and the same in words.
EXTENTS = {
    "knn": ("to_k", "last k"),
    "polynomial": ("to_degree", "last degree"),
    "coefficients": ("to_degree", "degree"),
}


@dataclass(frozen=True)
class Question:
    """`query` names its kind of check. It `takes_seed` if another seed gives other training rows.

    `length` is the number of coefficients of the polynomial that it asks for, if it asks for one.
    """

    step: Step
    query: Query
    tables: Files
    cache: Cache
    takes_seed: bool
    length: int | None

    @property
    def heading(self) -> str:
        return markup.plain(self.step.title)

    @property
    def kind(self) -> str:
        return self.query["checking"][-1]

    @property
    def feedback_heading(self) -> str:
        return f"{self.heading} feedback"

    def judges(self, seed: int | None) -> list[Judge]:
        """The check on the rows of `data_file`, and then that of Check my answer if it can differ.

        In the file, scaled numbers are rounded, which can part equal distances, and rows count anew from 1.
        """
        selection, judge = self._checked(seed)
        data = selection.data
        is_renumbered = self.kind == "support_vectors" and data.train.rows[-1] != len(data.train)
        if data.scaling == "none" and not is_renumbered:
            return [judge]
        train, test = _as_written(data.train), data.test and _as_written(data.test)
        as_written = replace(data, train=train, test=test, scaling="none")
        return [check.checker(replace(selection, data=as_written)), judge]

    def check_has_answer(self, seed: int | None) -> None:
        """Raises if the data leaves the question without one, as overlapping classes do a hard margin."""
        if self.kind in check.SVM_CHECKS:
            selection = self._checked(seed)[0]
            train = selection.data.train
            svm.fit(train.scaled, train.y, selection.settings.get("cost") or None)
        elif self.length:
            judge = self._checked(seed)[1]
            judge("1 " * self.length)

    def data_file(self, seed: int | None) -> pd.DataFrame:
        """The rows as the model gets them, training rows first, with a last column that says which train."""
        data = self._checked(seed)[0].data
        parts = {"train": data.train} | ({"test": data.test} if data.test else {})
        frame = pd.DataFrame(np.vstack([part.scaled for part in parts.values()]), columns=list(data.features))
        frame[data.target] = np.concatenate([part.y for part in parts.values()])
        name = SET_COLUMN
        while name in frame:
            name += "_"
        frame[name] = np.repeat(list(parts), [len(part) for part in parts.values()])
        return frame

    def _checked(self, seed: int | None) -> tuple[Selection, Judge]:
        own = {} if seed is None else {SEED: written(seed)}
        return steps.check_of(self.query | own, self.tables, self.cache)


def questions_of(lesson: Lesson, cache: Cache) -> list[Question]:
    """A mistake in any question's link is reported now, before anyone is marked on it."""
    questions, taken = [], {SEED, TOTAL, STATUS}
    for step in [step for step in lesson.steps if step.is_question]:
        with steps.reported(step):
            selection = steps.check_of(step.query, lesson.tables, cache)[0]
            query = step.query | {"checking": [selection.settings.used["checking"].value]}
        kind = query["checking"][-1]
        is_polynomial = kind == "coefficients" and len(selection.data.features) == 1
        if (kind in ("knn", "polynomial") or is_polynomial) and EXTENTS[kind][0] not in query:
            raise step.mistake(
                f"The link does not say how much is asked for, so a part could pass for the whole. Add the "
                f"{EXTENTS[kind][1]} to it, as in &{EXTENTS[kind][0]}=3."
            )
        length = int(selection.settings.get("to_degree")) + 1 if is_polynomial else None
        question = Question(step, query, lesson.tables, cache, selection.is_random, length)
        headings = {question.heading.casefold(), question.feedback_heading.casefold()}
        if headings & taken:
            raise step.mistake("Another column of the marks has this name. Give the step another heading.")
        taken |= headings
        questions.append(question)
    if not questions:
        raise LessonError(
            "This lesson has nothing to mark. Give a step a link to Check my answer, such as "
            "/exercises?question=check&checking=w_and_b&data=six_points."
        )
    return questions


def _as_written(part: Part) -> Part:
    return replace(part, raw=part.scaled, x=part.scaled, rows=np.arange(1, len(part) + 1))
