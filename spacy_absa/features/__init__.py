"""Docs to NumPy arrays, and tag scores back to spans."""

from . import aspects, boundaries, graphs, lexical, syntax  # noqa: F401  (they register themselves)
