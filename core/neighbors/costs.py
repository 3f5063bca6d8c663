"""Rough costs in seconds on one core, for choosing a finder and for refusing jobs that are too large."""


def tree_seconds(rows: int, features: int, count: int) -> float:
    """One query of a k-d tree, on data that fills its space. At worst it visits every row."""
    return min(5e-8 * (count + 10) * 1.6 ** min(features - 1, 40), 2e-9 * rows * (features + 8))


def scan_seconds(rows: int, features: int, count: int, power: float) -> float:
    """One query scored against every row, and its candidates measured."""
    per_feature = 0.015 if power == 2 else 0.3
    return 1e-9 * (rows * (0.15 + per_feature * features) + count * (50 + 2 * features))


def estimated_seconds(train_rows: int, query_rows: int, features: int, k_max: int) -> float:
    """A rough, slightly pessimistic time on two cores for one search and its votes or averages."""
    search = min(tree_seconds(train_rows, features, k_max), scan_seconds(train_rows, features, k_max, 2))
    return 0.01 + (train_rows + query_rows) * (4e-7 + 5e-8 * features) + query_rows * (search + 4e-8 * k_max)
