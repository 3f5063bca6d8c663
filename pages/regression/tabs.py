"""A regression's equation, its residuals and R², and the neighbours behind a prediction."""

import pandas as pd
import streamlit as st

from fitscope.core import metrics
from fitscope.pages.charts import equations, neighbours
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.knn import why
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.regression import chart
from fitscope.pages.regression.view import RegressionView


def equation(view: RegressionView) -> None:
    data = view.data
    if view.degree is not None:
        model = view.polynomial_model(view.degree)
        key = ("equation", view.calls.key_of(model))
        _formula(data.target, view.selection.keep(key, lambda: equations.polynomial(model, data.train.x)))
        st.caption(literal(f"x is “{data.features[0]}” in its own units."))
    elif not view.has_one_feature:
        line = view.linear_model()
        _formula(
            data.target,
            view.selection.keep(("equation",), lambda: equations.linear(line, data.train.x, data.features)),
        )
        if data.scaling != "none":
            st.caption("The features are in their own units here: scaling changes k-NN, but not this fit.")
        if line.rank <= len(line.w):
            st.caption(
                f"The features and the constant have rank {line.rank} of {len(line.w) + 1}, so many w fit "
                "equally well. This is the shortest."
            )
    if view.k:
        st.markdown(
            f"k-NN has no equation. Its model is the {len(data.train):,} training rows themselves, and k = "
            f"{view.k}."
        )


def coefficients(view: RegressionView) -> None:
    tables.show(view.coefficients(), 4)
    st.caption(
        literal(
            f"x is “{view.data.features[0]}” in its own units. These are rounded to be compared: Equation "
            "has enough digits to give the fit, and Export has them all."
        )
    )


def residuals(view: RegressionView) -> None:
    rows = []
    for model in view.predictors().values():
        row: dict[str, object] = {"Model": model.title}
        for name, part in view.data.parts.items():
            predicted = model.predict(part.x)
            row[f"{name.capitalize()} MSE"] = metrics.mean_squared_error(part.y, predicted)
            row[f"{name.capitalize()} R²"] = metrics.r_squared(part.y, predicted)
        rows.append(row)
    tables.show(pd.DataFrame(rows), 4)
    steps = {slider.key: slider.step for slider in view.sliders}
    stage.chart(pack(chart.residual_scene(view.data, view.models(), steps)), "residuals")


def why_this(view: RegressionView) -> None:
    assert view.asked and view.k
    near = view.explain(view.asked, view.k)
    why.show(view, view.asked, near, neighbours.average(near.prediction, view.options))


def _formula(target: str, printed: equations.Equation) -> None:
    st.markdown(f"**{literal(f'{target} = {printed.text}')}**")
    if printed.remark:
        st.markdown(literal(printed.remark))
    with st.expander("Coefficients in full", type="compact"):
        tables.show(printed.table)
