"""The confusion matrix and, for two classes, precision, recall and the ROC curve."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from fitscope.core import metrics
from fitscope.core.inputs import Floats
from fitscope.pages.charts import quality, words
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.frame.view import View
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.state import controls
from fitscope.pages.state.parameters import as_options


def show(view: View, score: Callable[[Floats], Floats]) -> None:
    """`score` grows with the model's belief in the class that sorts last."""
    data, (model,) = view.data, view.predictors().values()
    name, part = list(data.parts.items())[-1]
    model_key = (view.page, view.settings.picture_key())
    predicted = view.selection.keep(("predicted", model_key), lambda: model.predict(part.x))
    left, right = st.columns(2, gap="large") if len(data.classes) == 2 else (st.container(), None)
    with left:
        st.markdown(f"**Confusion matrix of the {len(part):,} {name} rows**")
        tables.show(quality.confusion(part.y, predicted, np.array(view.plane.classes)))
        if wrong := int(np.sum(predicted != part.y)):
            label = f"The {words.count(wrong, f'wrong {name} row')}"
            with st.expander(label, key="wrong_rows", on_change="rerun", type="compact") as box:
                if box.open:
                    tables.show(quality.mistakes(data, part, predicted))
        if right is None:
            return
        first, last = data.classes.tolist()
        chosen = view.settings.get("positive", options=as_options(first, last), default=str(last))
        positive = last if chosen == str(last) else first
        controls.show(view.settings, "positive", width=220)
        precision, recall = (
            literal(words.percent(rate)) for rate in metrics.precision_recall(part.y, predicted, positive)
        )
        shown = literal(words.short(positive))
        st.markdown(f"**Precision {precision}**: of the rows predicted as {shown}, the share that are.")
        st.markdown(f"**Recall {recall}**: of the rows that are {shown}, the share found.")
    with right:
        if len(np.unique(part.y)) < 2:
            st.caption(f"A ROC curve needs both classes among the {name} rows.")
            return
        sign = 1 if positive == last else -1
        roc = view.selection.keep(
            ("roc", positive, model_key), lambda: pack(quality.roc(part.y, sign * score(part.x), positive))
        )
        stage.chart(roc, "roc")
