"""A table as plain HTML, for the pages and for published lessons."""

from collections.abc import Collection, Sequence
from html import escape
from numbers import Integral, Real

import pandas as pd

from fitscope.pages.charts import words


def table_html(
    frame: pd.DataFrame,
    digits: int = 6,
    percentages: Collection[str] = (),
    links: Sequence[tuple[str, str] | None] = (),
) -> str:
    """`links` holds an address for each row's first cell, and a key for web/shortcuts.js."""
    head: list[str] = []
    columns = []
    for name, values in frame.items():
        kind = ' class="fs-number"' if pd.api.types.is_numeric_dtype(values) else ""
        cells = (
            escape(words.percent(v)) if name in percentages else _cell(v, digits) for v in values.tolist()
        )
        if links and not head:
            cells = (_linked(cell, link) for cell, link in zip(cells, links, strict=True))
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


def _linked(cell: str, link: tuple[str, str] | None) -> str:
    return f'<a href="{escape(link[0])}" data-page-link="{escape(link[1])}">{cell}</a>' if link else cell


def _cell(value: object, digits: int) -> str:
    if pd.isna(value):
        return words.UNDEFINED
    if isinstance(value, Real) and not isinstance(value, Integral):
        whole = abs(float(value)) < 1e12 and float(value).is_integer()
        return words.number(float(value), 12 if whole else digits)
    return escape(str(value))
