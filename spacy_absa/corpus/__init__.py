"""Labelled data: reading, parsing and scoring."""
