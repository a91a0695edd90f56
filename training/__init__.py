"""Corpora, training, export, evaluation and reports."""
