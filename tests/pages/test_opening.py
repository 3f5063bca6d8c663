import plotly.graph_objects as go
import pytest

from core.datasets import DATASETS
from tests.pages.visitor import Visitor

TASKS = {
    "knn": "classification",
    "least_squares": "classification",
    "svm": "classification",
    "regression": "regression",
}
OFFERED = [
    (page, name)
    for page in [*TASKS, "compare", "data"]
    for name, dataset in DATASETS.items()
    if TASKS.get(page, dataset.task) == dataset.task
]
QUESTIONS = ["A1", "A2", "A3", "A4", "A5", "B1", "B2", "B3", "B4"]


def check_figures(visitor):
    """Plotly's own schema rejects an unknown or malformed attribute."""
    for chart in visitor.charts:
        for name in chart.panels:
            go.Figure(chart.figure(name))


@pytest.mark.parametrize(("page", "dataset"), OFFERED)
def test_every_page_opens_on_every_data_set_that_it_offers(page, dataset):
    visitor = Visitor(f"{page}?data={dataset}")
    assert not visitor.errors
    assert not visitor.app.warning
    assert visitor.app.radio(key="data").value == dataset
    assert visitor.app.dataframe if page == "data" else visitor.chart.frames()


@pytest.mark.parametrize(
    "link",
    [
        "knn?data=moons", "knn?data=titanic", "knn?data=six_in_line", "regression?data=sine",
        "regression?data=auto&features=weight&features=year", "least_squares?data=iris", "svm?data=separable",
        "svm?data=xor&hulls=1", "svm?data=blobs&kernel=rbf", "svm?data=titanic&kernel=polynomial&sample=200",
        "svm?data=iris&features=sepal_length_cm&features=sepal_width_cm&features=petal_width_cm",
        "svm?data=six_points&by_hand=1&reveal=1", "compare?data=penguins", "compare?data=sine",
        "compare?data=auto", "data?data=iris", "data?data=auto",
    ],
)  # fmt: skip
def test_every_tab_opens_with_valid_figures(link):
    visitor = Visitor(link)
    names = [name for name in visitor.options("tab") if name != "none"]
    assert len(names) > 1
    for name in names:
        visitor.set("tab", name)
        assert (visitor.errors, visitor.visit.settings.used["tab"].value) == ("", name)
        check_figures(visitor)


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_answer_is_hidden_until_revealed_and_its_links_open_cleanly(question):
    visitor = Visitor(f"exercises?question={question}")
    hidden = visitor.text
    assert not visitor.tables
    visitor.set("answer", True)
    assert len(visitor.text) > len(hidden) + 100
    check_figures(visitor)
    links = [f"{link.proto.page}?{link.proto.query_string}" for link in visitor.app.get("page_link")]
    assert links
    for link in links:
        opened = Visitor(link)
        assert opened.chart.frames()
        assert not opened.errors
        assert not opened.app.warning


def test_revealing_one_answer_keeps_the_next_hidden():
    visitor = Visitor("exercises?question=A4&answer=A4").set("question", "A5")
    assert not visitor.app.toggle(key="answer").value
    assert not visitor.tables
    assert not visitor.app.warning


def test_home_leads_to_every_page():
    pages = {link.proto.page for link in Visitor().app.get("page_link")}
    assert pages == {*TASKS, "compare", "exercises", "lessons", "data"}
