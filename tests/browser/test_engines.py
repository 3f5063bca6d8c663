"""The app in Firefox and WebKit. Each is launched once, and must show scikit-learn's numbers."""

import xml.etree.ElementTree as ET
from base64 import b64decode
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from sklearn.neighbors import KNeighborsClassifier

from tests.browser import engines
from tests.browser.tab import SETTLED

X = np.random.default_rng(0).normal(size=(60, 2)).round(4)
Y = np.where(np.random.default_rng(1).normal(X[:, 0]) > 0, "ripe", "grün")
TABLE = "a,b,kind\n" + "".join(f"{a},{b},{kind}\n" for (a, b), kind in zip(X, Y, strict=True))
LINK = "knn?data=upload&file=m.csv&target=kind&split=none&k=3&k_max=21"
SLIDER = ".st-key-k input[type=range]"
# WebKit's driver cannot save a download, so the file is read from the link that would save it.
CATCH_DOWNLOAD = """HTMLAnchorElement.prototype.click = async function () {
  const reader = new FileReader();
  reader.onload = () => (window.saved = { ...window.saved, [this.download]: reader.result.split(',')[1] });
  reader.readAsDataURL(await (await fetch(this.href)).blob());
};"""


class Window:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def until(self, condition):
        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def settle(self):
        self.run("window.quietSince = null")
        self.until(lambda: self.run(f"return Boolean(({SETTLED})())"))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        ActionChains(self.driver, 0).click(self.find(selector)).perform()

    def shows(self, k):
        wrong = np.sum(KNeighborsClassifier(k).fit(X, Y).predict(X) != Y)
        script = """const chart = document.querySelector('.fs-stage[data-steps]');
          const errors = chart?.querySelector('.fs-headline').lastChild.textContent;
          return chart && [JSON.parse(chart.dataset.steps).k + 1, errors];"""
        self.until(lambda: self.run(script) == [k, f"{wrong} of 60 wrong"])

    def is_at(self, page, **settings):
        def arrived():
            address = urlsplit(self.driver.current_url)
            return address.path == f"/{page}" and settings.items() <= dict(parse_qsl(address.query)).items()

        self.until(arrived)
        self.settle()


def upload_and_reload(window, path):
    path.write_text(TABLE, "utf-8")
    window.find("[class*=st-key-needed_] input[type=file]").send_keys(str(path))
    window.shows(3)
    window.until(lambda: window.run("return Object.keys(sessionStorage).some((key) => key.includes(':'))"))
    window.driver.refresh()
    window.shows(3)
    window.settle()


def drag_the_slider(window):
    thumb = window.find(SLIDER).find_element("xpath", "../..")
    step = thumb.find_element("xpath", "..").rect["width"] / 20
    ActionChains(window.driver, 50).click_and_hold(thumb).move_by_offset(round(6 * step), 0).perform()
    window.shows(9)
    window.is_at("knn", k="3")  # the picture has moved before Python hears of it
    ActionChains(window.driver, 0).release().perform()
    window.is_at("knn", k="9")


def hold_an_arrow_key(window):
    keys = ActionChains(window.driver, 0)
    for _ in range(8):
        keys.key_down(Keys.ARROW_RIGHT).pause(0.03)
        if window.driver.name != "firefox":  # WebKit's driver does not repeat a key that is down
            keys.key_up(Keys.ARROW_RIGHT)
    keys.key_up(Keys.ARROW_RIGHT).perform()
    window.is_at("knn", k="17")
    window.shows(17)


def follow_a_link_and_go_back(window):
    window.click("a[data-testid=stTopNavLink][href*='/least_squares']")
    window.is_at("least_squares", file="m.csv")
    window.driver.back()
    window.shows(17)
    window.is_at("knn", k="17")


def save_pictures(window):
    window.run(CATCH_DOWNLOAD)
    window.click(".st-key-export button")
    window.find(".st-key-save_png button")
    window.settle()
    for kind in ("png", "svg"):
        window.click(f".st-key-save_{kind} button")
    window.until(lambda: len(window.run("return window.saved ?? {}")) == 2)
    saved = {name: b64decode(content) for name, content in window.run("return window.saved").items()}
    svg = ET.fromstring(saved["fitscope.svg"])
    assert "k = 17" in "".join(svg.itertext())
    assert "grün" in "".join(svg.itertext())
    picture = Image.open(BytesIO(saved["fitscope.png"])).convert("RGB")
    assert picture.size == (3 * int(svg.get("width")), 3 * int(svg.get("height")))
    is_coloured = np.ptp(np.asarray(picture.reduce(3)), axis=2) > 10
    assert is_coloured.mean() > 0.2  # the regions


@pytest.mark.parametrize("engine", engines.PROGRAMS)
def test_a_visit_in_another_browser(engine, server, tmp_path):
    with engines.launch(engine) as driver:
        driver.get(f"{server.url}/{LINK}")
        window = Window(driver)
        upload_and_reload(window, tmp_path / "m.csv")
        drag_the_slider(window)
        hold_an_arrow_key(window)
        follow_a_link_and_go_back(window)
        save_pictures(window)
