"""The controls for a visitor's own files: dropping them in, reading them, and removing them."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette.starlette_server_config import XSRF_COOKIE_NAME

from fitscope.core.assemble import IncompleteError
from fitscope.core.errors import InputError, ReadError
from fitscope.core.tables import Table
from fitscope.pages.charts import words
from fitscope.pages.frame import address
from fitscope.pages.frame.escaping import literal
from fitscope.pages.source import arrivals
from fitscope.pages.source.datasets import PASTED, Absent, Files
from fitscope.pages.source.visit import Visit
from fitscope.pages.source.workspace import FullError, Workspace
from fitscope.pages.state import controls
from fitscope.pages.state.kinds import written
from fitscope.pages.state.parameters import AUTOMATIC, ON_PAGE, as_options
from fitscope.pages.state.settings import Settings

# The name of each reading option in `Table.dialect`.
_DIALECT = {
    "separator": "separator",
    "encoding": "encoding",
    "decimal": "decimal",
    "header": "header",
    "skip": "skip_rows",
}


def drop_zone(
    label: str, name: str, receive: Callable[[Files], None], *, several: bool = True, **options: Any
) -> None:
    if _lacks_upload_cookie():
        st.caption(
            "Files cannot be uploaded here, because the browser holds back a cookie that they need. That "
            "happens inside another site's page, or when cookies are turned off."
        )
        st.link_button(
            "Open in a new tab", address.with_query(address.query()), icon=":material/open_in_new:"
        )
        return
    # A new key empties the widget, so that each drop stands alone and a change of page loses nothing.
    key = f"{name}_{st.session_state.setdefault('drops', 0)}"

    def dropped() -> None:
        if not (value := st.session_state[key]):
            return
        files, context = value if several else [value], get_script_run_ctx()
        st.session_state["drops"] += 1
        receive({file.name: file.getvalue() for file in files})
        for file in files if context else ():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]

    st.file_uploader(label, accept_multiple_files=several, key=key, on_change=dropped, **options)


def ways_in(visit: Visit, task: str | None) -> None:
    """The drop zone, the paste box, a blank sheet for the page's `task`, and the list for removing."""
    workspace, beside = visit.workspace, visit.dataset.id if visit.dataset else None
    hint = (
        "CSV, TSV, text or Excel. One table; a training and a test table; or features and labels in files of "
        "their own. Drop them in together or one at a time."
    )
    drop_zone("Your own data", "files", lambda files: arrivals.drop(workspace, files, beside), help=hint)

    def paste() -> None:
        arrivals.drop(workspace, {PASTED: st.session_state["pasted"].encode()}, beside)

    def draw(task: str) -> None:
        workspace.start_drawing(task, visit.place)
        visit.settings.put("edit", True)

    with st.container(horizontal=True):
        paste_box = st.popover("Paste", type="tertiary", icon=":material/content_paste:")
        with paste_box.form("paste", border=False, clear_on_submit=True):
            st.text_area("Cells copied from a spreadsheet", key="pasted", height=140)
            st.form_submit_button("Use this table", on_click=paste)
        if task and "edit" in ON_PAGE[visit.settings.page]:
            st.button("Draw", type="tertiary", icon=":material/draw:", on_click=draw, args=(task,))
        if workspace.own:
            box = st.popover(
                "Remove", type="tertiary", icon=":material/delete:", key="removing", on_change="rerun"
            )
            if box.open:
                with box:
                    _removal_list(workspace)


def reading_options(
    settings: Settings,
    table: Table | None = None,
    *,
    error: InputError | None = None,
    key_prefix: str = "",
    left_out: str = "",
) -> None:
    """A control for each option, which says what "Automatic" came to for a file that could be read."""
    sheets = table.sheets if table else error.sheets if isinstance(error, ReadError) else ()
    if sheets or "sheet" in settings.given:
        inferred = table.dialect.sheet if table else None
        sheet = settings.get("sheet")
        wordings = {AUTOMATIC: _automatic(inferred, sheet)} | as_options(*sheets, *({sheet} - {AUTOMATIC}))
        controls.synced(
            st.selectbox,
            f"{key_prefix}sheet",
            sheet,
            lambda new: settings.put("sheet", new),
            "Sheet",
            list(wordings),
            format_func=wordings.get,
        )
    for name in _DIALECT:
        if name != left_out and not (sheets and name in ("separator", "encoding")):
            reading_option(settings, name, table, key_prefix)


def reading_option(
    settings: Settings, name: str, table: Table | None, key_prefix: str = "", **look: Any
) -> None:
    options = settings.options(name)
    inferred = options.get(written(getattr(table.dialect, _DIALECT[name]))[0]) if table else None
    settings.get(name, options=options | {AUTOMATIC: _automatic(inferred, settings.get(name))})
    controls.show(settings, name, key=key_prefix + name, **look)


def show_waiting(workspace: Workspace) -> None:
    """Why each waiting drop is not a data set yet, and the controls that can change that."""
    for place, dropped in enumerate(workspace.waiting):
        error = dropped.error
        with st.container(horizontal=True, vertical_alignment="center"):
            (st.info if isinstance(error, IncompleteError) else st.error)(literal(error))
            st.button("Dismiss", key=f"dismiss_{place}", on_click=workspace.waiting.remove, args=(dropped,))
        if isinstance(error, FullError):
            _removal_list(workspace, f"full_{place}_")
        else:
            label = literal(f"Reading options for {words.series(f'“{name}”' for name in dropped.files)}")
            with st.expander(label, expanded=isinstance(error, ReadError)), st.container(horizontal=True):
                reading_options(
                    Settings("data", dropped.settings), error=error, key_prefix=f"waiting_{place}_"
                )


def needed_files(absent: Absent) -> str:
    """What a page says when it has a link's settings but not its data."""
    if absent.kind == "drawing":
        return (
            f"This link was made from the drawing “{words.short(words.series(absent.names), 60)}”, whose "
            "points it does not carry. Drop the drawing's download here and the link's "
            "settings will apply."
        )
    names = [f"“{words.short(name, 60)}”" for name in absent.names if name not in absent.arrived]
    return (
        f"This link was made from {words.series(names) or 'an uploaded file'}. Links never carry files: drop "
        f"{'them' if len(names) > 1 else 'it'} here and the link's settings will apply."
    )


def _lacks_upload_cookie() -> bool:
    """Whether the visitor is a browser whose every upload the server would refuse as forged."""
    is_guarded = st.get_option("server.enableXsrfProtection")
    return bool(is_guarded and st.context.url and XSRF_COOKIE_NAME not in st.context.cookies)


def _automatic(inferred: str | None, chosen: str) -> str:
    return f"Automatic: {inferred}" if inferred and chosen == AUTOMATIC else "Automatic"


def _removal_list(workspace: Workspace, key_prefix: str = "") -> None:
    for dataset_id, title in workspace.titles().items():
        megabytes = workspace.own[dataset_id].size / 2**20
        size = f" ({megabytes:.0f} MB)" if megabytes >= 1 else ""
        st.button(
            literal(f"Remove “{title}”{size}"),
            key=f"{key_prefix}remove_{dataset_id}",
            on_click=workspace.remove,
            args=(dataset_id,),
            type="tertiary",
            icon=":material/delete:",
        )
