import dataclasses
import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from core import tables
from core.errors import InputError


def workbook(sheets, cells=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for place, value in (cells or {}).items():
        sheet[place] = value
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def test_cells_keep_their_values_below_a_title():
    rows = [
        [],
        [None, "Survey"],
        [None, "x", "as text", "day", "ok"],
        [None, 1.234, "1,5", datetime.datetime(2024, 1, 2), True],
        [None, 1 / 3, 2.125, datetime.datetime(2024, 1, 3, 10, 30), False],
        [None, "#DIV/0!", " 3 ", None, True],
    ]
    data = workbook({"Data": rows})
    table = tables.read_table(data)
    expected = {
        "x": [1.234, 1 / 3, None],
        "as text": [1.5, 2.125, 3],
        "day": ["2024-01-02", "2024-01-03 10:30:00", None],
        "ok": ["TRUE", "FALSE", "TRUE"],
    }
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_exact=True)
    assert table.dialect == tables.Dialect(None, ",", True, 2, None, "Data")
    assert 'Row 3, column "x": "#DIV/0!"' in table.warnings[0]
    assert tables.read_table(data, **dataclasses.asdict(table.dialect)).frame.equals(table.frame)


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    data = workbook({"About": [["Our data"]], "A": [["x", "y"], [1, 2]], "B": [["z"], [3], [None], [4]]})
    table = tables.read_table(data)
    assert (table.sheets, table.dialect.sheet, list(table.frame)) == (("About", "A", "B"), "A", ["x", "y"])
    assert tables.read_table(data, sheet="B").frame["z"].fillna(-1).tolist() == [3, -1, 4]
    with pytest.raises(InputError, match=r'no sheet named "C".*"About", "A", "B"'):
        tables.read_table(data, sheet="C")


@pytest.mark.parametrize("place", ["XFD1048576", "T1000000", "ZZ3"])
def test_one_far_away_cell_is_refused(place):
    with pytest.raises(InputError, match=r"limit.*500 features"):
        tables.read_table(workbook({"A": [["x", "y"], [1, 2]]}, {place: 1}))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: archive({"xl/worksheets/sheet1.xml": bytes(tables.MAX_BYTES + 1)}), "unpacked.*50 MB"),
        (lambda: archive({"data.csv": "1,2"}), "zip archive"),
        (lambda: archive({"word/document.xml": ""}), "Word"),
        (lambda: archive({"xl/workbook.xml": "<"}), "damaged"),
        (lambda: workbook({"A": [[1]]})[:-30], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (lambda: workbook({"A": []}), "empty"),
        (lambda: workbook({"A": [["x", "y"], ["1,234", 2.5]]}), "decimal mark"),
    ],
)
def test_refusals_name_their_cause(make, message):
    with pytest.raises(InputError, match=message):
        tables.read_table(make())
