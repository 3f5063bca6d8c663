"""Small inputs that once went wrong, each as a visitor meets it. tests/core has the rules behind them."""

import re
from pathlib import Path

import pytest

from tests.pages.visitor import Visitor

CASES = Path(__file__).parents[1] / "cases"
ASKS = "Which column do you want to predict?"


def opened(link, *names, folder=CASES):
    return Visitor(link).upload({name: (folder / name).read_bytes() for name in names})


def warnings(visitor):
    return " ".join(warning.value for warning in visitor.app.warning)


def subject(visitor):
    return re.search(r"Predicting “(.*?)” from", visitor.text)[1]


def test_a_test_file_in_another_case_gives_the_same_predictions():
    visitor = opened("knn?k=1", "case_train.csv", "case_test.csv")
    assert visitor.chart.headlines()["Test error"][1] == "0 of 2 wrong"


def test_labels_with_a_full_stop_match_and_the_page_says_so():
    visitor = opened("knn?k=1", "full_stop_train.csv", "full_stop_test.csv")
    assert visitor.chart.headlines()["Test error"][1] == "0 of 2 wrong"
    assert "50K." in warnings(visitor)


def test_the_column_that_the_test_file_lacks_is_the_target_and_its_rows_are_predicted():
    visitor = opened("knn?tab=predict", "middle_target_train.csv")
    visitor.upload({"middle_target_test.csv": (CASES / "middle_target_test.csv").read_bytes()})
    head, *rows = visitor.tables[0]
    assert (subject(visitor), head[:2], len(rows)) == ("Attrition", ["Attrition", "id"], 100)
    assert "Left out: “id” (an identifier)" in visitor.text


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("class_first.csv", "type"),
        ("label_first.data", "Column 1"),
        ("remarks.csv", "kind"),
        ("many_classes.csv", "letter"),
    ],
)
def test_every_page_agrees_on_the_target_or_asks_once_with_it_ready(name, target):
    visitor = opened("data", name)
    if ASKS in visitor.text:
        visitor.press("Predict it")
    for page in ("data", "knn", "least_squares"):
        assert subject(visitor.go(page)) == target
    assert not visitor.go("regression").charts
    assert f"“{target}” holds classes" in visitor.text


def test_a_table_that_does_not_settle_the_target_asks_and_the_answer_is_in_the_link():
    rows = "".join(f"{n * 7 % 11}.5,{n * 5 % 13}.25,{n * 3 % 17}.75\n" for n in range(30))
    visitor = Visitor("regression").upload({"plain.csv": "width,depth,height\n" + rows})
    assert ASKS in visitor.text
    assert not visitor.charts
    next(box for box in visitor.app.selectbox if box.label == "Column to predict").set_value("depth")
    assert subject(visitor.press("Predict it")) == "depth"
    assert "target=depth" in visitor.link


def test_two_columns_never_ask():
    content = "x,y\n" + "".join(f"{2000 + n},{n % 2}\n" for n in range(6))
    visitor = Visitor("regression?degree=5").upload({"years.csv": content})
    assert float(visitor.chart.headlines()["Polynomial: training error"][0].split(" × ")[0]) >= 0
    assert subject(visitor.go("knn")) == "y"


@pytest.mark.parametrize(
    ("link", "name", "named"),
    [
        ("knn", "leak.csv", "change"),
        ("regression", "sentinel.csv", "200"),
        ("knn", "repeated_rows.csv", "cop"),
    ],
)
def test_one_click_mends_what_a_warning_points_out_and_the_link_keeps_it(link, name, named):
    visitor = opened(link, name)
    if ASKS in visitor.text:
        visitor.press("Predict it")
    before = visitor.chart.headlines()
    assert named in warnings(visitor)
    next(button for button in visitor.app.button if (button.key or "").startswith("remedy")).click()
    assert named not in warnings(visitor.run())
    assert visitor.chart.headlines() != before
    assert opened(visitor.link, name).chart.headlines() == visitor.chart.headlines()


@pytest.mark.parametrize(("name", "letters"), [("gbk.csv", "密度"), ("cp1250.csv", "Płeć")])
def test_names_as_read_stand_beside_the_chooser_where_the_encoding_is_a_guess(name, letters):
    visitor = opened("data", name)
    assert letters in visitor.app.info[0].value
    assert letters not in visitor.set("encoding", "cp1251").text
    assert "Read as" not in opened("data", "leak.csv").text


def test_the_verdict_on_separability_says_which_rows_it_is_about():
    chart = opened("svm", "not_separable.csv").chart
    assert chart.headlines()["Training rows separable"][0] == "Yes"
    assert "The 42 training rows are separable, but all 60 rows together are not." in chart.sentences()
    assert "together" not in Visitor("svm?data=separable&split=random").chart.sentences()


def test_long_labels_give_six_distinct_pairs():
    visitor = opened("svm?tab=none", "long_labels.csv")
    titles = visitor.app.selectbox(key="pair").options
    assert len(set(titles)) == 6
    assert not any(title.endswith(")") for title in titles)


def test_a_saved_drawing_comes_back_as_it_was_saved():
    assert "44 training rows, no test rows" in opened("knn", "saved_drawing.csv").text


def test_the_printed_cubic_gives_the_fit():
    text = opened("regression?model=polynomial&tab=equation", "years.csv").text
    right = (
        re.search(r"temp = (.*?) (x is|Powers|Predicting)", text)[1].replace("−", "-").replace(" × 10", "e")
    )
    right = right.replace(" x³", "*x**3").replace(" x²", "*x**2").replace(" x", "*x")
    assert eval(right.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")), {"x": 2000}) == pytest.approx(
        19.13, abs=0.006
    )


def test_scaled_results_say_so_and_scaling_is_offered_only_where_it_matters():
    assert (
        "for the scaled features"
        in Visitor("exercises?question=A5&answer=A5&data=separable&scaling=standard").text
    )
    assert "scaled" in Visitor("svm?data=separable&scaling=minmax").chart.headlines()["Margin"][1]
    for link, is_offered in (("least_squares?data=penguins", False), ("regression", False), ("knn", True)):
        assert any(box.key == "scaling" for box in Visitor(link).app.selectbox) == is_offered


def test_an_uploaded_answer_is_checked_whatever_the_box_held():
    visitor = Visitor("exercises?question=check&data=six_points&checking=w_and_b").check("1 2 3")
    assert not visitor.app.success
    assert visitor.upload(
        {"answer.txt": "b = -2.2353, w = [-0.1176, 0.4706]"}, zone="answer_file"
    ).app.success
    assert visitor.app.text_area(key="answer_text").value.startswith("b = ")
    assert not visitor.check("1 2 3").app.success


@pytest.mark.parametrize(
    ("page", "name", "target", "left_out"),
    [
        ("knn", "files/wine.data", "Column 1", None),
        ("knn", "files/breast-cancer-wisconsin.data", "Column 11", "Column 1"),
        ("regression", "files/prostate.data", "lpsa", "train"),
        ("least_squares", "files/mushrooms.csv", "type", None),
        ("knn", "files/Smarket.csv", "Direction", None),
        ("knn", "books/islr2_7.csv", "Y", "Obs"),
        ("svm", "books/islr9_3.csv", "Y", "Obs"),
    ],
)
def test_real_course_files_open_on_the_right_question(reference, page, name, target, left_out):
    visitor = opened(page, name, folder=reference)
    if ASKS in visitor.text:
        visitor.press("Predict it")
    assert subject(visitor) == target
    assert left_out is None or f"“{left_out}” (" in visitor.text.partition("Left out:")[2]
    assert ("“Today”" in warnings(visitor)) == (target == "Direction")
