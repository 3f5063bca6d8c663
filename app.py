"""Fitscope's entry point: `streamlit run app.py`."""

import streamlit as st
from fitscope.pages.live import server
from fitscope.pages.ui import shell

TITLES = {
    "home": "Fitscope",
    "knn": "k-NN",
    "regression": "Regression",
    "least_squares": "Least squares",
    "svm": "SVM",
    "compare": "Compare",
    "exercises": "Exercises",
    "data": "Data",
}


def main() -> None:
    pages = [
        st.Page(shell.script(name), title=title, default=name == "home") for name, title in TITLES.items()
    ]
    shell.run(st.navigation(pages, position="top"))


# With a folder named pages/, a cold deep link skips a script's navigation, but not a callable's.
app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
