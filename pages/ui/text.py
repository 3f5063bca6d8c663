"""Put text and tables on a page so that users' text stays text."""

import re
from collections.abc import Collection
from html import escape
from numbers import Integral, Real

import pandas as pd
import streamlit as st
from fitscope.pages.charts import words

MOST_PLAIN_CELLS = 1500
_SYNTAX = re.compile(
    r"[\\`*\[\]<>$~|#&!{}]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=[\s-]|$)|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)"
)
# Streamlit turns these into links, emoji, icons and arrows even after a backslash. A word joiner stops it.
_REWRITTEN = re.compile(
    r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[-<])(?=-)|(?<=-)(?=>)|(?<=[<>~])(?==)", re.I
)


def literal(text: object) -> str:
    """Text for anywhere that Streamlit reads Markdown: messages, captions, labels and options."""
    one_line = " ".join(str(text).split())
    return _SYNTAX.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", one_line))


def table(frame: pd.DataFrame, digits: int = 6, percentages: Collection[str] = ()) -> None:
    """A small table as plain HTML, which screen readers and searches can read; a large one as a grid."""
    if frame.size <= MOST_PLAIN_CELLS:
        st.html(table_html(frame, digits, percentages))
    else:
        st.dataframe(with_unique_names(frame), hide_index=True, placeholder=words.UNDEFINED)


def table_html(frame: pd.DataFrame, digits: int = 6, percentages: Collection[str] = ()) -> str:
    head, columns = [], []
    for name, values in frame.items():
        kind = ' class="fs-number"' * pd.api.types.is_numeric_dtype(values)
        cells = (
            escape(words.percent(v)) if name in percentages else _cell(v, digits) for v in values.tolist()
        )
        head.append(f'<th scope="col"{kind}>{escape(str(name))}</th>')
        columns.append([f"<td{kind}>{cell}</td>" for cell in cells])
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    whole = f'<table class="fs-table"><thead><tr>{"".join(head)}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="fs-scroll" tabindex="0">{whole}</div>'


def with_unique_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A user's column may be called Row or Set, like one of ours."""
    names: list[str] = []
    for name in map(str, frame.columns):
        while name in names:
            name += "_"
        names.append(name)
    return frame.set_axis(names, axis=1)


def _cell(value: object, digits: int) -> str:
    if pd.isna(value):
        return words.UNDEFINED
    if isinstance(value, Real) and not isinstance(value, Integral):
        whole = abs(float(value)) < 1e12 and float(value).is_integer()
        return words.number(float(value), 12 if whole else digits)
    return escape(str(value))
