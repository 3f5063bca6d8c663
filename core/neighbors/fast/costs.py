"""Rough costs in seconds on one core, for choosing a finder."""


def tree_seconds(rows: int, features: int, k: int) -> float:
    """One query of a k-d tree, on data that fills its space. At worst it visits every row."""
    return min(3.5e-8 * (k + 10) * 2.0 ** min(features - 1, 40), 2e-9 * rows * (features + 8))


def scan_seconds(rows: int, features: int, k: int, power: float) -> float:
    """One query scored against every row, and its candidates measured."""
    per_feature = 0.025 if power == 2 else 0.3
    return 1e-9 * (rows * (0.45 + per_feature * features) + k * (50 + 3 * features))
