"""Scripts and styles, compressed once and kept. Streamlit would send its own at three times the size."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePath

import pyarrow
from starlette.requests import Request
from starlette.responses import Response

from fitscope.pages.live.assets import PLOTLY, assets

STREAMLIT = Path(str(files("streamlit") / "static"))
# Each encoding's codec and level. Browsers ask for Brotli only over HTTPS and on loopback.
_CODECS = {"br": ("brotli", 9), "gzip": ("gzip", 9)}
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def own_asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets() or PurePath(name).suffix not in _MEDIA_TYPES:
        return Response(status_code=404)
    return _response(request, name)


def streamlit_asset(request: Request) -> Response:
    path = _streamlit_files().get(PurePath(request.url.path).name)
    return _response(request, path) if path else Response(status_code=404)


def prepare() -> None:
    """Compress what every first visit needs."""
    named = re.findall(r"[\w.-]+\.(?:js|css)\b", (STREAMLIT / "index.html").read_text("utf-8"))
    for encoding in _CODECS:
        for file in (*filter(None, map(_streamlit_files().get, named)), PLOTLY):
            _content(file, encoding)


def _response(request: Request, file: str | Path) -> Response:
    accepted = re.findall(r"\w+", request.headers.get("accept-encoding", ""))
    encoding = next((name for name in _CODECS if name in accepted), None)
    # The name of each file, or of its folder, holds a hash of its contents.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if encoding:
        headers["Content-Encoding"] = encoding
    return Response(_content(file, encoding), media_type=_MEDIA_TYPES[PurePath(file).suffix], headers=headers)


@cache
def _streamlit_files() -> dict[str, Path]:
    return {path.name: path for kind in ("js", "css") for path in STREAMLIT.glob(f"static/{kind}/*.{kind}")}


@cache
def _content(file: str | Path, encoding: str | None) -> bytes:
    """One of Streamlit's files by its path, or one of ours by its name."""
    content = file.read_bytes() if isinstance(file, Path) else assets()[file].encode()
    if file == PLOTLY:
        # This hint has Chromium compile Plotly on another thread while it downloads.
        content = b"//# allFunctionsCalledOnLoad\n" + content
    return pyarrow.Codec(*_CODECS[encoding]).compress(content, asbytes=True) if encoding else content
