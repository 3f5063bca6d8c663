from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import drawing
from fitscope.pages.source import saved
from fitscope.pages.source.workspace import Workspace
from fitscope.pages.state import link_tables
from fitscope.pages.state.parameters import PARAMETERS
from tests.pages.test_uploads import SIX, csv, table
from tests.pages.visitor import Visitor

PAGES = ["", "knn", "regression", "least_squares", "svm", "compare", "exercises", "data", "lessons"]


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        (
            "knn",
            {
                "data": "blobs",
                "size": 90,
                "noise": 0.8,
                "seed": 4,
                "test": 50,
                "k": 6,
                "y_tie": "C",
                "metric": "chebyshev",
                "weights": "distance",
            },
        ),
        (
            "knn",
            {
                "data": "titanic",
                "features": ["age", "sex", "fare"],
                "missing": "drop",
                "split": "first",
                "first": 900,
                "up": "sex = male",
                "ties": "float",
            },
        ),
        (
            "regression",
            {
                "seed": 2,
                "degree": 20,
                "with_ridge": True,
                "ridge": "0.001",
                "k": 2,
                "aggregate": "median",
                "residuals": True,
            },
        ),
        (
            "svm",
            {
                "data": "iris",
                "kernel": "polynomial",
                "C": "0.03",
                "degree": 2,
                "pair": "2-3",
                "scaling": "minmax",
            },
        ),
        (
            "compare",
            {
                "data": "auto",
                "tab": "validation",
                "folds": 4,
                "method": "polynomial",
                "rule": "one_standard_error",
            },
        ),
    ],
)
def test_a_link_gives_a_new_visitor_the_same_picture(page, changes):
    visitor = Visitor(page)
    default = visitor.chart.header
    for key, new in changes.items():
        visitor.set(key, new)
    opened = Visitor(visitor.link)
    assert opened.chart.header == visitor.chart.header != default
    assert not opened.app.warning


def test_a_link_from_an_upload_names_its_file_and_applies_once_it_arrives():
    content = csv(table())
    author = (
        Visitor("knn")
        .upload({"mine.csv": content})
        .set("scaling", "minmax")
        .set("seed", 3)
        .set("metric", "manhattan")
    )
    assert str(table().a[0]) not in author.link
    reader = Visitor(author.link)
    assert "“mine.csv”" in reader.text
    assert reader.upload({"mine (1).csv": content}).chart.header == author.chart.header
    assert not reader.app.warning
    assert "differs from the one" in Visitor(author.link).upload({"mine.csv": csv(table(seed=1))}).text


def test_a_link_to_the_earlier_upload_has_that_uploads_reading_options():
    visitor = Visitor("knn").upload({"first.csv": csv(table())}).set("skip", "20")
    visitor.upload({"second.csv": csv(table(seed=1).rename(columns={"a": "c", "b": "d"}))})
    assert "skip" not in visitor.link
    assert "skip=20" in visitor.choose("first.csv").link


def test_a_link_carries_drawn_points():
    points = drawing.blank("classification").added(1, 1, "A").added(2, 1, "A").added(9, 8, "B")
    visitor = Visitor(f"svm?data=drawing&points={drawing.to_link(points)}")
    assert visitor.chart.panels["fit"]["handles"][0].tolist() == [1, 2, 9]
    assert Visitor(visitor.go("least_squares").link).chart.header == visitor.chart.header


@pytest.mark.parametrize(
    "mangling",
    [
        "k=abc",
        "k=2.5",
        "y_tie=7",
        "data=nothing",
        "metric=cosine",
        "seed=nan",
        "features=x9",
        "colour=red",
        "data=drawing&points=AAAA",
        "data=drawing",
        "tab=<b>",
    ],
)
def test_a_mangled_link_opens_with_defaults_and_a_note(mangling):
    visitor = Visitor(f"knn?{mangling}")
    assert "Part of this link could not be used" in visitor.text
    assert visitor.chart.header == Visitor("knn").chart.header
    assert not visitor.run().app.warning


def test_a_value_out_of_range_is_brought_within_it():
    assert Visitor("knn?data=six_points&k=15").chart.steps["k"] == 5


def test_a_setting_stays_with_its_page_or_its_data_set():
    visitor = Visitor("regression?degree=7")
    assert visitor.go("least_squares").app.slider(key="degree").value == 1
    assert visitor.go("regression").app.slider(key="degree").value == 7
    visitor.go("knn").set("scaling", "minmax").set("data", "iris")
    assert visitor.app.selectbox(key="scaling").value == "none"
    assert visitor.go("svm").app.radio(key="data").value == "iris"
    assert visitor.go("regression").app.radio(key="data").value == "sine"


def test_the_docs_list_every_parameter_as_the_table_declares_it():
    assert link_tables.DOCUMENT.read_text("utf-8").endswith(link_tables.MARKER + link_tables.tables())


def test_a_clamped_value_is_in_the_link_and_the_wanted_one_comes_back():
    visitor = Visitor("knn?data=moons&k=30").set("data", "stripes")
    assert visitor.link == "knn?data=stripes&k=14"
    assert visitor.set("data", "moons").link == "knn?data=moons&k=30"


def test_the_tie_rule_travels_while_bare_links_keep_their_defaults():
    assert "nearest member" in Visitor("compare?data=moons").text
    assert Visitor("exercises?question=check&data=moons").app.selectbox(key="y_tie").value == "1"
    visitor = Visitor("knn?tab=numbers")
    column = visitor.tables[0][0].index("test wrong of 90, y_tie = 0")
    curve = " ".join(row[column] for row in visitor.tables[0][1:])
    visitor.go("exercises").set("question", "check").set("which", "test")
    assert visitor.check(curve).app.success
    assert "y_tie=0" in visitor.link
    assert "nearest member" in visitor.go("compare").text  # a page that was only looked at changes no result
    assert not visitor.go("exercises").set("y_tie", "1").check(curve).app.success
    assert "gives a tied vote to y_tie = 1" in visitor.go("compare").text


def test_the_svms_c_and_a_typed_answer_wait_in_check_my_answer():
    visitor = Visitor("svm?data=moons&C=0.3")
    visitor.go("exercises").set("question", "check").set("checking", "b")
    assert "cost=0.3" in visitor.link
    assert not visitor.check("b = 77.125").errors
    assert visitor.go("knn").go("exercises").app.text_area(key="answer_text").value == "b = 77.125"
    restored = Workspace()
    saved.unpack(restored, saved.pack(visitor.visit.workspace)[0], {})
    assert restored.answer == "b = 77.125"
    assert "cost" not in visitor.go("svm").go("exercises?question=check&checking=b&data=moons").link


def test_a_questions_check_button_takes_no_leftovers():
    visitor = Visitor("svm?data=six_points&scaling=standard").go("exercises?question=A4")
    assert visitor.press("Check my answer").check("-2/17 8/17 -38/17").app.success
    visitor = Visitor("exercises?question=check&data=stripes&from_k=3").set("question", "A2")
    assert visitor.press("Check my answer").check("5 and 7").app.success


# Made by the first release, from the file below read with skip=1.
RELEASED_UPLOAD = "knn?data=upload&file=six.csv&check=64778f5e&skip=1&k=3"


def test_released_links_still_open():
    visitor = Visitor(RELEASED_UPLOAD).upload({"six.csv": "Six rows\n" + SIX})
    assert visitor.chart.headlines()["Training error"][1] == "0 of 6 wrong"
    assert not visitor.app.warning
    visitor = Visitor("exercises?question=check&data=moons&tie=0")
    assert (visitor.app.selectbox(key="y_tie").value, visitor.app.warning.len) == ("0", 0)
    points = drawing.blank("classification").added(1, 1, "*a*").added(9, 8, "<b>")
    for spelling in ("<b>", r"\<b\>"):
        query = urlencode({"data": "drawing", "points": drawing.to_link(points), "y_tie": spelling})
        assert Visitor(f"knn?{query}").chart.steps["y_tie"] == 1


WORDS = [
    "",
    "0",
    "1",
    "-1",
    "2",
    "1e400",
    "nan",
    "1,1",
    "0,1,0,1",
    "knn?k=3",
    "svm?data=iris",
    "regression?data=drawing&points=x",
    "projection",
    "log",
    "1,2,1,2",
    "1e300,1e300",
    "1e300,0,-1e300,1",
    "why",
    "rbf",
    "∞",
    "upload",
    "drawing",
    "class",
    "x1",
    "first",
    "column",
    "check",
    "test",
    "left_out",
    "sine",
    "six_in_line",
    "regression",
]


@settings(max_examples=min(settings.default.max_examples // 2, 1000))
@given(
    st.sampled_from(PAGES),
    st.dictionaries(
        st.sampled_from([*(parameter.name for parameter in PARAMETERS), *["data", "tab"] * 5]),
        st.sampled_from(WORDS) | st.text(max_size=5),
        max_size=8,
    ),
)
def test_any_link_gives_a_page_or_a_message(page, query):
    visitor = Visitor(f"{page}?{urlencode(query)}")
    assert visitor.charts or visitor.errors or visitor.app.info or page in ("data", "exercises", "lessons")
