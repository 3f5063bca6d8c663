"""A step shows the numbers that its page showed, and a lesson is part of the workspace."""

from urllib.parse import parse_qs

import numpy as np
import pytest

from fitscope.core.errors import InputError
from fitscope.pages.lessons import publishing, reading, writing
from fitscope.pages.marking.homework import questions_of
from fitscope.pages.source import saved, table_link
from fitscope.pages.source.datasets import Upload
from fitscope.pages.source.edits import Editor
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import Needs, select
from fitscope.pages.source.workspace import Workspace
from fitscope.pages.state.cache import Cache
from tests.lessons.test_reading import PLANTS
from tests.pages.visitor import Visitor

HEAD, *ROWS = PLANTS.decode().splitlines(keepends=True)
PAIR = {"train.csv": HEAD + "".join(ROWS[:40]), "test.csv": HEAD + "".join(ROWS[40:])}
MANY = "x,z,kind\n" + "".join(
    f"{x:.3f},{z:.3f},{'ab'[int(x > z / 2)]}\n" for x, z in np.random.default_rng(0).normal(size=(600, 2))
)
TABLE_LINK_OF_VERSION_1 = (
    "knn?data=upload&header=1&target=kind&task=classification&features=x&split=none&scaling=none&k=1&table="
    "eNqrVipJTMpJ1UsuLlOyUqrQyc7MS4nJM9Qz1UmMyTMCUkkgyhzMNdEzAHFNgVRMqYFBqiWIbQpnK9UCAJt_Fus"
)


def added(visitor):
    """The headlines of the step that Add to a lesson makes, after a download and opening it again."""
    lesson = visitor.press("Add to a lesson").visit.workspace.current_draft.lesson
    lesson = reading.from_files({writing.file_name(lesson): writing.download(lesson)})
    view = publishing.slide_of(lesson, lesson.steps[-1], Cache()).view
    frames = view.whole_scene().frames_at({slider.key: slider.step for slider in view.sliders})
    return {card.label: (card.value, card.detail) for frame in frames for card in frame.headlines}


@pytest.mark.parametrize(
    ("link", "files"),
    [
        ("knn?data=titanic&sample=60&k=4&y_tie=1&k_max=5", None),
        ("svm?data=six_points&by_hand=1&line=-3,7,3,7&reveal=1", None),
        ("regression?data=sine&model=polynomial&degree=9&ridge=0.02&present=1", None),
        ("compare?data=sine&tab=validation&method=polynomial", None),
        ("least_squares?degree=2", PAIR),
        ("knn?k_max=5", {"plants.csv": PLANTS.replace(b",", b";").replace(b".", b",")}),
    ],
)
def test_a_step_has_the_numbers_of_its_page(link, files):
    visitor = Visitor(link).upload(files) if files else Visitor(link)
    assert added(visitor) == visitor.chart.headlines() != {}


def test_a_fit_that_was_pinned_on_an_upload_goes_into_the_step():
    visitor = Visitor("least_squares").upload(PAIR).press("Pin").set("degree", 2)
    assert added(visitor) == visitor.chart.headlines()
    assert "Pinned: degree = 1" in visitor.chart.headlines()
    visitor.upload({"train.csv": HEAD + "".join(ROWS[1:40])}).press("Add to a lesson")
    assert "Pinned: degree = 1" in visitor.chart.headlines()
    workspace = visitor.visit.workspace
    lesson = workspace.current_draft.lesson
    # The step lacks the pin's file, and its preview must not borrow the page's picture.
    assert "pinned" not in publishing.slide_of(lesson, lesson.steps[-1], workspace.cache).picture.layers


def test_a_corrected_file_can_take_the_old_ones_place_in_every_step_and_that_can_be_undone():
    old, new = HEAD + "".join(ROWS), HEAD + "".join(ROWS[1:])
    visitor = Visitor("least_squares").upload({"a.csv": old}).press("Add to a lesson")
    draft = visitor.upload({"a.csv": new}).press("Add to a lesson").visit.workspace.current_draft
    mixed = draft.lesson
    assert "several versions of “a.csv”" in publishing.publish(mixed, Cache()).warnings[0]
    visitor.go("lessons").press("1").press("Use this step")
    assert draft.lesson.tables == {"a.csv": old.encode()}
    visitor.press("Undo").press("2").press("Use this step")
    assert draft.lesson.tables == {"a.csv": new.encode()}
    assert [step.query["file"] for step in draft.lesson.steps] == [["a.csv"]] * 2
    visitor.press("Undo")
    assert draft.lesson == mixed


def test_use_in_step_can_be_undone_and_ends_on_another_page():
    visitor = Visitor("least_squares?data=blobs").press("Add to a lesson")
    draft = visitor.visit.workspace.current_draft
    before, draft.adjusted = draft.lesson, draft.lesson.steps[0].id
    visitor.set("data", "xor").press("Use in step 1")
    assert draft.lesson.steps[0].title.endswith(": XOR")
    visitor.go("lessons").press("Undo")
    assert draft.lesson == before
    draft.adjusted = before.steps[0].id
    restored = Workspace()
    saved.unpack(restored, saved.pack(visitor.visit.workspace)[0], {})
    assert restored.current_draft.place_of(restored.current_draft.adjusted) == 0
    visitor.go("svm").press("Add to a lesson")
    assert [step.page for step in draft.lesson.steps] == ["least_squares", "svm"]


def test_clicked_homework_says_what_it_asks_and_can_be_marked():
    visitor = Visitor("exercises?question=check&data=iris&which=test").press("Add to a lesson")
    assert "Fill in “To k”" in visitor.app.toast[0].value
    visitor.set("to_k", 9).press("Add to a lesson").set("which", "train").press("Add to a lesson")
    visitor.set("data", "sine").set("checking", "coefficients").set("to_degree", 2).press("Add to a lesson")
    lesson = visitor.visit.workspace.current_draft.lesson
    assert len({question.heading for question in questions_of(lesson, Cache())}) == 3
    html = publishing.publish(lesson, Cache()).html
    for words in (
        "Test error, at k = 1 to 9.",
        "A level vote goes to virginica if that leads",
        "polynomial of degree 2",
    ):
        assert words in html
    assert "This has degree 1, but 2 is asked for" in visitor.check("1.5, 2.5").text


def test_draw_opens_a_blank_sheet():
    visitor = Visitor("regression?data=auto").press("Draw")
    assert (visitor.chosen, len(visitor.visit.dataset.current.y)) == ("Drawn points", 0)
    assert "edit=1" in visitor.link


@pytest.mark.parametrize("text", [HEAD + "".join(ROWS), MANY], ids=["in the link", "too large for a link"])
def test_an_edited_copy_goes_into_a_lesson_too(text):
    columns = "" if text is MANY else "&features=height&features=width"
    visitor = Visitor(f"least_squares?data=upload&file=a.csv&target=kind&edit=1{columns}")
    visit = visitor.upload({"a.csv": text}, "needed").visit
    rows = select(load(visit.settings, visit.dataset, visit.workspace.cache), Needs("classification"))
    editor = Editor.of(visit, rows, rows.plane().window)
    editor.record(editor.drawing.added(0, 1, rows.data.classes[0].item()))
    assert visitor.run().chosen.startswith("Edited")
    assert added(visitor) == visitor.chart.headlines()


def test_the_browsers_copy_keeps_a_lesson_and_its_words_even_without_its_tables():
    before = Visitor("knn").upload({"plants.csv": PLANTS}).press("Add to a lesson").visit.workspace
    draft = before.current_draft
    draft.change_step(draft.lesson.steps[0].id, text="é $x$", choices=("a", "b"), right=1, answer="c")
    index, pieces = saved.pack(before)
    saved.unpack(after := Workspace(), index, {name: make() for name, make in pieces.items()})
    assert after.current_draft.lesson == draft.lesson
    saved.unpack(bare := Workspace(), index, {})
    lesson = bare.current_draft.lesson
    assert lesson.steps == draft.lesson.steps
    with pytest.raises(InputError, match=r"lacks the table “plants.csv”"):
        publishing.publish(lesson, Cache())


def test_a_table_in_a_link_of_version_1_opens_whole():
    visitor = Visitor(TABLE_LINK_OF_VERSION_1)
    assert visitor.chart.headlines()["Leave-one-out error"][1] == "4 of 6 wrong"
    assert visitor.visit.dataset.files == {
        "table.csv": "x,kind\n1.5,a\n2.5,b\n2.75,a\n4.0,b\n5.0,é\n5.5,é\n".encode()
    }
    assert "table=" not in visitor.link
    assert "could not be used: data=upload" in Visitor(TABLE_LINK_OF_VERSION_1[:-9]).text


def test_a_link_with_rows_holds_just_the_columns_in_use_or_says_that_they_are_too_many():
    upload = Upload({name: text.encode() for name, text in PAIR.items()})
    link, columns = table_link.with_rows("knn", parse_qs("target=kind&features=width"), upload, Cache())
    files = table_link.files_in(link["table"][0])
    assert columns == ["width", "kind"]
    assert [(text.split()[0], len(text.split())) for text in files.values()] == [
        (b"width,kind", 41),
        (b"width,kind", 21),
    ]
    with pytest.raises(InputError, match="too many for a link"):
        table_link.with_rows(
            "knn", {}, Upload({"a.csv": (MANY + MANY[9:].replace("1", "7")).encode()}), Cache()
        )
