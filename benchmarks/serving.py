"""A Streamlit server on loopback, and Chromium to look at it. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
STARTUP_SECONDS = 90


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


def streamlit(script: Path = ROOT / "app.py") -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(script)]


@contextmanager
def serve(command: Sequence[str], folder: Path = ROOT, port: int = 0, **environment: str) -> Iterator[Server]:
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    arguments = [*command, f"--server.port={port}", "--server.headless=true"]
    process = subprocess.Popen(arguments, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + STARTUP_SECONDS
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{arguments} did not start")
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def chromium_path(*preferred: str) -> str | None:
    found = map(shutil.which, (*preferred, "chromium", "chromium-browser"))
    return os.environ.get("FITSCOPE_CHROMIUM") or next(filter(None, found), None)


@contextmanager
def chromium(path: str | None = None, switches: Sequence[str] = ()) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Software WebGL lets a machine without a GPU draw the three-feature plane.
        browser = playwright.chromium.launch(
            executable_path=path or chromium_path(), args=["--enable-unsafe-swiftshader", *switches]
        )
        yield browser
        browser.close()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
