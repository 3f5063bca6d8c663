"""What a question consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd
from fitscope.pages.charts.scene import Scene
from fitscope.pages.ui.picker import Selection


@dataclass(frozen=True)
class Link:
    """Opens `page` on the question's data, with `settings` on top."""

    label: str
    page: str
    settings: Mapping[str, object]


@dataclass(frozen=True)
class Worked:
    """`answer` is paragraphs of plain text, and tables. `picture` gives nothing away; `solution` does."""

    picture: Scene
    solution: Scene
    answer: tuple[str | pd.DataFrame, ...]
    links: tuple[Link, ...]
    check: Mapping[str, object] | None = None  # the settings with which Check my answer opens from here


@dataclass(frozen=True)
class Question:
    """`text` is Markdown. A visitor's table needs so many `features` (0: any); None takes no table."""

    title: str
    text: str
    task: str
    dataset: str
    features: int | None
    work: Callable[[Selection], Worked]
    more: Callable[[], None] | None = None
