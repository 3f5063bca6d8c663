"""The lessons that come with Fitscope."""

from functools import cache

from fitscope.core.datasets import FOLDER
from fitscope.pages.lessons import reading
from fitscope.pages.source.lesson import Lesson

NAMES = ("overfitting", "neighbours", "margin", "choosing")


@cache
def lessons() -> dict[str, Lesson]:
    return {name: reading.from_path(FOLDER / "lessons" / f"{name}.md") for name in NAMES}
