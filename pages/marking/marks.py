"""A mark for every answer. Where a program could be unjust, the answer is left for a person."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from fitscope.core import progress
from fitscope.core.answers import Verdict
from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.marking import columns
from fitscope.pages.marking.columns import quoted
from fitscope.pages.marking.homework import Judge, Question
from fitscope.pages.marking.submissions import Submission, Submissions

# Moodle writes a dash where there is no answer.
NO_ANSWER = ("", "-")
# Whether these deserve the mark depends on what the course asks of a program.
DEBATABLE_SLIPS = ("float_rounding",)
QUOTED_LENGTH = 500
# What a spreadsheet makes of 2/17 or 5-7.
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ T][\d:.]+)?|\d{4}-\d\d-\d\d.*|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d?"
)


@dataclass(frozen=True)
class Mark:
    """`value` is 1, 0, or None where a person must look. `slip` is in words.

    `answer` is what that person must look at.
    """

    value: int | None
    reason: str
    slip: str = ""
    answer: str = ""

    @property
    def feedback(self) -> str:
        if self.value is not None:
            return self.reason
        return f"To check: {self.reason}" + (f" The answer: “{self.answer}”" if self.answer else "")


BLANK = Mark(0, "No answer.")


@dataclass(frozen=True)
class Marks:
    """`by_question` has a mark for each of the `submissions`' rows, by the question's heading."""

    questions: Sequence[Question]
    submissions: Submissions
    by_question: dict[str, list[Mark]]


def mark(questions: Sequence[Question], submissions: Submissions) -> Marks:
    check_has_answers(questions, submissions)
    by_question = {}
    for place, question in enumerate(questions):
        with progress.step(place, len(questions)):
            by_question[question.heading] = _question_marks(question, submissions)
    return Marks(questions, submissions, by_question)


def check_has_answers(questions: Sequence[Question], submissions: Submissions) -> None:
    if not submissions.answered:
        names = submissions.names
        raise InputError(
            f"No column is named after a question. The questions are "
            f"{words.series(quoted(question.heading) for question in questions)}, and the columns are "
            f"{columns.listed(names, range(len(names)))}."
        )


def is_unexplained(marks: Sequence[Mark]) -> bool:
    """Whether no answer is right and none shows a known slip, so that nothing confirms the data."""
    return not any(mark.value == 1 or mark.slip for mark in marks)


def _question_marks(question: Question, submissions: Submissions) -> list[Mark]:
    rows = submissions.rows
    if question.heading not in submissions.answered:
        return [_for_a_person("The table has no column for this question.")] * len(rows)
    judges = cache(question.judges)

    @cache
    def judged(seed: int | None, answer: str) -> Mark:
        return _judged(judges(seed), answer)

    marks = []
    for place, row in enumerate(rows):
        with progress.step(place, len(rows)):
            marks.append(_cell_mark(question, row, judged))
    answers = [row.answers.get(question.heading, "") for row in rows]
    if submissions.has_lost_cells:
        lost = _for_a_person("The cell is empty, but may hold a formula whose value was not saved.")
        marks = [lost if mark is BLANK else mark for mark in marks]
    if question.heading in submissions.guessed and is_unexplained(marks):
        doubt = "This column may belong to another question. Name it after this one."
        marks = [
            _for_a_person(doubt, answer) if mark.value == 0 else mark
            for mark, answer in zip(marks, answers, strict=True)
        ]
    return marks


def _cell_mark(question: Question, row: Submission, judged: Callable[[int | None, str], Mark]) -> Mark:
    if row.fault or (answer := row.answers.get(question.heading)) is None:
        return _for_a_person(row.fault or f"Line {row.line:,} ends before this question's column.")
    if answer in NO_ANSWER:
        return BLANK
    if _DATE.fullmatch(answer):
        return _for_a_person(
            "This looks like a date, which a spreadsheet may have made of a fraction.", answer
        )
    try:
        return judged(row.seed_for(question), answer)
    except InputError as error:
        return _for_a_person(str(error), answer)


def _judged(judges: Sequence[Judge], answer: str) -> Mark:
    """The kindest of the judges' marks."""
    marks = []
    for judge in judges:
        marks.append(_from_verdict(judge(answer), answer))
        if marks[-1].value == 1:
            break
    return max(marks, key=lambda mark: (mark.value == 1, mark.value is None, bool(mark.slip)))


def _from_verdict(verdict: Verdict, answer: str) -> Mark:
    is_certain = verdict.conclusive and verdict.slip not in DEBATABLE_SLIPS
    if is_certain and verdict.right and verdict.complete:
        mark = Mark(1, verdict.hint)
    elif is_certain and not verdict.right and (verdict.complete or verdict.first_difference is not None):
        mark = Mark(0, verdict.hint)
    else:
        mark = _for_a_person(verdict.message, answer)
    return replace(mark, slip=verdict.slip_description)


def _for_a_person(reason: str, answer: str = "") -> Mark:
    return Mark(None, reason, answer=words.short(answer, QUOTED_LENGTH))
