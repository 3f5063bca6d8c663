"""A scene as bytes for the browser. web/payload.js reads them."""

import hashlib
import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitscope.pages.charts.scene import Frame, Headline, Layer, Panel, Scene, Slider
from fitscope.pages.charts.terms import TERMS


@dataclass(frozen=True)
class Packed:
    """A scene, its compressed bytes, and a hash of those."""

    scene: Scene
    body: bytes
    id: str


def pack(scene: Scene) -> Packed:
    """The scene as JSON, followed by the raw bytes of its arrays. Its tables are left out."""
    offsets: dict[bytes, int] = {}
    arrays = bytearray()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            array = value if value.dtype in (np.uint8, np.float32) else value.astype(np.float64, copy=False)
            content = array.tobytes()
            # Many frames repeat an array, such as the regions at an odd k for either y_tie.
            if content not in offsets:
                offsets[content] = len(arrays)
                arrays.extend(content + bytes(-len(content) % 8))
            return {"$array": [array.dtype.name, offsets[content], array.size]}
        if isinstance(value, Layer):
            return {
                "controls": value.controls,
                "frames": {",".join(map(str, k)): f for k, f in value.frames.items()},
            }
        if isinstance(value, Scene):
            return vars(value) | {"terms": TERMS}
        if isinstance(value, Panel | Frame | Headline):
            return {name: part for name, part in vars(value).items() if name != "numbers"}
        return value.item()

    text = json.dumps(scene, default=encode, separators=(",", ":"), check_circular=False)
    # JSON has no word for a number that is not finite, and such a mark is simply not drawn.
    description = (
        json.dumps(json.loads(text, parse_constant=lambda _: None))
        if "NaN" in text or "Infinity" in text
        else text
    )
    body = zlib.compress(_with_length(description) + arrays, 1)
    return Packed(scene, body, hashlib.sha256(body).hexdigest()[:16])


def message(packed: Packed, sliders: Sequence[Slider], **fields: Any) -> bytes:
    """Everything that a chart needs: the header and the whole scene."""
    return header(packed, sliders, **fields) + packed.body


def header(packed: Packed, sliders: Sequence[Slider], **fields: Any) -> bytes:
    """The small part that may change on any rerun: the scene's id, the sliders, and `fields`."""
    described = [vars(slider) for slider in sliders]
    return _with_length(json.dumps({"id": packed.id, "sliders": described, **fields}, separators=(",", ":")))


def _with_length(text: str) -> bytes:
    """The text after its length, padded so that arrays can follow at a multiple of eight bytes."""
    content = text.encode()
    content += b" " * (-(len(content) + 4) % 8)
    return struct.pack("<I", len(content)) + content
