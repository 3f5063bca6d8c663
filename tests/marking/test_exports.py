"""Tables as forms and learning platforms export them."""

import io
from datetime import datetime

import openpyxl
import pytest

from fitscope.core.errors import InputError
from fitscope.pages.marking import report, submissions
from tests.marking.classes import (
    BIAS,
    CLASSIFIER,
    FLIPPED,
    RIGHT,
    RIGHT_B,
    as_csv,
    lesson_text,
    marked,
    outcome,
    questions_in,
    warnings_of,
)

WHEN = "2027/01/02 3:04:05 PM GMT"
# A header, and a row in which {} stand for the id and the two answers.
EXPORTS = {
    "plain": ([ "student", CLASSIFIER, BIAS], "{0}|{1}|{2}"),
    "reordered": ([BIAS.upper(), "Student number", CLASSIFIER.lower()], "{2}|{0}|{1}"),
    "pandas": (["", CLASSIFIER, BIAS], "{0}|{1}|{2}"),
    "google": (["Timestamp", "Email Address", f"{CLASSIFIER}: find w and b.", "Q2"], WHEN + "|{0}|{1}|{2}"),
    "google in german": (["Zeitstempel", "Wer", CLASSIFIER, BIAS], "02.01.2027 15:04:05|{0}|{1}|{2}"),
    "google quiz": (
        ["Timestamp", "Total score", "Student ID", "Student ID [Score]", f"{CLASSIFIER} [Score]",
         f"{CLASSIFIER}\nFind w and b", f"{CLASSIFIER} [Feedback]", BIAS],
        WHEN + "|0.00 / 2|{0}|-- / 0|-- / 1|{1}||{2}",
    ),
    "microsoft": (
        ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Your student number",
         f"Points - {CLASSIFIER}", f"Feedback - {CLASSIFIER}", CLASSIFIER, BIAS],
        "1|1/2/27 15:04:05|1/2/27 15:09:05|anonymous||0|{0}|0||{1}|{2}",
    ),
    "moodle": (
        ["Last name", "First name", "ID number", "Email address", "State", "Grade/2.00",
         "Response 1", "Response 2"],
        "A|B||{0}|Finished|Not yet graded|{1}|{2}",
    ),
    "moodle with questions": (
        ["Surname", "First name", "ID number", "Question 1", "Response 1", "Right answer 1",
         "Question 2", "Response 2"],
        f"A|B|{{0}}|{BIAS}. Find b.|{{2}}|-|{CLASSIFIER}. Find w.|{{1}}",
    ),
    "canvas": (
        ["name", "id", "sis_id", "section", "submitted", "attempt", f"4711: {CLASSIFIER}\nFind w.", "1.0",
         f"4712: {BIAS}", "1.0", "n correct", "score"],
        "A B|55|{0}|One|2027-01-02 15:04:05 UTC|1|{1}|0.0|{2}|0.0|0|0.0",
    ),
}  # fmt: skip
STUDENTS = [
    ("007", "w = [-0.117647\n 0.470588]\nb = -2.235294", "b = -38/17"),
    ("7", FLIPPED, RIGHT_B),
    ("1e3", "", "-"),
]
MARKS = [("007", 1, 1), ("7", 0, 1), ("1e3", 0, 0)]


def rows_of(export):
    header, row = EXPORTS[export]
    return [header, *(row.format(*student).split("|") for student in STUDENTS)]


def as_xlsx(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_each_export_gives_the_same_marks(export, delimiter):
    assert outcome(marked(as_csv(rows_of(export), delimiter=delimiter))) == MARKS


def test_a_title_another_encoding_and_a_workbook_change_nothing():
    rows = [["Homework 3"], [], *rows_of("microsoft")]
    assert outcome(marked(as_csv(rows).decode().encode("utf-16"))) == MARKS
    assert outcome(marked(as_xlsx(rows))) == MARKS


def test_what_a_spreadsheet_has_spoilt_is_left_for_a_person():
    cells = [-38 / 17, datetime(2027, 2, 17), "#NAME?", "=-38/17", "17-Feb", "2/17/2027"]
    rows = [["id", CLASSIFIER, BIAS], *([20270000001 + row, RIGHT, cell] for row, cell in enumerate(cells))]
    result = outcome(marked(as_xlsx(rows)))
    assert result[0] == ("20270000001", 1, 1)
    assert [row[2] for row in result[1:]] == [None] * 5


def test_no_student_is_taken_for_units_a_comment_or_a_total():
    ids = ["first", "# 2", "3", "4", "5", "Total"]
    rows = [[name, RIGHT, "no idea" if name == "first" else RIGHT_B] for name in ids]
    assert [row[0] for row in outcome(marked([["id", CLASSIFIER, BIAS], *rows]))] == ids


def test_a_row_that_does_not_fit_its_header_is_left_for_a_person():
    text = (
        f'id,{BIAS},{CLASSIFIER}\na,{RIGHT_B},"{RIGHT}"\nb,{RIGHT_B},{RIGHT}\nc,{RIGHT_B}\nd,1,2,\ne,,\nf,,\n'
    )
    assert outcome(marked(text.encode()))[:4] == [
        ("a", 1, 1),
        ("b", None, None),
        ("c", None, 1),
        ("d", None, None),
    ]


def test_repeated_and_missing_ids_are_marked_but_not_final():
    result = marked([["id", CLASSIFIER, BIAS], *([name, RIGHT, RIGHT_B] for name in ("a", "b", "A", ""))])
    assert list(report.table(result)["total"]) == [2] * 4
    assert report.statuses(result) == [
        "not final: row 1 of 2 with this id",
        "final",
        "not final: row 2 of 2 with this id",
        "not final: line 5 has no id",
    ]
    assert "several rows for “A”" in warnings_of(result)


def test_columns_taken_in_the_wrong_order_give_no_zero():
    questions = questions_in(
        lesson_text({"One": "checking=b&data=six_points", "Two": "checking=b&data=separable"})
    )
    result = marked([["id", "Response 1", "Response 2"], ["a", "9.8765", RIGHT_B]], questions)
    assert outcome(result) == [("a", None, None)]
    assert "guessed" in warnings_of(result)


def test_headings_that_are_alike_get_their_own_columns():
    headings = ["Q1", "Q10", "Q1 again", "Tie to 1", "Tie to -1"]
    questions = questions_in(lesson_text(dict.fromkeys(headings, "checking=b&data=six_points")))
    table = [["id", *(f"{heading}: give b" for heading in reversed(headings))], ["a", *reversed(headings)]]
    assert submissions.read(as_csv(table), questions).rows[0].answers == dict(
        zip(headings, headings, strict=True)
    )


def test_a_missing_column_is_left_for_a_person_and_the_id_can_be_chosen():
    result = marked([["id", "nick", BIAS], ["1", "x", RIGHT_B]], id_name="nick")
    assert outcome(result) == [("x", None, 1)]
    assert f"no column for “{CLASSIFIER}”" in warnings_of(result)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        ([["id", BIAS]], "no row for any student"),
        ([["id", "x"], ["1", "2"]], "No column is named after a question"),
        ([[CLASSIFIER, BIAS], ["1", "2"]], "whose answers"),
        ([["id", BIAS, BIAS], ["1", "2", "3"]], "could each hold the answers"),
        ([["id", "Your seed", "Old seed", BIAS], ["1", "2", "3", "4"]], "could each hold the seed"),
        ([["id", BIAS], *[["1", "2"]] * 5001], "5,000 rows"),
    ],
)
def test_a_table_that_cannot_be_marked_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        marked(table)
