"""Homework and tables of answers for the tests."""

import csv
import io

from fitscope.pages.lessons import reading
from fitscope.pages.marking import homework, marks, report, submissions
from fitscope.pages.state.cache import Cache

CLASSIFIER, BIAS = "The widest margin", "Q2 The bias"
RIGHT, FLIPPED, RIGHT_B = "w = (-2/17, 8/17), b = -38/17", "w = (2/17, -8/17), b = 38/17", "-2.23529"


def lesson_text(links):
    steps = [
        f"## {heading}\nFind the answer to this one.\n```fitscope\n/exercises?question=check&{link}\n```\n"
        for heading, link in links.items()
    ]
    return "# Homework 3\n" + "".join(steps)


SIX_POINTS = lesson_text({CLASSIFIER: "checking=w_and_b&data=six_points", BIAS: "checking=b&data=six_points"})


def questions_in(text=SIX_POINTS, **tables):
    files = {"homework.md": text.encode()} | {f"{name}.csv": table for name, table in tables.items()}
    return homework.questions_of(reading.from_files(files), Cache())


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def marked(table, questions=None, **options):
    questions = questions or questions_in()
    content = table if isinstance(table, bytes) else as_csv(table)
    return marks.mark(questions, submissions.read(content, questions, **options))


def outcome(result):
    """Each row's id and marks."""
    return [
        (row.id, *(cells[place].value for cells in result.by_question.values()))
        for place, row in enumerate(result.submissions.rows)
    ]


def warnings_of(result):
    return " ".join(report.warnings(result))
