"""A first visit over a slow link, 10 Mbit/s with 40 ms of latency: what is sent, and how long it takes."""

import argparse
import statistics
from collections import Counter
from typing import Any

from playwright.sync_api import Browser

from . import serving
from .live import OURS, RECORDER

LINK = "knn?data=moons"
BYTES_A_SECOND = 10e6 / 8
NETWORK = {
    "offline": False,
    "latency": 40,
    "downloadThroughput": BYTES_A_SECOND,
    "uploadThroughput": BYTES_A_SECOND,
}
# Browsers ask for Brotli only over HTTPS and on loopback.
ENCODINGS = {"HTTPS (Brotli)": "gzip, br", "Plain HTTP (gzip)": "gzip"}
VISITS = 3


def visit(browser: Browser, url: str, encodings: str) -> tuple[float, Counter[str]]:
    """Seconds until the picture, and the bytes of each file until the page is quiet."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.add_init_script(RECORDER.replace("PICTURE", OURS))
    tools, names, sent = page.context.new_cdp_session(page), {}, Counter[str]()

    def requested(event: dict[str, Any]) -> None:
        names[event["requestId"]] = event["request"]["url"].removeprefix(url)[:80]

    def finished(event: dict[str, Any]) -> None:
        sent[names[event["requestId"]]] += event["encodedDataLength"]

    def received(event: dict[str, Any]) -> None:
        sent["WebSocket"] += len(event["response"]["payloadData"]) * 3 // 4  # it comes as Base64

    tools.on("Network.requestWillBeSent", requested)
    tools.on("Network.loadingFinished", finished)
    tools.on("Network.webSocketFrameReceived", received)
    tools.send("Network.enable")
    page.set_extra_http_headers({"Accept-Encoding": encodings})
    tools.send("Network.emulateNetworkConditions", NETWORK)
    page.goto(f"{url}/{LINK}")
    page.wait_for_function("painted.length", polling=100, timeout=120_000)
    page.wait_for_load_state("networkidle")
    seconds = page.evaluate("painted[0]") / 1000
    page.context.close()
    return seconds, sent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=0, help="also list this many of the largest files")
    files = parser.parse_args().files
    with serving.serve(serving.streamlit()) as server, serving.chromium() as browser:
        print("| First visit | Sent | Files | Picture after |\n|---|---|---|---|")
        for title, encodings in ENCODINGS.items():
            # The first is not counted: the server has only just started.
            _, *visits = (visit(browser, server.url, encodings) for _ in range(VISITS + 1))
            seconds, sent = statistics.median(seconds for seconds, _ in visits), visits[-1][1]
            print(f"| {title} | {sent.total() / 1e6:.2f} MB | {len(sent)} | {seconds:.1f} s |", flush=True)
            for name, size in sent.most_common(files):
                print(f"| `{name}` | {size / 1e6:.3f} MB | | |")


if __name__ == "__main__":
    main()
