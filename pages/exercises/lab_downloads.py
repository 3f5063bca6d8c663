"""The test files for sheet B's six functions."""

import streamlit as st

from fitscope.core.lab.check_files import NAME, matlab_file, python_file
from fitscope.pages.frame.export import download


def show() -> None:
    with st.popover("Test my code", icon=":material/code:", type="tertiary"):
        st.markdown(
            "Save a test file beside your six functions and run it:  \nit says what is wrong with each."
        )
        download("For Python", f"{NAME}.py", python_file)
        download("For MATLAB or Octave", f"{NAME}.m", matlab_file)
        st.caption(f"Run `python {NAME}.py`, or type `{NAME}` in MATLAB.")
