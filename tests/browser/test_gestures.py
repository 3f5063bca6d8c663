"""Clicks, taps and double clicks on the live chart, and how its text fits a small screen."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

# Many rows share each place of this grid, in both classes and both parts.
CROWDED = "across,up,kind\n" + "".join(
    f"{across},{up},{kind}\n"
    for across, up, kind in np.random.default_rng(0).integers(0, [4, 3, 2], (150, 3))
)
HUGE = "x,y\n" + "".join(f"{i},{(i * 7 % 11 - 5) * 1.7e7 + i**3 * 1e4}\n" for i in range(40))
# The texts that reach outside the stage or out of their own card, or are hidden by an edge.
CUT_TEXTS = """() => [...document.querySelectorAll('.fs-headline > *, .fs-title, .fs-sentences')]
  .filter((node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    const holders = [node.closest('.fs-headline') ?? node, node.closest('.fs-stage')];
    const rooms = holders.map((holder) => holder.getBoundingClientRect());
    return rooms.some((room) => text.right > room.right + 1 || text.bottom > room.bottom + 4);
  })
  .map((node) => node.textContent)
  .filter(Boolean)"""
BOXES = """() => [...document.querySelectorAll('.fs-stage, .fs-headline, .fs-box')].map((node) => {
  const [box, stage] = [node, node.closest('.fs-stage')].map((part) => part.getBoundingClientRect());
  return [box.left, box.top - stage.top, box.width, box.height];
})"""
NOTE_TOOLTIP = """(type) => addEventListener(
  type, () => (window.tooltip = document.querySelector('.hovertext')?.textContent), true
)"""


@pytest.mark.parametrize("touch", [False, True])
def test_a_click_explains_the_row_that_the_tooltip_names(visit, touch):
    tab = visit("knn?tab=why&data=upload&target=kind", has_touch=touch).upload(("crowded.csv", CROWDED))
    # A mouse has its tooltip before the press, and a finger only after it.
    tab.page.evaluate(NOTE_TOOLTIP, "click" if touch else "pointerdown")
    for across, up, offset in ((0, 0, 0), (1, 2, 3), (2, 1, -7), (3, 1, 0)):
        x, y = np.round(tab.pixels(across, up))
        if touch:
            tab.page.touchscreen.tap(x + offset, y)
        else:
            tab.page.mouse.move(x + offset, y)
            tab.page.wait_for_timeout(100)
            tab.page.mouse.click(x + offset, y)
        named = re.match(r"(training|test) row (\d+)", tab.page.evaluate("tooltip")).groups()
        assert (tab.settle().query["ask"], tab.query["row"]) == named


def test_a_double_click_adds_or_erases_one_point(visit):
    def rows():
        return tab.settle().headlines["Training error"][1]

    tab = visit("regression?model=polynomial&degree=1&edit=1", has_touch=True)
    assert rows() == "MSE on 35 rows"
    tab.page.mouse.dblclick(*tab.pixels(0.9, 1.2))
    assert rows() == "MSE on 36 rows"
    x, y = tab.pixels(0.9, 1.2)
    tab.page.mouse.click(x - 40, y)
    tab.page.mouse.click(x - 48, y)
    assert rows() == "MSE on 38 rows"
    tab.page.touchscreen.tap(x - 90, y)
    tab.page.touchscreen.tap(x - 98, y)
    assert rows() == "MSE on 39 rows"
    tab.details("Erase", "pen").page.mouse.dblclick(x - 44, y)
    assert rows() == "MSE on 38 rows"


def test_a_double_click_resets_the_zoom_without_asking_why(visit):
    def zoom():
        tab.page.mouse.move(*tab.pixels(-1, 1))
        tab.page.mouse.down()
        tab.page.mouse.move(*tab.pixels(1, -0.5), steps=4)
        tab.page.mouse.up()
        assert tab.settle().pixels(0, 0) != pytest.approx(whole, abs=5)

    tab = visit("knn?data=iris").choose_data("Moons")
    whole = tab.pixels(0, 0)
    zoom()
    tab.page.mouse.dblclick(*tab.pixels(0, 0))
    assert tab.settle().pixels(0, 0) == pytest.approx(whole, abs=0.5)
    assert "tab" not in tab.query
    zoom()
    tab.page.mouse.click(*tab.pixels(0, 0))
    tab.page.wait_for_url(re.compile("tab=why"))


def test_at_any_width_no_number_is_cut_and_a_slider_moves_nothing(visit):
    tab = visit("regression").upload(("huge.csv", HUGE))
    assert all("× 10" in value for value, _ in tab.headlines.values())
    for width in (1366, 800, 390, 320):
        tab.page.set_viewport_size({"width": width, "height": 768})
        before = tab.settle().page.evaluate(BOXES)
        for key in ("Home", "ArrowRight", "PageUp", "End"):
            tab.slider("degree").press(key)
            assert tab.page.evaluate(CUT_TEXTS) == []
            assert tab.page.evaluate(BOXES) == before


def test_a_saved_picture_holds_its_whole_caption(visit):
    tab = visit("regression").upload(("second field season.csv", HUGE))
    tab.page.set_viewport_size({"width": 360, "height": 768})
    svg = tab.settle().download("Picture (SVG)")
    text = "".join(ElementTree.fromstring(svg).itertext())
    assert "second field season.csv" in text
    assert all(f"{label} = {value}" in text for label, (value, _) in tab.headlines.items())
    tab.page.set_content(svg.decode())
    right_edges = tab.page.eval_on_selector_all(
        "body > svg, text", "nodes => nodes.map((node) => node.getBoundingClientRect().right)"
    )
    assert max(right_edges[1:]) <= right_edges[0]
