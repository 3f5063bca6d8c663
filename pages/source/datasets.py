"""The kinds of data set. Each has an `id` of its own, to which its settings belong."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fitscope.core import tables
from fitscope.core.datasets import DATASETS, Dataset
from fitscope.core.drawing import Drawing, to_link
from fitscope.pages.charts import words
from fitscope.pages.state.cache import digest

Files = dict[str, bytes]
PASTED = "pasted text"
MOST_VERSIONS = 100
MOST_ROWS_IN_VERSIONS = 2_000_000


@dataclass(frozen=True)
class BuiltIn:
    id: str

    @property
    def defaults(self) -> Dataset:
        return DATASETS[self.id]

    @property
    def title(self) -> str:
        return self.defaults.title


@dataclass(frozen=True)
class Upload:
    """Files as they were dropped in or pasted. `roles` says what each turned out to be, by its name."""

    files: Files
    roles: dict[str, str] = field(default_factory=dict)
    _checksums: dict[str, str] = field(default_factory=dict)

    @cached_property
    def digests(self) -> dict[str, str]:
        return {name: digest(content) for name, content in self.files.items()}

    @cached_property
    def file_checksums(self) -> dict[str, str]:
        return {name: tables.checksum(content) for name, content in self.files.items()}

    @cached_property
    def id(self) -> str:
        return "upload-" + digest(sorted(self.digests.items()))[:12]

    @property
    def title(self) -> str:
        return _title(list(self.files))

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def checksum(self, reading_options: dict[str, Any]) -> str:
        """The link's `check`, which tells these files from others of the same names."""
        if repr(reading_options) not in self._checksums:
            names = sorted(self.files)
            parts = [*(self.files[name] for name in names), [self.roles.get(name) for name in names]]
            self._checksums[repr(reading_options)] = digest(*parts, reading_options)[:8]
        return self._checksums[repr(reading_options)]


@dataclass
class Drawn:
    """A drawing, with the versions that Undo goes back through. A copy of an upload `is_private`."""

    title: str
    versions: list[Drawing]
    is_private: bool = False
    # The link's `check`, where the link does not carry the points. It says nothing about them.
    checksum: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def id(self) -> str:
        return f"drawing-{self.checksum}"

    @property
    def current(self) -> Drawing:
        return self.versions[-1]

    @property
    def size(self) -> int:
        return sum(version.x.nbytes + version.y.nbytes for version in self.versions)

    def points_in_link(self) -> str | None:
        return to_link(self.current)

    def record(self, drawing: Drawing) -> None:
        self.versions.append(drawing)
        kept = max(2, min(MOST_VERSIONS, MOST_ROWS_IN_VERSIONS // max(1, len(drawing.y))))
        del self.versions[1:-kept]

    def undo(self) -> None:
        if len(self.versions) > 1:
            self.versions.pop()

    def reset(self) -> None:
        """Back to the first version, in one step that can itself be undone."""
        self.record(self.versions[0])


@dataclass
class Absent:
    """Files or a drawing that a link names, but that this visitor has not got. `arrived` is some of them."""

    kind: str  # "upload" or "drawing"
    names: list[str]
    check: str | None
    arrived: Files = field(default_factory=dict)

    @property
    def id(self) -> str:
        return "absent-" + digest(self.kind, sorted(self.names), self.check)[:12]

    @property
    def title(self) -> str:
        return f"{_title(self.names or ['The link’s file'])} (not here)"

    @property
    def size(self) -> int:
        return sum(map(len, self.arrived.values()))


OwnDataSet = Upload | Drawn | Absent
DataSet = BuiltIn | OwnDataSet


def digest_of(drawing: Drawing) -> str:
    return digest(*vars(drawing).values())


def _title(names: list[str]) -> str:
    if len(names) > 2:
        return f"{words.short(names[0], 40)} and {len(names) - 1} more"
    return " + ".join(words.short(name, 40) for name in names)
