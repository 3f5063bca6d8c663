"""A lesson: steps of words, each with a link for its picture, and the tables that those links name."""

import re
import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from pathlib import PurePath
from urllib.parse import parse_qs, quote, urlencode

from fitscope.core.errors import InputError
from fitscope.core.tables import MAX_BYTES
from fitscope.pages.source.datasets import PASTED, Files, Upload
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
    id: str = field(default_factory=lambda: secrets.token_hex(4), compare=False, repr=False)

    @property
    def page(self) -> str:
        """The last part of the link's path, so that a whole address from the browser will do."""
        return self.link.partition("?")[0].rstrip("/").rpartition("/")[2]

    @cached_property
    def query(self) -> Query:
        return migrated(parse_qs(self.link.partition("?")[2], keep_blank_values=True))

    @property
    def is_question(self) -> bool:
        """Whether the link is one to Check my answer, which makes the step homework."""
        return self.page == "exercises" and self.query.get("question", [""])[-1] == "check"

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

    @cached_property
    def uploads(self) -> dict[str, Upload]:
        """Each table as an upload, which keeps its digest."""
        return {name: Upload({name: content}) for name, content in self.tables.items()}

    def without_lines(self) -> "Lesson":
        """A copy to edit, whose steps no longer stand anywhere in a file."""
        return replace(self, steps=tuple(replace(step, line=0) for step in self.steps))

    def file_names(self) -> list[str]:
        """The tables that the steps name."""
        return list(dict.fromkeys(name for step in self.steps for name in step.query.get("file", ())))

    def versions(self) -> dict[str, list[str]]:
        """The names that `with_tables` gave to each file that came in several versions."""
        names: dict[str, list[str]] = {}
        for name in self.tables:
            names.setdefault(re.sub(r" \(\d+\)(?=(\.[^.]*)?$)", "", name), []).append(name)
        return {name: given for name, given in names.items() if len(given) > 1}


def link_to(page: str, query: Query) -> str:
    return f"/{page}?{urlencode(query, doseq=True, safe=',∞', quote_via=quote)}"


def with_tables(lesson: Lesson, files: Files) -> tuple[Lesson, list[str]]:
    """The lesson with these files among its tables, and the names that they got there."""
    tables, names = dict(lesson.tables), []
    for name, content in files.items():
        path = PurePath("pasted.txt" if name == PASTED else re.sub(r"[/\\]", "_", name))
        # Some file systems ignore case, and these tables may be unpacked on one.
        taken = {other.lower() for other in tables if tables[other] != content}
        numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
        names.append(next(free for free in chain([path.name], numbered) if free.lower() not in taken))
        tables[names[-1]] = content
    check_size(sum(map(len, tables.values())))
    return replace(lesson, tables=tables), names


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LessonError(
            f"A lesson's tables can be {MAX_BYTES >> 20} MB in all. Keep fewer rows or columns."
        )
