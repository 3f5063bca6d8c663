"""What Fitscope is, and a way into each page."""

import streamlit as st

PAGES = [
    (
        "knn",
        "k-nearest neighbours",
        "scatter_plot",
        "Drag k and watch the regions. Click any point to see who voted, and how ties were broken.",
    ),
    (
        "regression",
        "Regression",
        "show_chart",
        "Raise a polynomial's degree until it overfits, beside k-NN on the same split.",
    ),
    (
        "least_squares",
        "Least squares",
        "stacked_line_chart",
        "See a middle class vanish from a linear classifier, and a richer basis bring it back.",
    ),
    (
        "svm",
        "Support vector machine",
        "linear_scale",
        "Find the widest margin by eye, then read the proof in the primal and the dual.",
    ),
    (
        "compare",
        "Compare models",
        "compare_arrows",
        "Choose by cross-validation, with learning curves and bias against variance.",
    ),
    (
        "exercises",
        "Exercises",
        "school",
        "Two university sheets, worked. Paste your own answer to learn why it differs.",
    ),
]

st.space("small")
st.title("See how a model fits", anchor=False)
st.markdown(
    "Move a slider, and the fit and its training and test errors follow your thumb. Use a built-in data set, "
    "draw your own points, or drop in a CSV or Excel file, which stays in memory and is never saved."
)
st.space("small")
for start in (0, 3):
    for column, (name, title, icon, about) in zip(
        st.columns(3, border=True), PAGES[start : start + 3], strict=True
    ):
        column.page_link(f"pages/{name}.py", label=f"**{title}**", icon=f":material/{icon}:")
        column.markdown(about)
st.page_link(
    "pages/data.py",
    label="**Have a table?** Look it over and choose its columns on the Data page.",
    icon=":material/upload_file:",
)
