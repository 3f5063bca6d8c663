"""The app under a sub-path, and in a frame of another site. localhost and 127.0.0.1 are different sites."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from benchmarks import serving

LINK = "knn?data=upload&file=m.csv&target=kind&k=3"
TABLE = "a,b,kind\n" + "".join(f"{i % 7}.5,{i * i % 11},{'xy'[i % 2]}\n" for i in range(40))


@pytest.fixture(scope="module")
def hosted(browser):
    """A server with the settings of docs/hosting.md. Chromium trusts loopback as it does HTTPS."""
    settings = ["baseUrlPath=ml/fitscope", "xsrfCookieSameSite=none", "xsrfCookiePartitioned=true"]
    with serving.serve([*serving.streamlit(), *(f"--server.{setting}" for setting in settings)]) as server:
        yield f"{server.url}/ml/fitscope"


@contextmanager
def framed(visit, base):
    """A tab on another site, and the frame in it that shows LINK."""

    class Course(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{base}/{LINK}" width="1300" height="740"></iframe>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Course) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        page = visit(None, base="http://").page
        try:
            page.goto(f"http://localhost:{site.server_port}")
            yield page, page.frame_locator("iframe")
        finally:
            site.shutdown()


def test_under_a_sub_path_nothing_leaves_it(visit, hosted):
    tab = visit(LINK, base=hosted).upload(("m.csv", TABLE), zone="needed")
    tab.slider("k").press("ArrowRight")
    address = tab.settle().click("Copy link").page.locator(".st-key-link_and_code code").inner_text()
    assert address == tab.page.url
    assert address.startswith(f"{hosted}/knn?")
    assert tab.query["k"] == "4"
    tab.page.keyboard.press("Escape")
    assert b"m.csv" in tab.download("Report")


def test_in_a_frame_the_default_settings_explain_uploads_and_offer_a_tab(visit, server):
    with framed(visit, server.url) as (page, frame):
        main = frame.get_by_test_id("stMain")
        expect(main).to_contain_text("Files cannot be uploaded here")
        expect(frame.locator("input[type=file]")).to_have_count(0)
        with page.context.expect_page() as opened:
            main.get_by_role("link", name="Open in a new tab").click()
        expect(opened.value.locator("[class*=st-key-needed_] input[type=file]")).to_be_attached()
        assert "k=3" in opened.value.url


def test_in_a_frame_a_partitioned_cookie_lets_a_file_in(visit, hosted):
    with framed(visit, hosted) as (_, frame):
        file = {"name": "m.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
        frame.locator("[class*=st-key-needed_] input[type=file]").set_input_files(file)
        expect(frame.locator(".fs-headline").first).to_contain_text("of 28 wrong")
