"""The k-NN settings that classification and regression share."""

from typing import Any

import numpy as np

from fitscope.pages.charts import errors
from fitscope.pages.source.selection import Selection
from fitscope.pages.state.calls import keywords
from fitscope.pages.state.settings import Settings

NAMES = ("weights", "metric", "aggregate", "ties")
RANGE = ("k_min", "k_max")


def read(selection: Selection) -> tuple[dict[str, Any], int, int]:
    """Keyword arguments for `core.knn`, then k and the largest k."""
    settings, data = selection.settings, selection.data
    options = {"weights": settings.get("weights"), "metric": settings.get("metric")}
    if data.task == "regression":
        options["aggregate"] = settings.get("aggregate")
    options["exact_ties"] = settings.get("ties") == "exact"
    k_max = min(settings.get("k_max"), len(data.train))
    settings.get("log_k")
    return options, settings.get("k", low=settings.get("k_min", high=k_max), high=k_max), k_max


def k_axis(settings: Settings, k_max: int) -> dict[str, Any]:
    ends = np.array([settings.used["k_min"].value, k_max])
    return errors.setting_axis("k", ends, log=settings.used["log_k"].value)


def code(function: str, arguments: dict[str, Any]) -> str:
    """A script's call of `core.knn` that predicts the rows `x`."""
    return f"knn.{function}(data.train.x, data.train.y, x, scale=data.scale{keywords(arguments)})"
