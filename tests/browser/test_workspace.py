"""Nothing that a visitor made is lost without their say."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from benchmarks import serving
from tests.browser.tab import Tab
from tests.pages.test_uploads import SIX, csv, table


def named(name, columns, rows=60, seed=0):
    """A file of two features and a class, which its columns' names tell from the others."""
    return name, csv(table(rows, seed).set_axis(columns.split(), axis=1))


PLANTS, BIRDS, STONES = (
    named("plants.csv", "height width kind"),
    named("birds.csv", "wing beak species", seed=1),
    named("stones.csv", "mass shine label", seed=2),
)


def test_three_uploads_and_two_drawings_are_all_kept_until_one_is_removed(visit):
    tab = visit("knn?edit=1").upload(PLANTS)
    plants = tab.headlines
    tab.upload(BIRDS).upload(STONES).add_point(0, 0).choose_data("Stripes").add_point(0.5, 0.5)
    own = ["plants.csv", "birds.csv", "stones.csv", "Edited: stones.csv", "Edited: Stripes"]
    assert tab.own_data_sets() == own
    assert tab.choose_data("Edited: stones.csv").headlines["Training error"][1].endswith("of 43 wrong")
    with tab.sidebar():
        tab.click("Remove").click("Remove “birds.csv”").page.keyboard.press("Escape")
    assert tab.own_data_sets() == [title for title in own if title != "birds.csv"]
    assert tab.choose_data("plants.csv").headlines == plants


def test_a_reload_brings_back_uploads_drawings_and_their_settings_but_another_tab_gets_none(visit):
    tab = visit("knn?edit=1").upload(PLANTS)
    with tab.sidebar():
        tab.click("Split and scaling", "text").choose("scaling", "Standard")
    plants = tab.headlines
    tab.upload(named("large.csv", "wing beak species", 900)).add_point(0, 0)
    edited, own = tab.headlines, tab.own_data_sets()
    tab.reload()
    assert (tab.headlines, tab.own_data_sets()) == (edited, own)
    assert tab.choose_data("plants.csv").headlines == plants
    assert tab.reload().headlines == plants
    assert tab.query["scaling"] == "standard"
    other = Tab(tab.page.context.new_page(), tab.base).go(tab.page.url)
    assert "This link was made from “plants.csv”" in other.text


def test_a_drawing_in_the_link_is_not_doubled_by_a_reload(visit):
    tab = visit("svm?data=six_points&edit=1").add_point(2, 4)
    assert tab.reload().own_data_sets() == ["Edited: Six points"]
    assert "−38/17" in tab.click("Reset").text


def test_a_restarted_server_gets_the_visit_back_from_the_browser(visit):
    with serving.serve(serving.streamlit()) as first:
        tab = visit("knn?edit=1&k=3", base=first.url).upload(PLANTS).upload(BIRDS).add_point(0, 0)
        before, own = tab.headlines, tab.own_data_sets()
    with serving.serve(serving.streamlit(), port=int(first.url.rpartition(":")[2])):
        session = tab.page.evaluate("sessionStorage.fitscope")
        tab.page.wait_for_function("old => sessionStorage.fitscope !== old", arg=session, timeout=90_000)
        assert (tab.settle().headlines, tab.own_data_sets()) == (before, own)
        assert tab.steps["k"] == 2


def test_ten_megabytes_come_back_and_a_larger_file_is_asked_for_by_name(visit):
    noise = np.random.default_rng(0).integers(10**8, 10**9, size=(560_000, 2))
    lines = [f"{a},{b}\n" for a, b in noise.tolist()]
    fits, too_large = ("fits.csv", "x,y\n" + "".join(lines[:495_000])), ("huge.csv", "u,v\n" + "".join(lines))
    tab = visit("data").upload(fits).upload(too_large).reload()
    assert "This link was made from “huge.csv”" in tab.text
    assert "495,000 rows" in tab.choose_data("fits.csv").text
    assert "560,000 rows" in tab.choose_data("huge.csv (not here)").upload(too_large).text
    assert tab.own_data_sets() == ["fits.csv", "huge.csv"]


def test_rows_to_predict_belong_to_their_data_set_and_come_back_as_typed(visit):
    unlabelled = "test.csv", "plant_id,width,height\n007,5,5.0\n12345678901234567890,-4,-4\n"
    tab = visit("knn?tab=predict").upload(PLANTS).upload(unlabelled)
    assert tab.download("Just id and prediction").decode("utf-8-sig").replace('"', "").split() == [
        "plant_id,kind",
        "007,u",
        "12345678901234567890,v",
    ]
    whole = pd.read_csv(io.BytesIO(tab.download("Download the predictions")), dtype=str)
    assert whole.iloc[0].to_dict() == {"kind": "u", "plant_id": "007", "width": "5", "height": "5.0"}
    assert "Predictions for" not in tab.upload(BIRDS).text
    assert "Predictions for “new.csv”" in tab.upload(("new.csv", "wing,beak\n1,1\n"), zone="unlabelled").text
    assert "Predictions for “test.csv”" in tab.choose_data("plants.csv + test.csv").text
    assert "Predictions for “new.csv”" in tab.choose_data("birds.csv").reload().text
    assert "Predictions for" not in tab.click("Remove “new.csv”").text


def test_a_failed_file_does_not_block_the_next(visit):
    tab = visit("knn").upload(PLANTS).upload(("test.csv", "%PDF-1.7\n"))
    assert "PDF" in tab.text
    assert (
        tab.upload(named("more.csv", "height width kind", 20, 5))
        .headlines["Test error"][1]
        .endswith("20 wrong")
    )
    assert "PDF" not in tab.text
    with tab.sidebar():
        assert tab.click("Use each file on its own").own_data_sets() == ["more.csv", "plants.csv"]


def test_an_unrelated_file_gets_none_of_the_old_settings(visit):
    tab = visit("svm?data=upload&file=six.csv&skip=1&C=0.01&by_hand=1&line=0,3,3,0").upload(
        ("six.csv", f"Six\n{SIX}")
    )
    assert {"skip", "line"} <= tab.query.keys()
    assert not {"skip", "line", "C"} & tab.upload(PLANTS).query.keys()
    assert tab.flip("by_hand").slider("C").get_attribute("aria-valuetext") == "∞"
    assert tab.choose_data("six.csv").query["C"] == "0.01"


@pytest.mark.parametrize(
    ("link", "place"),
    [
        ("regression?data=auto&target=horsepower&features=mpg&edit=1", (30, 150)),
        ("knn?data=penguins&edit=1", (45, 17)),
        ("knn?data=separable&size=60&edit=1", (5, 5)),
    ],
)
def test_a_downloaded_drawing_comes_back_with_the_same_numbers(visit, link, place):
    tab = visit(link).add_point(*place)
    other = visit(link.partition("?")[0]).upload(("points.csv", tab.download("Download").decode()))
    assert other.headlines == tab.headlines
    assert not other.page.get_by_test_id("stAlert").count()


def test_the_first_edit_keeps_the_pair_the_question_and_a_text_columns_name(visit):
    assert visit("svm?data=blobs&size=30&pair=2-3&C=10&edit=1").add_point(0, 0).query.items() >= {
        ("pair", "2-3"),
        ("C", "10"),
    }
    tab = visit("knn?data=titanic&features=age&features=sex&missing=drop&tab=why&ask=test&row=900&edit=1")
    neighbours = [row[2:] for row in tab.tables[0]]
    assert [row[2:] for row in tab.add_point(70, 0.1).tables[0]] == neighbours
    tab.details(re.compile("^Predict$")).upload(
        ("new.csv", "age,sex\n30,female\n30,Male\n"), zone="unlabelled"
    )
    assert [row[0] for row in tab.tables[0]] == ["survived", "1", "0"]


def test_points_and_a_line_by_hand_can_both_be_moved(visit):
    tab = visit("svm?data=six_points&by_hand=1&line=-4,8,4,4&edit=1").add_point(2, 8)
    assert (tab.query["line"], tab.headlines["Rows violated"]) == ("-4,8,4,4", ("2", "of 7"))
    tab.drag((-4, 8), (-4, 4)).drag((2, 8), (2, 1))
    assert tab.headlines["Rows violated"] == ("0", "of 7")


def test_the_points_table_keeps_what_was_typed_when_it_closes(visit):
    tab = visit("svm?data=six_points&edit=1").click("Table of the points", "text")
    tab.page.locator("[data-testid=data-grid-canvas]").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key, delay=150)
    tab.page.locator(".gdg-input").fill("-1")
    tab.page.get_by_text("Table of the points").click()
    tab.page.wait_for_url(re.compile("data=drawing"))
    assert "−38/17" not in tab.settle().text


def test_an_uploads_rows_enter_the_link_only_on_request(visit):
    tab = visit("knn?edit=1").upload(PLANTS).click("Pin").add_point(0, 0)
    assert "points" not in tab.query
    assert tab.headlines["Pinned: k = 5"][1] == "test error"
    assert "whose points it does not carry" in visit(tab.page.url).text
    with tab.click("Unpin").sidebar():
        tab.flip("share")
    assert visit(tab.page.url).headlines == tab.headlines
