"""The choices that turn a source's table into training and test rows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import streamlit as st
from fitscope.core import columns
from fitscope.core.columns import Column
from fitscope.core.prepare import Prepared, prepare
from fitscope.pages.charts import words
from fitscope.pages.ui import controls, settings, sources
from fitscope.pages.ui.cache import Memo
from fitscope.pages.ui.controls import Drawer
from fitscope.pages.ui.sources import Source
from fitscope.pages.ui.text import literal
from streamlit.delta_generator import DeltaGenerator

Box = DeltaGenerator | Drawer
SCALINGS = {"none": "None", "minmax": "Min-max", "standard": "Standard"}


@dataclass(frozen=True)
class Selection:
    """`recipe` holds the arguments of `prepare`, which with the source decide every number."""

    source: Source
    recipe: dict[str, Any]

    @property
    def memo(self) -> Memo:
        return self.source.memo.narrowed(self.recipe)

    @property
    def seed(self) -> int:
        return int(self.recipe.get("seed", 0))

    def prepared(self) -> Prepared:
        test = self.source.upload.assembly.test if self.source.upload else None
        return self.memo(("prepared",), lambda: prepare(self.source.frame, test=test, **self.recipe))


def select(source: Source, task: str | None, column_box: Box, split_box: Box) -> Selection:
    """Draw the controls in two boxes. Without a `task`, the data decides it."""
    recipe: dict[str, Any]
    if drawing := source.drawing:
        recipe = {
            "task": drawing.task,
            "target": drawing.names[-1],
            "features": list(drawing.names[:-1]),
            "split": "column",
        }
        with column_box:
            st.caption("A drawing keeps the columns and the split that it began with.")
    else:
        with column_box:
            recipe = _columns(source, task)
        with split_box:
            recipe |= _split(source)
    with split_box:
        default = source.built_in.scaling if source.built_in else "none"
        recipe["scaling"] = controls.select(
            "scaling", "Scaling", SCALINGS, default, help="Learned from the training rows only."
        )
    if settings.raw("sample") and settings.numbers("sample", 1, whole=True):
        recipe["sample"] = settings.number("sample", 10, 10**6, 10**6)
    return Selection(source, recipe)


def select_in_sidebar(
    task: str | None, default: str, notices: DeltaGenerator, only: Collection[str] | None = None
) -> tuple[Selection, Drawer, DeltaGenerator]:
    """The short form, its box of column choices for a page to add to, and the place for `show_counts`."""
    with st.sidebar:
        source = sources.choose_source(task, default, notices, only)
        counts = st.container()
        column_box = Drawer(st.expander, "Columns", expanded=source.upload is not None)
        return select(source, task, column_box, Drawer(st.expander, "Split and scaling")), column_box, counts


def described(source: Source) -> dict[str, Column]:
    return source.memo(("columns",), lambda: columns.describe(source.frame))


def show_subject(selection: Selection, data: Prepared) -> None:
    """What is being predicted, because a guessed target must not go unnoticed."""
    features = (
        f"“{words.short(data.features[0], 18)}”"
        if len(data.features) == 1
        else f"{len(data.features)} features"
    )
    title, target = words.short(selection.source.title, 22), words.short(data.target, 18)
    st.caption(literal(f"{title}: “{target}” from {features}"), wrap=False)


def show_counts(data: Prepared) -> None:
    test = f", {len(data.test):,} test rows" if data.test else ", no test rows"
    st.caption(literal(" ".join([f"{words.count(len(data.train), 'training row')}{test}.", *data.notes])))


def show_notices(
    selection: Selection, data: Prepared, notices: DeltaGenerator, *, uses_distance: bool
) -> None:
    if "sample" in selection.recipe and any("sample" in note for note in data.notes):
        row = notices.container(horizontal=True, vertical_alignment="center", key="sample_notice")
        row.markdown(
            ":orange[:material/info:] Everything here is computed on a seeded sample of "
            f"{len(data.train) + len(data.test or ()):,} rows."
        )
        row.button("Use all rows", on_click=settings.put, args=("sample", None), type="tertiary")
    if uses_distance and data.swamping and not selection.source.drawing and len(data.train) >= 20:
        names, share = data.swamping
        subject = words.series((f"“{words.short(name)}”" for name in names), 3) + (
            " make" if names[1:] else " makes"
        )
        amount = "over 99%" if share > 0.99 else f"{share:.0%}"
        row = notices.container(horizontal=True, vertical_alignment="center", key="swamping_notice")
        warning = f"{subject} up {amount} of the squared distances, so the other features hardly count."
        row.markdown(f":orange[:material/warning:] {literal(warning)}")
        row.button("Scale the features", on_click=settings.put, args=("scaling", "standard"), size="small")


def _columns(source: Source, task: str | None) -> dict[str, Any]:
    table, dataset = described(source), source.built_in
    known = source.upload.assembly.target if source.upload else list(table)[-1]
    names = {name: name for name in table}
    target = controls.select("target", "Target", names, known or columns.guess_target(table, task))
    if task is None:
        task = dataset.task if dataset and target == known else columns.guess_task(table[target])
        if table[target].numeric and table[target].can_be_class and not (dataset and target == known):
            task = controls.select(
                "task", "Treat the target as", {"classification": "Classes", "regression": "A quantity"}, task
            )
    others = [name for name in table if name != target]
    usual = dataset.features if dataset and target == known else None
    guess = usual or columns.guess_features(table, target)
    features = controls.several("features", "Features", others, guess, target, width=560)
    recipe = {"task": task, "target": target, "features": features}
    test = source.upload.assembly.test if source.upload else None
    if test is not None or any(table[name].missing for name in features):
        options = {"fill": "Fill them in", "drop": "Drop their rows"}
        recipe["missing"] = controls.select(
            "missing",
            "Missing values",
            options,
            help="A number is filled with the training median, and text with the commonest category.",
        )
    return recipe


def _split(source: Source) -> dict[str, Any]:
    recipe: dict[str, Any] = {}
    if source.upload and source.upload.assembly.test is not None:
        st.caption("The test rows come from their own file.")
    else:
        options = {
            "random": "Random",
            "first": "The first n rows train",
            "none": "No test rows",
        }
        rows = len(source.frame)
        default = source.built_in.split if source.built_in else "random" if rows >= 40 else "none"
        if "set" in described(source) and described(source)["set"].unfit == "marks the split":
            options, default = options | {"column": "As the column “set” says"}, "column"
        recipe["split"] = controls.select(
            "split", "Split", options, default, help="A random split is stratified for classes."
        )
        if recipe["split"] == "random":
            recipe["test_share"] = (
                controls.number("test", "Test rows (%)", 5, 90, 30, step=5, slider=True) / 100
            )
        elif recipe["split"] == "first":
            recipe["train_rows"] = controls.number(
                "first", "Training rows", 1, rows, max(1, round(0.7 * rows))
            )
    recipe["seed"] = controls.number(
        "seed",
        "Seed",
        0,
        sources.LARGEST_SEED,
        source.built_in.seed if source.built_in else 0,
        help="For generated points, the split, samples and folds.",
    )
    return recipe
