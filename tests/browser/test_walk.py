"""A seeded walk over pairs of features, uploads, Back and reload. FITSCOPE_PROFILE=long walks further."""

import itertools
import os
import random

import pytest

from tests.browser.test_workspace import BIRDS, PLANTS, STONES

LONG = os.environ.get("FITSCOPE_PROFILE") == "long"
FILES = dict([PLANTS, BIRDS, STONES])
PAGES = ["k-NN", "Least squares", "SVM"]
BUILT_IN = ["Stripes", "Six points", "Palmer penguins", "Separable points"]


def change_page(tab, choose):
    tab.click(choose.choice(PAGES), "link")


def choose_data(tab, choose):
    tab.choose_data(choose.choice([*BUILT_IN, *tab.own_data_sets()]))


def upload(tab, choose):
    tab.upload(choose.choice(list(FILES.items())))


def move_slider(tab, choose):
    slider = tab.page.locator(".st-key-controls input[type=range]").first
    presses = choose.randint(1, 3) if slider.count() else 0
    for _ in range(presses):
        slider.press(choose.choice(["ArrowLeft", "ArrowRight", "ArrowRight"]))
    # Each key is passed on after the next paint, and reported after a pause. Meanwhile the page looks idle.
    tab.page.evaluate(
        "ms => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, ms)))", 900 * presses
    )
    tab.settle()


def flip_switch(tab, choose):
    if tab.page.locator(".st-key-by_hand").count() and choose.random() < 0.5:
        tab.flip("by_hand")
    else:
        choose.choice(tab.page.locator("[data-panel=fit] .fs-legend button").all()).click()
        tab.settle()


def edit(tab, choose):
    if "edit" not in tab.query:
        tab.flip("edit")
    box = tab.page.locator("[data-panel=fit] .fs-surface").bounding_box()
    tab.page.mouse.click(
        *(box[at] + choose.uniform(0.2, 0.8) * box[size] for at, size in (("x", "width"), ("y", "height")))
    )
    tab.settle()


def back(tab, choose):
    if tab.page.evaluate("navigation.canGoBack"):
        tab.page.go_back()
        tab.settle()


def reload(tab, choose):
    tab.reload()


ACTIONS = [change_page, choose_data, upload, move_slider, flip_switch, edit, back, reload]
PAIRS = list(itertools.product(ACTIONS, repeat=2))
random.Random(0).shuffle(PAIRS)


def copy_of_link(other, tab):
    """A second visitor opens the link, and is given whatever it asks for."""
    other.page.evaluate("try { sessionStorage.clear() } catch {}")
    other.go(tab.page.url)
    if tab.query["data"] == "upload":
        other.upload((tab.query["file"], FILES[tab.query["file"]]))
    elif "file" in tab.query:
        other.upload(("points.csv", tab.points_download()))
    return other


@pytest.mark.parametrize("seed", range(16 if LONG else 2))
def test_after_each_step_the_link_shows_the_same_numbers_and_no_data_set_is_gone(visit, seed):
    choose = random.Random(seed)
    tab, other, own = visit("knn?k=9").upload(PLANTS), visit(None), {"plants.csv"}
    for action in itertools.chain(*PAIRS[4 * seed : 4 * seed + 4]):
        print(action.__name__, "at", tab.page.url[:200])
        action(tab, choose)
        assert tab.headlines
        assert not tab.page.locator(
            "[data-testid=stAlertContentError], [data-testid=stAlertContentInfo]"
        ).count()
        assert "could not be used" not in tab.text
        assert own <= (own := set(tab.own_data_sets()))
        assert copy_of_link(other, tab).headlines == tab.headlines
