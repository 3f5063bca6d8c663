"""The prepared rows, as a chart of the target or a scatter matrix."""

from fitscope.pages.charts.scene import Scene
from fitscope.pages.data import chart
from fitscope.pages.frame.view import Tables, View
from fitscope.pages.source.selection import Needs, Selection

PRINTING = """
print("features:", data.features, *data.notes, *data.warnings)
for name, part in data.parts.items():
    print(name, "rows:", len(part))
"""


class DataView(View):
    page, title, default_data = "data", "Data", "titanic"
    needs = Needs(draws_rows=False)

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.tab: str = self.settings.get("tab", affects="picture")

    def scene(self) -> Scene:
        return chart.scatter_matrix(self.data) if self.tab == "matrix" else chart.balance(self.data)

    def script(self) -> str:
        return self.calls.script([self.data], PRINTING)

    def tables(self) -> Tables:
        return {"Prepared rows": lambda: chart.prepared_rows(self.data)}
