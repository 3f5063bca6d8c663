"""Polynomial, linear and k-NN regression."""
