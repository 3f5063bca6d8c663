"""Files find their parts by what they hold, together or one at a time."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import datasets
from core.assemble import IncompleteError, assemble, group, join, read_files
from core.assemble.belonging import belongs
from core.assemble.file import File
from core.errors import InputError, ReadError
from core.prepare import prepare
from core.tables import read_table

CASES = Path(__file__).parent.parent / "cases"
TITANIC = datasets.load("titanic").sample(300, random_state=0)
TRAIN, TEST = TITANIC[:200], TITANIC[200:]


def csv(frame, header=True):
    return frame.to_csv(index=False, header=header).encode()


def pair(stem):
    return read_files({name: CASES / f"{stem}_{part}.csv" for name, part in (("b", "train"), ("a", "test"))})


def four_files(names, header):
    parts = [part for rows in (TRAIN, TEST) for part in (rows.drop(columns="survived"), rows["survived"])]
    return {name: csv(part, header) for name, part in zip(names, parts, strict=True)}


def test_categories_match_across_the_files():
    for stem, rows in (("case", [0, 3]), ("codes", [0, 1])):
        found = pair(stem)
        data = prepare(found.frame, test=found.test)
        assert np.array_equal(data.test.x, data.train.x[rows])
        assert (data.test.y.tolist(), data.warnings) == (data.train.y[rows].tolist(), ())


@pytest.mark.parametrize(("stem", "target"), [("middle_target", "Attrition"), ("booleans", "Transported")])
def test_the_column_that_the_test_file_lacks_is_the_target(stem, target):
    found = pair(stem)
    assert (found.target, found.unlabelled, found.test) == (target, "a", None)
    data = prepare(found.frame, test=found.to_predict)
    assert (data.target, data.target_is_sure, data.warnings_for(found.to_predict)) == (target, True, ())


def test_a_test_table_may_lack_the_target_have_it_empty_or_lack_a_feature():
    for test in (TEST.drop(columns="survived"), TEST.assign(survived=np.nan)):
        found = assemble({"train.csv": TRAIN, "test.csv": test})
        assert (found.test, found.target, found.unlabelled) == (None, "survived", "test.csv")
    found = assemble({"train.csv": TRAIN, "test.csv": TEST.drop(columns="age").rename(columns=str.upper)})
    assert found.unlabelled is None
    assert prepare(found.frame, test=found.test).left_out == {"age": "not in the test file"}


@pytest.mark.parametrize("place", [0, 3, 6])
def test_without_headers_the_lacking_column_is_found_by_its_values(place):
    names = list(TRAIN.columns[:-1])
    train = TRAIN[[*names[:place], "survived", *names[place:]]]
    found = read_files({"a": csv(train, False), "b": csv(TEST[names], False)})
    assert (found.target, found.unlabelled) == (f"Column {place + 1}", "b")


def test_the_larger_table_trains_unless_a_name_says_otherwise():
    assert len(assemble({"a": TEST, "b": TRAIN}).frame) == len(assemble({"b": TEST, "a": TRAIN}).frame) == 200
    assert len(assemble({"train": TEST, "other": TRAIN}).frame) == 100
    assert len(assemble({"contest": TRAIN, "valley": TEST}).frame) == 200


@pytest.mark.parametrize(
    "names",
    [
        ("dataTraining_X.csv", "dataTraining_Y.csv", "dataTesting_X.csv", "dataTesting_Y.csv"),
        ("X_train.txt", "y_train.txt", "X_test.txt", "y_test.txt"),
        ("xtrain.csv", "ytrain.csv", "xtest.csv", "ytest.csv"),
        ("train features.csv", "train labels.csv", "test features.csv", "test labels.csv"),
    ],
)
@pytest.mark.parametrize("width", [1, 2])
def test_names_break_ties_between_files_of_one_length(names, width):
    frames = [
        pd.DataFrame({f"Column {n + 1}": [float(index)] for n in range(1 if index % 2 else width)})
        for index in range(4)
    ]
    found = assemble(dict(reversed(list(zip(names, frames, strict=True)))))
    assert found.frame.iloc[0].tolist() == [0] * width + [1]
    assert found.test.iloc[0].tolist() == [2] * width + [3]


@pytest.mark.parametrize(
    ("names", "header"), [("dbca", False), (("X_train", "y_train", "X_test", "y_test"), True)]
)
def test_four_files_may_come_one_at_a_time_in_any_order(names, header):
    files = four_files(names, header)
    for first, *rest in list(permutations(files))[::3]:
        present = {first: files[first]}
        for name in rest:
            present = join(present, {name: files[name]})
        assert present == files
    found = read_files(files)
    assert found.frame[found.target].tolist() == TRAIN["survived"].tolist()
    assert found.test[found.target].tolist() == TEST["survived"].tolist()


def test_the_courses_files_pair_without_their_names(reference):
    paths = sorted((reference / "course").glob("dataT*"))
    files = {name: path.read_bytes() for name, path in zip("abcd", paths, strict=True)}
    assert group(files) == [files]
    found = read_files(files)
    data = prepare(found.frame, test=found.test, target=found.target)
    assert (data.train.x.shape, data.test.x.shape, data.warnings) == ((710, 6), (177, 6), ())


def test_partial_sets_give_what_they_can():
    files = four_files("abcd", False)
    assert read_files({name: files[name] for name in "abc"}).unlabelled == "c"
    assert "waiting" in read_files({name: files[name] for name in "abd"}).roles["d"]
    with pytest.raises(IncompleteError, match="Add the file"):
        read_files({name: files[name] for name in "bd"})


def test_labels_with_identifiers_are_joined_by_them():
    table = TRAIN.reset_index(drop=True).reset_index(names="id")
    found = assemble({"a": table.drop(columns="survived"), "b": table[["id", "survived"]][::-1]})
    assert found.frame["survived"].tolist() == TRAIN["survived"].tolist()


def test_a_sample_submission_is_not_taken_for_true_labels():
    table = TITANIC.reset_index(drop=True).reset_index(names="id")
    files = {
        "train.csv": csv(table[:200]),
        "test.csv": csv(table[200:].drop(columns="survived")),
        "gender_submission.csv": csv(table[200:][["id", "survived"]]),
    }
    assert group(files) == [files]
    assert (read_files(files).test, read_files(files).unlabelled) == (None, "test.csv")


def test_the_rows_of_features_settle_whether_labels_have_a_header():
    x = csv(TRAIN.drop(columns="sex"))
    for labels in (csv(TRAIN["sex"], False), csv(TRAIN["sex"]), csv(TRAIN["survived"].rename(0))):
        assert list(read_files({"x": x, "y": labels}).roles.values()) == [
            "training features",
            "training labels",
        ]
    with pytest.raises(InputError, match=r"200 rows.*150"):
        read_files({"x_train": x, "y_train": csv(TRAIN["sex"][:150])})


def test_a_corrected_file_takes_the_place_of_the_one_that_it_corrects():
    present = {"a": csv(TRAIN), "b": csv(TEST)}
    assert set(join(present, {"c": csv(TEST[:40])})) == {"a", "c"}
    assert set(join(present, {"c": csv(TRAIN.fillna(30))})) == {"b", "c"}
    assert set(join({"a": csv(TRAIN)}, {"c": csv(TRAIN[:-3])})) == {"c"}
    assert join(present, {"b": csv(TEST[:40])}) == {"a": csv(TRAIN), "b": csv(TEST[:40])}
    assert set(join(four_files("abcd", False), {"e": csv(1 - TEST["survived"], False)})) == set("abce")


def test_an_unrelated_file_is_another_data_set():
    for old, new, header in (
        ("titanic", "iris", True),
        ("moons", "blobs", True),
        ("moons", "separable", False),
        ("titanic", "penguins", False),
    ):
        present, content = {"a": csv(datasets.load(old), header)}, csv(datasets.load(new), header)
        assert join(present, {"a": content}) is None
        assert join(present, {"test": content}) is None


def test_files_dropped_in_together_fall_into_data_sets():
    files = {
        "a": csv(TRAIN),
        "b": csv(datasets.load("iris")),
        "c": csv(TEST),
        "d": csv(datasets.load("auto")),
        "e": b"",
    }
    assert [list(found) for found in group(files)] == [["a", "c"], ["b"], ["d"], ["e"]]


def test_a_refusal_names_its_file_and_keeps_its_type():
    with pytest.raises(ReadError, match="“b”: The file is empty"):
        read_files({"a": csv(TRAIN), "b": b""})


def test_labels_do_not_tie_unrelated_tables_together():
    present = four_files(("X_train", "y_train", "X_test", "y_test"), False)
    auto, moons = datasets.load("auto"), datasets.load("moons")
    assert join(present, {"train.csv": csv(auto, False)}) is None
    other = {"p": csv(moons[["x1", "x2"]], False), "q": csv(moons["class"], False)}
    assert join(present, other) is None
    assert group(present | other) == [present, other]


@pytest.mark.parametrize("header", [True, False])
def test_features_and_labels_train_beside_a_whole_test_table(header):
    files = four_files("abcd", header)
    found = read_files({"a": files["a"], "b": files["b"], "c": csv(TEST, header)})
    assert found.frame[found.target].tolist() == TRAIN["survived"].tolist()
    assert found.test[found.target].tolist() == TEST["survived"].tolist()


def test_one_feature_and_its_targets_may_come_one_at_a_time():
    auto = datasets.load("auto")
    parts = [rows[name] for rows in (auto[::2], auto[1::4]) for name in ("weight", "mpg")]
    files = dict(zip(("x_train", "y_train", "x_test", "y_test"), (csv(p, False) for p in parts), strict=True))
    for first, *rest in list(permutations(files))[::5]:
        present = {first: files[first]}
        for name in rest:
            present = join(present, {name: files[name]})
        assert present == files
    assert read_files(files).test.to_numpy().tolist() == auto[1::4][["weight", "mpg"]].to_numpy().tolist()


def test_no_two_of_the_small_cases_make_one_data_set():
    paths = [p for p in sorted(CASES.iterdir()) if p.suffix in (".csv", ".data") and "_test" not in p.name]
    files = [File(path.name, read_table(path).frame) for path in paths]
    assert [(a.name, b.name) for a, b in combinations(files, 2) if belongs(b, [a])] == []


@pytest.mark.parametrize(
    "names", [("islr2_7.csv", "islr9_3.csv"), ("curvefitting.txt", "esl_mixture.csv", "lfd_final_11.csv")]
)
def test_the_exercises_of_a_book_stay_apart(reference, names):
    files = {name: (reference / "books" / name).read_bytes() for name in names}
    assert group(files) == [{name: files[name]} for name in names]


def test_tables_of_x_and_y_pair_only_if_their_values_are_spread_alike():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (3, 80))
    line, more, parabola = (csv(pd.DataFrame({"x": x[i], "y": x[i] ** p})) for i, p in enumerate([1, 1, 2]))
    assert set(join({"a": line}, {"b": more})) == {"a", "b"}
    assert join({"a": line}, {"b": parabola}) is None


def test_two_populations_with_the_same_columns_stay_apart_unless_one_is_named_as_a_test():
    def wines(seed, shift):
        values = np.random.default_rng(seed).normal([shift, shift, 0, 0], 1, (200, 4)).round(2)
        return csv(pd.DataFrame(values, columns=["acidity", "sugar", "alcohol", "quality"]))

    red, more_red, white = {"red.csv": wines(0, 0)}, wines(1, 0), wines(2, 1)
    assert join(red, {"white.csv": white}) is None
    assert len(group(red | {"white.csv": white})) == 2
    assert len(join(red, {"more.csv": more_red})) == 2
    assert len(join(red, {"white_test.csv": white})) == 2


def test_a_file_that_is_like_the_test_file_alone_starts_a_data_set():
    present = {"train": csv(TRAIN), "test": csv(TEST[["pclass", "sex", "age", "survived"]])}
    assert join(present, {"other": csv(TRAIN[["pclass", "sex", "age", "survived"]], False)}) is None


def test_true_labels_by_id_complete_the_rows_to_predict():
    table = TITANIC.reset_index(drop=True).reset_index(names="PassengerId")
    features = table[200:].drop(columns="survived").rename(columns=str.lower)
    present = {"train.csv": csv(table[:200]), "test.csv": csv(features)}
    found = read_files(join(present, {"solution.csv": csv(table[200:][["PassengerId", "survived"]][::-1])}))
    assert found.test[["fare", "survived"]].equals(
        TEST[["fare", "survived"]].reset_index(drop=True).astype(float)
    )


def test_rows_to_predict_may_lie_outside_the_training_rows():
    auto = datasets.load("auto")[["weight", "horsepower", "mpg"]]
    assert set(join({"a": csv(auto)}, {"b": b"horsepower,weight\n900,20000\n5,100\n"})) == {"a", "b"}
