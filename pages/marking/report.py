"""The marks as a table to keep, a summary by question, and what the marker must know about both."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from fitscope.pages.charts import words
from fitscope.pages.marking.columns import quoted
from fitscope.pages.marking.homework import STATUS, TOTAL, Question
from fitscope.pages.marking.marks import BLANK, Mark, Marks, is_unexplained
from fitscope.pages.marking.submissions import Submission

FINAL, SHARE_RIGHT, SLIPS = "final", "Share right", "Commonest slips"
MOST_SLIPS = 3
SUSPICIOUS_COUNT = 3


def table(marks: Marks) -> pd.DataFrame:
    """A row for each submission, in the export's order. `status` says if its total may still change."""
    columns = {}
    for question in marks.questions:
        cells = marks.by_question[question.heading]
        columns[question.heading] = pd.Series([mark.value for mark in cells], dtype="Int64")
        columns[question.feedback_heading] = pd.Series([mark.feedback for mark in cells], dtype="str")
    columns[TOTAL] = pd.Series([sum(mark.value or 0 for mark in row) for row in _by_row(marks)])
    columns[STATUS] = pd.Series(statuses(marks), dtype="str")
    name, ids = marks.submissions.id_name, [row.id for row in marks.submissions.rows]
    return pd.DataFrame({f"{name} (id)" if name in columns else name: pd.Series(ids, dtype="str"), **columns})


def statuses(marks: Marks) -> list[str]:
    rows = marks.submissions.rows
    counts, seen, found = Counter(map(_student, rows)), Counter[str](), []
    doubted = [quoted(heading) for heading, cells in marks.by_question.items() if _is_all_wrong(cells)]
    for row, cells in zip(rows, _by_row(marks), strict=True):
        student, reasons = _student(row), []
        seen[student] += 1
        if left := sum(mark.value is None for mark in cells):
            reasons.append(f"{words.count(left, 'answer')} to check")
        if doubted:
            reasons.append(f"nobody has {words.series(doubted)} right, so check the data")
        if row.seed_text and not row.is_listed and _doubts_seed(marks.questions, cells):
            reasons.append("check the seed")
        if not student:
            reasons.append(f"line {row.line:,} has no id")
        elif counts[student] > 1:
            reasons.append(f"row {seen[student]} of {counts[student]} with this id")
        found.append(f"not final: {'; '.join(reasons)}" if reasons else FINAL)
    return found


def summary(marks: Marks) -> pd.DataFrame:
    """A row for each question. The share is of all rows, so it can only rise as answers are checked."""
    return pd.DataFrame(
        {
            "Question": heading,
            SHARE_RIGHT: _count(cells, 1) / len(cells),
            "Right": _count(cells, 1),
            "Wrong": _count(cells, 0) - cells.count(BLANK),
            "Blank": cells.count(BLANK),
            "To check": _count(cells, None),
            SLIPS: "; ".join(f"{slip} ({count:,})" for slip, count in slips(cells)),
        }
        for heading, cells in marks.by_question.items()
    )


def left_for_a_person(marks: Marks) -> pd.DataFrame:
    rows = [
        (row.id, heading, mark.answer, mark.reason)
        for heading, cells in marks.by_question.items()
        for row, mark in zip(marks.submissions.rows, cells, strict=True)
        if mark.value is None
    ]
    return pd.DataFrame(rows, columns=["Student", "Question", "Answer", "Why"])


def commonest_slips(marks: Marks) -> pd.DataFrame:
    rows = [(heading, *slip) for heading, cells in marks.by_question.items() for slip in slips(cells)]
    return pd.DataFrame(rows, columns=["Question", SLIPS, "Students"])


def slips(cells: list[Mark]) -> list[tuple[str, int]]:
    return Counter(mark.slip for mark in cells if mark.slip).most_common(MOST_SLIPS)


def headline(marks: Marks) -> str:
    opening = f"Marked {words.count(len(marks.submissions.rows), 'submission')}."
    if not (unsettled := sum(status != FINAL for status in statuses(marks))):
        return f"{opening} Every total is final."
    left = sum(_count(cells, None) for cells in marks.by_question.values())
    opening += f" {words.count(unsettled, 'total is', 'totals are')} not final"
    return opening + (f", with {words.count(left, 'answer')} left for you to check." if left else ".")


def warnings(marks: Marks) -> Iterator[str]:
    submissions = marks.submissions
    yield from submissions.warnings
    if missing := [quoted(heading) for heading in marks.by_question if heading not in submissions.answered]:
        yield f"The table has no column for {words.series(missing)}."
    counts = Counter(filter(None, map(_student, submissions.rows)))
    ids = {_student(row): quoted(row.id) for row in submissions.rows if counts[_student(row)] > 1}
    if ids:
        repeated = words.series(ids.values(), 6)
        yield f"There are several rows for {repeated}. Each is marked: keep the one that counts."
    for question in marks.questions:
        cells, heading = marks.by_question[question.heading], quoted(question.heading)
        if cells.count(BLANK) == len(cells):
            yield f"Nobody has answered {heading}."
        elif _is_all_wrong(cells):
            yield (
                f"No answer to {heading} is right or shows a known slip. Make sure that its link and the "
                "seeds give the data that the students had."
            )


def _doubts_seed(questions: Sequence[Question], cells: Sequence[Mark]) -> bool:
    """Whether a student's answers on seeded data are wrong, and none of them shows that the seed is right."""
    seeded = [(q.kind, mark) for q, mark in zip(questions, cells, strict=True) if q.takes_seed]
    # A best k is often right by chance, on other data too.
    telling = [mark for kind, mark in seeded if kind != "best_k"] or [mark for _, mark in seeded]
    return is_unexplained(telling) and any(mark.value == 0 and mark is not BLANK for mark in telling)


def _is_all_wrong(cells: list[Mark]) -> bool:
    """Whether so many answers are wrong in unknown ways, and none right, that the data may be at fault."""
    return _count(cells, 0) - cells.count(BLANK) >= SUSPICIOUS_COUNT and is_unexplained(cells)


def _by_row(marks: Marks) -> Iterator[tuple[Mark, ...]]:
    return zip(*marks.by_question.values(), strict=True)


def _count(cells: list[Mark], value: int | None) -> int:
    return sum(mark.value == value for mark in cells)


def _student(row: Submission) -> str:
    return row.id.casefold()
