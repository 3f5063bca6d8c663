"""Small text files whose right reading can be seen at a glance."""

import dataclasses
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import tables
from core.errors import InputError, ReadError

CASES = Path(__file__).parents[1] / "cases"


def read(text, **options):
    data = text.encode() if isinstance(text, str) else text
    table = tables.read_table(data, **options)
    again = tables.read_table(data, **dataclasses.asdict(table.dialect))
    pd.testing.assert_frame_equal(again.frame, table.frame, check_exact=True)
    assert set(table.warnings) <= set(table.notes)
    return table


def columns(table):
    return {name: [None if pd.isna(cell) else cell for cell in cells] for name, cells in table.frame.items()}


def unnamed(*values):
    return {f"Column {place + 1}": list(column) for place, column in enumerate(values)}


XY = {"x": [1.5, 3, 5], "y": [2.5, 4, 6]}
ROWS = "1.5,2.5\n3,4\n5,6\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + ROWS,
        "x;y\n1,5;2,5\n3;4\n5;6",
        "x\ty\r\n1,5\t2,5\r\n3\t4\r\n5\t6\r\n",
        "x|y\r1.5|2.5\r3|4\r5|6\r",
        "x,y\r\r\n1.5,2.5\r\r\n3,4\r\r\n5,6\r\r\n",
        "    x    y  \n  1.5  2.5\n    3 \t  4 \n\t5 6\n",
        "x y\n1,5 2,5\n3 4\n5 6\n",
        "x\ty\n1.5\t\t2.5\n3\t4\n5\t6\n",
        'x , "y"\n1.5, "2.5" \n\xa03 ,4\n5,6\n',
        'x,y\n"1,5","2,5"\n3,4\n5,6\n',
        "\ufeffx,y,\n1.5,2.5,\n3,4,\n5,6,\n,,\n",
        "x,y\n1.5,2.5,\n3,4,\n5,6,\n",
        "x;y;;,,\n1,5;2,5;;\n3;4;;,\n5;6,,\n",
        ",,\n,x,y\n,1.5,2.5\n,3,4\n,5,6\n",
        "sep=;\nx;y\n1,5;2,5\n3;4\n5;6\n",
        "sep=:\nx:y\n1.5:2.5\n3:4\n5:6\n",
        '\ufeff"sep=^"\r\nx^y\r\n1.5^2.5\r\n3^4\r\n5^6\r\n',
        'SEP="§"\nMy results\n\nx§y\n1,5§2,5\n3§4\n5§6\n',
        "sep=\\t\nx\ty\n1.5\t2.5\n3\t4\n5\t6\n",
        "sep= \nx y\n1.5 2.5\n3 4\n5 6\n",
        "sep=~~\nx~y\n1.5~2.5\n3~4\n5~6\n",
        "sep=,,\nx,y\n" + ROWS,
        "'x', 'y'\n'1.5', '2.5'\n3,4\n5,6\n",
        "My results\n\nx,y\n" + ROWS,
        "My results,\n,\nx,y\n" + ROWS,
        "Results, as of May, by Ann\nx;y\n1,5;2,5\n3;4\n5;6\n",
        '# a "stray quote, and; more\n# 2, 3\nx,y\n1.5,2.5\n# halfway\n3,4\n\n5,6\n',
        "# note\n" * 500 + "x,y\n" + ROWS,
        "# x y\n1.5 2.5\n3 4\n5 6\n",
        "# x,y\n" + ROWS,
        "x,y\n1.5,2.5\nx,y\n3,4\n5,6\n",
        "```csv\nx,y\n" + ROWS + "```\n",
        "| x | y |\n|---|--:|\n| 1.5 | 2.5 |\n| 3 | 4 |\n| 5 | 6 |\n",
        "x    y\n---  ---\n1.5  2.5\n3    4\n5    6\n",
        "x,y\n" + ROWS + "\x1a",
    ],
)
def test_every_spelling_of_one_table_reads_the_same_without_a_warning(text):
    table = read(text)
    assert (columns(table), table.warnings) == (XY, ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,5;2,5", {"x": [1.5], "y": [2.5]}),
        ("1,5;2,5\n3,5;4,5\n", unnamed([1.5, 3.5], [2.5, 4.5])),
        ("1,5 2,5\n3,5 4,5\n", unnamed([1.5, 3.5], [2.5, 4.5])),
        ("1,a;b,3\n2,c;d,4\n", unnamed([1, 2], ["a;b", "c;d"], [3, 4])),
        ("5.1,cat\n4.9,dog\n", unnamed([5.1, 4.9], ["cat", "dog"])),
        ("?,1\n2,3\n4,5\n", unnamed([None, 2, 4], [1, 3, 5])),
        ("1,2,3\n4,5,6\n", unnamed([1, 4], [2, 5], [3, 6])),
        ("0\n1\n1\n\n\n", unnamed([0, 1, 1])),
        ("０\n1\n", unnamed([0, 1])),
        ("```\ncat\ndog\ncat\n```\n", unnamed(["cat", "dog", "cat"])),
        ("cat\t\ndog\t1\ncat\t2\n", unnamed(["cat", "dog", "cat"], [None, 1, 2])),
        ("y\n0\n1\n", {"y": [0, 1]}),
        ("y\n1\n2\n0\n0\n3\n", {"y": [1, 2, 0, 0, 3]}),
        ("y\n1\n-1\n1\n-1\n1\n1\n", {"y": [1, -1, 1, -1, 1, 1]}),
        ("cat\ndog\ncat\n", unnamed(["cat", "dog", "cat"])),
        ("Iris setosa\nIris nana\nIris setosa\n", unnamed(["Iris setosa", "Iris nana", "Iris setosa"])),
        ("Class 1\nClass 2\nClass 1\n", unnamed(["Class 1", "Class 2", "Class 1"])),
        ("body mass\n1.5\n2.5\n", {"body mass": [1.5, 2.5]}),
        ("x\n1,05\n2,5\n3\n", {"x": [1.05, 2.5, 3]}),
        ("x,y\n1.234,2.345\n", {"x": [1.234], "y": [2.345]}),
        ("x;y\n1.234;2,5\n", {"x": [1234], "y": [2.5]}),
        ("x;y\n1,234;2,5\n", {"x": [1.234], "y": [2.5]}),
        ('x,y\n"1,234",2.5\n', {"x": [1234], "y": [2.5]}),
        ('x,y\n"$1,234",2\n', {"x": [1234], "y": [2]}),
        ("x;y\n0,234;1\n", {"x": [0.234], "y": [1]}),
        ('"","a"\n"1",5\n"2",7\n', {"Row name": [1, 2], "a": [5, 7]}),
        (
            '"a" "b"\n"Fiat 128" 1 2\n"Volvo" 3 4\n',
            {"Row name": ["Fiat 128", "Volvo"], "a": [1, 3], "b": [2, 4]},
        ),
        ("a,a,,a (2)\n1,2,3,5\n", {"a": [1], "a (3)": [2], "Column 3": [3], "a (2)": [5]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
        ("#,Na\n1,13.5\n2,12.1\n", {"#": [1, 2], "Na": [13.5, 12.1]}),
        ("# of rooms,rent\n1,500\n2,700\n", {"# of rooms": [1, 2], "rent": [500, 700]}),
        ("colour,n\n#ff0000,1\n#abc,2\n", {"colour": ["#ff0000", "#abc"], "n": [1, 2]}),
        ("<b>x</b>,[kg]\n1,2\n", {"<b>x</b>": [1], "[kg]": [2]}),
        (
            "city      size\nNew York  8.5\nRome      2.8\n",
            {"city": ["New York", "Rome"], "size": [8.5, 2.8]},
        ),
        ("Room 12\t5\nRoom 14\t6\n", unnamed(["Room 12", "Room 14"], [5, 6])),
        ('h,n\n5\'10",1\n6\'1",2\n"a, ""b""",3\n', {"h": ["5'10\"", "6'1\"", 'a, "b"'], "n": [1, 2, 3]}),
        ('t,n\n"open,1\nplain,2\n"a, b",3\n', {"t": ['"open', "plain", "a, b"], "n": [1, 2, 3]}),
        (
            "t,n\n'a, b',1\n'it''s',2\n'90s,3\nJames',4\n",
            {"t": ["a, b", "it's", "'90s", "James'"], "n": [1, 2, 3, 4]},
        ),
        ("t,n\n\"so,'a',b\",1\n'c \"d\"',2\n", {"t": ["so,'a',b", 'c "d"'], "n": [1, 2]}),
        ("sep=,\na;b,n\nc;d,1\ne;f,2\n", {"a;b": ["c;d", "e;f"], "n": [1, 2]}),
        ('sep=§\nt§n\n"a§b"§1\nc§2\n', {"t": ["a§b", "c"], "n": [1, 2]}),
        ("1\t12:30\n2\t13:45\n", unnamed([1, 2], ["12:30", "13:45"])),
        ("Size,,Kind\nw,h,kind\n1,2,a\n3,4,b\n", {"w": [1, 3], "h": [2, 4], "kind": ["a", "b"]}),
    ],
)
def test_layouts_are_inferred_without_a_warning(text, expected):
    table = read(text)
    assert (columns(table), table.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1e3 -.5 +2. 007", [1000, -0.5, 2, 7]),
        ("1 ? NA n/a NaN null None - .", [1, *[None] * 8]),
        ("−1.5 –2 (3.5) 4- １２", [-1.5, -2, -3.5, -4, 12]),
        ("1,234.5 1,234,567 1,23,456 1'234.5 1\u202f234", [1234.5, 1234567, 123456, 1234.5, 1234]),
        ("1.234,5 1\xa0234,5 -0,25 1,5E-3", [1234.5, 1234.5, -0.25, 0.0015]),
        ("12% 7.5% -1%", [12, 7.5, -1]),
        ("$5 -$1,200.50 $-3 ($2) 8", [5, -1200.5, -3, -2, 8]),
        ("5,5\xa0€ 7\xa0€", [5.5, 7]),
        ("5kg 7.5\xa0kg", [5, 7.5]),
        ("5\xa0m² 7\xa0m²", [5, 7]),
        ("1st 2nd 3rd", ["1st", "2nd", "3rd"]),
        ("None Mild - NA ?", ["None", "Mild", "-", None, None]),
        ("EU NA AS", ["EU", "NA", "AS"]),
        ("EMEA NA APAC", ["EMEA", "NA", "APAC"]),
        ("TRUE NA FALSE", ["TRUE", None, "FALSE"]),
        ("MALE male Male male", ["male"] * 4),
        ("no No NO no", ["no"] * 4),
        ("M m F f", ["M", "M", "F", "F"]),
        ("M m k G " * 3 + "k", ["M", "m", "k", "G"] * 3 + ["k"]),
        ("M m F f " * 3 + "U", ["M", "M", "F", "F"] * 3 + ["U"]),
        ("A A A a B B B b", ["A"] * 4 + ["B"] * 4),
        ("II ii III I", ["II", "II", "III", "I"]),
        ("Bb BB bb unknown Unknown", ["Bb", "BB", "bb", "unknown", "unknown"]),
        ("AaBb AABb aabb AABB", ["AaBb", "AABb", "aabb", "AABB"]),
        ("R/R R/r r/r", ["R/R", "R/r", "r/r"]),
        ("TT TT TT tt", ["TT", "TT", "TT", "tt"]),
        ("A a B b C c", ["A", "a", "B", "b", "C", "c"]),
        ("mW MW kW", ["mW", "MW", "kW"]),
        ("cat cat cat. ｃａｔ dog", ["cat"] * 4 + ["dog"]),
        ("Yes yes Yes NO no no", ["Yes", "Yes", "Yes", "no", "no", "no"]),
        ("1 1.0 1 a b c d", ["1", "1", "1", "a", "b", "c", "d"]),
        ("TRUE False true", ["TRUE", "False", "TRUE"]),
        ("caf\xe9 cafe\u0301", ["café", "café"]),
        ("2024-01-02 01.02.2024 1/2/24 18.00.00", ["2024-01-02", "01.02.2024", "1/2/24", "18.00.00"]),
    ],
)
def test_cells_are_read_as_people_mean_them(cells, expected):
    table = read("id\tv\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells.split(" "))))
    assert (columns(table)["v"], table.warnings) == (expected, ())


TWENTY = "".join(f"{row},{row * row}\n" for row in range(20))
SQUARES = {"x": list(range(20)), "y": [row * row for row in range(20)]}


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("x,y\n1,2\n3,4o\n5,6\n", {"x": [1, 3, 5], "y": [2, None, 6]}, 'Row 2, column "y": "4o"'),
        ("x,y\n1,oops\n3,4\n5,6\n", {"x": [1, 3, 5], "y": [None, 4, 6]}, 'Row 1, column "y": "oops"'),
        ("x\n1\n-inf\n1e999\n#DIV/0!\n", {"x": [1, None, None, None]}, "2 more cells"),
        ("n\n0\n1\n3+\n2\n3+\n", {"n": ["0", "1", "3+", "2", "3+"]}, "read as text"),
        ("m,n\n5 kg,1\n6 kg,2\n700 g,3\n", {"m": [5, 6, None], "n": [1, 2, 3]}, '"700 g"'),
        ("p\n5%\n6%\n0.07\n", {"p": [5, 6, None]}, '"0.07"'),
        ("y\n0\n\n1\n", {"y": [0, None, 1]}, "row 2"),
        ('y\n0\n1\n""\n', {"y": [0, 1, None]}, "row 3"),
        ("\n0\n1\n", unnamed([0, 1]), "1 blank line"),
        ("0\n\n1\n\n1\n\n0\n", unnamed([0, 1, 1, 0]), "Every second line"),
        ("x,y\n1.5,2.5\n,\n3,4\n5,6\n", XY, "1 empty row"),
        ("x,y\ncm,kg\n" + ROWS, XY, "units"),
        ("x,y\n" + ROWS + "Total,12.5\n", XY, "Total"),
        ("x\n0.1\n0.2\n4\n3\n7.3\n", {"x": [0.1, 0.2, 4, 3, 7.3]}, 'sum of column "x"'),
        (
            "who,n\na,1\nb,2\nc,\nd,9\ne,4\n,16\n",
            {"who": [*"abcde", None], "n": [1, 2, None, 9, 4, 16]},
            "Row 6, the last",
        ),
        (
            "smoker,risk\n" + "smoker,high\nnon,low\n" * 2,
            unnamed(["smoker", *["smoker", "non"] * 2], ["risk", *["high", "low"] * 2]),
            "header",
        ),
        ("x,y\n" + ROWS + "\nSource: our lab\n", XY, "Source"),
        ("Name,Run\nYear,2024\n\nx,y\n" + ROWS, XY, "Skipped 3 lines"),
        ("x,y\n1,2\n3\n5,6\n", {"x": [1, 3, 5], "y": [2, None, 6]}, "Row 2 has only 1 of 2"),
        ("x,y\n" + TWENTY + "1,2,3\n", {name: [*cells, None] for name, cells in SQUARES.items()}, "Row 21"),
        ('t,n\n"a\nb",1\nc,2\n', {"t": ["a\nb", "c"], "n": [1, 2]}, "runs over 2 lines"),
        (
            "land,2019,2020\nPeru,1.5,2\nMali,3,4\n",
            {"land": ["Peru", "Mali"], "2019": [1.5, 3], "2020": [2, 4]},
            "header",
        ),
        ("0,1,2\n.5,.1,7\n.2,.3,9\n", {"0": [0.5, 0.2], "1": [0.1, 0.3], "2": [7, 9]}, "header"),
        ("about 5\n1\n2\n", {"about 5": [1, 2]}, "header"),
        ("x,y\n-,-\n" + ROWS, XY, "units"),
        ("x,y\n,$\n" + ROWS, XY, "units"),
        ("x\n$\n1\n2\n", {"x": [1, 2]}, "units"),
        ("land,2019\nPeru,1.5\n", unnamed(["land", "Peru"], [2019, 1.5]), "header"),
        ('"x,y"\n"1.5,2.5"\n', {"x,y": ["1.5,2.5"]}, "Whole lines"),
        ('x\n1.234\n2.345\n"1,5"\n', {"x": [1234, 2345, 1.5]}, "marking thousands"),
        ("pet\ncat\ndog\n", {"pet": ["cat", "dog"]}, "header"),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}, "one number"),
        ("1,5\n2,5\n", unnamed([1, 2], [5, 5]), "several numbers"),
        ("x\ty\n1.234\t1\n950\t2\n", {"x": [1.234, 950], "y": [1, 2]}, "marking decimals"),
        ('pay,n\n"72,000",1\n950,2\n', {"pay": [72000, 950], "n": [1, 2]}, "marking thousands"),
        ("x;y\n1.5;2,5\n", {"x": [1.5], "y": [2.5]}, "decimal commas"),
    ],
)
def test_guesses_and_repairs_come_with_a_warning(text, expected, warning):
    table = read(text)
    assert columns(table) == expected
    assert any(warning in sentence for sentence in table.warnings)


def test_merged_labels_and_dropped_units_are_noted():
    notes = " ".join(read("kind,share\nCat,5%\ncat,6%\nCat,7%\n").notes)
    assert '"cat" is read as "Cat"' in notes
    assert 'without "%"' in notes


def test_many_bad_columns_make_few_warnings():
    rows = [",".join([cell] * 40) for cell in ("name", "1", "2", "3", "oops", "5")]
    warnings = read("\n".join(rows)).warnings
    assert len(warnings) == 6
    assert warnings[-1].startswith("35 more columns")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x;y\n1,234;5\n", {"decimal": ","}, {"x": [1.234], "y": [5]}),
        ("x;y\n1,234;5\n", {"decimal": "."}, {"x": [1234], "y": [5]}),
        ("1,5\n2,5\n", {"separator": "none"}, unnamed([1.5, 2.5])),
        ("1,2\n3,4\n", {"header": True}, {"1": [3], "2": [4]}),
        ("pet\ncat\n", {"header": False}, unnamed(["pet", "cat"])),
        ('a;"b\n7;8\nx,y\n' + ROWS, {"skip_rows": 2}, XY),
        ("город,n\nТверь,1\n".encode("cp1251"), {"encoding": "cp1251"}, {"город": ["Тверь"], "n": [1]}),
        (("x,y\n" + ROWS).encode("utf-16-le"), {"encoding": "utf-16-le"}, XY),
    ],
)
def test_options_override_inference(text, options, expected):
    assert columns(read(text, **options)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_are_recognised(encoding):
    table = read("Größe;Café\n1,5;Zoë\n2;5 € für José\n".encode(encoding))
    assert columns(table) == {"Größe": [1.5, 2], "Café": ["Zoë", "5 € für José"]}
    assert table.encoding_is_guess == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "coût,size (µm)"),
        ("cp1252", "año,país"),
        ("cp1252", "città,età"),
        ("cp1250", "výška,třída"),
        ("cp1251", "рост,вес"),
        ("cp1253", "ύψος,βάρος"),
        ("cp1254", "ağırlık,sınıf"),
        ("gbk", "身高,体重"),
        ("big5", "身高,體重"),
        ("cp932", "番号①,クラス"),
        ("cp949", "이름,나이"),
    ],
)
def test_a_few_names_show_the_encoding_of_a_table_of_numbers(encoding, names):
    table = read(f"{names}\n{ROWS * 100}".encode(encoding))
    assert (",".join(table.frame), table.encoding_is_guess) == (names, True)


def test_repeated_labels_do_not_mislead_the_guess_of_the_encoding():
    text = "Рост,Вес,Пол\n" + "1.5,2.5,муж\n1.5,2.5,жен\n" * 60
    assert tables.decode(text.encode("cp1251")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down_is_found(encoding):
    assert tables.decode(("1,tea\n" * 100_000 + "2,café").encode(encoding)).endswith("2,café")


@pytest.mark.parametrize("shift", range(3))
def test_a_sample_that_ends_within_a_character_leaves_utf8_whole(shift):
    text = "x" * shift + "密度" * 50_000
    assert tables.decode(text.encode()) == text


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("genotypes.csv", "genotype", {"AA", "Aa", "aa"}),
        ("na_region.csv", "region", {"NA", "EMEA", "APAC"}),
        ("single_quotes.csv", "Column 2", {-1, 1}),
        ("gbk.csv", "好瓜", {"是", "否"}),
        ("cp1250.csv", "Płeć", {"mężczyzna", "kobieta"}),
    ],
)
def test_the_small_hard_files(name, column, values):
    assert set(read((CASES / name).read_bytes()).frame[column]) == values


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"x\ty\n1,234\t5\n", {}, '"1,234" in column "x".*decimal mark'),
        (b"x;y\n1.234;5\n", {}, "decimal mark"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", {}, "2 names.*4 values.*separator"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 values"),
        (b"", {}, "empty"),
        (b" \n\t\n", {}, "empty"),
        (b"x,y\n", {}, "no rows"),
        (b"x\n1\n", {"skip_rows": 10**30}, "rows to skip"),
        (b"x\n1\n", {"skip_rows": -1}, "rows to skip"),
        (b"x\n1\n", {"separator": ","}, "'comma'"),
        (b"x\n\xe9\n", {"encoding": "utf-8"}, "encoding"),
        ("x,y\n1,2\n".encode("utf-16-le"), {"encoding": "utf-8"}, "Choose its encoding"),
        (np.random.default_rng(0).bytes(5000), {}, "not (plain )?text"),
        (b"%PDF-1.7\n", {}, "PDF"),
        (b"\x89PNG\r\n", {}, "image"),
        (b"PAR1\x15\x04", {}, "Parquet"),
        (gzip.compress(b"x\n1\n", mtime=0), {}, "gzip"),
        (b'[{"x": 1},\n{"x": 2}]', {}, "JSON"),
        (b'{"x": 1}\n{"x": 2}', {"separator": "comma"}, "JSON"),
        (b"<!DOCTYPE html>\n<p>1,2", {}, "HTML"),
        (b"% about\n@RELATION r\n@DATA\n1,2\n", {}, "ARFF"),
        (b"+1 1:0.5 3:1\n-1 2:1\n", {}, "LIBSVM"),
        ("no/such/file.csv", {}, "no readable file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_their_cause(data, options, message):
    with pytest.raises(ReadError, match=message):
        tables.read_table(data, **options)


def test_the_advice_on_an_arff_file_works():
    data = b"@relation r\n@attribute x real\n@attribute c {'a b',c}\n@data\n1,'a b'\n2,c\n3,c\n"
    with pytest.raises(ReadError, match="rows to skip to the number of its @data line"):
        tables.read_table(data)
    assert columns(read(data, skip_rows=4)) == unnamed([1, 2, 3], ["a b", "c", "c"])


@pytest.mark.parametrize(
    ("line", "copies", "message"),
    [
        (b"1", tables.MAX_BYTES + 1, "50 MB"),
        (b"1\n", tables.MAX_ROWS + 1, "limit is 1,000,000"),
        (b"1\n", 5 * tables.MAX_ROWS, "limit is 1,000,000"),
        (b"1," * (tables.MAX_FEATURES + 2) + b"1\n", 3, "500 features"),
        (b"1,", 1_000_000, "500 features"),
    ],
    ids=["bytes", "rows", "lines", "columns", "one line"],
)
def test_tables_past_a_limit_are_refused(line, copies, message):
    with pytest.raises(InputError, match=message):
        tables.read_table(line * copies)


def test_short_rows_cannot_inflate_a_small_file():
    with pytest.raises(InputError, match=r"limit is .* cells"):
        tables.read_table((b"1," * 499 + b"1\n") * 300 + b"1\n" * 500_000)


def test_blocks_and_threads_keep_rows_in_order():
    rows = 60_000
    frame = pd.DataFrame({"n": np.arange(rows) / 7, "t": [f'row {row},\n"so"' for row in range(rows)]})
    frame.loc[rows - 3, "n"] = np.nan
    table = read(frame.to_csv(index=False, sep=";", decimal=",", na_rep="oops", lineterminator="\r\n"))
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)
    assert 'Row 59,998, column "n": "oops"' in table.warnings[-1]


@pytest.mark.parametrize("shape", [(tables.MAX_ROWS, 1), (3, tables.MAX_FEATURES + 2)])
def test_tables_at_a_limit_are_read(shape):
    assert tables.read_table((b"1," * shape[1] + b"\n") * shape[0]).frame.shape == shape


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("unit", ["", " kg"])
def test_numbers_are_exactly_what_float_gives(mark, unit):
    random = np.random.default_rng(1)
    texts = [
        f"{random.integers(10**18)}.{random.integers(10**9)}e{random.integers(-330, 280)}"
        for _ in range(3000)
    ]
    texts += [
        "9007199254740993.0",
        "2.2250738585072011e-308",
        "0.1000000000000000055511151231257827",
        "4.9e-324",
    ]
    table = read("i;x\n" + "".join(f"1;{text.replace('.', mark)}{unit}\n" for text in texts))
    assert table.frame["x"].tolist() == [float(text) for text in texts]


def test_the_frame_is_plain_and_writable(tmp_path):
    path = tmp_path / "not_really.xlsx"
    path.write_text("x,kind\n1,a\n,\n2,\n")
    frame = tables.read_table(str(path)).frame
    assert [str(dtype) for dtype in frame.dtypes] == ["float64", "str"]
    assert isinstance(frame.index, pd.RangeIndex)
    frame.loc[0, "x"] = 5
    assert frame["x"].tolist() == [5, 2]
    assert np.isnan(frame["kind"][1])


def test_written_text_is_never_a_formula_and_reads_back():
    words = ["=1+1", "+1+A1", "-", "@a", "'=b", "it's", 'a,"b"', "Zoë"]
    frame = pd.DataFrame({"=x": words, "2020": [-1.5, 0.1 + 0.2, 1e300, 5e-324, np.nan, 1, 2, 3]})
    written = tables.to_csv(frame)
    assert written.startswith(
        '\ufeff"\'=x","2020"\r\n"\'=1+1",-1.5\r\n"\'+1+A1",0.30000000000000004\r\n'.encode()
    )
    pd.testing.assert_frame_equal(read(written).frame, frame, check_exact=True)


def test_written_cells_of_any_type_keep_their_kind():
    frame = pd.DataFrame(
        {"n": [-1, 2], "b": [True, False], "mixed": [-2.5, "\t=a"], 3: pd.Categorical([-1, None])}
    )
    lines = tables.to_csv(frame).decode("utf-8-sig").split("\r\n")
    assert lines == ['"n","b","mixed","3"', '-1,"True",-2.5,-1', '2,"False","\'\t=a",', ""]


@pytest.mark.parametrize(
    "content",
    [
        {"y": [np.nan, 1, np.nan]},
        {"1": [1.0, np.nan, 2], "2": [3.0, np.nan, 4]},
        {"#": ["a b", "Total", "# c"], "sep=;": [1.234, 2.345, 3.456]},
        {"true class": ["a", "b", "a"], "predicted": ["a", "a", "a"]},
    ],
)
def test_awkward_frames_read_back(content):
    frame = pd.DataFrame(content)
    pd.testing.assert_frame_equal(read(tables.to_csv(frame)).frame, frame, check_exact=True)
