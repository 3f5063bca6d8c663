"""A visitor without a browser: opens links, uses controls, and reads what the live chart was sent."""

import hashlib
import html
import json
import re
import struct
import zlib
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import numpy as np
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from fitscope.pages.frame import gradual
from fitscope.pages.live import payload
from fitscope.pages.svm.page import GROUPS

# The app hides tracebacks from its visitors, but a failing test needs them.
config.set_option("client.showErrorDetails", "full")
# What a test is sent must not depend on the speed of the machine.
gradual.PATIENCE_SECONDS = float("inf")
# The scenes that a browser would have kept, by their ids.
SCENES = {}


def _noting_the_scene(packed, *sliders, header=payload.header, **fields):
    SCENES[packed.id] = packed.body
    return header(packed, *sliders, **fields)


payload.header = _noting_the_scene


def _split(content):
    (length,) = struct.unpack_from("<I", content)
    return content[4 : 4 + length], content[4 + length :]


def _rounded(content, origin, unit):
    unsigned = np.frombuffer(content, np.uint8).reshape(4, -1).T @ 256 ** np.arange(4)
    units = np.cumsum(np.where(unsigned % 2, -(unsigned + 1) // 2, unsigned // 2))
    return np.where(units == -(2**29), np.nan, origin + units * unit)


def _runs(content, columns, length):
    column, code = np.frombuffer(content, np.uint16).astype(int).reshape(-1, 2).T
    starts = (np.cumsum(column == 0) - 1) * columns + column
    return np.repeat(code, np.diff(starts, append=length)).astype(np.uint8)


def unpacked(packed):
    description, stored = _split(zlib.decompress(packed))

    def array(value):
        if "$array" not in value:
            return value
        form, offset, length, *details = value["$array"]
        content = stored[offset : offset + length]
        return (
            {"rounded": _rounded, "runs": _runs}[form](content, *details)
            if details
            else np.frombuffer(content, form)
        )

    return json.loads(description, object_hook=array)


class Chart:
    """One live chart at the sliders' steps, decoded apart from the code that wrote it."""

    def __init__(self, content):
        """A header that comes alone refers to the scene that its chart was last sent."""
        header, packed = _split(content)
        self.header = json.loads(header)
        self.caption = self.header.pop("caption")
        packed = packed or SCENES[self.header["id"]]
        assert hashlib.sha256(packed).hexdigest().startswith(self.header["id"])
        self.scene = unpacked(packed)
        self.steps = {slider["key"]: slider["step"] for slider in self.header["sliders"]}
        self.panels = {panel["name"]: panel for panel in self.scene["panels"]}

    def frames(self, **steps):
        steps = self.steps | steps
        return [
            layer["frames"][",".join(str(steps[key]) for key in layer["controls"])]
            for layer in self.scene["layers"]
        ]

    def headlines(self, **steps):
        return {
            card["label"]: (card["value"], card["detail"])
            for frame in self.frames(**steps)
            for card in frame["headlines"]
        }

    def sentences(self, **steps):
        frames, hidden = self.frames(**steps), self.header.get("hidden", ())
        notes = [note for frame in frames for layer, note in frame["notes"].items() if layer not in hidden]
        return " ".join(
            filter(None, [*(sentence for frame in frames for sentence in frame["sentences"]), *notes])
        )

    def marks(self, role, panel="fit", **steps):
        drawn = [mark for frame in self.frames(**steps) for mark in frame["marks"].get(panel, [])]
        return [mark for mark in drawn if role in (mark["kind"], mark.get("role"))]

    def figure(self, panel):
        return next(
            (f["figures"][panel] for f in self.frames() if panel in f["figures"]),
            self.panels[panel]["figure"],
        )

    def trace_of(self, part):
        """The training or test rows of a regression's picture."""
        trace = next(trace for trace in self.figure("fit")["data"] if trace.get("meta") == part)
        return {axis: trace[axis] for axis in "xy"}

    def trace(self, panel, name):
        return next(trace for trace in self.figure(panel)["data"] if trace.get("name") == name)


class Visitor:
    def __init__(self, link=""):
        self.app = AppTest.from_file(Path(__file__).with_name("run_app.py"), default_timeout=90)
        # Otherwise each test scans every installed package for components.
        self.app._bidi_component_manager = BidiComponentManager()
        self.go(link)

    def go(self, link):
        """To another page, in the same session."""
        self.page, _, query = link.partition("?")
        self.app._page_hash = calc_hash(self.page or "home")
        self.app.query_params = parse_qs(query, keep_blank_values=True)
        return self.run()

    def run(self):
        for drawer in ("columns", "split", "options", "reading"):
            self.app.session_state[f"drawer_{drawer}"] = True
        self.app.run()
        assert not self.app.exception, "\n".join(
            [self.app.exception[0].message, *self.app.exception[0].stack_trace]
        )
        return self

    def set(self, key, value):
        if key == "tab" and "tab_group" in self.app.session_state and value != "none":
            self.set("tab_group", next(title for title, names in GROUPS.items() if value in names))
            if value == "predict":
                return self
        self.app.get_by_key(key).set_value(value)
        return self.run()

    def press(self, label):
        next(button for button in self.app.button if button.label.startswith(label)).click()
        return self.run()

    def choose(self, title):
        """One of the visitor's own data sets."""
        return self.set("data", {name: id_ for id_, name in self.visit.workspace.titles().items()}[title])

    def check(self, answer):
        self.app.text_area(key="answer_text").set_value(answer)
        return self.press("Check")

    def options(self, key):
        """A choice's values, as a link spells them."""
        return list(self.visit.settings.used[key].parameter.options)

    @property
    def visit(self):
        return self.app.session_state["visit"]

    @property
    def chosen(self):
        """The title that the list of data sets shows."""
        return self.visit.workspace.titles().get(self.app.radio(key="data").value, self.visit.dataset.title)

    def upload(self, files, zone="files_"):
        uploader = next(widget for widget in self.app.file_uploader if widget.key.startswith(zone))
        for name, content in files.items():
            uploader.upload(name, content.encode() if isinstance(content, str) else content)
        return self.run()

    @property
    def link(self):
        return f"{self.page}?{urlencode(self.app.query_params, doseq=True)}"

    @property
    def charts(self):
        return [
            Chart(element.proto.bytes) for element in self.app.get("bidi_component") if element.proto.bytes
        ]

    @property
    def chart(self):
        return self.charts[0]

    @property
    def errors(self):
        return " ".join(_plain(element.value) for element in self.app.error)

    @property
    def text(self):
        kinds = (
            self.app.markdown,
            self.app.subheader,
            self.app.caption,
            self.app.error,
            self.app.warning,
            self.app.info,
            self.app.success,
        )
        return " ".join(_plain(element.value) for kind in kinds for element in kind)

    @property
    def tables(self):
        """Each plain table as rows of text, the header first."""
        bodies = [element.proto.body for element in self.app.get("html") if "<table" in element.proto.body]
        return [
            [
                [
                    html.unescape(re.sub("<.*?>", "", cell))
                    for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row)
                ]
                for row in re.findall("<tr>(.*?)</tr>", body)
            ]
            for body in bodies
        ]


def value(text):
    """A number as the pages write it."""
    text = text.split(" = ")[0].replace("−", "-").replace(",", "").replace(" × 10", "e")
    text = text.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"))
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown.replace("**", "").replace("\u2060", ""))
