"""Values that must match across files, and what is pointed out about the data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_wine

from core import datasets, tables
from core.errors import InputError
from core.prepare import prepare

from .test_suggestion import case, measurements


def trained_on(values):
    return prepare(pd.DataFrame({"v": values, "y": np.arange(len(values)) + 0.5}), target="y", features=["v"])


@pytest.mark.parametrize(
    ("known", "written"),
    [
        (["male", "female"], ["Male", " FEMALE"]),
        (["True", "False"], [1, 0]),
        (["True", "False"], [True, False]),
        ([1.0, 0.0], ["TRUE", "false"]),
        (["01", "02", "X"], ["1.0", 2, "x"]),
        (["New York", "A-", "A"], ["new_york", "a-", "a"]),
        ([1200.0, 2.5], ["1,200", " 2.5"]),
    ],
)
def test_values_match_whatever_their_case_spacing_or_type(known, written):
    data = trained_on(known)
    assert np.array_equal(data.encode(pd.DataFrame({" V": written})), data.train.x)


@pytest.mark.parametrize("known", [["AA", "Aa"], ["AA", "Aa", "BB"]])
@pytest.mark.parametrize("new", ["aa", None])
def test_a_new_value_is_named_and_is_equally_far_from_every_category(known, new):
    data, rows = trained_on(known), pd.DataFrame({"v": [new, new, "AA"]})
    distances = np.linalg.norm(data.train.x - data.encode(rows)[0], axis=1)
    assert distances.min() == distances.max() > 0
    (warning,) = data.warnings_for(rows)
    assert warning.startswith(f"In 2 rows, “v” has a value that no training row has: “{new or '(missing)'}”")


def test_typed_cells_of_a_numeric_column_are_read_or_refused():
    data = trained_on([1.0, 2.0, 6.0])
    rows = pd.DataFrame({"v": ["007", "", "?"]})
    assert data.encode(rows).tolist() == [[7], [2], [2]]
    assert "In 2 rows, “v” is missing" in data.warnings_for(rows)[0]
    with pytest.raises(InputError, match="row 2 holds “many”"):
        data.encode(pd.DataFrame({"v": ["1", "many", "3"]}))


def test_a_gap_in_text_is_a_category_of_its_own():
    data = prepare(case("na_region.csv"), features=["region"])
    assert np.array_equal(data.train.x[0], data.train.x[2])
    assert len(np.unique(data.train.x, axis=0)) == 3


def test_a_full_stop_is_matched_and_mentioned():
    data = prepare(case("full_stop_train.csv"), test=case("full_stop_test.csv"))
    assert data.test.y.tolist() == ["<=50K", ">50K"]
    assert "“<=50K.” as “<=50K”" in data.warnings[0]


def test_a_class_that_training_never_saw_stays_itself():
    train = pd.DataFrame({"x": [1.5, 2.5, 3.5], "y": [0.0, 1, 1]})
    data = prepare(train, test=train.assign(y=[0, 1, 2]))
    assert data.test.y.tolist() == [0, 1, 2]
    assert "In 1 test row, “y” is a class that no training row has: “2”" in data.warnings[0]
    assert prepare(train, test=train.assign(y=["no", "yes", "yes"])).test.y.tolist() == [0, 1, 1]
    with pytest.raises(InputError, match="no prediction could be right"):
        prepare(train, test=train.assign(y=["cat", "dog", "dog"]))


def test_a_leak_is_named_and_left_out_with_one_click():
    (finding,) = prepare(case("leak.csv")).findings
    assert finding.message.startswith("“change” alone gives “direction” away")
    assert finding.change == {"features": ["lag"]}


def test_other_kinds_of_leak():
    frame = measurements()
    renamed = frame.assign(sort=frame["kind"].str.upper())
    logarithm = frame.assign(cost=np.exp(frame["width"]))
    total = frame.assign(cost=frame["width"] + frame["depth"])
    assert prepare(renamed, target="kind").findings[0].change == {"features": ["width", "depth"]}
    assert prepare(logarithm, target="cost").findings[0].change == {"features": ["depth", "kind"]}
    assert prepare(total, target="cost").findings[0].change == {"features": ["kind"]}


def test_a_feature_that_parts_two_natural_clusters_is_no_leak():
    assert prepare(datasets.load("iris")[:100]).warnings == ()
    for seed in range(20):
        assert prepare(datasets.load("separable", size=45, seed=seed), split="none").warnings == ()


def test_a_code_for_missing_becomes_a_gap_with_one_click():
    frame = case("sentinel.csv")
    (finding,) = prepare(frame).findings
    assert finding.change == {"missing_codes": [-200.0]}
    data = prepare(frame, **finding.change)
    assert (data.train.rows.tolist(), data.warnings) == ([1, 3, 4, 6], ())
    assert data.encode(pd.DataFrame({"t": [-200], "rh": [50]})).tolist() == [[pytest.approx(12.05), 50]]


def test_zero_is_a_gap_only_where_no_measurement_comes_near_it():
    frame = measurements()
    frame["pressure"] = np.where(frame.index < 10, 0, (70 + 10 * frame["width"]).round())
    frame["children"] = frame.index % 5
    (finding,) = prepare(frame, target="kind").findings
    data = prepare(frame, target="kind", split="none", **finding.change)
    assert np.isnan(data.train.raw).sum(axis=0).tolist() == [0, 0, 10, 0]


def test_the_lowest_of_ordinary_values_is_no_code():
    assert prepare(measurements().assign(celsius=np.arange(200) % 25 - 1), target="kind").warnings == ()


def test_copies_are_counted_and_kept_on_one_side_with_one_click():
    frame = case("repeated_rows.csv")

    def copies(data):
        return sum(row in data.train.x.tolist() for row in data.test.x.tolist())

    data = prepare(frame)
    (finding,) = data.findings
    assert finding.message.startswith(f"{copies(data)} of the 48 test rows")
    mended = prepare(frame, **finding.change)
    assert (copies(mended), len(mended.train) + len(mended.test), mended.warnings) == (0, 160, ())


def test_copies_in_a_test_file_are_dropped_from_it():
    frame = measurements()
    (finding,) = prepare(frame[:150], test=frame[130:]).findings
    assert prepare(frame[:150], test=frame[130:], **finding.change).test.rows.tolist() == list(range(21, 71))


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_diabetes, load_digits])
def test_scikit_learns_sets_are_clean(load):
    assert prepare(load(as_frame=True).frame).warnings == ()


@pytest.mark.parametrize(
    ("name", "remedies"),
    [
        ("files/mushrooms.csv", []),
        ("files/breast-cancer-wisconsin.data", []),
        ("files/kaggle_titanic_train.csv", []),
        ("files/Advertising.csv", []),
        ("course/titanic.csv", []),
        ("files/Smarket.csv", ["Leave out “Today”"]),
        ("files/AirQualityUCI_decimal_comma.csv", ["Treat −200 as missing"]),
    ],
)
def test_real_files_warn_only_with_cause(reference, name, remedies):
    assert [f.remedy for f in prepare(tables.read_table(reference / name).frame).findings] == remedies


def test_a_feature_that_parts_only_the_training_rows_is_no_leak():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"area": random.uniform(size=120), "age": random.uniform(size=120)})
    frame["dear"] = frame["area"] + np.r_[np.zeros(80), random.normal(0, 0.2, 40)] > 0.5
    assert "gives “dear” away" in prepare(frame[:80], target="dear", split="none").warnings[0]
    assert prepare(frame, target="dear", split="first", train_rows=80).warnings == ()


def test_a_test_file_with_one_target_throughout_is_pointed_out():
    titanic = datasets.load("titanic")
    warnings = prepare(titanic[::2], test=titanic[1::2].assign(survived=0)).warnings
    assert any("In every test row, “survived” is “0”" in warning for warning in warnings)
