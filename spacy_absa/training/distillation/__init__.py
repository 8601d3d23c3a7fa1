"""Teaching a small model from a large one's soft labels, in three resumable stages.

`pool` parses the texts, `labelling` has the teachers label them, and `student` trains on that.
"""
