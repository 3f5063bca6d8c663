"""Show a view's first picture at once, and fill in the rest of its scene behind it.

The page's run ends with the first picture. Then two fragments take turns: one computes the next part, and
the other draws it. The controls work meanwhile.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from fitscope.core.errors import InputError
from fitscope.pages.frame import running
from fitscope.pages.frame.messages import explain_ending, refuse
from fitscope.pages.frame.view import View
from fitscope.pages.live.payload import Packed
from fitscope.pages.state import jobs
from fitscope.pages.state.memory import Held
from fitscope.pages.state.turns import Ticket, Urgency

# A whole scene that is ready this soon is sent alone, which saves the browser a redraw.
PATIENCE_SECONDS = 0.3


@dataclass
class _Filling:
    """The `part` of a view's scene that is on show, and the `ending` that keeps the rest from coming."""

    view: View
    draw: Callable[[Packed, int], None]
    packed: Packed
    part: int
    ticket: Ticket
    ending: jobs.Stopped | jobs.TooSlow | InputError | None
    computing_fragment: str = ""
    drawing_fragment: str = ""

    @property
    def is_due(self) -> bool:
        return self.part < self.view.parts and self.ending is None

    def stop(self) -> None:
        self.ending = jobs.Stopped()


def show(view: View, draw: Callable[[Packed, int], None], *, is_whole_at_once: bool) -> None:
    """`draw` is called in a fragment, with each part of the scene as it is ready, and with its number."""
    job = jobs.current()
    assert job
    packed, part = (view.packed, view.parts) if is_whole_at_once else _most_that_is_quick(view)
    ticket = Ticket(Urgency.BEHIND, job.ticket.arrived)
    filling = _Filling(view, draw, packed, part, ticket, jobs.Stopped() if job.is_stopped else None)
    compute = partial(_compute, filling) if part < view.parts else None
    place(partial(_draw, filling), compute, (job.ticket, ticket))
    job.has_picture = True


def place(
    chart: Callable[[], None], above: Callable[[], None] | None = None, tickets: Collection[Ticket] = ()
) -> None:
    """Run each as a fragment. The chart always has the same place, or it would be mounted anew."""
    with st.container(gap=None):
        with st.container():
            if above:
                _fragment(Held(above, tickets))
        _fragment(Held(chart, tickets))


@st.fragment
def _fragment(held: Held[Callable[[], None]]) -> None:
    """Streamlit keeps a fragment's arguments while the session lasts, so the server may take them back."""
    run = held.get() or st.rerun()
    run()


def _most_that_is_quick(view: View) -> tuple[Packed, int]:
    for part in range(view.parts, 0, -1):
        seconds = PATIENCE_SECONDS if part == view.parts else 0
        with suppress(jobs.Postponed, jobs.Stopped), jobs.patience(seconds):
            return view.packed_part(part), part
    return view.packed_part(0), 0


def _draw(filling: _Filling) -> None:
    filling.drawing_fragment = running.fragment_id()
    filling.draw(filling.packed, filling.part)
    if filling.is_due:
        running.run_next(filling.computing_fragment)


def _compute(filling: _Filling) -> None:
    view, filling.computing_fragment = filling.view, running.fragment_id()
    if filling.is_due and running.is_fragment_run():
        try:
            with running.behind(filling.ticket, f"{view.rest}…", filling.stop):
                filling.packed = view.packed_part(filling.part + 1)
            filling.part += 1
            running.run_next(filling.drawing_fragment)
        except jobs.Postponed:
            running.run_next(filling.computing_fragment)
        except (jobs.TooSlow, InputError) as ending:
            filling.ending = ending.with_traceback(None)
    if isinstance(filling.ending, InputError):
        refuse(filling.ending, view.settings, f"{view.rest} was stopped. ")
    elif filling.ending:
        explain_ending(filling.ending, view.rest, view.selection.rows, view.settings)
