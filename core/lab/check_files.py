"""The test files that students run on their own six functions: a template with the cases written in."""

from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .cases import all_cases

NAME = "check_sheet_b"
TEMPLATES = Path(__file__).with_name("templates")


def python_file() -> str:
    """The text of check_sheet_b.py, which needs only NumPy."""
    return _template("py").replace("{}  # The cases go here.", _python(all_cases(first_index=0)))


def matlab_file() -> str:
    """The text of check_sheet_b.m, for MATLAB and Octave."""
    return _template("m").replace("struct();  % The cases go here.", f"{_matlab(all_cases(first_index=1))};")


def _template(suffix: str) -> str:
    return (TEMPLATES / f"{NAME}.{suffix}").read_text("utf-8")


def _python(value: Any, depth: int = 0) -> str:
    if is_dataclass(value):
        return _python(vars(value), depth)
    if isinstance(value, dict):
        items = [f"{key!r}: {_python(item, depth + 1)}" for key, item in value.items()]
        return f"{{{_lines(items, depth, '')}}}"
    if isinstance(value, list):
        return f"[{_lines([_python(item, depth + 1) for item in value], depth, '')}]"
    return f"np.array({_rows(value)})" if isinstance(value, np.ndarray) else repr(value)


def _matlab(value: Any, depth: int = 0) -> str:
    if is_dataclass(value):
        return _matlab(vars(value), depth)
    if isinstance(value, dict):
        # Without the braces, a value that is a cell array would make an array of structs.
        items = [f"'{key}', {{{_matlab(item, depth + 1)}}}" for key, item in value.items()]
        return f"struct({_lines(items, depth, ' ...')})"
    if isinstance(value, list):
        return f"{{{_lines([_matlab(item, depth + 1) for item in value], depth, ' ...')}}}"
    if isinstance(value, np.ndarray):
        return f"[{'; '.join(' '.join(map(repr, row)) for row in _rows(value))}]"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "[]" if value is None else str(value).lower()


def _rows(matrix: np.ndarray) -> list[list[float]]:
    """Twelve digits, so that the file reads well and is the same on every machine."""
    return [[type(number)(float(f"{number:.12g}")) for number in row] for row in matrix.tolist()]


def _lines(items: list[str], depth: int, continuation: str) -> str:
    """The items with commas between, a line each unless they are short."""
    if len(joined := ", ".join(items)) < 90:
        return joined
    new_line = f"{continuation}\n{'    ' * (depth + 1)}"
    return new_line + f",{new_line}".join(items)
