"""The address in the visitor's browser."""

from urllib.parse import urlencode

import streamlit as st

from fitscope.pages.state.kinds import Query


def query() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def with_query(link: Query) -> str:
    """This page's whole address, with these parameters."""
    return f"{st.context.url or ''}?{urlencode(link, doseq=True)}".removesuffix("?")
