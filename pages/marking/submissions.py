"""The rows of a form's or a learning platform's export: who answered what, and on which seed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from fitscope.core.errors import InputError
from fitscope.core.tables.as_typed import TypedRow, read_as_typed, typed_rows
from fitscope.core.tables.grid import Grid
from fitscope.pages.charts import words
from fitscope.pages.marking import columns
from fitscope.pages.marking.columns import Column, Match, quoted
from fitscope.pages.marking.homework import SEED, Question
from fitscope.pages.state.parameters import LARGEST_SEED

MOST_ROWS = 5000
# Titles may stand above the header.
TOP_ROWS = 12
_WHOLE = re.compile(r"0*(\d{1,20})(?:[.,]0{1,2})?")


@dataclass(frozen=True)
class Submission:
    """`answers` lacks the questions whose cell is missing. `fault` says why the row cannot be trusted.

    It `is_listed` if its seed comes from a class list.
    """

    id: str
    line: int
    seed_text: str | None
    answers: dict[str, str]
    fault: str = ""
    is_listed: bool = False

    def seed_for(self, question: Question) -> int | None:
        """None where the question's own link decides the data."""
        if self.seed_text is None or not question.takes_seed:
            return None
        whole = _WHOLE.fullmatch(self.seed_text)
        if not whole or int(whole[1]) > LARGEST_SEED:
            given = f"is {quoted(self.seed_text, 20)}" if self.seed_text else "is missing"
            raise InputError(f"The seed {given}, and must be a whole number from 0 to {LARGEST_SEED}.")
        return int(whole[1])


@dataclass(frozen=True)
class Submissions:
    """`guessed` holds the questions whose column is a guess. `notes` says how the table was understood."""

    rows: list[Submission]
    names: list[str]
    id_name: str
    has_seeds: bool
    answered: list[str]
    guessed: list[str]
    notes: list[str]
    warnings: list[str]
    has_lost_cells: bool

    @property
    def is_class_list(self) -> bool:
        return self.has_seeds and not self.answered


def read(
    content: bytes,
    questions: Sequence[Question],
    id_name: str | None = None,
    class_list: Submissions | None = None,
) -> Submissions:
    """A table of answers, or a class list that has none yet. A `class_list`'s seeds overrule its own."""
    file = read_as_typed(content)
    header, rows = _header_and_rows(file.grids, questions)
    names = [" ".join(name.split()) for name in header.cells]
    found = _one_column_each(names, columns.answer_columns(names, rows[0].cells, questions))
    free = [place for place in range(len(names)) if place not in {column.place for column in found.values()}]
    seed = columns.seed_column(names, free)
    identity = _id_column(names, rows, [place for place in free if place != seed], id_name)
    # Some programs end every row with a separator, but not the header.
    usual_width = max(header.width, Counter(row.width for row in rows).most_common(1)[0][0])
    submissions = [
        Submission(
            row.cell(identity),
            row.line,
            None if seed is None else row.cell(seed),
            {
                heading: row.cell(column.place)
                for heading, column in found.items()
                if column.place < row.width
            },
            _fault(row, header, usual_width),
        )
        for row in rows
    ]
    source = "in the class list" if class_list else seed is not None and f"under {quoted(names[seed])}"
    notes = [*file.notes, *_notes(names, identity, source or "", found, questions)]
    guessed = [heading for heading, column in found.items() if column.is_guess]
    warnings = [
        f"The answers to {quoted(heading)} are guessed to be under {quoted(names[found[heading].place])}."
        for heading in guessed
    ]
    if class_list:
        submissions, differences = _with_listed_seeds(submissions, class_list.rows)
        warnings += differences
    return Submissions(
        submissions,
        names,
        names[identity] or "id",
        bool(source),
        list(found),
        guessed,
        notes,
        warnings,
        file.has_lost_cells,
    )


def blank_table(questions: Sequence[Question]) -> pd.DataFrame:
    """The columns that a table of answers should have."""
    seed = [SEED] if any(question.takes_seed for question in questions) else []
    return pd.DataFrame(columns=["id", *seed, *(question.heading for question in questions)])


def _with_listed_seeds(
    rows: list[Submission], listed: list[Submission]
) -> tuple[list[Submission], list[str]]:
    """The rows with the list's seeds, and warnings of those that it overrules or does not have."""

    def key(text: str) -> str:
        """A spreadsheet may have made 7 or 7.0 of 007."""
        return whole[1] if (whole := _WHOLE.fullmatch(text)) else text.casefold()

    seeds: dict[str, str] = {}
    for row in listed:
        if (
            row.id
            and row.seed_text
            and seeds.setdefault(key(row.id), key(row.seed_text)) != key(row.seed_text)
        ):
            raise InputError(f"The class list has two different seeds for {quoted(row.id)}. Keep one.")
    joined, overruled, unlisted = [], [], []
    for row in rows:
        seed = seeds.get(key(row.id))
        joined.append(replace(row, seed_text=seed or row.seed_text or "", is_listed=bool(seed)))
        if not seed:
            unlisted.append(quoted(row.id))
        elif row.seed_text and key(row.seed_text) != seed:
            overruled.append(f"{quoted(row.id)} ({seed}, not {words.short(row.seed_text)})")
    warnings = []
    if overruled:
        warnings.append(
            f"The class list overrules the seed that was typed for {words.series(overruled, 20)}."
        )
    if unlisted:
        warnings.append(f"The class list has no seed for {words.series(unlisted, 20)}.")
    return joined, warnings


def _header_and_rows(grids: Sequence[Grid], questions: Sequence[Question]) -> tuple[TypedRow, list[TypedRow]]:
    """The header is the top row that names most questions, however the lines have to be cut for that."""

    def likeness(candidate: tuple[Grid, list[TypedRow], int]) -> tuple[int, ...]:
        _, top, place = candidate
        row, following = top[place], top[min(place + 1, len(top) - 1)]
        known = len(columns.answer_columns(row.cells, following.cells, questions)) if row.width > 1 else 0
        known += sum(map(columns.names_a_student, row.cells))
        return known, row.width == following.width > 1, -row.line, row.width

    tops = [(grid, typed_rows(grid, TOP_ROWS)) for grid in grids]
    candidates = [(grid, top, place) for grid, top in tops for place in range(len(top))]
    if not candidates:
        raise InputError("The file is empty. Choose the one that holds the answers.")
    grid, _, place = max(candidates, key=likeness)
    header, *rows = typed_rows(grid, TOP_ROWS + MOST_ROWS + 1)[place:]
    if len(rows) > MOST_ROWS:
        raise InputError(f"The table has over {MOST_ROWS:,} rows, which is the limit. Split it in two.")
    # Two exports that were pasted together have their header twice.
    if not (rows := [row for row in rows if row.cells != header.cells]):
        raise InputError("The table has column names, but no row for any student.")
    return header, rows


def _one_column_each(names: list[str], found: dict[str, list[Column]]) -> dict[str, Column]:
    for heading, rivals in found.items():
        if len(rivals) > 1:
            raise InputError(
                f"The columns {columns.listed(names, [column.place for column in rivals])} could each hold "
                f"the answers to {quoted(heading)}. Give just one of them that name."
            )
    return {heading: column for heading, (column,) in found.items()}


def _id_column(names: list[str], rows: list[TypedRow], free: list[int], wanted: str | None) -> int:
    if wanted is not None:
        if wanted not in names:
            raise InputError(
                f"There is no column {quoted(wanted)}. There are {columns.listed(names, range(len(names)))}."
            )
        return names.index(wanted)
    if (place := columns.id_column(names, [row.cells for row in rows], free)) is None:
        raise InputError(
            "No column says whose answers these are. Add one named “id”, filled in for everyone."
        )
    return place


def _fault(row: TypedRow, header: TypedRow, usual_width: int) -> str:
    if len(row.cells) <= header.width and row.width <= usual_width:
        return ""
    return (
        f"Line {row.line:,} has {row.width:,} cells under {header.width:,} column names. An answer that "
        "holds the separator needs quotes around it."
    )


def _notes(
    names: list[str], identity: int, seed_source: str, found: dict[str, Column], questions: Sequence[Question]
) -> list[str]:
    notes = [
        f"The ids are under {quoted(names[identity])}." if names[identity] else "The ids' column has no name."
    ]
    seeded = [quoted(question.heading) for question in questions if question.takes_seed]
    if not seed_source:
        notes.append("There is no seed column, so everyone has the same data.")
    elif seeded:
        which = "every question" if len(seeded) == len(questions) else words.series(seeded)
        notes.append(f"The seeds {seed_source} decide the data of {which}.")
    else:
        notes.append("The seeds change nothing, as no question has generated data or a random split.")
    renamed = [
        f"{quoted(heading, 30)} under {quoted(names[column.place], 40)}"
        for heading, column in found.items()
        if not column.is_guess and column.match < Match.WORDS
    ]
    return [*notes, f"Found {words.series(renamed)}."] if renamed else notes
