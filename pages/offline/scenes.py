"""A view's scenes for every position of some of its sliders, with the other sliders held still."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from fitscope.pages.charts.scene import Layer, Panel, Scene, Slider
from fitscope.pages.frame.view import View


class Sweep:
    """One scene has a frame for every position of the `inner` sliders. Each of the `outer` needs its own.

    Together they are the sliders in `names`, as far as those can move.
    """

    def __init__(self, view: View, names: Collection[str]) -> None:
        self.view, self.scene = view, view.packed.scene
        self.inner: list[Slider] = []
        self.outer: list[Slider] = []
        for slider in view.sliders:
            if slider.key in names and len(_steps(slider)) > 1:
                ahead = self._as_far_as_computed(slider)
                if len(_steps(ahead)) > 1 and self._has_frames([*self.inner, ahead]):
                    self.inner.append(ahead)
                else:
                    self.outer.append(slider)

    @property
    def sliders(self) -> list[Slider]:
        moving = {slider.key: slider for slider in (*self.inner, *self.outer)}
        return [moving[slider.key] for slider in self.view.sliders if slider.key in moving]

    @property
    def scene_count(self) -> int:
        return math.prod(len(_steps(slider)) for slider in self.outer)

    def views(self) -> Iterator[tuple[str, View]]:
        """The view at each position of the outer sliders, by their steps with commas between them."""
        for steps in itertools.product(*map(_steps, self.outer)):
            moved = {
                s.key: s.labels[step] for s, step in zip(self.outer, steps, strict=True) if step != s.step
            }
            yield ",".join(map(str, steps)), self.view.with_settings(**moved) if moved else self.view

    def scene_of(self, view: View) -> Scene:
        """One of those views' scenes, with frames for the inner sliders only."""
        scene, held = view.packed.scene, {slider.key: slider.step for slider in view.sliders}
        inner = {slider.key: _steps(slider) for slider in self.inner}
        # The curve along one slider is for the others' present steps, so it is wrong once one of them moves.
        stale = {
            name
            for layer in scene.layers
            for name in layer.controls
            if (inner.keys() - {name}) & {*layer.controls}
        }
        layers = []
        for layer in scene.layers:
            names = tuple(name for name in layer.controls if name in inner)
            frames = {}
            for steps in itertools.product(*(inner[name] for name in names)):
                position = held | dict(zip(names, steps, strict=True))
                if frame := layer.frames.get(tuple(position[name] for name in layer.controls)):
                    frames[steps] = frame
            layers.append(Layer(names, frames))
        return without_panels(replace(scene, layers=tuple(layers)), stale)

    def _as_far_as_computed(self, slider: Slider) -> Slider:
        """Without the last steps, such as a kernel's hard margin, that the app computes on request."""
        end = len(slider.labels)
        while end > slider.step + 1 and not self._has_frames(
            [replace(slider, labels=slider.labels[:end], first=end - 1)]
        ):
            end -= 1
        return replace(slider, labels=slider.labels[:end])

    def _has_frames(self, moving: Sequence[Slider]) -> bool:
        ranges: dict[str, Sequence[int]] = {slider.key: [slider.step] for slider in self.view.sliders}
        ranges |= {slider.key: _steps(slider) for slider in moving}
        return all(
            steps in layer.frames
            for layer in self.scene.layers
            for steps in itertools.product(*(ranges[name] for name in layer.controls))
        )


def without_panels(scene: Scene, names: Collection[str]) -> Scene:
    """The main panel always stays. Curves share one legend, which passes to the first that is left."""
    main, *others = scene.panels
    kept = [panel for panel in others if panel.name not in names]
    if kept and kept[0] is not others[0]:
        kept[0] = _with_legend(kept[0])
    return replace(scene, panels=(main, *kept))


def _with_legend(panel: Panel) -> Panel:
    figure = panel.figure
    return (
        replace(panel, figure=figure | {"layout": figure["layout"] | {"showlegend": True}})
        if figure
        else panel
    )


def _steps(slider: Slider) -> range:
    return range(slider.first, len(slider.labels))
