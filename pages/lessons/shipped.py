"""The lessons and the homework that come with Fitscope."""

from functools import cache

from fitscope.core.datasets import FOLDER
from fitscope.pages.lessons import reading
from fitscope.pages.source.lesson import Lesson

NAMES = ("overfitting", "neighbours", "margin", "choosing")
SHEETS = ("sheet_a", "sheet_b")


@cache
def lessons() -> dict[str, Lesson]:
    return {name: reading.from_path(FOLDER / "lessons" / f"{name}.md") for name in NAMES}


@cache
def homework() -> dict[str, Lesson]:
    return {name: reading.from_path(FOLDER / "homework" / f"{name}.md") for name in SHEETS}
