"""An answer that an independent solver computes from a student's own file is marked right."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from fitscope.pages.lessons import publishing, shipped
from fitscope.pages.marking import homework, submissions
from fitscope.pages.marking.data_files import DataFiles
from fitscope.pages.state.cache import Cache
from tests.marking.classes import as_csv, lesson_text, marked, outcome, questions_in
from tests.oracles.student_solutions import knn_mistakes, knn_residuals, polynomial_residuals

SEEDS = {"007": "3", "b@uni.example": "41"}


def solved(file, query):
    """The answer to a link's question, from nothing but the data file."""
    frame = pd.read_csv(io.BytesIO(file))
    kind, given = query["checking"][0], {name: texts[0] for name, texts in query.items()}
    train, asked = (frame[frame["set"] == name] for name in ("train", given.get("which", "train")))
    (x, y), (queries, truth) = (
        (rows.iloc[:, :-2].to_numpy(float), rows.iloc[:, -2].to_numpy()) for rows in (train, asked)
    )
    ks = range(1, int(given.get("to_k", 1)) + 1, int(given.get("step", 1)))
    if kind == "knn" and "y_tie" in given:
        # Floats do for whole numbers, and are much quicker.
        return knn_mistakes(x, y, queries, truth, ks, int(given["y_tie"]), floats=(x % 1 == 0).all()).tolist()
    if kind == "knn":
        return (knn_residuals(x, y, queries, truth, ks, floats=True) ** 2).mean(axis=1).tolist()
    if kind == "best_k":
        mistakes = knn_mistakes(x, y > 0, x, y > 0, ks, 1, skip_own_row=True)
        return " and ".join(str(k) for k, count in zip(ks, mistakes, strict=True) if count == mistakes.min())
    if kind == "polynomial":
        degrees = range(int(given["to_degree"]) + 1)
        return (polynomial_residuals(x[:, 0], y, queries[:, 0], truth, degrees) ** 2).mean(axis=1).tolist()
    if kind == "coefficients":
        return np.polyfit(x[:, 0], y, int(given["to_degree"])).tolist()
    if kind == "weight_matrix":
        return np.linalg.lstsq(np.c_[np.ones(len(x)), x], y[:, None] == np.unique(y))[0].round(6).tolist()
    svm = SVC(C=float(given.get("cost", 1e8)), kernel="linear", tol=1e-9).fit(x, y)
    if kind == "support_vectors":
        return sorted((svm.support_ + 1).tolist())
    if kind == "alphas":
        pairs = zip(svm.support_, svm.dual_coef_[0], strict=True)
        return ", ".join(f"alpha_{row + 1} = {abs(alpha):.5g}" for row, alpha in pairs)
    return f"w = {svm.coef_[0].tolist()}, b = {svm.intercept_[0]}"


def handed_in(questions):
    """The table of a class in which everyone solves their own files."""
    class_list = submissions.read(as_csv([["id", "seed"], *SEEDS.items()]), questions)
    files = dict(DataFiles(questions, class_list))
    assert len(files) == len(SEEDS) * len(questions)
    return [
        ["id", "seed", *(question.heading for question in questions)],
        *(
            [
                name,
                seed,
                *(
                    solved(files[f"{name}_seed_{seed}/{q.heading.replace(' ', '_')}.csv"], q.query)
                    for q in questions
                ),
            ]
            for name, seed in SEEDS.items()
        ),
    ]


@pytest.mark.parametrize("sheet", shipped.SHEETS)
def test_the_shipped_sheets_can_be_solved_from_their_files(sheet):
    questions = homework.questions_of(shipped.homework()[sheet], Cache())
    table = handed_in(questions)
    assert outcome(marked(table, questions)) == [(name, *[1] * len(questions)) for name in SEEDS]
    # A friend's answers are right only where the data is the same for all.
    table[1][2:] = table[2][2:]
    copied = outcome(marked(table, questions))[0][1:]
    assert [value == 1 for value in copied] == [not question.takes_seed for question in questions]


@pytest.mark.parametrize("sheet", shipped.SHEETS)
def test_the_shipped_sheets_publish(sheet):
    lesson = shipped.homework()[sheet]
    html = publishing.publish(lesson, Cache()).html
    assert all(step.title in html for step in lesson.steps)


def test_a_file_is_scaled_filled_and_coded_as_the_marking_is():
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"a": random.randint(0, 7, 60) * 1.0, "b": random.randint(0, 30, 60)})
    frame["colour"], frame["kind"] = random.choice(["red", "blue", "green"], 60), random.randint(0, 2, 60)
    frame.loc[::9, "a"] = np.nan
    own = "data=upload&file=own.csv&target=kind&split=random"
    links = {
        "Ties": f"checking=knn&which=test&y_tie=0&to_k=9&{own}&scaling=minmax",
        "Soft": "checking=w_and_b&cost=1&data=moons&size=40&scaling=standard",
        "Rows": "checking=support_vectors&data=separable&split=random",
        "One feature": "checking=coefficients&to_degree=2&data=auto&features=weight&features=year&using=year",
    }
    questions = questions_in(lesson_text(links), own=frame.to_csv(index=False).encode())
    assert outcome(marked(handed_in(questions), questions)) == [(name, 1, 1, 1, 1) for name in SEEDS]


def test_folders_have_safe_names_and_a_bad_seed_stops_nobody_else():
    questions = questions_in(
        lesson_text({"A/b": "checking=b&data=separable", "A b": "checking=w&data=six_points"})
    )
    rows = [["id", "seed"], ["../up", "1"], ["bad", "x"], ["../up", "1"], ["C:\\x", "2"]]
    files = DataFiles(questions, submissions.read(as_csv(rows), questions))
    assert [path for path, _ in files] == [
        f"{folder}/{name}.csv" for folder in ("up_seed_1", "C_x_seed_2") for name in ("1_A_b", "2_A_b")
    ]
    assert [warning.partition(".")[0] for warning in files.warnings] == ["“bad” gets no data files"]
