"""The sidebar: choose a data set, and the controls for whatever preparing it has used."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.core.datasets import DATASETS
from fitscope.core.errors import InputError
from fitscope.core.tables import Table
from fitscope.pages.charts import words
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.messages import Waiting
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
    visit: Visit, needs: Needs, default: str, notice_box: DeltaGenerator, suits: Test | None = None
) -> Selection:
    """The whole sidebar, with warnings and the line that says what is predicted in `notice_box`.

    With `suits`, the only built-in set on offer is the default, and other data follows only if it suits.
    """
    with st.sidebar:
        source = choose_source(visit, needs.task, default, notice_box, suits)
        counts = st.container()
        column_box = Drawer(st.expander, "Columns", expanded=source.assembly is not None)
        split_box = Drawer(st.expander, "Split and scaling")
    selection = prepared(source, needs, column_box, split_box, notice_box)
    counts.caption(literal(notices.counts(selection.data)))
    return selection


def choose_source(
    visit: Visit, task: str | None, default: str, notice_box: DeltaGenerator, suits: Test | None = None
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
    titles = workspace.titles() | {name: DATASETS[name].title for name in DATASETS if offers(BuiltIn(name))}
    chosen = partial(workspace.choose, place=visit.place)
    controls.synced(
        st.selectbox,
        "data",
        dataset.id,
        chosen,
        "Data set",
        list(titles),
        format_func=controls.distinct(titles).get,
    )
    about = st.container()
    uploads.ways_in(visit)
    with notice_box:
        uploads.show_waiting(workspace)
        if isinstance(dataset, Absent):
            st.info(literal(uploads.needed_files(dataset)))
            raise Waiting
    try:
        source = loading.load(settings, dataset, workspace.cache_for(dataset))
    except InputError as error:
        with Drawer(st.expander, "Reading options", expanded=True):
            uploads.reading_options(settings, error=error)
        raise
    if isinstance(dataset, Upload):
        _about_upload(visit, dataset, source, about)
        with notice_box:
            notices.about_files(source, workspace.checksum(dataset))
    else:
        with about:
            _about(dataset, settings)
    return source


def prepared(
    source: Source, needs: Needs, column_box: Box, split_box: Box, notice_box: DeltaGenerator
) -> Selection:
    """Prepare the table. Its controls are drawn even if that fails, because they are the way out."""
    try:
        selection = select(source, needs)
        if needs.draws_rows:
            selection.plane()
    except TargetUnsettled as question:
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
            for column, name in zip(st.columns(2), ("size", "noise"), strict=True):
                with column:
                    controls.show(settings, name)
    elif dataset.points_in_link() is None:
        st.caption(
            "A copy, which follows you to other pages. It is too large for a link: download it to share it."
        )
    else:
        st.caption("A copy, which follows you to other pages.")
        if dataset.is_private:
            settings.get("share")
            controls.show(settings, "share")


def _about_upload(visit: Visit, upload: Upload, source: Source, about: DeltaGenerator) -> None:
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
        if len(upload.files) == 2 and assembly.test is not None:
            separate = partial(arrivals.separate, visit.workspace, upload, visit.place)
            st.button(
                "Use each file on its own", on_click=separate, type="tertiary", icon=":material/call_split:"
            )
        if shows_letters:
            uploads.reading_option(settings, "encoding", table)
            st.caption(literal(f"Read as {_names_as_read(table)}. If letters look wrong, choose another."))
    with Drawer(st.expander, "Reading options"):
        uploads.reading_options(settings, table, left_out="encoding" if shows_letters else "")


def _names_as_read(table: Table) -> str:
    """The first names and labels, with those first whose letters depend on the encoding."""
    texts = dict.fromkeys(
        [*table.frame.columns, *table.frame.head(200).select_dtypes("str").stack().dropna()]
    )
    return ", ".join(f"“{words.short(text, 24)}”" for text in sorted(texts, key=str.isascii)[:5])
