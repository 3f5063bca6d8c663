"""The cells as typed, and later files read like the training table."""

import csv
import io

import pytest

from core import tables

from .test_tables import columns, unnamed


def test_cells_come_back_as_typed():
    rows = [
        ["id", "x", "answer"],
        ["007", "-1,5", "Yes"],
        ["12345678901234567890", "?", "yes"],
        ["042", "", "=1+1"],
        ["+3", "-", "-2+A1"],
    ]
    table = tables.read_table("\n".join(map(";".join, rows)).encode())
    assert [list(table.cells), *table.cells.to_numpy().tolist()] == rows
    assert table.cells.index.equals(table.frame.index)
    rows[3][2], rows[4][2] = "'=1+1", "'-2+A1"
    written = tables.to_csv(table.cells)
    assert list(csv.reader(io.StringIO(tables.decode(written)))) == rows
    assert tables.read_table(written).cells.equals(table.cells)


@pytest.mark.parametrize(
    ("training", "later", "expected"),
    [
        ("grade,n\n01,1\nX,2\nY,3\n", "Grade,n\n01,1\n02,2\n", {"Grade": ["01", "02"], "n": [1, 2]}),
        ("01,1,5\nX,2,6\nY,3,5\nX,4,5\n", "01,7\n01,8\n", unnamed(["01", "01"], [7, 8])),
        ("5,01,1\n6,X,2\n5,Y,3\n5,X,4\n", "01,7\n01,8\n", unnamed(["01", "01"], [7, 8])),
        ("x,t\n1,a\n2,b\n", "x,t\n-,\n-,\n", {"x": [None, None], "t": [None, None]}),
        ("x;y\n1,5;2\n", "x;y\n1,234;2\n", {"x": [1.234], "y": [2]}),
        ("x;y\n1,5;2\n", "x;y\n1.234;2\n", {"x": [1234], "y": [2]}),
        ("x;y\n1,5;2\n", "x;y\n1.25;2\n", {"x": [1.25], "y": [2]}),
        ("x;y\n1,5;2\n", "x,y\n1.234,2\n", {"x": [1.234], "y": [2]}),
        ("size,pet\nbig,cat\nwee,dog\n", "wee,cat\n", unnamed(["wee"], ["cat"])),
        ("2019,2020,kind\n1,2,a\n3,4,b\n", "2019,2020\n2019,2020.5\n", {"2019": [2019], "2020": [2020.5]}),
        ("r,n\nEU,1\nNA,2\nAS,3\n", "r,n\nNA,1\n", {"r": ["NA"], "n": [1]}),
        ("g,n\nAA,1\nAa,2\naa,3\n", "g,n\nAA,1\naa,2\n", {"g": ["AA", "aa"], "n": [1, 2]}),
    ],
)
def test_a_later_file_is_read_like_the_training_table(training, later, expected):
    like = tables.read_table(training.encode())
    assert columns(tables.read_table(later.encode(), like=like)) == expected


def test_options_win_over_the_training_table():
    like = tables.read_table(b"x;y\n1,5;2\n")
    assert columns(tables.read_table(b"x;y\n1,234;2\n", like=like, decimal="."))["x"] == [1234]


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-8", "utf-16"])
def test_the_encoding_is_the_training_table_s_unless_the_file_shows_its_own(encoding):
    like = tables.read_table("coût,n\n1,2\n".encode("mac-roman"), encoding="mac-roman")
    table = tables.read_table("coût,n\n3,4\n".encode(encoding), like=like)
    assert (list(table.frame), table.encoding_is_guess) == (["coût", "n"], False)
