"""A visitor's lessons, and data sets with their settings and rows to predict. Only they remove one."""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakSet

from fitscope.core.datasets import DATASETS
from fitscope.core.drawing import Drawing, blank
from fitscope.core.errors import InputError
from fitscope.pages.source.datasets import BuiltIn, DataSet, Drawn, Files, OwnDataSet, Upload
from fitscope.pages.source.drafts import Draft
from fitscope.pages.source.lesson import Lesson
from fitscope.pages.source.loading import reading_options_in
from fitscope.pages.state import memory
from fitscope.pages.state.cache import SHARED, Cache
from fitscope.pages.state.kinds import Query

MOST_MEGABYTES = 200
# A drawing or a table from a course still works on a full server.
ALWAYS_TAKEN_BYTES = 200_000
_everyone: "WeakSet[Workspace]" = WeakSet()
_everyone_lock = threading.Lock()


class FullError(InputError):
    """The workspace has no room until the visitor removes a data set."""


@dataclass(eq=False)
class Dropped:
    """Files that are not a data set yet. They wait with the `error`, and with reading options of their own.

    They may complete the data set that was on screen, `beside`. `tried` is the options that last failed.
    """

    files: Files
    beside: str | None
    settings: Query = field(default_factory=dict)
    error: InputError | None = None
    tried: Query | None = None

    @cached_property
    def upload(self) -> Upload:
        return Upload(self.files)


@dataclass(eq=False)
class Workspace:
    """`settings` and `rows_to_predict` are by a data set's id, for built-in ones too.

    `chosen` holds ids, the latest choice first, each with the page or exercise on which it was chosen.
    """

    own: dict[str, OwnDataSet] = field(default_factory=dict)
    settings: defaultdict[str, Query] = field(default_factory=lambda: defaultdict(dict))
    rows_to_predict: dict[str, Dropped] = field(default_factory=dict)
    chosen: list[tuple[str, str]] = field(default_factory=list)
    waiting: list[Dropped] = field(default_factory=list)
    drafts: dict[str, Draft] = field(default_factory=dict)
    writing: str | None = None  # the draft that was open last, to which new steps go
    answer: str = ""  # the last one given to Check my answer
    cache: Cache = field(default_factory=Cache)

    def __post_init__(self) -> None:
        with _everyone_lock:
            _everyone.add(self)

    def get(self, dataset_id: str) -> DataSet:
        return BuiltIn(dataset_id) if dataset_id in DATASETS else self.own[dataset_id]

    def has(self, dataset_id: str | None) -> bool:
        return dataset_id in DATASETS or dataset_id in self.own

    @property
    def current_draft(self) -> Draft | None:
        return self.drafts.get(self.writing or "")

    def start_lesson(self, lesson: Lesson | None = None) -> Draft:
        """A new draft, empty or a copy of `lesson`. No other is replaced."""
        self.check_room(lesson.size if lesson else 0)
        draft = Draft(lesson.without_lines() if lesson else Lesson("My lesson"), on_file=lesson)
        self.drafts[draft.id], self.writing = draft, draft.id
        return draft

    def remove_lesson(self, draft_id: str) -> None:
        self.drafts.pop(draft_id, None)

    def cache_for(self, dataset: DataSet) -> Cache:
        return SHARED if isinstance(dataset, BuiltIn) else self.cache

    def titles(self) -> dict[str, str]:
        """The visitor's own data sets by id, numbered where they share a title."""
        titles, seen = {}, Counter[str]()
        for dataset_id, dataset in self.own.items():
            seen[dataset.title] += 1
            count = seen[dataset.title]
            titles[dataset_id] = dataset.title if count == 1 else f"{dataset.title} ({count})"
        return titles

    def checksum(self, upload: Upload) -> str:
        return upload.checksum(reading_options_in(self.settings[upload.id]))

    def uploads(self) -> dict[str, Upload]:
        """By their checksums."""
        return {self.checksum(own): own for own in self.own.values() if isinstance(own, Upload)}

    def choose(self, dataset_id: str, place: str) -> None:
        choice = dataset_id, place
        self.chosen = [choice, *(other for other in self.chosen if other != choice)]

    def add(self, dataset: OwnDataSet, *, in_place_of: OwnDataSet | None = None) -> None:
        """A data set that takes another's place inherits its settings, rows to predict and choices."""
        self.check_room(dataset.size, without=(dataset.id, in_place_of.id if in_place_of else ""))
        self.own.setdefault(dataset.id, dataset)
        if in_place_of and in_place_of.id != dataset.id:
            self.copy_settings(in_place_of.id, dataset.id)
            self.chosen = [(dataset.id if id_ == in_place_of.id else id_, at) for id_, at in self.chosen]
            self.remove(in_place_of.id)

    def copy_settings(self, source_id: str, target_id: str) -> None:
        self.settings[target_id] = dict(self.settings[source_id])
        if source_id in self.rows_to_predict:
            self.rows_to_predict[target_id] = self.rows_to_predict[source_id]

    def remove(self, dataset_id: str) -> None:
        for collection in (self.own, self.settings, self.rows_to_predict):
            collection.pop(dataset_id, None)
        self.chosen = [choice for choice in self.chosen if choice[0] != dataset_id]

    def size(self, without: tuple[str, ...] = ()) -> int:
        # Copies, because other visitors' threads ask too.
        taken = sum(dataset.size for dataset in list(self.own.values()) if dataset.id not in without)
        taken += sum(draft.lesson.size for draft in list(self.drafts.values()))
        return taken + sum(rows.upload.size for rows in list(self.rows_to_predict.values()))

    def check_room(self, size: int, without: tuple[str, ...] = ()) -> None:
        taken = self.size(without)
        if taken + size > MOST_MEGABYTES * 2**20:
            raise FullError(
                f"A visit can hold {MOST_MEGABYTES} MB of data. Yours has {taken / 2**20:.0f} MB, and this "
                f"is {size / 2**20:.0f} MB more. Remove a data set to make room."
            )
        with _everyone_lock:
            others = sum(workspace.size() for workspace in _everyone if workspace is not self)
        if size > ALWAYS_TAKEN_BYTES and others + taken + size > memory.LIMIT_BYTES // 2:
            raise FullError(
                "The server holds as much of its visitors' data as it has room for. Remove a data set, use a "
                f"file under {ALWAYS_TAKEN_BYTES // 1000} kB, or try again when others have left."
            )

    def start_drawing(self, task: str, place: str) -> Drawn:
        """A blank sheet, which is then the choice."""
        self.add(drawn := Drawn("Drawn points", [blank(task)]))
        self.choose(drawn.id, place)
        return drawn

    def drawing_with(self, points: Drawing) -> Drawn:
        """The drawing that has, or once had, these points, brought back to them; or else a new one."""
        drawings = [dataset for dataset in self.own.values() if isinstance(dataset, Drawn)]
        for drawn in drawings:
            if drawn.current.has_points_of(points):
                return drawn
        for drawn in drawings:
            if any(version.has_points_of(points) for version in drawn.versions):
                drawn.record(points)
                return drawn
        self.add(drawn := Drawn("Drawn points", [points]))
        return drawn
