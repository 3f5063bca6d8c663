"""The start of an exported script: load and prepare the data just as the page did.

Users' text only ever enters a script through `repr`, so it stays a string.
"""

import re
from collections.abc import Mapping

from fitscope.pages.ui.picker import Selection
from fitscope.pages.ui.uploads import PASTED


def arguments(options: Mapping[str, object]) -> str:
    """Keyword arguments, each with its leading comma."""
    return "".join(f", {name}={value!r}" for name, value in options.items())


def printing(setting: str, value: int) -> str:
    """Lines that print a `curve`, and mark the page's own setting."""
    return (
        f'print("{setting}", "training", "test", "leave-one-out", sep="\\t")\n'
        "for i, value in enumerate(curve.values):\n"
        '    test = "none" if curve.test is None else curve.test[i]\n'
        f'    mark = "<- on the page" if value == {value} else ""\n'
        '    print(value, curve.train[i], test, curve.leave_one_out[i], mark, sep="\\t")\n'
    )


def whole(selection: Selection, body: str) -> str:
    """`body` may use `data` and any module of `fitscope.core`."""
    recipe = "".join(f"    {name}={value!r},\n" for name, value in selection.recipe.items())
    test = "    test=source.test,\n" * bool(selection.source.upload)
    code = f"{_loading(selection)}\ndata = prepare.prepare(\n    frame,\n{test}{recipe})\n\n{body.strip()}\n"
    modules = (
        "assemble bias_variance datasets knn least_squares methods metrics polynomial prepare svm tables "
        "validation"
    )
    used = ", ".join(name for name in modules.split() if f" {name}." in code or f"({name}." in code)
    others = "import numpy as np\n" * bool(re.search(r"[ (]np\.", body))
    others += "import pandas as pd\n" * bool(selection.source.drawing)
    return (
        f'"""Prints the numbers of a Fitscope page."""\n\n{others}from fitscope.core import {used}\n\n{code}'
    )


def _loading(selection: Selection) -> str:
    source = selection.source
    if source.drawing:
        return f"frame = pd.DataFrame({source.frame.to_dict('list')!r})"
    if not source.upload:
        return f"frame = datasets.load({source.name!r}{arguments(source.arguments or {})})"
    options = arguments(source.upload.options)
    files = "".join(
        f"    {name!r}: tables.read_table({content if name == PASTED else name!r}{options}).frame,\n"
        for name, content in source.upload.files.items()
    )
    return (
        "# Run this in the folder that holds the files.\nsource = "
        f"assemble.assemble({{\n{files}}})\nframe = source.frame"
    )
