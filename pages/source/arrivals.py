"""Where dropped files go: to the data set that they complete, to a new one, or to wait with their error."""

from contextlib import suppress
from itertools import islice, product

from fitscope.core import assemble
from fitscope.core.errors import InputError
from fitscope.core.tables import read_table
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import PASTED, Absent, Files, Upload
from fitscope.pages.source.workspace import Dropped, FullError, Workspace
from fitscope.pages.state.calls import Calls
from fitscope.pages.state.kinds import Query

# Each combination of the files that have a link's names must be read to learn its checksum.
MOST_COMBINATIONS = 16


def drop(workspace: Workspace, files: Files, beside: str | None) -> None:
    """Queue files for `admit`. Earlier failures are forgotten, unless these complete or correct them."""
    for earlier in workspace.waiting:
        if len(earlier.files) > 1 or isinstance(earlier.error, assemble.IncompleteError):
            files = _joined(earlier.files, files, earlier.settings) or files
    is_one_set = len(files) == 1 or isinstance(workspace.own.get(beside or ""), Absent)
    workspace.waiting = [
        Dropped(group, beside) for group in ([files] if is_one_set else assemble.group(files))
    ]


def admit(workspace: Workspace, place: str) -> None:
    """Make a data set of each waiting drop that can now be read, and choose it."""
    for dropped in list(workspace.waiting):
        if dropped.tried == dropped.settings and not isinstance(dropped.error, FullError):
            continue
        try:
            dataset_id = _admit(workspace, dropped)
        except InputError as error:
            dropped.error, dropped.tried = error.with_traceback(None), dict(dropped.settings)
        else:
            workspace.waiting.remove(dropped)
            workspace.choose(dataset_id, place)


def separate(workspace: Workspace, upload: Upload, place: str) -> None:
    """Make each of an upload's files a data set of its own."""
    workspace.waiting = [Dropped({name: content}, None) for name, content in reversed(upload.files.items())]
    workspace.waiting[-1].settings = workspace.settings[upload.id]  # they were chosen for the training file
    workspace.remove(upload.id)
    admit(workspace, place)


def find(workspace: Workspace, absent: Absent, settings: Query) -> Upload | None:
    """The upload that a link names, also if its files have since been joined by others, or separated."""
    options = loading.reading_options_in(settings)
    uploads = [dataset for dataset in reversed(workspace.own.values()) if isinstance(dataset, Upload)]
    for upload in uploads:
        is_named = not absent.names or set(absent.names) == set(upload.files)
        if is_named and absent.check in (None, upload.checksum(options)):
            return upload
    versions = [dict.fromkeys(u.files[name] for u in uploads if name in u.files) for name in absent.names]
    for contents in islice(product(*versions), MOST_COMBINATIONS):
        with suppress(InputError):
            upload = _read(workspace, dict(zip(absent.names, contents, strict=True)), settings)
            if absent.check in (None, upload.checksum(options)):
                workspace.add(upload)
                return upload
    return None


def adopt(workspace: Workspace, files: Files, settings: Query) -> str:
    """Make a data set of files that a link or a lesson carries. Gives the `check` that links to it."""
    upload = _read(workspace, files, settings)
    workspace.add(upload)
    return upload.checksum(loading.reading_options_in(settings))


def _admit(workspace: Workspace, dropped: Dropped) -> str:
    beside = workspace.own.get(dropped.beside or "")
    if isinstance(beside, Absent) and (dataset_id := _supply(workspace, beside, dropped)):
        return dataset_id
    if isinstance(beside, Upload) and PASTED not in dropped.files:
        settings = workspace.settings[beside.id] | dropped.settings
        if files := _joined(beside.files, dropped.files, settings):
            upload = _read(workspace, files, settings)
            rows_to_predict = workspace.rows_to_predict.get(beside.id)
            workspace.add(upload, in_place_of=beside if _supersedes(upload, beside) else None)
            workspace.settings[upload.id] = settings
            if rows_to_predict and "rows to predict" not in map(upload.roles.get, dropped.files):
                workspace.rows_to_predict[upload.id] = rows_to_predict
            else:
                workspace.rows_to_predict.pop(upload.id, None)
            for other in workspace.waiting:
                other.beside = upload.id
            return upload.id
    labelled = _with_unused_labels(workspace, beside, dropped) if isinstance(beside, Upload) else None
    upload = labelled or _read(workspace, dropped.files, dropped.settings)
    workspace.add(upload)
    workspace.settings[upload.id] |= dropped.settings
    return upload.id


def _with_unused_labels(workspace: Workspace, beside: Upload, dropped: Dropped) -> Upload | None:
    """The dropped files with the labels that have waited for them in another data set, if there are such."""
    unused = _unused(beside)
    if not (unused and (files := _joined(unused, dropped.files, dropped.settings))):
        return None
    upload = _read(workspace, files, dropped.settings)
    return upload if len(_unused(upload)) < len(unused) else None


def _unused(upload: Upload) -> Files:
    return {name: upload.files[name] for name, role in upload.roles.items() if "waiting" in role}


def _supply(workspace: Workspace, absent: Absent, dropped: Dropped) -> str | None:
    """Give a link the files that it asks for. None if these are others, which its settings do not suit."""
    files, settings = absent.arrived | dropped.files, workspace.settings[absent.id] | dropped.settings
    if set(files) < set(absent.names):
        absent.arrived = files
        return absent.id
    is_named = absent.kind == "drawing" or not absent.names or set(files) == set(absent.names)
    try:
        upload = _read(workspace, files, settings)
    except InputError:
        if is_named:
            raise
        return None
    has_same_contents = absent.check == upload.checksum(loading.reading_options_in(settings))
    if not (is_named or has_same_contents):
        return None
    workspace.add(upload, in_place_of=absent)
    if absent.check and absent.kind == "upload" and not has_same_contents:
        settings["check"] = [absent.check]  # so that the page can say that the file differs
    workspace.settings[upload.id] = settings
    return upload.id


def _read(workspace: Workspace, files: Files, settings: Query) -> Upload:
    options = loading.reading_options_in(settings)
    assembly = loading.read(Upload(files), options, Calls(workspace.cache))
    return Upload({name: files[name] for name in assembly.tables}, assembly.roles)


def _joined(present: Files, new: Files, settings: Query) -> Files | None:
    """Reading options can make unrelated files look alike, so they count only where a file needs them."""
    options = loading.reading_options_in(settings)
    try:
        for content in (*present.values(), *new.values()) if options else ():
            read_table(content)
    except InputError:
        return assemble.join(present, new, **options)
    return assemble.join(present, new)


def _supersedes(new: Upload, old: Upload) -> bool:
    """Whether nothing of the old upload is lost, except test rows or labels that a namesake corrects."""
    training_file = next(iter(old.files))
    return set(old.files) <= set(new.files) and old.files[training_file] == new.files[training_file]
