from pathlib import Path

import numpy as np
import psutil
import pytest

from benchmarks import serving
from tests.pages.visitor import value

A1 = {
    ("training", 1): "16 99 90 102 96 104 99 111 106 113 111 112 118 118 119",
    ("test", 1): "42 53 37 41 36 39 35 39 39 39 37 40 38 37 38",
    ("training", 0): "16 84 90 92 96 93 99 98 106 110 111 115 118 120 119",
    ("test", 0): "42 36 37 36 36 31 35 36 39 35 37 35 38 38 38",
}


def test_the_courses_four_files_give_a1_and_row_321_explains_itself(visit, reference):
    tab = visit("knn?tab=numbers&k=8").upload(*(reference / "course").glob("dataT*"))
    head, *rows = tab.tables[0]
    for (part, y_tie), counts in A1.items():
        column = next(
            i
            for i, name in enumerate(head)
            if name.startswith(f"{part} wrong") and name.endswith(f"= {y_tie}")
        )
        assert " ".join(row[column] for row in rows[:15]) == counts
    tab.slider("y_tie").press("ArrowRight")
    assert tab.settle().headlines["Training error"][1] == "111 of 710 wrong"
    tab.details("Why this prediction?").choose("ask", "A training row")
    tab.page.locator(".st-key-row input").fill("321")
    tab.page.keyboard.press("Enter")
    assert "Row 647 is exactly as far away as row 441" in tab.settle().text
    assert "y_tie decides" in tab.text
    assert [row[1] for row in tab.tables[0][-2:]] == ["441", "647"]


def test_the_courses_svm_file_gives_a5_with_four_circled_support_vectors(visit, reference):
    tab = visit("svm").upload(reference / "course" / "Data.csv")
    primal, dual, alphas = tab.tables
    assert [row[1] for row in primal[1:]] == [row[1] for row in dual[1:]] == ["−0.5", "1.5", "−2", "1.25"]
    assert [row[0] for row in alphas[1:]] == ["28", "29", "30", "31"]
    assert [round(y) for _, y in tab.along("support")] == [3, 4, 2, 5]
    assert "The alphas are not unique" in tab.text


@pytest.mark.parametrize(
    ("page", "name", "target", "limit"),
    [
        ("knn", "kaggle_titanic_train.csv", "Survived", 0.25),
        ("knn", "winequality-red.csv", "quality", 0.5),
        ("regression", "auto-mpg.data", "Column 1", 15),
    ],
)
def test_a_real_file_goes_from_drop_to_a_sensible_curve_by_its_buttons(
    visit, reference, page, name, target, limit
):
    tab = visit(page).upload(reference / "files" / name)
    if "Which column do you want to predict?" in tab.text:
        tab.click("Predict it")
    tab.click("Scale the features")
    assert tab.page.locator(".st-key-target input").input_value() == target
    assert all(
        value(card[0]) < limit
        for label, card in tab.headlines.items()
        if label.lower().endswith("test error")
    )
    assert any(label.lower().endswith("test error") for label in tab.headlines)
    assert not any(
        word in tab.page.locator(".st-key-features").inner_text()
        for word in ("PassengerId", "Name", "Ticket", "Column 9")
    )


def test_the_file_and_k_survive_a_change_of_page(visit):
    rows = "".join(f"{n % 7},{n % 5},{n % 2}\n" for n in range(60))
    tab = visit("knn").upload(("mine.csv", "a,b,label\n" + rows))
    for _ in range(2):
        tab.slider("k").press("ArrowRight")
    before = tab.settle().headlines
    assert tab.click("SVM", "link").query["file"] == "mine.csv"
    assert tab.click("k-NN", "link").headlines == before
    assert (tab.query["k"], tab.steps["k"], tab.slider("k").input_value()) == ("7", 6, "7")


def test_users_text_shows_literally_and_fetches_nothing(visit):
    columns, labels = ["![](picture.png)", "<b>x</b> :smile:", "$y$"], ["*a*", "$x$", "<img src=picture.png>"]
    noise = np.random.default_rng(0).normal(size=(60, 2)).round(3)
    rows = "".join(f"{a * 1000},{b},{labels[n % 3]}\n" for n, (a, b) in enumerate(noise))
    tab = visit("knn?tab=why").upload(("*name*.csv", ",".join(columns) + "\n" + rows))
    drawn = tab.page.locator("[data-panel=fit]").text_content()
    assert all(text[:18] in drawn for text in [*columns[:2], *labels])
    assert f"“{columns[0]}” makes up" in tab.text
    assert tab.page.locator(".st-key-y_tie [data-testid=stSliderThumbValue]").inner_text() == "$x$"
    assert columns[1] in tab.page.locator(".st-key-point_1").inner_text().replace("\u2060", "")
    for page, details in (
        ("k-NN", "Predict"),
        ("Least squares", "The matrices"),
        ("SVM", "Rows and errors"),
        ("Data", "Scatter matrix"),
    ):
        tab.click(page, "link").page.locator("[class*=st-key-tab] button", has_text=details).first.click()
        assert (
            not tab.settle()
            .page.locator("[data-testid=stMain] :is(img, em, .fs-plot tspan[style*=bold])")
            .count()
        )


def test_a_large_upload_is_never_written_to_disk(visit, tmp_path):
    """A temporary file has no name to look for, but creating it changes its folder's time."""
    with serving.serve(serving.streamlit(), TMPDIR=str(tmp_path)) as server:
        tab = visit("data", base=server.url)
        # Python tries out its temporary folder on first use, so one small upload comes first.
        tab.upload(("small.csv", "x,y\n1,2\n3,4\n"))
        before = Path(tmp_path).stat().st_mtime_ns
        tab.upload(("large.csv", "x,y\n" + "".join(f"{n}.5,{n % 977}.25\n" for n in range(200_000))))
        assert "200,000 rows" in tab.text
        assert Path(tmp_path).stat().st_mtime_ns == before


def test_the_server_listens_on_loopback_only(server):
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
