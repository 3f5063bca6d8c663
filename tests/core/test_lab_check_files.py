"""The two test files for sheet B, run on right solutions and on one with each slip."""

import ast
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from core import lab
from core.lab import cases, check_files
from tests.core.lab_solutions import CURVE, FIND, FIT, MAP, MATLAB, MEAN, PYTHON, SLIPS, STORE

NAMES = (MAP, FIT, CURVE, FIND, STORE, MEAN)
PLAIN_PYTHON, PLAIN_MATLAB = PYTHON["rows_and_dicts"], MATLAB["structs"]
PYTHON_SLIPS = {f"{blamed}: {words}": edit for blamed, words, edit, _ in SLIPS if edit}
MATLAB_SLIPS = {f"{blamed}: {words}": edit for blamed, words, _, edit in SLIPS if edit}
MATLAB_SLIPS |= {f"{name}: no file": (f"= {name}(", f"= my_{name}(") for name in (FIT, CURVE, STORE, MEAN)}
MATLAB_SLIPS[f"{FIND}: no file"] = ("function found = findkNN", "function found = nearest")
MATLAB_SLIPS[f"{MAP}: parse error"] = ("@power,", "@power,,")


def edited(source, edit):
    assert source.count(edit[0]) == 1
    return source.replace(*edit)


def verdicts(printed):
    found = re.findall(r"^(\w+) +(ok|WRONG|MISSING|SUSPECT|not judged)\n((?:    .*\n)*)", printed, re.M)
    assert tuple(name for name, *_ in found) == NAMES, printed
    return {name: (status, lines) for name, status, lines in found}


def assert_names_the_slip(printed, slip):
    blamed, words = slip.split(": ", 1)
    said = verdicts(printed)
    assert [name for name in NAMES if said[name][0].isupper()] == blamed.split(), printed
    assert words in said[blamed.split()[0]][1], printed
    others = NAMES[3:] if blamed.split()[0] in NAMES[:3] else NAMES[:3]
    assert {said[name][0] for name in others} == {"ok"}
    assert "6 of 6" not in printed


@pytest.fixture(scope="module")
def check():
    namespace = {"__name__": "check_sheet_b", "__file__": "check_sheet_b.py"}
    exec(compile(check_files.python_file(), "check_sheet_b.py", "exec"), namespace)
    return namespace["check"]


def defined_by(source):
    exec(compile(source, "solution.py", "exec"), namespace := {})
    return namespace


def run_python(folder, files, *arguments):
    for name, source in {"check_sheet_b.py": check_files.python_file(), **files}.items():
        (folder / name).write_text(source)
    command = [sys.executable, "check_sheet_b.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.parametrize("name", PYTHON)
def test_right_python_passes(check, name):
    assert check(defined_by(PYTHON[name]))


def test_the_library_itself_passes(check):
    assert check(vars(lab))


@pytest.mark.parametrize("slip", PYTHON_SLIPS)
def test_a_python_slip_is_named(check, slip, capsys):
    assert not check(defined_by(edited(PLAIN_PYTHON, PYTHON_SLIPS[slip])))
    assert_names_the_slip(capsys.readouterr().out, slip)


def test_a_slip_is_named_in_the_layout_that_the_student_wrote_for(check, capsys):
    check(defined_by(edited(PYTHON["flat_and_objects"], ("k + 1).T", "k + 1, increasing=True)"))))
    printed = capsys.readouterr().out
    assert_names_the_slip(printed, f"{MAP}: wrong order")
    assert "transposed" in printed and "5 of 6" in printed


def test_the_python_file_finds_the_functions_and_runs_no_other_file(tmp_path):
    first, second = PLAIN_PYTHON.split("def findkNN")
    files = {
        "poly.py": first,
        "my knn.py": f"import numpy as np\ndef findkNN{second}",
        "plots.py": "print(1234)",
    }
    run = run_python(tmp_path, files)
    assert run.returncode == 0 and "6 of 6" in run.stdout and "1234" not in run.stdout


def test_the_python_file_reports_a_file_that_does_not_load(tmp_path):
    run = run_python(tmp_path, {"mine.py": "def findkNN(xtr, xtst, k:\n"})
    said = verdicts(run.stdout)
    assert (run.returncode, run.stderr, said[MAP][0]) == (1, "", "MISSING")
    assert "Loading mine.py raised SyntaxError" in said[FIND][1]


def test_the_python_file_asks_which_of_two_versions_to_test(tmp_path):
    files = {"new.py": PLAIN_PYTHON, "old.py": PLAIN_PYTHON.replace("near.mean", "near.sum")}
    assert "Name the one to test" in run_python(tmp_path, files).stderr
    assert run_python(tmp_path, files, "new.py").returncode == 0


def test_the_python_file_needs_only_numpy():
    nodes = list(ast.walk(ast.parse(check_files.python_file(), feature_version=(3, 8))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {module.split(".")[0] for module in modules} - sys.stdlib_module_names == {"numpy"}


@pytest.fixture(scope="module")
def octave_output(tmp_path_factory):
    """What the file prints for each solution. One Octave runs them all, each in a folder of its own."""
    if not shutil.which("octave"):
        if os.environ.get("CI"):
            pytest.fail("CI must run the MATLAB test file, but there is no octave on the PATH")
        pytest.skip("no octave on the PATH")
    root = tmp_path_factory.mktemp("octave")
    (root / "check_sheet_b.m").write_text(check_files.matlab_file())
    solutions = MATLAB | {slip: edited(PLAIN_MATLAB, edit) for slip, edit in MATLAB_SLIPS.items()}
    # With this warning as an error, Octave refuses to parse its own operators, such as != and +=.
    script = "addpath(pwd); s = warning('error', 'Octave:language-extension'); nargin('check_sheet_b'); "
    script += "warning('off', 'Octave:language-extension');"
    for number, source in enumerate(solutions.values()):
        (folder := root / str(number)).mkdir()
        for function in source.split("function ")[1:]:
            (folder / f"{re.search(r'= ([A-Za-z_]+)', function)[1]}.m").write_text(f"function {function}")
        script += f"cd('{folder}'); clear {' '.join(NAMES)}; fprintf('passed %d\\f', check_sheet_b());"
    command = [
        "octave",
        "--no-gui",
        "--no-window-system",
        "--norc",
        "--no-history",
        "--quiet",
        "--eval",
        script,
    ]
    printed = subprocess.check_output(command, cwd=root, stdin=subprocess.DEVNULL, text=True, timeout=120)
    return dict(zip(solutions, printed.split("\f")[:-1], strict=True))


@pytest.mark.parametrize("name", MATLAB)
def test_right_matlab_passes(octave_output, name):
    assert octave_output[name].endswith("6 of 6 functions are right.\npassed 1"), octave_output[name]


@pytest.mark.parametrize("slip", MATLAB_SLIPS)
def test_a_matlab_slip_is_named(octave_output, slip):
    assert_names_the_slip(octave_output[slip], slip)
    assert octave_output[slip].endswith("passed 0")


def test_the_matlab_file_has_none_of_the_syntax_that_only_octave_reads():
    source = check_files.matlab_file()
    assert source.isascii()
    assert not re.findall(r'["#!]|\bend(?:if|for|function|while|_try_catch)\b|\bprintf\b', source)


def test_rounding_cannot_change_the_neighbours():
    for x, query in ((cases.X, cases.QUERY), (cases.PLANE, cases.PLANE_QUERY)):
        distances = np.linalg.norm(x[:, :, None] - query[:, None, :], axis=0)
        assert np.diff(np.sort(distances, axis=0), axis=0).min() > 0.01
