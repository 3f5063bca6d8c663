"""A visitor's own files. They live in the session's memory, and replace nothing until they have been read."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from fitscope.core import tables
from fitscope.core.assemble import Assembly, assemble, completes
from fitscope.core.errors import InputError
from fitscope.pages.charts.words import series, short
from fitscope.pages.ui import controls, settings
from fitscope.pages.ui.cache import digest
from fitscope.pages.ui.text import literal
from streamlit.runtime.scriptrunner import get_script_run_ctx

PASTED = "pasted text"
CURRENT, EARLIER = "upload", "earlier"


@dataclass(frozen=True)
class Upload:
    files: dict[str, bytes]
    options: dict[str, Any]
    tables: dict[str, tables.Table]
    assembly: Assembly
    key: str
    question: str | None = None  # the exercise on whose page it was dropped

    @property
    def title(self) -> str:
        first, *others = self.files
        return short(first, 40) + f" and {len(others)} more" * bool(others)


@dataclass
class Shelf:
    """`pending` files could not be read; they wait for other reading options or for their companions."""

    loaded: dict[str, Upload]
    pending: dict[str, bytes] | None = None
    failure: tuple[dict[str, Any], str] | None = None
    drops: int = 0
    unlabelled: tuple[str, tables.Table] | None = None  # rows to predict, and their file's name


def shelf() -> Shelf:
    found: Shelf = st.session_state.setdefault("uploads", Shelf({}))
    return found


def drop_zone(label: str = "Your own data", *, adding: bool = False) -> None:
    # A new key empties the widget, so that each drop stands alone and a page change loses nothing.
    key = f"{'more' if adding else 'files'}_{shelf().drops}"
    hint = (
        "CSV, TSV, text or Excel. One table; a training and a test table; or features and labels in files of "
        "their own, such as the course's four, dropped in together."
    )
    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=_dropped,
        args=(key, adding),
        help=None if adding else hint,
    )


def paste_box() -> None:
    key = f"pasted_{shelf().drops}"
    with st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key=key, height=140)
        st.form_submit_button(
            "Use this table", on_click=lambda: _receive({PASTED: st.session_state[key].encode()})
        )


def reading_options() -> None:
    """What was inferred, each with its override. Reads the files again when an override changes."""
    state = shelf()
    current = None if state.pending else state.loaded[CURRENT]
    table = next(iter(current.tables.values())) if current else None
    options = _option_controls(table)
    if current and options == current.options:
        state.failure = None
    elif not state.failure or state.failure[0] != options:
        _read(state, state.pending or state.loaded[CURRENT].files, options)
    drop_zone("Add a test or a label file", adding=True)


def show_notices(upload: Upload | None) -> None:
    if failure := shelf().failure:
        st.error(literal(failure[1]))
        st.button("Dismiss, and keep the data below", on_click=dismiss)
    for name, table in upload.tables.items() if upload else ():
        if table.warnings:
            st.warning(literal(f"{name}: {' '.join(table.warnings[:3])}"))


def dismiss() -> None:
    state = shelf()
    state.pending = state.failure = None
    kept = state.loaded[CURRENT].options if CURRENT in state.loaded else {}
    for name, keyword in _KEYWORDS.items():
        settings.put(name, kept.get(keyword))


def report(upload: Upload) -> None:
    """Put in the link which files it needs, and the options that they were really read with."""
    settings.report("data", CURRENT)
    settings.report("file", list(upload.files))
    settings.report("check", upload.key[:8])
    for name, keyword in _KEYWORDS.items():
        settings.store().link.pop(name, None)
        if keyword in upload.options:
            settings.report(name, upload.options[keyword])


def receive_link() -> None:
    """A link made from a file that this visitor already has leads to that file."""
    link = settings.store().arriving or {}
    if "file" not in link:
        return
    named = [name for name, upload in shelf().loaded.items() if set(upload.files) == set(link["file"])]
    if named:
        settings.choose_dataset(
            max(named, key=lambda name: link.get("check") == [shelf().loaded[name].key[:8]])
        )
        del link["file"]
        if settings.store().chosen[0] == EARLIER:
            dismiss()


def is_awaited() -> bool:
    """Whether a link's settings are waiting for its file."""
    return "file" in settings.store().scopes[f"data:{CURRENT}"]


def stop_waiting() -> None:
    settings.store().scopes[f"data:{CURRENT}"].pop("file", None)


def needed_file() -> str:
    """What a link that was made from an upload says to a visitor who has not got it."""
    names = settings.raw("file")
    what = series(f"“{short(name, 60)}”" for name in names) if names else "an uploaded file"
    return (
        f"This link was made from {what}. Links never carry files: drop it under “Your own data” and the "
        "link's settings will apply."
    )


_KEYWORDS = {
    "separator": "separator",
    "decimal": "decimal",
    "header": "header",
    "skip": "skip_rows",
    "encoding": "encoding",
    "sheet": "sheet",
}


def _option_controls(table: tables.Table | None) -> dict[str, Any]:
    found = vars(table.dialect) if table else {}

    def override(name: str, label: str, choices: dict[Any, str]) -> Any:
        inferred = (
            None if settings.raw(name) not in (None, ["auto"]) else choices.get(found.get(_KEYWORDS[name]))
        )
        texts = {str(int(value) if isinstance(value, bool) else value): value for value in choices}
        shown = {"auto": f"Automatic: {inferred}" if inferred else "Automatic"} | {
            text: choices[value] for text, value in texts.items()
        }
        return texts.get(controls.select(name, label, shown))

    sheets = table.sheets if table else settings.raw("sheet") or ()
    options = {
        "sheet": override("sheet", "Sheet", {name: name for name in sheets if name != "auto"})
        if sheets
        else None
    }
    if not (table and table.sheets):
        options["separator"] = override("separator", "Separator", {name: name for name in tables.SEPARATORS})
        options["encoding"] = override("encoding", "Encoding", {name: name for name in tables.ENCODINGS})
    options["decimal"] = override("decimal", "Decimal mark", {".": "point", ",": "comma"})
    options["header"] = override("header", "Header row", {True: "yes", False: "no"})
    options["skip_rows"] = override("skip", "Rows to skip", {count: str(count) for count in range(201)})
    return {name: value for name, value in options.items() if value is not None}


def _dropped(key: str, adding: bool) -> None:
    state, context = shelf(), get_script_run_ctx()
    dropped = st.session_state[key]
    if not dropped:
        return
    present = state.pending or (state.loaded[CURRENT].files if CURRENT in state.loaded else {})
    adding |= len(dropped) == 1 and completes(dropped[0].name, present)
    _receive((present if adding else {}) | {file.name: file.getvalue() for file in dropped})
    for file in dropped if context else ():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]


def _receive(files: dict[str, bytes]) -> None:
    state = shelf()
    state.pending, state.failure = files, None
    state.drops += 1
    if not is_awaited():
        settings.store().scopes["reading"].clear()


def _read(state: Shelf, files: dict[str, bytes], options: dict[str, Any]) -> None:
    try:
        with st.spinner("Reading…"):
            upload = _parse(files, options)
    except InputError as error:
        state.failure = options, str(error)
        return
    scopes, before = settings.store().scopes, state.loaded.get(CURRENT)
    question = (
        settings.store().link.get("question", [None])[0] if state.pending or not before else before.question
    )
    upload = replace(upload, question=question)
    if state.pending and before and not is_awaited():
        state.loaded[EARLIER], scopes[f"data:{EARLIER}"] = before, dict(scopes[f"data:{CURRENT}"])
        settings.choose_dataset(EARLIER)
        if list(before.assembly.frame.columns) != list(upload.assembly.frame.columns):
            scopes[f"data:{CURRENT}"].clear()
    if not is_awaited():
        scopes[f"data:{CURRENT}"].pop("check", None)
    stop_waiting()
    state.loaded[CURRENT], state.pending, state.failure = upload, None, None
    if name := upload.assembly.unlabelled:
        state.unlabelled = name, upload.tables[name]
    settings.choose_dataset(CURRENT)
    st.rerun()


def _parse(files: dict[str, bytes], options: dict[str, Any]) -> Upload:
    if len(files) > 4:
        raise InputError(
            "A data set is at most four files (features and labels, for training and test), but these "
            f"are {len(files)}."
        )
    read = {}
    for name, content in files.items():
        try:
            read[name] = tables.read_table(content, **options)
        except InputError as error:
            raise InputError(f"“{name}” was not loaded. {error}") from None
    assembly = assemble({name: table.frame for name, table in read.items()})
    if len(assembly.frame.columns) < 2:
        raise InputError(
            f"“{next(iter(files))}” reads as one column, but a feature and a target need two. Under Reading "
            "options, choose its separator, or add the file that goes with it."
        )
    return Upload(
        files,
        options,
        read,
        assembly,
        digest(
            *(files[name] for name in sorted(files)),
            [assembly.roles[name] for name in sorted(files)],
            options,
        ),
    )
