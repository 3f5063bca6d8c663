"""Scripts and bytes in the form that a single HTML file can carry."""

import base64
import re
import zlib
from functools import cache

from fitscope.pages.live.assets import PLOTLY, assets

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w.]+)";$', re.M)
_EXPORT = re.compile(r"^export (?=(?:async )?\w+ (\w+))", re.M)


def as_text(content: bytes) -> str:
    """Base85, which is a sixteenth shorter than Base64, without the two letters that HTML would read."""
    return base64.b85encode(content).decode().replace("<", ".").replace("&", ",")


@cache
def plotly() -> str:
    return as_text(zlib.compress(assets()[PLOTLY].encode(), 9))


@cache
def script(entry: str) -> str:
    """A module and all that it imports as one inline script. A learning platform may forbid any other."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        code = assets()[name]
        for _, imported in _IMPORT.findall(code):
            if imported not in modules:
                add(imported)
        body = _EXPORT.sub("", _IMPORT.sub(r'const \1 = modules["\2"];', code))
        modules[name] = (
            f'modules["{name}"] = (() => {{\n{body}return {{ {", ".join(_EXPORT.findall(code))} }};\n}})();'
        )

    add(entry)
    return "\n".join(["const modules = {};", *modules.values()])
