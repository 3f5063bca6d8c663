"""What is on screen, as a lesson's step with its data."""

from itertools import chain, count

from fitscope.core.tables import to_csv
from fitscope.pages.source.datasets import Drawn, Files, Upload
from fitscope.pages.source.drafts import Draft
from fitscope.pages.source.lesson import Step, link_to, with_tables
from fitscope.pages.source.visit import Visit
from fitscope.pages.state.kinds import Query, written
from fitscope.pages.state.parameters import IN_LESSONS

# These are about the visit, or about files that the lesson now holds itself.
_NOT_CAPTURED = ("data", "file", "check", "points", "share", "present", "edit", "predict_with", "positive")


def add(visit: Visit, draft: Draft, title: str) -> None:
    link, taken = _link(visit, draft, {}), {step.title for step in draft.lesson.steps}
    titles = chain([title], (f"{title} ({number})" for number in count(2)))
    title = next(free for free in titles if free not in taken)
    draft.insert(len(draft.lesson.steps), Step(title, link=link))
    _open_at(visit, draft, draft.lesson.steps[-1])


def replace_picture(visit: Visit, draft: Draft, step: Step, title: str) -> None:
    """The step keeps its words and its controls. It gets the `title` only if its own was automatic too."""
    before, kept = draft.lesson, {name: texts for name, texts in step.query.items() if name in IN_LESSONS}
    is_automatic = step.title.startswith(f"{title.partition(': ')[0]}: ")
    draft.change_step(step.id, link=_link(visit, draft, kept), title=title if is_automatic else step.title)
    draft.drop_unused_tables(undo_to=before)
    _open_at(visit, draft, step)


def _open_at(visit: Visit, draft: Draft, step: Step) -> None:
    """Adjusting is over, and the Lessons page is to show this step when the visitor next goes there."""
    draft.adjusted = None
    visit.scopes["lessons"] |= {"lesson": [draft.id], "step": written((draft.place_of(step.id) or 0) + 1)}


def _link(visit: Visit, draft: Draft, more: Query) -> str:
    """The link to what is on screen. The files that it names become tables of the draft."""
    link, dataset = visit.link(), visit.dataset
    source: Query = {name: link[name] for name in link.keys() & {"data"}}
    files: Files = dataset.files if isinstance(dataset, Upload) else {}
    if isinstance(dataset, Upload):
        # A lesson is kept for years, so it does not rely on a guess.
        source |= {name: written(visit.settings.used[name].value) for name in ("target", "task")}
    elif isinstance(dataset, Drawn) and (points := dataset.points_in_link()):
        more = more | {"points": [points]}
    elif isinstance(dataset, Drawn):
        files = {"points.csv": to_csv(dataset.current.to_download("none"))}
        source = {"data": ["upload"], "target": [dataset.current.names[-1]]}
    if files:
        lesson, names = with_tables(draft.lesson, files)
        draft.change(tables=lesson.tables)
        source = {"data": ["upload"], "file": names} | source
    settings = {name: texts for name, texts in link.items() if name not in _NOT_CAPTURED}
    return link_to(visit.settings.page, source | settings | more)
