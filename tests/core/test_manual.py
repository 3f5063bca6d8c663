"""The manual's pages on the methods: their examples run, and their pictures can be made again."""

import doctest
import re
from pathlib import Path

import pytest

from docs.pictures.make import LINKS

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / f"{name}.md" for name in ("knn", "least-squares", "svm", "model-selection", "truth")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_example_gives_what_the_page_says(page):
    assert set(re.findall(r"```(\w+)", page.read_text("utf-8"))) == {"pycon"}
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_the_script_makes_every_picture_and_each_is_small():
    text = "".join(page.read_text("utf-8") for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")))
    shown = set(re.findall(r"pictures/([\w-]+\.\w+)\)", text))
    sizes = {path.name: path.stat().st_size for path in (DOCS / "pictures").glob("*.[pg][ni][gf]")}
    assert shown == set(sizes)
    assert {Path(name).stem for name in shown} == set(LINKS)
    assert all(size < (60_000 if name.endswith(".png") else 400_000) for name, size in sizes.items())
