"""What Fitscope is, a fit to try, and a way into each page."""

import streamlit as st
from fitscope.core import knn
from fitscope.pages.charts import knn as chart
from fitscope.pages.charts.scene import Scene
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.ui import knn_controls, shell, sources
from fitscope.pages.ui.method_page import view_of
from fitscope.pages.ui.picker import Selection

LARGEST_K = 50
PAGES = [
    (
        "knn",
        "k-nearest neighbours",
        "scatter_plot",
        "Click any point to see who voted, and how ties were broken.",
    ),
    ("regression", "Regression", "show_chart", "Raise a polynomial's degree until it overfits, beside k-NN."),
    (
        "least_squares",
        "Least squares",
        "stacked_line_chart",
        "See a middle class vanish, and a richer basis bring it back.",
    ),
    ("svm", "Support vector machine", "linear_scale", "Find the widest margin by eye, then read the proof."),
    ("compare", "Compare models", "compare_arrows", "Cross-validation, learning curves, bias and variance."),
    ("exercises", "Exercises", "school", "Two worked sheets. Paste your answer to learn why it differs."),
]


def taster() -> Scene:
    selection = Selection(
        moons, {"task": "classification", "seed": moons.built_in.seed if moons.built_in else 0}
    )
    data = selection.prepared()
    plane = view_of(selection, data).plane
    grid = knn.vote(data.train.x, data.train.y, plane.points(), LARGEST_K)
    return chart.regions_alone(data, plane, knn.vote_split(*data.arrays(), LARGEST_K).curve(), grid)


with st.container(key="welcome"):
    st.title("See how a model fits", anchor=False)
    st.markdown(
        "Move a slider, and the fit and its errors follow your thumb. Use a built-in data set, draw your own "
        "points, or drop in a CSV or Excel file, which is never saved."
    )
ways_in, picture = st.columns([1.15, 1], gap="large")
for start in range(0, len(PAGES), 2):
    for column, (name, title, icon, about) in zip(
        ways_in.columns(2, border=True), PAGES[start:], strict=False
    ):
        column.page_link(shell.script(name), label=f"**{title}**", icon=f":material/{icon}:")
        column.markdown(about)
ways_in.page_link(
    shell.script("data"),
    label="**Your data**: look a table over and choose its columns",
    icon=":material/upload_file:",
)
with picture:
    moons, slider = sources.built_in("moons"), knn_controls.k_slider(LARGEST_K)
    stage.live(moons.memo(("taster",), lambda: pack(taster())), [slider], size="fs-taster")
