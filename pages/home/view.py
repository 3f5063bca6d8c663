"""The fit that the home page offers to try."""

from fitscope.core import knn
from fitscope.pages.charts.scene import Scene
from fitscope.pages.frame.view import View
from fitscope.pages.knn import chart
from fitscope.pages.source.selection import Needs, Selection

LARGEST_K = 50


class HomeView(View):
    page, title, default_data = "", "See how a model fits", "moons"
    needs = Needs("classification")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.settings.get("k", high=LARGEST_K)
        self.sliders = [self.settings.slider("k")]

    def scene(self) -> Scene:
        data = self.data
        grid = knn.vote(data.train.x, data.train.y, self.plane.points(), LARGEST_K)
        return chart.regions_alone(
            data, self.plane, knn.classification_curve(*data.arrays(), LARGEST_K), grid
        )
