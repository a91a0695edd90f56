"""Which contrasts hold in languages that a model has not heard."""
