"""Phones with times, from speech that has no transcript."""
