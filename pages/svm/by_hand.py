"""By inspection first: the student's own line, moved by its two handles or typed."""

from typing import Any

import numpy as np

from fitscope.core import svm
from fitscope.core.errors import InputError
from fitscope.core.inputs import Floats
from fitscope.core.plane import rounded
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.method_view import MethodView
from fitscope.pages.source.selection import Selection
from fitscope.pages.svm import by_hand_chart as chart
from fitscope.pages.svm import every_line
from fitscope.pages.svm.view import SvmView, hard_margin


class ByHandView(MethodView):
    """`ends` are the line's two handles, (2, 2), in the data's own units."""

    page, title, default_data, needs = SvmView.page, SvmView.title, SvmView.default_data, SvmView.needs

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        # Nothing here may give the answer away, and there is no fit to compare.
        self.truth, self.earlier, self.pin = None, [], None
        level = tuple(
            value
            for end in chart.starting_line(self.plane).tolist()
            for value in rounded(self.plane.window, *end)
        )
        line = self.settings.get("line", default=level)
        if line[:2] == line[2:]:
            self.settings.put("line", None)
            line = self.settings.get("line", default=level)
        self.ends: Floats = np.reshape(line, (2, 2))
        self.shows_optimum: bool = self.settings.get("reveal")
        self.is_editing: bool = self.settings.get("edit", affects="picture")

    @staticmethod
    def is_possible(selection: Selection) -> bool:
        is_plane = len(selection.data.features) == len(selection.data.classes) == 2
        return is_plane and selection.settings.get("kernel") == "linear"

    def moved(self, handle: tuple[float, float], place: tuple[float, float]) -> Floats | None:
        """The ends with one of them moved, or None if the two would meet."""
        ends = self.ends.copy()
        ends[np.abs(ends - handle).sum(axis=1).argmin()] = rounded(self.plane.visible, *place)
        return None if (ends[0] == ends[1]).all() else ends

    def scene(self, ends: Floats | None = None) -> Scene:
        ends = self.ends if ends is None else ends
        return chart.scene(self.data, self.plane, ends, self._verdict(ends), self._optimum(), self.is_editing)

    def withheld(self) -> list[str]:
        return [*super().withheld(), *(() if self.shows_optimum else ("optimum",))]

    def for_offline(self) -> dict[str, object]:
        if len(self.data.train) > every_line.MOST_ROWS:
            raise InputError(
                f"Without a server, a line can be placed by hand among {every_line.MOST_ROWS} training "
                f"rows, and these are {len(self.data.train):,}. Add sample={every_line.MOST_ROWS} to the "
                "link."
            )
        return {"reveal": True}

    def next_sample(self) -> dict[str, object]:
        return {}

    def line_verdicts(self) -> dict[str, Any]:
        optimum = self._optimum()
        assert optimum
        key = ("every line", self.plane.key)
        return self.selection.keep(key, lambda: every_line.verdicts(self.data, self.plane, optimum))

    def script(self) -> str:
        printing = (
            'print("margin:", verdict.margin, "rows violated:", data.train.rows[verdict.violated].tolist())'
        )
        return self.calls.script([self._verdict(self.ends)], printing)

    def _verdict(self, ends: Floats) -> svm.LineVerdict:
        train = self.data.train
        return self.calls.run(
            "verdict", svm.judge_line, train.scaled, train.y, *self.data.transform.scaled(ends).tolist()
        )

    def _optimum(self) -> svm.Machine | None:
        if not self.shows_optimum:
            return None
        hard, train = hard_margin(self.selection), self.data.train
        return (
            hard
            if isinstance(hard, svm.Machine)
            else self.calls.run("machine", svm.fit, train.scaled, train.y, 1.0)
        )
