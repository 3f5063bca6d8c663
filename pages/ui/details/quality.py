"""The confusion matrix and, for two classes, precision, recall and the ROC curve."""

from collections.abc import Callable

import numpy as np
import streamlit as st
from fitscope.core import metrics
from fitscope.core.inputs import Floats, Labels
from fitscope.pages.charts import quality, words
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.ui import controls, text
from fitscope.pages.ui.method_page import View
from fitscope.pages.ui.text import literal


def tab(
    view: View,
    key: tuple[object, ...],
    predict: Callable[[Floats], Labels],
    score: Callable[[Floats], Floats],
) -> None:
    """`score` grows with the model's belief in the class that sorts last."""
    data = view.data
    name, part = list(data.parts.items())[-1]
    predicted = view.keep(("predicted", *key), lambda: predict(part.x))
    left, right = st.columns(2, gap="large") if len(data.classes) == 2 else (st.container(), None)
    with left:
        st.markdown(f"**Confusion matrix of the {len(part):,} {name} rows**")
        text.table(quality.confusion(part.y, predicted, data.classes))
        if right is None:
            return
        labels = {str(label): label for label in data.classes.tolist()}
        positive = labels[
            controls.select("positive", "Positive class", {t: t for t in labels}, list(labels)[1], width=220)
        ]
        precision, recall = metrics.precision_recall(part.y, predicted, positive)
        shown = literal(words.short(positive))
        st.markdown(
            f"**Precision {literal(words.percent(precision))}**: of the rows predicted as {shown}, the "
            "share that are."
        )
        st.markdown(
            f"**Recall {literal(words.percent(recall))}**: of the rows that are {shown}, the share found."
        )
    with right:
        if len(np.unique(part.y)) < 2:
            st.caption(f"A ROC curve needs both classes among the {name} rows.")
            return
        sign = 1 if positive == data.classes[1] else -1
        stage.chart(
            view.keep(
                ("roc", positive, *key), lambda: pack(quality.roc(part.y, sign * score(part.x), positive))
            ),
            "roc",
        )
