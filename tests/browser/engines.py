"""Firefox and WebKit, through Selenium. Playwright drives only its own builds of them."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from urllib3.exceptions import HTTPError

PROGRAMS = {"firefox": ("firefox-esr", "geckodriver"), "webkit": ("WebKitWebDriver", "Xvfb")}


def need(engine):
    if missing := [program for program in PROGRAMS[engine] if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {' and no '.join(missing)} on the PATH")


@contextmanager
def _screen():
    """WebKit has no headless mode."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def _webkit(options, environment, tries=3):
    """Now and then its browser does not start, and its driver would then wait for ever."""
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    # This is the only way to give that driver's requests a time limit.
    socket.setdefaulttimeout(20)
    try:
        return webdriver.WebKitGTK(options, service)
    except (HTTPError, WebDriverException):
        if tries == 1:
            raise
        return _webkit(options, environment, tries - 1)
    finally:
        socket.setdefaulttimeout(None)


@contextmanager
def launch(engine):
    """A browser with no network: all but loopback goes to a proxy's port at which nothing listens."""
    need(engine)
    with ExitStack() as stack:
        closed = stack.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))
        proxy = f"127.0.0.1:{closed.getsockname()[1]}"
        options = webdriver.FirefoxOptions() if engine == "firefox" else webdriver.WebKitGTKOptions()
        options.set_capability(
            "proxy", {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
        )
        if engine == "firefox":
            options.binary_location = shutil.which("firefox-esr")
            options.add_argument("-headless")
            driver = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
        else:
            driver = _webkit(options, os.environ | {"DISPLAY": stack.enter_context(_screen())})
        stack.callback(driver.quit)
        driver.set_window_size(1366, 860)
        driver.implicitly_wait(30)
        yield driver
