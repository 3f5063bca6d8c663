"""Fitscope's entry point: `streamlit run app.py`."""

import streamlit as st

from fitscope.pages.compare import page as compare
from fitscope.pages.data import page as data
from fitscope.pages.exercises import page as exercises
from fitscope.pages.frame import shell
from fitscope.pages.home import page as home
from fitscope.pages.knn import page as knn
from fitscope.pages.least_squares import page as least_squares
from fitscope.pages.lessons import page as lessons
from fitscope.pages.live import server
from fitscope.pages.regression import page as regression
from fitscope.pages.svm import page as svm

PAGES = {
    "home": ("Fitscope", home.show),
    "knn": ("k-NN", knn.show),
    "regression": ("Regression", regression.show),
    "least_squares": ("Least squares", least_squares.show),
    "svm": ("SVM", svm.show),
    "compare": ("Compare", compare.show),
    "exercises": ("Exercises", exercises.show),
    "lessons": ("Lessons", lessons.show),
    "data": ("Data", data.show),
}


def main() -> None:
    shell.run(PAGES)


# With a folder named pages/, a cold deep link skips a script's navigation, but not a callable's.
app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
