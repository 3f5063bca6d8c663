"""The picture's share of the screen, its legend, zoom and hints, and access for everyone."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT

AXE = ROOT / ".ci" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
METHOD_PAGES = ["knn", "regression", "least_squares", "svm"]
PLOT_AREA = """() => {
  const plot = document.querySelector('.fs-plot'), { xaxis, yaxis } = plot._fullLayout;
  const bottom = plot.getBoundingClientRect().top + yaxis._offset + yaxis._length;
  const share = xaxis._length * yaxis._length / innerWidth / innerHeight;
  return { share, isOnScreen: bottom <= innerHeight };
}"""
# Our own markup, apart from Plotly's drawing, for which the Numbers tab is the accessible form.
VIOLATIONS = """async () => {
  const include = ['.fs-stage', '.fs-scroll', '.fs-data-button', '.st-key-subject', '.st-key-data'];
  const { violations } = await axe.run({ include, exclude: ['.fs-plot'] });
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}"""


@pytest.mark.parametrize(
    "link", [*(f"{page}?" for page in METHOD_PAGES), "exercises?", "exercises?question=A5&answer=A5&"]
)
def test_the_plot_takes_its_share_of_a_laptop_and_of_a_projector(visit, link):
    tab = visit(link)
    area = tab.page.evaluate(PLOT_AREA)
    assert (area["share"] >= 0.3, area["isOnScreen"]) == (True, True), area
    tab.page.set_viewport_size({"width": 1920, "height": 1080})
    area = tab.flip("present").page.evaluate(PLOT_AREA)
    assert (area["share"] >= 0.45, area["isOnScreen"]) == (True, True), area


@pytest.mark.parametrize("link", [*METHOD_PAGES, "svm?data=penguins&kernel=rbf"])
def test_plot_slider_and_errors_share_a_phones_first_screen(visit, link):
    page = visit(link, **PHONE).page
    parts = [".st-key-controls", ".fs-box >> nth=0", ".fs-slot:not(.fs-minor)"]
    boxes = [found.bounding_box() for part in parts for found in page.locator(part).all()]
    assert len(boxes) >= 3
    assert max(box["y"] + box["height"] for box in boxes) <= 664
    assert max(box["x"] + box["width"] for box in boxes) <= 390


def test_the_legend_hides_layers_and_the_link_carries_them(visit):
    tab = visit("knn")
    rows = tab.page.locator("[data-panel=fit] .point")
    assert (rows.count(), list(tab.headlines)) == (300, ["Training error", "Test error", "True error"])
    tab.click("test rows").click("Verdict").click("leave-one-out")
    tab.page.locator("[data-layer=true_error]").press("Enter")
    assert (tab.settle().query["hide"], tab.query["show"]) == ("test,true_error,verdict", "leave_one_out")
    for seen in (tab, visit(tab.page.url)):
        assert seen.page.locator("[data-panel=fit] .point").count() == 210
        assert list(seen.headlines) == ["Training error", "Test error", "Leave-one-out error"]
        assert "good choice" not in seen.text
    tab.page.go_back()
    assert tab.settle().headlines["True error"][1].startswith("Bayes error 8.")
    assert tab.click("Bayes error").headlines["True error"][1] == ""
    assert "Leave-one-out chooses k" in tab.click("Verdict").text


def test_a_zoom_gets_finer_regions_and_the_link_holds_it(visit):
    tab = visit("knn?k=1").drag((0, 0.6), (0.6, 0.2))
    assert [float(edge) for edge in tab.query["zoom"].split(",")] == pytest.approx(
        [0, 0.6, 0.2, 0.6], abs=0.02
    )
    # The regions now end at the edges of the window, where they used to run far beyond.
    assert tab.page.locator("[data-panel=fit] .fs-below g").evaluate("g => g.getBBox().width") < 800
    assert visit(tab.page.url).pixels(0.3, 0.4) == pytest.approx(tab.pixels(0.3, 0.4), abs=1)
    assert "zoom" not in tab.click("Zoom out").query
    assert tab.pixels(0.3, 0.4) == pytest.approx(visit("knn").pixels(0.3, 0.4), abs=1)


def test_a_term_explains_itself_on_hover_and_on_a_tap(visit):
    for options, point_at in (({}, "hover"), (PHONE, "tap")):
        page = visit("svm", **options).page
        getattr(page.locator(".fs-headline", has_text="True error"), point_at)()
        expect(page.locator(".fs-hint")).to_contain_text("endless new rows")
        assert (
            page.locator(".fs-hint").bounding_box()["x"] + page.locator(".fs-hint").bounding_box()["width"]
            <= page.viewport_size["width"]
        )


def test_the_boundary_is_drawn_over_ten_thousand_test_rows(visit):
    tab = visit("knn?data=moons&size=11200&test=90&k=15")
    assert "10,080" in tab.headlines["Test error"][1]
    assert (
        tab.page.locator("[data-panel=fit] .fs-plot ~ .fs-above [data-role=edge]").evaluate(
            "e => e.getTotalLength()"
        )
        > 400
    )


def test_a_range_of_k_new_samples_and_a_pin_work_together_with_the_slider(visit):
    tab = visit("knn?k_min=5&k_max=20&k=9").click("New sample").click("Pin").click("New sample")
    pinned = next(card for label, card in tab.headlines.items() if label.startswith("Pinned: seed = 20"))
    tab.grab("k")(0)
    assert tab.steps["k"] == 4
    assert [tab.page.locator(f"[data-role={role}]").count() for role in ("earlier", "pinned")] == [2, 1]
    tab.page.mouse.up()
    assert pinned == next(
        card for label, card in tab.settle().headlines.items() if label.startswith("Pinned")
    )
    assert visit(tab.page.url).headlines == tab.headlines


def test_a_cleared_number_returns_to_its_default(visit):
    tab = visit(None)
    for kind, expected in (("best_k", "15"), ("knn", "")):
        field = tab.go(f"exercises?question=check&checking={kind}&data=moons&to_k=9").page.get_by_label(
            "To k"
        )
        field.fill("")
        field.press("Enter")
        assert "to_k" not in tab.settle().query
        expect(field).to_have_value(expected)


def test_a_row_of_compare_opens_its_page_within_the_visit(visit):
    tab = visit("compare?data=iris&folds=3")
    error = next(row[-1] for row in tab.tables[0] if row[0] == "Linear SVM")
    tab.page.evaluate("window.isSameVisit = true")
    assert tab.click("Linear SVM", "link").headlines["Test error"][0] == error
    tab.page.go_back()
    assert tab.settle().click("Logistic regression", "link").query["method"] == "logistic"
    assert tab.page.evaluate("window.isSameVisit")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_our_markup_has_no_serious_accessibility_finding(visit, scheme):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("`make lint` installs axe-core")
    tab = visit(None, color_scheme=scheme)
    for link in (
        "knn?tab=confusion&zoom=0,1,0,1&hide=test",
        "compare?data=sine",
        "exercises?question=A4&answer=A4",
    ):
        tab.go(link).page.evaluate(AXE.read_text("utf-8"))
        if link.startswith("compare"):
            tab.click("Data:")
        assert tab.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("question", ["A1", "B2", "B3"])
def test_no_plot_of_an_answer_is_squeezed_away(visit, question):
    plots = visit(f"exercises?question={question}&answer={question}").page.locator(".fs-box").all()
    assert len(plots) > 1
    assert min(plot.bounding_box()["height"] for plot in plots) > 150
