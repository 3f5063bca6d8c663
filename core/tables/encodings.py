"""From bytes to text."""

import re
from contextlib import suppress

import chardet
import numpy as np

from ..errors import ReadError

# Each name that a user may choose, and its codec. Windows extends three of the Asian encodings.
CODECS = {
    **{name: name for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be")},
    **{name: name for name in ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256")},
    **{name: name for name in ("mac-roman", "gb18030")},
    "shift-jis": "cp932",
    "big5": "big5hkscs",
    "euc-kr": "cp949",
}
ENCODINGS = tuple(CODECS)
# Mac Roman is rare, and as a candidate it takes files that are Windows-1252.
DETECTED = {codec: name for name, codec in CODECS.items() if name != "mac-roman"} | {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
}
CERTAIN = ("utf-8", "utf-16")  # shown by validity, or by a byte-order mark
ASCII_CELLS = re.compile(rb"[\s,;][\t-~]*[\s,;]")
SAMPLE = re.compile(rb".{0,200000}[\x80-\xff]*.?", re.DOTALL)  # ends with a whole character
# One or two symbols fit any encoding. These words let Windows-1252, the commonest, win such a tie.
WESTERN_PRIOR = b" the rows and the columns of the table"


def decode(content: bytes) -> str:
    """The text of a file in any of the ENCODINGS, without its byte-order mark."""
    return decode_as(content, detect(content)).removeprefix("\ufeff")


def detect(content: bytes) -> str:
    """The likeliest of the ENCODINGS."""
    # chardet expects prose, which digits and repeated labels drown. So it gets each word beyond ASCII once.
    first = 0 if content.isascii() else int((np.frombuffer(content, np.int8) < 0).argmax())
    sample = SAMPLE.match(content, max(first // 2 * 2 - 64, 0))[0]  # type: ignore[index]
    words = dict.fromkeys(ASCII_CELLS.split(sample))
    found = chardet.detect(b" ".join(words) + WESTERN_PRIOR, include_encodings=DETECTED, compat_names=False)
    return DETECTED[found["encoding"] or "utf-8"]


def decode_as(content: bytes, encoding: str) -> str:
    try:
        return content.decode(CODECS[encoding])
    except UnicodeError:
        raise ReadError(
            f"This file is not text in the encoding {encoding}. "
            "Choose its encoding, or save it as CSV in UTF-8 or as xlsx."
        ) from None


def detect_like(content: bytes, other: str | None) -> str:
    """As `detect`, but where that is a guess, `other`: the encoding of a file from the same source."""
    found = detect(content)
    if other and not found.startswith("utf") and not other.startswith("utf"):
        with suppress(ReadError):
            decode_as(content, other)
            return other
    return found
