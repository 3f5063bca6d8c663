"""Write a table as CSV that a spreadsheet opens safely and `read_table` reads back."""

import codecs

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import joined_bytes, matches
from .numerals import ANY_NUMBER

# Text that starts like a formula gets an apostrophe. So does text that looks as if it had got one.
GUARDED = r"'*[=+\-@\t\r]"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, commas, text in quotes, and numbers in their shortest exact form."""
    header = ",".join(_quoted(pa.array([str(name) for name in frame.columns], pa.large_string())).to_pylist())
    rows = []
    if not frame.empty:
        # A row of empty cells would be skipped as blank.
        gap = "#N/A" if frame.isna().all(axis=1).any() else ""
        columns = [_cells(column).fill_null(gap) for _, column in frame.items()]
        rows = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string())).to_pylist()
    return codecs.BOM_UTF8 + "\r\n".join([header, *rows, ""]).encode()


def unguard(cells: pa.StringArray) -> pa.StringArray:
    """The cells without the apostrophe that keeps a spreadsheet from running them as formulas."""
    return (
        pc.replace_substring_regex(cells, f"^'({GUARDED})", r"\1") if b"'" in joined_bytes(cells) else cells
    )


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return _numbers(column)
    cells = _quoted(pa.array(column.astype("str"), pa.large_string()))
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype):
        values = column.astype(object)
        is_number = np.array(
            [pd.api.types.is_integer(value) or pd.api.types.is_float(value) for value in values]
        )
        cells = pc.if_else(is_number, _numbers(values.where(is_number).astype(float)), cells)
    return cells


def _numbers(column: pd.Series) -> pa.Array:
    exact = column.astype(float) if column.dtype.kind == "f" else column
    text = pa.array(exact, from_pandas=True).cast(pa.large_string())
    return pc.if_else(pc.equal(text, "-inf"), "'-inf", text)


def _quoted(text: pa.Array) -> pa.Array:
    guarded = pc.replace_substring_regex(text, f"^({GUARDED})", r"'\1")
    guarded = pc.if_else(matches(text, f"{ANY_NUMBER}|-+"), text, guarded)  # a sign makes no formula
    quote, nothing = pa.scalar('"', pa.large_string()), pa.scalar("", pa.large_string())
    return pc.binary_join_element_wise(quote, pc.replace_substring(guarded, '"', '""'), quote, nothing)
