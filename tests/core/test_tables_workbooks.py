import dataclasses
import datetime
import io
import re
import zipfile

import openpyxl
import pandas as pd
import pytest

from core import tables
from core.errors import InputError, ReadError
from core.tables import sheet_worker

from .test_tables import CASES, columns


def workbook(sheets, cells=None, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for place, value in (cells or {}).items():
        sheet[place] = value
    for cells in merged:
        sheet.merge_cells(cells)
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


def test_a_far_cell_is_named_and_its_sheet_is_never_laid_out(monkeypatch):
    rows = [["x", "y"], [1, 2]]
    data = workbook({"Good": rows, "Stray": rows}, {"E900000": "note"})
    assert columns(tables.read_table(data, sheet="Good")) == {"x": [1], "y": [2]}
    # In this process there is no limit on memory, as on Windows and macOS.
    monkeypatch.setattr("core.tables.workbook._run_worker", lambda request: sheet_worker.read_sheet(*request))
    with pytest.raises(ReadError, match='"Stray" reaches to cell E900000, but has only 5 values') as refusal:
        tables.read_table(data, sheet="Stray")
    assert refusal.value.sheets == ("Good", "Stray")
    monkeypatch.delattr("core.tables.workbook._run_worker")
    with pytest.raises(ReadError, match='"Měření" reaches to cell IV65536, but has only 5 values'):
        tables.read_table(CASES / "far_cell.xls")


def test_any_refusal_offers_the_other_sheets():
    with pytest.raises(ReadError, match="no rows") as refusal:
        tables.read_table(workbook({"Names": [["x", "y", "z"]], "Data": [[1], [2]]}))
    assert refusal.value.sheets == ("Names", "Data")


def test_a_merged_cell_holds_for_its_whole_range():
    assert columns(tables.read_table(CASES / "merged.xlsx"))["group"] == ["a"] * 7 + ["b"] * 7
    rows = [
        ["Survey"],
        ["kind", "Size"],
        [None, "w", "h"],
        ["a", 1, 2],
        [None, 3],
        ["b", 5, 6],
        ["Source: us"],
    ]
    table = tables.read_table(workbook({"A": rows}, merged=["A1:C1", "A2:A3", "B2:C2", "A4:A5", "B5:C5"]))
    assert columns(table)["h"][:3] == [2, 3, 6]
    assert columns(table)["kind"][:3] == ["a", "a", "b"]
    labels = workbook({"A": [["y"], [0], [None], [1]]}, merged=["A2:A3", "A4:A5"])
    assert columns(tables.read_table(labels)) == {"y": [0, 0, 1, 1]}


def test_xls_files_have_merged_cells_and_formulas_too():
    table = tables.read_table(CASES / "merged_and_formulas.xls")
    assert columns(table) == {"kind": ["a", "a", "b"], "x": [1, 2, 3], "twice": [None] * 3}
    assert "no stored values for 3 formulas, first in cell C2" in table.warnings[0]


@pytest.mark.parametrize(
    ("stored", "expected", "warned"),
    [
        (b"><f>A2*2</f><v />", None, True),
        (b"><f>A2*2</f>", None, True),
        (b"><f>A2*2</f><v>0</v>", None, True),
        (b"><f>A2*2</f><v>2</v>", 2, False),
        (b' t="str"><f>A2*2</f><v></v>', None, False),
    ],
)
def test_formulas_without_stored_values_are_said(stored, expected, warned):
    source = zipfile.ZipFile(io.BytesIO(workbook({"A": [["x", "y"], [1, "=A2*2"], [2, 4]]})))
    parts = {
        name: re.sub(rb"><f>A2\*2</f><v ?(/>|></v>)", stored, source.read(name)) for name in source.namelist()
    }
    table = tables.read_table(archive(parts))
    assert columns(table)["y"] == [expected, 4]
    assert (
        any("no stored values for 1 formula, first in cell B2" in note for note in table.warnings) == warned
    )


def test_a_workbook_goes_with_a_csv_file_and_keeps_long_ids():
    like = tables.read_table(b"id;code;x\n1;01;1,5\n2;X;2\n3;Y;3\n")
    table = tables.read_table(workbook({"A": [["id", "code", "x"], [123456789012, "01", 1.234]]}), like=like)
    assert columns(table) == {"id": [123456789012], "code": ["01"], "x": [1.234]}
    assert table.cells["id"][0] == "123456789012"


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
        (lambda: workbook({"A": [["x", "y"], ["=1", "=2"]]}), "no stored values for 2 formulas"),
        (lambda: workbook({"A": [["=1"]]}), "no stored values"),
        (lambda: workbook({"A": [["x", "y"], ["1,234", 2.5]]}), "decimal mark"),
    ],
)
def test_refusals_name_their_cause(make, message):
    with pytest.raises(InputError, match=message):
        tables.read_table(make())
