"""A table as plain HTML, for the pages and the report."""

from collections.abc import Collection
from html import escape
from numbers import Integral, Real

import pandas as pd

from fitscope.pages.charts import words


def table_html(frame: pd.DataFrame, digits: int = 6, percentages: Collection[str] = ()) -> str:
    head, columns = [], []
    for name, values in frame.items():
        kind = ' class="fs-number"' if pd.api.types.is_numeric_dtype(values) else ""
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
