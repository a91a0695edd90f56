"""Spelled text to phones."""
