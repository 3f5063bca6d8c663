"""The shape of the project: which way imports run, what the wheel holds, and that the docs' code runs."""

import ast
import doctest
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import psutil
import pytest

from benchmarks import serving
from tests.browser.tab import Tab

ROOT = Path(__file__).parent.parent
PAGES_WITH_VIEWS = ("home", "knn", "regression", "least_squares", "svm", "compare", "exercises", "data")
SUBJECTS = (*PAGES_WITH_VIEWS, "lessons", "marking")
FORBIDDEN = {
    "core": ("fitscope", "core", "pages", "streamlit", "plotly", "sklearn"),
    "pages": ("sklearn", "app"),
    "pages/charts": (
        "streamlit",
        *(f"pages.{name}" for name in ("state", "source", "frame", "live", *SUBJECTS)),
    ),
    "pages/state": tuple(f"pages.{name}" for name in ("source", "live", *SUBJECTS)),
    "pages/live": tuple(f"pages.{name}" for name in ("state", "source", *SUBJECTS)),
    "pages/source": tuple(f"pages.{name}" for name in SUBJECTS),
    "pages/offline": ("streamlit", *(f"pages.{name}" for name in SUBJECTS)),
    "pages/frame": tuple(f"pages.{name}" for name in SUBJECTS),
}


def imports(path):
    """Absolute names, except that core's own relative imports are left out."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package).removeprefix("fitscope.")
            if not (node.level and module.startswith("core")):
                yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    found = [(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
    assert found
    assert not [
        (file, name)
        for file, name in found
        if any(f"{name}.".startswith(f"{bad}.") for bad in FORBIDDEN[folder])
    ]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder into which the wheel was installed, built from a copy so that the checkout stays clean."""
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(
            ".venv", ".git", ".ci", "__pycache__", ".*_cache", "build", "*.egg-info"
        ),
    )
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, folder / "source"], check=True
    )
    (wheel,) = folder.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-index", "--target", folder / "site", wheel], check=True
    )
    return folder / "site", zipfile.ZipFile(wheel).namelist()


def test_the_wheel_holds_one_package_with_every_file(installed):
    names = installed[1]
    assert {name.split("/")[0].split("-")[0] for name in names} == {"fitscope"}
    sources = [
        path for folder in ("core", "pages", "data", ".streamlit") for path in (ROOT / folder).rglob("*.*")
    ]
    assert {
        f"fitscope/{path.relative_to(ROOT).as_posix()}"
        for path in sources
        if path.parent.name != "__pycache__"
    } <= set(names)


def test_the_installed_command_serves_a_deep_link_from_any_folder(installed, browser, tmp_path):
    with serving.serve(
        [str(installed[0] / "bin" / "fitscope")], tmp_path, PYTHONPATH=str(installed[0])
    ) as server:
        tab = Tab(browser.new_page(), server.url).go("svm?data=six_points")
        assert "−38/17" in tab.text
        assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        assert not tab.problems
        tab.page.close()


def test_every_view_works_from_the_wheel_without_streamlit_or_a_second_core(installed, tmp_path):
    script = f"""
import importlib, sys
views = [importlib.import_module(f"fitscope.pages.{{name}}.view") for name in {PAGES_WITH_VIEWS}]
print(views[1].KnnView.of("stripes", k=5).scene().frames_at({{"k": 4, "y_tie": 0}})[1].headlines[1].detail)
print([name for name in ("streamlit", "core", "pages") if name in sys.modules])
"""
    environment = os.environ | {"PYTHONPATH": str(installed[0])}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.splitlines() == ["4 of 14 wrong", "[]"]


def test_the_wheel_is_typed_and_its_estimators_need_no_streamlit(installed, tmp_path):
    assert "fitscope/py.typed" in installed[1]
    script = "import sys, fitscope.estimators; print({'streamlit', 'plotly', 'core'} & set(sys.modules))"
    environment = os.environ | {"PYTHONPATH": str(installed[0])}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.strip() == "set()"


def test_a_notebook_and_the_commands_work_from_the_wheel_without_streamlit(installed, tmp_path):
    example = re.search("````markdown\n(.*?)````", (ROOT / "docs" / "lessons.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "lesson.md").write_text(example, "utf-8")
    shutil.copy(ROOT / "tests" / "lessons" / "version_1" / "plants.csv", tmp_path)
    script = f"""
import doctest, sys
from fitscope import cli
print(doctest.testfile({str(ROOT / "docs" / "notebooks.md")!r}, module_relative=False, encoding="utf-8"))
cli.commands.main(["publish", "lesson.md", "-o", "lesson.html"], standalone_mode=False)
print("streamlit" in sys.modules, cli.__file__)
"""
    environment = os.environ | {"PYTHONPATH": str(installed[0])}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert "failed=0, attempted=5" in printed
    assert f"False {installed[0]}" in printed
    assert "One neighbour" in (tmp_path / "lesson.html").read_text("utf-8")


def test_the_python_examples_give_what_the_docs_say(installed):
    page = ROOT / "docs" / "python.md"
    assert len(doctest.DocTestParser().get_examples(page.read_text("utf-8"))) > 20
    run = subprocess.run(
        [sys.executable, "-m", "doctest", page], cwd=installed[0], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout


def test_links_between_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    targets = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)[^)]*\)", re.sub("`.*?`", "", page.read_text("utf-8")))
    ]
    assert targets
    assert not [target for target in targets if not target.exists()]
