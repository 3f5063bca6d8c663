"""Views without Streamlit: their scripts, captions and exports, and what they cache."""

import ast
import io
import re

import numpy as np
import pandas as pd
import pytest

from fitscope.core import svm
from fitscope.core.errors import InputError, TimeLimitError
from fitscope.core.tables import to_csv
from fitscope.pages.compare.view import BiasVarianceView, LearningView, SideBySideView, ValidationView
from fitscope.pages.data.view import DataView
from fitscope.pages.exercises.view import QUESTIONS, ExerciseView
from fitscope.pages.frame import predictions
from fitscope.pages.knn.view import KnnView
from fitscope.pages.least_squares.view import LeastSquaresView
from fitscope.pages.offline import report
from fitscope.pages.regression.view import RegressionView
from fitscope.pages.source import remarks
from fitscope.pages.source.datasets import PASTED, Upload
from fitscope.pages.svm.by_hand import ByHandView
from fitscope.pages.svm.view import SvmView
from tests.pages.visitor import Visitor, value

AWKWARD = ['it\'s "x"\\', '=1+1 """; import os', "{y}\u00e9"]


def awkward_file(target):
    noise = np.random.default_rng(0).normal(size=(80, 3)).round(3)
    total = noise.sum(axis=1).round(3)
    labels = np.where(total > 0, "=up", "it's down") if target == "classes" else total
    frame = pd.DataFrame(dict(zip(AWKWARD, [noise[:, 0], noise[:, 1], labels], strict=True)))
    return "o'dd name.csv", frame.to_csv(index=False)


@pytest.fixture
def printed(capsys, tmp_path, monkeypatch):
    """Runs a view's script in a folder that holds its files."""

    def run(view):
        monkeypatch.chdir(tmp_path)
        for name, content in getattr(view.selection.source.dataset, "files", {}).items():
            if name != PASTED:
                (tmp_path / name).write_bytes(content)
        exec(view.script(), {})
        return capsys.readouterr().out

    return run


def shown_errors(view):
    frames = view.scene().frames_at({slider.key: slider.step for slider in view.sliders})
    cards = [card for frame in frames for card in frame.headlines]
    return [
        value(card.value) for card in cards if card.label.lower().endswith(("training error", "test error"))
    ]


@pytest.mark.parametrize(
    ("view_class", "data", "parameters"),
    [
        (KnnView, "classes", {"k": 4, "weights": "distance", "metric": "manhattan", "y_tie": "it's down"}),
        (KnnView, "titanic", {"k": 8, "y_tie": 1, "missing": "drop"}),
        (RegressionView, "numbers", {"k": 3, "aggregate": "median"}),
        (RegressionView, "sine", {"degree": 12, "ridge": "0.001"}),
        (LeastSquaresView, "classes", {"degree": 3}),
        (SvmView, "classes", {"kernel": "rbf", "C": 10}),
        (SvmView, "penguins", {"pair": "2-3"}),
        (SvmView, "separable", {"split": "random"}),
    ],
)
def test_the_script_prints_the_views_errors(printed, view_class, data, parameters):
    if data in ("classes", "numbers"):
        name, content = awkward_file(data)
        data, parameters = Upload({name: content.encode()}), parameters | {"target": AWKWARD[-1]}
    view = view_class.of(data, **parameters)
    output = printed(view)
    lines = [ast.literal_eval(found) for found in re.findall(r"On the page.*?: (\{.*\})", output)]
    errors = [error for line in lines for error in list(line.values())[:2]]
    errors = errors or [float(rate) for rate in re.findall(r"error: (\S+)", output)]
    assert len(errors) >= 2
    assert errors == pytest.approx(shown_errors(view), rel=1e-3, abs=6e-4)


def test_the_script_says_if_its_file_is_another_version(printed, tmp_path, capsys):
    name, content = awkward_file("classes")
    view = KnnView.of(Upload({name: content.encode()}), target=AWKWARD[-1])
    assert "differs" not in printed(view)
    (tmp_path / name).write_text(content.replace("0.", "1.", 1), "utf-8")
    exec(view.script(), {})
    assert capsys.readouterr().out.startswith(f"“{name}” differs")


def test_the_page_names_the_file_that_tests():
    content = awkward_file("classes")[1].splitlines(keepends=True)
    files = {"a.csv": "".join(content[:51]).encode(), "b.csv": "".join(content[:1] + content[51:]).encode()}
    view = KnnView.of(Upload(files), target=AWKWARD[-1])
    assert "The test rows are those of “b.csv”." in remarks.subject(view.selection)


@pytest.mark.parametrize(
    ("view_class", "target", "parameters"),
    [
        (KnnView, "classes", {"k": 4, "y_tie": "it's down", "scaling": "minmax", "metric": "manhattan"}),
        (LeastSquaresView, "classes", {"degree": 2}),
        (SvmView, "classes", {"kernel": "rbf", "scaling": "standard"}),
        (SideBySideView, "classes", {"folds": 2, "scaling": "standard"}),
        (RegressionView, "numbers", {"aggregate": "median"}),
        (RegressionView, "numbers", {"features": AWKWARD[:1], "ridge": 0.1, "weights": "distance"}),
    ],
)
def test_the_script_predicts_new_rows_as_the_page_does(tmp_path, monkeypatch, view_class, target, parameters):
    name, content = awkward_file(target)
    view = view_class.of(Upload({name: content.encode()}), target=AWKWARD[-1], **parameters)
    new = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 2)).round(3), columns=AWKWARD[:2])
    new.iloc[0, 0] = np.nan
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(content, "utf-8")
    new[AWKWARD[1::-1]].to_csv("new.csv", index=False)
    exec(view.script(), script := {})
    expected = {
        model.title: model.predict(view.data.encode(new)).tolist() for model in view.predictors().values()
    }
    assert script["predict"](new).to_dict("list") == expected
    assert script["predict"]("new.csv").to_dict("list") == expected


def test_a_script_carries_pasted_text_and_its_reading_options(printed):
    view = RegressionView.of(Upload({PASTED: b"x;y\n1,000;3\n2,000;5\n3,000;7\n"}), decimal=",", degree=1)
    found = ast.literal_eval(re.search(r"first: (.*)", printed(view))[1])
    assert found == pytest.approx([2, 1])


def test_the_scripts_of_each_comparison_print_its_numbers(printed):
    view = SideBySideView.of("moons", y_tie=1, folds=3)
    lines = printed(view).splitlines()
    assert "y_tie=1" in view.script()
    assert [float(line.split("\t")[-1]) for line in lines] == view.tables()["Comparison"]()[
        "Test error"
    ].tolist()
    for view_class, data, column in (
        (ValidationView, "sine", 2),
        (LearningView, "sine", 2),
        (BiasVarianceView, "sine", 1),
        (BiasVarianceView, "auto", 1),
    ):
        view = view_class.of(data)
        numbers = next(panel.numbers for panel in view.scene().panels if panel.name == "curve")
        found = [float(line.split("\t")[column]) for line in printed(view).splitlines() if "\t" in line]
        assert sorted(found) == pytest.approx(sorted(numbers.iloc[:, column]))


def test_a_line_by_hand_and_prepared_rows_have_scripts_too(printed):
    assert (
        printed(ByHandView.of("six_points", line=(-3, 7, 3, 7))).strip() == "margin: 0.0 rows violated: [2]"
    )
    assert "training rows: 916" in printed(DataView.of("titanic"))


def test_a_wrong_parameter_is_refused_with_the_right_ones():
    with pytest.raises(InputError, match=r"no parameter 'kk'.* k_max"):
        KnnView.of(kk=3)


@pytest.mark.parametrize(
    ("view", "parts"),
    [
        (
            lambda: RegressionView.of(ridge="0.01", error="rmse"),
            ["Its root", "Distance: Euclidean", "Seed: 6"],
        ),
        (
            lambda: KnnView.of("titanic", metric="manhattan"),
            ["Distance: Manhattan", "Scaling: Min-max", "survived"],
        ),
        (
            lambda: SvmView.of("circles", kernel="rbf", size=40),
            ["Kernel: RBF", "Rows: 40", "Test rows (%): 30"],
        ),
    ],
)
def test_a_caption_names_every_setting_that_decides_the_numbers(view, parts):
    caption = view().caption()
    assert [part for part in parts if part not in caption] == []


@pytest.mark.parametrize("name", QUESTIONS)
def test_an_exercises_export_holds_the_question_and_its_answer_as_numbers(name):
    view = ExerciseView.of(question=name)
    answer = pd.read_csv(io.BytesIO(to_csv(view.tables()["Answer"]())))
    assert answer.select_dtypes("number").size >= 4
    assert answer.select_dtypes("number").shape[1] >= answer.shape[1] - 1
    assert QUESTIONS[name].text in view.caption()
    if name == "A4":
        assert (17 * answer["Value"][[0, 1, 2, 5, 6]]).tolist() == pytest.approx([-2, 8, -38, 2, 2])
        page = report.html(view)
        assert "<p>Can a line separate these classes?" in page
        assert "−2.23529" in page


def test_exported_predictions_keep_the_users_cells_as_typed():
    rows = "".join(f"00{n},{n}.50,{'ab'[n > 4]}\n" for n in range(1, 9))
    view = KnnView.of(Upload({"mine.csv": f"student_id,x,kind\n{rows}".encode()}), k=1)
    table = predictions.beside_own_cells(view.selection, view.predictors())
    assert list(table.columns) == ["Set", "Row", "student_id", "x", "kind", "predicted kind"]
    assert table.iloc[6].tolist() == ["training", 7, "007", "7.50", "b", "b"]


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("svm?data=xor&seed=71", "sweep"),
        ("svm?data=xor&seed=72", "fit"),
        ("compare?data=xor&seed=73&folds=2", "sweep"),
    ],
)
def test_a_solve_that_ran_out_of_time_is_not_kept_for_the_next_visitor(monkeypatch, link, name):
    def too_slow(*arguments, **options):
        raise TimeLimitError("The solve ran out of time.")

    too_slow.__module__ = svm.fit.__module__
    with monkeypatch.context() as busy:
        busy.setattr(svm, name, too_slow)
        assert "ran out of time" in Visitor(link).errors
    later = Visitor(link)
    assert "ran out of time" not in later.text + later.chart.sentences()
