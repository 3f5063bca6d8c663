"""Streamlit's widgets, tied to the settings. Each is named after its URL parameter."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import streamlit as st
from fitscope.pages.charts.scene import Slider
from fitscope.pages.ui import settings
from fitscope.pages.ui.settings import Number
from fitscope.pages.ui.text import literal

_shown = ContextVar("controls are shown", default=True)


class Drawer:
    """An expander or popover whose controls reach the browser only while it is open.

    Their settings apply either way, and every control left out makes each rerun quicker.
    """

    def __init__(self, make: Callable[..., Any], label: str, **options: Any) -> None:
        self._box = make(label, key=f"drawer_{label.split()[0].lower()}", on_change="rerun", **options)

    def __enter__(self) -> None:
        self._box.__enter__()
        self._outer = _shown.set(bool(self._box.open))

    def __exit__(self, *error: Any) -> None:
        _shown.reset(self._outer)
        self._box.__exit__(*error)


def options_drawer() -> Drawer:
    return Drawer(st.popover, "Options", icon=":material/tune:", type="tertiary")


def synced(
    make: Callable[..., Any],
    key: str,
    value: Any,
    identity: Any,
    changed: Callable[[Any], None],
    *args: Any,
    **options: Any,
) -> Any:
    """Show `value` in a widget, pushing it only if needed: a late rerun must not pull a thumb back."""
    if not _shown.get():
        return None
    state = settings.store()
    shown = st.session_state.setdefault("shown_controls", {})
    identity = (state.page, identity)
    if key not in st.session_state or st.session_state[key] != value or shown.get(key) != identity:
        st.session_state[key], shown[key] = value, identity
    return make(*args, key=key, on_change=lambda: changed(st.session_state[key]), **options)


def select(name: str, label: str, options: Mapping[str, str], default: str | None = None, **more: Any) -> str:
    """`options` maps the text in the URL to the text on screen. The default is the first."""
    value = settings.choice(name, list(options), default or next(iter(options)))
    _widget(
        st.selectbox,
        name,
        value,
        tuple(options.items()),
        label,
        list(options),
        format_func=dict(options).get,
        **more,
    )
    return value


def segments(
    name: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    *,
    required: bool = True,
    **more: Any,
) -> str:
    """Buttons in a row. Unless `required`, none may be pressed, which is the value "none"."""
    value = settings.choice(name, [*options, *["none"] * (not required)], default or next(iter(options)))
    synced(
        st.segmented_control,
        name,
        value if value in options else None,
        tuple(options.items()),
        lambda new: _put(name, new or "none"),
        label,
        list(options),
        format_func=lambda option: literal(options[option]),
        required=required,
        **more,
    )
    return value


def several(
    name: str, label: str, options: Sequence[str], default: Sequence[str], resting: str = "", **more: Any
) -> list[str]:
    value = settings.several(name, options, default, resting)
    _widget(st.multiselect, name, value, tuple(options), label, options, **more)
    return value


def toggle(name: str, label: str, **more: Any) -> bool:
    value = settings.flag(name)
    synced(st.toggle, name, value, None, lambda new: _put(name, new or None), label, **more)
    return value


def number(
    name: str, label: str, low: Number, high: Number, default: Number, *, slider: bool = False, **more: Any
) -> Number:
    value = settings.number(name, low, high, default)
    _widget(st.slider if slider else st.number_input, name, value, (low, high), label, low, high, **more)
    return value


def steps(name: str, label: str, options: Sequence[str], default: str, **more: Any) -> str:
    value = settings.choice(name, options, default)
    _widget(st.select_slider, name, value, tuple(options), label, options, **more)
    return value


def live_range(name: str, label: str, low: int, high: int, default: int, **more: Any) -> Slider:
    default = max(low, min(high, default))
    value = settings.number(name, low, high, default)
    if low == high:
        st.caption(f"{name} = {low}: the training rows allow no other value.")
    else:
        _widget(st.slider, name, value, (low, high), label, low, high, default, bind="query-params", **more)
    return Slider(name, tuple(map(str, range(low, high + 1))), value - low)


def live_steps(
    name: str, label: str, labels: Sequence[str], default: int, *, plays: bool = True, **more: Any
) -> Slider:
    # Streamlit reads a step's label as Markdown, and puts that same text in the URL.
    options = [literal(text) for text in labels]
    if len(set(options)) < len(options):
        options = [f"{option} ({index + 1})" for index, option in enumerate(options)]
    value = settings.choice(name, options, options[default])
    _widget(
        st.select_slider,
        name,
        value,
        tuple(options),
        label,
        options,
        options[default],
        bind="query-params",
        **more,
    )
    return Slider(name, tuple(labels), options.index(value), plays)


def _widget(
    make: Callable[..., Any], name: str, value: Any, identity: Any, *args: Any, **options: Any
) -> None:
    synced(make, name, value, identity, lambda new: _put(name, new), *args, **options)


def _put(name: str, value: object) -> None:
    settings.put(name, value)
    # Once a visitor has adjusted a page's own data set, it is their choice and follows them.
    if settings.SCOPE_OF[name] == "data" and name not in ("y_tie", "ask", "row", "pair", "positive"):
        settings.choose_dataset(settings.store().dataset)
