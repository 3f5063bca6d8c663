"""Work out what several files are to each other: training and test rows, features and labels."""

from .assembly import Assembly, IncompleteError, assemble
from .files import group, join, read_files

__all__ = ["Assembly", "IncompleteError", "assemble", "group", "join", "read_files"]
