"""A visit over a slow or broken link, and on a host that serves Streamlit's page as it is."""

import asyncio
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import serving
from tests.browser.test_live import check_knn


class Proxy:
    """Relays a loopback port to a server, `lag` seconds late each way."""

    def __init__(self, url):
        self.target, self.lag, self.online, self.writers = urlsplit(url).port, 0.0, True, []
        self.rewrite = lambda chunk: chunk
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        listen = asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.listener = asyncio.run_coroutine_threadsafe(listen, self.loop).result()
        self.url = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}"

    def cut(self):
        self.online = False
        for writer in self.writers:
            self.loop.call_soon_threadsafe(writer.close)

    async def _relay(self, reader, writer):
        self.writers.append(writer)
        try:
            if self.online:
                server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.target)
                await asyncio.gather(self._copy(reader, server_writer), self._copy(server_reader, writer))
        except OSError:
            pass
        self.loop.call_later(self.lag, writer.close)

    async def _copy(self, reader, writer):
        while chunk := await reader.read(2**16):
            self.loop.call_later(self.lag, writer.write, self.rewrite(chunk))
        self.loop.call_later(self.lag, writer.close)


@pytest.fixture
def proxy(server):
    relay = Proxy(server.url)
    yield relay
    relay.cut()
    relay.loop.call_soon_threadsafe(relay.listener.close)


def record_messages(tab):
    """A list that grows by each message from the server."""
    messages = []
    tab.page.on(
        "websocket",
        lambda socket: socket.on(
            "framereceived", lambda frame: messages.append(ForwardMsg.FromString(frame))
        ),
    )
    return messages


def chart_bytes(message):
    return message.delta.new_element.bidi_component.bytes


def test_arrow_keys_over_a_slow_link_cost_little_and_keep_the_session(visit, proxy):
    tab = visit(None, base=proxy.url)
    messages = record_messages(tab)
    tab.go("knn?tab=numbers")
    assert max(len(chart_bytes(message)) for message in messages) > 50_000
    assert not any(message.metadata.cacheable for message in messages)
    tab.slider("k").focus()
    messages.clear()
    proxy.lag = 0.1
    for key in (["ArrowRight"] * 3 + ["ArrowLeft"] * 3) * 3 + ["ArrowRight"] * 2:
        tab.page.keyboard.press(key)
        tab.page.wait_for_timeout(250)
    check_knn(tab.settle(), 7)
    assert tab.query["k"] == "7"
    assert not tab.page.get_by_role("dialog").count()
    assert 0 < max(len(chart_bytes(message)) for message in messages) < 1000


@pytest.mark.parametrize("link", ["knn", "data?data=moons&tab=matrix"])
def test_a_chart_whose_scene_is_lost_on_the_way_asks_for_it(visit, link):
    """As when a rerun is interrupted after the scene was queued."""
    to_lose = []

    def relay(browser_side):
        def pass_on(frame):
            message = ForwardMsg.FromString(frame)
            content = chart_bytes(message)
            header_end = 4 + int.from_bytes(content[:4], "little")
            if to_lose and len(content) > header_end:
                to_lose.pop()
                message.delta.new_element.bidi_component.bytes = content[:header_end]
                message.hash += "cut"
            browser_side.send(message.SerializeToString())

        browser_side.connect_to_server().on_message(pass_on)

    tab = visit(None)
    tab.page.route_web_socket("**/_stcore/stream", relay)
    tab.go(link)
    before = tab.scenes
    to_lose += ["the scene", "the first answer to the request"]
    tab.choose_data("Iris")
    assert not to_lose
    assert before != tab.scenes == visit(tab.page.url).scenes


def test_a_chart_that_comes_back_is_drawn(visit):
    tab = visit("regression?tab=residuals")
    before = tab.scenes
    assert len(before) == 2
    assert tab.details("Numbers").scenes == before[:1]
    assert tab.details("Residuals").scenes == before
    tab.click("Fitscope", "link").page.go_back()
    assert tab.settle().scenes == before
    tab.page.reload()
    assert tab.settle().scenes == before


def test_a_visit_resumes_after_an_outage(visit, proxy):
    table = "x,y,kind\n" + "".join(f"{i},{i * 7 % 11},{'ab'[i % 3 > 0]}\n" for i in range(40))
    tab = visit("knn", base=proxy.url).upload(("mine.csv", table))
    before = tab.scenes
    proxy.cut()
    expect(tab.slider("k")).to_be_disabled()
    proxy.online = True
    expect(tab.slider("k")).to_be_enabled()
    tab.settle().slider("k").press("ArrowRight")
    assert (tab.settle().query["k"], tab.query["data"], tab.scenes) == ("6", "upload", before)


def test_a_restarted_server_does_not_repeat_the_last_gesture(visit, proxy):
    tab = visit("svm?data=six_points&edit=1", base=proxy.url)
    tab.page.mouse.click(*tab.pixels(2, 4))
    assert tab.settle().headlines["Support vectors"][1] == "of 7 rows"
    blank = tab.click("Undo").page.get_by_role("button", name="Blank sheet")
    with serving.serve(serving.streamlit()) as restarted:
        proxy.cut()
        expect(blank).to_be_disabled()
        proxy.target, proxy.online = urlsplit(restarted.url).port, True
        expect(blank).to_be_enabled()
        # The new session sees the old gesture from its second run on.
        for _ in range(3):
            tab.settle().flip("present")
        assert tab.headlines["Support vectors"][1] == "of 6 rows"


def test_charts_styles_and_back_work_on_streamlits_unedited_page(visit, proxy):
    # The server edits the page only for a request that names HTML.
    proxy.rewrite = lambda chunk: chunk.replace(b"Accept: text/html", b"Accept: */*")
    tab = visit("knn?data=moons&k=11", base=proxy.url)
    assert not tab.page.locator("style#fs-page-style").count()
    check_knn(tab, 11)
    usual = visit("knn?data=moons&k=11")
    assert tab.page.locator(".fs-stage").bounding_box() == usual.page.locator(".fs-stage").bounding_box()
    tab.click("SVM", "link").page.go_back()
    check_knn(tab.settle(), 11)
    tab.go("exercises?question=check")
    assert not tab.scenes
    expect(tab.page.locator("h1")).to_have_css("padding-top", "0px")
