"""What reading gives back, and the choices that a caller may fix."""

from dataclasses import dataclass

import pandas as pd

# "spaces" stands for any run of spaces and tabs; "none" keeps each line whole.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|", "none": ""}
ENCODINGS = (
    "utf-8",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "mac-roman",
    "shift-jis",
    "gb18030",
    "big5",
    "euc-kr",
)
ROW_NAMES = "Row name"


@dataclass(frozen=True)
class Dialect:
    """How a file was read: the options of `read_table`, with None where one does not apply."""

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Table:
    """`frame` has unique names and float64 or str columns; `warnings` are the `notes` that must be seen."""

    frame: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    dialect: Dialect
    sheets: tuple[str, ...] = ()
