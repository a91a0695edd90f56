"""Running the networks, and turning their answers into columns."""
