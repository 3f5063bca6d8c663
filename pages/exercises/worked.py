"""What a question consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from fitscope.pages.charts.scene import Scene
from fitscope.pages.source.selection import Needs, Selection


@dataclass(frozen=True)
class Link:
    """Opens `page` on the question's data, with `settings` on top."""

    label: str
    page: str
    settings: Mapping[str, object]


@dataclass(frozen=True)
class Worked:
    """`answer` is paragraphs of plain text, and tables to read. `numbers` is the answer to export.

    `picture` gives nothing away; `solution` does. `check` is the settings with which Check my answer opens.
    """

    picture: Scene
    solution: Scene
    answer: tuple[str | pd.DataFrame, ...]
    numbers: pd.DataFrame
    links: tuple[Link, ...]
    check: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Question:
    """`text` is plain. A visitor's table needs so many `features` (0: any); None takes no table."""

    title: str
    text: str
    needs: Needs
    dataset: str
    features: int | None
    work: Callable[[Selection], Worked]


def quantities(values: Mapping[str, float]) -> pd.DataFrame:
    return pd.DataFrame({"Quantity": list(values), "Value": [float(value) for value in values.values()]})
