"""The tables of docs/links.md. `python -m fitscope.pages.state.link_tables` writes them anew."""

import math
from pathlib import Path

from fitscope.pages.state.kinds import Choice, Names, Number, Parameter, Several, Switch, written
from fitscope.pages.state.parameters import PARAMETERS

DOCUMENT = Path(__file__).resolve().parents[2] / "docs" / "links.md"
MARKER = "<!-- The tables below are written by pages/state/link_tables.py. -->\n"
HEADINGS = {
    "source": "The data set",
    "reading": "Reading a file",
    "generator": "Generated data",
    "columns": "Columns",
    "split": "Split and scaling",
    "model": "Models",
    "view": "View",
    "exercise": "Exercises",
    "lesson": "Lessons",
}


def tables() -> str:
    lines = []
    for group, heading in HEADINGS.items():
        lines += [
            "",
            f"## {heading}",
            "",
            "| Parameter | Is | Values | Default | Pages | Belongs to |",
            "|---" * 6 + "|",
        ]
        lines += [_row(parameter) for parameter in PARAMETERS if parameter.group == group]
    return "\n".join([*lines, ""])


def _row(parameter: Parameter) -> str:
    default = parameter.nearest(parameter.default)
    cells = (
        f"`{parameter.name}`",
        parameter.label,
        parameter.values or allowed_values(parameter),
        parameter.default_is or ("" if default in (None, ()) else f"`{written(default)[0]}`"),
        ", ".join(f"/{page}" for page in parameter.pages) or "all",
        {"visit": "the visit", "data": "the data set", "page": "the page"}[parameter.scope],
    )
    return f"| {' | '.join(cells)} |"


def allowed_values(parameter: Parameter) -> str:
    """Its options or its range, which a view may have narrowed, or else the table's own words."""
    if isinstance(parameter, Choice | Names | Several) and parameter.options:
        return ", ".join(f"`{option}`" for option in parameter.options)
    if isinstance(parameter, Number) and math.isfinite(parameter.high):
        return f"{parameter.low:,.10g} to {parameter.high:,.10g}"
    assert parameter.values or isinstance(parameter, Switch), f"{parameter.name} needs `values`"
    return parameter.values or "`0`, `1`"


if __name__ == "__main__":
    DOCUMENT.write_text(DOCUMENT.read_text("utf-8").partition(MARKER)[0] + MARKER + tables(), "utf-8")
