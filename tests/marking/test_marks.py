"""Marks, feedback, totals and the summary."""

import csv
import io

import numpy as np
import pytest

from fitscope.core import progress
from fitscope.core.errors import InputError
from fitscope.core.tables import to_csv
from fitscope.pages.marking import data_files, report, submissions
from tests.marking.classes import (
    BIAS,
    CLASSIFIER,
    FLIPPED,
    RIGHT,
    RIGHT_B,
    SIX_POINTS,
    as_csv,
    lesson_text,
    marked,
    outcome,
    questions_in,
    warnings_of,
)

CLASS = [
    ["id", CLASSIFIER, BIAS],
    ["007", RIGHT, RIGHT_B],
    ["=1+1", FLIPPED, ""],
    ["@c", "=HYPERLINK(A1)", "-2"],
    ["d", FLIPPED, "5.4321"],
]


def test_the_marks_file():
    header, *rows = csv.reader(io.StringIO(to_csv(report.table(marked(CLASS))).decode("utf-8-sig")))
    assert header == ["id", CLASSIFIER, f"{CLASSIFIER} feedback", BIAS, f"{BIAS} feedback", "total", "status"]
    assert [[row[0], row[1], row[3], *row[5:]] for row in rows] == [
        ["007", "1", "1", "2", "final"],
        ["'=1+1", "0", "0", "0", "final"],
        ["'@c", "", "", "0", "not final: 2 answers to check"],
        ["d", "0", "0", "0", "final"],
    ]
    assert "sign" in rows[1][2]
    assert "2.235" not in rows[3][4], "a zero's feedback must not give the answer away"
    assert "HYPERLINK" in rows[2][2]
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_the_summary_counts_each_outcome_and_names_the_slips():
    result = marked(CLASS)
    first, second = report.summary(result).to_numpy().tolist()
    assert first[:6] == [CLASSIFIER, 0.25, 1, 2, 0, 1]
    assert second[:6] == [BIAS, 0.25, 1, 1, 1, 1]
    assert "sign" in first[6] and first[6].endswith("(2)")
    assert "1 total is not final, with 2 answers left" in report.headline(result)


def test_progress_runs_to_the_end():
    heard = []
    with progress.listening(heard.append):
        marked(CLASS)
    assert len(set(heard)) >= 8 and heard[-1] == 1


def test_a_bad_seed_holds_up_only_the_questions_that_need_it():
    questions = questions_in(
        lesson_text({"Own": "checking=b&data=separable", "Same": "checking=b&data=six_points"})
    )
    seeds = ["", "x", "-1", "1.5", "1000000", "1,000", "7.0"]
    table = [["id", "Your seed", "Own", "Same"], *([seed or "a", seed, "123.456", RIGHT_B] for seed in seeds)]
    assert [row[1:] for row in outcome(marked(table, questions))] == [(None, 1)] * 6 + [(0, 1)]


def test_a_class_that_is_all_wrong_brings_a_warning():
    result = marked([["id", CLASSIFIER, BIAS], *([str(row), RIGHT, f"9.87{row}"] for row in range(3))])
    assert "give the data that the students had" in warnings_of(result)
    assert report.statuses(result) == [f"not final: nobody has “{BIAS}” right, so check the data"] * 3


def test_a_tie_that_float64_hides_is_left_for_a_person():
    link = (
        "checking=knn&which=test&to_k=1&data=upload&file=t.csv&target=y&task=regression&split=first&first=2"
    )
    questions = questions_in(lesson_text({"Q": link}), t=b"x,y\n0.1,1.5\n0.3,4.5\n0.2,0\n")
    table = [["id", "Q"], ["on paper", "2.25"], ["in floats", "20.25"], ["wrong", "9.125"]]
    assert [row[1] for row in outcome(marked(table, questions))] == [1, None, 0]


def coefficients(question, degree):
    rows = question.data_file(None).query("set == 'train'")
    return str(np.polyfit(rows["x"], rows["y"], degree).tolist())


def test_a_fit_of_another_degree_gets_no_mark():
    (stated,) = questions_in(lesson_text({"Fit": "checking=coefficients&data=sine&to_degree=3"}))
    fits = [coefficients(stated, degree) for degree in (3, 0, 4)]
    table = [["id", "Fit"], *enumerate([*fits, f"{fits[0]} 0.93", "1.23 4.56 7.89 1.01"])]
    assert [row[1] for row in outcome(marked(table, [stated]))] == [1, None, None, None, 0]


SEEDED = lesson_text({"Own": "checking=coefficients&data=sine&to_degree=1"})


def line_for(question, seed):
    rows = question.data_file(seed).query("set == 'train'")
    return str(np.polyfit(rows["x"], rows["y"], 1))


def test_a_mistyped_seed_is_not_final():
    (question,) = questions_in(SEEDED)
    answer = line_for(question, 12)
    table = [["id", "seed", "Own"], ["a", 12, answer], ["b", 21, answer], ["c", 21, ""]]
    assert report.statuses(marked(table, [question])) == ["final", "not final: check the seed", "final"]


def test_a_class_list_gives_the_seeds_and_overrules_typed_ones():
    questions = questions_in(SEEDED)
    answer = line_for(questions[0], 12)
    listed = submissions.read(b"id,seed\n007,12\nB,12\nc,5\n", questions)
    table = [["id", "seed", "Own"], ["7", "", answer], ["b", 21, answer], ["c", 5, answer], ["d", "", answer]]
    result = marked(table, questions, class_list=listed)
    assert [row[1] for row in outcome(result)] == [1, 1, 0, None]
    assert report.statuses(result)[:3] == ["final"] * 3
    assert "“b” (12, not 21)" in warnings_of(result) and "no seed for “d”" in warnings_of(result)
    with pytest.raises(InputError, match="two different seeds"):
        marked(table, questions, class_list=submissions.read(b"id,seed\nb,1\nb,2\n", questions))


def test_seeds_without_an_answer_are_named_before_anything_is_marked():
    link = "checking=b&data=upload&file=t.csv&target=y&split=random"
    rows = "x,y\n" + "".join(f"{x},{'ab'[x > 5]}\n" for x in range(12)) + "1.5,b\n"
    (question,) = questions = questions_in(lesson_text({"Q": link}), t=rows.encode())
    listed = submissions.read(as_csv([["id", "seed"], *enumerate(range(10))]), questions)
    trains = [question.data_file(seed).query("set == 'train'") for seed in range(10)]
    overlapping = sum(t.x[t.y == "a"].max() > t.x[t.y == "b"].min() for t in trains)
    (warning,) = data_files.without_answer(questions, listed)
    assert 0 < overlapping < 10 and f"no answer for {overlapping} of 10 seeds" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# T\n## One\nJust words.", "nothing to mark"),
        (SIX_POINTS.replace(BIAS, CLASSIFIER), "Line 10.*another heading"),
        (SIX_POINTS.replace(BIAS, "Total"), "another heading"),
        (
            SIX_POINTS.replace("checking=b", "checking=polynomial"),
            "Line 10.*checking=polynomial cannot be used",
        ),
        (SIX_POINTS.replace("checking=b", "cheking=b"), "Did you mean “checking”"),
        (lesson_text({"Q": "checking=knn&data=stripes"}), "&to_k="),
        (lesson_text({"Q": "checking=coefficients&data=sine"}), "&to_degree="),
        (lesson_text({"Q": "checking=knn&which=test&data=stripes"}), "which=test cannot be used"),
    ],
)
def test_a_mistake_in_the_homework_stops_the_marking(text, message):
    with pytest.raises(InputError, match=message):
        questions_in(text)
