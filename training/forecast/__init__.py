"""Training and scoring the forecast."""
