"""What the views of the four methods share: the truth, other fits to compare with, and drafts."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Self
from urllib.parse import parse_qs

from fitscope.core.datasets import DATASETS
from fitscope.core.drawing import Drawing, from_link
from fitscope.core.errors import InputError, TimeLimitError
from fitscope.pages.charts import other_fits, points
from fitscope.pages.charts.errors import Display
from fitscope.pages.charts.other_fits import Fitted
from fitscope.pages.charts.scene import Frame, Layer, Panel, Scene, Slider
from fitscope.pages.frame.view import View
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import BuiltIn, Drawn, Upload
from fitscope.pages.source.selection import Selection, select
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.parameters import FOLDED_LAYERS, LARGEST_SEED
from fitscope.pages.state.settings import Settings

MOST_EARLIER = 8


class MethodView(View):
    is_draft = False
    parts, rest = 1, "Fitting the other steps"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        settings, data = self.settings, self.data
        self.truth = selection.truth()
        # Without test rows, leave-one-out is the only error on rows that the model has not seen.
        self.foldable = tuple(name for name in FOLDED_LAYERS if data.test or name != "leave_one_out")
        self.folded = frozenset(self.foldable) - set(settings.get("show"))
        is_root = data.task == "regression" and settings.get("error") == "rmse"
        bayes_error = self.truth.distribution.bayes_error if self.truth else None
        self.display = Display(settings.get("axis"), is_root, self.folded, bayes_error)
        seeds = (settings.get("earlier") or ()) if selection.is_random else ()
        self.earlier = [int(seed) for seed in seeds if 0 <= seed <= LARGEST_SEED][-MOST_EARLIER:]
        is_pinned_here = settings.given.get("pin", [""])[-1].startswith(f"{self.page}?")
        self.pin: str | None = settings.get("pin") if is_pinned_here else None
        self._pinned: list[MethodView | None] = []

    def steps(self, slider: Slider) -> Sequence[int]:
        """The steps to make frames for: all of them, except in mid-drag."""
        return [slider.step] if self.is_draft else range(slider.first, len(slider.labels))

    def draft(self, drawing: Drawing) -> Self:
        """This view of a drawing in mid-drag."""
        draft = copy.copy(self)
        draft._pinned, draft.earlier = [self.pinned], []
        draft.selection, draft.is_draft = self.selection.draft(drawing), True
        draft.plane, draft.truth = draft.selection.plane(), None
        draft.display = replace(self.display, bayes_error=None)
        return draft

    def next_sample(self) -> dict[str, object]:
        """The next seed, with this one's fit among the earlier ones."""
        if not self.selection.is_random:
            return {}
        seed = self.settings.used["seed"].value
        return {"earlier": (*self.earlier, seed)[-MOST_EARLIER:], "seed": (seed + 1) % (LARGEST_SEED + 1)}

    def first_scene(self) -> Scene:
        """The picture and the headlines at the sliders' own steps, with as little else as possible."""
        return self.scene()

    def partial_scene(self, part: int) -> Scene:
        return self._with_truth(self.first_scene())

    def without_curves(self, scene: Scene) -> Scene:
        """For a first scene whose curves end early: neither they nor the sentences about them are shown."""
        curves = {"curve", *(slider.key for slider in self.sliders)}

        def kept(frame: Frame) -> Frame:
            marks = {name: drawn for name, drawn in frame.marks.items() if name not in curves}
            figures = {name: figure for name, figure in frame.figures.items() if name not in curves}
            return Frame(marks, figures, frame.headlines)

        panels = (Panel(p.name, p.title) if p.name in curves else p for p in scene.panels)
        layers = (
            Layer(layer.controls, {steps: kept(frame) for steps, frame in layer.frames.items()})
            for layer in scene.layers
        )
        return replace(scene, panels=tuple(panels), layers=tuple(layers))

    def whole_scene(self) -> Scene:
        scene = self._with_truth(self._fitted().scene)
        # Each sample has principal components of its own, so their pictures cannot be laid over each other.
        if self.earlier and not self.plane.components:
            samples = [type(self)(self.selection.with_seed(seed))._fitted() for seed in self.earlier]
            scene = other_fits.with_earlier(Fitted(scene, self.sliders), samples)
        if pinned := self.pinned:
            scene = other_fits.with_pinned(scene, pinned._fitted(), pinned._differences_from(self))
        return scene

    def scene_key(self, *left_out: str) -> tuple[object, ...]:
        """The same `pin` gives no fit where its file is not at hand."""
        return *super().scene_key(*left_out), "pin" not in left_out and self.pinned is not None

    def _with_truth(self, scene: Scene) -> Scene:
        if not (self.truth and self.data.task == "classification"):
            return scene
        layer, key = points.bayes_boundary(self.plane, self.truth.best(self.plane.points()))
        return other_fits.with_layers(scene, [layer], key)

    def _fitted(self) -> Fitted:
        """This view's own scene. It is kept, because the next sample will draw it again as an earlier one."""
        key = ("own scene", self.scene_key("earlier", "pin"))
        return Fitted(self.selection.keep(key, self.scene), self.sliders)

    @property
    def pinned(self) -> "MethodView | None":
        """The view that `pin` links to, on this picture's axes. None if it cannot be drawn on them."""
        # Before Python 3.12, a cached_property would make all visitors wait for each other's.
        self._pinned = self._pinned or [self._find_pinned()]
        return self._pinned[0]

    def _find_pinned(self) -> "MethodView | None":
        if not self.pin:
            return None
        query, source = parse_qs(self.pin.partition("?")[2]), self.selection.source
        shown = self.settings.resolved().given
        axes = {name: shown.get(name) for name in ("picture", "across", "up", "zoom", "error")}
        given = {
            name: texts for name, texts in (query | axes | {"pin": None, "earlier": None}).items() if texts
        }
        dataset: BuiltIn | Upload | Drawn | None
        try:
            if (name := query.get("data", [""])[-1]) in DATASETS:
                dataset = BuiltIn(name)
            elif "points" in query:
                dataset = Drawn("Pinned points", [from_link(query["points"][-1])])
            elif not (dataset := loading.upload_of(query, source)):
                return None
            # Drawn points never enter the cache that all visitors share.
            is_apart = isinstance(dataset, Drawn) and isinstance(source.dataset, BuiltIn)
            cache = Cache() if is_apart else self.calls.cache
            pinned = type(self)(select(loading.load(Settings(self.page, given), dataset, cache), self.needs))
            pinned._fitted()
        except TimeLimitError:
            raise
        except InputError:
            return None
        is_alike = (pinned.data.features, pinned.data.target) == (self.data.features, self.data.target)
        return pinned if is_alike else None

    def _differences_from(self, other: "MethodView") -> str:
        """The sliders' values, and any other setting that differs."""
        own, others = self.settings.described(), other.settings.described()
        moving = {slider.key for slider in self.sliders if slider.plays}
        named = [name for name in own if name in moving or (name in others and own[name] != others[name])]
        return ", ".join(f"{name} = {own[name][1]}" for name in named[:4]) or "the first line"
