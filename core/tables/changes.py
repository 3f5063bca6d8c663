"""Tell a file from another version with the same name."""

import zlib
from pathlib import Path


def checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def warn_if_changed(path: str | Path, expected: str) -> None:
    """For an exported script. A missing file is left for `read_table` to report."""
    if Path(path).is_file() and checksum(Path(path).read_bytes()) != expected:
        print(f"“{path}” differs from the file that the page had, so the numbers may too.")
