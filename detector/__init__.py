"""Phonological features of speech, every 10 ms."""
