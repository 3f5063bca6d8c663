"""The server as a host starts it: from any folder, with stray files, and without asking anyone outside."""

import gzip
import json
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pyarrow
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import serving
from pages.live.assets import assets, assets_folder
from pages.live.compressed import STREAMLIT

# Runs the `fitscope` command on loopback whatever its address, with Streamlit's look-ups replaced by a note.
WATCHED_COMMAND = """
import sys
from pathlib import Path
from streamlit import net_util
from streamlit.web.server.starlette import starlette_server
from fitscope import cli

def note(url, timeout):
    Path("asked").write_text(url)

net_util._make_blocking_http_get = note
net_util._internal_ip = "127.0.0.2"
bind = starlette_server._bind_server_socket
starlette_server._bind_server_socket = lambda _, __, *rest: bind("127.0.0.1", "127.0.0.1", *rest)
sys.stdout = open("printed", "w")
cli.main()
"""
# Starts the app as another ASGI server would, and prints what Streamlit then keeps.
LIMITS = """
import asyncio, json
from fitscope.app import app
import streamlit as st

async def start():
    async with app.lifespan()(None):
        kept = st.runtime.get_instance()._session_mgr._session_storage._cache
        print(json.dumps([kept.ttl, kept.maxsize, st.get_option("global.minCachedMessageSize")]))

asyncio.run(start())
"""


def python(code, folder, path=serving.ROOT):
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(path)!r})\n{code}"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_hosting_a_class_asks_nobody_for_the_machines_address(tmp_path):
    command = [
        sys.executable,
        "-c",
        WATCHED_COMMAND,
        "--server.address=0.0.0.0",
        "--server.baseUrlPath=class",
    ]
    with serving.serve(command, tmp_path, PYTHONPATH=str(serving.ROOT)) as server:
        address = server.url.replace("http", "ws") + "/class/_stcore/stream"
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin="http://another.invalid", proxy=None, open_timeout=60)
        assert not (tmp_path / "asked").exists()
        assert f"{server.url.replace('.0.1', '.0.2')}/class" in (tmp_path / "printed").read_text()
        with build_opener(ProxyHandler({})).open(f"{server.url}/class/{assets_folder()}/page.css") as reply:
            assert reply.headers.get_content_type() == "text/css"
        check_streamlits_files_are_compressed(f"{server.url}/class")


def check_streamlits_files_are_compressed(url):
    script = max(STREAMLIT.glob("static/js/index.*.js"), key=lambda path: path.stat().st_size)
    content = script.read_bytes()
    for accepted, unpack in {
        "identity": bytes,
        "gzip, deflate": gzip.decompress,
        "gzip, br": lambda sent: pyarrow.decompress(sent, len(content), "brotli", asbytes=True),
    }.items():
        request = Request(f"{url}/static/js/{script.name}", headers={"Accept-Encoding": accepted})
        with build_opener(ProxyHandler({})).open(request) as reply:
            assert unpack(reply.read()) == content


def test_from_any_folder_offline_visits_are_kept_and_no_message_is_cached(tmp_path):
    seconds, visits, smallest_cached = json.loads(python(LIMITS, tmp_path))
    assert seconds > 30 * 60
    assert visits > 128
    assert smallest_cached > 2**31  # the largest possible protocol buffer


def test_assets_ignore_stray_files_and_load_without_streamlit(tmp_path):
    for folder in ("core", "data", "pages"):
        shutil.copytree(serving.ROOT / folder, tmp_path / "fitscope" / folder)
    web = tmp_path / "fitscope/pages/live/web"
    for name in (".DS_Store", "._stage.js", "Thumbs.db", "stage.js~", "stage copy.js"):
        (web / name).write_bytes(b"\0\5\xff\xfe")
    for name in ("__MACOSX", "old.js"):
        (web / name).mkdir()
    code = (
        "from fitscope.pages.live import assets, payload\nprint(*assets.assets(), 'streamlit' in sys.modules)"
    )
    assert python(code, tmp_path, tmp_path).split() == [*assets(), "False"]
