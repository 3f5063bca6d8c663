"""Which column of an export holds the student's id, the seed, and each question's answers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from fitscope.core.errors import InputError
from fitscope.pages.charts import words
from fitscope.pages.marking.homework import SEED, Question
from fitscope.pages.offline import markup

# Matched against a column's name in lower case, with single spaces between its words.
_IDS = (
    r"(your )?(student|candidate|matriculation|registration|roll|exam) ?(id|number|no|nr)( number)?",
    r"id ?number|sis (user )?id|uid|matrikelnummer",
    r"(.* )?student (id|number)( .*)?",
    r"id|user ?name|login( id)?|net ?id",
)
_EMAIL = r"(your )?e ?mail( address)?"
_PART_OF_NAME = r"(first|last|given|family|sur) ?name"
_BOOKKEEPING = (
    r"time ?stamp|date|time|(start|completion|last modified) time|submitted|attempt|score|total points"
)
_MOMENT = re.compile(r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\.?,?[ T]\d\d?:\d\d")
# The columns that a quiz adds beside each answer.
_ABOUT_AN_ANSWER = re.compile(r"(points|feedback) - .*|.*(\[score\]|\[feedback\]| feedback)", re.I | re.S)
# Canvas puts its own number before a question.
_NUMBERING = re.compile(r"^\d+[:.)]\s+")
_NAME_LENGTH = 2000


class Match(IntEnum):
    """How a column's name shows its question, from the weakest sign to the strongest."""

    POSITION = 1
    TEXT = 2
    CONTAINS = 3
    LABEL = 4
    BEGINS = 5
    WORDS = 6
    EXACT = 7


@dataclass(frozen=True)
class Column:
    place: int
    match: Match

    @property
    def is_guess(self) -> bool:
        return self.match < Match.LABEL


def answer_columns(
    names: Sequence[str], first_row: Sequence[str], questions: Sequence[Question]
) -> dict[str, list[Column]]:
    """The columns that suit each question best, by its heading. A column suits at most one question."""
    first_cells = dict(zip(names, first_row, strict=False))
    responses = [name for name in names if re.fullmatch(r"Response \d+", name)]
    found: dict[str, list[Column]] = {}
    for place, name in enumerate(names):
        if not name:
            continue
        # Moodle numbers its columns, and may give each question's text in a column of its own.
        stated = first_cells.get(name.replace("Response", "Question")) if name in responses else None
        claim = _claim(name, questions) or (_claim(stated, questions) if stated else None)
        if claim:
            found.setdefault(claim[0].heading, []).append(Column(place, claim[1]))
    if not found and len(responses) == len(questions):
        return {
            question.heading: [Column(names.index(name), Match.POSITION)]
            for question, name in zip(questions, responses, strict=True)
        }
    return {
        heading: [column for column in columns if column.match == max(other.match for other in columns)]
        for heading, columns in found.items()
    }


def seed_column(names: Sequence[str], free: Sequence[int]) -> int | None:
    """Among the `free` columns, the one named seed, or else the one whose name has that word."""
    free = [place for place in free if not _ABOUT_AN_ANSWER.fullmatch(names[place])]
    found = [place for place in free if _plain(names[place]) == SEED]
    found = found or [place for place in free if SEED in _plain(names[place]).split()]
    if len(found) > 1:
        raise InputError(
            f"The columns {listed(names, found)} could each hold the seed. Keep that word in one."
        )
    return found[0] if found else None


def id_column(names: Sequence[str], rows: Sequence[Sequence[str]], free: Sequence[int]) -> int | None:
    """A column named like an id; or else the first that is not the form's own, unless it is half a name."""
    plain = [_plain(name) for name in names]

    def is_usable(place: int) -> bool:
        cells = [row[place] for row in rows if place < len(row) and row[place] not in ("", "anonymous")]
        # Microsoft Forms counts its responses under ID.
        is_counter = plain[place] == "id" and "start time" in plain
        is_bookkeeping = re.fullmatch(_BOOKKEEPING, plain[place]) or _ABOUT_AN_ANSWER.fullmatch(names[place])
        return 2 * len(cells) >= len(rows) > 0 and not (
            is_counter or is_bookkeeping or _MOMENT.match(cells[0])
        )

    def named(pattern: str) -> list[int]:
        return [place for place in usable if re.fullmatch(pattern, plain[place])]

    usable = list(filter(is_usable, free))
    first = [place for place in usable[:1] if place not in named(_PART_OF_NAME)]
    return next(
        iter([*(place for pattern in _IDS for place in named(pattern)), *first, *named(_EMAIL), *usable]),
        None,
    )


def names_a_student(name: str) -> bool:
    """Whether a column of this name belongs to a class list."""
    return bool(re.fullmatch("|".join([*_IDS, _EMAIL, _PART_OF_NAME, "name|student", SEED]), _plain(name)))


def listed(names: Sequence[str], places: Sequence[int]) -> str:
    return words.series(quoted(names[place]) for place in places)


def quoted(text: str, most: int = 60) -> str:
    return f"“{words.short(' '.join(text.split()), most)}”"


def _claim(name: str, questions: Sequence[Question]) -> tuple[Question, Match] | None:
    """The one question that a name shows best. Of two headings that it holds, the longer counts."""
    name = name[:_NAME_LENGTH]
    claims = [
        ((match, len(question.heading) if match == Match.BEGINS else 0), question)
        for question in questions
        if (match := _match(name, question))
    ]
    best = [(question, rank[0]) for rank, question in claims if rank == max(rank for rank, _ in claims)]
    return best[0] if len(best) == 1 else None


def _match(name: str, question: Question) -> Match | None:
    if name.casefold().split() in (
        question.heading.casefold().split(),
        question.step.title.casefold().split(),
    ):
        return Match.EXACT
    heading, forms = _plain(question.heading), (_plain(name), _plain(_NUMBERING.sub("", name)))
    if not heading or not forms[1] or _ABOUT_AN_ANSWER.fullmatch(name):
        return None
    if heading in forms:
        return Match.WORDS
    if any(form.startswith(f"{heading} ") for form in forms):
        return Match.BEGINS
    label = heading.split()[0]
    if re.fullmatch(r"[a-z]+\d+[a-z]?", label) and forms[1].split()[0] == label:
        return Match.LABEL if forms[1] == label else Match.CONTAINS
    if len(heading) > 1 and f" {heading} " in f" {forms[0]} ":
        return Match.CONTAINS
    text = _plain(markup.plain(question.step.text.partition("\n\n")[0].replace("\n", " ")))
    return Match.TEXT if text and f"{forms[1]} ".startswith(f"{text} ") else None


def _plain(name: str) -> str:
    """Lower-case words and numbers. A number keeps its sign and its point, so that 1 and -1 differ."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("−", "-")
    return " ".join(re.findall(r"(?:(?<!\w)-(?=\d))?[^\W_]+(?:(?<=\d)\.\d+)*", text))
