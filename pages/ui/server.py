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
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from core.tables import MAX_BYTES

PLOTLY = "plotly.min.js"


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


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would move any upload above 1 MB to a temporary file. Visitors' data stays in memory.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    asyncio.get_running_loop().run_in_executor(None, _warm_up)
    yield


def _warm_up() -> None:
    _gzipped(PLOTLY)
    importlib.import_module("cvxpy")
    # Libraries never become garbage, and a collector that skips them pauses visitors far less.
    gc.freeze()


@cache
def _gzipped(name: str) -> bytes:
    return gzip.compress(assets()[name].encode(), compresslevel=5)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets() or not name.endswith(".js"):
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_gzipped(name), media_type="text/javascript", headers=headers)
