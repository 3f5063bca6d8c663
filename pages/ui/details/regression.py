"""A regression's equation, residuals and R²."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from fitscope.core import least_squares, metrics, polynomial
from fitscope.pages.charts import regression as chart
from fitscope.pages.charts import words
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.ui import text
from fitscope.pages.ui.details.predictions import Predictors
from fitscope.pages.ui.method_page import View
from fitscope.pages.ui.text import literal


def equation(view: View, degree: int | None, ridge: float, k: int | None) -> None:
    data, train = view.data, view.data.train
    if degree is not None:
        model = view.keep(
            ("coefficients", degree, ridge), lambda: polynomial.fit(train.x, train.y, degree, ridge=ridge)
        )
        _formula(data.target, model.coefficients.tolist(), words.powers(degree))
        caution = " At a high degree these terms cancel, so predictions are computed without them." * (
            degree > 5
        )
        st.caption(literal(f"x is “{data.features[0]}” in its own units.{caution}"))
    elif len(data.features) > 1:
        line = view.keep(("linear model",), lambda: least_squares.fit_regression(train.x, train.y))
        _formula(
            data.target,
            [*line.w.tolist(), line.b],
            [*(f"[{name}]" if " " in name else name for name in data.features), ""],
        )
        if line.rank <= len(line.w):
            st.caption(
                f"The features and the constant have rank {line.rank} of {len(line.w) + 1}, so many w fit "
                "equally well. This is the shortest."
            )
    if k is not None:
        st.markdown(
            f"k-NN has no equation. Its model is the {len(train):,} training rows themselves, and k = {k}."
        )


def residuals(
    view: View, models: Sequence[chart.Model], steps: Sequence[int], predictors: Predictors
) -> None:
    rows = []
    for model, predict in predictors.items():
        row: dict[str, object] = {"Model": model}
        for name, part in view.data.parts.items():
            predicted = predict(part.x)
            row[f"{name.capitalize()} MSE"] = metrics.mean_squared_error(part.y, predicted)
            row[f"{name.capitalize()} R²"] = metrics.r_squared(part.y, predicted)
        rows.append(row)
    text.table(pd.DataFrame(rows), 4)
    stage.chart(pack(chart.residual_scene(view.data, models, steps)), "residuals")


def _formula(target: str, coefficients: list[float], terms: list[str]) -> None:
    st.markdown(f"**{literal(f'{target} = {words.sum_of_terms(coefficients, terms)}')}**")
    with st.expander("Coefficients in full", type="compact"):
        text.table(pd.DataFrame({"Term": [term or "1" for term in terms], "Coefficient": coefficients}), 14)
