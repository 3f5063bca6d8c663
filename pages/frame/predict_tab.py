"""The Predict tab: for a typed row, and for the data set's rows to predict."""

from functools import partial

import pandas as pd
import streamlit as st

from fitscope.core import tables as core_tables
from fitscope.core.errors import InputError
from fitscope.core.prepare import Prepared
from fitscope.core.tables import Table
from fitscope.pages.charts import words
from fitscope.pages.frame import export, messages, predictions, tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.view import View
from fitscope.pages.source import loading, uploads
from fitscope.pages.source.datasets import Files
from fitscope.pages.source.visit import Visit
from fitscope.pages.source.workspace import Dropped
from fitscope.pages.state import controls
from fitscope.pages.state.cache import digest
from fitscope.pages.state.calls import Calls
from fitscope.pages.state.settings import Settings

MOST_TYPED_COLUMNS = 30
MOST_SHOWN_ROWS = 1000


def show(visit: Visit, view: View) -> None:
    data = view.data
    typed, uploaded = st.columns(2, gap="large")
    with typed:
        st.markdown("**Type a row**")
        if len(data.columns) > MOST_TYPED_COLUMNS:
            st.caption(f"With more than {MOST_TYPED_COLUMNS} columns, upload the row as a table.")
        else:
            row = data.encode(pd.DataFrame([_typed_row(data)]))
            for predictor in view.predictors().values():
                value = predictor.predict(row)[0]
                shown = words.number(float(value), 6) if data.task == "regression" else value
                st.markdown(f"{literal(predictor.title)}: **{literal(f'{data.target} = {shown}')}**")
    with uploaded:
        try:
            if found := _rows_to_predict(visit, view):
                _predict(view, *found)
        except InputError as error:
            st.error(literal(error))


def _typed_row(data: Prepared) -> dict[str, object]:
    row: dict[str, object] = {}
    with st.container(horizontal=True):
        for column, known in data.encoding.categories.items():
            label = literal(column)
            if known is None:
                median = float(data.transform.fill[data.features.index(column)])
                key = f"typed_{digest(column, median)}"
                row[column] = st.number_input(label, value=median, format="%g", key=key, width=170)
            else:
                row[column] = st.selectbox(label, known, key=f"typed_{digest(column, known)}", width=170)
    return row


def _rows_to_predict(visit: Visit, view: View) -> tuple[str, Table] | None:
    """The file that was dropped here for this data set, or else the one that came with its training file."""
    workspace, source = visit.workspace, view.selection.source
    dataset_id, assembly = source.dataset.id, source.assembly

    def receive(files: Files) -> None:
        workspace.rows_to_predict[dataset_id] = Dropped(files, dataset_id)

    def remove() -> None:
        workspace.rows_to_predict.pop(dataset_id, None)

    uploads.drop_zone("**Or upload a table without labels**", "unlabelled", receive, several=False)
    dropped = workspace.rows_to_predict.get(dataset_id)
    if dropped is None:
        return (
            (assembly.unlabelled, assembly.tables[assembly.unlabelled])
            if assembly and assembly.unlabelled
            else None
        )
    ((name, content),) = dropped.files.items()
    st.button(
        literal(f"Remove “{name}”"),
        on_click=remove,
        type="tertiary",
        icon=":material/close:",
    )
    own_settings = Settings("data", dropped.settings)
    # A sheet's name belongs to the training workbook alone.
    inherited = {name: texts for name, texts in workspace.settings[dataset_id].items() if name != "sheet"}
    options = loading.reading_options_in(inherited) | loading.reading_options(own_settings)
    like = next(iter(assembly.tables.values())) if assembly else None
    read = partial(core_tables.read_table, content, like=like, **options)
    try:
        workspace.check_room(0)
        table = Calls(workspace.cache).keep(("rows to predict", dataset_id, dropped.upload.id, options), read)
    except InputError as error:
        with controls.Drawer(st.expander, "This file's reading options", expanded=True):
            uploads.reading_options(own_settings, error=error, key_prefix="predict_")
        raise
    with controls.Drawer(st.expander, "This file's reading options"):
        uploads.reading_options(own_settings, table, key_prefix="predict_")
    return name, table


def _predict(view: View, file_name: str, table: Table) -> None:
    data, predictors = view.data, view.predictors()
    rows = data.encode(table.frame)
    for warning in (*table.warnings, *data.warnings_for(table.frame)):
        messages.warn(warning)
    method = next(iter(predictors))
    if len(predictors) > 1:
        method = view.settings.get("predict_with", options={name: p.title for name, p in predictors.items()})
        controls.show(view.settings, "predict_with")
    st.caption(
        literal(
            f"Predictions for “{file_name}” by {predictors[method].title}, fitted to the "
            f"{len(data.train):,} training rows."
        )
    )
    result = predictions.with_prediction(data, table, predictors[method].predict(rows))

    def with_identifiers() -> pd.DataFrame:
        return pd.concat(
            [predictions.identifiers(data, table), result.iloc[:, 0].rename(data.target)], axis=1
        )

    with st.container(horizontal=True):
        export.download("Download the predictions", "predictions.csv", partial(export.csv, lambda: result))
        export.download(
            "Just id and prediction", "id_and_prediction.csv", partial(export.csv, with_identifiers)
        )
    tables.show(result.head(MOST_SHOWN_ROWS))
