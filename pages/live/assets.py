"""The JavaScript, CSS, HTML and thumbnails that the browser is given."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from fitscope.core.datasets import DATASETS
from fitscope.pages.charts.thumbnails import thumbnail

PLOTLY = "plotly.min.js"
# Anything else in the web folder, such as .DS_Store or an editor's backup, is not ours.
_ASSET_NAME = re.compile(r"\w+\.(js|css|html)")


@cache
def assets() -> dict[str, str]:
    """Each file's text by its name. Plotly comes from its wheel, so nothing is fetched from outside."""
    web = sorted(Path(__file__).with_name("web").iterdir())
    own = [path for path in web if _ASSET_NAME.fullmatch(path.name) and path.is_file()]
    plotly = (files("plotly") / "package_data" / PLOTLY).read_text("utf-8")
    pictures = {f"{name}.svg": thumbnail(name) for name in DATASETS}
    return {path.name: path.read_text("utf-8", "replace") for path in own} | pictures | {PLOTLY: plotly}


@cache
def assets_folder() -> str:
    """The assets' folder in URLs. It is named after their contents, so browsers may keep them for good."""
    return "assets-" + hashlib.sha256("".join(assets().values()).encode()).hexdigest()[:12]
