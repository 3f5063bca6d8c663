"""Streamlit's widgets for the settings that a view has used. Each is keyed by its parameter's name."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fitscope.pages.frame.escaping import literal
from fitscope.pages.state.kinds import Choice, Number, Numbers, Several, Switch
from fitscope.pages.state.parameters import CLOSED
from fitscope.pages.state.settings import Settings

_is_visible = ContextVar("controls are visible", default=True)


class Drawer:
    """An expander or popover whose controls reach the browser only while it is open.

    Their settings apply either way, and every control left out makes each rerun quicker.
    """

    def __init__(self, make: Callable[..., Any], label: str, **options: Any) -> None:
        self._box = make(label, key=f"drawer_{label.split()[0].lower()}", on_change="rerun", **options)

    def __enter__(self) -> None:
        self._box.__enter__()
        self._outer = _is_visible.set(bool(self._box.open))

    def __exit__(self, *error: Any) -> None:
        _is_visible.reset(self._outer)
        self._box.__exit__(*error)


def show(settings: Settings, *names: str, **options: Any) -> None:
    """A control for each of these settings that the view has used. `options` go to the widget."""
    for name in names:
        if name in settings.used:
            _control(settings, name, **options)


def side_by_side(settings: Settings, *names: str) -> None:
    if _is_visible.get() and names[0] in settings.used:
        for column, name in zip(st.columns(len(names)), names, strict=True):
            with column:
                show(settings, name)


def coordinates(settings: Settings, name: str, labels: Sequence[str], **options: Any) -> None:
    """A field for each of a setting's numbers."""
    values = settings.used[name].value

    def changed(place: int, new: float) -> None:
        settings.put(name, (*values[:place], new, *values[place + 1 :]))

    for place, label in enumerate(labels):
        key = f"{name}_{place}"
        synced(
            st.number_input,
            key,
            float(f"{values[place]:.12g}"),  # a median may end in rounding
            partial(changed, place),
            literal(label),
            format="%g",
            **options,
        )


def typed(settings: Settings, *names: str) -> None:
    """A field in which to type any value for each of these sliders that the view has used."""

    def changed(name: str, text: str) -> None:
        try:
            settings.put(name, settings.used[name].parameter.parse([text.replace(",", ".")]))
        except ValueError:
            st.toast(literal(f"{name} must be a positive number, such as 0.25 or 1e4, but it is “{text}”."))

    for name in names:
        if name in settings.used:
            synced(
                st.text_input,
                f"typed_{name}",
                settings.used[name].value,
                partial(changed, name),
                f"Type any {name}",
            )


def synced(
    make: Callable[..., Any],
    key: str,
    value: Any,
    changed: Callable[[Any], None],
    *args: Any,
    **options: Any,
) -> None:
    """A widget that shows `value`, which is sent only if needed: a late rerun must not pull a thumb back."""
    if not _is_visible.get():
        return
    # On another page, or with other limits or options, a widget forgets its value, so it is sent again.
    context = get_script_run_ctx()
    sent, identity = (
        st.session_state.setdefault("widgets_sent", {}),
        (context and context.page_script_hash, args),
    )
    if key not in st.session_state or st.session_state[key] != value or sent.get(key) != identity:
        st.session_state[key], sent[key] = value, identity
    make(*args, key=key, on_change=lambda: changed(st.session_state[key]), **options)


def distinct(options: Mapping[str, str]) -> dict[str, str]:
    """Wordings made unique, because Streamlit tells options apart by their wording."""
    if len(set(options.values())) == len(options):
        return dict(options)
    return {value: f"{wording} ({place})" for place, (value, wording) in enumerate(options.items(), 1)}


def _control(settings: Settings, name: str, key: str = "", **options: Any) -> None:
    parameter, value = settings.used[name].parameter, settings.used[name].value

    def widget(make: Callable[..., Any], shown: Any, *args: Any, **more: Any) -> None:
        more = {"changed": lambda new: settings.put(name, new), "help": parameter.help} | more | options
        label = more.pop("label", parameter.label)
        synced(make, key or name, shown, more.pop("changed"), label, *args, **more)

    if isinstance(parameter, Switch):
        widget(st.toggle, value)
    elif isinstance(parameter, Several):
        widget(st.multiselect, value, parameter.options)
    elif isinstance(parameter, Numbers) and value:
        widget(st.multiselect, list(value), value, changed=lambda new: settings.put(name, tuple(new) or None))
    elif isinstance(parameter, Number) and parameter.low == parameter.high:
        st.caption(f"{name} = {value}: the training rows allow no other value.")
    elif isinstance(parameter, Number):
        # A field that is cleared returns to the value that it was made with.
        field = partial(st.number_input, value=parameter.nearest(parameter.default), placeholder="any")
        make = st.slider if parameter.control == "slider" else field
        widget(make, value, parameter.low, parameter.high, step=parameter.step)
    elif isinstance(parameter, Choice) and parameter.control == "field":
        widget(st.selectbox, value, list(parameter.options), format_func=distinct(parameter.options).get)
    elif isinstance(parameter, Choice):
        # Sliders and buttons read their options as Markdown.
        wordings = distinct({option: literal(wording) for option, wording in parameter.options.items()})
        if parameter.control == "slider":
            widget(st.select_slider, value, list(wordings), format_func=wordings.get)
        else:
            can_close = wordings.pop(CLOSED, None) is not None
            widget(
                st.segmented_control,
                value if value in wordings else None,
                list(wordings),
                format_func=wordings.get,
                required=not can_close,
                changed=lambda new: settings.put(name, new or CLOSED),
            )
