"""Bytes as text that a link can carry: compressed by zlib, in URL-safe Base64 without padding."""

import base64
import zlib

MAX_LENGTH = 6000
_MAX_UNPACKED = 100_000


def packed(content: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def unpacked(text: str) -> bytes:
    """The bytes, or none at all if the text is damaged, cut short or stands for too many."""
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MAX_UNPACKED)
    except (ValueError, zlib.error):
        return b""
    return content if unpacker.eof else b""
