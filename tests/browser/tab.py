"""One browser tab, used as a person would."""

import json
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

# Between a message to the server and its first reply, the page itself does not yet look busy.
WATCH_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  window.unanswered = performance.now();
  this.addEventListener('message', () => (window.unanswered = 0), { once: true });
  send.call(this, message);
};"""
# Quiet for a moment: nothing running or loading, and every chart drawn.
SETTLED = """() => {
  const charts = [...document.querySelectorAll('.fs-stage')];
  const quiet = document.querySelector('[data-test-script-state=notRunning] h1')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true], [data-testid=stFileChip]')
    && !(window.unanswered && performance.now() - window.unanswered < 5000)
    && charts.every((chart) => chart.dataset.scene);
  window.quietSince = quiet ? (window.quietSince ?? performance.now()) : null;
  return quiet && performance.now() - window.quietSince > 350;
}"""
PIXELS = """([x, y]) => {
  const plot = document.querySelector('[data-panel=fit] .fs-plot');
  const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
}"""
CODES = """(places) => {
  const { xaxis, yaxis } = document.querySelector('[data-panel=fit] .fs-plot')._fullLayout;
  const regions = [...document.querySelectorAll('[data-panel=fit] [data-code]')];
  return places.map(([x, y]) => {
    const here = regions.filter((region) => region.isPointInFill(new DOMPoint(xaxis.c2p(x), yaxis.c2p(y))));
    const codes = here.map((region) => Number(region.dataset.code));
    return codes.filter((code) => code < 128).map((code) => code + (codes.includes(128) ? 128 : 0));
  });
}"""
ALONG = """(role) => {
  const { xaxis, yaxis } = document.querySelector('[data-panel=fit] .fs-plot')._fullLayout;
  const d = document.querySelector(`[data-panel=fit] [data-role="${role}"]`).getAttribute('d');
  return [...d.matchAll(/[ML]([-\\d.]+) ([-\\d.]+)/g)].map(([, x, y]) => [xaxis.p2c(+x), yaxis.p2c(+y)]);
}"""


class Tab:
    def __init__(self, page, base):
        self.page, self.base, self.problems = page, base, []
        page.set_default_timeout(30_000)
        page.add_init_script(WATCH_SOCKET)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._check)

    def _check(self, request):
        if (
            not request.url.startswith((self.base, "data:", "blob:", "file:"))
            or "picture.png" in request.url.split("?")[0]
        ):
            self.problems.append(f"fetched {request.url}")

    def go(self, link):
        self.page.goto(link if "://" in link else f"{self.base}/{link}")
        return self.settle()

    def settle(self):
        self.page.evaluate("window.quietSince = null")
        self.page.wait_for_function(SETTLED, polling=50, timeout=90_000)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def reload(self):
        """Waits until the new session has been given the tab's copy of the workspace, if there is one."""
        before = self.page.evaluate("sessionStorage.fitscope")
        self.page.reload()
        self.page.wait_for_function("old => !old || sessionStorage.fitscope !== old", arg=before)
        return self.settle()

    def click(self, name, role="button"):
        found = self.page.get_by_text(name) if role == "text" else self.page.get_by_role(role, name=name)
        found.first.click()
        return self.settle()

    def flip(self, key):
        self.page.locator(f".st-key-{key} label").first.click()
        return self.settle()

    def details(self, title, key="tab"):
        self.page.locator(f".st-key-{key} button", has_text=title).click()
        return self.settle()

    @contextmanager
    def sidebar(self):
        """With the data's sidebar open. It is closed again if it was closed."""
        panel, button = self.page.get_by_test_id("stSidebar"), self.page.locator(".fs-data-button")
        was_closed = panel.get_attribute("data-collapsed") == "true"
        if was_closed:
            button.click()
            self.settle()
        yield self
        if was_closed:
            button.click()
            expect(panel).to_have_attribute("data-collapsed", "true")
        self.settle()

    def choose_data(self, title):
        with self.sidebar():
            self.page.locator(".st-key-data").get_by_text(title, exact=True).click()
            self.settle()
        return self

    def choose(self, key, option):
        box = self.page.locator(f".st-key-{key} input")
        # Scrolling closes an open list, so it must be over first.
        box.evaluate("box => box.scrollIntoView({ block: 'center' })")
        self.settle()
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def own_data_sets(self):
        """The titles in the list of data sets that have no thumbnail."""
        return self.page.locator(".st-key-data [role=radiogroup] > :not(:has(img))").all_text_contents()

    def add_point(self, x, y):
        self.page.mouse.click(*self.pixels(x, y))
        return self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.pixels(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixels(*end), steps=4)
        self.page.mouse.up()
        return self.settle()

    def points_download(self):
        """The drawing's file, leaving Edit points as it was."""
        is_editing = "edit" in self.query
        content = (self if is_editing else self.flip("edit")).download("Download").decode()
        if not is_editing:
            self.flip("edit")
        return content

    def upload(self, *files, zone="files"):
        """Each file is a path, or a name and its text."""
        dropped = [
            {"name": f[0], "mimeType": "text/csv", "buffer": f[1].encode()} if isinstance(f, tuple) else f
            for f in files
        ]
        zone = self.page.locator(f"[class*=st-key-{zone}_]")
        before = zone.get_attribute("class")
        zone.locator("input[type=file]").set_input_files(dropped)
        expect(zone.first).not_to_have_attribute("class", before)
        return self.settle()

    def download(self, label):
        if not self.page.get_by_role("button", name=label).count():
            self.click("Export")
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        return started.value.path().read_bytes()

    def slider(self, key):
        return self.page.locator(f".st-key-{key} input[type=range]")

    def grab(self, key):
        """Press on a slider's thumb. Returns a function that drags it to a share of its length."""
        thumb = self.slider(key).locator("xpath=../..").bounding_box()
        track = self.slider(key).locator("xpath=../../..").bounding_box()
        y = thumb["y"] + thumb["height"] / 2
        self.page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
        self.page.mouse.down()
        return lambda share, steps=3: self.page.mouse.move(
            track["x"] + share * track["width"], y, steps=steps
        )

    def pixels(self, x, y):
        return self.page.evaluate(PIXELS, [x, y])

    def codes_at(self, places):
        """For each place, the codes of the regions that are painted there."""
        return self.page.evaluate(CODES, places.tolist())

    def along(self, role):
        """The corners of a drawn mark, in axis values."""
        return self.page.evaluate(ALONG, role)

    @property
    def steps(self):
        return json.loads(self.page.locator(".fs-stage[data-steps]").first.get_attribute("data-steps"))

    @property
    def scenes(self):
        """The id of the scene that each chart shows, which is a hash of its contents."""
        return self.page.eval_on_selector_all(".fs-stage", "charts => charts.map((c) => c.dataset.scene)")

    @property
    def query(self):
        return {name: values[-1] for name, values in parse_qs(urlsplit(self.page.url).query).items()}

    @property
    def headlines(self):
        cards = self.page.eval_on_selector_all(
            ".fs-headline", "cards => cards.map((c) => [...c.children].map((e) => e.textContent))"
        )
        return {label: (value, detail) for label, value, detail in cards}

    @property
    def tables(self):
        return self.page.eval_on_selector_all(
            ".fs-table", "ts => ts.map((t) => [...t.rows].map((r) => [...r.cells].map((c) => c.textContent)))"
        )

    @property
    def text(self):
        return self.page.locator("body").inner_text().replace("\u2060", "")
