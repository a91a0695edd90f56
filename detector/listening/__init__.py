"""The microphone, and recording from it."""
