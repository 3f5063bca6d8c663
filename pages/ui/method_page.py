"""The frame that the four method pages share: data on the left, then controls, picture and details."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeVar

import streamlit as st
from fitscope.core.drawing import Drawing, copy_of
from fitscope.core.errors import InputError, TooLargeError
from fitscope.core.plane import Plane, plane_for, telling_axes
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import points
from fitscope.pages.charts.scene import Scene, Slider
from fitscope.pages.live import stage
from fitscope.pages.live.payload import Packed, pack
from fitscope.pages.live.stage import Gesture
from fitscope.pages.ui import controls, editing, export, picker
from fitscope.pages.ui.cache import Memo
from fitscope.pages.ui.shell import Waiting, refuse
from streamlit.delta_generator import DeltaGenerator

T = TypeVar("T")
SLIDER_HEIGHT = 68


@dataclass(frozen=True)
class View:
    """Data and the plane that it is seen in. A draft is the data in mid-drag, and nothing of it is kept."""

    data: Prepared
    plane: Plane
    memo: Memo | None

    @property
    def is_draft(self) -> bool:
        return self.memo is None

    def keep(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        return self.memo(key, compute) if self.memo else compute()

    def steps(self, slider: Slider) -> Sequence[int]:
        """The steps to prepare pictures for."""
        return [slider.step] if self.is_draft else range(len(slider.labels))


class MethodPage:
    def __init__(self, title: str, task: str, default: str, *, uses_distance: bool) -> None:
        self.title = title
        subject, self._tools = header(title)
        notices = st.container()
        self.controls = st.container(
            horizontal=True, vertical_alignment="center", gap="medium", key="controls"
        )
        self._toolbar, self._stage, self._details = (
            st.container(),
            st.container(),
            st.container(key="details"),
        )
        self.selection, column_box, counts = picker.select_in_sidebar(task, default, notices)
        self._drawing = self.selection.source.drawing
        try:
            self.data = self.selection.prepared()
        except InputError as error:
            self._pen = self._edit_tools(editable=self._drawing is not None)
            self._fall_back_to_sheet(error)
        with subject:
            picker.show_subject(self.selection, self.data)
        with counts:
            picker.show_counts(self.data)
        picker.show_notices(self.selection, self.data, notices, uses_distance=uses_distance)
        with column_box:
            self.view = view_of(self.selection, self.data)
        self._pen = self._edit_tools(editable=len(self.data.features) <= 2)
        self.options = self._tools.container(width="content")
        self._shown: tuple[Packed, Sequence[Slider]] | None = None

    @property
    def is_editing(self) -> bool:
        return self._pen is not None

    def show(
        self,
        key: tuple[object, ...],
        build: Callable[[View], Scene],
        sliders: Sequence[Slider],
        *,
        on_click: Callable[[Gesture], None] | None = None,
        on_gestures: stage.Handler | None = None,
    ) -> None:
        """Draw `build`'s scene, which must depend on nothing but the view and `key`."""
        try:
            packed = self.view.keep(
                ("scene", self.title, self.view.plane.axes, *key), lambda: pack(build(self.view))
            )
        except InputError as error:
            self._fall_back_to_sheet(error)
        self._shown = packed, sliders

        def clicked(gestures: list[Gesture]) -> None:
            if on_click and gestures[-1].kind == "click":
                on_click(gestures[-1])
                st.rerun()

        tool = "handles" if on_gestures else "edit" if self._pen else "ask" * bool(on_click)
        handler = on_gestures or (self._editor(build) if self._pen else clicked)
        with self._stage:
            stage.live(
                packed, sliders, tool, handler, caption=f"{self.title} · {self.selection.source.title}"
            )

    def tabs(self, tabs: Mapping[str, tuple[str, Callable[[], None]]], default: str = "none") -> None:
        """Details by their name in the URL. Only the open one is computed."""
        shown = dict(tabs)
        if self._shown:
            scene = self._shown[0].scene
            shown["numbers"] = "Numbers", lambda: stage.numbers(scene)
        with self._details:
            titles = {name: title for name, (title, _) in shown.items()}
            opened = controls.segments(
                "tab", "Details", titles, default, required=False, label_visibility="collapsed"
            )
            if opened in shown:
                try:
                    shown[opened][1]()
                except InputError as error:
                    refuse(error)

    def export(self, script: str, tables: export.Tables) -> None:
        """`script` is the part of the exported script that follows the loading of `data`."""
        if self._shown:
            with self._tools:
                export.menu(self.title, self.selection, *self._shown, script, tables)

    def _edit_tools(self, editable: bool) -> editing.Pen | None:
        hint = None if editable else "Choose fewer features under Columns to edit their points."
        with self._tools:
            wanted = controls.toggle("edit", "Edit points", disabled=not editable, help=hint)
        if not (wanted and editable):
            return None
        self._copy = self._drawing or copy_of(self.view.data, self.view.plane.window)
        with self._toolbar:
            return editing.toolbar(self._copy, self.selection)

    def _editor(self, build: Callable[[View], Scene] | None) -> stage.Handler:
        def draft(drawing: Drawing) -> Scene:
            try:
                data = drawing.prepared(self.selection.recipe["scaling"], self.selection.recipe.get("sample"))
                scene = build and build(
                    View(data, plane_for(data, None, drawing.window, drawing.classes), None)
                )
            except InputError:
                scene = None
            return scene or points.sheet(drawing, "")

        return lambda gestures: editing.apply(gestures, self._copy, self._pen, self.selection, draft)

    def _fall_back_to_sheet(self, error: InputError) -> NoReturn:
        """A drawing that cannot be fitted yet must still be there to draw on."""
        if self._drawing is None or isinstance(error, TooLargeError):
            raise error
        hint = "Click to add points" + ", of at least two classes." * (self._drawing.task == "classification")
        message = str(error) if len(set(self._drawing.y.tolist())) > 1 else hint.rstrip(".") + "."
        # The sliders' room is kept, so that the sheet does not jump when they appear.
        self.controls.container(height=SLIDER_HEIGHT, border=False).space()
        with self._stage:
            stage.live(
                pack(points.sheet(self._drawing, message)),
                (),
                "edit" * bool(self._pen),
                self._editor(None) if self._pen else None,
            )
        raise Waiting


def header(title: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The title row. Returns a place to name the data, and one for the tools, which presenting hides."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(title, anchor=False, width="content")
    subject = row.container(key="subject").empty()
    subject.space()  # holds the tools on the right until the data has a name
    tools = row.container(horizontal=True, vertical_alignment="center", width="content", key="tools")
    with row:
        controls.toggle("present", "Present")
    return subject, tools


def view_of(selection: picker.Selection, data: Prepared) -> View:
    """With more than two features, this asks which two the picture shows."""
    axes, drawing = None, selection.source.drawing
    if len(data.features) > 2 and data.task == "classification":
        names = {name: name for name in data.features}
        first, second = (
            data.features[axis] for axis in selection.memo(("axes",), lambda: telling_axes(data))
        )
        across = controls.select("across", "Picture: across", names, first)
        del names[across]
        up = controls.select("up", "Picture: up", names, second if second != across else first)
        axes = data.features.index(across), data.features.index(up)
    given = (drawing.window, drawing.classes) if drawing else ()
    return View(data, selection.memo(("plane", axes), lambda: plane_for(data, axes, *given)), selection.memo)
