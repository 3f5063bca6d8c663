"""Generated files with the habits of well-known public ones, against the values written into them."""

import io

import numpy as np
import pandas as pd
import pytest

from core import assemble, prepare, tables

ROWS = 400


def aligned_with_quoted_names(random):
    """Like UCI's cars: no header, runs of spaces, "?" for a gap, and a tab before a quoted name."""
    weight, power = random.integers(1600, 5000, ROWS), random.integers(50, 230, ROWS).astype(float)
    power[random.choice(ROWS, 6)] = np.nan
    economy = (46 - weight / 140 + random.normal(0, 2, ROWS)).round(1)
    names = [f"maker {maker} model {model}" for maker, model in random.integers(0, 25, (ROWS, 2))]
    frame = pd.DataFrame({"Column 1": economy, "Column 2": power, "Column 3": weight, "Column 4": names})
    lines = [f'{a:<7}{b:<11}{f"{c}.":<6}\t"{d}"\n' for a, b, c, d in frame.itertuples(index=False)]
    return "".join(lines).replace("nan", "?  "), frame


def sensor_log(random):
    """Like UCI's air quality: decimal commas, -200 for a gap, and empty columns and rows at the ends."""
    values = random.gamma(4, [0.5, 250, 5], (ROWS, 3)).round(1)
    values[random.random(values.shape) < 0.05] = -200
    frame = pd.DataFrame(values, columns=["gas(ref)", "S1.raw(gas)", "T"])
    frame.insert(0, "Time", [f"{hour % 24:02}.00.00" for hour in range(ROWS)])
    header, *lines = frame.to_csv(sep=";", decimal=",", index=False).splitlines()
    return "\r\n".join([header + ";;,,,", *(line + ";;" for line in lines), *[";;;;;,,"] * 30]), frame


def returns_saved_by_r(random):
    """Like ISLR's stock market: quoted row names, and a column whose sign is the class."""
    frame = pd.DataFrame(random.normal(size=(ROWS, 3)).round(3), columns=["Before", "Trade", "Change"])
    frame = frame.assign(Direction=np.where(frame["Change"] > 0, "Rise", "Fall")).set_axis(range(1, ROWS + 1))
    text = frame.set_axis(frame.index.astype(str)).to_csv(quoting=2)
    return text, frame.reset_index(names=tables.ROW_NAMES)


def padded_tabs_with_a_flag(random):
    """Like ESL's prostate data: an unnamed counter, padded cells, and the split after the target."""
    frame = pd.DataFrame(random.normal(size=(ROWS, 2)).round(6), columns=["lsize", "lmass"])
    frame["level"] = (frame["lsize"] + random.normal(0, 0.7, ROWS)).round(6)
    frame = frame.assign(train=np.where(random.random(ROWS) < 0.7, "T", "F")).set_axis(range(1, ROWS + 1))
    return frame.to_csv(sep="\t", float_format="%11.6f"), frame.reset_index(names=tables.ROW_NAMES)


def samples_with_repeated_codes(random):
    """Like UCI's breast cancer data: no header, long codes that repeat, "?" for a gap, classes 2 and 4."""
    codes, ill = random.integers(100_000, 1_400_000, ROWS), random.random(ROWS) < 0.35
    codes[1::15] = codes[:-1:15]
    grades = 1.0 + random.binomial(9, np.where(ill, 0.6, 0.15), (6, ROWS))
    grades[4, ::40] = np.nan
    frame = pd.DataFrame({f"Column {n}": v for n, v in enumerate([codes, *grades, 2 + 2 * ill], 1)})
    return frame.to_csv(header=False, index=False, na_rep="?", float_format="%g"), frame


def passenger_list(random):
    """Like Kaggle's Titanic, exported with a title: the target second, commas and quotes in names, gaps."""
    female = random.random(ROWS) < 0.35
    columns = {
        "GuestId": range(1, ROWS + 1),
        "Survived": (random.random(ROWS) < 0.2 + 0.5 * female).astype(int),
        "Name": [f'Family {n // 3}, Guest "{n}"' for n in range(ROWS)],
        "Sex": np.where(female, "female", "male"),
        "Age": np.where(random.random(ROWS) < 0.2, np.nan, random.integers(1, 80, ROWS)),
        "Ticket": [f"AB/{n}" if n % 4 == 0 else str(n) for n in random.integers(1000, 1600, ROWS)],
        "Cabin": [f"C{n}" if n < 90 else None for n in random.integers(0, 400, ROWS)],
    }
    return "List of guests\n\n" + pd.DataFrame(columns).to_csv(index=False), pd.DataFrame(columns)


def plain_pandas_reads(text, expected):
    """Whether `pd.read_csv`, told nothing, finds the table."""
    try:
        frame = pd.read_csv(io.StringIO(text))
    except pd.errors.ParserError:
        return False
    return frame.shape == expected.shape and list(frame) == list(expected)


FILES = [
    (aligned_with_quoted_names, "Column 1", {"Column 4"}, []),
    (sensor_log, "T", {"Time"}, ["Treat −200 as missing"]),
    (returns_saved_by_r, "Direction", {tables.ROW_NAMES}, ["Leave out “Change”"]),
    (padded_tabs_with_a_flag, "level", {tables.ROW_NAMES, "train"}, []),
    (samples_with_repeated_codes, "Column 8", {"Column 1"}, []),
    (passenger_list, "Survived", {"GuestId", "Name", "Ticket", "Cabin"}, []),
]


@pytest.mark.parametrize(("make", "target", "left_out", "remedies"), FILES)
def test_a_file_gives_its_values_its_question_and_only_warnings_with_cause(make, target, left_out, remedies):
    text, expected = make(np.random.default_rng(0))
    frame = tables.read_table(text.encode()).frame
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False, check_exact=True)
    assert not plain_pandas_reads(text, expected)
    data = prepare.prepare(frame)
    assert (data.target, set(data.left_out)) == (target, left_out)
    assert [finding.remedy for finding in data.findings] == remedies


def test_unrelated_files_stay_apart():
    files = {
        name: make(np.random.default_rng(0))[0].encode()
        for name, (make, *_) in zip("abcdef", FILES, strict=True)
    }
    assert assemble.group(files) == [{name: content} for name, content in files.items()]


def test_data_are_found_below_a_page_of_prose_and_smaller_tables():
    """Like NIST's files, whose certified values stand above the data."""
    random = np.random.default_rng(0)
    data, weights = random.normal(size=(16, 2)).round(6), random.normal(size=(11, 2))
    lines = [
        "Set:        Trial 4 (trial4.dat)\n",
        "Layout:     Results (lines 12 to 22)\n            Data    (lines 28 to 43)\n",
        "Data:       1 response (y)\n            1 predictor (x)\n            16 observations\n",
        "Model:      y = B0 + B1*x + ... + B10*(x**10) + e\n",
        *(f"   B{n:<6}{weight:20.14f}{abs(error):24.14E}" for n, (weight, error) in enumerate(weights)),
        "\n   R-squared     0.9912\n\n\nData:        y            x",
        *(f"{y:18.6f}{x:13.6f}" for y, x in data),
    ]
    text = "\r\n".join("\n".join(lines).splitlines())
    table = tables.read_table(text.encode())
    np.testing.assert_array_equal(table.frame, data)
    assert "Skipped" in table.warnings[0]
    assert not plain_pandas_reads(text, table.frame)
