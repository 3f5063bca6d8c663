"""A seeded walk over pages, data sets and controls. FITSCOPE_PROFILE=long walks much further."""

import os
import random

import numpy as np
import pandas as pd
import pytest

from tests.pages.visitor import Visitor

LONG = os.environ.get("FITSCOPE_PROFILE") == "long"
PAGES = ["knn", "regression", "least_squares", "svm", "compare", "exercises", "data"]
ASKS = "Which column do you want to predict?"
NOISE = np.random.default_rng(0).normal(size=(400, 30)).round(3)
AWKWARD = {
    "two rows": pd.DataFrame({"x": [1, 2], "y": [0, 1]}),
    "one class": pd.DataFrame({"a": NOISE[:20, 0], "b": NOISE[:20, 1], "label": 1}),
    "constant column": pd.DataFrame(
        {"a": 7.0, "b": NOISE[:50, 0], "c": NOISE[:50, 1], "label": np.arange(50) % 2}
    ),
    "empty column": pd.DataFrame(
        {"a": NOISE[:50, 0], "b": np.nan, "c": NOISE[:50, 1], "label": np.arange(50) % 3}
    ),
    "identical rows": pd.DataFrame({"a": [1.5] * 12, "b": 2.5, "label": np.arange(12) % 2}),
    "200 classes": pd.DataFrame(
        {"a": NOISE[:, 0], "b": NOISE[:, 1], "label": [f"c{n % 200}" for n in range(400)]}
    ),
    "near 1e300": pd.DataFrame(
        {"a": NOISE[:30, 0] * 1e300, "b": NOISE[:30, 1] * 1e300, "label": np.arange(30) % 2}
    ),
    "near 1e-300": pd.DataFrame(
        {"a": NOISE[:30, 0] * 1e-300, "b": NOISE[:30, 1], "label": np.arange(30) % 2}
    ),
    "large offset": pd.DataFrame(
        {"a": 1.7e9 + NOISE[:30, 0], "b": NOISE[:30, 1], "label": np.arange(30) % 2}
    ),
    "wide": pd.DataFrame(NOISE[:6]).add_prefix("f").assign(label=[0, 1] * 3),
    "our own words": pd.DataFrame(
        {"Row": NOISE[:45, 0], "set": NOISE[:45, 1], "Label": ["*a*", "$x$", "<b>"] * 15}
    ),
    "text features": pd.DataFrame(
        {"colour": ["red", "blue", None] * 15, "size": NOISE[:45, 0], "y": NOISE[:45, 1]}
    ),
}


def upload(visitor, name):
    return visitor.upload({"table.csv": AWKWARD[name].to_csv(index=False)})


def shows_something(visitor):
    for chart in visitor.charts:
        chart.frames()  # raises if there is no picture for the sliders' steps
    main = visitor.app.main
    return visitor.charts or main.error or main.info or visitor.tables or main.dataframe or main.file_uploader


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_gives_a_picture_or_a_message_on_every_page(name):
    visitor = upload(Visitor("data"), name)
    for page in PAGES[:-1]:
        visitor.go(page)
        assert visitor.charts or visitor.errors or ASKS in visitor.text or visitor.app.main.info, page


def test_a_page_that_no_column_seems_to_suit_still_lets_one_be_chosen():
    visitor = upload(Visitor("knn"), "200 classes")
    assert "is a quantity" in visitor.text
    assert visitor.set("target", "label").charts


def change_a_control(visitor, choose):
    app = visitor.app
    widgets = [
        *app.selectbox,
        *app.slider,
        *app.select_slider,
        *app.toggle,
        *app.number_input,
        *app.multiselect,
        *list(app.get("button_group")) * 4,
    ]
    widget = choose.choice(
        [w for w in widgets if not w.disabled and w.key in (*visitor.visit.settings.used, "data")]
    )
    if widget.type == "toggle":
        new = not widget.value
    elif widget.type in ("slider", "number_input"):
        low, high = widget.min, min(widget.max, 150)
        new = type(widget.value)(choose.choice([low, high, low + choose.randint(0, int(high - low))]))
    elif widget.type == "multiselect":
        new = choose.sample(widget.options, choose.randint(0, min(3, len(widget.options))))
    elif widget.key == "data":
        new = choose.choice(app.session_state["widgets_sent"]["data"][1][1])
    else:
        new = choose.choice(
            [option for option in visitor.options(widget.key) if option != "none"] or ["none"]
        )
    print(widget.key, "=", new)
    visitor.set(widget.key, new)


def fresh_look(visitor):
    """What a new visitor sees at the same link. Unlike this one, they carry no history."""
    fresh = Visitor(visitor.link)
    if files := getattr(visitor.visit.dataset, "files", None):
        fresh.upload(files)
    return fresh


@pytest.mark.parametrize("seed", range(40 if LONG else 4))
def test_a_random_walk_meets_no_traceback_and_no_stale_picture(seed):
    choose = random.Random(seed)
    visitor, uploads = Visitor(choose.choice(PAGES)), set()
    for step in range(100 if LONG else 30):
        roll = choose.random()
        if roll < 0.15:
            print("page", page := choose.choice(PAGES))
            visitor.go(page)
        elif roll < 0.25 and any(widget.key.startswith("files_") for widget in visitor.app.file_uploader):
            print("upload", name := choose.choice(list(AWKWARD)))
            upload(visitor, name)
        else:
            change_a_control(visitor, choose)
        assert shows_something(visitor)
        assert set(visitor.visit.workspace.own) >= uploads
        uploads = set(visitor.visit.workspace.own)
        if step % 5 == 4:
            fresh = fresh_look(visitor)
            assert visitor.errors in fresh.text or visitor.visit.workspace.waiting
            assert [chart.header["id"] for chart in fresh.charts] == [
                chart.header["id"] for chart in visitor.charts
            ]
