"""Public files, against pandas with the right options."""

import numpy as np
import pandas as pd
import pytest

from core import tables
from core.errors import InputError

BARE = {"header": None}


@pytest.mark.parametrize(
    ("name", "shape", "options"),
    [
        ("course/dataTraining_X.csv", (710, 6), BARE),
        ("course/dataTraining_Y.csv", (710, 1), BARE),
        ("course/dataTesting_X.csv", (177, 6), BARE),
        ("course/dataTesting_Y.csv", (177, 1), BARE),
        ("course/Data.csv", (31, 3), BARE),
        ("course/titanic.csv", (887, 7), {}),
        ("files/kaggle_titanic_train.csv", (891, 12), {}),
        ("files/iris.data", (150, 5), BARE),
        ("files/auto-mpg.data", (398, 9), {**BARE, "sep": r"\s+", "na_values": "?"}),
        ("files/winequality-red.csv", (1599, 12), {"sep": ";"}),
        (
            "files/AirQualityUCI_decimal_comma.csv",
            (9357, 15),
            {"sep": ";", "decimal": ",", "usecols": range(15)},
        ),
        ("files/Advertising.csv", (200, 5), {}),
        ("files/titanic3.xls", (1309, 14), None),
        ("files/Folds5x2_pp.xlsx", (9568, 5), None),
    ],
)
def test_files_read_as_pandas_reads_them_when_told_how(reference, name, shape, options):
    table = tables.read_table(reference / name)
    if options is None:
        expected = pd.read_excel(reference / name, engine="calamine")
    else:
        expected = pd.read_csv(reference / name, **options)
    expected = expected.dropna(how="all").rename(columns={"Unnamed: 0": tables.ROW_NAMES})
    assert table.frame.shape == shape
    assert [warning for warning in table.warnings if '"boat"' not in warning] == []
    for (ours, column), (theirs, values) in zip(table.frame.items(), expected.items(), strict=True):
        assert ours == (theirs if isinstance(theirs, str) else f"Column {theirs + 1}")
        if values.dtype.kind in "if":
            np.testing.assert_array_equal(column, values)
        else:
            text = values.astype("str").str.strip().str.lower()
            assert column.str.lower().fillna("").tolist() == text.fillna("").tolist()


@pytest.mark.parametrize(("name", "message"), [("diabetes.arff", "ARFF"), ("heart_scale", "LIBSVM")])
def test_other_formats_are_refused_by_name(reference, name, message):
    with pytest.raises(InputError, match=message):
        tables.read_table(reference / "files" / name)


@pytest.mark.parametrize("name", ["Filip", "Longley", "Norris", "Pontius", "Wampler1"])
def test_data_are_found_below_a_page_of_prose(reference, name):
    path = reference / "nist" / f"{name}.dat"
    table = tables.read_table(path)
    np.testing.assert_array_equal(table.frame, np.loadtxt(path, skiprows=60))
    assert "Skipped 60 lines" in table.warnings[0]
