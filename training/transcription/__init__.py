"""Scoring transcriptions, and tuning the decoder to a network."""
