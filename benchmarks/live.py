"""How live the pages are in Chromium, beside a plain Streamlit + scikit-learn page, in one run."""

import statistics
import time
from dataclasses import dataclass

import numpy as np
from playwright.sync_api import Browser, Page

from . import serving

PRESSES = 15
OPENINGS = 7
DRAG_SECONDS = 2.0

# Logs when each new picture has been painted. What names a picture is in `PICTURE`.
RECORDER = """
window.painted = [];
const note = (event) => event.isTrusted && (window.touched = event.timeStamp);
for (const type of ['keydown', 'pointermove']) addEventListener(type, note, true);
const afterPaint = new MessageChannel();
afterPaint.port1.onmessage = () => painted.push(performance.now());
let last;
(function watch() {
  const picture = PICTURE;
  if (picture && picture !== last) afterPaint.port2.postMessage(0);
  last = picture || last;
  requestAnimationFrame(watch);
})();
"""
OURS = "((d) => d && d.scene + d.steps)(document.querySelector('.fs-stage[data-scene]')?.dataset)"
PLAIN = "document.querySelector('.st-key-fit .gtitle')?.textContent"


@dataclass(frozen=True)
class Site:
    browser: Browser
    url: str
    picture: str

    def open(self, link: str) -> Page:
        """As a new visitor, with nothing in the browser's cache."""
        page = self.browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        page.add_init_script(RECORDER.replace("PICTURE", self.picture))
        self.load(page, link)
        return page

    def load(self, page: Page, link: str) -> None:
        page.goto(f"{self.url}/{link}")
        page.wait_for_function("painted.length", polling=100, timeout=120_000)
        page.wait_for_timeout(1000)


def opening(site: Site, link: str) -> tuple[float, float]:
    """On a first visit, and again once the browser has the files."""
    page = site.open(link)
    first = page.evaluate("painted[0]")
    page.goto("about:blank")
    site.load(page, link)
    again = page.evaluate("painted[0]")
    page.context.close()
    return first, again


def key_to_picture(site: Site, link: str, key: str) -> float:
    page = site.open(link)
    page.locator(f".st-key-{key} input[type=range]").focus()
    times = []
    for _ in range(PRESSES):
        page.evaluate("painted.length = 0")
        page.keyboard.press("ArrowRight")
        times.append(_latency(page))
    page.context.close()
    return statistics.median(times)


def pictures_a_second(site: Site, link: str) -> float:
    page = site.open(link)
    track = page.locator(".st-key-k input[type=range]").locator("xpath=../../..").bounding_box()
    if not track:
        raise RuntimeError("The slider is not on the page.")
    y = track["y"] + track["height"] / 2
    page.mouse.move(track["x"] + track["width"] * 4 / 49, y)
    page.mouse.down()
    page.evaluate("painted.length = 0")
    start, step = time.perf_counter(), 4
    while time.perf_counter() - start < DRAG_SECONDS:
        step += 1
        page.mouse.move(track["x"] + track["width"] * abs(49 - (step + 49) % 98) / 49, y)
    rate = page.evaluate("painted.length") / (time.perf_counter() - start)
    page.context.close()
    return float(rate)


def point_to_picture(site: Site, link: str) -> float:
    page = site.open(link)
    box = page.locator("[data-panel=fit] .point").first.bounding_box()
    if not box:
        raise RuntimeError("There is no point to drag.")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    times = []
    for step in range(PRESSES):
        page.evaluate("painted.length = 0")
        page.mouse.move(x + 6 + 3 * step, y + 2 * step)
        times.append(_latency(page))
    page.context.close()
    return statistics.median(times)


def _latency(page: Page) -> float:
    page.wait_for_function("painted.length", polling=50)
    page.wait_for_timeout(400)
    return float(page.evaluate("painted[0] - touched"))


def _row(measure: str, ours: float, plain: float, share: float) -> None:
    verdict = "" if ours <= share * plain else ", missed"
    print(
        f"| {measure} | {ours:,.0f} ms | {plain:,.0f} ms | {ours / plain:.2f} | at most {share:g}{verdict} |",
        flush=True,
    )


def main() -> None:
    plain_command = [
        *serving.streamlit(serving.ROOT / "benchmarks" / "plain_page.py"),
        "--runner.postScriptGC=true",
    ]
    with (
        serving.serve(serving.streamlit()) as app,
        serving.serve(plain_command) as peer,
        serving.chromium() as browser,
    ):
        ours, plain = Site(browser, app.url, OURS), Site(browser, peer.url, PLAIN)
        knn = "knn?data=moons&size=500"
        print("| Measure | Fitscope | Plain page | Ratio | Target |\n|---|---|---|---|---|")
        plain_key = key_to_picture(plain, "", "k")
        _row("Key press to picture, k", key_to_picture(ours, knn, "k"), plain_key, 0.1)
        degree = key_to_picture(ours, "regression?data=sine&size=500&model=polynomial", "degree")
        _row("Key press to picture, degree", degree, key_to_picture(plain, "?polynomial=1", "degree"), 0.1)
        rates = pictures_a_second(ours, knn), pictures_a_second(plain, "")
        print(
            f"| Pictures a second in a drag | {rates[0]:.0f} | {rates[1]:.0f} | | at least "
            f"25{', missed' * (rates[0] < 25)} |"
        )
        print(
            f"| The same on 100,000 rows | {pictures_a_second(ours, 'knn?data=moons&size=100000'):.0f} | "
            "| | |"
        )
        for page, data in (
            ("knn", "moons"),
            ("svm", "separable"),
            ("regression", "sine"),
            ("least_squares", "blobs"),
        ):
            drag = point_to_picture(ours, f"{page}?data={data}&size=100&edit=1")
            _row(f"Dragged point to picture, /{page}", drag, plain_key, 0.5)
        times = np.median([(opening(ours, knn), opening(plain, "")) for _ in range(OPENINGS)], axis=0)
        for visit, (our_time, plain_time) in zip(("first visit", "second visit"), times.T, strict=True):
            _row(f"Opening the page, {visit}", our_time, plain_time, 1)


if __name__ == "__main__":
    main()
