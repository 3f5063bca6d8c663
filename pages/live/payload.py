"""A scene as bytes for the browser. web/payload.js reads them."""

import hashlib
import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitscope.pages.charts.scene import Frame, Headline, Panel, Scene, Slider
from fitscope.pages.charts.terms import TERMS
from fitscope.pages.live import arrays
from fitscope.pages.live.arrays import Encoded


@dataclass(frozen=True)
class Packed:
    """A scene, its compressed bytes, and a hash of those."""

    scene: Scene
    body: bytes
    id: str


def pack(scene: Scene) -> Packed:
    body = compressed(scene, level=1)
    return Packed(scene, body, hashlib.sha256(body).hexdigest()[:16])


def compressed(contents: object, level: int) -> bytes:
    """Scenes and plain values as JSON, followed by the bytes of their arrays. Tables are left out."""
    offsets: dict[bytes, int] = {}
    stored = bytearray()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            value = arrays.plain(value)
        if isinstance(value, Encoded):
            # Many frames repeat an array, such as the regions at an odd k for either y_tie.
            if value.content not in offsets:
                offsets[value.content] = len(stored)
                stored.extend(value.content + bytes(-len(value.content) % 8))
            return {"$array": [value.form, offsets[value.content], len(value.content), *value.details]}
        if isinstance(value, Scene):
            return vars(value) | {"layers": _compact_layers(value), "terms": TERMS}
        if isinstance(value, Panel | Headline | Slider):
            return {name: part for name, part in vars(value).items() if name != "numbers"}
        return value.item()

    text = json.dumps(contents, default=encode, separators=(",", ":"), check_circular=False)
    # JSON has no word for a number that is not finite, and such a mark is simply not drawn.
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    return zlib.compress(_with_length(text) + stored, level)


def _compact_layers(scene: Scene) -> list[dict[str, Any]]:
    figures = {panel.name: panel.figure for panel in scene.panels}

    def compact(frame: Frame) -> dict[str, Any]:
        marks = {
            panel: [arrays.compact(mark, frame.figures.get(panel, figures.get(panel))) for mark in drawn]
            for panel, drawn in frame.marks.items()
        }
        return vars(frame) | {"marks": marks}

    return [
        {
            "controls": layer.controls,
            "frames": {",".join(map(str, steps)): compact(frame) for steps, frame in layer.frames.items()},
        }
        for layer in scene.layers
    ]


def header(packed: Packed, sliders: Sequence[Slider], **fields: Any) -> bytes:
    """The small part that may change on any rerun: the scene's id, the sliders, and `fields`."""
    described = [vars(slider) for slider in sliders]
    return _with_length(json.dumps({"id": packed.id, "sliders": described, **fields}, separators=(",", ":")))


def _with_length(text: str) -> bytes:
    """The text after its length, padded so that arrays can follow at a multiple of eight bytes."""
    content = text.encode()
    content += b" " * (-(len(content) + 4) % 8)
    return struct.pack("<I", len(content)) + content
