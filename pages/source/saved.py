"""A workspace as pieces of bytes and an index of them, for the copy that the visitor's browser keeps."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from fitscope.core import drawing
from fitscope.core.assemble import IncompleteError
from fitscope.core.datasets import DATASETS
from fitscope.core.errors import InputError
from fitscope.core.tables import MAX_BYTES
from fitscope.pages.source.datasets import Absent, Drawn, OwnDataSet, Upload, digest_of
from fitscope.pages.source.drafts import Draft
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.source.workspace import Dropped, Workspace
from fitscope.pages.state.kinds import Query

MOST_BYTES = 10 * 2**20
# The index goes to the browser with every run.
LONGEST_ANSWER = 10_000
# A piece's bytes by its name, which stands for its contents. They are made only if the browser lacks them.
Pieces = dict[str, Callable[[], bytes]]


def pack(workspace: Workspace) -> tuple[str, Pieces]:
    """The index names every data set. The latest choices get their pieces, as far as those fit."""
    pieces: Pieces = {}
    room = MOST_BYTES

    def add(contents: dict[str, Callable[[], bytes]], size: int) -> list[str]:
        nonlocal room
        if size <= room and not contents.keys() <= pieces.keys():
            room -= size
            pieces.update({name: partial(_compressed, make) for name, make in contents.items()})
        return list(contents)

    def add_files(upload: Upload) -> list[str]:
        contents = {upload.digests[name]: partial(bytes, content) for name, content in upload.files.items()}
        return add(dict(contents), upload.size)

    def drafted(draft: Draft) -> dict[str, Any]:
        lesson = draft.lesson
        tables = {name: add_files(lesson.uploads[name]) for name in lesson.tables}
        return {
            "title": lesson.title,
            "introduction": lesson.introduction,
            "steps": [asdict(step) for step in lesson.steps],
            "tables": tables,
            "is_unsaved": draft.is_unsaved,
            "adjusted": draft.adjusted,
        }

    # A lesson's words are in the index, which is always kept, and its tables come before other data sets.
    drafts = {name: drafted(draft) for name, draft in workspace.drafts.items()}
    entries: dict[str, Any] = {}
    for dataset_id in dict.fromkeys([*(choice for choice, _ in workspace.chosen), *workspace.own]):
        dataset = workspace.own.get(dataset_id)
        if isinstance(dataset, Upload):
            entries[dataset_id] = {"kind": "upload", "names": list(dataset.files), "roles": dataset.roles}
            entries[dataset_id] |= {"check": workspace.checksum(dataset), "pieces": add_files(dataset)}
        elif isinstance(dataset, Drawn):
            # The first version is what Reset goes back to.
            ends = {
                digest_of(d): partial(drawing.to_bytes, d) for d in (dataset.versions[0], dataset.current)
            }
            entries[dataset_id] = {
                "kind": "drawing",
                "names": [dataset.title],
                "is_private": dataset.is_private,
            }
            entries[dataset_id] |= {
                "check": dataset.checksum,
                "pieces": add(dict(ends), dataset.current.x.nbytes),
            }
        elif isinstance(dataset, Absent):
            entries[dataset_id] = {"kind": dataset.kind, "names": dataset.names, "check": dataset.check}

    def dropped(files: Dropped) -> dict[str, Any]:
        return {"names": list(files.files), "pieces": add_files(files.upload), "settings": files.settings}

    index = {
        "own": {dataset_id: entries[dataset_id] for dataset_id in workspace.own},
        "to_predict": {dataset_id: dropped(rows) for dataset_id, rows in workspace.rows_to_predict.items()},
        "waiting": [
            dropped(files) for files in workspace.waiting if isinstance(files.error, IncompleteError)
        ],
        "settings": {name: settings for name, settings in workspace.settings.items() if settings},
        "chosen": workspace.chosen,
        "drafts": drafts,
        "writing": workspace.writing,
        "answer": workspace.answer if len(workspace.answer) <= LONGEST_ANSWER else "",
    }
    return json.dumps(index), pieces


def unpack(workspace: Workspace, index_text: str, pieces: Mapping[str, bytes]) -> None:
    """Add a saved workspace to this one. A data set without its pieces comes back as its name alone."""
    try:
        index = json.loads(index_text)
        for name, entry in index["drafts"].items():
            lesson = _lesson(entry, pieces)
            on_file = None if entry["is_unsaved"] else lesson
            workspace.drafts[name] = Draft(lesson, name, adjusted=entry["adjusted"], on_file=on_file)
        workspace.writing = index["writing"] and str(index["writing"])
        workspace.answer = str(index["answer"])
        made_by_link, ids = list(workspace.own.values()), {name: name for name in DATASETS}
        for saved_id, entry in index["own"].items():
            dataset = _dataset(entry, pieces)
            for stand_in in made_by_link:
                if _stands_for(stand_in, dataset, entry["check"]):
                    workspace.remove(stand_in.id)
            workspace.add(dataset)
            ids[saved_id] = dataset.id
        for saved_id, settings in index["settings"].items():
            if saved_id in ids:
                workspace.settings[ids[saved_id]] = _query(settings)
        for saved_id, entry in index["to_predict"].items():
            if rows := _dropped(entry, pieces):
                workspace.rows_to_predict[ids[saved_id]] = rows
        workspace.waiting += [files for entry in index["waiting"] if (files := _dropped(entry, pieces))]
        workspace.chosen += [(ids[saved_id], str(place)) for saved_id, place in index["chosen"]]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            "The copy of your data in this browser is damaged. Drop your files in again."
        ) from None


def _dataset(entry: dict[str, Any], pieces: Mapping[str, bytes]) -> OwnDataSet:
    names, contents = [str(name) for name in entry["names"]], _contents(entry, pieces)
    if not contents:
        return Absent(entry["kind"], names, entry["check"])
    if entry["kind"] == "upload":
        return Upload(dict(zip(names, contents, strict=True)), dict(entry["roles"]))
    versions = [drawing.from_bytes(content) for content in contents]
    return Drawn(names[0], versions, bool(entry["is_private"]), str(entry["check"]))


def _lesson(entry: dict[str, Any], pieces: Mapping[str, bytes]) -> Lesson:
    """A table that was too large to be kept is missing, and the steps that need it say so."""
    steps = tuple(
        Step(
            str(step["title"]),
            str(step["text"]),
            str(step["link"]),
            tuple(map(str, step["choices"])),
            step["right"] if step["right"] in range(len(step["choices"])) else None,
            str(step["answer"]),
            id=str(step["id"]),
        )
        for step in entry["steps"]
    )
    found = {name: _contents({"pieces": names}, pieces) for name, names in entry["tables"].items()}
    tables = {name: contents[0] for name, contents in found.items() if contents}
    return Lesson(str(entry["title"]), steps, str(entry["introduction"]), tables)


def _dropped(entry: dict[str, Any], pieces: Mapping[str, bytes]) -> Dropped | None:
    if not (contents := _contents(entry, pieces)):
        return None
    return Dropped(dict(zip(entry["names"], contents, strict=True)), None, _query(entry["settings"]))


def _stands_for(stand_in: OwnDataSet, dataset: OwnDataSet, check: str | None) -> bool:
    """Whether the link's data set, made before the copy arrived, is this saved one."""
    if isinstance(stand_in, Drawn):
        return isinstance(dataset, Drawn) and stand_in.current.has_points_of(dataset.current)
    if isinstance(stand_in, Absent) and stand_in.check is None and isinstance(dataset, Upload):
        return set(stand_in.names) == set(dataset.files)
    return isinstance(stand_in, Absent) and stand_in.check == check


def _contents(entry: dict[str, Any], pieces: Mapping[str, bytes]) -> list[bytes]:
    """An entry's pieces, or nothing if one of them is lacking or damaged."""
    contents = []
    for name in entry.get("pieces", ()):
        unpacker = zlib.decompressobj()
        try:
            contents.append(unpacker.decompress(pieces.get(name, b""), MAX_BYTES))
        except zlib.error:
            return []
        if not unpacker.eof:
            return []
    return contents


def _query(saved: dict[str, list[str]]) -> Query:
    return {name: [str(text) for text in texts] for name, texts in saved.items() if texts}


def _compressed(make: Callable[[], bytes]) -> bytes:
    return zlib.compress(make(), 1)
