"""Scripts that users exported from a release keep running, and print the same numbers to rounding."""

import re
import runpy
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).with_name("released").glob("*.py"))
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_released_script_prints_what_it_printed(script, capsys):
    runpy.run_path(str(script))
    printed, released = capsys.readouterr().out, script.with_suffix(".txt").read_text("utf-8")
    assert NUMBER.sub("#", printed) == NUMBER.sub("#", released)
    numbers, expected = ([float(found) for found in NUMBER.findall(text)] for text in (printed, released))
    assert numbers == pytest.approx(expected, rel=1e-6, abs=1e-9)
