"""Predictions as tables, with the user's own cells as they were typed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fitscope.core import prepare
from fitscope.core.inputs import Labels
from fitscope.core.prepare import Prepared
from fitscope.core.tables import Table
from fitscope.pages.frame.view import Predictor
from fitscope.pages.source.selection import Selection


def of_own_rows(data: Prepared, predictors: Mapping[str, Predictor]) -> pd.DataFrame:
    """Each training and test row's target, beside each model's prediction of it."""
    names = [f"predicted {data.target}"]
    if len(predictors) > 1:
        names = [f"{names[0]} ({predictor.title})" for predictor in predictors.values()]
    parts = [
        pd.DataFrame(
            dict(enumerate([name, part.rows, part.y, *(p.predict(part.x) for p in predictors.values())]))
        )
        for name, part in data.parts.items()
    ]
    return pd.concat(parts, ignore_index=True).set_axis(["Set", "Row", data.target, *names], axis=1)


def beside_own_cells(selection: Selection, predictors: Mapping[str, Predictor]) -> pd.DataFrame:
    """`of_own_rows`, with each row's cells from its file."""
    data, source = selection.data, selection.source
    files = {"training": source.frame, "test": source.frame}
    if assembly := source.assembly:
        training, *others = assembly.tables
        test = next(
            (name for name in others if assembly.roles[name] in ("test rows", "test features")), training
        )
        files = {"training": assembly.tables[training].cells, "test": assembly.tables[test].cells}
    cells = pd.concat(
        [files[name].iloc[part.rows - 1] for name, part in data.parts.items()], ignore_index=True
    )
    predicted = of_own_rows(data, predictors)
    # Labels from a file of their own are not among the cells.
    rest = predicted.iloc[:, 3 if data.target in files["training"] else 2 :]
    return pd.concat([predicted.iloc[:, :2], cells, rest], axis=1)


def with_prediction(data: Prepared, table: Table, predicted: Labels) -> pd.DataFrame:
    """The prediction and the file's cells. It has the target's name, unless the file has values there."""
    cells, name = table.cells, data.target
    if name in cells and table.frame[name].isna().all():
        cells = cells.drop(columns=name)
    elif name in cells:
        name = f"predicted {name}"
    return pd.concat([pd.DataFrame({name: predicted}), cells], axis=1)


def identifiers(data: Prepared, table: Table) -> pd.Series:
    """The file's first identifier column as it was typed, or else its row numbers."""
    for name, column in prepare.describe(table.frame).items():
        if name not in data.columns and (column.is_identifier or data.left_out.get(name) == "an identifier"):
            return table.cells[name]
    return pd.Series(np.arange(1, len(table.frame) + 1), name="Row")
