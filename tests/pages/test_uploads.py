import numpy as np
import pandas as pd
import pytest

from fitscope.pages.source import saved
from fitscope.pages.source.edits import Editor
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import Needs, select
from tests.pages.visitor import Visitor

SIX = "a,b,kind\n0,0,u\n1,0,u\n0,1,u\n5,5,v\n6,5,v\n5,6,v\n"


def table(rows=60, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2)).round(4)
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "kind": np.where(x.sum(axis=1) > 0, "u", "v")})


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


def test_the_file_and_k_are_kept_across_pages():
    visitor = Visitor("knn").upload({"mine.csv": csv(table())}).set("k", 7)
    before = visitor.chart.headlines()
    assert visitor.go("svm").chosen == "mine.csv"
    assert visitor.go("knn").app.slider(key="k").value == 7
    assert visitor.chart.headlines() == before
    assert "k=7" in visitor.link


def test_uploaded_features_are_not_rescaled_until_asked_and_swamping_offers_it():
    frame = table(200).assign(b=lambda f: f.b * 1000)
    visitor = Visitor("knn").upload({"mine.csv": csv(frame)})
    assert visitor.app.selectbox(key="scaling").value == "none"
    assert "“b” makes up over 99% of the squared distances" in visitor.text
    unscaled = int(visitor.chart.headlines()["Test error"][1].split()[0])
    assert "makes up" not in visitor.press("Scale the features").text
    assert int(visitor.chart.headlines()["Test error"][1].split()[0]) < unscaled


def test_k_is_clamped_on_a_small_table_and_fixed_on_one_row():
    visitor = Visitor("knn?k=15").upload({"six.csv": SIX})
    assert visitor.app.slider(key="k").value == 6
    visitor = Visitor("regression").upload({"one.csv": "x,y\n1,2\n"})
    assert "k = 1: the training rows allow no other value" in visitor.text
    assert visitor.chart.headlines()["k-NN: training error"][0] == "0"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"paper.pdf": b"%PDF-1.7\n\x00\x01"}, "PDF"),
        ({"empty.csv": b""}, "empty"),
        ({"words.txt": "alpha\nbeta\ngamma\n"}, "one column"),
        ({"X.csv": "1,2\n3,4\n5,6\n7,8\n9,9\n", "Y.csv": "0\n1\n0\n1\n"}, "5 rows and “Y.csv” has 4"),
    ],
)
def test_a_failed_upload_names_its_cause_and_loses_nothing(files, message):
    visitor = Visitor("knn").upload({"mine.csv": csv(table())}).set("k", 3).set("scaling", "standard")
    before = visitor.chart.header
    assert message in visitor.upload(files).text
    assert visitor.chart.header == before
    assert message not in visitor.press("Dismiss").text
    assert visitor.chart.header == before


def test_an_upload_that_does_not_suit_leaves_the_earlier_one_to_go_back_to():
    visitor = Visitor("knn").upload({"mine.csv": csv(table())}).set("scaling", "minmax")
    before = visitor.chart.header
    other = table().drop(columns="kind").set_axis(["x", "y"], axis=1)
    assert (
        "“y” is a quantity, but this page predicts classes" in visitor.upload({"other.csv": csv(other)}).text
    )
    assert visitor.choose("mine.csv").chart.header == before


def test_labels_that_fit_no_features_are_said_to_be_unused():
    visitor = Visitor("data").upload({"X.csv": csv(table()[["a", "b"]]), "Y.csv": "0\n1\n0\n"})
    assert "“Y.csv” is not used yet" in visitor.text


def test_a_column_that_the_test_file_lacks_is_left_out_and_named():
    visitor = Visitor("knn").upload({"train.csv": SIX, "test.csv": SIX.replace("b,", "c,")})
    assert "Left out: “b” (not in the test file)" in visitor.text


@pytest.mark.parametrize(
    "link", ["knn?tab=confusion", "least_squares?edit=1", "svm", "compare", "data?tab=balance"]
)
def test_a_class_that_only_test_rows_have_is_named_and_drawn(link):
    visitor = Visitor(link).upload({"train.csv": SIX, "test.csv": "a,b,kind\n0,0.1,u\n5,5.1,v\n9,0,w\n"})
    assert "a class that no training row has: “w”" in visitor.text
    assert visitor.charts
    assert not visitor.errors


def test_one_class_gets_a_plain_message():
    visitor = Visitor("svm?data=upload&target=kind").upload({"one.csv": SIX.replace("v", "u")})
    assert "at least two classes" in visitor.errors


def test_a_text_target_on_the_regression_page_is_refused_with_the_way_out():
    visitor = Visitor("regression").upload({"mine.csv": csv(table())})
    assert "“kind” holds classes, but this page predicts a quantity" in visitor.text
    assert "Predicting “b” from “a” and “kind”" in visitor.press("Predict it").text
    assert "Predicting “b”" in visitor.go("compare").text


def test_test_columns_are_matched_by_name_whatever_their_order():
    train, test = table(), table(30, seed=1)
    straight = Visitor("knn").upload({"train.csv": csv(train), "test.csv": csv(test)})
    shuffled = Visitor("knn").upload({"test.csv": csv(test[["kind", "b", "a"]]), "train.csv": csv(train)})
    assert straight.chart.headlines() == shuffled.chart.headlines()
    assert straight.chart.headlines()["Test error"][1].endswith("of 30 wrong")


def test_files_dropped_one_after_another_can_be_added_up():
    frame = table()
    visitor = Visitor("knn").upload({"Y.csv": csv(frame[["kind"]])})
    visitor.upload({"X.csv": csv(frame[["a", "b"]])})
    assert visitor.chart.headlines() == Visitor("knn").upload({"whole.csv": csv(frame)}).chart.headlines()


def test_an_ambiguous_file_is_read_once_its_option_is_chosen():
    content = "x;y\n" + "".join(f"{n},{n}00;{n + 1},500\n" for n in range(1, 9))
    visitor = Visitor("regression").upload({"commas.csv": content})
    assert "decimal" in visitor.errors
    assert visitor.set("waiting_0_decimal", ",").chart.panels["fit"]["handles"][0][0] == 1.1
    assert "decimal=%2C" in visitor.link


def test_pasted_cells_are_a_table():
    visitor = Visitor("knn")
    visitor.app.text_area[0].set_value(SIX.replace(",", "\t"))
    assert visitor.press("Use this table").chart.headlines()["Training error"][1] == "0 of 6 wrong"


def test_one_bad_cell_is_reported_on_the_page():
    visitor = Visitor("knn").upload(
        {"mine.csv": csv(table().astype(str).replace({str(table().a[11]): "1.2x"}))}
    )
    assert "row 12" in visitor.app.warning[0].value.lower()
    assert visitor.app.multiselect(key="features").value == ["a", "b"]


def test_editing_one_cell_of_a_large_file_changes_the_result():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": random.uniform(size=60_000).round(5), "y": random.normal(size=60_000).round(5)}
    )
    visitor = Visitor("regression?model=polynomial").upload({"big.csv": csv(frame)}).set("split", "none")
    before = visitor.chart.headlines()["Training error"][0]
    frame.loc[31_234, "y"] = 1000
    assert float(visitor.upload({"big.csv": csv(frame)}).chart.headlines()["Training error"][0]) > 10 * float(
        before
    )
    assert "a sample of the 60,000 rows is drawn" in visitor.chart.panels["fit"]["title"]


def test_one_visitors_data_never_reaches_another():
    first = Visitor("knn").upload({"secret.csv": csv(table())})
    second = Visitor(first.link)
    assert not second.charts
    assert "This link was made from “secret.csv”" in second.text
    assert "secret" not in str(Visitor("knn").app.radio(key="data").options)


def test_too_many_rows_are_refused_and_its_sample_is_declared():
    visitor = Visitor("svm?data=moons&size=100000&kernel=rbf")
    assert "at most 20,000" in visitor.errors
    assert any(button.label.startswith("Use a seeded sample") for button in visitor.app.button)
    visitor = Visitor("svm?data=moons&size=100000&kernel=rbf&sample=300")
    assert "computed on a seeded sample of 300 rows" in visitor.text
    assert visitor.chart.headlines()["Training error"][1].endswith("of 210 wrong")


def test_a_table_without_labels_gets_predictions():
    visitor = (
        Visitor("knn?tab=predict&k=1")
        .upload({"six.csv": SIX})
        .upload({"new.csv": "b,a\n5,5.2\n0.1,0\n"}, zone="unlabelled")
    )
    assert [row[0] for row in visitor.tables[0][1:]] == ["v", "u"]
    visitor = (
        Visitor("knn?tab=predict&k=1")
        .upload({"six.csv": SIX})
        .upload({"new.csv": "0,0.1\n5,5.2\n"}, zone="unlabelled")
    )
    assert [row[0] for row in visitor.tables[0][1:]] == ["u", "v"]


def test_the_exercises_are_recomputed_on_the_courses_files(reference):
    course = reference / "course"
    visitor = Visitor("exercises?question=A1&answer=A1").upload(
        {path.name: path.read_bytes() for path in course.glob("dataT*")}
    )
    assert " ".join(visitor.tables[0][1][1:]) == "16 99 90 102 96 104 99 111 106 113 111 112 118 118 119"
    assert " ".join(visitor.tables[0][4][1:]) == "42 36 37 36 36 31 35 36 39 35 37 35 38 38 38"
    assert "class 0, with 59% of training rows and 69% of test rows" in visitor.text
    assert "may count 110 training rows wrong at k = 8 with y_tie = 1, not 111" in visitor.text
    assert "training row 321" in visitor.text
    visitor.set("question", "A5").upload({"Data.csv": (course / "Data.csv").read_bytes()}).set("answer", True)
    assert "w = (−0.5, 1.5) and b = −2" in visitor.text
    assert [row[0] for row in visitor.tables[0][1:]] == ["28", "29", "30", "31"]
    assert "not unique" in visitor.text
    assert visitor.set("question", "A1").chosen == "dataTraining_X.csv and 3 more"


def test_an_exercises_link_finds_the_upload_that_it_was_worked_on():
    visitor = Visitor("exercises?question=A5").upload({"plane.csv": csv(table())})
    assert "60 training rows, no test rows" in visitor.text
    visitor.set("question", "A1").upload({"wide.csv": csv(table().assign(c=lambda frame: frame.a * frame.b))})
    (link,) = visitor.set("question", "A5").app.get("page_link")
    visitor.go(f"svm?{link.proto.query_string}")
    assert visitor.chart.headlines()["Rows violated"][1] == "of 60"


def test_kaggles_unlabelled_test_file_is_predicted_even_if_dropped_later():
    visitor = (
        Visitor("knn?tab=predict&k=1").upload({"train.csv": SIX}).upload({"test.csv": "a,b\n5,5.2\n0,0.1\n"})
    )
    assert [row[0] for row in visitor.tables[0][1:]] == ["v", "u"]
    assert visitor.set("tab", "numbers").set("tab", "predict").tables[0][1][0] == "v"


def test_a_file_dropped_on_one_question_stays_with_it():
    visitor = Visitor("exercises?question=A1").upload({"first.csv": csv(table())})
    visitor.set("question", "A5").upload({"second.csv": SIX})
    chosen = [visitor.set("question", name).chosen for name in ("A1", "B2", "A5")]
    assert chosen == ["first.csv", "Noisy sine", "second.csv"]


def test_check_my_answer_opens_on_the_questions_own_data_feature_and_kind():
    frame = table().drop(columns="kind").assign(y=lambda f: (f.a - f.b).round(4))
    visitor = Visitor("exercises?question=B3").upload({"mine.csv": csv(frame)}).set("answer", True)
    column = " ".join(row[1] for row in visitor.tables[0][1:])
    visitor.press("Check my answer").app.text_area(key="answer_text").set_value(column)
    assert visitor.press("Check").app.success
    visitor.set("question", "A4").set("question", "check").app.text_area(key="answer_text").set_value(
        "-2/17 8/17 -38/17"
    )
    assert visitor.press("Check").app.success


def test_a_feature_comes_back_when_it_stops_being_the_target():
    visitor = Visitor("knn?data=titanic").set("features", ["pclass", "age"]).set("target", "pclass")
    assert visitor.app.multiselect(key="features").value == ["age"]
    assert visitor.set("target", "survived").app.multiselect(key="features").value == ["pclass", "age"]


def test_a_corrected_training_file_keeps_the_rows_to_predict_until_others_come():
    visitor = Visitor("knn?tab=predict").upload({"mine.csv": csv(table())})
    visitor.upload({"new.csv": csv(table(5, 1)[["a", "b"]])}, zone="unlabelled")
    assert "Predictions for “new.csv”" in visitor.upload({"mine.csv": csv(table()[1:])}).text
    assert "Predictions for “test.csv”" in visitor.upload({"test.csv": csv(table(9, 2)[["a", "b"]])}).text


def test_separated_files_keep_their_settings_and_their_link():
    visitor = Visitor("knn").upload({"mine.csv": csv(table()), "more.csv": csv(table(30, 1))})
    link, together = visitor.set("scaling", "minmax").link, visitor.chart.headlines()
    assert visitor.press("Use each file").chosen == "mine.csv"
    assert "scaling=minmax" in visitor.link
    assert visitor.go("data").go(link).chart.headlines() == together


def test_labels_of_the_wrong_length_can_be_corrected_alone():
    visitor = Visitor("knn").upload({"X.csv": "1,2\n3,4\n5,6\n7,8\n9,9\n", "Y.csv": "0\n1\n0\n1\n"})
    assert "Correct a file" in visitor.errors
    assert visitor.upload({"Y.csv": "0\n1\n0\n1\n1\n"}).chosen == "X.csv + Y.csv"


def test_labels_that_came_beside_an_unrelated_table_find_their_features():
    unrelated = pd.DataFrame(np.random.default_rng(0).uniform(size=(30, 5)))
    visitor = Visitor("knn").upload({"other.csv": csv(unrelated, header=False)})
    assert "not used yet" in visitor.upload({"q.csv": csv(table()["kind"], header=False)}).text
    assert visitor.upload({"p.csv": csv(table()[["a", "b"]], header=False)}).chosen == "p.csv + q.csv"


def test_labels_that_wait_for_their_features_are_in_the_browsers_copy():
    before = Visitor("knn").upload({"Y.csv": csv(table()["kind"])}).visit.workspace
    index, pieces = saved.pack(before)
    visitor = Visitor("knn")
    saved.unpack(visitor.visit.workspace, index, {name: make() for name, make in pieces.items()})
    assert visitor.run().upload({"X.csv": csv(table()[["a", "b"]])}).chosen == "X.csv + Y.csv"


def test_an_edited_copy_predicts_rows_without_a_header_from_the_right_columns():
    train, new = (table(rows, rows).assign(c=lambda f: -f.a)[["c", "a", "b", "kind"]] for rows in (200, 12))
    files = {"train.csv": csv(train, header=False), "test.csv": csv(new.iloc[:, :3], header=False)}
    visitor = Visitor("knn?tab=predict").upload(files).set("features", ["Column 2", "Column 3"])
    before = [row[0] for row in visitor.tables[0]]
    visit = visitor.visit
    rows = select(load(visit.settings, visit.dataset, visit.workspace.cache), Needs("classification"))
    editor = Editor.of(visit, rows, rows.plane().window)
    editor.record(editor.drawing)
    assert visitor.run().chosen.startswith("Edited")
    assert [row[0] for row in visitor.tables[0]] == before
    assert "must have 2 columns" in visitor.upload({"new.csv": files["test.csv"]}, zone="unlabelled").errors
