"""From bytes to a table."""

import io
from pathlib import Path

import pandas as pd

from .table import SEPARATORS, Dialect, Table


def read_table(
    data: bytes | str | Path,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read comma-separated text."""
    content = data if isinstance(data, bytes) else Path(data).read_bytes()
    separator, decimal, encoding = separator or "comma", decimal or ".", encoding or "utf-8"
    if header is None:
        header = content.lstrip(b'\xef\xbb\xbf"')[:1] not in b"0123456789+-."
    frame = pd.read_csv(
        io.BytesIO(content),
        sep=SEPARATORS[separator],
        decimal=decimal,
        header=0 if header else None,
        skiprows=skip_rows,
        encoding=encoding,
        float_precision="round_trip",
    )
    if not header:
        frame.columns = [f"Column {index + 1}" for index in range(frame.shape[1])]
    frame = frame.astype({name: "float64" if frame[name].dtype.kind in "if" else "str" for name in frame})
    return Table(frame, (), (), Dialect(separator, decimal, header, skip_rows or 0, encoding, sheet))
