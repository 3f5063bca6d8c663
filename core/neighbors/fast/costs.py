"""Rough costs in seconds on one core, for choosing a finder and for refusing jobs that are too large."""

from ...inputs import check_choice
from ..distances import METRICS, POWERS


def tree_seconds(rows: int, features: int, k: int) -> float:
    """One query of a k-d tree, on data that fills its space. At worst it visits every row."""
    return min(3.5e-8 * (k + 10) * 2.0 ** min(features - 1, 40), 2e-9 * rows * (features + 8))


def scan_seconds(rows: int, features: int, k: int, power: float) -> float:
    """One query scored against every row, and its candidates measured."""
    per_feature = 0.025 if power == 2 else 0.3
    return 1e-9 * (rows * (0.45 + per_feature * features) + k * (50 + 3 * features))


def estimated_seconds(
    train_rows: int, query_rows: int, features: int, k_max: int, *, metric: str = "euclidean"
) -> float:
    """A rough, slightly pessimistic time on two cores for one search and its votes or means."""
    check_choice(metric, "metric", METRICS)
    size = train_rows, features, k_max
    search = min(tree_seconds(*size), scan_seconds(*size, POWERS[metric]))
    preparing = (train_rows + query_rows) * (4e-7 + 5e-8 * features)
    return 0.01 + preparing + query_rows * (search + 4e-8 * k_max)
