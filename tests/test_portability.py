"""What differs on Windows, imitated."""

import io
import sys

import pytest

from fitscope import cli


def test_a_command_reports_a_name_that_its_outputs_encoding_lacks(tmp_path, monkeypatch):
    lesson = tmp_path / "λ.md"
    lesson.write_text("# Größe\n## One\n```fitscope\n/knn?data=stripes\n```\n", "utf-8", newline="\r\n")
    output = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "argv", ["fitscope", "publish", str(lesson)])
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert rb"\u03bb.html" in output.buffer.getvalue()
    assert "Größe" in lesson.with_suffix(".html").read_text("utf-8")
