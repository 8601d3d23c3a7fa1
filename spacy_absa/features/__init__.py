"""Docs to NumPy arrays, and tag scores back to spans."""

from . import syntax  # noqa: F401  (registers its features)
