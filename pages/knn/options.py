"""The k-NN settings that classification and regression share."""

from typing import Any

from fitscope.core import knn
from fitscope.core.prepare import Prepared
from fitscope.pages.source.selection import Selection
from fitscope.pages.state import jobs

NAMES = ("weights", "metric", "aggregate", "ties", "k_max")


def read(selection: Selection) -> tuple[dict[str, Any], int]:
    """Keyword arguments for `core.knn`, and the largest k."""
    settings, data = selection.settings, selection.data
    options = {"weights": settings.get("weights"), "metric": settings.get("metric")}
    if data.task == "regression":
        options["aggregate"] = settings.get("aggregate")
    options["exact_ties"] = settings.get("ties") == "exact"
    return options, min(settings.get("k_max"), len(data.train))


def refuse_if_slow(data: Prepared, k_max: int, more_queries: int, metric: str = "euclidean") -> None:
    def seconds(train: int, test: int) -> float:
        return knn.estimated_seconds(
            train, train + test + more_queries, len(data.features), k_max, metric=metric
        )

    jobs.refuse_if_slow(data, seconds)
