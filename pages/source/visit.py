"""One visitor's state: their workspace, their settings on each page, and the link that shows them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field

from fitscope.core.datasets import DATASETS
from fitscope.core.drawing import from_link
from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.source import arrivals, table_link
from fitscope.pages.source.datasets import Absent, BuiltIn, DataSet, Drawn, Upload
from fitscope.pages.source.workspace import Workspace
from fitscope.pages.state.kinds import Query, written
from fitscope.pages.state.parameters import ON_PAGE, PARAMETERS, RECIPE_GROUPS, migrated
from fitscope.pages.state.settings import Settings

# These say which data set a link is about. They are not settings of it.
_IDENTITY = ("data", "file", "check", "points", "table")
# These decide what the picture's axes are, so a zoom does not outlast a change of them.
_AXES = ("target", "features", "picture", "across", "up")
_KNOWN = {parameter.name for parameter in PARAMETERS}


@dataclass
class Visit:
    """`settings` are those of the current run. `place` is the page, or the exercise, that the run shows.

    `unusable` collects what the last link held that could not be used.
    """

    workspace: Workspace = field(default_factory=Workspace)
    scopes: defaultdict[str, Query] = field(default_factory=lambda: defaultdict(dict))
    settings: Settings = field(default_factory=lambda: Settings(""))
    page: str | None = None
    place: str = ""
    dataset: DataSet | None = None
    last_fitted: str | None = None  # the data set that a method's page showed last
    # By data set, the settings with which a method's page showed it last, for Check my answer.
    to_check: defaultdict[str, Query] = field(default_factory=lambda: defaultdict(dict))
    rows: int = 0  # how many rows the current run works on
    unusable: list[str] = field(default_factory=list)
    _followed: Query = field(default_factory=dict)
    _is_data_pending: bool = False

    def begin(self, page: str, query: Query, *, from_history: bool) -> None:
        """Start a run of a page. The address is obeyed on arrival; after that it only reports."""
        if from_history or self.page is None or (page != self.page and query):
            self.follow(page, query)
        elif page != self.page:
            self._followed, self._is_data_pending = {}, False
        self.page, self.place, self.dataset, self.rows = page, page, None, 0
        self.settings = Settings(page, _Scoped(self, page))

    def follow(self, page: str, query: Query) -> None:
        """Obey a link: on its page, every setting that it does not name returns to its default."""
        self._followed, self._is_data_pending = migrated(query), True
        self.unusable = [words.short(name) for name in self._followed if name not in _KNOWN]
        self.to_check.clear()
        self._replace(self.scopes["visit"], page, "visit")
        self._replace(self.scopes[page], page, "page")

    def open(
        self, default: str, offers: Callable[[DataSet], bool], suits: Callable[[DataSet], bool]
    ) -> DataSet:
        """The data set to show: the latest choice that was made here or that `suits`, else the `default`."""
        workspace = self.workspace
        if self._is_data_pending and "data" in self._followed:
            linked = self._linked_dataset()
            if linked and offers(linked):
                workspace.choose(linked.id, self.place)
            else:
                self.unusable.append(f"data={words.short(self._followed['data'][-1])}")
                self._is_data_pending = False
        arrivals.admit(workspace, self.place)
        choices = ((workspace.get(dataset_id), place) for dataset_id, place in workspace.chosen)
        suited = (
            d for d, place in choices if offers(d) and (place == self.place or self._follows(d, place, suits))
        )
        self.dataset = dataset = next(suited, None) or workspace.get(default)
        assert isinstance(self.settings.given, _Scoped)
        self.settings.given.dataset_id = dataset.id
        if self._is_data_pending:
            self._replace(workspace.settings[dataset.id], self.settings.page, "data")
            self._is_data_pending = False
        return dataset

    def link(self, *, is_complete: bool = True) -> Query:
        """The link to what is on screen. A page that stopped early keeps the settings it did not reach."""
        settings = self.settings
        unread = {name: texts for name, texts in settings.given.items() if name not in settings.used}
        query = settings.link() if is_complete else unread | settings.link()
        return self._identity() | {name: texts for name, texts in query.items() if name not in _IDENTITY}

    def data_link(self) -> Query:
        """The part of the link that is about the data set, to take to another page."""
        on_page = ON_PAGE[self.settings.page]
        return {name: texts for name, texts in self.link().items() if on_page[name].scope != "page"}

    def finish(self, *, is_complete: bool) -> list[str]:
        """End a run. Gives the parts of a followed link that could not be used, and forgets them."""
        settings, unusable = self.settings, self.unusable
        for name, texts in settings.corrected.items():
            if self._followed.get(name) == texts:
                unusable.append(f"{name}={words.short(','.join(texts))}")
                settings.put(name, settings.link().get(name))
        self.unusable, self._is_data_pending = [], False
        if is_complete:
            self._followed = {}
        return unusable

    def _replace(self, scope: Query, page: str, kind: str) -> None:
        # A link that names no data set leaves alone what was set on the visitor's own.
        resets = kind != "data" or "data" in self._followed
        for name, parameter in ON_PAGE[page].items():
            if parameter.scope == kind:
                if resets:
                    scope.pop(name, None)
                if name in self._followed and name not in _IDENTITY:
                    scope[name] = self._followed[name]

    def _follows(self, dataset: DataSet, chosen_at: str, suits: Callable[[DataSet], bool]) -> bool:
        """Data that was chosen for one exercise is not taken up by another."""
        return suits(dataset) and (chosen_at in ON_PAGE or self.place in ON_PAGE)

    def _linked_dataset(self) -> DataSet | None:
        query, workspace = self._followed, self.workspace
        name, files, check = query["data"][-1], query.get("file", []), query.get("check", [None])[-1]
        if name in DATASETS:
            return BuiltIn(name)
        try:
            if name == "drawing" and "points" in query:
                return workspace.drawing_with(from_link(query["points"][-1]))
            if name == "upload" and "table" in query:
                carried = table_link.files_in(query["table"][-1])
                files, check = list(carried), arrivals.adopt(workspace, carried, query)
        except InputError:
            return None
        if name != "upload" and not (name == "drawing" and check):
            return None
        absent = Absent(name, files, check)
        found = (
            arrivals.find(workspace, absent, query)
            if name == "upload"
            else workspace.own.get(f"drawing-{check}")
        )
        if not found:
            workspace.add(absent)
        return found or workspace.own[absent.id]

    def _identity(self) -> Query:
        dataset = self.dataset
        identity: dict[str, object] = {}
        if isinstance(dataset, BuiltIn):
            identity = {"data": dataset.id}
        elif isinstance(dataset, Absent):
            identity = {"data": dataset.kind, "file": dataset.names, "check": dataset.check}
        elif isinstance(dataset, Upload):
            identity = {
                "data": "upload",
                "file": list(dataset.files),
                "check": self.workspace.checksum(dataset),
            }
        elif isinstance(dataset, Drawn):
            may_share = not dataset.is_private or self.settings.get("share")
            points = dataset.points_in_link() if may_share else None
            identity = {"data": "drawing", "points": points}
            if not points:
                identity |= {"file": dataset.title, "check": dataset.checksum}
        return {name: written(value) for name, value in identity.items() if value}


class _Scoped(MutableMapping[str, list[str]]):
    """A page's given values, each stored with what it belongs to: the visit, the page or the data set."""

    def __init__(self, visit: Visit, page: str) -> None:
        self._visit, self._page = visit, page
        self.dataset_id: str | None = None

    def _scope(self, name: str) -> Query:
        scope = ON_PAGE[self._page][name].scope
        if scope == "data":
            return self._visit.workspace.settings[self.dataset_id] if self.dataset_id else {}
        return self._visit.scopes["visit" if scope == "visit" else self._page]

    def __getitem__(self, name: str) -> list[str]:
        return self._scope(name)[name]

    def __setitem__(self, name: str, texts: list[str]) -> None:
        self._scope(name)[name] = texts
        if name in _AXES:
            self._scope(name).pop("zoom", None)
        # Once a visitor has adjusted a page's own data set, it is their choice and follows them.
        if self.dataset_id and ON_PAGE[self._page][name].group in RECIPE_GROUPS:
            self._visit.workspace.choose(self.dataset_id, self._visit.place)

    def __delitem__(self, name: str) -> None:
        del self._scope(name)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in ON_PAGE[self._page] if name in self._scope(name))

    def __len__(self) -> int:
        return sum(1 for _ in self)
