"""Targets, identifiers and split flags, decided from what a table holds."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from core import datasets, tables
from core.prepare import prepare, suggest

CASES = Path(__file__).parent.parent / "cases"
ROW = tables.ROW_NAMES


def case(name):
    return tables.read_table(CASES / name).frame


def measurements(rows=200):
    x = np.random.default_rng(0).normal(size=(rows, 2)).round(3)
    return pd.DataFrame({"width": x[:, 0], "depth": x[:, 1], "kind": np.where(x.sum(axis=1) > 0, "a", "b")})


@pytest.mark.parametrize(
    ("name", "target", "sure", "left_out"),
    [
        ("row_names.csv", "class", True, {"row.names"}),
        ("unnamed_id.data", "Column 4", True, {"Column 1"}),
        ("short_counter.csv", "Column 3", True, {"Column 1"}),
        ("genotypes.csv", "genotype", True, set()),
        ("years.csv", "temp", True, set()),
        ("split_flag.csv", "psa", True, {"train"}),
        ("split_words.csv", "kind", True, {"Set"}),
        ("class_first.csv", "type", False, set()),
        ("label_first.data", "Column 1", True, set()),
        ("remarks.csv", "kind", False, set()),
        ("many_classes.csv", "letter", True, set()),
        ("near_constant.csv", "class", True, {"total"}),
        ("na_region.csv", "class", True, set()),
    ],
)
def test_small_hard_tables(name, target, sure, left_out):
    found = suggest(case(name))
    assert (found.target, found.target_is_sure, set(found.left_out)) == (target, sure, left_out)


@pytest.mark.parametrize(
    ("name", "target", "sure", "left_out"),
    [
        ("files/kaggle_titanic_train.csv", "Survived", True, {"PassengerId", "Name", "Ticket", "Cabin"}),
        ("files/Advertising.csv", "Sales", True, {ROW}),
        ("files/auto-mpg.data", "Column 1", False, {"Column 9"}),
        ("files/winequality-red.csv", "quality", True, set()),
        ("files/iris.data", "Column 5", True, set()),
        ("files/Folds5x2_pp.xlsx", "EP", False, set()),
        ("files/wine.data", "Column 1", True, set()),
        ("files/breast-cancer-wisconsin.data", "Column 11", True, {"Column 1"}),
        ("files/prostate.data", "lpsa", False, {ROW, "train"}),
        ("files/mushrooms.csv", "type", False, {"veil_type"}),
        ("files/Smarket.csv", "Direction", True, {ROW}),
        ("course/titanic.csv", "Survived", True, set()),
        ("course/Data.csv", "Column 3", True, set()),
        ("books/islr2_7.csv", "Y", True, {"Obs"}),
        ("books/islr9_3.csv", "Y", True, {"Obs"}),
        ("books/curvefitting.txt", "Column 2", True, set()),
        ("books/esl_mixture.csv", "y", True, set()),
    ],
)
def test_real_tables(reference, name, target, sure, left_out):
    found = suggest(tables.read_table(reference / name).frame)
    assert (found.target, found.target_is_sure, set(found.left_out)) == (target, sure, left_out)


def test_the_breast_cancer_file_gives_its_known_error(reference):
    x, y, x_test, y_test = prepare(
        tables.read_table(reference / "files/breast-cancer-wisconsin.data").frame
    ).arrays()
    assert KNeighborsClassifier(5).fit(x, y).score(x_test, y_test) > 0.94


@pytest.mark.parametrize("name", datasets.DATASETS)
def test_built_in_sets_never_ask_and_never_warn(name):
    frame = datasets.load(name)
    data = prepare(frame)
    assert (data.target, data.task) == (frame.columns[-1], datasets.DATASETS[name].task)
    assert (data.target_is_sure, data.left_out, data.warnings) == (True, {}, ())


def test_the_task_changes_the_target_only_where_it_cannot_serve():
    assert suggest(datasets.load("titanic"), task="regression").target == "survived"
    found = suggest(datasets.load("iris"), task="regression")
    assert (found.columns[found.target].numeric, found.target_is_sure) == (True, False)


def test_y_beside_x_is_a_coordinate_when_classes_follow():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "y": [1.0, 2, 1, 2], "colour": list("rrbb")})
    assert suggest(frame).target == "colour"


def test_the_column_outside_a_numbered_family_is_the_target():
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 4)), columns=["heat", "v1", "v2", "v3"])
    assert (suggest(frame).target, suggest(frame).target_is_sure) == ("heat", True)


@pytest.mark.parametrize(
    "numbers",
    [
        np.arange(200) + 7,
        np.random.default_rng(1).permutation(300)[:200],
        np.random.default_rng(1).integers(10**7, 10**8, 200),
    ],
    ids=["counter", "shuffled", "long codes"],
)
@pytest.mark.parametrize("place", [0, 1])
def test_identifiers_are_known_without_a_telling_name(numbers, place):
    frame = measurements()
    frame.insert(place, "Proband", numbers)
    assert suggest(frame).left_out == {"Proband": "an identifier"}


def test_large_amounts_and_years_are_no_identifiers():
    frame = measurements(60)
    frame.insert(0, "population", (500_000 + 90_001 * frame["width"]).round())
    frame.insert(1, "season", np.arange(1950, 2010))
    assert suggest(frame).left_out == {}


@pytest.mark.parametrize(
    ("name", "training", "test"),
    [("part", "TRAIN", "TEST"), ("fold", "train", "valid"), ("is_test", 0, 1), ("inTrain", "yes", "no")],
)
def test_a_flag_gives_the_split(name, training, test):
    held_out = np.arange(200) % 4 == 0
    data = prepare(measurements().assign(**{name: np.where(held_out, test, training)}), "classification")
    assert data.left_out == {name: "marks the split"}
    assert np.array_equal(data.test.rows - 1, np.flatnonzero(held_out))


def test_a_medical_test_is_no_split_flag():
    frame = measurements()
    found = suggest(
        frame.drop(columns="kind").assign(test=(frame["width"] + frame["depth"] > 0.5).astype(int))
    )
    assert (found.target, found.split) == ("test", "random")


def test_a_saved_drawing_comes_back_as_it_was():
    data = prepare(case("saved_drawing.csv"))
    assert (len(data.train), data.test, data.warnings) == (44, None, ())
    frame = pd.DataFrame(
        {"mpg": [1.0, 2, 3, 4], "cylinders": [8.0, 8, 4, 4], "set": ["training"] * 3 + ["test"]}
    )
    data = prepare(frame.assign(scaling="minmax", task="regression"))
    assert (data.target, data.columns, data.task, data.scaling) == (
        "cylinders",
        ("mpg",),
        "regression",
        "minmax",
    )
    assert (data.target_is_sure, data.test.rows.tolist()) == (True, [4])


def test_rounding_noise_is_no_feature_even_when_chosen():
    data = prepare(case("near_constant.csv"), features=["v", "total"], scaling="standard")
    assert data.train.scaled[:, 1].tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize("step", [1, -1])
def test_the_best_guess_is_the_end_column_that_goes_with_the_others(step):
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(200, 4)), columns=["sun", "rain", "soil", "wind"]
    )
    frame["crop"] = frame.sum(axis=1)
    found = suggest(frame.iloc[:, ::step])
    assert (found.target, found.target_is_sure) == ("crop", False)


def test_a_class_of_passengers_is_not_preferred_to_their_survival():
    frame = datasets.load("titanic").rename(columns={"pclass": "class"})
    assert suggest(frame).target == "survived"


def test_rs_column_of_row_numbers_is_no_feature_unless_it_is_the_only_one():
    frame = measurements().reset_index(names="X")
    assert suggest(frame).features == ["width", "depth"]
    assert suggest(frame[["X", "depth"]]).features == ["X"]


@pytest.mark.parametrize("sets", [("1_Training", "2_Testing"), ("Training", "PublicTest")])
def test_a_flag_may_be_numbered_or_qualified(sets):
    data = prepare(measurements().assign(part=np.repeat(sets, [150, 50])))
    assert (data.target, len(data.train), len(data.test)) == ("kind", 150, 50)
