"""Tell workbooks from text by content, and refuse other formats by name."""

import re

from ..errors import ReadError

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
CONVERT = "Save the table as CSV or xlsx."
DOWNLOAD = "Download the raw file, or copy the table and paste it."
UNPACK = "Unpack it, and use the table inside."

BINARY = (
    (rb"%PDF-", "a PDF document", CONVERT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}", "an image", CONVERT),
    (rb"\0...ftyp", "a photo or a video", CONVERT),
    (rb"PAR1[\x15\0]", "a Parquet file", CONVERT),
    (rb"ARROW1\0", "an Arrow (Feather) file", CONVERT),
    (rb"\x93NUMPY", "a NumPy array file", CONVERT),
    (rb"\x80[\x02-\x05]", "a Python pickle", CONVERT),
    (rb"\x89HDF", "an HDF5 file", CONVERT),
    (rb"MATLAB \d\.\d MAT", "a MATLAB file", CONVERT),
    (rb"SQLite format 3", "an SQLite database", CONVERT),
    (rb"\$FL[23]@", "an SPSS file", CONVERT),
    (rb"<stata_dta>", "a Stata file", CONVERT),
    (rb"\x1f\x8b", "a gzip archive", UNPACK),
    (rb"PK\x05\x06", "an empty zip archive", CONVERT),
    (rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]", "an archive", UNPACK),
)
TEXT = (
    (r"""\A\s*(\{\s*["'}]|\[\s*[\[{]|\[\s*("[^"\n]*"|[-\d.]+)\s*,|\[\s*\]\s*\Z)""", "JSON", CONVERT),
    (r"\A\s*<(!doctype html|html|top|body|meta|table|div|!--)(?=[\s>])", "an HTML page", DOWNLOAD),
    (r"\A\s*<(\?xml|svg)\s", "XML", CONVERT),
    (r"\A\{\\rtf", "rich text (RTF)", "Save it as plain text."),
    (r"\Aversion \S+git-lfs", "a Git LFS pointer to the real file", DOWNLOAD),
    (
        r"^@(relation|attribute)[ \t]",
        "in Weka's ARFF format",
        "Set the rows to skip to the number of its @data line.",
    ),
    (r"\A%%MatrixMarket", "in Matrix Market format", CONVERT),
)
SPARSE_ROW = re.compile(r"[-+\d.,]+(\s+qid:\d+)?(\s+\d+:[-+\d.e]+)+\s*(#.*)?")
CLOCK_ROW = re.compile(r"\S+(\s+\d\d?:[0-5]\d)+\s*")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND_FILE))


def refusal(name: str, advice: str = CONVERT) -> ReadError:
    return ReadError(f"This file is {name}, which cannot be read as a table. {advice}")


def refuse_other_binary(content: bytes) -> None:
    for signature, name, advice in BINARY:
        if re.match(signature, content, re.DOTALL):
            raise refusal(name, advice)


def refuse_other_text(sample: bytes) -> None:
    text = sample.decode(errors="ignore")
    for pattern, name, advice in TEXT:
        search = re.match if pattern.startswith(r"\A") else re.search
        if search(pattern, text, re.IGNORECASE | re.MULTILINE):
            raise refusal(name, advice)
    lines = [line for line in text.split("\n") if line and not line.startswith("#")][:20]
    sparse = [line for line in lines if SPARSE_ROW.fullmatch(line)]
    if 2 * len(sparse) > len(lines) and not all(map(CLOCK_ROW.fullmatch, sparse)):
        raise refusal("in LIBSVM's sparse format (label index:value ...)")
