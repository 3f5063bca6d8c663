"""Least squares for K classes."""
