"""One HTML file with a page's settings, tables and live chart, which needs no server or network."""

import base64
import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import pandas as pd

from fitscope.pages.charts.scene import Scene, Slider
from fitscope.pages.frame.table_html import table_html
from fitscope.pages.frame.view import Tables, View
from fitscope.pages.live.assets import PLOTLY, assets
from fitscope.pages.live.payload import Packed, message

MOST_TABLE_ROWS = 1000


def build(view: View, packed: Packed, tables: Tables) -> str:
    sliders = view.sliders
    files = assets()
    movable = _movable(packed.scene, sliders)
    modules = {
        name: _data_url(re.sub(r'from "\./', 'from "', code))
        for name, code in files.items()
        if name.endswith(".js") and name != PLOTLY
    }
    fixed = [replace(s, plays=s.plays and s in movable) for s in sliders]
    moving = {slider.key for slider in movable}
    listed = [
        (f"{label} (in the tables)" if name in moving else label, value)
        for name, (label, value) in view.described().items()
    ]
    sections = {"Settings": pd.DataFrame(listed, columns=["Setting", "Value"])}
    sections |= {name: make() for name, make in tables.items()}
    paragraphs = dict(view.paragraphs())
    # A question stands above its picture, and its answer stays folded away.
    question = f"<p>{escape(paragraphs.pop('Question'))}</p>" if "Question" in paragraphs else ""
    folded = [
        f"<details><summary>{escape(name)}</summary><p>{escape(text)}</p></details>"
        for name, text in paragraphs.items()
    ]
    folded += [_section(name, table, not (movable or question)) for name, table in sections.items()]
    parts = {
        "title": escape(f"{view.title}: {view.selection.source.dataset.title}"),
        "question": question,
        "size": "fs-main" if packed.scene.layout == "main" else "",
        "style": files["stage.css"],
        "sliders": "".join(map(_slider, movable)),
        "tables": "".join(folded),
        "plotly": _data_url(files[PLOTLY]),
        "modules": json.dumps({"imports": modules}),
        "scene": base64.b64encode(message(packed, fixed, hidden=view.hidden(view.settings))).decode(),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], files["report.html"])


def _movable(scene: Scene, sliders: Sequence[Slider]) -> list[Slider]:
    """The sliders for which the scene holds a picture at every combination of steps."""
    chosen: list[Slider] = []
    for slider in sliders:
        ranges = {
            s.key: range(s.first, len(s.labels)) if s in (*chosen, slider) else [s.step] for s in sliders
        }
        needed = (
            (layer, steps)
            for layer in scene.layers
            for steps in itertools.product(*(ranges[key] for key in layer.controls))
        )
        if len(slider.labels) > 1 and all(steps in layer.frames for layer, steps in needed):
            chosen.append(slider)
    return chosen


def _slider(slider: Slider) -> str:
    return (
        f'<label class="st-key-{slider.key}" data-labels="{escape(json.dumps(slider.labels))}">'
        f"<span>{slider.key} = <output>{escape(slider.labels[slider.step])}</output></span>"
        f'<input type="range" min="{slider.first}" '
        f'max="{len(slider.labels) - 1}" value="{slider.step}"></label>'
    )


def _section(name: str, table: pd.DataFrame, open_if_short: bool) -> str:
    cut = (
        f"<p>The first {MOST_TABLE_ROWS:,} of {len(table):,} rows.</p>"
        if len(table) > MOST_TABLE_ROWS
        else ""
    )
    start = "<details open>" if open_if_short and len(table) <= 12 else "<details>"
    return f"{start}<summary>{escape(name)}</summary>{cut}{table_html(table.head(MOST_TABLE_ROWS))}</details>"


def _data_url(code: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(code.encode()).decode()
