"""What Fitscope is, a fit to try, and a way into each page."""

import streamlit as st

from fitscope.pages.frame import picture
from fitscope.pages.frame.messages import page_link
from fitscope.pages.home.view import HomeView
from fitscope.pages.lessons import shipped
from fitscope.pages.source.datasets import BuiltIn
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import select
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.cache import SHARED

# fmt: off
WAYS_IN = [
    ("knn", "k-nearest neighbours", "scatter_plot",
     "Click any point to see who voted, and how ties were broken."),
    ("regression", "Regression", "show_chart", "Raise a polynomial's degree until it overfits, beside k-NN."),
    ("least_squares", "Least squares", "stacked_line_chart",
     "See a middle class vanish, and a richer basis bring it back."),
    ("svm", "Support vector machine", "linear_scale", "Find the widest margin by eye, then read the proof."),
    ("compare", "Compare models", "compare_arrows", "Cross-validation, learning curves, bias and variance."),
    ("exercises", "Exercises", "school", "Two worked sheets. Paste your answer to learn why it differs."),
]
# fmt: on
# Each page opens from here in its simplest view.
SIMPLEST = {"regression": {"model": "polynomial"}, "svm": {"tab": "none"}}


def show(visit: Visit) -> None:
    with st.container(key="welcome"):
        st.title(HomeView.title, anchor=False)
        st.markdown(
            "Move a slider, and the fit and its errors follow your thumb. Use a built-in data set, draw "
            "your own points, or drop in a CSV or Excel file, which the server never saves."
        )
    ways_in, taster = st.columns([1.15, 1], gap="large")
    with ways_in:
        for pair in zip(WAYS_IN[::2], WAYS_IN[1::2], strict=True):
            for column, (page, title, icon, about) in zip(st.columns(2, border=True), pair, strict=True):
                with column:
                    page_link(page, f"**{title}**", icon, query_params=SIMPLEST.get(page))
                    st.markdown(about)
        with st.container(border=True, horizontal=True, key="lesson_links"):
            st.markdown("**New to the subject?** Take a lesson, one idea at a time.")
            for name, lesson in shipped.lessons().items():
                page_link("lessons", lesson.title, "play_circle", query_params={"lesson": name})
        page_link("data", "**Your data**: look a table over and choose its columns", "upload_file")
    # No data set is opened, so these are the defaults whatever the visitor has done to the moons elsewhere.
    view = HomeView(select(load(visit.settings, BuiltIn(HomeView.default_data), SHARED), HomeView.needs))
    with taster:
        controls.show(visit.settings, "k")
        picture.show(visit.settings, view, "fs-taster")
