"""The tables to hand out: for each question, exactly the rows on which a student is marked."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from fitscope.core import progress
from fitscope.core.errors import InputError
from fitscope.core.tables import to_csv
from fitscope.pages.charts import words
from fitscope.pages.marking.columns import quoted
from fitscope.pages.marking.homework import Question
from fitscope.pages.marking.submissions import Submission, Submissions

MOST_ZIPPED_MEGABYTES = 100


class DataFiles:
    """Gives each file's path and content. Afterwards, `warnings` says who got no file, and why.

    With seeds, each student has a folder such as `007_seed_12`. Without them, one set of files serves all.
    """

    def __init__(self, questions: Sequence[Question], submissions: Submissions | None) -> None:
        self.questions = questions
        is_seeded = submissions and submissions.has_seeds and any(q.takes_seed for q in questions)
        self.students = submissions.rows if submissions and is_seeded else []
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        names = [_safe(question.heading.removesuffix(".csv")) for question in self.questions]
        if len({name.casefold() for name in names}) < len(names):
            names = [f"{number}_{name}" for number, name in enumerate(names, 1)]
        shared = cache(lambda place: to_csv(self.questions[place].data_file(None)))
        if not self.students:
            yield from ((f"{name}.csv", shared(place)) for place, name in enumerate(names))
        seeded, folders = next((q for q in self.questions if q.takes_seed), self.questions[0]), set()
        for number, student in enumerate(self.students):
            try:
                if student.fault:
                    raise InputError(student.fault)
                seed = student.seed_for(seeded)
                with progress.step(number, len(self.students)):
                    files = [
                        to_csv(question.data_file(seed)) if question.takes_seed else shared(place)
                        for place, question in enumerate(self.questions)
                    ]
            except InputError as error:
                self.warnings.append(f"{_who(student)} gets no data files. {error}")
                continue
            # Folders of one name have one seed, and so the same files.
            if (folder := f"{_safe(student.id)}_seed_{seed}").casefold() not in folders:
                folders.add(folder.casefold())
                yield from ((f"{folder}/{name}.csv", file) for name, file in zip(names, files, strict=True))


def without_answer(questions: Sequence[Question], submissions: Submissions | None) -> list[str]:
    """A warning for each question that has no answer on some student's data."""
    warnings = []
    for place, question in enumerate(questions):
        seeds: set[int | None] = set() if submissions else {None}
        for row in submissions.rows if submissions else []:
            with suppress(InputError):  # a bad seed has its own warning
                seeds.add(row.seed_for(question))
        reasons = {}
        for number, seed in enumerate(sorted(seeds, key=lambda seed: seed or 0)):
            try:
                with progress.step(place * len(seeds) + number, len(questions) * len(seeds)):
                    question.check_has_answer(seed)
            except InputError as error:
                reasons[seed] = str(error)
        if reasons:
            share = f"{len(reasons):,} of {words.count(len(seeds), 'seed')}"
            where = "" if None in reasons else f" for {share}: {words.series(map(str, reasons), 20)}"
            warnings.append(
                f"{quoted(question.heading)} has no answer{where}. {next(iter(reasons.values()))}"
            )
    return warnings


def zipped(files: DataFiles) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, file in files:
            archive.writestr(path, file)
            if content.tell() > MOST_ZIPPED_MEGABYTES << 20:
                raise InputError(
                    f"The data files come to over {MOST_ZIPPED_MEGABYTES} MB. Write them with the command "
                    "fitscope mark and its option --data."
                )
    return content.getvalue()


def _who(student: Submission) -> str:
    return quoted(student.id) if student.id else f"Line {student.line:,}"


def _safe(text: str) -> str:
    """A name that is one plain part of a path on any system."""
    return "_".join(re.findall(r"[\w@]+(?:[.-][\w@]+)*", text))[:50] or "unnamed"
