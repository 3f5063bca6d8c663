"""From a data set and its settings to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fitscope.core import assemble, datasets
from fitscope.core.assemble import Assembly
from fitscope.core.drawing import Drawing
from fitscope.pages.source.datasets import PASTED, BuiltIn, DataSet, Drawn, Upload, digest_of
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.calls import Calls, Code
from fitscope.pages.state.kinds import Query
from fitscope.pages.state.parameters import AUTOMATIC
from fitscope.pages.state.settings import Settings


@dataclass(frozen=True)
class Source:
    """A data set's table. `assembly` is what an upload's files made, and `drawing` a drawing's points.

    `others` are the visitor's uploads by the `check` that links to each, for a fit that was pinned on one.
    """

    settings: Settings
    dataset: DataSet
    calls: Calls
    frame: pd.DataFrame
    assembly: Assembly | None = None
    drawing: Drawing | None = None
    others: Mapping[str, Upload] = field(default_factory=dict)

    @property
    def test(self) -> pd.DataFrame | None:
        """The second file's rows. They are test rows if they have the target, or else rows to predict."""
        if self.assembly is None:
            return None
        return self.assembly.to_predict if self.assembly.test is None else self.assembly.test


def upload_of(link: Query, source: Source) -> Upload | None:
    """The very files that a link was made from: those of `source`, or another of the visitor's uploads."""
    check = link.get("check", [""])[-1]
    if isinstance(source.dataset, Upload) and source.assembly:
        # A lesson's table has not been given its roles.
        own = source.dataset if source.dataset.roles else Upload(source.dataset.files, source.assembly.roles)
        if check in ("", own.checksum(reading_options_in(link))):
            return source.dataset
    return source.others.get(check)


def load(settings: Settings, dataset: BuiltIn | Upload | Drawn, cache: Cache) -> Source:
    calls = Calls(cache)
    if isinstance(dataset, Upload):
        assembly = read(dataset, reading_options(settings), calls)
        return Source(settings, dataset, calls, assembly.frame, assembly)
    if isinstance(dataset, Drawn):
        drawing = dataset.current
        key = digest_of(drawing)
        frame, statement = calls.keep(("drawing", key), lambda: _with_statement(drawing.frame()))
        calls.define(frame, Code("frame", key, (statement,), frozenset({"pandas"})))
        return Source(settings, dataset, calls, frame, drawing=drawing)
    defaults = dataset.defaults
    names = ("size", "noise", "seed") if defaults.generator else ()
    arguments = {name: settings.get(name, default=getattr(defaults, name)) for name in names}
    return Source(settings, dataset, calls, calls.run("frame", datasets.load, dataset.id, **arguments))


def draft(source: Source, drawing: Drawing) -> Source:
    """The table of a drawing in mid-drag. Nothing that is computed from it is kept, or exported."""
    calls, frame = Calls(Cache()), drawing.frame()
    calls.define(frame, Code("frame", "draft"))
    return Source(source.settings, source.dataset, calls, frame, drawing=drawing)


def read(upload: Upload, options: dict[str, Any], calls: Calls) -> Assembly:
    for name, content in upload.files.items():
        # A script finds a file by its name, but has to carry pasted text itself.
        if name == PASTED:
            calls.define(content, Code(repr(content), upload.digests[name]))
        else:
            check = f"tables.warn_if_changed({name!r}, {upload.file_checksums[name]!r})"
            calls.define(content, Code(repr(name), upload.digests[name], (check,), frozenset({"tables"})))
    assembly = calls.run("files", assemble.read_files, dict(sorted(upload.files.items())), **options)
    calls.define_attributes(assembly, ["frame", "test", "to_predict"])
    return assembly


def reading_options(settings: Settings) -> dict[str, Any]:
    """The keywords of `tables.read_table` for the options that the visitor has set."""
    texts = {
        name: settings.get(name) for name in ("sheet", "separator", "encoding", "decimal", "header", "skip")
    }
    options = {name: text for name, text in texts.items() if text != AUTOMATIC}
    if "header" in options:
        options["header"] = options["header"] == "1"
    if "skip" in options:
        options["skip_rows"] = int(options.pop("skip"))
    return options


def reading_options_in(query: Query) -> dict[str, Any]:
    """The same for a data set's stored settings, when it is not on screen."""
    return reading_options(Settings("data", query))


def _with_statement(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    cells = frame.astype(object).where(frame.notna(), None).to_dict("list")
    return frame, f"frame = pd.DataFrame({cells!r})"
