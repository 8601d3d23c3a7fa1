"""Moving to a new domain or language without labelling it."""
