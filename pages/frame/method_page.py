"""The frame that the method pages share: data on the left, then controls, picture and details."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitscope.core.drawing import Drawing, can_copy
from fitscope.core.errors import InputError, TooLargeError
from fitscope.pages.charts import points
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame import export, predict_tab
from fitscope.pages.frame.messages import Waiting, refuse
from fitscope.pages.frame.view import View
from fitscope.pages.live import stage
from fitscope.pages.live.payload import pack
from fitscope.pages.live.stage import Gesture
from fitscope.pages.source import editing, picker, points_table
from fitscope.pages.source.datasets import Drawn
from fitscope.pages.source.edits import Editor
from fitscope.pages.source.selection import Selection
from fitscope.pages.source.visit import Visit
from fitscope.pages.state import controls
from fitscope.pages.state.parameters import CLOSED

SLIDER_HEIGHT = 68
# What draws each tab, by its name in the link.
Tabs = Mapping[str, Callable[[], None]]


class MethodPage:
    """A page's places, from the top. Enter `opened` for its rows, then call `picture` and `details`."""

    def __init__(self, visit: Visit, view: type[View]) -> None:
        self._visit, self._view_class = visit, view
        self._tools = header(visit, view.title)
        self._edit_switch = self._tools.container(width="content")
        self.options = self._tools.container(width="content")
        self._notices = st.container(key="notices")
        self.controls = control_row()
        self._toolbar, self._stage = st.container(), st.container()
        self._details = st.container(key="details")

    @contextmanager
    def opened(self) -> Iterator[Selection]:
        """The chosen rows. A drawing that cannot be fitted yet is still shown, to be drawn on."""
        visit, view = self._visit, self._view_class
        selection = None
        try:
            selection = picker.in_sidebar(visit, view.needs, view.default_data, self._notices)
            yield selection
        except InputError as error:
            drawn = visit.dataset
            if not isinstance(drawn, Drawn) or drawn.current.task != view.needs.task:
                raise
            if isinstance(error, TooLargeError):
                raise
            if selection is None:
                # The line that says what is predicted keeps its room, so that the sheet does not jump.
                self._notices.container(key="subject").caption("Nothing is fitted yet.")
            self._bare_drawing(drawn.current, error)
            raise Waiting from None
        visit.last_fitted = selection.source.dataset.id
        # The other pages take a chosen target as this one did.
        if "target" in visit.settings.given:
            visit.workspace.settings[visit.last_fitted]["task"] = [selection.data.task]

    def picture(
        self,
        view: View,
        *,
        on_click: Callable[[Gesture], None] | None = None,
        on_drag: Callable[[Gesture], Scene | None] | None = None,
        handles: list[list[float]] | None = None,
    ) -> None:
        """The live chart. `on_drag` hears of the view's own `handles`, also while points are being edited."""
        packed = view.packed
        editor = self._editor(
            lambda: Editor.of(self._visit, view.selection, view.plane.window), can_copy(view.data)
        )

        def draft(drawing: Drawing) -> Scene:
            try:
                return view.draft(drawing).scene()
            except InputError:
                return points.sheet(drawing, "")

        def handle(gestures: list[Gesture]) -> Scene | None:
            last = gestures[-1]
            if on_drag and last.on and list(last.on) in (handles or ()):
                return on_drag(last)
            if editor:
                return editing.apply(gestures, editor, draft)
            if on_click and last.kind == "click":
                on_click(last)
                st.rerun()
            return None

        tool = "edit" if editor else "handles" if on_drag else "ask" if on_click else ""
        with self._stage:
            stage.live(packed, view.sliders, tool, handle, caption=view.caption())
        with self._tools:
            export.menu(view, packed)

    def details(self, view: View, tabs: Tabs, default: str = CLOSED) -> None:
        """The page's own `tabs`, and those of every page. Only the open one runs."""
        settings, packed = view.settings, view.packed
        tabs = {**tabs, "numbers": lambda: stage.numbers(packed.scene), CLOSED: lambda: None}
        if view.predictors():
            tabs["predict"] = lambda: predict_tab.show(self._visit, view)
        titles = {name: title for name, title in settings.options("tab").items() if name in tabs}
        opened = settings.get("tab", options=titles, default=default)
        with self._details:
            controls.show(settings, "tab", label_visibility="collapsed")
            try:
                tabs[opened]()
            except InputError as error:
                refuse(error, settings)

    def _editor(self, make: Callable[[], Editor], is_editable: bool) -> Editor | None:
        settings = self._visit.settings
        wanted = settings.get("edit")
        hint = None if is_editable else "Choose one or two features under Columns to edit their points."
        with self._edit_switch:
            controls.show(settings, "edit", disabled=not is_editable, help=hint)
        if not (wanted and is_editable):
            return None
        with self._toolbar:
            editor = editing.toolbar(make())
        with self._details:
            points_table.show(editor)
        return editor

    def _bare_drawing(self, drawing: Drawing, error: InputError) -> None:
        editor = self._editor(lambda: Editor(self._visit, drawing), True)
        if len(set(drawing.y.tolist())) > 1:
            message = str(error)
        elif drawing.task == "classification":
            message = "Click to add points, of at least two classes."
        else:
            message = "Click to add points."

        def handle(gestures: list[Gesture]) -> Scene | None:
            return editing.apply(gestures, editor, lambda moved: points.sheet(moved, "")) if editor else None

        # The sliders' room is kept, so that the sheet does not jump when they appear.
        self.controls.container(height=SLIDER_HEIGHT, border=False).space()
        with self._stage:
            stage.live(pack(points.sheet(drawing, message)), (), "edit" if editor else "", handle)


def header(visit: Visit, title: str) -> DeltaGenerator:
    """The title row. Gives the place for the tools, which presenting hides."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="stretch")
        tools = st.container(horizontal=True, vertical_alignment="center", width="content", key="tools")
        controls.show(visit.settings, "present")
    return tools


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="medium", key="controls")
