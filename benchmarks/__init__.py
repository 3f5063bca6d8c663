"""Timings beside scikit-learn, NumPy and plain cvxpy. Run `make bench`."""
