"""Pitch and formants."""
