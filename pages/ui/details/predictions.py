"""Predictions: for the data's own rows, for a typed row, and for an uploaded table."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import streamlit as st
from fitscope.core import tables
from fitscope.core.inputs import Floats, Labels
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import words
from fitscope.pages.ui import text, uploads
from fitscope.pages.ui.cache import digest
from fitscope.pages.ui.text import literal

MOST_TYPED = 30
# By the model's name: rows in the data's own units, filled, to predictions.
Predictors = Mapping[str, Callable[[Floats], Labels]]


def for_own_rows(data: Prepared, predictors: Predictors) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame(
            {"Set": name, "Row": part.rows, "Actual": part.y}
            | {model: predict(part.x) for model, predict in predictors.items()}
        )
        for name, part in data.parts.items()
    )


def tab(data: Prepared, predictors: Predictors) -> None:
    typed, uploaded = st.columns(2, gap="large")
    with typed:
        st.markdown("**Type a row**")
        if len(data.encoding.categories) > MOST_TYPED:
            st.caption(f"With more than {MOST_TYPED} columns, upload the row as a table.")
        else:
            row = data.encode(pd.DataFrame([_typed_row(data)]))
            for model, predict in predictors.items():
                value = predict(row)[0]
                shown = words.number(float(value), 6) if data.task == "regression" else value
                st.markdown(f"{literal(model)}: **{literal(f'{data.target} = {shown}')}**")
    with uploaded:
        shelf = uploads.shelf()
        if file := st.file_uploader("**Or upload a table without labels**", key="unlabelled"):
            shelf.unlabelled = file.name, tables.read_table(file.getvalue())
        if shelf.unlabelled:
            st.caption(
                literal(
                    f"Predictions for “{shelf.unlabelled[0]}”, from models fitted to the {len(data.train):,} "
                    "training rows."
                )
            )
            _predict_table(data, predictors, shelf.unlabelled[1])


def _typed_row(data: Prepared) -> dict[str, object]:
    row: dict[str, object] = {}
    with st.container(horizontal=True):
        for column, known in data.encoding.categories.items():
            label, key = literal(column), f"typed_{digest(column, known)}"
            if known is None:
                median = float(data.transform.fill[data.features.index(column)])
                row[column] = st.number_input(label, value=median, format="%g", key=key, width=170)
            else:
                row[column] = st.selectbox(label, known, key=key, width=170)
    return row


def _predict_table(data: Prepared, predictors: Predictors, table: tables.Table) -> None:
    rows = data.encode(table.frame)
    for warning in table.warnings:
        st.warning(literal(warning))
    if gaps := int(table.frame.filter(items=list(data.encoding.categories)).isna().to_numpy().sum()):
        st.caption(f"Filled {words.count(gaps, 'missing value')} from the training rows.")
    predicted = pd.DataFrame({model: np.asarray(predict(rows)) for model, predict in predictors.items()})
    result = text.with_unique_names(pd.concat([predicted, table.frame], axis=1))
    st.download_button(
        "Download the predictions",
        lambda: tables.to_csv(result),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    text.table(result.head(1000))
