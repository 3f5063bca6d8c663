"""The app's live pictures in a notebook's cell: `show("knn", data=frame, target="species", k=7)`."""

from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from fitscope.core.datasets import DATASETS
from fitscope.core.errors import InputError
from fitscope.core.tables import MAX_BYTES
from fitscope.pages.charts import words
from fitscope.pages.frame.view import View
from fitscope.pages.lessons import publishing, steps
from fitscope.pages.offline import contents, document, markup, report
from fitscope.pages.source import remarks
from fitscope.pages.source.datasets import Files
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.kinds import Query, written

Table: TypeAlias = pd.DataFrame | str | PathLike[str]
# In pixels. A narrow cell stacks the charts, and then scrolls.
HEIGHT = 620
# A DataFrame goes the way of a file, but nothing about its layout is left to be guessed.
_AS_WRITTEN = {
    "header": ["1"],
    "skip": ["0"],
    "separator": ["comma"],
    "decimal": ["."],
    "encoding": ["utf-8"],
}


@dataclass(frozen=True, repr=False)
class LivePicture:
    """Displays itself in a notebook. `readings` are its opening numbers, for where there is no HTML."""

    title: str
    html: str
    readings: str
    disclosure: str

    def __repr__(self) -> str:
        return f"{self.title}\n{self.readings}"

    def _repr_html_(self) -> str:
        # A frame of its own keeps each picture's scripts and styles from the notebook and from the others.
        page = self.html.replace("&", "&amp;").replace('"', "&quot;")
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts" width="100%" height="{HEIGHT}" '
            f'style="border: 0" srcdoc="{page}"></iframe>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that needs no server or network. `disclosure` names its columns."""
        publishing.write_whole(Path(path), self.html)


def show(page: str, data: Table | tuple[Table, Table] | None = None, **parameters: object) -> LivePicture:
    """The picture of a page, such as "knn", "regression", "least_squares", "svm" or "compare".

    `data` is a DataFrame, a file's path or a built-in set's name, or a training and a test table.
    `parameters` are those of a link or of a lesson's step; a list stands for several values.
    """
    source, tables = _source(data)
    given = {name: _as_texts(name, value) for name, value in parameters.items() if value is not None}
    if "file" in given:
        raise InputError("Give the file as data=, such as data='plants.csv'.")
    query = source | given
    if (view := steps.view_of(page.strip("/"), query, tables, Cache())) is None:
        raise InputError("This part of Exercises is a form. In a notebook, use fitscope.core.answers.")
    ahead = steps.picture_of(view, query, document.ROOM_FOR_ONE)
    warnings = [f"**Beware:** {markup.literal(warning)}" for warning in remarks.warnings(view.selection)]
    said = "\n\n".join([markup.literal(remarks.subject(view.selection)), *warnings]) if tables else ""
    return LivePicture(
        f"{view.title}: {view.selection.source.dataset.title}",
        report.in_frame(view, ahead, said),
        _readings(view),
        contents.disclosure([(view, ahead.columns)]),
    )


def _source(data: Table | tuple[Table, Table] | None) -> tuple[Query, Files]:
    """The part of a link that names the data, and any files that it names."""
    if data is None or (isinstance(data, str) and data in DATASETS):
        return {"data": [data]} if data else {}, {}
    named = (
        dict(zip(("train", "test"), data, strict=False)) if isinstance(data, tuple) else {"DataFrame": data}
    )
    if isinstance(data, tuple) and (len(data) != 2 or len({isinstance(t, pd.DataFrame) for t in data}) > 1):
        raise InputError("Give a training and a test table as two DataFrames, or as two files.")
    files = dict(_file(name, table) for name, table in named.items())
    if len(files) < len(named):
        raise InputError("The training and the test file have the same name. Rename one.")
    is_frame = all(isinstance(table, pd.DataFrame) for table in named.values())
    return {"data": ["upload"], "file": list(files)} | (_AS_WRITTEN if is_frame else {}), files


def _file(name: str, table: object) -> tuple[str, bytes]:
    if isinstance(table, pd.DataFrame):
        # An index with a name is a column that was set aside, and may well be wanted.
        is_named = table.index.name is not None and table.index.name not in table.columns
        names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in table.columns]
        return name, table.set_axis(names, axis=1).to_csv(index=is_named).encode()
    if not isinstance(table, str | PathLike):
        raise InputError(
            f"data must be a DataFrame, a file's path or a built-in set's name, not "
            f"{type(table).__name__}. For arrays, use pandas.DataFrame(x).assign(y=y)."
        )
    if not (path := Path(table)).is_file():
        raise InputError(
            f"There is no file “{words.short(table, 80)}”. The built-in sets are {', '.join(DATASETS)}."
        )
    with path.open("rb") as file:
        return path.name, file.read(MAX_BYTES + 1)


def _as_texts(name: str, value: object) -> list[str]:
    """Any collection of names is a list of them, which a link spells by repeating the parameter."""
    if pd.api.types.is_list_like(value):
        items = list(value)  # type: ignore[call-overload]
        return written(items if name in ("features", "methods") else tuple(items))
    return written(value)


def _readings(view: View) -> str:
    frames = view.packed.scene.frames_at({slider.key: slider.step for slider in view.sliders})
    hidden = {*view.hidden(view.settings), *view.withheld()}
    thumbs = [f"{slider.key} = {slider.labels[slider.step]}" for slider in view.sliders]
    cards = [f"{card.label}: {card.value}" for f in frames for card in f.headlines if card.term not in hidden]
    return "; ".join([*thumbs, *cards])
