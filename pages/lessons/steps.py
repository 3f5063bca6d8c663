"""From a step's link to its data set and its view. A link that does not mean what it says is a mistake."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from fitscope.core.answers import Verdict
from fitscope.core.datasets import DATASETS
from fitscope.core.drawing import from_link
from fitscope.core.errors import InputError, TimeLimitError
from fitscope.pages.charts import words
from fitscope.pages.compare import view as compare
from fitscope.pages.data.view import DataView
from fitscope.pages.exercises import check
from fitscope.pages.exercises.view import DEFAULT_DATA, QUESTIONS, ExerciseView
from fitscope.pages.frame.view import View
from fitscope.pages.knn.view import KnnView
from fitscope.pages.least_squares.view import LeastSquaresView
from fitscope.pages.offline import picture
from fitscope.pages.offline.picture import Picture
from fitscope.pages.regression.view import RegressionView
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import BuiltIn, Drawn, Files, Upload
from fitscope.pages.source.lesson import LessonError, Step
from fitscope.pages.source.selection import Needs, Selection, TargetUnsettled, select
from fitscope.pages.state.cache import SHARED, Cache
from fitscope.pages.state.kinds import Query
from fitscope.pages.state.link_tables import allowed_values
from fitscope.pages.state.parameters import IN_LESSONS, ON_PAGE
from fitscope.pages.state.settings import Settings
from fitscope.pages.svm.by_hand import ByHandView
from fitscope.pages.svm.view import SvmView

VIEWS: dict[str, type[View]] = {
    "knn": KnnView,
    "regression": RegressionView,
    "least_squares": LeastSquaresView,
    "svm": SvmView,
    "compare": compare.SideBySideView,
    "exercises": ExerciseView,
    "data": DataView,
}
# A link to one of these tabs is about its table.
TABS_OF_TABLES = ("numbers", "matrices", "coefficients", "rows")


@contextmanager
def reported(step: Step) -> Iterator[None]:
    """Any refusal inside becomes a mistake at this step's line."""
    try:
        yield
    except (LessonError, TimeLimitError):
        raise
    except InputError as error:
        raise step.mistake(error) from None


def view_of(page: str, query: Query, tables: Files, cache: Cache) -> View | None:
    """The view that a link shows. None for a part of Exercises that is a form, such as Check my answer."""
    settings = settings_of(page, query)
    view_class = VIEWS[page]
    if page == "exercises":
        if (question := QUESTIONS.get(settings.get("question"))) is None:
            check_values(settings)
            return None
        needs, default = question.needs, question.dataset
    else:
        needs, default = view_class.needs, view_class.default_data
    selection = selection_of(settings, dataset_of(query, tables, default), needs, cache)
    if page == "compare":
        view_class = compare.VIEWS[settings.get("tab")]
    if page == "svm" and settings.get("by_hand"):
        if not ByHandView.is_possible(selection):
            raise InputError("by_hand=1 needs two features, two classes and the linear kernel.")
        view_class = ByHandView
    view = view_class(selection)
    settings.get("hide")
    check_values(settings)
    return view


def check_of(query: Query, tables: Files, cache: Cache) -> tuple[Selection, Callable[[str], Verdict]]:
    """The rows of a link to Check my answer, and the function that judges an answer."""
    settings = settings_of("exercises", query)
    dataset = dataset_of(query, tables, DEFAULT_DATA)
    selection = check.with_used_feature(selection_of(settings, dataset, check.needs(settings), cache))
    judge = check.checker(selection)
    check_values(settings)
    return selection, judge


def picture_of(view: View, query: Query, room: int) -> Picture:
    """The view as it works without a server, with the link's `controls` and `omit`."""
    settings = Settings("lessons", query)
    controls, omitted = settings.get("controls"), settings.get("omit")
    check_values(settings)
    if settings.is_given("controls"):
        return picture.ahead(view, controls, omitted, room)
    ahead = picture.ahead(view, None, omitted, room)
    return ahead.with_tables() if query.get("tab", [""])[-1] in TABS_OF_TABLES else ahead


def settings_of(page: str, query: Query) -> Settings:
    """A link's settings, all of which its page must know."""
    if page not in VIEWS:
        raise InputError(f"There is no page “{words.short(page)}” to show. {_instead(page, list(VIEWS))}")
    known = [*ON_PAGE[page], *IN_LESSONS]
    for name in query:
        if name not in known:
            raise InputError(f"/{page} has no parameter “{words.short(name)}”. {_instead(name, known)}")
    return Settings(page, {name: texts for name, texts in query.items() if name != "check"})


def dataset_of(query: Query, tables: Files, default: str) -> BuiltIn | Upload | Drawn:
    name, files = query.get("data", ["upload" if "file" in query else default])[-1], query.get("file", [])
    if name == "drawing" and "points" in query:
        return Drawn("Drawn points", [from_link(query["points"][-1])])
    if name in DATASETS and not files:
        return BuiltIn(name)
    if name == "upload" and files:
        if missing := [f"“{words.short(file, 80)}”" for file in files if file not in tables]:
            raise InputError(f"The lesson lacks the table {words.series(missing)}. Open it with its tables.")
        return Upload({file: tables[file] for file in files})
    if name in ("upload", "drawing") or files:
        raise InputError("Name a table beside the lesson as data=upload&file=NAME.csv.")
    raise InputError(f"There is no data set “{words.short(name)}”. {_instead(name, list(DATASETS))}")


def selection_of(
    settings: Settings, dataset: BuiltIn | Upload | Drawn, needs: Needs, cache: Cache
) -> Selection:
    """The prepared rows. There is nobody to ask for the target, so the link must settle it."""
    source = loading.load(settings, dataset, SHARED if isinstance(dataset, BuiltIn) else cache)
    try:
        return select(source, needs)
    except TargetUnsettled as question:
        check_values(settings)
        columns = words.series(source.frame.columns, 20)
        reason = str(question) if question.task else "The table does not say which column is to be predicted."
        raise InputError(f"{reason} Name a column with target=. The columns are {columns}.") from None


def check_values(settings: Settings) -> None:
    """Where a page would fall back to a default with a note, a lesson must not teach other numbers."""
    for name, texts in settings.corrected.items():
        allowed = allowed_values(settings.used[name].parameter).replace("`", "")
        given = words.short(" and ".join(f"{name}={text}" for text in texts), 80)
        raise InputError(f"{given} cannot be used here. It can be: {allowed}.")


def _instead(given: str, known: list[str]) -> str:
    close = get_close_matches(given, known, 1)
    return f"{f'Did you mean “{close[0]}”? ' if close else ''}There are {', '.join(known)}."
