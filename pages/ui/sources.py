"""Where the rows come from: a built-in set, an upload or a drawing."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st
from fitscope.core import datasets
from fitscope.core.datasets import DATASETS, Dataset
from fitscope.core.drawing import Drawing, to_link
from fitscope.core.inputs import Floats
from fitscope.core.prepare import Prepared
from fitscope.pages.ui import controls, drawings, settings, uploads
from fitscope.pages.ui.cache import Memo, digest
from fitscope.pages.ui.shell import Waiting
from fitscope.pages.ui.text import literal
from fitscope.pages.ui.uploads import Upload
from streamlit.delta_generator import DeltaGenerator

LARGEST_GENERATED = 100_000
LARGEST_SEED = 999_999


@dataclass(frozen=True)
class Source:
    """`built_in` holds the defaults, and `arguments` what `datasets.load` was given."""

    name: str
    title: str
    frame: pd.DataFrame
    memo: Memo
    built_in: Dataset | None = None
    arguments: dict[str, float] | None = None
    upload: Upload | None = None
    drawing: Drawing | None = None

    def truth(self, data: Prepared) -> Callable[[Floats], Floats] | None:
        """The function that generated the target, if it is known."""
        return self.built_in.truth if self.built_in and data.target == self.frame.columns[-1] else None


def choose_source(
    task: str | None, default: str, notices: DeltaGenerator, only: Collection[str] | None = None
) -> Source:
    """The top of the sidebar. The latest choice that suits the page wins over the page's own default."""
    drawings.receive_link()
    uploads.receive_link()
    titles = {name: title for name, title in _titles(task).items() if only is None or name in only}
    name = _latest_choice(titles, default)
    settings.use_dataset(name)
    controls.synced(
        st.selectbox,
        "data",
        name,
        tuple(titles.items()),
        _chosen,
        "Data set",
        list(titles),
        format_func=titles.get,
    )
    shelf = uploads.shelf()
    about = st.container()
    uploads.drop_zone()
    with st.popover("Paste a table", type="tertiary", icon=":material/content_paste:"):
        uploads.paste_box()
    awaited = name == uploads.CURRENT and (name not in shelf.loaded or uploads.is_awaited())
    if shelf.pending or (name == uploads.CURRENT and not awaited):
        with st.expander("Reading options", expanded=bool(shelf.failure)):
            uploads.reading_options()
    with notices:
        uploads.show_notices(None if awaited else shelf.loaded.get(name))
        if awaited:
            st.info(literal(uploads.needed_file()))
            settings.keep_link()
            raise Waiting
    with about:
        if name in DATASETS:
            return _adjustable(name)
        if name == drawings.NAME and (history := drawings.history()):
            return _drawn(history)
        source = _uploaded(name)
    if source.upload and settings.raw("check") not in (None, [source.upload.key[:8]]):
        notices.warning("This file differs from the one that the link was made from, so the numbers may too.")
    return source


def _titles(task: str | None) -> dict[str, str]:
    titles = {
        name: upload.title + " (earlier)" * (name == uploads.EARLIER)
        for name, upload in uploads.shelf().loaded.items()
    }
    if uploads.CURRENT in settings.store().chosen[:1]:
        titles.setdefault(uploads.CURRENT, "The link's file")
    if (history := drawings.history()) and task in (None, history.current.task):
        titles[drawings.NAME] = history.title
    return titles | {
        name: dataset.title for name, dataset in DATASETS.items() if task in (None, dataset.task)
    }


def _latest_choice(titles: dict[str, str], default: str) -> str:
    state = settings.store()
    if "data" in state.from_link and state.chosen[0] not in titles:
        state.ignored.append(f"data={state.chosen.pop(0)[:28]}")
        state.arriving = None
    state.from_link.discard("data")
    return next((name for name in state.chosen if name in titles), default)


def _chosen(name: str) -> None:
    settings.choose_dataset(name)
    uploads.dismiss()
    uploads.stop_waiting()


def built_in(name: str, **arguments: Any) -> Source:
    memo = Memo(digest(name, arguments), private=False)
    frame = memo(("frame",), lambda: datasets.load(name, **arguments))
    return Source(name, DATASETS[name].title, frame, memo, DATASETS[name], arguments)


def _adjustable(name: str) -> Source:
    dataset = DATASETS[name]
    st.caption(literal(dataset.about))
    arguments: dict[str, float] = {}
    if dataset.generator:
        left, right = st.columns(2)
        with left:
            arguments["size"] = controls.number("size", "Rows", 4, LARGEST_GENERATED, dataset.size, step=10)
        with right:
            arguments["noise"] = controls.number(
                "noise", "Noise", 0.0, 1.5, dataset.noise, step=0.05, slider=True
            )
        arguments["seed"] = settings.number("seed", 0, LARGEST_SEED, dataset.seed)
    return built_in(name, **arguments)


def _uploaded(name: str) -> Source:
    upload = uploads.shelf().loaded[name]
    uploads.report(upload)
    frame, roles = upload.assembly.frame, upload.assembly.roles
    files = "".join(f" {file}: {role}." for file, role in roles.items()) * (len(roles) > 1)
    table = next(iter(upload.tables.values()))
    sheet = f" Sheet “{table.dialect.sheet}”, one of {len(table.sheets)}: choose under Reading options." * (
        len(table.sheets) > 1
    )
    advice = " The Predict tab has their predictions." * bool(upload.assembly.unlabelled)
    st.caption(literal(f"{len(frame):,} rows, {len(frame.columns)} columns.{sheet}{files}{advice}"))
    return Source(name, upload.title, frame, Memo(upload.key, private=True), upload=upload)


def _drawn(history: drawings.History) -> Source:
    drawing = history.current
    memo = Memo(digest(*vars(drawing).values()), private=True)
    link = memo(("link",), lambda: to_link(drawing))
    if link:
        settings.report("points", link)
    st.caption(
        "A copy, which follows you to other pages."
        + " It is too large for a link: download it to share it." * (not link)
    )
    return Source(drawings.NAME, history.title, memo(("frame",), drawing.frame), memo, drawing=drawing)
