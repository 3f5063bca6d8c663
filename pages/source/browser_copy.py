"""Keep a copy of the workspace in the visitor's own tab, and take it back when a session starts anew.

web/saved.js is the other side. It reports only what Python cannot know: a copy from an earlier session, or
pieces that never reached it.
"""

import base64
import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.frame.escaping import literal
from fitscope.pages.live.assets import assets
from fitscope.pages.source import saved
from fitscope.pages.source.workspace import Workspace

KEY = "browser_copy"


@dataclass
class _Exchange:
    """`restored` is the earlier session whose copy has been taken, and `report` is yet to be acted on."""

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    restored: str | None = None
    sent: set[str] = field(default_factory=set)
    report: dict[str, Any] | None = None


def restore(workspace: Workspace) -> bool:
    """Act on what the browser has reported. True if that brought data sets back."""
    exchange = _exchange()
    report, exchange.report = exchange.report or {}, None
    exchange.sent -= set(report.get("lacking", ()))
    if report.get("session") in (None, exchange.restored):
        return False
    exchange.restored, exchange.sent = report["session"], set(report["pieces"])
    try:
        pieces = {name: base64.b64decode(text) for name, text in report["pieces"].items()}
        saved.unpack(workspace, report["index"], pieces)
    except InputError as error:
        st.toast(literal(error), duration="infinite")
    return True


def save(workspace: Workspace) -> None:
    exchange = _exchange()
    made = workspace.own, workspace.rows_to_predict, workspace.waiting, workspace.drafts, workspace.answer
    index, pieces = saved.pack(workspace) if any(made) else ("", {})
    new = {
        name: base64.b64encode(make()).decode() for name, make in pieces.items() if name not in exchange.sent
    }
    data: dict[str, Any] = {
        "session": exchange.session,
        "restored": exchange.restored,
        "index": index,
        "names": list(pieces),
    }
    data |= {"pieces": new, "is_unsaved": any(draft.is_unsaved for draft in workspace.drafts.values())}

    def reported() -> None:
        exchange.report = st.session_state[KEY].get("report")

    component = st.components.v2.component("fitscope_saved", js=assets()["saved.js"], isolate_styles=False)
    component(key=KEY, data=data, on_report_change=reported)
    exchange.sent = set(pieces)


def _exchange() -> _Exchange:
    found: _Exchange = st.session_state.setdefault("browser_exchange", _Exchange())
    return found
