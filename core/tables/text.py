"""From a text file to UTF-8 lines, and the first lines as a sample."""

import codecs
import re

import numpy as np

from ..errors import ReadError
from .encodings import decode_as
from .limits import MAX_LINES, check_lines

SAMPLE_LINES = 200
SAMPLE_BYTES = 2**18
MAX_COMMENTS = 2000
LEADING_COMMENTS = re.compile(rb"(?:(?:[#%%][^\n]*+)?\n){0,%d}+" % MAX_COMMENTS)
CONTROLS = bytes([*range(9), *range(14, 32)])


def to_lines(content: bytes, encoding: str) -> bytes:
    """UTF-8 without NULs in which every line ends with one line feed."""
    text = decode_as(content, encoding)
    lines = content if encoding == "utf-8" else text.encode()
    lines = lines.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    start = lines[:4096]
    if len(start) - len(start.translate(None, CONTROLS)) > len(start) / 5:
        raise ReadError(
            "This file is full of control characters, so it is not plain text. "
            "Choose its encoding, or save it as CSV in UTF-8 or as xlsx."
        )
    if b"\0" in lines:
        lines = lines.replace(b"\0", b"")
    if b"\r" in lines:
        lines = _without_returns(lines)
    if len(lines) > MAX_LINES:
        blocks = np.array_split(np.frombuffer(lines, np.uint8), 64)
        check_lines(sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks))
    return lines if lines.endswith(b"\n") else lines + b"\n"


def _without_returns(lines: bytes) -> bytes:
    data = np.frombuffer(lines, np.uint8)
    following = data.take(np.flatnonzero(data == ord("\r")) + 1, mode="clip")
    if (following == ord("\n")).all():
        return lines.replace(b"\r", b"")
    # Python's csv module on Windows ends lines with two carriage returns, unless told otherwise.
    return lines.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def after(lines: bytes, skipped: int) -> bytes:
    """The lines after the first `skipped`."""
    return lines.split(b"\n", min(skipped, len(lines)))[-1] if skipped else lines


def sample(lines: bytes) -> bytes:
    """Any comments at the top, and enough lines after them to infer the layout from."""
    start = lines[:SAMPLE_BYTES]
    comments = LEADING_COMMENTS.match(start)
    wanted = SAMPLE_LINES + (comments[0].count(b"\n") if comments else 0)
    whole_lines = start.split(b"\n", wanted)[:-1]
    return b"\n".join(whole_lines or [start.decode(errors="ignore").encode()]) + b"\n"
