"""`fitscope mark`."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from fitscope.cli import commands
from tests.marking.classes import BIAS, CLASSIFIER, FLIPPED, RIGHT, RIGHT_B, SIX_POINTS, as_csv, lesson_text

ROOT = Path(__file__).parents[2]
ANSWERS = as_csv([["id", CLASSIFIER, BIAS], ["007", RIGHT, RIGHT_B], ["008", FLIPPED, "?"]])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("homework.md").write_text(SIX_POINTS)
    Path("answers.csv").write_bytes(ANSWERS)
    return lambda arguments: CliRunner().invoke(
        commands, ["mark", *arguments.split()], catch_exceptions=False
    )


def test_it_writes_the_marks_and_prints_the_summary_without_streamlit(run, tmp_path):
    script = "import sys; sys.modules['streamlit'] = None; from fitscope.cli import main; main()"
    arguments = ["mark", tmp_path / "homework.md", tmp_path / "answers.csv", "-o", tmp_path / "marks.csv"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=ROOT, capture_output=True, text=True, check=True
    )
    marks = pd.read_csv("marks.csv", dtype=str, keep_default_na=False)
    assert marks[["id", CLASSIFIER, BIAS, "total"]].to_numpy().tolist() == [
        ["007", "1", "1", "2"],
        ["008", "0", "", "0"],
    ]
    assert all(text in done.stdout for text in ("50", "Commonest slips", "1 total is not final"))


def test_it_writes_data_files_before_any_answers_exist(run):
    Path("homework.md").write_text(lesson_text({"Q": "checking=b&data=separable"}))
    Path("class.csv").write_text("id,seed\n007,1\n008,2\n")
    assert run("homework.md class.csv --data own").exit_code == run("homework.md --data same").exit_code == 0
    files = [
        Path(name).read_bytes() for name in ("own/007_seed_1/Q.csv", "own/008_seed_2/Q.csv", "same/Q.csv")
    ]
    assert len(set(files)) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        "homework.md answers.csv -o answers.csv",
        "homework.md answers.csv -o homework.md",
        "homework.md answers.csv -o link.csv",
        "upload.md answers.csv -o points.csv",
        "homework.md answers.csv -o missing/marks.csv",
        "homework.md answers.csv --data .",
        "homework.md points.csv -o old.csv --data new",
        "homework.md answers.csv --id nobody",
        "answers.csv homework.md",
        "homework.md",
    ],
)
def test_a_refusal_changes_no_file(run, arguments):
    Path("link.csv").symlink_to("answers.csv")
    Path("old.csv").write_text("earlier marks")
    Path("points.csv").write_text("x,y\n0,a\n1,a\n4,b\n5,b\n")
    Path("upload.md").write_text(
        lesson_text({BIAS: "checking=b&data=upload&file=points.csv&target=y&split=none"})
    )
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(arguments)
    assert result.exit_code and "Error:" in result.output
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("tables", ["answers.csv class.csv", "class.csv answers.csv"])
def test_a_class_list_may_come_before_or_after_the_answers(run, tables):
    Path("homework.md").write_text(lesson_text({BIAS: "checking=b&data=separable"}))
    Path("class.csv").write_text("id,seed\n007,3\n")
    assert "no seed for “008”" in run(f"homework.md {tables}").output
    assert Path("answers_marks.csv").exists()
