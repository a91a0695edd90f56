"""From a corpus and settings to a bundle with its card."""
