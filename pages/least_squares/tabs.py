"""The matrices of a least-squares classifier, and where its formula comes from."""

import streamlit as st

from fitscope.core.least_squares import Classifier
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import equations, words
from fitscope.pages.frame import tables
from fitscope.pages.least_squares import chart

MOST_ROWS = 100


def matrices(data: Prepared, model: Classifier) -> None:
    x, y = data.train.x[:MOST_ROWS], data.train.y[:MOST_ROWS]
    st.markdown(
        f"**W̃**: one column per class, bias first. It brings J down to {words.exact(model.objective)}."
    )
    tables.show(equations.weights(model, data.train.x, data.features))
    if model.rank < len(model.weights):
        st.caption(
            f"To float64's precision, X̃ has rank {model.rank} but {len(model.weights)} columns, so many W̃ "
            "fit equally well. This one has the least norm."
        )
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**X̃**: a column of ones, then the features{_cut(data)}")
        tables.show(chart.by_row(data, model.design(x), model.term_names(data.features)))
    with right:
        st.markdown(f"**T**: a one in the column of the row's class{_cut(data)}")
        tables.show(chart.by_row(data, model.targets(y), [str(label) for label in model.classes]))


def scores(data: Prepared, model: Classifier) -> None:
    x = data.train.x[:MOST_ROWS]
    st.markdown(
        f"**X̃W̃**: each class's score{_cut(data)}. A row's scores sum to 1, but need not lie between 0 and 1."
    )
    table = chart.by_row(data, model.scores(x), [f"Score of {label}" for label in model.classes])
    tables.show(table.assign(Predicted=model.predict(x), Actual=data.train.y[:MOST_ROWS]), 4)


def derivation() -> None:
    st.markdown(r"""
Row $n$ of $\tilde X$ is $(1, x_n^\top)$, and row $n$ of $T$ has a one in the column of its class.
Half the sum of squared errors, over all rows and classes, is

$$
J(\tilde W) = \tfrac12 \operatorname{Tr}\big[(\tilde X\tilde W - T)^\top(\tilde X\tilde W - T)\big]
= \tfrac12 \operatorname{Tr}\big[\tilde W^\top\tilde X^\top\tilde X\tilde W\big]
- \operatorname{Tr}\big[\tilde W^\top\tilde X^\top T\big] + \tfrac12 \operatorname{Tr}\big[T^\top T\big].
$$

The gradient of $\operatorname{Tr}[W^\top B]$ is $B$, and for a symmetric $A$ that of
$\tfrac12\operatorname{Tr}[W^\top A W]$ is $AW$. $J$ is convex, so it is least where its gradient is zero:

$$
\nabla J = \tilde X^\top(\tilde X\tilde W - T) = 0
\quad\Longrightarrow\quad \tilde W = (\tilde X^\top\tilde X)^{-1}\tilde X^\top T.
$$

A point goes to the class with the largest entry of $\tilde W^\top\tilde x$.

Fitscope never forms that inverse, which would lose half the digits. It factorises $\tilde X$ orthogonally,
and where the columns are dependent it takes the $\tilde W$ of least norm.
""")


def _cut(data: Prepared) -> str:
    return (
        f" (the first {MOST_ROWS} of {len(data.train):,} training rows)"
        if len(data.train) > MOST_ROWS
        else ""
    )
