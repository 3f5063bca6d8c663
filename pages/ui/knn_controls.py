"""The k-NN settings that classification and regression share."""

from typing import Any

from fitscope.core import knn
from fitscope.core.prepare import Prepared
from fitscope.pages.charts.scene import Slider
from fitscope.pages.ui import controls, work
from fitscope.pages.ui.method_page import View

LARGEST_K = 200


def options(data: Prepared) -> tuple[dict[str, Any], int]:
    """Keyword arguments for `core.knn`, apart from `scale`, and the largest k."""
    chosen: dict[str, Any] = {
        "weights": controls.select(
            "weights", "Neighbours count", {"uniform": "Equally", "distance": "By 1 / distance"}
        ),
        "metric": controls.select(
            "metric",
            "Distance",
            {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
        ),
    }
    if data.task == "regression":
        chosen["aggregate"] = controls.select(
            "aggregate", "Predict their", {"mean": "Mean", "median": "Median"}
        )
    ties = controls.select(
        "ties",
        "Equal distances are judged",
        {"exact": "As on paper", "float": "As float64 rounds them"},
        help="0.1 and 0.3 are equally far from 0.2, but not in float64. Choose float64 to match code that "
        "ignores this.",
    )
    largest = controls.number("k_max", "Largest k", 2, LARGEST_K, 50)
    return chosen | {"exact_ties": ties == "exact"}, min(largest, len(data.train))


def k_slider(largest: int) -> Slider:
    return controls.live_range("k", "k, the number of neighbours", 1, largest, 5)


def afford(view: View, largest: int, more_queries: int, metric: str) -> None:
    features = len(view.data.features)
    work.afford(
        view.data,
        lambda train, test: knn.estimated_seconds(
            train, train + test + more_queries, features, largest, metric=metric
        ),
    )
