"""The two pipes, their factories and the Doc extensions."""
