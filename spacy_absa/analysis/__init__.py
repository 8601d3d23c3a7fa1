"""From a table of reviews to results and reports."""
