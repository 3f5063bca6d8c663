"""A lesson from the app's pages to a published file, and that file in three browsers."""

import functools
import html
import http.server
import io
import re
import threading
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys

from fitscope.pages.lessons import publishing, reading
from fitscope.pages.state.cache import Cache
from tests.browser import engines
from tests.browser.tab import Tab

# Moves a slider through its steps, as a thumb would, and gives what stands beside the picture at each.
SWEEP = """async (key) => {
  const scope = document.querySelector('.fs-current') ?? document;
  const input = scope.querySelector(`.st-key-${key} input[type=range]`), seen = [];
  for (let value = +input.min; value <= +input.max; value++) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, value);
    input.dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve));
    seen.push([...scope.querySelectorAll('.fs-headline, .fs-sentences')].map((node) => node.textContent));
  }
  return seen;
}"""
FIRST_TRACE_CORNER = """() => {
  const { x, y } = document.querySelector('[data-panel=fit] .trace .points').getBoundingClientRect();
  return [x, y];
}"""
STEPS = [
    ("knn?target=ripe&k_max=20", "k"),
    ("svm?target=ripe", "C"),
    ("least_squares?target=ripe", "degree"),
    ("regression?target=sugar&features=days&model=polynomial&degree_max=8", "degree"),
]
OFFLINE = """# Offline
## Ask <b>why</b>
$\\alpha^2$ <img src="picture.png">
```fitscope
/knn?data=stripes&k=1&k_max=4&hide=fit&controls=k,why
```
- [ ] Wrong
- [x] Right
### Reveal
The punchline.
## By hand
```fitscope
/svm?data=six_points&by_hand=1
```
## Samples
```fitscope
/svm?data=circles&size=40&kernel=rbf&controls=C,gamma,new_sample
```
## An exercise
```fitscope
/exercises?question=A4
```
"""


def melons():
    random = np.random.default_rng(2027)
    days, girth = random.uniform(20, 60, 70).round(1), random.normal(50, 8, 70).round(1)
    sugar = (np.sqrt(days) + random.normal(0, 0.4, 70)).round(2)
    ripe = np.where(days + girth / 2 + random.normal(0, 5, 70) > 65, "ja", "nein")
    rows = zip(range(70), days, girth, sugar, ripe, strict=True)
    return "melons.csv", "grower,days,girth,sugar,ripe\n" + "".join(
        f"G-{n}x,{d},{g},{s},{r}\n" for n, d, g, s, r in rows
    )


def type_in(tab, label, text):
    field = tab.page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.blur()
    return tab.settle()


def open_file(visit, path, **options):
    tab = visit(None, offline=True, base="file:", **options)
    tab.page.goto(path if isinstance(path, str) else path.as_uri())
    tab.page.wait_for_selector("[data-loaded] .fs-current [data-scene]")
    return tab


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "offline.html"
    publishing.write_whole(path, publishing.publish(reading.from_bytes(OFFLINE.encode()), Cache()).html)
    return path


@pytest.fixture(scope="module")
def from_the_app(new_page, server, tmp_path_factory):
    """A file that was made in the app from a new table, and what the app showed at every slider step."""
    tab = Tab(new_page(), server.url).go("data").upload(melons())
    seen = []
    for link, key in STEPS:
        features = "" if "features" in link else "&features=days&features=girth"
        tab.go(f"{link}&data=upload&file=melons.csv{features}")
        tab.page.wait_for_selector(".fs-stage[data-scene]")
        tab.settle().click("Add to a lesson")
        seen.append(tab.page.evaluate(SWEEP, key))
    tab.click("Lessons", "link").click("Publish")
    assert "days, girth, ripe and sugar from “melons.csv”" in tab.text
    path = tmp_path_factory.mktemp("melons") / "melons.html"
    path.write_bytes(tab.download("Save the file"))
    tab.page.close()
    assert not tab.problems
    assert all(len({tuple(step) for step in sweep}) > 3 for sweep in seen)
    return path, seen


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
def test_a_published_lesson_has_the_apps_numbers_at_every_slider_step(from_the_app, visit, engine):
    path, seen = from_the_app
    if engine == "chromium":
        page = open_file(visit, path).page
        for (_, key), expected in zip(STEPS, seen, strict=True):
            page.wait_for_selector(".fs-current [data-scene]")
            assert page.evaluate(SWEEP, key) == expected
            page.keyboard.press("PageDown")
        return
    with engines.launch(engine) as driver:
        driver.get(path.as_uri())
        for number, ((_, key), expected) in enumerate(zip(STEPS, seen, strict=True), 1):
            driver.find_element("css selector", f".fs-current[data-number='{number}'] [data-scene]")
            assert driver.execute_async_script(f"({SWEEP})(arguments[0]).then(arguments[1])", key) == expected
            ActionChains(driver).send_keys(Keys.ARROW_RIGHT).perform()
        assert driver.current_url.endswith("#step-4")
        assert (
            driver.execute_script("return performance.getEntriesByType('resource').map((r) => r.name)") == []
        )


def test_the_sketch_before_plotly_has_each_row_within_a_few_pixels_of_its_place(visit, offline, tmp_path):
    (tmp_path / "a.html").write_text(
        re.sub('(id="fs-plotly">)[^<]*', r"\1", offline.read_text("utf-8")), "utf-8"
    )
    sketch, tab = visit(None, base="file:"), open_file(visit, offline)
    sketch.page.goto((tmp_path / "a.html").as_uri())
    rows = sketch.page.locator("[data-panel=fit] [data-role=sketch]").nth(0).bounding_box()
    assert (rows["x"], rows["y"]) == pytest.approx(tab.page.evaluate(FIRST_TRACE_CORNER), abs=12)
    assert sketch.headlines == tab.headlines
    assert not tab.page.locator("[data-role=sketch]").count()


def test_predict_reveal_and_ask_why(visit, offline):
    tab = open_file(visit, offline)
    page = tab.page
    assert "Ask <b>why</b>" in tab.text
    assert '<img src="picture.png">' in tab.text
    assert page.locator("math msup").count() == 1
    assert "punchline" not in tab.text
    assert not page.locator("[data-code]").count()
    assert not page.get_by_role("button", name="regions").count()
    page.get_by_role("button", name="Wrong").click()
    page.keyboard.press("ArrowRight")
    assert "punchline" in tab.text
    assert page.locator("[data-code]").count() == 2
    page.mouse.click(*tab.pixels(0.3, 0.3))
    page.locator(".fs-play").first.click()
    expect(page.locator(".fs-current output")).to_have_text("4")
    expect(page.locator(".fs-why p")).to_contain_text("Row 3's own label is 1.")
    ends = {(round(x, 2), round(y, 2)) for x, y in tab.along("links")}
    assert ends == {(0.3, 0.3), (0.2, 0.3), (0.3, 0.2), (0.2, 0.4)}
    assert np.hypot(*(np.array(tab.along("reach")) - 0.3).T) == pytest.approx(0.02**0.5, abs=0.003)
    assert "2 for class -1 and 2 for class 1, a tie" in tab.text


def test_the_line_can_be_placed_by_hand(visit, offline):
    tab = open_file(visit, f"{offline.as_uri()}#step-2")
    assert "The widest margin" not in tab.headlines
    handles = tab.page.evaluate(
        "[...document.querySelector('[data-role=handles]').getAttribute('d').matchAll(/M([-\\d.]+) "
        "([-\\d.]+)a([\\d.]+)/g)].map(([, x, y, r]) => [+x + +r, +y])"
    )
    box = tab.page.locator(".fs-current .fs-above").bounding_box()
    for (x, y), across in zip(handles, (-5, 5), strict=True):
        tab.page.mouse.move(box["x"] + x, box["y"] + y)
        tab.page.mouse.down()
        tab.page.mouse.move(*tab.pixels(across, 4.75 + across / 4), steps=4)
        tab.page.mouse.up()
    tab.page.get_by_role("button", name="Reveal").click()
    assert tab.headlines["Your margin"][0] == "2.062"
    assert tab.headlines["The widest margin"] == ("2.062", "yours is 100% of it")
    for x, y in tab.along("your margin"):
        assert abs(y - 4.75 - x / 4) == pytest.approx(17 / 8, abs=0.02)


def test_new_samples_both_sliders_and_each_steps_address(visit, offline):
    tab = open_file(visit, f"{offline.as_uri()}#step-3")
    tab.page.get_by_role("button", name="New sample").click()
    tab.slider("gamma").press("ArrowRight")
    tab.slider("C").press("ArrowLeft")
    c, gamma = tab.page.locator(".fs-current output").all_text_contents()
    assert tab.headlines == visit(f"svm?data=circles&size=40&kernel=rbf&seed=1&C={c}&gamma={gamma}").headlines
    assert tab.page.locator("[data-role=earlier]").count()
    tab.page.get_by_role("button", name="Next").click()
    assert urlsplit(tab.page.url).fragment == "step-4"
    assert "Can a line separate these classes?" in tab.text
    assert "38/17" not in tab.text
    tab.page.get_by_role("button", name="Reveal").click()
    assert "38/17" in tab.text
    expect(tab.page.locator(".fs-current [data-role=boundary]")).to_have_count(1)
    tab.page.go_back()
    expect(tab.page.locator(".fs-current h2")).to_have_text("Samples")


@pytest.mark.parametrize("frame", ['src="offline.html"', 'srcdoc="{}"'])
def test_it_works_in_a_sandboxed_frame_of_a_static_host(visit, offline, frame):
    page = f'<iframe sandbox="allow-scripts" width="1000" height="700" {frame}></iframe>'
    (offline.parent / "course.html").write_text(page.format(html.escape(offline.read_text("utf-8"))), "utf-8")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=offline.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        tab = visit(None, base=f"http://127.0.0.1:{host.server_port}")
        tab.page.goto(f"{tab.base}/course.html")
        inside = tab.page.frame_locator("iframe")
        inside.get_by_role("button", name="Next").click()
        expect(inside.locator(".fs-current .fs-headline").first).to_contain_text("Your margin")
        host.shutdown()


def test_it_fits_a_phone_and_prints_every_step(visit, offline):
    tab = open_file(
        visit, offline, viewport={"width": 390, "height": 780}, color_scheme="dark", has_touch=True
    )
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    tab.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    widths = tab.page.eval_on_selector_all(
        "[data-panel=fit] .fs-plot", "plots => plots.map((p) => p.layout.width)"
    )
    assert widths == [330, 480, 330, 480]
    assert "punchline" in tab.text
    tab.page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert "punchline" not in tab.text


def test_a_clicker_presents_and_back_and_a_reload_keep_the_step(visit):
    tab = visit("").click("Overfitting", "link").flip("present")
    for key, step in (("ArrowRight", "2"), ("PageDown", "2"), ("PageDown", "3"), ("PageUp", "2")):
        tab.page.keyboard.press(key)
        assert tab.settle().query["step"] == step
    box = tab.slider("degree").bounding_box()
    tab.page.mouse.click(box["x"] + 0.15 * box["width"], box["y"] + box["height"] / 2)
    assert tab.settle().headlines["Training error"][0] == "0.05347"
    tab.page.keyboard.press("ArrowLeft")
    assert "step" not in tab.settle().query
    stage = tab.page.locator(".fs-stage").bounding_box()
    assert 730 < stage["y"] + stage["height"] <= 768
    tab.page.go_back()
    expect(tab.settle().reload().page.locator("h2")).to_have_text("Let the curve bend")


def test_a_lesson_is_written_kept_downloaded_and_opened_again(visit):
    tab = visit("knn?data=stripes&k=3").click("Add to a lesson")
    tab.go("knn?data=upload&file=melons.csv&target=ripe").upload(melons(), zone="needed").click(
        "Add to a lesson"
    )
    with tab.sidebar():
        tab.click("Remove").click("Remove “melons.csv”")
        tab.page.keyboard.press("Escape")
    tab.click("Lessons", "link")
    type_in(tab, "Title", "Melons").click("Its link")
    expect(tab.page.get_by_role("textbox", name="The picture's link")).to_have_value(re.compile("^/knn"))
    tab.page.keyboard.press("Escape")
    type_in(tab, "Text", "## Is $k^2$ <i>ripe</i>?")
    tab.page.get_by_role("textbox", name="Ask for a prediction").press_sequentially("yes\n")
    expect(tab.page.locator(".fs-choice")).to_have_count(1)
    tab.settle().page.keyboard.type("no")
    expect(tab.page.locator(".fs-choice")).to_have_count(2)
    tab.click("Up").reload()
    expect(tab.page.locator(".fs-step > header h2")).to_have_text("Melons")
    tab.click("Remove").click("Undo").click("Adjust the picture").page.go_back()
    assert "lesson" in tab.settle().query
    tab.page.go_forward()
    tab.settle().reload()
    tab.slider("k").press("ArrowRight")
    headlines = tab.settle().headlines
    tab.click("Use in step 1").click("Lessons", "link")
    tab.page.get_by_role("textbox", name="Text that waits for Reveal").fill("Just typed")
    content = tab.click("Download").download("Save the lesson")
    assert zipfile.ZipFile(io.BytesIO(content)).read("melons.csv").decode() == melons()[1]

    other = visit("lessons").upload(
        ("bad.md", "# T\n## S\n```fitscope\n/knn?file=a.csv\n```"), zone="lesson_files"
    )
    assert "Line 4" in other.text
    other.page.locator("input[type=file]").set_input_files(
        {"name": "l.zip", "mimeType": "", "buffer": content}
    )
    other.page.wait_for_selector(".fs-preview [data-scene]")
    assert other.settle().headlines == headlines
    assert other.page.locator(".fs-choice").all_text_contents() == ["yes", "no"]
    assert "<i>ripe</i>?" in other.page.locator(".fs-text").text_content()
    assert other.page.locator(".fs-answer").text_content().strip() == "Just typed"
    assert other.click("Stripes").reload().query["step"] == "2"


def test_a_tab_asks_before_it_closes_on_changes_that_are_not_downloaded(visit):
    tab, asked = visit("knn?data=stripes").click("Add to a lesson").click("Lessons", "link"), []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    tab.reload().click("Download").download("Save the lesson")
    assert asked == ["beforeunload"]
    assert "only in this tab" not in tab.settle().reload().text
    assert asked == ["beforeunload"]
    with type_in(tab, "Title", "Changed").page.expect_event("close"):
        tab.page.close(run_before_unload=True)
    assert asked == ["beforeunload"] * 2


def test_a_link_carries_the_data_only_on_request_and_its_qr_code_leads_there(visit):
    tab = (
        visit("knn?data=upload&file=melons.csv&target=ripe&k=7")
        .upload(melons(), zone="needed")
        .click("Copy link")
    )
    assert "table=" not in tab.page.locator("code").text_content()
    tab.click("Put the data in the link", "text")
    assert "every row's days, girth, sugar and ripe." in tab.text
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
    assert code.text == tab.page.locator("code").text_content()
    student = visit(code.text)
    assert student.headlines == tab.headlines
    assert student.reload().headlines == tab.headlines
    assert "grower" not in student.text
