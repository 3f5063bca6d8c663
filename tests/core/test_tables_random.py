"""Random tables in random dialects, and damaged files. FITSCOPE_PROFILE=long runs many more."""

import csv
import dataclasses
import io
import os
import random
import zipfile

import openpyxl
import pandas as pd

from core import tables
from core.errors import InputError
from core.tables.split import split

SCALE = 50 if os.environ.get("FITSCOPE_PROFILE") == "long" else 1
NAMES = ["x", "body mass", "Größe", "price, net", "c;d", "y2", "% fat", "kind", "T (°C)", "*a*"]
LABELS = [
    "cat",
    "dog",
    "New York",
    "Smith, Ann",
    "a;b",
    'say "hi"',
    "None",
    "Zoë",
    "2024-01-02",
    "x|y",
    "B52",
]
WORDS = {word for word in NAMES + LABELS if set(word) & set(",;|")}


def random_column(rng, rows, mark, grouped):
    """The values, and the cells that spell them."""
    if rng.random() < 0.25:
        values = rng.choices(rng.sample(LABELS, 3), k=rows)
        return values, list(values)
    style = rng.choice([".0f", ".1f", ".2f", ".3f", ".6f", ".4e", ".17g"])
    scale = 10 ** rng.randint(0, 6)
    cells = [format(rng.uniform(-0.2, 1) * scale, ("," if grouped else "") + style) for _ in range(rows)]
    values = [float(cell.replace(",", "")) for cell in cells]
    return values, [cell.translate(str.maketrans(".,", ",.")) if mark == "," else cell for cell in cells]


def random_file(rng):
    """A file's bytes, and the frame that it holds."""
    rows, width = rng.choice([4, 9, 30, 250]), rng.randint(1, 6)
    delimiter, mark, header = rng.choice(",;\t| "), rng.choice("..,"), rng.random() < 0.7
    grouped = rng.random() < 0.2
    values, cells = zip(*(random_column(rng, rows, mark, grouped) for _ in range(width)), strict=True)
    if width > 1 and rng.random() < 0.4:
        gap = rng.choice(["?", "NA", "NaN"] + [""] * (delimiter != " "))
        column = rng.randrange(width)
        for row in rng.sample(range(rows), rows // 4):
            values[column][row], cells[column][row] = None, gap
    names = rng.sample(NAMES, width) if header else [f"Column {place + 1}" for place in range(width)]
    quote_all, padding = rng.random() < 0.15, rng.choice(["", "", " "])
    ending = delimiter if rng.random() < 0.1 and width > 1 else ""

    def line(row):
        # A lone "Smith, Ann" is two columns to any reader.
        quoted = [
            quote_all or delimiter in cell or '"' in cell or (width == 1 and cell in WORDS) for cell in row
        ]
        row = [
            '"' + cell.replace('"', '""') + '"' if q else cell for cell, q in zip(row, quoted, strict=True)
        ]
        return (delimiter + padding).join(row) + ending

    lines = [line(row) for row in [names] * header + list(zip(*cells, strict=True))]
    if width > 1 and rng.random() < 0.2:
        lines.insert(rng.randrange(1, rows), "")
    lines[:0] = rng.choice(
        [[], [], [], ["# made by a script, in May"], ["Results of the survey that we made in May", ""]]
    )
    newline = rng.choice(["\n", "\r\n", "\r"])
    text = newline.join(lines) + newline * rng.randint(0, 2)
    encoding = rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return text.encode(encoding), pd.DataFrame(dict(zip(names, values, strict=True)))


def test_random_tables_read_back_equal_or_are_refused_or_flagged():
    trials, refused, flagged = 200 * SCALE, 0, 0
    for seed in range(trials):
        data, frame = random_file(random.Random(seed))
        try:
            table = tables.read_table(data)
        except InputError as error:
            assert "decimal mark" in str(error) or "separator" in str(error), seed
            refused += 1
            continue
        if not table.frame.equals(frame):
            # A wrong guess is allowed only where the file cannot settle it, and the warning names the option.
            assert any(word in " ".join(table.warnings) for word in ("header", "separator", "mark")), seed
            flagged += 1
        assert tables.read_table(tables.to_csv(frame)).frame.equals(frame), seed
    assert refused <= 0.03 * trials
    assert flagged <= 0.03 * trials


def test_cells_are_cut_as_the_csv_module_writes_them():
    for seed in range(300 * SCALE):
        rng = random.Random(seed)
        rows = [
            ["".join(rng.choices('ab,;"\n é', k=rng.randint(0, 4))) for _ in range(rng.randint(1, 4))]
            for _ in range(rng.randint(1, 5))
        ]
        file = io.StringIO()
        csv.writer(file, delimiter="|", lineterminator="\n").writerows(rows)
        grid = split(file.getvalue().encode(), "|")
        assert grid.cells.to_pylist() == [cell.strip() for row in rows for cell in row], seed
        assert grid.widths.tolist() == [len(row) for row in rows], seed


def test_symbols_are_never_garbled():
    symbols = ["°C", "µm", "é", "€", "ß", "±", "½", "São", "—", "“x”", "ÅÄÖ", "m²", "£", "×", "™", "1.5", "x"]
    for seed in range(50 * SCALE):
        rng = random.Random(seed)
        cells = [*rng.choices(symbols, k=rng.choice([1, 3, 30])), "end", "fin"]
        for encoding in ("utf-8", "cp1252", "utf-16"):
            data = "\n".join(cell + "_" for cell in cells).encode(encoding)
            read = tables.read_table(data, header=False).frame["Column 1"]
            assert read.str.removesuffix("_").tolist() == cells, seed


PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t ,;|\"'#%.-+e0(?\0\xff"),
    *(text.encode() for text in ("\n\n", '""', "  ", "NA", "inf", "1e999", "Total", "sep=;\n", "---", "```")),
    *(text.encode() for text in ("\xa0", "\ufeff", "−", "€", " kg", "１", "1,234", "\u0301", "\u2028", "İ")),
]


def mutate(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 4, 16])):
        at, size = rng.randint(0, len(data)), rng.choice([0, 0, 1, 3, 20])
        other = rng.randint(0, len(data))
        data[at : at + size] = rng.choice([b"", data[other : other + 30], *rng.choices(PIECES, k=4)])
    return bytes(data)


def random_options(rng):
    choices = {
        "separator": list(tables.SEPARATORS),
        "decimal": ".,",
        "header": [True, False],
        "skip_rows": [0, 1, 3],
        "encoding": tables.ENCODINGS,
    }
    return {option: rng.choice(values) for option, values in choices.items() if rng.random() < 0.1}


def check_read_or_refused(data, **options):
    try:
        table = tables.read_table(data, **options)
    except InputError:
        return
    frame = table.frame
    assert frame.size > 0
    assert frame.columns.is_unique
    assert {str(dtype) for dtype in frame.dtypes} <= {"float64", "str"}
    assert not frame.select_dtypes("number").abs().eq(float("inf")).any(axis=None)
    assert tables.read_table(data, **dataclasses.asdict(table.dialect)).frame.equals(frame)


def damaged_text(seed):
    rng = random.Random(seed)
    if seed % 2:
        pieces = rng.sample(PIECES, 5) + rng.sample([b"1", b"2.5", b"a", b"b c", b",", b" "], 3) + [b"\n"]
        return b"".join(rng.choices(pieces, k=rng.choice([2, 6, 15, 40]))), random_options(rng)
    start = random_file(rng)[0][: rng.choice([0, 10, 40, 150, 2000])]
    return mutate(rng, start), random_options(rng)


def test_damaged_text_is_read_or_refused():
    for seed in range(250 * SCALE):
        data, options = damaged_text(seed)
        check_read_or_refused(data, **options)


def test_damaged_workbooks_are_read_or_refused():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "kind"], [1.5, "a"], [2, "b"], [3, "a"]]:
        book.active.append(row)
    book.save(file)
    for seed in range(10 * SCALE):
        check_read_or_refused(damaged_workbook(random.Random(seed), file.getvalue()))


def damaged_workbook(rng, data):
    if rng.random() < 0.3:
        return mutate(rng, data)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, mutate(rng, content) if "sheet1" in name else content)
    return file.getvalue()
