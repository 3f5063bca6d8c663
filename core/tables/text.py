"""From bytes in any accepted encoding to UTF-8 lines, and the first lines as a sample."""

import codecs
import re

import charset_normalizer
import numpy as np

from ..errors import InputError
from .limits import MAX_LINES, check_lines

SAMPLE_LINES = 200
SAMPLE_BYTES = 2**18
MAX_COMMENTS = 2000
LEADING_COMMENTS = re.compile(rb"(?:(?:[#%%][^\n]*+)?\n){0,%d}+" % MAX_COMMENTS)
CONTROLS = bytes([*range(9), *range(14, 32)])
NOT_TEXT = "This file is not text in {}. Choose its encoding, or save it as CSV in UTF-8 or as xlsx."


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        try:
            return content.decode(encoding), encoding
        except UnicodeError:
            raise InputError(NOT_TEXT.format(f"the encoding {encoding}")) from None
    # Tables are not prose. Scoring them as such garbles valid UTF-8, so these options leave only validity.
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100.0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(NOT_TEXT.format("UTF-8, UTF-16 or Windows-1252"))
    return str(match), match.encoding.replace("_", "-")


def to_lines(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """UTF-8 without NULs in which every line ends with one line feed, and the encoding that it came from."""
    text, encoding = decode(content, encoding)
    lines = content if encoding == "utf-8" else text.encode()
    lines = lines.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    start = lines[:4096]
    if len(start) - len(start.translate(None, CONTROLS)) > len(start) / 5:
        raise InputError(
            "This file is full of control characters, so it is not plain text. "
            "If it is a table in UTF-16, choose the encoding utf-16-le or utf-16-be."
        )
    if b"\0" in lines:
        lines = lines.replace(b"\0", b"")
    if b"\r" in lines:
        lines = _without_returns(lines)
    if len(lines) > MAX_LINES:
        blocks = np.array_split(np.frombuffer(lines, np.uint8), 64)
        check_lines(sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks))
    return lines if lines.endswith(b"\n") else lines + b"\n", encoding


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
