"""The manual's pages on the methods: their examples run, and their pictures can be made again."""

import doctest
import re
from pathlib import Path

import pytest

from docs.pictures.make import LINKS
from fitscope.core import datasets
from fitscope.pages.lessons import reading
from fitscope.pages.marking import homework
from fitscope.pages.state.cache import Cache

DOCS = Path(__file__).parents[2] / "docs"
NAMES = ("knn", "least-squares", "svm", "model-selection", "truth", "files", "check-my-answer")
PAGES = [DOCS / f"{name}.md" for name in NAMES]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_example_gives_what_the_page_says(page):
    assert set(re.findall(r"```(\w+)", page.read_text("utf-8"))) == {"pycon"}
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_no_page_has_python_that_is_not_run():
    pages = {page: set(re.findall(r"```(py\w+)", page.read_text("utf-8"))) for page in DOCS.glob("*.md")}
    tested_elsewhere = {"python", "notebooks", "estimators"}
    assert {page.stem for page in pages if pages[page]} == {*NAMES, *tested_elsewhere}
    assert set().union(*pages.values()) == {"pycon"}


def test_the_readmes_script_and_the_example_of_homework_run(capsys):
    exec(re.search(r'python -c "(.*)"', (DOCS.parent / "README.md").read_text("utf-8"))[1], {})
    assert "k-nearest neighbours: Iris" in capsys.readouterr().out
    example = re.search("````markdown\n(.*?)````", (DOCS / "marking.md").read_text("utf-8"), re.S)[1]
    plants = datasets.load("iris").rename(columns={"species": "kind"}).to_csv(index=False)
    lesson = reading.from_files({"homework.md": example.encode(), "plants.csv": plants.encode()})
    assert [question.kind for question in homework.questions_of(lesson, Cache())] == ["w_and_b", "knn"]


def test_the_script_makes_every_picture_and_each_is_small():
    text = "".join(page.read_text("utf-8") for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")))
    shown = set(re.findall(r"pictures/([\w-]+\.\w+)\)", text))
    sizes = {path.name: path.stat().st_size for path in (DOCS / "pictures").glob("*.[pg][ni][gf]")}
    assert shown == set(sizes)
    assert {Path(name).stem for name in shown} == set(LINKS)
    assert all(size < (60_000 if name.endswith(".png") else 400_000) for name, size in sizes.items())
