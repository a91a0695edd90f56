"""Training the streaming network."""
