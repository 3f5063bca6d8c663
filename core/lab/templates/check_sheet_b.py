"""Tests your six functions for sheet B, and says what is wrong. Made by Fitscope; needs only NumPy.

Put this file beside your own and run

    python check_sheet_b.py                # finds the functions in this folder's .py files
    python check_sheet_b.py solution.py    # or in the files that you name

or, in a notebook: from check_sheet_b import check; check(globals())

Each column is one sample, and indices count from 0. A model may be anything that you like.

    mapForPolynom(x, k)          or map_for_polynom       (k+1) x N: rows x^k, ..., x, 1
    trainRegrPolynom(x, y, k)    or train_regr_polynom    a model
    predRegrPolynom(model, x)    or pred_regr_polynom     N predictions
    findkNN(xtr, xtst, k)        or find_knn              k x M indices, nearest first
    trainRegrKNN(x, y, k)        or train_regr_knn        a model
    predRegrKNN(model, x)        or pred_regr_knn         N predictions: the mean y of the k nearest
"""

from __future__ import annotations

import copy
import importlib
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

NAMES = {
    "mapForPolynom": "map_for_polynom",
    "trainRegrPolynom": "train_regr_polynom",
    "predRegrPolynom": "pred_regr_polynom",
    "findkNN": "find_knn",
    "trainRegrKNN": "train_regr_knn",
    "predRegrKNN": "pred_regr_knn",
}
# The inputs that are given as flat arrays where they have one row. A function need work in only one layout.
LAYOUTS = ((), ("y",), ("x", "y", "xtr", "xtst"))
TOLERANCE = 1e-5


class Fault(NamedTuple):
    """`culprits` are the functions that it may lie in. `progress` tells which layout came nearest."""

    culprits: list[str]
    lines: list[str]
    progress: tuple[int, int]


def check(namespace: Mapping[str, Any], load_errors: Mapping[str, str] | None = None) -> bool:
    """Print a verdict on each of the six functions in `namespace`. True if all are right."""
    functions, verdicts = {}, {}
    for name, other in NAMES.items():
        if callable(function := namespace.get(name, namespace.get(other))):
            functions[name] = function
        elif load_errors and name in load_errors:
            verdicts[name] = ("WRONG", [load_errors[name]])
        else:
            verdicts[name] = ("MISSING", [f"No function is named {name} or {other}."])
    names = list(NAMES)
    for helper, train, predict in (names[:3], names[3:]):
        if helper in functions:
            fault = first_fault(functions, [helper])
            verdicts[helper] = ("WRONG", fault.lines) if fault else ("ok", [])
        verdicts = {**judge_pair(functions, helper, train, predict, verdicts[helper][0] == "ok"), **verdicts}
    for name in NAMES:
        status, lines = verdicts[name]
        print(f"{name:<17} {status}", *lines, sep="\n    ")
    right = sum(status == "ok" for status, _ in verdicts.values())
    print(f"\n{right} of 6 functions are right.")
    return right == 6


def judge_pair(
    functions: dict[str, Any], helper: str, train: str, predict: str, helper_is_right: bool
) -> dict[str, tuple[str, list[str]]]:
    """A model is judged by its predictions, so its two functions are tested together."""
    pair = [train, predict]
    if absent := [name for name in pair if name not in functions]:
        return dict.fromkeys(pair, ("not judged", [f"It can only be tested together with {absent[0]}."]))
    fault = first_fault(functions, pair)
    if fault is None:
        return dict.fromkeys(pair, ("ok", []))
    if not helper_is_right:
        return dict.fromkeys(pair, ("not judged", [f"The fault may come from {helper}. Fix that first."]))
    if fault.culprits == [train]:
        return {train: ("WRONG", fault.lines), predict: ("not judged", [f"Fix {train} first."])}
    if fault.culprits == [predict]:
        return {train: ("ok", []), predict: ("WRONG", fault.lines)}
    return {train: ("SUSPECT", fault.lines), predict: ("SUSPECT", [f"See {train}."])}


def first_fault(functions: dict[str, Any], names: list[str]) -> Fault | None:
    """None if every case passes in some layout. Otherwise the fault in the layout that came nearest."""
    faults = []
    for flat in LAYOUTS:
        tried = (try_case(functions, names, number, flat) for number in range(len(CASES[names[0]])))
        if (fault := next(filter(None, tried), None)) is None:
            return None
        faults.append(fault)
    return max(faults, key=lambda fault: fault.progress)


def try_case(functions: dict[str, Any], names: list[str], number: int, flat: tuple[str, ...]) -> Fault | None:
    case = CASES[names[0]][number]
    inputs = {name: laid_out(value, name in flat) for name, value in case["inputs"].items()}
    shown = [f"{name} = {text(value)}" for name, value in inputs.items()]
    hint = [case["hint"]] if number else []
    culprits, doubt, step = names[:1], [], 0
    try:
        result = functions[names[0]](*copy.deepcopy(inputs).values())
        if len(names) == 2 and result is not None:
            query = laid_out(case["query"], "x" in flat)
            shown.append(f"predicting at {text(query)}")
            unseen = [name for name, value in case["stored"].items() if not holds(result, value)]
            culprits, step = names if unseen else names[1:], 1
            if unseen:
                doubt = [
                    f"The fault is here or in {names[1]}. "
                    f"Not found in the model as the sheet has it: {', '.join(unseen)}."
                ]
            result = functions[names[1]](result, query.copy())
    except (Exception, SystemExit) as error:
        return Fault(culprits, [f"It raised {described(error)}", *hint, *doubt, *shown], (number, step))
    if result is None:
        return Fault(culprits, ["It returns nothing. Is `return` missing?", *doubt], (number, 2))
    try:
        result = np.asarray(result)
        got = result.astype(float)
    except (TypeError, ValueError):
        return Fault(culprits, ["The result is not an array of numbers.", *doubt], (number, 2))
    right = case["right"]
    if same(got, right):
        if names == ["findkNN"] and result.dtype.kind == "f":
            return Fault(culprits, ["The indices are right, but they are floats, not integers."], (number, 4))
        return None
    lines, in_training = explain(got, case)
    if in_training and doubt:
        culprits, doubt = names[:1], []
    shown += [f"expected {text(right)}", f"yours    {text(result)}"]
    if lines:
        return Fault(culprits, [*lines, *doubt, *shown], (number, 4))
    if not fits(got, right):
        lines = [f"The result is {size(got)}, but it must be {size(right)}."]
    return Fault(culprits, [*lines, case["hint"], *doubt, *shown], (number, 3))


def explain(got: np.ndarray, case: dict[str, Any]) -> tuple[list[str], bool]:
    """The known slips that give `got`, and whether they lie in training."""
    transposed = "The result is transposed: each sample must be a column."
    if same(got.T, case["right"]):
        return [transposed], False
    for value, lines in ((got, []), (got.T, [transposed])):
        for slip in case["slips"]:
            if same(value, slip["result"]):
                return [*lines, slip["message"]], slip["in_training"]
    return [], False


def holds(model: Any, wanted: Any) -> bool:
    """Whether some part of the model has the wanted numbers."""
    return any(same(np.squeeze(part), np.squeeze(wanted)) for part in parts(model))


def parts(model: Any, depth: int = 3) -> Iterator[np.ndarray]:
    """The arrays and numbers in a model, be it an array, a tuple, a dict or an object."""
    try:
        yield np.asarray(model, dtype=float)
    except (TypeError, ValueError, LookupError):
        model = getattr(model, "__dict__", model)
    inner = list(model.values()) if isinstance(model, Mapping) else model
    if depth and isinstance(inner, (list, tuple)):
        for item in inner:
            yield from parts(item, depth - 1)


def fits(got: np.ndarray, right: np.ndarray) -> bool:
    """A flat array may stand for a single row or column."""
    return got.shape == right.shape or (got.ndim < 2 and 1 in right.shape and got.size == right.size)


def same(got: np.ndarray, right: np.ndarray) -> bool:
    return fits(got, right) and np.allclose(got.ravel(), right.ravel(), TOLERANCE, TOLERANCE)


def laid_out(value: Any, is_flat: bool) -> Any:
    return value[0] if is_flat and len(value) == 1 else value


def size(array: np.ndarray) -> str:
    return " x ".join(map(str, array.shape)) if array.ndim > 1 else f"{array.size} long"


def text(value: Any) -> str:
    written = np.array2string(np.asarray(value), separator=", ", formatter={"float_kind": "{:.6g}".format})
    return " ".join(written.split())


def described(error: BaseException) -> str:
    """The error, and the last line in the student's own folder that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    files = [frame for frame in frames if not re.search("^<frozen|importlib|-packages", frame.filename)]
    place = f" ({Path(files[-1].filename).name}, line {files[-1].lineno})" if files else ""
    return f"{type(error).__name__}: {error}{place}"


def load(paths: list[Path]) -> tuple[dict[str, Any], dict[str, str]]:
    """The functions that the files define, and why some could not be loaded. Other files are not run."""
    functions: dict[str, Any] = {}
    errors = {}
    for path in paths:
        source = path.read_text("utf-8-sig", "replace")
        defined = [
            name
            for name, other in NAMES.items()
            if re.search(rf"^(def\s+({name}|{other})\b|({name}|{other})\s*=)", source, re.MULTILINE)
        ]
        for name in functions.keys() & defined:
            sys.exit(f"Two files define {name}. Name the one to test: python check_sheet_b.py {path.name}")
        if defined:
            sys.path.insert(0, str(path.resolve().parent))
            try:
                module = vars(importlib.import_module(path.stem))
            except (Exception, SystemExit) as error:
                errors.update(dict.fromkeys(defined, f"Loading {path.name} raised {described(error)}"))
            else:
                functions.update({name: module.get(name, module.get(NAMES[name])) for name in defined})
    return functions, errors


def main(arguments: list[str]) -> int:
    paths = [Path(argument) for argument in arguments] or sorted(Path(__file__).parent.glob("*.py"))
    for path in paths:
        if not path.is_file():
            sys.exit(f"There is no file {path}.")
    return 0 if check(*load(paths)) else 1


CASES: dict[str, list[dict[str, Any]]] = {}  # The cases go here.

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
