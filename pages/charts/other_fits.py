"""Other fits as lines on a scene: those to earlier samples, and a pinned one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fitscope.pages.charts import style
from fitscope.pages.charts.marks import TIED
from fitscope.pages.charts.scene import Frame, Headline, Layer, Mark, Scene, Slider, still

FIT_LAYERS = ("fit", "polynomial", "knn")


@dataclass(frozen=True)
class Fitted:
    """A scene with its sliders, whose labels say which of its frames goes with a frame of another."""

    scene: Scene
    sliders: Sequence[Slider]

    def frames_at(self, layer: Layer, labels: dict[str, str]) -> Iterator[Frame]:
        """This scene's frames that the same sliders move as `layer`'s, where they show these labels."""
        known = {slider.key: slider.labels for slider in self.sliders}
        if all(labels[name] in known.get(name, ()) for name in layer.controls):
            steps = tuple(known[name].index(labels[name]) for name in layer.controls)
            same = (own for own in self.scene.layers if own.controls == layer.controls)
            yield from (own.frames[steps] for own in same if steps in own.frames)


def with_earlier(current: Fitted, earlier: Sequence[Fitted]) -> Scene:
    """Faint lines that follow the sliders, so that the variance can be seen at every setting."""
    known, layers = {slider.key: slider.labels for slider in current.sliders}, []
    for layer in current.scene.layers:
        if not any(_fit_marks(frame) for frame in layer.frames.values()):
            continue
        frames = {}
        for steps in layer.frames:
            labels = {name: known[name][step] for name, step in zip(layer.controls, steps, strict=True)}
            fits = [
                mark for other in earlier for f in other.frames_at(layer, labels) for mark in _fit_marks(f)
            ]
            frames[steps] = Frame(
                {"fit": [_as_line(mark, "earlier", width=1, opacity=0.35) for mark in fits]}
            )
        layers.append(Layer(layer.controls, frames))
    return (
        with_layers(current.scene, layers, style.key("earlier fits", layer="earlier", width=1))
        if layers
        else current.scene
    )


def with_pinned(scene: Scene, pinned: Fitted, description: str) -> Scene:
    """A line that stays where it is, and the pinned fit's last error as a headline."""
    frames = pinned.scene.frames_at({slider.key: slider.step for slider in pinned.sliders})
    look = {"width": 2.2, "opacity": 1, "color": style.PINNED, "dash": "2 4"}
    lines = [_as_line(mark, "pinned", **look) for frame in frames for mark in _fit_marks(frame)]
    cards = [card for frame in frames for card in frame.headlines]
    errors = [card for card in cards if card.term == "test_error"] or [
        c for c in cards if c.term == "training_error"
    ]
    headlines = tuple(
        Headline(f"Pinned: {description}", c.value, c.label.lower(), style.PINNED, "pinned", True)
        for c in errors
    )
    key = style.key("pinned fit", color=style.PINNED, dash="dot", layer="pinned")
    return with_layers(scene, [still(Frame({"fit": lines}, headlines=headlines))], key if lines else None)


def _fit_marks(frame: Frame) -> list[Mark]:
    """The fit's own lines, or else its regions."""
    fits = [mark for mark in frame.marks.get("fit", ()) if mark["layer"] in FIT_LAYERS]
    return [mark for mark in fits if mark["kind"] == "path"] or [
        mark for mark in fits if mark["kind"] == "regions"
    ]


def _as_line(mark: Mark, layer: str, **look: object) -> Mark:
    if mark["kind"] == "path":
        return mark | look | {"layer": layer, "role": layer}
    # Every second node is enough for a faint line, and a quarter of the bytes.
    grid = mark["codes"].reshape(-1, mark["columns"])
    coarse = grid[::2, ::2] if len(grid) > 2 else grid
    x0, x1, y0, y1 = mark["window"]
    if coarse is not grid:
        x1, y1 = (
            low + (high - low) * 2 * (kept - 1) / (nodes - 1)
            for low, high, kept, nodes in (
                (x0, x1, coarse.shape[1], grid.shape[1]),
                (y0, y1, len(coarse), len(grid)),
            )
        )
    outline = {
        "codes": coarse.ravel() % TIED,
        "columns": coarse.shape[1],
        "window": (x0, x1, y0, y1),
        "colors": None,
    }
    return mark | outline | {"layer": layer, "edge": mark["edge"] | look | {"role": layer}}


def with_layers(scene: Scene, layers: list[Layer], key: dict[str, object] | None) -> Scene:
    main, *others = scene.panels
    if key and main.figure:
        main = replace(main, figure=main.figure | {"data": [*main.figure["data"], key]})
    return replace(scene, panels=(main, *others), layers=(*scene.layers, *layers))
