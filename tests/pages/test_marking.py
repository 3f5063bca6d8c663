"""Mark a class, and homework on the Lessons page."""

from tests.marking.classes import (
    BIAS,
    CLASSIFIER,
    FLIPPED,
    RIGHT,
    RIGHT_B,
    SIX_POINTS,
    as_csv,
    lesson_text,
    questions_in,
)
from tests.pages.visitor import Visitor

ZONE = "marking_files"
ANSWERS = as_csv(
    [["id", "nick", CLASSIFIER, BIAS], ["007", "x", RIGHT, RIGHT_B], ["<b>8</b>", "y", FLIPPED, "?"]]
)


def test_files_dropped_together_are_marked_and_a_bad_drop_loses_nothing():
    visitor = Visitor("exercises?question=mark").upload({"hw.md": SIX_POINTS, "answers.csv": ANSWERS}, ZONE)
    summary, _, left = tables = visitor.tables
    assert [row[:6] for row in summary[1:]] == [
        [CLASSIFIER, "50.0%", "1", "1", "0", "0"],
        [BIAS, "50.0%", "1", "0", "0", "1"],
    ]
    assert left[1][:3] == ["<b>8</b>", BIAS, "?"]
    for files in (
        {"a.pdf": "%PDF-1"},
        {"hw.md": "no title"},
        {"other.csv": "id,age\n1,2\n"},
        {"a.csv": "1", "b.csv": "2"},
    ):
        assert visitor.upload(files, ZONE).errors
        assert visitor.tables == tables
    assert visitor.go("knn").go("exercises?question=mark").tables == tables
    assert visitor.set("id_column", "nick").tables[2][1][0] == "y"


def test_answers_may_come_before_their_homework():
    visitor = Visitor("exercises?question=mark").upload({"answers.csv": ANSWERS}, ZONE)
    assert "No column is named after a question" in visitor.errors
    assert "Marked 2 submissions" in visitor.upload({"hw.md": SIX_POINTS}, ZONE).text


def test_a_class_list_is_no_error():
    visitor = Visitor("exercises?question=mark").upload({"class.csv": "id,seed\na,1\nb,2\n"}, ZONE)
    assert "lists 2 students with seeds" in visitor.text and not visitor.errors


def test_a_class_list_gives_the_seeds_in_either_order_and_can_be_forgotten():
    text = lesson_text({"Q": "checking=coefficients&data=sine&to_degree=0"})
    mean = questions_in(text)[0].data_file(5).query("set == 'train'")["y"].mean()
    drops = [{"class.csv": "id,seed\na,5\n"}, {"answers.csv": f"id,Q\na,{mean}\n"}]
    for first, second in drops, drops[::-1]:
        visitor = (
            Visitor("exercises?question=mark").upload({"hw.md": text} | first, ZONE).upload(second, ZONE)
        )
        assert visitor.tables[0][1][1] == "100.0%"
    assert visitor.press("Forget this list").tables[0][1][1] == "0.0%"


def test_changed_homework_keeps_its_tables_and_says_if_a_question_has_no_answer():
    text = lesson_text({"Q": "checking=b&data=upload&file=t.csv&target=y&split=none&cost=1"})
    visitor = Visitor("exercises?question=mark").upload(
        {"hw.md": text, "t.csv": "x,y\n0,a\n1,b\n3,a\n5,b\n"}, ZONE
    )
    assert "has no answer" not in visitor.text
    visitor.upload({"hw2.md": text.replace("&cost=1", "")}, ZONE)
    assert "“Q” has no answer" in visitor.text and not visitor.errors


def test_a_homework_step_opens_its_check_on_the_lessons_own_table():
    text = lesson_text({"Q": "checking=b&data=upload&file=points.csv&target=y&split=none"})
    visitor = Visitor("lessons").upload(
        {"hw.md": text, "points.csv": "x,y\n0,a\n1,a\n3,b\n5,b\n"}, "lesson_files"
    )
    visitor.press("Check my answer")
    assert visitor.visit.dataset.title == "points.csv"
    assert visitor.visit.settings.used["checking"].value == "b"
