"""Every setting a visitor has made, kept as the text that the URL carries. docs/links.md lists them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st
from fitscope.pages.charts.words import short
from streamlit.runtime.scriptrunner import get_script_run_ctx

Number = TypeVar("Number", int, float)

# What a setting belongs to decides how far it follows the visitor.
_SCOPES = {
    "app": "present",
    "reading": "separator decimal header skip encoding sheet",
    "data": "size noise seed task target features missing split test first scaling sample across up "
    "file check points y_tie ask row point line pair positive",
    "page": "k k_max degree C gamma model kernel weights metric aggregate ties ridge both residuals hulls "
    "by_hand reveal edit tab folds rule method question answer checking which from_degree from_k step tie "
    "cost using methods",
}
SCOPE_OF = {name: scope for scope, names in _SCOPES.items() for name in names.split()}
# Streamlit itself keeps these sliders' parameters in step, without adding to the browser's history.
BOUND = frozenset({"k", "degree", "y_tie", "C", "gamma"})


@dataclass
class Store:
    scopes: dict[str, dict[str, list[str]]] = field(default_factory=lambda: defaultdict(dict))
    chosen: list[str] = field(default_factory=list)  # data sets, the latest choice first
    page: str | None = None
    dataset: str = ""
    arriving: dict[str, list[str]] | None = None  # a link's data settings, until the data set is known
    from_link: set[str] = field(default_factory=set)
    link: dict[str, list[str]] = field(default_factory=dict)  # the settings that this run has used
    ignored: list[str] = field(default_factory=list)
    kept: bool = False  # the link could not be applied yet

    def scope(self, name: str) -> dict[str, list[str]]:
        kind = SCOPE_OF[name]
        return self.scopes[{"data": f"data:{self.dataset}", "page": f"page:{self.page}"}.get(kind, kind)]


def store() -> Store:
    found: Store = st.session_state.setdefault("settings", Store())
    return found


def begin(page: str) -> None:
    """Start a run. The URL is obeyed on arrival; after that it only reports."""
    state = store()
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    context = get_script_run_ctx()
    followed_link = state.page != page and (state.page is None or "data" in query or "question" in query)
    state.page, state.link, state.ignored, state.kept = page, {}, [], False
    if followed_link or (context and context.is_history_navigation):
        _adopt(state, query)


def write_link() -> None:
    """End a run. From here on, a setting that stops applying is the visitor's own doing, not the link's."""
    if not store().kept:
        store().from_link.clear()
    unbound = {name: values for name, values in store().link.items() if name not in BOUND}
    if unbound != {name: st.query_params.get_all(name) for name in st.query_params if name not in BOUND}:
        st.query_params.from_dict(unbound)


def keep_link() -> None:
    """Leave the URL as it is, on a page that cannot apply it yet."""
    store().kept = True
    store().link = {name: st.query_params.get_all(name) for name in st.query_params}


def choose_dataset(name: str) -> None:
    state = store()
    state.chosen = [name, *(other for other in state.chosen if other != name)]


def use_dataset(name: str) -> None:
    """From here on, settings that belong to data are this data set's."""
    state = store()
    state.dataset = name
    state.link["data"] = [name]
    if state.arriving is not None:
        state.scopes[f"data:{name}"], state.arriving = state.arriving, None


def put(name: str, value: object) -> None:
    """Set a setting, or with None return it to its default."""
    state = store()
    state.from_link.discard(name)
    state.link.pop(name, None)
    if value is None:
        state.scope(name).pop(name, None)
    else:
        state.scope(name)[name] = [_written(item) for item in (value if isinstance(value, list) else [value])]


def report(name: str, value: object) -> None:
    """Put in the link something that is not a choice, such as the name of the file that it needs."""
    store().link[name] = [_written(item) for item in (value if isinstance(value, list) else [value])]


def raw(name: str) -> list[str] | None:
    return store().scope(name).get(name)


def choice(name: str, options: Sequence[str], default: str) -> str:
    values = raw(name)
    return values[-1] if values and accept(name, values[-1] in options) else default


def several(name: str, options: Sequence[str], default: Sequence[str], resting: str) -> list[str]:
    """`resting` is not an option just now, but keeps its place for when it is one again."""
    values = raw(name)
    sound = values is not None and accept(name, set(values) <= {*options, resting})
    chosen = [value for value in dict.fromkeys(values or ()) if value != resting]
    return chosen if sound and (chosen or not values) else list(default)


def flag(name: str) -> bool:
    return choice(name, ("0", "1"), "0") == "1"


def number(name: str, low: Number, high: Number, default: Number) -> Number:
    """The stored number, or the default, brought within the limits."""
    values = numbers(name, 1, whole=isinstance(low, int))
    value = type(low)(max(low, min(high, values[0] if values else default)))
    if values and value != values[0]:
        accept(name, False, instead=value)
        report(name, value)
    return value


def numbers(name: str, count: int, *, whole: bool = False) -> list[float] | None:
    """A setting made of `count` finite numbers with commas between them."""
    if not (values := raw(name)):
        return None
    try:
        parsed = [float(part) for part in values[-1].split(",")]
    except ValueError:
        parsed = []
    sound = len(parsed) == count and all(math.isfinite(x) and (x.is_integer() or not whole) for x in parsed)
    return parsed if accept(name, sound) else None


def accept(name: str, sound: bool, instead: object = None) -> bool:
    """Keep a sound setting in the link. An unsound one that came from a link earns a note."""
    state = store()
    values = state.scope(name)[name]
    if sound:
        state.link[name] = values
    elif name in state.from_link:
        state.ignored.append(f"{name}={short(','.join(values))}")
        put(name, instead)
    return sound


def _adopt(state: Store, query: dict[str, list[str]]) -> None:
    state.ignored += [short(name) for name in query if name not in SCOPE_OF and name != "data"]
    state.from_link = set(query)
    by_scope = {
        kind: {name: values for name, values in query.items() if SCOPE_OF.get(name) == kind}
        for kind in _SCOPES
    }
    state.scopes["app"], state.scopes[f"page:{state.page}"] = by_scope["app"], by_scope["page"]
    if "data" in query:
        choose_dataset(query["data"][-1])
    if "file" in query:
        state.scopes["reading"] = by_scope["reading"]
    state.arriving = by_scope["data"] if "data" in query or by_scope["data"] else None


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_written, value))
    return (
        str(int(value))
        if isinstance(value, bool)
        else repr(value).removesuffix(".0")
        if type(value) is float
        else str(value)
    )
