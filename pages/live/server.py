"""What the web server does besides running pages: serve the assets, adjust Streamlit, and warm up."""

import gc
import importlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, net_util, runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.web.server.server_util import get_url
from threadpoolctl import threadpool_limits

from fitscope.core import knn, polynomial, svm
from fitscope.core.tables import MAX_BYTES
from fitscope.pages.live import compressed
from fitscope.pages.live.assets import PLOTLY, assets, assets_folder

# Every closed tab counts as one, so Streamlit's 128 could push out a student who is only offline.
MOST_DISCONNECTED_SESSIONS = 1000
# These would compress Streamlit's page, or describe it as it was before our edit.
_UNEDITED_PAGE_HEADERS = (
    b"accept-encoding",
    b"content-length",
    b"etag",
    b"last-modified",
    b"if-none-match",
    b"if-modified-since",
)


def routes() -> list[Route]:
    # Any base path matches. Reading the option here would fix Streamlit's settings before it has found ours.
    return [
        Route(f"/{{base:path}}{assets_folder()}/{{name}}", compressed.own_asset),
        Route("/{base:path}static/{kind}/{name}.js", compressed.streamlit_asset),
        Route("/{base:path}static/{kind}/{name}.css", compressed.streamlit_asset),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(_with_assets_in_page)]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would move any upload above 1 MB to a temporary file. Visitors' data stays in memory.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    # Streamlit would ask an outside service for this address when a WebSocket comes from another origin.
    net_util.get_external_ip = cache(lambda: None)
    runtime.get_instance()._session_mgr._session_storage = MemorySessionStorage(  # type: ignore[attr-defined]
        MOST_DISCONNECTED_SESSIONS, st.get_option("server.disconnectedSessionTTL")
    )
    # Each time that a quick rerun lets go of the interpreter, a long job may keep it for this long.
    sys.setswitchinterval(0.001)
    if config._server_mode == "starlette-app":  # another server, such as uvicorn, prints its own address
        _print_addresses()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _print_addresses() -> None:
    """In place of Streamlit's welcome message, which asks an outside service for one of its addresses."""
    address = st.get_option("server.address")
    hosts = ["localhost", net_util.get_internal_ip()] if address in ("0.0.0.0", "::") else [address]
    print("Fitscope is at", " and ".join(get_url(host) for host in hosts if host), flush=True)


def _warm_up() -> None:
    compressed.prepare()
    knn.warm_up()
    polynomial.warm_up()
    svm.warm_up()
    importlib.import_module("cvxpy")
    # Visitors already run in parallel, and on small matrices more BLAS threads only wait for each other.
    threadpool_limits(1, "blas")
    # Libraries never become garbage, and a collector that skips them pauses visitors far less.
    gc.freeze()


def _with_assets_in_page(app: ASGIApp) -> ASGIApp:
    """Adds our styles and scripts to Streamlit's page, so that they load while it connects.

    This is only an early start: web/page.js loads whatever it does not find under these ids.
    """
    folder = f"./{assets_folder()}"
    tags = (
        f'<script id="fs-plotly" async src="{folder}/{PLOTLY}"></script>'
        f'<style id="fs-page-style">{assets()["page.css"]}</style>'
        f'<style id="fs-stage-style">{assets()["stage.css"]}</style>'
        f'<script type="module" src="{folder}/page.js"></script>'
        f'<script type="module" async src="{folder}/connection.js"></script></body>'
    ).encode()

    def kept(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
        return [(name, value) for name, value in headers if name not in _UNEDITED_PAGE_HEADERS]

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        wants_html = scope["type"] == "http" and "text/html" in Headers(scope=scope).get("accept", "")
        if not wants_html or "/media/" in scope["path"]:  # a downloaded report is HTML too
            return await app(scope, receive, send)

        async def send_edited(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = kept(message["headers"])
            elif message["type"] == "http.response.body":
                message["body"] = message["body"].replace(b"</body>", tags)
            await send(message)

        return await app({**scope, "headers": kept(scope["headers"])}, receive, send_edited)

    return serve
