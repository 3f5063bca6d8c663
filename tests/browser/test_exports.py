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
from tests.pages.test_views import AWKWARD, awkward_file
from tests.pages.visitor import value


def run_script(tab, folder):
    (folder / "page.py").write_bytes(tab.download("Python script"))
    (folder / "fitscope.py").write_text(f"__path__ = [{str(ROOT)!r}]", "utf-8")
    output = subprocess.run(
        [sys.executable, "page.py"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert output.returncode == 0, output.stderr
    return output.stdout


def test_the_script_of_a_drawing_runs(visit, tmp_path):
    tab = visit("svm?data=six_points&edit=1")
    tab.page.mouse.click(*tab.pixels(2, 4))
    output = run_script(tab.settle(), tmp_path)
    assert [float(a) for a in re.findall(r"alpha: (\S+)", output)] == pytest.approx(
        [value(row[2]) for row in tab.tables[2][1:]], rel=1e-5
    )


def test_prepared_rows_export(visit):
    rows = pd.read_csv(io.BytesIO(visit("data?data=titanic").download("Prepared rows")))
    assert rows[rows["Set"] == "training"]["age"].agg(["min", "max", "count"]).tolist() == [0, 1, 916]


def test_pictures_and_tables_download(visit):
    tab = visit("knn?k=2&metric=manhattan").upload(awkward_file("classes"))
    svg = ElementTree.fromstring(tab.download("Picture (SVG)"))
    assert {"0", "1", "128"} == {node.get("data-code") for node in svg.iter() if node.get("data-code")}
    assert AWKWARD[0] in "".join(svg.itertext())
    assert "k = 2 · y_tie = =up" in "".join(svg.itertext())
    assert "Manhattan" in "".join(svg.itertext())
    pixels = np.array(Image.open(io.BytesIO(tab.download("Picture (PNG)"))).convert("RGB")).reshape(-1, 3)
    for tint in ((208, 230, 244), (250, 236, 204)):
        assert np.mean(np.abs(pixels - tint).max(axis=1) <= 2) > 0.05
    table = pd.read_csv(io.BytesIO(tab.download("Predictions (CSV)")))
    assert set(table[AWKWARD[-1]]) == {"'=up", "it's down"}
    wrong = table[table[AWKWARD[-1]] != table[f"predicted {AWKWARD[-1]}"]]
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
    assert ["Seed", "19"] in report.tables[0]
    assert "neighbours: 10" in report.text
