"""A small table inside a link: its files as zlib-compressed JSON, in URL-safe Base64."""

import json

from fitscope.core import link_text
from fitscope.core.errors import InputError
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import Files, Upload
from fitscope.pages.source.selection import Needs, Selection, select
from fitscope.pages.state.cache import Cache, digest
from fitscope.pages.state.kinds import Query, written
from fitscope.pages.state.parameters import ON_PAGE
from fitscope.pages.state.settings import Settings

MOST_ROWS = 2000
TOO_LARGE = "These rows are too many for a link. Add the page to a lesson, and publish that."
_NEEDS = Needs(draws_rows=False)


def with_rows(page: str, link: Query, upload: Upload, cache: Cache) -> tuple[Query, list[str]]:
    """A link to an upload that carries the columns in use, and the names of those columns."""
    selection = _selection(page, link, upload, cache)
    source, data = selection.source, selection.data
    frames = {"train.csv": source.frame} | ({"test.csv": source.test} if source.test is not None else {})
    if sum(map(len, frames.values())) > MOST_ROWS:
        raise InputError(TOO_LARGE)
    flag = data.origin.table.split_column if selection.recipe.get("split") == "column" else None
    columns = [name for name in source.frame if name in (*data.columns, data.target, flag)]
    texts = {
        name if len(frames) > 1 else "table.csv": frame.filter(columns).to_csv(
            index=False, lineterminator="\n"
        )
        for name, frame in frames.items()
    }
    if (
        len(text := link_text.packed(json.dumps(texts, separators=(",", ":")).encode()))
        > link_text.MAX_LENGTH
    ):
        raise InputError(TOO_LARGE)
    # The smaller table may suggest other defaults, so every choice is spelled out.
    chosen = {name: selection.recipe.get(name) for name in ("target", "task", "features", "split", "scaling")}
    kept = {
        name: texts for name, texts in link.items() if ON_PAGE[page][name].group not in ("source", "reading")
    }
    spelled = {name: written(value) for name, value in chosen.items() if value}
    query = {"data": ["upload"], "header": ["1"], **spelled, **kept, "table": [text]}
    if _rows(_selection(page, query, Upload(files_in(text)), cache)) != _rows(selection):
        raise InputError("These rows would not be read the same from a link. Send the file itself.")
    return query, columns


def files_in(text: str) -> Files:
    try:
        return {name: content.encode() for name, content in json.loads(link_text.unpacked(text)).items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The rows in this link are incomplete or damaged.") from None


def _selection(page: str, link: Query, upload: Upload, cache: Cache) -> Selection:
    return select(loading.load(Settings(page, dict(link)), upload, cache), _NEEDS)


def _rows(selection: Selection) -> str:
    parts = selection.data.parts.values()
    return digest(selection.data.features, *(value for p in parts for value in (p.raw, p.y.tolist(), p.rows)))
