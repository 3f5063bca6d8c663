"""A view turns settings and a data set into a scene, a script and tables. It knows nothing of Streamlit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import pandas as pd

from fitscope.core.inputs import Floats, Labels
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import style, words
from fitscope.pages.charts.neighbours import AskedPoint
from fitscope.pages.charts.scene import Scene, Slider
from fitscope.pages.live.payload import Packed, pack
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import BuiltIn, Drawn, Upload
from fitscope.pages.source.selection import Needs, Selection, select
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.calls import Calls, keywords
from fitscope.pages.state.settings import Settings

PREDICTING = '''

def predict(rows):
    """Predict the rows of a DataFrame or a file, such as predict("new_rows.csv")."""
    if not isinstance(rows, pd.DataFrame):
        rows = tables.read_table(rows{reading}).frame
    for warning in data.warnings_for(rows):
        print(warning)
    x = data.encode(rows)
    predictions = {{
{entries}    }}
    return pd.DataFrame(predictions, index=rows.index)
'''
# Tables to export, by title. Each is built only when it is asked for.
Tables = dict[str, Callable[[], pd.DataFrame]]


@dataclass(frozen=True)
class Predictor:
    """A fitted model. `predict` takes rows in the data's own units, with their gaps filled.

    `code` is the same as an expression in the view's script, where those rows are `x`.
    """

    title: str
    predict: Callable[[Floats], Labels]
    code: str


class View:
    """A subclass reads all its settings in `__init__`, and leaves the long work to its methods."""

    page: ClassVar[str]
    default_data: ClassVar[str]
    needs: ClassVar[Needs]
    title: str
    sliders: Sequence[Slider] = ()
    # How many partial scenes there are, and the work that goes on behind them.
    parts, rest = 0, ""
    # The layers that wait for a click, and those of them that have not had it.
    foldable: tuple[str, ...] = ()
    folded: frozenset[str] = frozenset()
    # The point about which k-NN is asked why, and whether every row can be asked about without a server.
    asked: AskedPoint | None = None
    explains_rows = False

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        if selection.needs.draws_rows:
            self.plane = selection.plane()

    @classmethod
    def of(cls, data: str | Upload | Drawn | None = None, **parameters: object) -> Self:
        """The view outside the app, from a link's parameters: `KnnView.of("iris", k=7)`."""
        dataset = data if isinstance(data, Upload | Drawn) else BuiltIn(data or cls.default_data)
        return cls(select(loading.load(Settings.of(cls.page, **parameters), dataset, Cache()), cls.needs))

    @property
    def data(self) -> Prepared:
        return self.selection.data

    @property
    def settings(self) -> Settings:
        return self.selection.settings

    @property
    def calls(self) -> Calls:
        return self.selection.calls

    def scene(self) -> Scene:
        """The pictures, numbers and sentences, at every step of the sliders."""
        raise NotImplementedError

    def whole_scene(self) -> Scene:
        """The scene with whatever is drawn over it for comparison."""
        return self.scene()

    def script(self) -> str | None:
        """A Python script that repeats this view's calls and prints its numbers."""
        return None

    def predicting(self) -> str:
        """The end of a script: a function that predicts new rows with each of the `predictors`."""
        entries = "".join(f"        {p.title!r}: {p.code},\n" for p in self.predictors().values())
        # New rows are read as the training file was.
        reading = ""
        if assembly := self.selection.source.assembly:
            options = loading.reading_options(self.settings.resolved())
            options.pop("sheet", None)
            reading = f", like=files.tables[{next(iter(assembly.tables))!r}]{keywords(options)}"
        return PREDICTING.format(reading=reading, entries=entries)

    def tables(self) -> Tables:
        """What there is to export besides the charts' own numbers."""
        return {}

    def all_tables(self) -> Tables:
        """The numbers of the charts that do not show the rows themselves, and then `tables`."""
        charts = [
            panel for panel in self.packed.scene.panels if panel.numbers is not None and not panel.handles
        ]
        return {panel.title: partial(pd.DataFrame, panel.numbers) for panel in charts} | self.tables()

    def table_under_picture(self) -> str:
        """HTML of a table without which the picture is incomplete."""
        return ""

    def paragraphs(self) -> dict[str, str]:
        """Text for the report, by its heading."""
        return {}

    def predictors(self) -> dict[str, Predictor]:
        """The models at the current settings, by their method's name."""
        return {}

    def with_settings(self, **changed: object) -> Self:
        """This view with some settings changed. None stands for a setting's default."""
        return type(self)(self.selection.with_settings(**changed))

    def next_sample(self) -> dict[str, object]:
        """The changes of settings that give a new sample, if there can be one."""
        return {}

    def solution(self) -> Self | None:
        """Another view that takes this one's place on Reveal."""
        return None

    def withheld(self) -> list[str]:
        """The layers that a lesson keeps back until Reveal."""
        return list(self.settings.get("hide"))

    def for_offline(self) -> dict[str, object]:
        """The changes of settings with which the scene also holds those layers."""
        return {}

    def explanations(self, *, every_tie: bool, leaves_out: bool) -> dict[str, Any]:
        """Why each row gets its prediction, if the view `explains_rows`."""
        raise NotImplementedError

    def line_verdicts(self) -> dict[str, Any] | None:
        """The verdict on every line that could be placed by hand, in a view that lets one be."""
        return None

    def followed_live(self) -> list[str]:
        """The sliders for whose every step the scene has a frame, so that moving them needs no new scene."""
        return [slider.key for slider in self.sliders]

    @property
    def packed(self) -> Packed:
        """The scene as the browser gets it, cached by every setting that it depends on."""
        return self.selection.keep(("scene", self.scene_key()), lambda: pack(self.whole_scene()))

    def partial_scene(self, part: int) -> Scene:
        """What the app shows until the whole scene is ready. Each of the `parts` holds more than the last."""
        raise NotImplementedError

    def packed_part(self, part: int) -> Packed:
        """A partial scene, or after the last of them the whole one."""
        if part == self.parts:
            return self.packed
        key = ("partial scene", part, self.scene_key(), [slider.step for slider in self.sliders])
        return self.selection.keep(key, lambda: pack(_with_blanks(self.partial_scene(part))))

    def hidden(self, settings: Settings) -> list[str]:
        """The layers that the browser is not to draw."""
        return sorted({*settings.get("hide"), *self.folded})

    def scene_key(self, *left_out: str) -> tuple[object, ...]:
        """All that the scene depends on besides the rows."""
        steps = [(slider.labels, slider.first) for slider in self.sliders]
        return type(self).__name__, self.settings.picture_key(*self.followed_live(), *left_out), steps

    def described(self) -> dict[str, tuple[str, str]]:
        """The data set and every setting that decides a number, each as a label and a value."""
        data = self.data
        prepared = {
            "data": ("Data set", self.selection.source.dataset.title),
            "target": ("Target", data.target),
            "features": ("Features", ", ".join(data.columns)),
        }
        return prepared | self.settings.described() | prepared

    def caption(self) -> str:
        """For a saved picture, which adds the sliders' values itself, as they are at that moment."""
        moving = {slider.key for slider in self.sliders}
        listed = [
            f"{label}: {value}" for name, (label, value) in self.described().items() if name not in moving
        ]
        return " · ".join([self.title, *(words.short(text, 300) for text in listed)])


def _with_blanks(scene: Scene) -> Scene:
    """A panel without a figure would keep its last picture, which may be of other data."""
    blank = style.figure([], style.axis("", visible=False), style.axis("", visible=False))
    return replace(
        scene, panels=tuple(replace(panel, figure=panel.figure or blank) for panel in scene.panels)
    )


def curve_printing(variable: str, setting: str, value: int) -> str:
    """Lines of a script that print a curve, and then its errors at the page's own setting."""
    return (
        f"errors = {variable}.to_frame()\n"
        "print(errors.to_csv(sep='\\t'))\n"
        f'print("On the page, at {setting} = {value}:", errors.loc[{value}].to_dict())\n'
    )
