import re

import numpy as np
import pytest
from playwright.sync_api import expect

from core import datasets, knn, plane, polynomial, prepare, svm
from tests.pages.visitor import value

MOONS = prepare.prepare(datasets.load("moons"), "classification", seed=19)
SINE = prepare.prepare(datasets.load("sine"), "regression", seed=6)


def check_knn(tab, k, y_tie=0):
    nodes = plane.plane_for(MOONS).points()[::7]
    votes = knn.vote(MOONS.train.x, MOONS.train.y, nodes, k)
    assert (
        tab.codes_at(nodes) == (votes.codes(y_tie)[-1] + 128 * votes.tied[-1].astype(int))[:, None].tolist()
    )
    wrong = np.sum(knn.classify(MOONS.train.x, MOONS.train.y, MOONS.test.x, k, y_tie) != MOONS.test.y)
    assert tab.headlines["Test error"][1] == f"{wrong} of 90 wrong"


@pytest.mark.parametrize(
    "link", ["", "knn", "regression", "least_squares", "svm", "compare", "exercises", "data"]
)
def test_a_cold_deep_link_opens_on_one_screen(visit, link):
    tab = visit(link)
    assert tab.page.locator("h1").count() == 1
    assert not tab.page.get_by_test_id("stAlert").count()
    if link != "data":
        box = tab.page.locator(".fs-stage[data-scene]").bounding_box()
        assert box["height"] > (170 if link == "compare" else 200)  # Compare has five small pictures in a row
        assert box["y"] + box["height"] <= 1080


def test_mid_drag_the_picture_is_cores_for_the_k_under_the_thumb(visit):
    tab = visit("knn")
    drag, seen = tab.grab("k"), set()
    for share in (0.02, 0.3, 0.71):
        drag(share)
        seen.add(k := int(tab.slider("k").input_value()))
        check_knn(tab, k)
        assert "k" not in tab.query
    assert len(seen) == 3


def test_after_a_fast_drag_the_page_url_and_picture_agree_and_zoom_stays(visit):
    tab = visit("knn?tab=left_out")
    tab.page.mouse.move(*tab.pixels(-1, 1))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixels(1, -0.5), steps=4)
    tab.page.mouse.up()
    zoomed = tab.pixels(0, 0)
    for shares in ((0.9, 0.1, 0.6), (0.2, 0.8, 0.39)):
        drag = tab.grab("k")
        for share in shares:
            drag(share, steps=1)
        tab.page.mouse.up()
    tab.slider("y_tie").press("ArrowRight")
    k = int(tab.settle().slider("k").input_value())
    assert (tab.query["k"], tab.query["y_tie"], tab.steps) == (str(k), "1", {"k": k - 1, "y_tie": 1})
    assert f"wrongly at k = {k}." in tab.text
    assert tab.pixels(0, 0) == pytest.approx(zoomed, abs=0.5)
    tab.page.mouse.dblclick(*tab.pixels(0, 0))
    check_knn(tab.settle(), k, 1)


def test_without_the_live_link_the_picture_is_right_on_release(visit):
    tab = visit(None)
    tab.page.add_init_script(
        "const find = Document.prototype.querySelector;"
        "Document.prototype.querySelector = function (s) { return s.includes('range') ? null : "
        "find.call(this, s); };"
    )
    tab.go("knn").grab("k")(0.5)
    assert tab.steps["k"] == 4
    tab.page.mouse.up()
    check_knn(tab.settle(), int(tab.slider("k").input_value()))


def test_mid_drag_the_polynomial_and_the_hyperplane_are_cores(visit):
    tab = visit("regression")
    tab.grab("degree")(0.2)
    degree = int(tab.slider("degree").input_value())
    model = polynomial.fit(SINE.train.x, SINE.train.y, degree)
    drawn = np.array(tab.along("degree"))[:, 1]
    assert degree != 3
    assert drawn == pytest.approx(model.predict(plane.plane_for(SINE).xs), abs=0.002)
    assert value(tab.headlines["Polynomial: test error"][0]) == pytest.approx(
        np.mean((model.predict(SINE.test.x) - SINE.test.y) ** 2), rel=1e-3
    )
    tab = visit("svm?data=moons")
    tab.grab("C")(0.17)
    solution = svm.solve_primal(
        MOONS.train.x, MOONS.train.y, float(tab.slider("C").get_attribute("aria-valuetext"))
    )
    assert solution.c == 0.01
    assert solution.decision_function(tab.along("boundary")) == pytest.approx(0, abs=0.002)


def test_play_sweeps_the_slider_and_pause_keeps_its_place(visit):
    tab = visit("knn")
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("JSON.parse(document.querySelector('[data-steps]').dataset.steps).k > 8")
    k = int(tab.click("Pause").slider("k").input_value())
    assert tab.query["k"] == str(k)
    check_knn(tab, k)
    tab = visit("least_squares?degree=8")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.get_by_role("button", name="Play")).to_be_visible()
    assert tab.settle().query["degree"] == "10"


def test_a_click_asks_why(visit):
    tab = visit("knn?data=stripes&k=3")
    tab.page.mouse.click(*tab.pixels(0.42, 0.55))
    point = [float(part) for part in tab.settle().query["point"].split(",")]
    assert point == pytest.approx([0.42, 0.55], abs=0.005)
    assert {row[1] for row in tab.tables[0][1:]} == {"2", "3", "11"}
    assert len(tab.along("links")) == 6
    tab.page.mouse.click(*tab.pixels(0.7, 0.7))
    assert (tab.settle().query["ask"], tab.query["row"]) == ("training", "12")


def test_dragging_a_support_vector_moves_the_hyperplane_before_release(visit):
    tab = visit("svm?data=six_points&edit=1")
    tab.page.mouse.move(*tab.pixels(-1.5, 2.25))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixels(-2.5, 4.25), steps=5)
    expect(tab.page.locator(".fs-headline", has_text="each side").locator("b")).to_have_text(
        re.compile(r"^(1|0\.9\d*|1\.0\d*)$")
    )
    assert tab.settle().query["data"] == "six_points"
    assert np.array(tab.along("boundary"))[:, 1] == pytest.approx(5.25, abs=0.15)
    tab.page.mouse.up()
    shared = visit(tab.settle().page.url)
    assert tab.query["data"] == "drawing"
    assert shared.tables == tab.tables
    assert "−38/17" in tab.click("Undo").text


def test_drawing_from_a_blank_sheet_with_quick_clicks_erase_and_download(visit):
    tab = visit("knn?edit=1").click("Blank sheet")
    for place in ((2, 2), (3, 2), (2, 3)):
        tab.page.mouse.click(*tab.pixels(*place))
    tab.settle().details("Add B", "pen")
    before = tab.pixels(10, 8)
    for place in ((10, 8), (11, 8), (10, 7)):
        tab.page.mouse.click(*tab.pixels(*place))
    assert tab.settle().pixels(10, 8) == pytest.approx(before, abs=3)
    assert tab.settle().headlines["Training error"][1] == "0 of 6 wrong"
    tab.details("Erase", "pen").page.mouse.click(*tab.pixels(3, 2))
    lines = tab.settle().download("Download").decode().replace('"', "").split()
    assert [line.split(",")[2] for line in lines] == ["class", *"AABBB"]
    assert tab.click("SVM", "link").headlines["Support vectors"][1] == "of 5 rows"


def test_a_finger_adds_and_drags_points(visit):
    tab = visit("regression?model=polynomial&degree=1&edit=1", has_touch=True)
    tab.page.touchscreen.tap(*tab.pixels(0.9, 1.2))
    before = tab.settle().headlines["Training error"]
    assert before[1] == "MSE on 36 rows"
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, height in (("touchStart", 1.2), ("touchMove", 0.8), ("touchMove", -1.2), ("touchEnd", None)):
        points = [] if height is None else [dict(zip("xy", tab.pixels(0.9, height), strict=True))]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    after = tab.settle().headlines["Training error"]
    assert after[1] == before[1]
    assert value(after[0]) < value(before[0])


def test_a_regression_on_two_features_takes_a_point_with_a_typed_target(visit):
    tab = visit("regression?data=auto&features=horsepower&features=year&scaling=standard&edit=1")
    before = value(tab.headlines["Linear: training error"][0])
    tab.page.locator(".st-key-pen_target input").fill("300")
    tab.page.keyboard.press("Enter")
    tab.settle().page.mouse.click(*tab.pixels(200, 81))
    error, rows = tab.settle().headlines["Linear: training error"]
    assert rows == "MSE on 275 rows"
    assert value(error) > 10 * before
    assert visit(tab.page.url).headlines == tab.headlines


def test_a_line_by_hand_follows_its_handles(visit):
    tab = visit("svm?data=six_points&by_hand=1&line=-4,8,4,4")
    assert tab.headlines["Rows violated"][0] == "1"
    tab.page.mouse.move(*tab.pixels(-4, 8))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixels(-4, 4), steps=4)
    tab.page.mouse.up()
    assert value(tab.settle().headlines["Your margin"][0]) == pytest.approx(1.75, abs=0.05)


def test_back_returns_to_the_earlier_settings(visit):
    tab = visit("knn")
    before = tab.headlines
    assert tab.choose_data("Iris").headlines != before
    tab.page.go_back()
    assert tab.settle().headlines == before


def test_back_goes_one_page_at_a_time_with_its_settings(visit):
    tab = visit("knn?data=moons&k=11").click("SVM", "link").click("k-NN", "link")
    assert tab.query == {"data": "moons", "k": "11"}
    for ending in ("/svm?data=moons", "k=11"):
        tab.page.go_back()
        assert tab.settle().page.url.endswith(ending)
    assert tab.steps["k"] == 10


def test_back_from_a_page_with_a_slider_of_the_same_name_and_forward_again(visit):
    tab = visit("knn?data=moons&k=11")
    before = tab.headlines
    tab.click("Regression", "link").slider("k").press("ArrowRight")
    tab.settle().page.go_back()
    assert (tab.settle().query, tab.headlines) == ({"data": "moons", "k": "11"}, before)
    tab.page.go_forward()
    assert (tab.settle().query, tab.steps["k"]) == ({"data": "sine", "k": "6"}, 5)


def test_a_corrected_link_and_a_moved_slider_add_nothing_to_the_history(visit):
    tab = visit("knn?data=stripes&k=99&colour=red")
    tab.slider("k").press("ArrowLeft")
    assert tab.settle().query == {"data": "stripes", "k": "13"}
    assert not tab.page.evaluate("navigation.canGoBack")


def test_presenting_leaves_sliders_and_pictures_in_large_type(visit):
    size = "parseFloat(getComputedStyle(document.querySelector('.fs-value')).fontSize)"
    tab = visit("knn", viewport={"width": 1920, "height": 1080})
    usual = tab.page.evaluate(size)
    assert tab.flip("present").query["present"] == "1"
    expect(tab.page.get_by_test_id("stSidebar")).to_be_hidden()
    assert tab.page.evaluate(size) > 1.25 * usual
    box = tab.page.locator(".fs-stage[data-scene]").bounding_box()
    assert box["y"] + box["height"] <= 1080


def test_a_key_that_quickly_undoes_another_reaches_the_link(visit):
    tab = visit("knn?k=20")
    tab.slider("k").focus()
    for k in (21, 22, 23):
        for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
            tab.page.keyboard.press(key)
        tab.page.wait_for_timeout(900)
        assert (tab.settle().query["k"], tab.steps["k"] + 1) == (str(k), k)
