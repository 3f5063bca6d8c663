"""Edits to a data set's points. The first one starts a copy, so the data set itself never changes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitscope.core.drawing import Drawing, copy_of
from fitscope.core.plane import Window
from fitscope.core.tables import to_csv
from fitscope.pages.source.datasets import Drawn, Upload
from fitscope.pages.source.selection import Selection
from fitscope.pages.source.visit import Visit
from fitscope.pages.source.workspace import Dropped
from fitscope.pages.state.kinds import written
from fitscope.pages.state.parameters import ON_PAGE, RECIPE_GROUPS


@dataclass
class Editor:
    """`drawing` is the points as they are. A click adds a point with `label`, unless the editor `erases`.

    `original` is the data that is not a drawing yet.
    """

    visit: Visit
    drawing: Drawing
    original: Selection | None = None
    label: Any = None
    erases: bool = False

    @classmethod
    def of(cls, visit: Visit, selection: Selection, window: Window) -> "Editor":
        if drawing := selection.source.drawing:
            return cls(visit, drawing)
        return cls(visit, copy_of(selection.data, window), selection)

    @property
    def drawn(self) -> Drawn | None:
        return self.visit.dataset if isinstance(self.visit.dataset, Drawn) else None

    @property
    def scaling(self) -> str:
        """The data set's scaling, also on a page that does not use it."""
        assert self.visit.dataset
        if "scaling" in self.visit.settings.used:
            return str(self.visit.settings.used["scaling"].value)
        return self.visit.settings.given.get("scaling", ["none"])[-1]

    def record(self, edited: Drawing) -> None:
        drawn = self.drawn or self._start_copy()
        drawn.record(edited)
        self.drawing = edited

    def start_blank(self) -> None:
        self.visit.dataset = self.visit.workspace.start_drawing(self.drawing.task, self.visit.place)

    def _start_copy(self) -> Drawn:
        """The copy keeps the original's scaling, its rows to predict, and all that was set on its model."""
        assert self.original
        workspace, source, scaling = self.visit.workspace, self.original.source, self.scaling
        dataset = source.dataset
        drawn = Drawn(f"Edited: {dataset.title}", [self.drawing], is_private=isinstance(dataset, Upload))
        workspace.add(drawn)
        workspace.choose(drawn.id, self.visit.place)
        self.visit.dataset = drawn
        workspace.copy_settings(dataset.id, drawn.id)
        settings = workspace.settings[drawn.id]
        for name, parameter in ON_PAGE["data"].items():
            if parameter.group in RECIPE_GROUPS:
                settings.pop(name, None)
        settings["scaling"] = [scaling]
        if "row" in self.visit.settings.used:
            settings["row"] = written(self._asked_row())
        if isinstance(dataset, Upload) and source.assembly and (file := source.assembly.unlabelled):
            content = dataset.files[file]
            # Without a header, only the original's columns could say which cells are the copy's features.
            if source.test is not None and not source.assembly.tables[file].dialect.header:
                content = to_csv(source.test[list(self.original.data.columns)])
            workspace.rows_to_predict.setdefault(drawn.id, Dropped({file: content}, drawn.id))
        return drawn

    def _asked_row(self) -> int:
        """The number that the row asked about has in the copy, which lacks any rows that were dropped."""
        assert self.original
        data, used = self.original.data, self.visit.settings.used
        part = data.test if used["ask"].value == "test" and data.test else data.train
        place = np.searchsorted(part.rows, used["row"].value)
        return int(np.flatnonzero(self.drawing.is_test == (part is data.test))[place]) + 1
