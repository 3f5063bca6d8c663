"""How large a table may be."""

from ..errors import ReadError

MAX_BYTES = 50 * 2**20
MAX_ROWS = 1_000_000
MAX_FEATURES = 500
MAX_COLUMNS = MAX_FEATURES + 2  # a target and an id
MAX_LINES = 4 * MAX_ROWS  # blank lines and line breaks within cells make more lines than rows
MAX_CELLS = MAX_BYTES  # each cell of a complete row takes a byte or more


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise ReadError(
            f"{what} is larger than the limit of {MAX_BYTES >> 20} MB. Keep fewer rows or columns, "
            "and save them as CSV."
        )


def check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        raise ReadError(f"The file has {lines:,} lines, and the limit is {MAX_ROWS:,} rows. Keep fewer rows.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise ReadError(f"The table has {rows:,} rows, and the limit is {MAX_ROWS:,}. Keep fewer rows.")
    if columns > MAX_COLUMNS:
        raise ReadError(
            f"The table has {columns:,} columns or more, and the limit is {MAX_FEATURES} features, "
            "a target and an id. Keep fewer columns."
        )


def check_cells(rows: int, columns: int) -> None:
    """Refuse too many cells. Short rows are filled up, so a small file can stand for a huge table."""
    if rows * columns > MAX_CELLS:
        raise ReadError(
            f"The table has {rows:,} rows of {columns:,} cells, and the limit is {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns."
        )
