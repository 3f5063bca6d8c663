"""Fitscope's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.ui import server, shell


def main() -> None:
    pages = [
        st.Page("pages/home.py", title="Fitscope", default=True),
        st.Page("pages/knn.py", title="k-NN"),
        st.Page("pages/regression.py", title="Regression"),
        st.Page("pages/least_squares.py", title="Least squares"),
        st.Page("pages/svm.py", title="SVM"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/exercises.py", title="Exercises"),
        st.Page("pages/data.py", title="Data"),
    ]
    shell.run(st.navigation(pages, position="top"))


# With a folder named pages/, a cold deep link skips a script's navigation, but not a callable's.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
