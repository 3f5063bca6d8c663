"""The frame that the method pages share: data on the left, then controls, picture and details."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from fitscope.core.drawing import Drawing, can_copy
from fitscope.core.errors import InputError, TooLargeError
from fitscope.pages.charts import points
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame import export, gradual, picture, predict_tab
from fitscope.pages.frame.header import control_row, header, options_drawer
from fitscope.pages.frame.messages import Waiting, refuse
from fitscope.pages.frame.method_view import MethodView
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
from fitscope.pages.state.settings import Settings

SLIDER_HEIGHT = 68
# What draws each tab, by its name in the link.
Tabs = Mapping[str, Callable[[], None]]
# The names of the tabs under each heading.
Groups = Mapping[str, tuple[str, ...]]


class MethodPage:
    """A page's places, from the top. Enter `opened` for its rows, then call `picture` and `details`."""

    def __init__(self, visit: Visit, view: type[MethodView]) -> None:
        self._visit, self._view_class = visit, view
        self._data_slot, self._tools = header(visit, view.title)
        self._comparing = self._tools.container(horizontal=True, width="content")
        self._edit_switch = self._tools.container(width="content")
        self._options = self._tools.container(width="content")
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
            selection = picker.in_sidebar(
                visit, view.needs, view.default_data, self._data_slot, self._notices
            )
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

    @contextmanager
    def options(self) -> Iterator[None]:
        with self._options, options_drawer():
            yield

    def picture(
        self,
        view: MethodView,
        *,
        on_click: Callable[[Gesture], None] | None = None,
        on_drag: Callable[[Gesture], Scene | None] | None = None,
        handles: list[list[float]] | None = None,
        compares: bool = True,
    ) -> None:
        """The live chart. `on_drag` hears of the view's own `handles`, also while points are being edited."""
        editor = self._editor(
            lambda: Editor.of(self._visit, view.selection, view.plane.window), can_copy(view.data)
        )

        def draft(drawing: Drawing) -> Scene:
            try:
                return view.draft(drawing).whole_scene()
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
            picture.show(view.settings, view, tool=tool, handle=handle)
        if compares:
            with self._comparing:
                self._comparing_buttons(view)
        with self._tools:
            export.menu(view)

    def details(
        self, view: MethodView, tabs: Tabs, default: str = CLOSED, groups: Groups | None = None
    ) -> None:
        """The page's own `tabs`, and those of every page. Only the open one runs."""
        settings = view.settings
        tabs = {**tabs, "numbers": lambda: stage.numbers(view.packed.scene), CLOSED: lambda: None}
        if view.predictors():
            tabs["predict"] = lambda: predict_tab.show(self._visit, view)
        titles = {name: title for name, title in settings.options("tab").items() if name in tabs}
        opened = settings.get("tab", options=titles, default=default)
        with self._details:
            if groups:
                _grouped_tabs(settings, titles, groups)
            else:
                controls.show(settings, "tab", label_visibility="collapsed")
            try:
                tabs[opened]()
            except InputError as error:
                refuse(error, settings)

    def _comparing_buttons(self, view: MethodView) -> None:
        settings, dataset = view.settings, view.selection.source.dataset

        def button(label: str, icon: str, hint: str, **options: Any) -> None:
            st.button(label, icon=f":material/{icon}:", help=hint, type="tertiary", **options)

        if view.selection.is_random:
            is_generated = "size" in settings.used
            verb = "Generates" if is_generated else "Splits"
            hint = f"{verb} the rows anew, and leaves this fit as a faint line."
            button(
                "New sample" if is_generated else "New split",
                "casino",
                hint,
                on_click=partial(settings.put_all, view.next_sample()),
            )
        if view.earlier:
            button(
                "Clear",
                "ink_eraser",
                "Removes the earlier fits.",
                on_click=partial(settings.put, "earlier", None),
            )
        if view.pinned:
            button(
                "Unpin", "keep_off", "Removes the pinned fit.", on_click=partial(settings.put, "pin", None)
            )
            return
        link = self._visit.link()
        kept = {
            name: texts
            for name, texts in link.items()
            if name not in ("pin", "earlier", "tab", "hide", "edit")
        }
        hint = "Keeps this fit in the picture, to compare it with the next."
        is_impossible = isinstance(dataset, Drawn) and "points" not in link
        if is_impossible:
            hint = "A pinned fit lives in the link, and this drawing's points are not in it."
        pin = partial(settings.put, "pin", f"{view.page}?{urlencode(kept, doseq=True)}")
        button("Pin", "keep", hint, on_click=pin, disabled=is_impossible)

    def _editor(self, make: Callable[[], Editor], is_editable: bool) -> Editor | None:
        settings = self._visit.settings
        wanted = settings.get("edit")
        if is_editable:
            with self._edit_switch:
                controls.show(settings, "edit")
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
            packed = pack(points.sheet(drawing, message))
            gradual.place(partial(stage.live, packed, (), "edit" if editor else "", handle))


def _grouped_tabs(settings: Settings, titles: Mapping[str, str], groups: Groups) -> None:
    """A few headings, and beside the open one its own tabs."""
    opened = settings.used["tab"].value
    heading = next((title for title, names in groups.items() if opened in names), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        controls.synced(
            st.segmented_control,
            "tab_group",
            heading,
            lambda new: settings.put("tab", groups[new][0] if new else CLOSED),
            "Details",
            list(groups),
            label_visibility="collapsed",
        )
        names = [name for name in groups.get(heading or "", ()) if name in titles]
        if len(names) > 1:
            look: dict[str, Any] = {
                "format_func": titles.get,
                "required": True,
                "label_visibility": "collapsed",
            }
            controls.synced(st.pills, "tab", opened, partial(settings.put, "tab"), heading, names, **look)
