"""From a table to the training and test rows that a model takes.

`suggest` says what a table itself shows. `prepare`, in steps.py, is the place to start reading.
"""

from .columns import MAX_CLASSES, Column, describe, summary
from .findings import Finding
from .prepared import Part, Prepared
from .rows import MISSING, SPLITS
from .split_flags import SET_COLUMN
from .steps import prepare
from .suggestion import TASKS, Suggestion, suggest

__all__ = [
    "MAX_CLASSES",
    "MISSING",
    "SET_COLUMN",
    "SPLITS",
    "TASKS",
    "Column",
    "Finding",
    "Part",
    "Prepared",
    "Suggestion",
    "describe",
    "prepare",
    "suggest",
    "summary",
]
