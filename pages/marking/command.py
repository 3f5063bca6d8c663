"""The command `fitscope mark`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from fitscope.core import progress
from fitscope.core.tables import MAX_BYTES, to_csv
from fitscope.pages.charts import words
from fitscope.pages.lessons import publishing, reading
from fitscope.pages.lessons.command import mistakes_in
from fitscope.pages.marking import homework, marks, report, submissions
from fitscope.pages.marking.data_files import DataFiles, without_answer
from fitscope.pages.marking.homework import Question
from fitscope.pages.marking.submissions import Submissions
from fitscope.pages.state.cache import Cache

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
BAR_STEPS = 200


@click.command()
@click.argument("lesson_path", metavar="HOMEWORK", type=FILE)
@click.argument("paths", metavar="[ANSWERS] [CLASS_LIST]", type=FILE, nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The marks, as CSV. By default ANSWERS_marks.csv.",
)
@click.option(
    "--data",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each student's data files to this new folder. Without -o nothing is marked, so the "
    "CLASS_LIST alone will do.",
)
@click.option("--id", "id_name", metavar="COLUMN", help="The column of ids, if not the one that is found.")
def mark(
    lesson_path: Path, paths: tuple[Path, ...], output: Path | None, folder: Path | None, id_name: str | None
) -> None:
    """Mark a table of answers, with one row for each student. A class list gives the seeds by id."""
    if len(paths) > 2 or (not paths and (output or not folder)):
        raise click.UsageError(
            "Give one table of ANSWERS to mark, and perhaps a CLASS_LIST; or only --data to write the data "
            "files."
        )
    with mistakes_in(lesson_path):
        lesson = reading.from_path(lesson_path)
        questions = homework.questions_of(lesson, Cache())
    answers, class_list = _answers_and_class_list(paths, questions)
    if answers and not (output or folder):
        output = answers.with_name(f"{answers.stem}_marks.csv")
    with mistakes_in(lesson_path):
        inputs = [lesson_path, *paths, *(lesson_path.parent / name for name in lesson.tables)]
        _check_outputs(output, folder, [path for path in inputs if path.exists()])
    table = _read(answers, questions, id_name, class_list) if answers else None
    if table:
        click.echo(" ".join(table.notes))
    for warning in without_answer(questions, class_list or table):
        click.echo(f"Beware: {warning}", err=True)
    if answers and table and output:
        with mistakes_in(answers), _progress_bar("Marking"):
            marked = marks.mark(questions, table)
        with mistakes_in(output):
            publishing.write_whole(output, to_csv(report.table(marked)).decode())
        _print_summary(marked)
        click.echo(f"Wrote {output}.")
    if folder:
        with mistakes_in(folder):
            _write_data(folder, DataFiles(questions, class_list or table))


def _read(
    path: Path, questions: list[Question], id_name: str | None = None, class_list: Submissions | None = None
) -> Submissions:
    with mistakes_in(path), path.open("rb") as file:
        return submissions.read(file.read(MAX_BYTES + 1), questions, id_name, class_list)


def _answers_and_class_list(
    paths: tuple[Path, ...], questions: list[Question]
) -> tuple[Path | None, Submissions | None]:
    """Two tables may come in either order."""
    if len(paths) < 2:
        return next(iter(paths), None), None
    for answers, other in (paths, paths[::-1]):
        if (table := _read(other, questions)).is_class_list:
            return answers, table
    raise click.UsageError("One of two tables must be a class list, with ids and seeds but no answers.")


def _check_outputs(output: Path | None, folder: Path | None, inputs: list[Path]) -> None:
    if output and output.exists() and any(output.samefile(path) for path in inputs):
        raise click.BadParameter(
            "That file is read for the marking. Give the marks another name.", param_hint="-o"
        )
    if output and output.suffix.lower() != ".csv":
        raise click.BadParameter("The marks are a CSV file, so it must end in .csv.", param_hint="-o")
    if output and not output.parent.is_dir():
        raise click.BadParameter(f"There is no folder {output.parent}.", param_hint="-o")
    if folder and folder.exists() and (any(folder.iterdir()) or (output and output.parent.samefile(folder))):
        raise click.BadParameter(
            "Name a new folder, so that it holds nothing but these data files.", param_hint="--data"
        )


def _write_data(folder: Path, files: DataFiles) -> None:
    """The folder appears complete or not at all."""
    goal, count = folder.resolve(), 0
    goal.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=goal.parent, prefix=".") as scratch, _progress_bar("Writing data"):
        (partial := Path(scratch) / "data").mkdir()
        for name, content in files:
            (partial / name).parent.mkdir(exist_ok=True)
            (partial / name).write_bytes(content)
            count += 1
        if goal.exists():
            goal.rmdir()
        partial.rename(goal)
    click.echo(f"Wrote {words.count(count, 'data file')} to {folder}.")
    for warning in files.warnings:
        click.echo(f"Beware: {warning}", err=True)


def _print_summary(marked: marks.Marks) -> None:
    summary = report.summary(marked).drop(columns=report.SLIPS).set_index("Question").rename_axis(None)
    click.echo(f"\n{summary.to_string(formatters={report.SHARE_RIGHT: words.percent})}\n")
    for heading, cells in marked.by_question.items():
        if slips := report.slips(cells):
            click.echo(f"Commonest slips in {heading}:")
            click.echo("".join(f"{count:6,}  {slip}\n" for slip, count in slips))
    for warning in report.warnings(marked):
        click.echo(f"Beware: {warning}", err=True)
    click.echo(report.headline(marked))


@contextmanager
def _progress_bar(label: str) -> Iterator[None]:
    with (
        click.progressbar(length=BAR_STEPS, label=label, file=sys.stderr) as bar,
        progress.listening(lambda fraction: bar.update(max(0, int(fraction * BAR_STEPS) - bar.pos))),
    ):
        yield
