"""Reading, fetching, aligning and checking corpora."""
