"""displaCy's default colours for the polarity labels."""

POLARITY_COLORS = {"POSITIVE": "#7fd4a8", "NEGATIVE": "#f5988f", "NEUTRAL": "#cdd3dc"}
