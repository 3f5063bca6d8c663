"""What reading gives back, and the choices that a caller may fix."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import pyarrow as pa

from ..reprs import Result
from .write import unguard

# "spaces" stands for any run of spaces and tabs; "none" keeps each line whole.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|", "none": ""}
ROW_NAMES = "Row name"


@dataclass(frozen=True)
class Dialect:
    """How a file was read: the options of `read_table`, with None where one does not apply.

    The separator is also None where a sep= line names a character that is not in SEPARATORS.
    """

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Table(Result):
    """`frame` has unique names and float64 or str columns; `warnings` are the `notes` that must be seen."""

    frame: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    dialect: Dialect
    sheets: tuple[str, ...] = ()
    encoding_is_guess: bool = False
    _read_cells: Callable[[], dict[str, pa.StringArray]] = field(default=dict, repr=False, compare=False)
    _shown = "frame columns warnings"

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The rows and columns of `frame`, with each cell as the text that was typed, and "" where empty."""
        columns = {name: unguard(cells.fill_null("")) for name, cells in self._read_cells().items()}
        return pd.DataFrame(
            {name: pd.Series(cells, dtype="str") for name, cells in columns.items()}, copy=False
        )
