"""Trains the two small networks of the f0 and formant tracker on synthetic speech."""
