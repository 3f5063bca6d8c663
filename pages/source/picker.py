"""The sidebar: choose a data set, and the controls for whatever preparing it has used."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.core.datasets import DATASETS
from fitscope.core.errors import InputError
from fitscope.core.tables import Table
from fitscope.pages.charts import words
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.messages import Waiting
from fitscope.pages.live.assets import assets_folder
from fitscope.pages.source import arrivals, loading, notices, uploads
from fitscope.pages.source.datasets import Absent, BuiltIn, DataSet, Drawn, Upload
from fitscope.pages.source.loading import Source
from fitscope.pages.source.selection import Needs, Selection, TargetUnsettled, select
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.controls import Drawer
from fitscope.pages.state.kinds import Choice
from fitscope.pages.state.settings import Settings

Box = DeltaGenerator | Drawer
Test = Callable[[DataSet], bool]


def in_sidebar(
    visit: Visit,
    needs: Needs,
    default: str,
    data_slot: DeltaGenerator,
    notice_box: DeltaGenerator,
    suits: Test | None = None,
) -> Selection:
    """The whole sidebar, with warnings and the line that says what is predicted in `notice_box`.

    With `suits`, the only built-in set on offer is the default, and other data follows only if it suits.
    """
    with st.sidebar:
        source = choose_source(visit, needs.task, default, data_slot, notice_box, suits)
        counts = st.container()
        column_box = Drawer(st.expander, "Columns", expanded=source.assembly is not None)
        split_box = Drawer(st.expander, "Split and scaling")
    selection = prepared(source, needs, column_box, split_box, notice_box)
    visit.rows = selection.rows
    counts.caption(literal(notices.counts(selection.data)))
    return selection


def choose_source(
    visit: Visit,
    task: str | None,
    default: str,
    data_slot: DeltaGenerator,
    notice_box: DeltaGenerator,
    suits: Test | None = None,
) -> Source:
    """The top of the sidebar. The latest choice that suits the page wins over the page's own default."""
    workspace, settings = visit.workspace, visit.settings

    def offers(dataset: DataSet) -> bool:
        if isinstance(dataset, BuiltIn):
            return dataset.id == default if suits else task in (None, dataset.defaults.task)
        return True

    def follows(dataset: DataSet) -> bool:
        has_task = not isinstance(dataset, Drawn) or task in (None, dataset.current.task)
        return has_task and (suits is None or suits(dataset))

    dataset = visit.open(default, offers, follows)
    uploads.ways_in(visit, task)
    _thumbnails(visit, dataset, [name for name in DATASETS if offers(BuiltIn(name))])
    title = escape(words.short(workspace.titles().get(dataset.id, dataset.title), 32))
    data_slot.html(f'<button class="fs-data-button">Data: <b>{title}</b></button>')
    about = st.container()
    with notice_box:
        uploads.show_waiting(workspace)
        if isinstance(dataset, Absent):
            st.info(literal(uploads.needed_files(dataset)))
            uploads.drop_zone(
                "Drop it here", "needed", lambda files: arrivals.drop(workspace, files, dataset.id)
            )
            raise Waiting
    try:
        source = loading.load(settings, dataset, workspace.cache_for(dataset))
    except InputError as error:
        with notice_box:
            st.error(literal(error))
            with st.expander("Reading options", expanded=True), st.container(horizontal=True):
                uploads.reading_options(settings, error=error)
        raise Waiting from None
    if isinstance(dataset, Upload):
        _about_upload(visit, dataset, source, about, notice_box)
        with notice_box:
            notices.about_files(source, workspace.checksum(dataset))
    else:
        with about:
            _about(dataset, settings)
    # What is computed for a built-in set is shared by all visitors, so no upload may have a part in it.
    return source if isinstance(dataset, BuiltIn) else replace(source, others=workspace.uploads())


def prepared(
    source: Source, needs: Needs, column_box: Box, split_box: Box, notice_box: DeltaGenerator
) -> Selection:
    """Prepare the table. Its controls are drawn even if that fails, because they are the way out."""
    try:
        selection = select(source, needs)
        if needs.draws_rows:
            selection.plane()
    except TargetUnsettled as question:
        if question.guess is None:  # nothing is asked, so this is the only place to choose another target
            _preparation_controls(source, needs, column_box, split_box)
        with notice_box:
            notices.ask_for_target(source, needs, question)
        raise Waiting from None
    except InputError:
        _preparation_controls(source, needs, column_box, split_box)
        raise
    _preparation_controls(source, needs, column_box, split_box)
    with notice_box:
        notices.about_rows(selection)
    return selection


def _thumbnails(visit: Visit, dataset: DataSet, built_in: list[str]) -> None:
    """The visitor's own data sets by their names, and then the built-in ones by their pictures."""
    labels = {name: literal(title) for name, title in visit.workspace.titles().items()}
    labels |= {name: f"![]({assets_folder()}/{name}.svg) {DATASETS[name].title}" for name in built_in}
    chosen = partial(visit.workspace.choose, place=visit.place)
    look: dict[str, Any] = {"format_func": controls.distinct(labels).get, "label_visibility": "collapsed"}
    controls.synced(st.radio, "data", dataset.id, chosen, "Data set", list(labels), horizontal=True, **look)


def _preparation_controls(source: Source, needs: Needs, column_box: Box, split_box: Box) -> None:
    settings = source.settings
    with column_box:
        if source.drawing:
            st.caption("A drawing keeps the columns and the split that it began with.")
        controls.show(settings, "target", changed=lambda target: notices.set_target(settings, target))
        task = settings.used["task"].parameter if "task" in settings.used else None
        if needs.task is None and isinstance(task, Choice) and len(task.options) > 1:
            controls.show(settings, "task")
        controls.show(settings, "features", width=560)
        controls.show(settings, "missing", "missing_codes", "across", "up")
    with split_box:
        if source.test is not None and "split" not in settings.used:
            st.caption("The test rows come from their own file.")
        controls.show(settings, "split", "test", "first", "keep_copies_together", "scaling", "seed")


def _about(dataset: BuiltIn | Drawn, settings: Settings) -> None:
    if isinstance(dataset, BuiltIn):
        st.caption(literal(dataset.defaults.about))
        if dataset.defaults.generator:
            controls.side_by_side(settings, "size", "noise")
    elif dataset.points_in_link() is None:
        st.caption(
            "A copy, which follows you to other pages. It is too large for a link: download it to share it."
        )
    else:
        st.caption("A copy, which follows you to other pages.")
        if dataset.is_private:
            settings.get("share")
            controls.show(settings, "share")


def _about_upload(
    visit: Visit, upload: Upload, source: Source, about: DeltaGenerator, notice_box: DeltaGenerator
) -> None:
    assembly, settings = source.assembly, source.settings
    assert assembly
    table = next(iter(assembly.tables.values()))
    said = [f"{words.count(len(source.frame), 'row')}, {len(source.frame.columns)} columns."]
    if len(table.sheets) > 1:
        said.append(
            f"Sheet “{table.dialect.sheet}”, one of {len(table.sheets)}: choose under Reading options."
        )
    if len(assembly.roles) > 1:
        said += [f"{name}: {role}." for name, role in assembly.roles.items()]
    if assembly.unlabelled:
        said.append("The Predict tab has their predictions.")
    shows_letters = table.encoding_is_guess or settings.is_given("encoding")
    with about:
        st.caption(literal(" ".join(said)))
        if len(upload.files) == 2 and source.test is not None:
            separate = partial(arrivals.separate, visit.workspace, upload, visit.place)
            st.button(
                "Use each file on its own", on_click=separate, type="tertiary", icon=":material/call_split:"
            )
    if shows_letters:
        with notice_box, st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                literal(f"Read as {_names_as_read(table)}. If letters look wrong, choose another encoding.")
            )
            uploads.reading_option(settings, "encoding", table, width=220, label_visibility="collapsed")
    with Drawer(st.expander, "Reading options"):
        uploads.reading_options(settings, table, left_out="encoding" if shows_letters else "")


def _names_as_read(table: Table) -> str:
    """The first names and labels, with those first whose letters depend on the encoding."""
    texts = dict.fromkeys(
        [*table.frame.columns, *table.frame.head(200).select_dtypes("str").stack().dropna()]
    )
    return ", ".join(f"“{words.short(text, 24)}”" for text in sorted(texts, key=str.isascii)[:5])
