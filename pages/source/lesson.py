"""A lesson: steps of words, each with a link for its picture, and the tables that those links name."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qs, quote, urlencode

from fitscope.core.errors import InputError
from fitscope.pages.source.datasets import Files
from fitscope.pages.state.kinds import Query
from fitscope.pages.state.parameters import migrated

MOST_STEPS = 50
MOST_CHOICES = 8


class LessonError(InputError):
    """A mistake in a lesson. The message says where it is, and how to mend it."""


@dataclass(frozen=True)
class Step:
    """`text`, `choices` and `answer` are Markdown. The `answer` waits for Reveal.

    `right` is the place of the right choice, if there is one. `link` is empty for a step of words alone, and
    `line` is where it stands in the lesson's file, or 0 if it came from none.
    """

    title: str
    text: str = ""
    link: str = ""
    choices: tuple[str, ...] = ()
    right: int | None = None
    answer: str = ""
    line: int = field(default=0, compare=False)

    @property
    def page(self) -> str:
        """The last part of the link's path, so that a whole address from the browser will do."""
        return self.link.partition("?")[0].rstrip("/").rpartition("/")[2]

    @cached_property
    def query(self) -> Query:
        return migrated(parse_qs(self.link.partition("?")[2], keep_blank_values=True))

    def mistake(self, message: object) -> LessonError:
        place = f"Line {self.line}, in the step" if self.line else "In the step"
        return LessonError(f"{place} “{self.title}”: {message}")


@dataclass(frozen=True)
class Lesson:
    """`introduction` is Markdown that stands before the first step. `tables` are files by their names."""

    title: str
    steps: tuple[Step, ...] = ()
    introduction: str = ""
    tables: Files = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(map(len, self.tables.values()))

    def file_names(self) -> list[str]:
        """The tables that the steps name."""
        return list(dict.fromkeys(name for step in self.steps for name in step.query.get("file", ())))


def link_to(page: str, query: Query) -> str:
    return f"/{page}?{urlencode(query, doseq=True, safe=',∞', quote_via=quote)}"
