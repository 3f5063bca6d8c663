"""The page while work goes on behind its first picture."""

import sys

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import serving

# The `fitscope` command, with sweeps that do not end until a file named "go" appears.
HELD_SWEEPS = """
import functools, time
from pathlib import Path
from fitscope import cli
from fitscope.core import progress, svm

@functools.wraps(svm.sweep)
def held(*arguments, sweep=svm.sweep):
    while not Path("go").exists():
        progress.report(0)
        time.sleep(0.02)
    return sweep(*arguments)

svm.sweep = held
cli.main()
"""


def requests_and_fragment_runs(page):
    events = []

    def received(frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session") and message.metadata.run.fragment_ids:
            events.append("fragment")

    def listen(socket):
        socket.on("framesent", lambda _: events.append("request"))
        socket.on("framereceived", received)

    page.on("websocket", listen)
    return events


def test_controls_gestures_and_stop_work_while_the_other_steps_are_fitted(visit, tmp_path):
    with serving.serve([sys.executable, "-c", HELD_SWEEPS], tmp_path, PYTHONPATH=str(serving.ROOT)) as server:
        tab = visit(None, server.url)
        page, stop = tab.page, tab.page.locator(".st-key-stop_work button")
        events = requests_and_fragment_runs(page)
        page.goto(f"{server.url}/svm?data=moons&tab=none")
        expect(page.get_by_text("Fitting the other steps…")).to_be_visible()
        # A fragment's run that came unasked could reach a browser that is still drawing, and blank its page.
        assert events[:3] == ["request", "request", "fragment"]
        page.locator(".fs-key[data-layer=support]").click()
        page.wait_for_url("**hide=support**")
        tab.slider("C").press("ArrowRight")
        page.wait_for_url("**C=3**")
        expect(page.locator(".fs-stage.fs-waiting")).to_have_count(0)
        expect(stop).to_be_visible()
        stop.click()
        assert "Fitting the other steps was stopped" in tab.settle().text
        first = tab.headlines
        expect(page.locator("[data-panel=C] .trace")).to_have_count(0)
        (tmp_path / "go").touch()
        tab.click("Continue")
        expect(page.locator("[data-panel=C] .trace").first).to_be_attached()
        assert tab.headlines == first and "was stopped" not in tab.text
