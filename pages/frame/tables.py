"""Put tables on a page."""

from collections.abc import Collection

import pandas as pd
import streamlit as st

from fitscope.pages.charts import words
from fitscope.pages.frame.table_html import table_html, with_unique_names

MOST_PLAIN_CELLS = 1500


def show(frame: pd.DataFrame, digits: int = 6, percentages: Collection[str] = ()) -> None:
    """A small table as plain HTML, which screen readers and searches can read; a large one as a grid."""
    if frame.size <= MOST_PLAIN_CELLS:
        st.html(table_html(frame, digits, percentages))
    else:
        st.dataframe(with_unique_names(frame), hide_index=True, placeholder=words.UNDEFINED)
