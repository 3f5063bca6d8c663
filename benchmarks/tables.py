"""Reading with everything inferred, against pandas told the right options."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from core import tables

from .harness import Case

ROWS, COLUMNS = 100_000, 20


def numbers(rows: int = ROWS, columns: int = COLUMNS) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, columns)) * 10.0 ** (np.arange(columns) % 4)
    return pd.DataFrame(values, columns=[f"x{place}" for place in range(columns)])


def mixed(rows: int = ROWS) -> pd.DataFrame:
    """Whole numbers, decimals with gaps, labels, and names that need quotes."""
    random = np.random.default_rng(1)
    frame = numbers(rows).round(2)
    frame = frame.mask(random.random(frame.shape) < 0.05)
    for place in range(5):
        frame[f"x{place}"] = random.integers(1000, size=rows)
        frame[f"x{place + 5}"] = random.choice(["north", "south", "east", "far west"], rows)
    frame["x10"] = [f"Passenger {row}, Ann" for row in range(rows)]
    return frame


def same(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    # The default parser of pandas does not round correctly.
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-11, atol=0)


def reading(job: str, frame: pd.DataFrame, text: str, target: float | None = None, **options: Any) -> Case:
    data = text.encode(options.get("encoding", "utf-8"))
    return Case(
        job,
        f"{len(frame):,} x {frame.shape[1]}",
        lambda: tables.read_table(data).frame,
        {"pandas.read_csv": lambda: pd.read_csv(io.BytesIO(data), **options)},
        same,
        target,
    )


def cases() -> Iterator[Case]:
    frame = numbers().round(4)
    yield reading("Read CSV, 4 decimals", frame, frame.to_csv(index=False), 0.5)
    frame = numbers()
    yield reading("Read CSV, 17 digits", frame, frame.to_csv(index=False), 0.5)


def wide_cases() -> Iterator[Case]:
    frame = numbers().round(4)
    text = frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    yield reading("Read semicolons and decimal commas", frame, text, 0.5, sep=";", decimal=",")
    file = io.StringIO()
    np.savetxt(file, frame, fmt="%12.4f", header=" ".join(frame), comments="")
    yield reading("Read space-aligned text", frame, file.getvalue(), 0.5, sep=r"\s+")
    yield reading(
        "Read UTF-16 with tabs", frame, frame.to_csv(index=False, sep="\t"), 0.5, sep="\t", encoding="utf-16"
    )
    frame = mixed()
    yield reading("Read text columns and gaps", frame, frame.to_csv(index=False), 0.5)
    yield reading("Read ? for missing", frame, frame.to_csv(index=False, na_rep="?"), 0.5, na_values="?")
    frame = (numbers().abs() * 5).astype(int) % 10
    yield reading("Read single digits", frame, frame.to_csv(index=False), 0.5)
    frame = numbers().round(2)
    text = frame.to_csv(index=False, sep="\t", float_format="{:,.2f}".format)
    yield reading("Read grouped thousands", frame, text, 0.5, sep="\t", thousands=",")
    for rows, columns in ((150, 5), (tables.MAX_ROWS, 2), (5_000, tables.MAX_FEATURES)):
        frame = numbers(rows, columns).round(4)
        yield reading("Read CSV", frame, frame.to_csv(index=False))
    for rows in (150, 20_000):
        yield workbook(mixed(rows))
    yield writing(mixed())


def workbook(frame: pd.DataFrame) -> Case:
    file = io.BytesIO()
    frame.to_excel(file, index=False)
    data = file.getvalue()
    return Case(
        "Read xlsx",
        f"{len(frame):,} x {frame.shape[1]}",
        lambda: tables.read_table(data).frame,
        {"pandas.read_excel (calamine)": lambda: pd.read_excel(io.BytesIO(data), engine="calamine")},
        same,
    )


def writing(frame: pd.DataFrame) -> Case:
    return Case(
        "Write CSV",
        f"{len(frame):,} x {frame.shape[1]}",
        lambda: tables.to_csv(frame),
        {"DataFrame.to_csv": lambda: frame.to_csv(index=False).encode("utf-8-sig")},
        lambda ours, theirs: same(pd.read_csv(io.BytesIO(ours)), pd.read_csv(io.BytesIO(theirs))),
    )
