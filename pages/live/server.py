"""What the web server does besides running pages: serve the live chart's files, and warm up."""

import asyncio
import gc
import gzip
import hashlib
import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from fitscope.core.tables import MAX_BYTES
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from threadpoolctl import threadpool_limits

PLOTLY = "plotly.min.js"
_ABOUT_THE_BYTES = (
    b"accept-encoding",
    b"content-length",
    b"etag",
    b"last-modified",
    b"if-none-match",
    b"if-modified-since",
)


@cache
def assets() -> dict[str, str]:
    """The browser's files by name. Plotly's comes from its wheel, so nothing is fetched from outside."""
    own = {path.name: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("web").iterdir())}
    return own | {PLOTLY: (files("plotly") / "package_data" / PLOTLY).read_text("utf-8")}


@cache
def assets_folder() -> str:
    """Named after its contents, so that browsers may keep it for good."""
    return "assets-" + hashlib.sha256("".join(assets().values()).encode()).hexdigest()[:12]


def routes() -> list[Route]:
    base = st.get_option("server.baseUrlPath").strip("/")
    return [Route(f"{'/' + base if base else ''}/{assets_folder()}/{{name}}", _serve)]


def middleware() -> list[Middleware]:
    return [Middleware(_loading_the_chart_early)]


def _loading_the_chart_early(app: ASGIApp) -> ASGIApp:
    """Puts our styles and scripts in Streamlit's page, so that they load while it connects.

    They go in the body, where the styles come after Streamlit's own and so win.
    """
    tags = (
        f'<script id="fs-plotly" async src="./{assets_folder()}/{PLOTLY}"></script>'
        f"<style>{assets()['page.css']}{assets()['stage.css']}</style>"
        f'<script type="module" src="./{assets_folder()}/history.js"></script>'
        f'<script type="module" async src="./{assets_folder()}/stage.js"></script></body>'
    ).encode()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or "text/html" not in Headers(scope=scope).get("accept", "")
            or "/media/" in scope["path"]
        ):
            return await app(scope, receive, send)

        async def edited(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [pair for pair in message["headers"] if pair[0] not in _ABOUT_THE_BYTES]
            elif message["type"] == "http.response.body":
                message["body"] = message["body"].replace(b"</body>", tags)
            await send(message)

        headers = [pair for pair in scope["headers"] if pair[0] not in _ABOUT_THE_BYTES]
        return await app({**scope, "headers": headers}, receive, edited)

    return serve


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would move any upload above 1 MB to a temporary file. Visitors' data stays in memory.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    asyncio.get_running_loop().run_in_executor(None, _warm_up)
    yield


def _warm_up() -> None:
    _gzipped(PLOTLY)
    importlib.import_module("cvxpy")
    # Visitors already run in parallel, and on small matrices more BLAS threads only wait for each other.
    threadpool_limits(1, "blas")
    # Libraries never become garbage, and a collector that skips them pauses visitors far less.
    gc.freeze()


@cache
def _gzipped(name: str) -> bytes:
    # This hint has Chromium compile Plotly on another thread while it downloads.
    hint = "//# allFunctionsCalledOnLoad\n" * (name == PLOTLY)
    return gzip.compress((hint + assets()[name]).encode(), compresslevel=5)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets() or not name.endswith(".js"):
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_gzipped(name), media_type="text/javascript", headers=headers)
