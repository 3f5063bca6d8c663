import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from benchmarks.serving import ROOT
from tests.browser.test_live import check_knn
from tests.pages.visitor import value

AWKWARD = ['it\'s "x"\\', '=1+1 """; import os', "{y}\u00e9"]


def awkward_file(target):
    noise = np.random.default_rng(0).normal(size=(80, 3)).round(3)
    labels = (
        np.where(noise.sum(axis=1) > 0, "=up", "it's down")
        if target == "classes"
        else noise.sum(axis=1).round(3)
    )
    return "o'dd name.csv", pd.DataFrame(
        dict(zip(AWKWARD, [noise[:, 0], noise[:, 1], labels], strict=True))
    ).to_csv(index=False)


def run_script(tab, folder):
    (folder / "page.py").write_bytes(tab.download("Python script"))
    (folder / "fitscope").symlink_to(ROOT)
    output = subprocess.run(
        [sys.executable, "page.py"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert output.returncode == 0, output.stderr
    return output.stdout


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("knn?k=4&weights=distance&metric=manhattan", "classes"),
        ("knn?data=titanic&k=8&y_tie=1&missing=drop", None),
        ("regression?k=3&aggregate=median", "numbers"),
        ("regression?degree=12&ridge=0.001", None),
        ("least_squares?degree=3", "classes"),
        ("svm?kernel=rbf&C=10", "classes"),
        ("svm?data=penguins&pair=2-3", None),
    ],
)
def test_the_script_prints_the_pages_errors(visit, tmp_path, link, target):
    tab = visit(link)
    if target:
        name, content = awkward_file(target)
        (tmp_path / name).write_text(content, "utf-8")
        tab.upload((name, content))
    output = run_script(tab, tmp_path)
    printed = [
        [float(cell) for cell in line.split("\t")[1:3]]
        for line in output.splitlines()
        if "on the page" in line
    ]
    printed = printed or [float(rate) for rate in re.findall(r"error: (\S+)", output)]
    shown = [
        value(card[0])
        for label, card in tab.headlines.items()
        if label.lower().endswith(("training error", "test error"))
    ]
    assert np.ravel(printed) == pytest.approx(shown, rel=1e-3, abs=6e-4)


def test_the_script_of_a_drawing_and_of_each_comparison_runs(visit, tmp_path_factory):
    tab = visit("svm?data=six_points&edit=1")
    tab.page.mouse.click(*tab.pixels(2, 4))
    output = run_script(tab.settle(), tmp_path_factory.mktemp("drawing"))
    assert [float(a) for a in re.findall(r"alpha: (\S+)", output)] == pytest.approx(
        [value(row[2]) for row in tab.tables[2][1:]], rel=1e-5
    )
    tab = visit("compare?data=sine")
    lines = run_script(tab, tmp_path_factory.mktemp("side")).splitlines()
    assert [float(line.split("\t")[-1]) for line in lines] == pytest.approx(
        [value(row[-1]) for row in tab.tables[0][1:]], rel=1e-3
    )
    for name, column in (("validation", 2), ("learning", 2), ("bias_variance", 1)):
        tab = visit(f"compare?data=sine&tab={name}")
        lines = run_script(tab, tmp_path_factory.mktemp(name)).splitlines()
        table = pd.read_csv(io.BytesIO(tab.download(re.compile("(Error|Learning|parts).*CSV"))))
        assert sorted(float(line.split("\t")[column]) for line in lines if "\t" in line) == pytest.approx(
            sorted(table.iloc[:, column])
        )


def test_a_line_by_hand_and_prepared_rows_export_too(visit, tmp_path):
    output = run_script(visit("svm?data=six_points&by_hand=1&line=-3,7,3,7"), tmp_path)
    assert output.strip() == "margin: 0.0 rows violated: [2]"
    rows = pd.read_csv(io.BytesIO(visit("data?data=titanic").download("Prepared rows")))
    assert rows[rows["Set"] == "training"]["age"].agg(["min", "max", "count"]).tolist() == [0, 1, 916]


def test_pictures_and_tables_download(visit):
    tab = visit("knn?k=2").upload(awkward_file("classes"))
    svg = ElementTree.fromstring(tab.download("Picture (SVG)"))
    assert {"0", "1", "128"} == {node.get("data-code") for node in svg.iter() if node.get("data-code")}
    assert AWKWARD[0] in "".join(svg.itertext())
    assert "k = 2 · y_tie = =up" in "".join(svg.itertext())
    pixels = np.array(Image.open(io.BytesIO(tab.download("Picture (PNG)"))).convert("RGB")).reshape(-1, 3)
    for tint in ((208, 230, 244), (250, 236, 204)):
        assert np.mean(np.abs(pixels - tint).max(axis=1) <= 2) > 0.05
    table = pd.read_csv(io.BytesIO(tab.download("Predictions (CSV)")))
    assert set(table["Actual"]) == {"'=up", "it's down"}
    wrong = table[table["Actual"] != table["Predicted, k = 2"]]
    assert tab.headlines["Test error"][1] == f"{sum(wrong['Set'] == 'test')} of 24 wrong"


def test_the_report_works_with_the_network_off(visit, tmp_path):
    (tmp_path / "report.html").write_bytes(visit("knn?k=9").download("Report"))
    report = visit(None, offline=True, base="file:")
    report.page.goto((tmp_path / "report.html").as_uri())
    report.page.wait_for_selector("[data-scene]")
    check_knn(report, 9)
    report.slider("k").press("ArrowRight")
    report.slider("y_tie").press("ArrowRight")
    check_knn(report, 10, 1)
    assert ["seed", "19"] in report.tables[0]
    assert "k = 10" in report.text
