import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from core import datasets, splits
from core.errors import InputError
from core.prepare import prepare, summary

TITANIC = datasets.load("titanic")


@pytest.mark.parametrize(("scaling", "scaler"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_fill_and_scaling_are_learned_from_training_rows_only(scaling, scaler):
    data = prepare(TITANIC, "classification", features=["age", "fare", "sibsp"], scaling=scaling)
    raw = TITANIC[["age", "fare", "sibsp"]].to_numpy()
    peer = make_pipeline(SimpleImputer(strategy="median"), scaler()).fit(raw[data.train.rows - 1])
    for part in data.parts.values():
        assert part.scaled == pytest.approx(peer.transform(raw[part.rows - 1]), abs=1e-12)
    assert data.notes == ("Filled 264 missing values from the training rows: 263 in “age”, 1 in “fare”.",)


def test_text_is_encoded_as_scikit_learn_does():
    frame = datasets.load("penguins")
    data = prepare(frame, "classification", features=["island", "sex"])
    text = frame[["island", "sex"]].fillna("(missing)").astype(object).to_numpy()
    peer = OneHotEncoder(drop="if_binary", sparse_output=False)
    assert np.array_equal(
        data.test.x, peer.fit(text[data.train.rows - 1]).transform(text[data.test.rows - 1])
    )
    assert data.features[2:] == ("island = Torgersen", "sex = (missing)", "sex = female", "sex = male")
    assert prepare(frame, features=["sex"], missing="drop").features == ("sex = male",)


def test_row_numbers_stay_the_files_own_when_rows_are_dropped():
    frame = pd.DataFrame({"x": [1, np.nan, 3, 4, 5, 6], "y": [1, 2, np.nan, 4, 5, 6]})
    data = prepare(frame, "regression", missing="drop", split="first", train_rows=4)
    assert (data.train.rows.tolist(), data.test.rows.tolist()) == ([1, 4], [5, 6])
    assert data.notes == ("Dropped 1 of 6 rows without “y”.", "Dropped 1 of 6 rows with a missing feature.")


@given(st.lists(st.integers(0, 4), min_size=2, max_size=80), st.floats(0, 0.95), st.integers(0, 99))
def test_a_stratified_split_gives_each_class_its_share_and_keeps_it_in_training(labels, share, seed):
    labels = np.array(labels)
    test = splits.random_test_rows(len(labels), share, seed, labels)
    assert set(labels[~test]) == set(labels)
    for label in set(labels):
        assert abs(test[labels == label].sum() - share * np.sum(labels == label)) < 2


def test_a_split_depends_on_its_seed_and_keeps_the_files_order():
    first, again, other = (prepare(TITANIC, "classification", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.test.rows, again.test.rows)
    assert not np.array_equal(first.test.rows, other.test.rows)
    assert (np.diff(first.train.rows) > 0).all()
    assert sorted([*first.train.rows, *first.test.rows]) == list(range(1, 1310))


def test_generated_points_and_splits_never_change_because_links_depend_on_them():
    assert datasets.load("moons").iloc[0].tolist() == [-1.198, 0.977, 0.0]
    assert prepare(TITANIC, "classification").test.rows[:5].tolist() == [2, 6, 9, 10, 11]


def test_the_swamping_share_is_a_share_of_the_mean_squared_distance():
    data = prepare(datasets.load("auto"), "regression", split="none")
    squares = np.square(data.train.x[:, None] - data.train.x).mean(axis=(0, 1))
    assert data.scaling_advice.message.startswith(f"“weight” makes up {squares.max() / squares.sum():.0%} ")
    assert prepare(datasets.load("auto"), "regression", **data.scaling_advice.change).scaling_advice is None


def test_a_few_features_can_swamp_together_and_a_counter_is_no_feature():
    frame = load_breast_cancer(as_frame=True).frame.assign(patient=np.arange(569) + 84_000.0)
    assert prepare(frame, "classification").scaling_advice.message.startswith(
        "“worst area”, “mean area” make"
    )


def test_a_test_files_labels_may_be_spelled_differently():
    train = pd.DataFrame({"x": [1.0, 2.0], "y": ["No", "Yes"]})
    assert prepare(train, "classification", test=train.assign(y=["YES", "no"])).test.y.tolist() == [
        "Yes",
        "No",
    ]


def test_too_many_features_after_encoding_are_refused_by_name():
    frame = pd.DataFrame({"town": [f"t{n}" for n in range(600)], "y": np.arange(600.0)})
    with pytest.raises(InputError, match=r"limit is 500 features.*“town” alone has 600"):
        prepare(frame, "regression", target="y", features=["town"], split="none")


def test_a_headerless_table_to_predict_is_matched_by_its_width():
    frame = pd.DataFrame(
        {"Column 1": [0.0, 1], "Column 2": [2.0, 3], "Column 3": [4.0, 5], "Column 4": [6.0, 7]}
    )
    data = prepare(
        frame, "classification", target="Column 1", features=["Column 2", "Column 3"], split="none"
    )
    assert data.encode(frame.iloc[:, :3] + 10).tolist() == [[10, 12], [11, 13]]
    assert data.encode(frame).tolist() == [[2, 4], [3, 5]]
    assert data.encode(frame.iloc[:, ::-1]).tolist() == [[2, 4], [3, 5]]
    with pytest.raises(InputError, match="2 or 3 or 4 columns"):
        data.encode(frame.iloc[:, :1])


def test_the_summary_matches_pandas():
    assert summary(TITANIC).set_index("Column").loc[
        "age", ["Missing", "Distinct", "Least", "Median", "Greatest"]
    ].tolist() == [
        263,
        98,
        0.1667,
        28,
        80,
    ]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("titanic", (1309, 7)),
        ("penguins", (344, 7)),
        ("iris", (150, 5)),
        ("auto", (392, 8)),
        ("separable", (31, 3)),
    ],
)
def test_built_in_sets_have_their_published_sizes(name, shape):
    assert datasets.load(name).shape == shape


def test_arrays_come_only_in_the_three_forms_of_x():
    with pytest.raises(InputError, match="x, scaled, raw"):
        prepare(TITANIC).arrays("rows")


def test_a_small_table_is_split_only_when_a_task_is_named():
    frame = datasets.load("separable")
    assert prepare(frame).test is None
    assert len(prepare(frame, "classification").test) == round(0.3 * 31)


def test_every_column_is_accounted_for():
    data = prepare(TITANIC.assign(ship="Titanic"), features=["age", "sex"])
    assert data.columns == ("age", "sex")
    assert data.left_out == dict.fromkeys(["pclass", "sibsp", "parch", "fare"], "not chosen") | {
        "ship": "constant"
    }


@pytest.mark.parametrize("kind", ["category", "object", "string"])
def test_pandas_types_make_no_difference(kind):
    frame = TITANIC.astype({"sex": kind, "pclass": "Int64", "age": "Float64", "survived": bool})
    data, plain = prepare(frame), prepare(TITANIC)
    assert np.array_equal(data.test.x, plain.test.x)
    assert np.array_equal(data.test.y, plain.test.y)
    assert data.warnings == ()
