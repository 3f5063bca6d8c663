"""Everything that one view can show without a server. web/step.js plays it."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.frame.view import View
from fitscope.pages.live import payload
from fitscope.pages.offline import contents
from fitscope.pages.offline.scenes import Sweep, without_panels

MOST_SAMPLES = 4
MOST_SCENES = 60
# Controls that nobody asked for must not make a lesson on a large table slow to publish.
MOST_ROWS_FOR_UNASKED = 1000
# Each sample also draws the fits to those before it.
SAMPLE_GROWTH = 1.25


@dataclass(frozen=True)
class Picture:
    """`body` holds the scenes. Steps that differ only in their `opening` have the same, with the same `id`.

    `opening` says where the sliders start and which layers wait. `columns` are those whose values it holds.
    """

    body: bytes
    opening: dict[str, Any]
    controls: tuple[str, ...]
    layers: tuple[str, ...]
    columns: tuple[str, ...]

    @property
    def id(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:16]

    def with_tables(self) -> "Picture":
        return replace(self, controls=(*self.controls, "tables"))

    @property
    def waits_for_reveal(self) -> bool:
        return bool(self.opening["until_reveal"] or self.opening["has_solution"])


def offered(view: View) -> list[str]:
    """The controls that this view can have, by their names in `controls=`."""
    extras = {"why": view.explains_rows, "new_sample": bool(view.next_sample()), "tables": True}
    sliders = [slider.key for slider in view.sliders if len(slider.labels) > slider.first + 1]
    return [*sliders, *(name for name, is_offered in extras.items() if is_offered)]


def ahead(view: View, controls: Collection[str] | None, omitted: Collection[str], room: int) -> Picture:
    """The picture with these `controls`, or else with as many as fit in `room` bytes."""
    if unknown := [name for name in controls or () if name not in offered(view)]:
        raise InputError(
            f"This picture has no control {words.series(unknown)}. It has {words.series(offered(view))}."
        )
    used = {name: setting.value for name, setting in view.settings.used.items()}
    key = ("ahead", type(view).__name__, used, view.withheld(), controls, omitted, room)
    return view.selection.keep(key, lambda: _Builder(view, omitted).picture(controls, room))


class _Builder:
    def __init__(self, view: View, omitted: Collection[str]) -> None:
        self.omitted, self.asked = omitted, view.asked
        self.until_reveal = [layer for layer in view.withheld() if layer not in omitted]
        shown = [name for name in view.foldable if name not in view.folded or name in self.until_reveal]
        self.view = view.with_settings(**view.for_offline() | {"show": tuple(shown) or None, "edit": None})

    def picture(self, wanted: Collection[str] | None, room: int) -> Picture:
        if wanted is not None:
            return self._packed(wanted, MOST_SAMPLES if "new_sample" in wanted else 1)
        view, possible = self.view, offered(self.view)
        is_small = view.selection.rows <= MOST_ROWS_FOR_UNASKED
        everything = Sweep(view, possible)
        controls = [slider.key for slider in everything.inner]
        if "why" in possible and self.asked and self.asked.part:
            controls.append("why")
        picture = self._packed(controls, 1)
        if not is_small:
            return picture
        for slider in everything.outer:
            if len(picture.body) * (len(slider.labels) - slider.first) <= room:
                picture = self._packed([*picture.controls, slider.key], 1)
        if "why" in possible and not self.asked:
            with_why = self._packed([*picture.controls, "why"], 1)
            picture = with_why if len(with_why.body) <= room else picture
        samples = min(MOST_SAMPLES, int(room / len(picture.body) / SAMPLE_GROWTH))
        if "new_sample" in possible and samples > 1:
            picture = self._packed([*picture.controls, "new_sample"], samples)
        return picture

    def _packed(self, controls: Collection[str], sample_count: int) -> Picture:
        view = self.view.with_settings(tab=None) if "why" in controls else self.view
        sweeps = [Sweep(view, controls)]
        if (count := sweeps[0].scene_count * sample_count) > MOST_SCENES:
            raise InputError(
                f"These controls need {count} pictures, and the limit is {MOST_SCENES}. Keep fewer of them."
            )
        while len(sweeps) < sample_count:
            changes = sweeps[-1].view.next_sample() | ({"earlier": None} if "earlier" in self.omitted else {})
            sweeps.append(Sweep(sweeps[-1].view.with_settings(**changes), controls))
        samples = [self._sample(sweep, "why" in controls) for sweep in sweeps]
        opening = {
            "labels": {slider.key: slider.labels[slider.step] for slider in sweeps[0].sliders},
            "until_reveal": self.until_reveal,
            "omitted": sorted({*self.omitted, *view.folded}),
            "has_solution": view.solution() is not None,
            "row": self._asked_row() if "why" in controls else None,
        }
        shown = [variant["scene"] for variant in samples[0]["variants"].values()]
        return Picture(
            payload.compressed(samples, level=9),
            opening,
            tuple(controls),
            contents.layers(shown),
            contents.columns(view, shown),
        )

    def _asked_row(self) -> tuple[str, int] | None:
        """The part and the number of the row that the link asks about."""
        if not (self.asked and self.asked.part):
            return None
        return "test" if self.asked.kind == "test" else "training", int(
            self.asked.part.rows[self.asked.index]
        )

    def _sample(self, sweep: Sweep, with_why: bool) -> dict[str, Any]:
        """`variants` are by the steps of the outer sliders, or "solution" for an exercise's."""
        views = dict(sweep.views())
        if solution := sweep.view.solution():
            views["solution"] = solution
        variants = {}
        for name, view in views.items():
            scene = sweep.scene_of(view)
            if "curves" in self.omitted:
                scene = without_panels(scene, [panel.name for panel in scene.panels])
            variants[name] = {"scene": scene, "lines": view.line_verdicts()}
            if with_why:
                moves_tie = any(slider.key == "y_tie" for slider in sweep.inner)
                leaves_out = bool(self.asked and self.asked.kind == "left_out")
                variants[name] |= {"why": view.explanations(every_tie=moves_tie, leaves_out=leaves_out)}
        return {
            "sliders": [replace(slider, step=slider.first) for slider in sweep.sliders],
            "titles": {s.key: sweep.view.settings.used[s.key].parameter.label for s in sweep.sliders},
            "outer": [slider.key for slider in sweep.outer],
            "held": {
                s.key: s.step for s in sweep.view.sliders if s.key not in {m.key for m in sweep.sliders}
            },
            "variants": variants,
        }
