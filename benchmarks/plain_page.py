"""The page to beat: the same pictures from Streamlit, scikit-learn and Plotly, cached where they can be."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray
from sklearn.datasets import make_moons
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

Array = NDArray[np.float64]
ROWS = 500
polynomial = "polynomial" in st.query_params
values = np.arange(31) if polynomial else np.arange(1, 51)


@st.cache_data
def split(polynomial: bool) -> list[Array]:
    x, y = make_moons(ROWS, noise=0.3, random_state=0)
    if polynomial:
        random = np.random.default_rng(0)
        x = random.uniform(-1, 1, (ROWS, 1))
        y = np.sin(np.pi * x[:, 0]) + random.normal(0, 0.25, ROWS)
    return list(train_test_split(x, y, test_size=0.3, random_state=0))


def fitted(value: int) -> KNeighborsClassifier:
    model = (
        make_pipeline(PolynomialFeatures(value), LinearRegression())
        if polynomial
        else KNeighborsClassifier(value)
    )
    return model.fit(x_train, y_train)


@st.cache_data
def curves(polynomial: bool) -> Array:
    models = [fitted(value) for value in values.tolist()]
    return np.array([[np.mean((model.predict(x) - y) ** 2) for model in models] for x, y in parts])


x_train, x_test, y_train, y_test = split(polynomial)
parts = (x_train, y_train), (x_test, y_test)
value = st.slider("Setting", int(values[0]), int(values[-1]), 5, key="degree" if polynomial else "k")
errors = curves(polynomial)
for column, name, error in zip(
    st.columns(2), ("Training", "Test"), errors[:, value - values[0]], strict=True
):
    column.metric(f"{name} error", f"{error:.3f}")

if polynomial:
    xs = np.linspace(-1, 1, 600)
    fit = go.Figure([go.Scatter(x=x[:, 0], y=y, mode="markers") for x, y in parts])
    fit.add_scatter(x=xs, y=fitted(value).predict(xs[:, None]))
else:
    xs, ys = np.linspace(-2, 3, 200), np.linspace(-1.5, 2, 133)
    regions = fitted(value).predict(np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)]))
    fit = go.Figure(
        go.Heatmap(x=xs, y=ys, z=regions.reshape(133, 200).astype(np.uint8), opacity=0.3, showscale=False)
    )
    fit.add_traces([go.Scatter(x=x[:, 0], y=x[:, 1], mode="markers", marker={"color": y}) for x, y in parts])
curve = go.Figure([go.Scatter(x=values, y=error) for error in errors]).add_vline(value)
left, right = st.columns(2)
left.plotly_chart(fit.update_layout(title=f"Setting {value}"), key="fit")
right.plotly_chart(curve, key="curve")
