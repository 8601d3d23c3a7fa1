"""Measuring the published methods: see `scripts.reproduce`."""
