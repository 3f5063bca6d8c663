"""What some scenes hold: which layers, and the values of which of a table's columns."""

from collections.abc import Iterable, Iterator, Sequence

from fitscope.pages.charts import style, words
from fitscope.pages.charts.scene import Figure, Frame, Scene
from fitscope.pages.charts.terms import LAYERS
from fitscope.pages.frame.view import View
from fitscope.pages.source.datasets import BuiltIn


def layers(scenes: Sequence[Scene]) -> tuple[str, ...]:
    """By their names in `hide=`."""
    names = {trace.get("legendgroup") for figure in _figures(scenes) for trace in figure["data"]}
    for frame in _frames(scenes):
        names |= {mark["layer"] for marks in frame.marks.values() for mark in marks}
        names |= {headline.term for headline in frame.headlines} | ({"verdict"} if frame.sentences else set())
    return tuple(name for name in LAYERS if name in names)


def columns(view: View, scenes: Sequence[Scene]) -> tuple[str, ...]:
    """The target, and whatever stands along an axis. A scene holds no other values of a row."""
    data, titles = view.data, {title for figure in _figures(scenes) for title in _axis_titles(figure)}
    # Long names are cut short on an axis, and none before this many letters.
    beginnings = {name: style.literal(words.short(name, 18), 60).removesuffix("…") for name in data.features}
    features = [
        name
        for name, beginning in beginnings.items()
        if any(title == beginning or (len(name) > 18 and title.startswith(beginning)) for title in titles)
    ]
    if view.selection.needs.draws_rows and view.plane.components:
        features = ["two principal components of the features"]
    return (*features, data.target)


def disclosure(shown: Iterable[tuple[View, Sequence[str]]]) -> str:
    """What a reader could take from a file with these views, each with its `columns`."""
    by_title: dict[str, dict[str, None]] = {}
    for view, names in shown:
        if not isinstance(dataset := view.selection.source.dataset, BuiltIn):
            by_title.setdefault(dataset.title, {}).update(dict.fromkeys(names))
    if not by_title:
        return "The file holds none of your own rows."
    held = "; ".join(f"{words.series(names, len(names))} from “{title}”" for title, names in by_title.items())
    return f"Anyone with the file can read the rows that it draws: {held}. It holds no more of any row."


def _frames(scenes: Sequence[Scene]) -> Iterator[Frame]:
    return (frame for scene in scenes for layer in scene.layers for frame in layer.frames.values())


def _figures(scenes: Sequence[Scene]) -> Iterator[Figure]:
    yield from (panel.figure for scene in scenes for panel in scene.panels if panel.figure)
    yield from (figure for frame in _frames(scenes) for figure in frame.figures.values())


def _axis_titles(figure: Figure) -> Iterator[str]:
    layout = figure["layout"]
    for name, axis in (*layout.items(), *layout.get("scene", {}).items()):
        if name[1:].startswith("axis"):
            yield axis["title"]["text"]
