"""Read the tables that people bring, and write tables that spreadsheets open."""

from .changes import checksum, warn_if_changed
from .encodings import ENCODINGS, decode
from .limits import MAX_BYTES, MAX_FEATURES, MAX_ROWS
from .read import read_table
from .table import ROW_NAMES, SEPARATORS, Dialect, Table
from .write import to_csv

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_FEATURES",
    "MAX_ROWS",
    "ROW_NAMES",
    "SEPARATORS",
    "Dialect",
    "Table",
    "checksum",
    "decode",
    "read_table",
    "to_csv",
    "warn_if_changed",
]
