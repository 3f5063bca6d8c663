"""What the live chart is given: Plotly figures, and what to draw on them at each slider position.

Figures are Plotly's plain dicts, which cost nothing to build; the tests validate them against its schema.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fitscope.core.inputs import Floats

Figure = dict[str, Any]
Trace = dict[str, Any]
Mark = dict[str, Any]


@dataclass(frozen=True)
class Headline:
    """A number beside the picture. `term` names its explanation, and the layer with which it is hidden.

    A `detail` that gives another layer's number is hidden with that layer, the `detail_term`.
    """

    label: str
    value: str
    detail: str = ""
    color: str = ""
    term: str = ""
    is_minor: bool = False
    detail_term: str = ""


@dataclass(frozen=True)
class Frame:
    """Marks and replacement figures by panel name, with the numbers and sentences that go with them.

    `notes` are further sentences, each shown only with the layer that it is about.
    """

    marks: dict[str, list[Mark]] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    headlines: tuple[Headline, ...] = ()
    sentences: tuple[str, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Layer:
    """One frame per position of the sliders named in `controls`, keyed by the tuple of their steps."""

    controls: tuple[str, ...]
    frames: Mapping[Any, Frame]


@dataclass(frozen=True)
class Panel:
    """A chart. Without a figure, from here or from a frame, it keeps its last picture, dimmed.

    `handles` are the places that can be picked or dragged. `numbers` is the chart as a table, and `term`
    names the explanation of its title.
    """

    name: str
    title: str
    figure: Figure | None = None
    handles: tuple[Floats, Floats] | None = None
    numbers: pd.DataFrame | None = None
    term: str = ""


@dataclass(frozen=True)
class Scene:
    """`layout` is "main" (the first panel large, the others stacked beside it) or "row"."""

    panels: tuple[Panel, ...]
    layers: tuple[Layer, ...] = ()
    layout: str = "main"

    def frames_at(self, steps: dict[str, int]) -> list[Frame]:
        return [layer.frames[tuple(steps[name] for name in layer.controls)] for layer in self.layers]


def still(frame: Frame) -> Layer:
    """A layer that no slider changes."""
    return Layer((), {(): frame})


@dataclass(frozen=True)
class Slider:
    """A slider that the live chart follows: its steps, and the one that Python last saw.

    The steps before `first` are outside the range that the visitor chose.
    """

    key: str
    labels: tuple[str, ...]
    step: int
    plays: bool = True
    first: int = 0
