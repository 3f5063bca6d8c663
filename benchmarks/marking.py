"""`fitscope mark` on 200 students with six questions and seeds of their own, from start to finish."""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from fitscope.pages.lessons import reading, shipped, writing
from fitscope.pages.marking import homework
from fitscope.pages.marking.homework import Question
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.state.cache import Cache

STUDENTS = 200
# Each link, with as many numbers as its answer has.
MIXED = {
    "checking=knn&which=test&y_tie=0&to_k=15&data=titanic": 15,
    "checking=knn&which=train&y_tie=1&to_k=15&data=moons": 15,
    "checking=w_and_b&data=separable": 3,
    "checking=alphas&data=separable": 31,
    "checking=polynomial&which=test&to_degree=10&data=sine": 11,
    "checking=coefficients&to_degree=3&data=sine": 4,
}
SHEET_B_LENGTHS = [2, 4, 11, 11, 20, 20]


def answer(question: Question, seed: int, length: int) -> str:
    """Of five students, three are right, one is wrong in no known way, and one has them in reverse."""
    right = question.judges(seed)[0](" ".join(["0.123456"] * length)).expected
    numbers = {0: right * 0.83 + 0.01, 1: right[::-1]}.get(seed % 5, right)
    return ", ".join(f"{number:.6g}" for number in np.asarray(numbers))


def write_class(folder: Path, lesson: Lesson, lengths: list[int]) -> None:
    (folder / "homework.md").write_text(writing.markdown(lesson), "utf-8")
    questions = homework.questions_of(reading.from_path(folder / "homework.md"), Cache())
    with (folder / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["id", "seed", *(question.heading for question in questions)])
        for seed in range(1, STUDENTS + 1):
            answers = [
                answer(question, seed, length) for question, length in zip(questions, lengths, strict=True)
            ]
            table.writerow([f"{seed:04}", seed, *answers])


def timed(*arguments: str | Path) -> str:
    """The command's wall time and processor time, in a new process."""
    started, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        [sys.executable, "-m", "fitscope.cli", "mark", *arguments], check=True, capture_output=True
    )
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return f"{time.perf_counter() - started:.1f} s ({used:.1f} s of CPU)"


def main() -> None:
    steps = (
        Step(f"Q{number}", link=f"/exercises?question=check&{link}") for number, link in enumerate(MIXED, 1)
    )
    mixed = Lesson("k-NN on the Titanic and on moons, an SVM and polynomials", tuple(steps))
    print(f"| Six questions, {STUDENTS} seeds | Right | To mark | To write the data |\n|---|---|---|---|")
    for lesson, lengths in ((shipped.homework()["sheet_b"], SHEET_B_LENGTHS), (mixed, list(MIXED.values()))):
        with tempfile.TemporaryDirectory() as name:
            write_class(folder := Path(name), lesson, lengths)
            inputs = folder / "homework.md", folder / "answers.csv"
            times = timed(*inputs, "-o", folder / "marks.csv"), timed(*inputs, "--data", folder / "data")
            with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
                share = sum(int(row["total"]) for row in csv.DictReader(file)) / (STUDENTS * len(lengths))
        print(f"| {lesson.title} | {share:.0%} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
