import html
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.serving import ROOT
from fitscope.core.errors import InputError
from fitscope.notebook import show

RANDOM = np.random.default_rng(18)
FRAME = pd.DataFrame(RANDOM.normal(size=(80, 2)), columns=["größe", "w, <b>"])
FRAME["species"] = np.where(FRAME.sum(axis=1) + RANDOM.normal(size=80) > 0, "a", "b")


def test_a_frame_a_file_and_a_pair_give_scikit_learns_test_error(tmp_path):
    train, test = FRAME[:50], FRAME[50:]
    model = KNeighborsClassifier(7).fit(train.iloc[:, :2], train["species"])
    expected = f"Test error: {1 - model.score(test.iloc[:, :2], test['species']):.1%}"
    FRAME.to_csv(tmp_path / "all.csv", index=False)
    for data in (
        FRAME,
        FRAME.astype({"species": "category"}),
        tmp_path / "all.csv",
        str(tmp_path / "all.csv"),
    ):
        assert expected in repr(show("knn", data, target="species", k=np.int64(7), split="first", first=50))
    assert expected in repr(show("knn", (train, test), target="species", k=7, features=FRAME.columns[:2]))


def test_a_frame_without_names_keeps_all_its_rows():
    frame = pd.DataFrame(np.column_stack([np.arange(20.0) ** 2, np.arange(20.0) ** 2 * 3 + 1]))
    picture = show("regression", frame, target=1, model="polynomial", degree=1, split="none")
    assert "Predicting “1” from “0”." in picture.html
    assert float(re.search(r"Training error: ([\d.]+)", repr(picture))[1]) < 10
    assert "Training error: 0.0%" in repr(show("svm", "six_points", C=np.inf, hide=["support", "margins"]))


@pytest.mark.parametrize("page", ["least_squares", "compare", "exercises", "data"])
def test_the_other_pages_can_be_shown_and_saved(page, tmp_path):
    picture = show(page, **({"size": 40, "folds": 2} if page == "compare" else {}))
    picture.save(tmp_path / "a.html")
    inside = re.search('srcdoc="([^"]*)"', picture._repr_html_())[1]
    assert html.unescape(inside) == (tmp_path / "a.html").read_text("utf-8")
    assert 'class="fs-stage' in html.unescape(inside)


def test_what_a_page_would_warn_of_stands_above_the_picture():
    leaky = FRAME.assign(copy=FRAME["species"].map({"a": 10, "b": 20}) + RANDOM.normal(size=80))
    assert re.search("<strong>Beware:</strong> [^<]*“copy”", show("knn", leaky, target="species").html)


@pytest.mark.parametrize(
    ("page", "data", "parameters", "message"),
    [
        ("knn", "iris", {"n_neighbors": 3}, "no parameter “n_neighbors”.* k, k_min, k_max, y_tie"),
        ("knn", "iris", {"metric": "cosine"}, "euclidean, manhattan, chebyshev"),
        ("knn", "iris", {"k": 2.5}, "1 to 50"),
        ("tree", "iris", {}, "knn, regression, least_squares, svm, compare"),
        ("knn", "irs", {}, "no file “irs”.*moons"),
        ("knn", FRAME, {"target": "Species"}, "größe, w, <b>, species"),
        ("knn", np.zeros((3, 2)), {}, "For arrays"),
        ("knn", (FRAME, "test.csv"), {}, "two DataFrames"),
        ("knn", FRAME[:0], {}, "row"),
    ],
)
def test_a_wrong_argument_raises_an_error_that_lists_the_right_ones(page, data, parameters, message):
    with pytest.raises(InputError, match=message):
        show(page, data, **parameters)


def test_the_example_runs_and_its_export_has_sliders_that_work_offline(browser, tmp_path):
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to=html", "--template=basic"]
    subprocess.run(
        [*command, f"--output-dir={tmp_path}", ROOT / "examples" / "sheets.ipynb"],
        env=os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path)},
        check=True,
    )
    # The plain template has no head, and so names no encoding.
    export = tmp_path / "sheets.html"
    export.write_text('<meta charset="utf-8">' + export.read_text("utf-8"), "utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(export.as_uri())
        titanic, stripes = (page.frame_locator(f"iframe[title$='{name}']") for name in ("Titanic", "Stripes"))
        expect(stripes.locator(".fs-headline").last).to_contain_text("10 of 14 wrong")
        before = titanic.locator(".fs-headline").first.text_content()
        stripes.locator(".st-key-k input").fill("4")
        expect(stripes.locator(".fs-headline").last).to_contain_text("4 of 14 wrong")
        assert titanic.locator(".fs-headline").first.text_content() == before
        assert "[-2.0, 8.0] -38.0" in page.locator("body").inner_text()
