"""A corpus as training examples: its split, its targets, and the noise and rooms that spoil it."""
